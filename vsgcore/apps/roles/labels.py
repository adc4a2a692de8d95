"""Whole numbers that only name something: a row, a batch or a category. They have no slope."""

import pandas as pd
from pandas.api.types import is_numeric_dtype

from vsgcore.apps.roles import names
from vsgcore.apps.roles.dependence import MAX_FACTOR_LEVELS

# Conventions, not tuned. `python -m benchmarks.questions` shows where they apply.
MIN_DENSITY = 0.8  # of the numbers in a count, after some rows have been deleted
MIN_COUNT = 5  # a shorter count needs a name to tell it from a setting


def are_row_numbers(values: pd.Series, is_first: bool) -> bool:
    name = str(values.name)
    if values.empty:
        return names.is_label(name)
    if not _are_whole(values) or _are_repeated(values) or names.is_amount(name):
        return False
    numbers = values.dropna()
    is_rising = numbers.is_monotonic_increasing
    if names.is_label(name):
        return is_rising or are_dense(numbers) or names.is_identifier(name)
    is_count = numbers.is_unique and len(numbers) >= MIN_COUNT and _counts_up(numbers)
    # Shuffled, and further right, a count is as likely a rank or a side of a Latin hypercube.
    return is_count and (is_rising or is_first)


def are_unit_labels(values: pd.Series) -> bool:
    """Whether the numbers say which batch, subject or run a row belongs to."""
    name = str(values.name)
    if names.is_experimental_unit(name):
        return _are_codes(values)
    return names.is_label(name) and _look_like_groups(values)


def are_category_codes(values: pd.Series) -> bool:
    """Whether they say which treatment or machine it had. With two, a slope does no harm."""
    if not names.is_category(str(values.name)):
        return False
    return _are_codes(values) and _counts_up(values) and values.nunique() > 2


def may_be_labels(values: pd.Series) -> bool:
    """Whether they look like groups, more than a factor has levels, and the name is no help."""
    if names.is_amount(str(values.name)) or not _look_like_groups(values):
        return False
    has_no_gaps = values.nunique() == values.max()
    return has_no_gaps and values.nunique() > MAX_FACTOR_LEVELS


def are_dense(values: pd.Series) -> bool:
    """Whether most whole numbers from the lowest to the highest occur."""
    n_possible = float(values.max()) - float(values.min()) + 1
    return values.nunique() >= MIN_DENSITY * n_possible


def _counts_up(values: pd.Series) -> bool:
    """Whether the numbers run from 0 or 1, or from 101 or the like, with few gaps, in any order."""
    first = float(values.min())
    starts_a_count = first == 0 or (first > 0 and first % 100 == 1)
    return starts_a_count and are_dense(values)


def _are_whole(values: pd.Series) -> bool:
    return is_numeric_dtype(values) and (values.dropna() % 1 == 0).all()


def _are_repeated(values: pd.Series) -> bool:
    """Whether a value has two rows or more, on average. It may be written in only the first."""
    n_rows = len(values.loc[: values.last_valid_index()])
    return values.nunique() <= n_rows / 2


def _are_codes(values: pd.Series) -> bool:
    return _are_whole(values) and values.nunique() > 1 and _are_repeated(values)


def _look_like_groups(values: pd.Series) -> bool:
    """Codes from 1, which come equally often or in one stretch of rows each."""
    if not (_are_codes(values) and values.min() == 1 and are_dense(values)):
        return False
    is_balanced = values.value_counts().nunique() == 1
    return is_balanced or values.dropna().is_monotonic_increasing
