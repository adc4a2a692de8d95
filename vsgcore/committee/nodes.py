"""Sigma-pi neural trees as flat arrays in prefix order, and their compiled evaluation.

A leaf is an input. A sigma unit gives tanh(b + Σ w·child) and a pi unit tanh(b + Π w·child).
The root is a sigma unit without the tanh. Each lane holds one row of data.
"""

from typing import Any

import numpy as np

from vsgcore.arrays import Floats, Ints
from vsgcore.compiled.jit import kernel, kernel_inline, kernel_part
from vsgcore.compiled.lanes import WIDTH, as_lanes, lane_floats, splat, total
from vsgcore.compiled.numerics import tanh

SIGMA, PI = -1, -2  # the kind of a leaf is its input's column
MAX_NODES = 48

# `size` counts the subtree that starts at the node, so a tree's length is its root's size.
# `weight` is on the edge to the parent. A population is an array (trees, MAX_NODES) of these.
NODE = np.dtype([("kind", "i4"), ("size", "i4"), ("weight", "f8"), ("bias", "f8")], align=True)
Nodes = np.ndarray

# A sheet has two lines per node, then the targets, a 1 for each real row, and the inputs.
TARGET, REAL, INPUTS = range(2 * MAX_NODES, 2 * MAX_NODES + 3)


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
        for k in range(len(rows)):
            sheet[INPUTS + j, k] = X[np.uint64(rows[k]), j]  # unsigned: no test for a negative row
    return as_lanes(sheet.reshape(len(sheet), sheet.shape[1] // WIDTH, WIDTH))


@kernel_inline
def line(tree: Nodes, node: int, sides: int) -> int:
    """Where the sheet holds this node's values. Bit `node` of `sides` picks a unit's line."""
    return 2 * node + (sides >> node & 1) if tree[node].kind < 0 else INPUTS + tree[node].kind


@kernel_part
def update(tree: Nodes, lines: Any, sides: int, changed: int) -> tuple[float, int]:
    """Recompute, leaves to root, the units at or above the nodes whose bits are set in `changed`.

    Returns the sum of squared errors, and the new `sides`. Each result goes on its unit's other
    line, so that keeping the old `sides` undoes it for free.
    """
    blocks = lines.shape[1]
    for node in range(tree[0].size - 1, -1, -1):
        kind, size, bias = tree[node].kind, tree[node].size, tree[node].bias
        if kind >= 0 or (changed >> node) & ((1 << size) - 1) == 0:
            continue
        sides ^= 1 << node
        own, child = line(tree, node, sides), node + 1
        while child < node + size:
            weight, source = tree[child].weight, line(tree, child, sides)
            if child == node + 1:
                for b in range(blocks):
                    lines[own, b] = weight * lines[source, b]
            elif kind == SIGMA:
                for b in range(blocks):
                    lines[own, b] += weight * lines[source, b]
            else:
                for b in range(blocks):
                    lines[own, b] *= weight * lines[source, b]
            child += tree[child].size
        if node > 0:
            for b in range(blocks):
                lines[own, b] = tanh(bias + lines[own, b])
    squares, root = splat(0.0), line(tree, 0, sides)
    for b in range(blocks):
        lines[root, b] += tree[0].bias
        error = lines[REAL, b] * (lines[TARGET, b] - lines[root, b])
        squares += error * error
    return total(squares), sides


@kernel_inline
def evaluate(tree: Nodes, lines: Any) -> float:
    """Compute every unit on its first line (`sides` is 0). Returns the sum of squared errors."""
    return update(tree, lines, -1, -1)[0]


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
