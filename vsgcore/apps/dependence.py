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
CHANCE = 0.05  # that a column which depends on nothing seems to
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


def follows(table: pd.DataFrame, name: str) -> bool:
    """Whether the columns on its left predict this one, along any smooth surface."""
    rows = _up_to(table, name)
    if (Z := _standardised(rows)) is None or _ends_a_mixture(rows):
        return False
    errors = fit_process(Z[:, :-1], Z[:, -1]).leave_one_out()[0] - Z[:, -1]
    return bool(1 - np.mean(errors**2) > SOMEWHAT)


def _explained(table: pd.DataFrame, name: str) -> float:
    """The adjusted R² of this column on those to its left, or 0 if chance could give it."""
    rows = _up_to(table, name)
    if (Z := _standardised(rows)) is None:
        return 0.0
    weights, _, rank, _ = np.linalg.lstsq(Z[:, :-1], Z[:, -1])
    left, spare = np.var(Z[:, -1] - Z[:, :-1] @ weights) + 1e-12, len(Z) - rank - 1
    chance = stats.f.sf((1 / left - 1) * spare / max(rank, 1), rank, spare)
    if chance < CHANCE and not _ends_a_mixture(rows):
        return 1 - left * (len(Z) - 1) / spare
    return 0.0


def likely_results(table: pd.DataFrame) -> list[str]:
    """The last columns, after two or more that are crossed, or are unrelated and explain them."""
    factors = list(takewhile(lambda name: looks_planned(table[name]), table))
    counts = [table[name].value_counts().sort_index().tolist() for name in factors]
    is_balanced = len(factors) > 1 and all(count == count[::-1] for count in counts)
    if is_balanced and np.allclose(table[factors].rank().corr(), np.eye(len(factors))):
        return list(table)[len(factors) :]
    n_free = len(list(takewhile(lambda name: not _explained(table, name), table)))
    last = list(table)[n_free:]
    return last if n_free > 1 and all(_explained(table, k) > CLEARLY for k in last) else []
