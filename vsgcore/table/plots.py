"""Figures for a user's table."""

import pandas as pd
from matplotlib.figure import Figure

from vsgcore.plots.style import BLUE, GREY, panels, short, styled
from vsgcore.table.prepare import Number, TableData

MAX_PANELS = 12


@styled
def scores(table: pd.DataFrame, target: str) -> Figure:
    figure, ax = panels(1, 1, 7, 3.8)
    colours = [BLUE if name == "Bayesian" else "#bbbbbb" for name in table.index]
    bars = ax.barh(table.index, table["rmse"], color=colours)
    ax.bar_label(bars, [f"{value:.3g}" for value in table["rmse"]], padding=3)
    ax.set_xlabel(f"Typical error (RMSE) in {short(target, 60)}; shorter is better")
    ax.invert_yaxis()
    return figure


@styled
def against_measurements(rows: pd.DataFrame, target: str) -> Figure:
    figure, ax = panels(1, 1, 5.2, 4.6)
    ax.vlines(rows["measured"], rows["low"], rows["high"], BLUE, alpha=0.3, label="90% interval")
    ax.plot(rows["measured"], rows["Bayesian"], "o", color=BLUE, markersize=4, label="Prediction")
    ends = rows["measured"].agg(["min", "max"])
    ax.plot(ends, ends, color="black", linewidth=0.8, label="Perfect")
    ax.set(xlabel=f"Measured {short(target, 50)}", ylabel="Predicted without seeing the row")
    ax.legend()
    return figure


@styled
def effects(curves: pd.DataFrame, data: TableData) -> Figure:
    """The strongest inputs' effects. Ticks along the bottom mark the measured values."""
    names = curves["input"].unique()[:MAX_PANELS]
    columns = min(len(names), 3 if len(names) in (5, 6, 9) else 4)
    rows = -(-len(names) // columns)
    size = max(2.3 * columns, 4.5), 0.4 + 2.2 * rows
    figure, axes = panels(rows, columns, *size, sharey=True, squeeze=False)
    for ax, name in zip(axes.flat, names, strict=False):
        curve = curves[curves["input"] == name]
        if isinstance(data.inputs[name], Number):
            x = curve["value"].astype(float)
            ax.fill_between(x, curve["low"], curve["high"], color=BLUE, alpha=0.2, linewidth=0)
            ax.plot(x, curve["mean"], color=BLUE)
            seen = data.table[name].dropna().unique()[:500]
            ax.plot(seen, [0.02] * len(seen), "|", color=GREY, transform=ax.get_xaxis_transform())
            ax.locator_params(axis="x", nbins=4)
        else:
            ax.vlines(range(len(curve)), curve["low"], curve["high"], BLUE, alpha=0.3, linewidth=6)
            ax.plot(range(len(curve)), curve["mean"], "o", color=BLUE)
            labels = [level[:14] for level in curve["value"]]
            ax.set_xticks(
                range(len(curve)), labels, rotation=90 if len("".join(labels)) > 20 else 0
            )
            ax.margins(x=0.2)
        ax.set_xlabel(short(name))
    for ax in axes.flat[len(names) :]:
        ax.remove()
    figure.supylabel(short(data.target), size=9)
    return figure
