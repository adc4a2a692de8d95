"""Eight chains of sampled networks, each with its own view of the data."""

from typing import NamedTuple

import numpy as np

from vsgcore.arrays import Floats
from vsgcore.bayes.posterior import sample_posterior
from vsgcore.networks import network, training
from vsgcore.networks.network import nguyen_widrow

START_ROWS = 2000  # the starting fits use at most this many rows
START_EPOCHS, START_DECAY = 30, 0.002
START_WIDTH = 0.6  # the usual start is for inputs in [-1, 1], and these have variance 1


class Networks(NamedTuple):
    weights: Floats  # a row for each network
    noise: Floats  # the scale of a measurement's error, for each

    def outputs(self, X: Floats) -> Floats:
        return network.outputs(self.weights, X)


def run_chains(
    X: Floats,
    y: Floats,
    scatter: Floats,
    n_hidden: int,
    n_iterations: int,
    n_steps: int,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """Weights (chain, sample, weight) and noise (chain, sample).

    X, y and each row's relative noise, `scatter`, have a layer per chain.
    """
    chains, n, d = X.shape
    start = nguyen_widrow(chains, d, n_hidden, rng)
    start[:, :-1].reshape(chains, -1, d + 2)[:, :, :d] *= START_WIDTH / np.sqrt(d)
    rows = rng.permutation(n)[:START_ROWS] + n * np.arange(chains)[:, None]
    stacked = X.reshape(-1, d), y.ravel(), np.ones(y.size)
    training.train(start, *stacked, rows, START_EPOCHS, START_DECAY)
    by_lane = start.T.copy(), X.transpose(1, 2, 0).copy(), y.T.copy(), scatter.T.copy() ** -2
    weights, noise = zip(*sample_posterior(*by_lane, n_iterations, n_steps, rng), strict=True)
    return np.transpose(weights, (2, 0, 1)), np.transpose(noise)
