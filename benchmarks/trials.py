"""`suggest` against BoTorch: on pools of real rows, and on functions with free settings."""

import numpy as np
import pandas as pd

from benchmarks import campaigns
from benchmarks.measure import ask_peer, report
from vsgcore import suggest
from vsgcore.datasets.real import real_tables
from vsgcore.studies.jobs import run_jobs

MOST = 600  # rows in a pool
POOL_SEEDS, FREE_SEEDS, CHANCE_SEEDS = range(20), range(100, 130), range(100, 200)
# Pools that played no part in tuning. The last column is maximised.
UNSEEN = [
    ("MASS", "Boston", "crim nox rm age dis tax ptratio lstat", "medv"),
    ("datasets", "quakes", "lat long depth mag", "stations"),
    ("lattice", "ethanol", "C E", "NOx"),
]


def as_pool(table):
    """Distinct settings, with the mean of their results."""
    means = table.groupby(list(table.columns[:-1])).mean().reset_index().to_numpy(float)
    return means[np.random.default_rng(0).permutation(len(means))[:MOST]].tolist()


def frame(X):
    return pd.DataFrame(X).add_prefix("x")


def choose(X, y, candidates, seed):
    found = suggest(
        frame(X).assign(y=y), {"y": "max"}, candidates=frame(candidates), random_state=seed
    )
    return found.index


def propose(X, y, upper, _, seed):
    table = frame(X)
    limits = dict.fromkeys(table, (0, upper))
    return suggest(table.assign(y=y), {"y": "max"}, limits=limits, random_state=seed)[list(table)]


def both(problem, seeds):
    """The peer and then ours, on one core."""
    theirs = ask_peer("peer_trials.py", [(problem, seed) for seed in seeds])
    return np.c_[[campaigns.run(problem, seed, choose, propose) for seed in seeds], theirs]


def score(problems, seeds, measure):
    halves = [(problem, seeds[k::2]) for problem in problems.values() for k in (0, 1)]
    results = np.reshape(run_jobs(both, halves, "Campaigns"), (len(problems), len(seeds), 4))
    columns = [f"our {measure}", "our s", f"BoTorch's {measure}", "BoTorch's s"]
    table = pd.DataFrame(results.mean(axis=1), pd.Index(problems, name="problem"), columns)
    table.loc["mean"] = table.mean()
    report(table)


def stated_and_true(name, seed):
    """For trials suggested from 15 to 40 rows: the chance given, and how often limits are met.

    There are two responses, the function and a plane, with random limits.
    """
    (function, d, _, noise, _), rng = campaigns.FREE[name], np.random.default_rng(seed)
    n, slopes = rng.integers(15, 41), rng.normal(size=d)

    def measure(X):
        return function(X) + rng.normal(0, noise, len(X)), X @ slopes + rng.normal(0, 0.1, len(X))

    X = campaigns.blends(rng, n) if name == "mixture" else rng.random((n, d))
    y, z = measure(X)
    least = np.quantile(y, rng.uniform(0.5, 1)) + noise * rng.uniform(0, 2)
    low, high = np.quantile(z, rng.uniform(0.1, 0.5) + np.array([0, rng.uniform(0.1, 0.5)]))
    goals = {"y": (least, None), "z": (low, high)}
    trials = suggest(frame(X).assign(y=y, z=z), goals, results=list(goals), random_state=seed)
    y, z = measure(trials.iloc[:, :d].to_numpy().repeat(1000, axis=0))
    met = ((y >= least) & (low <= z) & (z <= high)).reshape(-1, 1000).mean(axis=1)
    return pd.DataFrame({"problem": name, "stated": trials["chance"], "met": met})


def chances():
    cases = [(name, seed) for name in campaigns.FREE for seed in CHANCE_SEEDS]
    found = pd.concat(run_jobs(stated_and_true, cases, "Chances"), ignore_index=True)
    for by in [pd.cut(found["stated"], np.linspace(0, 1, 6), include_lowest=True), "problem"]:
        groups = found.groupby(by, observed=True)
        report(groups[["stated", "met"]].mean().assign(trials=groups.size()))


def main(folder=None):
    """In a folder of CSV files, the last column is maximised."""
    if folder:
        return score(
            {p.stem: as_pool(pd.read_csv(p)) for p in sorted(folder.glob("*.csv"))},
            POOL_SEEDS,
            "share",
        )
    score(
        {name: as_pool(table) for name, table in real_tables(UNSEEN).items()}, POOL_SEEDS, "share"
    )
    chances()
    return score({name: name for name in campaigns.FREE}, FREE_SEEDS, "regret")
