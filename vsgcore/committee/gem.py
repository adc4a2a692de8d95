"""The generalized ensemble method: the weights v of the committee f(x) = Σ v_i f_i(x), equation 3.

`errors` has a row for each member: e_i = y - f_i on the training rows, equation 4.
"""

import numpy as np
from scipy.optimize import nnls

from vsgcore.arrays import Floats

# Eigenvalues below this share of the largest count as zero, as when two members are copies.
# A convention, well above rounding error; not tuned.
RANK_TOLERANCE = 1e-10


def gem(errors: Floats) -> Floats:
    """v = C⁻¹1 / 1ᵀC⁻¹1 (equation 7), which minimises the MSE vᵀCv (equation 6) given Σv = 1.

    C can be singular, so C⁻¹ is the pseudo-inverse.
    """
    C = errors @ errors.T  # equation 5, without the 1/n that cancels in equation 7
    # Adding a constant to all of C changes no minimiser, since Σv = 1. It keeps the pseudo-inverse
    # right when some mixture of members has no error at all.
    shift = C.trace() / len(C) or 1
    values, vectors = np.linalg.eigh(C + shift)
    values[values <= RANK_TOLERANCE * values[-1]] = np.inf  # drops these directions
    v = vectors @ (vectors.sum(axis=0) / values)  # C⁻¹1
    return v / v.sum()


def nonnegative_gem(errors: Floats) -> Floats:
    """The same with v ≥ 0, so that the committee never leaves the range of its members.

    This is not in the paper. If u ≥ 0 minimises |errorsᵀu|² + (1 - Σu)², a non-negative least
    squares problem, then v = u/Σu is the solution.
    """
    n_members, n_rows = errors.shape
    scale = np.linalg.norm(errors) or 1  # balances the two terms; v does not depend on it
    system = np.vstack([errors.T / scale, np.ones(n_members)])
    target = np.append(np.zeros(n_rows), 1)
    u, _ = nnls(system, target, maxiter=100 * n_members)  # generous: scipy raises at the limit
    return u / u.sum()
