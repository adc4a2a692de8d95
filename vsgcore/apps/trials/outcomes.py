"""Results that are words: a run that failed, or a test that must be passed."""

from collections.abc import Collection

import pandas as pd
from pandas.api.types import is_string_dtype

from vsgcore.apps.reading.cells import NO_NUMBER, as_number, as_text, folded
from vsgcore.apps.reading.columns import by_file_row
from vsgcore.apps.reading.grid import Log
from vsgcore.apps.reading.kinds import as_numbers, is_category_like


def with_numbers(table: pd.DataFrame, goals: Collection[str]) -> pd.DataFrame:
    """Columns that mix measurements with words become numbers. Their formats keep the words."""
    table, formats = table.copy(), dict(table.attrs.get("formats", {}))
    mark = table.attrs.get("decimal", ".")
    for name, column in by_file_row(table).items():
        if not is_string_dtype(column.dtype):
            continue
        cells = column.dropna().map(as_text).astype(object)
        cells = cells[~cells.str.lower().isin(NO_NUMBER)]
        numbers = cells[[bool(n and not n.may_be_label) for n in map(as_number, cells)]]
        is_plain = not cells.drop(numbers.index).str.contains(r"\d").any()
        was_read = name in formats  # and found to be text
        looks_measured = is_plain and not was_read and not is_category_like(numbers)
        could_be_numbers = len(numbers) or cells.nunique() <= 1  # as when every run failed
        if (name in goals and could_be_numbers) or (len(numbers) and looks_measured):
            values, formats[name] = as_numbers(cells, mark, None, Log())
            table[name] = values.reindex(column.index).to_numpy()
    table.attrs["formats"] = formats
    return table


def passed(column: pd.Series, level: str) -> pd.Series:
    """1 where the result has this level, 0 where it has another, and empty where it has none."""
    texts = column.dropna().map(as_text).map(folded)
    texts = texts[~texts.isin(NO_NUMBER)]
    is_level = texts == folded(level)
    if texts.nunique() > 1 and not is_level.any():
        known = ", ".join(map(as_text, column.dropna().unique()))
        raise ValueError(f"No row of {column.name!r} is {level!r}. It has: {known}.")
    return is_level.astype(float).reindex(column.index)
