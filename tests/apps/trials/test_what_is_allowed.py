"""Mixtures, candidates and listed values, from the first design to the window and the maps."""

import numpy as np
import pandas as pd
import pytest

from vsgcore import suggest
from vsgcore.apps.trials import findings, greedy, plots, search
from vsgcore.apps.trials.goals import Goal
from vsgcore.apps.trials.ranges import levels_of
from vsgcore.plots.style import render


@pytest.fixture
def plane():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.integers(1, 100, (24, 2)), columns=["a", "b"])
    return rows.assign(y=20 + rows.a / 10 + rows.b / 20 + rng.normal(0, 0.1, 24))


@pytest.fixture
def blend():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.multinomial(100, rng.dirichlet([2] * 3, 24)), columns=list("abc"))
    return rows.assign(y=rows.a + rows.b / 2 + rng.normal(0, 0.5, 24))


def test_a_mixtures_window_holds_wherever_the_sum_is_kept(blend, solve):
    found = solve(blend, {"y": (40, 60)}).found
    box = found.window.set_index("input")
    rows = pd.DataFrame(np.random.default_rng(0).dirichlet([1] * 3, 9000) * 100, columns=box.index)
    inside = rows[((rows >= box.low) & (rows <= box.high)).all(axis=1)]
    truth = inside.a + inside.b / 2
    assert 40 < truth.min() < truth.max() - 10 < 50
    assert "Keep the sum of a, b and c at 100." in findings.window(found)


def test_a_mixtures_map_shows_only_blends_that_can_be_made(blend, solve):
    made = solve(blend, {"y": "max"})
    names = plots.strongest(made.model, made.problem.runs)
    grid = plots._grid(made.problem.space, made.problem.runs, names, 9)
    shown = plots._predicted(made.model, grid, "y")
    assert grid[names].nunique().tolist() == [9, 9]
    np.testing.assert_allclose(grid.sum(axis=1), 100)
    assert 0 <= grid[~shown.mask].min(axis=None) > grid.min(axis=None)
    held = solve(blend, {"y": "max"}, {"c": 20})
    assert plots.strongest(held.model, held.batch.pool.settings) == ["a"]


def test_a_window_keeps_the_constraint_and_holds_a_listed_value(plane, solve):
    box = solve(plane, {"y": (21, None)}, {"a + b": (None, 120)}).found.window
    assert 100 < box.high.sum() <= 120
    box = solve(plane, {"y": (21, None)}, {"b": [10, 90]}).found.window.set_index("input")
    assert box.low["b"] == box.high["b"] in (10, 90)


def test_a_window_over_decades_ends_near_the_limit(solve):
    dose = np.geomspace(0.001, 10, 17).repeat(2).round(4)
    y = 50 + 5 * np.log10(dose) + np.random.default_rng(0).normal(0, 0.1, 34)
    box = solve(pd.DataFrame({"dose": dose, "y": y}), {"y": (40, 45)}).found.window
    assert 0.01 < box.low[0] < 0.015 < 0.07 < box.high[0] < 0.1


def test_a_first_design_from_candidates_is_spread_and_allowed():
    line = pd.DataFrame({"a": [*np.arange(100.0), np.nan]})
    empty = pd.DataFrame(columns=["a", "y"])
    found = suggest(empty, {"y": "max"}, 4, limits={"a": (0, 80)}, candidates=line, random_state=0)
    assert sorted(found.index) == sorted(found.a) == [10, 30, 50, 70]


def test_a_long_list_of_candidates_keeps_its_best(plane, monkeypatch, solve):
    monkeypatch.setattr(search, "MAX_SCORED", 20)
    line = pd.DataFrame({"a": np.arange(1, 100), "b": 50})
    made = solve(plane, {"y": "max"}, candidates=line)
    assert sorted(made.batch.pool.settings.a) == list(range(80, 100))
    assert findings.allowed(made.problem, made.batch) == ["Candidates considered: 20 of 99."]


def test_the_best_setting_may_be_a_measured_row_that_no_candidate_beats(plane, solve):
    best = solve(plane, {"y": "max"}, candidates=pd.DataFrame({"a": [5], "b": [5]})).found.ranking
    assert best.predicted.y[0] == pytest.approx(plane.y.max(), abs=0.3)


def test_the_best_setting_stays_near_the_measured_rows(plane, solve):
    rows = plane.assign(b=plane.a + plane.b // 10)
    rows["y"] = 20 + rows.a / 5 - rows.b / 10 + np.random.default_rng(1).normal(0, 0.1, 24)
    best = solve(rows, {"y": "max"}).found.ranking.settings.iloc[0]
    assert best.a - best.b < 20  # the model's own peak is the corner a = 99, b = 1


def test_a_narrow_limit_gets_finer_steps_and_a_listed_one_binds_candidates(plane):
    assert suggest(plane, {"y": "max"}, limits={"a": (1.2, 1.8)}).a.between(1.2, 1.8).all()
    at = pd.DataFrame({"a": [10, 50, 90], "b": 50})
    assert set(suggest(plane, {"y": "max"}, limits={"a": [10, 90]}, candidates=at).a) == {10, 90}


def test_a_word_among_results_is_a_failure_even_in_a_column_without_a_goal(plane, solve):
    table = plane.assign(z=(plane.a / 7).astype(object).mask(plane.index < 2, "cracked"))
    made = solve(table, {"y": "max"})
    assert made.problem.data.failures.to_dict() == {2: "cracked", 3: "cracked"}


def test_results_that_are_all_alike_get_a_first_design(plane):
    assert set(suggest(plane.assign(y=0), {"y": "max"}).reason) == {"first design"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"limits": {"a": [5, "x"]}}, "must be numbers"),
        ({"limits": {"y": [25, 26]}}, "is a result"),
        ({"limits": {"y": (25, 25)}}, "is a result"),
        ({"limits": {"a + b": 500}}, "a and b cannot sum to 500"),
        ({"limits": {"rig": (1, 2)}}, "'rig' never changes"),
        ({"limits": {"a": (1, 2)}, "candidates": pd.DataFrame({"a": [5], "b": 5})}, "No candidate"),
        ({"limits": {"bond": "good"}}, "No row of 'bond' is 'good'. It has: weak, firm"),
        ({"limits": {"bond": ["weak", "firm"]}}, "is a result"),
        ({"limits": {"a": []}}, "must be 'max', 'min', a value"),
        ({"limits": {"12": (1, 2)}}, "No single column is called '12'"),
        ({"limits": {"a + b": "high"}}, "takes a limit"),
        ({"keep": [99]}, "which the table's index does not"),
        ({"settings": ["y"], "results": ["y"]}, "no other role"),
    ],
)
def test_what_cannot_be_done_is_named(plane, options, cause):
    plane.insert(0, "rig", 1)
    with pytest.raises(ValueError, match=cause):
        suggest(plane.assign(bond=["weak", "firm"] * 12), {"y": "max"}, **options)


def dilutions():
    dose = np.repeat([0.0001, 0.001, 0.01, 0.1, 1], 3)
    y = 90 - 3 * np.log10(dose / 0.0003) ** 2 + np.random.default_rng(0).normal(0, 0.2, 15)
    return pd.DataFrame({"dose": dose, "y": y})


def test_decades_on_a_map_are_plain_numbers(solve):
    made = solve(dilutions(), {"y": "max"})
    ((figure, _),) = plots.maps(made.found)
    svg = render(figure, "svg").decode()
    assert ">0.01<" in svg
    assert "mathdefault" not in svg


def test_no_trial_is_spent_on_what_only_a_wild_sample_hopes_for():
    utilities = np.array([[0.01] * 200, [-1.0] * 199 + [50]])
    assert greedy.by_improvement(utilities, np.zeros(200), np.eye(2), np.eye(2)[:0], 1) == [0]
    assert (suggest(dilutions(), {"y": "max"}, random_state=0)["predicted y"] > 80).all()


def test_a_category_takes_a_tuple_of_levels_but_no_range(plane):
    plane.insert(0, "kind", list("XYZ") * 8)
    assert set(suggest(plane, {"y": "max"}, limits={"kind": ("Y",)}).kind) == {"Y"}
    known = list("XYZ")
    with pytest.raises(ValueError, match="must be among X, Y, Z"):
        levels_of("kind", known, Goal(low=1))


def test_a_header_with_no_setting_is_named():
    with pytest.raises(ValueError, match="has no setting"):
        suggest(pd.DataFrame(columns=["run", "date", "y"]), {"y": "max"})


@pytest.mark.parametrize("goal", ["max", (1, None)])
def test_a_result_in_words_takes_no_goal_in_numbers(plane, goal):
    with pytest.raises(ValueError, match="must hold numbers"):
        suggest(plane.assign(bond=["weak", "firm"] * 12), {"y": "max", "bond": goal})
