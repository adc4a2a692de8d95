"""All that the report concludes from a model. The sentences only describe these results."""

from decimal import Decimal
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.apps.analysis.anova import analyse
from vsgcore.apps.trials.batch import Batch
from vsgcore.apps.trials.model import Model, Predictions
from vsgcore.apps.trials.problem import Problem
from vsgcore.apps.trials.ranking import Ranking, best_has_been_run, extremes, has_converged, rank
from vsgcore.apps.trials.surrogate import Surrogate
from vsgcore.apps.trials.window import feasible_window
from vsgcore.wording import format_interval


class Progress(Enum):
    SEARCHING = auto()
    UNCONFIRMED = auto()  # little is left to gain, but no run is close to the best setting
    CONVERGED = auto()


class Recommendation(NamedTuple):
    """A setting, and what could contradict a label such as "the lowest cost".

    It is chosen by the model, among the settings that are safe and near the runs. So a trial can
    expect more, and a run can have measured more.
    """

    predictions: Predictions
    has_better_setting: bool  # whether one that a trial could have is predicted to dominate it
    better_runs: pd.DataFrame  # the objectives of the runs that dominate it, the best first


class Conclusions(NamedTuple):
    model: Model
    trials: Predictions
    ranking: Ranking
    best: Recommendation
    extremes: dict[str, Recommendation]  # each objective's own best, if there is a trade-off
    window: pd.DataFrame
    progress: Progress
    unexplained: list[str]  # the results on which no setting has a significant effect
    feasible_runs: pd.Index  # their row numbers


def _has_significant_effect(surrogate: Surrogate) -> bool:
    """By the analysis of variance that `analyze` makes, without the outliers."""
    return analyse(surrogate.data.without(surrogate.outliers)).matter


def _within_limits(problem: Problem, values: pd.DataFrame) -> np.ndarray:
    within = np.ones(len(values), bool)
    for name, goal in problem.limits.items():
        within &= goal.admits(values[name].to_numpy())
    return within


def _feasible_runs(problem: Problem) -> pd.DataFrame:
    """The settings and results of the runs that were allowed, and met every limit."""
    runs = problem.runs.join(problem.results)
    has_run = problem.results.notna().any(axis=1).to_numpy() & ~problem.failed
    passed = (problem.results[list(problem.tests)] == 1).all(axis=1).to_numpy()
    runs = runs[problem.is_allowed & has_run & passed & _within_limits(problem, runs)]
    # A result such as <0.5 can meet a limit, but its estimate is no measurement to quote.
    for name, rows in problem.data.estimated.items():
        runs[name] = runs[name].drop(rows, errors="ignore")
    return runs


def _resolution(predictions: Predictions, name: str) -> float:
    """Half of the last digit that a report shows of this prediction. A setting is exact."""
    if name not in predictions.intervals:
        return 0.0
    text, _, _ = format_interval(*predictions.intervals[name][0])
    return 0.5 * 10.0 ** int(Decimal(text.replace(",", "")).as_tuple().exponent)


def _recommend(model: Model, ranking: Ranking, place: int, names: list[str]) -> Recommendation:
    """The setting at this place of the ranking, and what dominates it in these objectives."""
    problem = model.problem
    predictions = model.predict(ranking.settings.iloc[[place]])
    directions = pd.Series({name: problem.goals[name].direction for name in names})
    resolutions = pd.Series({name: _resolution(predictions, name) for name in names})

    def dominating(values: pd.DataFrame) -> pd.DataFrame:
        gains = (values[names] - ranking.predicted.loc[place, names]) * directions
        dominates = (gains >= -resolutions).all(axis=1) & (gains > resolutions).any(axis=1)
        order = gains[dominates].sort_values(names, ascending=False, kind="stable").index
        return values.loc[order, names]

    could_be_feasible = ranking.is_likely | _within_limits(problem, ranking.predicted)
    better_settings = dominating(ranking.predicted[could_be_feasible])
    return Recommendation(
        predictions, len(better_settings) > 0, dominating(_feasible_runs(problem))
    )


def _progress(model: Model, ranking: Ranking, explained: list[str]) -> Progress:
    """It is judged only for a single objective, which the settings are known to affect."""
    objectives = model.problem.objectives
    can_judge = len(objectives) == 1 and objectives[0] in explained and ranking.is_likely[0]
    if not (can_judge and has_converged(model, ranking, objectives[0])):
        return Progress.SEARCHING
    return Progress.CONVERGED if best_has_been_run(model, ranking) else Progress.UNCONFIRMED


def conclude(model: Model | None, batch: Batch) -> Conclusions | None:
    """None for a first design."""
    if model is None or batch.pool is None:
        return None
    problem = model.problem
    ranking = rank(model, batch.pool)
    objectives = [name for name in problem.objectives if name not in problem.tests]
    places = extremes(model, ranking)
    explained = [name for name, own in model.surrogates.items() if _has_significant_effect(own)]
    return Conclusions(
        model,
        trials=model.predict(batch.trials),
        ranking=ranking,
        best=_recommend(model, ranking, 0, objectives),
        extremes={name: _recommend(model, ranking, k, [name]) for name, k in places.items()},
        window=feasible_window(model, ranking),
        progress=_progress(model, ranking, explained),
        unexplained=[name for name in model.surrogates if name not in explained],
        feasible_runs=_feasible_runs(problem).index,
    )
