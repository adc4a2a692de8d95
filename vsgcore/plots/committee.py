"""Figures for the committee paper: first its own, in order, then ours about its algorithm."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from vsgcore.arrays import Floats
from vsgcore.committee.nodes import PI, SIGMA
from vsgcore.committee.tree import Tree
from vsgcore.plots.style import (
    BLUE,
    GREEN,
    GREY,
    LINES,
    ORANGE,
    RED,
    log_axis,
    one_panel,
    panels,
    styled,
)
from vsgcore.studies.committee import Task


class _RowMark(NamedTuple):
    marker: str
    colour: str
    label: str


# By a row's role in the crossover of data. The paper calls easy rows D^e, and hard ones D^d.
_ROW_MARKS = {
    "easy": _RowMark("o", BLUE, "Easy: kept"),
    "hard": _RowMark("^", RED, "Hard: given to the sibling"),
    "dropped": _RowMark("x", GREY, "Neither"),
    "new": _RowMark("s", GREEN, "New, at random"),
}
# The symbol and the fill of each kind of unit in a tree. Any other node is a leaf.
_UNIT_MARKS = {SIGMA: ("Σ", "#cfe6f5"), PI: ("Π", "#fbe3b3")}


@styled
def data_crossover(example: pd.DataFrame) -> Figure:
    """Figure 2 of the committee paper, from a real run: how children i and j get their rows.

    `example` has a line for each training row that a child holds, at the stage "parent" (the rows
    that it inherits, with its errors on them) and at the stage "child" (those that it ends with).
    """
    figure, (top, middle, bottom) = panels(3, 1, 9, 5.6, sharex=True, height_ratios=[1, 1, 0.6])
    error_panels = {"i": top, "j": middle}
    own_row_heights = {"i": 0, "j": -1}

    legend: dict[str, Line2D] = {}
    for (child, stage, role), rows in example.groupby(["individual", "stage", "role"]):
        if stage == "parent":
            ax = error_panels[child]
            heights = rows["error"]
        else:
            ax = bottom
            heights = np.full(len(rows), own_row_heights[child])
        mark = _ROW_MARKS[role]
        (points,) = ax.plot(rows["row"], heights, mark.marker, color=mark.colour, markersize=5)
        legend[mark.label] = points

    # Both children have as many rows.
    n_rows = example.loc[example["individual"] == "i", "stage"].value_counts()
    for child, ax in error_panels.items():
        ax.set_title(f"Child {child} on its parent's {n_rows['parent']} rows")
        ax.set_ylabel("|Error|, scaled")
    bottom.set(title=f"The children's own {n_rows['child']} rows", xlabel="Training row")
    bottom.set_yticks(list(own_row_heights.values()), ["Child i", "Child j"])
    bottom.set_ylim(-1.6, 0.6)
    figure.legend(legend.values(), legend.keys(), loc="outside lower center", ncols=4)
    return figure


@styled
def series(values: pd.Series, task: Task, xlabel: str, ylabel: str) -> Figure:
    """Figures 3 (Mackey-Glass) and 5 (sunspots) of the committee paper: the series itself."""
    figure, ax = one_panel(8, 2.9)
    ax.plot(values, color="black", linewidth=1)
    _shade_test_period(ax, task)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    figure.legend(loc="outside upper right")
    return figure


@styled
def predictions(task: Task, runs: Floats, xlabel: str, ylabel: str) -> Figure:
    """Figures 4 (Mackey-Glass) and 6 (sunspots) of the committee paper: a committee's prediction.

    `runs` has a row of predictions for each run. We draw the first, and add the errors of all.
    """
    times = task.times[: task.n_scored]
    truth = task.y[: task.n_scored] * task.unit
    predicted = runs[:, : task.n_scored] * task.unit
    errors = predicted - truth
    low, high = np.quantile(errors, [0.05, 0.95], axis=0)
    figure, (top, bottom) = panels(2, 1, 9, 4.6, sharex=True, height_ratios=[2, 1])

    top.plot(times, truth, color="black", linewidth=1, label="Series")
    top.plot(times, predicted[0], "--", color=ORANGE, label="Committee, first run")
    _shade_test_period(top, task)
    top.set_ylabel(ylabel)

    band_label = f"5% to 95% of {len(runs)} runs"
    bottom.fill_between(times, low, high, color=BLUE, alpha=0.4, linewidth=0, label=band_label)
    bottom.plot(times, errors[0], color=ORANGE, linewidth=0.8)
    bottom.axhline(0, color="black", linewidth=0.5)
    _shade_test_period(bottom, task, label="")  # once in the legend is enough
    bottom.set(xlabel=xlabel, ylabel="Error")

    figure.legend(loc="outside upper center", ncols=4)
    return figure


def _shade_test_period(ax: Axes, task: Task, label: str = "Test period") -> None:
    times = task.times[task.test]
    # Half a step more on each side, so that the first and last points lie inside.
    ax.axvspan(times[0] - 0.5, times[-1] + 0.5, color=GREY, alpha=0.12, linewidth=0, label=label)


@styled
def fitness_by_generation(curves: pd.DataFrame) -> Figure:
    """Figure 7 of the committee paper: each method's fitness against the generation."""
    figure, ax = one_panel(6.5, 3.8)
    _draw_learning_curves(ax, curves, "generation")
    ax.set(xlabel="Generation", ylabel="Training MSE of the model kept so far")
    _add_runs_legend(ax, curves)
    return figure


@styled
def fitness_by_cost(curves: pd.DataFrame) -> Figure:
    """Figure 8 of the committee paper: each method's fitness against time.

    Time depends on the machine, so we add a panel of rows evaluated, which do not.
    """
    figure, (left, right) = panels(1, 2, 9, 3.8, sharey=True)
    _draw_learning_curves(left, curves, "seconds")
    left.set(xlabel="Seconds", ylabel="Training MSE of the model kept so far")
    _draw_learning_curves(right, curves, "rows_evaluated", x_unit=1e6)
    right.set_xlabel("Rows evaluated (millions)")
    _add_runs_legend(right, curves)
    return figure


def _draw_learning_curves(ax: Axes, curves: pd.DataFrame, x_column: str, x_unit: float = 1) -> None:
    """For each method, the median and quartiles of fitness over the runs, by generation."""
    for method, runs in curves.groupby("method", sort=False):
        by_generation = runs.groupby("generation")
        x = by_generation[x_column].mean() / x_unit
        fitness = by_generation["fitness"]
        low = fitness.quantile(0.25)
        high = fitness.quantile(0.75)
        ax.plot(x, fitness.median(), label=method, **LINES[method])
        ax.fill_between(x, low, high, color=LINES[method]["color"], alpha=0.18, linewidth=0)
    log_axis(ax.yaxis, (1, 1.2, 1.5, 2, 3, 4, 5, 6, 7, 8))  # the curves may span under a decade


def _add_runs_legend(ax: Axes, curves: pd.DataFrame) -> None:
    ax.legend(title=f"Median and quartiles of {curves['run'].nunique()} runs")


@styled
def one_run(history: pd.DataFrame) -> Figure:
    """One run of the committee paper's Figure 1, by generation. The paper has no such plot."""
    history = history.set_index("generation")
    committee_mse = history["committee_mse"]
    kept = committee_mse.idxmin()  # a fit keeps the committee with the least training error
    figure, (left, middle, right) = panels(1, 3, 9, 2.9)

    left.plot(history["best_mse"], label="Fittest tree", **LINES["Best tree"])
    left.plot(committee_mse, label="Committee", **LINES["Active selection"])
    left.plot(kept, committee_mse[kept], "o", color="black", label="Kept")
    left.set(xlabel="Generation", ylabel="Training MSE")
    log_axis(left.yaxis, (1,))
    left.legend()

    middle.plot(history["n_rows"], color=BLUE)
    middle.set(xlabel="Generation", ylabel="Rows per tree")

    right.plot(history["mean_size"], color=BLUE)
    right.set(xlabel="Generation", ylabel="Nodes per tree")
    return figure


@styled
def kinship(table: pd.DataFrame) -> Figure:
    """How alike one run's members grow, and what that costs the committee. In neither paper."""
    figure, (left, right) = panels(1, 2, 9, 3.2)

    left.plot(table["best_mse"], label="Fittest tree", **LINES["Best tree"])
    left.plot(table["committee_mse"], label="Committee from one run", **LINES["All data"])
    left.plot(table["unrelated_mse"], label="Committee from separate runs", color=BLUE)
    left.set(xlabel="Generation", ylabel="Training MSE")
    log_axis(left.yaxis, (1,))
    left.legend()

    right.plot(table["correlation"], **LINES["All data"])
    right.set(xlabel="Generation", ylabel="Correlation of members' errors", ylim=(None, 1))
    return figure


@styled
def tree_diagram(tree: Tree) -> Figure:
    """A neural tree, with the weights on its edges. The committee paper has no figure of one."""
    n_leaves = len(_leaves(tree))
    figure, ax = one_panel(7, 0.8 + 0.22 * n_leaves)
    draw_tree(ax, tree)
    ax.set_title(f"A neural tree of {len(tree)} nodes; edges show weights, biases are not drawn")
    return figure


def draw_tree(ax: Axes, tree: Tree, weights: bool = True) -> None:
    """The root on the left and a leaf to a line, with or without the edges' weights."""
    heights = _node_heights(tree)

    def draw_subtree(node: int, depth: int) -> None:
        children = list(tree.children(node))
        for child in children:
            draw_subtree(child, depth + 1)
        for child in children:
            # An elbow: up or down to the child's line, and then along it.
            x = [depth, depth, depth + 1]
            y = [heights[node], heights[child], heights[child]]
            ax.plot(x, y, color=GREY, linewidth=0.8)
            if weights:
                weight = tree.nodes["weight"][child]
                ax.text(depth + 0.1, heights[child], f"{weight:.2f}", size=7, va="bottom")
        _draw_node(ax, tree, node, depth, heights[node])  # last, so that it lies on top

    draw_subtree(node=0, depth=0)
    ax.margins(x=0.12)  # room for the leaves' names
    ax.axis("off")


def _leaves(tree: Tree) -> list[int]:
    return [node for node in range(len(tree)) if tree.nodes["kind"][node] not in _UNIT_MARKS]


def _node_heights(tree: Tree) -> dict[int, float]:
    """The leaves lie at 0, -1, -2 and so on, and a unit at the mean height of its children."""
    heights = {leaf: float(-line) for line, leaf in enumerate(_leaves(tree))}
    for node in reversed(range(len(tree))):  # in prefix order, children come after their parent
        if node not in heights:
            heights[node] = float(np.mean([heights[child] for child in tree.children(node)]))
    return heights


def _draw_node(ax: Axes, tree: Tree, node: int, x: float, y: float) -> None:
    """A unit as its symbol in a circle, or a leaf as the name of its input."""
    kind = tree.nodes["kind"][node]
    if kind in _UNIT_MARKS:
        symbol, fill = _UNIT_MARKS[kind]
        circle = {"boxstyle": "circle,pad=0.2", "facecolor": fill, "edgecolor": "black"}
        ax.text(x, y, symbol, size=8, ha="center", va="center", bbox=circle)
    else:
        backdrop = {"boxstyle": "round,pad=0.1", "facecolor": "white", "edgecolor": "white"}
        ax.text(x, y, tree.names[kind], size=8, ha="left", va="center", bbox=backdrop)
