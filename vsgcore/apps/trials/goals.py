"""What the user says of each column. Its role decides whether that is a hope or a constraint."""

import re
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from vsgcore.apps.reading.columns import base_name, find_column
from vsgcore.wording import format_exact

DIRECTIONS = {"max": 1, "min": -1, "learn": 0}
_NUMBER, _SIGN = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", r"\s*([<>]=?|[≤≥])\s*"
_VERB = re.compile(r"(max|min|learn)\w*\s+(.+)", re.IGNORECASE)
_RANGE = re.compile(rf"(?:({_NUMBER}){_SIGN})?(.+?)(?:{_SIGN}({_NUMBER}))?")
_PLUS = re.compile(r"\s*\+\s*|\s+(?=-\s)")
_TIMES = re.compile(r"(-\s+)?(?:([\d.]+)\s*[*×]\s*)?(.+)")
_EQUALS = re.compile(r"(.+?)\s*(?<![<>])==?\s*([^=]+)")


class Goal(NamedTuple):
    direction: int = 0  # 1 for more, -1 for less
    low: float = -np.inf
    high: float = np.inf
    values: tuple[Any, ...] = ()  # the only ones allowed
    weights: tuple[tuple[str, float], ...] = ()  # of the settings, if this limits their sum

    @property
    def level(self) -> Any:
        """The one that a pass-or-fail result must have."""
        return self.values[0] if self.values else None

    @property
    def has_limits(self) -> bool:
        return bool(np.isfinite([self.low, self.high]).any())

    def in_words(self, name: str) -> str:
        ends = [("at least", self.low), ("at most", self.high)]
        parts = [f"{words} {format_exact(end)}" for words, end in ends if np.isfinite(end)]
        if self.low == self.high:
            parts = [f"equal to {format_exact(self.low)}"]
        if self.direction:
            parts.insert(0, f"as {'high' if self.direction > 0 else 'low'} as possible")
        return f"{name} {' and '.join(parts)}" if parts else f"to learn about {name}"


Statement = tuple[str, Goal]


def _as_goal(name: str, given: Any) -> Goal:
    """A tuple is a range, and a list has the only values allowed."""
    if given is None or (isinstance(given, str) and given in DIRECTIONS):
        return Goal(DIRECTIONS[given or "learn"])
    values = tuple(np.atleast_1d(np.array(given, dtype=object)))
    is_range = isinstance(given, tuple) and not any(isinstance(end, str) for end in given)
    has_ends = len(values) == 2 and all(end is None or isinstance(end, Real) for end in values)
    if not values or (is_range and not has_ends):
        raise ValueError(f"{name!r} must be 'max', 'min', a value, a list or (low, high).")
    if is_range:
        low, high = values
        return Goal(0, -np.inf if low is None else low, np.inf if high is None else high)
    return Goal(values=values)


def _about(table: pd.DataFrame, name: str, goal: Goal) -> Statement:
    """The goal for a column, or for a sum of columns such as `A + 2*B - C`."""
    parts = [_TIMES.fullmatch(part) for part in _PLUS.split(name) if part]
    spellings = {form.casefold() for column in table for form in (column, base_name(column))}
    if len(parts) < 2 or name.casefold() in spellings:
        return find_column(table, name), goal
    weights: dict[str, float] = {}
    for minus, factor, column in (part.groups() for part in parts if part):
        column = find_column(table, column)
        weights[column] = weights.get(column, 0) + float(factor or 1) * (-1 if minus else 1)
    if len(goal.values) == 1 and re.fullmatch(_NUMBER, str(goal.level)):
        goal = Goal(0, float(goal.level), float(goal.level))
    if not goal.has_limits:
        raise ValueError(f"A sum of settings takes a limit, as in '{name} <= 40'.")
    return name, goal._replace(weights=tuple(weights.items()))


def given_as(mapping: Mapping[str, Any] | None, table: pd.DataFrame) -> list[Statement]:
    return [_about(table, str(k), _as_goal(k, given)) for k, given in (mapping or {}).items()]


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
        return _about(table, name, Goal(0, max(lows), min(highs)))
    if equals := _EQUALS.fullmatch(text):
        values = tuple(value.strip() for value in equals[2].split(","))
        return _about(table, equals[1], Goal(values=values))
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
        direction, values = old.direction or new.direction, new.values or old.values
        goals[name] = Goal(direction, low, high, values, new.weights)
    return goals
