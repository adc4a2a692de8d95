"""Drucker's AdaBoost.R2 over small networks."""

from collections.abc import Callable
from typing import Any

import numpy as np

from vsgcore.arrays import Floats
from vsgcore.checks import check_choice
from vsgcore.networks import kernels
from vsgcore.networks.bagging import BaggedNetRegressor

LOSSES: dict[str, Callable[[Floats], Floats]] = {
    "linear": lambda relative: relative,
    "square": lambda relative: relative**2,
    "exponential": lambda relative: 1 - np.exp(-relative),
}


def reweight(chances: Floats, errors: Floats, loss: str) -> tuple[float, Floats]:
    """β = L/(1 - L) for a learner's mean loss L, and the rows' next chances, ∝ β^(1 - loss)."""
    losses = LOSSES[loss](errors / (errors.max() or 1))
    mean_loss = (chances * losses).sum()
    beta = mean_loss / (1 - mean_loss) if mean_loss < 0.5 else 1.0
    chances = chances * (beta or 1) ** (1 - losses)
    return beta, chances / chances.sum()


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

    def __init__(
        self,
        n_hidden: int = 8,
        n_epochs: int = 30,
        n_members: int = 30,
        *,
        loss: str = "linear",
        combine: str = "median",
        weight_decay: float | None = None,
        start_width: float = 1.0,
        scaling: str = "range",
        random_state: Any = None,
    ) -> None:
        super().__init__(
            n_hidden,
            n_epochs,
            n_members,
            weight_decay=weight_decay,
            start_width=start_width,
            scaling=scaling,
            random_state=random_state,
        )
        self.loss = loss
        self.combine = combine

    def _check_settings(self) -> None:
        super()._check_settings()
        check_choice("loss", self.loss, LOSSES)
        check_choice("combine", self.combine, ["median", "mean"])

    def _fit(self, X: Floats, y: Floats, rng: np.random.Generator) -> None:
        members: list[tuple[Floats, float]] = []
        chances, self.stop_reason_ = np.full(len(y), 1 / len(y)), "n_members"
        for _ in range(self.n_members):
            network = self._train(X, y, rng.choice(len(y), (1, len(y)), p=chances), rng)
            errors = abs(kernels.outputs(network, X)[:, 0] - y)
            beta, chances = reweight(chances, errors, self.loss)
            if beta == 0:
                members, self.stop_reason_ = [(network, 1.0)], "perfect fit"
                break
            if beta == 1:
                members, self.stop_reason_ = members or [(network, 1.0)], "mean loss reached 0.5"
                break
            members.append((network, -np.log(beta)))
        self.weights_ = np.vstack([network for network, _ in members])
        self.votes_ = np.array([vote for _, vote in members])

    def _predict(self, X: Floats) -> Floats:
        outputs = kernels.outputs(self.weights_, X)
        if self.combine == "mean":
            return np.average(outputs, axis=1, weights=self.votes_)
        return np.quantile(outputs, 0.5, axis=1, weights=self.votes_, method="inverted_cdf")
