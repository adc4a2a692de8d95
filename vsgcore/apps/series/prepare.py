"""From a user's table to an evenly spaced series, with a note of every repair."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype, is_timedelta64_dtype

from vsgcore.apps.options import SeriesOptions
from vsgcore.apps.reading.columns import base_name, by_file_row, find_column, numbers_in
from vsgcore.apps.reading.file import read_table
from vsgcore.apps.series.clock import clock_of
from vsgcore.apps.series.forecaster import FEWEST
from vsgcore.arrays import Floats
from vsgcore.checks import check_whole
from vsgcore.datasets import sunspots
from vsgcore.wording import rows_named, some

SAMPLE = "Sample data: Wolf yearly sunspot numbers, version 1, public domain."
IN_ORDER = "No column of times is used, so the rows are taken in order"
MAX_REPAIRS = 0.2  # the share of times that may be repeated, or missing
_TIME_NAME = re.compile(
    r"(t|time|timestamp|date|datum|year|quarter|month|week|day|hour|period|step|연도|년도|날짜|시간)\b.*",
    re.IGNORECASE,
)


class SeriesData(NamedTuple):
    series: pd.Series
    future: pd.Index  # the times to forecast
    notes: list[str]
    alerts: list[str]  # those notes that belong in a summary


def _found_times(table: pd.DataFrame) -> pd.Series | None:
    """Dates, with any column of clock times; year and month; clock times; or numbered steps."""
    dates, clocks = table.select_dtypes("datetime"), table.select_dtypes("timedelta")
    named = {
        base_name(name).casefold(): table[name] for name in table if _TIME_NAME.fullmatch(name)
    }
    if dates.shape[1]:
        days = dates.iloc[:, 0]
        return (
            (days + clocks.iloc[:, 0]).rename(days.name)
            if clocks.shape[1] and days.duplicated().any()
            else days
        )
    if {"year", "month"} <= named.keys():
        month = named["month"]
        if not is_numeric_dtype(month):
            month = pd.to_datetime(month.str[:3], format="%b", errors="coerce").dt.month
        parts = {"year": named["year"], "month": month, "day": named.get("day", 1)}
        found = pd.to_datetime(pd.DataFrame(parts), errors="coerce").rename("date")
        return found if found.count() == named["month"].count() else named["month"].astype(str)
    if clocks.shape[1]:
        return clocks.iloc[:, 0]
    texts = [column for _, column in table.select_dtypes(exclude="number").items()]
    dated = [
        column for column in texts if column.str.contains(r"\d").mean() > 0.8 and column.is_unique
    ]
    return next(iter([*named.values(), *dated]), None)


def _times(table: pd.DataFrame, column: str, time: str, notes: list[str]) -> pd.Series:
    others = table.drop(columns=column)
    if time.casefold() == "none" and time not in table:
        times = None
    else:
        times = table[find_column(table, time)] if time else _found_times(others)
    if times is None:
        notes.append(f"{IN_ORDER}, evenly spaced, oldest first.")
        times = pd.Series(range(1, len(table) + 1), table.index, name="step")
    if is_timedelta64_dtype(times):  # a clock that goes back has passed midnight
        hours = times / pd.Timedelta(hours=1)
        times = pd.Series(
            np.unwrap(hours.ffill(), period=24), times.index, name=f"{times.name} (h)"
        ).where(hours.notna())
    if not (is_numeric_dtype(times) or is_datetime64_any_dtype(times)):
        raise ValueError(
            f"Column {times.name!r} seems to hold the times, but {times.dropna().iloc[0]!r} cannot "
            "be read as one. Write dates such as 2024-01-31, or set `time` to another column or to "
            "'none', which takes the rows in order."
        )
    if unused := [name for name in others if name != times.name]:
        notes.append(f"Columns not used as inputs: {some(unused)}.")
    return times


def prepare(table: pd.DataFrame, column: str, horizon: int, time: str = "") -> SeriesData:
    """Sort by time, average repeated times, and fill gaps by straight lines."""
    check_whole("horizon", horizon, high=1000)
    notes, alerts = (list(table.attrs.get(key, [])) for key in ("notes", "alerts"))
    table = by_file_row(table)
    column = table.columns[0] if not column and table.shape[1] == 1 else find_column(table, column)
    values, times = numbers_in(table, column), _times(table, column, time, notes)
    if values.isna().all():
        raise ValueError(f"Column {column!r} is empty.")
    if (blank := values.isna() | times.isna()).any():
        notes.append(f"No value or no time in {rows_named(table.index[blank])}.")
    values, times = values[~blank], times[~blank]
    if times.nunique() < FEWEST:
        raise ValueError(f"{column!r} has {times.nunique()} different times; it needs {FEWEST}.")
    if not times.is_monotonic_increasing:
        notes.append(f"The rows were sorted by {times.name}.")
    if (repeated := times.duplicated()).any():
        which = some(times[repeated].astype(str).unique())
        if repeated.mean() > MAX_REPAIRS:
            raise ValueError(f"Many times repeat ({which}). Is this more than one series?")
        notes.append(f"Values at repeated times were averaged: {which}.")
    known = values.groupby(times).mean()
    clock = clock_of(known.index)
    places, step = _places(clock.ticks, known.index)
    index = pd.Index(clock.times(clock.ticks[0] + step * np.arange(places[-1] + 1 + horizon)))
    index = index.rename(times.name)
    series = pd.Series(
        np.interp(range(places[-1] + 1), places, known), index[:-horizon], name=column
    )
    if len(gaps := series.index.delete(places)):
        notes.append(f"Missing times were filled in by straight lines: {some(gaps.astype(str))}.")
    return SeriesData(
        series,
        index[-horizon:],
        notes,
        alerts + [note for note in notes if note.startswith(IN_ORDER)],
    )


def _places(ticks: Floats, times: pd.Index) -> tuple[np.ndarray, float]:
    """Each time's place on an even grid, and the grid's step."""
    steps = np.diff(ticks) / np.quantile(np.diff(ticks), 0.5, method="lower")
    whole = steps.round().clip(1)
    if (uneven := abs(steps - whole) > 0.25).any():
        raise ValueError(
            f"The times are not evenly spaced: see the step after {times[uneven.argmax()]}."
        )
    if (whole - 1).sum() > MAX_REPAIRS * whole.sum():
        raise ValueError(
            f"Too many times are missing; the longest gap follows {times[whole.argmax()]}."
        )
    return np.r_[0, whole.cumsum()].astype(int), (ticks[-1] - ticks[0]) / whole.sum()


def load(options: SeriesOptions) -> SeriesData:
    """The user's series or, with no file, a sample."""
    if not options.file:
        table = sunspots().reset_index()
        table.attrs["notes"] = [SAMPLE]
        return prepare(table, options.column or "sunspots", options.horizon, options.time)

    def unneeded(named: pd.DataFrame) -> list[str]:
        column = find_column(named, options.column) if options.column else named.columns[0]
        is_time = [name for name in named if _TIME_NAME.fullmatch(name) and not options.time]
        time = (
            [find_column(named, options.time)]
            if options.time.casefold() not in ("", "none")
            else []
        )
        return [name for name in named if name not in [column, *is_time, *time]]

    table = read_table(options.file, **options.reading, dates=options.dates, lenient=unneeded)
    table.attrs["notes"].insert(0, f"The file is {table.attrs['file']}.")
    return prepare(table, options.column, options.horizon, options.time)
