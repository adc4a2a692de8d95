"""What the committee paper hopes for in its last section: very large data, and changing data.

Every arm may evaluate as many rows as active selection does, but always gets one generation.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, product
from typing import Any

import numpy as np
import pandas as pd

from vsgcore.arrays import Floats
from vsgcore.committee.evolution import Generation, evolve
from vsgcore.committee.lags import lagged
from vsgcore.committee.nodes import outputs
from vsgcore.datasets.bundled import mackey_glass
from vsgcore.scaling import SCALINGS, quantize
from vsgcore.studies.committee import ACTIVE, Arm, paper_arms
from vsgcore.studies.jobs import run_jobs
from vsgcore.studies.readings import CommitteeReading

LARGE = "Large"
CHANGING = "Changing"

# As in the paper's experiment on Mackey-Glass.
LAGS = 10
N_GENERATIONS = 50
ADDED_ROWS = 2
N_TEST = 400

# The paper gives no sizes for its hopes, so these are ours.
LARGE_ROWS = 10_000
WINDOW = 400  # rows that are held of the changing series
ARRIVALS = 20  # new rows in each generation
REGIME = 250  # steps between changes of the delay


def repeat(readings: Mapping[str, CommitteeReading], draws: range, **how: Any) -> pd.DataFrame:
    """A row for each reading, draw, problem and method. Here a draw is one run."""
    labels = list(product(readings, draws, [LARGE, CHANGING]))
    tasks = [(readings[name], problem, draw) for name, draw, problem in labels]
    tables = run_jobs(_three_arms, tasks, "Large and changing data", **how)
    return pd.concat(tables, keys=labels, names=["reading", "draw", "problem"]).reset_index()


def _three_arms(reading: CommitteeReading, problem: str, seed: int) -> pd.DataFrame:
    if problem == LARGE:
        series = mackey_glass(LAGS + LARGE_ROWS + N_TEST)
        n_train = LARGE_ROWS
        error = error_on_large_data
    else:
        series = mackey_glass(LAGS + WINDOW + ARRIVALS * N_GENERATIONS, _switching_delay)
        n_train = WINDOW
        error = error_on_changing_data
    scale = SCALINGS[reading.scaling](series[:n_train])
    X, y = lagged(quantize(scale.apply(series)), LAGS)

    arms = paper_arms(N_GENERATIONS, reading, added_rows=ADDED_ROWS)
    active = _evolve(arms[ACTIVE], X[:n_train], y[:n_train], seed)
    budgets = list(accumulate(generation.rows_evaluated for generation in active))
    errors = [error(arm, X, y, budgets, seed) for arm in arms.values()]
    return pd.DataFrame({"mse": errors}, pd.Index(arms, name="method"))


def _switching_delay(t: int) -> int:
    return 30 if (t // REGIME) % 2 else 17


def error_on_large_data(arm: Arm, X: Floats, y: Floats, budgets: Sequence[int], seed: int) -> float:
    """The test MSE of the committee with the least training error."""
    generations = _evolve(arm, X[:LARGE_ROWS], y[:LARGE_ROWS], seed)
    best = min(latest_within(generations, budgets), key=lambda g: g.committee_mse)
    return _mse(best, X[LARGE_ROWS:], y[LARGE_ROWS:])


def error_on_changing_data(
    arm: Arm, X: Floats, y: Floats, budgets: Sequence[int], seed: int
) -> float:
    """The geometric mean of the committee's MSE on each new batch, which replaces the oldest."""
    held_X = X[:WINDOW].copy()
    held_y = y[:WINDOW].copy()
    generations = _evolve(arm, held_X, held_y, seed)
    errors = []
    for step, generation in enumerate(latest_within(generations, budgets)):
        new = WINDOW + ARRIVALS * step + np.arange(ARRIVALS)
        errors.append(_mse(generation, X[new], y[new]))
        # In place, so that the running evolution sees the change.
        held_X[new % WINDOW] = X[new]
        held_y[new % WINDOW] = y[new]
    return np.exp(np.log(errors).mean())


def latest_within(
    generations: Iterator[Generation], budgets: Sequence[int]
) -> Iterator[Generation]:
    """The latest generation at each budget of rows evaluated. One that is begun gets to finish."""
    latest = next(generations)
    spent = latest.rows_evaluated
    for budget in budgets:
        while spent < budget:
            following = next(generations, None)
            if following is None:
                break
            latest = following
            spent += latest.rows_evaluated
        yield latest


def _evolve(arm: Arm, X: Floats, y: Floats, seed: int) -> Iterator[Generation]:
    rng = np.random.default_rng(seed)
    return evolve(X, y, arm.plan(len(y), rng), rng)


def _mse(generation: Generation, X: Floats, y: Floats) -> float:
    prediction = generation.weights @ outputs(generation.members, X)
    return ((prediction - y) ** 2).mean()
