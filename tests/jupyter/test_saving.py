"""What JupyterLab's server writes for our notebooks, and for anyone else's."""

import subprocess
import sys
from types import SimpleNamespace

import nbformat
import pytest
from jupyter_server.services.contents.filemanager import FileContentsManager
from nbformat.v4 import new_output

from vsgcore.jupyter import runner, tidy

(EXPLORER,) = runner.find(["explorer"])


@pytest.mark.parametrize("ours", [True, False])
def test_saving_leaves_out_widgets_and_this_pythons_details_in_our_notebooks_only(ours, tmp_path):
    notebook = nbformat.read(EXPLORER, 4)
    notebook.metadata.kernelspec.display_name = "Python 3 (ipykernel)"
    notebook.metadata.language_info.version = "3.99"
    notebook.cells[1].outputs = [new_output("display_data", {tidy.WIDGET: {"model_id": "a"}})]
    if not ours:
        del notebook.metadata["vsgcore"]
    files = FileContentsManager(root_dir=str(tmp_path))
    tidy._load_jupyter_server_extension(SimpleNamespace(contents_manager=files))
    files.save({"type": "notebook", "content": notebook}, "it.ipynb")
    assert ((tmp_path / "it.ipynb").read_bytes() == EXPLORER.read_bytes()) == ours


def test_installing_the_package_switches_that_on():
    command = [sys.executable, "-m", "jupyter_server.extension.serverextension", "list"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "vsgcore.jupyter.tidy" in result.stdout + result.stderr
