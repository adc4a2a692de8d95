"""Forecasting a series: an average of standard methods, and a committee if it proves itself."""

import copy
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from vsgcore.apps.series import nonlinear
from vsgcore.apps.series.bands import COVERAGE, Prediction
from vsgcore.apps.series.combination import fit_combination
from vsgcore.apps.series.inputs import values_and_times
from vsgcore.apps.series.month_edges import fit_peaks, peak_effects
from vsgcore.apps.series.outliers import CleanSeries, ends_in_typo, remove_outliers
from vsgcore.apps.series.regular import MIN_VALUES
from vsgcore.apps.series.season import find_period
from vsgcore.arrays import Floats
from vsgcore.base import make_rng, one_thread, seeded_clone
from vsgcore.bayes.bounds import bounds_of
from vsgcore.checks import check_real, check_size, check_whole
from vsgcore.committee.lags import lagged

MIN_LAGGED_ROWS = 4  # two to train a committee on, and one for each of its folds


@dataclass(eq=False, repr=False)
class Forecaster(BaseEstimator):
    """A weighted average of exponential smoothing, Theta, ARIMA, Holt-Winters and autoregression.

    An evolved committee joins them if the series is nonlinear and the committee predicts held-out
    values better. That is rare: see docs/forecast.md.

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
    values_ : the series, in even steps.
    period_, lags_, bounds_ : those in use.
    seasonal_ : whether the values show that season.
    weights_ : each standard method's share of their average, by name.
    share_ : from 0 (that average alone) to 1 (the committee alone).
    peaks_ : what the first and the last day of a month add, in a daily series.
    outliers_ : the positions of a lone spike, and of a last value that jumped.
    """

    lags: int | None = None
    period: int | None = None
    _: KW_ONLY
    bounds: Any = "auto"
    committee: Any = None
    random_state: Any = None

    def fit(self, series: ArrayLike) -> Self:
        """Fit to values, oldest first, or to a Series, whose times are made even with a warning."""
        if self.lags is not None:
            check_whole("lags", self.lags)
        if self.period is not None:
            check_whole("period", self.period)
        min_values = max(MIN_VALUES, (self.lags or 0) + MIN_LAGGED_ROWS)
        values, self._times = values_and_times(series, self.period, min_values)
        check_size(len(values), self.lags or 1)
        self.bounds_ = bounds_of(self.bounds, values, name=pd.DataFrame(series).columns[0])
        return self._fit(values, self.period)

    @one_thread()
    def _fit(self, values: Floats, period: int | None) -> Self:
        self.values_ = values
        self.peaks_ = fit_peaks(values, self._times)
        adjusted = values - self._peak_effects(len(values))
        self.period_ = period or self._find_period(adjusted)
        self.lags_ = self.lags or _default_lags(self.period_, len(values))
        clean = remove_outliers(adjusted, self.period_)
        # Taking a peak out can leave a negative value.
        is_nonnegative = self.bounds_[0] >= 0 and not self.peaks_.any()
        self._combination = fit_combination(clean.values, self.period_, self.lags_, is_nonnegative)
        self._correction = self._fit_correction(clean.values)

        self.outliers_ = clean.outliers
        self.seasonal_ = self._combination.period > 1
        self.weights_ = self._combination.weights
        self.share_ = self._correction.share if self._correction else 0.0
        return self

    def _find_period(self, values: Floats) -> int:
        """A spike would hide the season, and so could the last value, which is not judged yet."""
        return find_period(remove_outliers(values, period=1).values[:-1], self._times)

    def _fit_correction(self, values: Floats) -> nonlinear.Correction | None:
        seed = int(make_rng(self.random_state).integers(2**31))
        if len(values) < self.lags_ + MIN_LAGGED_ROWS:
            return None
        if self.committee is not None:
            committee = self.committee
        elif nonlinear.looks_nonlinear(values, self.lags_):
            committee = nonlinear.default_committee()
        else:
            return None
        committee = seeded_clone(committee, seed)
        base = self._combination.one_step(values)
        return nonlinear.fit_correction(committee, values, base, self.lags_, seed)

    def refit_to_first(self, count: int) -> Self:
        """A copy that is fitted to the first `count` values, with the same period and bounds."""
        return copy.copy(self)._fit(self.values_[:count], self.period_)

    def forecast(self, horizon: int) -> Floats:
        """The `horizon` values that follow the fitted series."""
        check_is_fitted(self)
        return self.forecast_after(self.values_, horizon).mean

    def forecast_interval(self, horizon: int, coverage: float = COVERAGE) -> Floats:
        """Bounds, shape (horizon, 2), that should hold this share of those values."""
        check_is_fitted(self)
        prediction = self.forecast_after(self.values_, horizon, coverage)
        return np.c_[prediction.low, prediction.high]

    def forecast_total(self, horizon: int, coverage: float = COVERAGE) -> Floats:
        """The sum of those values, and the low and high ends of its own band."""
        check_is_fitted(self)
        prediction = self.forecast_after(self.values_, horizon, coverage)
        adjusted = self.values_ - self._peak_effects(len(self.values_))
        clean = remove_outliers(adjusted, self.period_)
        margins = self._combination.total_margins(clean.values, horizon, coverage)
        shift = horizon * abs(self._jump_size(clean, adjusted[-1]))
        total = prediction.mean.sum()
        # The steps' own bands, which know the bounds, add up to the widest that it can be.
        low = max(total - margins.below - shift, prediction.low.sum())
        high = min(total + margins.above + shift, prediction.high.sum())
        return np.array([total, low, high])

    def one_step(self, series: ArrayLike) -> Floats:
        """The prediction of each of series[lags_:] from its true past, without fitting again.

        The series starts within the fitted one or, if its first values are not there, follows it.
        """
        check_is_fitted(self)
        values, _ = values_and_times(series, self.period_, min_values=self.lags_ + 1)
        start = _start_within(self.values_, values[: self.lags_])
        end = start + len(values)
        history = np.r_[self.values_[:start], values, self.values_[end:]]
        peaks = self._peak_effects(len(history))
        adjusted = history - peaks
        predicted = slice(start + self.lags_, end)
        predictions = self._combination.one_step(adjusted)[predicted]
        if self._correction:
            windows, _ = lagged(adjusted[start:end], self.lags_)
            predictions = self._correction.one_step(windows, predictions)
        return (predictions + peaks[predicted]).clip(*self.bounds_)

    def forecast_after(
        self, history: Floats, horizon: int, coverage: float = COVERAGE, method: str | None = None
    ) -> Prediction:
        """The forecast and its band after `history`, which begins with the fitted series.

        `method` names one of the standard methods, to use alone.
        """
        check_whole("horizon", horizon)
        check_real("coverage", coverage, 0.01, 0.999)
        peaks = self._peak_effects(len(history) + horizon)
        adjusted = history - peaks[:-horizon]
        clean = remove_outliers(adjusted, self.period_)
        predict = partial(self._predict, coverage=coverage, method=method)
        if clean.ends_in_jump:
            jump = self._jump_size(clean, adjusted[-1])
            mean, low, high = _span_both_levels(predict(clean.values, horizon + 1), jump)
            if not ends_in_typo(history):  # setting real jumps aside made the errors larger
                mean = predict(np.r_[clean.values, adjusted[-1]], horizon).mean.clip(low, high)
        else:
            mean, low, high = predict(clean.values, horizon)
        # A mean of squares can lie outside a narrow band of their quantiles.
        rows = np.array([mean, np.minimum(low, mean), np.maximum(high, mean)])
        return Prediction(*(rows + peaks[-horizon:]).clip(*self.bounds_))

    def _predict(
        self, history: Floats, horizon: int, coverage: float, method: str | None
    ) -> Prediction:
        if method:
            return self._combination.alone(method).forecast(history, horizon, coverage)
        prediction = self._combination.forecast(history, horizon, coverage)
        if self._correction:
            return self._correction.forecast(history, prediction, coverage)
        return prediction

    def _jump_size(self, clean: CleanSeries, last_value: float) -> float:
        """By how much a last value that jumped differs from its forecast."""
        if not clean.ends_in_jump:
            return 0.0
        return last_value - self._combination.forecast(clean.values, 1, COVERAGE).mean[0]

    def _peak_effects(self, length: int) -> Floats:
        return peak_effects(self.peaks_, self._times, length)


def _default_lags(period: int, n_values: int) -> int:
    return 12 if period == 12 and n_values > 24 else 5


def _span_both_levels(from_before: Prediction, jump: float) -> Prediction:
    """Drop the step that jumped, and widen the later bands to hold the old level and the new."""
    mean, low, high = (row[1:] for row in from_before)
    return Prediction(mean, low + min(jump, 0), high + max(jump, 0))


def _start_within(fitted: Floats, first_values: Floats) -> int:
    """Where these values first occur in the fitted series, or else its length."""
    matches = (sliding_window_view(fitted, len(first_values)) == first_values).all(axis=1)
    return int(matches.argmax()) if matches.any() else len(fitted)
