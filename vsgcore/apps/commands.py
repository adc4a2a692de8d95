"""The commands for a user's data: fill in a notebook's template, run it, and deliver both.

The templates are part of the package. Their copies in `notebooks/` are there to be edited, and no
command reads them.
"""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from vsgcore.apps import parameters_cell
from vsgcore.apps.options import Options
from vsgcore.apps.report import collect_files
from vsgcore.files import PACKAGE, check_writable
from vsgcore.jupyter.folder import Files, Folder
from vsgcore.jupyter.output import capture_output
from vsgcore.jupyter.parameters import tagged_cell
from vsgcore.jupyter.tidy import as_bytes, tidy

TEMPLATES = {
    "analyze": PACKAGE / "apps/analysis/analysis.md",
    "suggest": PACKAGE / "apps/trials/suggestions.md",
    "forecast": PACKAGE / "apps/series/forecast.md",
}
_CODE_BLOCK = re.compile(r"^```python(.*)\n([\s\S]*?)^```", re.MULTILINE)  # its tags, and its code
# It runs before the parameters, so that it can explain a typo in them on the first run too.
_GUARD_CELL = """\
# Leave this cell here: it checks what you type below.
from vsgcore.apps import guard

guard.watch("{command}")"""


def report_on(command: str, options: Options, out: Path | None) -> list[Path]:
    """Carry out a command, into `out` or else a new folder. Returns the files written."""
    if out is not None:
        return _deliver(command, options, out)
    file_name = Path(options.file or "sample").stem
    with _new_folder(f"{file_name}-{TEMPLATES[command].stem}") as folder:
        return _deliver(command, options, folder)


def _deliver(command: str, options: Options, out: Path) -> list[Path]:
    """Run the command's notebook, and write it and its report together."""
    name = TEMPLATES[command].stem
    # The notebook has a writer of its own, so that running it in this folder does not remove it.
    folder = Folder(out, writer=name, sources=options.paths.values())
    notebook = notebook_for(command, options)
    report_files = run_here(notebook, str(out))

    tagged_cell(notebook).source = parameters_cell.source_of(_with_full_paths(options))
    notebook_file = {f"{name}.ipynb": as_bytes(tidy(notebook, changed={}))}
    return folder.write(notebook_file, report_files)


def notebook_for(command: str, options: Options) -> NotebookNode:
    """The template as a notebook, with these options as the parameters below its opening text."""
    opening, *others = _cells_of(TEMPLATES[command])
    guard = new_code_cell(_GUARD_CELL.format(command=command))
    guard.metadata.jupyter = {"source_hidden": True}  # JupyterLab shows only its first line
    parameters = new_code_cell(parameters_cell.source_of(options))
    parameters.metadata.tags = ["parameters"]

    cells = [guard, opening, parameters, *others]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number:02}"  # nbformat's are random
    return new_notebook(cells=cells)


def _cells_of(template: Path) -> list[NotebookNode]:
    """A code cell for each Python block, and a Markdown cell for the text between them."""
    # Splitting gives the opening text and then, for each block: its tags, its code, the text after.
    opening, *parts = _CODE_BLOCK.split(template.read_text(encoding="utf-8"))
    cells = [new_markdown_cell(opening.strip())]
    for tags, code, text in zip(parts[0::3], parts[1::3], parts[2::3], strict=True):
        cells.append(new_code_cell(code.strip(), metadata={"tags": tags.split()}))
        if text.strip():
            cells.append(new_markdown_cell(text.strip()))
    return cells


def run_here(notebook: NotebookNode, out_dir: str) -> dict[str, Files]:
    """Run the cells in this process, and give each its outputs.

    A kernel would load every library a second time. Returns the report's files, by their writer.
    They are not written yet.
    """
    variables: dict[str, Any] = {}
    code_cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    with collect_files() as files:
        for cell in code_cells:
            with capture_output() as shown:
                exec(cell.source, variables)
            cell.outputs = [new_output("display_data", data) for data in shown]
            if cell is tagged_cell(notebook):
                variables["out_dir"] = out_dir  # it stays empty in the cell that the user gets
    return files


def _with_full_paths(options: Options) -> Options:
    """A notebook runs in its own folder, which is not where the command ran."""
    full_paths: dict[str, Any] = {}
    for name, path in options.paths.items():
        if Path(path).is_file():
            full_paths[name] = str(Path(path).absolute())
    return replace(options, **full_paths)


@contextlib.contextmanager
def _new_folder(name: str) -> Iterator[Path]:
    """A folder with this name, or with a number too. A run that fails leaves none behind."""
    check_writable(Path.cwd())
    for number in count(1):
        folder = Path(name if number == 1 else f"{name}-{number}")
        with contextlib.suppress(FileExistsError):
            folder.mkdir()  # of two runs that start together, only one can make it
            break
    try:
        yield folder
    except BaseException:
        with contextlib.suppress(OSError):  # it stays if it is not empty
            folder.rmdir()
        raise
