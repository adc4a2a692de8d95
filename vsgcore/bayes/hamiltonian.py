"""One Hamiltonian Monte Carlo trajectory over a network's weights, compiled. A lane is a chain."""

from typing import Any

from vsgcore.arrays import Floats
from vsgcore.compiled.jit import allow_interrupt, kernel, kernel_part
from vsgcore.compiled.lanes import as_lanes, lane_vector, splat
from vsgcore.networks.network import forward, gradient


@kernel_part
def _potential(w: Any, X: Any, y: Any, noise: Any, prior: Any, work: Any, force: Any) -> Any:
    """U = ½Σ noise·error² + ½Σ prior·w², where both are precisions. Writes -∂U/∂w to `force`."""
    hidden, row_slopes, errors = work
    energy = splat(0.0)
    for p in range(len(w)):
        force[p] = 0.0 - prior[p] * w[p]
        energy += prior[p] * w[p] * w[p]
    for row in range(len(y)):
        errors[row] = y[row] - forward(w, X, row, hidden)
        energy += noise[row] * errors[row] * errors[row]
        gradient(w, X, row, hidden, noise[row] * errors[row], row_slopes)
        for p in range(len(w)):
            force[p] += row_slopes[p]
    return 0.5 * energy


@kernel
def leapfrog(
    weights: Floats,
    momentum: Floats,
    strides: Floats,
    n_steps: int,
    data: tuple[Floats, Floats],
    precisions: tuple[Floats, Floats],
    errors: Floats,
    drift: Floats,
) -> None:
    """Move weights and momentum in place. Writes the errors at the end, and the energy gained.

    The last axis of every array is the chain.
    """
    w, v, stride = as_lanes(weights), as_lanes(momentum), as_lanes(strides)
    X, y = as_lanes(data[0]), as_lanes(data[1])
    noise, prior, force = as_lanes(precisions[0]), as_lanes(precisions[1]), lane_vector(len(w))
    work = lane_vector(len(w) // (X.shape[1] + 2)), lane_vector(len(w)), as_lanes(errors)
    energy = _potential(w, X, y, noise, prior, work, force)
    gain = 0.0 - energy
    for p in range(len(w)):
        gain -= 0.5 * v[p] * v[p]
    for _ in range(n_steps):
        allow_interrupt()
        for p in range(len(w)):
            v[p] += 0.5 * stride[p] * force[p]
            w[p] += stride[p] * v[p]
        energy = _potential(w, X, y, noise, prior, work, force)
        for p in range(len(w)):
            v[p] += 0.5 * stride[p] * force[p]
    for p in range(len(w)):
        gain += 0.5 * v[p] * v[p]
    as_lanes(drift)[0] = gain + energy
