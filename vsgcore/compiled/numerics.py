"""Compiled pieces that networks and trees share. They work on floats and on `Lanes` alike."""

from typing import Any

import numpy as np

from vsgcore.arrays import Floats
from vsgcore.compiled.jit import allow_interrupt, kernel_inline, kernel_part
from vsgcore.compiled.lanes import WIDTH, as_lanes

PANEL = 2048  # entries of V that `add_products` keeps in the second-level cache
LONG = 200  # a loop over a matrix with more rows lets Ctrl-C in; small ones never take the GIL


@kernel_part
def lane_floats(count: int) -> Floats:
    """Zeros of shape (count, WIDTH) that start on a cache line, ready for `as_lanes`."""
    floats = np.zeros((count + 1) * WIDTH)
    start = (WIDTH - np.int64(floats.ctypes.data) // 8 % WIDTH) % WIDTH
    return floats[start : start + count * WIDTH].reshape(count, WIDTH)


@kernel_part
def lane_vector(count: int) -> Any:
    return as_lanes(lane_floats(count))


@kernel_part
def lane_matrix(rows: int, columns: int) -> Any:
    return as_lanes(lane_floats(rows * columns).reshape(rows, columns, WIDTH))


@kernel_inline
def tanh(x: Any) -> Any:
    """tanh to rounding error, without the library call that would stop vectorisation.

    Lambert's continued fraction gives p/q = tanh(x/8); tanh 2u = 2pq/(p² + q²) doubles it thrice.
    """
    u = min(max(x, -20.0), 20.0) * 0.125
    s = u * u
    p = u * (135135.0 + s * (17325.0 + s * (378.0 + s)))
    q = 135135.0 + s * (62370.0 + s * (3150.0 + s * 28.0))
    for _ in range(3):
        p, q = 2.0 * p * q, p * p + q * q
    return p / q


@kernel_part
def add_products(A: Any, V: Any, length: int) -> None:
    """Add V Vᵀ, over V's first `length` columns, to the lower triangle of A, in 2 × 2 tiles."""
    step = 2 + 2 * (PANEL // (2 * length))
    for panel in range(0, len(V), step):
        if len(V) > LONG:
            allow_interrupt()
        for i in range(panel, len(V), 2):
            below = min(i + 1, len(V) - 1)
            for j in range(panel, min(i + 1, panel + step), 2):
                right = min(j + 1, len(V) - 1)
                a, b, c, d = A[i, j], A[i, right], A[below, j], A[below, right]
                for k in range(length):
                    a += V[i, k] * V[j, k]
                    b += V[i, k] * V[right, k]
                    c += V[below, k] * V[j, k]
                    d += V[below, k] * V[right, k]
                A[i, j], A[i, right], A[below, j], A[below, right] = a, b, c, d


@kernel_inline
def _eliminate(A: Any, L: Any, i: int, size: int) -> None:
    """L[i, j] = A[i, j] - Σₖ L[i, k]·L[j, k] for j < i.

    Every fourth row does the next three too, as far as it can: four sums at once hide the latency.
    """
    done = i - i % 4
    if i == done:
        p, q, r = min(i + 1, size - 1), min(i + 2, size - 1), min(i + 3, size - 1)
        for j in range(i):
            a, b, c, d = A[i, j], A[p, j], A[q, j], A[r, j]
            for k in range(j):
                a -= L[i, k] * L[j, k]
                b -= L[p, k] * L[j, k]
                c -= L[q, k] * L[j, k]
                d -= L[r, k] * L[j, k]
            L[i, j], L[p, j], L[q, j], L[r, j] = a, b, c, d
    for j in range(done, i):
        a = A[i, j]
        for k in range(j):
            a -= L[i, k] * L[j, k]
        L[i, j] = a


@kernel_part
def damped_solve(A: Any, damping: Any, x: Any, size: int, L: Any) -> None:
    """Overwrite x[:size] with (A + damping·I)⁻¹x, reading the lower triangle of A[:size, :size].

    L is scratch of the shape of A. It takes the factors of LDLᵀ, with 1/D on its diagonal.
    """
    for i in range(size):
        if i > LONG:
            allow_interrupt()
        _eliminate(A, L, i, size)
        pivot, solved = A[i, i] + damping, x[i]
        for j in range(i):
            factor = L[i, j] * L[j, j]
            pivot -= factor * L[i, j]
            solved -= factor * x[j]
            L[i, j] = factor
        L[i, i], x[i] = 1.0 / pivot, solved
    for i in range(size):
        x[i] *= L[i, i]
    for i in range(size - 1, 0, -1):
        solved = x[i]
        for j in range(i):
            x[j] -= L[i, j] * solved
