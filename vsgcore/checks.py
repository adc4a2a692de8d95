"""The size limit, and checks that refuse a bad setting by name."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

MAX_ROWS = 50_000
MAX_INPUTS = 200


def check_size(n_rows: int, n_inputs: int) -> None:
    if n_rows > MAX_ROWS or n_inputs > MAX_INPUTS:
        raise ValueError(
            f"The data has {n_rows:,} rows and {n_inputs:,} inputs; "
            f"the limit is {MAX_ROWS:,} rows and {MAX_INPUTS} inputs."
        )


def check_whole(name: str, value: Any, low: int = 1, high: float = math.inf) -> None:
    _check_number(name, value, Integral, "a whole number", low, high)


def check_real(name: str, value: Any, low: float = 0, high: float = math.inf) -> None:
    _check_number(name, value, Real, "a finite number", low, high)


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r}.")


def _check_number(name: str, value: Any, kind: Any, noun: str, low: float, high: float) -> None:
    is_number = isinstance(value, kind) and not isinstance(value, bool)
    if not (is_number and math.isfinite(value) and low <= value <= high):
        bounds = f"of at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise ValueError(f"{name} must be {noun} {bounds}; got {value!r}.")
