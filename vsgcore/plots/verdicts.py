"""Figures of effects and verdicts. A marker's shape and fill repeat what its colour says.

An effect is a ratio, such as one method's MSE over another's. A forest plot has a line for each:
a marker at the estimate, and a bar across its interval.
"""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from vsgcore.arrays import Floats
from vsgcore.plots.style import (
    BLUE,
    GREY,
    ORANGE,
    RED,
    SKY,
    Style,
    log_axis,
    one_panel,
    panels,
    styled,
)
from vsgcore.studies import effects
from vsgcore.studies.claims import BY_READING
from vsgcore.studies.published import within_range
from vsgcore.studies.shares import OUTCOMES

# These only keep an axis legible. They are conventions, and no verdict depends on them.
_NEAR_ONE = 0.15  # the log ratio up to which the scoreboard's axis is not compressed
_NARROW_SPAN = 1.6  # a forest plot whose highest ratio is under this times its lowest is linear
_WIDE_SPAN = 6  # and above this, three ticks to a decade are enough

_YES: Style = {"marker": "o", "color": BLUE, "markersize": 5}
_NO: Style = {"marker": "X", "color": RED, "markersize": 6}
_UNDECIDED: Style = {"marker": "o", "color": GREY, "markerfacecolor": "white", "markersize": 5}
_TIE: Style = {"marker": "s", "color": "black", "markersize": 4}
_PAPER: Style = {"marker": "D", "color": ORANGE, "markersize": 5, "linestyle": ""}
_RANGE: Style = {"color": "#d4d4d4", "linewidth": 7}

# The marks of a verdict on a paper's claim, and of an answer to "does this method help?".
VERDICTS = {
    effects.SUPPORTED: _YES,
    effects.CONTRADICTED: _NO,
    effects.NEGLIGIBLE: _TIE,
    effects.INCONCLUSIVE: _UNDECIDED,
}
ANSWERS = {effects.HELPS: _YES, effects.HURTS: _NO, effects.CANNOT_TELL: _UNDECIDED}
_MARKS = VERDICTS | ANSWERS


@styled
def forest_plots(ratios: pd.DataFrame, by: str, label: str, baseline: str) -> Figure:
    """A panel for each value of column `by`, with a line for each of `label`. In neither paper."""
    groups = ratios.groupby(by, sort=False)
    height = 1.3 + 0.23 * ratios[label].nunique()
    figure, axes = panels(1, groups.ngroups, 9.5, height, sharey=True, squeeze=False)
    for ax, (title, rows) in zip(axes.flat, groups, strict=True):
        _draw_forest(ax, rows, label)
        ax.set(title=title, xlabel=f"MSE ÷ that of {baseline}")
    _add_legend(figure, ANSWERS)
    return figure


def _draw_forest(ax: Axes, rows: pd.DataFrame, label: str) -> None:
    """A line for each row's `effect`, `low`, `high` and `verdict`, named by the column `label`."""
    for line, row in enumerate(rows.itertuples()):
        mark = _MARKS[row.verdict]
        ax.plot([row.low, row.high], [line, line], color=mark["color"])
        ax.plot(row.effect, line, **mark)
    ax.axvline(1, color="black", linewidth=0.8, zorder=0)
    ax.set_yticks(range(len(rows)), rows[label].astype(str))
    ax.set_ylim(len(rows) - 0.4, -0.6)  # the first row at the top
    ax.grid(axis="y", color="#eeeeee")

    span = rows["high"].max() / rows["low"].min()
    log_axis(ax.xaxis, (1, 2, 5) if span > _WIDE_SPAN else (1, 1.25, 1.5, 2, 3, 4, 5, 6, 8))
    if span < _NARROW_SPAN:
        ax.set_xscale("linear")


def _add_legend(figure: Figure, marks: dict[str, Style]) -> None:
    handles = [Line2D([], [], **mark) for mark in marks.values()]
    figure.legend(handles, marks.keys(), loc="outside upper right", ncols=len(marks))


@styled
def scoreboard(claims: pd.DataFrame) -> Figure:
    """Both papers' claims, under the matched reading and the textbook one. In neither paper."""
    rows = _with_labels(claims)
    rows["label"] += np.where(rows["matched_on"], " †", "")
    parts = list(rows.groupby("part", sort=False))
    n_lines = [len(part) for _, part in parts]
    height = 1.7 + 0.21 * len(claims)
    figure, axes = panels(
        len(parts), 2, 11, height, height_ratios=n_lines, sharex=True, sharey="row"
    )
    for (left, right), (title, part) in zip(axes, parts, strict=True):
        _draw_claims(left, part)
        left.set_title(f"{title}: matched reading")
        _draw_claims(right, _under_textbook_reading(part))
        right.set_title(f"{title}: textbook reading")
    _stretch_near_one(axes[0, 0])  # all panels share this x axis
    figure.supxlabel(
        "Ratio ÷ the claim's bound, with corrected 95% interval, on an axis stretched near 1. "
        "Left of 1 supports it.\n"
        "† The matched reading was fitted to these baselines, so it is no test of them.",
        size=9,
    )
    other_marks = {"90% of single experiments": _RANGE, "the paper's own": _PAPER}
    _add_legend(figure, VERDICTS | other_marks)
    return figure


def _with_labels(claims: pd.DataFrame) -> pd.DataFrame:
    """With a `label` that cites the section, and a `part` that sets our `own` questions last."""
    section = claims["source"].fillna("")
    own = section == ""
    cited = claims["claim"] + " (" + section + ")"
    paper = "The " + claims["paper"] + " paper"
    labelled = claims.assign(
        label=cited.mask(own, claims["claim"]),
        part=paper.mask(own, "Our own questions"),
        own=own,
    )
    return labelled.sort_values("own", kind="stable")


def _under_textbook_reading(claims: pd.DataFrame) -> pd.DataFrame:
    """With the textbook reading's results in the columns of the matched reading's."""
    textbook = {column: claims[f"{column}_textbook"] for column in BY_READING}
    return claims.assign(**textbook)


def _draw_claims(ax: Axes, claims: pd.DataFrame) -> None:
    """A forest plot, over the range of single experiments and the paper's own ratio."""
    # Claims have different bounds. After dividing by them, one line at 1 serves for all.
    ratios = ["effect", "low", "high", "single_low", "single_high", "paper_effect"]
    relative = claims.copy()
    relative[ratios] = claims[ratios].div(claims["bound"], axis=0)

    lines = range(len(relative))
    # This zorder lies above the grid (1.5), and below the markers (2).
    ax.hlines(lines, relative["single_low"], relative["single_high"], zorder=1.6, **_RANGE)
    ax.plot(relative["paper_effect"].to_numpy(), lines, **_PAPER)
    _draw_forest(ax, relative, "label")


def _stretch_near_one(ax: Axes) -> None:
    """An x axis for ratios that shows a few percent and a hundredfold together."""
    limits = ax.get_xlim()
    ticks = [0.01, 0.1, 0.4, 0.7, 0.9, 1, 1.1, 1.3, 2, 5]
    ax.set_xscale("function", functions=(_ratio_to_position, _position_to_ratio))
    ax.set_xticks(ticks, [str(tick) for tick in ticks])
    ax.set_xlim(limits)  # setting the scale and the ticks may have moved them


def _ratio_to_position(ratio: ArrayLike) -> Floats:
    """asinh(ln(ratio) / c): linear in the log ratio up to about c, and logarithmic beyond."""
    positive = np.maximum(ratio, 1e-9)  # matplotlib may ask about zero
    return np.arcsinh(np.log(positive) / _NEAR_ONE)


def _position_to_ratio(position: ArrayLike) -> Floats:
    return np.exp(_NEAR_ONE * np.sinh(position))


@styled
def over_readings(shares: pd.DataFrame, n_readings: int) -> Figure:
    """Each claim's verdicts over readings, and the choice that matters most. In neither paper."""
    rows = _with_labels(shares)
    figure, ax = one_panel(12, 1.3 + 0.26 * len(rows))
    labels, left = rows["label"].mask(rows["own"], rows["label"] + " (our question)"), 0
    for outcome, colour in zip(OUTCOMES, [BLUE, "#cccccc", RED], strict=True):
        ax.barh(labels, rows[outcome].fillna(0), left=left, color=colour, label=outcome)
        left = left + rows[outcome].fillna(0)
    ax.set(xlim=(0, 1), ylim=(len(rows) - 0.4, -0.6), xlabel=f"Share of {n_readings} readings")
    ax.xaxis.set_major_formatter("{x:.0%}")
    side = ax.secondary_yaxis("right")
    side.set_yticks(np.arange(len(rows)), [_what_matters(row) for row in rows.itertuples()])
    side.tick_params(length=0)
    ax.text(1.01, 1.01, "What matters most, and the ratio:", transform=ax.transAxes)
    figure.legend(loc="outside upper left", ncols=3)
    return figure


def _what_matters(row: Any) -> str:
    if np.isnan(row.supported):
        return "no estimate: noise hides any difference between readings"
    if round(row.at_best, 2) == round(row.at_worst, 2):
        return f"nothing: {row.at_best:.2f}"
    return f"{row.choice}: {row.at_best:.2f} ({row.best}) to {row.at_worst:.2f} ({row.worst})"


@styled
def published(numbers: pd.DataFrame) -> Figure:
    """Every number in the papers' tables, against the range of our single experiments."""
    figure = Figure(figsize=(11, 6.4))
    axes: Any = figure.subplot_mosaic("ABC;ABD", height_ratios=[2, 1])
    parts = {
        "DVSG, Table 1: AMSE": ", AMSE$",
        "DVSG, Table 1: VMSE": ", VMSE$",
        "Committee, Table 2": "^Sunspots: ",
        "Committee, Table 1": "^Mackey-Glass: ",
    }
    for ax, (title, shared) in zip(axes.values(), parts.items(), strict=True):
        rows = numbers[numbers["name"].str.contains(shared)]
        places, inside = np.arange(len(rows)), within_range(rows)
        colours = np.where(rows["matched_on"], _RANGE["color"], SKY)
        ax.hlines(places, rows["low"], rows["high"], colours, linewidth=_RANGE["linewidth"])
        ax.plot(rows["median"], places, "|", color="black")
        ax.plot(rows["published"][inside], places[inside], **_PAPER)
        ax.plot(rows["published"][~inside], places[~inside], linestyle="", **_NO)
        ax.set_yticks(places, rows["name"].str.replace(shared, "", regex=True))
        ax.set(title=f"{title}\n{inside.sum()} of {len(rows)} inside", ylim=(len(rows) - 0.4, -0.6))
        log_axis(ax.xaxis, (1, 2, 5) if rows["high"].max() < 100 * rows["low"].min() else (1,))
        ax.xaxis.get_major_locator().set_params(numticks=5)
    bars = {"our central 90%, matched on": _RANGE, "predicted": _RANGE | {"color": SKY}}
    marks: dict[str, Style] = {"our median": {"marker": "|", "color": "black", "linestyle": ""}}
    marks |= {"published, inside": _PAPER, "outside": _NO | {"linestyle": ""}}
    _add_legend(figure, bars | marks)
    return figure
