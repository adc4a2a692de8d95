"""The DVSG paper's Figure 2: input density, the choice of K, and the noise multiplier M.

Every function takes all members' sets at once, as arrays whose first axis is the member.
"""

from bisect import bisect_left

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

from vsgcore.numerics import Floats

_NARROWEST = 1e-30  # repeated rows can give a width of zero


def squared_distances(sets: Floats) -> Floats:
    """From each row to every row of its set, nearest (itself) first: shape (members, n, n)."""
    return np.sort([cdist(rows, rows, "sqeuclidean") for rows in sets], axis=2)


def bandwidth(distances: Floats, k: int) -> Floats:
    """Each set's σ as printed: the mean *squared* distance to the k nearest neighbours."""
    neighbours = distances[:, :, 1 : k + 1]
    return np.maximum(neighbours.sum(axis=(1, 2)) / max(neighbours[0].size, 1), _NARROWEST)


def log_density(distances: Floats, sigma: Floats, n_inputs: int) -> Floats:
    """ln p(x) = ln mean_q exp(-|x - x_q|²/2σ²) - d·ln(√(2π)·σ), at each row of each set."""
    exponent = np.maximum(distances / (-2 * sigma[:, None, None] ** 2), -700)
    normaliser = n_inputs * np.log(np.sqrt(2 * np.pi) * sigma)
    return np.log(np.exp(exponent).mean(axis=2)) - normaliser[:, None]


def printed_density(distances: Floats, k: int, n_inputs: int) -> Floats:
    """The paper's estimate p(x) for this K."""
    return np.exp(np.minimum(log_density(distances, bandwidth(distances, k), n_inputs), 600))


def choose_k(distances: Floats, n_inputs: int) -> int:
    """The smallest K whose peak density, averaged over the sets, is at most 1; failing that n - 1.

    The peak falls as K grows, so bisection finds it.
    """

    def flat_enough(k: int) -> bool:
        return bool(printed_density(distances, k, n_inputs).max(axis=1).mean() <= 1)

    return 1 + bisect_left(range(1, distances.shape[1] - 1), True, key=flat_enough)


def crowding(sets: Floats, rule: str, k: int | None) -> tuple[Floats, int]:
    """How crowded each row's neighbourhood is, and the K used.

    "paper" is the printed density, which depends on units and fades to zero with many inputs.
    "rank" is the density's rank within its set, from 0 to 1, with σ a root mean square distance.
    """
    distances, (_, n, n_inputs) = squared_distances(sets), sets.shape
    if rule == "paper":
        k = k or choose_k(distances, n_inputs)
        return printed_density(distances, k, n_inputs), k
    k = k or round(n**0.5)
    density = log_density(distances, np.sqrt(bandwidth(distances, k)), n_inputs)
    return (rankdata(density.round(9), axis=1) - 0.5) / n, k  # rounded, so equals stay tied


def multipliers(density: Floats, spread: float) -> Floats:
    """M = 1 + S - 2S·p, kept between 1 - S and 1 + S."""
    density = density.round(9)  # the last bits of exp differ between processors
    return np.clip(1 + spread - 2 * spread * density, 1 - spread, 1 + spread)
