"""The size limit, and checks that refuse a bad parameter by name."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

MAX_ROWS = 50_000
MAX_INPUTS = 200


def check_size(n_rows: int, n_inputs: int) -> None:
    """Refuse a table that is past the limit."""
    if n_rows > MAX_ROWS or n_inputs > MAX_INPUTS:
        raise ValueError(
            f"The data has {n_rows:,} rows and {n_inputs:,} inputs; "
            f"the limit is {MAX_ROWS:,} rows and {MAX_INPUTS} inputs."
        )


def check_whole(name: str, value: object, low: int = 1, high: float = math.inf) -> None:
    """Refuse anything but a whole number from `low` to `high`."""
    if not (isinstance(value, Integral) and _is_between(value, low, high)):
        raise ValueError(f"{name} must be a whole number {_range(low, high)}; got {value!r}.")


def check_real(name: str, value: object, low: float = 0, high: float = math.inf) -> None:
    """Refuse anything but a finite number from `low` to `high`."""
    if not (isinstance(value, Real) and _is_between(value, low, high)):
        raise ValueError(f"{name} must be a finite number {_range(low, high)}; got {value!r}.")


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    """Refuse anything but one of the choices."""
    if value not in list(choices):  # a list, since a dict would fail on an unhashable value
        allowed = ", ".join(repr(choice) for choice in choices)
        raise ValueError(f"{name} must be one of {allowed}; got {value!r}.")


def _is_between(number: Any, low: float, high: float) -> bool:
    if isinstance(number, bool):  # Python counts True as 1, but no user means that
        return False
    return math.isfinite(number) and low <= number <= high


def _range(low: float, high: float) -> str:
    if high == math.inf:
        return f"of at least {low:g}"
    return f"from {low:g} to {high:g}"
