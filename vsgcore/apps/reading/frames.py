"""Numbers in a DataFrame's columns of text: a user's own, or a result that is mostly words."""

from collections.abc import Collection

import pandas as pd
from pandas.api.types import is_string_dtype

from vsgcore.apps.reading.cells import as_number, as_text
from vsgcore.apps.reading.columns import by_file_row
from vsgcore.apps.reading.grid import Log
from vsgcore.apps.reading.kinds import as_numbers, is_category_like, with_values


def _numbers_among(cells: pd.Series) -> pd.Series:
    return cells[[bool(n and not n.may_be_label) for n in map(as_number, cells)]]


def _looks_measured(cells: pd.Series) -> bool:
    """Many different numbers, among words without digits."""
    numbers = _numbers_among(cells)
    has_codes = cells.drop(numbers.index).str.contains(r"\d").any()
    return len(numbers) > 0 and not has_codes and not is_category_like(numbers)


def with_numbers(table: pd.DataFrame, goals: Collection[str]) -> pd.DataFrame:
    """Columns that mix measurements with words become numbers. Their formats keep the words."""
    table = table.copy()
    formats = dict(table.attrs.get("formats", {}))
    log = Log(list(table.attrs.get("notes", [])), list(table.attrs.get("alerts", [])))
    mark = table.attrs.get("decimal", ".")
    for name, column in by_file_row(table).items():
        if not is_string_dtype(column.dtype):
            continue
        cells = column.dropna().map(as_text).astype(object)
        said = with_values(cells)
        if name in goals:  # one word alone may be that of runs which have all failed
            is_numbers = len(_numbers_among(said)) > 0 or said.nunique() <= 1
        else:  # one that has a format was read from a file, and found to be text
            is_numbers = name not in formats and _looks_measured(said)
        if is_numbers:
            values, formats[name] = as_numbers(cells, mark, None, log)
            table[name] = values.reindex(column.index).to_numpy()
    table.attrs |= {"formats": formats, "notes": log.notes, "alerts": log.alerts}
    return table
