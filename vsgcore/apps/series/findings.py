"""The sentences and tables of the forecast report."""

import pandas as pd

from vsgcore.apps.series import backtest
from vsgcore.apps.series.forecaster import Forecaster
from vsgcore.apps.series.methods import NAIVE, ROBUST_THETA, SMOOTHING
from vsgcore.wording import counted, exact, interval, listed, number

SHORT = 16  # values, below which the report says that there are few
RELIABLE = 0.75  # the least share of a replay that 90% bands should hold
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
        value = f"{exact(series.iloc[place])} at {times[place]}"
        if place == len(series) - 1:
            lines.append(
                f"The last value, {value}, is unlike any before it. It may be unfinished or "
                "mistyped, so the forecast sets it aside; the bands allow for its being real."
            )
        else:
            lines.append(
                f"The value {value} stands alone, far from its neighbours, and was set aside."
            )
    return lines


def next_value(ahead: pd.DataFrame) -> str:
    value, low, high = interval(*ahead.iloc[0])
    time = _times(ahead.index)[0]
    when = time if isinstance(ahead.index, pd.DatetimeIndex) else f"{ahead.index.name} {time}"
    return f"The forecast for {when} is {value}, with a 90% band from {low} to {high}."


def method(model: Forecaster, winner: str) -> str:
    if winner:
        return f"The forecast is by {winner.lower()}, which clearly did best in the replay."
    names = [k for k, weight in model.weights_.items() if weight > 0.05 and k != ROBUST_THETA]
    named = listed(
        name if name.endswith(("Theta", "ARIMA", "Winters")) else name.lower() for name in names
    )
    if model.share_:
        return (
            f"The forecast is {model.share_:.0%} an evolved committee; the rest comes from {named}."
        )
    return f"The forecast comes from {named}."


def assumptions(series: pd.Series, model: Forecaster) -> list[str]:
    lines, period = [], model.period_
    if model.seasonal_:
        lines.append(f"The series has a season of {period} values.")
    elif period > 1 and len(series) < 2 * period:
        lines.append(
            f"A season of {period} values would take {2 * period} to learn, so none is used."
        )
    else:
        lines.append("No season was found.")
    if series.min() >= 0:
        lines.append("It is never negative, so neither is the forecast.")
    if len(series) < SHORT:
        lines.append(
            f"With only {len(series)} values, the bands are wide, and uncertain themselves."
        )
    return lines


def replay(tested: pd.DataFrame, winner: str) -> str:
    if tested.empty:
        return "The series is too short to replay."
    errors, count = backtest.rmse(tested), len(tested.index.unique("origin"))
    ours = errors[winner or backtest.OURS]
    others = [
        name for name in (backtest.OURS, NAIVE, SMOOTHING) if name != (winner or backtest.OURS)
    ]
    words = {backtest.OURS: "the usual combination", NAIVE: "seasonal naive"}
    against = listed(f"{number(errors[k])} for {words.get(k, k.lower())}" for k in others)
    text = (
        f"Replayed from {counted(count, 'earlier point')}, its typical error was "
        f"{number(ours)}, against {against}."
    )
    if errors[others].min() < 0.95 * ours:
        text += " So small or so fitful a lead is no reason to switch."
    if not winner:
        held = tested["inside"].mean()
        doubt = ", so expect surprises" if held < RELIABLE else ""
        text += f" Its 90% bands held {held:.0%} of what followed{doubt}."
    return text


def for_the_page(ahead: pd.DataFrame) -> pd.DataFrame:
    texts = pd.DataFrame([interval(*row) for row in ahead.to_numpy()], columns=ahead.columns)
    return pd.concat([pd.Series(_times(ahead.index), name=ahead.index.name), texts], axis=1)
