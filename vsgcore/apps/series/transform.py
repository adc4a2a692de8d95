"""The scale on which a series is modelled: standardised values, or standardised square roots."""

from typing import NamedTuple

import numpy as np

from vsgcore.apps.series.outliers import is_intermittent
from vsgcore.arrays import Floats
from vsgcore.scaling import Scale

# Rules of thumb. Two more tests for the roots were dropped: M3 and Tourism did not miss them.
PLAIN_MARGIN = 10  # the log likelihood by which the plain scale must beat the square root
MIN_ROOT = 0.05  # of the largest root, so that zeros alone do not decide that

DITHER = 1e-9  # keeps the error of a perfect fit above zero, where likelihoods break


class Transform(NamedTuple):
    takes_roots: bool
    scale: Scale

    def apply(self, values: Floats) -> Floats:
        if self.takes_roots:
            values = np.sqrt(values.clip(0))
        dither = DITHER * np.random.default_rng(0).standard_normal(len(values))
        return self.scale.apply(values) + dither

    def undo(self, z: Floats) -> Floats:
        """For a quantile, such as the end of a band."""
        values = self.scale.undo(z)
        return values.clip(0) ** 2 if self.takes_roots else values

    def undo_mean(self, z: Floats, variance: float) -> Floats:
        """For a mean. That of a square is the square of the mean, plus the variance."""
        values = self.undo(z)
        if not self.takes_roots:
            return values
        return np.where(values > 0, values + variance * self.scale.spread**2, 0)

    def derivative(self, values: Floats) -> Floats:
        """By how much each of these values changes with its z."""
        slopes = np.full(len(values), self.scale.spread)
        return slopes * (2 * np.sqrt(values)) if self.takes_roots else slopes


def fit_transform(values: Floats, period: int, is_nonnegative: bool) -> Transform:
    """Most quantities that cannot be negative vary more when larger, and roots even that out."""
    takes_roots = (
        is_nonnegative
        and not is_intermittent(values)
        and _plain_advantage(values, period) < PLAIN_MARGIN
    )
    return Transform(takes_roots, Scale.to_standard(np.sqrt(values) if takes_roots else values))


def _plain_advantage(values: Floats, period: int) -> float:
    """The log likelihood of a seasonal random walk in the values, less that of one in the roots."""
    plain = values / (values.max() or 1)
    roots = np.sqrt(plain)
    lag = period if 2 * period <= len(values) else 1
    plain_sd = np.std(plain[lag:] - plain[:-lag]) + DITHER
    root_sd = np.std(roots[lag:] - roots[:-lag]) + DITHER
    jacobian = 2 * roots.clip(MIN_ROOT)  # as in the choice of a Box-Cox power
    return float(np.log(jacobian * root_sd / plain_sd).sum())
