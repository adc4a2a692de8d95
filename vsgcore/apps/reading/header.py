"""A table's column names, from the rows of text above its data."""

import re

import pandas as pd

from vsgcore.apps.reading.cells import as_text
from vsgcore.apps.reading.grid import Log

_UNIT = re.compile(
    r"[(\[].*|\S*[/%°²³µ℃]\S*|-|[kMGmcn]?(Pa|g|m|s|N|V|A|W|J|Hz|L|l|K|mol|bar)|deg.*|pp[mb]|rpm|psi"
    r"|h|hrs?|min|sec|(day|hour|year)s?"
)


def _is_complete(row: pd.Series, width: int) -> bool:
    """Whether it could name every column. The first often has no name."""
    return len(set(row) - {""}) >= width - (row.iloc[0] == "")


def _are_units(row: pd.Series, above: pd.Series, width: int) -> bool:
    words = [as_text(cell) for cell in row if cell != ""]
    if (above != "").sum() < max(len(words), width - 1):
        return False
    known = sum(bool(_UNIT.fullmatch(word)) for word in words) > len(words) / 2
    return _is_complete(above, width) and (known or not _is_complete(row, width))


def names_in(heading: pd.DataFrame, width: int) -> tuple[list[str], list[int]]:
    """The names in the last of these rows, or the last two; and the rows that gave them.

    A row below the names holds their units. One above them, if they repeat, holds their groups.
    """
    last = heading.iloc[-1].map(as_text)
    if len(heading) == 1 or heading.index[-1] - heading.index[-2] > 1:
        return list(last), [heading.index[-1]]
    above, both = heading.iloc[-2].map(as_text), list(heading.index[-2:])
    if _are_units(last, above, width):
        units = [unit.strip("()[]") for unit in last]
        return [
            name if unit in ("", "-", name) else f"{name} ({unit})"
            for name, unit in zip(above, units, strict=True)
        ], both
    if not _is_complete(last, width) and (above != "").sum() > 1:
        groups = above.mask(above == "").ffill().fillna("")
        return [
            as_text(a if a == b else f"{a} {b}") for a, b in zip(groups, last, strict=True)
        ], both
    return list(last), both[1:]


def unique(names: list[str], log: Log) -> list[str]:
    result: list[str] = []
    for number, name in enumerate(names, 1):
        new = name or f"column {number}"
        while new in result:
            new = f"{new} ({number})"
        if new != name and any(names):
            log.note(f"Column {number} has no name of its own, and is called {new!r}.")
        result.append(new)
    return result
