"""Do the inputs matter at all? Cross-validation asks more than that of a designed experiment."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import cdist

from vsgcore.arrays import Floats, Ints
from vsgcore.base import Scale, one_thread
from vsgcore.table.layout import near_copies, settings

SURE = 0.01  # the chance below which we say that they do
N_SHUFFLES = 4999
MAX_POINTS, MAX_ALONE = 200, 50  # rows tested, and inputs whose own curves are tried
SKEWED = 1.0  # a target with more skew than this is tested by its ranks
SIGNALS = np.array([0.3, 3, 30, 300])  # variances of a pattern, over that of the noise
MAX_LEVELS, SPARE_POINTS = 5, 3  # of an input in a design; points beyond a quadratic's terms


class Evidence(NamedTuple):
    chance: float  # of so clear a pattern, if the inputs did nothing
    by_repeats: bool  # judged against the scatter of repeats; otherwise by shuffling
    n_points: int

    @property
    def sure(self) -> bool:
        return self.chance < SURE


def _families(Z: Floats) -> list[list[Floats]]:
    """Kernels: of polynomials and, unless the inputs have planned levels, of freer curves."""
    d = Z.shape[1]
    linear = Z @ Z.T / d
    families = [[linear], [linear + linear**2]]
    if _levels(Z).max() > MAX_LEVELS:
        squares = cdist(Z, Z, "sqeuclidean") / d
        families.append([np.exp(-squares * rate) for rate in (0.5, 4)])
        families.append([np.exp(-((z - z[:, None]) ** 2) / 2) for z in Z.T[:MAX_ALONE]])
    return families


def _levels(points: Floats) -> Ints:
    return np.array([len(np.unique(column)) for column in points.T])


def _scores(kernel: Floats, targets: Floats) -> Floats:
    """Twice the log marginal likelihood of a Gaussian process, for each standardised target."""
    n = len(kernel)
    centring = np.eye(n) - 1 / n
    sizes, shapes = np.linalg.eigh(centring @ kernel @ centring)
    kept = sizes > 1e-6
    variances = 1 + np.outer(sizes[kept], SIGNALS)
    unexplained = n - (targets @ shapes[:, kept]) ** 2 @ (1 - 1 / variances)
    return (-(n - 1) * np.log(unexplained) - np.log(variances).sum(axis=0)).max(axis=1)


def by_shuffling(X: Floats, y: Floats, rng: np.random.Generator) -> float:
    """The share of shuffled targets that stand out, in any family, as far as the real one."""
    n, places = len(y), []
    orders = np.vstack([np.arange(n), rng.permuted(np.tile(np.arange(n), (N_SHUFFLES, 1)), axis=1)])
    values = stats.rankdata(y) if abs(stats.skew(y)) > SKEWED else y
    targets = stats.zscore(values)[orders]
    for family in _families(Scale.to_standard(X).apply(X)):
        scores = np.max([_scores(kernel, targets) for kernel in family], axis=0)
        places.append(stats.rankdata(-scores.round(6), "max"))
    best = np.min(places, axis=0)
    return float(np.mean(best <= best[0]))


def _is_small_design(points: Floats) -> bool:
    """A few levels of each input, in so few settings that a quadratic nearly fits any result."""
    levels = _levels(points)
    d = np.linalg.matrix_rank(Scale.to_standard(points).apply(points), tol=1e-2)
    n_terms = 1 + d + d * (d - 1) / 2 + min(np.sum(levels > 2), d)
    is_planned = levels.max() <= (MAX_LEVELS + 1 if d == 1 else min(MAX_LEVELS, len(points) - 1))
    return bool(is_planned and len(points) <= n_terms + SPARE_POINTS)


@one_thread()
def inputs_matter(X: Floats, y: Floats, groups: pd.Series | None, seed: int) -> Evidence:
    """Related rows count once, by their mean. Only a small design leans on its repeats."""
    units: Ints = near_copies(X) if groups is None else pd.factorize(groups)[0]
    means = pd.DataFrame(np.c_[X, y]).groupby(units).mean().to_numpy()
    rows, targets = (X, y) if groups is None else (means[:, :-1], means[:, -1])
    own, points = settings(rows), np.unique(rows, axis=0)
    if len(rows) >= len(points) + 2 and len(points) > 1 and _is_small_design(points):
        chance = stats.f_oneway(*(targets[own == k] for k in range(len(points)))).pvalue
        return Evidence(float(chance), True, len(points))
    rng = np.random.default_rng(seed)
    some = means[rng.permutation(len(means))[:MAX_POINTS]]
    chance = by_shuffling(some[:, :-1], some[:, -1], rng) if np.ptp(some[:, -1]) else 1.0
    return Evidence(chance, False, len(means))
