"""Designed experiments, random targets, interactions and mixtures, down to the sentences."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from vsgcore import BayesianEnsembleRegressor
from vsgcore.apps.analysis import explanations, plots
from vsgcore.apps.analysis.effects import Effects
from vsgcore.apps.analysis.matter import inputs_matter
from vsgcore.apps.analysis.profiler import Profiler
from vsgcore.apps.prepare import prepare
from vsgcore.apps.roles import Said
from vsgcore.plots.style import render
from vsgcore.table import layout

CUBE = np.array(list(product([-1.0, 1], repeat=3)))
COMPOSITE = np.vstack([CUBE, 1.68 * np.eye(3), -1.68 * np.eye(3), np.zeros((6, 3))])
LATTICE = np.vstack([np.eye(3), (1 - np.eye(3)) / 2]).repeat(3, axis=0)


def fitted(X, y):
    data = prepare(pd.DataFrame(X, columns=list("abcd")[: X.shape[1]]).assign(y=y), Said(["y"]))
    return Effects(data, BayesianEnsembleRegressor(random_state=0).fit(data.X, data.y))


def test_a_composite_design_is_not_called_worthless():
    a, b, c = COMPOSITE.T
    y = 80 + 6 * c + 3 * b * b - 5 * c * c + 11 * a * c + np.random.default_rng(0).normal(0, 2, 20)
    assert inputs_matter(COMPOSITE, y, None, 0).sure
    effects = fitted(COMPOSITE, y)
    assert [line[:5] for line in explanations.interactions(effects)] == ["a × c"]
    assert effects.pairs["size"].is_monotonic_decreasing


def test_a_saturated_design_is_judged_against_its_repeats():
    y = LATTICE @ [12, 9, 16] + np.random.default_rng(0).normal(0, 0.8, 18)
    found = inputs_matter(LATTICE, y, None, 0)
    assert (found.by_repeats, found.n_points) == (True, 6)
    assert found.chance == pytest.approx(stats.f_oneway(*y.reshape(6, 3)).pvalue)
    assert not inputs_matter(LATTICE, y, pd.Series(np.arange(18) // 3), 0).sure


@pytest.mark.parametrize("kind", ["scattered", "repeats", "near copies", "grid", "lattice"])
def test_a_random_target_shows_no_effect(kind):
    alarms = 0
    for seed in range(30):
        rng = np.random.default_rng(seed)
        X, y = rng.uniform(0, 10, (10, 3)).repeat(3, axis=0), rng.normal(size=10).repeat(3)
        if kind == "near copies":
            X += rng.normal(0, 0.03, X.shape)
        if kind == "grid":
            X = np.array(list(product([1.0, 2, 3, 4], repeat=2))).repeat(3, axis=0)
            y = rng.normal(size=16).repeat(3)
        if kind in ("scattered", "lattice"):
            X, y = LATTICE if kind == "lattice" else rng.random((18, 3)), rng.normal(size=18)
        alarms += inputs_matter(X, y + rng.normal(0, 0.05, len(y)), None, seed).sure
    assert alarms <= 2


def test_near_copies_share_a_number_and_mere_neighbours_do_not():
    rng = np.random.default_rng(0)
    X = rng.uniform(0, 10, (10, 3)).repeat(3, axis=0) + rng.normal(0, 0.03, (30, 3))
    assert list(layout.near_copies(X)) == list(np.arange(30) // 3)
    for spread_out in [np.linspace(0, 1, 100), np.geomspace(1e-3, 1e3, 40)]:
        assert len(set(layout.near_copies(spread_out[:, None]))) == len(spread_out)


def test_an_effect_that_reverses_is_never_given_as_an_average_alone():
    X = np.array(list(product([-1.0, 1], repeat=4)))
    a, b, c, _ = X.T
    effects = fitted(
        X, 70 + 15 * a + 4 * b + 7 * c - 9 * a * b + np.random.default_rng(0).normal(size=16)
    )
    lines = {line[0]: line for line in explanations.each_input(effects)}
    assert lines["b"].endswith("on average. But this reverses in 50% of the rows, depending on a.")
    assert lines["c"] == "c: going from -1 to 1 raises y by 14."
    assert lines["N"] == "No clear average effect: d."
    assert explanations.interactions(effects) == [
        "a × b: changing b from -1 to 1 raises y by 26 when a is -1, "
        "but lowers it by 10 when a is 1."
    ]
    (pair,) = explanations.clear_pairs(effects)
    assert pair.low < 36 < pair.high
    figure, _ = plots.interaction(effects, pair)
    slopes = [np.diff(line.get_ydata())[0] for line in figure.axes[0].lines[1:]]
    assert_allclose(slopes, [26, -10], atol=1.5)


def test_a_peak_is_not_called_a_slope_and_an_additive_truth_has_no_interaction():
    X = np.random.default_rng(0).uniform(-1, 1, (40, 2))
    effects = fitted(X, -4 * X[:, 0] ** 2 - X[:, 1] + np.random.default_rng(1).normal(0, 0.1, 40))
    first, second = explanations.each_input(effects)
    assert first.startswith("a: y is highest near")
    assert " lowers y by " in second
    assert explanations.interactions(effects) == []


def test_mixtures_are_found_among_other_columns_despite_rounding():
    rng = np.random.default_rng(0)
    parts = pd.DataFrame(100 * rng.dirichlet([2, 2, 2], 20), columns=list("abc")).round()
    table = parts.assign(heat=rng.uniform(150, 200, 20), bore=rng.normal(120, 0.01, 20))
    assert layout.mixtures(table.drop(columns="bore")) == [(list("abc"), 100)]
    assert layout.mixtures(table) == [(list("abc"), 100)]
    assert layout.mixtures(table.drop(columns="c")) == []


def test_effects_cautions_and_sliders_keep_a_constant_sum(monkeypatch):
    a, b, _ = LATTICE.T
    effects = fitted(
        LATTICE, LATTICE @ [12, 9, 16] + 19 * a * b + np.random.default_rng(0).normal(0, 0.3, 18)
    )
    pair = explanations.clear_pairs(effects)[0]
    assert "a × b: half way between them, y is 4." in explanations.interaction(effects, pair)
    assert render(plots.interaction(effects, pair)[0])
    seen, predict = [], effects.model.predict_samples
    monkeypatch.setattr(effects.model, "predict_samples", lambda X: seen.append(X) or predict(X))
    Effects(effects.data, effects.model)
    assert_allclose(np.vstack(seen).sum(axis=1), 1)
    new = pd.DataFrame([[1, 1, 1], [0, 0, 0], [0.33, 0.33, 0.33]], columns=list("abc"))
    assert list(effects.data.cautions(new)) == ["a, b and c do not sum to 1"] * 2 + [""]
    controls = Profiler(effects.data, effects.model).controls
    controls["a"].value = 0.7
    assert sum(control.value for control in controls.values()) == pytest.approx(1)


def test_an_unseen_combination_of_usual_values_gets_a_caution():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(340, 1)) + rng.normal(0, 0.1, (340, 2))
    data = prepare(pd.DataFrame(X[:40], columns=["a", "b"]).assign(y=X[:40, 0]), Said(["y"]))
    assert (
        data.cautions(pd.DataFrame({"a": [1.0], "b": [-1.0]}))[0] == "far from every measured row"
    )
    usual = data.cautions(pd.DataFrame(X[40:], columns=["a", "b"]))
    assert usual.str.startswith("far").mean() < 0.05
