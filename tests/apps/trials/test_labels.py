"""No label is contradicted by a trial or a row on the same page."""

import html
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vsgcore.apps.trials import plots
from vsgcore.cli import main

SIGNS = {"gain": 1, "cost": -1}
# Each label that makes a claim, and the goals in which nothing may beat it.
CLAIMS = {
    "For the highest gain": ["gain"],
    "For the lowest cost": ["cost"],
    "The best balance": ["gain", "cost"],
    "The best setting, by the model": ["gain"],
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plots, "MAX_MAPS", 0)  # they take most of the time


def points(table, *words):
    table.to_csv("a.csv", index=False)
    assert main(["suggest", "a.csv", "--settings", "a,b", *words, "--out", "out"]) == 0
    page = Path("out/report.html").read_text(encoding="utf-8")
    return [html.unescape(line) for line in re.findall("<li>(.*?)</li>", page)]


def project(seed):
    """Gain costs money. The runs leave corners open, and in some projects one fails."""
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(rng.integers(0, 41, (14, 2)), columns=["a", "b"])
    noise = rng.normal(0, rng.choice([0.2, 1.5]), (3, 14))
    rows["gain"] = (50 + rows.a + rows.b / 3 + noise[0]).round(1)
    rows["cost"] = (20 + rows.a / 2 - rows.b / 5 + noise[1]).round(1)
    rows["wear"] = (30 + rows.b / 2 + noise[2]).round(1)
    if seed % 3 == 0:
        rows["gain"] = rows.gain.astype(object).mask(rows.index == rows.a.idxmin(), "gelled")
    return rows


def beats(rivals, line, names):
    """Whether a rival is as good in each goal, and better in one by more than the rounding."""
    shown = [re.search(rf"{name} (\d+\.?(\d*)) \(", line) for name in names]
    gains = (rivals[names] - [float(match[1]) for match in shown]) * [SIGNS[k] for k in names]
    rounding = [10.0 ** -len(match[2]) for match in shown]
    return ((gains >= 0).all(axis=1) & (gains > rounding).any(axis=1)).any()


@pytest.mark.parametrize("seed", range(10))
def test_nothing_on_the_page_beats_a_superlative(seed):
    table = project(seed)
    goals = ["max gain", "min cost"] if seed % 2 else ["max gain"]
    lines = points(table, "--goal", *goals, "wear <= 45", "-n", "5")
    trials = pd.read_csv("out/expected.csv").rename(columns=lambda k: k.removeprefix("predicted "))
    runs = table.apply(pd.to_numeric, errors="coerce").dropna()
    rivals = pd.concat([trials, runs]).query("wear <= 45")

    settings = [line for line in lines if ". Expect gain" in line]
    assert len(settings) >= 2  # in the summary, and in their section
    for line in settings:
        label = line.partition(":")[0]
        assert label not in CLAIMS or not beats(rivals, line, CLAIMS[label]), line
        if named := re.search(r"Row (\d+) did better, within the limits: (\w+) ([\d.]*\d)", line):
            row = runs.loc[int(named[1]) - 2]
            assert row.wear <= 45
            assert row[named[2]] == float(named[3])


def test_a_row_that_did_better_is_named_unless_it_missed_a_limit():
    a = np.tile(np.arange(6), 4)
    noise = np.repeat([-0.6, -0.2, 0.2, 0.6], 6)
    table = pd.DataFrame({"a": a, "b": 1, "gain": 50 + 3 * a + noise, "wear": 10 + 4 * a - noise})
    lines = points(table, "--goal", "max gain", "wear <= 24")
    line = next(line for line in lines if line.startswith("The best setting"))
    assert line.startswith("The best setting that we can recommend: a = 3.")
    assert line.endswith("Row 23 did better, within the limits: gain 59.6.")


def test_a_limit_that_is_unlikely_to_be_met_names_the_rows_that_met_it():
    noise = np.repeat([-1.5, -0.5, 0.5, 1.5], 4)
    table = pd.DataFrame({"a": np.tile(np.arange(4), 4), "b": 1})
    table["gain"] = 50 + 3 * table.a + noise
    first = points(table, "--goal", "gain >= 60.4")[0]
    assert first.startswith("No allowed setting is likely")
    assert "It has happened, in row 17." in first
