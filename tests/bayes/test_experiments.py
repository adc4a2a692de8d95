"""Designed experiments, and noise that varies with the settings."""

from itertools import product

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from vsgcore import BayesianEnsembleRegressor as Model

AXES = 1.68 * np.eye(3)
COMPOSITE = np.vstack([list(product([-1, 1], repeat=3)), AXES, -AXES, np.zeros((5, 3))])
GRID = np.array(list(product([-1.0, 0, 1], repeat=2)))


@pytest.mark.parametrize(
    ("truth", "most"),
    [
        (lambda X: X[:, 0] - X[:, 1] ** 2 + X[:, 0] * X[:, 2] + 0.3 * (X**2).sum(axis=1), 1.3),
        (lambda X: np.exp(X @ [0.7, 0.4, -0.3]), 1),
    ],
)
def test_on_a_composite_design_it_matches_or_beats_the_quadratic(truth, most):
    logs = []
    for rng in np.random.default_rng(0).spawn(30):
        y, new = 9 + truth(COMPOSITE) + rng.normal(0, 0.05, 19), rng.uniform(-1, 1, (200, 3))
        models = Model(random_state=0), make_pipeline(PolynomialFeatures(2), LinearRegression())
        misses = [model.fit(COMPOSITE + 4, y).predict(new + 4) - 9 - truth(new) for model in models]
        logs.append(np.log(np.mean(misses[0] ** 2) / np.mean(misses[1] ** 2)))
    assert np.exp(np.mean(logs)) < most


@pytest.mark.parametrize("growth", [1, 10])
def test_intervals_hold_at_both_ends_whether_or_not_the_noise_grows(growth):
    mean, sd, held = 50 + 2 * GRID[:, 1], growth ** (GRID[:, 0] / 2), []
    for rng in np.random.default_rng(0).spawn(12):
        y = rng.normal(np.repeat(mean, 5), np.repeat(sd, 5))
        low, high = (
            Model(random_state=0).fit(np.repeat(GRID, 5, axis=0), y).predict_interval(GRID).T
        )
        held.append(stats.norm.cdf(high, mean, sd) - stats.norm.cdf(low, mean, sd))
    assert np.mean(held, axis=0).reshape(3, 3).mean(axis=1) == pytest.approx([0.9] * 3, abs=0.05)


@pytest.mark.parametrize(("n_rows", "is_uneven"), [(40, False), (120, True)])
def test_without_repeats_it_takes_many_rows_to_show_uneven_noise(n_rows, is_uneven):
    x = np.linspace(-1, 1, n_rows)
    y = np.random.default_rng(0).normal(x, 0.1 * 10 ** (x / 2))
    quiet, noisy = np.ptp(Model(random_state=0).fit(x[:, None], y).predict_interval([[-1], [1]]), 1)
    assert (noisy > 4 * quiet) == is_uneven


def test_the_number_of_samples_depends_on_no_value():
    results = [COMPOSITE[:, 0] ** 2, np.sin(9 * COMPOSITE.sum(axis=1))]
    shapes = {Model(random_state=0).fit(COMPOSITE, y).predict_samples(AXES).shape for y in results}
    assert shapes == {(3, 576)}
