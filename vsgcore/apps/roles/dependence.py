"""What a table's values say of a column's role: a result depends on settings that do not."""

from itertools import takewhile

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from scipy import stats

from vsgcore.arrays import Floats
from vsgcore.bayes.gaussian_process import fit_process
from vsgcore.scaling import Scale
from vsgcore.table.coding import Coding
from vsgcore.table.mixtures import find_mixtures
from vsgcore.table.replicates import near_replicate_groups

MAX_FACTOR_LEVELS = 5  # a central composite design has five
MAX_ROWS = 300  # about so many are looked at, for speed
ALPHA = 0.05  # the customary level, for the F test
# The R² from which a column is somewhat, or clearly, predicted. Both were set by trial: in the
# tests, settings that gather in a corner of their range stay under the second.
MIN_WEAK_R2 = 0.3
MIN_CLEAR_R2 = 0.8


def looks_planned(values: pd.Series) -> bool:
    """Whether the column is a category, or repeats a few levels as a design's factor does."""
    if values.count() == 0:
        return False
    has_few_levels = values.nunique() <= min(MAX_FACTOR_LEVELS, values.count() / 2)
    return has_few_levels or not is_numeric_dtype(values)


def is_somewhat_predicted(table: pd.DataFrame, name: str) -> bool:
    """By the columns on its left, along any smooth surface."""
    return _smooth_r2(table, name) > MIN_WEAK_R2


def likely_results(table: pd.DataFrame) -> list[str]:
    """The last columns, after two or more that are crossed, or are unrelated and predict them."""
    names = list(table)
    factors = list(takewhile(lambda name: looks_planned(table[name]), names))
    if _is_balanced_design(table[factors]):
        return names[len(factors) :]

    n_unrelated = len(list(takewhile(lambda name: _linear_r2(table, name) == 0, names)))
    if n_unrelated < 2:
        return []
    # A result with a peak in the middle is linearly unrelated too, so the search goes on into them.
    n_settings = len(names)
    while n_settings > 2 and _is_clearly_predicted(table, names[n_settings - 1]):
        n_settings -= 1
    return names[n_settings:] if n_settings <= n_unrelated else []


def _is_balanced_design(factors: pd.DataFrame) -> bool:
    """Whether two or more factors are crossed, each with levels that are used symmetrically."""
    if factors.shape[1] < 2:
        return False
    for _, values in factors.items():
        counts = values.value_counts().sort_index().tolist()
        if counts != counts[::-1]:
            return False
    return np.allclose(factors.rank().corr(), np.eye(factors.shape[1]))


def _is_clearly_predicted(table: pd.DataFrame, name: str) -> bool:
    return _linear_r2(table, name) > MIN_CLEAR_R2 or _smooth_r2(table, name) > MIN_CLEAR_R2


def _regression_on_the_left(table: pd.DataFrame, name: str) -> tuple[Floats, Floats] | None:
    """The columns left of this one, and itself, standardized. None if a fit would say nothing."""
    rows = table.iloc[:: 1 + len(table) // MAX_ROWS].loc[:, :name].dropna()
    n_rows, n_columns = rows.shape
    if n_columns < 2 or n_rows < n_columns + 2 or looks_planned(rows[name]):
        return None
    # The last part of a mixture follows from the others, but is a setting.
    if any(name in mixture.names for mixture in find_mixtures(rows.select_dtypes("number"))):
        return None
    coded = Coding.of(rows).encode(rows)
    standardized = Scale.to_standard(coded).apply(coded)
    return standardized[:, :-1], standardized[:, -1]


def _smooth_r2(table: pd.DataFrame, name: str) -> float:
    """The leave-one-out R² of a Gaussian process for this column, on those to its left."""
    regression = _regression_on_the_left(table, name)
    if regression is None:
        return 0.0
    X, y = regression
    # A row that is left out is predicted perfectly by its replicate, so only one of them stays.
    _, distinct = np.unique(near_replicate_groups(np.column_stack([X, y])), return_index=True)
    rows = np.sort(distinct)
    predicted, _ = fit_process(X[rows], y[rows]).leave_one_out()
    return float(1 - np.mean((predicted - y[rows]) ** 2))  # y has variance 1


def _linear_r2(table: pd.DataFrame, name: str) -> float:
    """The adjusted R² of this column on those to its left, or 0 if it is not significant."""
    regression = _regression_on_the_left(table, name)
    if regression is None:
        return 0.0
    X, y = regression
    coefficients, _, rank, _ = np.linalg.lstsq(X, y)
    unexplained = np.var(y - X @ coefficients) + 1e-12  # y has variance 1
    residual_df = len(y) - rank - 1
    F = (1 / unexplained - 1) * residual_df / max(rank, 1)
    if stats.f.sf(F, rank, residual_df) < ALPHA:
        return 1 - unexplained * (len(y) - 1) / residual_df
    return 0.0
