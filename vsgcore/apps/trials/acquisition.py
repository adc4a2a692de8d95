"""The parts of the acquisition function: a utility, the incumbent to improve on, and weights.

A setting's acquisition is its expected improvement in utility over the incumbent, times its weight.
The incumbent is the upper quartile of the finished runs. `greedy.py` takes the expectation over the
posterior samples, with two adjustments that it describes.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from vsgcore.apps.trials.feasibility import LIKELY
from vsgcore.apps.trials.model import Model, Samples
from vsgcore.arrays import Floats

AUGMENTATION = 0.05  # the weight of the sum of the gains, beside the least; as in ParEGO
# `benchmarks.trials` and `benchmarks.whole_projects` score the next four together. No comparison
# with other values is on record.
PENALTY = 10  # for missing a limit, against the gain from as large a move towards an objective
INCUMBENT_QUANTILE = 0.75  # of the finished runs' utility
EDGE_WEIGHT = 0.5  # for each input at an end: a smooth model runs every trend out to a corner
RISK_POWER = 4  # of the probability of success, in a setting's weight
N_STAND_INS = 20  # random settings that give the incumbent if no run can. Not tuned.


def _gains_and_slacks(model: Model, samples: Samples) -> tuple[list[Floats], list[Floats]]:
    """Each objective's gain over the worst run, and each limited result's room to its limits.

    Both are in units of the goal's range over the runs. A limit counts as met only with one
    standard deviation of the noise to spare, or at the middle of a narrower band.
    """
    gains = []
    slacks = []
    for name, goal in model.problem.goals.items():
        values = samples[name]
        fitted = model.at_runs[name].mean(axis=1)
        noise = model.noise(name)
        span = (np.ptp(fitted) + noise) or 1
        if goal.direction:
            worst = (goal.direction * fitted).min()
            gains.append((goal.direction * values - worst) / span)
        if goal.has_limits:
            room = np.minimum(values - goal.low, goal.high - values)
            margin = min(noise, (goal.high - goal.low) / 2)
            slacks.append((room - margin) / span)
    return gains, slacks


def utility(model: Model, samples: Samples, preferences: Floats | float = 1.0) -> Floats:
    """The augmented Chebyshev scalarisation of the gains, less a penalty for missing limits.

    With limits alone, it is the least slack. With nothing to reach, it is 0.
    """
    gains, slacks = _gains_and_slacks(model, samples)
    if gains:
        weighted = np.array(gains) * preferences
        violation = -np.minimum(slacks, 0).sum(axis=0)
        return weighted.min(axis=0) + AUGMENTATION * weighted.sum(axis=0) - PENALTY * violation
    if slacks:
        return np.min(slacks, axis=0)
    return np.zeros_like(next(iter(samples.values())))


@dataclass(frozen=True, eq=False)
class Acquisition:
    """Each array has a value for each posterior sample, along its last axis."""

    model: Model
    preferences: Floats  # the weight of each objective
    good_run: Floats  # the utility of a good finished run
    incumbent: Floats  # that, or the utility of a better run that is under way

    def utility(self, samples: Samples) -> Floats:
        return utility(self.model, samples, self.preferences)

    def weights(self, rows: pd.DataFrame) -> Floats:
        """The share of each row's gain that counts: less if it may fail, or lies at an edge."""
        problem = self.model.problem
        weights = self.model.feasibility.success(rows) ** RISK_POWER
        if problem.candidates is None and problem.has_aim:
            weights = weights * EDGE_WEIGHT ** problem.space.edges(rows)
        return weights


def build_acquisition(model: Model, rng: np.random.Generator) -> Acquisition:
    problem = model.problem
    # Each sample strikes its own balance between the objectives, so a batch spans the trade-off.
    n_samples = next(iter(model.at_runs.values())).shape[1]
    n_objectives = max(len(problem.objectives), 1)
    preferences = rng.dirichlet(np.ones(n_objectives), n_samples).T[:, None]

    of_runs = utility(model, model.at_runs, preferences)
    is_safe = model.feasibility.success(problem.runs) >= LIKELY
    baseline = of_runs[problem.is_allowed & problem.finished & is_safe]
    if len(baseline) == 0:
        stand_ins = problem.space.spread(N_STAND_INS, rng)
        baseline = utility(model, model.sample(stand_ins), preferences)
    good_run = np.quantile(baseline, INCUMBENT_QUANTILE, axis=0)
    pending = of_runs[problem.is_allowed & problem.under_way]
    return Acquisition(model, preferences, good_run, np.vstack([good_run, pending]).max(axis=0))
