"""From a user's table to an evenly spaced series, with a note of every repair."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from vsgcore.arrays import Floats
from vsgcore.checks import check_whole
from vsgcore.datasets import sunspots
from vsgcore.options import SeriesOptions
from vsgcore.reading.columns import by_file_row, find_column, numbers_in
from vsgcore.reading.file import read_table
from vsgcore.series.clock import clock_of
from vsgcore.series.forecaster import FEWEST
from vsgcore.wording import rows_named, some

SAMPLE = "Sample data: Wolf yearly sunspot numbers, version 1, public domain."
MAX_REPAIRS = 0.2  # the share of times that may be repeated, or missing
_TIME_NAME = re.compile(
    r"(t|time|timestamp|date|year|month|week|day|hour|period|step|연도|년도|날짜|시간)\b.*",
    re.IGNORECASE,
)


class SeriesData(NamedTuple):
    series: pd.Series
    future: pd.Index  # the times to forecast
    notes: list[str]


def _times(table: pd.DataFrame, column: str, time: str, notes: list[str]) -> pd.Series:
    others = [name for name in table if name != column]
    dates = [name for name in others if is_datetime64_any_dtype(table[name])]
    named = [
        name for name in others if _TIME_NAME.fullmatch(name) and is_numeric_dtype(table[name])
    ]
    parts = {name.casefold(): table[name] for name in named}
    if time:
        times = table[find_column(table, time)]
    elif not dates and {"year", "month"} <= parts.keys():
        calendar = {part: parts.get(part, 1) for part in ["year", "month", "day"]}
        times = pd.to_datetime(pd.DataFrame(calendar), errors="coerce").rename("date")
    elif dates or named:
        times = table[(dates or named)[0]]
    else:
        notes.append("No column of times was found, so the rows are taken in order, evenly spaced.")
        times = pd.Series(range(1, len(table) + 1), table.index, name="step")
    if not (is_numeric_dtype(times) or is_datetime64_any_dtype(times)):
        raise ValueError(f"Column {times.name!r} holds neither dates nor numbers.")
    if unused := [name for name in others if name != times.name]:
        notes.append(f"Columns not used as inputs: {some(unused)}.")
    return times


def prepare(table: pd.DataFrame, column: str, horizon: int, time: str = "") -> SeriesData:
    """Sort by time, average repeated times, and fill gaps by straight lines."""
    check_whole("horizon", horizon, high=1000)
    notes, table = list(table.attrs.get("notes", [])), by_file_row(table)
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
    return SeriesData(series, index[-horizon:], notes)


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
    if options.file:
        table, column = read_table(options.file, **options.reading), options.column
        table.attrs["notes"].insert(0, f"The file is {table.attrs['file']}.")
    else:
        table, column = sunspots().reset_index(), options.column or "sunspots"
        table.attrs["notes"] = [SAMPLE]
    return prepare(table, column, options.horizon, options.time)
