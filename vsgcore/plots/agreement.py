"""Figures of how our experiments agree with the published tables. They are in neither paper."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vsgcore.audit.tables import within_range
from vsgcore.plots.style import BLUE, GREY, RED, SKY, Style, log_axis, panels, styled
from vsgcore.plots.verdicts import PAPER_MARK, RANGE_BAR, add_legend
from vsgcore.studies.effects import ALPHA

_OURS: Style = {"marker": "o", "color": BLUE, "markersize": 7, "linestyle": ""}
_CONTROL: Style = {"marker": "s", "color": GREY, "markersize": 6, "linestyle": ""}
_MEDIAN: Style = {"marker": "|", "color": "black", "linestyle": ""}
_OUTSIDE: Style = {"marker": "X", "color": RED, "markersize": 6, "linestyle": ""}

# The panels of `published`: each one's title, and the part that its numbers' names share.
_PANELS = {
    "DVSG, Table 1: AMSE": ", AMSE$",
    "DVSG, Table 1: VMSE": ", VMSE$",
    "Committee, Table 2": "^Sunspots: ",
    "Committee, Table 1": "^Mackey-Glass: ",
}


@styled
def joint_tests(agreement: pd.DataFrame) -> Figure:
    """Each published table's p-value, against our implementations and against the controls."""
    tables = list(agreement.groupby(["paper", "table"], sort=False))
    n_lines = [len(rows) for _, rows in tables]
    height = 1.6 + 0.24 * len(agreement)
    figure, axes = panels(len(tables), 1, 7.2, height, sharex=True, height_ratios=n_lines)
    for ax, ((paper, table), rows) in zip(axes, tables, strict=True):
        _draw_p_values(ax, rows)
        ax.set_title(f"The {paper} paper's {table}")
    axes[0].text(0.92 * ALPHA, -0.1, "rejected", color=RED, ha="right", va="center", size=8)
    axes[0].text(1.02, 1.04, "Numbers inside\nour ranges", transform=axes[0].transAxes, size=8)
    axes[-1].set_xlabel("p-value of the joint test: could the table have come from this?")
    add_legend(figure, {"our implementation": _OURS, "control, wrong on purpose": _CONTROL})
    return figure


def _draw_p_values(ax: Axes, rows: pd.DataFrame) -> None:
    lines = np.arange(len(rows))
    is_control = rows["is_control"].to_numpy()
    ax.plot(rows["p"][~is_control], lines[~is_control], **_OURS)
    ax.plot(rows["p"][is_control], lines[is_control], **_CONTROL)
    least = 1 / (1 + rows["n_draws"].max())  # no p-value can be below this
    log_axis(ax.xaxis)
    ax.set(xlim=(min(least, 0.01) / 1.1, 1.1), ylim=(len(rows) - 0.4, -0.6))
    ax.axvspan(1e-6, ALPHA, color=RED, alpha=0.1, linewidth=0)
    ax.set_yticks(lines, rows["implementation"])
    ax.grid(axis="y", color="#eeeeee")
    counts = ax.secondary_yaxis("right")
    counts.set_yticks(lines, [f"{row.n_inside} of {row.n_numbers}" for row in rows.itertuples()])
    counts.tick_params(length=0)
    counts.spines["right"].set_visible(False)


@styled
def published(numbers: pd.DataFrame) -> Figure:
    """Every number in the papers' tables, against the range of our single experiments."""
    figure = Figure(figsize=(11, 6.4))
    axes = figure.subplot_mosaic("ABC;ABD", height_ratios=[2, 1])
    for ax, (title, shared) in zip(axes.values(), _PANELS.items(), strict=True):
        rows = numbers[numbers["name"].str.contains(shared)]
        _draw_ranges(ax, rows.assign(name=rows["name"].str.replace(shared, "", regex=True)))
        ax.set_title(title)
    marks = {
        "our central 90%, matched on": RANGE_BAR,
        "predicted": RANGE_BAR | {"color": SKY},
        "our median": _MEDIAN,
        "published, inside": PAPER_MARK,
        "outside": _OUTSIDE,
    }
    add_legend(figure, marks)
    return figure


def _draw_ranges(ax: Axes, rows: pd.DataFrame) -> None:
    lines = np.arange(len(rows))
    is_inside = within_range(rows)
    colours = np.where(rows["matched_on"], RANGE_BAR["color"], SKY)
    ax.hlines(lines, rows["low"], rows["high"], list(colours), linewidth=RANGE_BAR["linewidth"])
    ax.plot(rows["median"], lines, **_MEDIAN)
    ax.plot(rows["published"][is_inside], lines[is_inside], **PAPER_MARK)
    ax.plot(rows["published"][~is_inside], lines[~is_inside], **_OUTSIDE)
    ax.set_yticks(lines, rows["name"])
    ax.set_ylim(len(rows) - 0.4, -0.6)
    spans_two_decades = rows["high"].max() >= 100 * rows["low"].min()
    log_axis(ax.xaxis, (1,) if spans_two_decades else (1, 2, 5))
    ax.locator_params(axis="x", numticks=5)
