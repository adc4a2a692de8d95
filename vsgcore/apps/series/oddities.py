"""Values that are unlike anything else in a series: an unfinished last month, or one typo."""

import numpy as np

from vsgcore.apps.series.season import interpolate
from vsgcore.arrays import Floats

SPIKE, JUMP = 3.5, 1.5  # times the largest of the other jumps: for a lone value, and for the last
SURE = 8  # times their median, which matters when there are few
TYPO = 5  # times the largest earlier value
IDLE = 0.2  # the share of zeros above which a series is intermittent


def is_intermittent(values: Floats) -> bool:
    """Whether it is zero on and off, as demand for spare parts is. Then no sale is odd."""
    shares = values / (abs(values).max() or 1)
    return bool(np.mean(values == 0) > IDLE and 2 * np.diff(shares).var() > shares.var())


def _jumps(values: Floats, period: int) -> list[Floats]:
    """How far each value is from a plain guess: the last value, and last season's same step."""
    steps = np.diff(values)
    seasonal = [steps[period:] - steps[:-period]] if 1 < period < len(steps) - 5 else []
    return [steps - np.median(steps), *seasonal]


def _stands_out(jump: float, others: Floats, level: float, beyond: float) -> bool:
    usual = max(beyond * abs(others).max(), SURE * np.median(abs(others)), 1e-9 * abs(level))
    return abs(jump) > usual


def ends_oddly(values: Floats, period: int) -> bool:
    """Whether the last value is far from the best of those guesses, and has no precedent."""
    jumps = min(_jumps(values, period), key=lambda found: abs(found[:-1]).max())
    return _stands_out(jumps[-1], jumps[:-1], values[-1], JUMP)


def ends_in_a_typo(values: Floats) -> bool:
    """Whether a last jump is as large as a slipped digit."""
    return bool(abs(values[-1]) > TYPO * abs(values[:-1]).max())


def spike(values: Floats) -> int | None:
    """The place of a lone value that jumps out and straight back, as no other does."""
    steps = np.diff(values)
    before, after = steps[:-1], steps[1:]
    out_and_back = np.where(before * after < 0, np.minimum(abs(before), abs(after)), 0)
    k = int(out_and_back.argmax())
    others = np.delete(steps, [k, k + 1])
    return k + 1 if _stands_out(out_and_back[k], others, values[k], SPIKE) else None


def steadied(values: Floats, period: int) -> tuple[Floats, list[int]]:
    """The values with a lone spike bridged and an odd last one cut off, and their places."""
    values = values.copy()
    odd: list[int] = []
    if is_intermittent(values):
        return values, odd
    if (k := spike(values)) is not None:
        values[k] = np.nan
        values, odd = interpolate(values, period), [k]
    if ends_oddly(values, period):
        return values[:-1], [*odd, len(values) - 1]
    return values, odd
