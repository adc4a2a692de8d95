"""The worked project: its commands run, and its window holds for the true coating."""

import runpy
import shutil
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vsgcore.cli import main

ROOT = Path(__file__).parents[1]
BUILD = runpy.run_path(str(ROOT / "docs/walkthrough/build.py"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Where the page's commands have run, on the committed tables."""
    folder = tmp_path_factory.mktemp("walkthrough")
    shutil.copytree(ROOT / "examples", folder / "examples")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert [main(words) for words in BUILD["commands"]()] == [0] * 5
    return folder


def share_within_limits(settings):
    trials = settings.loc[settings.index.repeat(200)].reset_index(drop=True)
    results = BUILD["measure"](trials, np.random.default_rng(0))
    return ((results["strength"] >= 40) & (results["yellowing"] <= 3)).mean()


def test_the_commands_give_what_the_page_says(folder):
    rounds = [pd.read_csv(folder / f"round-{k}/suggestions.csv") for k in (1, 2, 3)]
    assert list(map(len, rounds)) == [10, 5, 5]
    reports = [(folder / f"round-{k}/report.html").read_text(encoding="utf-8") for k in (2, 3)]
    assert ["no significant effect on strength" in report for report in reports] == [True, False]
    terms = pd.read_csv(folder / "effects/terms.csv").set_index("term")
    assert terms.loc["hardener²", "significant"]
    assert terms.loc["hardener²", "size"] < 0  # a peak


def test_the_corners_of_the_window_meet_the_limits_and_the_first_design_does_not(folder):
    window = pd.read_csv(folder / "round-4/window.csv").set_index("input")
    assert (window["high"] > window["low"]).all()
    corners = pd.DataFrame(product(*window[["low", "high"]].to_numpy()), columns=window.index)
    assert share_within_limits(corners) >= 0.9
    assert share_within_limits(pd.read_csv(ROOT / "examples/coating-10.csv")) < 0.5
