"""Repeated, paired cross-validation on a user's table, and the verdict on virtual samples."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import r2_score
from sklearn.model_selection import GroupKFold, KFold, cross_val_predict
from sklearn.utils.validation import check_X_y

from vsgcore.arrays import Floats, Ints
from vsgcore.base import Scale, generator
from vsgcore.bayes.estimator import BayesianEnsembleRegressor
from vsgcore.checks import check_size, check_whole
from vsgcore.committee.estimator import EvolvedCommitteeRegressor
from vsgcore.networks.bagging import BaggedNetRegressor, NetRegressor
from vsgcore.networks.boosting import BoostedNetRegressor
from vsgcore.networks.virtual import DVSGRegressor, VSGRegressor
from vsgcore.studies.effects import Effect, overlapping_ratio
from vsgcore.studies.jobs import run_jobs
from vsgcore.studies.rivals import PriorGPRegressor, ridge
from vsgcore.table.taught import taught_network

MAX_COMPARED = 1000  # rows; a larger table is compared on a random sample of them


@dataclass(repr=False)
class Comparison:
    """What `compare` found.

    scores : a row per method, best first: `rmse`, `r2`, and its MSE over the best method's
        (`ratio`), with a 95% interval (`low`, `high`).
    effect : the MSE of VSG and DVSG over that of bagging, which lacks only the virtual rows.
    predictions : a row per compared row: the measurement, each method's out-of-fold prediction in
        the first repeat, and the Bayesian model's 90% interval.
    """

    scores: pd.DataFrame
    effect: Effect
    predictions: pd.DataFrame
    n_folds: int
    n_repeats: int

    @property
    def verdict(self) -> str:
        """On virtual samples: "helps", "hurts" or "cannot tell"."""
        return self.effect.helps()

    @property
    def coverage(self) -> float:
        """The share of measurements inside their out-of-fold 90% interval."""
        rows = self.predictions
        return rows["measured"].between(rows["low"], rows["high"]).mean()

    def __repr__(self) -> str:
        return (
            f"{self.scores.to_string()}\nVirtual samples: {self.verdict}; MSE ratio {self.effect}"
        )


def methods(n_rows: int) -> dict[str, Any]:
    return {
        "Mean": DummyRegressor(),
        "Ridge": ridge(),
        "Random forest": RandomForestRegressor(),
        "Gaussian process": PriorGPRegressor(),
        "MLP": NetRegressor(),
        "Bagging": BaggedNetRegressor(),
        "Boosting": BoostedNetRegressor(),
        "VSG": VSGRegressor(),
        "DVSG": DVSGRegressor(),
        "Evolved committee": EvolvedCommitteeRegressor(),
        "Bayesian": BayesianEnsembleRegressor(),
        "Taught network": taught_network(n_rows),
    }


def _fold(X: Floats, y: Floats, X_test: Floats, seed: int) -> pd.DataFrame:
    """Every method learns, and makes its virtual rows, from the training part alone."""
    columns = {}
    for name, model in methods(len(y)).items():
        if hasattr(model, "random_state"):
            model.random_state = seed
        columns[name] = model.fit(X, y).predict(X_test)
        if name == "Bayesian":
            columns["low"], columns["high"] = model.predict_interval(X_test).T
    return pd.DataFrame(columns)


def fold_groups(X: Floats, groups: ArrayLike | None) -> Ints:
    """A number for each row; rows with the same number share a fold."""
    if groups is None:
        return np.unique(X + 0.0, axis=0, return_inverse=True)[1].ravel()  # + 0.0 turns -0.0 to 0.0
    labels = pd.Series(np.asarray(groups, dtype=object).ravel())
    if len(labels) != len(X) or labels.isna().any():
        raise ValueError(
            f"groups needs a label for each of the {len(X)} rows; got {labels.count()}."
        )
    return pd.factorize(labels)[0]


def compare(
    X: ArrayLike,
    y: ArrayLike,
    groups: ArrayLike | None = None,
    random_state: Any = None,
    *,
    n_repeats: int | None = None,
    n_jobs: int = -1,
    scheduler: str = "",
) -> Comparison:
    """Cross-validate the papers' methods and the Bayesian model against standard ones.

    Rows with identical inputs stay in one fold, unless `groups` gives labels to use instead.
    Up to 200 rows get 10 folds, and more get 5. Up to 1,000 cells get 3 repeats, and more fewer.
    """
    check_size(*(*np.shape(X), 1, 1)[:2])
    inputs, target = check_X_y(X, y, dtype=np.float64, y_numeric=True)
    rng, labels = generator(random_state), fold_groups(inputs, groups)
    rows = np.sort(rng.permutation(len(target))[:MAX_COMPARED])
    x_scale, y_scale = Scale.to_standard(inputs), Scale.to_standard(target.astype(float))
    inputs, scaled, labels = x_scale.apply(inputs[rows]), y_scale.apply(target[rows]), labels[rows]
    n_folds = min(10 if len(rows) <= 200 else 5, len(set(labels)))
    if n_folds < 3:
        raise ValueError(
            f"Cross-validation needs 3 groups or distinct inputs; there are {n_folds}."
        )
    n_repeats = min(max(3000 // inputs.size, 1), 3) if n_repeats is None else n_repeats
    check_whole("n_repeats", n_repeats)
    splitters = [
        GroupKFold(n_folds, shuffle=True, random_state=s)
        for s in rng.integers(2**31, size=n_repeats)
    ]
    splits = [split for splitter in splitters for split in splitter.split(inputs, groups=labels)]
    tasks = [(inputs[a], scaled[a], inputs[b], int(rng.integers(2**31))) for a, b in splits]
    folds = run_jobs(_fold, tasks, "Cross-validating", n_jobs, scheduler)
    folds = [fold.set_axis(test) for fold, (_, test) in zip(folds, splits, strict=True)]
    squares = [f.drop(columns=["low", "high"]).sub(scaled[f.index], axis=0) ** 2 for f in folds]
    losses = pd.DataFrame([fold.sum() for fold in squares])
    mse = (losses.sum() / (n_repeats * len(rows))).sort_values(kind="stable")
    scores = pd.DataFrame({"rmse": mse**0.5 * y_scale.spread, "r2": 1 - mse / (scaled.var() or 1)})
    scores[["ratio", "low", "high"]] = [
        overlapping_ratio(losses[name], losses[mse.index[0]], n_folds) for name in mse.index
    ]
    effect = overlapping_ratio(losses[["VSG", "DVSG"]].mean(axis=1), losses["Bagging"], n_folds)
    predictions = pd.concat(folds[:n_folds]).sort_index().set_axis(rows).apply(y_scale.undo)
    predictions.insert(0, "measured", target[rows])
    return Comparison(scores.rename_axis("method"), effect, predictions, n_folds, n_repeats)


def leak_demonstration(seed: int = 0) -> pd.Series:
    """Cross-validated R² on pure noise, with virtual rows made before the split and inside it."""
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(40, 5)), rng.normal(size=40)
    model, folds = VSGRegressor(random_state=seed), KFold(5, shuffle=True, random_state=seed)
    leaky = clone(model).fit(X, y)
    padded = np.vstack([X, *leaky.virtual_X_[:8]]), np.concatenate([y, *leaky.virtual_y_[:8]])
    cases = {
        "before splitting": (BaggedNetRegressor(random_state=seed), *padded),
        "inside each fold": (model, X, y),
    }
    return pd.Series(
        {k: r2_score(b, cross_val_predict(m, a, b, cv=folds)) for k, (m, a, b) in cases.items()}
    )
