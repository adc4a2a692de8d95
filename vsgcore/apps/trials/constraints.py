"""Linear constraints on the settings, and two ways to meet them: projection and enumeration."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.apps.trials.goals import Goal
from vsgcore.apps.trials.ranges import Range
from vsgcore.arrays import Floats

N_PROJECTIONS = 30  # rounds of moving settings onto each constraint in turn. Not tuned.
MAX_ENUMERATED = 10_000  # of more settings than this, a random sample is kept. Not tuned.
TOLERANCE = 1e-9  # for the rounding error of a sum, as a share of the size of its terms


class Constraint(NamedTuple):
    """Σ weight·setting is within the limits."""

    name: str
    weights: pd.Series
    limits: Goal

    @property
    def is_equation(self) -> bool:
        return self.limits.low == self.limits.high

    @property
    def is_mixture(self) -> bool:
        return self.is_equation and (self.weights == 1).all()

    def in_words(self) -> str:
        return self.limits.in_words(self.name)

    def met_by(self, rows: pd.DataFrame) -> pd.Series:
        terms = rows[self.weights.index].astype(float) * self.weights
        return self.limits.admits(terms.sum(axis=1), TOLERANCE * terms.abs().sum(axis=1))


def constant_sum(names: list[str], total: float) -> Constraint:
    return Constraint(" + ".join(names), pd.Series(1.0, names), Goal(low=total, high=total))


def _weight_matrix(constraints: Sequence[Constraint], names: list[str]) -> Floats:
    """Shape (constraints, settings)."""
    rows = [constraint.weights.reindex(names, fill_value=0) for constraint in constraints]
    return np.array(rows, float).reshape(len(constraints), len(names))


def _closed_limits(constraint: Constraint, ranges: Mapping[str, Range]) -> tuple[float, float]:
    """A strict limit moves inwards by the least that one step changes the sum."""
    step = min(abs(weight) * ranges[name].step for name, weight in constraint.weights.items())
    limits = constraint.limits
    return limits.low + step * limits.excludes_low, limits.high - step * limits.excludes_high


def project(X: Floats, ranges: Mapping[str, Range], constraints: Sequence[Constraint]) -> Floats:
    """Alternating projections: each setting takes its share of a sum's excess, if it has room."""
    low = np.array([own.low for own in ranges.values()])
    high = np.array([own.high for own in ranges.values()])
    can_move = np.array([own.is_free for own in ranges.values()])
    W = _weight_matrix(constraints, list(ranges))
    limits = [_closed_limits(constraint, ranges) for constraint in constraints]
    for _ in range(N_PROJECTIONS if len(constraints) > 1 else 1):
        for weights, (least, most) in zip(W, limits, strict=True):
            totals = X @ weights[:, None]
            excess = totals - totals.clip(least, most)
            room = np.where(excess * weights > 0, X - low, high - X) * can_move
            total_room = (room * abs(weights)).sum(axis=1, keepdims=True) + 1e-300
            X = (X - np.sign(weights) * room * (excess / total_room)).clip(low, high)
    return X


def _with_echelon_form(
    constraints: Sequence[Constraint], names: list[str]
) -> tuple[Floats, Floats, Floats]:
    """W, least and most, where least ≤ W·x ≤ most.

    The equations are added again in echelon form. Each then ends at a setting of its own, which
    the settings before it determine.
    """
    W = _weight_matrix(constraints, names)
    least = np.array([constraint.limits.low for constraint in constraints], float)
    most = np.array([constraint.limits.high for constraint in constraints], float)
    is_equation = least == most
    rotation, _ = np.linalg.qr(W[is_equation][:, ::-1])
    echelon = rotation.T @ W[is_equation]
    echelon[abs(echelon) < 1e-12 * abs(W).max(initial=0)] = 0  # what rounding left of a zero
    totals = rotation.T @ least[is_equation]
    return np.vstack([W, echelon]), np.r_[least, totals], np.r_[most, totals]


def _branches(counts: Floats, rng: np.random.Generator) -> tuple[np.ndarray, Floats]:
    """Row k has counts[k] branches. Returns each one's row, and its number within that row."""
    total = counts.sum()
    if total <= MAX_ENUMERATED:
        chosen = np.arange(total)
    else:
        chosen = np.unique(np.floor(total * rng.random(MAX_ENUMERATED)))
    starts = np.cumsum(counts) - counts
    rows = np.searchsorted(starts, chosen, side="right") - 1
    return rows, chosen - starts[rows]


def enumerate_grid(
    ranges: Mapping[str, Range], constraints: Sequence[Constraint], rng: np.random.Generator
) -> pd.DataFrame:
    """The points of the grid that meet the constraints: all of them, or a sample of very many.

    Breadth-first search with bounds propagation: a partial row branches into those values of the
    next setting that leave every constraint within reach of the settings after it.
    """
    # A sample should lose no rows to a constraint, so the constrained settings come first.
    tied = [name for constraint in constraints for name in constraint.weights.index]
    names = list(dict.fromkeys([*tied, *ranges]))
    W, least, most = _with_echelon_form(constraints, names)
    at_ends = np.array([W * [ranges[k].low for k in names], W * [ranges[k].high for k in names]])
    tolerance = TOLERANCE * abs(at_ends).max(axis=0).sum(axis=1)

    X = np.zeros((1, 0))
    for j, name in enumerate(names):
        so_far = X @ W[:, :j].T
        term_least = least - tolerance - so_far - at_ends.max(axis=0)[:, j + 1 :].sum(axis=1)
        term_most = most + tolerance - so_far - at_ends.min(axis=0)[:, j + 1 :].sum(axis=1)
        has_term = W[:, j] != 0
        bounds = np.array([term_least, term_most])[:, :, has_term] / W[has_term, j]
        low = bounds.min(axis=0).max(axis=1, initial=-np.inf)
        high = bounds.max(axis=0).min(axis=1, initial=np.inf)
        first, counts = ranges[name].indices_between(low, high)
        rows, offsets = _branches(counts, rng)
        X = np.column_stack([X[rows], ranges[name].at_indices(first[rows] + offsets)])

    points = pd.DataFrame(X, columns=names)[list(ranges)]
    for constraint in constraints:  # the bounds above take a strict limit for a closed one
        points = points[constraint.met_by(points)]
    return points
