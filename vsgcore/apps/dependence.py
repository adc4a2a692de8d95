"""What a table's values say of a column's role: a result depends on settings that do not."""

from itertools import takewhile

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from scipy import stats

from vsgcore.table.coding import Coding
from vsgcore.table.layout import mixtures

FEW_LEVELS = 5  # a column that repeats at most this many values looks planned
CHANCE = 0.01  # that a column which depends on nothing seems to
CLEARLY = 0.7  # of its variance. Trials that gather in one corner explain less of each other


def looks_planned(values: pd.Series) -> bool:
    few = min(FEW_LEVELS, values.count() / 2)
    return values.count() > 0 and (not is_numeric_dtype(values) or values.nunique() <= few)


def explained(table: pd.DataFrame, name: str) -> float:
    """The adjusted R² of this column on those to its left, or 0 if chance could give it."""
    rows = table.loc[:, :name].dropna()
    parts = [part for names, _ in mixtures(rows.select_dtypes("number")) for part in names]
    if name in parts or looks_planned(table[name]) or len(rows) <= rows.shape[1] + 1:
        return 0.0
    X, y = np.hsplit(np.c_[np.ones(len(rows)), Coding.of(rows).encode(rows)], [-1])
    weights, _, rank, _ = np.linalg.lstsq(X, y)
    left, spare = np.var(y - X @ weights) / (y.var() or 1) + 1e-12, len(y) - rank
    chance = stats.f.sf((1 / left - 1) * spare / max(rank - 1, 1), rank - 1, spare)
    return 1 - left * (len(y) - 1) / spare if chance < CHANCE else 0.0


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
