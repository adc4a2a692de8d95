"""Each tuned mechanism lowers the error on the kind of problem that it is there for."""

from types import SimpleNamespace

import numpy as np
import pytest

from vsgcore import BayesianEnsembleRegressor, datasets
from vsgcore.bayes import chains, estimator, evidence, members, posterior, scales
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
    return [warp for warp in scales.target_warps(y, bounds) if warp.power != 0.5]


@pytest.mark.parametrize(
    ("module", "name", "off", "problem"),
    [
        (members, "PROCESS_ODDS", 1e-9, rough),
        (evidence, "MOST_FACTORS", 0, smooth),
        (members, "FEW_INPUTS", 1000, spectra),
        (evidence, "input_views", lambda X: scales.input_views(X)[:1], decades),
        (evidence, "target_warps", without_square_roots, squared),
        (chains, "START_WIDTH", 5, spectra),
        (posterior, "TUNING", 0, rough),
        (posterior, "MOST_BOLD", 0, curve),
        (posterior, "ROWS_FOR_QUIET", 1000, precise),
        (posterior, "SHARED_STRENGTH", 10_000, sparse),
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


def test_a_few_wild_samples_do_not_move_a_prediction():
    assert estimator.centre(np.r_[np.ones(85), np.full(15, 1e6)]) == 1


def test_a_scale_with_somewhat_less_evidence_still_counts():
    free = SimpleNamespace(evidence=0, terms=SimpleNamespace(is_experiment=False))
    found = [evidence.Candidate(None, None, free, log_slope) for log_slope in (0, -5)]
    assert 0.2 < evidence.weights(found)[1] < 0.5
