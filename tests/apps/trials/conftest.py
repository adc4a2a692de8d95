from types import SimpleNamespace

import numpy as np
import pytest

from vsgcore.apps.roles import Declared
from vsgcore.apps.trials.batch import choose_batch
from vsgcore.apps.trials.conclusions import conclude
from vsgcore.apps.trials.goals import statements_in
from vsgcore.apps.trials.model import fit_model
from vsgcore.apps.trials.problem import define_problem, prepare_table


@pytest.fixture
def solve():
    """The command's steps on a DataFrame, with the result of each."""

    def steps(table, goals, limits=None, candidates=None, n=3, **declared):
        goals, limits = statements_in(goals, table), statements_in(limits, table)
        data = prepare_table(table, goals, limits, Declared(**declared), [])
        problem = define_problem(data, goals + limits, candidates, "auto", 0)
        rng = np.random.default_rng(0)
        model = fit_model(problem, rng)
        batch = choose_batch(problem, model, n, rng)
        found = conclude(model, batch)
        return SimpleNamespace(problem=problem, model=model, batch=batch, found=found)

    return steps
