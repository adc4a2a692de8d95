"""From a user's file to a regular series, with a note of every guess and repair."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype, is_timedelta64_dtype

from vsgcore.apps.options import SeriesOptions
from vsgcore.apps.reading.columns import by_file_row, find_column, numbers_in
from vsgcore.apps.reading.file import read_table
from vsgcore.apps.reading.times import TIME_NAME, as_times, find_times
from vsgcore.apps.series.regular import future_times, regularise
from vsgcore.checks import check_whole
from vsgcore.datasets import sunspots
from vsgcore.wording import format_rows, join_first_few

MAX_HORIZON = 1000  # steps; a convention, which catches a typo
SAMPLE = "Sample data: Wolf yearly sunspot numbers, version 1, public domain."
IN_ORDER = (
    "No column of times is used, so the rows are taken in order, evenly spaced, oldest first."
)


class Observations(NamedTuple):
    """A column by its times, in the file's order."""

    series: pd.Series
    notes: list[str]
    alerts: list[str]  # those notes that could change the answer


class SeriesData(NamedTuple):
    """The same in even steps."""

    series: pd.Series
    future: pd.Index  # the times to forecast
    notes: list[str]
    alerts: list[str]


def read_series(options: SeriesOptions) -> Observations:
    """The user's series or, with no file, a sample."""
    if not options.file:
        table = sunspots().reset_index()
        table.attrs["notes"] = [SAMPLE]
        return select_series(table, options.column or "sunspots", options.time)
    unneeded = partial(_unneeded_columns, column=options.column, time=options.time)
    table = read_table(options.file, **options.reading, dates=options.dates, lenient=unneeded)
    return select_series(table, options.column, options.time)


def select_series(table: pd.DataFrame, column: str, time: str = "") -> Observations:
    """One column of a table, by the column of times that is named or found."""
    notes = list(table.attrs.get("notes", []))
    alerts = list(table.attrs.get("alerts", []))
    table = by_file_row(table)
    is_only_column = not column and table.shape[1] == 1
    column = table.columns[0] if is_only_column else find_column(table, column)
    values = numbers_in(table, column)
    if values.isna().all():
        raise ValueError(f"Column {column!r} is empty.")

    times = _find_times(table, column, time)
    if times is None:
        times = pd.Series(range(1, len(table) + 1), table.index, name="step")
        notes.append(IN_ORDER)
        alerts.append(IN_ORDER)

    used = [column, *times.attrs.get("columns", [times.name])]
    if unused := [name for name in table if name not in used]:
        notes.append(f"Columns not used as inputs: {join_first_few(unused)}.")
    is_blank = values.isna() | times.isna()
    if is_blank.any():
        notes.append(f"No value or no time in {format_rows(table.index[is_blank])}.")
    series = pd.Series(values[~is_blank].to_numpy(), pd.Index(times[~is_blank]), name=column)
    return Observations(series, notes, alerts)


def regularise_times(observed: Observations, horizon: int, period: int = 0) -> SeriesData:
    """The series in even steps, and the times that follow it. A period of 0 is found."""
    check_whole("horizon", horizon, high=MAX_HORIZON)
    check_whole("period", period or 1)
    series, repairs = regularise(observed.series, period)
    future = future_times(series.index, horizon)
    return SeriesData(series, future, observed.notes + repairs, observed.alerts)


def _unneeded_columns(table: pd.DataFrame, column: str, time: str) -> list[str]:
    """Those in which a cell that cannot be read is no reason to stop."""
    needed = [find_column(table, column) if column else table.columns[0]]
    if not time:
        needed += [name for name in table if TIME_NAME.fullmatch(name)]
    elif not _means_no_times(table, time):
        needed.append(find_column(table, time))
    return [name for name in table if name not in needed]


def _means_no_times(table: pd.DataFrame, time: str) -> bool:
    return time.casefold() == "none" and time not in table


def _find_times(table: pd.DataFrame, column: str, time: str) -> pd.Series | None:
    """Each row's date or number, or None if the rows are to be taken in order."""
    if _means_no_times(table, time):
        return None
    if time:
        times = as_times(table[find_column(table, time)])
    else:
        times = find_times(table.drop(columns=column))
    if times is None or is_numeric_dtype(times) or is_datetime64_any_dtype(times):
        return times
    if is_timedelta64_dtype(times):
        return _running_hours(times)
    raise ValueError(
        f"Column {times.name!r} seems to hold the times, but {times.dropna().iloc[0]!r} cannot "
        "be read as one. Write dates such as 2024-01-31, or set `time` to another column or to "
        "'none', which takes the rows in order."
    )


def _running_hours(times_of_day: pd.Series) -> pd.Series:
    """Hours since the first midnight. A clock that goes back has passed another."""
    hours = (times_of_day / pd.Timedelta(hours=1)).dropna()
    running = pd.Series(np.unwrap(hours, period=24), hours.index, name=f"{times_of_day.name} (h)")
    running.attrs["columns"] = [times_of_day.name]
    return running.reindex(times_of_day.index)
