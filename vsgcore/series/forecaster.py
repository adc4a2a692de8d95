"""Forecasting a series: autoregression, plus as much of an evolved committee as proves itself."""

from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LinearRegression
from sklearn.utils.validation import check_array, check_is_fitted

from vsgcore.arrays import Floats
from vsgcore.base import Scale, generator
from vsgcore.checks import check_size, check_whole
from vsgcore.committee.estimator import EvolvedCommitteeRegressor
from vsgcore.committee.lags import lagged

TRIALS = (0.5, 0.75, 1.0)  # the committee is tried on each stretch, trained on what comes before
FADE = 0.25  # past the training range by this share of it, the committee has no say


class _Pair:
    """Autoregression and a committee, fitted to the same rows."""

    def __init__(self, X: Floats, y: Floats, committee: Any) -> None:
        self.linear, self.committee = LinearRegression().fit(X, y), clone(committee).fit(X, y)
        self.low, self.high = X.min(), X.max()

    def predict(self, X: Floats) -> tuple[Floats, Floats]:
        """The linear prediction, and the committee's correction, which fades outside the range."""
        linear = self.linear.predict(X)
        excess = np.maximum(self.low - X, X - self.high).max(axis=1)
        say = np.clip(1 - excess / (FADE * (self.high - self.low) or 1), 0, 1)
        return linear, say * (self.committee.predict(X) - linear)


def trusted_share(errors: Floats, corrections: Floats) -> float:
    """The least-squares share of the corrections, in [0, 1]: none if within 3 standard errors."""
    energy = corrections @ corrections
    share = errors @ corrections / energy if energy else 0
    if share <= 0:
        return 0.0
    squares = (errors - share * corrections) ** 2
    # The first estimate allows for uneven noise, but is too small if a few rows set the share.
    variance = max(corrections**2 @ squares / energy, squares.mean()) / energy
    return float(np.clip(share * (1 - 9 * variance / share**2), 0, 1))


class Forecaster(BaseEstimator):
    """Predicts each value of an evenly spaced series from the `lags` values before it.

    Parameters
    ----------
    lags : past values to use; 12 suits monthly data.
    committee : the regressor that corrects autoregression; by default an evolved committee.
    random_state : seed.

    Attributes
    ----------
    share_ : from 0 (autoregression alone) to 1 (the committee alone).
    """

    def __init__(self, lags: int = 5, *, committee: Any = None, random_state: Any = None) -> None:
        self.lags = lags
        self.committee = committee
        self.random_state = random_state

    def fit(self, series: ArrayLike) -> Self:
        """Fit to the values of a series, oldest first."""
        check_whole("lags", self.lags)
        values = self._values(series, 4)
        check_size(len(values), self.lags)
        self.scale_, self.recent_ = Scale.to_range(values), values[-self.lags :].copy()
        X, y = lagged(self.scale_.apply(values), self.lags)
        committee = self.committee
        if committee is None:
            seed = generator(self.random_state).integers(2**31)
            committee = EvolvedCommitteeRegressor(n_generations=16, random_state=seed)
        cuts = [round(share * len(y)) for share in TRIALS]
        shares = []
        for start, end in pairwise(cuts):
            linear, corrections = _Pair(X[:start], y[:start], committee).predict(X[start:end])
            shares.append(trusted_share(y[start:end] - linear, corrections))
        self.share_ = min(shares)
        self._pair = _Pair(X, y, committee)
        return self

    def one_step(self, series: ArrayLike) -> Floats:
        """The prediction of each of series[lags:] from its true past."""
        return self.continuations(lagged(self._values(series, 1), self.lags)[0], 1)[:, 0]

    def forecast(self, horizon: int) -> Floats:
        """The `horizon` values that follow the fitted series."""
        check_is_fitted(self)
        return self.continuations(self.recent_[None], horizon)[0]

    def continuations(self, windows: Floats, horizon: int, share: float | None = None) -> Floats:
        """Continue each row of `lags` values, step by step. `share` overrides `share_`."""
        check_is_fitted(self)
        check_whole("horizon", horizon)
        share, paths = self.share_ if share is None else share, self.scale_.apply(windows)
        for _ in range(horizon):
            linear, correction = self._pair.predict(paths[:, -self.lags :])
            paths = np.c_[paths, (linear + share * correction).clip(-1e12, 1e12)]
        return self.scale_.undo(paths[:, self.lags :])

    def _values(self, series: Any, spare: int) -> Floats:
        values = check_array(series, dtype=np.float64, ensure_2d=False, input_name="series")
        if values.size != len(values):
            raise ValueError(f"series must be one column of values; got shape {values.shape}.")
        if len(values) < (needed := self.lags + spare):
            raise ValueError(
                f"With lags={self.lags} the series needs {needed} values; it has {len(values)}."
            )
        return values.ravel()
