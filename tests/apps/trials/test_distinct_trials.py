"""Trials differ from each other and from the table's runs, or the report says how many can."""

import re
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from vsgcore import suggest
from vsgcore.apps.trials import plots
from vsgcore.cli import main

NAMES = ["A", "B", "kind"]
BLEND = dict.fromkeys("ABC", (0, 100)) | {"A + B + C": 100}


def as_set(rows):
    return set(rows[NAMES].itertuples(index=False, name=None))


def small_project(rng, n_results):
    """Statements, a table, and by brute force the settings that are allowed."""
    a, b = (sorted(rng.choice(9, size, replace=False).tolist()) for size in rng.integers(3, 5, 2))
    grid = pd.DataFrame(product(a, b, "XY"), columns=NAMES)
    tie = rng.choice(["A + B >= 0", f"A + B < {a[1] + b[-1]}", f"A <= B + {a[1]}"])
    allowed = grid.query(tie)
    limits = [f"A = {str(a)[1:-1]}", f"B = {str(b)[1:-1]}", "kind = X, Y", tie]

    n_rows = max(len(allowed) - rng.integers(0, 7), n_results + 1)
    rows = pd.concat([allowed.sample(frac=1, random_state=rng), grid]).head(n_rows)
    results = (rows.A + rows.B + rng.normal(10, 0.3, n_rows)).round(2).tolist()
    under_way = [None] * (n_rows - n_results - 1)
    return limits, rows.assign(y=[*results[:n_results], "exploded", *under_way]), allowed


@pytest.mark.parametrize("n_results", [2, 7])  # a first design, and a model
@pytest.mark.parametrize("seed", range(8))
def test_trials_are_new_or_the_report_says_how_many_are(seed, n_results, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plots, "MAX_MAPS", 0)  # they take most of the time
    rng = np.random.default_rng([seed, n_results])
    limits, table, allowed = small_project(rng, n_results)
    table.to_csv("a.csv", index=False)
    words = ["--goal", "max y", "--limit", *limits, "-n", "4", "--settings", "A,B,kind"]
    assert main(["suggest", "a.csv", *words, "--out", "."]) == 0

    trials = pd.read_csv("suggestions.csv")
    page = Path("report.html").read_text(encoding="utf-8")
    untried = as_set(allowed) - as_set(table)
    assert len(as_set(trials)) == len(trials)
    assert as_set(trials) <= (untried or as_set(allowed))
    assert ("these trials are repeats" in page) == (not untried)
    if untried:
        assert len(trials) == min(4, len(untried))
    if 0 < len(untried) < 4:
        assert f"Only {len(untried)} new setting" in page
    if len(untried) > 4:
        assert not re.search(r"Only \d+ new", page)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("prices", [(1.37, 2.11, 0.53), (1.234567, 2.718281, 0.314159)])
def test_two_equations_leave_a_line_of_trials(prices, seed):
    cost = "{}*A + {}*B + {}*C".format(*prices)
    empty = pd.DataFrame(columns=[*"ABC", "y"])
    trials = suggest(empty, {"y": "max"}, 6, limits=BLEND | {cost: 120}, random_state=seed)
    X = trials[list("ABC")].to_numpy()
    np.testing.assert_allclose(X.sum(axis=1), 100, rtol=1e-8)
    np.testing.assert_allclose(X @ prices, 120, rtol=1e-8)
    assert np.diff(np.sort(X[:, 0])).min() > 3


@pytest.mark.parametrize("high", [100, 100_000])
def test_one_solution_is_one_trial(high):
    limits = dict.fromkeys("AB", (0, high)) | {"A + B": 2 * high}
    trials = suggest(pd.DataFrame(columns=["A", "B", "y"]), {"y": "max"}, limits=limits)
    assert trials[["A", "B"]].to_numpy().tolist() == [[high, high]]


def test_every_point_of_a_small_corner_is_found_at_the_tables_precision():
    rows = pd.DataFrame(np.random.default_rng(0).integers(3, 100, (12, 3)), columns=list("ABC"))
    limits = dict.fromkeys("ABC", (0, 1000)) | {"A + B + C": (None, 4)}
    trials = suggest(
        rows.assign(y=rows.sum(axis=1)), {"y": "max"}, 40, limits=limits, random_state=0
    )
    corner = [point for point in product(range(5), repeat=3) if sum(point) <= 4]
    assert sorted(trials[list("ABC")].itertuples(index=False, name=None)) == corner


@pytest.mark.parametrize("seed", range(20))
def test_a_first_design_takes_no_candidate_that_has_run(seed):
    candidates = pd.DataFrame(product([0, 5, 10], [0, 10]), columns=["A", "B"])
    table = candidates.iloc[[0, 3, 4]].assign(y=[3.1, "exploded", 4.2])
    limits = dict.fromkeys("AB", (0, 10))
    trials = suggest(
        table, {"y": "max"}, 4, limits=limits, candidates=candidates, random_state=seed
    )
    assert sorted(trials.index) == [1, 2, 5]


def test_a_first_design_repeats_no_failure_when_nothing_new_is_left():
    table = pd.DataFrame({"A": [1, 2, 3], "y": [3.1, "exploded", 4.2]})
    assert sorted(suggest(table, {"y": "max"}, limits={"A": [1, 2, 3]}).A) == [1, 3]


def test_a_model_repeats_no_failure_when_nothing_new_is_left():
    table = pd.DataFrame({"A": range(6), "y": [3.1, 4.2, 4.9, 6.1, 7.0, "exploded"]})
    assert sorted(suggest(table, {"y": "max"}, 6, random_state=0).A) == [0, 1, 2, 3, 4]


def test_the_last_settings_of_a_large_grid_are_found():
    """A sample of the space would miss some. Most rows are under way, which keeps the fit quick."""
    grid = pd.DataFrame(product(range(25), repeat=2), columns=["A", "B"])
    grid = grid.sample(frac=1, random_state=0, ignore_index=True)
    table = grid[:-8].assign(y=(grid.A + grid.B + np.sin(grid.index))[:20])
    limits = dict.fromkeys("AB", (0, 24))
    trials = suggest(table, {"y": "max"}, 10, limits=limits, random_state=0)
    assert sorted(trials[["A", "B"]].to_numpy().tolist()) == sorted(grid[-8:].to_numpy().tolist())


def test_a_run_beyond_the_listed_values_is_not_taken_for_one_of_them():
    table = pd.DataFrame({"A": [7, 90], "y": [3.1, 4.2]})
    assert suggest(table, {"y": "max"}, limits={"A": [7, 28]}).A.tolist() == [28]


@pytest.mark.parametrize("seed", range(5))
def test_a_first_design_fills_the_room_that_earlier_runs_leave(seed):
    """Four runs cover the lower half. A design that ignored them would put two trials there."""
    table = pd.DataFrame({"A": [6, 19, 31, 44], "y": [3.1, 4.2, None, None]})
    trials = suggest(table, {"y": "max"}, 4, limits={"A": (0, 100)}, random_state=seed)
    assert sorted(trials.A) == [56, 69, 81, 94]


def test_a_first_design_keeps_further_from_a_failure_than_from_a_result():
    def gap(result):
        table = pd.DataFrame({"A": [3, 52], "y": [1.5, result]})
        trials = suggest(table, {"y": "max"}, 5, limits={"A": (0, 100)}, random_state=0)
        return cdist(trials[["A"]], [[52]]).min()

    assert gap("exploded") > gap(2.5)
