"""Figures for a user's series, each with its caption."""

import pandas as pd
from matplotlib import dates
from matplotlib.figure import Figure

from vsgcore.apps.series.backtest import FORECASTER, SEASONAL_NAIVE, Backtest
from vsgcore.apps.series.command import HIGH, LOW, MEAN, Forecast
from vsgcore.apps.series.methods import SMOOTHING
from vsgcore.plots.style import BLUE, GREY, ORANGE, report_panel, styled

FORECAST_HEIGHT = 2.1  # inches: low, to leave room for the table on the first screen
ERROR_HEIGHT = 2.8
MIN_SHOWN = 36  # past values: three years of months
LINES = {FORECASTER: (BLUE, "o-"), SEASONAL_NAIVE: (ORANGE, "x--"), SMOOTHING: (GREY, ".:")}


@styled
def forecast_chart(series: pd.Series, forecast: Forecast) -> tuple[Figure, str]:
    steps = forecast.steps
    figure, ax = report_panel(FORECAST_HEIGHT)
    ax.plot(series.tail(max(MIN_SHOWN, 3 * len(steps))), color="black", linewidth=1)
    # The wide edge keeps the band of a single step visible.
    ax.fill_between(steps.index, steps[LOW], steps[HIGH], color=BLUE, alpha=0.2, linewidth=3)
    ax.plot(steps[MEAN], ".-", color=BLUE, markersize=3)
    if isinstance(series.index, pd.DatetimeIndex):
        locator = dates.AutoDateLocator(minticks=2, maxticks=5)
        ax.xaxis.set_major_locator(locator)
        ax.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))
    return figure, f"{series.name} by {series.index.name}: forecast and 90% band"


@styled
def error_chart(scores: Backtest) -> tuple[Figure, str]:
    figure, ax = report_panel(ERROR_HEIGHT)
    for name, (colour, style) in LINES.items():
        ax.plot(scores.rmse_by_step[name], style, color=colour, markersize=3, label=name)
    ax.set(xlabel="Steps ahead", ylim=(0, None))
    ax.locator_params(axis="x", integer=True)
    figure.legend(loc="outside upper left", ncols=2, columnspacing=1, fontsize=8)
    return figure, "The typical error (RMSE) in the backtest"
