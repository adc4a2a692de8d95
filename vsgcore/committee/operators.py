"""Random trees (step 1 of Figure 1), and subtree crossover and mutation (step 4.2.1).

These are the usual operators of genetic programming. The paper gives none of their settings: each
number in this file is a convention, and was not tuned. They are compiled because they go node by
node, which numpy cannot do for a whole population at once.
"""

import numpy as np
from numpy.random import Generator

from vsgcore.arrays import Ints
from vsgcore.committee.nodes import MAX_NODES, NODE, PI, SIGMA, Nodes
from vsgcore.compiled.jit import kernel, kernel_inline, kernel_part

CROSSOVER_RATE = 0.7  # the probability that two parents swap subtrees
MUTATION_RATE = 0.1  # the probability that a child has a subtree replaced by a random one

# The number of children of a new unit. With two levels of units, a new tree has at most 21 nodes.
MIN_CHILDREN = 2
MAX_CHILDREN = 4


@kernel
def random_trees(n_trees: int, n_inputs: int, n_linear: int, rng: Generator) -> Nodes:
    """New trees. Each root also gets `n_linear` different inputs as children, with weight 0.

    Equals `plain_tree` in `test_new_trees_equal_those_grown_recursively`.
    """
    trees = np.zeros((n_trees, MAX_NODES), NODE)
    for tree in trees:
        grow(tree, n_inputs, rng)
        tree[0].kind = SIGMA
        first_input = random_index(n_inputs, rng)
        for k in range(n_linear):
            leaf = tree[0].size
            tree[leaf].kind = (first_input + k) % n_inputs
            tree[leaf].size = 1
            tree[0].size += 1
    return trees


@kernel
def breed(trees: Nodes, parents: Ints, n_elites: int, n_inputs: int, rng: Generator) -> Nodes:
    """Child i of each tree `parents[i]`. Neighbours (0, 1), (2, 3)... mate, and are siblings.

    The first `n_elites`, an even number, are copies. Equals swapping branches of nested lists:
    `test_breeding_equals_crossover_and_mutation_of_nested_lists`.
    """
    children = np.zeros((len(parents), MAX_NODES), NODE)
    crossed = np.zeros((2, MAX_NODES), NODE)  # a pair after crossover, and before mutation
    donor = np.zeros(MAX_NODES, NODE)
    for i in range(0, len(parents), 2):
        are_elites = i < n_elites

        # Crossover: the parents swap a random subtree.
        a = trees[parents[i]]
        b = trees[parents[i + 1]]
        cut_a = _random_cut(a, rng)
        cut_b = _random_cut(b, rng)
        if not are_elites and rng.random() < CROSSOVER_RATE:
            replace_subtree(crossed[0], a, cut_a, b, cut_b)
            replace_subtree(crossed[1], b, cut_b, a, cut_a)
        else:
            _copy(crossed[0], a)
            _copy(crossed[1], b)

        # Mutation: a random subtree gives way to a new tree, or half of the time to a part of one.
        for k in range(2):
            cut = _random_cut(crossed[k], rng)
            if not are_elites and rng.random() < MUTATION_RATE:
                grow(donor, n_inputs, rng)
                donor_cut = random_index(donor[0].size, rng) if rng.random() < 0.5 else 0
                replace_subtree(children[i + k], crossed[k], cut, donor, donor_cut)
            else:
                _copy(children[i + k], crossed[k])
    return children


@kernel_part
def grow(tree: Nodes, n_inputs: int, rng: Generator) -> None:
    """Write a random tree: a unit, each of whose children is a leaf or a unit over leaves."""
    tree[0].weight = _random_weight(rng)  # used if mutation makes this a subtree
    n_children = _make_unit(tree, 0, rng)
    child = 1
    for _ in range(n_children):
        tree[child].weight = _random_weight(rng)
        if rng.random() < 0.5:
            n_leaves = _make_unit(tree, child, rng)
            tree[child].size = 1 + n_leaves
            for leaf in range(child + 1, child + 1 + n_leaves):
                tree[leaf].weight = _random_weight(rng)
                _make_leaf(tree, leaf, n_inputs, rng)
        else:
            _make_leaf(tree, child, n_inputs, rng)
        child += tree[child].size
    tree[0].size = child


@kernel_part
def replace_subtree(result: Nodes, tree: Nodes, cut: int, donor: Nodes, donor_cut: int) -> None:
    """Write `tree` to `result`, with the donor's subtree at `donor_cut` for its own at `cut`.

    If that would exceed `MAX_NODES`, the result is a copy of `tree`.
    """
    n_inserted = donor[donor_cut].size
    growth = n_inserted - tree[cut].size
    if tree[0].size + growth > MAX_NODES:
        _copy(result, tree)
        return
    for node in range(cut):
        result[node] = tree[node]
        if node + tree[node].size > cut:  # an ancestor of the cut
            result[node].size += growth
    for k in range(n_inserted):
        result[cut + k] = donor[donor_cut + k]
    for node in range(cut + tree[cut].size, tree[0].size):
        result[node + growth] = tree[node]


@kernel_inline
def random_index(length: int, rng: Generator) -> int:
    """Uniform on 0 to length - 1, without the array that numba's `rng.integers` allocates."""
    return int(rng.random() * length)


@kernel_inline
def _random_cut(tree: Nodes, rng: Generator) -> int:
    """Any node but the root."""
    return 1 + random_index(tree[0].size - 1, rng)


@kernel_inline
def _random_weight(rng: Generator) -> float:
    """Uniform on [-1, 1)."""
    return 2 * rng.random() - 1


@kernel_inline
def _make_unit(tree: Nodes, node: int, rng: Generator) -> int:
    """Give the node a random kind of unit and a bias. Returns how many children it is to have."""
    tree[node].kind = SIGMA if rng.random() < 0.5 else PI
    tree[node].bias = rng.random() - 0.5
    return MIN_CHILDREN + random_index(MAX_CHILDREN - MIN_CHILDREN + 1, rng)


@kernel_inline
def _make_leaf(tree: Nodes, node: int, n_inputs: int, rng: Generator) -> None:
    tree[node].kind = random_index(n_inputs, rng)
    tree[node].size = 1
    tree[node].bias = 0.0


@kernel_inline
def _copy(result: Nodes, tree: Nodes) -> None:
    for node in range(tree[0].size):
        result[node] = tree[node]
