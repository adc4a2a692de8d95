"""Each individual's own training rows, and how its children inherit them (equations 1 and 2)."""

import numpy as np

from vsgcore.arrays import Floats, Ints

EASY_SHARE = 0.9


def _highest(priority: Floats, size: int) -> Ints:
    return np.sort(priority.argpartition(-size, axis=1)[:, -size:], axis=1)


def random_subsets(count: int, size: int, n_rows: int, rng: np.random.Generator) -> Ints:
    """`count` sets of `size` distinct rows."""
    return _highest(rng.random((count, n_rows)), size)


def easy_and_hard(subsets: Ints, errors: Floats, size: int) -> tuple[Ints, Ints]:
    """Dᵉ and Dᵈ: each set's least and most mistaken rows, 9 to 1, for a next set of `size`."""
    untied = abs(errors) + 1e-13 * subsets  # the fast sort orders equals differently on each CPU
    ranked = np.take_along_axis(subsets, untied.argsort(axis=1), axis=1)
    n_easy = round(EASY_SHARE * size)
    return ranked[:, :n_easy], ranked[:, ::-1][:, : size - n_easy]


def cross_subsets(
    subsets: Ints, errors: Floats, size: int, n_rows: int, rng: np.random.Generator
) -> Ints:
    """D_i = D_iᵉ ∪ D_jᵈ for siblings i and j, topped up at random to `size` distinct rows.

    `subsets` are the parents' rows and `errors` the children's on them. Siblings are neighbours.
    """
    easy, hard = easy_and_hard(subsets, errors, size)
    child = np.arange(len(subsets))[:, None]
    priority = rng.random((len(subsets), n_rows))
    priority[child, easy] += 1
    priority[child ^ 1, hard] += 1
    return _highest(priority, size)
