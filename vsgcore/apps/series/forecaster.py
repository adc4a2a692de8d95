"""Forecasting a series: the standard methods, plus as much of a committee as proves itself."""

import copy
import warnings
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, check_is_fitted

from vsgcore.apps.series import nonlinear
from vsgcore.apps.series.clock import FEWEST, evened, times_in
from vsgcore.apps.series.combination import Combination
from vsgcore.apps.series.methods import SMOOTHING
from vsgcore.apps.series.oddities import ends_in_a_typo, steadied
from vsgcore.apps.series.season import edge_peaks, fill_gaps, find_period, month_edges
from vsgcore.arrays import Floats
from vsgcore.base import make_rng, one_thread, seeded_clone
from vsgcore.bayes.bounds import bounds_of
from vsgcore.checks import check_real, check_size, check_whole
from vsgcore.committee.lags import lagged


def _checked(series: Any, needed: int, period: int | None) -> tuple[Floats, pd.Index | None]:
    """The values in even steps, and their times, if the index gives any."""
    values = check_array(series, dtype=np.float64, ensure_2d=False, input_name="series")
    if values.size != len(values):
        raise ValueError(f"series must be one column of values; got shape {values.shape}.")
    if len(values) < needed:
        raise ValueError(f"The series needs {needed} values; it has {len(values)}.")
    times = times_in(series.index) if isinstance(series, pd.Series | pd.DataFrame) else None
    if times is None or (getattr(times, "freq", None) and times.is_monotonic_increasing):
        return values.ravel().copy(), times
    even, notes = evened(pd.Series(values.ravel(), times), needed)
    for note in notes:
        warnings.warn(note, stacklevel=3)
    return fill_gaps(even, period).to_numpy(), even.index


@dataclass(eq=False, repr=False)
class Forecaster(BaseEstimator):
    """Exponential smoothing, Theta, ARIMA and autoregression combined.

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
    peaks_ : what the first and the last day of a month add, in a daily series.
    odd_ : the places of a lone spike, and of a last value that jumped.
    """

    lags: int | None = None
    period: int | None = None
    _: KW_ONLY
    bounds: Any = "auto"
    committee: Any = None
    random_state: Any = None

    def fit(self, series: ArrayLike) -> Self:
        """Fit to values, oldest first, or to a Series, whose times are made even with a warning."""
        for name in ("lags", "period"):
            if getattr(self, name) is not None:
                check_whole(name, getattr(self, name))
        values, self._times = _checked(series, max(FEWEST, (self.lags or 0) + 4), self.period)
        check_size(len(values), self.lags or 1)
        name = pd.DataFrame(series).columns[0]
        self.bounds_ = bounds_of(self.bounds, values, name)
        return self._fit(values, self.period)

    def as_of(self, count: int) -> Self:
        """The model fitted to its first `count` values, with the same period and bounds."""
        return copy.copy(self)._fit(self.values_[:count], self.period_)

    @one_thread()
    def _fit(self, values: Floats, period: int | None) -> Self:
        self.values_, self.peaks_ = values, edge_peaks(values, self._times)
        values = values - self._peaks(len(values))
        self.period_ = period or find_period(steadied(values, 1)[0][:-1], self._times)
        self.lags_ = self.lags or (12 if self.period_ == 12 and len(values) > 24 else 5)
        values, self.odd_ = steadied(values, self.period_)
        floor = -np.inf if self.peaks_.any() else self.bounds_[0]
        self._base = Combination(values, self.period_, self.lags_, floor)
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

    def forecast_total(self, horizon: int, coverage: float = 0.9) -> Floats:
        """The sum of those values, and the low and high ends of its own band."""
        check_is_fitted(self)
        rows = self.continuation(self.values_, horizon, coverage)
        known, jump = self._known(self.values_)
        below, above = self._base.total_margins(known, horizon, coverage) + horizon * abs(jump)
        total, low, high = rows.sum(axis=0)
        return np.array([total, max(total - below, low), min(total + above, high)])

    def one_step(self, series: ArrayLike) -> Floats:
        """The prediction of each of series[lags_:] from its true past, without fitting again.

        The series starts within the fitted one or, if its first values are not there, follows it.
        """
        check_is_fitted(self)
        values = _checked(series, self.lags_ + 1, self.period_)[0]
        starts = (sliding_window_view(self.values_, self.lags_) == values[: self.lags_]).all(axis=1)
        earlier = self.values_[: starts.argmax()] if starts.any() else self.values_
        whole = np.r_[earlier, values, self.values_[len(earlier) + len(values) :]]
        peaks = self._peaks(len(whole))
        whole, asked = whole - peaks, slice(len(earlier) + self.lags_, len(earlier) + len(values))
        base = self._base.one_step(whole)[asked]
        if self._correction:
            windows = lagged(whole[len(earlier) : asked.stop], self.lags_)[0]
            base = self._correction.one_step(windows, base)
        return (base + peaks[asked]).clip(*self.bounds_)

    def continuation(
        self, values: Floats, horizon: int, coverage: float = 0.9, only: str = ""
    ) -> Floats:
        """Rows of (forecast, low, high) after `values`, which begin with the fitted series.

        `only` names one of the standard methods, to use alone.
        """
        check_whole("horizon", horizon)
        check_real("coverage", coverage, 0.01, 0.999)
        known, jump = self._known(values)
        skipped, peaks = len(values) - len(known), self._peaks(len(values) + horizon)
        rows = self._rows(known, horizon + skipped, coverage, only)[:, skipped:]
        rows += np.c_[[0, min(jump, 0), max(jump, 0)]]  # the band holds the old level and the new
        if skipped and not ends_in_a_typo(values):
            whole = np.r_[known, values[-1] - peaks[len(known)]]
            rows[0] = self._rows(whole, horizon, coverage, only)[0].clip(rows[1], rows[2])
        rows += peaks[-horizon:]
        return np.c_[rows[0], rows.min(axis=0), rows.max(axis=0)].clip(*self.bounds_)

    def _rows(self, values: Floats, horizon: int, coverage: float, only: str) -> Floats:
        rows = self._base.ahead(values, horizon, coverage, only)
        if self._correction and not only:
            return self._correction.ahead(values, rows, coverage)
        return rows

    def _peaks(self, length: int) -> Floats:
        if self._times is None or not self.peaks_.any():
            return np.zeros(length)
        return month_edges(self._times, length) @ self.peaks_

    def _known(self, values: Floats) -> tuple[Floats, float]:
        """The values to go on from, and the size of an odd last jump, which they leave out."""
        values = values - self._peaks(len(values))
        known = steadied(values, self.period_)[0]
        if len(known) == len(values):
            return known, 0.0
        return known, values[-1] - self._base.ahead(known, 1, 0.5)[0, 0]

    def _tried(self, values: Floats) -> nonlinear.Correction | None:
        committee, seed = self.committee, int(make_rng(self.random_state).integers(2**31))
        if committee is None:
            if not nonlinear.looks_nonlinear(values, self.lags_):
                return None
            from vsgcore.committee.estimator import EvolvedCommitteeRegressor  # numba loads slowly

            committee = EvolvedCommitteeRegressor(n_generations=16)
        if len(values) < self.lags_ + 4:
            return None
        base = self._base.one_step(values)
        found = nonlinear.Correction(seeded_clone(committee, seed), values, base, self.lags_, seed)
        return found if found.share else None
