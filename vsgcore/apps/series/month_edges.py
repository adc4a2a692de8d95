"""A calendar effect of daily series: a peak on the first or the last day of each month.

Months differ in length, so no season with a fixed period can follow it.
"""

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS

from vsgcore.apps.series.regular import time_grid
from vsgcore.arrays import Floats
from vsgcore.table.coding import one_hot

# Rules of thumb: no benchmark is known to have set them.
MIN_DAYS = 90  # so that each edge has been seen about three times
MIN_T_RATIO = 5  # standard errors that a peak must exceed
LEVEL_WINDOW = 15  # days in the running median that stands for the level


def fit_peaks(values: Floats, times: pd.Index | None) -> Floats:
    """What the first and the last day of a month add. A peak that is not significant is 0."""
    if not isinstance(times, pd.DatetimeIndex) or len(values) < MIN_DAYS:
        return np.zeros(2)
    if times.diff().median() != pd.Timedelta(days=1):
        return np.zeros(2)
    level = pd.Series(values).rolling(LEVEL_WINDOW, center=True, min_periods=1).median()
    weekdays = times[: len(values)].day_of_week
    X = np.c_[_edge_indicators(times, len(values)), one_hot(weekdays, weekdays.unique())]
    fit = OLS(values - level.to_numpy(), X).fit()
    is_significant = abs(fit.params) > MIN_T_RATIO * fit.bse
    return np.where(is_significant, fit.params, 0)[:2]


def peak_effects(peaks: Floats, times: pd.Index | None, length: int) -> Floats:
    """What these peaks add to each of so many values, from the first of the times on."""
    if not peaks.any():
        return np.zeros(length)
    return _edge_indicators(times, length) @ peaks


def _edge_indicators(times: pd.DatetimeIndex, length: int) -> Floats:
    """Two columns, which mark the first and the last step of each month, working days or not."""
    months = pd.DatetimeIndex(time_grid(times, length + 1)).month
    is_last = np.diff(months) != 0
    is_first = np.r_[times[0].day == 1, is_last[:-1]]
    return np.c_[is_first, is_last].astype(float)
