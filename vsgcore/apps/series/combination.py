"""The standard methods combined, on a scale that suits the series, with bands."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

from vsgcore.apps.series.methods import AUTOREGRESSION, SMOOTHING, fit_methods
from vsgcore.apps.series.oddities import is_intermittent
from vsgcore.arrays import Floats
from vsgcore.scaling import Scale

CLEARLY = 10  # the log likelihood by which the plain scale must beat the square root
LEAST_ROOT = 0.05  # of the largest, so that zeros do not decide that alone
RETURNS = 5  # the log evidence at which a series is as likely to return to its mean as not
TRUST = 4  # new values that it takes to outweigh the fit, in judging the methods
LEEWAY, PACE = 0.25, 2  # a forecast leaves the range by this share, then at this times its pace
SLOWING, QUICKENING = 1.5, 0.75  # standard deviations of a change of trend, in shares of it
DITHER = 1e-9  # keeps the error of a perfect fit above zero, where likelihoods break


def _suits_roots(values: Floats, period: int) -> bool:
    """Most quantities that are never negative vary more when they are larger."""
    if is_intermittent(values):
        return False
    shares = values / (values.max() or 1)
    roots = np.sqrt(shares)
    lag = period if 2 * period <= len(values) else 1
    plain, rooted = (np.std(v[lag:] - v[:-lag]) + DITHER for v in (shares, roots))
    return bool(np.log(2 * roots.clip(LEAST_ROOT) * rooted / plain).sum() < CLEARLY)


class Combination:
    """`weights` gives each method's share, by name."""

    def __init__(self, values: Floats, period: int, lags: int, floor: float) -> None:
        self.roots, self.n = floor >= 0 and _suits_roots(values, period), len(values)
        self.scale = Scale.to_standard(np.sqrt(values) if self.roots else values)
        z = self._apply(values)
        self.methods = fit_methods(z, period, lags, is_intermittent(values))
        start = min(max(lags, 2), len(z) // 4)
        squares = {k: np.mean((z - m.one_step(z))[start:] ** 2) for k, m in self.methods.items()}
        errors = {k: self.methods[k].cost * e for k, e in squares.items() if np.isfinite(e)}
        cyclic = errors.pop(AUTOREGRESSION, np.inf)
        # Autoregression alone returns to a mean. It takes over if the past shows that clearly.
        size = len(self.methods[AUTOREGRESSION].params) - 3
        self.error = min(errors.values())
        evidence = (len(z) * np.log(self.error / cyclic) - size * np.log(len(z))) / 2
        returns = special.expit(np.nan_to_num(evidence, nan=-np.inf) - RETURNS).round(2)
        shares = special.softmax(-np.log(list(errors.values())))  # as 1 / error
        self.weights = dict(zip(errors, shares * (1 - returns), strict=True))
        self.weights[AUTOREGRESSION] = returns
        self.noise = np.nanmin(list(squares.values())) * self.scale.spread**2
        self.season = self.methods[SMOOTHING].period

    def _apply(self, values: Floats) -> Floats:
        z = self.scale.apply(np.sqrt(values.clip(0)) if self.roots else values)
        return z + DITHER * np.random.default_rng(0).standard_normal(len(z))

    def _undo(self, z: Floats) -> Floats:
        values = self.scale.undo(z)
        return values.clip(0) ** 2 if self.roots else values

    def _expected(self, z: Floats) -> Floats:
        """The mean of a square is the square of the mean plus the variance, so forecasts add up."""
        values = self._undo(z)
        return np.where(values > 0, values + self.noise, 0) if self.roots else values

    def _used(self, only: str) -> dict[str, float]:
        return {only: 1.0} if only else {k: w for k, w in self.weights.items() if w > 0}

    def one_step(self, values: Floats) -> Floats:
        """The prediction of each value from those before it.

        Past the fitted values, weight moves to the methods that have predicted the new ones best.
        """
        z, used = self._apply(values), self._used("")
        steps = np.array([self.methods[name].one_step(z) for name in used])
        squares = np.where(np.arange(len(z)) >= self.n, (z - steps) ** 2, 0)
        record = TRUST * self.error + np.c_[np.zeros(len(used)), squares[:, :-1]].cumsum(axis=1)
        weights = np.c_[list(used.values())] * (record.min(axis=0) / record) ** 2
        return self._expected(np.average(steps, axis=0, weights=weights))

    def _moments(
        self, values: Floats, horizon: int, only: str
    ) -> tuple[Floats, Floats, Floats, float]:
        """Each method's weight, its row of means and of variances, and their trend per step."""
        z, used = self._apply(values), self._used(only)
        length = max(horizon, self.season + 1)
        means, variances = np.stack([self.methods[k].ahead(z, length) for k in used], axis=1)
        weights = np.array(list(used.values()))
        slopes = (means[:, self.season] - means[:, 0]) / self.season
        has_trend = [name != AUTOREGRESSION for name in used]
        return weights, means[:, :horizon], variances[:, :horizon], weights @ (slopes * has_trend)

    def _margins(self, variance: Floats, steps: ArrayLike, trend: Any, coverage: float) -> Floats:
        """How far a band reaches below and above a forecast, to which a trend has added `trend`."""
        variance = variance * (1 + np.minimum(np.add(steps, 2), self.n) / self.n)
        quantile = (1 + coverage) / 2
        noise = stats.t.ppf(quantile, self.n - 4) * np.sqrt(variance)
        # A split normal, as in a fan chart: the longer tail lies against the trend.
        below = np.where(trend > 0, SLOWING, QUICKENING) * trend
        above = np.where(trend > 0, QUICKENING, SLOWING) * trend
        return np.hypot(noise, stats.norm.ppf(quantile) * np.array([below, above]))

    def ahead(self, values: Floats, horizon: int, coverage: float, only: str = "") -> Floats:
        """Rows of forecasts, lower and upper bounds. Disagreement among the methods widens them."""
        weights, means, variances, slope = self._moments(values, horizon, only)
        mean, steps = weights @ means, np.arange(1, horizon + 1)
        variance = weights @ (variances + (means - mean) ** 2)
        below, above = self._margins(variance, steps, slope * steps, coverage)
        z = self._apply(values)
        reach = np.ptp(z) * (LEEWAY + PACE * steps / len(z))
        mean = mean.clip(z.min() - reach, z.max() + reach)
        return np.array([self._expected(mean), self._undo(mean - below), self._undo(mean + above)])

    def total_margins(self, values: Floats, horizon: int, coverage: float) -> Floats:
        """The same for the forecasts' sum. One shock moves all the steps that follow it."""
        weights, means, variances, slope = self._moments(values, horizon, "")
        mean, slopes = weights @ means, np.full(horizon, self.scale.spread)
        if self.roots:
            slopes *= 2 * np.sqrt(self._expected(mean))
        responses = np.sqrt(np.diff(variances, prepend=0).clip(0))
        shocks = np.array([np.convolve(slopes[::-1], row)[:horizon] for row in responses])
        variance = weights @ (np.sum(shocks**2, axis=1) + ((means - mean) @ slopes) ** 2)
        trend = slope * np.arange(1, horizon + 1) @ slopes
        return self._margins(variance, horizon, trend, coverage)
