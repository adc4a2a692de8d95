"""Networks drawn from their posterior, by eight chains that each start from a quick fit."""

from typing import NamedTuple

import numpy as np

from vsgcore.arrays import Floats
from vsgcore.bayes.sampler import sample_posterior
from vsgcore.networks import network, training
from vsgcore.networks.network import nguyen_widrow

# The Levenberg-Marquardt fits that spare the chains a long warm-up.
START_MAX_ROWS = 2000  # limits their time. By judgement
START_EPOCHS = 30  # by trial
START_WEIGHT_DECAY = 0.002  # by trial
# Nguyen and Widrow's weights suit inputs in [-1, 1]. These have variance 1, so the input weights
# are multiplied by this over √inputs. By trial; ablated.
START_SHRINKAGE = 0.6


class ChainSettings(NamedTuple):
    """The estimator's parameters of the same names."""

    n_hidden: int
    n_iterations: int
    n_steps: int


class Networks(NamedTuple):
    weights: Floats  # a row for each network
    noise_sd: Floats  # for each network, at the mean of the inputs

    def outputs(self, X: Floats) -> Floats:
        """Shape (rows, networks)."""
        return network.outputs(self.weights, X)

    def last(self, count: int) -> "Networks":
        return Networks(self.weights[-count:].copy(), self.noise_sd[-count:])


def _starting_weights(X: Floats, y: Floats, n_hidden: int, rng: np.random.Generator) -> Floats:
    """A network fitted to each chain's data: shape (chains, weights)."""
    n_chains, n, d = X.shape
    weights = nguyen_widrow(n_chains, d, n_hidden, rng)
    units = weights[:, :-1].reshape(n_chains, n_hidden, d + 2)  # a view
    units[:, :, :d] *= START_SHRINKAGE / np.sqrt(d)

    # The trainer takes one table and each network's rows in it, so the chains' tables are stacked.
    first_rows = n * np.arange(n_chains)
    rows = rng.permutation(n)[:START_MAX_ROWS] + first_rows[:, None]
    stacked = (X.reshape(-1, d), y.ravel(), np.ones(y.size))
    training.train(weights, *stacked, rows, START_EPOCHS, START_WEIGHT_DECAY)
    return weights


def _chain_last(values: Floats) -> Floats:
    """A copy in the sampler's layout."""
    return np.moveaxis(values, 0, -1).copy()


def run_chains(
    X: Floats, y: Floats, relative_noise: Floats, settings: ChainSettings, rng: np.random.Generator
) -> list[Networks]:
    """The networks that each chain keeps.

    Each chain can see the data on scales of its own, so X has shape (chains, rows, inputs). Both y
    and the relative standard deviation of its noise have shape (chains, rows).
    """
    start = _starting_weights(X, y, settings.n_hidden, rng)
    samples = sample_posterior(
        _chain_last(start),
        _chain_last(X),
        _chain_last(y),
        _chain_last(relative_noise) ** -2,
        settings.n_iterations,
        settings.n_steps,
        rng,
    )
    # In both arrays, the sample is the first axis and the chain the last.
    weights, noise_sd = map(np.array, zip(*samples, strict=True))
    return [Networks(weights[..., chain], noise_sd[..., chain]) for chain in range(len(X))]
