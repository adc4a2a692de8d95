"""Sigma-pi neural trees as flat arrays in prefix order, and their compiled evaluation.

A leaf is an input. A sigma unit gives tanh(b + Σ w·child) and a pi unit tanh(b + Π w·child).
The root is a sigma unit without the tanh. Each lane holds one row of data.
"""

from typing import Any

import numpy as np

from vsgcore.lanes import WIDTH, as_lanes, splat
from vsgcore.numerics import Floats, Ints, kernel, kernel_inline, kernel_part, lane_floats, tanh

SIGMA, PI = -1, -2  # the kind of a leaf is its input's column
MAX_NODES = 48

# `size` counts the subtree that starts at the node, so a tree's length is its root's size.
# `weight` is on the edge to the parent. A population is an array (trees, MAX_NODES) of these.
NODE = np.dtype([("kind", "i4"), ("size", "i4"), ("weight", "f8"), ("bias", "f8")], align=True)
Nodes = np.ndarray

# A sheet has one line per node, then the targets, a 1 for each real row, and the inputs.
TARGET, REAL, INPUTS = MAX_NODES, MAX_NODES + 1, MAX_NODES + 2


@kernel_part
def new_sheet(n_rows: int, n_inputs: int) -> Floats:
    blocks = -(-n_rows // WIDTH)
    return lane_floats((INPUTS + n_inputs) * blocks).reshape(INPUTS + n_inputs, blocks * WIDTH)


@kernel_part
def load(sheet: Floats, X: Floats, y: Floats, rows: Ints) -> Any:
    """Put these rows of the data on the sheet, and return it as lines of Lanes."""
    for k in range(len(rows)):
        sheet[TARGET, k], sheet[REAL, k] = y[rows[k]], 1.0
        for j in range(X.shape[1]):
            sheet[INPUTS + j, k] = X[rows[k], j]
    return as_lanes(sheet.reshape(len(sheet), sheet.shape[1] // WIDTH, WIDTH))


@kernel_inline
def line(tree: Nodes, node: int) -> int:
    """Where the sheet holds this node's values."""
    return node if tree[node].kind < 0 else INPUTS + tree[node].kind


@kernel_part
def evaluate(tree: Nodes, lines: Any) -> Any:
    """Fill in every unit's line, leaves to root. Returns each lane's sum of squared errors."""
    blocks = lines.shape[1]
    for node in range(tree[0].size - 1, -1, -1):
        kind, bias = tree[node].kind, tree[node].bias
        if kind >= 0:
            continue
        child = node + 1
        while child < node + tree[node].size:
            weight, source = tree[child].weight, line(tree, child)
            if child == node + 1:
                for b in range(blocks):
                    lines[node, b] = weight * lines[source, b]
            elif kind == SIGMA:
                for b in range(blocks):
                    lines[node, b] += weight * lines[source, b]
            else:
                for b in range(blocks):
                    lines[node, b] *= weight * lines[source, b]
            child += tree[child].size
        if node > 0:
            for b in range(blocks):
                lines[node, b] = tanh(bias + lines[node, b])
    squares = splat(0.0)
    for b in range(blocks):
        lines[0, b] += tree[0].bias
        error = lines[REAL, b] * (lines[TARGET, b] - lines[0, b])
        squares += error * error
    return squares


@kernel
def _outputs(trees: Nodes, X: Floats, subsets: Ints) -> Floats:
    n = subsets.shape[1]
    result, sheet, y = np.empty((len(trees), n)), new_sheet(n, X.shape[1]), np.zeros(len(X))
    lines = load(sheet, X, y, subsets[0])
    for t in range(len(trees)):
        if 0 < t < len(subsets):
            load(sheet, X, y, subsets[t])
        evaluate(trees[t], lines)
        for k in range(n):
            result[t, k] = sheet[0, k]
    return result


def outputs(trees: Nodes, X: Floats, subsets: Ints | None = None) -> Floats:
    """Each tree's output, shape (trees, rows): on all of X, or tree t on X[subsets[t]]."""
    return _outputs(trees, X, np.arange(len(X))[None] if subsets is None else subsets)
