import numpy as np
import pytest
from numba import njit
from numpy.testing import assert_allclose, assert_array_equal

from vsgcore.compiled.lanes import WIDTH, as_lanes, lane_floats, splat, total, where
from vsgcore.compiled.numerics import add_products, damped_solve, exp_of_minus, tanh
from vsgcore.scaling import Scale

# Called from Python, these would run as Python.
compiled_tanh = njit(lambda x: tanh(x))
compiled_products = njit(lambda A, V, length: add_products(A, V, length))
compiled_solve = njit(lambda A, damping, x, size, L: damped_solve(A, damping, x, size, L))
compiled_floats = njit(lambda count: lane_floats(count))


def test_lanes_do_numpys_arithmetic_bit_for_bit():
    @njit
    def compute(a, b, out):
        x, y, result = as_lanes(a)[0], as_lanes(b)[0], as_lanes(out)
        result[0] = (2 - x) * y / (y + 3.5)
        result[1] = where(x < y, min(x, 0.0), max(y, splat(0.5)))
        result[2] = tanh(x)
        return total(x > 0)

    a, b = np.random.default_rng(0).normal(size=(2, 1, WIDTH))
    out = np.empty((3, WIDTH))
    assert compute(a, b, out) == (a > 0).sum()
    assert_array_equal(out[0], ((2 - a) * b / (b + 3.5))[0])
    assert_array_equal(out[1], np.where(a < b, np.minimum(a, 0), np.maximum(b, 0.5))[0])
    assert_array_equal(out[2], [compiled_tanh(x) for x in a[0]])


def test_tanh_is_accurate_to_rounding_everywhere():
    x = np.r_[np.linspace(-25, 25, 5001), 0, 1e-300, 1e-9, 1e300, -np.inf]
    assert_allclose([compiled_tanh(value) for value in x], np.tanh(x), rtol=1e-15)


def test_exp_of_minus_matches_numpy():
    x = np.r_[np.linspace(0, 50, 5001), 1e-300, 1e300, np.inf]
    compiled = njit(lambda x: exp_of_minus(x))
    assert_allclose([compiled(value) for value in x], np.exp(-x), rtol=0, atol=1e-15)


@pytest.mark.parametrize(
    ("size", "length"), [(1, 3), (4, 2), (7, 10), (10, 3000), (41, 200), (211, 300)]
)
def test_damped_solve_and_products_match_numpy(size, length):
    rng = np.random.default_rng(1)
    V, b, A = rng.normal(size=(size, length + 2)), rng.normal(size=size), np.zeros((size, size))
    compiled_products(A, V, length)
    gram, x = V[:, :length] @ V[:, :length].T, b.copy()
    assert_allclose(np.tril(A), np.tril(gram))
    compiled_solve(np.tril(A), 0.3, x, size, np.empty_like(A))
    assert_allclose(x, np.linalg.solve(gram + 0.3 * np.eye(size), b))


def test_lane_arrays_start_on_a_cache_line():
    assert {compiled_floats(count).ctypes.data % 64 for count in range(1, 30)} == {0}


def test_scaling_by_hand():
    values = np.array([[1.0, 0.3, 1e300], [3.0, 0.1 + 0.2, -1e300]])
    for scale in (Scale.to_range(values), Scale.to_standard(values)):
        assert_allclose(scale.apply(values), [[-1, 0, 1], [1, 0, -1]])
        assert_allclose(scale.undo(scale.apply(values)), values)
