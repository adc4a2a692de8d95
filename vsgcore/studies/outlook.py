"""What the committee paper hopes for in its last section: very large data, and changing data.

Every arm may evaluate as many rows as active selection does.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd

from vsgcore.arrays import Floats
from vsgcore.committee.evolution import Generation, evolve
from vsgcore.committee.lags import lagged
from vsgcore.committee.nodes import outputs
from vsgcore.datasets.bundled import mackey_glass
from vsgcore.scaling import SCALINGS, quantize
from vsgcore.studies.committee import paper_arms
from vsgcore.studies.experiments import ACTIVE
from vsgcore.studies.jobs import run_jobs
from vsgcore.studies.readings import Reading

GENERATIONS = 50
LARGE = 10_000  # training rows
WINDOW, ARRIVALS, REGIME = 400, 20, 250  # rows held; rows new in each generation; steps per delay


def within(generations: Iterator[Generation], budgets: Sequence[int]) -> Iterator[Generation]:
    """The latest generation at each budget of rows evaluated. One that is begun gets to finish."""
    latest = next(generations)
    spent = latest.rows_evaluated
    for budget in budgets:
        while spent < budget and (new := next(generations, None)):
            latest, spent = new, spent + new.rows_evaluated
        yield latest


def _evolve(arm: Any, X: Floats, y: Floats, seed: int) -> Iterator[Generation]:
    rng = np.random.default_rng(seed)
    return evolve(X, y, arm.plan(len(y), rng), rng)


def _mse(generation: Generation, X: Floats, y: Floats) -> float:
    return ((generation.weights @ outputs(generation.members, X) - y) ** 2).mean()


def on_large_data(arm: Any, X: Floats, y: Floats, budgets: Sequence[int], seed: int) -> float:
    """The test MSE of the committee with the least training error."""
    generations = within(_evolve(arm, X[:LARGE], y[:LARGE], seed), budgets)
    return _mse(min(generations, key=lambda g: g.committee_mse), X[LARGE:], y[LARGE:])


def in_changing_times(arm: Any, X: Floats, y: Floats, budgets: Sequence[int], seed: int) -> float:
    """The geometric mean of the committee's MSE on each new batch, which replaces the oldest."""
    held_X, held_y, errors = X[:WINDOW].copy(), y[:WINDOW].copy(), []
    for step, generation in enumerate(within(_evolve(arm, held_X, held_y, seed), budgets)):
        new = WINDOW + ARRIVALS * step + np.arange(ARRIVALS)
        errors.append(_mse(generation, X[new], y[new]))
        held_X[new % WINDOW], held_y[new % WINDOW] = X[new], y[new]  # `evolve` sees the change
    return np.exp(np.log(errors).mean())


def _three_arms(reading: Reading, problem: str, seed: int) -> pd.DataFrame:
    if problem == "Large":
        series, n_train, error = mackey_glass(LARGE + 410), LARGE, on_large_data
    else:
        length = 10 + WINDOW + ARRIVALS * GENERATIONS
        series = mackey_glass(length, lambda t: 30 if t // REGIME % 2 else 17)
        n_train, error = WINDOW, in_changing_times
    X, y = lagged(quantize(SCALINGS[reading["scaling"]](series[:n_train]).apply(series)), 10)
    arms = paper_arms(GENERATIONS, reading, added_rows=reading["added_rows"])
    active = _evolve(arms[ACTIVE], X[:n_train], y[:n_train], seed)
    budgets = list(accumulate(generation.rows_evaluated for generation in active))
    errors = [error(arm, X, y, budgets, seed) for arm in arms.values()]
    return pd.DataFrame({"mse": errors}, pd.Index(arms, name="method"))


def repeat(readings: pd.DataFrame, n_draws: int, first: int, **how: Any) -> pd.DataFrame:
    """A row per reading, draw, problem and method. Here a draw is one run."""
    tasks = {
        (name, seed, problem): (reading, problem, seed)
        for name, reading in readings.to_dict("index").items()
        for seed in range(first, first + n_draws)
        for problem in ["Large", "Changing"]
    }
    tables = run_jobs(_three_arms, tasks.values(), "Large and changing data", **how)
    return pd.concat(tables, keys=tasks, names=["reading", "draw", "problem"]).reset_index()
