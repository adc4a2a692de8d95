"""Ranking every candidate reading by how likely it makes the published baselines.

No new method is fitted here. All candidates share their seeds, so luck favours none.
"""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import multivariate_t
from sklearn.covariance import oas

from vsgcore.arrays import Floats
from vsgcore.datasets.curves import PROBLEMS
from vsgcore.studies import committee, dvsg, published
from vsgcore.studies.experiments import BASE, PAPER_RUNS, SERIES, on_sample
from vsgcore.studies.jobs import run_jobs
from vsgcore.studies.readings import CHOICES, Reading

BOOSTINGS = list(product(CHOICES["DVSG"]["combine"], CHOICES["DVSG"]["loss"]))
N_TENS = 1000  # bootstrap samples of ten from a committee's runs
TAILS = 5  # degrees of freedom: one stray value must not decide the ranking


def misfit(experiments: Floats, printed: Any) -> float:
    """-ln of the printed values' density, from a row of such values for each of our experiments.

    Their logarithms are taken to follow Student's t. Few rows need their correlations shrunk.
    """
    logs = np.log(experiments)
    mean, sd = logs.mean(axis=0), logs.std(axis=0)
    correlations, _ = oas((logs - mean) / sd)
    return -multivariate_t.logpdf(np.log(printed), mean, correlations * np.outer(sd, sd), TAILS)


def _network_baselines(changes: Reading, data: int, draw: int, n_runs: int) -> pd.DataFrame:
    reading = {**dvsg.TEXTBOOK, **changes}
    methods = {name: dvsg.methods_of(reading)[name] for name in ["MLP", "Bagging"]}
    for combine, loss in BOOSTINGS:
        methods[combine + loss] = dvsg.methods_of(reading, combine=combine, loss=loss)["Boosting"]
    return on_sample(methods, reading, data, draw, n_runs)[["mse", "variance"]]


def _fits_behind(reading: Reading, data: int) -> tuple[Any, int]:
    """All that sets a data set's fits, apart from boosting's choices."""
    choices = ["hidden", "test", "start_width", "scaling", *(["data3"] if data == 3 else [])]
    return tuple((name, reading[name]) for name in choices), min(data, 4)  # 4 to 6: one problem


def _networks(readings: list[Reading], draws: range, n_runs: int, **how: Any) -> Iterator[float]:
    needed = dict.fromkeys(_fits_behind(reading, data) for reading in readings for data in PROBLEMS)
    tasks = [(dict(changes), data, draw, n_runs) for changes, data in needed for draw in draws]
    results = iter(run_jobs(_network_baselines, tasks, "Matching the DVSG paper", **how))
    tables = {
        key: pd.concat([next(results) for _ in draws], keys=draws).unstack() for key in needed
    }
    printed = published.values("DVSG")
    for reading in readings:
        ours = {
            "MLP": "MLP",
            "Bagging": "Bagging",
            "Boosting": reading["combine"] + reading["loss"],
        }
        cells = list(product(["mse", "variance"], ours))
        yield sum(
            misfit(
                tables[_fits_behind(reading, data)][[(m, ours[k]) for m, k in cells]].to_numpy(),
                [printed[f"Data {data}", method, measure] for measure, method in cells],
            )
            for data in PROBLEMS
        )


def _committee_baselines(changes: Reading, seed: int) -> dict[Any, Floats]:
    """One run's test errors, by series, for each model that a baseline may stand for."""
    found: dict[Any, Floats] = {}
    for series, (make_task, n_generations) in SERIES.items():
        task = make_task()
        model = committee.paper_arms(n_generations, **changes, random_state=seed)[BASE]
        model.fit(*task.train)
        X, y = task.X[task.test], task.y[task.test]
        found[series, "committee"] = model.predict(X) - y
        found[series, "members"] = np.mean([tree.predict(X) for tree in model.trees_], axis=0) - y
        for rule in CHOICES["committee"]["best_tree"]:
            found[series, "tree", rule] = committee.best_tree(model, rule).predict(X) - y
    return found


def _committee_misfit(reading: Reading, runs: list[Mapping[Any, Floats]], tens: Any) -> float:
    def errors(*key: str) -> Floats:
        return np.array([run[key] for run in runs])

    printed, gain = published.values("committee"), committee.sunspot_task(reading).gain
    ours, theirs = [], []
    for method, key in [("Best tree", ["tree", reading["best_tree"]]), (BASE, ["committee"])]:
        mse = gain * (errors("Sunspots", *key) ** 2).mean(axis=1)[tens]
        ours += [mse.mean(axis=1), mse.std(axis=1, ddof=1), mse.min(axis=1), mse.max(axis=1)]
        theirs += [printed["Sunspots", method, name] for name in ["mse", "sd", "min", "max"]]
    bias = (errors("Mackey-Glass", reading["bias_of"])[tens].mean(axis=1) ** 2).mean(axis=1)
    return misfit(np.transpose([*ours, bias]), [*theirs, printed["Mackey-Glass", BASE, "e_bias"]])


def _committees(readings: list[Reading], seeds: range, **how: Any) -> Iterator[float]:
    keys = [tuple((k, r[k]) for k in ["n_steps", "scaling", "n_members"]) for r in readings]
    tasks = [(dict(changes), seed) for changes in dict.fromkeys(keys) for seed in seeds]
    results = iter(run_jobs(_committee_baselines, tasks, "Matching the committee paper", **how))
    runs = {key: [next(results) for _ in seeds] for key in dict.fromkeys(keys)}
    tens = np.random.default_rng(seeds[0]).integers(len(seeds), size=(N_TENS, PAPER_RUNS))
    for reading, key in zip(readings, keys, strict=True):
        yield _committee_misfit(reading, runs[key], tens)


def rank(
    paper: str, readings: pd.DataFrame, n_seeds: int, n_runs: int, first: int, **how: Any
) -> pd.DataFrame:
    """The readings and their `misfit`, best first, from `n_seeds` samples or runs of each."""
    each, seeds = readings.to_dict("records"), range(first, first + n_seeds)
    if paper == "DVSG":
        misfits = _networks(each, seeds, n_runs, **how)
    else:
        misfits = _committees(each, seeds, **how)
    return readings.assign(misfit=list(misfits)).sort_values("misfit", kind="stable").reset_index()
