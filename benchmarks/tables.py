"""Accuracy on small real tables (the target is the last column), against a reference GP."""

import warnings

import numpy as np
import pandas as pd
from sklearn.datasets import load_diabetes

from benchmarks.contenders import reference_gp
from benchmarks.measure import report
from vsgcore import BayesianEnsembleRegressor, DVSGRegressor
from vsgcore.datasets.real import real_tables
from vsgcore.studies.jobs import run_jobs
from vsgcore.studies.rivals import PriorGPRegressor

SHIPPED = [
    ("MASS", "mcycle", "times", "accel"),
    ("lattice", "ethanol", "C E", "NOx"),
    ("ISLR", "Auto", "cylinders displacement horsepower weight acceleration year origin", "mpg"),
    ("datasets", "airquality", "Solar.R Wind Temp", "Ozone"),
    ("datasets", "rock", "area peri shape", "perm"),
    ("modeldata", "meats", " ".join(f"x_{channel:03}" for channel in range(1, 101)), "fat"),
]


def split(name, table, n, seed):
    rng = np.random.default_rng([seed, n])
    rows = table[rng.permutation(len(table))]
    X, y, X_test, y_test = rows[:n, :-1], rows[:n, -1], rows[n:, :-1], rows[n:, -1]
    mistyped = y.copy()
    mistyped[rng.permutation(n)[: round(n / 30)]] *= 10

    def error(model, target=y):
        with warnings.catch_warnings(action="ignore"):
            return np.log(np.mean((model.fit(X, target).predict(X_test) - y_test) ** 2))

    model = BayesianEnsembleRegressor(random_state=seed)
    with_typos, ours = error(model, mistyped), error(model)
    logs = {
        "÷ reference GP": ours - error(reference_gp(X.shape[1], 0)),
        "÷ stronger GP": ours - error(PriorGPRegressor(seed)),
        "÷ DVSG": ours - error(DVSGRegressor(random_state=seed)),
        "with typos ÷": with_typos - ours,
    }
    low, high = model.predict_interval(X_test).T
    inside = ((low <= y_test) & (y_test <= high))[model.predict(X_test).argsort()]
    bottom, *_, top = np.array_split(inside, 4)
    shares = {"coverage": inside.mean(), "bottom": bottom.mean(), "top": top.mean()}
    impossible = np.mean(low < 0) if table[:, -1].min() >= 0 else 0
    return {
        "table": name,
        **logs,
        **shares,
        "impossible": impossible,
        "suspect": model.suspect_.mean(),
    }


def score(tables):
    cases = [
        (name, table.to_numpy(float), n, seed)
        for name, table in tables.items()
        for n in (20, 50)
        for seed in range(5)
        if len(table) >= n + 12
    ]
    results = pd.DataFrame(run_jobs(split, cases, "Tables")).set_index("table")
    means = results.groupby("table").mean()
    means.loc["all"] = results.mean()
    report(means.assign(**np.exp(means.filter(like="÷"))))


def main(folder=None):
    if folder:
        return score({path.stem: pd.read_csv(path) for path in sorted(folder.glob("*.csv"))})
    diabetes = load_diabetes(as_frame=True, scaled=False).frame
    return score(real_tables(SHIPPED) | {"diabetes": diabetes})
