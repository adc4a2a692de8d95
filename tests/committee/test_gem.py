"""The committee's weights."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from vsgcore.committee.gem import gem, nonnegative_gem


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
