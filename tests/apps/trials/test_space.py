"""Constraints, listed values, decades, any magnitude, and the first design."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from vsgcore import suggest
from vsgcore.apps.table_data import Number
from vsgcore.apps.trials import plots
from vsgcore.apps.trials.constraints import project
from vsgcore.apps.trials.goals import Goal, combine, parse_statements
from vsgcore.apps.trials.ranges import range_of, stated_inputs
from vsgcore.apps.trials.search_space import search_space

HEADER = pd.DataFrame(columns=["A", "B", "C", "dose", "age", "resin", "A+B (g)"])
RANGES = (
    "0 <= A <= 30; 0 <= B <= 30; 0 <= C <= 1; 0.001 <= dose <= 10; age = 7, 28; resin = X, Y, Z"
)


def space(text):
    limits = combine(parse_statements(text, HEADER))
    return search_space(
        SimpleNamespace(
            inputs=stated_inputs([k for k in limits if k in HEADER], limits, {}), table=HEADER
        ),
        limits,
    )


@pytest.mark.parametrize("seed", range(5))
def test_every_way_of_drawing_keeps_the_constraints(seed):
    made, rng = space(f"{RANGES}; A + B <= 40; 2*A - B - 10*C >= 5"), np.random.default_rng(seed)
    first = made.design(12, rng)
    rows = pd.concat([first, made.spread(300, rng), made.near(first, 300, 0.3, rng)])
    assert (rows.A + rows.B).max() == 40
    assert (2 * rows.A - rows.B - 10 * rows.C).min() >= 5 - 1e-9
    assert set(rows.age) == {7, 28}
    assert rows[["A", "B"]].stack().between(0, 30).all()


def test_settings_beyond_a_strict_limit_move_to_the_last_step_before_it():
    rows = space(f"{RANGES}; A + B < 20").spread(300, np.random.default_rng(0))
    assert (rows.A + rows.B).max() == 19
    assert (rows.A + rows.B == 19).mean() > 0.7  # 7/9 of the square lies beyond the limit


def test_a_first_design_is_balanced_spread_and_shows_curvature():
    made, rng = space(RANGES), np.random.default_rng(0)
    rows = made.design(12, rng)
    assert (set(rows.resin.value_counts()), set(rows.age.value_counts())) == ({4}, {6})
    assert rows[["A", "B", "C"]].nunique().min() == 12
    assert np.histogram(np.log10(rows.dose), range(-3, 2))[0].tolist() == [3] * 4
    assert not rows.A.is_monotonic_increasing
    gaps = [pdist(made.unit(made.spread(12, rng))).min() for _ in range(50)]
    assert pdist(made.unit(rows)).min() > max(gaps)


def test_a_stated_sum_makes_a_mixture_that_reaches_its_corners():
    rows = space("0 <= A <= 100; 0 <= B <= 100; 5 <= C <= 20; A + B + C = 100").design(
        12, np.random.default_rng(0)
    )
    assert rows.sum(axis=1).to_numpy() == pytest.approx(100)
    assert rows.C.between(5, 20).all()
    assert min(rows.A.max(), rows.B.max()) > 70


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A + B >= 70", "No setting within the ranges has A \\+ B at least 70"),
        ("A + resin <= 3", "'resin' is not"),
        ("A + D <= 3", "No single column is called 'D'"),
        ("A + B = 1, 2", "takes a limit"),
    ],
)
def test_a_constraint_that_cannot_be_kept_is_named(text, cause):
    with pytest.raises(ValueError, match=cause):
        space(f"{RANGES}; {text}").design(5, np.random.default_rng(0))


def test_a_columns_name_is_never_taken_for_a_sum():
    assert parse_statements("A+B <= 4", HEADER)[0][0] == "A+B (g)"


def test_suggest_keeps_a_constraint_and_listed_values():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.integers(1, 30, (20, 3)), columns=["A", "B", "age"])
    table = rows.assign(y=rows.A + 2 * rows.B + rows.age / 9 + rng.normal(0, 0.3, 20))
    limits = {"A + B": (None, 40), "age": [7, 28]}
    found = suggest(table, {"y": "max"}, 4, limits=limits, random_state=0)
    assert (found.A + found.B).between(30, 40).all()
    assert set(found.age) <= {7, 28}


@pytest.mark.parametrize("unit", [1e-15, 1, 1e15])
def test_decades_are_searched_evenly_in_any_unit(unit):
    dose = np.repeat([1.0, 10, 100, 1000, 10_000], 2)
    y = 90 - 5 * np.log10(dose / 3) ** 2 + np.random.default_rng(0).normal(0, 0.3, 10)
    found = suggest(pd.DataFrame({"dose": dose * unit, "y": y}), {"y": "max"}, random_state=0)
    assert len(found) == 3
    assert 1.5 < found.dose[0] / unit < 8


def test_a_map_is_blank_where_a_constraint_is_broken(solve):
    rows = pd.DataFrame(np.random.default_rng(0).integers(1, 30, (12, 2)), columns=["A", "B"])
    table = rows.assign(y=rows.A + 2.0 * rows.B)
    model = solve(table, {"y": "max"}, {"A + B": (None, 40)}).model
    shown = plots._predicted(model, rows, "y")
    assert shown.mask.tolist() == (rows.A + rows.B > 40).tolist() != [False] * 12


def test_projection_ends_within_two_constraints_that_undo_each_other():
    made = space("0 <= A <= 30; 0 <= B <= 30; A + B <= 24; A - 2*B >= 15")
    ((A, B),) = project(np.array([[20.0, 30.0]]), made.ranges, made.constraints)
    assert A + B <= 24 + 1e-3
    assert A - 2 * B >= 15 - 1e-6


def test_a_range_of_one_value_holds_the_setting():
    rows = space("2.5 <= A <= 2.5; 0 <= B <= 30").design(4, np.random.default_rng(0))
    assert set(rows.A) == {2.5}


def test_a_range_of_decades_keeps_its_low_end_at_any_measured_precision():
    seen = np.array([1.0, 2, 5, 8, 10])
    found = range_of("dose", Number(5, 1, 10), seen, Goal(low=0.01, high=10))
    assert (found.low, found.is_logged) == (0.01, True)


def test_a_run_off_a_held_value_lies_its_steps_away():
    assert space("A = 7; 0 <= B <= 30").ranges["A"].to_unit(np.array([7, 9])).tolist() == [0, 2]


def test_listed_values_are_evenly_apart():
    places = space("age = 1, 2, 100").ranges["age"].to_unit(np.array([1, 2, 100]))
    assert np.diff(places) == pytest.approx([1 / 3, 1 / 3])


def test_a_search_around_one_level_also_tries_the_others():
    made, rng = space(RANGES), np.random.default_rng(0)
    rows = made.near(made.design(1, rng).assign(resin="X"), 300, 0.3, rng)
    assert (rows.resin == "X").mean() == pytest.approx(0.8, abs=0.07)  # 0.7 stay, 0.1 return
