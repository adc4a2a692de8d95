"""Each tree's own training rows, and how its children inherit them (section 2.2, Figure 2).

This is the paper's *data* selection. Parents are selected in `evolution.choose_parents`.

Rows are chosen by giving each a priority and taking the highest, which needs no sorting and cannot
take a row twice. The two loops are compiled because the paper compares running times: choosing rows
must cost little beside fitting trees to them.
"""

import numpy as np
from numpy.random import Generator

from vsgcore.arrays import Floats, Ints
from vsgcore.compiled.jit import kernel

# Dᵉ and Dᵈ are 9 to 1 in size, as section 2.2 says. They share out the *next*, larger size, so a
# row can be in both: kept by a child, and given to its sibling.
EASY_SHARE = 0.9
# Times a row's number, this orders equal errors, so that easy and hard rows go by one order.
# Not tuned: it only has to survive rounding, and be far below any error that matters.
TIE_BREAK = 1e-13


def random_subsets(n_trees: int, size: int, n_rows: int, rng: Generator) -> Ints:
    """For each tree, `size` distinct rows at random: step 2 of Figure 1."""
    priority = rng.random((n_trees, n_rows))
    return highest(priority, np.arange(n_rows)[None], size)


def cross_subsets(subsets: Ints, errors: Floats, size: int, n_rows: int, rng: Generator) -> Ints:
    """Data crossover, step 4.2.2. Siblings i and j, which are neighbours (0, 1), (2, 3)..., get

        D_i(g+1) = D_iᵉ(g) ∪ D_jᵈ(g)    (equation 1)
        D_j(g+1) = D_jᵉ(g) ∪ D_iᵈ(g)    (equation 2)

    `subsets` are the parents' rows, and `errors` the children's on them. The union can fall short
    of `size`, which the paper does not mention; random rows then fill it up.
    """
    easy, hard = easy_and_hard(subsets, errors, size)
    siblings = np.arange(len(subsets)) ^ 1  # 1, 0, 3, 2...
    priority = rng.random((len(subsets), n_rows))  # below 1, so the promoted rows come first
    promote(priority, easy)
    promote(priority, hard[siblings])
    return highest(priority, np.arange(n_rows)[None], size)


def easy_and_hard(subsets: Ints, errors: Floats, size: int) -> tuple[Ints, Ints]:
    """Dᵉ and Dᵈ: each subset's rows of least and of most error, for a next subset of `size`."""
    difficulty = abs(errors) + TIE_BREAK * subsets
    n_easy = round(EASY_SHARE * size)
    easy = highest(-difficulty, subsets, n_easy)
    hard = highest(difficulty, subsets, size - n_easy)
    return easy, hard


def highest(priority: Floats, subsets: Ints, size: int) -> Ints:
    """The `size` rows of highest priority in each subset, or all if it has fewer, in its order."""
    size = min(size, subsets.shape[1])
    thresholds = np.partition(priority, -size)[:, -size].copy()
    return _at_or_above(priority, thresholds, subsets, size)


@kernel
def _at_or_above(priority: Floats, thresholds: Floats, subsets: Ints, size: int) -> Ints:
    """For each tree t, `subsets[t][priority[t] >= thresholds[t]][:size]`.

    See `test_highest_equals_taking_the_top_of_a_sort`.
    """
    chosen = np.empty((len(priority), size), np.int64)
    for t in range(len(priority)):
        rows = subsets[t] if len(subsets) > 1 else subsets[0]
        count = 0
        for k in range(len(rows)):
            if count == size:
                break
            # Write every row, and move on only if it counts: a branch would be slower. A NaN
            # counts, so that `chosen` is always filled.
            chosen[t, count] = rows[k]
            count += not priority[t, k] < thresholds[t]
    return chosen


@kernel
def promote(priority: Floats, subsets: Ints) -> None:
    """For each tree t, `priority[t, subsets[t]] += 1`: `test_promote_equals_fancy_indexing`."""
    for t in range(len(subsets)):
        for row in subsets[t]:
            priority[t, row] += 1
