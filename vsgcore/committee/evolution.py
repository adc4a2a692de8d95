"""Figure 1: evolve trees, their data, and a committee of the best.

    In the paper   Here
    A(g)           `trees`, the population
    D(g)           `subsets`: D_i(g) is `subsets[i]`, the numbers of the rows that tree i learns
    n_g            `plan.subset_sizes[g - 1]`, which starts at n₀ and grows by λ
    C(g), v        `members` and `weights`, the committee
    M              both `plan.n_trees` and `plan.n_members`

The paper does not define fitness, nor say how parents are chosen. docs/readings.md lists our
choices.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from vsgcore.arrays import Floats, Ints
from vsgcore.committee.nodes import Nodes, outputs, tree_sizes
from vsgcore.committee.operators import breed, random_trees
from vsgcore.committee.selection import cross_subsets, random_subsets

# The fittest trees pass unchanged into the next generation: one pair, since trees breed in pairs.
# A convention, not tuned.
N_ELITES = 2


class Plan(NamedTuple):
    """The settings of one evolution. `EvolvedCommitteeRegressor` describes and checks them."""

    n_trees: int
    n_members: int
    n_linear: int
    subset_sizes: list[int]  # one for each generation, so its length is g_max
    active: bool  # whether rows are inherited by data crossover, or drawn afresh
    rank_on: str
    # (trees, X, y, subsets) -> each tree's MSE, and the passes made. Changes the trees in place.
    fit_weights: Callable[[Nodes, Floats, Floats, Ints], tuple[Floats, int]]
    combine: Callable[[Floats], Floats]  # the members' residuals -> their weights


class Inheritance(NamedTuple):
    """What data crossover starts from."""

    subsets: Ints  # the rows of each child's parent
    residuals: Floats  # the child's, on those rows


class Generation(NamedTuple):
    """The state of the evolution after step 4.5."""

    trees: Nodes
    subsets: Ints
    inherited: Inheritance | None  # None unless data crossover made `subsets`
    members: Nodes  # fittest first
    weights: Floats
    committee_mse: float  # on all training rows
    best_mse: float  # of the fittest member, likewise
    rows_evaluated: int


def evolve(X: Floats, y: Floats, plan: Plan, rng: Generator) -> Iterator[Generation]:
    """Yield each generation of Figure 1. Step 5, keeping the best committee, is the caller's.

    Steps 4.3 to 4.5 come before 4.2 here. In the printed order the committee would be chosen
    among children whose fitness is not yet known.
    """
    n_rows, n_inputs = X.shape
    g_max = len(plan.subset_sizes)

    # 1. The population A(0).
    trees = random_trees(plan.n_trees, n_inputs, min(plan.n_linear, n_inputs), rng)
    # 2. The data sets D(0), of n₀ random rows each.
    subsets = _fresh_subsets(plan.n_trees, plan.subset_sizes[0], n_rows, rng)
    inherited = None

    # 3, 4 and 4.7. Count g from 1 to g_max.
    for g in range(1, g_max + 1):
        # 4.1. The fitness of each tree A_i(g) on its own rows D_i(g), once fitted to them.
        own_mses, n_passes = plan.fit_weights(trees, X, y, subsets)
        for_breeding, for_committee = rank(trees, own_mses, subsets, X, y, plan.rank_on)

        # 4.3. The committee C(g).
        members = trees.take(for_committee[: plan.n_members], axis=0)
        # 4.4. Its weights v.
        residuals = y - outputs(members, X)  # equation 4
        weights = plan.combine(residuals)  # equations 5 to 7
        # 4.5. Its fitness. As Σv = 1, the residual of equation 3 is Σ v_i e_i.
        committee_mse = ((weights @ residuals) ** 2).mean()

        best_mse = (residuals[0] ** 2).mean()
        cost = _rows_evaluated(plan, n_passes, subsets, inherited, n_rows)
        yield Generation(trees, subsets, inherited, members, weights, committee_mse, best_mse, cost)
        if g == g_max:
            return

        # 4.6. n_{g+1} = n_g + λ, which step 4.2.2 needs.
        size = plan.subset_sizes[g]
        # 4.2.1. The children A(g+1). Child i descends from tree parents[i].
        parents = choose_parents(for_breeding, rng)
        trees = breed(trees, parents, N_ELITES, n_inputs, rng)
        # 4.2.2. Their data sets D(g+1), by equations 1 and 2.
        if plan.active and size < n_rows:
            rows = subsets[parents]
            inherited = Inheritance(rows, y[rows] - outputs(trees, X, rows))
            subsets = cross_subsets(inherited.subsets, inherited.residuals, size, n_rows, rng)
        else:
            inherited = None
            subsets = _fresh_subsets(plan.n_trees, size, n_rows, rng)


def fitness(mses: Floats, sizes: Ints, n_rows: int) -> Floats:
    """E + E*·size/(n·size*), where * marks the tree with the least error E. Lower is fitter.

    The penalty on size (parsimony pressure) shrinks with the error, so it only breaks near-ties.
    """
    best = mses.argmin()
    return mses + mses[best] * sizes / (n_rows * sizes[best])


def rank(
    trees: Nodes, own_mses: Floats, subsets: Ints, X: Floats, y: Floats, rank_on: str
) -> tuple[Ints, Ints]:
    """The trees' numbers, fittest first: one order for breeding, and one for the committee."""
    sizes = tree_sizes(trees)
    on_own_rows = fitness(own_mses, sizes, subsets.shape[1]).argsort(kind="stable")
    if not _ranking_needs_all_rows(rank_on, subsets, len(y)):
        return on_own_rows, on_own_rows
    mses = ((y - outputs(trees, X)) ** 2).mean(axis=1)
    on_all_rows = fitness(mses, sizes, len(y)).argsort(kind="stable")
    if rank_on == "mixed":
        return on_own_rows, on_all_rows
    return on_all_rows, on_all_rows


def choose_parents(ranking: Ints, rng: Generator) -> Ints:
    """Truncation selection: the elites, then draws with replacement from the fitter half."""
    n_trees = len(ranking)
    parents = ranking[rng.integers(n_trees // 2, size=n_trees)]
    parents[:N_ELITES] = ranking[:N_ELITES]
    return parents


def _fresh_subsets(n_trees: int, size: int, n_rows: int, rng: Generator) -> Ints:
    """Random rows for each tree, or one subset for all to share if it is the whole of the data."""
    if size < n_rows:
        return random_subsets(n_trees, size, n_rows, rng)
    return np.arange(n_rows)[None]


def _ranking_needs_all_rows(rank_on: str, subsets: Ints, n_rows: int) -> bool:
    return rank_on != "own" and subsets.shape[1] < n_rows


def _rows_evaluated(
    plan: Plan, n_passes: int, subsets: Ints, inherited: Inheritance | None, n_rows: int
) -> int:
    """How often a generation ran a tree on a row: a cost that is the same on every machine."""
    count = n_passes * subsets.shape[1]  # fitting the trees' weights
    count += plan.n_members * n_rows  # weighting the committee
    if _ranking_needs_all_rows(plan.rank_on, subsets, n_rows):
        count += plan.n_trees * n_rows
    if inherited is not None:
        count += inherited.residuals.size
    return count
