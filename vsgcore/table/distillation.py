"""Distillation: a small student model learns to imitate the Bayesian ensemble from virtual rows.

`compare` scores the student network under the name "Taught network".
"""

from typing import Any, NamedTuple

import numpy as np

from vsgcore.arrays import Floats, Ints
from vsgcore.bayes.estimator import BayesianEnsembleRegressor
from vsgcore.networks.mlp import NetRegressor
from vsgcore.networks.samplers import plausible
from vsgcore.table.drawing import draw_rows

# No benchmark tuned these four.
VIRTUAL_PER_ROW = 8  # virtual rows for each real one
MAX_VIRTUAL = 2000  # and in all, which bounds the time on a large table
N_EPOCHS = 40  # of the student network's training
WEIGHT_DECAY = 0.01  # the penalty on its weights


class TransferSet(NamedTuple):
    """What a student learns from: real rows and then virtual ones, all labelled by the teacher."""

    X: Floats
    y: Floats
    parents: Ints  # the position of the real row behind each virtual one

    @property
    def virtual_X(self) -> Floats:
        return self.X[-len(self.parents) :]

    @property
    def virtual_y(self) -> Floats:
        return self.y[-len(self.parents) :]


class Student(NamedTuple):
    """A fitted model of the teacher's predictions, on the teacher's main scale (its `warp_`)."""

    model: Any
    teacher: BayesianEnsembleRegressor
    transfer: TransferSet

    def predict(self, X: Floats) -> Floats:
        """In the target's units, and within the teacher's bounds."""
        warped = self.model.predict(X)
        return self.teacher.warp_.undo(warped).clip(*self.teacher.bounds_)


def _transfer_set(teacher: BayesianEnsembleRegressor, X: Floats, seed: Any) -> TransferSet:
    size = min(VIRTUAL_PER_ROW * len(X), MAX_VIRTUAL)
    no_target = np.zeros(len(X))  # `plausible` looks at the inputs alone
    virtual = draw_rows(plausible, X, no_target, size, np.random.default_rng(seed))
    assert virtual.parents is not None  # `plausible` names them
    all_X = np.vstack([X, virtual.X])
    return TransferSet(all_X, teacher.predict(all_X), virtual.parents)


def student_network(teacher: BayesianEnsembleRegressor, X: Floats, seed: Any = None) -> Student:
    """One small network that imitates a fitted teacher, at the rows X and between them."""
    transfer = _transfer_set(teacher, X, seed)
    network = NetRegressor(n_epochs=N_EPOCHS, weight_decay=WEIGHT_DECAY, random_state=seed)
    network.fit(transfer.X, teacher.warp_.apply(transfer.y))
    return Student(network, teacher, transfer)
