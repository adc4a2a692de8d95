"""Sampling a network's posterior: Gibbs steps for the priors and the noise, HMC for the weights.

Data are standardised, and the last axis of every array is the chain.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from vsgcore.networks.hamiltonian import leapfrog
from vsgcore.numerics import Floats

TAIL = 30  # degrees of freedom of the Student-t noise
ACCEPTANCE = 0.75  # warm-up tunes each chain's stride towards this


def precision(
    rng: np.random.Generator, strength: float, variance: Any, count: int, squares: Floats
) -> Floats:
    """Draw 1/σ², given a prior worth `strength` values of this variance, and `count` real ones."""
    return rng.chisquare(strength + count, squares.shape) / (strength * variance + squares)


def sample_posterior(
    w: Floats, X: Floats, y: Floats, n_iterations: int, n_steps: int, rng: np.random.Generator
) -> Iterator[tuple[Floats, Floats]]:
    """Start at w, and yield (weights, noise scale) at every other iteration after warm-up."""
    (n, d, chains), warm_up = X.shape, n_iterations // 3
    prior, curvature, errors = np.ones_like(w), np.ones_like(w), np.empty_like(y)
    units, unit_prior, unit_curvature = (
        a[:-1].reshape(-1, d + 2, chains) for a in (w, prior, curvature)
    )
    # Input weights share a variance per input, drawn around a common `typical` one. More inputs
    # start nearer to linear; many rows per input allow large output weights, hence smooth bends.
    usual, bold = 8 / d**3, 0.7 + (min(n / 12, 3) / d) ** 4
    quiet = 0.03 * min(30 * d / n, 1) ** 2  # they can also resolve finer noise
    typical, stride, drift = np.full(chains, usual), np.full(chains, 0.15), np.empty((1, chains))
    leapfrog(w, 0 * w, 0 * w, 0, (X, y), (y, prior), errors, drift)
    noise = 1 / ((errors**2).mean(axis=0) + 1e-3)
    for iteration in range(n_iterations):
        squares, count = (units**2).sum(axis=0), len(units)
        unit_prior[:, :d] = precision(rng, 1, typical, count, squares[:d])
        typical = precision(rng, 2, 1 / usual, d, unit_prior[0, :d].sum(axis=0))
        unit_prior[:, d] = precision(rng, 4, 5.0, count, squares[d])
        unit_prior[:, d + 1] = precision(rng, 4, bold, count, squares[d + 1])
        trust = precision(rng, TAIL, 1.0, 1, noise * errors**2)  # low for an outlying row
        noise = precision(rng, 3, quiet, n, (trust * errors**2).sum(axis=0))
        if iteration < warm_up:  # later, strides must not depend on the weights
            outgoing = units[:, d + 1] ** 2 + 0.2 / unit_prior[:, d + 1]
            unit_curvature[:, : d + 1], unit_curvature[:, d + 1] = outgoing[:, None] / 2, 0.5
        stiffness = curvature * noise * trust.sum(axis=0) + prior
        strides = stride * rng.uniform(0.7, 1.3, chains) / np.sqrt(stiffness)
        trial, trial_errors, momentum = w.copy(), errors.copy(), rng.standard_normal(w.shape)
        leapfrog(
            trial, momentum, strides, n_steps, (X, y), (trust * noise, prior), trial_errors, drift
        )
        chance = np.exp(-np.fmin(drift[0], 50).clip(0)).round(6)  # fmin: a NaN is a divergence
        accept = rng.random(chains) < chance
        w[:, accept], errors[:, accept] = trial[:, accept], trial_errors[:, accept]
        if iteration < warm_up:
            stride *= 1 + (chance - ACCEPTANCE) * (0.5 if iteration < warm_up / 2 else 0.2)
        elif (iteration - warm_up) % 2 == 0:
            yield w.copy(), 1 / np.sqrt(noise)
