"""The audit's experiments: both papers' own, under any readings, and the committee paper's outlook.

Each returns a tidy table. Its draws or runs are numbered from `first`, and the number is the seed.
"""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from vsgcore.base import Scale, snap
from vsgcore.committee.evolution import evolve
from vsgcore.committee.lags import lagged
from vsgcore.committee.nodes import outputs
from vsgcore.datasets.curves import PROBLEMS, synthetic
from vsgcore.datasets.records import mackey_glass
from vsgcore.networks.virtual import OLARegressor
from vsgcore.studies import committee, dvsg
from vsgcore.studies.jobs import run_jobs

ACTIVE, BASE, RANDOM = "Active selection", "All data", "Random subsets"
SERIES = {
    "sunspots": (committee.sunspot_task, 100),
    "Mackey-Glass": (committee.mackey_glass_task, 50),
}
PER_READING = 10_000  # seeds set aside for each reading
OLA_RUNS = 3  # it is only timed
NEAR = 1.05  # a run has converged within this factor of the worse arm's final fitness
LARGE = 10_000  # training rows
WINDOW, ARRIVALS, REGIME = 400, 20, 250  # rows held; rows new in each generation; steps per delay


def _seeds(first: int, reading: int, count: int) -> range:
    return range(first + PER_READING * reading, first + PER_READING * reading + count)


def _hidden_by_rule(start_width: float, scaling: str) -> dict[int, int]:
    single = dvsg.paper_methods(start_width=start_width, scaling=scaling)["MLP"]
    return dvsg.choose_hidden(dvsg.hidden_unit_errors(single, redraw=True, n_jobs=1))


def _one_draw(reading: dict[str, Any], data: int, draw: int, n_runs: int) -> pd.DataFrame:
    """The paper's experiment on one sample: each method's mean and variance over the runs."""
    (X, y), settings = synthetic(data, draw), dict(reading)
    n_hidden, rule = settings.pop("n_hidden"), settings.pop("k")
    k = {"smallest": None, "largest": len(y) - 1, "√n": round(len(y) ** 0.5)}[rule]
    methods = dvsg.paper_methods(k=k, **settings)
    with_ola = methods | {"OLA": OLARegressor(**methods["VSG"].get_params())}
    records = []
    for run in range(n_runs):
        seed = (draw * 7 + data) * 1000 + run
        records += dvsg.score(with_ola if run < OLA_RUNS else methods, X, y, n_hidden, seed)
    runs = pd.DataFrame(records).groupby("method", sort=False)
    table = runs[["mse", "train_mse"]].mean()
    return table.assign(variance=runs["mse"].var(), seconds=runs["seconds"].median())


def networks(
    readings: pd.DataFrame, n_draws: int, n_runs: int, first: int, **how: Any
) -> pd.DataFrame:
    """A row per reading, problem, draw and method."""
    by_rule = readings[readings["n_hidden"] == "by rule"]
    starts = sorted(set(zip(by_rule["start_width"], by_rule["scaling"], strict=True)))
    chosen = run_jobs(_hidden_by_rule, starts, "Choosing hidden units", **how)
    tasks = {}
    for (number, reading), data in product(readings.to_dict("index").items(), PROBLEMS):
        if (units := reading["n_hidden"]) == "by rule":
            units = chosen[starts.index((reading["start_width"], reading["scaling"]))][data]
        for draw in _seeds(first, number, n_draws):
            tasks[number, data, draw, units] = reading | {"n_hidden": units}, data, draw, n_runs
    tables = run_jobs(_one_draw, tasks.values(), "Fitting networks", **how)
    return pd.concat(
        tables, keys=tasks, names=["reading", "data", "draw", "n_hidden"]
    ).reset_index()


def pace(histories: Mapping[str, pd.DataFrame]) -> dict[str, dict[str, float]]:
    """For each arm: when it reached a level that both reach, and its fitness early in the work."""
    level = NEAR * max(history["committee_mse"].min() for history in histories.values())
    budget, found = histories[BASE]["rows_evaluated"].max() / 10, {}
    for name, history in histories.items():
        errors = history.set_index("generation")["committee_mse"]
        n_early = max((history["rows_evaluated"] <= budget).sum(), 1)
        found[name] = {"converged": (errors <= level).idxmax(), "early": errors.head(n_early).min()}
    return found


def _both_arms(reading: dict[str, Any], series: str, seed: int) -> tuple[list[Any], dict[str, Any]]:
    """One run of each arm: the scores, and the test outputs of the committee and its members."""
    make_task, n_generations = SERIES[series]
    task, arms = make_task(), committee.paper_arms(n_generations, **reading)
    runs = {name: committee.one_run(task, name, arms[name], seed) for name in (BASE, ACTIVE)}
    paces = pace({name: run[1] for name, run in runs.items()})
    records, test_outputs = [], {}
    for name, (scores, _, prediction, members) in runs.items():
        test_outputs[name] = np.array([prediction, *members])[:, task.test]
        alike = committee.mean_correlation(task.y[task.test] - test_outputs[name][1:])
        records += [*scores[:-1], scores[-1] | paces[name] | {"correlation": alike}]
    return records, test_outputs if series == "Mackey-Glass" else {}


def _with_terms(runs: list[Any]) -> pd.DataFrame:
    """The scores of one reading's runs on one series, and on Mackey-Glass their error terms."""
    table = pd.DataFrame([record for records, _ in runs for record in records])
    task = committee.mackey_glass_task()
    for name in runs[0][1]:
        stacked, y = np.array([found[name] for _, found in runs]), task.y[task.test]
        terms = committee.term_shares(stacked[:, 1:], y)
        terms["gem_bias"] = committee.term_shares(stacked[:, :1], y)["e_bias"]
        for term, values in terms.items():
            table.loc[table["method"] == name, term] = values
    return table.drop(columns=["later_mse", "rows_evaluated", "weight_norm"], errors="ignore")


def committees(
    readings: pd.DataFrame, n_runs: Mapping[str, int], first: int, **how: Any
) -> pd.DataFrame:
    """A row per reading, series, run and method. `n_runs` gives the number for each series."""
    keys, tasks = [], []
    for (number, reading), series in product(readings.to_dict("index").items(), n_runs):
        keys.append((number, series))
        tasks += [(reading, series, seed) for seed in _seeds(first, number, n_runs[series])]
    results = iter(run_jobs(_both_arms, tasks, "Evolving committees", **how))
    tables = [_with_terms([next(results) for _ in range(n_runs[series])]) for _, series in keys]
    return pd.concat(tables, keys=keys, names=["reading", "series"]).droplevel(-1).reset_index()


def on_large_data(arm: Any, seed: int) -> float:
    """The test MSE on Mackey-Glass, with a hundred times the paper's training rows."""
    X, y = lagged(mackey_glass(LARGE + 410), 10)
    model = clone(arm).set_params(random_state=seed).fit(X[:LARGE], y[:LARGE])
    return np.mean((model.predict(X[LARGE:]) - y[LARGE:]) ** 2)


def in_changing_times(arm: Any, seed: int) -> float:
    """The geometric mean, over generations, of the committee's MSE on the rows that arrive next.

    Mackey-Glass's delay switches between 17 and 30, and new rows replace the oldest.
    """
    length = 10 + WINDOW + ARRIVALS * arm.n_generations
    series = mackey_glass(length, lambda t: 30 if t // REGIME % 2 else 17)
    X, y = lagged(snap(Scale.to_range(series[:WINDOW]).apply(series)), 10)
    held_X, held_y, rng = X[:WINDOW].copy(), y[:WINDOW].copy(), np.random.default_rng(seed)
    errors = []
    for number, generation in enumerate(evolve(held_X, held_y, arm.plan(WINDOW, rng), rng)):
        new = WINDOW + ARRIVALS * number + np.arange(ARRIVALS)
        prediction = generation.weights @ outputs(generation.members, X[new])
        errors.append(np.mean((prediction - y[new]) ** 2))
        held_X[new % WINDOW], held_y[new % WINDOW] = X[new], y[new]  # `evolve` sees the change
    return np.exp(np.log(errors).mean())


def outlook(n_runs: int, first: int, **how: Any) -> pd.DataFrame:
    """Active selection and random subsets of the same sizes, where the paper expects gains."""
    arms, tables = committee.paper_arms(50, added_rows=2), []
    keys = list(product(_seeds(first, 0, n_runs), [ACTIVE, RANDOM]))
    for series, job in [("large", on_large_data), ("changing", in_changing_times)]:
        errors = run_jobs(
            job, [(arms[name], seed) for seed, name in keys], f"On {series} data", **how
        )
        table = pd.DataFrame(keys, columns=["run", "method"])
        tables.append(table.assign(reading=0, series=series, mse=errors))
    return pd.concat(tables, ignore_index=True)
