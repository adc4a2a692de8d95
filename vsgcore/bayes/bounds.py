"""The range that a quantity can take: given by the user, or guessed from its values and name."""

import re
from numbers import Real
from typing import Any

import numpy as np

from vsgcore.arrays import Floats

Bounds = tuple[float, float]  # (low, high); an open end is infinite

_PERCENT = re.compile(r"%|percent|prozent|\bpct\b|퍼센트", re.IGNORECASE)


def natural_bounds(y: Floats, name: Any = "") -> Bounds:
    """Zero if no value is negative; and 100 if the name says percent, and no value is above."""
    if y.min() < 0:
        return -np.inf, np.inf
    if y.max() <= 100 and _PERCENT.search(str(name)):
        return 0.0, 100.0
    return 0.0, np.inf


def bounds_of(given: Any, y: Floats, name: Any = "") -> Bounds:
    """From an estimator's `bounds`: "auto", or (low, high) with None for no end."""
    match given:
        case str("auto"):
            return natural_bounds(y, name)
        case [Real() | None as floor, Real() | None as ceiling]:
            low = -np.inf if floor is None else float(floor)
            high = np.inf if ceiling is None else float(ceiling)
            if low <= y.min() and y.max() <= high:
                return low, high
            span = f"{y.min():g} to {y.max():g}"
            raise ValueError(f"bounds are {low:g} to {high:g}, but the values span {span}.")
    raise ValueError(f"bounds must be 'auto' or (low, high); got {given!r}.")
