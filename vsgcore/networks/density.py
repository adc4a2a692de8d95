"""The DVSG paper's Figure 2: input density, the choice of K, and the noise multiplier M.

Every function takes all members' sets at once, as arrays whose first axis is the member.
"""

from bisect import bisect_left

import numpy as np
from scipy.stats import rankdata

from vsgcore.arrays import Floats
from vsgcore.compiled.jit import kernel
from vsgcore.compiled.lanes import WIDTH, as_lanes, splat
from vsgcore.compiled.numerics import lane_floats, tanh
from vsgcore.networks.kernels import to_lanes

_NARROWEST = 1e-30  # repeated rows can give a width of zero
_AT_A_TIME = 2**15  # distances that are held and sorted together


@kernel
def _distances(sets: Floats) -> Floats:
    """Squared, between every two rows of each set."""
    members, n, d = sets.shape
    distances = np.zeros((members, n, n))
    for m in range(members):
        for i in range(n):
            for q in range(i):
                distance = 0.0
                for j in range(d):
                    distance += (sets[m, i, j] - sets[m, q, j]) ** 2
                distances[m, i, q] = distances[m, q, i] = distance
    return distances


def bandwidths(sets: Floats) -> Floats:
    """σ[member, K] as printed: the mean *squared* distance to the K nearest neighbours."""
    step = 1 + _AT_A_TIME // sets.shape[1] ** 2
    batches = (sets[first : first + step].copy() for first in range(0, len(sets), step))
    to_kth = np.concatenate([np.sort(_distances(batch)).mean(axis=1) for batch in batches])
    return np.maximum(np.cumsum(to_kth, axis=1) / np.arange(sets.shape[1]).clip(1), _NARROWEST)


@kernel
def _bump_sums(sets: Floats, sigma: Floats) -> Floats:
    """Σ_q exp(-|x - x_q|²/2σ²) at each row x. Each lane holds one set."""
    members, n, d = sets.shape
    result = np.empty((members, n))
    for first in range(0, members, WIDTH):
        block, floats = slice(first, first + WIDTH), lane_floats(n)
        x, sums = as_lanes(to_lanes(sets.reshape(members, n * d)[block])), as_lanes(floats)
        rate = as_lanes(to_lanes((0.25 / sigma[block] ** 2).reshape(-1, 1)))[0]
        for i in range(n):
            for q in range(i):
                distance = splat(0.0)
                for j in range(d):
                    gap = x[i * d + j] - x[q * d + j]
                    distance += gap * gap
                bump = 2.0 / (1.0 + tanh(rate * distance)) - 1.0  # exp(-2·rate·distance)
                sums[i] += bump
                sums[q] += bump
        for lane, row in enumerate(result[block]):
            for i in range(n):
                row[i] = 1.0 + floats[i, lane]  # with the row's own bump
    return result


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
