"""Results that are words: a run that failed, or a test that must be passed."""

from collections.abc import Collection

import pandas as pd
from pandas.api.types import is_string_dtype

from vsgcore.apps.prepare import TableData
from vsgcore.apps.reading.cells import NO_NUMBER, as_number, as_text, folded
from vsgcore.apps.reading.columns import by_file_row
from vsgcore.apps.reading.grid import Log
from vsgcore.apps.reading.kinds import Format, is_category_like, taken_as_missing, typed
from vsgcore.apps.reading.marks import Marks
from vsgcore.apps.roles import RESULT


def with_numbers(table: pd.DataFrame, goals: Collection[str]) -> pd.DataFrame:
    """Columns that mix measurements with words become numbers. Their formats keep the words."""
    table, formats = table.copy(), dict(table.attrs.get("formats", {}))
    like = Format("number", next((form.mark for form in formats.values() if form.mark), "."))
    for name, column in by_file_row(table).items():
        if not is_string_dtype(column.dtype):
            continue
        cells = column.dropna().map(as_text).astype(object)
        numbers = cells[[bool(n and not n.may_be_label) for n in map(as_number, cells)]]
        is_plain = not cells.drop(numbers.index).str.contains(r"\d").any()
        was_read = name in formats  # and found to be text
        looks_measured = is_plain and not was_read and not is_category_like(numbers)
        could_be_numbers = len(numbers) or cells.nunique() <= 1  # as when every run failed
        if (name in goals and could_be_numbers) or (len(numbers) and looks_measured):
            values, formats[name] = typed(cells, Marks("", "", False), "", like, Log())
            table[name] = values.reindex(column.index).to_numpy()
    table.attrs["formats"] = formats
    return table


def failures(data: TableData) -> pd.Series:
    """By row, the word that stands in place of a result. A spreadsheet's #DIV/0! is none."""
    formats = data.about.get("formats", {})
    found = [pair for k in data.columns(RESULT) if k in formats for pair in formats[k].words]
    words = {row: word for row, word in found if not word.startswith("#")}
    return pd.Series(words, dtype=object).sort_index()


def without_missing_notes(data: TableData) -> dict[str, list[str]]:
    """The reader's notes and alerts, less those that take a failed run for a missing value."""
    formats = data.about.get("formats", {})
    wrong = [taken_as_missing(k, formats[k].words) for k in data.columns(RESULT) if k in formats]
    return {key: [x for x in data.about[key] if x not in wrong] for key in ("notes", "alerts")}


def passed(column: pd.Series, level: str) -> pd.Series:
    """1 where the result has this level, 0 where it has another, and empty where it has none."""
    texts = column.dropna().map(as_text).map(folded)
    texts = texts[~texts.isin(NO_NUMBER)]
    is_level = texts == folded(level)
    if texts.nunique() > 1 and not is_level.any():
        known = ", ".join(map(as_text, column.dropna().unique()))
        raise ValueError(f"No row of {column.name!r} is {level!r}. It has: {known}.")
    return is_level.astype(float).reindex(column.index)
