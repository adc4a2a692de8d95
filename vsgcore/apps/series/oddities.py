"""Values that are unlike anything else in a series: an unfinished last month, or one typo."""

import numpy as np

from vsgcore.arrays import Floats

BEYOND = 3.5  # times the largest of the other jumps
SURE = 8  # times their median, which matters when there are few


def _jumps(values: Floats, period: int) -> list[Floats]:
    """How far each value is from a plain guess: the last value, and last season's same step."""
    steps = np.diff(values)
    seasonal = [steps[period:] - steps[:-period]] if 1 < period < len(steps) - 5 else []
    return [steps - np.median(steps), *seasonal]


def _stands_out(jump: float, others: Floats, level: float) -> bool:
    usual = max(BEYOND * abs(others).max(), SURE * np.median(abs(others)), 1e-9 * abs(level))
    return abs(jump) > usual


def ends_oddly(values: Floats, period: int) -> bool:
    """Whether the last value is far from the best of those guesses, and has no precedent."""
    jumps = min(_jumps(values, period), key=lambda found: abs(found[:-1]).max())
    return _stands_out(jumps[-1], jumps[:-1], values[-1])


def spike(values: Floats) -> int | None:
    """The place of a lone value that jumps out and straight back, as no other does."""
    steps = np.diff(values)
    out_and_back = np.where(
        steps[:-1] * steps[1:] < 0, np.minimum(abs(steps[:-1]), abs(steps[1:])), 0
    )
    k = int(out_and_back.argmax())
    return k + 1 if _stands_out(out_and_back[k], np.delete(steps, [k, k + 1]), values[k]) else None
