import numpy as np
import pandas as pd
import pytest
from numba import njit
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime, minimize

from vsgcore import EvolvedCommitteeRegressor
from vsgcore.committee import nodes, operators, search, selection
from vsgcore.committee.evolution import evolve, fitness
from vsgcore.committee.gem import gem, nonnegative_gem
from vsgcore.committee.nodes import MAX_NODES, NODE, PI, SIGMA, outputs
from vsgcore.studies.committee import mackey_glass_task, paper_arms

exchange = njit(search.exchange)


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


def test_each_tree_can_have_its_own_rows():
    rng = np.random.default_rng(0)
    trees, X = operators.random_trees(6, 3, 0, rng), rng.normal(size=(20, 3))
    subsets = selection.random_subsets(6, 9, 20, rng)
    assert_array_equal(
        outputs(trees, X, subsets), np.take_along_axis(outputs(trees, X), subsets, 1)
    )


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


def test_grafting_by_hand():
    host = tree_of((SIGMA, 3, 0, 0), (0, 1, 1, 0), (1, 1, 2, 0))
    donor = tree_of((PI, 3, 7, 0), (2, 1, 8, 0), (3, 1, 9, 0))
    child = tree_of((0, 0, 0, 0))
    njit(operators.graft)(child, host, 1, donor, 0)
    assert child[["kind", "size"]][:5].tolist() == [(SIGMA, 5), (PI, 3), (2, 1), (3, 1), (1, 1)]


@pytest.mark.parametrize("seed", range(6))
def test_a_descent_step_matches_one_by_finite_differences(seed):
    rng = np.random.default_rng(seed)
    trees, X = operators.random_trees(1, 3, 0, rng), rng.uniform(-1, 1, (301, 3))  # two chunks
    w = np.zeros(search.MAX_WEIGHTS)
    w = w[: exchange(trees[0], w, False)]

    def predict(weights):
        copy = trees.copy()
        exchange(copy[0], weights.copy(), True)
        return outputs(copy, X)[0]

    y = predict(w + rng.normal(0, 0.01, len(w))) + rng.normal(0, 0.1, len(X))
    J, errors = approx_fprime(w, predict), y - predict(w)
    mu = 1e3 * np.mean(errors**2)  # the decay: large, so that the first try is accepted
    step = np.linalg.solve(J.T @ J + 1.001 * mu * np.eye(len(w)), J.T @ errors - mu * w)
    expected = predict(w + step)
    search.descend(trees, X, y, np.arange(301)[None], 1, 1e3)
    assert_allclose(outputs(trees, X)[0], expected, atol=1e-5)


@pytest.mark.parametrize("method", ["climb", "descend"])
def test_weight_search_lowers_and_reports_each_trees_own_error(method):
    rng = np.random.default_rng(0)
    trees, X = operators.random_trees(20, 2, 0, rng), rng.uniform(-1, 1, (50, 2))
    y, subsets = X[:, 0] * X[:, 1], selection.random_subsets(20, 21, 50, rng)
    before = ((nodes.outputs(trees, X, subsets) - y[subsets]) ** 2).mean(axis=1)
    errors, _ = getattr(search, method)(trees, X, y, subsets, 20, rng if method == "climb" else 0.0)
    assert_allclose(errors, ((outputs(trees, X, subsets) - y[subsets]) ** 2).mean(1), atol=1e-15)
    assert (errors <= before).all()
    assert errors.mean() < 0.7 * before.mean()


def test_fitness_by_hand():
    assert_allclose(fitness(np.array([0.2, 0.1]), np.array([5, 10]), 4), [0.2125, 0.125])


def test_data_crossover_by_hand():
    subsets = np.array([np.arange(10), np.arange(10, 20)])
    errors = np.array([np.arange(10.0), -np.arange(10.0)[::-1]])
    i, j = selection.cross_subsets(subsets, errors, 10, 30, np.random.default_rng(0))
    assert i.tolist() == [*range(9), 10]
    assert j.tolist() == [9, *range(11, 20)]


@pytest.mark.parametrize("size", [1, 9, 20, 29])
def test_easy_and_hard_rows_are_the_ends_of_a_stable_sort(size):
    rng = np.random.default_rng(size)
    subsets, errors = selection.random_subsets(4, 20, 30, rng), rng.integers(-3, 4, (4, 20)) / 10
    ranked = np.take_along_axis(subsets, abs(errors).argsort(kind="stable"), axis=1)
    easy, hard = selection.easy_and_hard(subsets, errors, size)
    n_easy = round(0.9 * size)
    assert_array_equal(easy, np.sort(ranked[:, :n_easy]))
    assert_array_equal(hard, np.sort(ranked[:, 20 - (size - n_easy) :]))


@pytest.mark.parametrize("arm", ["Active selection", "Random subsets"])
@pytest.mark.parametrize(("first", "added"), [(40, 2), (1, 1), (5, 40), (7, 0), (500, 3)])
def test_subsets_keep_their_size_and_hold_no_duplicates(arm, first, added):
    X, y, _ = mackey_glass_task().scaled()
    model = paper_arms(12, n_trees=10, initial_rows=first, added_rows=added, n_steps=1)[arm]
    rng = np.random.default_rng(first)
    for g, generation in enumerate(evolve(X[:100], y, model.plan(100, rng), rng)):
        assert {len(set(rows)) for rows in generation.subsets} == {min(first + added * g, 100)}
        assert generation.subsets.shape[1] == min(first + added * g, 100)
        assert generation.weights.sum() == pytest.approx(1)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("solve", "low"), [(gem, None), (nonnegative_gem, 0)])
def test_gem_matches_a_constrained_solve(seed, solve, low):
    rng = np.random.default_rng(seed)
    errors = rng.normal(size=(5, 30)) + 3 * rng.normal(size=30) * rng.random((5, 1))
    oracle = minimize(
        lambda v: np.mean((v @ errors) ** 2),
        np.full(5, 0.2),
        bounds=[(low, None)] * 5,
        constraints={"type": "eq", "fun": lambda v: v.sum() - 1},
        tol=1e-13,
    )
    assert_allclose(solve(errors), oracle.x, atol=1e-5)


@pytest.mark.parametrize("solve", [gem, nonnegative_gem])
def test_gem_survives_clones_and_perfect_members(solve):
    a, b = np.array([[1.0, 0], [0, 1]])
    assert solve(np.array([a, a, b]))[2] == pytest.approx(0.5)
    assert_allclose(solve(np.array([a, 0 * a])), [0, 1], atol=1e-9)
    assert solve(np.zeros((3, 4))).sum() == pytest.approx(1)


def test_the_printed_formulas_are_the_model():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(-3, 50, (40, 3)), columns=["heat", "flow", "age"])
    model = EvolvedCommitteeRegressor(n_runs=2, random_state=0).fit(X, X.heat * X.flow)
    total = 0
    for tree, weight in zip(model.trees_, model.weights_, strict=True):
        names = {"tanh": np.tanh, **X}
        exec(tree.formula(digits=15), names)
        total += weight * names["y"]
    assert_allclose(total, model.predict(X), rtol=1e-6)
    assert model.weights_.min() >= 0


def test_the_committee_kept_is_the_best_in_the_history():
    X, y = mackey_glass_task().train
    model = paper_arms(15, random_state=0)["Active selection"].fit(X, y)
    staged = [np.mean((stage - y) ** 2) for stage in model.staged_predict(X)]
    assert_allclose(staged, model.history_.committee_mse, rtol=1e-3)
    assert np.mean((model.predict(X) - y) ** 2) == pytest.approx(min(staged))
    best = np.mean((model.best_tree_.predict(X) - y) ** 2)
    assert best == pytest.approx(model.history_.best_mse.min(), rel=1e-3)


def test_ranking_on_all_rows_puts_the_best_tree_on_all_rows_first():
    X, y, _ = mackey_glass_task().scaled()
    found = {}
    for rank_on in ["own", "mixed", "all"]:
        arm = paper_arms(6, initial_rows=4, added_rows=0, rank_on=rank_on)["Random subsets"]
        rng = np.random.default_rng(0)
        found[rank_on] = list(evolve(X[:100], y, arm.plan(100, rng), rng))
    assert found["all"][0].best_mse == found["mixed"][0].best_mse < found["own"][0].best_mse
    assert found["own"][-1].mean_size == found["mixed"][-1].mean_size != found["all"][-1].mean_size


def test_a_formula_has_the_digits_asked_for_and_keeps_a_small_spread_on_a_large_centre():
    X = np.c_[np.linspace(100_000, 100_001, 20) + 1 / 3]
    model = EvolvedCommitteeRegressor(random_state=0).fit(X, np.linspace(1, 2, 20) / 3)
    first, last = model.best_tree_.formula(3).splitlines()
    assert first == "z1 = (x1 - 100000.83)/0.5"
    assert last.startswith("y = 0.5 + 0.167*(")
