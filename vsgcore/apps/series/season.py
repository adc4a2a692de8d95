"""The period of a series' season, from its times or its values, and its seasonal component."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.tsa.seasonal import STL, seasonal_decompose

from vsgcore.apps.reading.times import are_years
from vsgcore.arrays import Floats
from vsgcore.scaling import Scale

# Rules of thumb: no benchmark is known to have set them.
MAX_PERIOD = 400  # that is looked for in the values alone; a year of days fits
SIGNIFICANCE = 1e-3  # of a period that no calendar suggests, before Bonferroni's correction
MIN_EXPLAINED = 0.3  # the share that such a period must explain, of what a trend and lags cannot
MIN_F_RATIO = 2  # seasonal over residual mean square, above which a seasonal component is used
STL_WINDOW = 9  # cycles that each estimate of the seasonal component draws on

N_ROUNDS = 10  # of filling gaps; three missing peaks in four years settle within 1%
MIN_LOG_P = -700  # below this, a p-value underflows
DAY = pd.Timedelta(days=1)


class Seasonality(NamedTuple):
    """What the season adds to each value of a fitted series."""

    component: Floats
    period: int

    def extended(self, length: int) -> Floats:
        """The component for so many values. Past the fitted ones, its last cycle repeats."""
        n_later = max(length - len(self.component), 0)
        later = np.resize(self.component[-self.period :], n_later)
        return np.r_[self.component, later][:length]


NO_SEASON = Seasonality(np.zeros(1), period=1)


class PeriodTest(NamedTuple):
    """An F test of a level for each step of a season, beside a trend and two lags."""

    period: int
    log_p: float
    criterion: float  # like AIC, at 4 a level. Lower is better
    explained: float  # adjusted partial R²


def find_period(values: Floats, times: pd.Index | None) -> int:
    """The calendar's period that suits the values best. Without a calendar, a clear one, or 1."""
    allowed = calendar_periods(times)
    candidates = allowed or range(2, min(len(values) // 3, MAX_PERIOD) + 1)
    recent = _standardise(values[-20 * MAX_PERIOD :])  # twenty cycles are plenty
    tests = [_test_period(recent, m) for m in candidates if 1 < m <= len(recent) / 2]
    if not tests:
        return allowed[0] if allowed else 1
    # Where p-values underflow, the criterion still tells a period from its multiples.
    best = min(tests, key=lambda test: (max(test.log_p, MIN_LOG_P), test.criterion))
    if allowed:
        return best.period
    is_significant = best.log_p < np.log(SIGNIFICANCE / len(tests))
    return best.period if is_significant and best.explained > MIN_EXPLAINED else 1


def calendar_periods(times: pd.Index | None) -> list[int]:
    """The periods that these times suggest: [1] for no season, and [] if they do not say."""
    if isinstance(times, pd.DatetimeIndex):
        return _periods_of_dates(times)
    if times is not None and are_years(times):
        per_year = (len(times) - 1) / (times.max() - times.min())
        return [max(round(per_year), 1)]
    return []


def _periods_of_dates(dates: pd.DatetimeIndex) -> list[int]:
    step = dates.diff().median()
    if step > 6 * DAY:
        mean_step = (dates[-1] - dates[0]) / (len(dates) - 1)  # half months differ in length
        return [max(round(365.25 * DAY / mean_step), 1)]
    days_a_week = dates.day_of_week.nunique()
    per_day = len(set(dates.time))
    per_week = per_day * days_a_week
    per_hour = round(pd.Timedelta(hours=1) / step)
    per_year = round(365.25 * days_a_week / 7) if per_day == 1 else 0
    return [period for period in (per_day, per_week, per_hour, per_year) if period > 1]


def _standardise(values: Floats) -> Floats:
    """Positive values go by their logarithms, since their season tends to grow with the level."""
    if values.min() > 0:
        values = np.log(values)
    return Scale.to_standard(values).apply(values)


def _test_period(z: Floats, period: int) -> PeriodTest:
    n = len(z) - 2
    ratio = _residual_sum_of_squares(z, 1) / _residual_sum_of_squares(z, period)
    df_season = period - 1
    df_residual = max(n - period - 3, 1)
    f_ratio = (ratio - 1) * df_residual / df_season
    return PeriodTest(
        period,
        log_p=stats.f.logsf(f_ratio, df_season, df_residual),
        criterion=4 * period - n * np.log(ratio),
        explained=1 - (n - 4) / df_residual / ratio,
    )


def _residual_sum_of_squares(z: Floats, period: int) -> float:
    """Of z on a trend, two lags, and a level for each step of the season.

    Subtracting each step's means does the work of indicator columns (the Frisch-Waugh theorem),
    and is quick enough for hundreds of candidate periods.
    """
    n = len(z) - 2
    columns = np.array([np.arange(n) / n, z[1:-1], z[:-2], z[2:]])
    steps = np.arange(n) % period
    means = np.array([np.bincount(steps, column) for column in columns]) / np.bincount(steps)
    centred = columns - means[:, steps]
    X = centred[:-1].T
    y = centred[-1]
    residuals = y - X @ np.linalg.lstsq(X, y)[0]
    return residuals @ residuals + 1e-12 * n  # so that two perfect fits have a ratio of 1


def fit_seasonality(z: Floats, period: int) -> Seasonality:
    """STL's slowly changing component of a standardised series, if it shows a season."""
    if period == 1 or len(z) < 2 * period:
        return NO_SEASON
    if _seasonal_f_ratio(z, period) <= MIN_F_RATIO:
        return NO_SEASON
    jump = 1 + period // 20  # for speed, a long season's trend is smoothed at every few values
    stl = STL(z, period, STL_WINDOW, seasonal_deg=0, trend_jump=jump, low_pass_jump=jump)
    return Seasonality(stl.fit().seasonal, period)


def _seasonal_f_ratio(z: Floats, period: int) -> float:
    """The seasonal over the residual mean square, in a classical decomposition."""
    decomposition = seasonal_decompose(z, period=period)
    if len(z) == 2 * period:  # it leaves no residuals, so compare the two cycles' steps
        first_cycle, second_cycle = np.diff(z.reshape(2, period))
        residuals = (first_cycle - second_cycle) / 2
        df_residual = period - 1
    else:
        residuals = decomposition.resid[~np.isnan(decomposition.resid)]
        df_residual = max(len(residuals) - period, 1)
    seasonal_square = decomposition.seasonal.var() / (period - 1)
    residual_square = (residuals.var() + 1e-20) / df_residual
    return seasonal_square / residual_square


def interpolate_seasonally(values: Floats, period: int) -> Floats:
    """Replace each NaN by a straight line through the seasonally adjusted values, plus the season.

    The season is estimated from the filled series, so the two steps alternate.
    """
    gaps = np.flatnonzero(np.isnan(values))
    known = np.flatnonzero(~np.isnan(values))
    filled = values.copy()
    filled[gaps] = np.interp(gaps, known, values[known])
    scale = Scale.to_standard(filled)
    for _ in range(N_ROUNDS):
        seasonality = fit_seasonality(scale.apply(filled), period)
        seasonal = seasonality.extended(len(values)) * scale.spread
        adjusted = values - seasonal
        filled[gaps] = np.interp(gaps, known, adjusted[known]) + seasonal[gaps]
    return filled.clip(0) if values[known].min() >= 0 else filled
