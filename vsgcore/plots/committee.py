"""Figures for the committee paper."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from vsgcore.arrays import Floats
from vsgcore.committee.nodes import PI, SIGMA
from vsgcore.committee.tree import Tree
from vsgcore.plots.style import BLUE, GREEN, GREY, LINES, ORANGE, RED, log_axis, panels, styled
from vsgcore.studies.committee import Task


def draw_tree(ax: Any, tree: Tree, weights: bool = True) -> None:
    """Root on the left, a leaf per line. An edge's label is its weight."""
    leaves = iter(range(len(tree)))

    def place(node: int, depth: int) -> float:
        spots = {child: place(child, depth + 1) for child in tree.children(node)}
        height = float(np.mean(list(spots.values()))) if spots else -next(leaves)
        for child, spot in spots.items():
            ax.plot([depth, depth, depth + 1], [height, spot, spot], color=GREY, linewidth=0.8)
            if weights:
                ax.text(
                    depth + 0.1, spot, f"{tree.nodes['weight'][child]:.2f}", size=7, va="bottom"
                )
        kind = tree.nodes["kind"][node]
        label, colour = {SIGMA: ("Σ", "#cfe6f5"), PI: ("Π", "#fbe3b3")}.get(kind, ("", "white"))
        box = {"boxstyle": "circle,pad=0.2" if label else "round,pad=0.1", "fc": colour}
        box["ec"] = "black" if label else "white"
        align = "center" if label else "left"
        ax.text(depth, height, label or tree.names[kind], size=8, ha=align, va="center", bbox=box)
        return height

    place(0, 0)
    ax.margins(x=0.12)
    ax.axis("off")


@styled
def tree_diagram(tree: Tree) -> Figure:
    n_leaves = (tree.nodes["kind"][: len(tree)] >= 0).sum()
    figure, ax = panels(1, 1, 7, 0.8 + 0.22 * n_leaves)
    draw_tree(ax, tree)
    ax.set_title(f"A neural tree of {len(tree)} nodes; edges show weights, biases are not drawn")
    return figure


@styled
def data_crossover(example: pd.DataFrame) -> Figure:
    """Figure 2, from a real run."""
    figure, axes = panels(3, 1, 9, 5.6, sharex=True, height_ratios=[1, 1, 0.6])
    roles = {
        "easy": ("o", BLUE, "Easy: kept"),
        "hard": ("^", RED, "Hard: given to the sibling"),
        "dropped": ("x", GREY, "Neither"),
        "new": ("s", GREEN, "New, at random"),
    }
    handles = {}
    for (who, stage, role), part in example.groupby(["individual", "stage", "role"]):
        marker, colour, label = roles[role]
        ax, height = axes["ij".index(who)], part["error"]
        if stage == "child":
            ax, height = axes[2], np.full(len(part), -"ij".index(who))
        (handles[label],) = ax.plot(part["row"], height, marker, color=colour, markersize=5)
    sizes = example[example["individual"] == "i"]["stage"].value_counts()
    for ax, who in zip(axes, "ij", strict=False):
        ax.set(
            title=f"Child {who} on its parent's {sizes['parent']} rows", ylabel="|Error|, scaled"
        )
    axes[2].set(title=f"The children's own {sizes['child']} rows", xlabel="Training row")
    axes[2].set_yticks([0, -1], ["Child i", "Child j"])
    axes[2].set_ylim(-1.6, 0.6)
    figure.legend(handles.values(), handles, loc="outside lower center", ncols=4)
    return figure


@styled
def one_run(history: pd.DataFrame) -> Figure:
    figure, (left, middle, right) = panels(1, 3, 9, 2.9)
    history = history.set_index("generation")
    left.plot(history["best_mse"], label="Fittest tree", **LINES["Best tree"])
    left.plot(history["committee_mse"], label="Committee", **LINES["Active selection"])
    kept = history["committee_mse"].idxmin()
    left.plot(kept, history["committee_mse"][kept], "o", color="black", label="Kept")
    log_axis(left.yaxis, (1,))
    left.legend()
    middle.plot(history["n_rows"], color=BLUE)
    right.plot(history["mean_size"], color=BLUE)
    for ax, label in [(left, "Training MSE"), (middle, "Rows per tree"), (right, "Nodes per tree")]:
        ax.set(xlabel="Generation", ylabel=label)
    return figure


def _mark_split(ax: Any, task: Task, label: str = "Test period") -> None:
    start, end = task.times[task.n_train] - 0.5, task.times[task.n_scored - 1] + 0.5
    ax.axvspan(start, end, color=GREY, alpha=0.12, linewidth=0, label=label)


@styled
def series(values: pd.Series, task: Task, xlabel: str, ylabel: str) -> Figure:
    """Figures 3 and 5."""
    figure, ax = panels(1, 1, 8, 2.9)
    ax.plot(values, color="black", linewidth=1)
    _mark_split(ax, task)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    figure.legend(loc="outside upper right")
    return figure


@styled
def predictions(task: Task, runs: Floats, xlabel: str, ylabel: str) -> Figure:
    """Figures 4 and 6: the first run's prediction, and below it the errors of all runs."""
    figure, (top, bottom) = panels(2, 1, 9, 4.6, sharex=True, height_ratios=[2, 1])
    shown = slice(task.n_scored)
    times, truth, runs = task.times[shown], task.y[shown] * task.unit, runs[:, shown] * task.unit
    top.plot(times, truth, color="black", linewidth=1, label="Series")
    top.plot(times, runs[0], "--", color=ORANGE, label="Committee, first run")
    band = np.quantile(runs - truth, [0.05, 0.95], axis=0)
    label = f"5% to 95% of {len(runs)} runs"
    bottom.fill_between(times, *band, color=BLUE, alpha=0.4, linewidth=0, label=label)
    bottom.plot(times, runs[0] - truth, color=ORANGE, linewidth=0.8)
    bottom.axhline(0, color="black", linewidth=0.5)
    _mark_split(top, task)
    _mark_split(bottom, task, label="")
    top.set_ylabel(ylabel)
    bottom.set(xlabel=xlabel, ylabel="Error")
    figure.legend(loc="outside upper center", ncols=4)
    return figure


def _draw_curves(ax: Any, curves: pd.DataFrame, against: str, label: str, per: float = 1) -> None:
    for name, part in curves.groupby("method", sort=False):
        steps = part.groupby("generation")
        x, fitness = steps[against].mean() / per, steps["fitness"]
        ax.plot(x, fitness.median(), label=name, **LINES[name])
        band = fitness.quantile(0.25), fitness.quantile(0.75)
        ax.fill_between(x, *band, color=LINES[name]["color"], alpha=0.18, linewidth=0)
    ax.set(xlabel=label, ylabel="Least training MSE so far")
    log_axis(ax.yaxis, (1, 1.2, 1.5, 2, 3, 4, 5, 6, 7, 8))
    ax.legend(title=f"Median and quartiles of {curves['run'].nunique()} runs")


@styled
def fitness_by_generation(curves: pd.DataFrame) -> Figure:
    """Figure 7."""
    figure, ax = panels(1, 1, 6.5, 3.8)
    _draw_curves(ax, curves, "generation", "Generation")
    return figure


@styled
def fitness_by_cost(curves: pd.DataFrame) -> Figure:
    """Figure 8: by time, which depends on the machine, and by rows evaluated, which does not."""
    figure, (left, right) = panels(1, 2, 9, 3.8, sharey=True)
    _draw_curves(left, curves, "seconds", "Seconds")
    _draw_curves(right, curves, "rows_evaluated", "Rows evaluated (millions)", 1e6)
    right.set_ylabel("")
    left.get_legend().remove()
    return figure


@styled
def kinship(table: pd.DataFrame) -> Figure:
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
