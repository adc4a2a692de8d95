"""How a table's rows lie among the inputs: near copies, constant sums, and what is far away."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage, to_tree
from scipy.spatial.distance import cdist
from sklearn.covariance import ledoit_wolf

from vsgcore.arrays import Floats, Ints
from vsgcore.scaling import Scale

COPY = 0.15  # near copies are within this many standard deviations, as a mean over the inputs
APART = 3  # and the next row is this many times as far
MOST_COPIES = 8  # distinct rows in one set, or a fifth of all if that is more
MAX_ROWS = 2000  # compared with each other
SUM_TOLERANCE = 0.015  # of a constant sum: three parts of 0.33 make 0.99
FLAT = 0.01  # a variance, of standardised inputs, that rounding can explain
MOST_DIGITS = 6  # of a range; values that a program wrote have no precision of their own
FAR = 1.5  # times the gap that nine in ten measured rows have to their nearest neighbour


def settings(X: Floats) -> Ints:
    """A number for each row, which rows with identical inputs share."""
    return np.unique(X + 0.0, axis=0, return_inverse=True)[1].ravel()  # + 0.0 turns -0.0 to 0.0


def near_copies(X: Floats) -> Ints:
    """A number for each row, which it shares with rows much nearer to it than any others are."""
    own = settings(X)
    points = Scale.to_standard(X).apply(X)[np.unique(own, return_index=True)[1]]
    if not 3 < len(points) <= MAX_ROWS:
        return own
    labels, root = np.arange(len(points)), to_tree(linkage(points / np.sqrt(X.shape[1])))
    waiting = [root]
    while waiting:
        parent = waiting.pop()
        for node in (parent.left, parent.right):
            is_tight = node.dist <= min(COPY, parent.dist / APART)
            if is_tight and node.count <= max(MOST_COPIES, len(points) / 5):
                labels[node.pre_order()] = min(node.pre_order())
            elif not node.is_leaf():
                waiting.append(node)
    return pd.factorize(labels[own])[0]


class Mixture(NamedTuple):
    names: list[str]
    total: float

    def broken_by(self, rows: pd.DataFrame) -> pd.Series:
        return (rows[self.names].sum(axis=1) - self.total).abs() > SUM_TOLERANCE * self.total

    def refilled(self, rows: pd.DataFrame, parts: list[str], floor: Any = 0) -> pd.DataFrame:
        """These parts restore the sum, in proportion to what they have above their floor."""
        spare = rows[parts] - floor + 1e-12 * self.total  # with none, they share alike
        missing = self.total - rows[self.names].sum(axis=1)
        added = spare.mul(missing / spare.sum(axis=1), axis=0)
        decimals = 9 - int(np.log10(self.total))
        return rows.assign(**(rows[parts] + added).round(decimals))


def last_place(values: Floats, span: float) -> float:
    """The last decimal place that these values use."""
    finest = int(np.floor(np.log10(span or 1))) - MOST_DIGITS
    for step in 10.0 ** np.arange(0, finest, -1):
        slack = 1e-6 * min(step, span or step) + 1e-15 * abs(values)
        if (abs((values / step).round() * step - values) <= slack).all():
            return step
    return 10.0**finest


def rounded(rows: pd.DataFrame, steps: pd.Series, found: list[Mixture]) -> pd.DataFrame:
    """These columns in whole `steps`. The largest remainders keep a mixture's sum."""
    units = rows[steps.index] / steps
    whole = units.round()
    for names, total in (m for m in found if set(m.names) <= set(steps.index)):
        if steps[names].nunique() == 1:
            floor = np.floor(units[names] + 1e-9)
            spare = round(total / steps[names[0]]) - floor.sum(axis=1)
            places = (units[names] - floor).rank(axis=1, method="first", ascending=False)
            whole[names] = floor + places.le(spare, axis=0)
    # Dividing by 10 gives 0.3, where multiplying by 0.1 would not.
    return rows.assign(**whole * steps.clip(lower=1) / (1 / steps).round().clip(lower=1))


def mixtures(numbers: pd.DataFrame) -> list[Mixture]:
    """Sets of columns with one sum in every row: directions without variance, of equal weights."""
    numbers = numbers.loc[:, (numbers.min() >= 0) & (numbers.nunique() > 1)]
    if len(numbers.drop_duplicates()) <= numbers.shape[1] or numbers.empty:
        return []
    variances, axes = np.linalg.eigh(numbers.corr())
    flat = axes[:, variances < FLAT]
    found: list[Mixture] = []
    for j, projection in enumerate(flat @ flat.T):
        weights = projection / numbers.std()
        names = list(numbers.columns[(weights - weights.iloc[j]).abs() < 0.1 * weights.iloc[j]])
        mixture = Mixture(names, float(f"{numbers[names].sum(axis=1).median():.6g}"))
        is_new = len(names) > 1 and not any(set(names) & set(other.names) for other in found)
        if is_new and projection[j] > FLAT and not mixture.broken_by(numbers).any():
            found.append(mixture)
    return found


def far_from(X: Floats, new: Floats) -> np.ndarray:
    """Whether each new row is much farther from every row of X than those are from each other.

    Distances allow for correlation, so an unseen combination of usual values counts as far.
    """
    scale = Scale.to_standard(X)
    points = scale.apply(X)[np.unique(near_copies(X), return_index=True)[1]]
    points = points[:: 1 + len(points) // MAX_ROWS]
    variances, axes = np.linalg.eigh(ledoit_wolf(points)[0])
    whiten = axes / np.sqrt(variances.clip(1e-3))
    points = points @ whiten
    gaps = np.sort(cdist(points, points))[:, 1]
    parts = np.array_split(scale.apply(new) @ whiten, 1 + len(new) // MAX_ROWS)
    nearest = np.concatenate([cdist(part, points).min(axis=1) for part in parts])
    # One input alone has no unseen combinations, and half a standard deviation is never far.
    return (nearest > max(FAR * np.quantile(gaps, 0.9), 0.5)) & (X.shape[1] > 1)
