from pathlib import Path

import pandas as pd
import pytest

from vsgcore.apps import report as module
from vsgcore.apps.errors import InputError, plain_errors
from vsgcore.apps.options import TableOptions, TrialOptions
from vsgcore.apps.report import Report
from vsgcore.jupyter.output import capture_output
from vsgcore.plots.style import distinct_labels
from vsgcore.wording import format_interval, format_number


def run(folder, *names, file="", kind=TableOptions):
    report = Report(str(folder), kind(file=file))
    with capture_output() as shown:
        for _ in range(2):  # the cell is run twice
            report.section("Results")
            report.show(pd.DataFrame({"n": range(60)}))
            for name in names:
                report.attach(name, name.encode(), "has more.")
        report.finish("Title")
    return "".join(output["text/html"] for output in shown)


def test_a_rerun_leaves_no_stale_file_or_doubled_section_and_loses_nothing(tmp_path):
    run(tmp_path, "stale.csv", "edited.csv", "reused.csv", "kept.csv")
    (tmp_path / "edited.csv").write_text("my notes")
    (tmp_path / "mine.csv").touch()
    run(tmp_path, "kept.csv", file=str(tmp_path / "reused.csv"))
    assert {path.stem for path in tmp_path.glob("[!.]*")} == {
        "edited",
        "reused",
        "kept",
        "mine",
        "report",
    }
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count("<h2>") == page.count("These are the first 50 of 60 rows.") == 1
    assert "stale.csv" not in page


@pytest.mark.parametrize("name", ["a.xlsx", "report.html"])
def test_an_edited_file_stays_and_the_new_one_gets_a_number(tmp_path, name):
    run(tmp_path, "a.xlsx")
    (tmp_path / name).write_text("typed")
    shown = [run(tmp_path, "a.xlsx") for _ in range(2)]
    assert (tmp_path / name).read_text() == "typed"
    assert [path.name for path in tmp_path.glob("*-*")] == [name.replace(".", "-2.")]
    assert ("a-2.xlsx has more." in shown[1]) == (name == "a.xlsx")


def test_commands_can_share_a_folder(tmp_path):
    run(tmp_path, "a.csv")
    before = {path: path.read_bytes() for path in tmp_path.glob("[!.]*")}
    run(tmp_path, "b.csv", kind=TrialOptions)
    assert {path: path.read_bytes() for path in before} == before
    assert "b.csv" in (tmp_path / "report-2.html").read_text(encoding="utf-8")


def test_a_notebook_names_parameters_and_says_where_the_report_went(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "has_kernel", lambda: True)
    shown = run(tmp_path, "a.xlsx")
    assert f"The report is {tmp_path / 'report.html'}." in shown
    assert "JupyterLab cannot open a.xlsx." in shown
    assert "cannot open" not in run(tmp_path, "a.csv")
    with capture_output() as shown:
        Report("", TableOptions()).summarise(["Set --predict-sheet."])
    assert "Set `predict_sheet`." in str(shown)


def test_bad_parameters_are_plain_errors(tmp_path):
    with pytest.raises(InputError, match="50"):
        TrialOptions.among(vars(TrialOptions()) | {"n": 60})
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Cannot write"):
        run(tmp_path / "file")


def test_files_that_are_not_written_are_not_mentioned(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "a.csv" not in run("", "a.csv")
    assert not list(Path().iterdir())
    assert "a.csv has more." in run("out", "a.csv")


def test_a_users_mistake_is_one_line_in_jupyter():
    with pytest.raises(InputError) as caught, plain_errors():
        raise FileNotFoundError("There is no file 'a.csv'.")
    assert caught.value._render_traceback_() == ["There is no file 'a.csv'."]


def test_numbers_have_the_digits_that_matter():
    assert format_interval(120.01552, 120.01091, 120.0198) == ("120.0155", "120.0109", "120.0198")
    assert format_interval(713.2, 0.42, 2183.3) == ("713", "0.42", "2,183")
    found = map(format_number, [1.7e6, 0.000012345, -0.0, 13.04, 999.9])
    assert list(found) == ["1,700,000", "0.0000123", "0", "13", "1,000"]


def test_cut_labels_stay_distinct():
    for names in [
        ["Polypropylene grade GF20", "Polypropylene grade GF30"],
        ["x" * 20 + k + "y" * 20 for k in "ab"],
    ]:
        labels = distinct_labels(names)
        assert len(set(labels)) == 2
        assert max(map(len, labels)) < 24
