"""Ways to place virtual inputs: step 2 of the VSG procedure.

A sampler is any function `(X, y, size, rng) -> Draw`. X has shape (members, rows, inputs) and y
(members, rows): each member's training set, in random order, scaled to [-1, 1]. It returns `size`
new inputs for each member, and may bring their labels. Fix a sampler's own settings with
`functools.partial`.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from vsgcore.arrays import Floats, Ints
from vsgcore.checks import check_choice, check_real, check_whole
from vsgcore.networks.density import crowding, multipliers

FLAT = 0.02  # a spread that rounding can explain
PROJECTIONS = 300  # rounds of clipping to the ranges and restoring the sums


class Draw(NamedTuple):
    X: Floats  # (members, size, inputs)
    parents: Ints | None = None  # (members, size): the place in its set that each row came from
    multipliers: Floats | None = None  # (members, size): M, where the noise varies
    k: int | None = None  # the neighbour count behind M
    y: Floats | None = None  # (members, size): labels, if the sampler has its own


Sampler = Callable[[Floats, Floats, int, np.random.Generator], Draw]


def checked_draw(
    sampler: Sampler, X: Floats, y: Floats, size: int, rng: np.random.Generator
) -> Draw:
    shape, draw = (len(X), size, X.shape[2]), sampler(X, y, size, rng)
    if not (isinstance(draw, Draw) and np.shape(draw.X) == shape and np.isfinite(draw.X).all()):
        raise ValueError(f"The sampler must return a Draw of finite inputs of shape {shape}.")
    if any(part is not None and np.shape(part) != shape[:2] for part in (draw.parents, draw.y)):
        raise ValueError(f"The sampler's parents and labels must have shape {shape[:2]}.")
    return draw


def _in_turn(X: Floats, size: int) -> Ints:
    return (np.arange(size) % X.shape[1])[None].repeat(len(X), axis=0)


def _jitter(X: Floats, parents: Ints, sd: Floats | float, rng: np.random.Generator) -> Floats:
    centres = np.take_along_axis(X, parents[:, :, None], axis=1)
    return centres + sd * rng.standard_normal(centres.shape)


def gaussian(X: Floats, y: Floats, size: int, rng: np.random.Generator, noise: float = 0.1) -> Draw:
    """VSG: x' ~ N(x, Σ) around each row in turn, with Σ = noise²·I."""
    check_real("noise", noise, high=100)
    parents = _in_turn(X, size)
    return Draw(_jitter(X, parents, noise, rng), parents)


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
    """DVSG: x' ~ N(x, M(x)·Σ). With `joint`, the density is that of inputs and target together."""
    check_real("noise", noise, high=100)
    check_real("spread", spread, high=1)
    check_choice("rule", rule, ["rank", "paper"])
    if k is not None:
        check_whole("k", k, high=max(X.shape[1] - 1, 1))
    density, k = crowding(np.dstack([X, y]) if joint else X, rule, k)
    parents = _in_turn(X, size)
    M = np.take_along_axis(multipliers(density, spread), parents, axis=1)
    return Draw(_jitter(X, parents, noise * np.sqrt(M)[:, :, None], rng), parents, M, k)


def density_counts(
    X: Floats, y: Floats, size: int, rng: np.random.Generator, noise: float = 0.1
) -> Draw:
    """VSG's noise, but a row's chance to be a parent is 1 - its density rank."""
    check_real("noise", noise, high=100)
    sparseness = 1 - crowding(X, "rank", None)[0]
    parents = np.array([rng.choice(len(s), size, p=s / s.sum()) for s in sparseness])
    return Draw(_jitter(X, parents, noise, rng), parents)


def trend_bounds(X: Floats) -> tuple[Floats, Floats, Floats]:
    """Mega-trend diffusion's lower bound, centre and upper bound, for each set and input."""
    least, most = X.min(axis=1, keepdims=True), X.max(axis=1, keepdims=True)
    centre = (least + most) / 2
    variance = X.var(axis=1, ddof=min(1, X.shape[1] - 1), keepdims=True)
    below, above = (side.sum(axis=1, keepdims=True).clip(1) for side in (centre > X, centre < X))

    def reach(count: Floats) -> Floats:
        return count / (below + above) * np.sqrt(-2 * variance / count * np.log(1e-20))

    return np.minimum(centre - reach(below), least), centre, np.maximum(centre + reach(above), most)


def mega_trend(X: Floats, y: Floats, size: int, rng: np.random.Generator) -> Draw:
    """Mega-trend diffusion (Li et al. 2007): each input on its own, from a widened triangle."""
    lower, centre, upper = trend_bounds(X)
    upper = np.nextafter(upper, np.inf)  # a constant input still needs a triangle
    return Draw(rng.triangular(lower, centre, upper, (len(X), size, X.shape[2])))


def _between(X: Floats, y: Floats, first: Ints, second: Ints, share: Floats) -> Draw:
    rows, member = np.dstack([X, y]), np.arange(len(X))[:, None]
    mixed = rows[member, first] + share[:, :, None] * (rows[member, second] - rows[member, first])
    return Draw(mixed[:, :, :-1], first, y=mixed[:, :, -1])


def mixup(X: Floats, y: Floats, size: int, rng: np.random.Generator, alpha: float = 1.0) -> Draw:
    """Mixup (Zhang et al. 2018): inputs and label between any two rows, at Beta(α, α)."""
    first, second = _in_turn(X, size), rng.integers(X.shape[1], size=(len(X), size))
    return _between(X, y, first, second, rng.beta(alpha, alpha, first.shape))


def smoter(X: Floats, y: Floats, size: int, rng: np.random.Generator, k: int = 5) -> Draw:
    """SMOTER's step (Torgo et al. 2013), for every row: towards one of its k nearest neighbours."""
    check_whole("k", k)
    nearest = np.array([cdist(rows, rows).argsort(kind="stable") for rows in X])
    first = _in_turn(X, size)
    rank = rng.integers(1, k + 1, size=first.shape) % X.shape[1]
    second = nearest[np.arange(len(X))[:, None], first, rank]
    return _between(X, y, first, second, rng.random(first.shape))


def _plausible(X: Floats, size: int, rng: np.random.Generator, novelty: float) -> Floats:
    parents, mean = X[np.arange(size) % len(X)], X.mean(axis=0)
    _, spreads, axes = np.linalg.svd((X - mean) / np.sqrt(len(X)), full_matrices=False)
    noise = rng.standard_normal((size, len(axes))) * spreads @ axes
    new = mean + np.sqrt(1 - novelty**2) * (parents - mean) + novelty * noise
    low, high = X.min(axis=0), X.max(axis=0)
    two_valued = ((low == X) | (high == X)).all(axis=0)
    low, high = np.where(two_valued, parents, low), np.where(two_valued, parents, high)
    free = axes[spreads > FLAT]  # the data hardly move in any other direction
    for _ in range(PROJECTIONS):
        new = parents + (new.clip(low, high) - parents) @ free.T @ free
        if (settled := abs(new - new.clip(low, high)).max(axis=1) < 1e-9).all():
            break
    return np.where(settled[:, None], new.clip(low, high), parents)


def plausible(
    X: Floats, y: Floats, size: int, rng: np.random.Generator, novelty: float = 0.7
) -> Draw:
    """Part a real row and part noise with the inputs' own covariance, so that correlations stay.

    Rows stay within the ranges and keep any constant sum. A two-valued input keeps its value.
    """
    check_real("novelty", novelty, high=1)
    return Draw(np.array([_plausible(rows, size, rng, novelty) for rows in X]), _in_turn(X, size))
