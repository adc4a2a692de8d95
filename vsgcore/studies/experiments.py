"""The papers' own experiments, whole, many times over and under any reading.

A draw is one such experiment: new samples with 30 runs on each, or ten runs on each series.
Tables have a row per reading, draw, problem and method. A draw's number sets its seeds.
"""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.ndimage import binary_dilation, maximum_filter1d

from vsgcore.arrays import Floats
from vsgcore.datasets.curves import PROBLEMS, synthetic
from vsgcore.networks.ola import OLARegressor
from vsgcore.studies import committee, dvsg
from vsgcore.studies.jobs import run_jobs
from vsgcore.studies.readings import Reading

ACTIVE, BASE, RANDOM = "Active selection", "All data", "Random subsets"
SERIES = {
    "Sunspots": (committee.sunspot_task, 100),
    "Mackey-Glass": (committee.mackey_glass_task, 50),
}
PAPER_RUNS = 10  # behind the committee paper's Table 2; we assume as many for its Table 1
OLA_RUNS = 3  # only its cost is wanted
NEAR = 1.05  # a run has converged within this factor of the worse arm's final fitness
CYCLE = 11  # years: a peak is the highest of so many


@functools.cache
def _units_by_problem(*choices: tuple[str, Any]) -> dict[int, int]:
    reading = {**dvsg.TEXTBOOK, **dict(choices)}
    return dvsg.choose_hidden(dvsg.hidden_unit_errors(redraw=True, reading=reading))


def hidden_units(reading: Reading, data: int, draw: int) -> int:
    """The size at which a single network does best: on this sample, or on the whole problem."""
    if reading["hidden"] == "sample":
        return dvsg.unit_errors(dvsg.methods_of(reading)["MLP"], reading, data, draw).idxmin()
    choices = [(name, reading[name]) for name in ["start_width", "scaling", "test", "data3"]]
    return _units_by_problem(*choices)[data]


def on_sample(
    methods: dvsg.Methods, reading: Reading, data: int, draw: int, n_runs: int
) -> pd.DataFrame:
    """Each method's means over the runs on one sample, and the variance of its error."""
    (X, y), n_hidden = synthetic(data, draw, reading["data3"]), hidden_units(reading, data, draw)
    records = []
    for run in range(n_runs):
        due = {name: method for name, method in methods.items() if name != "OLA" or run < OLA_RUNS}
        records += dvsg.score(due, X, y, n_hidden, (draw * 7 + data) * 1000 + run, reading)
    runs = pd.DataFrame(records).groupby("method", sort=False)
    table = runs.mean().assign(variance=runs["mse"].var(), seconds=runs["seconds"].median())
    return table.assign(n_hidden=n_hidden).drop(columns="n_networks")


def _networks(reading: Reading, data: int, draw: int, n_runs: int) -> pd.DataFrame:
    n = PROBLEMS[data].n_rows
    k = {"smallest": None, "largest": n - 1, "√n": round(n**0.5)}[reading["k"]]
    methods = dvsg.methods_of(reading, noise=reading["noise"], spread=reading["spread"], k=k)
    methods["OLA"] = OLARegressor(**methods["VSG"].get_params())
    return on_sample(methods, reading, data, draw, n_runs)


def pace(histories: Mapping[str, pd.DataFrame]) -> list[dict[str, Any]]:
    """For each arm: when it reached a level that both reach, and its fitness early in the work."""
    level = NEAR * max(history["committee_mse"].min() for history in histories.values())
    budget, records = histories[BASE]["rows_evaluated"].max() / 10, []
    for name, history in histories.items():
        errors = history["committee_mse"].to_numpy()
        n_early = max((history["rows_evaluated"] <= budget).sum(), 1)
        converged = 1 + (errors <= level).argmax()
        records.append({"method": name, "converged": converged, "early": errors[:n_early].min()})
    return records


def near_peaks(series: Floats) -> np.ndarray:
    """Each cycle's highest year, and the year on either side."""
    return binary_dilation(series == maximum_filter1d(series, CYCLE))


def _on_sunspots(task: committee.Task, runs: committee.Runs) -> pd.DataFrame:
    table = runs.scores.groupby("method", sort=False).agg(
        mse=("mse", "mean"),
        sd=("mse", "std"),
        min=("mse", "min"),
        max=("mse", "max"),
        work=("rows_evaluated", "mean"),
        seconds=("seconds", "median"),
    )
    paces = [
        r for _, run in runs.history.groupby("run") for r in pace(dict(list(run.groupby("method"))))
    ]
    squares = task.gain * (runs.predictions[ACTIVE] - task.y)[:, task.test] ** 2
    peaks = near_peaks(task.y)[task.test]
    table.loc[ACTIVE, "peak_mse"] = squares[:, peaks].mean()
    table.loc[ACTIVE, "calm_mse"] = squares[:, ~peaks].mean()
    return table.join(pd.DataFrame(paces).groupby("method").mean())


def _on_mackey_glass(task: committee.Task, runs: committee.Runs) -> pd.DataFrame:
    table = runs.scores.groupby("method", sort=False)[["mse"]].mean()
    for name, members in runs.members.items():
        errors = (task.y - members)[:, :, task.test]
        table.loc[name, "correlation"] = np.mean([committee.mean_correlation(e) for e in errors])
    return table.join(committee.table1(task, runs).set_index("method").filter(regex="^e_"))


def _committees(reading: Reading, series: str, draw: int) -> pd.DataFrame:
    make_task, n_generations = SERIES[series]
    task = make_task(reading)
    arms = committee.paper_arms(n_generations, reading, added_rows=reading["added_rows"])
    seeds, names = range(PAPER_RUNS * draw, PAPER_RUNS * (draw + 1)), [BASE, ACTIVE]
    results = [committee.one_run(task, name, arms[name], seed) for seed in seeds for name in names]
    summary = _on_sunspots if series == "Sunspots" else _on_mackey_glass
    return summary(task, committee.as_runs(names, results))


def repeat(
    paper: str, readings: pd.DataFrame, n_draws: int, n_runs: int, first: int, **how: Any
) -> pd.DataFrame:
    """`n_draws` new draws for each reading. `n_runs` is that on each sample of the DVSG paper."""
    tasks: dict[Any, Any] = {}
    for place, (name, reading) in enumerate(readings.to_dict("index").items()):
        for draw in range(first + place * n_draws, first + (place + 1) * n_draws):
            if paper == "DVSG":
                tasks |= {(name, draw, f"Data {k}"): (reading, k, draw, n_runs) for k in PROBLEMS}
            else:
                tasks |= {(name, draw, series): (reading, series, draw) for series in SERIES}
    job = _networks if paper == "DVSG" else _committees
    tables = run_jobs(job, tasks.values(), f"The {paper} paper", **how)
    return pd.concat(tables, keys=tasks, names=["reading", "draw", "problem"]).reset_index()
