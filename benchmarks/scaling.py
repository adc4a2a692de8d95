"""Every estimator's time and memory, with its defaults, as the rows grow tenfold."""

import tracemalloc

import numpy as np
import pandas as pd

import vsgcore
from benchmarks.measure import report, seconds

SHAPES = [(15, 1), (150, 1), (20, 8), (200, 8), (2000, 8), (20_000, 8), (60, 50), (600, 50)]


def measure(name, n_rows, n_inputs):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n_rows, n_inputs))
    y = np.sin(2 * X[:, 0]) + X[:, -1] * X[:, n_inputs // 2] + rng.normal(0, 0.2, n_rows)
    model = getattr(vsgcore, name)(random_state=0)
    model.fit(X[:9], y[:9]).predict(X[:9])
    fit = seconds(lambda: model.fit(X, y), 0.3)
    tracemalloc.start()  # it sees numpy's arrays and numba's
    model.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    return {
        "fit ms": 1000 * fit,
        "MB": peak,
        "predict ms": 1000 * seconds(lambda: model.predict(X), 0.1),
    }


def main():
    names = [name for name in vsgcore.__all__ if name.endswith("Regressor")]
    names.remove("AugmentedRegressor")  # its time is its teacher's and its learner's
    cases = [(name, *shape) for name in names for shape in SHAPES]
    index = pd.MultiIndex.from_tuples(cases, names=["estimator", "rows", "inputs"])
    results = pd.DataFrame([measure(*case) for case in cases], index)
    growth = results / results.groupby(["estimator", "inputs"]).shift()
    report(results.join(growth.add_prefix("× ")))
