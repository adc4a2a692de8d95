"""Hill climbing and Levenberg-Marquardt, against the same done in numpy."""

import copy

import numpy as np
import pytest
from numba import njit
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime

from vsgcore.committee import operators, selection
from vsgcore.committee.hill_climbing import climb
from vsgcore.committee.levenberg_marquardt import get_weights, levenberg_marquardt, set_weights
from vsgcore.committee.nodes import outputs

read_weights = njit(get_weights)
write_weights = njit(set_weights)


def mse(tree, X, y):
    return np.mean((y - outputs(tree[None], X)[0]) ** 2)


def predictor(tree, X):
    """The tree's outputs as a function of its weights."""

    def predict(weights):
        changed = tree.copy()
        write_weights(changed, weights)
        return outputs(changed[None], X)[0]

    return predict


def plain_climb(tree, X, y, n_steps, rng):
    for _ in range(n_steps):
        trial = tree.copy()
        step_size = [0.3, 0.1, 0.03, 0.01][int(rng.random() * 4)]
        for _ in range(3):
            node = int(rng.random() * tree["size"][0])
            is_bias = node == 0 or (tree["kind"][node] < 0 and rng.random() < 0.5)
            trial["bias" if is_bias else "weight"][node] += rng.normal(0, step_size)
        if mse(trial, X, y) < mse(tree, X, y):
            tree = trial
    return tree


def plain_levenberg_marquardt(predict, w, y, n_steps, weight_decay):
    """The final weights, and the number of tries."""

    def loss(weights, decay):
        return np.sum((y - predict(weights)) ** 2) + decay * weights @ weights

    n_tries = 0
    for _ in range(n_steps):
        J = approx_fprime(w, predict)
        e = y - predict(w)
        decay = weight_decay * np.mean(e**2)
        for damping in (1e-9 + np.mean(e**2)) * 10.0 ** np.arange(5):
            step = np.linalg.solve(
                J.T @ J + (damping + decay) * np.eye(len(w)), J.T @ e - decay * w
            )
            gain = loss(w, decay) - loss(w + step, decay)
            n_tries += 1
            if gain > 0:
                w = w + step
                break
        if gain <= 1e-3 * loss(w, 0):
            break
    return w, n_tries


def test_climbing_equals_plain_hill_climbing():
    rng = np.random.default_rng(0)
    trees = operators.random_trees(10, 3, 0, rng)
    X = rng.uniform(-1, 1, (50, 3))
    y = X[:, 0] * X[:, 1]
    subsets = selection.random_subsets(10, 21, 50, rng)
    climbed = trees.copy()
    _, n_passes = climb(climbed, X, y, subsets, 40, copy.deepcopy(rng))
    for tree, rows, found in zip(trees, subsets, climbed, strict=True):
        assert_array_equal(found, plain_climb(tree, X[rows], y[rows], 40, rng))
    assert n_passes == 10 * 41


@pytest.mark.parametrize("weight_decay", [0.0, 0.3])
@pytest.mark.parametrize("seed", range(6))
def test_levenberg_marquardt_equals_plain_steps_by_finite_differences(seed, weight_decay):
    rng = np.random.default_rng(seed)
    trees = operators.random_trees(1, 3, 2, rng)
    X = rng.uniform(-1, 1, (301, 3))  # two chunks, the last block padded
    y = np.sin(3 * X[:, 0]) + X[:, 1] * X[:, 2]
    predict = predictor(trees[0].copy(), X)
    w = read_weights(trees[0])
    expected, n_tries = plain_levenberg_marquardt(predict, w, y, 5, weight_decay)
    _, n_passes = levenberg_marquardt(trees, X, y, np.arange(301)[None], 5, weight_decay)
    assert_allclose(outputs(trees, X)[0], predict(expected), atol=1e-4)
    assert n_passes == 1 + n_tries


@pytest.mark.parametrize("seed", range(6))
def test_a_descent_step_matches_one_by_finite_differences(seed):
    rng = np.random.default_rng(seed)
    trees, X = operators.random_trees(1, 3, 0, rng), rng.uniform(-1, 1, (301, 3))  # two chunks
    w = read_weights(trees[0])
    predict = predictor(trees[0].copy(), X)
    y = predict(w + rng.normal(0, 0.01, len(w))) + rng.normal(0, 0.1, len(X))
    J, errors = approx_fprime(w, predict), y - predict(w)
    mu = 1e3 * np.mean(errors**2)  # the decay: large, so that the first try is accepted
    step = np.linalg.solve(J.T @ J + 1.001 * mu * np.eye(len(w)), J.T @ errors - mu * w)
    expected = predict(w + step)
    levenberg_marquardt(trees, X, y, np.arange(301)[None], 1, 1e3)
    assert_allclose(outputs(trees, X)[0], expected, atol=1e-5)


@pytest.mark.parametrize("method", [climb, levenberg_marquardt])
def test_weight_search_lowers_and_reports_each_trees_own_error(method):
    rng = np.random.default_rng(0)
    trees, X = operators.random_trees(20, 2, 0, rng), rng.uniform(-1, 1, (50, 2))
    y, subsets = X[:, 0] * X[:, 1], selection.random_subsets(20, 21, 50, rng)
    before = ((outputs(trees, X, subsets) - y[subsets]) ** 2).mean(axis=1)
    errors, _ = method(trees, X, y, subsets, 20, rng if method is climb else 0.0)
    assert_allclose(errors, ((outputs(trees, X, subsets) - y[subsets]) ** 2).mean(1), atol=1e-15)
    assert (errors <= before).all()
    assert errors.mean() < 0.7 * before.mean()
