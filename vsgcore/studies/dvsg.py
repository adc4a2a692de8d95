"""The DVSG paper's experiment (sections 4 and 5): five methods on six data sets.

Each function's `how` goes to `jobs.run_jobs`: it is `n_jobs` or `scheduler`.
"""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from vsgcore.arrays import Floats
from vsgcore.checks import check_whole
from vsgcore.datasets.curves import PROBLEMS, synthetic
from vsgcore.studies.dvsg_methods import Methods, fit_method, reading_of
from vsgcore.studies.hidden_units import choose_hidden, true_curve
from vsgcore.studies.jobs import run_jobs
from vsgcore.studies.published import DVSG_TABLE1
from vsgcore.studies.readings import DVSGReading, ReadingLike

N_RUNS = 30  # behind each cell of Table 1


class Scorer(NamedTuple):
    """Where one sample's errors are measured: on the noise-free curve, and on its own rows."""

    X: Floats  # the test inputs, and then the training inputs
    y: Floats
    parts: dict[str, np.ndarray]  # for each measure, its places in X

    @classmethod
    def of(cls, X: Floats, y: Floats, reading: DVSGReading) -> Self:
        grid, truth = true_curve(X, reading)
        test = np.arange(len(grid))
        train = len(grid) + np.arange(len(y))
        is_dense = in_denser_half(grid, X)
        parts = {
            "mse": test,
            "dense_mse": test[is_dense],
            "sparse_mse": test[~is_dense],
            "train_mse": train,
            "dense_train_mse": train[in_denser_half(X, X)],
        }
        return cls(np.vstack([grid, X]), np.concatenate([truth, y]), parts)

    def errors(self, model: BaseEstimator) -> dict[str, float]:
        """A fitted model's mean squared error on each part."""
        squares = (model.predict(self.X) - self.y) ** 2
        return {name: squares[places].sum() / len(places) for name, places in self.parts.items()}


def in_denser_half(points: Floats, X: Floats) -> np.ndarray:
    """True for the half of the points whose third-nearest row of X is nearer. For one input."""
    to_third_nearest = np.sort(abs(points - X.T))[:, 2]
    return to_third_nearest <= np.median(to_third_nearest)


def score(
    methods: Methods, X: Floats, y: Floats, n_hidden: int, seed: int, reading: ReadingLike = None
) -> list[dict[str, Any]]:
    """Fit each method once to a sample of the paper's curve, and measure its errors."""
    reading = reading_of(methods, reading)
    scorer = Scorer.of(X, y, reading)
    records = []
    for name, method in methods.items():
        model = fit_method(method, X, y, n_hidden, seed, reading)
        n_networks = len(getattr(model, "weights_", []))  # boosting may stop early
        records.append({"method": name, **scorer.errors(model), "n_networks": n_networks})
    return records


class Case(NamedTuple):
    """One run on one sample."""

    data: int
    draw: int
    seed: int
    n_hidden: int | None  # None chooses it as the reading says


def seed_for(data: int, draw: int, run: int) -> int:
    """A seed of its own for each of up to 1000 runs on each sample."""
    return (draw * 7 + data) * 1000 + run


def repeat_runs(
    methods: Methods,
    hidden: Mapping[int, int],
    n_runs: int = N_RUNS,
    seed: int = 0,
    reading: ReadingLike = None,
    **how: Any,
) -> pd.DataFrame:
    """Table 1's design: the data stay fixed, and weights, bootstraps and virtual noise vary.

    `hidden` gives the hidden units for each data set that is to be run.
    """
    check_whole("n_runs", n_runs, low=2)
    pairs = product(hidden, range(seed, seed + n_runs))
    cases = [Case(data, 0, run_seed, hidden[data]) for data, run_seed in pairs]
    return _run_cases(methods, cases, reading, **how)


def fresh_draws(
    methods: Methods,
    n_draws: int = 100,
    n_hidden: int | None = None,
    seed: int = 0,
    reading: ReadingLike = None,
    data_sets: Iterable[int] = PROBLEMS,
    **how: Any,
) -> pd.DataFrame:
    """One run on each of `n_draws` new samples of each data set.

    Without `n_hidden`, the paper's methods get theirs as the reading says.
    """
    check_whole("n_draws", n_draws, low=2)
    draws = range(seed + 1, seed + 1 + n_draws)  # draw 0 is that of Table 1
    pairs = product(data_sets, draws)
    cases = [Case(data, draw, seed_for(data, draw, 0), n_hidden) for data, draw in pairs]
    return _run_cases(methods, cases, reading, **how)


def _run_cases(
    methods: Methods, cases: list[Case], reading: ReadingLike, **how: Any
) -> pd.DataFrame:
    reading = reading_of(methods, reading)
    tasks = [(methods, case, reading) for case in cases]
    results = run_jobs(_run_case, tasks, "Fitting networks", **how)
    return pd.DataFrame([record for records in results for record in records])


def _run_case(methods: Methods, case: Case, reading: DVSGReading) -> list[dict[str, Any]]:
    X, y = synthetic(case.data, case.draw, reading.data3)
    n_hidden = case.n_hidden
    if n_hidden is None:
        n_hidden = choose_hidden(case.data, case.draw, reading)
    keys = case._replace(n_hidden=n_hidden)._asdict()
    return [keys | record for record in score(methods, X, y, n_hidden, case.seed, reading)]


def scores(runs: pd.DataFrame) -> pd.DataFrame:
    """Each run's errors, in the form that `sweeps.collect_sweep` reads."""
    named = runs.assign(problem="Data " + runs["data"].astype(str))
    return named[["problem", "method", "seed", "n_hidden", "mse", "train_mse"]]


def table1(runs: pd.DataFrame) -> pd.DataFrame:
    """AMSE and VMSE, the mean and variance of the runs' errors, beside the published values."""
    errors = runs.groupby(["data", "method"], sort=False)["mse"]
    ours = errors.agg(amse="mean", vmse="var").reset_index()
    return ours.merge(DVSG_TABLE1, how="left")


def as_printed(table: pd.DataFrame) -> pd.DataFrame:
    """`table1` in the paper's layout and its thousandths: ours on the left, theirs on the right."""
    methods = table["method"].unique()
    table = table.set_index(["data", "method"])
    sides = {"Ours": table[["amse", "vmse"]], "Paper": table[["paper_amse", "paper_vmse"]]}
    for side, errors in sides.items():
        errors = errors.set_axis(pd.Index(["AMSE", "VMSE"], name="Error"), axis=1)
        sides[side] = errors.stack().unstack("method")[methods]
    printed = 1000 * pd.concat(sides, axis=1)
    return printed.rename_axis(index={"data": "Data"}, columns=[None, None])
