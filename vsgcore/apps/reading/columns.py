"""Finding a table's columns by the names that people type, and its rows by their number."""

import re
from collections.abc import Sequence

import pandas as pd
from pandas.api.types import is_numeric_dtype, is_timedelta64_dtype

from vsgcore.apps.reading.cells import folded
from vsgcore.apps.reading.source import Source

_UNIT_IN_NAME = re.compile(r"[(\[]([^()\[\]]*)[)\]]$")


def base_name(name: str) -> str:
    """`Temp` for `Temp (°C)`."""
    return re.sub(r" ?[(\[].*", "", name) or name


def unit_in_name(name: str) -> str:
    """`°C` for `Temp (°C)`."""
    match = _UNIT_IN_NAME.search(name)
    return match[1].strip() if match else ""


def _folded_base_name(name: str) -> str:
    return folded(base_name(name))


def find_column(table: pd.DataFrame, name: str) -> str:
    """The column with this name: exactly, or else in any case and spacing, or without its unit."""
    if name in table.columns:
        return name
    for simplify in (folded, _folded_base_name):
        matches = [column for column in table if simplify(str(column)) == folded(name)]
        if len(matches) == 1:
            return matches[0]
    problem = f"No single column is called {name!r}" if name else "Name the column to predict"
    columns = ", ".join(map(repr, table))
    advice = Source.of(table).encoding_advice
    raise ValueError(f"{problem}. The columns are: {columns}. {advice}".strip())


def find_columns(table: pd.DataFrame, names: str) -> list[str]:
    """Columns from names separated by commas. A name may itself hold commas."""
    columns = []
    parts = names.split(",")
    while parts:
        # The longest run of parts that is a column's name, or else one part.
        n_parts = len(parts)
        while n_parts > 1 and ",".join(parts[:n_parts]).strip() not in table:
            n_parts -= 1
        name = ",".join(parts[:n_parts]).strip()
        if name:
            columns.append(find_column(table, name))
        parts = parts[n_parts:]
    return columns


def match_names(names: Sequence[str], known: Sequence[str]) -> dict[str, str]:
    """The known name for each of these that differs from just one in case, spacing or unit."""
    matches = {name: name for name in names if name in known}
    for simplify in (folded, _folded_base_name):
        for name in names:
            alike = [other for other in known if simplify(other) == simplify(name)]
            if name not in matches and len(alike) == 1 and alike[0] not in matches.values():
                matches[name] = alike[0]
    return matches


def numbers_in(table: pd.DataFrame, column: str) -> pd.Series:
    """Times count as hours here, and labels of digits, such as month 01, as numbers."""
    values = table[column]
    if is_timedelta64_dtype(values):
        return values / pd.Timedelta(hours=1)
    if is_numeric_dtype(values) or values.dropna().astype(str).str.isdecimal().all():
        return values.astype(float)
    raise ValueError(f"Column {column!r} must hold numbers; it has {values.dropna().iloc[0]!r}.")


def by_file_row(table: pd.DataFrame) -> pd.DataFrame:
    """The table, indexed by the row numbers that its file shows in a spreadsheet."""
    source = Source.of(table)
    below_a_header = range(2, len(table) + 2)
    rows = source.rows if len(source.rows) == len(table) else below_a_header
    # pandas copies attrs at every step, so the new table has only what `find_column` needs.
    plain = pd.DataFrame(dict(table.items())).set_axis(rows)
    plain.attrs = {"encoding_advice": source.encoding_advice} if source.encoding_advice else {}
    return plain
