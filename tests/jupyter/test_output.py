"""`Output` in a kernel whose cells a person runs in any order."""

import contextlib
import json
from pathlib import Path

import pandas as pd
import pytest

from vsgcore.jupyter import output

PARAMETERS = """draw: int = 0
reading: str = "matched"
figure_format: str = "png"
out_dir: str = 'mine'"""
MAKE = 'out = Output(out_dir, figure_format, "dvsg_data")'
COMPUTE = "result = str(draw).encode()"
SAVE = 'out.save("a.txt", result)'
EDITED = PARAMETERS.replace("= 0", "= 5")


@pytest.fixture
def run(tmp_path, monkeypatch):
    for folder in ["vsgcore", "notebooks", "figures"]:
        (tmp_path / folder).mkdir()
    (tmp_path / "vsgcore/cli.py").touch()  # this folder now passes for a checkout
    monkeypatch.chdir(tmp_path / "notebooks")
    variables = {"In": [], "Output": output.Output}
    monkeypatch.setattr(output, "_kernel_variables", lambda: variables)

    def run_cells(*cells):
        for cell in cells:
            variables["In"].append(cell)
            exec(cell, variables)

    return run_cells


def recorded():
    return json.loads(Path("mine/parameters/dvsg_data.json").read_text())["parameters"]


def make_link(name, target):
    with contextlib.suppress(OSError):
        Path(name).symlink_to(target, target_is_directory=True)
    if not Path(name).is_symlink():
        pytest.skip("On Windows, only an administrator or developer mode can make links")


@pytest.mark.parametrize("folder", ["../figures", "../figures/a/b", "a/../../Figures"])
def test_a_folder_among_the_committed_figures_is_refused_at_once(run, folder):
    with pytest.raises(ValueError, match="holds the committed figures"):
        run(PARAMETERS.replace("mine", folder), MAKE)


def test_a_link_to_the_committed_figures_is_refused(run):
    make_link("../link", "figures")
    with pytest.raises(ValueError, match="holds the committed figures"):
        run(PARAMETERS.replace("mine", "../link"), MAKE)


def test_committed_figures_that_are_a_link_are_refused(run):
    Path("../figures").rename("../disk")
    make_link("../figures", "disk")
    with pytest.raises(ValueError, match="holds the committed figures"):
        run(PARAMETERS.replace("mine", "../figures"), MAKE)


def test_a_files_name_cannot_lead_to_the_committed_figures(run):
    run(PARAMETERS.replace("mine", ".."), MAKE)
    with pytest.raises(ValueError, match="holds the committed figures"):
        run('out.save("figures/a.txt", b"")')
    assert not any(Path("../figures").iterdir())


@pytest.mark.parametrize(
    "cells",
    [
        [EDITED, SAVE],
        [EDITED, MAKE, SAVE],
        [EDITED, MAKE, SAVE + "  # edited"],
        ["draw = 5", SAVE],
        [EDITED, MAKE, COMPUTE, PARAMETERS, MAKE, SAVE],
    ],
)
def test_a_partial_rerun_saves_nothing_and_a_full_one_does(run, cells):
    run(PARAMETERS, MAKE, COMPUTE, SAVE)
    with pytest.raises(ValueError, match="a parameter has changed"):
        run(*cells)
    assert (Path("mine/a.txt").read_text(), recorded()["draw"]) == ("0", 0)
    run(EDITED, MAKE, COMPUTE, SAVE)
    assert (Path("mine/a.txt").read_text(), recorded()["draw"]) == ("5", 5)


def test_choosing_a_folder_needs_no_new_results(run):
    run(PARAMETERS.replace("mine", ""), MAKE, COMPUTE, SAVE, PARAMETERS, MAKE, SAVE)
    assert Path("mine/a.txt").read_text() == "0"


def test_injected_values_are_checked_against_unions_and_empty_is_recorded_as_none(run):
    unions = "k: int | str | None = None\nnoise: float | None = 0.1"
    make = 'Output("mine", notebook="dvsg_data").save("a.txt", b"")'
    run(unions, '# Parameters\nk = "largest"\nnoise = ""', make)
    assert recorded() == {"k": "largest", "noise": None}
    with pytest.raises(ValueError, match="'k' must be of type int or str or None; got True"):
        run("# Parameters\nk = True", make)


def test_a_record_holds_the_parameters_of_all_cells(run):
    run(PARAMETERS, 'out_dir: str = "mine"', MAKE, 'out.save("a.txt", b"")')
    assert recorded() == {"draw": 0, "reading": "matched", "figure_format": "png"}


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
