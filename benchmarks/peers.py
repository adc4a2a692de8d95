"""Each peer beside us: time, peak memory and test error, and one plot of error against time."""

import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks import contenders as peers
from benchmarks.measure import isolated, peak_mb, report
from vsgcore import (
    BaggedNetRegressor,
    BayesianEnsembleRegressor,
    EvolvedCommitteeRegressor,
    datasets,
)
from vsgcore.files import write_whole
from vsgcore.plots.style import BLUE, RED, log_axis, panels, render, styled
from vsgcore.studies.committee import mackey_glass_task, sunspot_task


def curve(seed):
    return *datasets.synthetic(1, seed + 1), *datasets.curve_grid()


def surface(seed):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (1200, 8))
    y = np.sin(2 * X[:, 0] * X[:, 1]) + X[:, 2] ** 2 + 0.5 * X[:, 3] - 0.3 * X[:, 4]
    return X[:200], y[:200] + rng.normal(0, 0.1, 200), X[200:], y[200:]


def series(task, seed):
    return *task.train, task.X[task.test], task.y[task.test]


def ours(kind, seed, **settings):
    return kind(random_state=seed, **settings)


def networks(n_inputs):
    return {
        "vsgcore bagging": partial(
            ours, BaggedNetRegressor, n_hidden=6, n_epochs=10, weight_decay=0
        ),
        "vsgcore bagging, defaults": partial(ours, BaggedNetRegressor),
        "vsgcore Bayesian": partial(ours, BayesianEnsembleRegressor),
        "scipy LM": partial(peers.ScipyBagging, 6),
        "bagged MLPs": partial(peers.bagged_mlps, 6),
        "Gaussian process": partial(peers.reference_gp, n_inputs),
    }


TREES = {
    "vsgcore committee": partial(ours, EvolvedCommitteeRegressor),
    "Operon, local search": partial(peers.operon, 200, 100_000, 10),
    "Operon, local, short": partial(peers.operon, 50, 8_000, 5),
    "Operon, no local search": partial(peers.operon, 200, 100_000, 0),
    "gplearn": peers.gplearn,
}
PROBLEMS = {
    "Data 1, 30 × 1": (curve, networks(1)),
    "Surface, 200 × 8": (surface, networks(8)),
    "Sunspots": (partial(series, sunspot_task()), TREES),
    "Mackey-Glass": (partial(series, mackey_glass_task()), TREES),
}


def contest(problem, name):
    """Median time to fit, and mean test MSE, over 20 seeds; gplearn, being slow, gets 5."""
    data, makers = PROBLEMS[problem]
    times, errors = [], []
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for seed in range(5 if name == "gplearn" else 20):
            (X, y, X_test, y_test), model = data(seed), makers[name](seed)
            start = time.perf_counter()
            model.fit(X, y)
            times.append(time.perf_counter() - start)
            errors.append(np.mean((model.predict(X_test) - y_test) ** 2))
    found = {"ms": 1000 * np.median(times), "peak MB": peak_mb(), "MSE": np.mean(errors)}
    return {"problem": problem, "method": name, **found, "median MSE": np.median(errors)}


@styled
def plot(results):
    figure, axes = panels(2, 2, 9, 6.5)
    for ax, (problem, rows) in zip(axes.flat, results.groupby("problem", sort=False), strict=True):
        for row, marker in zip(rows.itertuples(), "os^vDP", strict=False):
            colour, fill = (BLUE, BLUE) if "vsgcore" in row.method else (RED, "white")
            ax.plot(row.ms, row.MSE, marker, color=colour, markerfacecolor=fill, label=row.method)
        ax.set(title=problem, xlabel="Time to fit (ms)", ylabel="Test MSE")
        log_axis(ax.xaxis, (1,))
        log_axis(ax.yaxis, (1, 3) if rows.MSE.max() > 8 * rows.MSE.min() else (1, 1.5, 2, 3, 5, 7))
    for ax in axes[:, 1]:
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def main():
    cases = [(problem, name) for problem, (_, makers) in PROBLEMS.items() for name in makers]
    results = pd.DataFrame([isolated(contest, *case) for case in cases])
    results["time / first"] = results.ms / results.groupby("problem").ms.transform("first")
    report(results)
    write_whole({Path("runs/peers.png"): render(plot(results), dpi=130)})
    print("Wrote runs/peers.png")
