"""Mistakes in a notebook's parameters, in a kernel that goes on after an error as Run All can."""

import re
from contextlib import closing
from pathlib import Path

import pytest
from jupyter_core.utils import run_sync

from vsgcore.apps import commands, parameters_cell
from vsgcore.apps.errors import InputError
from vsgcore.apps.options import TableOptions, TrialOptions
from vsgcore.files import files_in
from vsgcore.jupyter.kernel import Kernel

TEXT = "takes text between two straight quotation marks"


@pytest.mark.parametrize(
    ("name", "typed", "advice"),
    [
        ("file", 'file: str = r"a.csv', f"`file` {TEXT}"),
        ("file", "file: str = a.csv", f"`file` {TEXT}"),
        ("file", r'file: str = "C:\Users\a.csv"', "put an r before it"),
        ("target", "target: str = “y”", f"`target` {TEXT}"),
        ("target", "target: str = yield", f"`target` {TEXT}"),
        ("target", "target: str = model", f"`target` {TEXT}"),  # a variable, and no text
        ("target", 'target: str = """y"', f"`target` {TEXT}"),
        ("target", 'target: "y"', f"`target` {TEXT}"),
        ("target", ' target: str = "y"', "Remove the space"),
        ("target", 'taget: str = "y"', "must begin with one of: file, target, "),
        ("compare", "compare: bool = true", "`compare` takes True or False"),
        ("compare", 'compare: bool = "False"', "`compare` takes True or False"),
        ("keep", "keep = 14", f"`keep` {TEXT}"),
        ("keep", "keep: str = 7, 14", f"`keep` {TEXT}"),
        ("seed", "seed: int = 1.5", "`seed` takes a whole number"),
    ],
)
def test_a_typo_is_quoted_and_explained(name, typed, advice):
    source = parameters_cell.source_of(TableOptions())
    source = re.sub(f"(?m)^{name}:.*?(?=  #)", lambda _: typed, source)
    with pytest.raises(InputError) as caught:
        parameters_cell.check(source, parameters_cell.types_of(TableOptions))
    assert f"\n    {typed}\n" in str(caught.value)
    assert advice in str(caught.value)


def test_a_deleted_line_is_named():
    source = re.sub("(?m)^keep.*", "", parameters_cell.source_of(TableOptions()))
    with pytest.raises(InputError, match="`keep` is missing"):
        parameters_cell.check(source, parameters_cell.types_of(TableOptions))


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs cells in a new kernel, and returns the text of their errors and of their HTML."""
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text("A,y\n")

    def run_cells(*cells):
        outputs = []
        for cell in cells:
            execute(cell, stop_on_error=False, output_hook=lambda x: outputs.append(x["content"]))
        errors = ["\n".join(output["traceback"]) for output in outputs if "traceback" in output]
        shown = [output.get("data", {}).get("text/html", "") for output in outputs]
        return errors, "".join(shown)

    with closing(Kernel()) as kernel:
        run_sync(kernel.start_kernel)()
        client = kernel.client()
        client.start_channels()
        run_sync(client.wait_for_ready)()
        execute = run_sync(client.execute_interactive)
        yield run_cells


def cells(before="", after=""):
    """The code of the notebook for trials, with one change in its parameters."""
    options = TrialOptions(file="a.csv", goal="max y", limit="0 <= A <= 50")
    notebook = commands.notebook_for("suggest", options)
    guard, parameters, *rest = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    parameters = parameters.replace('out_dir: str = r""', 'out_dir: str = r"out"')
    return [guard, parameters.replace(before, after, 1), *rest]


def test_a_run_that_fails_shows_and_writes_nothing_and_the_next_one_works(run):
    for before, after, advice in [
        ('"a.csv"', '"b.csv', f"`file` {TEXT}"),  # in a new kernel; the others follow a good run
        ('"a.csv"', '"b.csv', f"`file` {TEXT}"),
        ('keep: str = ""', "keep = 14", f"`keep` {TEXT}"),
        ("n: int = 3", "n: int = 60", "n must be a whole number from 1 to 50"),
        ("a.csv", "b.csv", "There is no file 'b.csv'"),
    ]:
        written = files_in(Path())
        (first, *others), shown = run(*cells(before, after))
        assert advice in first
        assert set(others) == {"Skipped after an error. Correct that, and choose Run All Cells."}
        assert (shown, files_in(Path())) == ("", written)
        errors, shown = run(*cells())
        assert errors == []
        assert "The report is" in shown


def test_new_parameters_cannot_reach_the_results_of_old_ones(run):
    run(*cells()[1:])  # without the guard's own cell
    written = files_in(Path())
    _, parameters, new_report, *_, finish = cells("n: int = 3", "n: int = 5")
    errors, shown = run(parameters, new_report, finish)
    assert "have not run with these parameters" in errors[0]
    assert (shown, files_in(Path())) == ("", written)


def test_a_users_own_cells_still_run_after_an_error(run):
    run(*cells(), "1 / 0")
    assert run("options.goal") == ([], "")
