"""The calendar that a series keeps: which times count as steps, and which times come next.

pandas' `infer_freq` does not do this job: it gives up at the first gap, and it knows no calendar
such as Monday, Wednesday and Friday, or the 10th and the 25th.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import is_numeric_dtype

from vsgcore.arrays import Floats

DAY = 86_400  # seconds
WEEK = 7 * DAY
MAX_DAYS_A_MONTH = 3  # as in ten-day statistics; four could be a weekly series


class TimeAxis(NamedTuple):
    """Times as numbers whose steps are even if the series has no gap, and the way back."""

    ticks: Floats
    to_times: Callable[[Floats], ArrayLike]


def time_axis(times: pd.Index) -> TimeAxis:
    """The first calendar that fits these distinct times, which are in order."""
    if is_numeric_dtype(times):
        return _numeric_axis(times)
    dates = pd.DatetimeIndex(times)
    return _days_of_month_axis(dates) or _timetable_axis(dates) or _elapsed_time_axis(dates)


def _numeric_axis(times: pd.Index) -> TimeAxis:
    """Years, or numbered steps."""
    are_whole = (times % 1 == 0).all()

    def to_times(ticks: Floats) -> ArrayLike:
        return ticks.round().astype(int) if are_whole else ticks.round(9)

    return TimeAxis(times.to_numpy(float), to_times)


def _days_of_month_axis(dates: pd.DatetimeIndex) -> TimeAxis | None:
    """Count only the days of the month that have a value, such as the 1st and the 15th."""
    first = dates[0]
    # The first and the last working day of a month wander, and each counts as one day.
    nominal_days = np.select([dates.day < 5, dates.day > 25], [1, 31], dates.day)
    slots, slot_of_date = np.unique(nominal_days, return_inverse=True)
    n_slots = len(slots)
    if n_slots > MAX_DAYS_A_MONTH:
        return None

    months = (dates.year - first.year) * 12 + dates.month - first.month
    ticks = months.to_numpy(float) * n_slots + slot_of_date
    steps = np.diff(ticks)
    if steps.min() < 1:  # two dates share a slot
        return None
    if n_slots > 1 and np.median(steps) > 1:  # one reading a month, on a day that wanders
        return None
    days = [_usual_day(dates[slot_of_date == slot]) for slot in range(n_slots)]

    def to_time(tick: float) -> pd.Timestamp:
        month, slot = divmod(round(tick), n_slots)
        return first + pd.DateOffset(months=month, day=days[slot])

    return TimeAxis(ticks, lambda ticks: [to_time(tick) for tick in ticks])


def _usual_day(dates: pd.DatetimeIndex) -> int:
    """The most common day of the month. `DateOffset` takes 31 for the last day of any month."""
    if dates.is_month_end.all():
        return 31
    return int(np.bincount(dates.day).argmax())


def _timetable_axis(dates: pd.DatetimeIndex) -> TimeAxis | None:
    """Count only the weekdays and the times of day that ever have a value."""
    monday = dates[0].normalize() - pd.Timedelta(days=dates[0].day_of_week)
    seconds = (dates - monday).total_seconds().to_numpy()
    if (seconds % 1).any():
        return None
    step = np.gcd.reduce(np.diff(seconds).astype(int))
    if DAY % step:  # the times of day do not repeat
        return None
    if np.median(np.diff(seconds)) > 7 * step:  # most slots would be empty: the times jitter
        return None

    slots = np.arange(seconds[0] % step, WEEK, step)  # in seconds since Monday began
    span = seconds[-1] - seconds[0]
    # A weekday or a time of day is dropped only if it has come round twice without a value.
    if span >= 13 * DAY:
        slots = slots[np.isin(slots // DAY, dates.day_of_week)]
    if span >= 2 * DAY:
        slots = slots[np.isin(slots % DAY, seconds % DAY)]

    def to_times(ticks: Floats) -> ArrayLike:
        week, slot = np.divmod(ticks.round().astype(int), len(slots))
        return monday + pd.to_timedelta(week * WEEK + slots[slot], unit="s")

    ticks = seconds // WEEK * len(slots) + np.searchsorted(slots, seconds % WEEK)
    return TimeAxis(ticks, to_times)


def _elapsed_time_axis(dates: pd.DatetimeIndex) -> TimeAxis:
    """Seconds since the first date."""

    def to_times(ticks: Floats) -> ArrayLike:
        return dates[0] + pd.to_timedelta(ticks.round(3), unit="s")

    return TimeAxis((dates - dates[0]).total_seconds().to_numpy(), to_times)
