"""The evolved committee as a scikit-learn estimator: settings, step 5 of Figure 1, prediction."""

import math
import time
import warnings
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from vsgcore.arrays import Floats, Ints
from vsgcore.base import ScaledRegressor, Seed
from vsgcore.checks import check_choice, check_real, check_whole
from vsgcore.committee.evolution import Generation, Plan, evolve
from vsgcore.committee.gem import gem, nonnegative_gem
from vsgcore.committee.hill_climbing import climb
from vsgcore.committee.levenberg_marquardt import levenberg_marquardt
from vsgcore.committee.nodes import Nodes, outputs, tree_sizes
from vsgcore.committee.tree import Tree

COMBINERS = {"gem": gem, "nonnegative": nonnegative_gem}
FOR_SUBSETS = ("initial_rows", "added_rows", "rank_on")  # no effect when selection is "all"
MAX_LINEAR = 24  # with the 21 nodes that a new tree can have, this stays within MAX_NODES
PREDICT_BATCH = 2048  # rows predicted at a time, so that they stay in cache; not tuned


class Committee(NamedTuple):
    members: Nodes  # fittest first
    weights: Floats


@dataclass(eq=False, repr=False)
class EvolvedCommitteeRegressor(ScaledRegressor):
    """The mean of `n_runs` committees of sigma-pi neural trees, each from its own evolution.

    A run follows Figure 1 of Joung, Cho and Zhang, "Evolutionary Learning of Committee Machine by
    Adaptive Data Selection". The defaults are not the paper's settings: docs/methods.md compares
    the two, and docs/benchmarks.md measures both.

    Parameters
    ----------
    n_trees : int, default=40
        The size of the population: an even number, at least 4. The paper has 100.
    n_generations : int, default=10
        Generations in each run, g_max. A run keeps its committee with the least training error.
    n_members : int, default=10
        Trees in a committee, at most `n_trees`.
    n_runs : int, default=5
        Independent evolutions to average. The paper has one.
    n_linear : int, default=12
        A new tree's root has up to this many inputs as extra children of weight zero, so that
        fitting its weights can add a linear model. At most 24. The paper has none.
    selection : {"all", "active", "random"}, default="all"
        The rows that a tree learns from: all of them, a subset inherited by the paper's data
        crossover (equations 1 and 2), or a fresh random subset of the same size.
    initial_rows : int, default=40
        Rows in each subset of the first generation, n₀. Unused if `selection` is "all".
    added_rows : int or None, default=None
        Rows that a subset gains in each generation, λ. None means (rows - n₀)/`n_generations`,
        rounded up. Unused if `selection` is "all".
    rank_on : {"own", "mixed", "all"}, default="own"
        Whether trees are ranked by their error on their own rows or on all rows. With "mixed",
        their own rows decide which breed, and all rows decide which join the committee. Unused if
        `selection` is "all".
    search : {"lm", "climb"}, default="lm"
        How each tree's weights are fitted in each generation: by Levenberg-Marquardt, or by hill
        climbing.
    n_steps : int, default=3
        Steps of that search for each tree in each generation. With 0, only breeding changes trees.
    weight_decay : float, default=0.3
        The penalty on |w|², as a multiple of the tree's mean squared error. Unused if `search` is
        "climb".
    combine : {"nonnegative", "gem"}, default="nonnegative"
        The members' weights sum to one and minimise the training error. They are kept from being
        negative, or are free as in the paper (equation 7).
    scaling : {"range", "standard", "none"}, default="range"
        Each input and the target is mapped onto [-1, 1], given mean 0 and variance 1, or left as
        it is. Predictions are always in the target's units.
    random_state : int, Generator, RandomState or None, default=None
        The source of all random draws. An int gives the same fit every time.

    Attributes
    ----------
    trees_ : list of Tree
        The members of all runs' committees, `n_runs * n_members` of them.
    weights_ : ndarray of shape (n_runs * n_members,)
        Their weights, which sum to one.
    best_tree_ : Tree
        Of the fittest trees of all generations, the one with the least training error.
    history_ : DataFrame
        A row for each `run` and `generation`. It gives `n_rows` in each subset, the training errors
        `committee_mse` and `best_mse` (the fittest tree's), the trees' `mean_size` in nodes, and
        the `rows_evaluated` and `seconds` since the fit began.
    x_scale_ : Scale
        The centre and spread of each input.
    y_scale_ : Scale
        The centre and spread of the target.
    n_features_in_ : int
        The number of inputs seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names. Defined only if X had column names that are all strings.

    Examples
    --------
    >>> import numpy as np
    >>> from vsgcore import EvolvedCommitteeRegressor
    >>> X = np.random.default_rng(0).uniform(-1, 1, (100, 2))
    >>> y = X[:, 0] * X[:, 1]
    >>> model = EvolvedCommitteeRegressor(random_state=0).fit(X, y)
    >>> model.predict([[0.5, 0.8]]).round(1)
    array([0.4])
    >>> len(model.trees_)
    50
    """

    n_trees: int = 40
    n_generations: int = 10
    n_members: int = 10
    n_runs: int = 5
    _: KW_ONLY
    n_linear: int = 12
    selection: str = "all"
    initial_rows: int = 40
    added_rows: int | None = None
    rank_on: str = "own"
    search: str = "lm"
    n_steps: int = 3
    weight_decay: float = 0.3
    combine: str = "nonnegative"
    scaling: str = "range"
    random_state: Seed = None

    def staged_predict(self, X: ArrayLike) -> Iterator[Floats]:
        """The prediction of each generation's committee, in the order of `history_`."""
        scaled = self._scaled_inputs(X)
        for members, weights in self._committees:
            yield self.y_scale_.undo(weights @ outputs(members, scaled))

    def committee_at(self, stage: int) -> tuple[list[Tree], Floats]:
        """The trees and weights behind this row of `history_`."""
        members, weights = self._committees[stage]
        return [self._tree(nodes) for nodes in members], weights

    def plan(self, n_rows: int, rng: np.random.Generator) -> Plan:
        """These settings in the form that `evolve` takes."""

        # numba compiles a kernel anew for each type of number, hence `int` and `float`.
        def fit_weights(trees: Nodes, X: Floats, y: Floats, subsets: Ints) -> tuple[Floats, int]:
            n_steps = int(self.n_steps)
            if self.search == "climb":
                return climb(trees, X, y, subsets, n_steps, rng)
            return levenberg_marquardt(trees, X, y, subsets, n_steps, float(self.weight_decay))

        return Plan(
            n_trees=int(self.n_trees),
            n_members=int(self.n_members),
            n_linear=int(self.n_linear),
            subset_sizes=self._subset_sizes(n_rows),
            active=self.selection == "active",
            rank_on=self.rank_on,
            fit_weights=fit_weights,
            combine=COMBINERS[self.combine],
        )

    def _subset_sizes(self, n_rows: int) -> list[int]:
        """Step 4.6: n_{g+1} = n_g + λ, from n₀ until a subset holds all the rows."""
        if self.selection == "all":
            return [n_rows] * self.n_generations
        initial = min(self.initial_rows, n_rows)
        added = self.added_rows
        if added is None:  # the paper does not give λ
            added = math.ceil((n_rows - initial) / self.n_generations)
        return [min(initial + added * g, n_rows) for g in range(self.n_generations)]

    def _fit(self, X: Floats, y: Floats, rng: np.random.Generator) -> None:
        plan = self.plan(len(y), rng)
        self._committees: list[Committee] = []  # one for each row of the history
        records = []
        start = time.perf_counter()
        for run in range(self.n_runs):
            for g, generation in enumerate(evolve(X, y, plan, rng), start=1):
                self._committees.append(Committee(generation.members, generation.weights))
                records.append(_record(run, g, generation, time.perf_counter() - start))
        history = pd.DataFrame(records)

        # Step 5: of each run, keep the committee with the least error.
        mses = history["committee_mse"].to_numpy().reshape(self.n_runs, self.n_generations)
        first_stages = self.n_generations * np.arange(self.n_runs)
        kept = [self._committees[stage] for stage in first_stages + mses.argmin(axis=1)]

        # The mean of these committees is one large committee.
        self._members = np.concatenate([committee.members for committee in kept])
        self.weights_ = np.concatenate([committee.weights for committee in kept]) / self.n_runs
        self.trees_ = [self._tree(nodes) for nodes in self._members]
        best_stage = history["best_mse"].argmin()
        self.best_tree_ = self._tree(self._committees[best_stage].members[0])

        history["rows_evaluated"] = history["rows_evaluated"].cumsum()
        history[["committee_mse", "best_mse"]] *= self.y_scale_.spread**2  # to the target's units
        self.history_ = history

    def _predict(self, X: Floats) -> Floats:
        """f(x) = Σ v_i f_i(x), equation 3."""
        used = self.weights_ != 0
        members = self._members[used]
        weights = self.weights_[used, None]
        batches = np.split(X, range(PREDICT_BATCH, len(X), PREDICT_BATCH))
        sums = [(weights * outputs(members, batch)).sum(axis=0) for batch in batches]
        return np.concatenate(sums)

    def _tree(self, nodes: Nodes) -> Tree:
        numbered = [f"x{j + 1}" for j in range(self.n_features_in_)]
        names = list(getattr(self, "feature_names_in_", numbered))
        return Tree(nodes, names, self.x_scale_, self.y_scale_)

    def _check_settings(self) -> None:
        check_whole("n_trees", self.n_trees, low=4)
        if self.n_trees % 2:
            raise ValueError(f"n_trees must be even, as trees breed in pairs; got {self.n_trees}.")
        check_whole("n_members", self.n_members, high=self.n_trees)
        for name in ["n_generations", "n_runs", "initial_rows"]:
            check_whole(name, getattr(self, name))
        check_whole("n_steps", self.n_steps, low=0)
        if self.added_rows is not None:
            check_whole("added_rows", self.added_rows, low=0)
        check_whole("n_linear", self.n_linear, low=0, high=MAX_LINEAR)
        check_real("weight_decay", self.weight_decay)
        check_choice("selection", self.selection, ["all", "active", "random"])
        check_choice("rank_on", self.rank_on, ["own", "mixed", "all"])
        check_choice("search", self.search, ["lm", "climb"])
        check_choice("combine", self.combine, COMBINERS)
        if self.selection == "all":
            for name in FOR_SUBSETS:
                self._warn_if_set(name, unused_because="selection")
        if self.search == "climb":
            self._warn_if_set("weight_decay", unused_because="search")

    def _warn_if_set(self, name: str, unused_because: str) -> None:
        """A warning and not an error, since a grid search tries every combination."""
        default = getattr(EvolvedCommitteeRegressor, name)
        if getattr(self, name) != default:
            cause = f"{unused_because}={getattr(self, unused_because)!r}"
            warnings.warn(f"{name} has no effect with {cause}.", stacklevel=4)  # at `fit`'s caller


def _record(run: int, g: int, generation: Generation, seconds: float) -> dict[str, float]:
    """One row of the history."""
    return {
        "run": run,
        "generation": g,
        "n_rows": generation.subsets.shape[1],
        "committee_mse": generation.committee_mse,
        "best_mse": generation.best_mse,
        "mean_size": tree_sizes(generation.trees).mean(),
        "rows_evaluated": generation.rows_evaluated,
        "seconds": seconds,
    }
