"""`vsgcore analyze` and `vsgcore forecast`: run a notebook on a user's file."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from vsgcore import runner
from vsgcore.checks import check_whole
from vsgcore.datasets import loading
from vsgcore.files import refuse_to_replace, write_whole

_JOBS = {"analyze": ("your_table", "analysis"), "forecast": ("your_series", "forecast")}


def _is_empty(folder: Path) -> bool:
    return folder.is_dir() and not any(folder.iterdir())


def report_on(command: str, options: Mapping[str, Any], out: Path | None) -> list[Path]:
    """Returns the files written. A fault in the user's file is named before a kernel starts."""
    name, noun = _JOBS[command]
    (path,) = runner.find([name])
    check_whole("seed", options.get("seed", 0), low=0)
    load = loading.load_table if command == "analyze" else loading.load_series
    load(**{key: value for key, value in options.items() if key != "seed"})
    if out is None:
        stem = f"{Path(options.get('file', 'sample')).stem}-{noun}"
        folders = (Path(stem if n == 1 else f"{stem}-{n}") for n in count(1))
        out = next(folder for folder in folders if not folder.exists() or _is_empty(folder))
    out.mkdir(parents=True, exist_ok=True)  # now, so that a bad folder costs no waiting
    files, notebook = runner.execute(path, options)
    contents = {out / file: data for file, data in files.items()}
    contents[out / f"{noun}.ipynb"] = runner.as_bytes(notebook)
    refuse_to_replace([options.get("file", ""), options.get("predict", "")], contents)
    write_whole(contents)
    return list(contents)
