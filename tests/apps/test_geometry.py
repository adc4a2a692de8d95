from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from vsgcore.apps.geometry import is_extrapolation, restore_sum
from vsgcore.table.mixtures import Mixture


@pytest.mark.parametrize("total", [1e-12, 1, 1e12])
def test_a_sum_is_restored_in_any_unit(total):
    rows = total * pd.DataFrame({"a": [0.4], "b": [0.1], "c": [0.2]})
    found = restore_sum(Mixture(list("abc"), total), rows, ["b", "c"])
    assert_allclose(found / total, [[0.4, 0.2, 0.4]])


def test_an_unseen_combination_of_usual_values_is_an_extrapolation():
    diagonal = np.linspace([0, 0], [10, 10], 21)
    new = np.array([[5.2, 5.2], [2, 8]])
    assert list(is_extrapolation(diagonal, new)) == [False, True]


def test_the_limit_is_the_leverage_of_a_run_that_was_left_out():
    # Standardized runs at ±1 have leverage 1/4 + 1/5 = 9/20, and so 9/11 when left out.
    runs = np.array([[10.0], [10], [30], [30]])
    reach = 10 * np.sqrt(5 * (9 / 11 - 1 / 4))
    new = 20 + reach * np.array([[0], [0.99], [1.01], [-1.01]])
    assert list(is_extrapolation(runs, new)) == [False, False, True, True]


@pytest.mark.parametrize("n_lost", [0, 1])
def test_no_corner_of_a_two_level_fraction_is_an_extrapolation(n_lost):
    corners = np.array(list(product([-1.0, 1], repeat=5)))
    half = corners[corners.prod(axis=1) > 0]
    assert not is_extrapolation(half[n_lost:], corners).any()


def test_parting_two_aliased_inputs_is_an_extrapolation():
    runs = np.array([[a, a, b] for a, b in product([-1.0, 1], repeat=2)] * 2)
    new = np.array([[0, 0, 1], [1, -1, 1]])
    assert list(is_extrapolation(runs, new)) == [False, True]


def test_with_more_inputs_than_rows_a_usual_row_is_seldom_an_extrapolation():
    rows = np.random.default_rng(0).normal(size=(220, 30))
    assert is_extrapolation(rows[:20], rows[20:]).mean() < 0.2
    assert is_extrapolation(rows[:20], 3 * rows[20:]).all()
