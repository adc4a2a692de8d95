"""Whether a column holds numbers, dates, times of day or categories."""

import re

import pandas as pd

from vsgcore.apps.reading.categories import is_category_like, read_categories
from vsgcore.apps.reading.cells import (
    N_SAMPLED,
    UNSAVED,
    as_number,
    as_text,
    folded,
    is_clock,
    is_date,
)
from vsgcore.apps.reading.dates import read_dates, read_serial_dates, time_of_day
from vsgcore.apps.reading.decimal_mark import DecimalMark
from vsgcore.apps.reading.numbers import read_numbers
from vsgcore.apps.reading.source import ColumnType, Format, TypedColumn
from vsgcore.apps.reading.words import drop_missing

_CALENDAR = {"month", "week", "day", "hour", "minute"}  # 01 is a number under these names
_DATE_NAME = re.compile(
    r"\b((?<!to[ -])date|datum|날짜|일자)\b", re.IGNORECASE
)  # not "cost to date"
SERIAL_DAYS = 20_000, 80_000  # a spreadsheet's numbers for days in 1954 and 2119


def read_column(
    cells: pd.Series, mark: DecimalMark, date_order: str, like: Format | None
) -> TypedColumn:
    """`like` is the format of the same column in a table that was read earlier."""
    _check_formulas_are_saved(cells)
    filled = drop_missing(cells)
    kind = like.kind if like else _find_type(cells, filled)
    if kind is ColumnType.TEXT:
        return read_categories(cells, like.levels if like else ())
    if kind is ColumnType.DATE:
        return read_dates(filled, date_order)
    if kind is ColumnType.CLOCK:
        return TypedColumn(pd.to_timedelta(filled.map(time_of_day)), Format(ColumnType.CLOCK))

    if like:
        mark = mark._replace(of_table=like.mark)
    column = read_numbers(cells, mark.decide_for(filled), like)
    if _are_serial_dates(column.values, str(cells.name)):
        return read_serial_dates(column.values, str(cells.name))
    return column


def _check_formulas_are_saved(cells: pd.Series) -> None:
    is_unsaved = cells == UNSAVED
    if is_unsaved.any():
        raise ValueError(
            f"Column {cells.name!r} has formulas with no saved values, from row "
            f"{is_unsaved.idxmax()}. Open the workbook in a spreadsheet program, and save it again."
        )


def _find_type(cells: pd.Series, filled: pd.Series) -> ColumnType:
    """That of most cells. An empty column is one of numbers that are still to come."""
    if filled.empty:
        return ColumnType.NUMBER
    sample = filled.iloc[:: 1 + len(filled) // N_SAMPLED]
    if sample.map(is_date).mean() >= 0.5:
        return ColumnType.DATE
    if sample.map(is_clock).all():
        return ColumnType.CLOCK
    has_na = any(str(cell).lower() == "na" for cell in cells)
    if _has_leading_zeros(sample) or _are_labels(sample, has_na):
        return ColumnType.TEXT
    return ColumnType.NUMBER


def _has_leading_zeros(cells: pd.Series) -> bool:
    """Lot 007 is not lot 7."""
    if folded(str(cells.name)) in _CALENDAR:
        return False
    texts = cells.map(as_text)
    return texts.str.isdecimal().all() and texts.str.match(r"0\d").any()


def _are_labels(cells: pd.Series, has_na: bool) -> bool:
    """Whether the cells are labels, though some or all of them could be read as numbers."""
    parsed = [as_number(cell) for cell in cells]
    numbers = [number for number in parsed if number]
    words = cells[[number is None for number in parsed]]
    if len(words) > len(cells) / 2:
        return True
    if all(number.side for number in numbers):  # age groups, such as <30 and >60
        return True
    if words.duplicated().any() and is_category_like(cells):  # 10, 20 and control
        return True

    # The letters in 2kg are a unit, and those in 316L are not. They are taken for a unit if all
    # cells have the same, and the number varies. NA beside them is likelier one more label.
    has_letters = [number.may_be_label for number in numbers]
    is_constant = len(cells) > 1 and cells.nunique() == 1
    has_one_unit = len({number.unit for number in numbers}) == 1
    if not any(has_letters) or (has_one_unit and not is_constant and not has_na):
        return False
    return all(has_letters) or is_category_like(cells)


def _are_serial_dates(values: pd.Series, name: str) -> bool:
    """A spreadsheet counts days, and shows that count if a cell has lost its date format."""
    return bool(_DATE_NAME.search(name)) and len(values) > 0 and values.between(*SERIAL_DAYS).all()
