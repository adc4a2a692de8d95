"""A table's column names, from the rows of text above its data."""

import pandas as pd

from vsgcore.apps.reading.cells import as_text
from vsgcore.apps.reading.grid import Log

_UNIT = r"[(\[]|.*[/%°²³µ℃]|[a-zA-Z]?(Pa|g|m|s|L|K)$|(h|min|-)$"


def _is_complete(row: pd.Series, width: int) -> bool:
    """Whether it could name every column. The first often has no name."""
    return len(set(row) - {""}) >= width - (row.iloc[0] == "")


def names_in(
    heading: pd.DataFrame, width: int, is_chosen: bool, log: Log
) -> tuple[pd.Series, list[int]]:
    """The names, and the rows that gave them. Units may stand below them, or groups above."""
    heading = heading.map(as_text)
    wide = heading.index[(heading != "").sum(axis=1) > width / 2]
    if wide.empty:
        log.alert("No header was found, so the columns are numbered.")
        return pd.Series("", heading.columns), []
    row = wide[-1]
    if row + 1 in heading.index and heading.loc[row + 1].str.match(_UNIT).any():
        row += 1
    last = heading.loc[row]
    if row - 1 not in heading.index:
        return last, [row]
    above, both = heading.loc[row - 1], [row - 1, row]
    is_unit = last.str.match(_UNIT).any()
    could_be_names = _is_complete(above, width) and (above != "").sum() >= (last != "").sum()
    if could_be_names and (width > 1 or is_unit):
        if width == 2 and not (is_chosen or is_unit or (last == "").any()):
            raise ValueError(
                f"Row {row - 1} or row {row} could hold the names. Set `cells` to the table's "
                "range, from its names to its last row, written as A3:F20."
            )
        if not is_unit:
            log.alert(f"Row {row} was read as units. If it holds the names, set --cells.")
        units = last.str.strip("()[]")
        has_none = units.isin(["", "-"]) | (units == above)
        return above.where(has_none, above + " (" + units + ")"), both
    if not _is_complete(last, width) and (above != "").sum() > 1:
        groups = above[above != ""].reindex(above.index, method="ffill", fill_value="")
        return last.where(groups == last, groups + " " + last).str.strip(), both
    return last, [row]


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
