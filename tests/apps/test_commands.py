import re
from contextlib import closing
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest

from vsgcore.apps import commands, parameters_cell
from vsgcore.apps.options import COMMANDS, TableOptions
from vsgcore.cli import main
from vsgcore.jupyter import parameters, runner


@pytest.mark.parametrize(
    ("command", "name"),
    [("analyze", "your_table"), ("suggest", "your_trials"), ("forecast", "your_series")],
)
def test_the_committed_notebooks_are_their_templates(command, name):
    """If not, run `make own-notebooks`."""
    committed = nbformat.read(*runner.find([name]), 4)
    made = commands.notebook_for(command, COMMANDS[command]())
    assert [cell.source for cell in committed.cells] == [cell.source for cell in made.cells]


@pytest.mark.parametrize("file", ["C:\\내 폴더\\a.csv", 'a "b".csv', "a\\", "a\nb"])
def test_any_text_survives_the_parameters_cell(file):
    options = TableOptions(file=file, target='say "x"\n# = 😀')
    source = parameters_cell.source_of(options)
    parameters_cell.check(source, parameters_cell.types_of(TableOptions))
    declared = parameters.parse_cell(source)
    assert TableOptions.among({name: p.default for name, p in declared.items()}) == options


@pytest.mark.parametrize("earlier", ["", "a.csv"])
def test_a_windows_path_can_be_pasted_between_the_quotes(earlier):
    cell = parameters_cell.source_of(TableOptions(file=earlier))
    cell = cell.replace(f'"{earlier}"', r'"C:\Users\new"', 1)
    assert parameters.parse_cell(cell)["file"].default == r"C:\Users\new"


def test_a_command_reads_no_notebook_and_delivers_one_that_runs(monkeypatch):
    Path("a.csv").write_text("y\n" + "".join(f"{i % 4 + i}\n" for i in range(40)))
    with monkeypatch.context() as patch:
        patch.delattr(nbformat, "read")
        assert main(["forecast", "a.csv", "--horizon", "3"]) == 0
    monkeypatch.chdir("a-forecast")  # as JupyterLab does
    with closing(runner.Kernel()) as kernel:
        files, _ = runner.execute(Path("forecast.ipynb"), {}, kernel)
    assert files[Path("forecast.csv")] == Path("forecast.csv").read_bytes()


def test_a_folder_that_cannot_be_made_is_refused_before_the_work(monkeypatch, capsys):
    Path("taken").touch()
    monkeypatch.delattr(commands, "run_here")
    assert main(["analyze", "--out", "taken/here"]) == 1
    assert "Cannot write to" in capsys.readouterr().err


def test_analyze_writes_a_report_in_which_text_stays_text():
    rows = "".join(f"{i % 4};{i % 4 * 2 + i % 3},5\n" for i in range(12))
    Path("a.csv").write_text(text := f"<script>;$y$\n{rows}")
    Path("b.csv").write_text("<script>\n2\n9\n")
    assert main(["analyze", "a.csv", "--target", "$Y$", "--predict", "b.csv", "--compare"]) == 0
    page = Path("a-analysis/report.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert "Quadratic: least squares" in page
    assert "&lt;script&gt; is outside the training range" in page
    assert pd.read_csv("a-analysis/predictions.csv").predicted[0] == pytest.approx(5.5, abs=1)
    assert Path("a.csv").read_text() == text


def test_forecast_never_replaces_the_users_file(capsys):
    Path("forecast.csv").write_text(text := "y\n" + "".join(f"{i % 4 + i}\n" for i in range(40)))
    assert main(["forecast", "forecast.csv", "--column", "x"]) == 1
    assert "The columns are: 'y'" in capsys.readouterr().err
    assert main(["forecast", "forecast.csv", "--horizon", "3", "--out", "."]) == 0
    assert "forecast-2.csv" in capsys.readouterr().out
    assert Path("forecast.csv").read_text() == text


def test_a_typo_comes_first_and_planned_rows_are_predicted():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"cure": rng.integers(150, 180, 24), "filler": rng.integers(10, 40, 24)})
    table["strength"] = (table.cure / 10 + table.filler / 2 + rng.normal(0, 0.4, 24)).round(1)
    truth = table.strength.copy()
    table.loc[13, "strength"], table.loc[23, "strength"] = 10 * truth[13], None
    table.to_csv("a.csv", index=False)
    assert main(["analyze", "a.csv", "--target", "strength"]) == 0
    page = Path("a-analysis/report.html").read_text(encoding="utf-8")
    first, *others = re.findall("<li>(.*?)</li>", page)
    assert first.startswith(f"Check row 15: its strength is {10 * truth[13]:g}, where about")
    assert float(re.search(r"about ([\d.]+)", first)[1]) == pytest.approx(truth[13], abs=1.2)
    assert re.search(r"R² = 0\.9\d", "".join(others))
    assert "The file is a.csv." in others
    rows = pd.read_csv("a-analysis/out_of_fold.csv")
    rmse = float(re.search(r"With every row, the typical error is ([\d.]+)", page)[1])
    assert rmse == pytest.approx(((rows.strength - rows.predicted) ** 2).mean() ** 0.5, rel=0.01)
    assert main(["analyze", "a.csv", "--target", "strength", "--keep", "15", "--out", "kept"]) == 0
    assert not pd.read_csv("kept/out_of_fold.csv").suspect.any()
    assert list(rows["row in file"][rows.suspect]) == [15]
    assert pd.read_csv("a-analysis/predictions.csv").predicted[0] == pytest.approx(
        truth[23], abs=1.2
    )
    assert "virtual samples" not in page
    columns = ["term", "size", "low", "high", "aliases", "df", "F", "p", "significant"]
    assert list(pd.read_csv("a-analysis/terms.csv")) == columns


def test_near_copies_of_a_random_target_earn_no_claim():
    rng = np.random.default_rng(0)
    specimens = pd.DataFrame(rng.uniform(0, 10, (10, 4)).repeat(3, axis=0), columns=list("abcy"))
    (specimens + rng.normal(0, 0.03, (30, 4))).to_csv("a.csv", index=False)
    assert main(["analyze", "a.csv", "--target", "y"]) == 0
    page = Path("a-analysis/report.html").read_text(encoding="utf-8")
    assert "<li>These inputs show no significant effect on y" in page
    assert "raises" not in page
    assert "That is no significant gain." in page
