"""Numbers in a DataFrame's columns of text: a user's own, or a result that is mostly words."""

from collections.abc import Collection

import pandas as pd
from pandas.api.types import is_string_dtype

from vsgcore.apps.reading.categories import is_category_like
from vsgcore.apps.reading.cells import as_number, as_text
from vsgcore.apps.reading.columns import by_file_row
from vsgcore.apps.reading.numbers import read_numbers
from vsgcore.apps.reading.source import Source
from vsgcore.apps.reading.words import drop_missing


def with_numbers(
    table: pd.DataFrame, numeric: Collection[str], labels: Collection[str] = ()
) -> pd.DataFrame:
    """Columns that mix measurements with words become numbers. Their formats keep the words.

    `numeric` names the columns that the user's target or goals treat as numbers, and `labels` those
    that stay text whatever they hold, such as the plots `1 A` and `1 B`.
    """
    table = table.copy()
    source = Source.of(table)
    for name, column in by_file_row(table).items():
        if not is_string_dtype(column.dtype):
            continue
        cells = column.dropna().map(as_text).astype(object)
        if name in numeric:
            holds_numbers = _may_hold_numbers(drop_missing(cells))
        elif name in labels:
            holds_numbers = False
        else:  # a column that has a format was read from a file, and found to be text
            holds_numbers = name not in source.formats and _looks_measured(drop_missing(cells))
        if holds_numbers:
            values, form = read_numbers(cells, source.decimal)
            table[name] = values.reindex(column.index).to_numpy()
            source.add_column(name, form)
    source.attach_to(table)
    return table


def _plain_numbers(cells: pd.Series) -> pd.Series:
    numbers = map(as_number, cells)
    return cells[[number is not None and not number.may_be_label for number in numbers]]


def _may_hold_numbers(cells: pd.Series) -> bool:
    """One word alone may be that of runs which have all failed."""
    return len(_plain_numbers(cells)) > 0 or cells.nunique() <= 1


def _looks_measured(cells: pd.Series) -> bool:
    """Many different numbers, among words without digits."""
    numbers = _plain_numbers(cells)
    has_codes = cells.drop(numbers.index).str.contains(r"\d").any()
    return not has_codes and not is_category_like(numbers)
