"""Local corrections, so that the intervals reach every measurement that the processes saw.

An unexpected result may be a mistake, or a real and narrow effect. So a bump at its setting takes
sampled functions through it: all of them if it is known to be real, and otherwise just enough to
stretch the interval that far, which leaves the prediction alone. This is a repair after sampling,
and no part of the posterior.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from vsgcore.arrays import Floats
from vsgcore.bayes.outliers import standardised_distances
from vsgcore.scaling import Scale

# A setting's mean result is unexpected if it lies in the model's two tails of this total
# probability. A convention.
TAIL_PROBABILITY = 0.01

# Odd repeats inflate the noise, and so can hide inside those tails. A real result is therefore
# unexpected too if its residual is this many times the usual one. By judgement.
RESIDUAL_RATIO = 8

# The share of the functions that follow a lone value. It is above the 5% in one tail of a 90%
# interval, so the interval reaches the value, and below the 20% that `estimator.TRIM` leaves out of
# a prediction.
LONE_VALUE_SHARE = 0.18


class Bumps(NamedTuple):
    """Each has its full height at its own setting, and none at the distance of the next one."""

    scale: Scale  # standardises the inputs
    centres: Floats  # (bumps, inputs), standardised
    radii: Floats
    heights: Floats  # (bumps, functions)

    def at(self, X: Floats) -> Floats:
        """What to add to each function: shape (rows, functions)."""
        squared_distances = cdist(self.scale.apply(X), self.centres, "sqeuclidean")
        biweight = (1 - squared_distances / self.radii**2).clip(0) ** 2
        return biweight @ self.heights


def fit_bumps(
    X: Floats,
    y: Floats,
    samples: Floats,
    noise: Floats,
    is_suspect: np.ndarray,
    known_real: np.ndarray,
    rng: np.random.Generator,
) -> Bumps:
    """A bump for each setting whose results the model does not expect.

    `samples` has each function's output at each row, and `noise` has a draw of noise for each.
    """
    # Group the repeats of each setting. A suspect row is a group of its own.
    distances = standardised_distances(X)
    same_group = (distances == 0) & ~is_suspect & ~is_suspect[:, None]
    np.fill_diagonal(same_group, True)
    group_size = same_group.sum(axis=1)
    is_first_of_group = same_group.argmax(axis=1) == np.arange(len(y))
    is_real = (group_size > 1) | known_real

    # Compare each group's mean with the model's distribution for a mean of that many.
    measured = same_group @ y / group_size
    possible = samples + noise / np.sqrt(group_size)[:, None]
    low, high = np.quantile(possible, [TAIL_PROBABILITY / 2, 1 - TAIL_PROBABILITY / 2], axis=1)
    is_in_tails = (measured < low) | (measured > high)

    # Compare its residual with the scatter of its repeats, and with the typical residual.
    expected = np.median(samples, axis=1)
    residuals = measured - expected
    within_group = same_group @ abs(y - measured) / group_size
    usual = np.maximum(within_group, np.median(abs(y - expected)))
    stands_out = abs(residuals) > RESIDUAL_RATIO * usual

    has_bump = is_first_of_group & (is_suspect | is_in_tails | (is_real & stands_out))

    # For each bump, choose at random the functions that follow it.
    shares = np.where(is_real, 1.0, LONE_VALUE_SHARE)[has_bump]
    levels = np.tile(np.linspace(0, 1, samples.shape[1]), (has_bump.sum(), 1))
    follows = rng.permuted(levels, axis=1) <= shares[:, None]
    heights = residuals[has_bump, None] * follows

    to_next_setting = np.where(distances > 0, distances, np.inf).min(axis=1)
    scale = Scale.to_standard(X)
    return Bumps(scale, scale.apply(X[has_bump]), to_next_setting[has_bump], heights)
