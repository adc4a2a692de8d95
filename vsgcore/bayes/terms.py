"""The terms of a Gaussian process that have a formula: lines and, for an experiment, more."""

from itertools import combinations

import numpy as np

from vsgcore.arrays import Floats

# For each kind: the typical variance of all its terms together, and the spread of its logarithm.
FREE = {"smooth": (1.0, 1.5), "noise": (0.07, 1.8), "lines": (1.0, 2.0)}
EXPERIMENT = {
    "smooth": (0.0005, 3.0),
    "noise": (0.01, 3.0),
    "lines": (0.5, 2.0),
    "squares": (0.2, 2.5),
    "products": (0.1, 2.5),
    "waves": (0.0005, 2.5),
}
WAVES = [(rate, phase) for rate in (1.5, 3.0) for phase in (0, np.pi / 2)]  # of one input alone


class Terms:
    """`kinds` has each term's place among the priors, and `owners` marks the inputs in it."""

    def __init__(self, n_inputs: int, is_experiment: bool) -> None:
        self.is_experiment, self.priors = is_experiment, EXPERIMENT if is_experiment else FREE
        self.pairs = np.array(list(combinations(range(n_inputs), 2)), int).reshape(-1, 2)
        each = np.eye(n_inputs)
        owners = {"lines": np.vstack([np.zeros(n_inputs), each])}
        if is_experiment:
            owners["squares"], owners["products"] = each, each[self.pairs].sum(axis=1)
            owners["waves"] = np.tile(each, (len(WAVES), 1))
        counts = [len(part) for part in owners.values()]
        self.kinds = np.repeat([list(self.priors).index(kind) for kind in owners], counts)
        self.owners = np.vstack(list(owners.values()))
        self.shares = 1 / np.repeat(np.maximum(counts, 1), counts)
        self.shares[0], self.shares[1 : n_inputs + 1] = 1, 1 / n_inputs  # the constant stands alone

    def at(self, X: Floats) -> Floats:
        """A column for each term, of standardised inputs."""
        columns = [np.ones((len(X), 1)), X]
        if self.is_experiment:
            columns += [X**2 - 1, X[:, self.pairs].prod(axis=2)]
            columns += [np.sin(rate * X + phase) for rate, phase in WAVES]
        return np.hstack(columns)
