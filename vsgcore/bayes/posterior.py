"""Sampling a network's posterior: Gibbs steps for the priors and the noise, HMC for the weights.

Data are standardised, and the last axis of every array is the chain.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from vsgcore.arrays import Floats
from vsgcore.bayes.hamiltonian import leapfrog

ACCEPTANCE = 0.75  # warm-up tunes each chain's stride towards this
FIRST_STRIDE, TUNING = 0.15, 0.4  # of a leapfrog step, as a share of each weight's spread; its pace

# Each variance has a scaled inverse-χ² prior: a typical value, and its worth in observations.
INPUT_VARIANCE, INPUT_STRENGTH, SHARED_STRENGTH = 8.0, 1, 2  # with one input
BIAS_VARIANCE, BIAS_STRENGTH = 5.0, 4
OUTPUT_VARIANCE, OUTPUT_STRENGTH = 0.7, 4
NOISE_VARIANCE, NOISE_STRENGTH = 0.03, 3
ROWS_FOR_BOLD, MOST_BOLD = 12, 3  # rows per input at which output weights start to grow; its cap
ROWS_FOR_QUIET = 30  # rows per input above which finer noise is expected
LEAST_NOISE = 1e-3  # added to the starting fit's error, which can be zero
IDLE_UNIT = 0.2  # the share of its prior variance that a silent unit's output weight counts for


def precision(
    rng: np.random.Generator, strength: float, variance: Any, count: int, squares: Floats
) -> Floats:
    """Draw 1/σ², given a prior worth `strength` values of this variance, and `count` real ones."""
    return rng.chisquare(strength + count, squares.shape) / (strength * variance + squares)


def kept_iterations(n_iterations: int) -> range:
    """Every other one, after a third for warm-up."""
    return range(n_iterations // 3, n_iterations, 2)


def sample_posterior(
    w: Floats,
    X: Floats,
    y: Floats,
    trust: Floats,
    n_iterations: int,
    n_steps: int,
    rng: np.random.Generator,
) -> Iterator[tuple[Floats, Floats]]:
    """Start at w, and yield (weights, noise scale) at each iteration that is kept.

    `trust` multiplies the precision of the noise in each row.
    """
    (n, d, chains), kept = X.shape, kept_iterations(n_iterations)
    prior, curvature, errors = np.ones_like(w), np.ones_like(w), np.empty_like(y)
    units, unit_prior, unit_curvature = (
        a[:-1].reshape(-1, d + 2, chains) for a in (w, prior, curvature)
    )
    usual = INPUT_VARIANCE / d**3  # more inputs start nearer to linear
    typical = np.full(chains, usual)  # each input's weights have a variance drawn around this
    quiet = NOISE_VARIANCE * min(ROWS_FOR_QUIET * d / n, 1) ** 2
    bold = OUTPUT_VARIANCE + (min(n / ROWS_FOR_BOLD, MOST_BOLD) / d) ** 4  # allows strong bends
    stride, drift = np.full(chains, FIRST_STRIDE), np.empty((1, chains))
    leapfrog(w, 0 * w, 0 * w, 0, (X, y), (y, prior), errors, drift)
    noise = 1 / ((errors**2).mean(axis=0) + LEAST_NOISE)
    for iteration in range(n_iterations):
        squares, count = (units**2).sum(axis=0), len(units)
        unit_prior[:, :d] = precision(rng, INPUT_STRENGTH, typical, count, squares[:d])
        typical = precision(rng, SHARED_STRENGTH, 1 / usual, d, unit_prior[0, :d].sum(axis=0))
        unit_prior[:, d] = precision(rng, BIAS_STRENGTH, BIAS_VARIANCE, count, squares[d])
        unit_prior[:, d + 1] = precision(rng, OUTPUT_STRENGTH, bold, count, squares[d + 1])
        noise = precision(rng, NOISE_STRENGTH, quiet, n, (trust * errors**2).sum(axis=0))
        if iteration < kept.start:  # later, strides must not depend on the weights
            outgoing = units[:, d + 1] ** 2 + IDLE_UNIT / unit_prior[:, d + 1]
            unit_curvature[:, : d + 1], unit_curvature[:, d + 1] = outgoing[:, None] / 2, 0.5
        strides = stride / np.sqrt(curvature * noise * trust.sum(axis=0) + prior)
        trial, trial_errors, momentum = w.copy(), errors.copy(), rng.standard_normal(w.shape)
        leapfrog(
            trial, momentum, strides, n_steps, (X, y), (trust * noise, prior), trial_errors, drift
        )
        chance = np.exp(-np.fmin(drift[0], 50).clip(0)).round(6)  # fmin: a NaN is a divergence
        accept = rng.random(chains) < chance
        w[:, accept], errors[:, accept] = trial[:, accept], trial_errors[:, accept]
        if iteration < kept.start:
            stride *= 1 + (chance - ACCEPTANCE) * TUNING
        elif iteration in kept:
            yield w.copy(), 1 / np.sqrt(noise)
