"""What the maps draw, and what their key says."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.contour import ContourSet

from vsgcore.apps.trials import plots


@pytest.fixture
def plane():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.integers(1, 50, (16, 2)), columns=["a", "b"])
    return rows.assign(y=20 + rows.a + rows.b / 2 + rng.normal(0, 0.1, 16))


def only_map(made):
    ((figure, _),) = plots.maps(made.found)
    return figure.axes[0]


def marked(ax, marker):
    points = [line.get_xydata() for line in ax.lines if line.get_marker() == marker]
    return [point for own in points for point in own.tolist()]


def limit_lines(ax):
    return [own.levels.tolist() for own in ax.findobj(ContourSet) if not own.filled]


def test_a_map_marks_the_best_setting_the_failures_and_a_limit_that_it_crosses(plane, solve):
    failed = plane.a == plane.a.min()
    table = plane.assign(y=plane.y.astype(object).mask(failed, "failed"))
    made = solve(table, {"y": (60, 500)})
    ax = only_map(made)
    assert marked(ax, "*") == made.found.ranking.settings[:1].to_numpy().tolist()
    assert marked(ax, "x") == plane.loc[failed, ["a", "b"]].to_numpy().tolist()
    assert limit_lines(ax) == [[60]]
    assert ax.get_xscale() == "linear"
    for words in ["The star is the best", "Red crosses", "Red dashes", "held as at the star"]:
        assert words in plots.key(made.problem)


def test_without_an_aim_a_map_has_none_of_those_and_is_held_at_the_first_trial(plane, solve):
    made = solve(plane, {"y": None})
    ax = only_map(made)
    assert marked(ax, "*") == marked(ax, "x") == limit_lines(ax) == []
    assert plots._held_at(made.found).equals(made.batch.trials[:1])
    assert "Red" not in plots.key(made.problem)
    assert "held as at trial 1" in plots.key(made.problem)


def test_a_curve_over_decades_is_drawn_evenly_at_the_best_setting(plane, solve):
    plane["y"] += 3 * (plane.index % 2)
    plane.insert(0, "kind", ["X", "Y"] * 8)
    made = solve(plane, {"y": "max"}, {"a": (0.5, 50), "b": 10})
    a, y = only_map(made).lines[0].get_data()
    np.testing.assert_allclose(np.diff(np.log(a)), np.log(100) / (len(a) - 1))
    assert y[-1] == pytest.approx(20 + 50 + 5 + 3, abs=1)


def test_categories_alone_have_no_map(solve):
    table = pd.DataFrame({"kind": list("XYZ") * 3, "y": [1, 5, 9, 1.1, 5.2, 9.1, 0.9, 4.9, 8.8]})
    assert list(plots.maps(solve(table, {"y": "max"}).found)) == []


def test_a_held_part_of_a_mixture_stays_put_on_a_map(solve):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.multinomial(100, rng.dirichlet([3] * 4, 16)), columns=list("abcd"))
    made = solve(rows.assign(y=rows.a - 2 * rows.c + 99.5), {"y": "max"}, {"d": 20})
    base = made.found.ranking.settings
    assert set(plots._grid(made.problem.space, base, ["a", "b"], 5).d) == {20}


@pytest.mark.parametrize("limit", [{}, {"y": (30, None)}])
def test_the_trade_off_names_limits_if_there_are_any(plane, solve, limit):
    made = solve(plane, {"y": "max", "a": "min"}, limit, settings=["a"])
    _, caption = plots.trade_off(made.found)
    assert ("within the limits" in caption) == bool(limit)
