"""The calendar that a series keeps: its times as even steps, and the times that come next."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from vsgcore.arrays import Floats

DAY, WEEK = 86_400, 7 * 86_400  # seconds


class Clock(NamedTuple):
    """Times as numbers whose steps should be even, and the way back."""

    ticks: Floats
    times: Callable[[Floats], Any]


def _months(dates: pd.DatetimeIndex) -> Clock | None:
    first = dates[0]
    months = (dates.year - first.year) * 12 + dates.month - first.month
    same_day = dates.day.nunique() == 1 or dates.day.min() > 25 or dates.day.max() < 5
    if not (same_day and months.is_unique):
        return None
    day = 31 if dates.is_month_end.all() else first.day
    return Clock(
        months.to_numpy(float),
        lambda ticks: [first + pd.DateOffset(months=round(t), day=day) for t in ticks],
    )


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


def clock_of(times: pd.Index) -> Clock:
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
