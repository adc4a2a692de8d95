"""Figures of effects and verdicts. A marker's shape and fill repeat what its colour says.

An effect is a ratio, such as one method's MSE over another's. A forest plot has a line for each:
a marker at the estimate, and a bar across its interval.
"""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from numpy.typing import ArrayLike

from vsgcore.arrays import Floats
from vsgcore.audit.verdicts import BY_READING
from vsgcore.plots.style import (
    BLUE,
    GREY,
    ORANGE,
    RED,
    Style,
    log_axis,
    one_panel,
    panels,
    styled,
)
from vsgcore.studies import effects

# These only keep an axis legible. They are conventions, and no verdict depends on them.
_NEAR_ONE = 0.15  # the log ratio up to which the scoreboard's axis is not compressed
_NARROW_SPAN = 1.6  # a forest plot whose highest ratio is under this times its lowest is linear
_WIDE_SPAN = 6  # and above this, three ticks to a decade are enough

_YES: Style = {"marker": "o", "color": BLUE, "markersize": 5}
_NO: Style = {"marker": "X", "color": RED, "markersize": 6}
_UNDECIDED: Style = {"marker": "o", "color": GREY, "markerfacecolor": "white", "markersize": 5}
_TIE: Style = {"marker": "s", "color": "black", "markersize": 4}
PAPER_MARK: Style = {"marker": "D", "color": ORANGE, "markersize": 5, "linestyle": ""}
RANGE_BAR: Style = {"color": "#d4d4d4", "linewidth": 7}

# The marks of a verdict on a paper's claim, and of an answer to "does this method help?".
VERDICTS = {
    effects.SUPPORTED: _YES,
    effects.CONTRADICTED: _NO,
    effects.NEGLIGIBLE: _TIE,
    effects.INCONCLUSIVE: _UNDECIDED,
}
ANSWERS = {effects.HELPS: _YES, effects.HURTS: _NO, effects.CANNOT_TELL: _UNDECIDED}
_MARKS = VERDICTS | ANSWERS
_FILLS: dict[str, Style] = {
    effects.SUPPORTED: {"facecolor": "#9ccbe8"},
    effects.CONTRADICTED: {"facecolor": "#f2ad7c"},
    effects.NEGLIGIBLE: {"facecolor": "#d4d4d4"},
    effects.INCONCLUSIVE: {"facecolor": "white"},
}


@styled
def forest_plots(ratios: pd.DataFrame, by: str, label: str, baseline: str) -> Figure:
    """A panel for each value of column `by`, with a line for each of `label`. In neither paper."""
    groups = ratios.groupby(by, sort=False)
    height = 1.3 + 0.23 * ratios[label].nunique()
    figure, axes = panels(1, groups.ngroups, 9.5, height, sharey=True, squeeze=False)
    for ax, (title, rows) in zip(axes.flat, groups, strict=True):
        _draw_forest(ax, rows, label)
        ax.set(title=title, xlabel=f"MSE ÷ that of {baseline}")
    add_legend(figure, ANSWERS | {effects.NEGLIGIBLE: _TIE})
    return figure


def _draw_forest(ax: Axes, rows: pd.DataFrame, label: str) -> None:
    """`draw_intervals` over a grid, with an axis that suits their span."""
    draw_intervals(ax, rows, label)
    ax.grid(axis="y", color="#eeeeee")
    span = rows["high"].max() / rows["low"].min()
    log_axis(ax.xaxis, (1, 2, 5) if span > _WIDE_SPAN else (1, 1.25, 1.5, 2, 3, 4, 5, 6, 8))
    if span < _NARROW_SPAN:
        ax.set_xscale("linear")


def draw_intervals(ax: Axes, rows: pd.DataFrame, label: str) -> None:
    """A line for each row's `effect`, `low`, `high` and `verdict`, named by the column `label`."""
    for line, row in enumerate(rows.itertuples()):
        mark = _MARKS[row.verdict]
        ax.plot([row.low, row.high], [line, line], color=mark["color"])
        ax.plot(row.effect, line, **mark)
    ax.axvline(1, color="black", linewidth=0.8, zorder=0)
    ax.set_yticks(range(len(rows)), rows[label].astype(str))
    ax.set_ylim(len(rows) - 0.4, -0.6)  # the first row at the top


def add_legend(figure: Figure, marks: dict[str, Style]) -> None:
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
    other_marks = {"90% of single experiments": RANGE_BAR, "the paper's own": PAPER_MARK}
    add_legend(figure, VERDICTS | other_marks)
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
    ax.hlines(lines, relative["single_low"], relative["single_high"], zorder=1.6, **RANGE_BAR)
    ax.plot(relative["paper_effect"].to_numpy(), lines, **PAPER_MARK)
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
def sensitivity(changes: pd.DataFrame, claims: pd.DataFrame) -> Figure:
    """For one paper: each claim's ratio under each single change of the matched reading.

    A cell is coloured by its verdict, and framed if that turns the matched reading's.
    """
    claims = claims[claims["claim"].isin(changes["claim"])]
    matched = claims.assign(change="the matched reading", turns=False)
    cells = pd.concat([matched, changes], ignore_index=True)
    rows = list(claims["claim"])
    columns = ["the matched reading", *changes["change"].unique()]
    figure, ax = one_panel(3.6 + 0.42 * len(columns), 2.6 + 0.3 * len(rows))
    for cell in cells.itertuples():
        x = columns.index(cell.change)
        y = rows.index(cell.claim)
        frame: Style = {"edgecolor": "black", "linewidth": 1.4 if cell.turns else 0}
        ax.add_patch(Rectangle((x - 0.46, y - 0.44), 0.92, 0.88, **_FILLS[cell.verdict], **frame))
        ax.text(x, y, effects.ratio_text(cell.effect, edges=[]), size=7, ha="center", va="center")
    ax.set_xticks(range(len(columns)), columns, rotation=45, ha="right", size=8)
    ax.set_yticks(range(len(rows)), rows, size=8)
    ax.set(xlim=(-0.55, len(columns) - 0.45), ylim=(len(rows) - 0.45, -0.55))
    ax.axvline(0.5, color="black", linewidth=0.6)
    handles = [Patch(**fill, edgecolor=GREY, label=verdict) for verdict, fill in _FILLS.items()]
    handles.append(Patch(facecolor="white", edgecolor="black", linewidth=1.4, label="turned"))
    figure.legend(handles=handles, loc="outside upper right", ncols=len(handles))
    figure.supxlabel("A blank cell is a choice that does not enter the claim.", size=8)
    return figure
