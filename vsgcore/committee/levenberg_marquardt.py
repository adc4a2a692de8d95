"""Fitting each tree's weights to its own rows by Levenberg-Marquardt, in step 4.1.

This is not in the paper. With w a tree's weights and biases, e = y - f(x) its residuals and
J = ∂f/∂w, a step δ lowers the loss Σe² + α|w|² by solving

    (JᵀJ + (μ + α)·I) δ = Jᵀe - α·w.

The decay is α = weight_decay·MSE, so that a noisier fit is shrunk more. The damping μ starts each
step at the MSE, and grows until the loss falls. The numbers here are conventions, and were not
tuned.
"""

from typing import NamedTuple

import numpy as np

from vsgcore.arrays import Floats, Ints
from vsgcore.committee.nodes import (
    MASK,
    MAX_NODES,
    PI,
    TARGET,
    Nodes,
    evaluate,
    is_unit,
    load_rows,
    new_workspace,
    slot_of,
)
from vsgcore.compiled.jit import allow_interrupt, kernel, kernel_inline, kernel_part
from vsgcore.compiled.lanes import LaneArray, lane_matrix, splat, total
from vsgcore.compiled.numerics import add_products, damped_solve

MIN_DAMPING = 1e-9  # added to μ, so that the system can be solved even when the fit is perfect
DAMPING_FACTOR = 10  # multiplies μ after a try that fails
MAX_TRIES = 5  # at one step
TOLERANCE = 1e-3  # a tree stops once a step lowers its loss by no more than this share of Σe²
CHUNK = 32  # blocks of rows for which J is held at a time, so that its memory is bounded

MAX_WEIGHTS = MAX_NODES * 3 // 2  # under half of the nodes are units, which also have a bias


class Scratch(NamedTuple):
    """Arrays that are too large to allocate for each tree."""

    gradients: LaneArray  # [node, block]: ∂f/∂(w·output), for what a node hands to its parent
    jacobian: LaneArray  # [weight, block]: Jᵀ, with e as one more row
    products: LaneArray  # [weight, weight]: that matrix times its transpose, lane by lane


@kernel
def levenberg_marquardt(
    trees: Nodes, X: Floats, y: Floats, subsets: Ints, n_steps: int, weight_decay: float
) -> tuple[Floats, int]:
    """Fit the trees in place. Returns each one's MSE on its rows, and the passes made over rows.

    Equals the steps above with J by finite differences and `np.linalg.solve`:
    `test_levenberg_marquardt_equals_plain_steps_by_finite_differences`.
    """
    n_rows = subsets.shape[1]
    workspace, values = new_workspace(n_rows, X.shape[1])
    scratch = Scratch(
        lane_matrix(MAX_NODES, CHUNK),
        lane_matrix(MAX_WEIGHTS + 1, CHUNK),
        lane_matrix(MAX_WEIGHTS + 1, MAX_WEIGHTS + 1),
    )
    mses = np.empty(len(trees))
    total_passes = 0
    for t in range(len(trees)):
        allow_interrupt()
        if t < len(subsets):  # shared rows are loaded once
            load_rows(workspace, X, y, subsets[t])
        sse, n_passes = _fit_tree(trees[t], values, n_rows, n_steps, weight_decay, scratch)
        mses[t] = sse / n_rows
        total_passes += n_passes
    return mses, total_passes


@kernel_part
def _fit_tree(
    tree: Nodes, values: LaneArray, n_rows: int, n_steps: int, weight_decay: float, scratch: Scratch
) -> tuple[float, int]:
    """Take up to `n_steps` steps. Returns Σe², and how often the tree was evaluated."""
    w = get_weights(tree)
    n_weights = len(w)
    sse = evaluate(tree, values)
    n_passes = 1
    for _ in range(n_steps):
        normal = _normal_equations(tree, values, n_weights, scratch)
        decay = weight_decay * sse / n_rows  # α
        damping = MIN_DAMPING + sse / n_rows  # μ
        gain = 0.0  # the fall in the loss
        for _ in range(MAX_TRIES):
            trial = _trial_weights(normal, w, decay, damping)
            set_weights(tree, trial)
            trial_sse = evaluate(tree, values)
            n_passes += 1
            gain = sse
            for p in range(n_weights):
                gain += decay * (w[p] * w[p] - trial[p] * trial[p])
            gain -= trial_sse
            if gain > 0:
                w = trial
                sse = trial_sse
                break
            damping *= DAMPING_FACTOR
        if not gain > TOLERANCE * sse:  # also stops at NaN
            break
    set_weights(tree, w)  # the last try may have failed
    return sse, n_passes


@kernel_inline
def _trial_weights(normal: Floats, w: Floats, decay: float, damping: float) -> Floats:
    """w + δ, where (JᵀJ + (μ + α)·I) δ = Jᵀe - α·w."""
    n_weights = len(w)
    result = np.empty(n_weights)
    for p in range(n_weights):
        result[p] = normal[n_weights, p] - decay * w[p]
    damped_solve(normal, damping + decay, result, n_weights, np.empty(normal.shape))
    for p in range(n_weights):
        result[p] += w[p]
    return result


@kernel_part
def _normal_equations(tree: Nodes, values: LaneArray, n_weights: int, scratch: Scratch) -> Floats:
    """The lower triangle of JᵀJ, with Jᵀe as one more row. The tree must have been evaluated."""
    side = n_weights + 1
    jacobian = scratch.jacobian[:side]
    products = scratch.products
    for i in range(side):
        for j in range(i + 1):
            products[i, j] = splat(0.0)
    for start in range(0, values.shape[1], CHUNK):
        n_blocks = min(CHUNK, values.shape[1] - start)
        _backpropagate(tree, values, start, n_blocks, scratch.gradients, jacobian)
        add_products(products, jacobian, n_blocks)
    normal = np.empty((side, side))
    for i in range(side):
        for j in range(i + 1):
            normal[i, j] = total(products[i, j])
    return normal


@kernel_part
def _backpropagate(
    tree: Nodes,
    values: LaneArray,
    start: int,
    n_blocks: int,
    gradients: LaneArray,
    jacobian: LaneArray,
) -> None:
    """Fill `jacobian` for these blocks of rows by the chain rule, from the root to the leaves."""
    for b in range(n_blocks):
        gradients[0, b] = values[MASK, start + b]  # ∂f/∂f = 1, and the padding counts for nothing
    p = 0  # the next row of `jacobian`, in the order of `get_weights`
    for node in range(tree[0].size):
        if node > 0:
            slot = slot_of(tree, node, 0)
            weight = tree[node].weight
            for b in range(n_blocks):
                output = values[slot, start + b]
                jacobian[p, b] = gradients[node, b] * output  # ∂f/∂weight
                # On through the weight and the tanh: for a unit, this leaves ∂f/∂bias.
                # A leaf has no tanh, but its entry is not read again.
                gradients[node, b] *= weight * (1.0 - output * output)
            p += 1
        if is_unit(tree, node):
            for b in range(n_blocks):
                jacobian[p, b] = gradients[node, b]
            p += 1
            _pass_to_children(tree, node, values, start, n_blocks, gradients)
    for b in range(n_blocks):
        residual = values[TARGET, start + b] - values[0, start + b]
        jacobian[p, b] = values[MASK, start + b] * residual


@kernel_inline
def _pass_to_children(
    tree: Nodes, unit: int, values: LaneArray, start: int, n_blocks: int, gradients: LaneArray
) -> None:
    """A sum passes its gradient on unchanged; a product multiplies it by the other factors."""
    end = unit + tree[unit].size
    child = unit + 1
    while child < end:
        for b in range(n_blocks):
            gradients[child, b] = gradients[unit, b]
        if tree[unit].kind == PI:
            sibling = unit + 1
            while sibling < end:
                if sibling != child:
                    weight = tree[sibling].weight
                    slot = slot_of(tree, sibling, 0)
                    for b in range(n_blocks):
                        gradients[child, b] *= weight * values[slot, start + b]
                sibling += tree[sibling].size
        child += tree[child].size


@kernel_part
def get_weights(tree: Nodes) -> Floats:
    """The vector w: node by node, its weight (but for the root), then its bias (if a unit)."""
    w = np.empty(MAX_WEIGHTS)
    p = 0
    for node in range(tree[0].size):
        if node > 0:
            w[p] = tree[node].weight
            p += 1
        if is_unit(tree, node):
            w[p] = tree[node].bias
            p += 1
    return w[:p]


@kernel_part
def set_weights(tree: Nodes, w: Floats) -> None:
    """The inverse of `get_weights`."""
    p = 0
    for node in range(tree[0].size):
        if node > 0:
            tree[node].weight = w[p]
            p += 1
        if is_unit(tree, node):
            tree[node].bias = w[p]
            p += 1
