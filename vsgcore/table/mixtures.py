"""Mixtures: columns whose sum is the same in every row, as the shares of a recipe are."""

from typing import NamedTuple

import numpy as np
import pandas as pd

# A row may miss the total by this share of it: three components rounded to 0.33 make 0.99.
SUM_TOLERANCE = 0.015
# Rounding can explain a variance below this, in standardised columns. Not tuned.
NEGLIGIBLE_VARIANCE = 0.01
# The coefficients of a plain sum may differ from each other by this share. Not tuned.
COEFFICIENT_TOLERANCE = 0.1


class Mixture(NamedTuple):
    """The names of the components, and what they sum to."""

    names: list[str]
    total: float

    def is_violated(self, rows: pd.DataFrame) -> pd.Series:
        """Whether each row misses the total by more than rounding can explain."""
        excess = rows[self.names].sum(axis=1) - self.total
        return excess.abs() > SUM_TOLERANCE * self.total


def find_mixtures(numbers: pd.DataFrame) -> list[Mixture]:
    """Disjoint sets of non-negative columns with a constant sum.

    A constant sum is a direction without variance, so it lies in the null space of the correlation
    matrix. Projecting a column onto that space gives the coefficients of the linear constraint
    that the column takes part in. In a mixture they are equal.
    """
    can_be_component = (numbers.min() >= 0) & (numbers.nunique() > 1)
    numbers = numbers.loc[:, can_be_component]
    # With no more distinct rows than columns, there is a null space whatever the data are.
    if numbers.empty or len(numbers.drop_duplicates()) <= numbers.shape[1]:
        return []

    variances, axes = np.linalg.eigh(numbers.corr())
    null_space = axes[:, variances < NEGLIGIBLE_VARIANCE]
    projections = null_space @ null_space.T

    mixtures: list[Mixture] = []
    taken: set[str] = set()
    for j, projection in enumerate(projections):
        is_constrained = projection[j] > NEGLIGIBLE_VARIANCE
        if not is_constrained:
            continue
        coefficients = projection / numbers.std()  # in the columns' own units
        own = coefficients.iloc[j]
        is_equal = (coefficients - own).abs() < COEFFICIENT_TOLERANCE * own
        names = list(numbers.columns[is_equal])
        if len(names) < 2 or taken.intersection(names):
            continue
        total = numbers[names].sum(axis=1).median()
        mixture = Mixture(names, float(f"{total:.6g}"))  # 100, and not 99.99999999999999
        if not mixture.is_violated(numbers).any():
            mixtures.append(mixture)
            taken.update(names)
    return mixtures


def _largest_remainder(shares: pd.DataFrame, total: int) -> pd.DataFrame:
    """Whole numbers with this total in each row: round down, then raise the largest remainders."""
    floors = np.floor(shares + 1e-9)  # 2.9999999999 is 3
    shortfall = total - floors.sum(axis=1)
    ranks = (shares - floors).rank(axis=1, method="first", ascending=False)
    return floors + ranks.le(shortfall, axis=0)


def round_to_steps(rows: pd.DataFrame, steps: pd.Series, mixtures: list[Mixture]) -> pd.DataFrame:
    """Round each column that `steps` names to a multiple of its step.

    A mixture keeps its total, if all its components have the same step.
    """
    in_steps = rows[steps.index] / steps
    counts = in_steps.round()
    for names, total in mixtures:
        if set(names) <= set(steps.index) and steps[names].nunique() == 1:
            n_steps = round(total / steps[names[0]])
            counts[names] = _largest_remainder(in_steps[names], n_steps)
    # Each step as a fraction, because 3 / 10 is 0.3 and 3 * 0.1 is 0.30000000000000004.
    numerators = steps.clip(lower=1)
    denominators = (1 / steps).round().clip(lower=1)
    rounded = counts * numerators / denominators
    return rows.assign(**rounded)
