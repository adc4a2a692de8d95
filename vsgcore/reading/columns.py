"""Finding a table's columns by the names that people type, and its rows by their number."""

import re
import unicodedata

import pandas as pd
from pandas.api.types import is_numeric_dtype

from vsgcore.reading.cells import as_text


def find_column(table: pd.DataFrame, name: str) -> str:
    """The column with this name: exactly, or else in any letter case, or else without its unit."""

    def plain(text: str) -> str:
        return as_text(unicodedata.normalize("NFKC", text).casefold())

    for key in (str, plain, lambda text: re.sub(r" ?[(\[].*", "", plain(text))):
        matches = [column for column in table if key(column) in (name, plain(name))]
        if name in matches or len(matches) == 1:
            return name if name in matches else matches[0]
    problem = f"No single column is called {name!r}" if name else "Name the column to predict"
    raise ValueError(f"{problem}. The columns are: {', '.join(map(repr, table))}.")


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
    values = table[column]
    if not is_numeric_dtype(values):
        raise ValueError(
            f"Column {column!r} must hold numbers; it has {values.dropna().iloc[0]!r}."
        )
    return values.astype(float)


def by_file_row(table: pd.DataFrame) -> pd.DataFrame:
    """The table, indexed by the row numbers that its file shows in a spreadsheet."""
    rows = table.attrs.get("rows", [])
    plain = pd.DataFrame(dict(table.items()))  # without attrs, which pandas copies at every step
    return plain.set_axis(rows if len(rows) == len(table) else range(2, len(table) + 2))
