"""Bounds, and the transforms of the target."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from vsgcore import BayesianEnsembleRegressor as Model
from vsgcore.bayes.bounds import natural_bounds
from vsgcore.bayes.transforms import fit_warp


@pytest.mark.parametrize(("power", "bound"), [(1, 0), (0.5, 0), (0, 0), (0, 100)])
def test_warps_are_box_cox_and_go_on_straight(power, bound):
    y = np.random.default_rng(0).uniform(1, 99, 30)
    warp = fit_warp(y, power, bound)
    assert_allclose(warp.apply(y), stats.zscore(stats.boxcox(abs(y - bound), power)))
    assert_allclose(warp.undo(warp.apply(y)), y)
    slope = abs(warp.apply(y + 1e-7) - warp.apply(y)) / 1e-7
    assert_allclose(np.exp(warp.log_jacobian(y)), slope, rtol=1e-4)
    assert np.diff(warp.undo(np.array([10.0, 20, 30])), 2) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(("power", "bound"), [(0.5, 0), (0, 0), (0, 100)])
def test_the_jacobian_holds_beyond_the_data_too(power, bound):
    warp = fit_warp(np.array([20.0, 30, 70]), power, bound)
    y = np.array([-500.0, 5, 90, 700])  # where a typo can lie
    slope = abs(warp.apply(y + 1e-4) - warp.apply(y)) / 1e-4
    assert_allclose(np.exp(warp.log_jacobian(y)), slope, rtol=1e-6)


@pytest.mark.parametrize(
    ("values", "name", "expected"),
    [
        ([-1, 5, 9], "change (%)", (-np.inf, np.inf)),
        ([0, 5, 90], "rate", (0, np.inf)),
        ([0, 5, 90], "yield (%)", (0, 100)),
        ([20, 250], "elongation (%)", (0, np.inf)),
        ([40, 70, 97, 99, 99.5], "temperature", (0, np.inf)),
        ([97, 98, 99, 99.5], "body temperature", (0, np.inf)),
    ],
)
def test_natural_bounds(values, name, expected):
    assert natural_bounds(np.array(values, float), name) == expected


def skewed(n, seed):
    rng = np.random.default_rng(seed)
    X = rng.random((n, 2))
    return X, np.exp(1 + 4 * X[:, 0] + rng.normal(0, 0.3, n))


def test_intervals_hold_at_both_ends_of_a_skewed_target_and_stay_positive():
    (X, y), inside = skewed(800, 99), []
    for seed in range(4):
        model = Model(random_state=seed).fit(*skewed(50, seed))
        low, high = model.predict_interval(X).T
        assert low.min() > 0
        assert model.scales_["logarithmic"] > 0.6
        inside.append(((low < y) & (y < high))[X[:, 0].argsort()].reshape(4, -1).mean(axis=1))
    assert_allclose(np.mean(inside, axis=0), 0.9, atol=0.06)


def test_bounds_hold_for_every_kind_of_answer():
    x = np.linspace(0, 5, 25)[:, None]
    y = pd.Series(
        100 - 95 * np.exp(-x[:, 0]) * np.random.default_rng(0).uniform(0.8, 1, 25), name="%"
    )
    far = np.linspace(-20, 20, 41)[:, None]
    for bounds, (low, high) in [("auto", (0, 100)), ((2, 99.9), (2, 99.9))]:
        model = Model(bounds=bounds, random_state=0).fit(x, y)
        answers = np.c_[model.predict(far), model.predict_interval(far), model.predict_samples(far)]
        assert low <= answers.min() < answers.max() <= high
    assert Model(bounds=(None, None), random_state=0).fit(x, y).predict_interval(far).min() < 0
    with pytest.raises(ValueError, match="bounds are 0 to 50, but"):
        Model(bounds=(0, 50)).fit(x, y)
