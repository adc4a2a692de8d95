"""One network, and the bagged ensemble that the virtual-sample methods build on."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from vsgcore.arrays import Floats, Ints
from vsgcore.base import ScaledRegressor
from vsgcore.checks import check_real, check_whole
from vsgcore.networks import kernels

MAX_WEIGHTS = 2_500  # the trainer holds two square matrices of this side, eight networks deep


def count_weights(n_inputs: int, n_hidden: int) -> int:
    if n_hidden * (n_inputs + 2) > MAX_WEIGHTS:
        raise ValueError(
            f"n_hidden={n_hidden} with {n_inputs} inputs is over the limit of {MAX_WEIGHTS:,} "
            f"weights; use at most {MAX_WEIGHTS // (n_inputs + 2)} units."
        )
    return n_hidden * (n_inputs + 2) + 1


def nguyen_widrow(count: int, n_inputs: int, n_hidden: int, rng: np.random.Generator) -> Floats:
    """Starting weights, a row per network, whose units' steep regions tile [-1, 1]^d."""
    return tiled(rng.random((count, count_weights(n_inputs, n_hidden))), n_inputs, n_hidden)


def tiled(draws: Floats, n_inputs: int, n_hidden: int) -> Floats:
    """Nguyen and Widrow's weights from uniform draws on [0, 1), one for each."""
    length = round(0.7 * n_hidden ** (1 / n_inputs), 9)  # rounded: pow differs between machines
    weights = draws - 0.5
    units = weights[:, :-1].reshape(len(weights), n_hidden, n_inputs + 2)
    incoming = units[:, :, :n_inputs]
    incoming *= length / np.sqrt((incoming * incoming).sum(axis=2, keepdims=True))
    places = (2 * np.arange(n_hidden) - (n_hidden - 1)) / max(n_hidden - 1, 1)
    units[:, :, n_inputs] = length * places * np.sign(incoming[:, :, 0])
    return weights


@dataclass(eq=False, repr=False)
class NetRegressor(ScaledRegressor):
    """One hidden layer of tanh units and a linear output, trained by Levenberg-Marquardt.

    Parameters
    ----------
    n_hidden : hidden units.
    n_epochs : Jacobians to compute; each is tried at rising damping until the error falls.
    weight_decay : adds weight_decay·|w|² to the summed squared error. By default it is
        0.002·inputs^1.5. The paper has none.
    start_width : multiplies the Nguyen-Widrow starting weights. At 2 they are MATLAB's.
    scaling : inputs and target go to [-1, 1] ("range"), to variance 1 ("standard"), or stay as
        they are ("none").
    random_state : seed.

    Attributes
    ----------
    weights_ : array with one row of weights per network, for scaled data.
    """

    n_hidden: int = 8
    n_epochs: int = 30
    _: KW_ONLY
    weight_decay: float | None = None
    start_width: float = 1.0
    scaling: str = "range"
    random_state: Any = None

    def predict_members(self, X: ArrayLike) -> Floats:
        """Each network's own prediction: shape (rows, networks)."""
        scaled = self._scaled_inputs(X)
        return self.y_scale_.undo(kernels.outputs(self.weights_, scaled))

    def _check_settings(self) -> None:
        check_whole("n_hidden", self.n_hidden)
        check_whole("n_epochs", self.n_epochs)
        check_real("start_width", self.start_width, 0.01, 100)
        if self.weight_decay is not None:
            check_real("weight_decay", self.weight_decay)

    def _fit(self, X: Floats, y: Floats, rng: np.random.Generator) -> None:
        self.weights_ = self._train(X, y, np.arange(len(y))[None], rng)

    def _train(
        self,
        X: Floats,
        y: Floats,
        sets: Ints,
        rng: np.random.Generator,
        start: Floats | None = None,
        emphasis: Floats | None = None,
    ) -> Floats:
        """One trained network for each row of `sets`, which lists its training rows."""
        if start is None:
            start = self.start_width * nguyen_widrow(len(sets), X.shape[1], self.n_hidden, rng)
        emphasis = np.ones(len(y)) if emphasis is None else emphasis
        kernels.train(start, X, y, emphasis, sets, int(self.n_epochs), self._decay(X.shape[1]))
        return start

    def _decay(self, n_inputs: int) -> float:
        usual = 0.002 * n_inputs * math.sqrt(n_inputs)
        return usual if self.weight_decay is None else float(self.weight_decay)

    def _predict(self, X: Floats) -> Floats:
        return kernels.outputs(self.weights_, X).mean(axis=1)


@dataclass(eq=False, repr=False)
class BaggedNetRegressor(NetRegressor):
    """The mean of `n_members` networks, each trained on a bootstrap of the rows.

    The other parameters are those of `NetRegressor`.
    """

    n_members: int = 30

    def _check_settings(self) -> None:
        super()._check_settings()
        check_whole("n_members", self.n_members)

    def _fit(self, X: Floats, y: Floats, rng: np.random.Generator) -> None:
        self.weights_ = self._train(X, y, rng.integers(len(y), size=(self.n_members, len(y))), rng)
