"""Do virtual samples still help once the learners are tuned, both with them and without?"""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor, GradientBoostingRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from vsgcore.base import seeded_clone
from vsgcore.datasets.real import real_tables
from vsgcore.table import study
from vsgcore.table.augment import VirtualSamples

N_FOLDS = 5
PICK, TEACHER, UNTUNED = "The pick", "The teacher alone", "Untuned learners with virtual rows"
ITSELF = "the same tuned learner without virtual rows"
PLAIN_PICK, PROCESS = "the pick without virtual rows", "the Gaussian process"
CANDIDATES: dict[str, list[Any]] = {
    "Tree": [DecisionTreeRegressor(min_samples_leaf=n) for n in (1, 2, 4, 8)],
    "Extra trees": [ExtraTreesRegressor(50, min_samples_leaf=n) for n in (1, 3)],
    "Gradient boosting": [GradientBoostingRegressor(max_depth=n) for n in (1, 3)],
    "Neighbours": [
        study.standardised(KNeighborsRegressor(k, weights=weights))
        for k, weights in product((1, 2, 3, 5, 10), ("uniform", "distance"))
    ],
    "SVR": [
        study.standardised(SVR(C=C, gamma=gamma, epsilon=epsilon))
        for C, gamma, epsilon in product((1, 10, 100), (0.01, 0.1, 1), (0.03, 0.1))
    ],
    "Ridge": [study.standardised(Ridge(alpha)) for alpha in (0.001, 0.01, 0.1, 1, 10, 100)],
}


def tuned_errors(
    candidates: Mapping[str, Sequence[Any]], augmenter: Any, parts: Sequence[Any], seed: int
) -> dict[str, float]:
    """The test MSE of each learner's best candidate in cross-validation, and of the best of all.

    A fold's virtual rows are made once, from its training rows alone, and only real rows score.
    """
    X, y, X_test, y_test = (np.asarray(part) for part in parts)

    def rows(train: Any) -> tuple[Any, Any]:
        if augmenter is None:
            return X[train], y[train]
        return seeded_clone(augmenter, seed).fit_resample(X[train], y[train])

    folds = [(rows(train), X[held], y[held]) for train, held in KFold(N_FOLDS).split(X)]
    every_row, scores, errors = rows(slice(None)), {}, {}
    for name, models in candidates.items():
        losses = [np.mean([study.error(m, seed, *fold) for fold in folds]) for m in models]
        scores[name], best = min(losses), models[int(np.argmin(losses))]
        errors[name] = study.error(best, seed, every_row, X_test, y_test)
    return errors | {PICK: errors[min(scores, key=scores.__getitem__)]}


def _tuned_trial(table: pd.DataFrame, n_rows: int, seed: int) -> pd.DataFrame:
    parts = study.split(table, n_rows, seed)
    records = [
        (method, learner, mse)
        for method, augmenter in {study.PLAIN: None, study.DEFAULTS: VirtualSamples()}.items()
        for learner, mse in tuned_errors(CANDIDATES, augmenter, parts, seed).items()
    ]
    return pd.DataFrame(records, columns=["method", "learner", "mse"])


def trials(seeds: Sequence[int], **how: Any) -> pd.DataFrame:
    """As `study.trials`, on the same splits: tuned learners with the default rows and without."""
    return study.over_cases(_tuned_trial, study.cases(real_tables(), seeds=seeds), **how)


def verdicts(tuned: pd.DataFrame, untuned: pd.DataFrame) -> pd.DataFrame:
    """The headline ratios, by baseline and method, from `trials` and `study.whole_study`."""

    def logs(results: pd.DataFrame, method: str) -> pd.DataFrame:
        rows = results[results["method"] == method]
        return np.log(rows.pivot_table("mse", study.KEYS, "learner", sort=False))

    plain, taught = logs(tuned, study.PLAIN), logs(tuned, study.DEFAULTS)
    teacher = logs(untuned, "Bayesian")[study.ALONE]
    ratios = {(ITSELF, name): taught[name] - plain[name] for name in plain}
    ratios[PLAIN_PICK, TEACHER] = teacher - plain[PICK]
    ratios[PLAIN_PICK, UNTUNED] = logs(untuned, study.DEFAULTS).mean(axis=1) - plain[PICK]
    ratios[PROCESS, TEACHER] = teacher - logs(untuned, "Gaussian process")[study.ALONE]
    means = pd.DataFrame(ratios).groupby("table").mean()
    return study.judged(means.rename_axis(columns=["baseline", "method"]))
