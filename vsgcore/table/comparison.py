"""Repeated, paired cross-validation of the standard methods, or a user's own, on one table."""

import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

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
from vsgcore.base import make_rng, seeded_clone
from vsgcore.bayes.estimator import BayesianEnsembleRegressor
from vsgcore.bayes.outliers import SuspectRowWarning
from vsgcore.checks import check_choice, check_size, check_whole
from vsgcore.committee.estimator import EvolvedCommitteeRegressor
from vsgcore.networks.bagging import BaggedNetRegressor
from vsgcore.networks.boosting import BoostedNetRegressor
from vsgcore.networks.dvsg import DVSGRegressor
from vsgcore.networks.mlp import NetRegressor
from vsgcore.networks.vsg import VSGRegressor
from vsgcore.studies.jobs import run_jobs
from vsgcore.studies.rivals import PriorGPRegressor, ridge
from vsgcore.table.coding import Coding
from vsgcore.table.distillation import student_network
from vsgcore.table.replicates import near_replicate_groups
from vsgcore.table.scores import STUDENT, Comparison, score_folds

# These limits bound the wait. They are round numbers, and no benchmark tuned them.
MAX_COMPARED_ROWS = 1000  # a larger table is compared on a random sample of this many rows
MAX_SMALL_ROWS = 200  # a table with more rows gets fewer folds and networks
MAX_SMALL_CELLS = 3000  # and so does one with more cells
MAX_INTERACTING_INPUTS = 50  # a quadratic in more inputs has squares but no interactions
MAX_SERIAL_CELLS = 200  # up to this, all folds are done before other processes could start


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

    All methods share the folds, and make any virtual rows inside them.

    Parameters
    ----------
    X : array-like or DataFrame of shape (n_rows, n_inputs)
        The inputs. The standard methods need numbers; your own get a DataFrame as you gave it.
        Of more than 1,000 rows, a random 1,000 are compared.
    y : array-like of shape (n_rows,)
        The target.
    groups : array-like of shape (n_rows,), default=None
        Rows with the same label stay in one fold. None groups the rows that have the same or
        nearly the same inputs.
    random_state : int, Generator or RandomState, default=None
        Seeds the folds, and every method that has no seed of its own.
    methods : dict of str to regressor, default=None
        Two or more regressors, to compare in place of the standard methods.
    baseline : str, default=None
        The name of the method that the others are judged against.
    bounds : "auto" or (low, high), default="auto"
        The bounds of the target, for the standard Bayesian model.
    keep : array-like of bool of shape (n_rows,), default=None
        The rows that the Bayesian model must not take for outliers.
    n_folds : int, default=None
        At least 3, and reduced to the number of groups. None means 10 for up to 200 rows and
        3,000 cells. A larger table gets 6, and its standard ensembles have 16 networks, not 30.
    n_repeats : int, default=1
        How many times to cross-validate, each time with new folds.
    n_jobs : int or None, default=-1
        The number of processes, as in joblib: -1 means one for each core.
    scheduler : str, default=""
        The address of a Dask scheduler, to run the folds on its cluster.

    Returns
    -------
    result : Comparison
        Each method's `scores` and out-of-fold `predictions`, and the `effect` of virtual samples
        with its `verdict`.

    Examples
    --------
    >>> import numpy as np
    >>> from sklearn.dummy import DummyRegressor
    >>> from sklearn.linear_model import Ridge
    >>> from vsgcore import compare
    >>> X = np.random.default_rng(0).normal(size=(30, 2))
    >>> y = X[:, 0] + 2 * X[:, 1]
    >>> methods = {"Mean": DummyRegressor(), "Ridge": Ridge()}
    >>> result = compare(X, y, random_state=0, methods=methods, baseline="Mean", n_jobs=1)
    >>> list(result.scores.index)
    ['Ridge', 'Mean']
    >>> result.verdict
    'helps'
    """
    shape = (*np.shape(X), 1, 1)  # padded, so that `check_X_y` is the one to refuse a bad shape
    check_size(shape[0], shape[1])
    if n_folds is not None:
        check_whole("n_folds", n_folds, low=3)
    is_standard = methods is None
    if isinstance(X, pd.DataFrame) and not is_standard:
        # The numbers only find the replicates. A user's method may cope with missing values.
        numbers = np.nan_to_num(Coding.of(X).encode(X))
        numbers, target = check_X_y(numbers, y, dtype=np.float64, y_numeric=True)
        inputs = X.iloc
    else:
        numbers, target = check_X_y(X, y, dtype=np.float64, y_numeric=True)
        inputs = numbers
    measured = pd.Series(target, name=getattr(y, "name", None), dtype=float)
    keep = np.zeros(len(target), dtype=bool) if keep is None else np.asarray(keep)

    # Choose the rows, and split them.
    rng = make_rng(random_state)
    rows = np.sort(rng.permutation(len(target))[:MAX_COMPARED_ROWS])
    if groups is None:
        group_numbers = near_replicate_groups(numbers[rows])
    else:
        group_numbers = _group_numbers(groups, len(target))[rows]
    n_cells = len(rows) * numbers.shape[1]
    is_small = len(rows) <= MAX_SMALL_ROWS and n_cells <= MAX_SMALL_CELLS
    if n_folds is None:
        n_folds = 10 if is_small else 6
    n_folds = min(n_folds, len(set(group_numbers)))
    splits = _splits(rows, group_numbers, n_folds, n_repeats, rng)

    # Choose the methods.
    if methods is None:
        methods = standard_methods(bounds, n_members=30 if is_small else 16)
        if n_cells * n_repeats <= MAX_SERIAL_CELLS:
            n_jobs = 1
    elif len(methods) < 2 or bounds != "auto":
        raise ValueError("methods needs two or more regressors, which set any bounds themselves.")
    names = [*methods, STUDENT] if is_standard else list(methods)
    check_choice("baseline", baseline, [None, *names])

    # Predict each fold from the others.
    tasks = []
    for train, test in splits:
        fold = _Fold(inputs[train], measured[train], keep[train], inputs[test], test)
        seed = int(rng.integers(2**31))
        tasks.append((methods, fold, seed, is_standard))
    predictions = run_jobs(_predict_fold, tasks, "Cross-validating", n_jobs, scheduler)
    return score_folds(predictions, measured[rows], names, n_folds, baseline)


def standard_methods(bounds: Any = "auto", n_members: int = 30) -> dict[str, Any]:
    """The methods that `compare` runs unless it is given others."""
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


def _with_products(Z: Floats) -> Floats:
    """The columns of a full quadratic: the inputs, then their squares and interactions."""
    n_inputs = Z.shape[1]
    if n_inputs <= MAX_INTERACTING_INPUTS:
        first, second = np.triu_indices(n_inputs)
    else:
        first, second = np.diag_indices(n_inputs)
    return np.c_[Z, Z[:, first] * Z[:, second]]


def _group_numbers(groups: ArrayLike, n_rows: int) -> Ints:
    """A user's labels, of any type, as whole numbers."""
    labels = pd.Series(np.asarray(groups, dtype=object).ravel())
    if len(labels) != n_rows or labels.isna().any():
        raise ValueError(
            f"groups needs a label for each of the {n_rows} rows; got {labels.count()}."
        )
    return pd.factorize(labels)[0]


def _splits(
    rows: Ints, groups: Ints, n_folds: int, n_repeats: int, rng: np.random.Generator
) -> list[tuple[Ints, Ints]]:
    """The training and test rows of each fold, one repeat after another. No group is split."""
    check_whole("n_repeats", n_repeats)
    if n_folds < 3:
        raise ValueError(f"Cross-validation needs 3 groups or distinct inputs; it has {n_folds}.")
    splits = []
    for seed in rng.integers(2**31, size=n_repeats):
        splitter = GroupKFold(n_folds, shuffle=True, random_state=seed)
        for train, test in splitter.split(rows, groups=groups):
            splits.append((rows[train], rows[test]))
    return splits


class _Fold(NamedTuple):
    """All that the methods may see of one split. The test targets are not among it."""

    X: Any
    y: pd.Series
    keep: np.ndarray
    X_test: Any
    test_rows: Ints


def _predict_fold(
    methods: Mapping[str, Any], fold: _Fold, seed: int, is_standard: bool
) -> pd.DataFrame:
    """Fit each method to the training rows, and give a column of its test predictions."""
    models = {name: seeded_clone(method, seed) for name, method in methods.items()}
    with (
        # Our own parameters are valid, and a forest would check them again for each tree.
        config_context(skip_parameter_validation=is_standard),
        warnings.catch_warnings(action="ignore", category=SuspectRowWarning),
    ):
        for model in models.values():
            if has_fit_parameter(model, "keep"):
                model.fit(fold.X, fold.y, keep=fold.keep)
            else:
                model.fit(fold.X, fold.y)
    if is_standard:
        models[STUDENT] = student_network(models["Bayesian"], fold.X, seed)

    columns = {name: np.ravel(model.predict(fold.X_test)) for name, model in models.items()}
    if isinstance(models.get("Bayesian"), BayesianEnsembleRegressor):
        columns["low"], columns["high"] = models["Bayesian"].predict_interval(fold.X_test).T
    return pd.DataFrame(columns, index=fold.test_rows)
