"""The sentences and the table of the forecast report. They describe results, and compute none."""

import numpy as np
import pandas as pd

from vsgcore.apps.reading.times import are_years
from vsgcore.apps.series.backtest import FORECASTER, SEASONAL_NAIVE, Backtest
from vsgcore.apps.series.command import Forecast, ForecastResult
from vsgcore.apps.series.forecaster import Forecaster
from vsgcore.apps.series.methods import SMOOTHING
from vsgcore.apps.series.prepare import SeriesData
from vsgcore.wording import (
    format_count,
    format_exact,
    format_interval,
    format_number,
    join_with_and,
)

# Conventions for what is worth saying.
FEW_VALUES = 16  # below this, the report says that there are few
MIN_COVERAGE = 0.75  # below this in the backtest, it warns of the 90% bands
MIN_NAMED_WEIGHT = 0.05  # a method with less weight is not named

CYCLE_DAYS = {"yearly": 365, "weekly": 7, "daily": 1, "hourly": 1 / 24}
ABOUT_BANDS = "A 90% band should hold the true value 9 times in 10, if the future is like the past."
ABOUT_BACKTEST = (
    "The backtest forecasts parts of the series from the values before them. Seasonal naive "
    "repeats the last season, or the last value if there is no season."
)


def summary(result: ForecastResult) -> list[str]:
    """Whatever could change the answer, and then the answer."""
    series = result.data.series
    return [
        *floor_warning(series, result.forecast),
        *outlier_warnings(series, result.model, result.forecast),
        *result.data.alerts,
        *coverage_warning(result.backtest),
        *answer(result.forecast),
    ]


def answer(forecast: Forecast) -> list[str]:
    steps = forecast.steps
    lines = [f"The forecast for {_name_time(steps.index, 0)} is {_with_band(*steps.iloc[0])}."]
    if len(steps) > 1:
        lines.append(f"The next {len(steps)} values add up to {_with_band(*forecast.total)}.")
    return lines


def floor_warning(series: pd.Series, forecast: Forecast) -> list[str]:
    unbounded = forecast.without_floor
    if unbounded is None:
        return []
    return [
        "A guessed floor of 0 decides this forecast, which would otherwise fall to "
        f"{format_number(unbounded.min())} by {_name_time(unbounded.index, unbounded.argmin())}. "
        f"If {series.name} can be negative, set --bounds to none."
    ]


def outlier_warnings(series: pd.Series, model: Forecaster, forecast: Forecast) -> list[str]:
    times = _format_times(series.index)
    lines = []
    for position in model.outliers_:
        value = f"{format_exact(series.iloc[position])} at {times[position]}"
        if position == len(series) - 1:
            lines.append(_describe_last_jump(value, forecast.ends_in_typo))
        else:
            lines.append(_describe_spike(value, model.period_, len(series)))
    return lines


def _describe_spike(value: str, period: int, n_values: int) -> str:
    sentence = f"The value {value} is far from its neighbours, and was set aside."
    if n_values >= 2 * period:
        return sentence
    return (
        f"{sentence} The series is too short to tell whether that comes back every {period} "
        "values. If it does, the forecast and its bands miss it."
    )


def _describe_last_jump(value: str, is_typo: bool) -> str:
    treatment = "sets it aside" if is_typo else "takes it as real"
    return (
        f"The last value, {value}, is a jump unlike any before it. The bands hold both the old "
        f"and the new level, and the forecast {treatment}. If that value is unfinished or "
        "mistyped, delete its row."
    )


def coverage_warning(scores: Backtest | None) -> list[str]:
    if scores is None or scores.coverage >= MIN_COVERAGE:
        return []
    return [
        f"In a backtest on this series, the 90% bands held only {scores.coverage:.0%} of the "
        "values, so expect surprises."
    ]


def forecast_table(forecast: Forecast) -> pd.DataFrame:
    steps = forecast.steps
    rows = [format_interval(*row) for row in steps.to_numpy()]
    times = pd.Series(_format_times(steps.index), name=steps.index.name)
    return pd.concat([times, pd.DataFrame(rows, columns=steps.columns)], axis=1)


def accuracy(scores: Backtest | None) -> str:
    if scores is None:
        return "The series is too short for a backtest."
    rivals = join_with_and(
        f"{format_number(scores.rmse[name])} for {name.lower()}"
        for name in (SEASONAL_NAIVE, SMOOTHING)
    )
    return (
        f"From {format_count(scores.n_origins, 'earlier point')}, the forecast's typical error "
        f"(RMSE) was {format_number(scores.rmse[FORECASTER])}, against {rivals}. "
        f"Its 90% bands held {scores.coverage:.0%} of what followed."
    )


def methods_used(model: Forecaster) -> list[str]:
    names = [name for name, weight in model.weights_.items() if weight > MIN_NAMED_WEIGHT]
    lines = [f"The standard methods in this forecast: {join_with_and(names)}."]
    if model.share_:
        lines.append(
            "An evolved committee predicted held-out values better, and has "
            f"{model.share_:.0%} of the weight."
        )
    else:
        lines.append("The evolved committee has no weight in it, as with most series.")
    return lines


def assumptions(series: pd.Series, model: Forecaster) -> list[str]:
    lines = [_describe_season(series, model)]
    for edge, peak in zip(["first", "last"], model.peaks_, strict=True):
        if peak:
            lines.append(f"The {edge} day of each month adds about {format_number(peak)}.")
    for side, bound in zip(["below", "above"], model.bounds_, strict=True):
        if np.isfinite(bound):
            lines.append(f"The forecast is kept from going {side} {format_exact(bound)}.")
    if len(series) < FEW_VALUES:
        lines.append(
            f"With only {len(series)} values, the bands are wide, and uncertain themselves."
        )
    return lines


def _describe_season(series: pd.Series, model: Forecaster) -> str:
    if model.seasonal_:
        return f"The series has a {_name_season(series.index, model.period_)}."
    if len(series) < 2 * model.period_:
        return f"It takes {2 * model.period_} values to learn a seasonal pattern, so none is used."
    return "No seasonal pattern was found."


def _name_season(times: pd.Index, period: int) -> str:
    """Its everyday name, where the times give it one."""
    if isinstance(times, pd.DatetimeIndex):
        days = times.diff(period).median() / pd.Timedelta(days=1)
        for name, length in CYCLE_DAYS.items():
            if np.isclose(days, length, rtol=0.02):  # 52 weeks pass for a year
                return f"{name} pattern"
    return f"pattern that repeats every {period} values"


def what_was_read(data: SeriesData) -> list[str]:
    series = data.series
    times = _format_times(series.index)
    extent = f"{len(series):,} values of {series.name}, from {times[0]} to {times[-1]}."
    return [extent, *data.notes]


def _with_band(value: float, low: float, high: float) -> str:
    return "{}, with a 90% band from {} to {}".format(*format_interval(value, low, high))


def _format_times(times: pd.Index) -> list[str]:
    """As pandas writes them, but without seconds of zero, or endless decimals of a year."""
    if are_years(times):
        times = times.round(3)
    return [text.removesuffix(":00") for text in times.astype(str)]


def _name_time(times: pd.Index, position: int) -> str:
    """'2024-01-31', or for a plain number 'step 31'."""
    time = _format_times(times)[position]
    return time if isinstance(times, pd.DatetimeIndex) else f"{times.name} {time}"
