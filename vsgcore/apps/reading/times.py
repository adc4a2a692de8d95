"""The column, or columns, of a typed table that say when each row was measured."""

import re

import pandas as pd
from pandas.api.types import is_numeric_dtype

from vsgcore.apps.reading.columns import base_name

TIME_NAME = re.compile(
    r"(t|time|timestamp|date|datum|year|quarter|month|week|day|hour|period|step|연도|년도|날짜|시간)\b.*",
    re.IGNORECASE,
)
# Conventions, not tuned.
FIRST_YEAR = 1600
LAST_YEAR = 2200
MIN_WITH_DIGITS = 0.8  # the share of a column's texts, for it to be times in an unknown format


def find_times(table: pd.DataFrame) -> pd.Series | None:
    """The first that the table has of: dates, parts of dates, times of day, and other steps."""
    if table.select_dtypes("datetime").empty:
        table = pd.DataFrame({name: as_times(column) for name, column in table.items()})
    dates = _columns_of_type(table, "datetime")
    clocks = _columns_of_type(table, "timedelta")
    if dates and clocks and dates[0].duplicated().any():
        return (dates[0] + clocks[0]).rename(dates[0].name)
    if dates:
        return dates[0]

    named = {base_name(name).casefold(): table[name] for name in table if TIME_NAME.fullmatch(name)}
    parts = _parts_of_dates(table, named)
    if "year" in parts and "month" in parts:
        return _join_parts(parts)
    if clocks:
        return clocks[0]
    texts = [column for _, column in table.select_dtypes(exclude="number").items()]
    candidates = [*named.values(), *filter(_may_be_times, texts)]
    return candidates[0] if candidates else None


def are_years(values: pd.Series | pd.Index) -> bool:
    return is_numeric_dtype(values) and values.min() >= FIRST_YEAR and values.max() <= LAST_YEAR


def as_times(column: pd.Series) -> pd.Series:
    """Numbers such as 202201, 2022.01 and 20220131 become dates. Any other column is unchanged."""
    if not is_numeric_dtype(column):
        return column
    digits = 100 * column if are_years(column) else column
    digits = digits.dropna().astype(float).round(6)
    if (digits % 1 != 0).any() or (digits % 100 == 0).any():  # no month or day is 00
        return column
    for form, year_place in [("%Y%m", 100), ("%Y%m%d", 10_000)]:
        if are_years(digits // year_place):
            dates = pd.to_datetime(digits.astype(int).astype(str), format=form, errors="coerce")
            if dates.notna().all():
                return dates.reindex(column.index)
    return column


def _columns_of_type(table: pd.DataFrame, dtype: str) -> list[pd.Series]:
    return [column for _, column in table.select_dtypes(dtype).items()]


def _may_be_times(texts: pd.Series) -> bool:
    """Such a column is named in an error, where ignoring it could put the rows out of order."""
    return texts.is_unique and texts.str.contains(r"\d").mean() > MIN_WITH_DIGITS


def _parts_of_dates(table: pd.DataFrame, named: dict[str, pd.Series]) -> dict[str, pd.Series]:
    """The columns of years, months and days, known by their names or else by their values."""
    parts = {part: named[part] for part in ["year", "month", "day"] if part in named}
    for column in _columns_of_type(table, "number"):
        values = set(column.dropna())
        if values == set(range(1, 13)):
            parts.setdefault("month", column)
        elif values == set(range(1, 32)):
            parts.setdefault("day", column)
        elif are_years(column) and column.diff().abs().median() == 0:  # most rows repeat the year
            parts.setdefault("year", column)
    return parts


def _join_parts(parts: dict[str, pd.Series]) -> pd.Series:
    """Dates, whose `attrs` name the columns. Months that cannot be read come back as text."""
    months = parts["month"]
    if not is_numeric_dtype(months):
        months = pd.to_datetime(months.str[:3], format="%b", errors="coerce").dt.month
    numbers = pd.DataFrame({"year": parts["year"], "month": months, "day": parts.get("day", 1)})
    dates = pd.to_datetime(numbers, errors="coerce").rename("date")
    if dates.count() < parts["month"].count():
        return parts["month"].astype(str)
    dates.attrs = {"columns": [column.name for column in parts.values()]}
    return dates
