"""Designed experiments, random targets, interactions and mixtures, down to the sentences."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import linalg
from sklearn.preprocessing import PolynomialFeatures
from statsmodels.formula.api import ols

from vsgcore import BayesianEnsembleRegressor
from vsgcore.apps import loading
from vsgcore.apps.analysis import explanations, plots
from vsgcore.apps.analysis.anova import analyse
from vsgcore.apps.analysis.effects import effects_of
from vsgcore.apps.analysis.profiler import Profiler
from vsgcore.apps.options import TableOptions
from vsgcore.apps.roles import Declared
from vsgcore.apps.table_data import prepare
from vsgcore.plots.style import render

CUBE = np.array(list(product([-1.0, 1], repeat=3)))
COMPOSITE = np.vstack([CUBE, 1.68 * np.eye(3), -1.68 * np.eye(3), np.zeros((6, 3))])
LATTICE = np.vstack([np.eye(3), (1 - np.eye(3)) / 2]).repeat(3, axis=0)
FALSE_RATE = 0.1  # of reports with a false term, as the manual promises
N_REPORTS = 60


def fitted(X, y, groups=(), **others):
    table = pd.DataFrame(X, columns=list("abcdefg")[: X.shape[1]])
    said = Declared(["y"], list(table), groups=groups)
    return effects_of(analyse(prepare(table.assign(**others, y=y), said)))


def significant(effects):
    return set(map(str, effects.significant))


def noise(n, seed=0):
    return np.random.default_rng(seed).normal(size=n)


def test_a_composite_design_gets_the_textbooks_terms_inside_its_corners():
    a, b, c = COMPOSITE.T
    y = 80 + 6 * c + 3 * b * b - 5 * c * c + 11 * a * c + noise(20)
    effects = fitted(COMPOSITE, y)
    assert significant(effects) == {"c", "b²", "c²", "a × c"}
    (line,) = explanations.interactions(effects)
    assert line.startswith("a × c: changing a from -1 to 1 lowers y")
    book = ols(
        "y ~ (a + b + c) ** 2 + I(a * a) + I(b * b) + I(c * c)", effects.design.data.table
    ).fit()
    found = effects.table.set_index("term")[["low", "high"]]
    assert_allclose(found.loc["a × c"], 2 * book.conf_int(0.1).loc["a:c"])
    assert_allclose(found.loc["c"], 2 * book.conf_int(0.1).loc["c"])


def test_aliases_are_named():
    a, b, c = CUBE.repeat(2, axis=0).T
    effects = fitted(np.c_[a, b, c, a * b], 9 * a + 8 * b + 7 * a * b + noise(16))
    assert "These rows cannot tell d from a × b." in explanations.cautions(effects)


def test_a_design_without_residual_degrees_of_freedom_is_judged_by_its_small_effects():
    a, b, c = CUBE.T
    assert "b" in significant(fitted(np.c_[CUBE, a * b, a * c, b * c, a * b * c], 9 * b + noise(8)))


def test_drift_is_not_blamed_on_a_setting_that_rose_with_it():
    run, b = np.arange(1, 31), noise(30, 1)
    effects = fitted(np.c_[(run - 1) // 10, b], 2 * b - run / 3 + noise(30) / 2, Run=run)
    assert significant(effects) == {"b", "Run (drift)"}
    assert explanations.cautions(effects)[0].startswith("y drifts with Run, by -9.")


def test_blocks_are_taken_out(tmp_path):
    table = pd.DataFrame(np.tile(CUBE, (4, 1)), columns=list("abc"))
    table["Block"] = np.arange(32) // 8 + 1
    table["y"] = table.a + np.repeat([0, 40, -30, 10], 8) + noise(32) / 2
    table.to_csv(file := tmp_path / "a.csv", index=False)
    for groups in ["", "Block"]:
        data, _ = loading.load(TableOptions(file=str(file), target="y", groups=groups))
        assert significant(effects_of(analyse(data))) == {"a"}


def test_a_setting_of_whole_lots_is_judged_by_the_lots():
    lot, b, found = np.arange(32) // 4, np.arange(32) % 2, []
    for seed in range(30):
        y = 3 * b + 5 * noise(8, seed)[lot] + noise(32, 100 + seed) / 2
        found.append(significant(fitted(np.c_[lot % 2, b], y, ["lot"], lot=lot)))
    assert all("b" in terms for terms in found)
    assert sum("a" in terms for terms in found) <= 4
    assert "a" in significant(fitted(np.c_[lot % 2, b], y + 40 * (lot % 2), ["lot"], lot=lot))


def test_a_setting_that_changes_the_scatter_is_named():
    X = np.array(list(product([1.0, 2, 3], repeat=2))).repeat(5, axis=0)
    (line,) = explanations.cautions(fitted(X, X[:, 1] + noise(45) * 4 ** X[:, 0] / 50))
    assert line.startswith("a changes the scatter of y: its standard deviation is about 1.")
    assert explanations.cautions(fitted(X, X[:, 1] + noise(45))) == []


def test_curves_in_correlated_inputs_are_not_interactions():
    alarms = 0
    for seed in range(20):
        X = noise((60, 1), seed) + noise((60, 3), 100 + seed) / 2
        effects = fitted(X, np.exp(X[:, 0]) + np.tanh(2 * X[:, 1]) + noise(60, 200 + seed) / 5)
        alarms += bool(explanations.interactions(effects))
    assert alarms <= 2


@pytest.mark.parametrize("kind", ["scattered", "repeats", "near copies", "grid", "lattice"])
def test_a_random_target_shows_no_effect(kind):
    alarms = 0
    for seed in range(N_REPORTS):
        rng = np.random.default_rng(seed)
        X, y = rng.uniform(0, 10, (10, 3)).repeat(3, axis=0), rng.normal(size=10).repeat(3)
        if kind == "near copies":
            X += rng.normal(0, 0.03, X.shape)
        if kind == "grid":
            X = np.array(list(product([1.0, 2, 3, 4], repeat=2))).repeat(3, axis=0)
            y = rng.normal(size=16).repeat(3)
        if kind in ("scattered", "lattice"):
            X, y = LATTICE if kind == "lattice" else rng.random((18, 3)), rng.normal(size=18)
        alarms += fitted(X, y + rng.normal(0, 0.05, len(y))).anova.matter
    assert alarms <= FALSE_RATE * N_REPORTS


def test_an_effect_that_reverses_is_never_given_as_an_average_alone():
    X = np.array(list(product([-1.0, 1], repeat=4)))
    a, b, c, _ = X.T
    effects = fitted(
        X, 70 + 15 * a + 4 * b + 7 * c - 9 * a * b + np.random.default_rng(0).normal(size=16)
    )
    lines = {line[0]: line for line in explanations.each_input(effects)}
    assert lines["b"].endswith("on average, but this depends on a.")
    step = 2 * np.mean(c * effects.design.data.y)
    assert lines["c"] == f"c: going from -1 to 1 raises y by {step:.0f}."
    assert lines["N"] == "No clear average effect: d."
    here, there = (2 * np.mean((a * effects.design.data.y)[b == level]) for level in (-1, 1))
    assert explanations.interactions(effects) == [
        f"a × b: changing a from -1 to 1 raises y by {here:.0f} when b is -1, "
        f"and raises it by {there:.0f} when b is 1."
    ]
    (pair,) = explanations.shown_interactions(effects)
    _, low, high = effects.sizes[pair]
    assert low < -18 < high
    figure, _ = plots.interaction(effects, pair)
    slopes = [np.diff(line.get_ydata())[0] for line in figure.axes[0].lines[1:]]
    assert_allclose(slopes, [here, there])


def test_a_peak_is_not_called_a_slope_and_an_additive_truth_has_no_interaction():
    X = np.random.default_rng(0).uniform(-1, 1, (40, 2))
    effects = fitted(X, -4 * X[:, 0] ** 2 - X[:, 1] + np.random.default_rng(1).normal(0, 0.1, 40))
    first, second = explanations.each_input(effects)
    assert first.startswith("a: y is highest near")
    assert " lowers y by " in second
    assert explanations.interactions(effects) == []


def test_a_plateau_is_seldom_called_a_peak():
    x = np.geomspace(1, 100, 40)
    reports = [fitted(x[:, None], 5 * np.tanh(x / 5) + noise(40, seed)) for seed in range(20)]
    assert sum("highest" in explanations.each_input(effects)[0] for effects in reports) <= 2


def test_effects_cautions_and_sliders_keep_a_constant_sum():
    a, b, _ = LATTICE.T
    effects = fitted(
        LATTICE, LATTICE @ [12, 9, 16] + 19 * a * b + np.random.default_rng(0).normal(0, 0.3, 18)
    )
    pair = explanations.shown_interactions(effects)[0]
    assert "a × b: half way between them, y is 4." in explanations.interaction(effects, pair)
    assert render(plots.interaction(effects, pair)[0])
    new = pd.DataFrame([[1, 1, 1], [0, 0, 0], [0.33, 0.33, 0.33]], columns=list("abc"))
    assert list(effects.design.data.cautions(new)) == ["a, b and c do not sum to 1"] * 2 + [""]
    controls = Profiler(
        effects.design.data, BayesianEnsembleRegressor().fit(LATTICE, effects.design.data.y)
    ).controls
    controls["a"].value = 0.7
    assert sum(control.value for control in controls.values()) == pytest.approx(1)


def test_an_unseen_combination_of_usual_values_gets_a_caution():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(340, 1)) + rng.normal(0, 0.1, (340, 2))
    data = prepare(pd.DataFrame(X[:40], columns=["a", "b"]).assign(y=X[:40, 0]), Declared(["y"]))
    assert (
        data.cautions(pd.DataFrame({"a": [1.0], "b": [-1.0]}))[0]
        == "outside the region of the measured rows"
    )
    usual = data.cautions(pd.DataFrame(X[40:], columns=["a", "b"]))
    assert usual.str.startswith("far").mean() < 0.05


def test_a_curvature_is_the_gap_to_the_straight_line_and_a_category_names_its_levels():
    x = np.tile([0.0, 1, 4], 8)
    kind = np.repeat(["p", "q"], 12)
    y = 30 - (x - 2) ** 2 + 5 * (kind == "q") + noise(24) / 50
    effects = effects_of(
        analyse(prepare(pd.DataFrame({"a": x, "kind": kind, "y": y}), Declared(["y"])))
    )
    assert effects.table.set_index("term")["size"]["a²"] == pytest.approx(-4, abs=0.05)
    assert explanations.each_input(effects) == [
        "kind: y is 5.0 higher with q than with p.",
        "a: y is highest near 2, and 4.0 lower near 0.",
    ]


def test_a_setting_that_rose_with_the_run_order_is_named_as_its_rival():
    run = np.arange(1, 21)
    effects = fitted(np.c_[run + noise(20, 1) / 9, noise(20, 2)], run / 2 + noise(20), Run=run)
    assert any("cannot tell" in line and "Run" in line for line in explanations.cautions(effects))


def test_scatter_shows_in_the_residuals_of_many_rows():
    X = np.random.default_rng(0).random((80, 2))
    (line,) = explanations.cautions(fitted(X, X[:, 1] + noise(80, 1) * 20 ** X[:, 0] / 200))
    assert line.startswith("a changes the scatter")
    assert explanations.cautions(fitted(X, X[:, 1])) == []


def test_a_part_of_a_mixture_is_judged_with_the_sum_kept():
    effects = fitted(LATTICE, LATTICE @ [20, 10, 10] + noise(18) / 50)
    sizes = effects.table.set_index("term")["size"]
    assert_allclose(sizes[["a", "b", "c"]], [10, -5, -5], atol=0.1)


def test_a_saturated_screen_seldom_reports_a_term_that_is_not_there():
    row = [1, 1, -1, 1, 1, 1, -1, -1, -1, 1, -1]  # Plackett and Burman's
    table = pd.DataFrame(np.vstack([linalg.circulant(row), -np.ones(11)])).rename(columns=str)
    alarms = 0
    for seed in range(N_REPORTS):
        rows = table.assign(y=2 * table["0"] + noise(12, seed))
        found = analyse(prepare(rows, Declared(["y"], list(table)))).significant
        alarms += bool(set(map(str, found)) - {"0"})
    assert alarms <= FALSE_RATE * N_REPORTS


def unexplained_noise(X):
    """Residuals with a standard deviation of 1, which no term of a quadratic can fit."""
    left = linalg.null_space(PolynomialFeatures().fit_transform(X).T)
    residuals = left @ noise(left.shape[1])
    return residuals * np.sqrt(left.shape[1]) / np.linalg.norm(residuals)


def test_a_probable_parabola_is_described_by_its_turn_and_not_as_a_slope():
    a = COMPOSITE[:, 0]
    effects = fitted(COMPOSITE, 0.68 * a**2 - 0.5 * a + unexplained_noise(COMPOSITE))
    assert list(map(str, effects.probable)) == ["a²"]
    line = explanations.each_input(effects)[0]
    assert line.startswith("a (probable): y is highest near -1.68, and ")


def test_a_probable_curvature_that_the_model_leaves_out_gets_no_sentence_on_a_slope():
    X = np.random.default_rng(0).uniform(-1, 1, (40, 3))
    effects = fitted(X, 1.4 * X[:, 2] ** 2 + unexplained_noise(X))
    assert list(map(str, effects.probable)) == ["c²"]
    assert explanations.each_input(effects) == ["No clear average effect: a, b."]
