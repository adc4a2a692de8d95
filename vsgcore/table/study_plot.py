"""When virtual samples help, in pictures and in numbers fit to print."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from vsgcore.plots.style import BLUE, GREY, ORANGE, SKY, log_axis, panels, styled
from vsgcore.plots.verdicts import draw_intervals
from vsgcore.studies.effects import HELPS, HURTS, ratio_text
from vsgcore.table import study

VERDICT_MARKS = {HELPS: " ✓", HURTS: " ✗"}


def quoted(row: Any) -> str:
    """A row of verdicts as text to quote: its ratio, interval and verdict."""
    interval = f"{ratio_text(row.low)} to {ratio_text(row.high)}"
    return f"{ratio_text(row.effect)} ({interval}, {row.verdict})"


@styled
def against_tuned(verdicts: pd.DataFrame) -> Figure:
    """A forest plot of `tuned.verdicts`, with a panel for each baseline."""
    baselines = verdicts.reset_index().groupby("baseline", sort=False)
    heights = baselines.size()
    figure, axes = panels(len(heights), 1, 8.5, 4.6, height_ratios=heights, sharex=True)
    for ax, (baseline, rows) in zip(axes, baselines, strict=True):
        _forest_plot(ax, rows)
        ax.set_title(f"Error ÷ that of {baseline}")
    log_axis(axes[-1].xaxis, (1, 1.5, 2, 3, 5, 7))
    axes[-1].set_xlabel("Ratio of test MSE, with corrected 95% interval")
    return figure


def _forest_plot(ax: Axes, rows: pd.DataFrame) -> None:
    """Each method's ratio and interval, with its name on the left and its numbers on the right."""
    draw_intervals(ax, rows, "method")
    right = ax.secondary_yaxis("right")
    right.set_yticks(range(len(rows)), [quoted(row) for row in rows.itertuples()])
    right.tick_params(length=0)


@styled
def when_they_help(results: pd.DataFrame) -> Figure:
    """From `study.whole_study`: the gain against the teacher's lead, and for each augmenter."""
    figure, (left, right) = panels(1, 2, 10.5, 4.4, width_ratios=[1, 1.25])
    _gain_against_teacher(left, results)
    figure.legend(loc="outside lower left", ncols=3)
    _augmenter_heatmap(right, study.verdicts(results))
    return figure


def _gain_against_teacher(ax: Axes, results: pd.DataFrame) -> None:
    """A point for each table and learner. On the diagonal, it has caught up with its teacher."""
    ratios = np.exp(study.log_ratios(results).groupby(["table", "learner"]).mean())
    for teacher, colour, marker in [("Bagging", ORANGE, "x"), ("Bayesian", BLUE, ".")]:
        alone = ratios[teacher]
        augmented = ratios[f"Plausible + {teacher}"]
        ax.plot(alone, augmented, marker, color=colour, label=f"{teacher} teacher", ms=5, alpha=0.7)
    ax.axline((0.5, 0.5), (2, 2), color=GREY, linestyle="--", label="As good as the teacher")
    ax.axhline(1, color="black", linewidth=0.8)
    ax.axvline(1, color="black", linewidth=0.8)
    log_axis(ax.xaxis, (1,))
    log_axis(ax.yaxis, (1,))
    ax.set_xlabel("The teacher's error ÷ the learner's")
    ax.set_ylabel("Error with virtual rows ÷ without")
    ax.set_title("Each table and untuned learner, with plausible rows")


def _augmenter_heatmap(ax: Axes, verdicts: pd.DataFrame) -> None:
    """A row for each sampler and a column for each teacher. The last row is the teacher alone."""
    methods = []
    for sampler in study.SAMPLERS:
        methods.append([f"{sampler} + {teacher}" for teacher in study.TEACHERS])
    methods.append(list(study.TEACHERS))

    effects = np.full(np.shape(methods), np.nan)
    for i, j in np.ndindex(effects.shape):
        if methods[i][j] in verdicts.index:
            row = verdicts.loc[methods[i][j]]
            effects[i, j] = row.effect
            text = ratio_text(row.effect) + VERDICT_MARKS.get(row.verdict, "")
            ax.text(j, i, text, ha="center", va="center")

    colours = LinearSegmentedColormap.from_list("", [SKY, "white", "#f0a070"])
    ax.imshow(np.log(effects), colours, vmin=-0.8, vmax=0.8, aspect="auto")
    ax.set_xticks(range(len(study.TEACHERS)), [name.replace(" ", "\n") for name in study.TEACHERS])
    ax.set_yticks(range(len(methods)), [*study.SAMPLERS, "The teacher itself"])
    ax.set_xlabel("Teacher")
    ax.set_title("Error ÷ the plain untuned learners' (✓ helps, ✗ hurts)")
