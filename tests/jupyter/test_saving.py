"""What the server of `make lab` writes for the project's notebooks, and for anyone else's."""

import re

import nbformat
import pytest
from jupyter_server.services.contents.filemanager import FileContentsManager
from nbformat.v4 import new_output

from vsgcore.files import RESOURCES
from vsgcore.jupyter import catalog, tidy

(EXPLORER,) = catalog.find(["explorer"])


@pytest.mark.parametrize(
    ("path", "ours"),
    [
        ("notebooks/10_explorer.ipynb", True),
        ("notebooks/10_explorer-Copy1.ipynb", False),
        ("10_explorer.ipynb", False),
    ],
)
def test_only_our_notebooks_lose_widgets_and_this_pythons_details(path, ours, tmp_path):
    for folder in ["vsgcore", "notebooks"]:
        (tmp_path / folder).mkdir()
    (tmp_path / "vsgcore/cli.py").touch()  # this folder now passes for a checkout
    notebook = nbformat.read(EXPLORER, 4)
    notebook.metadata.kernelspec.display_name = "Python 3 (ipykernel)"
    notebook.metadata.language_info.version = "3.99"
    notebook.cells[1].outputs = [new_output("display_data", {tidy.WIDGET: {"model_id": "a"}})]
    hook = re.search(r"pre_save_hook=(\S+)", (RESOURCES / "Makefile").read_text())[1]
    files = FileContentsManager(root_dir=str(tmp_path), pre_save_hook=hook)
    files.save({"type": "notebook", "content": notebook}, path)
    saved = (tmp_path / path).read_bytes()
    assert (saved == EXPLORER.read_bytes()) == ours
    assert (b"widget-view" in saved) != ours
