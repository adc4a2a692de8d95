import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.optimize import approx_fprime
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import DotProduct, Matern, WhiteKernel

from vsgcore import BayesianEnsembleRegressor as Model
from vsgcore.bayes.process import Process
from vsgcore.bayes.scales import Warp, natural_bounds


@pytest.fixture
def process():
    X = np.random.default_rng(0).normal(size=(25, 3))
    return Process(X, np.sin(2 * X[:, 0]) + X[:, 1] + np.random.default_rng(1).normal(0, 0.2, 25))


def test_the_process_matches_scikit_learn(process):
    constant, *slopes = process.variances
    linear = slopes[0] * process.lengths[0] ** 2 * DotProduct(0, "fixed") + constant
    kernel = process.smooth * Matern(nu=2.5) + linear + WhiteKernel(process.noise)
    U, new = process.X / process.lengths, np.random.default_rng(2).normal(size=(9, 3))
    oracle = GaussianProcessRegressor(kernel, optimizer=None).fit(U, process.y)
    assert_allclose(process.predict(new), oracle.predict(new / process.lengths, True), rtol=1e-6)
    others = oracle.fit(U[1:], process.y[1:]).predict(U[:1], True)
    assert_allclose(np.array(process.left_out())[:, :1], others, rtol=1e-6)


@pytest.mark.parametrize("is_experiment", [False, True])
def test_its_gradient_matches_finite_differences(process, is_experiment):
    process = Process(process.X, process.y, is_experiment)
    process.noisy = np.array([True, False, True])
    logs = np.random.default_rng(3).normal(size=len(process._fit(np.empty(0))))
    expected = approx_fprime(logs, lambda values: process.loss(values)[0], 1e-7)
    assert_allclose(process.loss(logs)[1], expected, atol=1e-3)


def test_drawn_functions_have_the_posteriors_mean_and_spread(process):
    new, paths = (
        np.random.default_rng(2).normal(size=(40, 3)),
        process.draw(2000, np.random.default_rng(0)),
    )
    (mean, sd), drawn = process.predict(new), paths.outputs(new)
    assert_allclose(drawn.mean(axis=1), mean, atol=1e-8)
    assert np.median(np.sqrt(drawn.var(axis=1) + process.noise) / sd) == pytest.approx(
        1.03, abs=0.1
    )


@pytest.mark.parametrize(("power", "bound"), [(1, 0), (0.5, 0), (0, 0), (0, 100)])
def test_warps_are_box_cox_and_go_on_straight(power, bound):
    y = np.random.default_rng(0).uniform(1, 99, 30)
    warp = Warp.fitted(y, power, bound)
    assert_allclose(warp.apply(y), stats.zscore(stats.boxcox(abs(y - bound), power)))
    assert_allclose(warp.undo(warp.apply(y)), y)
    slope = abs(warp.apply(y + 1e-7) - warp.apply(y)) / 1e-7
    assert_allclose(np.exp(warp.log_slope(y)), slope, rtol=1e-4)
    assert np.diff(warp.undo(np.array([10.0, 20, 30])), 2) == pytest.approx(0, abs=1e-9)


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
