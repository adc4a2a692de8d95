"""The generalized ensemble method (equations 3 to 7). `errors` has a row for each member."""

import numpy as np
from scipy.optimize import nnls

from vsgcore.arrays import Floats


def gem(errors: Floats) -> Floats:
    """v = C⁻¹1 / 1ᵀC⁻¹1, the weights that sum to one and have the least squared error.

    Adding a constant to all of C changes no minimiser, since Σv = 1. It keeps the pseudo-inverse
    right when some mixture of members has no error at all.
    """
    C = errors @ errors.T
    values, vectors = np.linalg.eigh(C + (C.trace() / len(C) or 1))
    values[values <= 1e-10 * values[-1]] = np.inf  # the pseudo-inverse drops these directions
    v = vectors @ (vectors.sum(axis=0) / values)
    return v / v.sum()


def nonnegative_gem(errors: Floats) -> Floats:
    """The same with v ≥ 0, so that the committee never leaves the range of its members.

    If u ≥ 0 minimises |errorsᵀu|² + (1 - Σu)², then v = u/Σu is that solution.
    """
    system = np.vstack([errors.T / (np.linalg.norm(errors) or 1), np.ones(len(errors))])
    u, _ = nnls(system, np.r_[np.zeros(errors.shape[1]), 1], maxiter=100 * len(errors))
    return u / u.sum()
