"""The DVSG paper's six data sets: noisy samples of one curve."""

from typing import NamedTuple

import numpy as np

from vsgcore.arrays import Floats
from vsgcore.checks import check_choice, check_real, check_whole


class Problem(NamedTuple):
    n_rows: int
    noise_variance: float
    inputs: str


PROBLEMS = {
    1: Problem(30, 0.01, "even"),
    2: Problem(30, 0.01, "uniform"),
    3: Problem(30, 0.01, "dense at two extrema"),
    4: Problem(15, 0.16, "uniform"),
    5: Problem(15, 0.16, "uniform"),
    6: Problem(15, 0.16, "uniform"),
}


def curve(x: Floats) -> Floats:
    """y = sin(3(x + 0.8)²)."""
    return np.sin(3 * (x + 0.8) ** 2)


def curve_grid(low: float = -1, high: float = 1) -> tuple[Floats, Floats]:
    """The test set: the noise-free curve at 201 even points, as (X, y)."""
    x = np.linspace(low, high, 201)
    return x[:, None], curve(x)


def synthetic(number: int, draw: int = 0, data3: str = PROBLEMS[3].inputs) -> tuple[Floats, Floats]:
    """Data 1 to 6 as (X, y). Draw 0 is the one in our figures; any other is a fresh sample.

    The paper does not say where Data 3 is dense; `data3` is one of `LAYOUTS`.
    """
    check_choice("number", number, PROBLEMS)
    check_whole("draw", draw, low=0)
    problem = PROBLEMS[3]._replace(inputs=data3) if number == 3 else PROBLEMS[number]
    return sample(problem, np.random.default_rng([number, draw]))


def sample(problem: Problem, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Noisy points on the curve, laid out as the problem says."""
    check_whole("n_rows", problem.n_rows, low=2)
    check_real("noise_variance", problem.noise_variance)
    check_choice("inputs", problem.inputs, LAYOUTS)
    x = np.sort(LAYOUTS[problem.inputs](problem.n_rows, rng)).clip(-1, 1)
    return x[:, None], curve(x) + rng.normal(0, problem.noise_variance**0.5, len(x))


def _clustered(n: int, rng: np.random.Generator, centres: list[float], share: float) -> Floats:
    """A share of the points around each centre, and the rest evenly spaced."""
    each = int(n * share)
    clusters = rng.normal(centres, 0.08, (each, len(centres)))
    return np.r_[np.linspace(-1, 1, n - clusters.size), clusters.ravel()]


LAYOUTS = {
    "even": lambda n, rng: np.linspace(-1, 1, n),
    "uniform": lambda n, rng: rng.uniform(-1, 1, n),
    "dense at two extrema": lambda n, rng: _clustered(n, rng, [-0.076, 0.453], 8 / 30),
    "fairly dense at two extrema": lambda n, rng: _clustered(n, rng, [-0.076, 0.453], 5 / 30),
    "dense at the last two extrema": lambda n, rng: _clustered(n, rng, [0.453, 0.818], 8 / 30),
    "dense at the two maxima": lambda n, rng: _clustered(n, rng, [-0.076, 0.818], 8 / 30),
    # Not in the paper: strongly uneven inputs, where density has the best chance to matter.
    "dense where flat": lambda n, rng: _clustered(n, rng, [-0.8], 0.6),
    "dense where steep": lambda n, rng: _clustered(n, rng, [0.64], 0.6),
    "thinning to the left": lambda n, rng: 2 * np.sqrt(np.sqrt(rng.random(n))) - 1,
}
