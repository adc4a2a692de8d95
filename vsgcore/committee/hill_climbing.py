"""Fitting each tree's weights to its own rows by stochastic hill climbing, in step 4.1.

The paper does not say how weights are fitted. The numbers here are conventions, and were not tuned.
"""

import numpy as np
from numpy.random import Generator

from vsgcore.arrays import Floats, Ints
from vsgcore.committee.nodes import (
    NODE,
    Nodes,
    evaluate,
    is_unit,
    load_rows,
    new_workspace,
    update,
)
from vsgcore.committee.operators import random_index
from vsgcore.compiled.jit import allow_interrupt, kernel, kernel_inline
from vsgcore.compiled.lanes import LaneArray

N_PERTURBED = 3  # the weights or biases that one step changes
# Each step draws the standard deviation of its changes from these, so that coarse and fine moves
# are both tried without a schedule.
STEP_SIZES = (0.3, 0.1, 0.03, 0.01)


@kernel
def climb(
    trees: Nodes, X: Floats, y: Floats, subsets: Ints, n_steps: int, rng: Generator
) -> tuple[Floats, int]:
    """Fit the trees in place. Returns each one's MSE on its rows, and the passes made over rows.

    Equals perturbing a copy of the tree, evaluating all of it, and keeping the better of the two:
    `test_climbing_equals_plain_hill_climbing`.
    """
    n_rows = subsets.shape[1]
    workspace, values = new_workspace(n_rows, X.shape[1])
    mses = np.empty(len(trees))
    for t in range(len(trees)):
        allow_interrupt()
        if t < len(subsets):  # shared rows are loaded once
            load_rows(workspace, X, y, subsets[t])
        mses[t] = _climb_tree(trees[t], values, n_steps, rng) / n_rows
    return mses, len(trees) * (1 + n_steps)


@kernel_inline
def _climb_tree(tree: Nodes, values: LaneArray, n_steps: int, rng: Generator) -> float:
    """Try random changes, and keep those that lower the sum of squared errors. Returns that sum."""
    perturbed = np.empty(N_PERTURBED, np.int64)
    saved = np.empty(N_PERTURBED, NODE)
    sse = evaluate(tree, values)
    buffers = 0
    for _ in range(n_steps):
        step_size = STEP_SIZES[random_index(len(STEP_SIZES), rng)]
        changed = 0
        for k in range(N_PERTURBED):
            node = random_index(tree[0].size, rng)
            perturbed[k] = node
            saved[k] = tree[node]
            changed |= 1 << node
            # The root has only a bias, a leaf only a weight, and any other unit both.
            if node == 0 or (is_unit(tree, node) and rng.random() < 0.5):
                tree[node].bias += rng.normal(0.0, step_size)
            else:
                tree[node].weight += rng.normal(0.0, step_size)

        trial_sse, trial_buffers = update(tree, values, buffers, changed)
        if trial_sse < sse:
            sse = trial_sse
            buffers = trial_buffers
        else:
            for k in range(N_PERTURBED - 1, -1, -1):  # backwards, in case a node was drawn twice
                tree[perturbed[k]] = saved[k]
    return sse
