import json
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from vsgcore import runner
from vsgcore.cli import main
from vsgcore.parameters import Parameter, from_text

WRITE = "import pathlib; pathlib.Path(out_dir, 'n.txt').write_text(str(n))"


@pytest.fixture(autouse=True)
def in_an_awkward_folder(tmp_path, monkeypatch):
    """With spaces and Hangul in its name, and a `python3` kernelspec that points nowhere."""
    (spec := tmp_path / "내 폴더 1" / "kernels" / "python3").mkdir(parents=True)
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


def test_words_become_values_of_the_declared_type():
    pairs = [("false", bool), ("3", int), (".5", float), ("2020", str)]
    assert [from_text(text, Parameter(kind, None)) for text, kind in pairs] == [
        False,
        3,
        0.5,
        "2020",
    ]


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
    with pytest.raises(ValueError, match="committed figures"):
        runner.reproduce([name], {"n": "2"}, runner.RESOURCES)


@pytest.mark.parametrize("fault", ["1 / 0", "raise SystemExit(0)"])
def test_a_failing_notebook_names_its_cell_and_spoils_nothing(fault, capsys):
    Path("figures").mkdir()
    Path("figures/n.txt").write_text("earlier")
    assert main(["reproduce", notebook(WRITE, fault)]) == 1
    assert fault in capsys.readouterr().err
    assert Path("figures/n.txt").read_text() == "earlier"


def test_plain_papermill_refuses_an_unknown_parameter(monkeypatch):
    monkeypatch.delenv("JUPYTER_PATH")
    (path,) = runner.find(["dvsg_data"])
    command = [sys.executable, "-m", "papermill", path, "out.ipynb", "-p", "drew", "1"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert "Unknown parameter 'drew'" in result.stderr


def test_analyze_writes_a_report_in_which_text_stays_text():
    rows = "".join(f"{i % 4};{i % 4 * 2 + i % 3},5\n" for i in range(12))
    Path("a.csv").write_text(text := f"<script>;$y$\n{rows}")
    Path("b.csv").write_text("<script>\n2\n9\n")
    assert main(["analyze", "a.csv", "--target", "$Y$", "--predict", "b.csv"]) == 0
    page = Path("a-analysis/report.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert "&lt;script&gt; is outside the training range" in page
    assert pd.read_csv("a-analysis/predictions.csv").predicted[0] == pytest.approx(5.5, abs=1)
    assert Path("a.csv").read_text() == text


def test_forecast_never_replaces_the_users_file(capsys):
    Path("forecast.csv").write_text(text := "y\n" + "".join(f"{i % 4 + i}\n" for i in range(40)))
    assert main(["forecast", "forecast.csv", "--column", "x"]) == 1
    assert "The columns are: 'y'" in capsys.readouterr().err
    assert main(["forecast", "forecast.csv", "--horizon", "3", "--out", "."]) == 1
    assert "would replace your file" in capsys.readouterr().err
    assert Path("forecast.csv").read_text() == text
