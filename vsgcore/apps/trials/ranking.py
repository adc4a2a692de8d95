"""The allowed settings in order of merit, the trade-off between objectives, and when to stop."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.apps.trials.acquisition import utility
from vsgcore.apps.trials.feasibility import LIKELY
from vsgcore.apps.trials.greedy import APART
from vsgcore.apps.trials.model import Model, Samples
from vsgcore.apps.trials.search import Pool
from vsgcore.arrays import Floats
from vsgcore.bayes.estimator import centre

# Conventions, not tuned.
NEARLY_CERTAIN = 0.95  # with limits alone, probabilities above this tie
MIN_SUCCESS = 0.1  # a setting that is less likely to succeed has no gain to offer
STOP_BELOW = 0.2  # the probability of gaining more than the noise, below which the search can end


class Ranking(NamedTuple):
    """Each field has a row for each setting, the best first."""

    settings: pd.DataFrame
    samples: Samples
    predicted: pd.DataFrame  # of each goal
    feasibility: Floats  # its probability
    is_reliable: np.ndarray  # likely to be feasible, and as safe and near the runs as the first

    @property
    def is_likely(self) -> np.ndarray:
        """Whether each setting is likely to be feasible, by the percentage that a report shows."""
        return self.feasibility.round(2) >= LIKELY


def _with_runs(model: Model, pool: Pool) -> Pool:
    """The best setting may be an allowed run that a list of candidates lacks."""
    is_allowed = model.problem.is_allowed
    settings = pd.concat([pool.settings, model.problem.runs[is_allowed]])
    samples = {k: np.vstack([v, model.at_runs[k][is_allowed]]) for k, v in pool.samples.items()}
    return Pool(settings, samples)


def rank(model: Model, pool: Pool) -> Ranking:
    """By the probability of feasibility, then of success, then nearness to the runs, then utility.

    The first two only count up to a level, so that the utility decides among the sound settings.
    """
    problem = model.problem
    settings, samples = pool if problem.candidates is None else _with_runs(model, pool)
    feasibility = model.feasibility.probability(settings)
    enough = LIKELY if problem.objectives else NEARLY_CERTAIN
    capped = feasibility.clip(max=enough).round(2)
    safety = model.feasibility.safety(settings)
    is_far = problem.data.is_far(settings)
    utilities = utility(model, samples)
    # Samples above the centre earn nothing, so that uncertainty can only count against a setting.
    cautious = np.minimum(utilities, centre(utilities)[:, None]).mean(axis=1)
    order = np.lexsort([-cautious, is_far, -safety, -capped])  # the last key comes first

    best = order[0]
    is_reliable = (capped >= LIKELY) & (safety >= safety[best]) & (is_far <= is_far[best])
    return Ranking(
        settings.iloc[order].reset_index(drop=True),
        samples={name: values[order] for name, values in samples.items()},
        predicted=pd.DataFrame({name: centre(values)[order] for name, values in samples.items()}),
        feasibility=feasibility[order],
        is_reliable=is_reliable[order],
    )


def _gains(model: Model, ranking: Ranking) -> pd.DataFrame:
    """The objectives of the reliable settings, with signs that make more better."""
    signs = {name: model.problem.goals[name].direction for name in model.problem.objectives}
    return ranking.predicted.loc[ranking.is_reliable, list(signs)] * pd.Series(signs)


def extremes(model: Model, ranking: Ranking) -> dict[str, int]:
    """The place of each objective's own best setting, if they conflict by more than the noise."""
    gains = _gains(model, ranking)
    if gains.empty:
        return {}
    noise = pd.Series({name: model.noise(name) for name in gains})
    one_suits_all = (gains >= gains.max() - noise).all(axis=1).any()
    return {} if one_suits_all else dict(gains.idxmax())


def pareto_front(model: Model, ranking: Ranking) -> pd.DataFrame:
    """Of two objectives: the predictions that cannot gain in one without losing in the other."""
    gains = _gains(model, ranking).sort_values(model.problem.objectives, ascending=False)
    second = gains.iloc[:, 1]
    best_before = second.cummax().shift(fill_value=-np.inf)
    return ranking.predicted.loc[gains.index[second > best_before]]


def has_converged(model: Model, ranking: Ranking, objective: str) -> bool:
    """Whether it is unlikely that any feasible setting beats the best by more than the noise."""
    problem = model.problem
    is_feasible = (model.feasibility.success(ranking.settings) >= MIN_SUCCESS)[:, None]
    for name, goal in problem.limits.items():
        is_feasible = is_feasible & goal.admits(ranking.samples[name])
    values = problem.goals[objective].direction * ranking.samples[objective]
    regret = np.where(is_feasible, values - values[0], 0).max(axis=0)  # in each sample
    return bool(np.mean(regret > model.noise(objective)) < STOP_BELOW)


def best_has_been_run(model: Model, ranking: Ranking) -> bool:
    """Whether a finished run is as near to the best setting as counts for the same trial."""
    problem = model.problem
    finished = problem.space.unit(problem.runs[problem.finished])
    gaps = abs(finished - problem.space.unit(ranking.settings[:1]))
    return bool((gaps <= APART).all(axis=1).any())
