"""The paper's Figure 2: the kernel width σ, the density p̂, the choice of K and the multiplier M.

The functions take the sets D_i of all networks at once, as an array (sets, rows, inputs).
Two loops are compiled: with `cdist` and `np.exp`, DVSG at the paper's size takes 1.4 times as long.
The tests named here are in tests/networks/test_virtual.py.
"""

from bisect import bisect_left
from functools import cache

import numpy as np
from scipy.stats import rankdata

from vsgcore.arrays import Floats
from vsgcore.compiled.jit import kernel, kernel_inline
from vsgcore.compiled.lanes import (
    WIDTH,
    LaneArray,
    Lanes,
    as_lanes,
    from_lanes,
    lane_floats,
    to_lanes,
)
from vsgcore.compiled.numerics import exp_of_minus

MIN_BANDWIDTH = 1e-30  # a bootstrap repeats rows, which can make σ zero
MAX_LOG_DENSITY = 600  # a σ near zero would then overflow p̂
DECIMALS = 9  # the last bits of exp differ between processors, so densities are rounded
DISTANCES_AT_ONCE = 2**15  # held and sorted together, so that memory stays small


def bandwidths(sets: Floats) -> Floats:
    """σ[i, K] = (1/nK) Σ_j Σ_{v in Knn(x_ij)} |x_ij - x_iv|², for each set i and K from 0 to n - 1.

    That is the mean *squared* distance to the K nearest neighbours, as printed.
    """
    n_sets, n, _ = sets.shape
    to_kth = np.empty((n_sets, n))  # the mean squared distance to the Kth neighbour
    batch_size = 1 + DISTANCES_AT_ONCE // n**2
    for first in range(0, n_sets, batch_size):
        batch = slice(first, first + batch_size)
        distances = _squared_distances(np.ascontiguousarray(sets[batch]))
        to_kth[batch] = np.sort(distances).mean(axis=1)
    K = np.arange(n).clip(min=1)  # neighbour 0 is the row itself, and adds nothing to the sum
    return np.maximum(np.cumsum(to_kth, axis=1) / K, MIN_BANDWIDTH)


def log_density(sets: Floats, sigma: Floats) -> Floats:
    """ln p̂ at each row of each set, given one σ for each set."""
    _, n, d = sets.shape
    sums = _gaussian_sums(np.ascontiguousarray(sets), np.ascontiguousarray(sigma))
    log_normaliser = d * np.log(np.sqrt(2 * np.pi) * sigma)  # ln((2π)^(d/2) σ^d)
    return np.log(sums / n) - log_normaliser[:, np.newaxis]


def kernel_density(sets: Floats, sigma: Floats) -> Floats:
    """p̂(x_ij) = Σ_q exp(-|x_ij - x_iq|²/2σ²) / (n (2π)^(d/2) σ^d), at each row of each set."""
    return np.exp(np.minimum(log_density(sets, sigma), MAX_LOG_DENSITY))


def paper_density(sets: Floats, k: int | None = None) -> tuple[Floats, int]:
    """Step 2 of Figure 2: p̂ at each row of each set, and the K used.

    Unless it is given, K is the smallest with (1/L) Σ_i max_j p̂(x_ij) ≤ 1, or else n - 1. The
    figure prints "the maximum", but the peak falls as K grows, so that would always be n - 1, and
    the text asks for a narrow kernel.
    """
    n = sets.shape[1]
    sigmas = bandwidths(sets)

    @cache  # the search has usually tried the K that it returns
    def density(k: int) -> Floats:
        return kernel_density(sets, sigmas[:, k])

    def mean_peak_is_at_most_one(k: int) -> bool:
        return bool(density(k).max(axis=1).mean() <= 1)

    if k is None:  # since the peak falls, bisection finds the smallest
        k = 1 + bisect_left(range(1, n - 1), True, key=mean_peak_is_at_most_one)
    k = min(k, n - 1)  # a set of one row has no neighbour
    return density(k), k


def density_rank(sets: Floats, k: int | None = None) -> tuple[Floats, int]:
    """Not in the paper: each row's rank by density in its set, from 0 to 1, and the K used.

    p̂ depends on the units, and fades to zero with many inputs. Its rank does neither.
    """
    n = sets.shape[1]
    if k is None:
        k = round(n**0.5)  # the usual rule of thumb
    k = min(k, n - 1)
    # The paper takes a squared distance for σ. Its root is a distance, as a width should be.
    sigma = np.sqrt(bandwidths(sets)[:, k])
    density = log_density(sets, sigma).round(DECIMALS)  # equal densities stay tied
    return (rankdata(density, axis=1) - 0.5) / n, k


def multipliers(density: Floats, spread: float) -> Floats:
    """Step 3 of Figure 2: M = 1 + S - 2S·p̂, kept between 1 - S and 1 + S."""
    M = 1 + spread - 2 * spread * density.round(DECIMALS)
    return np.clip(M, 1 - spread, 1 + spread)


@kernel
def _squared_distances(sets: Floats) -> Floats:
    """Equals `cdist(rows, rows, "sqeuclidean")` for each set: `test_bandwidths_match_scipy`."""
    n_sets, n, _ = sets.shape
    distances = np.zeros((n_sets, n, n))
    for i in range(n_sets):
        rows = sets[i]
        for j in range(n):
            for q in range(j):
                distances[i, j, q] = _squared_distance(rows, j, q)
                distances[i, q, j] = distances[i, j, q]
    return distances


@kernel
def _gaussian_sums(sets: Floats, sigma: Floats) -> Floats:
    """Σ_q exp(-|x_ij - x_iq|²/2σ²) for each i and j: `test_density_matches_scikit_learn`.

    Each lane holds one set.
    """
    n_sets, n, d = sets.shape
    result = np.empty((n_sets, n))
    rates = (1 / (2 * sigma**2)).reshape(n_sets, 1)
    for first in range(0, n_sets, WIDTH):
        block = slice(first, first + WIDTH)
        rows = as_lanes(to_lanes(sets.reshape(n_sets, n * d)[block]).reshape(n, d, WIDTH))
        rate = as_lanes(to_lanes(rates[block]))[0]
        floats = lane_floats(n)
        sums = as_lanes(floats)
        for j in range(n):
            sums[j] += 1.0  # the term q = j
            for q in range(j):  # each pair once, since its term is the same both ways
                term = exp_of_minus(rate * _squared_distance(rows, j, q))
                sums[j] += term
                sums[q] += term
        from_lanes(floats, result[block])
    return result


@kernel_inline
def _squared_distance(rows: LaneArray, j: int, q: int) -> Lanes:
    """|x_j - x_q|², for floats or for lanes."""
    gap = rows[j, 0] - rows[q, 0]
    distance = gap * gap
    for column in range(1, rows.shape[1]):
        gap = rows[j, column] - rows[q, column]
        distance += gap * gap
    return distance
