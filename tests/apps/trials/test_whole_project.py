"""From an empty table to a window, against truths that the tests know."""

import html
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from vsgcore import suggest
from vsgcore.cli import main

LIMITS = {"a": (0, 100), "b": (0, 100)}


@pytest.fixture
def rows():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.integers(0, 101, (30, 2)), columns=["a", "b"])
    return rows.assign(y=(20 + (rows.a + rows.b) / 10 + rng.normal(0, 0.3, 30)).round(1))


def report(table, *words, command="suggest"):
    table.to_csv("a.csv", index=False)
    assert main([command, "a.csv", *words, "--out", "out"]) == 0
    return html.unescape(Path("out/report.html").read_text(encoding="utf-8"))


def test_trials_keep_away_from_failed_runs(rows):
    rows["y"] = rows.y.astype(object).mask(rows.a + rows.b > 130, "gelled")
    found = suggest(rows, {"y": "max"}, 4, random_state=0)
    assert (found.a + found.b).between(100, 130).all()
    at = pd.DataFrame({"a": [30, 95], "b": [30, 95]})
    chance = suggest(rows, {"y": "max"}, 2, candidates=at, random_state=0).chance
    assert chance[0] > 0.95
    assert chance[1] < 0.05


def test_only_words_that_say_something_are_failures(rows):
    rows["y"] = ["gelled", "NA", "#DIV/0!", "pending", *rows.y[4:]]
    page = report(rows, "--goal", "max y")
    assert "Taken as failed runs: row 2 ('gelled')." in page
    assert "Under way, with results missing: rows 3, 4, 5." in page


@pytest.mark.parametrize("goals", [{"y": "max"}, {}])
def test_a_result_that_must_pass(rows, goals):
    rows["bond"] = np.where(rows.a < 60, "Pass", "peeled")
    table = rows if goals else rows.drop(columns="y")
    found = suggest(table, goals | {"bond": "pass"}, 3, random_state=0)
    assert (found.a < 62).all()
    assert (found.chance > 0.6).all()
    assert "bond" not in found


def test_a_first_design_is_followed_by_other_trials_while_it_is_under_way():
    empty = pd.DataFrame(columns=["run", "a", "b", "kind", "y"])
    limits = LIMITS | {"kind": ["X", "Y"], "a + b": (None, 150)}
    first = suggest(empty, {"y": "max"}, 8, limits=limits, random_state=0)
    assert list(first) == ["a", "b", "kind", "reason"]
    assert (first.a + first.b <= 150).all()
    assert first.kind.value_counts().min() >= 3
    table = first.drop(columns="reason").assign(y=[3, 4, "burnt", *[None] * 5])
    second = suggest(table, {"y": "max"}, 8, limits=limits, random_state=0)
    assert not pd.concat([first, second]).duplicated().any()
    with pytest.raises(ValueError, match="'b' has neither"):
        suggest(empty, {"y": "max"}, limits={"a": (0, 1)})


def test_the_command_starts_from_a_header():
    words = "--goal", "max y", "-n", "6", "--limit", "0 <= a <= 9", "kind = X, Y"
    assert "a first design: 6 trials" in report(pd.DataFrame(columns=["a", "kind", "y"]), *words)
    trials = pd.read_csv("out/suggestions.csv")
    assert trials.a.between(0, 9).all()
    assert trials.y.isna().all()
    page = report(trials.assign(y=trials.a * 2), *words)
    assert "The best setting" in page
    assert "Taken as results" not in page  # the pasted reasons are none


@pytest.mark.parametrize(("name", "groups"), [("lot", "lot"), ("Block", None)])
def test_a_lot_is_never_chosen_and_the_interval_is_for_a_new_one(rows, name, groups):
    shifts = np.array([-3, -1.5, 0, 1.5, 3])
    rows.insert(0, name, np.arange(30) % 5)
    rows["y"] += shifts[rows[name]]
    found = suggest(rows, {"y": "max"}, groups=groups, random_state=0)
    assert name not in found
    np.testing.assert_allclose(found["predicted y"], 20 + (found.a + found.b) / 10, atol=0.7)
    width = 2 * stats.t.ppf(0.95, 4) * shifts.std(ddof=1) * np.sqrt(1.2)
    np.testing.assert_allclose(found["y high (90%)"] - found["y low (90%)"], width, rtol=0.15)


def test_analyze_calls_a_block_a_circumstance(rows):
    rows.insert(0, "Block", np.arange(30) % 3)
    page = "".join(report(rows, "--target", "y", command="analyze").split())
    assert "<td>Block</td><td>circumstance</td>" in page
    assert page.count("<td>setting</td>") == 2


def test_the_window_is_wide_and_its_corners_meet_the_limits(rows):
    assert "Within these ranges together" in report(rows, "--goal", "27 <= y <= 33")
    window = pd.read_csv("out/window.csv", index_col="input")
    low, high = 20 + window.sum() / 10
    assert min(stats.norm.sf(27, low, 0.3), stats.norm.cdf(33, high, 0.3)) > 0.8
    assert high - low > 4
    assert "There is no window yet" in report(rows, "--goal", "29.9 <= y <= 30.1")
    assert not Path("out/window.csv").exists()


def test_the_search_ends_only_when_little_is_left_to_gain(rows):
    ending = "more trials are unlikely to improve y"
    assert ending not in report(rows, "--goal", "max y")  # the best setting has not been run
    top = pd.DataFrame({"a": [rows.a.max()], "b": [rows.b.max()]}).eval("y = 20 + (a + b) / 10")
    assert ending in report(pd.concat([rows, top]), "--goal", "max y")
    rows["y"] = (50 - ((rows.a - 50) / 10) ** 2 + rows.y - rows.a / 10).round(1)
    wider = "--limit", "-200 <= a <= 300", "0 <= b <= 400"
    assert ending not in report(rows[:8], "--goal", "max y", *wider)


def test_good_trials_stay_promising_while_others_are_under_way(rows):
    first = suggest(rows, {"y": "max"}, random_state=0)
    second = suggest(pd.concat([rows, first[["a", "b"]]]), {"y": "max"}, 1, random_state=0)
    assert second.reason.tolist() == ["promising"]


def test_a_candidate_of_an_unseen_category_gets_a_caution(rows):
    rows.insert(0, "kind", ["X", "Y"] * 15)
    at = pd.DataFrame({"kind": ["X", "Z"], "a": 50, "b": 50})
    found = suggest(rows, {"y": "max"}, 2, candidates=at, random_state=0).sort_index()
    assert found.caution.tolist() == ["", "kind is outside the training categories"]
    at.to_csv("b.csv", index=False)
    page = report(rows, "--goal", "max y", "--candidates", "b.csv")
    assert ": kind is outside the training categories." in page
