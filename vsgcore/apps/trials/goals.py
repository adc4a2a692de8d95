"""What the user wants of each response, and allows of each input."""

import re
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from vsgcore.apps.reading.columns import find_column
from vsgcore.wording import exact

DIRECTIONS = {"max": 1, "min": -1, "learn": 0}
_VERB = re.compile(r"(max|min|learn)\w*\s+([^<>=≤≥]+)", re.IGNORECASE)
_SIGN = re.compile(r"\s*([<>]=?|[≤≥]|==?)\s*")


class Goal(NamedTuple):
    direction: int = 0  # 1 for more, -1 for less
    low: float = -np.inf
    high: float = np.inf

    @property
    def has_limits(self) -> bool:
        return bool(np.isfinite([self.low, self.high]).any())

    def in_words(self, name: str) -> str:
        ends = [("at least", self.low), ("at most", self.high)]
        parts = [f"{words} {exact(end)}" for words, end in ends if np.isfinite(end)]
        if self.direction:
            parts.insert(0, f"as {'high' if self.direction > 0 else 'low'} as possible")
        return f"{name} {' and '.join(parts)}" if parts else f"to learn about {name}"


def as_range(name: str, given: Any) -> tuple[float, float]:
    is_pair = isinstance(given, tuple | list) and len(given) == 2
    if not (is_pair and all(end is None or isinstance(end, Real) for end in given)):
        raise ValueError(f"The limits of {name!r} must be (low, high); got {given!r}.")
    low, high = -np.inf if given[0] is None else given[0], np.inf if given[1] is None else given[1]
    if not low <= high:
        raise ValueError(
            f"The limits of {name!r} contradict each other: at least {low:g}, at most {high:g}."
        )
    return float(low), float(high)


def as_goal(name: str, given: Any) -> Goal:
    if given is None or isinstance(given, str):
        if (given or "learn") not in DIRECTIONS:
            raise ValueError(
                f"The goal of {name!r} must be 'max', 'min' or (low, high); got {given!r}."
            )
        return Goal(DIRECTIONS[given or "learn"])
    direction, ends = (given.direction, given[1:]) if isinstance(given, Goal) else (0, given)
    low, high = as_range(name, ends)
    if low == high:
        raise ValueError(f"No trial gives a {name!r} of exactly {low:g}. Give a range around it.")
    return Goal(direction, low, high)


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def _range_in(text: str, table: pd.DataFrame) -> tuple[str, float, float]:
    """The column and its ends, from `a >= 1`, `1 <= a <= 2` or `a = 1`."""
    parts, low, high = _SIGN.split(text), -np.inf, np.inf
    places = [k for k in range(0, len(parts), 2) if _number(parts[k]) is None]
    if len(parts) not in (3, 5) or len(places) != 1 or (len(parts), places[0] % 4) == (5, 0):
        raise ValueError(
            f"Cannot read {text!r}. Write 'max yield', 'cost <= 5' or '60 <= hardness <= 75'."
        )
    (place,) = places
    for k in {place - 2, place + 2} & set(range(len(parts))):
        sign, value = parts[(k + place) // 2][0], float(parts[k])
        is_lower = (sign in ">≥") == (k > place)
        low = max(low, value) if is_lower or sign == "=" else low
        high = min(high, value) if not is_lower or sign == "=" else high
    return find_column(table, parts[place]), low, high


def _sentences(text: str) -> list[str]:
    return [part.strip() for part in text.split(";") if part.strip()]


def parse_goals(text: str, table: pd.DataFrame) -> dict[str, Goal]:
    """From sentences separated by semicolons. Those on one response add up."""
    goals: dict[str, Goal] = {}
    for sentence in _sentences(text):
        if verb := _VERB.fullmatch(sentence):
            name, new = find_column(table, verb[2]), Goal(DIRECTIONS[verb[1].lower()])
        else:
            name, *ends = _range_in(sentence, table)
            new = Goal(0, *ends)
        old = goals.get(name, Goal())
        if old.direction * new.direction < 0:
            raise ValueError(f"The goals for {name!r} contradict each other: both max and min.")
        goals[name] = Goal(
            old.direction or new.direction, max(old.low, new.low), min(old.high, new.high)
        )
    return goals


def parse_limits(text: str, table: pd.DataFrame) -> dict[str, Any]:
    """Likewise for inputs. `resin = a, b` names the levels that are allowed."""
    limits: dict[str, Any] = {}
    for sentence in _sentences(text):
        left, *rest = _SIGN.split(sentence)
        is_words = len(rest) == 2 and _number(left) is None and _number(rest[1]) is None
        if is_words and rest[0].startswith("="):
            limits[find_column(table, left)] = [level.strip() for level in rest[1].split(",")]
        else:
            name, low, high = _range_in(sentence, table)
            old = limits.get(name, (low, high))
            limits[name] = max(low, old[0]), min(high, old[1])
    return limits
