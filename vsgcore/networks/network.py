"""The network f(x) = c + Σₕ vₕ·tanh(wₕ·x + bₕ): its starting weights, output and gradient.

Layout. With d inputs, a network is one flat vector with d + 2 numbers for each hidden unit:

    [w₁ (d input weights), b₁, v₁,   w₂, b₂, v₂,   ...,   c]

An ensemble is a matrix with one such row for each network. In a kernel, each lane holds one
network (see `vsgcore.compiled.lanes`). The tests named here are in tests/networks/test_networks.py.
"""

import numpy as np

from vsgcore.arrays import Floats
from vsgcore.compiled.jit import allow_interrupt, kernel, kernel_inline
from vsgcore.compiled.lanes import (
    WIDTH,
    LaneArray,
    Lanes,
    as_lanes,
    lane_floats,
    lane_vector,
    to_lanes,
)
from vsgcore.compiled.numerics import tanh

MAX_WEIGHTS = 2_500  # training holds two square matrices of this side in eight lanes: 800 MB


def count_weights(n_inputs: int, n_hidden: int) -> int:
    """The length of one network's vector. Refuses a network that is too large to train."""
    per_unit = n_inputs + 2
    if n_hidden * per_unit > MAX_WEIGHTS:
        raise ValueError(
            f"n_hidden={n_hidden} with {n_inputs} inputs is over the limit of {MAX_WEIGHTS:,} "
            f"weights; use at most {MAX_WEIGHTS // per_unit} units."
        )
    return n_hidden * per_unit + 1


def nguyen_widrow(count: int, n_inputs: int, n_hidden: int, rng: np.random.Generator) -> Floats:
    """Starting weights for `count` networks, by Nguyen and Widrow's rule."""
    uniform = rng.random((count, count_weights(n_inputs, n_hidden)))
    return nguyen_widrow_from(uniform, n_inputs, n_hidden)


def nguyen_widrow_from(uniform: Floats, n_inputs: int, n_hidden: int) -> Floats:
    """Turn one uniform draw on [0, 1) for each weight into Nguyen and Widrow's starting weights.

    Each wₕ has a random direction and the length 0.7·H^(1/d), for H units. The biases are evenly
    spaced, so that the units' steep regions share out [-1, 1]^d. The rest lie in [-0.5, 0.5).
    """
    length = round(0.7 * n_hidden ** (1 / n_inputs), 9)  # rounded: pow differs between machines
    weights = uniform - 0.5
    # Views of `weights`, so that writing to them changes it.
    units = weights[:, :-1].reshape(len(weights), n_hidden, n_inputs + 2)
    input_weights = units[:, :, :n_inputs]
    biases = units[:, :, n_inputs]

    norms = np.sqrt((input_weights * input_weights).sum(axis=2, keepdims=True))
    input_weights *= length / norms
    positions = (2 * np.arange(n_hidden) - (n_hidden - 1)) / max(n_hidden - 1, 1)  # -1 to 1
    biases[:] = length * positions * np.sign(input_weights[:, :, 0])
    return weights


@kernel_inline
def forward(w: LaneArray, X: LaneArray, row: int, hidden: LaneArray) -> Lanes:
    """f(X[row]) for the network w. Also writes each unit's tanh to `hidden`."""
    d = X.shape[1]
    output = w[len(w) - 1]  # c
    for h in range(len(hidden)):
        unit = h * (d + 2)  # where wₕ starts
        activation = w[unit + d]  # bₕ
        for j in range(d):
            activation += w[unit + j] * X[row, j]
        hidden[h] = tanh(activation)
        output += w[unit + d + 1] * hidden[h]  # vₕ·tanh
    return output


@kernel_inline
def gradient(
    w: LaneArray, X: LaneArray, row: int, hidden: LaneArray, scale: Lanes, out: LaneArray
) -> None:
    """Write scale·∂f/∂w at X[row] to `out`, by backpropagation from `forward`'s `hidden`.

    See `test_jacobian_matches_finite_differences`.
    """
    d = X.shape[1]
    for h in range(len(hidden)):
        unit = h * (d + 2)
        delta = scale * w[unit + d + 1] * (1.0 - hidden[h] * hidden[h])  # tanh' = 1 - tanh²
        for j in range(d):
            out[unit + j] = delta * X[row, j]  # ∂f/∂wₕ
        out[unit + d] = delta  # ∂f/∂bₕ
        out[unit + d + 1] = scale * hidden[h]  # ∂f/∂vₕ
    out[len(w) - 1] = scale  # ∂f/∂c


@kernel
def outputs(weights: Floats, X: Floats) -> Floats:
    """Every network's output for every row, of shape (rows, networks).

    Each column equals `np.tanh(X @ W.T + b) @ v + c`, by `test_outputs_match_numpy`.
    """
    result = np.empty((len(X), len(weights)))
    n_hidden = weights.shape[1] // (X.shape[1] + 2)
    hidden = lane_vector(n_hidden)
    output_floats = lane_floats(1)
    output = as_lanes(output_floats)
    for first in range(0, len(weights), WIDTH):
        allow_interrupt()
        block = weights[first : first + WIDTH]
        w = as_lanes(to_lanes(block))
        for row in range(len(X)):
            output[0] = forward(w, X, row, hidden)
            for lane in range(len(block)):
                result[row, first + lane] = output_floats[0, lane]
    return result
