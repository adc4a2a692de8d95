"""Each step of Figure 1, checked on the generations that a run yields."""

from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from vsgcore import EvolvedCommitteeRegressor
from vsgcore.committee import evolution, operators
from vsgcore.committee.evolution import choose_parents, evolve, fitness, rank
from vsgcore.committee.gem import gem
from vsgcore.committee.nodes import outputs, tree_sizes
from vsgcore.studies.committee import mackey_glass_task, paper_arms
from vsgcore.studies.committee_dynamics import scaled_rows

X = np.random.default_rng(0).uniform(-1, 1, (200, 3))
y = X[:, 0] * X[:, 1] + X[:, 2]


def run(**changes):
    """Five generations of 20 trees, on 20, 30... rows. By default no weights are fitted."""
    settings = {"selection": "active", "initial_rows": 20, "added_rows": 10, "n_linear": 0}
    settings |= {"search": "climb", "n_steps": 0, "combine": "gem", **changes}
    rng = np.random.default_rng(1)
    plan = EvolvedCommitteeRegressor(20, 5, 4, **settings).plan(len(y), rng)
    return list(evolve(X, y, plan, rng))


def ranking(generation, on="own"):
    """The trees, fittest first, worked out afresh."""
    squares = (y - outputs(generation.trees, X)) ** 2
    if on == "own":
        squares = np.take_along_axis(squares, generation.subsets, axis=1)
    sizes = tree_sizes(generation.trees)
    return fitness(squares.mean(axis=1), sizes, squares.shape[1]).argsort(kind="stable")


@pytest.fixture
def parents(monkeypatch):
    """A list that gets the parents of each generation's children."""
    recorded = []

    def breed(trees, chosen, *rest):
        recorded.append(chosen)
        return operators.breed(trees, chosen, *rest)

    monkeypatch.setattr(evolution, "breed", breed)
    return recorded


def test_fitness_by_hand():
    assert_allclose(fitness(np.array([0.2, 0.1]), np.array([5, 10]), 4), [0.2125, 0.125])


@pytest.mark.parametrize("rank_on", ["own", "all"])
def test_of_equally_accurate_trees_the_smaller_ranks_first(rank_on):
    trees = operators.random_trees(10, 3, 0, np.random.default_rng(0))
    trees["weight"] = trees["bias"] = 0
    for order in rank(trees, np.ones(10), np.tile(np.arange(5), (10, 1)), X, y, rank_on):
        assert tree_sizes(trees)[order].tolist() == sorted(tree_sizes(trees))


def test_the_size_penalty_counts_the_rows_that_a_tree_has():
    trees = operators.random_trees(2, 3, 0, np.random.default_rng(0))
    trees["size"][:, 0] = 20, 10
    order, _ = rank(trees, np.array([1.0, 1.05]), np.tile(np.arange(5), (2, 1)), X, y, "own")
    assert order.tolist() == [1, 0]  # 1 + 1/5 against 1.05 + 0.5/5


def test_parents_are_drawn_evenly_from_the_fitter_half():
    rng = np.random.default_rng(0)
    order = rng.permutation(10)
    drawn = np.concatenate([choose_parents(order, rng)[2:] for _ in range(500)])
    share = np.bincount(drawn, minlength=10) / len(drawn)
    assert_allclose(share[order[:5]], 0.2, atol=0.03)
    assert_array_equal(share[order[5:]], 0)


@pytest.mark.parametrize(("rank_on", "on"), [("own", "own"), ("mixed", "own"), ("all", "all")])
def test_only_the_fitter_half_breeds(parents, rank_on, on):
    for generation, chosen in zip(run(rank_on=rank_on)[:-1], parents, strict=True):
        assert set(chosen) <= set(ranking(generation, on)[:10])


def test_the_two_fittest_trees_survive_and_others_change(parents):
    for (old, new), chosen in zip(pairwise(run()), parents, strict=True):
        assert_array_equal(new.trees[:2], old.trees[ranking(old)[:2]])
        assert (new.trees != old.trees[chosen]).any(axis=1).sum() >= 6


def test_each_tree_starts_with_random_rows_of_its_own():
    assert len(np.unique(run()[0].subsets, axis=0)) == 20


def test_children_inherit_their_parents_rows_by_their_own_errors(parents):
    for (old, new), chosen in zip(pairwise(run(added_rows=0)), parents, strict=True):
        rows = old.subsets[chosen]
        errors = np.take_along_axis(abs(y - outputs(new.trees, X)), rows, axis=1)
        easiest_first = np.take_along_axis(rows, errors.argsort(), axis=1)
        for i in range(0, 20, 2):
            j = i + 1
            assert {*easiest_first[i, :18], *easiest_first[j, 18:]} <= set(new.subsets[i])  # (1)
            assert {*easiest_first[j, :18], *easiest_first[i, 18:]} <= set(new.subsets[j])  # (2)


def test_random_subsets_owe_nothing_to_the_last_generation():
    for old, new in pairwise(run(selection="random", added_rows=0)):
        shared = [len(set(a) & set(b)) for a in old.subsets for b in new.subsets]
        assert max(shared) < 12  # of 20 rows; 2 are expected


@pytest.mark.parametrize("arm", ["Active selection", "Random subsets"])
@pytest.mark.parametrize(("first", "added"), [(40, 2), (1, 1), (5, 40), (7, 0), (500, 3)])
def test_subsets_keep_their_size_and_hold_no_duplicates(arm, first, added):
    X, y, _ = scaled_rows(mackey_glass_task(), "range")
    model = paper_arms(12, n_trees=10, initial_rows=first, added_rows=added, n_steps=1)[arm]
    rng = np.random.default_rng(first)
    for g, generation in enumerate(evolve(X[:100], y, model.plan(100, rng), rng)):
        assert {len(set(rows)) for rows in generation.subsets} == {min(first + added * g, 100)}
        assert generation.subsets.shape[1] == min(first + added * g, 100)
        assert generation.weights.sum() == pytest.approx(1)


@pytest.mark.parametrize(("rank_on", "on"), [("own", "own"), ("mixed", "all"), ("all", "all")])
def test_the_committee_is_the_fittest_trees_weighted_on_all_rows(rank_on, on):
    for generation in run(rank_on=rank_on, n_steps=5):
        assert_array_equal(generation.members, generation.trees[ranking(generation, on)[:4]])
        predictions = outputs(generation.members, X)
        assert_allclose(generation.weights, gem(y - predictions))
        assert_allclose(
            generation.committee_mse, np.mean((y - generation.weights @ predictions) ** 2)
        )
        assert_allclose(generation.best_mse, np.mean((y - predictions[0]) ** 2))


def test_ranking_on_all_rows_puts_the_best_tree_on_all_rows_first():
    X, y, _ = scaled_rows(mackey_glass_task(), "range")
    found = {}
    for rank_on in ["own", "mixed", "all"]:
        arm = paper_arms(6, initial_rows=4, added_rows=0, rank_on=rank_on)["Random subsets"]
        rng = np.random.default_rng(0)
        found[rank_on] = list(evolve(X[:100], y, arm.plan(100, rng), rng))
    assert found["all"][0].best_mse == found["mixed"][0].best_mse < found["own"][0].best_mse
    size = {rank_on: tree_sizes(found[rank_on][-1].trees).mean() for rank_on in found}
    assert size["own"] == size["mixed"] != size["all"]


@pytest.mark.parametrize(("rank_on", "ranking_cost"), [("own", 0), ("mixed", 20 * 200)])
def test_rows_evaluated_by_hand(rank_on, ranking_cost):
    first, second, *_ = run(rank_on=rank_on, n_steps=2)
    committee_cost = 4 * 200
    assert first.rows_evaluated == 20 * 3 * 20 + committee_cost + ranking_cost
    assert second.rows_evaluated == 20 * 3 * 30 + committee_cost + ranking_cost + 20 * 20
