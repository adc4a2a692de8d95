"""What the user says of each column. Its role decides whether that is a hope or a constraint."""

import re
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype, is_timedelta64_dtype

from vsgcore.apps.reading.columns import find_column
from vsgcore.wording import exact

DIRECTIONS = {"max": 1, "min": -1, "learn": 0}
_NUMBER, _SIGN = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", r"\s*([<>]=?|[≤≥])\s*"
_VERB = re.compile(r"(max|min|learn)\w*\s+(.+)", re.IGNORECASE)
_RANGE = re.compile(rf"(?:({_NUMBER}){_SIGN})?(.+?)(?:{_SIGN}({_NUMBER}))?")
_EQUALS = re.compile(r"(.+?)\s*(?<![<>])==?\s*([^=]+)")


class Goal(NamedTuple):
    direction: int = 0  # 1 for more, -1 for less
    low: float = -np.inf
    high: float = np.inf
    values: tuple[Any, ...] = ()  # the only ones allowed

    @property
    def has_limits(self) -> bool:
        return bool(np.isfinite([self.low, self.high]).any())

    def in_words(self, name: str) -> str:
        ends = [("at least", self.low), ("at most", self.high)]
        parts = [f"{words} {exact(end)}" for words, end in ends if np.isfinite(end)]
        if self.direction:
            parts.insert(0, f"as {'high' if self.direction > 0 else 'low'} as possible")
        return f"{name} {' and '.join(parts)}" if parts else f"to learn about {name}"


Statement = tuple[str, Goal]


def _as_goal(table: pd.DataFrame, name: str, given: Any) -> Goal:
    if given is None or (isinstance(given, str) and given in DIRECTIONS):
        return Goal(DIRECTIONS[given or "learn"])
    is_number = is_numeric_dtype(table[name]) or is_timedelta64_dtype(table[name])
    if isinstance(given, Real) or not is_number:
        return Goal(values=tuple(np.atleast_1d(np.array(given, dtype=object))))
    is_pair = isinstance(given, tuple | list) and len(given) == 2
    if is_pair and all(end is None or isinstance(end, Real) for end in given):
        low, high = given
        return Goal(0, -np.inf if low is None else low, np.inf if high is None else high)
    raise ValueError(f"{name!r} must be 'max', 'min', a number or (low, high); got {given!r}.")


def given_as(mapping: Mapping[str, Any] | None, table: pd.DataFrame) -> list[Statement]:
    found = {find_column(table, str(name)): given for name, given in (mapping or {}).items()}
    return [(name, _as_goal(table, name, given)) for name, given in found.items()]


def _sentence(text: str, table: pd.DataFrame) -> Statement:
    """A column's own name may hold a sign, or begin with a verb."""
    verb = _VERB.fullmatch(text)
    if verb and verb[2].casefold() in table.columns.str.casefold():
        return find_column(table, verb[2]), Goal(DIRECTIONS[verb[1].lower()])
    if (parts := _RANGE.fullmatch(text)) and (parts[1] or parts[5]):
        left, before, name, after, right = parts.groups()
        lows, highs = [-np.inf], [np.inf]
        if left:
            (lows if before[0] in "<≤" else highs).append(float(left))
        if right:
            (highs if after[0] in "<≤" else lows).append(float(right))
        return find_column(table, name), Goal(0, max(lows), min(highs))
    if equals := _EQUALS.fullmatch(text):
        values = tuple(value.strip() for value in equals[2].split(","))
        return find_column(table, equals[1]), Goal(values=values)
    if verb:
        return find_column(table, verb[2]), Goal(DIRECTIONS[verb[1].lower()])
    raise ValueError(
        f"Cannot read {text!r}. Write 'max yield', 'cost <= 5', '60 <= hardness <= 75' or "
        "'resin = A, B'."
    )


def parsed(text: str, table: pd.DataFrame) -> list[Statement]:
    """From sentences separated by semicolons."""
    return [_sentence(part.strip(), table) for part in text.split(";") if part.strip()]


def combined(statements: Iterable[Statement]) -> dict[str, Goal]:
    """Statements on one column add up."""
    goals: dict[str, Goal] = {}
    for name, new in statements:
        old = goals.get(name, Goal())
        low, high = max(old.low, new.low), min(old.high, new.high)
        if old.direction * new.direction < 0:
            raise ValueError(f"The goals for {name!r} contradict each other: both max and min.")
        if not low <= high:
            raise ValueError(
                f"The limits of {name!r} contradict each other: at least {low:g}, at most {high:g}."
            )
        goals[name] = Goal(old.direction or new.direction, low, high, new.values or old.values)
    return goals
