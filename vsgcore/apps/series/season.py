"""The length of a series' season, from its times or its values, and the season's shape."""

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.tsa.seasonal import STL, seasonal_decompose

from vsgcore.apps.reading.times import are_years
from vsgcore.apps.series.clock import timeline
from vsgcore.arrays import Floats
from vsgcore.scaling import Scale
from vsgcore.table.coding import one_hot

LONGEST = 400  # season that is looked for in the values alone
CHANCE, EXPLAINED = 1e-3, 0.3  # it must be so sure, and explain this share of what lags cannot
SEASONAL = 2  # the ratio of seasonal to random variance above which a known season is used
CYCLES = 9  # that each estimate of the shape draws on
EDGE_DAYS, EDGE_T = 90, 5  # a peak at a month's edge takes so many values, and standard errors
N_ROUNDS = 10  # of filling gaps; three missing peaks in four years settle within 1%
_DAY = pd.Timedelta(days=1)


def calendar_periods(index: pd.Index | None) -> list[int] | None:
    """The seasons that these times allow, or None if they do not say."""
    if isinstance(index, pd.DatetimeIndex):
        step = index.to_series().diff().median()
        if step > 6 * _DAY:
            mean_step = (index[-1] - index[0]) / (len(index) - 1)  # half months differ in length
            return [max(round(365.25 * _DAY / mean_step), 1)]
        per_day, days = len(set(index.time)), index.day_of_week.nunique()
        per_hour = round(pd.Timedelta(hours=1) / step) if step > pd.Timedelta(0) else 0
        per_year = round(365.25 * days / 7) if per_day == 1 else 0
        return [m for m in (per_day, per_day * days, per_hour, per_year) if m > 1] or [1]
    if index is not None and are_years(index):
        return [max(round((len(index) - 1) / (index.max() - index.min())), 1)]
    return None


def _gain(values: Floats, period: int) -> tuple[float, float]:
    """What seasonal levels add to a trend and two lags: ln p, and the share they explain."""
    n = len(values) - 2
    table = np.c_[np.arange(n) / n, values[1:-1], values[:-2], values[2:]]

    def unexplained(m: int) -> float:
        places = np.arange(n) % m
        means = np.array([np.bincount(places, column) for column in table.T]) / np.bincount(places)
        X, y = np.hsplit(table - means.T[places], [3])
        return np.sum((y - X @ np.linalg.lstsq(X, y)[0]) ** 2) + 1e-12 * n

    spare, ratio = max(n - period - 3, 1), unexplained(1) / unexplained(period)
    chance = stats.f.logsf((ratio - 1) * spare / (period - 1), period - 1, spare)
    # Where the chance underflows, the information criterion still tells seasons apart.
    return max(chance, -700) - 1e-6 * (n * np.log(ratio) - 4 * period), 1 - (n - 4) / spare / ratio


def find_period(values: Floats, index: pd.Index | None) -> int:
    """The calendar's season that suits the values best. Without a calendar, a clear one, or 1."""
    allowed, recent = calendar_periods(index), values[-20 * LONGEST :]
    tried = range(2, min(len(values) // 3, LONGEST) + 1) if allowed is None else allowed
    recent = np.log(recent) if recent.min() > 0 else recent / (abs(recent).max() or 1)
    recent = (recent - recent.mean()) / (recent.std() or 1)
    gains = {m: _gain(recent, m) for m in tried if 1 < m <= len(recent) / 2}
    if not gains:
        return allowed[0] if allowed else 1
    best = min(gains, key=lambda m: gains[m][0])
    is_clear = gains[best][0] < np.log(CHANCE / len(gains)) and gains[best][1] > EXPLAINED
    return best if allowed or is_clear else 1


def seasonal_part(z: Floats, period: int) -> Floats:
    """A slowly changing shape, or zeros if there is no sign of one."""
    if period == 1 or len(z) < 2 * period:
        return np.zeros(len(z))
    fixed = seasonal_decompose(z, period=period)
    noise = fixed.resid[~np.isnan(fixed.resid)]
    spare = max(len(noise) - period, 1)
    if len(z) == 2 * period:  # no noise is left to see, so compare the two cycles' steps
        noise, spare = np.subtract(*np.diff(z.reshape(2, -1))) / 2, period - 1
    ratio = fixed.seasonal.var() / (period - 1) * spare / (noise.var() + 1e-20)
    if ratio <= SEASONAL:
        return np.zeros(len(z))
    jumps = dict.fromkeys(["trend_jump", "low_pass_jump"], 1 + period // 20)
    return STL(z, period, CYCLES, seasonal_deg=0, **jumps).fit().seasonal


def interpolate(values: Floats, period: int) -> Floats:
    """Replace each NaN by a straight line through the seasonally adjusted values, plus the season.

    The season's shape is estimated from the filled series, so the two steps alternate.
    """
    missing = np.isnan(values)
    gaps, known = np.flatnonzero(missing), np.flatnonzero(~missing)
    filled = values.copy()
    filled[gaps] = np.interp(gaps, known, values[known])
    scale = Scale.to_standard(filled)
    for _ in range(N_ROUNDS):
        shape = seasonal_part(scale.apply(filled), period) * scale.spread
        filled[gaps] = np.interp(gaps, known, (values - shape)[known]) + shape[gaps]
    return filled.clip(0) if values[known].min() >= 0 else filled


def fill_gaps(series: pd.Series, period: int | None) -> pd.Series:
    """An evenly spaced series with its NaNs filled. With no period, it is found."""
    if not series.hasnans:
        return series
    period = period or find_period(series.interpolate().to_numpy(), series.index)
    return pd.Series(interpolate(series.to_numpy(), period), series.index, name=series.name)


def month_edges(times: pd.Index, length: int) -> Floats:
    """Two columns, which mark the first and the last step of each month."""
    months = pd.DatetimeIndex(timeline(times, length + 1)).month
    last = np.diff(months) != 0
    return np.c_[np.r_[times[0].day == 1, last[:-1]], last].astype(float)


def edge_peaks(values: Floats, times: pd.Index | None) -> Floats:
    """What the first and the last day of a month surely add to a daily series, beside weekdays."""
    is_daily = isinstance(times, pd.DatetimeIndex) and times.diff().median() == _DAY
    if times is None or not is_daily or len(values) < EDGE_DAYS:
        return np.zeros(2)
    level = pd.Series(values).rolling(15, center=True, min_periods=1).median().to_numpy()
    days = times[: len(values)].day_of_week
    marks = np.c_[month_edges(times, len(values)), one_hot(days, days.unique())]
    fit = OLS(values - level, marks).fit()
    return np.where(abs(fit.params) > EDGE_T * fit.bse, fit.params, 0)[:2]
