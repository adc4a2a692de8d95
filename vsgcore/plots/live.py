"""The explorer's pictures. Their layout is fixed, which halves the time to draw them.

Each panel is placed by (left, bottom, width, height), in fractions of the figure.
"""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.base import BaseEstimator

from vsgcore.arrays import Floats
from vsgcore.committee.estimator import EvolvedCommitteeRegressor
from vsgcore.datasets.curves import curve_grid
from vsgcore.networks.vsg import VSGRegressor
from vsgcore.plots.committee import draw_tree
from vsgcore.plots.dvsg import draw_data, draw_fits, draw_virtual_rows
from vsgcore.plots.style import BLUE, GREY, LINES, styled
from vsgcore.studies.committee import Task


def _fixed_layout_figure() -> Figure:
    figure = Figure(figsize=(9, 4.6))
    figure.set_layout_engine("none")
    return figure


@styled
def networks(
    X: Floats, y: Floats, models: Mapping[str, BaseEstimator], dvsg: VSGRegressor, density: Floats
) -> Figure:
    """Figure 9 of the DVSG paper on any data, over the p(x) and M(x) of its Figure 2.

    The virtual rows, the `density` and M are those of the first network of `dvsg`.
    """
    figure = _fixed_layout_figure()
    top = figure.add_axes((0.07, 0.36, 0.68, 0.62))
    bottom = figure.add_axes((0.07, 0.1, 0.68, 0.22))

    grid, truth = curve_grid()
    draw_data(top, X, y, bold=False)
    draw_fits(top, models, grid, truth)
    draw_virtual_rows(top, X, y, dvsg)
    top.set(xlabel="", xticks=[], yticks=[-2, 0, 2])

    _draw_density_and_multipliers(bottom, X, dvsg, density)
    bottom.set_xlim(top.get_xlim())
    bottom.set_xticks([-1, -0.5, 0, 0.5, 1])

    for ax in (top, bottom):
        ax.legend(loc="upper left", bbox_to_anchor=(1.01, 1))  # to the right of the panel
    return figure


def _draw_density_and_multipliers(ax: Axes, X: Floats, dvsg: VSGRegressor, density: Floats) -> None:
    set_x = X[dvsg.sets_[0], 0]
    order = set_x.argsort()
    ax.plot(set_x[order], density[order], ".-", color=GREY, label="Density p(x)")

    # Other samplers leave these None, but DVSG sets both.
    assert dvsg.virtual_parents_ is not None
    assert dvsg.noise_multipliers_ is not None
    parent_x = X[dvsg.virtual_parents_[0], 0]
    M = dvsg.noise_multipliers_[0]
    ax.plot(parent_x, M, "^", color=BLUE, markersize=4, label="Noise multiplier M(x)")
    ax.set(xlabel="x", ylabel="p, M", ylim=(0, 2.1), yticks=[0, 1, 2])  # M ≤ 1 + S ≤ 2


@styled
def generation(
    task: Task, model: EvolvedCommitteeRegressor, number: int, prediction: Floats
) -> Figure:
    """The test period of the committee paper's Figure 6, for the committee of one generation.

    With it go that generation's place in the run, and its fittest tree. `number` counts from 1.
    """
    figure = _fixed_layout_figure()
    top = figure.add_axes((0.08, 0.58, 0.46, 0.35))
    bottom = figure.add_axes((0.08, 0.1, 0.46, 0.33))
    side = figure.add_axes((0.58, 0.02, 0.41, 0.91))

    years = task.times[task.test]
    test_mse = task.test_mse(prediction)
    top.plot(years, task.y[task.test], color="black", label="Series")
    top.plot(years, prediction[task.test], "--", color=BLUE, label="Committee")
    top.set(xlabel="Year", ylabel="Sunspots, scaled", ylim=(-0.1, 1.3), yticks=[0, 0.5, 1])
    # Given its y, matplotlib does not have to work out where a title fits.
    top.set_title(f"Generation {number}: test MSE {test_mse:.4f}", y=1)
    top.legend(loc="upper left", ncols=2)

    history = model.history_.set_index("generation")
    bottom.plot(history["committee_mse"], **LINES["Active selection"])
    bottom.axvline(number, color="black", linewidth=0.8)
    bottom.set(xlabel="Generation", ylabel="Training MSE")
    bottom.locator_params(nbins=4)

    trees, _ = model.committee_at(number - 1)  # the fittest comes first
    draw_tree(side, trees[0], weights=False)
    side.set_title("The fittest tree", y=1)
    return figure
