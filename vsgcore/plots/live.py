"""The explorer's pictures. Their layout is fixed, which halves the time to draw them."""

from collections.abc import Mapping
from typing import Any

from matplotlib.figure import Figure

from vsgcore.arrays import Floats
from vsgcore.datasets.curves import curve_grid
from vsgcore.plots.committee import draw_tree
from vsgcore.plots.dvsg import draw_data, draw_fits, draw_virtual
from vsgcore.plots.style import BLUE, GREY, LINES, styled
from vsgcore.studies.committee import Task


def _blank() -> Figure:
    figure = Figure(figsize=(9, 4.6))
    figure.set_layout_engine("none")
    return figure


@styled
def networks(X: Floats, y: Floats, models: Mapping[str, Any], dvsg: Any, density: Floats) -> Figure:
    """The fits and the first DVSG network's virtual rows, over its density and its M."""
    figure = _blank()
    top = figure.add_axes((0.07, 0.36, 0.68, 0.62))
    bottom = figure.add_axes((0.07, 0.1, 0.68, 0.22))
    draw_data(top, X, y, bold=False)
    draw_fits(top, models, *curve_grid())
    draw_virtual(top, X, y, dvsg)
    top.set(xlabel="", xticks=[], yticks=[-2, 0, 2])
    rows = dvsg.sets_[0]
    order = X[rows, 0].argsort()
    bottom.plot(X[rows[order], 0], density[order], ".-", color=GREY, label="Density p(x)")
    parents, M = X[dvsg.virtual_parents_[0], 0], dvsg.noise_multipliers_[0]
    bottom.plot(parents, M, "^", color=BLUE, markersize=4, label="Noise multiplier M(x)")
    bottom.set(xlabel="x", ylabel="p, M", xlim=top.get_xlim(), ylim=(0, 2.1), yticks=[0, 1, 2])
    bottom.set_xticks([-1, -0.5, 0, 0.5, 1])
    for ax in (top, bottom):
        ax.legend(loc="upper left", bbox_to_anchor=(1.01, 1))
    return figure


@styled
def generation(task: Task, model: Any, number: int, prediction: Floats) -> Figure:
    """One generation's committee: its forecast, its place in the run, and its fittest tree."""
    figure, history = _blank(), model.history_.set_index("generation")
    top = figure.add_axes((0.08, 0.58, 0.46, 0.35))
    bottom = figure.add_axes((0.08, 0.1, 0.46, 0.33))
    test, error = task.test, task.errors(prediction)["mse"]
    top.plot(task.times[test], task.y[test], color="black", label="Series")
    top.plot(task.times[test], prediction[test], "--", color=BLUE, label="Committee")
    top.set(xlabel="Year", ylabel="Sunspots, scaled", ylim=(-0.1, 1.3), yticks=[0, 0.5, 1])
    top.set_title(f"Generation {number}: test MSE {error:.4f}", y=1)
    top.legend(loc="upper left", ncols=2)
    bottom.plot(history["committee_mse"], **LINES["Active selection"])
    bottom.axvline(number, color="black", linewidth=0.8)
    bottom.set(xlabel="Generation", ylabel="Training MSE")
    bottom.locator_params(nbins=4)
    side = figure.add_axes((0.58, 0.02, 0.41, 0.91))
    draw_tree(side, model.committee_at(number - 1)[0][0], weights=False)
    side.set_title("The fittest tree", y=1)
    return figure
