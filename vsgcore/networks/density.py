"""The DVSG paper's Figure 2: input density, the choice of K, and the noise multiplier M.

Every function takes all members' sets at once, as arrays whose first axis is the member.
"""

from bisect import bisect_left

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

from vsgcore.arrays import Floats
from vsgcore.compiled.jit import kernel

_NARROWEST = 1e-30  # repeated rows can give a width of zero


def bandwidths(sets: Floats) -> Floats:
    """σ[member, K] as printed: the mean *squared* distance to the K nearest neighbours."""
    to_kth = [np.sort(cdist(rows, rows, "sqeuclidean")).mean(axis=0) for rows in sets]
    return np.maximum(np.cumsum(to_kth, axis=1) / np.arange(sets.shape[1]).clip(1), _NARROWEST)


@kernel
def _bump_sums(sets: Floats, sigma: Floats) -> Floats:
    members, n, d = sets.shape
    sums = np.ones((members, n))  # each row's own bump
    for m in range(members):
        for i in range(n):
            for q in range(i):
                distance = 0.0
                for j in range(d):
                    distance += (sets[m, i, j] - sets[m, q, j]) ** 2
                bump = np.exp(-min(distance / (2 * sigma[m] ** 2), 700.0))
                sums[m, i] += bump
                sums[m, q] += bump
    return sums


def log_density(sets: Floats, sigma: Floats) -> Floats:
    """ln p(x) = ln mean_q exp(-|x - x_q|²/2σ²) - d·ln(√(2π)·σ), at each row of each set."""
    (_, n, d), sums = sets.shape, _bump_sums(sets.copy(), sigma.copy())  # copies are contiguous
    return np.log(sums / n) - d * np.log(np.sqrt(2 * np.pi) * sigma)[:, None]


def printed_density(sets: Floats, sigma: Floats) -> Floats:
    """The paper's estimate p(x)."""
    return np.exp(np.minimum(log_density(sets, sigma), 600))


def choose_k(sets: Floats, sigmas: Floats) -> int:
    """The smallest K whose peak density, averaged over the sets, is at most 1; failing that n - 1.

    The peak falls as K grows, so bisection finds it.
    """

    def flat_enough(k: int) -> bool:
        return bool(printed_density(sets, sigmas[:, k]).max(axis=1).mean() <= 1)

    return 1 + bisect_left(range(1, sets.shape[1] - 1), True, key=flat_enough)


def crowding(sets: Floats, rule: str, k: int | None) -> tuple[Floats, int]:
    """How crowded each row's neighbourhood is, and the K used.

    "paper" is the printed density, which depends on units and fades to zero with many inputs.
    "rank" is the density's rank within its set, from 0 to 1, with σ a root mean square distance.
    """
    sigmas, n = bandwidths(sets), sets.shape[1]
    k = min(k or (choose_k(sets, sigmas) if rule == "paper" else round(n**0.5)), n - 1)
    if rule == "paper":
        return printed_density(sets, sigmas[:, k]), k
    density = log_density(sets, np.sqrt(sigmas[:, k]))
    return (rankdata(density.round(9), axis=1) - 0.5) / n, k  # rounded, so equals stay tied


def multipliers(density: Floats, spread: float) -> Floats:
    """M = 1 + S - 2S·p, kept between 1 - S and 1 + S."""
    density = density.round(9)  # the last bits of exp differ between processors
    return np.clip(1 + spread - 2 * spread * density, 1 - spread, 1 + spread)
