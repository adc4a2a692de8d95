"""Sigma-pi neural trees: what they compute, and how trees and data lie in memory.

A leaf gives one input. A sigma unit gives tanh(b + Σ w·child), and a pi unit tanh(b + Π w·child).
The root is a sigma unit without the tanh.

Nodes
-----
A tree is an array of `NODE` records in prefix order: each node, then its children's subtrees.
`size` counts the nodes of a subtree, and `weight` is on the edge to the parent. The tree
1 + 2·tanh(0.5 + 3·x₀·(-1)·x₁) + 4·x₁ is

    node   kind    size   weight   bias
    0      SIGMA   5               1
    1      PI      3      2        0.5
    2      0       1      3
    3      1       1      -1
    4      1       1      4

So a unit's first child is `node + 1`, a child's next sibling is `child + size`, and going backwards
meets children before their parents. Every tree is padded to `MAX_NODES`, and a population is an
array of shape (trees, MAX_NODES).

Subsets
-------
Tree t learns the rows `subsets[t]`. If `subsets` has length 1, all trees share those rows.

The workspace
-------------
Kernels compute a node on all rows before they go to the next node. They work in a matrix with a
column for each row of data, and these rows, called slots:

    2·node, 2·node + 1   the output of that node, if it is a unit
    TARGET               y
    MASK                 1 for data, and 0 for the padding that fills the last block
    INPUTS + j           input j, which is also the output of any leaf of that kind

`workspace` is this matrix as floats. `values` is the same memory in blocks of `WIDTH` columns:
`values[slot, block]` is one `Lanes`, so that each operation handles `WIDTH` rows of data.

Double buffering
----------------
Hill climbing changes a few weights, recomputes the units above them, and often takes the change
back. So each unit has two slots, and bit `node` of the integer `buffers` tells which is current.
`update` writes to the other one, and returns new bits. To undo it, keep the old bits.
"""

import numpy as np

from vsgcore.arrays import Floats, Ints
from vsgcore.compiled.jit import kernel, kernel_inline, kernel_part
from vsgcore.compiled.lanes import WIDTH, LaneArray, as_lanes, lane_floats, splat, total
from vsgcore.compiled.numerics import tanh

# The kinds of unit are negative, since the kind of a leaf is its input's column.
SIGMA = -1
PI = -2

# The limit on a tree's growth. Not tuned; it must stay below 64, as each node has a bit in a mask.
MAX_NODES = 48
EVERY_NODE = -1  # the mask with all bits set

NODE = np.dtype([("kind", "i4"), ("size", "i4"), ("weight", "f8"), ("bias", "f8")], align=True)
Nodes = np.ndarray  # of NODE: one tree, or a population

TARGET = 2 * MAX_NODES
MASK = TARGET + 1
INPUTS = TARGET + 2


def tree_sizes(trees: Nodes) -> Ints:
    """The number of nodes in each tree, which is the size of its root."""
    return trees["size"][:, 0]


def outputs(trees: Nodes, X: Floats, subsets: Ints | None = None) -> Floats:
    """Each tree's output f_i(x), shape (trees, rows): on all of X, or tree t on X[subsets[t]]."""
    if subsets is None:
        subsets = np.arange(len(X))[None]
    return _outputs(trees, X, subsets)


@kernel
def _outputs(trees: Nodes, X: Floats, subsets: Ints) -> Floats:
    """Equals the recursive definition above: `test_outputs_equal_the_recursive_definition`."""
    n_rows = subsets.shape[1]
    workspace, values = new_workspace(n_rows, X.shape[1])
    unused_targets = np.zeros(len(X))
    result = np.empty((len(trees), n_rows))
    for t in range(len(trees)):
        if t < len(subsets):  # shared rows are loaded once
            load_rows(workspace, X, unused_targets, subsets[t])
        evaluate(trees[t], values)
        for k in range(n_rows):
            result[t, k] = workspace[0, k]  # the root's first slot
    return result


@kernel_part
def new_workspace(n_rows: int, n_inputs: int) -> tuple[Floats, LaneArray]:
    """`workspace` and `values`: two views of the same zeros."""
    n_slots = INPUTS + n_inputs
    n_blocks = (n_rows + WIDTH - 1) // WIDTH
    memory = lane_floats(n_slots * n_blocks)
    workspace = memory.reshape(n_slots, n_blocks * WIDTH)
    values = as_lanes(memory.reshape(n_slots, n_blocks, WIDTH))
    return workspace, values


@kernel_part
def load_rows(workspace: Floats, X: Floats, y: Floats, rows: Ints) -> None:
    """Copy X[rows] and y[rows] into their slots."""
    for k in range(len(rows)):
        workspace[TARGET, k] = y[rows[k]]
        workspace[MASK, k] = 1.0
    for j in range(X.shape[1]):
        for k in range(len(rows)):
            # An unsigned index spares numba its test for a negative one.
            workspace[INPUTS + j, k] = X[np.uint64(rows[k]), j]


@kernel_inline
def is_unit(tree: Nodes, node: int) -> bool:
    return tree[node].kind < 0


@kernel_inline
def slot_of(tree: Nodes, node: int, buffers: int) -> int:
    """The slot that holds this node's output."""
    if is_unit(tree, node):
        return 2 * node + ((buffers >> node) & 1)
    return INPUTS + tree[node].kind


@kernel_inline
def evaluate(tree: Nodes, values: LaneArray) -> float:
    """Compute every unit into its first slot, where `buffers` is 0. Returns Σ(y - f(x))²."""
    buffers = EVERY_NODE  # all in their second slot, so that the update flips each to its first
    changed = EVERY_NODE
    sse, _ = update(tree, values, buffers, changed)
    return sse


@kernel_part
def update(tree: Nodes, values: LaneArray, buffers: int, changed: int) -> tuple[float, int]:
    """Recompute the units at or above the nodes whose bits are set in `changed`.

    Returns Σ(y - f(x))², and the new `buffers`. Equals computing the whole tree afresh:
    `test_climbing_equals_plain_hill_climbing`.
    """
    n_blocks = values.shape[1]
    for node in range(tree[0].size - 1, -1, -1):
        subtree = ((1 << tree[node].size) - 1) << node  # the bits of its nodes
        if not is_unit(tree, node) or (changed & subtree) == 0:
            continue
        buffers ^= 1 << node
        slot = slot_of(tree, node, buffers)

        # The sum or product of w·child.
        kind = tree[node].kind
        end = node + tree[node].size
        child = node + 1
        while child < end:
            weight = tree[child].weight
            source = slot_of(tree, child, buffers)
            if child == node + 1:
                for b in range(n_blocks):
                    values[slot, b] = weight * values[source, b]
            elif kind == SIGMA:
                for b in range(n_blocks):
                    values[slot, b] += weight * values[source, b]
            else:
                for b in range(n_blocks):
                    values[slot, b] *= weight * values[source, b]
            child += tree[child].size

        if node > 0:
            bias = tree[node].bias
            for b in range(n_blocks):
                values[slot, b] = tanh(bias + values[slot, b])

    # The root has no tanh, and gets its bias in the loop that sums the errors.
    root = slot_of(tree, 0, buffers)
    squares = splat(0.0)
    for b in range(n_blocks):
        values[root, b] += tree[0].bias
        residual = values[MASK, b] * (values[TARGET, b] - values[root, b])
        squares += residual * residual
    return total(squares), buffers
