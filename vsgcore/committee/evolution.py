"""The committee paper's Figure 1: evolve trees, their data, and a committee of the best."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from vsgcore.arrays import Floats, Ints
from vsgcore.committee.nodes import Nodes, outputs
from vsgcore.committee.operators import breed, random_trees
from vsgcore.committee.selection import cross_subsets, random_subsets

N_ELITES = 2


class Plan(NamedTuple):
    n_trees: int
    n_members: int
    n_linear: int
    sizes: list[int]  # rows per individual, in each generation
    active: bool  # rows are inherited by data crossover; otherwise they are drawn afresh
    rank_on: str
    search: Callable[[Nodes, Floats, Floats, Ints], tuple[Floats, int]]
    combine: Callable[[Floats], Floats]


class Generation(NamedTuple):
    members: Nodes  # the committee, fittest first
    weights: Floats
    committee_mse: float  # on all training rows, like the next
    best_mse: float
    mean_size: float
    rows_evaluated: int
    subsets: Ints  # a row per tree, or a single row when all trees use all the data
    inherited: tuple[Ints, Floats] | None  # each tree's parent's rows, and its errors on them


def fitness(errors: Floats, sizes: Ints, n_rows: int) -> Floats:
    """Error plus a charge for size that shrinks with the best error: E + E*·size/(n·size*)."""
    best = errors.argmin()
    return errors + errors[best] * sizes / (n_rows * sizes[best])


def evolve(X: Floats, y: Floats, plan: Plan, rng: np.random.Generator) -> Iterator[Generation]:
    """Yield each generation. The numbers are the paper's steps; its step 5 is the caller's."""
    trees = random_trees(plan.n_trees, X.shape[1], min(plan.n_linear, X.shape[1]), rng)  # 1
    subsets, inherited = _fresh_subsets(plan.n_trees, plan.sizes[0], len(y), rng), None  # 2
    for next_size in [*plan.sizes[1:], 0]:  # 3, 4, 4.6, 4.7
        errors, passes = plan.search(trees, X, y, subsets)  # 4.1
        ranking, fittest, extra_rows = _rank(trees, errors, subsets.shape[1], X, y, plan.rank_on)
        members = trees.take(fittest[: plan.n_members], axis=0)  # 4.3
        misses = y - outputs(members, X)
        weights = plan.combine(misses)  # 4.4
        mses = ((weights @ misses) ** 2).mean(), (misses[0] ** 2).mean()  # 4.5
        rows = passes * subsets.shape[1] + misses.size + extra_rows
        rows += inherited[1].size if inherited else 0
        mean_size = trees["size"][:, 0].mean()
        yield Generation(members, weights, *mses, mean_size, rows, subsets, inherited)
        if not next_size:
            return
        parents = ranking[rng.integers(plan.n_trees // 2, size=plan.n_trees)]
        parents[:N_ELITES] = ranking[:N_ELITES]
        trees = breed(trees, parents, N_ELITES, X.shape[1], rng)  # 4.2.1
        if plan.active and next_size < len(y):  # 4.2.2
            subsets = subsets[parents]
            inherited = subsets, y[subsets] - outputs(trees, X, subsets)
            subsets = cross_subsets(*inherited, next_size, len(y), rng)
        else:
            subsets, inherited = _fresh_subsets(plan.n_trees, next_size, len(y), rng), None


def _rank(
    trees: Nodes, errors: Floats, n_own: int, X: Floats, y: Floats, rank_on: str
) -> tuple[Ints, Ints, int]:
    """The trees, fittest first, for breeding and for the committee; and the rows that this took."""
    sizes = trees["size"][:, 0]
    own = fitness(errors, sizes, n_own).argsort(kind="stable")
    if rank_on == "own" or n_own == len(y):
        return own, own, 0
    squares = (y - outputs(trees, X)) ** 2
    overall = fitness(squares.mean(axis=1), sizes, len(y)).argsort(kind="stable")
    return own if rank_on == "mixed" else overall, overall, squares.size


def _fresh_subsets(count: int, size: int, n_rows: int, rng: np.random.Generator) -> Ints:
    return random_subsets(count, size, n_rows, rng) if size < n_rows else np.arange(n_rows)[None]
