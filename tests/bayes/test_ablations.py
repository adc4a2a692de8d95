"""Each tuned mechanism lowers the error on the kind of problem that it is there for."""

import numpy as np
import pytest

from vsgcore import BayesianEnsembleRegressor, datasets
from vsgcore.bayes import candidates, members, network_prior, networks, sampler, transforms
from vsgcore.datasets.real import real_tables


def simulated(truth, n, d, noise, inputs=lambda unit: 2 * unit - 1):
    def problem(rng):
        X = inputs(rng.random((n + 200, d)))
        return X[:n], truth(X[:n]) + rng.normal(0, noise, n), X[n:], truth(X[n:])

    return problem


def spectra(rng):
    channels = " ".join(f"x_{k:03}" for k in range(1, 101, 2))
    rows = rng.permutation(real_tables([("modeldata", "meats", channels, "fat")])["meats"])
    return rows[:40, :-1], rows[:40, -1], rows[40:, :-1], rows[40:, -1]


smooth = simulated(lambda X: X[:, 0] * X[:, 1] + X[:, 2] ** 2, 20, 3, 0.01)
rough = simulated(lambda X: np.abs(X[:, 0] - 0.3) ** 0.5 + X[:, 1], 60, 2, 0.001)
decades = simulated(
    lambda X: np.sin(np.log(X[:, 0])) - X[:, 1] / 999, 25, 2, 0.05, lambda u: 999**u
)
squared = simulated(lambda X: (4 + X.sum(axis=1)) ** 2, 14, 3, 0.05)
curve = simulated(lambda X: datasets.curve(X[:, 0]), 30, 1, 0.1)
precise = simulated(lambda X: np.tanh(3 * X[:, 0]), 150, 1, 0.001)
sparse = simulated(lambda X: np.tanh(3 * X[:, 0] + 2 * X[:, 1]), 30, 12, 0.05)


def without_square_roots(y, bounds):
    return [warp for warp in transforms.target_warps(y, bounds) if warp.power != 0.5]


@pytest.mark.parametrize(
    ("module", "name", "off", "problem"),
    [
        (members, "PATHS_PER_NETWORK", 1e-9, rough),
        (candidates, "MAX_SURFACE_INPUTS", 0, smooth),
        (members, "MANY_INPUTS", 1000, spectra),
        (candidates, "input_transforms", lambda X: transforms.input_transforms(X)[:1], decades),
        (candidates, "target_warps", without_square_roots, squared),
        (networks, "START_SHRINKAGE", 5, spectra),
        (sampler, "ADAPTATION_RATE", 0, rough),
        (network_prior, "MAX_GROWTH", 0, curve),
        (network_prior, "ROWS_FOR_FINE_NOISE", 1000, precise),
        (network_prior, "SHARED_DF", 10_000, sparse),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_switching_it_off_raises_the_error(module, name, off, problem, monkeypatch):
    def log_error(seed):
        X, y, X_test, truth = problem(np.random.default_rng(seed))
        model = BayesianEnsembleRegressor(random_state=seed).fit(X, y)
        return np.log(np.mean((model.predict(X_test) - truth) ** 2))

    with_it = np.mean([log_error(seed) for seed in range(4)])
    monkeypatch.setattr(module, name, off)
    assert np.mean([log_error(seed) for seed in range(4)]) > with_it + 0.04
