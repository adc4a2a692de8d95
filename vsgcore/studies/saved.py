"""Long experiments' results, which are committed so that notebooks need not run them."""

import io
import json
from collections.abc import Callable
from typing import Any

import pandas as pd

from vsgcore.files import PACKAGE, RESOURCES, UNFINISHED, source_hash
from vsgcore.studies.readings import Reading

FIGURES = RESOURCES / "figures"


class Results:
    """Reads an experiment's committed results if its design is theirs, or else runs it.

    With `save`, which takes a file's name and bytes, results are saved, and an interrupted
    experiment resumes. `how` goes to `run_jobs`.
    """

    def __init__(
        self, recompute: bool = False, save: Callable[[str, bytes], None] | None = None, **how: Any
    ) -> None:
        self.recompute = recompute
        self.save = save
        self.how = how
        self._tables: dict[tuple[str, str], pd.DataFrame] = {}

    def get(self, name: str, run: Callable[..., pd.DataFrame], **design: Any) -> pd.DataFrame:
        """The table that `run(**design)` gives. NAME.csv holds it, and NAME.json its design."""
        label = json.dumps(design, default=_as_json) + "\n"
        if (name, label) in self._tables:
            return self._tables[name, label]
        saved_label = FIGURES / f"{name}.json"
        if not self.recompute and saved_label.exists() and saved_label.read_text() == label:
            data = (FIGURES / f"{name}.csv").read_bytes()
        else:
            data = self._run(run, design)
        if self.save:
            self.save(f"{name}.csv", data)
            self.save(f"{name}.json", label.encode())
        # Fresh results pass through their CSV form too, so that both give the same digits.
        self._tables[name, label] = pd.read_csv(io.BytesIO(data))
        return self._tables[name, label]

    def _run(self, run: Callable[..., pd.DataFrame], design: dict[str, Any]) -> bytes:
        # Finished jobs are reused only by the code that ran them.
        resume = UNFINISHED / source_hash(PACKAGE.rglob("*.py")) if self.save else None
        table = run(**design, **self.how, resume=resume)
        return table.to_csv(index=False, float_format="%.5g", lineterminator="\n").encode()


def _as_json(part: Reading | range) -> Any:
    """The parts of a design that JSON has no form for."""
    if isinstance(part, Reading):
        return part.choices()
    return {"first": part.start, "count": len(part)}
