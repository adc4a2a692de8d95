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

FEW_LEVELS = 5  # a column that repeats at most this many values looks planned
MAX_ROWS = 300  # that are looked at
ALPHA = 0.05  # the level of the F test
SOMEWHAT, CLEARLY = 0.3, 0.8  # of its variance. Settings that gather in a corner stay under 0.8


def looks_planned(values: pd.Series) -> bool:
    few = min(FEW_LEVELS, values.count() / 2)
    return values.count() > 0 and (not is_numeric_dtype(values) or values.nunique() <= few)


def _up_to(table: pd.DataFrame, name: str) -> pd.DataFrame:
    return table.iloc[:: 1 + len(table) // MAX_ROWS].loc[:, :name].dropna()


def _standardised(rows: pd.DataFrame) -> Floats | None:
    """None if the last column cannot be tested against the others."""
    if looks_planned(rows.iloc[:, -1]) or not 1 < rows.shape[1] < len(rows) - 1:
        return None
    coded = Coding.of(rows).encode(rows)
    return Scale.to_standard(coded).apply(coded)


def _ends_a_mixture(rows: pd.DataFrame) -> bool:
    """Its last part follows from the others, but is a setting."""
    mixtures = find_mixtures(rows.select_dtypes("number"))
    return any(rows.columns[-1] in names for names, _ in mixtures)


def _smooth_r2(table: pd.DataFrame, name: str) -> float:
    """The leave-one-out R² of a Gaussian process for this column, on those to its left."""
    rows = _up_to(table, name)
    Z = _standardised(rows)
    if Z is None or _ends_a_mixture(rows):
        return 0.0
    predicted, _ = fit_process(Z[:, :-1], Z[:, -1]).leave_one_out()
    return float(1 - np.mean((predicted - Z[:, -1]) ** 2))


def _linear_r2(table: pd.DataFrame, name: str) -> float:
    """The adjusted R² of this column on those to its left, or 0 if it is not significant."""
    rows = _up_to(table, name)
    Z = _standardised(rows)
    if Z is None:
        return 0.0
    X, y = Z[:, :-1], Z[:, -1]
    weights, _, rank, _ = np.linalg.lstsq(X, y)
    unexplained = np.var(y - X @ weights) + 1e-12  # y has variance 1
    df = len(y) - rank - 1
    F = (1 / unexplained - 1) * df / max(rank, 1)
    if stats.f.sf(F, rank, df) < ALPHA and not _ends_a_mixture(rows):
        return 1 - unexplained * (len(y) - 1) / df
    return 0.0


def follows(table: pd.DataFrame, name: str) -> bool:
    """Whether the columns on its left predict this one somewhat, along any smooth surface."""
    return _smooth_r2(table, name) > SOMEWHAT


def _follows_clearly(table: pd.DataFrame, name: str) -> bool:
    return _linear_r2(table, name) > CLEARLY or _smooth_r2(table, name) > CLEARLY


def _is_balanced_design(factors: pd.DataFrame) -> bool:
    """Whether two or more factors are crossed, each with levels that are used symmetrically."""
    counts = [values.value_counts().sort_index().tolist() for _, values in factors.items()]
    if len(counts) < 2 or any(count != count[::-1] for count in counts):
        return False
    return np.allclose(factors.rank().corr(), np.eye(len(counts)))


def likely_results(table: pd.DataFrame) -> list[str]:
    """The last columns, after two or more that are crossed, or are unrelated and predict them."""
    names = list(table)
    factors = list(takewhile(lambda name: looks_planned(table[name]), names))
    if _is_balanced_design(table[factors]):
        return names[len(factors) :]
    n_unrelated = len(list(takewhile(lambda name: not _linear_r2(table, name), names)))
    if n_unrelated < 2:
        return []
    # A result with a peak in the middle is linearly unrelated too, so the search goes on into them.
    last = list(takewhile(lambda name: _follows_clearly(table, name), reversed(names[2:])))
    return last[::-1] if len(names) - len(last) <= n_unrelated else []
