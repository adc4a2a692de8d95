"""An executed notebook in a form that is the same on every run, and that JupyterLab keeps.

This module is also a Jupyter server extension, which the package switches on.
"""

from collections.abc import Mapping
from typing import Any

import nbformat

WIDGET = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
    "vsgcore": {},  # marks it for `before_saving`
}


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
    notebook.metadata = METADATA
    return notebook


def _lasts(output: Any) -> bool:
    """Widgets die with their kernel, and bars and warnings have been shown on the terminal."""
    return output.get("name") != "stderr" and WIDGET not in output.get("data", {})


def as_bytes(notebook: Any) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()


def before_saving(model: Any, **_: Any) -> None:
    """In one of our notebooks: leave out widgets, and the details of this Python."""
    if model["type"] != "notebook" or "vsgcore" not in model["content"]["metadata"]:
        return
    metadata = model["content"]["metadata"]
    if metadata.get("kernelspec", {}).get("name") == "python3":  # another is the user's choice
        metadata |= METADATA
    for cell in model["content"]["cells"]:
        if "outputs" in cell:
            cell["outputs"] = [x for x in cell["outputs"] if WIDGET not in x.get("data", {})]


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(before_saving)
