"""What the user says of each column. Its role decides whether that is a goal or a constraint."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from vsgcore.apps.reading.cells import as_text, folded
from vsgcore.apps.reading.columns import find_column
from vsgcore.apps.trials.expressions import (
    EXAMPLES,
    Linear,
    is_column,
    is_number,
    parse_linear,
    parse_values,
    split,
)
from vsgcore.wording import format_exact

DIRECTIONS = {"max": 1, "min": -1, "learn": 0}
_VERB = re.compile(r"(max|min|learn)\w*\s+(.+)", re.IGNORECASE)
_RELATION = r"[<>=]=?|[≤≥]"
_EQUAL = ("=", "==")


class Goal(NamedTuple):
    direction: int = 0  # 1 for more, -1 for less
    low: float = -np.inf
    high: float = np.inf
    values: tuple[Any, ...] = ()  # the only ones allowed
    weights: tuple[tuple[str, float], ...] = ()  # of the settings, if this limits their sum
    excludes_low: bool = False  # as `>` does
    excludes_high: bool = False

    @property
    def level(self) -> Any:
        """The one that a pass-or-fail result must have."""
        return self.values[0] if self.values else None

    @property
    def has_limits(self) -> bool:
        return bool(np.isfinite([self.low, self.high]).any())

    def admits(self, numbers: Any, tolerance: Any = 0) -> Any:
        """Whether each number is within the limits. One within `tolerance` of a limit is at it."""
        if self.excludes_low:
            meets_low = numbers > self.low + tolerance
        else:
            meets_low = numbers >= self.low - tolerance
        if self.excludes_high:
            return meets_low & (numbers < self.high - tolerance)
        return meets_low & (numbers <= self.high + tolerance)

    def limits_in_words(self) -> list[str]:
        if self.low == self.high and self.admits(self.low):
            return [f"equal to {format_exact(self.low)}"]
        ends = [
            ("above" if self.excludes_low else "at least", self.low),
            ("below" if self.excludes_high else "at most", self.high),
        ]
        return [f"{words} {format_exact(end)}" for words, end in ends if np.isfinite(end)]

    def in_words(self, name: str) -> str:
        parts = self.limits_in_words()
        if self.direction:
            parts.insert(0, f"as {'high' if self.direction > 0 else 'low'} as possible")
        return f"{name} {' and '.join(parts)}" if parts else f"to learn about {name}"


Statement = tuple[str, Goal]


def _limit_on(expression: Linear, goal: Goal) -> Statement:
    """From the limits of an expression to those of its one column, or of its sum of columns."""
    # A single column loses its factor: -2*A <= 6 says that A >= -3.
    first, *others = expression.weights.values()
    factor = 1 if others else first
    low, high = (
        float(f"{(end - expression.constant) / factor:.15g}") + 0.0 for end in (goal.low, goal.high)
    )
    if factor > 0:
        goal = goal._replace(low=low, high=high)
    else:
        goal = Goal(0, high, low, excludes_low=goal.excludes_high, excludes_high=goal.excludes_low)
    if others:
        return expression.terms_as_text(), goal._replace(weights=tuple(expression.weights.items()))
    return next(iter(expression.weights)), goal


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


def _names_one_column(text: str, table: pd.DataFrame) -> bool:
    """Whether the text is meant as a name, and not as a number or a sum."""
    _, operators = split(text, r"[-+−*×]", table)
    return is_column(text, table) or not (operators or is_number(text))


def _statement_on(subject: str, goal: Goal, table: pd.DataFrame) -> Statement:
    """The goal for a column, or for a sum of columns such as `A + 2*B - C`."""
    if _names_one_column(subject, table):
        return find_column(table, subject), goal
    expression = parse_linear(subject, table)
    if not expression.weights:
        return find_column(table, subject), goal  # which says that there is none
    if len(goal.values) == 1 and isinstance(total := _meaning(goal.level), float):
        goal = Goal(0, total, total)
    if not goal.has_limits:
        raise ValueError(f"A sum of settings takes a limit, as in '{subject} <= 40'.")
    return _limit_on(expression, goal)


def statements_in(mapping: Mapping[str, Any] | None, table: pd.DataFrame) -> list[Statement]:
    """From the `goals` or `limits` of the function `suggest`."""
    return [
        _statement_on(str(name), _as_goal(name, given), table)
        for name, given in (mapping or {}).items()
    ]


def _comparison(left: Linear, relation: str, right: Linear) -> Statement:
    is_less = relation[0] in "<≤"
    is_strict = relation in ("<", ">")
    if not left.weights:  # as in 60 <= hardness
        left, right = right, left
        is_less = not is_less
    difference = left.plus(right, -1)
    if not difference.weights:
        raise ValueError(f"One side of {relation!r} must have a column that the other has not.")
    if relation in _EQUAL:
        return _limit_on(difference, Goal(low=0, high=0))
    if is_less:
        return _limit_on(difference, Goal(high=0, excludes_high=is_strict))
    return _limit_on(difference, Goal(low=0, excludes_low=is_strict))


def _comparisons(texts: list[str], relations: list[str], table: pd.DataFrame) -> list[Statement]:
    """Each link of a chain, such as `0 < A <= B`, is a statement."""
    sides = [parse_linear(text, table) for text in texts]
    if not any(side.weights for side in sides):  # a column's name can be a number
        sides[-2] = Linear({find_column(table, texts[-2]): 1.0})
    links = zip(pairwise(sides), relations, strict=True)
    return [_comparison(left, relation, right) for (left, right), relation in links]


def _is_equation(left: str, right: str, table: pd.DataFrame) -> bool:
    """Whether `=` ties columns together. In `resin = B`, B is a level even if it names a column."""
    if not _names_one_column(left, table):
        return is_number(right) or len(parse_values(right, table)) == 1
    column = table[find_column(table, left)].dropna()
    words, _ = split(right, r"[-+−*×]", table)
    has_column = any(is_column(word, table) and not is_number(word) for word in words)
    if has_column and column.empty:
        raise ValueError(
            f"{right!r} could be a level of {left!r}, or stand for a column. For the level, write "
            f"'{left} = {right},' with a comma; for an equation, move all columns to the left."
        )
    return has_column and is_numeric_dtype(column)


def _parse_sentence(text: str, table: pd.DataFrame) -> list[Statement]:
    sides, relations = split(text, _RELATION, table)
    if not relations and (verb := _VERB.fullmatch(text)):
        return [(find_column(table, verb[2]), Goal(DIRECTIONS[verb[1].lower()]))]
    if not relations or not all(sides):
        raise ValueError(f"Cannot read {text!r}. {EXAMPLES}")
    if len(relations) == 1 and relations[0] in _EQUAL:
        left, right = sides
        if not _is_equation(left, right, table):
            return [_statement_on(left, _as_goal(left, list(parse_values(right, table))), table)]
    return _comparisons(sides, relations, table)


def parse_statements(text: str, table: pd.DataFrame) -> list[Statement]:
    """From sentences separated by semicolons."""
    sentences, _ = split(text, ";", table)
    return [found for part in sentences if part for found in _parse_sentence(part, table)]


def _meaning(value: Any) -> float | str:
    """What two spellings of a value share: its number, or its text in any case and spacing."""
    try:
        return float(value)
    except (TypeError, ValueError):
        return folded(as_text(value))


def same_values(value: Any, among: Sequence[Any]) -> list[Any]:
    """Those that `value` names. Its exact spelling comes first, since `Co` is not `CO`."""
    exact = [other for other in among if as_text(other) == as_text(value)]
    return exact or [other for other in among if _meaning(other) == _meaning(value)]


def _contradiction(name: str, claims: list[str]) -> ValueError:
    return ValueError(f"The limits of {name!r} contradict each other: {', '.join(claims)}.")


def _only(values: Sequence[Any]) -> str:
    return f"only {' or '.join(map(as_text, values))}"


def _common_values(name: str, first: Goal, second: Goal) -> tuple[Any, ...]:
    if not (first.values and second.values):
        return first.values or second.values
    common = [same for value in second.values for same in same_values(value, first.values)]
    if not common:
        raise _contradiction(name, [_only(first.values), _only(second.values)])
    return tuple(common)


def _intersection(name: str, first: Goal, second: Goal) -> Goal:
    """What both goals allow."""
    if first.direction * second.direction < 0:
        raise ValueError(f"The goals for {name!r} contradict each other: both max and min.")
    low = max(first.low, second.low)
    high = min(first.high, second.high)
    both = Goal(
        direction=first.direction or second.direction,
        low=low,
        high=high,
        values=_common_values(name, first, second),
        weights=second.weights,
        excludes_low=any(goal.excludes_low and goal.low == low for goal in (first, second)),
        excludes_high=any(goal.excludes_high and goal.high == high for goal in (first, second)),
    )
    if not (low < high or both.admits(low)):
        raise _contradiction(name, both.limits_in_words())
    if not (both.values and both.has_limits):
        return both
    numbers = pd.to_numeric(pd.Series(both.values), errors="coerce")
    within = tuple(both.values[k] for k in np.flatnonzero(both.admits(numbers)))
    if not within:
        raise _contradiction(name, [_only(both.values), *both.limits_in_words()])
    return both._replace(values=within)


def combine(statements: Iterable[Statement]) -> dict[str, Goal]:
    """All the statements on one column hold."""
    goals: dict[str, Goal] = {}
    for name, goal in statements:
        goals[name] = _intersection(name, goals.get(name, Goal()), goal)
    return goals
