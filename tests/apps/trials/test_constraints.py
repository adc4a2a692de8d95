"""The enumeration of a grid, against brute force."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from vsgcore.apps.trials.constraints import Constraint, enumerate_grid
from vsgcore.apps.trials.goals import Goal
from vsgcore.apps.trials.ranges import Range

# In tenths, so that the brute force is exact.
TENTHS = {"a": range(-4, 5), "b": range(0, 60, 10), "c": [-5, 2, 30], "d": range(1, 7)}
RANGES = {
    "a": Range(-0.4, 0.4, 0.1, np.array([])),
    "b": Range(0, 5, 1, np.array([])),
    "c": Range(-0.5, 3, 0.1, np.array([-0.5, 0.2, 3])),
    "d": Range(0.1, 0.6, 0.1, np.array([])),
}


@pytest.mark.parametrize("seed", range(40))
def test_every_point_that_meets_the_constraints_is_found_once(seed):
    rng = np.random.default_rng(seed)
    grid = pd.DataFrame(product(*TENTHS.values()), columns=list(TENTHS))
    anchor = grid.iloc[rng.integers(len(grid))]
    constraints = []
    for relation in rng.choice(["==", "<", ">="], rng.integers(1, 4)):
        names = rng.choice(list(TENTHS), rng.integers(2, 5), replace=False)
        weights = pd.Series(rng.choice([-3, -1, 1, 2], len(names)), names)
        total = anchor[names] @ weights
        end = total / 10
        goal, is_met = {
            "==": (Goal(low=end, high=end), np.equal),
            "<": (Goal(high=end, excludes_high=True), np.less),
            ">=": (Goal(low=end), np.greater_equal),
        }[relation]
        constraints.append(Constraint("", weights, goal))
        grid = grid[is_met(grid[names] @ weights, total)]
    found = (10 * enumerate_grid(RANGES, constraints, rng)).round().astype(int)
    assert sorted(found.to_numpy().tolist()) == sorted(grid.to_numpy().tolist())
