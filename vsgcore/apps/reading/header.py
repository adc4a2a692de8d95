"""A table's column names, from the rows of text above its data."""

from typing import NamedTuple

import pandas as pd

from vsgcore.apps.reading.cells import as_text
from vsgcore.apps.reading.source import Log

_UNIT_FORMS = [
    r"[(\[]",  # anything in brackets
    r".*[/%°²³µ℃]",  # a sign that names seldom have
    r"[a-zA-Z]?(Pa|g|m|s|L|K)$",  # an SI unit, with any prefix
    r"(h|min|-)$",
]


class Header(NamedTuple):
    names: pd.Series  # by column. One that has no name has ""
    rows: list[int]  # that gave them


def read_header(heading: pd.DataFrame, width: int, is_range_given: bool, log: Log) -> Header:
    """One row of names, or two: units may stand below the names, or groups above them."""
    heading = heading.map(as_text)
    row = _last_row_of_header(heading, width)
    if row is None:
        log.alert("No header was found, so the columns are numbered.")
        return Header(pd.Series("", heading.columns), [])
    lower = heading.loc[row]
    if row - 1 not in heading.index:
        return Header(lower, [row])

    upper = heading.loc[row - 1]
    if _could_be_names_over_units(upper, lower, width):
        if not _has_a_unit(lower):
            # A title and its value fill two cells, just as the names of two columns do.
            if width == 2 and not is_range_given:
                raise ValueError(
                    f"Row {row - 1} or row {row} could hold the names. Set `cells` to the table's "
                    "range, from its names to its last row, written as A3:F20."
                )
            log.alert(f"Row {row} was read as units. If it holds the names, set --cells.")
        return Header(_join_units(upper, lower), [row - 1, row])
    if not _names_every_column(lower, width) and _n_filled(upper) > 1:
        return Header(_join_groups(upper, lower), [row - 1, row])
    return Header(lower, [row])


def _n_filled(row: pd.Series) -> int:
    return (row != "").sum()


def _has_a_unit(row: pd.Series) -> bool:
    return row.str.match("|".join(_UNIT_FORMS)).any()


def _names_every_column(row: pd.Series, width: int) -> bool:
    """The first column often has no name, and needs none."""
    n_needed = width - 1 if row.iloc[0] == "" else width
    return len(set(row) - {""}) >= n_needed


def _last_row_of_header(heading: pd.DataFrame, width: int) -> int | None:
    """The last row that fills most columns, or the one below it if that has a few units."""
    wide_rows = heading.index[(heading != "").sum(axis=1) > width / 2]
    if wide_rows.empty:
        return None
    row = wide_rows[-1]
    if row + 1 in heading.index and _has_a_unit(heading.loc[row + 1]):
        return row + 1
    return row


def _could_be_names_over_units(upper: pd.Series, lower: pd.Series, width: int) -> bool:
    if width == 1 and not _has_a_unit(lower):  # a title over the name is likelier
        return False
    return _names_every_column(upper, width) and _n_filled(upper) >= _n_filled(lower)


def _join_units(names: pd.Series, units: pd.Series) -> pd.Series:
    units = units.str.strip("()[]")
    has_no_unit = units.isin(["", "-"]) | (units == names)  # a merged cell fills both rows
    return names.where(has_no_unit, names + " (" + units + ")")


def _join_groups(groups: pd.Series, names: pd.Series) -> pd.Series:
    """A group's name is written once, over its first column."""
    groups = groups[groups != ""].reindex(groups.index, method="ffill", fill_value="")
    return names.where(groups == names, groups + " " + names).str.strip()


def make_unique(names: list[str], log: Log) -> list[str]:
    """A blank or repeated name gets the number of its column."""
    unique: list[str] = []
    for number, name in enumerate(names, 1):
        new_name = name or f"column {number}"
        while new_name in unique:
            new_name = f"{new_name} ({number})"
        if new_name != name and any(names):
            log.note(f"Column {number} has no name of its own, and is called {new_name!r}.")
        unique.append(new_name)
    return unique
