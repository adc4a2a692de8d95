"""The ensemble's members: functions drawn from each candidate, in proportion to its weight.

A network has no marginal likelihood that is cheap to compute. So networks borrow the scales of the
free Gaussian processes, and take a part of their weight.
"""

from typing import NamedTuple

import numpy as np
from scipy import stats

from vsgcore.arrays import Floats, Ints
from vsgcore.bayes.candidates import Candidate
from vsgcore.bayes.networks import ChainSettings, Networks, run_chains
from vsgcore.bayes.sample_paths import Paths, draw_paths
from vsgcore.bayes.sampler import kept_iterations
from vsgcore.compiled.lanes import WIDTH
from vsgcore.scaling import quantize

N_CHAINS = WIDTH  # one in each lane of the compiled sampler

PATHS_PER_NETWORK = 0.8  # draws from the free processes, for each network. By trial; ablated
MANY_INPUTS = 15  # above this, the free processes get fewer. By trial; ablated

# A new measurement's noise is Student's t, whose tails are a little heavier than normal, with
# these degrees of freedom. By judgement.
PREDICTIVE_DF = 30


class Member(NamedTuple):
    """Some functions on one candidate's scales. Its methods take and give the data's own units."""

    candidate: Candidate
    functions: Networks | Paths
    noise_draws: Floats  # (8, 1, functions), in units of the noise's standard deviation

    def either_side(self, X: Floats) -> Floats:
        """Each function, less and plus one standard deviation of noise: (2, rows, functions).

        On a curved scale, noise moves the mean of y. The mean of these two allows for that: it is
        two-point Gauss-Hermite quadrature.
        """
        return self._with_noise(X, np.reshape([-1.0, 1.0], (2, 1, 1)))

    def measurements(self, X: Floats) -> Floats:
        """What might be measured: (8, rows, functions)."""
        return self._with_noise(X, self.noise_draws)

    def _with_noise(self, X: Floats, standard_noise: Floats) -> Floats:
        Z = self.candidate.inputs.apply(X)
        noise_sd = np.outer(self.candidate.process.relative_noise(Z), self.functions.noise_sd)
        return self.candidate.warp.undo(self.functions.outputs(Z) + standard_noise * noise_sd)


def draw_members(
    X: Floats,
    y: Floats,
    candidates: list[Candidate],
    weights: Floats,
    settings: ChainSettings,
    rng: np.random.Generator,
) -> list[Member]:
    """Draw networks, and then paths of the Gaussian processes.

    The number of functions depends on the table's shape and the settings, but on no value. So the
    samples of several targets line up, column by column.

    For example, at the defaults on a small table there are 576 places. With no weight on the
    response surfaces, 8 chains give 40 networks each, and the free processes fill the other 256.
    If the surfaces have half the weight, each chain gives 20 networks, and 416 places go to paths.
    """
    is_free = np.array([not candidate.is_response_surface for candidate in candidates])
    n_kept = len(kept_iterations(settings.n_iterations))  # by each chain

    # The processes count for less if they saw only some of the rows. So they do with many inputs:
    # they measure distance along each, while a network can find a direction that mixes many.
    seen_share = len(candidates[0].process.y) / len(y)
    discount = seen_share * min(MANY_INPUTS / X.shape[1], 1)
    paths_per_network = PATHS_PER_NETWORK * discount**2

    # The response surfaces' weight displaces networks.
    surface_share = seen_share * weights[~is_free].sum()
    n_per_chain = round(n_kept * (1 - surface_share))
    members = []
    if n_per_chain:
        free_weights = (weights + 1e-12) * is_free  # never all zero
        owners = [candidates[k] for k in _allocate(free_weights, N_CHAINS)]
        chains = _sample_networks(X, y, owners, settings, rng)
        for owner, networks in zip(owners, chains, strict=True):
            members.append(_make_member(owner, networks.last(n_per_chain), rng))

    # Paths come in pairs, and fill the places that are left.
    n_pairs_in_all = round(N_CHAINS * n_kept * (1 + paths_per_network) / 2)
    n_pairs = n_pairs_in_all - N_CHAINS * n_per_chain // 2
    path_weights = weights * np.where(is_free, paths_per_network / (1 + paths_per_network), 1)
    for k, count in zip(*np.unique_counts(_allocate(path_weights, n_pairs)), strict=True):
        paths = draw_paths(candidates[k].process, count, rng)
        members.append(_make_member(candidates[k], paths, rng))
    return members


def _allocate(weights: Floats, count: int) -> Ints:
    """Systematic sampling: for each of `count` places, the index of the weight that gets it."""
    # The offset is just off ½, and the sums are rounded, so that rounding error decides no tie.
    points = (np.arange(count) + 0.49) / max(count, 1)
    cumulative = (weights.cumsum() / weights.sum()).round(6)
    return np.searchsorted(cumulative, points)


def _sample_networks(
    X: Floats, y: Floats, owners: list[Candidate], settings: ChainSettings, rng: np.random.Generator
) -> list[Networks]:
    """Run a chain for each owner, on its scales and with its pattern of noise."""
    inputs = np.array([owner.inputs.apply(X) for owner in owners])
    targets = np.array([owner.warp.apply(y) for owner in owners])
    relative_noise = np.array(
        [owner.process.relative_noise(Z) for owner, Z in zip(owners, inputs, strict=True)]
    )
    return run_chains(quantize(inputs), quantize(targets), quantize(relative_noise), settings, rng)


def _make_member(
    candidate: Candidate, functions: Networks | Paths, rng: np.random.Generator
) -> Member:
    """Give each function four draws of noise, and their mirror images.

    The draws are stratified: together they are evenly spaced quantiles, dealt out at random.
    """
    count = len(functions.noise_sd)
    strata = rng.permutation(4 * count).reshape(4, 1, count)
    lower_levels = (strata + 0.5) / (8 * count)
    levels = np.vstack([lower_levels, 1 - lower_levels])
    return Member(candidate, functions, stats.t.ppf(levels, PREDICTIVE_DF))
