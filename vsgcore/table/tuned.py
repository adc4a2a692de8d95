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

from vsgcore.datasets.real import real_tables
from vsgcore.table import study
from vsgcore.table.augment import VirtualSamples

N_FOLDS = 5  # of the search for each learner's settings; scikit-learn's default

# The methods that `verdicts` reports, besides each learner.
PICK = "The pick"  # the candidate, of whichever learner, that is best in cross-validation
TEACHER = "The teacher alone"
UNTUNED = "Untuned learners with virtual rows"

# The baselines that it sets them against.
ITSELF = "the same tuned learner without virtual rows"
PLAIN_PICK = "the pick without virtual rows"
PROCESS = "the Gaussian process"

# A coarse grid for each learner. The grids themselves were not tuned.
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
    candidates: Mapping[str, Sequence[Any]], augmenter: Any, data: Sequence[Any], seed: int
) -> dict[str, float]:
    """The test MSE of each learner's best candidate in cross-validation, and of the best of all.

    `data` is as `study.split` gives it. A fold's virtual rows are made once, from its training
    rows alone, and only real rows score.
    """
    X, y, X_test, y_test = (np.asarray(part) for part in data)
    folds = []
    for train, held_out in KFold(N_FOLDS).split(X):
        fold = study.Split(X[train], y[train], X[held_out], y[held_out])
        folds.append(study.augmented(fold, augmenter, seed))
    final = study.augmented(study.Split(X, y, X_test, y_test), augmenter, seed)

    validation_mse = {}
    test_mse = {}
    for learner, models in candidates.items():
        losses = [_cross_validated_mse(model, folds, seed) for model in models]
        best = int(np.argmin(losses))
        validation_mse[learner] = losses[best]
        test_mse[learner] = study.holdout_mse(models[best], final, seed)
    pick = min(validation_mse, key=lambda learner: validation_mse[learner])
    return test_mse | {PICK: test_mse[pick]}


def _cross_validated_mse(model: Any, folds: list[study.Split], seed: int) -> float:
    return float(np.mean([study.holdout_mse(model, fold, seed) for fold in folds]))


def _tuned_trial(table: pd.DataFrame, n_rows: int, seed: int) -> pd.DataFrame:
    data = study.split(table, n_rows, seed)
    records = []
    for method, augmenter in [(study.PLAIN, None), (study.DEFAULTS, VirtualSamples())]:
        for learner, mse in tuned_errors(CANDIDATES, augmenter, data, seed).items():
            records.append((method, learner, mse))
    return pd.DataFrame(records, columns=["method", "learner", "mse"])


def trials(seeds: Sequence[int], **job_options: Any) -> pd.DataFrame:
    """As `study.trials`, on the same splits: tuned learners with the default rows and without."""
    cases = study.cases(real_tables(), seeds=seeds)
    return study.run_cases(_tuned_trial, cases, **job_options)


def _log_mse(results: pd.DataFrame, method: str) -> pd.DataFrame:
    """One method's log MSE, with a row for each trial and a column for each learner."""
    rows = results[results["method"] == method]
    return np.log(rows.pivot_table("mse", study.KEYS, "learner", sort=False))


def verdicts(tuned: pd.DataFrame, untuned: pd.DataFrame) -> pd.DataFrame:
    """The headline ratios, by baseline and method, from `trials` and `study.whole_study`."""
    tuned_plain = _log_mse(tuned, study.PLAIN)
    tuned_augmented = _log_mse(tuned, study.DEFAULTS)
    untuned_augmented = _log_mse(untuned, study.DEFAULTS).mean(axis=1)
    teacher = _log_mse(untuned, "Bayesian")[study.ALONE]
    gaussian_process = _log_mse(untuned, "Gaussian process")[study.ALONE]

    log_ratios = {}
    for learner in tuned_plain:
        log_ratios[ITSELF, learner] = tuned_augmented[learner] - tuned_plain[learner]
    log_ratios[PLAIN_PICK, TEACHER] = teacher - tuned_plain[PICK]
    log_ratios[PLAIN_PICK, UNTUNED] = untuned_augmented - tuned_plain[PICK]
    log_ratios[PROCESS, TEACHER] = teacher - gaussian_process

    # The splits of a table share rows, so the table is the independent unit.
    means = pd.DataFrame(log_ratios).groupby("table").mean()
    return study.summarise_ratios(means.rename_axis(columns=["baseline", "method"]))
