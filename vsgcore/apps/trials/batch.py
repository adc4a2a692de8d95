"""The batch of trials to run next, each with its reason."""

from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from vsgcore.apps.roles import FIRST_DESIGN
from vsgcore.apps.trials import greedy
from vsgcore.apps.trials.acquisition import Acquisition, build_acquisition, utility
from vsgcore.apps.trials.feasibility import LIKELY
from vsgcore.apps.trials.first_design import first_design
from vsgcore.apps.trials.model import Model
from vsgcore.apps.trials.problem import Problem
from vsgcore.apps.trials.search import Pool, search
from vsgcore.base import one_thread
from vsgcore.bayes.estimator import centre

PROMISING, UNCERTAIN, REPEAT = "promising", "uncertain", "repeat"
SAME = 1e-4  # of each range: settings this near are one. It allows for rounding, and is not tuned.

Choices: TypeAlias = pd.Series  # the reason for each chosen setting, by its index in the pool


class Batch(NamedTuple):
    trials: pd.DataFrame  # their settings. A candidate's index is its place in the list
    reasons: list[str]
    n_asked: int  # more than the trials, if the allowed settings have run out
    n_new: int  # trials that repeat no run
    pool: Pool | None  # what they were chosen from; a first design has none


def _decisive_outliers(model: Model) -> np.ndarray:
    """Which runs have an outlier, and would be the best run if it is real or if it is not."""
    problem = model.problem
    if_typo = {name: centre(values)[:, None] for name, values in model.at_runs.items()}
    if_real = dict(if_typo)
    has_outlier = np.zeros(len(problem.runs), bool)
    for name, surrogate in model.surrogates.items():
        is_outlier = problem.runs.index.isin(surrogate.outliers)
        if_real[name] = np.where(is_outlier[:, None], problem.results[[name]], if_typo[name])
        has_outlier |= is_outlier
    as_fitted = utility(model, if_typo).ravel()
    as_measured = utility(model, if_real).ravel()
    best = as_fitted[problem.is_allowed].max(initial=-np.inf)
    return has_outlier & (np.maximum(as_fitted, as_measured) >= best)


def _repeats(model: Model, pool: Pool) -> Choices:
    """The settings of decisive outliers that have been run only once, if the pool has them."""
    space = model.problem.space
    runs = space.unit(model.problem.runs)
    settings = space.unit(pool.settings)
    places = []
    for run in runs[_decisive_outliers(model)]:
        n_runs = np.sum(abs(runs - run).max(axis=1) < SAME)
        matches = np.flatnonzero(abs(settings - run).max(axis=1) < SAME)
        if n_runs == 1:
            places += matches[:1].tolist()
    return pd.Series(REPEAT, pool.settings.index[places])


def _open_part(problem: Problem, pool: Pool) -> Pool:
    """The untried settings or, if there are none, those that did not fail. No candidate repeats."""
    is_open = ~problem.has_been_tried(pool.settings)
    if problem.candidates is None and not is_open.any():
        is_open = ~problem.has_failed(pool.settings)
    return Pool(pool.settings[is_open], {k: values[is_open] for k, values in pool.samples.items()})


def _most_informative(acquisition: Acquisition, pool: Pool, n: int) -> Choices:
    model = acquisition.model
    problem = model.problem
    samples = []
    for name in model.surrogates:
        with_pending = np.vstack([pool.samples[name], model.at_runs[name][problem.under_way]])
        samples.append(with_pending / (model.noise(name) or 1))
    X = problem.space.unit(pool.settings)
    pending = problem.space.unit(problem.runs[problem.under_way])
    chosen = greedy.by_information(samples, X, pending, n, acquisition.weights(pool.settings))
    return pd.Series(UNCERTAIN, pool.settings.index[chosen])


def _most_improving(acquisition: Acquisition, pool: Pool, n: int) -> Choices:
    """A trial is promising if it is likely to match a good run, and likely to be feasible."""
    model = acquisition.model
    problem = model.problem
    utilities = acquisition.utility(pool.samples)
    X = problem.space.unit(pool.settings)
    pending = problem.space.unit(problem.runs[problem.under_way])
    weights = acquisition.weights(pool.settings)
    chosen = greedy.by_improvement(utilities, acquisition.incumbent, X, pending, n, weights)

    trials = pool.settings.iloc[chosen]
    is_good = np.mean(utilities[chosen] >= acquisition.good_run, axis=1) >= LIKELY
    is_feasible = model.feasibility.probability(trials) >= LIKELY
    return pd.Series(np.where(is_good & is_feasible, PROMISING, UNCERTAIN), trials.index)


def _by_model(acquisition: Acquisition, pool: Pool, n: int) -> Choices:
    """An outlier that decides the answer is repeated first."""
    model = acquisition.model
    choices = _repeats(model, pool)
    open_part = _open_part(model.problem, pool)
    if len(open_part.settings):
        choose = _most_improving if model.problem.has_aim else _most_informative
        choices = pd.concat([choices, choose(acquisition, open_part, n)])
    return choices[~choices.index.duplicated()].head(n)


@one_thread()
def choose_batch(problem: Problem, model: Model | None, n: int, rng: np.random.Generator) -> Batch:
    """Up to n trials. Without a model, they are a first design."""
    if model is None:
        pool = None
        trials = first_design(problem, n, rng)
        reasons = [FIRST_DESIGN] * len(trials)
    else:
        acquisition = build_acquisition(model, rng)
        pool = search(acquisition, rng)
        choices = _by_model(acquisition, pool, n)
        trials = pool.settings.loc[choices.index]
        reasons = choices.tolist()
    if trials.empty:
        raise ValueError("Every allowed setting has been run already, or is under way.")
    n_new = int(np.sum(~problem.has_been_tried(trials)))
    return Batch(trials, reasons, n, n_new, pool)
