import io
import json
import shutil
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import nbformat
import pandas as pd
import psutil
import pytest
from jupyter_client.provisioning import LocalProvisioner
from nbformat.v4 import new_code_cell, new_notebook

from vsgcore.cli import main
from vsgcore.jupyter import runner
from vsgcore.jupyter.parameters import Parameter, from_text

WRITE = "import pathlib; pathlib.Path(out_dir, 'n.txt').write_text(str(n))"


@pytest.fixture(autouse=True)
def in_an_awkward_folder(tmp_path, monkeypatch):
    """Its name has spaces, braces and Hangul; it has a `python3` kernelspec that points nowhere."""
    (spec := tmp_path / "내 폴더 {1}" / "kernels" / "python3").mkdir(parents=True)
    kernel = {
        "argv": ["no-such-python", "{connection_file}"],
        "display_name": "",
        "language": "python",
    }
    (spec / "kernel.json").write_text(json.dumps(kernel))
    monkeypatch.chdir(spec.parents[1])
    monkeypatch.setenv("JUPYTER_PATH", str(spec.parents[1]))


def notebook(*sources):
    top = new_code_cell('n: int = 1\nout_dir: str = ""', metadata={"tags": ["parameters"]})
    made = new_notebook(cells=[top, *map(new_code_cell, sources)])
    made.metadata.language_info = {"name": "python"}
    nbformat.write(made, "mine.ipynb")
    return "mine.ipynb"


def test_help_imports_nothing_heavy():
    code = "import sys, vsgcore.cli; assert not {'numpy', 'papermill'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("dvsg -p n_run 3", "Unknown parameter 'n_run'. Choose from: .*n_runs"),
        ("dvsg -p n_runs 2.5", "'n_runs' must be of type int"),
        ("dvsg -p noise lots", "'noise' must be of type float"),
        ("dvsg -p figure_format gif", "figure_format must be one of"),
        ("dvgs", "No notebook 'dvgs'. Choose from: dvsg"),
    ],
)
def test_bad_requests_are_refused_before_anything_runs(words, cause, monkeypatch, capsys):
    monkeypatch.delattr(runner, "execute")
    assert main(["reproduce", *words.split()]) == 1
    assert pd.Series(capsys.readouterr().err).str.contains(cause).all()


@pytest.mark.parametrize(
    ("text", "expected"), [("false", False), ("3", 3), (".5", 0.5), ("2020", "2020")]
)
def test_words_become_values_of_the_declared_type(text, expected):
    value = from_text(text, Parameter(type(expected), None))
    assert value == expected
    assert type(value) is type(expected)


def test_reruns_are_identical_and_changed_parameters_go_elsewhere(capsys):
    name, results = notebook(WRITE), []
    for _ in range(2):
        assert main(["reproduce", name]) == 0
        results.append(Path("executed", name).read_bytes())
    assert results[0] == results[1]
    assert "Wrote to figures: n.txt" in capsys.readouterr().out
    assert main(["reproduce", name, "-p", "n", "2"]) == 0
    assert Path("figures/n.txt").read_text() == "1"
    assert Path("runs/n=2/figures/n.txt").read_text() == "2"
    assert main(["reproduce", str(Path(name).resolve())]) == 0
    with pytest.raises(ValueError, match="committed figures"):
        runner.reproduce([name], {"n": "2"}, runner.RESOURCES)


@pytest.mark.parametrize("fault", ["1 / 0", "raise SystemExit(0)"])
def test_a_failing_notebook_names_its_cell_and_spoils_nothing(fault, capsys):
    Path("figures").mkdir()
    Path("figures/n.txt").write_text("earlier")
    assert main(["reproduce", notebook(WRITE, fault)]) == 1
    assert fault in capsys.readouterr().err
    assert Path("figures/n.txt").read_text() == "earlier"


def test_notebooks_share_a_process_but_no_variables_and_it_ends_with_them(capsys):
    note_process = "import os; print(os.getpid(), file=open('ids', 'a'), flush=True)"
    Path(notebook(note_process, "secret = 1")).rename("first.ipynb")
    second = notebook(note_process, "assert len(In) == 5", "secret")
    assert main(["reproduce", "first.ipynb", second]) == 1
    assert "mine.ipynb failed in cell [5], `secret`\nNameError" in capsys.readouterr().err
    first_id, second_id = Path("ids").read_text().split()
    assert first_id == second_id
    assert not psutil.pid_exists(int(first_id))


def test_a_kernel_that_dies_is_reported(capsys):
    assert main(["reproduce", notebook("import os; os._exit(1)")]) == 1
    assert "its kernel died" in capsys.readouterr().err


def test_plain_papermill_refuses_an_unknown_parameter(monkeypatch):
    monkeypatch.delenv("JUPYTER_PATH")
    (path,) = runner.find(["dvsg_data"])
    command = [sys.executable, "-m", "papermill", path, "out.ipynb", "-p", "drew", "1"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert "Unknown parameter 'drew'" in result.stderr


def test_a_notebook_saved_with_other_values_leaves_the_committed_figures_alone(capsys):
    for folder in ["vsgcore", "notebooks"]:
        Path(folder).mkdir()
    Path("vsgcore/cli.py").touch()  # this folder now passes for a checkout
    shutil.copytree(runner.RESOURCES / "figures/parameters", "figures/parameters")
    (path,) = runner.find(["dvsg_data"])
    edited = path.read_text(encoding="utf-8").replace("draw: int = 0", "draw = 3")
    for copy in [Path("notebooks", path.name), Path("renamed.ipynb")]:
        copy.write_text(edited, encoding="utf-8")
    assert main(["reproduce", "dvsg_data"]) == 0
    record = json.loads(Path("runs/draw=3/figures/parameters/dvsg_data.json").read_text())
    assert record["parameters"] == {"reading": "matched", "draw": 3, "figure_format": "png"}
    assert record["version"] == version("vsgcore")
    assert main(["reproduce", "renamed.ipynb"]) == 1
    assert "(draw=3) would overwrite the committed figures" in capsys.readouterr().err
    assert not Path("figures/dvsg").exists()


def test_a_kernel_is_not_interrupted_on_its_way_out(monkeypatch):
    sent, send = [], LocalProvisioner.send_signal

    async def noting(self, signum):
        sent.append(signum)
        await send(self, signum)

    monkeypatch.setattr(LocalProvisioner, "send_signal", noting)
    assert main(["reproduce", notebook(WRITE)]) == 0
    assert signal.SIGINT not in sent


def test_a_hangul_folder_can_be_printed_on_a_western_console(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    monkeypatch.setattr(runner, "reproduce", lambda *_: [Path("결과/a.png")])
    assert main(["reproduce"]) == 0
    assert b"a.png" in sys.stdout.buffer.getvalue()
