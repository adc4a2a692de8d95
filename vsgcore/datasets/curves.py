"""The DVSG paper's six data sets (its section 4): noisy samples of one curve."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from vsgcore.arrays import Floats
from vsgcore.checks import check_choice, check_real, check_whole

N_TEST_POINTS = 201
CLUSTER_SD = 0.08  # not given in the paper; about a sixth of the distance between two extrema
# The curve's extrema on [-1, 1].
FLAT_MINIMUM = -0.8
FIRST_MAXIMUM = -0.076
MINIMUM = 0.453
LAST_MAXIMUM = 0.818
STEEPEST = 0.64  # halfway between the last two


class Problem(NamedTuple):
    """How a data set is drawn."""

    n_rows: int
    noise_variance: float  # of ε
    inputs: str  # one of `LAYOUTS`


PROBLEMS = {
    1: Problem(30, 0.01, "even"),
    2: Problem(30, 0.01, "uniform"),
    3: Problem(30, 0.01, "dense at two extrema"),
    4: Problem(15, 0.16, "uniform"),
    5: Problem(15, 0.16, "uniform"),
    6: Problem(15, 0.16, "uniform"),
}
LOW_NOISE = (1, 2, 3)
HIGH_NOISE = (4, 5, 6)


def curve(x: Floats) -> Floats:
    """The target function, y = sin(3(x + 0.8)²)."""
    return np.sin(3 * (x + 0.8) ** 2)


def curve_grid(low: float = -1, high: float = 1) -> tuple[Floats, Floats]:
    """The test set: the noise-free curve at evenly spaced points, as (X, y)."""
    x = np.linspace(low, high, N_TEST_POINTS)
    return x[:, np.newaxis], curve(x)


def synthetic(number: int, draw: int = 0, data3: str = PROBLEMS[3].inputs) -> tuple[Floats, Floats]:
    """Data 1 to 6 as (X, y). Draw 0 is the one in our figures; any other is a fresh sample.

    The paper does not say where Data 3 is dense; `data3` is one of `LAYOUTS`.
    """
    check_choice("number", number, PROBLEMS)
    check_whole("draw", draw, low=0)
    problem = PROBLEMS[number]
    if number == 3:
        problem = problem._replace(inputs=data3)
    return sample(problem, np.random.default_rng([number, draw]))


def sample(problem: Problem, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """(X, y), with the inputs laid out as the problem says and y = curve(x) + ε."""
    check_whole("n_rows", problem.n_rows, low=2)
    check_real("noise_variance", problem.noise_variance)
    check_choice("inputs", problem.inputs, LAYOUTS)
    x = LAYOUTS[problem.inputs](problem.n_rows, rng)
    x = np.sort(x).clip(-1, 1)
    noise = rng.normal(0, problem.noise_variance**0.5, len(x))
    return x[:, np.newaxis], curve(x) + noise


def _even(n: int, rng: np.random.Generator) -> Floats:
    return np.linspace(-1, 1, n)


def _uniform(n: int, rng: np.random.Generator) -> Floats:
    return rng.uniform(-1, 1, n)


def _clustered(n: int, rng: np.random.Generator, centres: list[float], share: float) -> Floats:
    """A share of the points around each centre, and the rest evenly spaced."""
    clusters = rng.normal(centres, CLUSTER_SD, (int(n * share), len(centres)))
    return np.concatenate([_even(n - clusters.size, rng), clusters.ravel()])


def _thinning_to_the_left(n: int, rng: np.random.Generator) -> Floats:
    """A density that grows as (x + 1)³."""
    fourth_root = np.sqrt(np.sqrt(rng.random(n)))  # unlike pow, sqrt is the same on any machine
    return 2 * fourth_root - 1


LAYOUTS: dict[str, Callable[[int, np.random.Generator], Floats]] = {
    "even": _even,
    "uniform": _uniform,
    # Readings of Data 3, which is "dense near two extrema".
    "dense at two extrema": partial(_clustered, centres=[FIRST_MAXIMUM, MINIMUM], share=8 / 30),
    "fairly dense at two extrema": partial(
        _clustered, centres=[FIRST_MAXIMUM, MINIMUM], share=5 / 30
    ),
    "dense at the last two extrema": partial(
        _clustered, centres=[MINIMUM, LAST_MAXIMUM], share=8 / 30
    ),
    "dense at the two maxima": partial(
        _clustered, centres=[FIRST_MAXIMUM, LAST_MAXIMUM], share=8 / 30
    ),
    # Not in the paper: strongly uneven inputs, where density is likeliest to matter.
    "dense where flat": partial(_clustered, centres=[FLAT_MINIMUM], share=0.6),
    "dense where steep": partial(_clustered, centres=[STEEPEST], share=0.6),
    "thinning to the left": _thinning_to_the_left,
}
