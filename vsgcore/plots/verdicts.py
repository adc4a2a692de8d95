"""Figures of effects and verdicts. A marker's shape and fill repeat what its colour says."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from vsgcore.plots.style import BLUE, GREY, ORANGE, RED, SKY, log_axis, panels, styled
from vsgcore.studies import effects
from vsgcore.studies.readings import OUTCOMES

_YES = {"marker": "o", "color": BLUE, "markersize": 5}
_NO = {"marker": "X", "color": RED, "markersize": 6}
_OPEN = {"marker": "o", "color": GREY, "markerfacecolor": "white", "markersize": 5}
_TIE = {"marker": "s", "color": "black", "markersize": 4}
_PAPER: Any = {"marker": "D", "color": ORANGE, "markersize": 5, "linestyle": ""}
VERDICTS: dict[str, Any] = {effects.SUPPORTED: _YES, effects.CONTRADICTED: _NO}
VERDICTS |= {effects.NEGLIGIBLE: _TIE, effects.INCONCLUSIVE: _OPEN}
ANSWERS: dict[str, Any] = {effects.HELPS: _YES, effects.HURTS: _NO, effects.CANNOT_TELL: _OPEN}
MARKS = VERDICTS | ANSWERS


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


def _key(figure: Figure, marks: dict[str, Any]) -> None:
    handles = [Line2D([], [], **mark) for mark in marks.values()]
    figure.legend(handles, marks, loc="outside upper right", ncols=len(marks))


def _labelled(claims: pd.DataFrame) -> pd.DataFrame:
    """With a `label` that cites the section, and a `part` that sets our own questions apart."""
    source = claims["source"].fillna("")
    label = claims["claim"] + (" (" + source + ")").where(source != "", "")
    part = ("The " + claims["paper"] + " paper").where(source != "", "Our own questions")
    both = claims.assign(label=label, part=part, own=source == "")
    return both.sort_values("own", kind="stable")


@styled
def scoreboard(claims: pd.DataFrame) -> Figure:
    parts = dict(list(_labelled(claims).groupby("part", sort=False)))
    heights = [len(rows) for rows in parts.values()]
    size = 9.5, 1.6 + 0.22 * len(claims)
    figure, axes = panels(len(parts), 1, *size, height_ratios=heights, sharex=True)
    for ax, (title, rows) in zip(axes, parts.items(), strict=True):
        moved = rows[["effect", "low", "high"]].div(rows["bound"], axis=0)
        ax.axvspan(1 - effects.SLIGHT, 1 + effects.SLIGHT, color="#eeeeee", zorder=0)
        ax.plot(rows["paper_effect"].to_numpy(), range(len(rows)), **_PAPER)
        _forest(ax, rows.assign(**moved), "label")
        ax.set_title(title)
    log_axis(axes[-1].xaxis)
    axes[-1].set_xlabel(
        "Ratio ÷ the claim's bound, with corrected 95% interval. Left of 1 supports it"
    )
    _key(figure, VERDICTS | {"the paper's own effect": _PAPER})
    return figure


@styled
def over_readings(shares: pd.DataFrame, n_readings: int) -> Figure:
    """For one paper: a bar of outcomes for each claim, and the choice that matters most to it."""
    rows = _labelled(shares)
    figure, ax = panels(1, 1, 10.5, 1.3 + 0.26 * len(rows))
    labels, left = rows["label"].mask(rows["own"], rows["label"] + " (our question)"), 0
    for outcome, colour in zip(OUTCOMES, [BLUE, SKY, "#f6cfb0", RED], strict=True):
        ax.barh(labels, rows[outcome], left=left, color=colour, label=outcome)
        left = left + rows[outcome]
    ax.set(xlim=(0, 1), ylim=(len(rows) - 0.4, -0.6), xlabel=f"Share of {n_readings} readings")
    ax.xaxis.set_major_formatter("{x:.0%}")
    texts = [
        f"{r.choice}: {r.at_best:.2f} ({r.best}) to {r.at_worst:.2f} ({r.worst})"
        for r in rows.itertuples()
    ]
    side = ax.secondary_yaxis("right")
    side.set_yticks(np.arange(len(rows)), texts)
    side.tick_params(length=0)
    ax.text(1.01, 1.01, "What matters most, and the ratio:", transform=ax.transAxes)
    figure.legend(loc="outside upper left", ncols=4)
    return figure


@styled
def predicted(found: pd.DataFrame) -> Figure:
    """The published errors against what the closest readings give."""
    parts = found.groupby("problem", sort=False)
    figure, axes = panels(1, parts.ngroups, 10, 2.8)
    for ax, (title, rows) in zip(axes, parts, strict=True):
        places, colours = range(len(rows)), np.where(rows["matched_on"], GREY, BLUE)
        ax.hlines(places, rows["low"], rows["high"], colours, linewidth=5, alpha=0.5)
        ax.scatter(rows["median"], places, c=colours, marker="|", s=120)
        ax.plot(rows["paper"].to_numpy(), places, **_PAPER)
        ax.set_yticks(places, rows["method"])
        ax.set(title=title, xlabel="Test MSE", ylim=(len(rows) - 0.5, -0.5))
        log_axis(ax.xaxis)
    bar = {"linewidth": 5, "alpha": 0.5}
    marks = {"matched on": {"color": GREY, **bar}, "predicted": {"color": BLUE, **bar}}
    _key(figure, marks | {"published": _PAPER})
    return figure


@styled
def forests(ratios: pd.DataFrame, by: str, label: str, baseline: str) -> Figure:
    """A panel for each value of `by`, and in each a line for each `label`."""
    parts = ratios.groupby(by, sort=False)
    size = 9.5, 1.3 + 0.23 * ratios[label].nunique()
    figure, axes = panels(1, parts.ngroups, *size, sharey=True, squeeze=False)
    for ax, (title, rows) in zip(axes.flat, parts, strict=True):
        _forest(ax, rows, label)
        ax.set(title=title, xlabel=f"MSE ÷ that of {baseline}")
    _key(figure, ANSWERS)
    return figure
