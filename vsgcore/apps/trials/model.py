"""What to expect at any setting: a surrogate for each result, and their feasibility."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.apps.trials.feasibility import Feasibility, fit_feasibility
from vsgcore.apps.trials.problem import Problem, can_be_modelled
from vsgcore.apps.trials.surrogate import Surrogate, fit_surrogate, sample_results
from vsgcore.arrays import Floats
from vsgcore.base import one_thread

Samples = dict[str, Floats]  # for each goal, posterior samples of shape (settings, samples)


class Predictions(NamedTuple):
    """For some settings. An interval is a row of three: the prediction, its low and its high."""

    settings: pd.DataFrame
    intervals: dict[str, Floats]  # of each result, for one measurement in a new lot
    in_average_lot: dict[str, Floats]  # of each result that has lots
    feasibility: Floats | None  # its probability; None if a trial cannot miss
    cautions: pd.Series  # how each setting is unlike the runs, if it is


@dataclass(frozen=True, eq=False)
class Model:
    problem: Problem
    surrogates: dict[str, Surrogate]
    feasibility: Feasibility

    def noise(self, name: str) -> float:
        """The standard deviation of a goal's measurement. A setting has none."""
        return self.surrogates[name].ensemble.noise_ if name in self.surrogates else 0.0

    def sample(self, rows: pd.DataFrame) -> Samples:
        """A goal that has no surrogate is the same in every sample."""
        samples = sample_results(self.surrogates, rows)
        count = min((values.shape[1] for values in samples.values()), default=1)
        for name in self.problem.goals:
            if name in self.problem.tests:
                samples[name] = np.tile(self.feasibility.success(rows)[:, None], count)
            elif name in self.problem.setting_goals:
                samples[name] = np.tile(rows[[name]].to_numpy(float), count)
        return samples

    @cached_property
    def at_runs(self) -> Samples:
        return self.sample(self.problem.runs)

    def predict(self, rows: pd.DataFrame) -> Predictions:
        with_lots = {name: own for name, own in self.surrogates.items() if own.has_lots}
        return Predictions(
            rows,
            intervals={name: own.intervals(rows) for name, own in self.surrogates.items()},
            in_average_lot={
                k: own.intervals(rows, in_new_lot=False) for k, own in with_lots.items()
            },
            feasibility=self.feasibility.probability(rows) if self.feasibility.can_miss else None,
            cautions=self.problem.data.cautions(rows.reset_index(drop=True)),
        )


@one_thread()
def fit_model(problem: Problem, rng: np.random.Generator) -> Model | None:
    """None while there are too few results."""
    data = problem.data
    if not can_be_modelled(data):
        return None
    surrogates = {}
    for name in problem.responses:
        bounds = problem.bounds if name == data.target else "auto"
        surrogates[name] = fit_surrogate(data.with_target(name), bounds, rng)
    return Model(problem, surrogates, fit_feasibility(problem, surrogates, rng))
