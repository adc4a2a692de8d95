"""On a central composite design, whose box has corners twice as far out as any run."""

import html
import re
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vsgcore import suggest
from vsgcore.apps.roles import Declared
from vsgcore.apps.table_data import prepare
from vsgcore.cli import main

NAMES = list("abcd")
FAR = "outside the region of the measured rows"
CORNER = pd.DataFrame([[2.0] * 4], columns=NAMES)


@pytest.fixture
def runs():
    """The result rises towards a corner."""
    cube = list(product([-1, 1], repeat=4))
    X = np.vstack([cube, 2 * np.eye(4), -2 * np.eye(4), np.zeros((6, 4))])
    y = 50 + X @ [4, 3, 3, 2] + np.random.default_rng(0).normal(0, 0.5, len(X))
    return pd.DataFrame(X, columns=NAMES).assign(y=y.round(1))


def report(table, *words):
    table.to_csv("a.csv", index=False)
    assert main(["suggest", "a.csv", "--goal", "max y", *words, "--out", "out"]) == 0
    return html.unescape(Path("out/report.html").read_text(encoding="utf-8"))


def best_line(page):
    return re.search("<li>(The best setting.*?)</li>", page)[1]


def caution(table, row):
    return prepare(table, Declared(["y"])).cautions(row)[0]


def test_the_corner_gets_a_caution_even_beside_a_rare_category(runs):
    assert caution(runs, CORNER) == FAR
    runs.insert(0, "kind", ["X"] * 29 + ["Y"])
    assert caution(runs, CORNER.assign(kind="X")) == FAR
    assert caution(runs, (CORNER / 2).assign(kind="X")) == ""


def test_an_unseen_combination_counts_for_a_category_but_not_for_a_block():
    table = pd.DataFrame({"kind": ["X"] * 10 + ["Y"] * 10, "a": [1, 2] * 5 + [8, 9] * 5})
    table["y"] = np.sin(np.arange(20))
    row = pd.DataFrame({"kind": ["X"], "block": ["X"], "a": [9]})
    assert caution(table, row) == FAR
    assert caution(table.rename(columns={"kind": "block"}), row) == ""


def test_the_best_setting_stays_among_the_runs_and_a_trial_goes_further(runs):
    page = report(runs)
    best = np.array(re.findall(r"[abcd] = (-?\d+(?:\.\d+)?)", best_line(page)), float)
    assert 2 <= np.linalg.norm(best) < 2.5  # the runs lie at 2, and the corner at 4
    assert re.search(f"Caution for trial.*: {FAR}", page)
    assert "more trials are unlikely" not in page
    assert FAR in set(suggest(runs, {"y": "max"}, random_state=0).caution)


def test_the_best_setting_goes_further_if_a_limit_needs_it(runs):
    assert best_line(report(runs, "--goal", "y >= 70")).endswith(f"Caution: {FAR}.")


def test_the_search_ends_only_once_the_best_setting_has_been_run():
    ending = "more trials are unlikely to improve y"
    a = np.array([0, 1, 2, 3, 7, 8, 9, 10] * 2 + [5])
    y = 50 - (a - 5) ** 2 + np.random.default_rng(0).normal(0, 0.5, len(a))
    table = pd.DataFrame({"a": a, "y": y.round(1)})
    for unrun in (table[:-1], table.assign(y=table.y[:-1])):  # absent, and under way
        page = report(unrun)
        assert ending not in page
        assert "Run the best setting" in page
    assert ending in report(table)


def test_what_to_expect_within_a_block(runs):
    runs.insert(0, "block", np.arange(30) % 2)
    runs["y"] += 10 * runs.block
    line = best_line(report(runs))
    new, within = (float(b) - float(a) for a, b in re.findall(r"\((\S+) to (\S+)\)", line))
    assert "In an average block, expect y" in line
    assert within < 5 < 50 < new
