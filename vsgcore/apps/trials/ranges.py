"""What one setting may be, from its measured values and the user's limits."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from vsgcore.apps.geometry import decimal_step
from vsgcore.apps.reading.cells import as_text
from vsgcore.apps.table_data import EMPTY, MIN_ROWS, Number
from vsgcore.apps.trials.goals import Goal, same_values
from vsgcore.arrays import Floats

# A range with this ratio of its ends is searched on a log scale. A convention.
LOG_RATIO = 100
# At least so many steps cross a range that has no measured values to set its precision. Not tuned.
MIN_STEPS = 20
_ROUNDING = 1e-6  # of a step: a number this near to a multiple of the step is one


class Range(NamedTuple):
    """The multiples of `step` from `low` to `high`, or else the `listed` values."""

    low: float
    high: float
    step: float
    listed: Floats  # the only values allowed, if there are any
    is_logged: bool = False

    @property
    def is_free(self) -> bool:
        """Whether it is neither held at one value nor kept to a list."""
        return self.high > self.low and not len(self.listed)

    def from_unit(self, places: Floats) -> Floats:
        """The values at these places from 0 to 1. Each listed value has an equal share."""
        if count := len(self.listed):
            return self.listed[(places * count).astype(int).clip(0, count - 1)]
        if self.is_logged:
            return self.low * (self.high / self.low) ** places.clip(0, 1)
        return self.low + (self.high - self.low) * places.clip(0, 1)

    def to_unit(self, values: Floats) -> Floats:
        """The places of these values. One that is out of range has a place of its own."""
        span = self.high - self.low
        if (count := len(self.listed)) > 1:
            beyond = (values - values.clip(self.low, self.high)) / span
            return (np.interp(values, self.listed, range(count)) + 0.5) / count + beyond
        if self.is_logged:
            positive = values.clip(self.low / 2)  # a run at 0 has no logarithm
            return np.log(positive / self.low) / np.log(self.high / self.low)
        return (values - self.low) / (span or self.step)

    def indices_between(self, low: Floats, high: Floats) -> tuple[Floats, Floats]:
        """For each pair of ends: the index of the first value between them, and how many are."""
        if len(self.listed):
            first = np.searchsorted(self.listed, low).astype(float)
            stop = np.searchsorted(self.listed, high, side="right").astype(float)
        else:
            first = np.ceil(np.maximum(low, self.low) / self.step - _ROUNDING)
            stop = np.floor(np.minimum(high, self.high) / self.step + _ROUNDING) + 1
        return first, (stop - first).clip(0)

    def at_indices(self, indices: Floats) -> Floats:
        return self.listed[indices.astype(int)] if len(self.listed) else indices * self.step


def _listed_numbers(given: Goal) -> Floats:
    """In order. A value that is no number gives NaN."""
    return np.unique(pd.to_numeric(list(given.values), errors="coerce").astype(float))


def _inner_ends(limits: Goal, step: float) -> tuple[float, float]:
    """The least and the greatest multiple of the step that the limits admit."""
    first = np.ceil(limits.low / step + (_ROUNDING if limits.excludes_low else -_ROUNDING))
    last = np.floor(limits.high / step + (-_ROUNDING if limits.excludes_high else _ROUNDING))
    # Written out, 3 * 0.1 is 0.3; and adding 0.0 turns -0.0 into 0.0.
    return float(f"{first * step:.14g}") + 0.0, float(f"{last * step:.14g}") + 0.0


def _step(limits: Goal, seen: Floats, span: float) -> float:
    """The last decimal place of the measured values, if the limits leave room for that."""
    if len(seen) >= MIN_ROWS:
        step = decimal_step(seen, span)
        low, high = _inner_ends(limits, step)
        if low <= high:
            return step
    step = decimal_step(np.array([limits.low, limits.high]), span)
    if limits.high == limits.low:
        return step
    return min(step, 10 ** np.floor(np.log10((limits.high - limits.low) / MIN_STEPS)))


def _spans_decades(low: float, high: float) -> bool:
    return 0 < low * LOG_RATIO <= high


def range_of(name: str, kind: Number, seen: Floats, given: Goal, extra_digits: int = 0) -> Range:
    """An end that is not given is the measured one."""
    if given.values:
        listed = _listed_numbers(given)
        if np.isnan(listed).any():
            raise ValueError(f"The values of {name!r} must be numbers.")
        return Range(listed[0], listed[-1], decimal_step(listed, abs(listed).max()), listed)

    low = given.low if np.isfinite(given.low) else float(kind.low)
    high = given.high if np.isfinite(given.high) else float(kind.high)
    limits = given._replace(low=low, high=high)
    if not (low < high or limits.admits(low)):
        raise ValueError(
            f"{name!r} was measured from {kind.low:g} to {kind.high:g}. "
            "To go beyond that, give both limits."
        )
    step = _step(limits, seen, span=float(kind.high) - float(kind.low))
    if _spans_decades(low, high):
        step = min(step, 10 ** np.floor(np.log10(low)))
    step /= 10**extra_digits
    # The scale does not depend on strictness: 0 < A <= 200 starts at 1, and is still linear.
    is_logged = _spans_decades(*_inner_ends(Goal(low=low, high=high), step))
    return Range(*_inner_ends(limits, step), step, np.array([]), is_logged)


def levels_of(name: str, known: list[str], given: Goal) -> list[str]:
    """The levels that a category may have, in the table's own spelling."""
    if given == Goal():
        return [level for level in known if level != EMPTY]
    matches = [same_values(value, known) for value in given.values]
    if not (matches and all(matches)):
        raise ValueError(f"{name!r} is a category: it must be among {', '.join(known)}.")
    return list(dict.fromkeys(level for levels in matches for level in levels))


def stated_inputs(names: list[str], asked: Mapping[str, Goal], seen: Mapping[str, Any]) -> dict:
    """The settings of a first design: as they were stated, or else as they were seen."""
    inputs = dict(seen)
    for name in names:
        given = asked.get(name, Goal())
        ends = _listed_numbers(given) if given.values else np.array([given.low, given.high])
        if np.isnan(ends).any():
            inputs[name] = [as_text(level) for level in given.values]
        elif np.isfinite(ends).all():
            inputs[name] = Number(ends.mean(), ends[0], ends[-1])
        elif name not in seen:
            raise ValueError(
                f"With fewer than {MIN_ROWS} results, each setting needs its range or its values, "
                f"and {name!r} has neither. Give them in --limit, or name it in --ignore."
            )
    if not inputs:
        raise ValueError("The table has no setting. Put the settings left of the results.")
    return {name: inputs[name] for name in names}
