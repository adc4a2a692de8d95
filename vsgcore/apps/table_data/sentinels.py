"""Codes such as -999, which instruments and old programs write for "no value"."""

import re

import pandas as pd

_CODE = re.compile(r"-9{2,}(\.9+)?|9{3,}(\.9+)?")  # 99 is too often a real percentage
# A code lies further from the other values than this many times their range. A convention;
# `python -m benchmarks.questions` shows where it applies.
MIN_GAP = 2
MIN_OTHERS = 3  # distinct values, to have a range at all


def sentinels_in(column: pd.Series) -> pd.Series:
    """The cells that are all nines, and either far from the others or the only negative ones."""
    values = column.dropna().astype(float)
    codes = [value for value in values.unique() if _CODE.fullmatch(f"{value:.15g}")]
    nines = values[values.isin(codes)]
    others = values.drop(nines.index)
    if others.nunique() < MIN_OTHERS:
        return nines.head(0)
    gap = MIN_GAP * (others.max() - others.min())
    is_far = ~nines.between(others.min() - gap, others.max() + gap)
    has_wrong_sign = (nines < 0) & (others.min() >= 0)
    return nines[is_far | has_wrong_sign]
