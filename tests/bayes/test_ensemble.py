"""The whole model's predictions, intervals and noise."""

import numpy as np
import pytest

from vsgcore import BayesianEnsembleRegressor, datasets
from vsgcore.bayes.estimator import centre
from vsgcore.studies.rivals import PriorGPRegressor


def problem(n, seed, noise=0.2):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 4))
    return X, np.sin(1.5 * X[:, 0]) + 0.5 * X[:, 1] + rng.normal(0, noise, n)


def test_a_few_wild_samples_do_not_move_a_prediction():
    assert centre(np.r_[np.ones(85), np.full(15, 1e6)]) == 1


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
    prediction, std = model.predict(X, return_std=True)
    assert np.median((high - low) / std) == pytest.approx(2 * 1.645, rel=0.06)
    inner = model.predict_interval(X, coverage=0.5)
    assert (np.diff([low, inner[:, 0], prediction, inner[:, 1], high], axis=0) > 0).all()
    with pytest.raises(ValueError, match="coverage"):
        model.predict_interval(X, coverage=90)


def test_on_a_few_noisy_rows_of_a_wavy_curve_it_is_nearly_as_good_as_a_plain_process():
    grid, truth = datasets.curve_grid()

    def log_error(model, draw):
        X, y = datasets.synthetic(4, draw)
        return np.log(np.mean((model.fit(X, y).predict(grid) - truth) ** 2))

    draws = range(2000, 2030)  # not used in tuning
    ours = [log_error(BayesianEnsembleRegressor(random_state=draw), draw) for draw in draws]
    plain = [log_error(PriorGPRegressor(random_state=draw), draw) for draw in draws]
    assert np.exp(np.mean(ours) - np.mean(plain)) < 1.25


def test_noise_is_recovered_and_uncertainty_grows_away_from_the_data():
    model = BayesianEnsembleRegressor(random_state=0).fit(*problem(150, 0))
    assert model.noise_ == pytest.approx(0.2, rel=0.2)
    near, far = model.predict(np.outer([0, 6], [1, 1, 0, 0]), return_std=True)[1]
    assert far > 2 * near


@pytest.mark.parametrize("kind", [BayesianEnsembleRegressor, PriorGPRegressor])
def test_it_finds_the_curve_and_ignores_idle_inputs(kind):
    (X, y), model = problem(500, 99, noise=0), kind(random_state=0).fit(*problem(60, 0))
    assert model.score(X, y) > 0.92
    assert model.score(X * [1, 1, -1, -1], model.predict(X)) > 0.98
