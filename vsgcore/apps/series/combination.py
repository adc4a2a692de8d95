"""The standard methods combined, on a scale that suits the series, with bands."""

import numpy as np
from scipy import special, stats

from vsgcore.apps.series.methods import AUTOREGRESSION, fit_methods
from vsgcore.arrays import Floats
from vsgcore.base import Scale

CLEARLY = 10  # the log likelihood by which the plain scale must beat the square root
LEAST_ROOT = 0.05  # of the largest, so that zeros do not decide that alone
RETURNS = 5  # the log evidence at which a series is as likely to return to its mean as not
TRUST = 4  # new values that it takes to outweigh the fit, in judging the methods
LEEWAY, PACE = 0.25, 2  # a forecast leaves the range by this share, then at this times its pace
DITHER = 1e-9  # keeps the error of a perfect fit above zero, where likelihoods break


def _suits_roots(values: Floats, period: int) -> bool:
    """Most quantities that are never negative vary more when they are larger."""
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
        self.methods, start = fit_methods(z, period, lags), min(max(lags, 2), len(z) // 4)
        errors = {
            name: method.cost * np.mean((z - method.one_step(z))[start:] ** 2)
            for name, method in self.methods.items()
        }
        cyclic = errors.pop(AUTOREGRESSION)
        errors = {name: error for name, error in errors.items() if np.isfinite(error)}
        shares = special.softmax(-np.log(list(errors.values())))  # as 1 / error
        # Autoregression alone returns to a mean. It takes over if the past shows that clearly.
        size = len(self.methods[AUTOREGRESSION].params) - 3
        self.error = min(errors.values())
        evidence = (len(z) * np.log(self.error / cyclic) - size * np.log(len(z))) / 2
        returns = special.expit(np.nan_to_num(evidence, nan=-np.inf) - RETURNS).round(2)
        self.weights = dict(zip(errors, shares * (1 - returns), strict=True))
        self.weights[AUTOREGRESSION] = returns

    def _apply(self, values: Floats) -> Floats:
        z = self.scale.apply(np.sqrt(values.clip(0)) if self.roots else values)
        return z + DITHER * np.random.default_rng(0).standard_normal(len(z))

    def _undo(self, z: Floats) -> Floats:
        values = self.scale.undo(z)
        return values.clip(0) ** 2 if self.roots else values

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
        return self._undo(np.average(steps, axis=0, weights=weights))

    def ahead(self, values: Floats, horizon: int, coverage: float, only: str = "") -> Floats:
        """Rows of forecasts, lower and upper bounds. Disagreement among the methods widens them."""
        z, used = self._apply(values), self._used(only)
        means, variances = np.transpose(
            [self.methods[k].ahead(z, horizon) for k in used], (1, 0, 2)
        )
        mean = np.average(means, axis=0, weights=list(used.values()))
        variance = np.average(variances + (means - mean) ** 2, axis=0, weights=list(used.values()))
        steps = np.arange(1, horizon + 1)
        variance *= 1 + np.minimum(steps + 2, self.n) / self.n  # for the parameters' own errors
        margin = stats.t.ppf((1 + coverage) / 2, self.n - 4) * np.sqrt(variance)
        reach = np.ptp(z) * (LEEWAY + PACE * steps / len(z))
        mean = mean.clip(z.min() - reach, z.max() + reach)
        return self._undo(np.array([mean, mean - margin, mean + margin]))
