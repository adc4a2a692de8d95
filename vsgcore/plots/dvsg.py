"""Figures for the DVSG paper."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from vsgcore.arrays import Floats
from vsgcore.datasets.curves import PROBLEMS, curve_grid, synthetic
from vsgcore.plots.style import BLUE, GREY, LINES, ORANGE, RED, log_axis, panels, styled
from vsgcore.studies.dvsg import TEXTBOOK, truth_for
from vsgcore.studies.readings import Reading


def draw_data(ax: Any, X: Floats, y: Floats, bold: bool = True) -> None:
    ax.plot(*curve_grid(), color="black", linewidth=2.4 if bold else 0.8, label="True curve")
    ax.plot(X, y, "+", color="black", markersize=8 if bold else 5, label="Training rows", zorder=5)
    reach = max(2, 1.1 * abs(y).max())
    ax.set(xlabel="x", ylabel="y", xlim=(-1.05, 1.05), ylim=(-reach, reach))


def draw_fits(ax: Any, models: Mapping[str, Any], grid: Floats, truth: Floats) -> None:
    for name, model in models.items():
        fit = model.predict(grid)
        label = f"{name} (MSE {np.mean((fit - truth) ** 2):.3f})"
        ax.plot(grid, fit, label=label, **LINES.get(name, {}))


@styled
def data_set(number: int, draw: int = 0, reading: Reading = TEXTBOOK) -> Figure:
    """Figures 3 to 8."""
    figure, ax = panels(1, 1, 5.2, 3.2)
    draw_data(ax, *synthetic(number, draw, reading["data3"]))
    n, variance, inputs = PROBLEMS[number]
    if number == 3:
        inputs = reading["data3"]
    ax.set_title(f"Data {number}: {n} rows, {inputs}, noise variance {variance}", size=9)
    ax.legend(loc="lower left", ncols=2)
    return figure


@styled
def fits(
    X: Floats, y: Floats, models: Mapping[str, Any], title: str, reading: Reading = TEXTBOOK
) -> Figure:
    """Figure 9. Each fit is drawn over the range in which the reading tests it."""
    figure, ax = panels(1, 1, 7, 4.2)
    draw_data(ax, X, y)
    draw_fits(ax, models, *truth_for(X, reading))
    ax.set_title(title)
    figure.legend(loc="outside lower center", ncols=3)
    return figure


@styled
def hidden_units(errors: pd.DataFrame, used: Mapping[int, int]) -> Figure:
    """The single network's error by its size, with a mark at the size that was used."""
    figure, axes = panels(2, 3, 8, 4.2, sharex=True, sharey="row")
    for ax, (data, curve) in zip(axes.flat, errors.items(), strict=True):
        ax.plot(curve, ".-", color=GREY)
        ax.axvline(used[data], color=BLUE)
        ax.set_title(f"Data {data}: {used[data]} units used")
        log_axis(ax.yaxis, (1, 3))
    figure.supxlabel("Hidden units", size=9)
    figure.supylabel("Mean MSE of one network", size=9)
    return figure


@styled
def bootstrap_step(X: Floats, y: Floats, bagged: Any, rows: np.ndarray) -> Figure:
    """One member's bootstrap set, and the ensemble trained on all such sets."""
    figure, (left, right) = panels(1, 2, 8.5, 3.2, sharey=True)
    grid, counts = curve_grid()[0], np.bincount(rows, minlength=len(y))
    members = bagged.predict_members(grid)
    for ax in (left, right):
        draw_data(ax, X, y, bold=False)
    left.scatter(X, y, 45 * counts, "none", edgecolors=BLUE, label="Drawn (area: how often)")
    left.plot(grid, members[:, 0], color=BLUE, label="Its network")
    right.plot(grid, members, color=GREY, linewidth=0.4, alpha=0.6)
    right.plot(grid, members.mean(axis=1), label="Mean: the teacher", **LINES["Bagging"])
    left.set_title("The first bootstrap set")
    right.set_title(f"All {members.shape[1]} networks")
    for ax in (left, right):
        ax.legend(loc="lower left", ncols=2, fontsize=8)
    return figure


@styled
def density_step(peaks: pd.Series, k: int, x: Floats, density: Floats, M: Floats) -> Figure:
    """The choice of K, then one member's density and noise multipliers."""
    figure, (left, middle, right) = panels(1, 3, 9, 2.9)
    left.plot(peaks, ".-", color=GREY)
    left.plot(k, peaks[k], "o", color=BLUE)
    left.axhline(1, color="black", linewidth=0.8)
    left.set(title=f"Choosing K: {k}", xlabel="K", ylabel="Mean peak density")
    log_axis(left.yaxis, (1, 3))
    middle.plot(x, density, "o", color=BLUE, markersize=4)
    middle.set(title="Density in the first set", xlabel="x", ylabel="p(x)", ylim=(0, None))
    right.plot(x, M, "o", color=BLUE, markersize=4, label="DVSG")
    right.axhline(1, label="VSG", **LINES["VSG"])
    right.set(title="Noise multiplier", xlabel="x", ylabel="M(x)")
    right.legend()
    return figure


def draw_virtual(ax: Any, X: Floats, y: Floats, model: Any, ties: bool = True) -> None:
    """The first member's virtual rows, each tied to its parent."""
    x, labels, parents = model.virtual_X_[0, :, 0], model.virtual_y_[0], model.virtual_parents_
    if ties and parents is not None:
        ax.plot([X[parents[0], 0], x], [y[parents[0]], labels], color=GREY, linewidth=0.6)
    ax.plot(x, labels, "o", color=RED, markerfacecolor="none", markersize=5, label="Virtual rows")


@styled
def virtual_step(X: Floats, y: Floats, teacher: Any, model: Any) -> Figure:
    """Virtual rows on the teacher's curve, and the ensemble after training again."""
    figure, (left, right) = panels(1, 2, 8.5, 3.2, sharey=True)
    grid = curve_grid()[0]
    for ax in (left, right):
        draw_data(ax, X, y, bold=False)
    left.plot(grid, teacher.predict(grid), label="Teacher", **LINES["Bagging"])
    draw_virtual(left, X, y, model)
    right.plot(grid, model.predict_members(grid), color=GREY, linewidth=0.4, alpha=0.6)
    right.plot(grid, model.predict(grid), label="Mean: DVSG", **LINES["DVSG"])
    left.set_title("The first network's virtual rows")
    right.set_title("All networks, trained afresh")
    for ax in (left, right):
        ax.legend(loc="lower left", ncols=2, fontsize=8)
    return figure


@styled
def beside_paper(runs: pd.DataFrame, published: pd.DataFrame, unit: str) -> Figure:
    """Our errors as boxes (5th, 25th, 50th, 75th, 95th percentiles), and Table 1's AMSE."""
    figure, axes = panels(2, 3, 9, 5, sharex=True, sharey="row")
    for ax, (data, part) in zip(axes.flat, runs.groupby("data"), strict=True):
        errors = {name: group["mse"] for name, group in part.groupby("method", sort=False)}
        style = {"whis": (5, 95), "showfliers": False, "medianprops": {"color": BLUE}}
        box = ax.boxplot(list(errors.values()), positions=range(len(errors)), **style)["medians"][0]
        paper = published[published["data"] == data].set_index("method")["paper_amse"]
        (mark,) = ax.plot(
            paper[list(errors)].to_numpy(), "D", color=ORANGE, markeredgecolor="black"
        )
        ax.set_xticks(range(len(errors)), list(errors), size=8)
        ax.set_title(f"Data {data}")
        log_axis(ax.yaxis)
    figure.supylabel("MSE against the true curve", size=9)
    labels = [f"Ours over {unit}: median, quartiles, 5% to 95%", "The paper's AMSE"]
    figure.legend([box, mark], labels, loc="outside lower center", ncols=2)
    return figure
