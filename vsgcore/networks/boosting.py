"""Drucker's AdaBoost.R2: the BOOST column of the paper's Table 1 (its reference 3).

`resample` and `reweight` are plain numpy. They are compiled only because numpy's overhead, on 30
rows, would take about as long as training the network. The tests named here are in
tests/networks/test_networks.py.
"""

import math
from dataclasses import KW_ONLY, dataclass

import numpy as np

from vsgcore.arrays import Floats, Ints
from vsgcore.checks import check_choice
from vsgcore.compiled.jit import kernel
from vsgcore.networks.bagging import BaggedNetRegressor
from vsgcore.networks.network import count_weights, nguyen_widrow_from, outputs

# Kernels take a number much faster than a string.
LINEAR, SQUARE, EXPONENTIAL = range(3)
LOSSES = {"linear": LINEAR, "square": SQUARE, "exponential": EXPONENTIAL}


@kernel
def resample(probabilities: Floats, uniform: Floats) -> Ints:
    """The row that each uniform draw on [0, 1) picks.

    Equals `rng.choice(n, p=probabilities)`, by `test_resampling_matches_numpy`.
    """
    cumulative = probabilities.cumsum()
    return np.searchsorted(cumulative / cumulative[-1], uniform, side="right")


@kernel
def reweight(probabilities: Floats, errors: Floats, loss: int) -> tuple[float, Floats]:
    """A network's mean loss L, and the rows' next probabilities, p_i·β^(1 - loss_i) normalised.

    Equals a step of scikit-learn's AdaBoostRegressor: `test_boosting_weights_match_scikit_learn`.
    """
    losses = np.abs(errors)
    if losses.max() > 0:
        losses /= losses.max()
    if loss == SQUARE:
        losses = losses**2
    elif loss == EXPONENTIAL:
        losses = 1 - np.exp(-losses)
    mean_loss = (probabilities * losses).sum()
    if 0 < mean_loss < 0.5:  # otherwise boosting stops
        beta = mean_loss / (1 - mean_loss)
        probabilities = probabilities * beta ** (1 - losses)
    return mean_loss, probabilities / probabilities.sum()


def weighted_median(values: Floats, weights: Floats) -> Floats:
    """In each row, the least value that has half of the total weight at or below it.

    Equals `np.quantile(values, 0.5, axis=1, weights=weights, method="inverted_cdf")`, which loops
    over the rows in Python. See `test_weighted_median_matches_numpy`.
    """
    rows = np.arange(len(values))
    order = values.argsort(axis=1)
    reaches_half = weights[order].cumsum(axis=1) >= weights.sum() / 2
    median_column = order[rows, reaches_half.argmax(axis=1)]
    return values[rows, median_column]


@dataclass(eq=False, repr=False)
class BoostedNetRegressor(BaggedNetRegressor):
    """AdaBoost.R2: networks in turn, each on rows resampled towards the last one's errors.

    Parameters
    ----------
    n_hidden : int, default=8
        Hidden units in each network.
    n_epochs : int, default=30
        Epochs of Levenberg-Marquardt. An epoch is one step that lowers the loss. The paper has 10.
    n_members : int, default=30
        The most networks to train. Boosting may stop sooner.
    loss : {"linear", "square", "exponential"}, default="linear"
        A row's loss: r, r² or 1 - exp(-r), where r is its error divided by the largest error.
    combine : {"median", "mean"}, default="median"
        Predict with the networks' weighted median, as AdaBoost.R2 does, or their weighted mean.
    start_from : {"new", "last"}, default="new"
        Each network starts from new random weights, as in AdaBoost.R2, or from the last one's.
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
    votes_ : ndarray of shape (n_networks,)
        Each network's weight in the prediction, ln(1/β).
    stop_reason_ : {"n_members", "mean loss reached 0.5", "perfect fit"}
        Why boosting stopped. A perfect network stands alone, and so does a first network whose
        mean loss is already 0.5.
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
    >>> from vsgcore import BoostedNetRegressor, datasets
    >>> X, y = datasets.synthetic(1)
    >>> model = BoostedNetRegressor(n_members=5, random_state=0).fit(X, y)
    >>> model.predict([[0.0], [0.5]]).round(1)
    array([ 0.9, -0.9])
    >>> model.stop_reason_
    'n_members'
    """

    _: KW_ONLY
    loss: str = "linear"
    combine: str = "median"
    start_from: str = "new"

    def _fit(self, X: Floats, y: Floats, rng: np.random.Generator) -> None:
        uniform, networks = self._draw_ahead(len(y), rng)
        probabilities = np.full(len(y), 1 / len(y))
        equal_weights = np.ones(len(y))
        votes: list[float] = []
        self.stop_reason_ = "n_members"
        for t in range(self.n_members):
            network = networks[t : t + 1]  # an ensemble of one
            if self.start_from == "last" and t > 0:
                network[:] = networks[t - 1]
            rows = resample(probabilities, uniform[t])
            self._train(network, X, y, rows[np.newaxis], equal_weights)
            errors = outputs(network, X)[:, 0] - y
            mean_loss, probabilities = reweight(probabilities, errors, LOSSES[self.loss])
            if mean_loss == 0:
                self.stop_reason_ = "perfect fit"
                votes = []  # its own vote would be infinite
                break
            if mean_loss >= 0.5:
                self.stop_reason_ = "mean loss reached 0.5"
                break
            beta = mean_loss / (1 - mean_loss)
            votes.append(-math.log(beta))
        if votes:
            self.weights_ = networks[: len(votes)]
            self.votes_ = np.array(votes)
        else:  # the last network stands alone
            self.weights_ = network
            self.votes_ = np.ones(1)

    def _draw_ahead(self, n_rows: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """Every round's draws for resampling, and its starting weights. One call is quicker."""
        d = self.n_features_in_
        uniform = rng.random((self.n_members, n_rows + count_weights(d, self.n_hidden)))
        starts = self.start_width * nguyen_widrow_from(uniform[:, n_rows:], d, self.n_hidden)
        return uniform[:, :n_rows], starts

    def _predict(self, X: Floats) -> Floats:
        predictions = outputs(self.weights_, X)
        if self.combine == "mean":
            return np.average(predictions, axis=1, weights=self.votes_)
        return weighted_median(predictions, self.votes_)

    def _check_settings(self) -> None:
        super()._check_settings()
        check_choice("loss", self.loss, LOSSES)
        check_choice("combine", self.combine, ["median", "mean"])
        check_choice("start_from", self.start_from, ["new", "last"])
