"""Figures for the DVSG paper: first its own, then the steps of its algorithm, then its Table 1."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from sklearn.base import BaseEstimator

from vsgcore.arrays import Floats, Ints
from vsgcore.datasets.curves import PROBLEMS, curve_grid, synthetic
from vsgcore.networks.bagging import BaggedNetRegressor
from vsgcore.networks.vsg import VSGRegressor
from vsgcore.plots.style import (
    BLUE,
    GREY,
    LINES,
    ORANGE,
    RED,
    Style,
    log_axis,
    one_panel,
    panels,
    styled,
)
from vsgcore.studies.hidden_units import true_curve
from vsgcore.studies.readings import DVSGReading, ReadingLike, resolve

_MEMBER_LINE: Style = {"color": GREY, "linewidth": 0.4, "alpha": 0.6}  # one network among many
_AREA_PER_DRAW = 45  # square points of a row's circle, for each time that the bootstrap drew it


def draw_data(ax: Axes, X: Floats, y: Floats, bold: bool = True) -> None:
    """The true curve, and the training rows as crosses, as in Figure 9 of the DVSG paper."""
    grid, truth = curve_grid()
    ax.plot(grid, truth, color="black", linewidth=2.4 if bold else 0.8, label="True curve")
    ax.plot(X, y, "+", color="black", markersize=8 if bold else 5, label="Training rows", zorder=5)
    # All data sets share one scale, unless noise would carry a row out of view.
    y_limit = max(2, 1.1 * abs(y).max())
    ax.set(xlabel="x", ylabel="y", xlim=(-1.05, 1.05), ylim=(-y_limit, y_limit))


def draw_fits(ax: Axes, models: Mapping[str, BaseEstimator], grid: Floats, truth: Floats) -> None:
    """Each fitted model's curve, labelled with its MSE against the truth on the grid."""
    for name, model in models.items():
        prediction = model.predict(grid)
        mse = np.mean((prediction - truth) ** 2)
        ax.plot(grid, prediction, label=f"{name} (MSE {mse:.3f})", **LINES.get(name, {}))


def draw_virtual_rows(ax: Axes, X: Floats, y: Floats, model: VSGRegressor) -> None:
    """The first network's virtual rows, each with a line to the real row that it was drawn near."""
    virtual_x = model.virtual_X_[0, :, 0]
    virtual_y = model.virtual_y_[0]
    if model.virtual_parents_ is not None:  # some samplers draw near no row in particular
        parents = model.virtual_parents_[0]
        ax.plot([X[parents, 0], virtual_x], [y[parents], virtual_y], color=GREY, linewidth=0.6)
    ring: Style = {"color": RED, "markerfacecolor": "none", "markersize": 5}
    ax.plot(virtual_x, virtual_y, "o", label="Virtual rows", **ring)


@styled
def data_set(number: int, draw: int = 0, reading: ReadingLike = None) -> Figure:
    """Figures 3 to 8 of the DVSG paper: its Data 1 to 6."""
    data3 = resolve(DVSGReading, reading).data3
    X, y = synthetic(number, draw, data3)
    n_rows, noise_variance, inputs = PROBLEMS[number]
    if number == 3:  # how its inputs lie is a choice of the reading
        inputs = data3

    figure, ax = one_panel(5.2, 3.2)
    draw_data(ax, X, y)
    ax.set_title(f"Data {number}: {n_rows} rows, {inputs}, noise variance {noise_variance}", size=9)
    ax.legend(loc="lower left", ncols=2)
    return figure


@styled
def fits(
    X: Floats,
    y: Floats,
    models: Mapping[str, BaseEstimator],
    title: str,
    reading: ReadingLike = None,
) -> Figure:
    """Figure 9 of the DVSG paper: each method's fit, over the range where the reading tests it."""
    grid, truth = true_curve(X, resolve(DVSGReading, reading))
    figure, ax = one_panel(7, 4.2)
    draw_data(ax, X, y)
    draw_fits(ax, models, grid, truth)
    ax.set_title(title)
    figure.legend(loc="outside lower center", ncols=3)
    return figure


@styled
def bootstrap_step(X: Floats, y: Floats, bagged: BaggedNetRegressor, rows: Ints) -> Figure:
    """Step 1 of the DVSG paper's Figure 1, which the paper gives only as text.

    Left: the first bootstrap set D_i, given as `rows`, and its network f_i. Right: all networks,
    and their mean.
    """
    grid, _ = curve_grid()
    members = bagged.predict_members(grid)
    times_drawn = np.bincount(rows, minlength=len(y))
    areas = _AREA_PER_DRAW * times_drawn
    figure, (left, right) = panels(1, 2, 8.5, 3.2, sharey=True)

    draw_data(left, X, y, bold=False)
    left.scatter(X, y, s=areas, c="none", edgecolors=BLUE, label="Drawn (area: how often)")
    left.plot(grid, members[:, 0], color=BLUE, label="Its network")
    left.set_title("The first bootstrap set")
    left.legend(loc="lower left", ncols=2, fontsize=8)

    draw_data(right, X, y, bold=False)
    right.plot(grid, members, **_MEMBER_LINE)
    right.plot(grid, members.mean(axis=1), label="Mean: the teacher", **LINES["Bagging"])
    right.set_title(f"All {members.shape[1]} networks")
    right.legend(loc="lower left", ncols=2, fontsize=8)
    return figure


@styled
def density_step(peaks: pd.Series, k: int, x: Floats, density: Floats, M: Floats) -> Figure:
    """The DVSG paper's Figure 2, which the paper gives only as text.

    Left: its step 2), with `peaks` the mean of max p(x) for each K, and `k` the K chosen. Middle
    and right: p(x), and the M(x) of its step 3), at the inputs `x` of one bootstrap set.
    """
    figure, (left, middle, right) = panels(1, 3, 9, 2.9)

    left.plot(peaks, ".-", color=GREY)
    left.plot(k, peaks[k], "o", color=BLUE)
    left.axhline(1, color="black", linewidth=0.8)  # the paper's bound on the mean peak
    left.set(title=f"Choosing K: {k}", xlabel="K", ylabel="Mean peak density")
    log_axis(left.yaxis, (1, 3))

    middle.plot(x, density, "o", color=BLUE, markersize=4)
    middle.set(title="Density in the first set", xlabel="x", ylabel="p(x)", ylim=(0, None))

    right.plot(x, M, "o", color=BLUE, markersize=4, label="DVSG")
    right.axhline(1, label="VSG", **LINES["VSG"])
    right.set(title="Noise multiplier", xlabel="x", ylabel="M(x)")
    right.legend()
    return figure


@styled
def virtual_step(X: Floats, y: Floats, teacher: BaseEstimator, model: VSGRegressor) -> Figure:
    """Steps 2 to 5 of the DVSG paper's Figure 1, which the paper gives only as text.

    Left: the first network's virtual set V_i, on the teacher's curve. Right: the networks after
    training again, and their mean.
    """
    grid, _ = curve_grid()
    figure, (left, right) = panels(1, 2, 8.5, 3.2, sharey=True)

    draw_data(left, X, y, bold=False)
    left.plot(grid, teacher.predict(grid), label="Teacher", **LINES["Bagging"])
    draw_virtual_rows(left, X, y, model)
    left.set_title("The first network's virtual rows")
    left.legend(loc="lower left", ncols=2, fontsize=8)

    draw_data(right, X, y, bold=False)
    right.plot(grid, model.predict_members(grid), **_MEMBER_LINE)
    right.plot(grid, model.predict(grid), label="Mean: DVSG", **LINES["DVSG"])
    right.set_title("All networks, trained afresh")
    right.legend(loc="lower left", ncols=2, fontsize=8)
    return figure


@styled
def hidden_units(errors: pd.DataFrame, used: Mapping[int, int]) -> Figure:
    """The choice of hidden units in section 4 of the DVSG paper, which has no figure of it.

    `errors` has a row for each size of network and a column for each data set. A line marks the
    size that was `used`.
    """
    figure, axes = panels(2, 3, 8, 4.2, sharex=True, sharey="row")
    for ax, (number, mse_by_size) in zip(axes.flat, errors.items(), strict=True):
        ax.plot(mse_by_size, ".-", color=GREY)
        ax.axvline(used[number], color=BLUE)
        ax.set_title(f"Data {number}: {used[number]} units used")
        log_axis(ax.yaxis, (1, 3))
    figure.supxlabel("Hidden units", size=9)
    figure.supylabel("Mean MSE of one network", size=9)
    return figure


@styled
def beside_paper(runs: pd.DataFrame, published: pd.DataFrame, unit: str) -> Figure:
    """Table 1 of the DVSG paper as a figure: our errors as boxes, and its AMSE as diamonds.

    `unit` says what the boxes range over, as in "30 runs".
    """
    paper_amse = published.set_index(["data", "method"])["paper_amse"]
    figure, axes = panels(2, 3, 9, 5, sharex=True, sharey="row")
    for ax, (number, data_runs) in zip(axes.flat, runs.groupby("data"), strict=True):
        handles = _draw_boxes(ax, data_runs, paper_amse.loc[number])
        ax.set_title(f"Data {number}")
    figure.supylabel("MSE against the true curve", size=9)
    labels = [f"Ours over {unit}: median, quartiles, 5% to 95%", "The paper's AMSE"]
    figure.legend(handles, labels, loc="outside lower center", ncols=2)
    return figure


def _draw_boxes(ax: Axes, runs: pd.DataFrame, paper_amse: pd.Series) -> list[Line2D]:
    """A box and a diamond for each method. Returns a median and the diamonds, for a legend."""
    methods = list(runs["method"].unique())
    errors = [runs.loc[runs["method"] == method, "mse"] for method in methods]
    positions = range(len(methods))
    boxes = ax.boxplot(
        errors, positions=positions, whis=(5, 95), showfliers=False, medianprops={"color": BLUE}
    )
    (diamonds,) = ax.plot(
        positions, paper_amse[methods].to_numpy(), "D", color=ORANGE, markeredgecolor="black"
    )
    ax.set_xticks(positions, methods, size=8)
    log_axis(ax.yaxis)
    return [boxes["medians"][0], diamonds]
