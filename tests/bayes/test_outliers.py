"""A guess never overrules a measurement."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from vsgcore import BayesianEnsembleRegressor as Model
from vsgcore.bayes import outliers
from vsgcore.bayes.candidates import Candidate
from vsgcore.bayes.outliers import SuspectRowWarning
from vsgcore.bayes.transforms import fit_warp

pytestmark = pytest.mark.filterwarnings("ignore::vsgcore.bayes.outliers.SuspectRowWarning")


def experiment(seed):
    rng = np.random.default_rng(seed)
    X = rng.random((rng.integers(12, 40), rng.integers(1, 5)))
    y = 70 + 15 * X[:, 0] - 20 * (X[:, -1] - 0.5) ** 2 + rng.normal(0, 1, len(X))
    return X, y, rng.choice([0, 0.1, 0.5, 2, 10]) * y[0]


@pytest.mark.parametrize("seed", range(12))
def test_the_interval_at_a_setting_reaches_its_lone_odd_value(seed):
    X, y, y[0] = experiment(seed)
    model = Model(random_state=seed).fit(X, y)
    ((low, high),) = model.predict_interval(X[:1])
    assert low <= y[0] <= high
    assert np.median(np.ptp(model.predict_interval(X[1:]), axis=1)) < 10  # and only there


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("how", ["repeated", "kept"])
def test_an_odd_value_that_is_repeated_or_kept_is_real(seed, how):
    X, y, y[0] = experiment(seed)
    keep = np.arange(len(y)) == 0
    if how == "repeated":
        X[1], y[1], keep = X[0], 1.02 * y[0], None
    model = Model(random_state=seed).fit(X, y, keep)
    ((low, high),) = model.predict_interval(X[:1], 0.99)
    assert not model.suspect_[:2].any()
    assert low <= y[0] <= high
    assert abs(model.predict(X[:1])[0] - y[0]) < 0.8 * abs(np.median(y) - y[0])


def test_neighbours_that_fail_alike_are_real():
    X, y, _ = experiment(0)
    X[1], y[:2] = X[0] + 0.01, 0
    assert not Model(random_state=0).fit(X, y).suspect_.any()


@pytest.mark.parametrize("keep", [[0], [True]])
def test_keep_is_a_mask_of_all_rows(keep):
    with pytest.raises(ValueError, match="True or False for each of the"):
        Model().fit(*experiment(0)[:2], keep)


@pytest.mark.parametrize("factors", [[10], [0.1], [-1], [10, 10], [1000]])
def test_mistyped_targets_are_found_and_change_little(factors):
    rng = np.random.default_rng(len(factors))
    X = rng.random((30, 2))
    y = 30 + 10 * X[:, 0] + 8 * np.sin(3 * X[:, 1]) + rng.normal(0, 0.7, 30)
    mistyped = y * np.r_[factors, np.ones(30 - len(factors))]
    clean = Model(random_state=0).fit(X, y)
    with pytest.warns(SuspectRowWarning, match="at index 0"):
        model = Model(random_state=0).fit(X, mistyped)
    assert not clean.suspect_.any()
    assert_array_equal(model.suspect_, mistyped != y)
    assert abs(model.predict(X) - clean.predict(X)).max() < 2 * 0.7
    assert not Model(screen=False, random_state=0).fit(X, mistyped).suspect_.any()


def test_a_real_extreme_is_fitted():
    x = np.r_[np.linspace(0, 4, 24), 6]
    y = np.exp(x + np.random.default_rng(0).normal(0, 0.1, 25))
    model = Model(random_state=0).fit(x[:, None], y)
    assert not model.suspect_.any()
    assert model.predict([[6]])[0] == pytest.approx(y[-1], rel=0.2)


def test_a_typo_is_found_in_a_large_table_too():
    rng = np.random.default_rng(0)
    X = rng.random((700, 2))
    y = np.exp(1 + 4 * X[:, 0] + rng.normal(0, 0.3, 700))
    y[y.argsort()[-30]] *= 100
    assert Model(2, 6, 5, random_state=0).fit(X, y).suspect_[y.argmax()]


def test_the_density_of_a_mistake_is_a_mixture_of_rescaled_measurements_and_a_cauchy():
    trusted = np.array([20.0, 30, 70])
    model = Candidate(None, fit_warp(trusted), None, 0)
    y = np.array([410, 4.2, 3900, 0.38, 44_000, 0.043, -37, 1e7])  # each typo, and a blunder

    # A measurement is Normal(40, 3²), so a multiple c of one is Normal(40c, (3c)²).
    expected = outliers.BLUNDER_PROBABILITY * stats.cauchy.pdf(y, 30, 50)
    for c, probability in zip(outliers.TYPO_FACTORS, outliers.TYPO_PROBABILITIES, strict=True):
        expected += probability * stats.norm.pdf(y, 40 * c, 3 * abs(c))

    mean = np.full(len(y), (40 - trusted.mean()) / trusted.std())
    sd = np.full(len(y), 3 / trusted.std())
    assert_allclose(outliers.log_density_as_mistake(model, y, mean, sd, trusted), np.log(expected))
