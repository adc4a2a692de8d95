"""Long experiments' results, which are committed so that notebooks need not run them."""

import io
import json
from collections.abc import Callable
from typing import Any

import pandas as pd

from vsgcore.files import PACKAGE, RESOURCES, UNFINISHED, source_hash

FIGURES = RESOURCES / "figures"


class Results:
    """Reads an experiment's committed results if its design is theirs, or else runs it.

    With `save`, which takes a file's name and bytes, results are saved, and an interrupted
    experiment resumes. `how` goes to `run_jobs`.
    """

    def __init__(
        self, recompute: bool = False, save: Callable[[str, bytes], None] | None = None, **how: Any
    ) -> None:
        self.recompute, self.save, self.how = recompute, save, how
        self._tables: dict[str, pd.DataFrame] = {}

    def get(self, name: str, run: Callable[..., pd.DataFrame], **design: Any) -> pd.DataFrame:
        """Results pass through their CSV form, so fresh and saved ones give the same digits."""
        if name not in self._tables:
            label = (
                json.dumps(design, default=lambda chosen: chosen.to_csv(lineterminator=";")) + "\n"
            )
            saved = FIGURES / f"{name}.json"
            if not self.recompute and saved.exists() and saved.read_text() == label:
                data = saved.with_suffix(".csv").read_bytes()
            else:
                folder = UNFINISHED / source_hash(PACKAGE.rglob("*.py")) if self.save else None
                table = run(**design, **self.how, resume=folder)
                data = table.to_csv(index=False, float_format="%.5g", lineterminator="\n").encode()
            if self.save:
                self.save(f"{name}.csv", data)
                self.save(f"{name}.json", label.encode())
            self._tables[name] = pd.read_csv(io.BytesIO(data))
        return self._tables[name]
