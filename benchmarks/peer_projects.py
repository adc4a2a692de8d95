"""BayBE with its defaults, in the peers' own environment. Reads [project, seed] pairs as JSON."""

import json
import sys
import warnings

import pandas as pd
import torch
from baybe import Campaign
from baybe.constraints import ContinuousLinearConstraint
from baybe.parameters import CategoricalParameter, NumericalContinuousParameter
from baybe.searchspace import SearchSpace
from baybe.targets import NumericalTarget
from baybe.utils.random import set_random_seed
from projects import run


def propose(project, table, n, seed):
    """A failed run is given the worst result so far."""
    set_random_seed(100 * seed + len(table))
    kinds = {tuple: NumericalContinuousParameter, list: CategoricalParameter}
    parameters = [kinds[type(given)](name, given) for name, given in project.ranges.items()]
    constraints = [
        ContinuousLinearConstraint(text.split(" + "), "=" if low == high else "<=", rhs=high)
        for text, (low, high) in project.sums.items()
    ]
    space = SearchSpace.from_product(parameters, constraints)
    campaign = Campaign(space, NumericalTarget("y").to_objective())
    if len(table):
        y = pd.to_numeric(table.y, errors="coerce")
        campaign.add_measurements(table.assign(y=y.fillna(y.min())))
    return campaign.recommend(n).reset_index(drop=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    json.dump([run(*case, propose)[1] for case in json.load(sys.stdin)], sys.stdout)
