"""One small network, or a quadratic, that learns the Bayesian model from virtual rows."""

from functools import cached_property
from typing import Any

import numpy as np

from vsgcore.arrays import Floats
from vsgcore.bayes.estimator import BayesianEnsembleRegressor
from vsgcore.networks.mlp import NetRegressor
from vsgcore.networks.samplers import plausible
from vsgcore.scaling import Scale
from vsgcore.table.augment import draw_inputs

PER_ROW, MOST_VIRTUAL = 8, 2000
ROWS_PER_TERM = 5  # with fewer, a quadratic could match the rows and miss the function
NEGLIGIBLE = 0.2  # of the noise


class TaughtNetwork:
    """It learns the target on the teacher's main scale, and keeps to the teacher's bounds."""

    def __init__(self, teacher: BayesianEnsembleRegressor, X: Floats, seed: Any = None) -> None:
        size, rng = min(PER_ROW * len(X), MOST_VIRTUAL), np.random.default_rng(seed)
        self.virtual_X, self.parents, _ = draw_inputs(plausible, X, np.zeros(len(X)), size, rng)
        rows = np.vstack([X, self.virtual_X])
        labels = teacher.predict(rows)
        self.virtual_y, self.warp, self.bounds = labels[len(X) :], teacher.warp_, teacher.bounds_
        self._teacher, self._rows, self._labels = teacher, rows, labels
        self.network = NetRegressor(n_epochs=40, weight_decay=0.01, random_state=seed)
        self.network.fit(rows, self.warp.apply(labels))
        self.n_units = self.network.n_hidden
        self.constant = self.network.y_scale_.undo(self.network.weights_[0, -1])

    def _own(self, X: Floats) -> Floats:
        return self.network.predict(X)

    def predict(self, X: Floats) -> Floats:
        return self.warp.undo(self._own(X)).clip(*self.bounds)

    @property
    def gap(self) -> float:
        """The root mean square of its differences from the teacher."""
        return float(np.sqrt(np.mean((self.predict(self._rows) - self._labels) ** 2)))

    @cached_property
    def margin(self) -> float:
        """Half of a 90% interval on its own scale: the usual distance to the teacher's bounds."""
        rows = self._rows[:: 1 + len(self._rows) // 300]
        own = self._own(rows)
        reach = abs(self.warp.apply(self._teacher.predict_interval(rows)).T - own).max(axis=0)
        return float(np.sqrt(np.mean(reach**2)))


class TaughtQuadratic(TaughtNetwork):
    """constant + Σ xᵢ (slopesᵢ + Σ productsᵢⱼ xⱼ), where x is the inputs less `centre`."""

    def __init__(self, network: TaughtNetwork) -> None:
        """It learns from the same rows as this network."""
        vars(self).update(vars(network))
        scale, d = Scale.to_standard(self._rows), self._rows.shape[1]
        Z, (i, j) = scale.apply(self._rows), np.triu_indices(d)
        columns = np.c_[np.ones(len(Z)), Z, Z[:, i] * Z[:, j]]
        weights = np.linalg.lstsq(columns, self.warp.apply(self._labels), rcond=1e-3)[0]
        spread = np.where(scale.spread > 0, scale.spread, np.inf)
        self.centre, self.constant, self.n_units = scale.centre, weights[0], d
        self.slopes, self.products = weights[1 : d + 1] / spread, np.zeros((d, d))
        self.products[i, j] = weights[d + 1 :] / spread[i] / spread[j]

    def _own(self, X: Floats) -> Floats:
        x = X - self.centre
        return self.constant + np.sum(x * (self.slopes + x @ self.products.T), axis=1)


def simplest_pupil(teacher: BayesianEnsembleRegressor, X: Floats, seed: Any) -> TaughtNetwork:
    """The quadratic, if it imitates the teacher as well as the network does."""
    network, d = TaughtNetwork(teacher, X, seed), X.shape[1]
    if ROWS_PER_TERM * (d + 1) * (d + 2) / 2 > len(X) + len(network.virtual_y):
        return network
    quadratic = TaughtQuadratic(network)
    return quadratic if quadratic.gap <= max(network.gap, NEGLIGIBLE * teacher.noise_) else network
