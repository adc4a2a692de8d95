"""Ways to place virtual inputs: step 2 of the paper's Figure 1.

`gaussian` is the paper's VSG and `density_noise` its DVSG. The others are its future work and
rivals from the literature.

A sampler is any function `(X, y, size, rng) -> Draw`. X has shape (members, rows, inputs) and y
(members, rows): each member's training set (or 256 rows of a larger one), in random order, and by
default scaled to [-1, 1]. It returns `size` new inputs for each member, and may bring their labels.
Fix a sampler's own settings with `functools.partial`.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from vsgcore.arrays import Floats, Ints
from vsgcore.checks import check_choice, check_real, check_whole
from vsgcore.networks.density import density_rank, multipliers, paper_density

DENSITY_RULES = {"rank": density_rank, "paper": paper_density}

# For `plausible`. Both are conventions, and were not tuned.
MIN_SPREAD = 0.02  # on inputs in [-1, 1]: less than this along a direction is taken for rounding
MAX_PROJECTIONS = 300  # a row that is not within the constraints by then falls back on its parent


class Draw(NamedTuple):
    """What a sampler returns."""

    X: Floats  # (members, size, inputs)
    parents: Ints | None = None  # (members, size): the place in its set that each row came from
    multipliers: Floats | None = None  # (members, size): M, where the noise varies
    k: int | None = None  # the neighbour count behind M
    y: Floats | None = None  # (members, size): labels, if the sampler has its own


Sampler = Callable[[Floats, Floats, int, np.random.Generator], Draw]


def gaussian(X: Floats, y: Floats, size: int, rng: np.random.Generator, noise: float = 0.1) -> Draw:
    """VSG (Figure 1, step 2): x' ~ N(x, Σ) around each row in turn, with Σ = noise²·I."""
    check_real("noise", noise, high=100)
    parents = _each_row_in_turn(X, size)
    return Draw(_add_noise(X, parents, noise, rng), parents)


def density_noise(
    X: Floats,
    y: Floats,
    size: int,
    rng: np.random.Generator,
    noise: float = 0.1,
    spread: float = 0.5,
    rule: str = "rank",
    k: int | None = None,
    joint: bool = False,
) -> Draw:
    """DVSG (Figure 2): x' ~ N(x, M(x)·Σ) around each row in turn.

    The settings are those of `DVSGRegressor`; the paper's own formula is `rule="paper"`. With
    `joint`, the density is that of the inputs and the target together, as section 6 proposes.
    """
    # 1) Set S, which is `spread`.
    check_real("spread", spread, high=1)
    check_real("noise", noise, high=100)
    check_choice("rule", rule, DENSITY_RULES)
    if k is not None:
        check_whole("k", k, high=max(X.shape[1] - 1, 1))
    # 2) Decide K, and estimate the density at each row.
    points = np.dstack([X, y]) if joint else X
    density, k = DENSITY_RULES[rule](points, k)
    # 3) Draw with the variance M·Σ.
    parents = _each_row_in_turn(X, size)
    M = np.take_along_axis(multipliers(density, spread), parents, axis=1)
    sd = noise * np.sqrt(M)[:, :, np.newaxis]
    return Draw(_add_noise(X, parents, sd, rng), parents, M, k)


def density_counts(
    X: Floats, y: Floats, size: int, rng: np.random.Generator, noise: float = 0.1
) -> Draw:
    """Section 6's proposal: VSG's noise, but more virtual rows where the density is low.

    A row's probability of being a parent is proportional to 1 - its density rank.
    """
    check_real("noise", noise, high=100)
    ranks, _ = density_rank(X)
    parents = np.empty((len(X), size), dtype=np.int64)
    for member, sparseness in enumerate(1 - ranks):
        parents[member] = rng.choice(len(sparseness), size, p=sparseness / sparseness.sum())
    return Draw(_add_noise(X, parents, noise, rng), parents)


def mega_trend(X: Floats, y: Floats, size: int, rng: np.random.Generator) -> Draw:
    """Mega-trend diffusion (Li et al. 2007): each input on its own, from a widened triangle."""
    lower, centre, upper = trend_bounds(X)
    upper = np.nextafter(upper, np.inf)  # a constant input still needs a triangle
    return Draw(rng.triangular(lower, centre, upper, (len(X), size, X.shape[2])))


def trend_bounds(X: Floats) -> tuple[Floats, Floats, Floats]:
    """Mega-trend diffusion's lower bound, centre and upper bound, for each set and input.

    The centre u is the mid-range. With N_L values below it, N_U above and the variance s², the
    lower bound is u - N_L/(N_L + N_U)·√(-2 (s²/N_L) ln 1e-20). The upper bound mirrors it.
    """
    least = X.min(axis=1, keepdims=True)
    greatest = X.max(axis=1, keepdims=True)
    centre = (least + greatest) / 2
    variance = X.var(axis=1, ddof=min(1, X.shape[1] - 1), keepdims=True)  # one row has variance 0
    n_below = np.sum(centre > X, axis=1, keepdims=True).clip(min=1)
    n_above = np.sum(centre < X, axis=1, keepdims=True).clip(min=1)

    def reach(n_on_side: Floats) -> Floats:
        skewness = n_on_side / (n_below + n_above)
        return skewness * np.sqrt(-2 * variance / n_on_side * np.log(1e-20))

    lower = np.minimum(centre - reach(n_below), least)  # the bounds always cover the data
    upper = np.maximum(centre + reach(n_above), greatest)
    return lower, centre, upper


def mixup(X: Floats, y: Floats, size: int, rng: np.random.Generator, alpha: float = 1.0) -> Draw:
    """Mixup (Zhang et al. 2018): inputs and label between any two rows, at Beta(α, α)."""
    first = _each_row_in_turn(X, size)
    second = rng.integers(X.shape[1], size=first.shape)
    return _interpolate(X, y, first, second, rng.beta(alpha, alpha, first.shape))


def smoter(X: Floats, y: Floats, size: int, rng: np.random.Generator, k: int = 5) -> Draw:
    """SMOTER's step (Torgo et al. 2013), for every row: towards one of its k nearest neighbours."""
    check_whole("k", k)
    neighbours = np.array([cdist(rows, rows).argsort(kind="stable") for rows in X])
    first = _each_row_in_turn(X, size)
    # Neighbour 0 is the row itself. The remainder is for sets with fewer than k other rows.
    rank = rng.integers(1, k + 1, size=first.shape) % X.shape[1]
    member = np.arange(len(X))[:, np.newaxis]
    second = neighbours[member, first, rank]
    return _interpolate(X, y, first, second, rng.random(first.shape))


def plausible(
    X: Floats, y: Floats, size: int, rng: np.random.Generator, novelty: float = 0.7
) -> Draw:
    """A smoothed bootstrap that keeps the inputs' mean and covariance, and so their correlations.

    x' = mean + √(1 - novelty²)·(x - mean) + novelty·ε, where ε is normal with that covariance.
    Rows stay within the ranges and keep any constant sum. A two-valued input keeps its value.
    """
    check_real("novelty", novelty, high=1)
    parents = _each_row_in_turn(X, size)
    inputs = np.empty((len(X), size, X.shape[2]))
    for member, rows in enumerate(X):
        inputs[member] = _smoothed_bootstrap(rows, rows[parents[member]], novelty, rng)
    return Draw(inputs, parents)


def _smoothed_bootstrap(
    X: Floats, parents: Floats, novelty: float, rng: np.random.Generator
) -> Floats:
    """`plausible` for one set."""
    mean = X.mean(axis=0)
    # The principal axes, and the standard deviation along each.
    _, spreads, axes = np.linalg.svd((X - mean) / np.sqrt(len(X)), full_matrices=False)
    noise = (rng.standard_normal((len(parents), len(axes))) * spreads) @ axes
    drawn = mean + np.sqrt(1 - novelty**2) * (parents - mean) + novelty * noise
    return _constrain(drawn, X, parents, free_axes=axes[spreads > MIN_SPREAD])


def _constrain(drawn: Floats, X: Floats, parents: Floats, free_axes: Floats) -> Floats:
    """Bring each row within X's ranges, while it differs from its parent along `free_axes` only.

    The method is alternating projections. A constant sum is a direction in which X does not move,
    so it is no free axis, and stays as in the parent.
    """
    low = X.min(axis=0)
    high = X.max(axis=0)
    is_two_valued = ((low == X) | (high == X)).all(axis=0)
    low = np.where(is_two_valued, parents, low)
    high = np.where(is_two_valued, parents, high)
    for _ in range(MAX_PROJECTIONS):
        drawn = parents + (drawn.clip(low, high) - parents) @ free_axes.T @ free_axes
        is_inside = abs(drawn - drawn.clip(low, high)).max(axis=1) < 1e-9
        if is_inside.all():
            break
    return np.where(is_inside[:, np.newaxis], drawn.clip(low, high), parents)


def checked_draw(
    sampler: Sampler, X: Floats, y: Floats, size: int, rng: np.random.Generator
) -> Draw:
    """Call a sampler, which may be the user's own, and refuse a result of the wrong form."""
    draw = sampler(X, y, size, rng)
    shape = (len(X), size, X.shape[2])
    if not (isinstance(draw, Draw) and np.shape(draw.X) == shape and np.isfinite(draw.X).all()):
        raise ValueError(f"The sampler must return a Draw of finite inputs of shape {shape}.")
    for part in (draw.parents, draw.y):
        if part is not None and np.shape(part) != shape[:2]:
            raise ValueError(f"The sampler's parents and labels must have shape {shape[:2]}.")
    return draw


def _each_row_in_turn(X: Floats, size: int) -> Ints:
    """For every member, the parents 0, 1, ..., n - 1, 0, 1, ... until there are `size`."""
    parents = np.arange(size) % X.shape[1]
    return np.repeat(parents[np.newaxis], len(X), axis=0)


def _add_noise(X: Floats, parents: Ints, sd: Floats | float, rng: np.random.Generator) -> Floats:
    """Each parent's inputs, plus normal noise of this standard deviation."""
    centres = np.take_along_axis(X, parents[:, :, np.newaxis], axis=1)
    return centres + sd * rng.standard_normal(centres.shape)


def _interpolate(X: Floats, y: Floats, first: Ints, second: Ints, share: Floats) -> Draw:
    """Inputs and labels that lie this share of the way from the first rows to the second."""
    rows = np.dstack([X, y])
    member = np.arange(len(X))[:, np.newaxis]
    start = rows[member, first]
    end = rows[member, second]
    between = start + share[:, :, np.newaxis] * (end - start)
    return Draw(between[:, :, :-1], first, y=between[:, :, -1])
