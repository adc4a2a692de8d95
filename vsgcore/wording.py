"""Lists and numbers as they stand in a sentence."""

import math
from collections.abc import Iterable, Sequence

MAX_NAMED = 10  # a longer list is cut short
# Outside these sizes a number is written with an exponent.
SMALLEST_PLAIN = 1e-9
LARGEST_PLAIN = 1e15


def join_with_and(items: Iterable[object], nothing: str = "none") -> str:
    """'a, b and c', or `nothing` for no items."""
    words = [str(item) for item in items]
    if not words:
        return nothing
    if len(words) == 1:
        return words[0]
    return f"{', '.join(words[:-1])} and {words[-1]}"


def join_first_few(items: Sequence[object]) -> str:
    """'a, b, c', or for a long list 'a, b, ... j and 5 more'."""
    named = ", ".join(str(item) for item in items[:MAX_NAMED])
    if len(items) <= MAX_NAMED:
        return named
    return f"{named} and {len(items) - MAX_NAMED} more"


def format_rows(numbers: Sequence[object]) -> str:
    """'row 3', or 'rows 3, 7'."""
    noun = "row" if len(numbers) == 1 else "rows"
    return f"{noun} {join_first_few(numbers)}"


def format_count(count: int, noun: str) -> str:
    """'1 run', or '2 runs'."""
    ending = "" if count == 1 else "s"
    return f"{count:,} {noun}{ending}"


def format_number(value: float, within: float | None = None) -> str:
    """Three significant digits or, given a difference that matters, enough to show two of that."""
    difference = abs(within or value / 10 or 1)
    if not (SMALLEST_PLAIN < difference < LARGEST_PLAIN and abs(value) < LARGEST_PLAIN):
        return f"{value:.4g}"
    decimals = max(1 - math.floor(math.log10(difference)), 0)
    rounded = round(value, decimals) + 0.0  # adding 0.0 turns -0.0 into 0.0
    text = f"{rounded:,.{decimals}f}"
    if within or decimals == 0:
        return text  # trailing zeros show the precision
    return text.rstrip("0").rstrip(".")


def format_change(ratio: float) -> str:
    """What a ratio means: 0.94 is '6% lower', and 3.46 is '3.5 times as high'."""
    if ratio >= 2:
        return f"{ratio:.1f} times as high"
    change = abs(ratio - 1)
    decimals = 1 if change < 0.0095 else 0  # a small change should not read as none
    return f"{change:.{decimals}%} {'lower' if ratio < 1 else 'higher'}"


def format_exact(value: float | str) -> str:
    """A value as the user wrote it."""
    if isinstance(value, str):
        return value
    if abs(value) < 10_000:
        return f"{value:.12g}"  # no comma, since it may be a year
    return f"{value:,.12g}"


def format_interval(value: float, low: float, high: float) -> tuple[str, str, str]:
    """A value and its bounds, with the digits that tell them apart."""
    width = high - low

    def with_enough_digits(x: float) -> str:
        # A positive interval can span orders of magnitude, and its low end must not round to 0.
        return format_number(x, within=min(width, x) if low > 0 else width)

    return with_enough_digits(value), with_enough_digits(low), with_enough_digits(high)
