"""A series on an even grid of times: sorted, with repeats averaged and gaps filled."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.apps.series.season import find_period, interpolate_seasonally
from vsgcore.apps.series.time_axis import time_axis
from vsgcore.arrays import Floats
from vsgcore.wording import join_first_few

MIN_VALUES = 8  # the t intervals then have four degrees of freedom
# Rules of thumb: no benchmark is known to have set them.
MAX_REPAIRED = 0.2  # the share of times that may be repeated, or missing
MAX_JITTER = 0.25  # of a step, by which the distance between two times may be off


class RegularSeries(NamedTuple):
    series: pd.Series
    repairs: list[str]  # a sentence for each kind that was made


def regularise(
    series: pd.Series, period: int | None = None, min_values: int = MIN_VALUES
) -> RegularSeries:
    """Make the steps even, or say why that cannot be done. With no period, it is found."""
    times = series.index
    _check_times(times, min_values)
    averaged = series.groupby(level=0).mean()  # which sorts too
    positions = _grid_positions(time_axis(averaged.index).ticks, averaged.index)
    grid = time_grid(averaged.index, positions[-1] + 1)
    with_gaps = averaged.set_axis(grid[positions]).reindex(grid)
    repairs = _describe_repairs(times, missing=grid.delete(positions))
    return RegularSeries(_fill_gaps(with_gaps, period), repairs)


def time_grid(times: pd.Index, length: int) -> pd.Index:
    """So many even steps, from the first of these distinct times, which are in order."""
    axis = time_axis(times)
    n_steps = _grid_positions(axis.ticks, times)[-1]
    step = (axis.ticks[-1] - axis.ticks[0]) / n_steps
    return pd.Index(axis.to_times(axis.ticks[0] + step * np.arange(length)), name=times.name)


def future_times(times: pd.Index, horizon: int) -> pd.Index:
    """The `horizon` times that follow a regular series."""
    return time_grid(times, len(times) + horizon)[-horizon:]


def _check_times(times: pd.Index, min_values: int) -> None:
    if times.nunique() < min_values:
        raise ValueError(
            f"The series has {times.nunique()} different times; it needs {min_values}."
        )
    if times.duplicated().mean() > MAX_REPAIRED:
        raise ValueError(
            f"Many times repeat ({_list_repeated(times)}). Is this more than one series?"
        )


def _grid_positions(ticks: Floats, times: pd.Index) -> np.ndarray:
    """Each time's position on the grid. The times themselves serve only to name a fault."""
    distances = np.diff(ticks)
    usual_distance = np.quantile(distances, 0.5, method="lower")
    steps = distances / usual_distance
    whole_steps = steps.round().clip(1)
    is_uneven = abs(steps - whole_steps) > MAX_JITTER
    if is_uneven.any():
        time = times[is_uneven.argmax()]
        raise ValueError(f"The times are not evenly spaced: see the step after {time}.")
    n_missing = (whole_steps - 1).sum()
    if n_missing > MAX_REPAIRED * whole_steps.sum():
        time = times[whole_steps.argmax()]
        raise ValueError(f"Too many times are missing; the longest gap follows {time}.")
    return np.r_[0, whole_steps.cumsum()].astype(int)


def _fill_gaps(series: pd.Series, period: int | None) -> pd.Series:
    if not series.hasnans:  # a shortcut: finding the period takes time
        return series
    period = period or find_period(series.interpolate().to_numpy(), series.index)
    filled = interpolate_seasonally(series.to_numpy(), period)
    return pd.Series(filled, series.index, name=series.name)


def _list_repeated(times: pd.Index) -> str:
    return join_first_few(times[times.duplicated()].astype(str).unique())


def _describe_repairs(times: pd.Index, missing: pd.Index) -> list[str]:
    notes = []
    if not times.is_monotonic_increasing:
        notes.append(f"The rows were sorted by {times.name or 'time'}.")
    if times.has_duplicates:
        notes.append(f"Values at repeated times were averaged: {_list_repeated(times)}.")
    if len(missing):
        which = join_first_few(missing.astype(str))
        notes.append(f"Missing times were filled in from their neighbours and any season: {which}.")
    return notes
