"""One small network that learns the Bayesian model's function from virtual rows."""

from typing import Any

import numpy as np

from vsgcore.arrays import Floats
from vsgcore.bayes.estimator import BayesianEnsembleRegressor
from vsgcore.networks.samplers import Draw, gaussian
from vsgcore.networks.virtual import VSGRegressor


def within_range(X: Floats, y: Floats, size: int, rng: np.random.Generator) -> Draw:
    """Wide noise, kept to the observed range. A two-valued column keeps its parent's value."""
    draw, parents = gaussian(X, y, size, rng, noise=0.3), X[:, np.arange(size) % X.shape[1]]
    low, high = X.min(axis=1, keepdims=True), X.max(axis=1, keepdims=True)
    two_valued = ((low == X) | (high == X)).all(axis=1, keepdims=True)
    return draw._replace(X=np.where(two_valued, parents, draw.X.clip(low, high)))


def taught_network(n_rows: int, random_state: Any = None) -> VSGRegressor:
    """An unfitted VSG of one network, with 8 virtual rows per real one (up to 2,000)."""
    return VSGRegressor(
        n_members=1,
        n_epochs=40,
        n_virtual=min(8 * n_rows, 2000),
        sampler=within_range,
        teacher=BayesianEnsembleRegressor(),
        bootstrap=False,
        weight_decay=0.01,
        random_state=random_state,
    )
