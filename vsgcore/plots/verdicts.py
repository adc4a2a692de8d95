"""Figures of effects and verdicts. A marker's shape and fill repeat what its colour says."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from vsgcore.plots.style import BLUE, GREY, RED, SKY, log_axis, panels, styled
from vsgcore.studies.effects import CANNOT_TELL, CONTRADICTED, HELPS, HURTS, SUPPORTED, UNCLEAR

_YES = {"marker": "o", "color": BLUE}
_NO = {"marker": "X", "color": RED, "markersize": 7}
_OPEN = {"marker": "o", "color": GREY, "markerfacecolor": "white"}
MARKS: dict[str, Any] = {SUPPORTED: _YES, CONTRADICTED: _NO, UNCLEAR: _OPEN}
MARKS |= {HELPS: _YES, HURTS: _NO, CANNOT_TELL: _OPEN}


def _forest(ax: Any, rows: pd.DataFrame, label: str) -> None:
    for place, row in enumerate(rows.itertuples()):
        ax.plot([row.low, row.high], [place, place], color=MARKS[row.verdict]["color"])
        ax.plot(row.effect, place, **MARKS[row.verdict])
    ax.axvline(1, color="black", linewidth=0.8, zorder=0)
    ax.set_yticks(range(len(rows)), rows[label].astype(str))
    ax.set_ylim(len(rows) - 0.4, -0.6)
    ax.grid(axis="y", color="#eeeeee")
    span = rows["high"].max() / rows["low"].min()
    log_axis(ax.xaxis, (1, 2, 5) if span > 6 else (1, 1.25, 1.5, 2, 3, 4, 5, 6, 8))
    if span < 1.6:
        ax.set_xscale("linear")


def _key(figure: Figure, verdicts: list[str]) -> None:
    handles = [Line2D([], [], **MARKS[verdict]) for verdict in verdicts]
    figure.legend(handles, verdicts, loc="outside upper right", ncols=3)


@styled
def scoreboard(claims: pd.DataFrame) -> Figure:
    papers = dict(list(claims.groupby("paper", sort=False)))
    heights = [len(rows) for rows in papers.values()]
    size = 9, 1.4 + 0.22 * len(claims)
    figure, axes = panels(len(papers), 1, *size, height_ratios=heights, sharex=True)
    for ax, (paper, rows) in zip(axes, papers.items(), strict=True):
        moved = rows[["effect", "low", "high"]].div(rows["bound"], axis=0)
        _forest(ax, rows.assign(**moved), "claim")
        ax.set_title(f"The {paper} paper")
    log_axis(axes[-1].xaxis)
    axes[-1].set_xlabel(
        "Ratio ÷ the claim's bound, with corrected 95% interval. Left of 1 supports it"
    )
    _key(figure, [SUPPORTED, CONTRADICTED, UNCLEAR])
    return figure


@styled
def forests(effects: pd.DataFrame, by: str, label: str, baseline: str) -> Figure:
    """A panel for each value of `by`, and in each a line for each `label`."""
    parts = effects.groupby(by, sort=False)
    size = 9.5, 1.3 + 0.23 * effects[label].nunique()
    figure, axes = panels(1, parts.ngroups, *size, sharey=True, squeeze=False)
    for ax, (title, rows) in zip(axes.flat, parts, strict=True):
        _forest(ax, rows, label)
        ax.set(title=title, xlabel=f"MSE ÷ that of {baseline}")
    _key(figure, [HELPS, HURTS, CANNOT_TELL])
    return figure


@styled
def maps(cells: pd.DataFrame, title: str, ylabel: str, xlabel: str) -> Figure:
    """Ratios on a grid of two settings, which are the two columns after `panel`."""
    down, across = cells.columns[1:3]
    colours = LinearSegmentedColormap.from_list("", [SKY, "white", "#f0a070"])
    figure, axes = panels(1, cells["panel"].nunique(), 8, 3, sharey=True)
    for ax, (name, part) in zip(axes, cells.groupby("panel", sort=False), strict=True):
        rows, columns = part[down].unique(), part[across].unique()
        shape = len(rows), len(columns)
        logs = np.log(part["effect"].to_numpy()).reshape(shape)
        ax.imshow(logs, colours, vmin=-0.5, vmax=0.5, aspect="auto")
        for (i, j), cell in zip(np.ndindex(shape), part.itertuples(), strict=True):
            sign = {SUPPORTED: " ✓", CONTRADICTED: " ✗"}.get(cell.verdict, "")
            ax.text(j, i, f"{cell.effect:.2f}{sign}", ha="center", va="center")
        ax.set_xticks(range(shape[1]), [f"{value:g}" for value in columns])
        ax.set_yticks(range(shape[0]), [f"{value:g}" for value in rows])
        ax.set(title=name, xlabel=xlabel)
    axes[0].set_ylabel(ylabel)
    figure.suptitle(f"{title}   (✓ below 1, ✗ above 1, otherwise no detectable difference)", size=9)
    return figure
