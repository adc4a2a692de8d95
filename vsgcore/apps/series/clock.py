"""The calendar that a series keeps: its times as even steps, and the times that come next."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from vsgcore.apps.reading.dates import without_zone
from vsgcore.apps.reading.times import TIME_NAME, are_years
from vsgcore.arrays import Floats
from vsgcore.wording import join_first_few

DAY, WEEK = 86_400, 7 * 86_400  # seconds
MAX_REPAIRS = 0.2  # the share of times that may be repeated, or missing
FEWEST = 8  # values


class Clock(NamedTuple):
    """Times as numbers whose steps should be even, and the way back."""

    ticks: Floats
    times: Callable[[Floats], Any]


def _months(dates: pd.DatetimeIndex) -> Clock | None:
    """Count only the days of the month that have a value, such as the 1st and the 15th."""
    first = dates[0]
    months = (dates.year - first.year) * 12 + dates.month - first.month
    # The first and the last working day of a month wander, and each counts as one day.
    nominal = np.select([dates.day < 5, dates.day > 25], [1, 31], dates.day)
    slots, slot = np.unique(nominal, return_inverse=True)
    ticks = months.to_numpy(float) * len(slots) + slot
    steps = np.diff(ticks)
    if len(slots) > 3 or steps.min() < 1 or (len(slots) > 1 and np.median(steps) > 1):
        return None
    groups = [dates[slot == k] for k in range(len(slots))]
    days = [31 if g.is_month_end.all() else int(np.bincount(g.day).argmax()) for g in groups]

    def times(ticks: Floats) -> list[pd.Timestamp]:
        pairs = (divmod(round(tick), len(days)) for tick in ticks)
        return [first + pd.DateOffset(months=month, day=days[k]) for month, k in pairs]

    return Clock(ticks, times)


def _timetable(dates: pd.DatetimeIndex) -> Clock | None:
    """Count only the weekdays and the times of day that ever have a value."""
    monday = dates[0].normalize() - pd.Timedelta(days=dates[0].day_of_week)
    seconds = (dates - monday).total_seconds().to_numpy()
    step = np.gcd.reduce(np.diff(seconds).astype(int))
    if (
        (seconds % 1).any()
        or not 0 < step <= DAY
        or DAY % step
        or 7 * step < np.median(np.diff(seconds))
    ):
        return None
    slots, span = np.arange(seconds[0] % step, WEEK, step), seconds[-1] - seconds[0]
    if span >= 13 * DAY:  # a weekday has come round twice
        slots = slots[np.isin(slots // DAY, dates.day_of_week)]
    if span >= 2 * DAY:
        slots = slots[np.isin(slots % DAY, seconds % DAY)]

    def times(ticks: Floats) -> pd.DatetimeIndex:
        weeks, places = np.divmod(ticks.round().astype(int), len(slots))
        return monday + pd.to_timedelta(weeks * WEEK + slots[places], unit="s")

    return Clock(seconds // WEEK * len(slots) + np.searchsorted(slots, seconds % WEEK), times)


def _clock_of(times: pd.Index) -> Clock:
    """For distinct times in order."""
    if is_numeric_dtype(times):
        whole = (times % 1 == 0).all()
        return Clock(
            times.to_numpy(float), lambda t: t.round().astype(int) if whole else t.round(9)
        )
    dates = pd.DatetimeIndex(times)
    seconds = (dates - dates[0]).total_seconds().to_numpy()
    plain = Clock(seconds, lambda ticks: dates[0] + pd.to_timedelta(ticks.round(3), unit="s"))
    return _months(dates) or _timetable(dates) or plain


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


def times_in(index: pd.Index) -> pd.Index | None:
    """The index as plain dates or numbers, or None if it only labels the rows."""
    if isinstance(index, pd.PeriodIndex):
        return index.to_timestamp()
    if isinstance(index, pd.DatetimeIndex):
        if index.tz is None:
            return index
        local = index.tz_localize(None)
        return without_zone(local, local - index.tz_convert(None))
    is_time = are_years(index) or TIME_NAME.fullmatch(str(index.name))
    return index if is_time and is_numeric_dtype(index) else None


def timeline(times: pd.Index, length: int) -> pd.Index:
    """So many even steps, from the first of these distinct times in order."""
    clock = _clock_of(times)
    step = _places(clock.ticks, times)[1]
    return pd.Index(clock.times(clock.ticks[0] + step * np.arange(length)), name=times.name)


def evened(series: pd.Series, needed: int = FEWEST) -> tuple[pd.Series, list[str]]:
    """Sort by time, average repeated times and leave NaN in gaps, with a note of each."""
    times, notes = series.index, []
    if times.nunique() < needed:
        raise ValueError(f"The series has {times.nunique()} different times; it needs {needed}.")
    if not times.is_monotonic_increasing:
        notes.append(f"The rows were sorted by {times.name or 'time'}.")
    if (repeated := times.duplicated()).any():
        which = join_first_few(times[repeated].astype(str).unique())
        if repeated.mean() > MAX_REPAIRS:
            raise ValueError(f"Many times repeat ({which}). Is this more than one series?")
        notes.append(f"Values at repeated times were averaged: {which}.")
    known = series.groupby(level=0).mean()
    places = _places(_clock_of(known.index).ticks, known.index)[0]
    index = timeline(known.index, places[-1] + 1)
    if len(gaps := index.delete(places)):
        which = join_first_few(gaps.astype(str))
        notes.append(f"Missing times were filled in from their neighbours and any season: {which}.")
    return known.set_axis(index[places]).reindex(index), notes
