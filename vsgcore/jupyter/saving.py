"""The hook that `make lab` gives JupyterLab, so that reading a notebook changes no file."""

from pathlib import Path
from typing import Any

from vsgcore.jupyter.catalog import checkout_of
from vsgcore.jupyter.tidy import METADATA, WIDGET


def before_saving(model: Any, path: str, contents_manager: Any) -> None:
    """In the project's own notebooks: leave out widgets, and the details of this Python."""
    file = Path(contents_manager.root_dir, path.strip("/"))
    if model["type"] != "notebook" or not checkout_of(file):
        return
    metadata = model["content"]["metadata"]
    if metadata.get("kernelspec", {}).get("name") == "python3":  # another is the user's choice
        metadata |= METADATA
    for cell in model["content"]["cells"]:
        if "outputs" in cell:
            cell["outputs"] = [x for x in cell["outputs"] if WIDGET not in x.get("data", {})]
