"""Evaluating and breeding trees, against the same done on nested lists."""

import copy
from dataclasses import dataclass, field

import numpy as np
import pytest
from numba import njit
from numpy.testing import assert_allclose, assert_array_equal

from vsgcore.committee import operators, selection
from vsgcore.committee.nodes import MAX_NODES, NODE, PI, SIGMA, outputs


@dataclass
class Node:
    kind: int
    weight: float
    bias: float = 0.0
    children: list = field(default_factory=list)

    def subtrees(self):
        return [self, *(node for child in self.children for node in child.subtrees())]


def nested(tree, node=0):
    kind, size, weight, bias = tree[node].tolist()
    children = []
    child = node + 1
    while child < node + size:
        children.append(nested(tree, child))
        child += tree["size"][child]
    return Node(kind, weight, bias, children)


def plain_output(node, X, is_root=True):
    if node.kind >= 0:
        return X[:, node.kind]
    terms = [child.weight * plain_output(child, X, is_root=False) for child in node.children]
    net = node.bias + (np.sum(terms, axis=0) if node.kind == SIGMA else np.prod(terms, axis=0))
    return net if is_root else np.tanh(net)


def plain_tree(n_inputs, rng, depth=0):
    weight = 2 * rng.random() - 1
    if depth == 2 or (depth == 1 and rng.random() >= 0.5):
        return Node(int(rng.random() * n_inputs), weight)
    kind = SIGMA if rng.random() < 0.5 else PI
    bias = rng.random() - 0.5
    n_children = 2 + int(rng.random() * 3)
    children = [plain_tree(n_inputs, rng, depth + 1) for _ in range(n_children)]
    return Node(kind, weight, bias, children)


def replaced(tree, cut, branch):
    result = copy.deepcopy(tree)
    vars(result.subtrees()[cut]).update(vars(copy.deepcopy(branch)))
    return result if len(result.subtrees()) <= 48 else tree


def plain_children(a, b, are_elites, n_inputs, rng):
    def random_cut(tree):
        return 1 + int(rng.random() * (len(tree.subtrees()) - 1))

    i, j = random_cut(a), random_cut(b)
    if not are_elites and rng.random() < 0.7:
        a, b = replaced(a, i, b.subtrees()[j]), replaced(b, j, a.subtrees()[i])
    for child in a, b:
        cut = random_cut(child)
        if not are_elites and rng.random() < 0.1:
            branches = plain_tree(n_inputs, rng).subtrees()
            chosen = int(rng.random() * len(branches)) if rng.random() < 0.5 else 0
            child = replaced(child, cut, branches[chosen])
        yield child


def large_trees(n_inputs, rng):
    trees = operators.random_trees(60, n_inputs, 0, rng)
    for _ in range(10):
        parents = trees["size"][:, 0].argsort()[rng.integers(30, 60, size=60)]
        trees = operators.breed(trees, parents, 2, n_inputs, rng)
    return trees


def tree_of(*rows):
    tree = np.zeros(MAX_NODES, NODE)
    tree[: len(rows)] = list(rows)
    return tree


def checked_size(tree, node, n_inputs):
    """Walks the subtree, asserting that it is well formed."""
    kind, end = tree["kind"][node], node + 1
    n_children = 0
    while end < node + tree["size"][node]:
        end, n_children = end + checked_size(tree, end, n_inputs), n_children + 1
    assert (n_children == 0 and kind < n_inputs) if kind >= 0 else 2 <= n_children <= 4
    assert end - node == tree["size"][node]
    return end - node


def test_a_tree_by_hand():
    tree = tree_of((SIGMA, 5, 0, 1), (PI, 3, 2, 0.5), (0, 1, 3, 0), (1, 1, -1, 0), (1, 1, 4, 0))
    a, b = (X := np.random.default_rng(0).normal(size=(11, 2))).T
    assert_allclose(outputs(tree[None], X)[0], 1 + 2 * np.tanh(0.5 - 3 * a * b) + 4 * b)


@pytest.mark.parametrize("n_rows", [1, 8, 21])
def test_outputs_equal_the_recursive_definition(n_rows):
    rng = np.random.default_rng(n_rows)
    trees = large_trees(3, rng)
    X = rng.normal(size=(n_rows, 3))
    assert_allclose(outputs(trees, X), [plain_output(nested(t), X) for t in trees], atol=1e-12)


def test_each_tree_can_have_its_own_rows():
    rng = np.random.default_rng(0)
    trees, X = operators.random_trees(6, 3, 0, rng), rng.normal(size=(20, 3))
    subsets = selection.random_subsets(6, 9, 20, rng)
    assert_array_equal(
        outputs(trees, X, subsets), np.take_along_axis(outputs(trees, X), subsets, 1)
    )


@pytest.mark.parametrize("n_linear", [0, 3])
def test_new_trees_equal_those_grown_recursively(n_linear):
    rng = np.random.default_rng(0)
    for tree in operators.random_trees(50, 5, n_linear, np.random.default_rng(0)):
        expected = plain_tree(5, rng)
        expected.kind = SIGMA
        first = int(rng.random() * 5)
        expected.children += [Node((first + k) % 5, 0.0) for k in range(n_linear)]
        assert nested(tree) == expected


@pytest.mark.parametrize("seed", range(3))
def test_breeding_equals_crossover_and_mutation_of_nested_lists(seed):
    rng = np.random.default_rng(seed)
    trees = large_trees(4, rng)
    parents = rng.integers(len(trees), size=200)
    children = operators.breed(trees, parents, 20, 4, copy.deepcopy(rng))
    expected = []
    for i in range(0, len(parents), 2):
        a, b = map(nested, trees[parents[i : i + 2]])
        expected += plain_children(a, b, i < 20, 4, rng)
    assert list(map(nested, children)) == expected


@pytest.mark.parametrize("seed", range(5))
def test_trees_stay_well_formed_under_every_operator(seed):
    rng = np.random.default_rng(seed)
    trees = operators.random_trees(30, 4, 0, rng)
    for _ in range(40):
        parents = trees["size"][:, 0].argsort()[rng.integers(15, 30, size=30)]  # push at the limit
        children = operators.breed(trees, parents, 2, 4, rng)
        for elite, parent in zip(children[:2], trees[parents], strict=False):
            assert_array_equal(elite[: parent["size"][0]], parent[: parent["size"][0]])
        trees = children
        assert (trees["kind"][:, 0] == SIGMA).all()
        assert all(checked_size(tree, 0, 4) <= MAX_NODES for tree in trees)
    assert trees["size"][:, 0].max() > 40


def test_replacing_a_subtree_by_hand():
    host = tree_of((SIGMA, 3, 0, 0), (0, 1, 1, 0), (1, 1, 2, 0))
    donor = tree_of((PI, 3, 7, 0), (2, 1, 8, 0), (3, 1, 9, 0))
    child = tree_of((0, 0, 0, 0))
    njit(operators.replace_subtree)(child, host, 1, donor, 0)
    assert child[["kind", "size"]][:5].tolist() == [(SIGMA, 5), (PI, 3), (2, 1), (3, 1), (1, 1)]
