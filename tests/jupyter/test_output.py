"""`Output` in a kernel whose cells a person runs in any order."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from vsgcore.files import RESOURCES
from vsgcore.jupyter import output

PARAMETERS = """draw: int = 0
reading: str = "matched"
figure_format: str = "png"
out_dir: str = '../figures'"""
MAKE = 'out = Output(out_dir, figure_format, "dvsg_data")'


@pytest.fixture
def run(tmp_path, monkeypatch):
    for folder in ["vsgcore", "notebooks"]:
        (tmp_path / folder).mkdir()
    (tmp_path / "vsgcore/cli.py").touch()  # this folder now passes for a checkout
    shutil.copytree(RESOURCES / "figures/parameters", tmp_path / "figures/parameters")
    monkeypatch.chdir(tmp_path / "notebooks")
    variables = {"In": [], "Output": output.Output}
    monkeypatch.setattr(output, "_kernel_variables", lambda: variables)

    def run_cells(*cells):
        for cell in cells:
            variables["In"].append(cell)
            exec(cell, variables)

    return run_cells


@pytest.mark.parametrize("folder", ["../figures", "../figures/dvsg/.."])
def test_changed_parameters_cannot_reach_the_committed_figures(run, folder):
    edited = PARAMETERS.replace("= 0", "= 1 + 1").replace("../figures", folder)
    with pytest.raises(ValueError, match=r"\(draw=2\) would overwrite"):
        run(edited, MAKE)
    run(PARAMETERS, MAKE, 'out.save("a.txt", b"")')
    with pytest.raises(ValueError, match="would overwrite"):
        run("draw = 5", 'out.save("a.txt", b"")')
    run(edited.replace(folder, "mine"), MAKE, 'out.save("a.txt", b"")')


@pytest.mark.parametrize(
    ("cells", "difference"),
    [
        ([PARAMETERS.replace("= 0", "= 5"), 'out_dir: str = "../figures"'], "draw=5"),
        ([PARAMETERS, "draw: int = 5"], "draw=5"),
        (["draw = 5", PARAMETERS.partition("\n")[2]], "draw='undeclared'"),
    ],
)
def test_parameters_are_guarded_however_they_are_spread_over_cells(run, cells, difference):
    with pytest.raises(ValueError, match=rf"\({difference}\) would overwrite"):
        run(*cells, MAKE)


def test_a_record_holds_the_parameters_of_all_cells(run):
    run(PARAMETERS, 'out_dir: str = "mine"', MAKE, 'out.save("a.txt", b"")')
    record = json.loads(Path("mine/parameters/dvsg_data.json").read_text())
    assert record["parameters"] == {"draw": 0, "reading": "matched", "figure_format": "png"}


def test_an_empty_record_still_guards(run):
    Path("../figures/parameters/dvsg_data.json").write_text('{"parameters": {}}')
    with pytest.raises(ValueError, match="would overwrite"):
        run(PARAMETERS.replace("= 0", "= 5"), MAKE)


def test_the_injected_cell_can_be_run_again(run):
    injected = '# Parameters\ndraw = 1\nout_dir = ""'
    run(PARAMETERS, injected, MAKE, "1 + 1", injected, MAKE)
    with pytest.raises(ValueError, match=r"Unknown parameter 'drew'\. Choose from: draw"):
        run("# Parameters\ndrew = 1", MAKE)


def test_latex_escapes_names_and_writes_powers_of_ten():
    text = output.as_latex(pd.DataFrame({"e_cov": [1.12e-5, 14.29]}, ["5%", "b"]))
    assert r" & e\_cov \\" in text
    assert r"5\% & $1.12 \times 10^{-5}$ \\" in text
    assert r"b & 14.29 \\" in text
