"""Fitting each tree's weights to its own rows: by hill climbing, or by Levenberg-Marquardt.

Both work in place, and return each tree's mean squared error and the passes made over its rows.
"""

from typing import Any

import numpy as np
from numpy.random import Generator

from vsgcore.arrays import Floats, Ints
from vsgcore.committee.nodes import (
    MAX_NODES,
    NODE,
    PI,
    REAL,
    TARGET,
    Nodes,
    evaluate,
    line,
    load,
    new_sheet,
    update,
)
from vsgcore.committee.operators import below
from vsgcore.compiled.jit import allow_interrupt, kernel, kernel_part
from vsgcore.compiled.lanes import lane_matrix, splat, total
from vsgcore.compiled.numerics import add_products, damped_solve

MAX_WEIGHTS = MAX_NODES * 3 // 2  # under half of the nodes are units, which also have a bias
STRIDES = (0.3, 0.1, 0.03, 0.01)  # a climbing step takes one of these at random as its spread
CHUNK = 32  # blocks of rows of the Jacobian held at a time


@kernel
def climb(
    trees: Nodes, X: Floats, y: Floats, subsets: Ints, n_steps: int, rng: Generator
) -> tuple[Floats, int]:
    """At each step nudge three weights, and keep the change if the error falls."""
    n, sheet = subsets.shape[1], new_sheet(subsets.shape[1], X.shape[1])
    errors, nudged, before = np.empty(len(trees)), np.empty(3, np.int64), np.zeros(3, NODE)
    lines = load(sheet, X, y, subsets[0])
    for t in range(len(trees)):
        allow_interrupt()
        if 0 < t < len(subsets):
            load(sheet, X, y, subsets[t])
        tree = trees[t]
        best, sides = evaluate(tree, lines), 0
        for _ in range(n_steps):
            stride, changed = STRIDES[below(len(STRIDES), rng)], 0
            for k in range(3):
                index = nudged[k] = below(tree[0].size, rng)
                node = before[k] = tree[index]
                if index == 0 or (node.kind < 0 and rng.random() < 0.5):
                    node.bias += rng.normal(0.0, stride)
                else:
                    node.weight += rng.normal(0.0, stride)
                changed |= 1 << index
            squares, new_sides = update(tree, lines, sides, changed)
            if squares < best:
                best, sides = squares, new_sides
            else:
                for k in range(2, -1, -1):
                    tree[nudged[k]] = before[k]
        errors[t] = best / n
    return errors, len(trees) * (n_steps + 1)


@kernel_part
def exchange(tree: Nodes, w: Floats, write: bool) -> int:
    """Read the tree's weights and biases into w, or write w to the tree. Returns their number."""
    p = 0
    for index in range(tree[0].size):
        node = tree[index]
        if index > 0:
            node.weight = w[p] = w[p] if write else node.weight
            p += 1
        if node.kind < 0:
            node.bias = w[p] = w[p] if write else node.bias
            p += 1
    return p


@kernel_part
def linearise(tree: Nodes, lines: Any, start: int, back: Any, J: Any) -> int:
    """Backpropagate through an evaluated tree, for the blocks of rows from `start` on.

    J gets a line per weight, in the order of `exchange`, then the errors. Returns the block count.
    """
    count, p = min(CHUNK, lines.shape[1] - start), 0
    for b in range(count):
        back[0, b] = lines[REAL, start + b]  # ∂output/∂(what the node hands to its parent)
    for node in range(tree[0].size):
        own, weight, end = line(tree, node, 0), tree[node].weight, node + tree[node].size
        if node > 0:
            for b in range(count):
                value = lines[own, start + b]
                J[p, b] = back[node, b] * value
                back[node, b] *= weight * (1.0 - value * value)  # now ∂output/∂bias, for a unit
            p += 1
        if tree[node].kind >= 0:
            continue
        child = node + 1
        while child < end:
            for b in range(count):
                J[p, b] = back[child, b] = back[node, b]
            other = node + 1
            while tree[node].kind == PI and other < end:
                if other != child:
                    factor, source = tree[other].weight, line(tree, other, 0)
                    for b in range(count):
                        back[child, b] *= factor * lines[source, start + b]
                other += tree[other].size
            child += tree[child].size
        p += 1
    for b in range(count):
        J[p, b] = lines[REAL, start + b] * (lines[TARGET, start + b] - lines[0, start + b])
    return count


@kernel_part
def _normal_equations(tree: Nodes, lines: Any, back: Any, J: Any, sums: Any, A: Floats) -> None:
    """A = JᵀJ, with Jᵀe as a last row."""
    for i in range(len(J)):
        for j in range(i + 1):
            sums[i, j] = splat(0.0)
    for start in range(0, lines.shape[1], CHUNK):
        add_products(sums, J, linearise(tree, lines, start, back, J))
    for i in range(len(J)):
        for j in range(i + 1):
            A[i, j] = total(sums[i, j])


@kernel
def descend(
    trees: Nodes, X: Floats, y: Floats, subsets: Ints, n_steps: int, weight_decay: float
) -> tuple[Floats, int]:
    """Levenberg-Marquardt on Σe² + weight_decay·MSE·|w|²: the noisier the fit, the more decay."""
    n, sheet, side = subsets.shape[1], new_sheet(subsets.shape[1], X.shape[1]), MAX_WEIGHTS + 1
    errors, w, trial = np.empty(len(trees)), np.empty(side), np.empty(side)
    back, J, sums = lane_matrix(MAX_NODES, CHUNK), lane_matrix(side, CHUNK), lane_matrix(side, side)
    A, L, passes = np.empty((side, side)), np.empty((side, side)), len(trees)
    lines = load(sheet, X, y, subsets[0])
    for t in range(len(trees)):
        allow_interrupt()
        if 0 < t < len(subsets):
            load(sheet, X, y, subsets[t])
        tree = trees[t]
        size, best = exchange(tree, w, False), evaluate(tree, lines)
        for _ in range(n_steps):
            _normal_equations(tree, lines, back, J[: size + 1], sums, A)
            decay, mu, gain = weight_decay * best / n, 1e-9 + best / n, 0.0
            for _ in range(5):
                for p in range(size):
                    trial[p] = A[size, p] - decay * w[p]
                damped_solve(A, mu + decay, trial, size, L)
                gain = best
                for p in range(size):
                    trial[p] += w[p]
                    gain += decay * (w[p] * w[p] - trial[p] * trial[p])
                exchange(tree, trial, True)
                squares = evaluate(tree, lines)
                gain, mu, passes = gain - squares, mu * 10, passes + 1
                if gain > 0:
                    best, w, trial = squares, trial, w
                    break
            if not gain > 1e-3 * best:
                break
        exchange(tree, w, True)
        errors[t] = best / n
    return errors, passes
