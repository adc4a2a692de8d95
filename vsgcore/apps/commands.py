"""The commands for a user's data: fill in a notebook's template, run it, and deliver both.

The templates are part of the package. Their copies in `notebooks/` are there to be edited, and no
command reads them.
"""

import json
import re
from itertools import count
from pathlib import Path
from typing import Any

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from vsgcore.apps.options import Options
from vsgcore.files import PACKAGE
from vsgcore.jupyter.folder import Folder
from vsgcore.jupyter.output import capture_output
from vsgcore.jupyter.tidy import as_bytes, tidy

TEMPLATES = {
    "analyze": PACKAGE / "apps/analysis/analysis.md",
    "suggest": PACKAGE / "apps/trials/suggestions.md",
    "forecast": PACKAGE / "apps/series/forecast.md",
}
_CODE = re.compile(r"^```python(.*)\n([\s\S]*?)^```", re.MULTILINE)  # its tags, and its source


def parameters_cell(options: Options) -> str:
    lines = []
    for option in options.declared():
        given = getattr(options, option.name)
        value = json.dumps(given, ensure_ascii=False) if isinstance(given, str) else repr(given)
        if value == '""' and option.metadata["metavar"] == "FILE":
            value = 'r""'  # so that a Windows path can be pasted in
        kind = type(option.default).__name__
        lines.append(f"{option.name}: {kind} = {value}  # {option.metadata['help']}")
    lines.append("n_jobs: int = -1  # processes; the results do not depend on it")
    lines.append('out_dir: str = r""  # folder for the report and its files; empty writes nothing')
    return "\n".join(lines)


def notebook_for(command: str, options: Options) -> Any:
    """The template's text and code blocks as cells, with these options as the parameters."""
    opening, *rest = _CODE.split(TEMPLATES[command].read_text(encoding="utf-8"))
    cells = [new_markdown_cell(opening.strip())]
    cells.append(new_code_cell(parameters_cell(options), metadata={"tags": ["parameters"]}))
    for tags, code, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        cells.append(new_code_cell(code.strip(), metadata={"tags": tags.split()}))
        if text.strip():
            cells.append(new_markdown_cell(text.strip()))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number:02}"
    return new_notebook(cells=cells)


def run_here(notebook: Any, out_dir: str) -> list[Path]:
    """Run the cells in this process: a kernel would load every library a second time."""
    names: dict[str, Any] = {}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            with capture_output() as shown:
                exec(cell.source, names)
            cell.outputs = [new_output("display_data", data) for data in shown]
            names["out_dir"] = out_dir
    return names["report"].written


def _is_free(folder: Path) -> bool:
    return not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))


def report_on(command: str, options: Options, out: Path | None) -> list[Path]:
    """Returns the files written."""
    noun = TEMPLATES[command].stem
    if out is None:
        stem = f"{Path(options.file or 'sample').stem}-{noun}"
        out = next(filter(_is_free, (Path(stem if n == 1 else f"{stem}-{n}") for n in count(1))))
    folder = Folder(out, noun, options.sources)
    notebook = notebook_for(command, options)
    written = run_here(notebook, str(out))
    return written + folder.write({f"{noun}.ipynb": as_bytes(tidy(notebook, {}))})
