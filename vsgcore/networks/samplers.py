"""Ways to place virtual inputs: step 2 of the VSG procedure.

A sampler is any function `(X, y, size, rng) -> Draw`. X has shape (members, rows, inputs) and y
(members, rows): each member's training set, in random order, scaled to [-1, 1]. It returns `size`
new inputs for each member. Fix a sampler's own settings with `functools.partial`.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from vsgcore.arrays import Floats, Ints
from vsgcore.checks import check_choice, check_real, check_whole
from vsgcore.networks.density import crowding, multipliers


class Draw(NamedTuple):
    X: Floats  # (members, size, inputs)
    parents: Ints | None = None  # (members, size): the place in its set that each row came from
    multipliers: Floats | None = None  # (members, size): M, where the noise varies
    k: int | None = None  # the neighbour count behind M


Sampler = Callable[[Floats, Floats, int, np.random.Generator], Draw]


def _in_turn(X: Floats, size: int) -> Ints:
    return np.tile(np.arange(size) % X.shape[1], (len(X), 1))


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
