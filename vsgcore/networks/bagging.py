"""Bagging: the BAG column of the paper's Table 1, and step 1 of its Figure 1."""

from dataclasses import dataclass

import numpy as np

from vsgcore.arrays import Floats, Ints
from vsgcore.checks import check_whole
from vsgcore.networks.mlp import NetRegressor


def bootstrap_sets(n_sets: int, n_rows: int, rng: np.random.Generator) -> Ints:
    """The sets D_i: each lists n_rows row numbers, drawn with replacement."""
    return rng.integers(n_rows, size=(n_sets, n_rows))


@dataclass(eq=False, repr=False)
class BaggedNetRegressor(NetRegressor):
    """The mean of several networks, each trained on a bootstrap sample of the rows.

    Parameters
    ----------
    n_hidden : int, default=8
        Hidden units in each network.
    n_epochs : int, default=30
        Epochs of Levenberg-Marquardt. An epoch is one step that lowers the loss. The paper has 10.
    n_members : int, default=30
        Networks in the ensemble: the paper's L.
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
    >>> from vsgcore import BaggedNetRegressor, datasets
    >>> X, y = datasets.synthetic(1)
    >>> model = BaggedNetRegressor(n_members=10, random_state=0).fit(X, y)
    >>> model.predict([[0.0], [0.5]]).round(1)
    array([ 0.9, -0.9])
    >>> model.predict_members([[0.0], [0.5]]).shape
    (2, 10)
    """

    n_members: int = 30

    def _fit(self, X: Floats, y: Floats, rng: np.random.Generator) -> None:
        sets = bootstrap_sets(self.n_members, len(y), rng)
        self.weights_ = self._starting_weights(self.n_members, rng)
        self._train(self.weights_, X, y, sets)

    def _check_settings(self) -> None:
        super()._check_settings()
        check_whole("n_members", self.n_members)
