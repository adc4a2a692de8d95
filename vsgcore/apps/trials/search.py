"""The pool of settings that trials are chosen from: a random search, or the user's candidates."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.apps.trials import greedy
from vsgcore.apps.trials.acquisition import Acquisition, utility
from vsgcore.apps.trials.model import Model, Samples
from vsgcore.arrays import Floats

# These trade time against precision. No comparison with other values is on record.
N_GLOBAL = 500  # settings all over the space
N_LOCAL = 200  # more in each refinement
N_LEADERS = 6  # that a refinement looks around
RADII = (0.2, 0.07, 0.02)  # of the refinements, as a share of each range
MAX_SCORED = 5000  # of a longer list of candidates, so many are kept
OPTIMISM = 0.9  # the quantile of the utility by which they are kept


class Pool(NamedTuple):
    settings: pd.DataFrame
    samples: Samples


def _leaders(acquisition: Acquisition, rows: pd.DataFrame, utilities: Floats) -> pd.DataFrame:
    """The batch that would be chosen now, and the row that would be called the best setting."""
    model = acquisition.model
    X = model.problem.space.unit(rows)
    weights = acquisition.weights(rows)
    batch = greedy.by_improvement(utilities, acquisition.incumbent, X, X[:0], N_LEADERS, weights)
    is_near = ~model.problem.data.is_far(rows)
    best = np.lexsort([utilities.mean(axis=1), is_near, model.feasibility.safety(rows)])[-1]
    return rows.iloc[[*batch, best]]


def _random_search(acquisition: Acquisition, rng: np.random.Generator) -> pd.DataFrame:
    """Settings all over the space and at the runs, then ever closer around the leaders."""
    model = acquisition.model
    problem = model.problem
    everywhere = problem.space.spread(N_GLOBAL, rng)
    at_runs = problem.space.near(problem.runs, len(problem.runs), 0, rng)
    rows = newest = pd.concat([everywhere, at_runs])
    utilities = []
    for radius in RADII if problem.has_aim else ():
        utilities.append(acquisition.utility(model.sample(newest)))
        leaders = _leaders(acquisition, rows, np.vstack(utilities))
        newest = problem.space.near(leaders, N_LOCAL, radius, rng)
        rows = pd.concat([rows, newest])
    rows = rows.drop_duplicates(ignore_index=True)
    if problem.has_been_tried(rows).mean() > 0.5:  # few settings are left: miss none of them
        rows = pd.concat([rows, problem.untried_settings()]).drop_duplicates(ignore_index=True)
    return rows


def _shortlist(model: Model, rng: np.random.Generator) -> pd.DataFrame:
    """The allowed candidates. Of very many, those with the highest upper confidence bound."""
    rows = model.problem.allowed_settings()
    if len(rows) <= MAX_SCORED:
        return rows
    rows = rows.sample(frac=1, random_state=rng)  # so that ties fall anywhere
    upper_bounds = []
    for start in range(0, len(rows), MAX_SCORED):  # in parts, to save memory
        samples = model.sample(rows.iloc[start : start + MAX_SCORED])
        upper_bounds.append(np.quantile(utility(model, samples), OPTIMISM, axis=1))
    return rows.iloc[np.argsort(-np.hstack(upper_bounds))[:MAX_SCORED]]


def search(acquisition: Acquisition, rng: np.random.Generator) -> Pool:
    model = acquisition.model
    if model.problem.candidates is None:
        settings = _random_search(acquisition, rng)
    else:
        settings = _shortlist(model, rng)
    return Pool(settings, model.sample(settings))
