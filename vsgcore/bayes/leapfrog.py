"""The leapfrog integrator of Hamiltonian Monte Carlo, over a network's weights, compiled.

With momentum p, the total energy is U(w) + ½Σp², where U is minus the log posterior:

    U(w) = ½ Σ noise precision·(y - network(x))² + ½ Σ prior precision·w².

Eight chains move at once. The last axis of every array is the chain, and in the kernel that axis
becomes the eight lanes of one value (see `compiled/lanes.py`). So the weights have shape
(weights, 8), X has (rows, inputs, 8), and y has (rows, 8). All are in C order.
"""

from typing import NamedTuple

import numpy as np

from vsgcore.arrays import Floats
from vsgcore.compiled.jit import allow_interrupt, kernel, kernel_part
from vsgcore.compiled.lanes import LaneArray, Lanes, as_lanes, lane_vector, splat
from vsgcore.networks.network import forward, gradient


class Potential(NamedTuple):
    """All that U depends on, apart from the weights."""

    X: Floats
    y: Floats
    noise_precision: Floats  # of each row
    prior_precision: Floats  # of each weight


class Proposal(NamedTuple):
    """The end of a trajectory."""

    weights: Floats
    momentum: Floats
    residuals: Floats  # y - network(x)
    energy_change: Floats  # for each chain; exact integration would give 0


def leapfrog(
    weights: Floats, momentum: Floats, step_sizes: Floats, n_steps: int, potential: Potential
) -> Proposal:
    """Follow one trajectory in each chain. Each weight has a step size of its own."""
    weights = weights.copy()
    momentum = momentum.copy()
    residuals = np.empty_like(potential.y)
    energy_change = np.empty((1, weights.shape[-1]))
    _integrate(weights, momentum, step_sizes, n_steps, *potential, residuals, energy_change)
    return Proposal(weights, momentum, residuals, energy_change[0])


@kernel
def _integrate(
    weights: Floats,
    momentum: Floats,
    step_sizes: Floats,
    n_steps: int,
    X: Floats,
    y: Floats,
    noise_precision: Floats,
    prior_precision: Floats,
    residuals: Floats,
    energy_change: Floats,
) -> None:
    """Move `weights` and `momentum` in place, and fill `residuals` and `energy_change`.

    In each chain it equals `n_steps` repeats of this, to rounding error:

        p -= step / 2 * gradient_of_U(w)
        w += step * p
        p -= step / 2 * gradient_of_U(w)

    `test_leapfrog_equals_the_plain_integrator`, in tests/bayes/test_sampler.py, proves it.
    """
    w = as_lanes(weights)
    p = as_lanes(momentum)
    step = as_lanes(step_sizes)
    data = (as_lanes(X), as_lanes(y))
    precisions = (as_lanes(noise_precision), as_lanes(prior_precision))
    errors = as_lanes(residuals)
    force = lane_vector(len(w))
    n_hidden = len(w) // (X.shape[1] + 2)
    scratch = (lane_vector(n_hidden), lane_vector(len(w)))

    energy = _potential_energy(w, data, precisions, scratch, errors, force)
    change = 0.0 - energy  # lanes have no unary minus
    for k in range(len(w)):
        change -= 0.5 * p[k] * p[k]

    for _ in range(n_steps):
        allow_interrupt()
        for k in range(len(w)):
            p[k] += 0.5 * step[k] * force[k]
            w[k] += step[k] * p[k]
        energy = _potential_energy(w, data, precisions, scratch, errors, force)
        for k in range(len(w)):
            p[k] += 0.5 * step[k] * force[k]

    for k in range(len(w)):
        change += 0.5 * p[k] * p[k]
    as_lanes(energy_change)[0] = change + energy


@kernel_part
def _potential_energy(
    w: LaneArray,
    data: tuple[LaneArray, LaneArray],
    precisions: tuple[LaneArray, LaneArray],
    scratch: tuple[LaneArray, LaneArray],
    residuals: LaneArray,
    force: LaneArray,
) -> Lanes:
    """U(w). It also fills `residuals`, and `force` with -∂U/∂w."""
    X, y = data
    noise_precision, prior_precision = precisions
    hidden, row_force = scratch
    squares = splat(0.0)
    for k in range(len(w)):
        force[k] = 0.0 - prior_precision[k] * w[k]
        squares += prior_precision[k] * w[k] * w[k]
    for row in range(len(y)):
        residuals[row] = y[row] - forward(w, X, row, hidden)
        squares += noise_precision[row] * residuals[row] * residuals[row]
        gradient(w, X, row, hidden, noise_precision[row] * residuals[row], row_force)
        for k in range(len(w)):
            force[k] += row_force[k]
    return 0.5 * squares
