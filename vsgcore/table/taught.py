"""One small network that learns the Bayesian model's function from virtual rows."""

from functools import cached_property
from typing import Any

import numpy as np

from vsgcore.arrays import Floats
from vsgcore.bayes.estimator import BayesianEnsembleRegressor
from vsgcore.networks.bagging import NetRegressor
from vsgcore.networks.samplers import plausible
from vsgcore.table.augment import draw_inputs

PER_ROW, MOST_VIRTUAL = 8, 2000


class TaughtNetwork:
    """It learns the target on the teacher's main scale, and keeps to the teacher's bounds."""

    def __init__(self, teacher: BayesianEnsembleRegressor, X: Floats, seed: Any = None) -> None:
        size, rng = min(PER_ROW * len(X), MOST_VIRTUAL), np.random.default_rng(seed)
        self.virtual_X, self.parents, _ = draw_inputs(plausible, X, np.zeros(len(X)), size, rng)
        rows = np.vstack([X, self.virtual_X])
        labels = teacher.predict(rows)
        self.virtual_y, self.warp, self.bounds = labels[len(X) :], teacher.warp_, teacher.bounds_
        self.network = NetRegressor(n_epochs=40, weight_decay=0.01, random_state=seed)
        self.network.fit(rows, self.warp.apply(labels))
        self._teacher, self._rows = teacher, rows

    def predict(self, X: Floats) -> Floats:
        return self.warp.undo(self.network.predict(X)).clip(*self.bounds)

    @cached_property
    def margin(self) -> float:
        """Half of a 90% interval on its own scale: the usual distance to the teacher's bounds."""
        rows = self._rows[:: 1 + len(self._rows) // 300]
        own = self.network.predict(rows)
        reach = abs(self.warp.apply(self._teacher.predict_interval(rows)).T - own).max(axis=0)
        return float(np.sqrt(np.mean(reach**2)))
