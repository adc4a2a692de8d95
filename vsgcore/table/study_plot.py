"""When virtual samples help, in pictures and in numbers fit to print."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from vsgcore.plots.style import BLUE, GREY, ORANGE, SKY, log_axis, panels, styled
from vsgcore.plots.verdicts import ANSWERS
from vsgcore.studies.effects import HELPS, HURTS, ratio_text
from vsgcore.table import study

TICKS = {HELPS: " ✓", HURTS: " ✗"}


def quoted(row: Any) -> str:
    """A row of verdicts as its ratio, interval and verdict."""
    effect, low, high = map(ratio_text, [row.effect, row.low, row.high])
    return f"{effect} ({low} to {high}, {row.verdict})"


@styled
def against_tuned(found: pd.DataFrame) -> Figure:
    """A panel for each baseline of `tuned.verdicts`."""
    parts = found.reset_index().groupby("baseline", sort=False)
    figure, axes = panels(parts.ngroups, 1, 8.5, 4.6, height_ratios=parts.size(), sharex=True)
    for ax, (baseline, rows) in zip(axes, parts, strict=True):
        for place, row in enumerate(rows.itertuples()):
            ax.plot([row.low, row.high], [place, place], color=ANSWERS[row.verdict]["color"])
            ax.plot(row.effect, place, **ANSWERS[row.verdict])
        ax.axvline(1, color="black", linewidth=0.8, zorder=0)
        ax.set_yticks(range(len(rows)), rows["method"])
        ax.set(title=f"Error ÷ that of {baseline}", ylim=(len(rows) - 0.4, -0.6))
        side = ax.secondary_yaxis("right")
        side.set_yticks(range(len(rows)), [quoted(row) for row in rows.itertuples()])
        side.tick_params(length=0)
    log_axis(axes[-1].xaxis, (1, 1.5, 2, 3, 5, 7))
    axes[-1].set_xlabel("Ratio of test MSE, with corrected 95% interval")
    return figure


@styled
def when_they_help(results: pd.DataFrame) -> Figure:
    figure, (left, right) = panels(1, 2, 10.5, 4.4, width_ratios=[1, 1.25])
    points = np.exp(study.log_ratios(results).groupby(["table", "learner"]).mean())
    for teacher, colour, marker in [("Bagging", ORANGE, "x"), ("Bayesian", BLUE, ".")]:
        errors = points[teacher], points[f"Plausible + {teacher}"]
        left.plot(*errors, marker, color=colour, label=f"{teacher} teacher", ms=5, alpha=0.7)
    left.axline((0.5, 0.5), (2, 2), color=GREY, linestyle="--", label="As good as the teacher")
    left.axhline(1, color="black", linewidth=0.8)
    left.axvline(1, color="black", linewidth=0.8)
    for axis in (left.xaxis, left.yaxis):
        log_axis(axis, (1,))
    left.set(
        xlabel="The teacher's error ÷ the learner's", ylabel="Error with virtual rows ÷ without"
    )
    left.set_title("Each table and untuned learner, with plausible rows")
    figure.legend(loc="outside lower left", ncols=3)

    found = study.verdicts(results)
    grid = np.full((len(study.SAMPLERS) + 1, len(study.TEACHERS)), np.nan)
    for i, sampler in enumerate([*study.SAMPLERS, ""]):
        for j, teacher in enumerate(study.TEACHERS):
            name = f"{sampler} + {teacher}" if sampler else teacher
            if name in found.index:
                grid[i, j] = found["effect"][name]
                text = ratio_text(grid[i, j]) + TICKS.get(found["verdict"][name], "")
                right.text(j, i, text, ha="center", va="center")
    colours = LinearSegmentedColormap.from_list("", [SKY, "white", "#f0a070"])
    right.imshow(np.log(grid), colours, vmin=-0.8, vmax=0.8, aspect="auto")
    right.set_xticks(range(grid.shape[1]), [name.replace(" ", "\n") for name in study.TEACHERS])
    right.set_yticks(range(len(grid)), [*study.SAMPLERS, "The teacher itself"])
    right.set(xlabel="Teacher", title="Error ÷ the plain untuned learners' (✓ helps, ✗ hurts)")
    return figure
