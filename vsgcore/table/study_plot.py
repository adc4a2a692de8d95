"""The picture of when virtual samples help."""

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from vsgcore.plots.style import BLUE, GREY, ORANGE, SKY, log_axis, panels, styled
from vsgcore.studies.effects import HELPS, HURTS
from vsgcore.table import study


@styled
def when_they_help(results: pd.DataFrame) -> Figure:
    figure, (left, right) = panels(1, 2, 10.5, 4.4, width_ratios=[1, 1.25])
    points = np.exp(study.log_ratios(results).groupby(["table", "learner"]).mean())
    for teacher, colour, marker in [("Bagging", ORANGE, "x"), ("Bayesian", BLUE, ".")]:
        left.plot(
            points[teacher],
            points[f"Plausible + {teacher}"],
            marker,
            color=colour,
            label=teacher,
            markersize=5,
            alpha=0.7,
        )
    left.axline((0.5, 0.5), (2, 2), color=GREY, linestyle="--", label="As good as the teacher")
    left.axhline(1, color="black", linewidth=0.8)
    left.axvline(1, color="black", linewidth=0.8)
    for axis in (left.xaxis, left.yaxis):
        log_axis(axis, (1,))
    left.set(
        xlabel="The teacher's error ÷ the learner's", ylabel="Error with virtual rows ÷ without"
    )
    left.set_title("Each table and learner, with plausible rows")
    left.legend(title="Teacher", loc="upper left")

    found, grid = (
        study.verdicts(results),
        np.full((len(study.SAMPLERS) + 1, len(study.TEACHERS)), np.nan),
    )
    for i, sampler in enumerate([*study.SAMPLERS, ""]):
        for j, teacher in enumerate(study.TEACHERS):
            if (name := f"{sampler} + {teacher}" if sampler else teacher) in found.index:
                grid[i, j], mark = (
                    found["effect"][name],
                    {HELPS: " ✓", HURTS: " ✗"}.get(found["verdict"][name], ""),
                )
                right.text(j, i, f"{grid[i, j]:.2f}{mark}", ha="center", va="center")
    colours = LinearSegmentedColormap.from_list("", [SKY, "white", "#f0a070"])
    right.imshow(np.log(grid), colours, vmin=-0.8, vmax=0.8, aspect="auto")
    right.set_xticks(range(grid.shape[1]), [name.replace(" ", "\n") for name in study.TEACHERS])
    right.set_yticks(range(len(grid)), [*study.SAMPLERS, "The teacher itself"])
    right.set(xlabel="Teacher", title="Error ÷ the plain learners' (✓ helps, ✗ hurts)")
    return figure
