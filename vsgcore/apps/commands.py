"""The commands for a user's data: fill in a notebook's template, run it, and deliver both.

The templates are part of the package. Their copies in `notebooks/` are there to be edited, and no
command reads them.
"""

import contextlib
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from vsgcore.apps.options import Options
from vsgcore.apps.report import collect_files
from vsgcore.files import PACKAGE, check_writable
from vsgcore.jupyter.folder import Files, Folder
from vsgcore.jupyter.output import capture_output
from vsgcore.jupyter.tidy import as_bytes, tidy

TEMPLATES = {
    "analyze": PACKAGE / "apps/analysis/analysis.md",
    "suggest": PACKAGE / "apps/trials/suggestions.md",
    "forecast": PACKAGE / "apps/series/forecast.md",
}
_CODE = re.compile(r"^```python(.*)\n([\s\S]*?)^```", re.MULTILINE)  # its tags, and its source
_PARAMETERS = 1  # the place of that cell, after the opening text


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


def run_here(notebook: Any, out_dir: str) -> dict[str, Files]:
    """Run the cells in this process: a kernel would load every library a second time.

    Returns the report's files, which are not written yet.
    """
    variables: dict[str, Any] = {}
    with collect_files() as files:
        for cell in notebook.cells:
            if cell.cell_type == "code":
                with capture_output() as shown:
                    exec(cell.source, variables)
                cell.outputs = [new_output("display_data", data) for data in shown]
                variables["out_dir"] = out_dir
    return files


def _with_full_paths(options: Options) -> Options:
    """A notebook runs in its own folder, which is not where the command ran."""
    paths: dict[str, Any] = {}
    for option in options.declared():
        given = getattr(options, option.name)
        if option.metadata["metavar"] == "FILE" and Path(given).is_file():
            paths[option.name] = str(Path(given).absolute())
    return replace(options, **paths)


@contextlib.contextmanager
def _new_folder(name: str) -> Iterator[Path]:
    """A folder with this name, or with a number too. Of two runs, only one can make it."""
    check_writable(Path.cwd())
    for number in count(1):
        folder = Path(name if number == 1 else f"{name}-{number}")
        with contextlib.suppress(FileExistsError):
            folder.mkdir()
            break
    try:
        yield folder
    except BaseException:
        with contextlib.suppress(OSError):  # it stays if it is not empty
            folder.rmdir()
        raise


def _deliver(command: str, options: Options, out: Path) -> list[Path]:
    noun = TEMPLATES[command].stem
    folder = Folder(out, noun, options.sources)
    notebook = notebook_for(command, options)
    report = run_here(notebook, str(out))
    notebook.cells[_PARAMETERS].source = parameters_cell(_with_full_paths(options))
    # The notebook has a writer of its own, so that running it in this folder does not remove it.
    return folder.write({f"{noun}.ipynb": as_bytes(tidy(notebook, {}))}, report)


def report_on(command: str, options: Options, out: Path | None) -> list[Path]:
    """Returns the files written."""
    if out is not None:
        return _deliver(command, options, out)
    with _new_folder(f"{Path(options.file or 'sample').stem}-{TEMPLATES[command].stem}") as folder:
        return _deliver(command, options, folder)
