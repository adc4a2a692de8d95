"""The estimator: step 5, averaging runs, and printing trees."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from vsgcore import EvolvedCommitteeRegressor
from vsgcore.studies.committee import mackey_glass_task, paper_arms


def test_the_committee_kept_is_the_best_in_the_history():
    X, y = mackey_glass_task().train
    model = paper_arms(15, random_state=0)["Active selection"].fit(X, y)
    staged = [np.mean((stage - y) ** 2) for stage in model.staged_predict(X)]
    assert_allclose(staged, model.history_.committee_mse, rtol=1e-3)
    assert np.mean((model.predict(X) - y) ** 2) == pytest.approx(min(staged))
    best = np.mean((model.best_tree_.predict(X) - y) ** 2)
    assert best == pytest.approx(model.history_.best_mse.min(), rel=1e-3)


def test_the_model_is_the_mean_of_each_runs_best_committee():
    X, y = mackey_glass_task().train
    model = EvolvedCommitteeRegressor(
        n_runs=6, selection="random", initial_rows=3, added_rows=0, random_state=0
    ).fit(X, y)  # so few rows that the error does not fall steadily
    staged = np.array(list(model.staged_predict(X))).reshape(6, 10, -1)
    best = ((staged - y) ** 2).mean(axis=2).argmin(axis=1)
    assert len(set(best)) > 1
    assert_allclose(model.predict(X), staged[np.arange(6), best].mean(axis=0))
    best_mse = np.mean((model.best_tree_.predict(X) - y) ** 2)
    assert best_mse == pytest.approx(model.history_.best_mse.min(), rel=1e-3)


def test_by_default_subsets_grow_by_the_rows_left_over_the_generations():
    plan = EvolvedCommitteeRegressor(n_generations=4, selection="active").plan(50, None)
    assert plan.subset_sizes == [40, 43, 46, 49]


def test_an_unused_setting_warns_at_the_line_that_fits():
    with pytest.warns(UserWarning, match="rank_on has no effect with selection='all'") as caught:
        EvolvedCommitteeRegressor(rank_on="all", n_runs=1).fit([[0], [1], [2]], [0, 1, 2])
    assert caught[0].filename == __file__


def test_the_printed_formulas_are_the_model():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(-3, 50, (40, 3)), columns=["heat", "flow", "age"])
    model = EvolvedCommitteeRegressor(n_runs=2, random_state=0).fit(X, X.heat * X.flow)
    total = 0
    for tree, weight in zip(model.trees_, model.weights_, strict=True):
        names = {"tanh": np.tanh, **X}
        exec(tree.formula(digits=15), names)
        total += weight * names["y"]
    assert_allclose(total, model.predict(X), rtol=1e-6)
    assert model.weights_.min() >= 0


def test_a_formula_has_the_digits_asked_for_and_keeps_a_small_spread_on_a_large_centre():
    X = np.c_[np.linspace(100_000, 100_001, 20) + 1 / 3]
    model = EvolvedCommitteeRegressor(random_state=0).fit(X, np.linspace(1, 2, 20) / 3)
    first, last = model.best_tree_.formula(3).splitlines()
    assert first == "z1 = (x1 - 100000.83)/0.5"
    assert last.startswith("y = 0.5 + 0.167*(")
