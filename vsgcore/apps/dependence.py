"""What a table's values say of a column's role: a result depends on settings that do not."""

from itertools import takewhile

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from scipy import stats

from vsgcore.base import Scale
from vsgcore.table.coding import Coding
from vsgcore.table.layout import mixtures

FEW_LEVELS = 5  # a column that repeats at most this many values looks planned
MAX_ROWS = 300  # that are looked at
CHANCE = 0.01  # that a column which depends on nothing seems to
CLEARLY = 0.7  # of its variance. Trials that gather in one corner explain less of each other


def looks_planned(values: pd.Series) -> bool:
    few = min(FEW_LEVELS, values.count() / 2)
    return values.count() > 0 and (not is_numeric_dtype(values) or values.nunique() <= few)


def explained(table: pd.DataFrame, name: str) -> float:
    """The adjusted R² of this column on those to its left, or 0 if chance could give it.

    A part of a mixture follows from the others too, but is a setting.
    """
    rows = table.iloc[:: 1 + len(table) // MAX_ROWS].loc[:, :name].dropna()
    if looks_planned(rows[name]) or not 1 < rows.shape[1] < len(rows) - 1:
        return 0.0
    coded = Coding.of(rows).encode(rows)
    X, y = np.hsplit(Scale.to_standard(coded).apply(coded), [-1])
    weights, _, rank, _ = np.linalg.lstsq(X, y)
    left, spare = np.var(y - X @ weights) + 1e-12, len(y) - rank - 1
    if not stats.f.sf((1 / left - 1) * spare / max(rank, 1), rank, spare) < CHANCE:
        return 0.0
    is_part = any(name in names for names, _ in mixtures(rows.select_dtypes("number")))
    return 0.0 if is_part else 1 - left * (len(y) - 1) / spare


def likely_results(table: pd.DataFrame) -> list[str]:
    """The last columns, after two or more that are crossed, or are unrelated and explain them."""
    factors = list(takewhile(lambda name: looks_planned(table[name]), table))
    counts = [table[name].value_counts().sort_index().tolist() for name in factors]
    is_balanced = len(factors) > 1 and all(count == count[::-1] for count in counts)
    if is_balanced and np.allclose(table[factors].rank().corr(), np.eye(len(factors))):
        return list(table)[len(factors) :]
    n_free = len(list(takewhile(lambda name: not explained(table, name), table)))
    last = list(table)[n_free:]
    return last if n_free > 1 and all(explained(table, k) > CLEARLY for k in last) else []
