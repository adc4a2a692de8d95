"""Lists and numbers as they stand in a sentence."""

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
