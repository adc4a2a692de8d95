"""Figures for a user's series, each with its caption."""

import pandas as pd
from matplotlib import dates
from matplotlib.figure import Figure

from vsgcore.plots.style import BLUE, GREY, ORANGE, report_panel, styled


@styled
def forecast(series: pd.Series, ahead: pd.DataFrame) -> tuple[Figure, str]:
    figure, ax = report_panel(2.8)
    ax.plot(series.tail(max(36, 3 * len(ahead))), color="black", linewidth=1)
    band = ahead["low (90%)"], ahead["high (90%)"]
    ax.fill_between(ahead.index, *band, color=BLUE, alpha=0.2, linewidth=3)
    ax.plot(ahead["forecast"], ".-", color=BLUE, markersize=3)
    if isinstance(series.index, pd.DatetimeIndex):
        ax.xaxis.set_major_locator(ticks := dates.AutoDateLocator(minticks=2, maxticks=5))
        ax.xaxis.set_major_formatter(dates.ConciseDateFormatter(ticks))
    return figure, f"{series.name} by {series.index.name}: the forecast, in blue, and its 90% band"


@styled
def errors(rmse: pd.DataFrame) -> tuple[Figure, str]:
    figure, ax = report_panel(2.8)
    styles = [(BLUE, "o-"), (ORANGE, "x--"), (GREY, ".:")]
    for name, (colour, style) in zip(rmse, styles, strict=False):
        ax.plot(rmse[name], style, color=colour, markersize=3, label=name)
    ax.set(xlabel="Steps ahead", ylim=(0, None))
    ax.locator_params(axis="x", integer=True)
    figure.legend(loc="outside upper left", ncols=2, columnspacing=1, fontsize=8)
    return figure, "The typical error (RMSE) in the replay"
