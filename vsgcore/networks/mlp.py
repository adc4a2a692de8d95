"""One network: the MLP column of the paper's Table 1, and the base of every ensemble."""

import math
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from vsgcore.arrays import Floats, Ints
from vsgcore.base import ScaledRegressor, Seed
from vsgcore.checks import check_real, check_whole
from vsgcore.networks.network import nguyen_widrow, outputs
from vsgcore.networks.training import train

# The default weight decay with one input. It grows with the inputs, because a fixed decay let a
# single network overfit the wide tables of the `tables` benchmark.
DEFAULT_DECAY = 0.002


@dataclass(eq=False, repr=False)  # scikit-learn supplies both
class NetRegressor(ScaledRegressor):
    """One hidden layer of tanh units and a linear output, trained by Levenberg-Marquardt.

    Parameters
    ----------
    n_hidden : int, default=8
        Hidden units in each network.
    n_epochs : int, default=30
        Epochs of Levenberg-Marquardt. An epoch is one step that lowers the loss. The paper has 10.
    weight_decay : float or None, default=None
        Adds weight_decay·|w|² to the sum of squared errors. None is 0.002·d^1.5 for d inputs.
        The paper has 0.
    start_width : float, default=1.0
        Multiplies the Nguyen-Widrow starting weights. At 2 they are as wide as MATLAB's.
    scaling : {"range", "standard", "none"}, default="range"
        Scales the inputs and the target to [-1, 1], to variance 1, or not at all.
    random_state : int, Generator, RandomState or None, default=None
        The same integer gives the same model.

    Attributes
    ----------
    weights_ : ndarray of shape (n_networks, n_weights)
        For scaled data. `vsgcore.networks.network` gives the layout.
    x_scale_ : Scale
        The `centre` and `spread` that scale each input.
    y_scale_ : Scale
        The same for the target.
    n_features_in_ : int
        The number of inputs.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if X was a DataFrame.

    Examples
    --------
    >>> from vsgcore import NetRegressor, datasets
    >>> X, y = datasets.synthetic(1)
    >>> model = NetRegressor(random_state=0).fit(X, y)
    >>> model.predict([[0.0], [0.5]]).round(1)
    array([ 0.9, -0.9])
    """

    n_hidden: int = 8
    n_epochs: int = 30
    _: KW_ONLY
    weight_decay: float | None = None
    start_width: float = 1.0
    scaling: str = "range"
    random_state: Seed = None

    def predict_members(self, X: ArrayLike) -> Floats:
        """Each network's own prediction, of shape (rows, networks)."""
        scaled = self._scaled_inputs(X)
        return self.y_scale_.undo(outputs(self.weights_, scaled))

    def _fit(self, X: Floats, y: Floats, rng: np.random.Generator) -> None:
        all_rows = np.arange(len(y))[np.newaxis]
        self.weights_ = self._starting_weights(1, rng)
        self._train(self.weights_, X, y, all_rows)

    def _predict(self, X: Floats) -> Floats:
        """The mean of the networks: f̄ = (1/L) Σ f_i."""
        return outputs(self.weights_, X).mean(axis=1)

    def _starting_weights(self, n_networks: int, rng: np.random.Generator) -> Floats:
        return self.start_width * nguyen_widrow(n_networks, self.n_features_in_, self.n_hidden, rng)

    def _train(
        self, weights: Floats, X: Floats, y: Floats, sets: Ints, sample_weight: Floats | None = None
    ) -> None:
        """Train each network `weights[i]`, in place, on the rows that `sets[i]` lists."""
        if sample_weight is None:
            sample_weight = np.ones(len(y))
        # Plain int and float, since numba would compile again for each other type of number.
        train(weights, X, y, sample_weight, sets, int(self.n_epochs), float(self._decay()))

    def _decay(self) -> float:
        if self.weight_decay is not None:
            return self.weight_decay
        d = self.n_features_in_
        return DEFAULT_DECAY * d * math.sqrt(d)

    def _check_settings(self) -> None:
        check_whole("n_hidden", self.n_hidden)
        check_whole("n_epochs", self.n_epochs)
        check_real("start_width", self.start_width, low=0.01, high=100)
        if self.weight_decay is not None:
            check_real("weight_decay", self.weight_decay)
