"""Figures for a user's table, each with its caption."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import special

from vsgcore.apps.analysis.diagnostics import Summary
from vsgcore.apps.analysis.effects import (
    N_POINTS,
    Effects,
    blends,
    corners,
    fitted,
    grid,
    is_blend,
    values_of,
)
from vsgcore.apps.analysis.terms import NUISANCES, Term
from vsgcore.apps.table_data import Number
from vsgcore.plots.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    distinct_labels,
    log_axis,
    report_panel,
    styled,
)
from vsgcore.wording import format_exact

MAX_PANELS = 9
SPANS_DECADES = 100  # positive values that differ by this factor get logarithmic axes
_LINES = [(BLUE, "-", "o"), (ORANGE, "--", "s"), (GREEN, ":", "^")]


@styled
def against_measurements(rows: pd.DataFrame, target: str) -> tuple[Figure, str]:
    figure, ax = report_panel(3.3)
    ax.vlines(rows["measured"], rows["low"], rows["high"], BLUE, alpha=0.3)
    ax.plot(rows["measured"], rows["Bayesian"], "o", color=BLUE, markersize=4)
    ends = rows["measured"].agg(["min", "max"])
    ax.plot(ends, ends, color="black", linewidth=0.8)
    ax.set(xlabel="Measured", ylabel="Predicted without seeing the row")
    if 0 < SPANS_DECADES * min(ends["min"], rows["Bayesian"].min()) < ends["max"]:
        for axis in (ax.xaxis, ax.yaxis):
            log_axis(axis, (1,))
            axis.set_major_formatter(lambda value, _: format_exact(value))
    return figure, f"{target}, with 90% intervals. The black line is a perfect prediction."


def _axes_for(effects: Effects, name: str, n_keys: int = 0) -> tuple[Figure, Any, bool]:
    """An input runs along the bottom or, if it is a category, down the side."""
    kind = effects.design.data.inputs[name]
    is_number = isinstance(kind, Number)
    figure, ax = report_panel((2.2 if is_number else 0.9 + 0.25 * len(kind)) + 0.2 * n_keys)
    if isinstance(kind, Number):
        seen = effects.design.data.table[name].dropna().unique()[:100]
        ax.plot(seen, [0.02] * len(seen), "|", color=GREY, transform=ax.get_xaxis_transform())
        ax.locator_params(axis="x", nbins=3 if len(format_exact(round(kind.high))) > 5 else 5)
    else:
        ax.set_yticks(range(len(kind)), distinct_labels(kind))
        ax.set_ylim(len(kind) - 0.5, -0.5)
        ax.locator_params(axis="x", nbins=2)
    return figure, ax, is_number


@styled
def _effect(effects: Effects, name: str, limits: tuple[float, float]) -> tuple[Figure, str]:
    curve = effects.curves[effects.curves["input"] == name]
    figure, ax, is_number = _axes_for(effects, name)
    if is_number:
        x = curve["value"].astype(float)
        ax.fill_between(x, curve["low"], curve["high"], color=BLUE, alpha=0.2, linewidth=0)
        ax.plot(x, curve["mean"], color=BLUE)
        ax.set_ylim(limits)
    else:
        ax.hlines(range(len(curve)), curve["low"], curve["high"], BLUE, alpha=0.3, linewidth=6)
        ax.plot(curve["mean"].to_numpy(), range(len(curve)), "o", color=BLUE)
        ax.set_xlim(limits)
    return figure, name


def each_input(effects: Effects, names: list[str]) -> Iterator[tuple[Figure, str]]:
    """These inputs' curves, all on one scale."""
    low = effects.curves["low"].min()
    high = effects.curves["high"].max()
    margin = 0.06 * (high - low) or 1
    for name in names[:MAX_PANELS]:
        yield _effect(effects, name, (low - margin, high + margin))


@styled
def interaction(effects: Effects, pair: Term) -> tuple[Figure, str]:
    """One input's curve at up to three levels of the other, or the line between two parts."""
    varied, held = pair.names
    if is_blend(effects.design, pair):
        rows = blends(effects.design, pair, N_POINTS)
        amounts = rows[varied].to_numpy()
        curve = fitted(effects.anova, pair, rows)[:, 0]
        figure, ax = report_panel(2.2)
        ax.plot(amounts, curve, color=BLUE)
        ax.plot(amounts[[0, -1]], curve[[0, -1]], "--", color=GREY)
        return figure, f"{varied} in place of {held}. Plain blending is the dashed line."
    values, levels = corners(effects.design, pair)
    if isinstance(effects.design.data.inputs[varied], Number):
        low, high = values
        values = [low, *(v for v in values_of(effects.design, varied) if low < v < high), high]
    curves = grid(effects.anova, pair, [values, levels]).T
    if len(levels) > len(_LINES):  # keep the two that differ most
        apart = np.ptp(curves[:, None] - curves, axis=2)
        kept = sorted(np.unravel_index(apart.argmax(), apart.shape))
        curves = curves[kept]
        levels = [levels[k] for k in kept]
    labels = distinct_labels(list(map(format_exact, levels)), 30)
    figure, ax, is_number = _axes_for(effects, varied, len(levels))
    handles = []
    for curve, (colour, line, marker) in zip(curves, _LINES, strict=False):
        points = (values, curve, line) if is_number else (curve, np.arange(len(values)), marker)
        handles += ax.plot(*points, color=colour)
    figure.legend(handles, labels, loc="outside upper left")
    return figure, f"{varied}, at each value of {held} in the key"


@styled
def residual_plot(summary: Summary) -> tuple[Figure, str]:
    figure, ax = report_panel(2.4)
    ax.plot(summary.fitted, summary.residuals, "o", color=BLUE, markersize=4)
    ax.axhline(0, color="black", linewidth=0.8)
    ax.set(xlabel="Fitted", ylabel="Residual")
    return figure, "Residuals. A funnel or an arch would mean that the model misses something."


@styled
def half_normal(effects: Effects) -> tuple[Figure, str]:
    """For a two-level design. Effects that are only noise lie on a line through the origin."""
    sizes = {term: abs(size[0]) for term, size in effects.sizes.items() if np.isfinite(size[0])}
    terms = sorted((t for t in sizes if t.kind not in NUISANCES), key=sizes.__getitem__)
    quantiles = special.ndtri(0.5 + (np.arange(len(terms)) + 0.5) / len(terms) / 2)
    figure, ax = report_panel(2.8)
    for term, quantile in zip(terms, quantiles, strict=True):
        is_significant = term in effects.significant
        ax.plot(sizes[term], quantile, "o", color=BLUE if is_significant else GREY, markersize=4)
        if is_significant:
            (label,) = distinct_labels([str(term)])
            point = (sizes[term], quantile)
            ax.annotate(label, point, (-5, -2), textcoords="offset points", ha="right", size=7)
    ax.set(
        xlabel="Size of the effect", ylabel="Half-normal quantile", xlim=(0, None), ylim=(0, None)
    )
    return figure, "Half-normal plot. Effects that are only noise lie on a line from the origin."


def diagnostic_plots(effects: Effects, summary: Summary) -> Iterator[tuple[Figure, str]]:
    """The residuals, if the model leaves any, and for two levels the half-normal plot."""
    design = effects.design
    if summary.residual_df:
        yield residual_plot(summary)
    n_levels = design.n_levels.values()
    if len(n_levels) > 2 and max(n_levels) == 2 and not design.mixtures:
        yield half_normal(effects)
