"""Each individual's own training rows, and how its children inherit them (equations 1 and 2)."""

import numpy as np

from vsgcore.arrays import Floats, Ints
from vsgcore.compiled.jit import kernel

EASY_SHARE = 0.9


@kernel
def _reaching(priority: Floats, bars: Floats, rows: Ints, size: int) -> Ints:
    chosen = np.empty((len(priority), size), np.int64)
    for i in range(len(priority)):
        own, count = rows[i % len(rows)], 0
        for k in range(len(own)):
            if count == size:
                break
            chosen[i, count] = own[k]  # overwritten unless it counts: a branch would be slower
            count += not priority[i, k] < bars[i]
    return chosen


def _highest(priority: Floats, rows: Ints, size: int) -> Ints:
    """Each individual's `size` rows of highest priority, in their order. They may share `rows`."""
    size = min(size, rows.shape[1])
    return _reaching(priority, np.partition(priority, -size)[:, -size].copy(), rows, size)


@kernel
def _favour(priority: Floats, rows: Ints) -> None:
    for i in range(len(rows)):
        for row in rows[i]:
            priority[i, row] += 1


def random_subsets(count: int, size: int, n_rows: int, rng: np.random.Generator) -> Ints:
    """`count` sets of `size` distinct rows."""
    return _highest(rng.random((count, n_rows)), np.arange(n_rows)[None], size)


def easy_and_hard(subsets: Ints, errors: Floats, size: int) -> tuple[Ints, Ints]:
    """Dᵉ and Dᵈ: each set's least and most mistaken rows, 9 to 1, for a next set of `size`."""
    untied = abs(errors) + 1e-13 * subsets  # so that no row is both, among equal errors
    n_easy = round(EASY_SHARE * size)
    return _highest(-untied, subsets, n_easy), _highest(untied, subsets, size - n_easy)


def cross_subsets(
    subsets: Ints, errors: Floats, size: int, n_rows: int, rng: np.random.Generator
) -> Ints:
    """D_i = D_iᵉ ∪ D_jᵈ for siblings i and j, topped up at random to `size` distinct rows.

    `subsets` are the parents' rows and `errors` the children's on them. Siblings are neighbours.
    """
    easy, hard = easy_and_hard(subsets, errors, size)
    siblings = np.arange(len(subsets)) ^ 1
    priority = rng.random((len(subsets), n_rows))
    _favour(priority, easy)
    _favour(priority, hard[siblings])
    return _highest(priority, np.arange(n_rows)[None], size)
