"""Figures for a user's series."""

import pandas as pd
from matplotlib.figure import Figure

from vsgcore.plots.style import BLUE, GREY, ORANGE, panels, short, styled


@styled
def backtest(series: pd.Series, tested: pd.DataFrame, rmse: pd.DataFrame) -> Figure:
    figure, (left, right) = panels(1, 2, 9, 3.3, width_ratios=[2, 1])
    first = tested.xs(1, level="step").tail(200)
    left.plot(series.iloc[first.index], color="black", linewidth=1, label="Measured")
    left.plot(
        series.index[first.index], first["Forecaster"], "--", color=BLUE, label="One step ahead"
    )
    left.set(xlabel=short(series.index.name), ylabel=short(str(series.name)))
    left.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
    for name, colour, style in zip(rmse, [BLUE, ORANGE, GREY], ["o-", "x--", ".:"], strict=True):
        right.plot(rmse[name], style, color=colour, markersize=4, label=name)
    right.set(xlabel="Steps ahead", ylabel="Typical error (RMSE)", ylim=(0, None))
    right.locator_params(axis="x", integer=True)
    right.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, columnspacing=1)
    return figure


@styled
def forecast(series: pd.Series, ahead: pd.DataFrame) -> Figure:
    figure, ax = panels(1, 1, 9, 3.3)
    ax.plot(series.tail(max(60, 4 * len(ahead))), color="black", linewidth=1, label="Measured")
    band = ahead["low (90%)"], ahead["high (90%)"]
    ax.fill_between(ahead.index, *band, color=BLUE, alpha=0.2, linewidth=3, label="90% band")
    ax.plot(ahead["forecast"], ".--", color=BLUE, label="Forecast")
    ax.set(xlabel=short(series.index.name), ylabel=short(str(series.name)))
    figure.legend(loc="outside upper center", ncols=3)
    return figure
