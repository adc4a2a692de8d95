"""Repeated, paired cross-validation on a user's table, and the verdict on virtual samples."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_X_y

from vsgcore.arrays import Floats, Ints
from vsgcore.base import Scale, generator, seeded
from vsgcore.bayes.estimator import BayesianEnsembleRegressor
from vsgcore.checks import check_size, check_whole
from vsgcore.committee.estimator import EvolvedCommitteeRegressor
from vsgcore.networks.bagging import BaggedNetRegressor, NetRegressor
from vsgcore.networks.boosting import BoostedNetRegressor
from vsgcore.networks.virtual import DVSGRegressor, VSGRegressor
from vsgcore.studies.effects import Effect, overlapping_ratio
from vsgcore.studies.jobs import run_jobs
from vsgcore.studies.rivals import PriorGPRegressor, ridge
from vsgcore.table.layout import near_copies
from vsgcore.table.taught import TaughtNetwork

MAX_COMPARED = 1000  # rows; a larger table is compared on a random sample of them
MANY_ROWS, MANY_CELLS = 200, 3000  # above either, fewer folds and networks
FEW_CELLS = 200  # up to this, all folds are done before other processes could start


@dataclass(repr=False)
class Comparison:
    """What `compare` found.

    scores : a row per method, best first: `rmse`, `r2`, and its MSE over the best method's
        (`ratio`), with a 95% interval (`low`, `high`).
    effect : the MSE of VSG and DVSG over that of bagging, which lacks only the virtual rows.
    skill : the MSE of the Bayesian model over that of guessing the mean.
    predictions : a row per compared row: the measurement, each method's out-of-fold prediction in
        the first repeat, and the Bayesian model's 90% interval.
    """

    scores: pd.DataFrame
    effect: Effect
    skill: Effect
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


def standard_methods(bounds: Any = "auto", n_members: int = 30) -> dict[str, Any]:
    return {
        "Mean": DummyRegressor(),
        "Ridge": ridge(),
        "Random forest": make_pipeline(StandardScaler(), RandomForestRegressor()),
        "Gaussian process": PriorGPRegressor(),
        "MLP": NetRegressor(),
        "Bagging": BaggedNetRegressor(n_members=n_members),
        "Boosting": BoostedNetRegressor(n_members=n_members),
        "VSG": VSGRegressor(n_members=n_members),
        "DVSG": DVSGRegressor(n_members=n_members),
        "Evolved committee": EvolvedCommitteeRegressor(),
        "Bayesian": BayesianEnsembleRegressor(bounds=bounds),
    }


def _fold(
    methods: dict[str, Any], X: Floats, y: pd.Series, X_test: Floats, seed: int
) -> pd.DataFrame:
    """Every method learns, and makes its virtual rows, from the training part alone."""
    with config_context(skip_parameter_validation=True):  # a forest would check each of its trees
        models = {name: seeded(method, seed).fit(X, y) for name, method in methods.items()}
    bayesian = models["Bayesian"]
    models["Taught network"] = TaughtNetwork(bayesian, X, seed)
    low, high = bayesian.predict_interval(X_test).T
    columns = {name: model.predict(X_test) for name, model in models.items()}
    return pd.DataFrame({**columns, "low": low, "high": high})


def _labels(groups: ArrayLike, n_rows: int) -> Ints:
    labels = pd.Series(np.asarray(groups, dtype=object).ravel())
    if len(labels) != n_rows or labels.isna().any():
        raise ValueError(
            f"groups needs a label for each of the {n_rows} rows; got {labels.count()}."
        )
    return pd.factorize(labels)[0]


def compare(
    X: ArrayLike,
    y: ArrayLike,
    groups: ArrayLike | None = None,
    random_state: Any = None,
    *,
    bounds: Any = "auto",
    n_repeats: int = 1,
    n_jobs: int | None = -1,
    scheduler: str = "",
) -> Comparison:
    """Cross-validate the papers' methods and the Bayesian model against standard ones.

    Rows with the same or nearly the same inputs stay in one fold, unless `groups` gives labels to
    use instead. Up to 200 rows and 3,000 cells get 10 folds, and more get 6, with ensembles of
    16 networks in place of 30.
    `bounds` goes to the Bayesian model.
    """
    check_size(*(*np.shape(X), 1, 1)[:2])
    inputs, target = check_X_y(X, y, dtype=np.float64, y_numeric=True)
    rng, name = generator(random_state), getattr(y, "name", None)
    rows = np.sort(rng.permutation(len(target))[:MAX_COMPARED])
    labels = near_copies(inputs[rows]) if groups is None else _labels(groups, len(target))[rows]
    inputs, measured = inputs[rows], pd.Series(target[rows], name=name, dtype=float)
    is_small = len(rows) <= MANY_ROWS and inputs.size <= MANY_CELLS
    if (n_folds := min(10 if is_small else 6, len(set(labels)))) < 3:
        raise ValueError(
            f"Cross-validation needs 3 groups or distinct inputs; there are {n_folds}."
        )
    check_whole("n_repeats", n_repeats)
    splitters = [
        GroupKFold(n_folds, shuffle=True, random_state=s)
        for s in rng.integers(2**31, size=n_repeats)
    ]
    splits = [split for splitter in splitters for split in splitter.split(inputs, groups=labels)]
    methods = standard_methods(bounds, n_members=30 if is_small else 16)
    if inputs.size * n_repeats <= FEW_CELLS:
        n_jobs = 1
    tasks = [
        (methods, inputs[a], measured[a], inputs[b], int(rng.integers(2**31))) for a, b in splits
    ]
    folds = run_jobs(_fold, tasks, "Cross-validating", n_jobs, scheduler)
    folds = [fold.set_axis(test) for fold, (_, test) in zip(folds, splits, strict=True)]
    unit = Scale.to_standard(measured.to_numpy()).spread or 1
    errors = [f.drop(columns=["low", "high"]).sub(measured[f.index], axis=0) / unit for f in folds]
    losses = pd.DataFrame([(fold**2).sum() for fold in errors])
    mse = (losses.sum() / (n_repeats * len(rows))).sort_values(kind="stable")
    scores = pd.DataFrame({"rmse": mse**0.5 * unit, "r2": 1 - mse})
    scores[["ratio", "low", "high"]] = [
        overlapping_ratio(losses[name], losses[mse.index[0]], n_folds) for name in mse.index
    ]
    effect = overlapping_ratio(losses[["VSG", "DVSG"]].mean(axis=1), losses["Bagging"], n_folds)
    skill = overlapping_ratio(losses["Bayesian"], losses["Mean"], n_folds)
    predictions = pd.concat(folds[:n_folds]).sort_index().set_axis(rows)
    predictions.insert(0, "measured", target[rows])
    return Comparison(scores.rename_axis("method"), effect, skill, predictions, n_folds, n_repeats)
