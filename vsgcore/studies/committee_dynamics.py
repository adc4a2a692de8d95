"""What happens during an evolution: the numbers behind the committee paper's Figures 2, 7 and 8."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.ndimage import binary_dilation, maximum_filter1d
from sklearn.base import clone

from vsgcore.arrays import Floats, Ints
from vsgcore.committee.estimator import EvolvedCommitteeRegressor
from vsgcore.committee.evolution import evolve
from vsgcore.committee.gem import gem
from vsgcore.committee.selection import easy_and_hard
from vsgcore.scaling import SCALINGS, Scale, quantize
from vsgcore.studies.bias_variance import mean_correlation
from vsgcore.studies.committee import ALL_DATA, BEST_TREE, Runs, Task

# Our readings of "converges earlier", "accelerates early" and "the peaks"; see docs/readings.md.
CONVERGED_WITHIN = 1.05  # of the worse arm's final fitness
EARLY_SHARE = 0.1  # of what the run on all data costs
SOLAR_CYCLE = 11  # years: a peak is the highest of so many


def learning_curves(task: Task, runs: Runs) -> pd.DataFrame:
    """By method, run and generation: the `fitness` so far, and what it has cost.

    Fitness is the training MSE of the model that the run would return if it stopped there. So each
    curve ends at the model of Table 2.
    """
    scale = task.error_scale(runs.reading)
    curves = []
    for method in runs.methods:
        for run in runs.by_arm[ALL_DATA if method == BEST_TREE else method]:
            if method == BEST_TREE:
                fitness = _best_tree_so_far(run.history, runs.reading.best_tree)
            else:
                fitness = run.history["committee_mse"].cummin()
            curves.append(run.history.assign(method=method, run=run.seed, fitness=scale * fitness))
    return pd.concat(curves, ignore_index=True)


def _best_tree_so_far(history: pd.DataFrame, rule: str) -> pd.Series:
    """The training MSE of the best tree of the "run", or of the best "committee", so far."""
    if rule == "run":
        return history["best_mse"].cummin()
    best_before = history["committee_mse"].cummin().shift(fill_value=np.inf)
    is_new_best = history["committee_mse"] < best_before
    return history["best_mse"].where(is_new_best).ffill()


def generations_to_converge(fitness: Mapping[str, Floats]) -> dict[str, int]:
    """When each arm first came near a fitness that all reach. Its own would reward stalling."""
    level = CONVERGED_WITHIN * max(curve.min() for curve in fitness.values())
    return {name: 1 + int(np.argmax(curve <= level)) for name, curve in fitness.items()}


def fitness_early(fitness: Mapping[str, Floats], cost: Mapping[str, Floats]) -> dict[str, float]:
    """Each arm's best fitness for a small share of the whole cost of the run on all data."""
    budget = EARLY_SHARE * cost[ALL_DATA].max()
    early = {}
    for name, curve in fitness.items():
        n_generations = max(np.sum(cost[name] <= budget), 1)
        early[name] = curve[:n_generations].min()
    return early


def near_peaks(series: Floats) -> np.ndarray:
    """True for each solar cycle's highest year, and the year on either side."""
    is_peak = series == maximum_filter1d(series, SOLAR_CYCLE)
    return binary_dilation(is_peak)


def errors_at_peaks(task: Task, predictions: Floats) -> tuple[float, float]:
    """The test MSE of these runs near the peaks, and in the other years."""
    squares = (predictions - task.y)[:, task.test] ** 2
    is_peak = near_peaks(task.y)[task.test]
    return squares[:, is_peak].mean(), squares[:, ~is_peak].mean()


def kinship(task: Task, arm: EvolvedCommitteeRegressor, seeds: range) -> pd.DataFrame:
    """By generation: training errors, and how alike the members are (medians over the runs).

    `unrelated_mse` is that of a committee whose members are the fittest trees of different runs.
    """
    X, y = task.train
    histories = []
    fittest = []  # for each run, the residuals of each generation's fittest tree
    for seed in seeds:
        model = clone(arm).set_params(random_state=seed).fit(X, y)
        committees = [model.committee_at(g)[0] for g in range(arm.n_generations)]
        residuals = np.array([[y - tree.predict(X) for tree in trees] for trees in committees])
        correlations = [mean_correlation(members) for members in residuals]
        histories.append(model.history_.assign(correlation=correlations))
        fittest.append(residuals[:, 0])

    by_generation = pd.concat(histories).groupby("generation")
    table = by_generation[["best_mse", "committee_mse", "correlation"]].median()
    unrelated = np.stack(fittest[: arm.n_members], axis=1)  # (generations, members, rows)
    table["unrelated_mse"] = [np.mean((gem(members) @ members) ** 2) for members in unrelated]
    return table


def scaled_rows(task: Task, scaling: str) -> tuple[Floats, Floats, Scale]:
    """All inputs and the training targets as `evolve` takes them, and the targets' scale."""
    X, y = task.train
    x_scale = SCALINGS[scaling](X)
    y_scale = SCALINGS[scaling](y)
    return quantize(x_scale.apply(task.X)), quantize(y_scale.apply(y)), y_scale


class Siblings(NamedTuple):
    """Two children in data crossover. Each array has a row for each."""

    inherited: Ints  # their parents' rows
    residuals: Floats  # their own, on those rows
    subsets: Ints  # the rows that they end with


def two_siblings(
    task: Task, arm: EvolvedCommitteeRegressor, seed: int, shown_generation: int = 1
) -> Siblings:
    """The last two children of this generation of a run."""
    X, y, _ = scaled_rows(task, arm.scaling)
    rng = np.random.default_rng(seed)
    crossed = []
    for generation in evolve(X[: len(y)], y, arm.plan(len(y), rng), rng):
        if generation.inherited is not None:
            rows, residuals = generation.inherited
            crossed.append(Siblings(rows[-2:], residuals[-2:], generation.subsets[-2:]))
    if not 1 <= shown_generation <= len(crossed):
        raise ValueError(
            f"shown_generation is {shown_generation}, but only the first {len(crossed)} "
            "generations cross their data: then each tree has all the rows, or the run is over."
        )
    return crossed[shown_generation - 1]


def row_roles(siblings: Siblings) -> pd.DataFrame:
    """Each row that either sibling holds, before and after the crossover, and its role in it."""
    easy, hard = easy_and_hard(siblings.inherited, siblings.residuals, siblings.subsets.shape[1])
    records = []
    for i, child in enumerate("ij"):
        for row, residual in zip(siblings.inherited[i], siblings.residuals[i], strict=True):
            role = _first_role(row, {"hard": hard[i], "easy": easy[i]}, otherwise="dropped")
            records.append((child, "parent", row, role, abs(residual)))
        for row in siblings.subsets[i]:
            role = _first_role(row, {"easy": easy[i], "hard": hard[1 - i]}, otherwise="new")
            records.append((child, "child", row, role, np.nan))
    return pd.DataFrame(records, columns=["individual", "stage", "row", "role", "error"])


def _first_role(row: int, rows_by_role: Mapping[str, Ints], otherwise: str) -> str:
    for role, rows in rows_by_role.items():
        if row in rows:
            return role
    return otherwise
