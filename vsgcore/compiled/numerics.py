"""Compiled pieces that networks and trees share. They work on floats and on `Lanes` alike.

numpy and LAPACK cannot work on lanes, and on matrices this small a call to them costs more than
the arithmetic. The tests named here are in tests/compiled/test_numerics.py.
"""

from vsgcore.compiled.jit import allow_interrupt, kernel_inline, kernel_part
from vsgcore.compiled.lanes import LaneArray, Lanes

PANEL_ENTRIES = 2048  # this many Lanes, 128 kB, stay in the processor's second-level cache
LARGE_MATRIX = 200  # rows. Only a larger one is slow enough to be worth checking for Ctrl-C


@kernel_inline
def tanh(x: Lanes) -> Lanes:
    """Equals `np.tanh(x)`, by `test_tanh_is_accurate_to_rounding_everywhere`.

    The maths library's tanh takes one float at a time, and differs between machines.
    """
    u = min(max(x, -20.0), 20.0) * 0.125  # beyond ±20, tanh rounds to ±1
    # tanh(u) = p/q, from seven terms of Lambert's continued fraction.
    s = u * u
    p = u * (135135.0 + s * (17325.0 + s * (378.0 + s)))
    q = 135135.0 + s * (62370.0 + s * (3150.0 + s * 28.0))
    # tanh(2u) = 2pq/(p² + q²), three times, takes u back to x.
    for _ in range(3):
        p, q = 2.0 * p * q, p * p + q * q
    return p / q


@kernel_inline
def exp_of_minus(x: Lanes) -> Lanes:
    """Equals `np.exp(-x)` for x ≥ 0 to within 1e-15, by `test_exp_of_minus_matches_numpy`.

    The maths library's exp takes one float at a time, so this goes by way of `tanh`.
    """
    t = tanh(0.5 * x)
    return (1.0 - t) / (1.0 + t)


@kernel_part
def add_products(A: LaneArray, V: LaneArray, length: int) -> None:
    """Equals `A += V[:, :length] @ V[:, :length].T` in the lower triangle of A.

    See `test_damped_solve_and_products_match_numpy`. It takes the columns of A a panel at a time,
    so that the rows of V behind them stay in the cache.
    """
    panel_width = 2 + 2 * (PANEL_ENTRIES // (2 * length))  # even, as tiles are 2 × 2
    for panel in range(0, len(V), panel_width):
        if len(V) > LARGE_MATRIX:
            allow_interrupt()
        for i in range(panel, len(V), 2):
            for j in range(panel, min(i + 1, panel + panel_width), 2):
                _add_tile(A, V, length, i, j)


@kernel_inline
def _add_tile(A: LaneArray, V: LaneArray, length: int, i: int, j: int) -> None:
    """The 2 × 2 entries from A[i, j] on. Four sums at once use each loaded value twice."""
    # At the edge of an odd-sized matrix, the last row or column is simply done twice.
    i2 = min(i + 1, len(V) - 1)
    j2 = min(j + 1, len(V) - 1)
    top_left, top_right = A[i, j], A[i, j2]
    bottom_left, bottom_right = A[i2, j], A[i2, j2]
    for k in range(length):
        top_left += V[i, k] * V[j, k]
        top_right += V[i, k] * V[j2, k]
        bottom_left += V[i2, k] * V[j, k]
        bottom_right += V[i2, k] * V[j2, k]
    A[i, j], A[i, j2] = top_left, top_right
    A[i2, j], A[i2, j2] = bottom_left, bottom_right


@kernel_part
def damped_solve(A: LaneArray, damping: Lanes, x: LaneArray, size: int, L: LaneArray) -> None:
    """Equals `x = np.linalg.solve(A + damping * I, x)` in the first `size` rows and columns.

    See `test_damped_solve_and_products_match_numpy`. A is symmetric, and only its lower triangle
    is read. The method is the LDLᵀ (Cholesky) factorisation: the work array L gets L below its
    diagonal, and 1/D on it.
    """
    # Factorise row by row, and on the way solve L z = x by forward substitution.
    for i in range(size):
        if i > LARGE_MATRIX:
            allow_interrupt()
        _eliminate(A, L, i, size)
        pivot = A[i, i] + damping
        z = x[i]
        for j in range(i):
            factor = L[i, j] * L[j, j]
            pivot -= factor * L[i, j]
            z -= factor * x[j]
            L[i, j] = factor
        L[i, i] = 1.0 / pivot
        x[i] = z
    # Solve Lᵀ x = D⁻¹z by back substitution.
    for i in range(size):
        x[i] *= L[i, i]
    for i in range(size - 1, 0, -1):
        solved = x[i]
        for j in range(i):
            x[j] -= L[i, j] * solved


@kernel_inline
def _eliminate(A: LaneArray, L: LaneArray, i: int, size: int) -> None:
    """Row i of LD: L[i, j] = A[i, j] - Σₖ L[i, k]·L[j, k], for k < j < i.

    Rows go in blocks of four. The columns left of a block are done for all four rows at once,
    since the processor can overlap four sums but must wait for each step of one.
    """
    block_start = i - i % 4
    if i == block_start:
        # Past the end of the matrix, the last row is simply done again.
        i1 = min(i + 1, size - 1)
        i2 = min(i + 2, size - 1)
        i3 = min(i + 3, size - 1)
        for j in range(block_start):
            sum0, sum1, sum2, sum3 = A[i, j], A[i1, j], A[i2, j], A[i3, j]
            for k in range(j):
                sum0 -= L[i, k] * L[j, k]
                sum1 -= L[i1, k] * L[j, k]
                sum2 -= L[i2, k] * L[j, k]
                sum3 -= L[i3, k] * L[j, k]
            L[i, j], L[i1, j], L[i2, j], L[i3, j] = sum0, sum1, sum2, sum3
    for j in range(block_start, i):
        entry = A[i, j]
        for k in range(j):
            entry -= L[i, k] * L[j, k]
        L[i, j] = entry
