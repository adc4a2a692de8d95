"""An executed notebook in a form that is the same on every run."""

from collections.abc import Mapping
from typing import Any

import nbformat

WIDGET = "application/vnd.jupyter.widget-view+json"


def tidy(notebook: Any, changed: Mapping[str, Any]) -> Any:
    """Drop what differs from run to run: times, scratch paths, widget ids, the Python version."""
    for cell in list(notebook.cells):
        tags = cell.metadata.get("tags")
        cell.metadata = {"tags": tags} if tags else {}
        if tags == ["injected-parameters"]:
            lines = [f"{name} = {value!r}" for name, value in changed.items()]
            cell.id, cell.source = "injected", "\n".join(["# Parameters", *lines])
            if not changed:
                notebook.cells.remove(cell)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for count, cell in enumerate(code, 1):
        cell.outputs = [output for output in cell.outputs if _lasts(output)]
        for holder in [cell, *(output for output in cell.outputs if "execution_count" in output)]:
            holder.execution_count = count
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook.metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    return notebook


def _lasts(output: Any) -> bool:
    """Widgets die with their kernel, and bars and warnings have been shown on the terminal."""
    return output.get("name") != "stderr" and WIDGET not in output.get("data", {})


def as_bytes(notebook: Any) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()
