"""Random trees, subtree crossover and mutation."""

import numpy as np
from numpy.random import Generator

from vsgcore.arrays import Ints
from vsgcore.committee.nodes import MAX_NODES, NODE, PI, SIGMA, Nodes
from vsgcore.compiled.jit import kernel, kernel_inline, kernel_part

CROSSOVER, MUTATION = 0.7, 0.1  # chances, for a pair of parents and for a child
DEPTH = 2  # levels of units in a new tree; at most 21 nodes


@kernel_inline
def below(limit: int, rng: Generator) -> int:
    """A random whole number from 0 to limit - 1, without the array that `integers` allocates."""
    return int(rng.random() * limit)


@kernel_part
def grow(tree: Nodes, n_inputs: int, rng: Generator) -> None:
    """Write a random tree: each unit has 2 to 4 children, of which about half are leaves."""
    unit, unborn = np.zeros(DEPTH, np.int64), np.zeros(DEPTH, np.int64)  # the open unit per level
    node = depth = 0
    while node == 0 or depth > 0:
        new = tree[node]
        new.size, new.weight, new.bias = 1, 2 * rng.random() - 1, 0.0
        for level in range(depth):
            tree[unit[level]].size += 1
        if depth > 0:
            unborn[depth - 1] -= 1
        if depth == 0 or (depth < DEPTH and rng.random() < 0.5):
            new.kind, new.bias = SIGMA if rng.random() < 0.5 else PI, rng.random() - 0.5
            unit[depth], unborn[depth] = node, 2 + below(3, rng)
            depth += 1
        else:
            new.kind = below(n_inputs, rng)
        while depth > 0 and unborn[depth - 1] == 0:
            depth -= 1
        node += 1


@kernel_part
def graft(child: Nodes, host: Nodes, cut: int, donor: Nodes, scion: int) -> None:
    """child = host, with donor's subtree at `scion` in place of its own at `cut`, if that fits."""
    if host[0].size - host[cut].size + donor[scion].size > MAX_NODES:
        donor, scion = host, cut
    growth = donor[scion].size - host[cut].size
    for node in range(host[0].size + growth):
        if node < cut:
            child[node] = host[node]
            if node + host[node].size > cut:
                child[node].size += growth
        elif node < cut + donor[scion].size:
            child[node] = donor[scion + node - cut]
        else:
            child[node] = host[node - growth]


@kernel_inline
def _branch(tree: Nodes, rng: Generator) -> int:
    """Any node but the root."""
    return 1 + below(tree[0].size - 1, rng)


@kernel
def random_trees(count: int, n_inputs: int, n_linear: int, rng: Generator) -> Nodes:
    """New trees. Each root also gets `n_linear` different inputs as children of its own."""
    trees = np.zeros((count, MAX_NODES), NODE)
    for tree in trees:
        grow(tree, n_inputs, rng)
        tree[0].kind, first = SIGMA, below(n_inputs, rng)
        for k in range(n_linear):
            leaf = tree[tree[0].size]
            leaf.kind, leaf.size = (first + k) % n_inputs, 1
            tree[0].size += 1
    return trees


@kernel
def breed(trees: Nodes, parents: Ints, n_elites: int, n_inputs: int, rng: Generator) -> Nodes:
    """A child of each parent. Neighbours (0, 1), (2, 3)... mate; the first few pass unchanged."""
    children, spare = np.zeros((len(parents), MAX_NODES), NODE), np.zeros((3, MAX_NODES), NODE)
    fresh = spare[2]
    for pair in range(0, len(parents), 2):
        a, b = trees[parents[pair]], trees[parents[pair + 1]]
        i, j = _branch(a, rng), _branch(b, rng)
        cross = pair >= n_elites and rng.random() < CROSSOVER
        graft(spare[0], a, i, b if cross else a, j if cross else i)
        graft(spare[1], b, j, a if cross else b, i if cross else j)
        for k in range(2):
            donor, cut = spare[k], _branch(spare[k], rng)
            scion = cut
            if pair >= n_elites and rng.random() < MUTATION:
                grow(fresh, n_inputs, rng)
                donor, scion = fresh, below(fresh[0].size, rng) if rng.random() < 0.5 else 0
            graft(children[pair + k], spare[k], cut, donor, scion)
    return children
