import io
import json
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
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from vsgcore.cli import main
from vsgcore.files import RESOURCES
from vsgcore.jupyter import catalog, runner
from vsgcore.jupyter.parameters import check, from_text, parse_cell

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
    ("kind", "text", "expected"),
    [
        ("bool", "false", False),
        ("int", "3", 3),
        ("float", ".5", 0.5),
        ("str", "2020", "2020"),
        ("str", "", ""),
        ("int | str | None", "5", 5),
        ("int | str | None", "largest", "largest"),
        ("int | str | None", "", None),
        ("str | None", "none", "none"),
        ("float | None", "1", 1.0),
        ("float | None", "None", None),
        ("bool | None", "True", True),
    ],
)
def test_words_become_values_of_the_declared_type(kind, text, expected):
    declared = parse_cell(f"x: {kind} = None")
    value = from_text(text, declared["x"])
    check({"x": value}, declared)
    assert value == expected
    assert type(value) is type(expected)


@pytest.mark.parametrize(
    ("kind", "text"), [("int | None", "2.5"), ("bool | None", "1"), ("int", "")]
)
def test_a_word_of_no_declared_type_is_refused(kind, text):
    declared = parse_cell(f"x: {kind} = None")
    with pytest.raises(ValueError, match="must be of type"):
        check({"x": from_text(text, declared["x"])}, declared)


def test_only_a_number_is_cut_from_a_name():
    names = ["01_dvsg_data.ipynb", "mine.ipynb", "3d.ipynb"]
    assert [catalog.short_name(Path(name)) for name in names] == ["dvsg_data", "mine", "3d"]


def test_every_numbered_notebook_is_listed():
    numbered = catalog.NOTEBOOKS.glob("[0-9][0-9]_*.ipynb")
    assert sorted(path.name for path in numbered if path.stem.islower()) == list(catalog.OWN)


def test_long_lists_of_changes_get_folders_of_their_own():
    first, second = (runner._folder_name(["a" * 200, f"seed={seed}"]) for seed in range(2))
    assert first != second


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
        runner.reproduce([name], {"n": "2"}, RESOURCES)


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


OWN = Path("notebooks/01_dvsg_data.ipynb")
RECORD = Path("figures/parameters/dvsg_data.json")
SAVE = """from vsgcore.jupyter.output import Output
Output(out_dir, notebook="dvsg_data").save("n.txt", str(n).encode())"""


@pytest.fixture
def checkout():
    """The working folder passes for a checkout, with one small notebook and its figures."""
    for folder in ["vsgcore", "notebooks", "figures/parameters"]:
        Path(folder).mkdir(parents=True)
    Path("vsgcore/cli.py").touch()
    Path(notebook(SAVE)).rename(OWN)
    RECORD.write_text('{"parameters": {"n": 1}}')
    Path("figures/n.txt").write_text("committed")


def add_note(path):
    edited = nbformat.read(path, 4)
    edited.cells.append(new_markdown_cell("my note"))
    nbformat.write(edited, path)


def test_a_default_run_renews_the_figures_and_a_stale_record_and_keeps_notes(checkout):
    RECORD.write_text('{"parameters": {"gone": 7}}')
    add_note(OWN)
    assert main(["reproduce", "dvsg_data"]) == 0
    assert Path("figures/n.txt").read_text() == "1"
    expected = {"notebook": "dvsg_data", "version": version("vsgcore"), "parameters": {"n": 1}}
    assert json.loads(RECORD.read_text()) == expected
    cells = nbformat.read(OWN, 4).cells
    assert (cells[0].execution_count, cells[-1].source) == (1, "my note")


def test_a_notebook_saved_with_other_values_leaves_the_committed_figures_alone(checkout, capsys):
    OWN.write_text(OWN.read_text().replace("n: int = 1", "n: int = 3"))
    assert main(["reproduce", "dvsg_data"]) == 0
    assert "01_dvsg_data: n = 3 (default 1)" in capsys.readouterr().out
    assert json.loads(Path("runs/n=3", RECORD).read_text())["parameters"] == {"n": 3}
    assert main(["reproduce", "dvsg_data", "--out", "."]) == 1
    assert Path("figures/n.txt").read_text() == "committed"


def test_a_value_set_in_a_later_cell_leaves_them_alone_too(checkout, capsys):
    Path(notebook("n = 3", SAVE)).replace(OWN)
    assert main(["reproduce", "dvsg_data"]) == 1
    assert "sets n outside its parameters cell" in capsys.readouterr().err
    assert Path("figures/n.txt").read_text() == "committed"


def test_a_copy_is_not_one_of_the_projects_notebooks(checkout):
    copy = OWN.with_stem("01_dvsg_data_mine")
    copy.write_bytes(OWN.read_bytes())
    assert copy not in catalog.find(["dvsg"], Path("notebooks"))
    assert main(["reproduce", str(copy)]) == 0
    assert Path("runs/01_dvsg_data_mine/figures/n.txt").read_text() == "1"
    assert main(["reproduce", str(copy), "--out", "."]) == 1
    assert main(["reproduce", "dvsg_data", "--out", "figures/more"]) == 1
    assert Path("figures/n.txt").read_text() == "committed"


def test_notes_in_an_executed_notebook_stay():
    name = notebook(WRITE)
    assert main(["reproduce", name]) == 0
    add_note(Path("executed", name))
    assert main(["reproduce", name]) == 0
    assert "my note" in Path("executed", name).read_text()
    assert Path("executed/mine-2.ipynb").is_file()


def test_a_notebook_that_is_saved_while_it_runs_stays(checkout):
    Path(notebook(SAVE)).rename("noted.ipynb")
    add_note("noted.ipynb")
    save_it = f"import shutil; shutil.copy('noted.ipynb', '{OWN.as_posix()}')"
    Path(notebook(SAVE, save_it)).replace(OWN)
    assert main(["reproduce", "dvsg_data"]) == 0
    assert OWN.read_bytes() == Path("noted.ipynb").read_bytes()
    assert Path("executed", OWN.name).is_file()


def test_a_kernel_is_not_interrupted_on_its_way_out(monkeypatch):
    sent, send = [], LocalProvisioner.send_signal

    async def noting(self, signum):
        sent.append(signum)
        await send(self, signum)

    monkeypatch.setattr(LocalProvisioner, "send_signal", noting)
    assert main(["reproduce", notebook(WRITE)]) == 0
    assert signal.SIGINT not in sent


def test_a_kernel_exits_by_itself_and_joblib_leaves_no_complaint(capfd):
    jobs = "from vsgcore.studies.jobs import run_jobs; run_jobs(pow, [(2, 3)] * 2, '', n_jobs=2)"
    # The child stands for joblib's resource tracker, which Windows does not shield from a shutdown.
    watch_child = """import atexit, pathlib, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
def at_exit(child=child, file=pathlib.Path("exit")):
    time.sleep(3)  # as on a busy machine, where Jupyter's default would not wait for it
    child.communicate(b"\\n")
    file.write_text(str(child.returncode))
atexit.register(at_exit)"""
    assert main(["reproduce", notebook(jobs, watch_child)]) == 0
    assert Path("exit").read_text() == "0"
    assert "resource_tracker" not in capfd.readouterr().err


def test_a_hangul_folder_can_be_printed_on_a_western_console(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    monkeypatch.setattr(runner, "reproduce", lambda *_: [Path("결과/a.png")])
    assert main(["reproduce"]) == 0
    assert b"a.png" in sys.stdout.buffer.getvalue()
