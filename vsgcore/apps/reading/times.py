"""The column, or columns, of a typed table that say when each row was measured."""

import re
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from vsgcore.apps.reading.columns import base_name

TIME_NAME = re.compile(
    r"(t|time|timestamp|date|datum|year|quarter|month|week|day|hour|period|step|연도|년도|날짜|시간)\b.*",
    re.IGNORECASE,
)
FIRST_YEAR, LAST_YEAR = 1600, 2200


def are_years(values: Any) -> bool:
    return is_numeric_dtype(values) and FIRST_YEAR <= values.min() <= values.max() <= LAST_YEAR


def _packed_dates(column: pd.Series) -> pd.Series | None:
    """The dates that numbers such as 202201, 2022.01 and 20220131 stand for."""
    if not is_numeric_dtype(column):
        return None
    digits = (100 * column if are_years(column) else column).dropna().astype(float).round(6)
    for form, year in [("%Y%m", 100), ("%Y%m%d", 10_000)]:
        if are_years(digits // year) and (digits % 1 == 0).all():
            dates = pd.to_datetime(digits.astype(int).astype(str), format=form, errors="coerce")
            if dates.notna().all() and (digits % 100 > 0).all():
                return dates.reindex(column.index)
    return None


def as_times(column: pd.Series) -> pd.Series:
    dates = _packed_dates(column)
    return column if dates is None else dates


def _split_dates(table: pd.DataFrame, named: dict[str, pd.Series]) -> pd.Series | None:
    """Dates from columns of years, months and perhaps days, known by their names or values."""
    parts = {part: named[part] for part in ("year", "month", "day") if part in named}
    for _, column in table.select_dtypes("number").items():
        seen = set(column.dropna())
        if seen == set(range(1, 13)):
            parts.setdefault("month", column)
        elif seen == set(range(1, 32)):
            parts.setdefault("day", column)
        elif are_years(column) and column.diff().abs().median() == 0:
            parts.setdefault("year", column)
    if not {"year", "month"} <= parts.keys():
        return None
    month = parts["month"]
    if not is_numeric_dtype(month):
        month = pd.to_datetime(month.str[:3], format="%b", errors="coerce").dt.month
    found = pd.to_datetime(pd.DataFrame({"day": 1, **parts, "month": month}), errors="coerce")
    if found.count() < parts["month"].count():
        return parts["month"].astype(str)
    found.attrs = {"columns": [column.name for column in parts.values()]}
    return found.rename("date")


def found_times(table: pd.DataFrame) -> pd.Series | None:
    """Dates, with any column of clock times; year and month; clock times; or numbered steps."""
    if table.select_dtypes("datetime").empty:
        table = pd.DataFrame({name: as_times(column) for name, column in table.items()})
    dates, clocks = table.select_dtypes("datetime"), table.select_dtypes("timedelta")
    named = {base_name(name).casefold(): table[name] for name in table if TIME_NAME.fullmatch(name)}
    if dates.shape[1]:
        days = dates.iloc[:, 0]
        if clocks.shape[1] and days.duplicated().any():
            return (days + clocks.iloc[:, 0]).rename(days.name)
        return days
    if (split := _split_dates(table, named)) is not None:
        return split
    if clocks.shape[1]:
        return clocks.iloc[:, 0]
    texts = [column for _, column in table.select_dtypes(exclude="number").items()]
    dated = [c for c in texts if c.str.contains(r"\d").mean() > 0.8 and c.is_unique]
    return next(iter([*named.values(), *dated]), None)
