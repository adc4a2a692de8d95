"""From a user's table to an evenly spaced series, with a note of every repair."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype, is_timedelta64_dtype

from vsgcore.apps.options import SeriesOptions
from vsgcore.apps.reading.columns import by_file_row, find_column, numbers_in
from vsgcore.apps.reading.file import read_table
from vsgcore.apps.reading.times import TIME_NAME, as_times, found_times
from vsgcore.apps.series.clock import evened, timeline
from vsgcore.apps.series.season import fill_gaps
from vsgcore.checks import check_whole
from vsgcore.datasets import sunspots
from vsgcore.wording import format_rows, join_first_few

SAMPLE = "Sample data: Wolf yearly sunspot numbers, version 1, public domain."
IN_ORDER = (
    "No column of times is used, so the rows are taken in order, evenly spaced, oldest first."
)


class SeriesData(NamedTuple):
    series: pd.Series
    future: pd.Index  # the times to forecast
    notes: list[str]
    alerts: list[str]  # those notes that belong in a summary


def _times(
    table: pd.DataFrame, column: str, time: str, notes: list[str], alerts: list[str]
) -> pd.Series:
    others = table.drop(columns=column)
    if time.casefold() == "none" and time not in table:
        times = None
    else:
        times = as_times(table[find_column(table, time)]) if time else found_times(others)
    if times is None:
        notes.append(IN_ORDER)
        alerts.append(IN_ORDER)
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
    if unused := [name for name in others if name not in times.attrs.get("columns", [times.name])]:
        notes.append(f"Columns not used as inputs: {join_first_few(unused)}.")
    return times


def prepare(
    table: pd.DataFrame, column: str, horizon: int, time: str = "", period: int = 0
) -> SeriesData:
    """The column as an even series, and the times that follow it."""
    check_whole("horizon", horizon, high=1000)
    check_whole("period", period or 1)
    notes, alerts = (list(table.attrs.get(key, [])) for key in ("notes", "alerts"))
    table = by_file_row(table)
    column = table.columns[0] if not column and table.shape[1] == 1 else find_column(table, column)
    values, times = numbers_in(table, column), _times(table, column, time, notes, alerts)
    if values.isna().all():
        raise ValueError(f"Column {column!r} is empty.")
    if (blank := values.isna() | times.isna()).any():
        notes.append(f"No value or no time in {format_rows(table.index[blank])}.")
    index = pd.Index(times[~blank])
    series, repairs = evened(pd.Series(values[~blank].to_numpy(), index, name=column))
    series = fill_gaps(series, period)
    future = timeline(series.index, len(series) + horizon)[-horizon:]
    return SeriesData(series, future, notes + repairs, alerts)


def load(options: SeriesOptions) -> SeriesData:
    """The user's series or, with no file, a sample."""
    if not options.file:
        table = sunspots().reset_index()
        table.attrs["notes"] = [SAMPLE]
        return prepare(table, options.column or "sunspots", options.horizon, options.time)

    def unneeded(named: pd.DataFrame) -> list[str]:
        column = find_column(named, options.column) if options.column else named.columns[0]
        times = [name for name in named if TIME_NAME.fullmatch(name)]
        if options.time:
            times = [] if options.time.casefold() == "none" else [find_column(named, options.time)]
        return [name for name in named if name not in [column, *times]]

    table = read_table(options.file, **options.reading, dates=options.dates, lenient=unneeded)
    return prepare(table, options.column, options.horizon, options.time, options.period)
