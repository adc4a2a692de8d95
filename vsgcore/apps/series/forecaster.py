"""Forecasting a series: the standard methods, plus as much of a committee as proves itself."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, check_is_fitted

from vsgcore.apps.series import nonlinear, oddities
from vsgcore.apps.series.combination import Combination
from vsgcore.apps.series.methods import SMOOTHING
from vsgcore.apps.series.season import find_period
from vsgcore.arrays import Floats
from vsgcore.base import generator, one_thread, seeded
from vsgcore.bayes.scales import bounds_of
from vsgcore.checks import check_real, check_size, check_whole
from vsgcore.committee.lags import lagged

FEWEST = 8  # values


def _checked(series: Any, needed: int) -> Floats:
    values = check_array(series, dtype=np.float64, ensure_2d=False, input_name="series")
    if values.size != len(values):
        raise ValueError(f"series must be one column of values; got shape {values.shape}.")
    if len(values) < needed:
        raise ValueError(f"The series needs {needed} values; it has {len(values)}.")
    return values.ravel().copy()


class Forecaster(BaseEstimator):
    """Exponential smoothing, Theta, ARIMA and autoregression combined, for evenly spaced values.

    An evolved committee joins them if it does better on stretches that it has not seen.

    Parameters
    ----------
    lags : past values that the committee and autoregression see. By default 12 for monthly data,
        and otherwise 5.
    period : values in a season, or 1 for none. By default it comes from a Series' index, or from
        the values.
    bounds : (low, high), either of which may be None. With "auto", a series that is never negative
        stays so, and one whose name says percent stays at or below 100.
    committee : a regressor to try in place of the evolved committee.
    random_state : seed.

    Attributes
    ----------
    period_, lags_, bounds_ : those in use.
    seasonal_ : whether the values show that season.
    weights_ : each standard method's share of their combination, by name.
    share_ : from 0 (that combination alone) to 1 (the committee alone).
    odd_ : the places of values that were set aside: the last one, or a lone spike.
    """

    def __init__(
        self,
        lags: int | None = None,
        period: int | None = None,
        *,
        bounds: Any = "auto",
        committee: Any = None,
        random_state: Any = None,
    ) -> None:
        self.lags = lags
        self.period = period
        self.bounds = bounds
        self.committee = committee
        self.random_state = random_state

    @one_thread()
    def fit(self, series: ArrayLike) -> Self:
        """Fit to the values of a series, oldest first."""
        for name in ("lags", "period"):
            if getattr(self, name) is not None:
                check_whole(name, getattr(self, name))
        self.values_ = values = _checked(series, max(FEWEST, (self.lags or 0) + 4))
        check_size(len(values), self.lags or 1)
        name = (
            series.columns[0] if isinstance(series, pd.DataFrame) else getattr(series, "name", "")
        )
        self.bounds_ = bounds_of(self.bounds, values, name)
        index = series.index if isinstance(series, pd.Series | pd.DataFrame) else None
        if (
            isinstance(index, pd.DatetimeIndex | pd.PeriodIndex)
            and not index.is_monotonic_increasing
        ):
            raise ValueError("The series must be sorted by time, oldest first.")
        steady = self._steadied(values, 1)[0]
        self.period_ = self.period or find_period(steady[:-1], index)
        self.lags_ = self.lags or (12 if self.period_ == 12 and len(values) > 24 else 5)
        values, self.odd_ = self._steadied(values, self.period_)
        self._base = Combination(values, self.period_, self.lags_, floor=self.bounds_[0])
        self.weights_, self._correction = self._base.weights, self._tried(values)
        self.seasonal_ = self._base.methods[SMOOTHING].period > 1
        self.share_ = self._correction.share if self._correction else 0.0
        return self

    def forecast(self, horizon: int) -> Floats:
        """The `horizon` values that follow the fitted series."""
        check_is_fitted(self)
        return self.continuation(self.values_, horizon)[:, 0]

    def forecast_interval(self, horizon: int, coverage: float = 0.9) -> Floats:
        """Bounds, shape (horizon, 2), that should hold this share of those values."""
        check_is_fitted(self)
        return self.continuation(self.values_, horizon, coverage)[:, 1:]

    def one_step(self, series: ArrayLike) -> Floats:
        """The prediction of each of series[lags_:] from its true past, without fitting again.

        The series starts within the fitted one or, if its first values are not there, follows it.
        """
        check_is_fitted(self)
        values = _checked(series, self.lags_ + 1)
        starts = (sliding_window_view(self.values_, self.lags_) == values[: self.lags_]).all(axis=1)
        earlier = self.values_[: starts.argmax()] if starts.any() else self.values_
        whole = np.r_[earlier, values, self.values_[len(earlier) + len(values) :]]
        base = self._base.one_step(whole)[len(earlier) + self.lags_ : len(earlier) + len(values)]
        if self._correction:
            base = self._correction.one_step(lagged(values, self.lags_)[0], base)
        return base.clip(*self.bounds_)

    def continuation(
        self, values: Floats, horizon: int, coverage: float = 0.9, only: str = ""
    ) -> Floats:
        """Rows of (forecast, low, high) after `values`, which begin with the fitted series.

        `only` names one of the standard methods, to use alone.
        """
        check_whole("horizon", horizon)
        check_real("coverage", coverage, 0.01, 0.999)
        known = self._steadied(values, self.period_)[0]
        skipped = len(values) - len(known)
        rows = self._base.ahead(known, horizon + skipped, coverage, only)
        if self._correction and not only:
            rows = self._correction.ahead(known, rows, coverage)
        if skipped:  # the odd value may be real, so the band reaches as far as it strayed
            stray = values[-1] - rows[0, 0]
            rows = rows[:, 1:] + np.array([[0], [min(stray, 0)], [max(stray, 0)]])
        return np.c_[rows[0], rows.min(axis=0), rows.max(axis=0)].clip(*self.bounds_)

    @staticmethod
    def _steadied(values: Floats, period: int) -> tuple[Floats, list[int]]:
        """The values with a lone spike bridged and an odd last one cut off, and their places."""
        values, odd = values.copy(), []
        if (k := oddities.spike(values)) is not None and len(values) >= 2 * period:
            values[k], odd = (values[k - 1] + values[k + 1]) / 2, [k]
        if oddities.ends_oddly(values, period):
            return values[:-1], [*odd, len(values) - 1]
        return values, odd

    def _tried(self, values: Floats) -> nonlinear.Correction | None:
        committee, seed = self.committee, int(generator(self.random_state).integers(2**31))
        if committee is None:
            if not nonlinear.looks_nonlinear(values, self.lags_):
                return None
            from vsgcore.committee.estimator import EvolvedCommitteeRegressor  # numba loads slowly

            committee = EvolvedCommitteeRegressor(n_generations=16)
        if len(values) < self.lags_ + 4:
            return None
        base = self._base.one_step(values)
        found = nonlinear.Correction(seeded(committee, seed), values, base, self.lags_, seed)
        return found if found.share else None
