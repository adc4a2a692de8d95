"""A result that is a word: a test that must be passed."""

import pandas as pd

from vsgcore.apps.reading.cells import as_text, folded
from vsgcore.apps.reading.words import has_no_value


def passed(column: pd.Series, level: str) -> pd.Series:
    """1 where the result has this level, 0 where it has another, and empty where it has none."""
    texts = column.dropna().map(as_text)
    texts = texts[[folded(text) == folded(level) or not has_no_value(text) for text in texts]]
    texts = texts.map(folded)
    is_level = texts == folded(level)
    if texts.nunique() > 1 and not is_level.any():
        known = ", ".join(map(as_text, column.dropna().unique()))
        raise ValueError(f"No row of {column.name!r} is {level!r}. It has: {known}.")
    return is_level.astype(float).reindex(column.index)
