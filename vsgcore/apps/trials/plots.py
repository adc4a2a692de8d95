"""Where the trials lie, and the trade-off between two goals. Each figure has its caption."""

from collections.abc import Iterator
from itertools import product
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from scipy.spatial.distance import cdist

from vsgcore.apps.geometry import restore_sum
from vsgcore.apps.trials.conclusions import Conclusions
from vsgcore.apps.trials.model import Model
from vsgcore.apps.trials.problem import Problem
from vsgcore.apps.trials.ranking import pareto_front
from vsgcore.apps.trials.search_space import SearchSpace
from vsgcore.bayes.estimator import centre
from vsgcore.plots.style import (
    BLUE,
    GREY,
    ORANGE,
    RED,
    SKY,
    distinct_labels,
    log_axis,
    report_panel,
    styled,
    tick_label,
)
from vsgcore.wording import format_exact

# These were set by eye.
N_POINTS = 21  # along each side of a map
N_PROBES = 7  # values of a setting, to see how much it moves the results
MAX_MAPS = 4
LABEL_WIDTH = 26  # characters in a line of an axis label
SAME_LABEL = 0.05  # of an axis: trials this near to each other share a label
_SHADES = LinearSegmentedColormap.from_list("shades", ["#f7fbff", SKY])


def _grid(space: SearchSpace, base: pd.DataFrame, names: list[str], size: int) -> pd.DataFrame:
    """`base` with these inputs over their ranges. A mixture's other free parts fill the rest."""
    values = []
    for name in names:
        spaced = np.geomspace if name in space.logged else np.linspace
        values.append(spaced(space.low[name], space.high[name], size))
    rows = base.iloc[[0] * size ** len(names)].reset_index(drop=True)
    rows[names] = list(product(*values))
    for mixture in space.mixtures:
        rest = [k for k in mixture.names if k not in names and space.high[k] > space.low[k]]
        rows = restore_sum(mixture, rows, rest, space.low[rest])
    return rows


def _predicted(model: Model, rows: pd.DataFrame, name: str) -> Any:
    """Masked where a constraint is broken, or a mixture cannot be made."""
    parts = [part for names, _ in model.problem.space.mixtures for part in names]
    values = model.surrogates[name].predict(rows)
    return np.ma.masked_array(values, ~model.problem.space.allows(rows, parts).to_numpy())


def strongest(model: Model, base: pd.DataFrame) -> list[str]:
    """The two free numbers that move the responses most; one, if it settles the other."""
    space = model.problem.space
    free = list(space.low.index[space.high > space.low])

    def effect(name: str) -> float:
        rows = _grid(space, base, [name], N_PROBES)
        values = pd.DataFrame({k: _predicted(model, rows, k) for k in model.surrogates})
        return ((values.max() - values.min()) / model.problem.results.std()).sum()

    for parts, _ in space.mixtures:
        if len(movable := [name for name in parts if name in free]) <= 2:
            free = [name for name in free if name not in movable[-1:]]
    return sorted(free, key=effect, reverse=True)[:2]


def _label(ax: Any, names: list[str]) -> None:
    """Long names take more lines."""
    for axis, name in zip([ax.xaxis, ax.yaxis], names, strict=False):
        axis.set_label_text(fill(name, LABEL_WIDTH))


def _mark(ax: Any, measured: Any, trials: Any, best: Any) -> None:
    """Each is a table of two columns: across and up."""
    ax.plot(*np.transpose(measured), "o", color=GREY, markersize=3, alpha=0.7)
    star = {"color": "white", "markeredgecolor": "black", "markersize": 20, "clip_on": False}
    ax.plot(*np.transpose(best), "*", **star, zorder=4)
    ax.update_datalim(trials)
    ax.use_sticky_edges = False
    ax.autoscale()
    places = (ax.transScale + ax.transLimits).transform(trials)
    leaders = (cdist(places, places, "chebyshev") < SAME_LABEL).argmax(axis=1)
    box = {"boxstyle": "round,pad=0.15,rounding_size=0.5", "color": ORANGE}
    for k in np.unique(leaders):
        text = ",".join(map(str, np.flatnonzero(leaders == k) + 1))
        ax.text(*trials[k], text, ha="center", va="center", size=8, bbox=box, zorder=5)


def _limits(model: Model, response: str) -> list[float]:
    goal = model.problem.goals[response]
    return [end for end in (goal.low, goal.high) if np.isfinite(end)]


def _draw_curve(ax: Any, model: Model, grid: pd.DataFrame, name: str, response: str) -> None:
    ax.plot(grid[name], _predicted(model, grid, response), color=BLUE)
    for end in _limits(model, response):
        ax.axhline(end, color=RED, linestyle="--")


def _draw_contours(
    ax: Any, model: Model, grid: pd.DataFrame, names: list[str], response: str
) -> None:
    x, y = grid[names].to_numpy(float).T.reshape(2, N_POINTS, N_POINTS)
    z = _predicted(model, grid, response).reshape(N_POINTS, N_POINTS)
    if z.count() == 0 or np.ma.ptp(z) == 0:
        return
    shades = ax.contourf(x, y, z, 6, cmap=_SHADES)
    ax.figure.colorbar(shades, format=tick_label)
    if crossed := [end for end in _limits(model, response) if z.min() < end < z.max()]:
        ax.contour(x, y, z, crossed, colors=RED, linestyles="--")


def _held_at(found: Conclusions) -> pd.DataFrame:
    """The row that gives a map the settings that it does not show."""
    rows = found.ranking.settings if found.model.problem.has_aim else found.trials.settings
    return rows.head(1)


@styled
def _map(found: Conclusions, names: list[str], response: str) -> tuple[Figure, str]:
    model = found.model
    problem = model.problem
    trials = found.trials.settings
    star = found.ranking.settings.head(1 if problem.has_aim else 0)
    grid = _grid(problem.space, _held_at(found), names, N_POINTS)
    figure, ax = report_panel(3.0)
    _label(ax, names)
    for name, axis in zip(names, [ax.xaxis, ax.yaxis], strict=False):
        if name in problem.space.logged:
            log_axis(axis, (1,))
    if len(names) == 1:
        _draw_curve(ax, model, grid, names[0], response)
        marked = pd.concat([trials, star])
        points = np.c_[marked[names], _predicted(model, marked, response)]
        measured = np.c_[problem.runs[names], problem.results[response]]
        _mark(ax, measured, points[: len(trials)], points[len(trials) :])
    else:
        _draw_contours(ax, model, grid, names, response)
        if problem.failed.any():
            failed = problem.runs.loc[problem.failed, names]
            ax.plot(*failed.to_numpy().T, "x", color=RED, zorder=3)
        _mark(ax, *(rows[names].to_numpy(float) for rows in (problem.runs, trials, star)))
    return figure, f"Predicted {response}"


def maps(found: Conclusions) -> Iterator[tuple[Figure, str]]:
    """Each response over the strongest inputs. With categories alone there are none."""
    names = strongest(found.model, _held_at(found))
    for response in list(found.model.surrogates)[: MAX_MAPS if names else 0]:
        yield _map(found, names, response)


def key(problem: Problem) -> str:
    held = "the star" if problem.has_aim else "trial 1"
    lines = ["Numbered points are the next trials, and grey ones your rows."]
    if problem.has_aim:
        lines.append("The star is the best setting.")
    if problem.failed.any():
        lines.append("Red crosses are failed runs.")
    if problem.limits:
        lines.append("Red dashes are limits.")
    return (
        f"{' '.join(lines)} Other settings are held as at {held}; the points may differ in those."
    )


@styled
def trade_off(found: Conclusions) -> tuple[Figure, str]:
    """The Pareto front of two objectives."""
    problem = found.model.problem
    names = problem.objectives
    figure, ax = report_panel(3.0)
    ax.plot(*pareto_front(found.model, found.ranking)[names].to_numpy().T, color=BLUE)
    samples = found.model.sample(found.trials.settings)
    expected = np.column_stack([centre(samples[name]) for name in names])
    measured = problem.runs.join(problem.results)[names]
    best = found.ranking.predicted[names].head(1)
    _mark(ax, measured.to_numpy(), expected, best.to_numpy())
    _label(ax, names)
    within = ", within the limits" if problem.limits else ""
    return figure, (
        f"The line is the best that the model expects of {names[0]} (across) and {names[1]} (up) "
        f"together, at the settings to rely on{within}. Grey points are your rows, numbers the "
        "next trials, and the star the balance."
    )


@styled
def window(found: Conclusions) -> tuple[Figure, str]:
    """A bar for each number's window, on a line for all that is allowed."""
    ranges = found.model.problem.space.ranges
    rows = found.window[found.window["input"].isin(list(ranges))]
    figure, ax = report_panel(0.3 + 0.5 * len(rows))
    for k, (name, low, high) in enumerate(rows.to_numpy()):
        own = ranges[name]
        ax.plot([0, 1], [-k, -k], color=GREY, linewidth=1)
        ax.plot(own.to_unit(np.array([low, high], float)), [-k, -k], "|-", color=BLUE, linewidth=5)
        span = " to ".join(dict.fromkeys(map(format_exact, [low, high])))
        ax.text(0.5, 0.2 - k, f"{distinct_labels([name], 28)[0]}: {span}", ha="center")
        for x, end, side in [(-0.03, own.low, "right"), (1.03, own.high, "left")]:
            ax.text(x, -k, format_exact(end), ha=side, va="center", color=GREY, size=8)
    ax.set(xlim=(-0.2, 1.2), ylim=(0.6 - len(rows), 0.6))
    ax.set_axis_off()
    return figure, "The window, in blue, within all that is allowed"
