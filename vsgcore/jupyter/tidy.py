"""An executed notebook in a form that is the same on every run, and that JupyterLab keeps."""

import copy

import nbformat
from nbformat import NotebookNode

from vsgcore.jupyter.parameters import INJECTED_HEADER, Values

WIDGET = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def tidy(notebook: NotebookNode, changed: Values) -> NotebookNode:
    """A copy without what differs from run to run: times, scratch paths, ids, Python's version.

    `changed` holds the parameters that differ from the notebook's defaults.
    """
    notebook = copy.deepcopy(notebook)
    notebook.metadata = METADATA
    for cell in notebook.cells:
        # Keep the tags, and what is collapsed. papermill keeps its times beside them.
        kept = [key for key in ("tags", "jupyter") if cell.metadata.get(key)]
        cell.metadata = {key: cell.metadata[key] for key in kept}

    if not changed:
        notebook.cells = [cell for cell in notebook.cells if not _is_injected(cell)]
    for cell in filter(_is_injected, notebook.cells):
        cell.id = "injected"  # papermill's is random
        cell.source = _injected_source(changed)  # papermill's names the scratch folder

    code_cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for count, cell in enumerate(code_cells, start=1):
        cell.outputs = [output for output in cell.outputs if _is_worth_saving(output)]
        _set_execution_count(cell, count)  # dropping the injected cell leaves a gap
    return notebook


def _is_injected(cell: NotebookNode) -> bool:
    return cell.metadata.get("tags") == ["injected-parameters"]


def _injected_source(values: Values) -> str:
    assignments = [f"{name} = {value!r}" for name, value in values.items()]
    return "\n".join([INJECTED_HEADER, *assignments])


def _is_worth_saving(output: NotebookNode) -> bool:
    """Widgets die with their kernel, and bars and warnings have been shown on the terminal."""
    is_widget = WIDGET in output.get("data", {})
    is_stderr = output.get("name") == "stderr"
    return not (is_widget or is_stderr)


def _set_execution_count(cell: NotebookNode, count: int) -> None:
    cell.execution_count = count
    for output in cell.outputs:
        if "execution_count" in output:  # the value of the cell's last line repeats it
            output.execution_count = count


def as_bytes(notebook: NotebookNode) -> bytes:
    """The notebook's file, with the final newline that JupyterLab also writes."""
    return (nbformat.writes(notebook) + "\n").encode()
