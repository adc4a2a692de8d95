"""The evolved committee as a scikit-learn estimator."""

import math
import time
import warnings
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from vsgcore.arrays import Floats
from vsgcore.base import ScaledRegressor
from vsgcore.checks import check_choice, check_real, check_whole
from vsgcore.committee.evolution import Generation, Plan, evolve
from vsgcore.committee.gem import gem, nonnegative_gem
from vsgcore.committee.nodes import Nodes, outputs
from vsgcore.committee.search import climb, descend
from vsgcore.committee.tree import Tree

COMBINERS = {"gem": gem, "nonnegative": nonnegative_gem}
FOR_SUBSETS = ("initial_rows", "added_rows", "rank_on")
_PREDICT_ROWS = 2048  # rows evaluated at a time, so that they stay in cache


@dataclass(eq=False, repr=False)
class EvolvedCommitteeRegressor(ScaledRegressor):
    """The mean of `n_runs` committees of sigma-pi neural trees, each from its own evolution.

    Parameters
    ----------
    n_trees : population size, an even number.
    n_generations : generations in each run. A run keeps its committee with the least error.
    n_members : trees in a committee.
    n_runs : independent evolutions to average. The paper has one.
    n_linear : a new tree's root has up to this many inputs as extra children, so that evolution
        starts from a linear model. The paper has none.
    selection : the rows that a tree learns from. "all"; "active", the paper's data crossover; or
        "random", fresh subsets of the same sizes.
    initial_rows, added_rows : n₀ and λ, for "active" and "random". By default λ is just enough to
        reach all rows by the end.
    rank_on : trees are ranked by their error on their "own" rows or on "all" rows. With "mixed",
        their own rows decide which breed, and all rows decide which join the committee.
    search, n_steps : how each tree's weights are fitted in each generation: steps of "lm"
        (Levenberg-Marquardt) or of "climb" (hill climbing). With none, only breeding changes them.
    weight_decay : for "lm", the penalty on |w|² as a multiple of the tree's mean squared error.
    combine : "nonnegative" weights, or the paper's unconstrained "gem".
    scaling : "range", "standard" or "none", as in `NetRegressor`.
    random_state : seed.

    Attributes
    ----------
    trees_, weights_ : the members of all runs' committees, and their weights, which sum to one.
    best_tree_ : the fittest tree of the generation in which that tree had the least error.
    history_ : DataFrame with a row for each run and generation; errors are training MSEs.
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
    random_state: Any = None

    def staged_predict(self, X: ArrayLike) -> Iterator[Floats]:
        """The prediction of each generation's committee, in the order of `history_`."""
        scaled = self._scaled_inputs(X)
        for members, weights in self._stages:
            yield self.y_scale_.undo(weights @ outputs(members, scaled))

    def committee_at(self, stage: int) -> tuple[list[Tree], Floats]:
        """The trees and weights behind this row of `history_`."""
        members, weights = self._stages[stage]
        return [self._tree(nodes) for nodes in members], weights

    def plan(self, n_rows: int, rng: np.random.Generator) -> Plan:
        """These settings in the form that `evolve` takes."""
        first = n_rows if self.selection == "all" else min(self.initial_rows, n_rows)
        enough = math.ceil((n_rows - first) / self.n_generations)
        added = enough if self.added_rows is None else self.added_rows
        steps, decay = int(self.n_steps), float(self.weight_decay)
        searches = {
            "climb": lambda *data: climb(*data, steps, rng),
            "lm": lambda *data: descend(*data, steps, decay),
        }
        return Plan(
            int(self.n_trees),
            self.n_members,
            int(self.n_linear),
            [min(first + added * g, n_rows) for g in range(self.n_generations)],
            self.selection == "active",
            self.rank_on,
            searches[self.search],
            COMBINERS[self.combine],
        )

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
        check_whole("n_linear", self.n_linear, low=0, high=24)
        check_real("weight_decay", self.weight_decay)
        check_choice("selection", self.selection, ["all", "active", "random"])
        check_choice("rank_on", self.rank_on, ["own", "mixed", "all"])
        check_choice("search", self.search, ["lm", "climb"])
        check_choice("combine", self.combine, COMBINERS)
        idle = dict.fromkeys(FOR_SUBSETS, "selection") if self.selection == "all" else {}
        idle |= {"weight_decay": "search"} if self.search == "climb" else {}
        for name, cause in idle.items():  # no error, since a grid search tries every combination
            if getattr(self, name) != getattr(EvolvedCommitteeRegressor, name):
                warnings.warn(
                    f"{name} has no effect with {cause}={getattr(self, cause)!r}.", stacklevel=4
                )

    def _fit(self, X: Floats, y: Floats, rng: np.random.Generator) -> None:
        self._stages: list[tuple[Nodes, Floats]] = []
        records, start = [], time.perf_counter()
        for run in range(self.n_runs):
            for number, generation in enumerate(evolve(X, y, self.plan(len(y), rng), rng), 1):
                self._stages.append((generation.members, generation.weights))
                seconds = time.perf_counter() - start
                records.append({"run": run, "generation": number, **_summary(generation, seconds)})
        history = pd.DataFrame(records)
        by_run = history["committee_mse"].to_numpy().reshape(self.n_runs, -1)
        kept = by_run.argmin(axis=1) + self.n_generations * np.arange(self.n_runs)  # step 5
        self._members = np.concatenate([self._stages[stage][0] for stage in kept])
        self.weights_ = np.concatenate([self._stages[stage][1] for stage in kept]) / self.n_runs
        self.trees_ = [self._tree(nodes) for nodes in self._members]
        self.best_tree_ = self._tree(self._stages[history["best_mse"].argmin()][0][0])
        history["rows_evaluated"] = history["rows_evaluated"].cumsum()
        history[["committee_mse", "best_mse"]] *= self.y_scale_.spread**2
        self.history_ = history

    def _tree(self, nodes: Nodes) -> Tree:
        numbered = [f"x{j + 1}" for j in range(self.n_features_in_)]
        names = list(getattr(self, "feature_names_in_", numbered))
        return Tree(nodes, names, self.x_scale_, self.y_scale_)

    def _predict(self, X: Floats) -> Floats:
        members, weights = self._members[self.weights_ != 0], self.weights_[self.weights_ != 0]
        parts = np.split(X, range(_PREDICT_ROWS, len(X), _PREDICT_ROWS))
        return np.concatenate([(weights[:, None] * outputs(members, p)).sum(axis=0) for p in parts])


def _summary(generation: Generation, seconds: float) -> dict[str, float]:
    fields = ["committee_mse", "best_mse", "mean_size", "rows_evaluated"]
    measured = {name: getattr(generation, name) for name in fields}
    return {"n_rows": generation.subsets.shape[1], **measured, "seconds": seconds}
