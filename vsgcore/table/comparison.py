"""Repeated, paired cross-validation on a user's table, and the verdict on virtual samples."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.utils.validation import check_X_y, has_fit_parameter

from vsgcore.arrays import Floats, Ints
from vsgcore.base import Scale, generator, seeded
from vsgcore.bayes.estimator import BayesianEnsembleRegressor
from vsgcore.bayes.outliers import SuspectRowWarning
from vsgcore.checks import check_choice, check_size, check_whole
from vsgcore.committee.estimator import EvolvedCommitteeRegressor
from vsgcore.networks.bagging import BaggedNetRegressor, NetRegressor
from vsgcore.networks.boosting import BoostedNetRegressor
from vsgcore.networks.virtual import DVSGRegressor, VSGRegressor
from vsgcore.studies.effects import Effect, overlapping_ratio
from vsgcore.studies.jobs import run_jobs
from vsgcore.studies.rivals import PriorGPRegressor, ridge
from vsgcore.table.coding import Coding
from vsgcore.table.layout import near_copies
from vsgcore.table.taught import TaughtNetwork

MAX_COMPARED = 1000  # rows; a larger table is compared on a random sample of them
MANY_ROWS, MANY_CELLS = 200, 3000  # above either, fewer folds and networks
MOST_CROSSED = 50  # inputs; a quadratic in more has squares but no products
TAUGHT = "Taught network"
FEW_CELLS = 200  # up to this, all folds are done before other processes could start


@dataclass(repr=False)
class Comparison:
    """What `compare` found.

    scores : a row per method, best first: `rmse`, `r2`, and its MSE over the baseline's or
        else the best method's (`ratio`), with a 95% interval (`low`, `high`). With a baseline, also
        a `verdict`.
    effect : the MSE of VSG and DVSG over that of bagging, which lacks only the virtual rows. With
        your own methods, that of the others over the baseline's, or over the first one's.
    skill : the MSE of the Bayesian model, or of your own best, over that of guessing the mean.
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
        if "high" not in rows:
            raise ValueError("Only the method named Bayesian comes with intervals.")
        return rows["measured"].between(rows["low"], rows["high"]).mean()

    def __repr__(self) -> str:
        what = "Virtual samples" if TAUGHT in self.predictions else "Against the baseline"
        return f"{self.scores.to_string()}\n{what}: {self.verdict}; MSE ratio {self.effect}"


def _with_products(Z: Floats) -> Floats:
    first, second = np.triu_indices(Z.shape[1])
    if Z.shape[1] > MOST_CROSSED:
        first = second = np.arange(Z.shape[1])
    return np.c_[Z, Z[:, first] * Z[:, second]]


def standard_methods(bounds: Any = "auto", n_members: int = 30) -> dict[str, Any]:
    products = FunctionTransformer(_with_products)
    return {
        "Mean": DummyRegressor(),
        "Ridge": ridge(),
        "Quadratic": make_pipeline(StandardScaler(), products, LinearRegression()),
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


def _fold(methods: Any, train: tuple[Any, ...], test: Any, seed: int, taught: bool) -> pd.DataFrame:
    """Every method learns, and makes its virtual rows, from the training part alone."""
    (X, y, keep), models = train, {name: seeded(method, seed) for name, method in methods.items()}
    with (
        config_context(skip_parameter_validation=taught),  # a forest would check each of its trees
        warnings.catch_warnings(action="ignore", category=SuspectRowWarning),
    ):
        for model in models.values():
            model.fit(X, y, **{"keep": keep} if has_fit_parameter(model, "keep") else {})
    if taught:
        models[TAUGHT] = TaughtNetwork(models["Bayesian"], X, seed)
    columns = {name: np.ravel(model.predict(test)) for name, model in models.items()}
    if isinstance(models.get("Bayesian"), BayesianEnsembleRegressor):
        columns["low"], columns["high"] = models["Bayesian"].predict_interval(test).T
    return pd.DataFrame(columns)


def _labels(groups: ArrayLike, n_rows: int) -> Ints:
    labels = pd.Series(np.asarray(groups, dtype=object).ravel())
    if len(labels) != n_rows or labels.isna().any():
        raise ValueError(
            f"groups needs a label for each of the {n_rows} rows; got {labels.count()}."
        )
    return pd.factorize(labels)[0]


def _splits(labels: Ints, n_folds: int, n_repeats: int, rng: np.random.Generator) -> list[Any]:
    check_whole("n_repeats", n_repeats)
    if n_folds < 3:
        raise ValueError(f"Cross-validation needs 3 groups or distinct inputs; it has {n_folds}.")
    seeds = rng.integers(2**31, size=n_repeats)
    splitters = [GroupKFold(n_folds, shuffle=True, random_state=seed) for seed in seeds]
    return [split for splitter in splitters for split in splitter.split(labels, groups=labels)]


def _judged(
    folds: list[pd.DataFrame], y: pd.Series, names: list[str], n_folds: int, baseline: str | None
) -> Comparison:
    unit = Scale.to_standard(y.to_numpy()).spread or 1
    errors = [fold[names].sub(y[fold.index], axis=0) / unit for fold in folds]
    losses = pd.DataFrame([(fold**2).sum(skipna=False) for fold in errors])
    guess = np.array([(((y[f.index] - y.drop(f.index).mean()) / unit) ** 2).sum() for f in folds])
    mse = (losses.sum(skipna=False) / sum(map(len, folds))).sort_values(kind="stable")
    best, plain = mse.index[0], baseline or names[0]
    scores = pd.DataFrame({"rmse": mse**0.5 * unit, "r2": 1 - mse}).rename_axis("method")
    ratios = [overlapping_ratio(losses[k], losses[baseline or best], n_folds) for k in mse.index]
    scores[["ratio", "low", "high"]] = ratios
    if baseline:
        scores["verdict"] = [ratio.helps() for ratio in ratios]
    others = losses.drop(columns=plain)
    if {TAUGHT, "Bagging", "VSG", "DVSG"} <= set(names):
        others, plain = losses[["VSG", "DVSG"]], "Bagging"
    effect = overlapping_ratio(others.mean(axis=1), losses[plain], n_folds)
    skill = overlapping_ratio(losses.get("Bayesian", losses[best]), guess, n_folds)
    predictions = pd.concat(folds[:n_folds]).sort_index()
    predictions.insert(0, "measured", y, allow_duplicates=True)
    return Comparison(scores, effect, skill, predictions, n_folds, len(folds) // n_folds)


def compare(
    X: ArrayLike,
    y: ArrayLike,
    groups: ArrayLike | None = None,
    random_state: Any = None,
    *,
    methods: Mapping[str, Any] | None = None,
    baseline: str | None = None,
    bounds: Any = "auto",
    keep: ArrayLike | None = None,
    n_folds: int | None = None,
    n_repeats: int = 1,
    n_jobs: int | None = -1,
    scheduler: str = "",
) -> Comparison:
    """Cross-validate the papers' methods and the Bayesian model against standard ones.

    `methods`, a dict of regressors, replaces those. `baseline` names the one that the others are
    judged against. `bounds` and `keep` go to the standard Bayesian model.

    Rows with the same or nearly the same inputs stay in one fold, unless `groups` gives labels to
    use instead. By default, up to 200 rows and 3,000 cells get 10 folds. More get 6, and the
    standard ensembles then have 16 networks in place of 30.
    """
    check_size(*(*np.shape(X), 1, 1)[:2])
    if n_folds is not None:
        check_whole("n_folds", n_folds, low=3)
    frame = X if methods is not None and isinstance(X, pd.DataFrame) else None  # theirs may need it
    numbers = X if frame is None else np.nan_to_num(Coding.of(frame).encode(frame))
    inputs, target = check_X_y(numbers, y, dtype=np.float64, y_numeric=True)
    rng = generator(random_state)
    rows = np.sort(rng.permutation(len(target))[:MAX_COMPARED])
    labels = near_copies(inputs[rows]) if groups is None else _labels(groups, len(target))[rows]
    n_cells = len(rows) * inputs.shape[1]
    is_small = len(rows) <= MANY_ROWS and n_cells <= MANY_CELLS
    n_folds = min(n_folds or (10 if is_small else 6), len(set(labels)))
    splits = [(rows[a], rows[b]) for a, b in _splits(labels, n_folds, n_repeats, rng)]
    standard = methods is None
    if methods is None:
        methods = standard_methods(bounds, 30 if is_small else 16)
        n_jobs = 1 if n_cells * n_repeats <= FEW_CELLS else n_jobs
    elif len(methods) < 2 or bounds != "auto":
        raise ValueError("methods needs two or more regressors, which set any bounds themselves.")
    names = [*methods, TAUGHT] if standard else list(methods)
    check_choice("baseline", baseline, [None, *names])
    measured = pd.Series(target, name=getattr(y, "name", None), dtype=float)
    table = inputs if frame is None else frame.iloc
    is_real = np.zeros(len(target), bool) if keep is None else np.asarray(keep)
    tasks = [
        (methods, (table[a], measured[a], is_real[a]), table[b], int(rng.integers(2**31)), standard)
        for a, b in splits
    ]
    folds = run_jobs(_fold, tasks, "Cross-validating", n_jobs, scheduler)
    folds = [fold.set_axis(test) for fold, (_, test) in zip(folds, splits, strict=True)]
    return _judged(folds, measured[rows], names, n_folds, baseline)
