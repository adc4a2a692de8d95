"""What a caller hands to `Forecaster`, as checked values in even steps."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from sklearn.utils.validation import check_array

from vsgcore.apps.reading.dates import without_zone
from vsgcore.apps.reading.times import TIME_NAME, are_years
from vsgcore.apps.series.regular import regularise
from vsgcore.arrays import Floats


def values_and_times(
    series: Any, period: int | None, min_values: int
) -> tuple[Floats, pd.Index | None]:
    """The values, and their times if the index gives any. Each repair comes with a warning."""
    values = check_array(series, dtype=np.float64, ensure_2d=False, copy=True, input_name="series")
    if values.size != len(values):
        raise ValueError(f"series must be one column of values; got shape {values.shape}.")
    if len(values) < min_values:
        raise ValueError(f"The series needs {min_values} values; it has {len(values)}.")
    values = values.ravel()

    times = _times_in(series.index) if isinstance(series, pd.Series | pd.DataFrame) else None
    if times is None:
        return values, None
    if getattr(times, "freq", None) and times.is_monotonic_increasing:
        return values, times  # pandas vouches for the steps, even on a calendar with holidays
    regular = regularise(pd.Series(values, times), period, min_values)
    for repair in regular.repairs:
        warnings.warn(repair, stacklevel=3)
    return regular.series.to_numpy(), regular.series.index


def _times_in(index: pd.Index) -> pd.Index | None:
    """The index as plain dates or numbers, or None if it only labels the rows."""
    if isinstance(index, pd.PeriodIndex):
        return index.to_timestamp()
    if isinstance(index, pd.DatetimeIndex):
        if index.tz is None:
            return index
        local = index.tz_localize(None)
        return without_zone(local, local - index.tz_convert(None))
    if not is_numeric_dtype(index):
        return None
    return index if are_years(index) or TIME_NAME.fullmatch(str(index.name)) else None
