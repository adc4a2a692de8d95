"""A space-filling design, for a project that has too few results for a model."""

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from vsgcore.apps.trials.problem import Problem
from vsgcore.apps.trials.search_space import SearchSpace


def _nearest(space: SearchSpace, points: pd.DataFrame, rows: pd.DataFrame) -> pd.Index:
    """A row of its own for each point, as far as there are rows."""
    distances = cdist(space.unit(points), space.unit(rows))
    _, assigned = linear_sum_assignment(distances)
    return rows.index[assigned]


def _open_settings(problem: Problem, design: pd.DataFrame) -> pd.DataFrame:
    """The untried ones or, if there are none, those that did not fail. No candidate repeats."""
    rows = problem.untried_settings()
    if problem.candidates is not None:
        return rows
    own = design[~problem.has_been_tried(design)]  # a sample of the grid may lack these
    rows = pd.concat([own, rows])
    if rows.empty:
        grid = problem.space.grid
        rows = grid[~problem.has_failed(grid)]
    return rows.drop_duplicates(ignore_index=True)


def first_design(problem: Problem, n: int, rng: np.random.Generator) -> pd.DataFrame:
    """A design for n trials and the earlier runs together, less the points nearest to those runs.

    Each point then takes the nearest setting that is still open, so there may be fewer than n.
    """
    space = problem.space
    taken = pd.concat([problem.runs, problem.runs[problem.failed]])  # a failure counts twice
    design = space.design(n + len(taken), rng)
    design = design.drop(_nearest(space, taken, design))
    settings = _open_settings(problem, design)
    return settings.loc[_nearest(space, design, settings)]
