"""Draws of the committee paper's experiments, under several readings at once.

Tables have a row for each reading, draw, problem and method. A draw's number sets its seeds.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from vsgcore.committee.lags import baselines
from vsgcore.studies import committee
from vsgcore.studies.bias_variance import mean_correlation
from vsgcore.studies.committee import (
    ACTIVE,
    ALL_DATA,
    BEST_TREE,
    MACKEY_GLASS,
    RANDOM,
    SUNSPOTS,
    Run,
    Runs,
    Task,
)
from vsgcore.studies.committee_dynamics import (
    errors_at_peaks,
    fitness_early,
    generations_to_converge,
)
from vsgcore.studies.jobs import run_jobs
from vsgcore.studies.readings import CommitteeReading

TASKS = {SUNSPOTS: committee.sunspot_task, MACKEY_GLASS: committee.mackey_glass_task}
LAST_GENERATION = "Mackey-Glass, last generation"  # the same runs, without step 5
AUTOREGRESSION = "Autoregression"
N_RUNS = 10  # behind the paper's Table 2. We assume as many for its Table 1

# For `with_independent_seeds`: each method's source, and how many draws later it is taken from.
# The best tree is by definition from a run on all data. Numbered methods are for the controls.
_TAKEN_FROM = {
    BEST_TREE: (BEST_TREE, 0),
    ALL_DATA: (ALL_DATA, 0),
    AUTOREGRESSION: (AUTOREGRESSION, 0),
    ACTIVE: (ACTIVE, 1),
    RANDOM: (RANDOM, 2),
    "All data 2": (ALL_DATA, 3),
    "Best tree 2": (BEST_TREE, 4),
    "Best tree 3": (BEST_TREE, 5),
}
FEWEST_DRAWS = 1 + max(later for _, later in _TAKEN_FROM.values())


def repeat(
    readings: Mapping[Any, CommitteeReading], arms: Sequence[str], draws: range, **how: Any
) -> pd.DataFrame:
    """These draws of both experiments. Within a draw, the arms share their seeds."""
    tasks = [(readings, arms, series, draw) for draw, series in product(draws, TASKS)]
    return pd.concat(run_jobs(on_series, tasks, "The committee paper", **how), ignore_index=True)


def with_independent_seeds(table: pd.DataFrame) -> pd.DataFrame:
    """One reading's draws, regrouped so that the methods of a draw share no seed.

    The data are the same in every draw, so a method's results can be taken from a later one.
    """
    parts = []
    for _, of_problem in table.groupby("problem", sort=False):
        draws = np.sort(of_problem["draw"].unique())
        for name, (source, later) in _TAKEN_FROM.items():
            rows = of_problem[of_problem["method"] == source]
            new_draw = dict(zip(draws, np.roll(draws, later), strict=True))
            parts.append(rows.assign(method=name, draw=rows["draw"].map(new_draw)))
    # Convergence is measured against the other arm of the same seed, so it cannot be regrouped.
    return pd.concat(parts, ignore_index=True).assign(converged=np.nan)


def on_series(
    readings: Mapping[Any, CommitteeReading], arms: Sequence[str], series: str, draw: int
) -> pd.DataFrame:
    """One draw on one series. Readings that give an arm the same settings share its runs."""
    task = TASKS[series]()
    seeds = range(N_RUNS * draw, N_RUNS * (draw + 1))
    done: dict[str, list[Run]] = {}
    tables = {}
    for name, reading in readings.items():
        models = committee.paper_arms(committee.N_GENERATIONS[series], reading)
        by_arm = {}
        for arm in arms:
            settings = repr(models[arm].get_params() | {"reading": None})
            if settings not in done:
                done[settings] = [committee.one_run(task, models[arm], seed) for seed in seeds]
            by_arm[arm] = done[settings]
        runs = Runs(by_arm, reading)
        if series == SUNSPOTS:
            tables[name, draw, SUNSPOTS] = _on_sunspots(task, runs)
        else:
            tables[name, draw, MACKEY_GLASS] = _on_mackey_glass(task, runs)
            tables[name, draw, LAST_GENERATION] = _error_terms(task, runs, last_generation=True)
    return pd.concat(tables, names=["reading", "draw", "problem", "method"]).reset_index()


def _on_sunspots(task: Task, runs: Runs) -> pd.DataFrame:
    """Table 2, the cost of a run, how soon it converges, and the errors near the peaks."""
    errors = committee.scores(task, runs).groupby("method", sort=False)["mse"]
    table = errors.agg(mse="mean", sd="std", min="min", max="max")
    for name, arm_runs in runs.by_arm.items():
        table.loc[name, "work"] = np.mean([r.history["rows_evaluated"].iloc[-1] for r in arm_runs])
        table.loc[name, "seconds"] = np.median([r.history["seconds"].iloc[-1] for r in arm_runs])

    converged = []
    early = []
    for on_all, active in zip(runs.by_arm[ALL_DATA], runs.by_arm[ACTIVE], strict=True):
        histories = {ALL_DATA: on_all.history, ACTIVE: active.history}
        fitness = {name: h["committee_mse"].to_numpy() for name, h in histories.items()}
        work = {name: h["rows_evaluated"].to_numpy() for name, h in histories.items()}
        converged.append(generations_to_converge(fitness))
        early.append(fitness_early(fitness, work))
    table["converged"] = pd.DataFrame(converged).mean()
    table["early"] = pd.DataFrame(early).mean()

    at_peaks, elsewhere = errors_at_peaks(task, runs.predictions(ACTIVE))
    table.loc[ACTIVE, "peak_mse"] = at_peaks
    table.loc[ACTIVE, "calm_mse"] = elsewhere
    return table


def _on_mackey_glass(task: Task, runs: Runs) -> pd.DataFrame:
    """Table 1, the generation that step 5 keeps, and the errors of two baselines."""
    table = _error_terms(task, runs, last_generation=False)
    for name, arm_runs in runs.by_arm.items():
        table.loc[name, "kept_generation"] = np.median([run.kept_generation for run in arm_runs])
    table.loc[BEST_TREE, "mse"] = np.mean([task.test_mse(p) for p in runs.predictions(BEST_TREE)])
    linear = baselines(*task.train, task.X)[AUTOREGRESSION]
    table.loc[AUTOREGRESSION, "mse"] = task.test_mse(linear)
    return table


def _error_terms(task: Task, runs: Runs, last_generation: bool) -> pd.DataFrame:
    """Table 1's three terms, the MSE, and the correlation between the members' errors."""
    both = committee.table1(task, runs, last_generation=last_generation)
    table = committee.printed_terms(both, runs.reading)
    table["mse"] = both["gem_mse"].to_numpy()
    for name, arm_runs in runs.by_arm.items():
        members = [run.last_members if last_generation else run.members for run in arm_runs]
        errors = [(task.y - outputs)[:, task.test] for outputs in members]
        table.loc[name, "correlation"] = np.mean([mean_correlation(e) for e in errors])
    return table
