"""A weighted average of the standard methods, with its bands."""

from typing import NamedTuple, Self

import numpy as np
from scipy import special

from vsgcore.apps.series.bands import Margins, Prediction, band_margins
from vsgcore.apps.series.methods import AUTOREGRESSION, SMOOTHING, Method, fit_methods
from vsgcore.apps.series.outliers import is_intermittent
from vsgcore.apps.series.transform import Transform, fit_transform
from vsgcore.arrays import Floats

# Rules of thumb: no benchmark is known to have set them.
EVEN_EVIDENCE = 5  # the log Bayes factor at which autoregression gets half of the weight
PRIOR_COUNT = 4  # new values that it takes to outweigh the fit, in reweighting the methods
# No benchmark series needs these two, but without them a sudden climb runs away.
RANGE_LEEWAY = 0.25  # a forecast may leave the series' range by this share of it at once,
MAX_PACE = 2  # and then at this many times the pace at which the series crossed it


class MethodForecasts(NamedTuple):
    """On the transformed scale, with a row for each method and a column for each step."""

    weights: Floats
    means: Floats
    variances: Floats
    slope: float  # the weighted trend per step


class Combination(NamedTuple):
    """Each `history` that it is given begins with the values to which it was fitted."""

    transform: Transform
    methods: dict[str, Method]
    weights: dict[str, float]
    n_fitted: int
    noise_variance: float  # the least one-step MSE of any method
    prior_error: float  # the least inflated one, autoregression aside

    @property
    def period(self) -> int:
        """That of the seasonal component, or 1 if the values showed none."""
        return self.methods[SMOOTHING].seasonality.period

    def alone(self, name: str) -> Self:
        """With all the weight on one method."""
        return self._replace(weights={name: 1.0})

    def one_step(self, history: Floats) -> Floats:
        """The prediction of each value from those before it.

        Past the fitted values, weight moves to the methods that have predicted the new ones best.
        """
        z = self.transform.apply(history)
        names, weights = self._in_use()
        predictions = np.array([self.methods[name].one_step(z) for name in names])
        new_squares = (z - predictions) ** 2
        new_squares[:, : self.n_fitted] = 0
        earlier_squares = np.c_[np.zeros(len(names)), new_squares[:, :-1]].cumsum(axis=1)
        losses = PRIOR_COUNT * self.prior_error + earlier_squares
        moving_weights = weights[:, None] * (losses.min(axis=0) / losses) ** 2
        mean = np.average(predictions, axis=0, weights=moving_weights)
        return self.transform.undo_mean(mean, self.noise_variance)

    def forecast(self, history: Floats, horizon: int, coverage: float) -> Prediction:
        z = self.transform.apply(history)
        weights, means, variances, slope = self._method_forecasts(z, horizon)
        steps = np.arange(1.0, horizon + 1)
        mean = weights @ means
        variance = weights @ (variances + (means - mean) ** 2)  # a mixture's: disagreement counts
        margins = band_margins(variance, slope * steps, steps, self.n_fitted, coverage)
        reach = np.ptp(z) * (RANGE_LEEWAY + MAX_PACE * steps / len(z))
        mean = mean.clip(z.min() - reach, z.max() + reach)
        return Prediction(
            mean=self.transform.undo_mean(mean, self.noise_variance),
            low=self.transform.undo(mean - margins.below),
            high=self.transform.undo(mean + margins.above),
        )

    def total_margins(self, history: Floats, horizon: int, coverage: float) -> Margins:
        """For the sum of the forecasts, in the series' own units (by the delta method)."""
        z = self.transform.apply(history)
        weights, means, variances, slope = self._method_forecasts(z, horizon)
        mean = weights @ means
        gradient = self.transform.derivative(self.transform.undo_mean(mean, self.noise_variance))
        own_variances = np.array([_variance_of_sum(row, gradient) for row in variances])
        disagreements = (means - mean) @ gradient
        variance = weights @ (own_variances + disagreements**2)
        trend = slope * np.arange(1, horizon + 1) @ gradient
        return band_margins(variance, trend, horizon, self.n_fitted, coverage)

    def _in_use(self) -> tuple[list[str], Floats]:
        """The names and the weights of the methods that have any."""
        names = [name for name, weight in self.weights.items() if weight > 0]
        return names, np.array([self.weights[name] for name in names])

    def _method_forecasts(self, z: Floats, horizon: int) -> MethodForecasts:
        names, weights = self._in_use()
        length = max(horizon, self.period + 1)  # the slope is taken over a whole season
        forecasts = [self.methods[name].forecast(z, length) for name in names]
        means, variances = np.stack(forecasts, axis=1)
        slopes = (means[:, self.period] - means[:, 0]) / self.period
        has_trend = [name != AUTOREGRESSION for name in names]  # its slope is part of a cycle
        slope = weights @ (slopes * has_trend)
        return MethodForecasts(weights, means[:, :horizon], variances[:, :horizon], slope)


def fit_combination(values: Floats, period: int, lags: int, is_nonnegative: bool) -> Combination:
    transform = fit_transform(values, period, is_nonnegative)
    z = transform.apply(values)
    methods = fit_methods(z, period, lags, is_intermittent(values))
    mse = _one_step_mse(methods, z, lags)
    errors = {name: methods[name].variance_inflation * mse[name] for name in mse}
    ar_error = errors.pop(AUTOREGRESSION, np.inf)
    least_error = min(errors.values())
    ar_weight = _autoregression_weight(methods[AUTOREGRESSION], least_error / ar_error, len(z))
    shares = special.softmax(-np.log(list(errors.values())))  # in proportion to 1 / error
    weights = dict(zip(errors, shares * (1 - ar_weight), strict=True))
    weights[AUTOREGRESSION] = ar_weight
    return Combination(transform, methods, weights, len(z), min(mse.values()), least_error)


def _one_step_mse(methods: dict[str, Method], z: Floats, lags: int) -> dict[str, float]:
    """Each method's mean squared error. One whose fit broke down is left out."""
    burn_in = min(max(lags, 2), len(z) // 4)  # the first predictions have no past to go on
    mse = {name: np.mean((z - m.one_step(z))[burn_in:] ** 2) for name, m in methods.items()}
    return {name: float(error) for name, error in mse.items() if np.isfinite(error)}


def _autoregression_weight(autoregression: Method, error_ratio: float, n: int) -> float:
    """It alone returns to a mean, so it takes over only if the past shows that clearly.

    `error_ratio` is the error of the best other method over its own.
    """
    extra_parameters = len(autoregression.params) - 3  # the others have about three
    log_bayes_factor = (n * np.log(error_ratio) - extra_parameters * np.log(n)) / 2  # from BIC
    # Rounded, so that a negligible weight costs no forecast.
    return special.expit(log_bayes_factor - EVEN_EVIDENCE).round(2)


def _variance_of_sum(variances: Floats, gradient: Floats) -> float:
    """Of gradient @ forecasts, for one method. A shock moves all the steps that follow it."""
    # Each step adds the square of one more impulse response to the forecast's variance.
    responses = np.sqrt(np.diff(variances, prepend=0).clip(0))
    effect_of_each_shock = np.convolve(gradient[::-1], responses)[: len(gradient)]
    return np.sum(effect_of_each_shock**2)
