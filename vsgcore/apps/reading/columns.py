"""Finding a table's columns by the names that people type, and its rows by their number."""

import re
from collections.abc import Sequence

import pandas as pd
from pandas.api.types import is_numeric_dtype, is_timedelta64_dtype

from vsgcore.apps.reading.cells import folded


def base_name(name: str) -> str:
    """Without its unit."""
    return re.sub(r" ?[(\[].*", "", name) or name


def find_column(table: pd.DataFrame, name: str) -> str:
    """The column with this name: exactly, or else in any case and spacing, or without its unit."""
    if name in table.columns:
        return name
    for key in (str, base_name):
        matches = [column for column in table if folded(key(str(column))) == folded(name)]
        if len(matches) == 1:
            return matches[0]
    problem = f"No single column is called {name!r}" if name else "Name the column to predict"
    known, doubt = ", ".join(map(repr, table)), table.attrs.get("doubt", "")
    raise ValueError(f"{problem}. The columns are: {known}. {doubt}".strip())


def same_columns(names: Sequence[str], known: Sequence[str]) -> dict[str, str]:
    """The known name for each of these that differs from just one in case, spacing or unit."""
    found = {name: name for name in names if name in known}
    for key in (folded, lambda name: folded(base_name(name))):
        for name in [name for name in names if name not in found]:
            alike = [other for other in known if key(other) == key(name)]
            if len(alike) == 1 and alike[0] not in found.values():
                found[name] = alike[0]
    return found


def find_columns(table: pd.DataFrame, names: str) -> list[str]:
    """Columns from names separated by commas. A name may itself hold commas."""
    parts, found = names.split(","), []
    while parts:
        fits = [n for n in range(1, len(parts) + 1) if ",".join(parts[:n]).strip() in table]
        n = max(fits, default=1)
        name, parts = ",".join(parts[:n]).strip(), parts[n:]
        found += [find_column(table, name)] if name else []
    return found


def numbers_in(table: pd.DataFrame, column: str) -> pd.Series:
    """Labels of digits, such as month 01, count as numbers here."""
    values = table[column]
    if is_timedelta64_dtype(values):
        return values / pd.Timedelta(hours=1)
    if not (is_numeric_dtype(values) or values.dropna().astype(str).str.isdecimal().all()):
        raise ValueError(
            f"Column {column!r} must hold numbers; it has {values.dropna().iloc[0]!r}."
        )
    return values.astype(float)


def by_file_row(table: pd.DataFrame) -> pd.DataFrame:
    """The table, indexed by the row numbers that its file shows in a spreadsheet."""
    rows = table.attrs.get("rows", [])
    plain = pd.DataFrame(dict(table.items()))  # without attrs, which pandas copies at every step
    plain = plain.set_axis(rows if len(rows) == len(table) else range(2, len(table) + 2))
    plain.attrs = {"doubt": doubt} if (doubt := table.attrs.get("doubt")) else {}
    return plain
