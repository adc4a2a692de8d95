"""Choosing rows, and data crossover."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from vsgcore.committee import selection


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


def test_a_child_gets_its_own_easy_rows_and_its_siblings_hard_rows_nine_to_one():
    rng = np.random.default_rng(0)
    subsets = np.arange(600).reshape(6, 100)  # disjoint, so a row tells whose it was
    errors = rng.normal(size=(6, 100))
    easiest_first = np.take_along_axis(subsets, abs(errors).argsort(), axis=1)
    children = selection.cross_subsets(subsets, errors, 100, 600, rng)
    for i, j in enumerate([1, 0, 3, 2, 5, 4]):
        assert set(children[i]) == {*easiest_first[i, :90], *easiest_first[j, 90:]}


def test_a_union_that_falls_short_is_filled_with_random_rows():
    subsets = np.tile(np.arange(5), (2000, 1))
    children = selection.cross_subsets(subsets, subsets / 10, 10, 15, np.random.default_rng(0))
    share = np.bincount(children.ravel()) / 2000
    assert_array_equal(share[:5], 1)
    assert_allclose(share[5:], 0.5, atol=0.05)


def test_random_subsets_take_every_row_equally_often():
    subsets = selection.random_subsets(2000, 3, 10, np.random.default_rng(0))
    assert_allclose(np.bincount(subsets.ravel()) / 2000, 0.3, atol=0.05)


@pytest.mark.parametrize("size", [0, 1, 7, 12, 20])
@pytest.mark.parametrize("n_subsets", [1, 4])
def test_highest_equals_taking_the_top_of_a_sort(n_subsets, size):
    rng = np.random.default_rng(size)
    priority = rng.random((4, 12))
    subsets = rng.integers(100, size=(n_subsets, 12))
    top = np.sort((-priority).argsort()[:, :size])
    assert_array_equal(
        selection.highest(priority, subsets, size), np.take_along_axis(subsets, top, axis=1)
    )


def test_promote_equals_fancy_indexing():
    rng = np.random.default_rng(0)
    priority = rng.random((4, 12))
    subsets = selection.random_subsets(4, 5, 12, rng)
    expected = priority.copy()
    expected[np.arange(4)[:, None], subsets] += 1
    selection.promote(priority, subsets)
    assert_array_equal(priority, expected)
