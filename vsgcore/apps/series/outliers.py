"""Values unlike any other in a series: a lone spike, or a jump in the last value.

A last jump may be a level shift, an unfinished month or a typo. Only later values can tell.
"""

from typing import NamedTuple

import numpy as np

from vsgcore.apps.series.season import interpolate_seasonally
from vsgcore.arrays import Floats

# Rules of thumb: no benchmark is known to have set them.
SPIKE_RATIO = 3.5  # a spike is this many times the largest of the other changes
JUMP_RATIO = 1.5  # and so is a jump in the last value
MEDIAN_RATIO = 8  # both are this many times the median change, which matters if there are few
TYPO_RATIO = 5  # a last value this many times the largest before it is taken for a typo
MIN_ZEROS = 0.2  # the share of zeros above which a series may be intermittent


class CleanSeries(NamedTuple):
    values: Floats  # with a spike replaced, and without a last value that jumped
    outliers: list[int]  # the positions of those two
    ends_in_jump: bool


def remove_outliers(values: Floats, period: int) -> CleanSeries:
    if is_intermittent(values):  # then no sale is an outlier
        return CleanSeries(values, [], ends_in_jump=False)
    outliers = []
    spike = _find_spike(values)
    if spike is not None:
        outliers.append(spike)
        values = values.copy()
        values[spike] = np.nan
        values = interpolate_seasonally(values, period)
    if _ends_in_jump(values, period):
        return CleanSeries(values[:-1], [*outliers, len(values) - 1], ends_in_jump=True)
    return CleanSeries(values, outliers, ends_in_jump=False)


def is_intermittent(values: Floats) -> bool:
    """Whether it is zero on and off, as demand for spare parts is."""
    if np.mean(values == 0) <= MIN_ZEROS:
        return False
    # Zeros before a launch are not on and off. This asks for an autocorrelation below 0.75.
    return bool(2 * np.diff(values).var() > values.var())


def ends_in_typo(values: Floats) -> bool:
    """Whether the last value is as large as an extra digit would make it."""
    return bool(abs(values[-1]) > TYPO_RATIO * abs(values[:-1]).max())


def _find_spike(values: Floats) -> int | None:
    """The position of a lone value that jumps out and straight back, as no other does."""
    changes = np.diff(values)
    into = changes[:-1]
    out_of = changes[1:]
    heights = np.where(into * out_of < 0, np.minimum(abs(into), abs(out_of)), 0)
    k = int(heights.argmax())
    other_changes = np.delete(changes, [k, k + 1])
    if _stands_out(heights[k], other_changes, SPIKE_RATIO, level=values[k]):
        return k + 1
    return None


def _ends_in_jump(values: Floats, period: int) -> bool:
    """Whether the better of two naive forecasts misses the last value as it never did before."""
    changes = np.diff(values)
    candidates = [changes - np.median(changes)]  # the errors of a random walk with drift
    if 1 < period < len(changes) - 5:
        candidates.append(changes[period:] - changes[:-period])  # and of last season's change
    errors = min(candidates, key=lambda errors: abs(errors[:-1]).max())
    return _stands_out(errors[-1], errors[:-1], JUMP_RATIO, level=values[-1])


def _stands_out(change: float, others: Floats, ratio: float, level: float) -> bool:
    sizes = abs(others)
    rounding_error = 1e-9 * abs(level)
    threshold = max(ratio * sizes.max(), MEDIAN_RATIO * np.median(sizes), rounding_error)
    return bool(abs(change) > threshold)
