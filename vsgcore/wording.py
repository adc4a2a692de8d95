"""Lists and numbers as they stand in a sentence."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

MAX_NAMED = 10


def listed(items: Iterable[Any], nothing: str = "none") -> str:
    """'a, b and c'."""
    words = [str(item) for item in items]
    if len(words) < 2:
        return words[0] if words else nothing
    return f"{', '.join(words[:-1])} and {words[-1]}"


def some(items: Sequence[Any]) -> str:
    """The first few items, and how many more there are."""
    named = ", ".join(map(str, items[:MAX_NAMED]))
    return f"{named} and {len(items) - MAX_NAMED} more" if len(items) > MAX_NAMED else named


def rows_named(numbers: Sequence[Any]) -> str:
    return f"{'row' if len(numbers) == 1 else 'rows'} {some(numbers)}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def number(value: float, within: float | None = None) -> str:
    """Three significant digits or, given a difference that matters, enough to show two of that."""
    size = abs(within or value / 10 or 1)
    if not (1e-9 < size < 1e15 and abs(value) < 1e15):
        return f"{value:.4g}"
    decimals = max(1 - math.floor(math.log10(size)), 0)
    text = f"{round(value, decimals) + 0.0:,.{decimals}f}"  # + 0.0 turns -0.0 into 0.0
    return text if within or "." not in text else text.rstrip("0").rstrip(".")


def exact(value: float | str) -> str:
    """A value as the user wrote it."""
    if isinstance(value, str):
        return value
    return f"{value:,.12g}" if abs(value) >= 10_000 else f"{value:.12g}"


def interval(value: float, low: float, high: float) -> tuple[str, str, str]:
    """A value and its bounds, with the digits that tell them apart."""

    def shown(x: float) -> str:  # an interval that spans orders of magnitude shows its low end too
        return number(x, min(high - low, x) if low > 0 else high - low)

    return shown(value), shown(low), shown(high)
