import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.optimize import approx_fprime

from vsgcore import BayesianEnsembleRegressor
from vsgcore.bayes import posterior
from vsgcore.bayes.hamiltonian import leapfrog
from vsgcore.bayes.posterior import precision
from vsgcore.networks import network
from vsgcore.studies.rivals import PriorGPRegressor


def problem(n, seed, noise=0.2):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 4))
    return X, np.sin(1.5 * X[:, 0]) + 0.5 * X[:, 1] + rng.normal(0, noise, n)


def test_leapfrog_follows_the_true_gradient_conserves_energy_and_reverses():
    rng = np.random.default_rng(0)
    X, y, w = rng.normal(size=(6, 2, 8)), rng.normal(size=(6, 8)), rng.normal(size=(13, 8))
    noise, prior = rng.random((6, 8)), rng.random((13, 8))

    def run(w, v, stride, n_steps):
        w, v, drift = w.copy(), v.copy(), np.empty((1, 8))
        leapfrog(w, v, np.full_like(w, stride), n_steps, (X, y), (noise, prior), y.copy(), drift)
        return w, v, drift[0]

    def potential(weights):  # of the fourth chain
        errors = y[:, 3] - network.outputs(weights[None].copy(), X[:, :, 3].copy())[:, 0]
        return (noise[:, 3] @ errors**2 + prior[:, 3] @ weights**2) / 2

    force = run(w, 0 * w, 1e-6, 1)[1][:, 3] / 1e-6
    assert_allclose(force, -approx_fprime(w[:, 3], potential), atol=1e-5)
    v = rng.normal(size=w.shape)
    end, end_v, drift = run(w, v, 0.01, 100)
    gained = potential(end[:, 3]) - potential(w[:, 3]) + (end_v**2 - v**2)[:, 3].sum() / 2
    assert drift[3] == pytest.approx(gained, abs=1e-9)
    assert abs(drift).max() < 0.02
    assert_allclose(run(end, -end_v, 0.01, 100)[0], w, atol=1e-9)


def test_precisions_follow_the_conjugate_gamma():
    draws = precision(np.random.default_rng(0), 3, 0.5, 10, np.full(4000, 2.0))
    assert stats.kstest(draws, stats.gamma(13 / 2, scale=2 / 3.5).cdf).pvalue > 0.01


def test_a_trajectory_that_gains_energy_is_refused(monkeypatch):
    def runaway(w, *args):
        leapfrog(w, *args)
        if args[2]:  # its steps
            w += 100
            args[-1][:] = 30

    monkeypatch.setattr(posterior, "leapfrog", runaway)
    rng = np.random.default_rng(0)
    X, y, start = rng.normal(size=(6, 2, 8)), rng.normal(size=(6, 8)), rng.normal(size=(13, 8))
    for w, _ in posterior.sample_posterior(start.copy(), X, y, np.ones_like(y), 9, 3, rng):
        assert_allclose(w, start)


def test_on_a_logarithmic_scale_the_prediction_is_the_mean_and_not_the_median():
    rng = np.random.default_rng(0)
    x = rng.random((300, 1))
    y = np.exp(3 * x[:, 0] + rng.normal(0, 0.8, 300))  # the mean is 1.38 times the median
    model = BayesianEnsembleRegressor(random_state=0).fit(x, y)
    assert np.mean(y / model.predict(x)) == pytest.approx(1, abs=0.1)


def test_intervals_cover_new_measurements_and_agree_with_the_std():
    X, y = problem(500, 99)
    covered = []
    for seed in range(8):
        model = BayesianEnsembleRegressor(random_state=seed).fit(*problem(40, seed))
        low, high = model.predict_interval(X).T
        covered.append(np.mean((low < y) & (y < high)))
    assert 0.86 < np.mean(covered) < 0.95
    centre, std = model.predict(X, return_std=True)
    assert np.median((high - low) / std) == pytest.approx(2 * 1.645, rel=0.06)
    inner = model.predict_interval(X, coverage=0.5)
    assert (np.diff([low, inner[:, 0], centre, inner[:, 1], high], axis=0) > 0).all()
    with pytest.raises(ValueError, match="coverage"):
        model.predict_interval(X, coverage=90)


def test_noise_is_recovered_and_doubt_grows_away_from_the_data():
    model = BayesianEnsembleRegressor(random_state=0).fit(*problem(150, 0))
    assert model.noise_ == pytest.approx(0.2, rel=0.2)
    near, far = model.predict(np.outer([0, 6], [1, 1, 0, 0]), return_std=True)[1]
    assert far > 2 * near


@pytest.mark.parametrize("kind", [BayesianEnsembleRegressor, PriorGPRegressor])
def test_it_finds_the_curve_and_ignores_idle_inputs(kind):
    (X, y), model = problem(500, 99, noise=0), kind(random_state=0).fit(*problem(60, 0))
    assert model.score(X, y) > 0.92
    assert model.score(X * [1, 1, -1, -1], model.predict(X)) > 0.98
