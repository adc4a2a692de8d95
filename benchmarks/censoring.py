"""Results that are known only by a bound: `python -m benchmarks.censoring`.

Errors are in units of the noise, on new rows whose true mean is within the range or beyond it.
"""

import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd

from vsgcore import BayesianEnsembleRegressor
from vsgcore.apps.censoring import impute
from vsgcore.bayes.outliers import SuspectRowWarning

N_ROWS = 25
N_NEW = 400  # rows on which each model is scored
NOISE = 0.1  # of the truth's standard deviation
SHARES = [0.2, 0.45]  # of the rows that are censored
# Each truth, and the side on which it is censored.
TRUTHS = [
    (lambda a, b: 50 + 20 * a + 5 * b, 1),
    (lambda a, b: np.exp(3 + 2 * a - b / 2), 1),
    (lambda a, b: 10 + 40 * ((a - 0.7) ** 2 + (b - 0.6) ** 2), -1),
]


def scores(seed: int) -> Iterator[dict[str, float | str]]:
    rng = np.random.default_rng(seed)
    truth, side = TRUTHS[seed % len(TRUTHS)]
    share = SHARES[seed % len(SHARES)]
    X = rng.random((N_ROWS, 2))
    new_X = rng.random((N_NEW, 2))
    new_mean = truth(*new_X.T)
    sd = NOISE * new_mean.std()
    y = rng.normal(truth(*X.T), sd)
    new_y = rng.normal(new_mean, sd)

    limit = np.quantile(y, 1 - share if side > 0 else share)
    censored = side * (y - limit) > 0
    beyond = side * (new_mean - limit) > 0
    limited = np.where(censored, limit, y)
    imputed = impute(X, limited, side * censored, (0, np.inf), rng)
    methods = {"uncensored": y, "the limit": limited, "imputed": imputed}
    for method, values in methods.items():
        model = BayesianEnsembleRegressor(random_state=seed).fit(X, values, keep=censored)
        errors = (model.predict(new_X) - new_mean) / sd
        low, high = model.predict_interval(new_X).T
        held = (low <= new_y) & (new_y <= high)
        for where, rows in {"within": ~beyond, "beyond": beyond}.items():
            rmse = np.sqrt(np.mean(errors[rows] ** 2))
            yield {"where": where, "method": method, "rmse": rmse, "coverage": held[rows].mean()}


def main(seeds: range = range(100, 160)) -> None:
    with warnings.catch_warnings(action="ignore", category=SuspectRowWarning):
        table = pd.DataFrame([row for seed in seeds for row in scores(seed)])
    print(table.groupby(["where", "method"]).mean().round(2))


if __name__ == "__main__":
    main()
