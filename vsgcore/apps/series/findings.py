"""The sentences and tables of the forecast report."""

import numpy as np
import pandas as pd
from sklearn.base import clone

from vsgcore.apps.series.backtest import NAIVE, OURS, squared_errors
from vsgcore.apps.series.forecaster import Forecaster
from vsgcore.apps.series.methods import SMOOTHING
from vsgcore.apps.series.oddities import ends_in_a_typo
from vsgcore.wording import (
    format_count,
    format_exact,
    format_interval,
    format_number,
    join_with_and,
)

SHORT = 16  # values, below which the report says that there are few
RELIABLE = 0.75  # the least share of a replay that 90% bands should hold
ROUNDING = 1e-6  # of the largest value
ABOUT_BANDS = "A 90% band should hold the true value 9 times in 10, if the future is like the past."
CYCLES = {"yearly": 365, "weekly": 7, "daily": 1, "hourly": 1 / 24}  # days
ABOUT_REPLAY = (
    "Each forecast used earlier values only. Seasonal naive repeats the last season, or the last "
    "value if there is none."
)


def _times(index: pd.Index) -> list[str]:
    return [text.removesuffix(":00") if text.count(":") > 1 else text for text in index.astype(str)]


def extent(series: pd.Series) -> str:
    times = _times(series.index)
    return f"{len(series):,} values of {series.name}, from {times[0]} to {times[-1]}."


def oddities(series: pd.Series, model: Forecaster) -> list[str]:
    lines, times = [], _times(series.index)
    for place in model.odd_:
        value = f"{format_exact(series.iloc[place])} at {times[place]}"
        if place < len(series) - 1:
            lines.append(f"The value {value} is far from its neighbours, and was set aside.")
            if len(series) < 2 * model.period_:
                lines[-1] += (
                    " The series is too short to tell whether that comes back every "
                    f"{model.period_} values. If it does, the forecast and its bands miss it."
                )
            continue
        level = "sets it aside" if ends_in_a_typo(model.values_) else "takes it as real"
        lines.append(
            f"The last value, {value}, is a jump unlike any before it. The bands hold both the old "
            f"and the new level, and the forecast {level}. If that value is unfinished or "
            "mistyped, delete its row."
        )
    return lines


def _when(times: pd.Index, place: int) -> str:
    time = _times(times)[place]
    return time if isinstance(times, pd.DatetimeIndex) else f"{times.name} {time}"


def floor(series: pd.Series, model: Forecaster, future: pd.Index) -> list[str]:
    """A sentence, if the floor of zero is a guess and the forecast would otherwise cross it."""
    if model.bounds != "auto" or model.bounds_[0] < 0:
        return []
    free = clone(model).set_params(bounds=(None, None)).fit(series).forecast(len(future))
    if free.min() >= -ROUNDING * (series.max() or 1):
        return []
    return [
        f"A guessed floor of 0 decides this forecast, which would otherwise fall to "
        f"{format_number(free.min())} by {_when(future, int(free.argmin()))}. "
        f"If {series.name} can be negative, set --bounds to none."
    ]


def next_value(ahead: pd.DataFrame) -> str:
    value, low, high = format_interval(*ahead.iloc[0])
    when = _when(ahead.index, 0)
    return f"The forecast for {when} is {value}, with a 90% band from {low} to {high}."


def total(model: Forecaster, horizon: int) -> list[str]:
    if horizon == 1:
        return []
    value, low, high = format_interval(*model.forecast_total(horizon))
    return [f"The next {horizon} values add up to {value}, with a 90% band from {low} to {high}."]


def method(model: Forecaster) -> str:
    names = join_with_and(name for name, weight in model.weights_.items() if weight > 0.05)
    committee = f" An evolved committee has {model.share_:.0%} of the say." if model.share_ else ""
    return f"The standard methods in this forecast: {names}.{committee}"


def _pattern(times: pd.Index, period: int) -> str:
    """A season's everyday name, where the times give it one."""
    if isinstance(times, pd.DatetimeIndex) and period < len(times):
        days = (times[period:] - times[:-period]).median() / pd.Timedelta(days=1)
        for name, length in CYCLES.items():
            if np.isclose(days, length, rtol=0.02):
                return f"{name} pattern"
    return f"pattern that repeats every {period} values"


def assumptions(series: pd.Series, model: Forecaster) -> list[str]:
    lines, period = [], model.period_
    if model.seasonal_:
        lines.append(f"The series has a {_pattern(series.index, period)}.")
    elif period > 1 and len(series) < 2 * period:
        lines.append(f"It takes {2 * period} values to learn a seasonal pattern, so none is used.")
    else:
        lines.append("No seasonal pattern was found.")
    for edge, peak in zip(["first", "last"], model.peaks_, strict=True):
        if peak:
            lines.append(f"The {edge} day of each month adds about {format_number(peak)}.")
    for side, end in zip(["below", "above"], model.bounds_, strict=True):
        if np.isfinite(end):
            lines.append(f"The forecast is kept from going {side} {format_exact(end)}.")
    if len(series) < SHORT:
        lines.append(
            f"With only {len(series)} values, the bands are wide, and uncertain themselves."
        )
    return lines


def replay(tested: pd.DataFrame) -> str:
    if tested.empty:
        return "The series is too short to replay."
    errors, count = squared_errors(tested).mean() ** 0.5, len(tested.index.unique("origin"))
    against = join_with_and(
        f"{format_number(errors[name])} for {name.lower()}" for name in (NAIVE, SMOOTHING)
    )
    held = tested["measured"].between(tested["low"], tested["high"]).mean()
    doubt = ", so expect surprises" if held < RELIABLE else ""
    return (
        f"Replayed from {format_count(count, 'earlier point')}, its typical error was "
        f"{format_number(errors[OURS])}, against {against}. "
        f"Its 90% bands held {held:.0%} of what followed{doubt}."
    )


def for_the_page(ahead: pd.DataFrame) -> pd.DataFrame:
    texts = pd.DataFrame([format_interval(*row) for row in ahead.to_numpy()], columns=ahead.columns)
    return pd.concat([pd.Series(_times(ahead.index), name=ahead.index.name), texts], axis=1)
