"""The network and its Levenberg-Marquardt trainer, compiled. Each lane holds one network.

A network with d inputs is a flat vector: for each hidden unit its d input weights, its bias and
its output weight, and last the output bias. A lone network is `pooled`: every lane holds a copy of
it and an eighth of its rows, and the lanes' sums are added up.
"""

from typing import Any

import numpy as np

from vsgcore.arrays import Floats, Ints
from vsgcore.compiled.jit import allow_interrupt, kernel, kernel_inline, kernel_part
from vsgcore.compiled.lanes import WIDTH, as_lanes, splat, total, where
from vsgcore.compiled.numerics import (
    add_products,
    damped_solve,
    lane_floats,
    lane_matrix,
    lane_vector,
    tanh,
)

MU_START, MU_MIN, MU_MAX = 1e-3, 1e-20, 1e10
CHUNK = 60  # rows of the Jacobian held at a time: memory does not grow with the data


@kernel_inline
def forward(w: Any, X: Any, row: int, hidden: Any) -> Any:
    """The output for X[row]. Leaves the hidden units' values in `hidden`."""
    d = X.shape[1]
    output = w[len(w) - 1]
    for h in range(len(hidden)):
        unit = h * (d + 2)
        activation = w[unit + d]
        for j in range(d):
            activation += w[unit + j] * X[row, j]
        hidden[h] = tanh(activation)
        output += w[unit + d + 1] * hidden[h]
    return output


@kernel_inline
def slopes(w: Any, X: Any, row: int, hidden: Any, scale: Any, out: Any) -> None:
    """out = scale · ∂output/∂w at X[row], given `hidden` as `forward` left it."""
    d = X.shape[1]
    for h in range(len(hidden)):
        unit = h * (d + 2)
        back = scale * w[unit + d + 1] * (1.0 - hidden[h] * hidden[h])
        for j in range(d):
            out[unit + j] = back * X[row, j]
        out[unit + d], out[unit + d + 1] = back, scale * hidden[h]
    out[len(w) - 1] = scale


@kernel_part
def _loss(w: Any, X: Any, y: Any, root: Any, decay: Any, hidden: Any, pooled: bool) -> Any:
    """Σ (root·error)² + decay·|w|², where root² is the number of times that a row counts."""
    loss = splat(0.0)
    for row in range(len(y)):
        error = root[row] * (y[row] - forward(w, X, row, hidden))
        loss += error * error
    if pooled:
        loss = splat(total(loss))
    for p in range(len(w)):
        loss += decay * w[p] * w[p]
    return loss


@kernel_part
def _linearise(w: Any, X: Any, y: Any, root: Any, hidden: Any, J: Any, start: int) -> int:
    """Fill J with the Jacobian's rows from `start` on, each followed by its error; count them."""
    count = min(len(J), len(y) - start)
    for k in range(count):
        row = start + k
        J[k, len(w)] = root[row] * (y[row] - forward(w, X, row, hidden))
        slopes(w, X, row, hidden, root[row], J[k])
    return count


@kernel_part
def _step_by_rows(w: Any, J: Any, A: Any, mu: Any, decay: Any, x: Any, L: Any, step: Any) -> None:
    """The same step as (JᵀJ + cI)⁻¹(Jᵀe - decay·w), c = μ + decay, from the smaller A = JJᵀ."""
    shrink = decay / (mu + decay)
    for row in range(len(J)):
        value = splat(0.0)
        for p in range(len(w)):
            value += J[row, p] * w[p]
        x[row] = J[row, len(w)] + shrink * value
    damped_solve(A, mu + decay, x, len(J), L)
    for p in range(len(w)):
        value = 0.0 - shrink * w[p]
        for row in range(len(J)):
            value += J[row, p] * x[row]
        step[p] = value


@kernel_part
def levenberg_marquardt(
    w: Any, X: Any, y: Any, root: Any, n_epochs: int, decay: Any, pooled: bool
) -> None:
    """Train in place. An epoch is one Jacobian, with tries at rising μ until the loss falls."""
    n, size = len(y), len(w)
    few_rows = n < size and not pooled
    side = (n if few_rows else size) + 1
    A, L = lane_matrix(side, side), lane_matrix(side, side)
    J = lane_matrix(n, size + 1)[:, :] if few_rows else lane_matrix(size + 1, CHUNK).T
    hidden, trial, x = lane_vector(size // (X.shape[1] + 2)), lane_vector(size), lane_vector(side)
    mu, loss = splat(MU_START), _loss(w, X, y, root, decay, hidden, pooled)
    for _ in range(n_epochs):
        for i in range(side):
            for j in range(i + 1):
                A[i, j] = splat(0.0)
        for start in range(0, n, len(J)):
            allow_interrupt()
            count = _linearise(w, X, y, root, hidden, J, start)
            if few_rows:
                add_products(A, J, size)
            else:
                add_products(A, J.T, count)  # JᵀJ, and below it Jᵀe
        if pooled:
            for i in range(side):
                for j in range(i + 1):
                    A[i, j] = splat(total(A[i, j]))
        waiting = (mu < MU_MAX) * (loss > 0.0)  # a spare lane, or a perfect fit, has no loss
        while total(waiting) > 0:
            if few_rows:
                _step_by_rows(w, J, A, mu, decay, x, L, trial)
            else:
                for p in range(size):
                    trial[p] = A[size, p] - decay * w[p]
                damped_solve(A, mu + decay, trial, size, L)
            for p in range(size):
                trial[p] += w[p]
            trial_loss = _loss(trial, X, y, root, decay, hidden, pooled)
            accept = waiting * (trial_loss < loss)
            for p in range(size):
                w[p] = where(accept, trial[p], w[p])
            loss = where(accept, trial_loss, loss)
            mu = where(accept, max(mu * 0.1, MU_MIN), where(waiting, mu * 10.0, mu))
            waiting = (waiting - accept) * (mu < MU_MAX)


@kernel_part
def gather(
    X: Floats, y: Floats, emphasis: Floats, rows: Ints, pooled: bool
) -> tuple[Floats, Floats, Floats]:
    """Lay each set's distinct rows in its lane: inputs, targets, and the roots of their counts."""
    shape = (WIDTH if pooled else len(rows), rows.shape[1])
    counts, distinct = np.zeros(len(y)), np.empty(shape, np.int64)
    roots, longest = np.zeros(shape), 0
    for lane in range(len(roots)):
        n = 0
        for row in rows[0 if pooled else lane]:
            if pooled and row % WIDTH != lane:
                continue
            if counts[row] == 0:
                distinct[lane, n] = row
                n += 1
            counts[row] += 1
        for k in range(n):
            row = distinct[lane, k]
            roots[lane, k], counts[row] = np.sqrt(counts[row] * emphasis[row]), 0
        longest = max(longest, n)
    inputs = lane_floats(longest * X.shape[1]).reshape(longest, X.shape[1], WIDTH)
    targets, root = lane_floats(longest), lane_floats(longest)
    for k in range(longest):
        for lane in range(len(roots)):
            if roots[lane, k] > 0:
                row = distinct[lane, k]
                targets[k, lane], root[k, lane] = y[row], roots[lane, k]
                for j in range(X.shape[1]):
                    inputs[k, j, lane] = X[row, j]
    return inputs, targets, root


@kernel_part
def to_lanes(weights: Floats) -> Floats:
    """Up to WIDTH rows of weights, turned to one network a lane. Spare lanes hold zeros."""
    w = lane_floats(weights.shape[1])
    for lane in range(len(weights)):
        for p in range(len(w)):
            w[p, lane] = weights[lane, p]
    return w


@kernel
def train(
    weights: Floats, X: Floats, y: Floats, emphasis: Floats, rows: Ints, epochs: int, decay: float
) -> None:
    """Train network m, weights[m], in place on X[rows[m]]. Row r counts emphasis[r] times."""
    pooled = len(weights) == 1 and rows.shape[1] > weights.shape[1]
    for first in range(0, len(weights), WIDTH):
        block = weights[first : first + WIDTH]
        w = to_lanes(block)
        inputs, targets, root = gather(X, y, emphasis, rows[first : first + WIDTH], pooled)
        data = as_lanes(inputs), as_lanes(targets), as_lanes(root)
        lanes = as_lanes(w)
        if pooled:
            for p in range(len(w)):
                lanes[p] = splat(block[0, p])
        levenberg_marquardt(lanes, data[0], data[1], data[2], epochs, splat(decay), pooled)
        for lane in range(len(block)):
            for p in range(len(w)):
                block[lane, p] = w[p, lane]


@kernel
def outputs(weights: Floats, X: Floats) -> Floats:
    """Every network's output for every row: shape (rows, networks)."""
    result, last = np.empty((len(X), len(weights))), lane_floats(1)
    hidden, output = lane_vector(weights.shape[1] // (X.shape[1] + 2)), as_lanes(last)
    for first in range(0, len(weights), WIDTH):
        allow_interrupt()
        w = as_lanes(to_lanes(weights[first : first + WIDTH]))
        for row in range(len(X)):
            output[0] = forward(w, X, row, hidden)
            for lane in range(min(WIDTH, len(weights) - first)):
                result[row, first + lane] = last[0, lane]
    return result
