"""The basis functions φ of a Gaussian process, and the priors of its variances.

There are two kinds of process. A *free* one is a smooth function of any shape, plus a linear
trend. A *response surface* is the quadratic that is usual for a designed experiment, plus small
departures from it.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from vsgcore.arrays import Floats, Ints


class LogNormal(NamedTuple):
    median: float
    log_sd: float  # the standard deviation of the logarithm


# The prior of each component's variance, for a target of variance 1. "smooth" is the Matérn
# kernel; it and "noise" come first, and the others are groups of basis functions. The priors are
# wide, so that the data decide. By trial.
FREE_PRIORS = {
    "smooth": LogNormal(1.0, 1.5),
    "noise": LogNormal(0.07, 1.8),
    "linear": LogNormal(1.0, 2.0),
}
RESPONSE_SURFACE_PRIORS = {
    "smooth": LogNormal(0.0005, 3.0),
    "noise": LogNormal(0.01, 3.0),
    "linear": LogNormal(0.5, 2.0),
    "squares": LogNormal(0.2, 2.5),
    "interactions": LogNormal(0.1, 2.5),
    "sinusoids": LogNormal(0.0005, 2.5),
}
SMOOTH, NOISE = 0, 1  # their places in both

# The (frequency, phase) of the sinusoids that let one input's effect depart from a parabola.
# By trial.
SINUSOIDS = [(frequency, phase) for frequency in (1.5, 3.0) for phase in (0, np.pi / 2)]


class Basis(NamedTuple):
    """The terms 1 and xᵢ; for a response surface also xᵢ² - 1, xᵢxⱼ and sinusoids of xᵢ."""

    is_response_surface: bool
    priors: dict[str, LogNormal]
    pairs: Ints  # (interactions, 2): the inputs of each
    component: Ints  # for each term, its group's place in `priors`
    share: Floats  # for each term, its share of that group's variance
    uses_input: Floats  # (terms, inputs): 1 where the term depends on the input

    def at(self, X: Floats) -> Floats:
        """The design matrix Φ, of shape (rows, terms), for standardised inputs."""
        columns = [np.ones((len(X), 1)), X]
        if self.is_response_surface:
            columns.append(X**2 - 1)  # has mean 0, so it does not compete with the constant
            columns.append(X[:, self.pairs].prod(axis=2))
            columns.extend(np.sin(frequency * X + phase) for frequency, phase in SINUSOIDS)
        return np.hstack(columns)


def make_basis(n_inputs: int, is_response_surface: bool) -> Basis:
    """List the terms, in the order of the columns of `Basis.at`."""
    priors = RESPONSE_SURFACE_PRIORS if is_response_surface else FREE_PRIORS
    pairs = np.array(list(combinations(range(n_inputs), 2)), int).reshape(-1, 2)

    one_input = np.eye(n_inputs)
    uses_input = {"linear": np.vstack([np.zeros(n_inputs), one_input])}  # the constant is first
    if is_response_surface:
        uses_input["squares"] = one_input
        uses_input["interactions"] = one_input[pairs].sum(axis=1)
        uses_input["sinusoids"] = np.tile(one_input, (len(SINUSOIDS), 1))

    counts = [len(terms) for terms in uses_input.values()]
    component = np.repeat([list(priors).index(group) for group in uses_input], counts)

    # A group's terms divide its variance equally, but the constant takes none from the slopes.
    share = 1 / np.repeat(counts, counts)
    share[0] = 1
    share[1 : n_inputs + 1] = 1 / n_inputs
    return Basis(
        is_response_surface, priors, pairs, component, share, np.vstack(list(uses_input.values()))
    )
