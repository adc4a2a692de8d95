"""The committee's members: sampled functions, shared out among the candidates by their evidence."""

from typing import NamedTuple

import numpy as np
from scipy import stats

from vsgcore.arrays import Floats, Ints
from vsgcore.bayes.chains import Networks, run_chains
from vsgcore.bayes.evidence import Candidate
from vsgcore.bayes.posterior import kept_iterations
from vsgcore.bayes.process import Paths
from vsgcore.compiled.lanes import WIDTH
from vsgcore.scaling import quantize

PROCESS_ODDS, FEW_INPUTS = 0.8, 15  # Gaussian processes per network, up to this many inputs
TAIL = 30  # degrees of freedom of a new measurement's noise


class Member(NamedTuple):
    scales: Candidate
    functions: Networks | Paths
    errors: Floats  # (8, 1, functions): draws of the noise, in units of its standard deviation

    def means(self, X: Floats) -> Floats:
        """On a curved scale noise moves the mean, so these are values above and below it."""
        return self._values(X, np.reshape([-1.0, 1.0], (2, 1, 1)))

    def measurements(self, X: Floats) -> Floats:
        return self._values(X, self.errors)

    def _values(self, X: Floats, errors: Floats) -> Floats:
        """Shape (errors, rows, functions), in the target's units."""
        view, warp, process, _ = self.scales
        Z = view.apply(X)
        noise = np.outer(process.scatter(Z), self.functions.noise)
        return warp.undo(self.functions.outputs(Z) + errors * noise)


def _member(scales: Candidate, functions: Networks | Paths, rng: np.random.Generator) -> Member:
    """Each function gets noise at four evenly spread quantiles, and their mirror images."""
    count = len(functions.noise)
    levels = (rng.permutation(4 * count).reshape(4, 1, -1) + 0.5) / (8 * count)
    return Member(scales, functions, stats.t.ppf(np.vstack([levels, 1 - levels]), TAIL))


def _shared_out(weights: Floats, count: int) -> Ints:
    """For each of `count` places, the candidate that gets it, in proportion to the weights."""
    places = (np.arange(count) + 0.49) / max(count, 1)
    return np.searchsorted((weights.cumsum() / weights.sum()).round(6), places)


def _networks(
    X: Floats,
    y: Floats,
    owners: list[Candidate],
    n_each: int,
    sizes: tuple[int, int, int],
    rng: np.random.Generator,
) -> list[Member]:
    """A chain on the scales of each owner, and its last `n_each` networks."""
    views = [owner.view.apply(X) for owner in owners]
    inputs = quantize(np.array(views))
    targets = quantize(np.array([owner.warp.apply(y) for owner in owners]))
    scatter = quantize(np.array([k.process.scatter(Z) for k, Z in zip(owners, views, strict=True)]))
    chains = zip(owners, *run_chains(inputs, targets, scatter, *sizes, rng), strict=True)
    return [
        _member(k, Networks(w[-n_each:].copy(), noise[-n_each:]), rng) for k, w, noise in chains
    ]


def sampled(
    X: Floats,
    y: Floats,
    found: list[Candidate],
    weights: Floats,
    sizes: tuple[int, int, int],
    rng: np.random.Generator,
) -> list[Member]:
    """The free processes' weight goes in part to networks. `sizes` is for `run_chains`.

    Processes count for less if they saw only some rows, and with many inputs: they measure distance
    along each, and networks can find a direction that mixes many. The total depends on no value.
    """
    seen = len(found[0].process.y) / len(y)
    odds = PROCESS_ODDS * (seen * min(FEW_INPUTS / X.shape[1], 1)) ** 2
    is_free = np.array([not candidate.is_experiment for candidate in found])
    n_kept, members = len(kept_iterations(sizes[1])), []  # by each chain
    n_each = round(n_kept * (1 - seen * weights[~is_free].sum()))
    if n_each:
        owners = [found[k] for k in _shared_out((weights + 1e-12) * is_free, WIDTH)]
        members = _networks(X, y, owners, n_each, sizes, rng)
    n_pairs = round(WIDTH * n_kept * (1 + odds) / 2) - WIDTH * n_each // 2
    shares = weights * np.where(is_free, odds / (1 + odds), 1)
    for k, count in zip(*np.unique_counts(_shared_out(shares, n_pairs)), strict=True):
        members.append(_member(found[k], found[k].process.draw(count, rng), rng))
    return members
