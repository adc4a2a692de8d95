"""Sampling a network's posterior: Gibbs for the variances, Hamiltonian Monte Carlo for the weights.

The model is in `network_prior.py`, and the layout of the arrays is in `leapfrog.py`.
"""

from collections.abc import Iterator

import numpy as np

from vsgcore.arrays import Floats
from vsgcore.bayes.leapfrog import Potential, leapfrog
from vsgcore.bayes.network_prior import (
    by_unit,
    draw_noise_precision,
    draw_weight_precisions,
    prior_scales,
)

# Warm-up adapts each chain's step size, which is a share of each weight's posterior spread.
TARGET_ACCEPTANCE = 0.75  # a convention: the usual targets lie between 0.65 and 0.8
FIRST_STEP_SIZE = 0.15  # by trial
ADAPTATION_RATE = 0.4  # the step's relative change per unit of excess acceptance. By trial; ablated

# A unit whose output weight is near zero may grow one later, so the curvature counts this share of
# that weight's prior variance too. By judgement.
IDLE_UNIT_SHARE = 0.2


DIVERGENCE = 50  # a gain of energy whose probability of acceptance rounds to 0; any such would do


def kept_iterations(n_iterations: int) -> range:
    """Every other one, after a third for warm-up."""
    return range(n_iterations // 3, n_iterations, 2)


def acceptance_probability(energy_change: Floats) -> Floats:
    """The Metropolis rule, min(1, exp(-change)). A trajectory that ended in NaN gets 0."""
    change = np.fmin(energy_change, DIVERGENCE)  # fmin replaces NaN
    return np.exp(-change.clip(0)).round(6)  # rounded: the last bits of exp differ between machines


def _curvature(weights: Floats, prior_precision: Floats, n_inputs: int) -> Floats:
    """A rough mean of (∂output/∂weight)² over the rows: how sharply the data pin each weight."""
    d = n_inputs
    output_weights = by_unit(weights, d)[:, d + 1]
    output_precision = by_unit(prior_precision, d)[:, d + 1]
    gain = output_weights**2 + IDLE_UNIT_SHARE / output_precision

    # The inputs have variance 1. The squares of tanh and of its slope are each taken to be ½.
    curvature = np.ones_like(weights)
    unit_curvature = by_unit(curvature, d)
    unit_curvature[:, : d + 1] = gain[:, None] / 2
    unit_curvature[:, d + 1] = 0.5
    return curvature


def sample_posterior(
    start: Floats,
    X: Floats,
    y: Floats,
    row_weights: Floats,
    n_iterations: int,
    n_steps: int,
    rng: np.random.Generator,
) -> Iterator[tuple[Floats, Floats]]:
    """Yield the weights, and the noise's standard deviation, at each iteration that is kept.

    A row's weight multiplies the precision of its noise.
    """
    n_rows, n_inputs, n_chains = X.shape
    kept = kept_iterations(n_iterations)
    scales = prior_scales(n_rows, n_inputs)
    total_row_weight = row_weights.sum(axis=0)

    weights = start
    residuals = _residuals(weights, X, y)
    shared_scale = np.full(n_chains, scales.inputs)
    step_size = np.full(n_chains, FIRST_STEP_SIZE)
    curvature = np.ones_like(weights)

    for iteration in range(n_iterations):
        is_warm_up = iteration < kept.start

        # 1. Gibbs: draw the variances, given the weights.
        prior_precision, shared_scale = draw_weight_precisions(
            weights, n_inputs, shared_scale, scales, rng
        )
        noise_precision = draw_noise_precision(residuals, row_weights, scales, rng)

        # 2. Scale each weight's step to its posterior spread, as a diagonal mass matrix would.
        # Steps that depend on the weights break detailed balance, so that ends with the warm-up.
        if is_warm_up:
            curvature = _curvature(weights, prior_precision, n_inputs)
        posterior_precision = curvature * noise_precision * total_row_weight + prior_precision
        step_sizes = step_size / np.sqrt(posterior_precision)

        # 3. Hamiltonian Monte Carlo: propose new weights, given the variances.
        momentum = rng.standard_normal(weights.shape)
        potential = Potential(X, y, row_weights * noise_precision, prior_precision)
        proposal = leapfrog(weights, momentum, step_sizes, n_steps, potential)

        # 4. Metropolis: each chain takes its proposal, or stays.
        probability = acceptance_probability(proposal.energy_change)
        is_accepted = rng.random(n_chains) < probability
        weights = np.where(is_accepted, proposal.weights, weights)
        residuals = np.where(is_accepted, proposal.residuals, residuals)

        if is_warm_up:
            step_size *= 1 + (probability - TARGET_ACCEPTANCE) * ADAPTATION_RATE
        elif iteration in kept:
            yield weights, 1 / np.sqrt(noise_precision)


def _residuals(weights: Floats, X: Floats, y: Floats) -> Floats:
    """y - network(x) in each chain, from a trajectory of no steps."""
    zeros = np.zeros_like(weights)
    return leapfrog(weights, zeros, zeros, 0, Potential(X, y, np.zeros_like(y), zeros)).residuals
