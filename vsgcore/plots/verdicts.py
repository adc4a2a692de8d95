"""Figures of effects and verdicts. A marker's shape and fill repeat what its colour says."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from vsgcore.plots.style import BLUE, GREY, ORANGE, RED, SKY, log_axis, panels, styled
from vsgcore.studies import effects
from vsgcore.studies.claims import BY_READING
from vsgcore.studies.published import within_range
from vsgcore.studies.shares import OUTCOMES

NEAR_ONE = 0.15  # the log ratio up to which the scoreboard's axis is not compressed
_YES = {"marker": "o", "color": BLUE, "markersize": 5}
_NO: Any = {"marker": "X", "color": RED, "markersize": 6}
_OPEN = {"marker": "o", "color": GREY, "markerfacecolor": "white", "markersize": 5}
_TIE = {"marker": "s", "color": "black", "markersize": 4}
_PAPER: Any = {"marker": "D", "color": ORANGE, "markersize": 5, "linestyle": ""}
_RANGE: Any = {"color": "#d4d4d4", "linewidth": 7}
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


def _stretch_near_one(ax: Any) -> None:
    """An x axis for ratios that shows a few percent and a hundredfold together."""
    limits, ticks = ax.get_xlim(), [0.01, 0.1, 0.4, 0.7, 0.9, 1, 1.1, 1.3, 2, 5]

    def there(ratio: Any) -> Any:
        return np.arcsinh(np.log(np.maximum(ratio, 1e-9)) / NEAR_ONE)

    ax.set_xscale("function", functions=(there, lambda z: np.exp(NEAR_ONE * np.sinh(z))))
    ax.set_xticks(ticks, map(str, ticks))
    ax.set_xlim(limits)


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
    """Every claim under the matched reading, and beside it under the textbook one."""
    parts = dict(list(_labelled(claims).groupby("part", sort=False)))
    heights, size = [len(rows) for rows in parts.values()], (11, 1.7 + 0.21 * len(claims))
    figure, axes = panels(len(parts), 2, *size, height_ratios=heights, sharex=True, sharey="row")
    for pair, (title, rows) in zip(axes, parts.items(), strict=True):
        rows["label"] += np.where(rows["matched_on"], " †", "")
        for ax, reading, suffix in zip(
            pair, ["matched", "textbook"], ["", "_textbook"], strict=True
        ):
            own = rows.assign(**{name: rows[name + suffix] for name in BY_READING})
            ratios = ["effect", "low", "high", "single_low", "single_high", "paper_effect"]
            own[ratios] = own[ratios].div(own["bound"], axis=0)
            places = range(len(own))
            ax.hlines(places, own["single_low"], own["single_high"], zorder=1.6, **_RANGE)
            ax.plot(own["paper_effect"].to_numpy(), places, **_PAPER)
            _forest(ax, own, "label")
            ax.set_title(f"{title}: {reading} reading")
    _stretch_near_one(axes[0, 0])
    figure.supxlabel(
        "Ratio ÷ the claim's bound, with corrected 95% interval, on an axis stretched near 1. "
        "Left of 1 supports it.\n"
        "† The matched reading was fitted to these baselines, so it is no test of them.",
        size=9,
    )
    _key(figure, VERDICTS | {"90% of single experiments": _RANGE, "the paper's own": _PAPER})
    return figure


@styled
def over_readings(shares: pd.DataFrame, n_readings: int) -> Figure:
    """For one paper: a bar of verdicts for each claim, and the choice that matters most to it."""
    rows = _labelled(shares)
    figure, ax = panels(1, 1, 12, 1.3 + 0.26 * len(rows))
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
    """Every published number against the range of our single experiments."""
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
    marks = {"our median": {"marker": "|", "color": "black", "linestyle": ""}}
    marks |= {"published, inside": _PAPER, "outside": _NO | {"linestyle": ""}}
    _key(figure, bars | marks)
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
