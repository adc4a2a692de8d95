"""Drucker's AdaBoost.R2 over small networks."""

import math
from dataclasses import KW_ONLY, dataclass

import numpy as np

from vsgcore.arrays import Floats, Ints
from vsgcore.checks import check_choice
from vsgcore.compiled.jit import kernel
from vsgcore.networks import kernels
from vsgcore.networks.bagging import BaggedNetRegressor, count_weights, tiled

LOSSES = ("linear", "square", "exponential")
LINEAR, SQUARE, EXPONENTIAL = range(3)


@kernel
def resample(chances: Floats, draws: Floats) -> Ints:
    """The row that each uniform draw on [0, 1) picks."""
    ends = chances.cumsum()
    return np.searchsorted(ends / ends[-1], draws, side="right")


@kernel
def reweight(chances: Floats, errors: Floats, loss: int) -> tuple[float, Floats]:
    """β = L/(1 - L) for a learner's mean loss L, and the rows' next chances, ∝ β^(1 - loss)."""
    losses = np.abs(errors)
    losses /= losses.max() or 1.0
    if loss == SQUARE:
        losses = losses**2
    elif loss == EXPONENTIAL:
        losses = 1 - np.exp(-losses)
    mean_loss = (chances * losses).sum()
    beta = mean_loss / (1 - mean_loss) if mean_loss < 0.5 else 1.0
    chances = chances * (beta or 1.0) ** (1 - losses)
    return beta, chances / chances.sum()


@kernel
def _halfway(outputs: Floats, order: Ints, votes: Floats) -> Floats:
    """In each row, the first output in this order by which half of the votes are cast."""
    medians, half = np.empty(len(outputs)), votes.sum() / 2
    for row in range(len(outputs)):
        cast = 0.0
        for member in order[row]:
            medians[row] = outputs[row, member]
            cast += votes[member]
            if cast >= half:
                break
    return medians


@dataclass(eq=False, repr=False)
class BoostedNetRegressor(BaggedNetRegressor):
    """Up to `n_members` networks, each trained on rows resampled towards the earlier errors.

    Parameters
    ----------
    loss : "linear", "square" or "exponential".
    combine : the networks' weighted "median", as in AdaBoost.R2, or their weighted "mean".

    The others are those of `NetRegressor`.

    Attributes
    ----------
    votes_ : each network's weight ln(1/β).
    stop_reason_ : "n_members", "mean loss reached 0.5" or "perfect fit". A perfect network
        stands alone, and so does a first network whose mean loss is already 0.5.
    """

    _: KW_ONLY
    loss: str = "linear"
    combine: str = "median"

    def _check_settings(self) -> None:
        super()._check_settings()
        check_choice("loss", self.loss, LOSSES)
        check_choice("combine", self.combine, ["median", "mean"])

    def _fit(self, X: Floats, y: Floats, rng: np.random.Generator) -> None:
        (n, d), loss = X.shape, LOSSES.index(self.loss)
        draws = rng.random((self.n_members, n + count_weights(d, self.n_hidden)))  # rows, weights
        starts = self.start_width * tiled(draws[:, n:], d, self.n_hidden)
        members: list[tuple[Floats, float]] = []
        chances, self.stop_reason_ = np.full(n, 1 / n), "n_members"
        emphasis, epochs, decay = np.ones(n), int(self.n_epochs), self._decay(d)
        for picks, network in zip(draws[:, :n], starts[:, None], strict=True):
            kernels.train(network, X, y, emphasis, resample(chances, picks)[None], epochs, decay)
            beta, chances = reweight(chances, kernels.outputs(network, X)[:, 0] - y, loss)
            if beta == 0:
                members, self.stop_reason_ = [(network, 1.0)], "perfect fit"
                break
            if beta == 1:
                members, self.stop_reason_ = members or [(network, 1.0)], "mean loss reached 0.5"
                break
            members.append((network, -math.log(beta)))
        self.weights_ = np.concatenate([network for network, _ in members])
        self.votes_ = np.array([vote for _, vote in members])

    def _predict(self, X: Floats) -> Floats:
        outputs = kernels.outputs(self.weights_, X)
        if self.combine == "mean":
            return np.average(outputs, axis=1, weights=self.votes_)
        return _halfway(outputs, outputs.argsort(), self.votes_)
