"""What one setting may be, from its measured values and the user's limits."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from vsgcore.apps.geometry import decimal_step
from vsgcore.apps.prepare import EMPTY, MIN_ROWS, Number
from vsgcore.apps.reading.cells import as_text, folded
from vsgcore.apps.trials.goals import Goal
from vsgcore.arrays import Floats

DECADES = 100  # a range with this ratio of its ends is searched on a log scale
FIRST_STEPS = 20  # at least, across a range that has no measured values to set its precision


class Range(NamedTuple):
    low: float
    high: float
    step: float
    listed: Floats  # the only values allowed, if there are any

    @property
    def is_logged(self) -> bool:
        return not len(self.listed) and 0 < self.low * DECADES <= self.high

    def at(self, places: Floats) -> Floats:
        """The values at these places from 0 to 1."""
        if count := len(self.listed):
            return self.listed[(places * count).astype(int).clip(0, count - 1)]
        if self.is_logged:
            return self.low * (self.high / self.low) ** places.clip(0, 1)
        return self.low + (self.high - self.low) * places.clip(0, 1)

    def places(self, values: Floats) -> Floats:
        if (count := len(self.listed)) > 1:
            return (np.interp(values, self.listed, range(count)) + 0.5) / count
        if self.is_logged:
            return np.log(values.clip(self.low / 2) / self.low) / np.log(self.high / self.low)
        return (values - self.low) / (self.high - self.low or self.step)


def _numbers(given: Goal) -> Floats:
    return np.unique(pd.to_numeric(list(given.values), errors="coerce").astype(float))


def range_of(name: str, kind: Number, seen: Floats, given: Goal) -> Range:
    """An end that is not given is the measured one."""
    listed, asked = _numbers(given), np.array([given.low, given.high])
    if len(listed):
        if not given.low <= listed[0] <= listed[-1] <= given.high:
            raise ValueError(f"The values of {name!r} must be numbers, within any limits it has.")
        return Range(listed[0], listed[-1], decimal_step(listed, abs(listed).max()), listed)
    low, high = np.where(np.isfinite(asked), asked, np.array([kind.low, kind.high], float))
    if low > high:
        raise ValueError(
            f"{name!r} was measured from {kind.low:g} to {kind.high:g}. "
            "To go beyond that, give both limits."
        )
    span = float(kind.high) - float(kind.low)
    step = decimal_step(seen, span) if len(seen) >= MIN_ROWS else np.inf
    if np.isinf(step) or np.ceil(low / step - 1e-6) > np.floor(high / step + 1e-6):
        fine = 10 ** np.floor(np.log10((high - low) / FIRST_STEPS)) if high > low else np.inf
        step = min(decimal_step(np.array([low, high]), span), fine)
    if Range(low, high, step, listed).is_logged:
        step = min(step, 10 ** np.floor(np.log10(low)))
    inner = np.ceil(low / step - 1e-6) * step, np.floor(high / step + 1e-6) * step
    low, high = (float(f"{end:.14g}") + 0.0 for end in inner)
    return Range(low, high, step, listed)


def levels_of(name: str, known: list[str], given: Goal) -> list[str]:
    if given == Goal():
        return [level for level in known if level != EMPTY]
    spelling = {folded(level): level for level in known}
    asked = [folded(as_text(level)) for level in given.values]
    if not asked or not set(asked) <= spelling.keys():
        raise ValueError(f"{name!r} is a category: it must be among {', '.join(known)}.")
    return [spelling[level] for level in dict.fromkeys(asked)]


def inputs_from(names: list[str], asked: Mapping[str, Goal], seen: Mapping[str, Any]) -> dict:
    """The settings of a first design: as they were stated, or else as they were seen."""
    inputs = dict(seen)
    for name in names:
        given = asked.get(name, Goal())
        ends = _numbers(given) if given.values else np.array([given.low, given.high])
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
