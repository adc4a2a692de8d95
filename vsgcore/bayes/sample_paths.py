"""Whole functions drawn from a Gaussian process's posterior, which can be evaluated anywhere.

By Matheron's rule, a draw g from the prior and a draw e of the noise give one from the posterior:

    f(x) = g(x) + k(x, X)·K⁻¹·(y - g(X) - e).

The Matérn part of g is a sum of random Fourier features. See Wilson et al., Efficiently sampling
functions from Gaussian process posteriors (2020).
"""

from typing import NamedTuple

import numpy as np

from vsgcore.arrays import Floats
from vsgcore.bayes.gaussian_process import GaussianProcess

N_FEATURES = 256  # random cosines; more match the Matérn kernel better, and cost time. By judgement


class PriorPaths(NamedTuple):
    """The functions g: each is a weighted sum of cosines and of the basis functions."""

    process: GaussianProcess
    frequencies: Floats  # (inputs, cosines)
    phases: Floats
    coefficients: Floats  # (cosines + terms, functions)

    def outputs(self, X: Floats) -> Floats:
        hyper = self.process.hyper
        angles = (X / hyper.lengths) @ self.frequencies + self.phases
        cosines = np.sqrt(2 * hyper.smooth_variance / N_FEATURES) * np.cos(angles)
        terms = self.process.basis.at(X) * np.sqrt(hyper.term_variances)
        return np.c_[cosines, terms] @ self.coefficients


class Paths(NamedTuple):
    """The functions f."""

    prior: PriorPaths
    update: Floats  # K⁻¹(y - g(X) - e), of shape (training rows, functions)
    noise_sd: Floats  # for each function, at the mean of the inputs

    def outputs(self, X: Floats) -> Floats:
        """Shape (rows, functions)."""
        return self.prior.outputs(X) + self.prior.process.covariance(X) @ self.update


def draw_paths(process: GaussianProcess, n_pairs: int, rng: np.random.Generator) -> Paths:
    """Draw antithetic pairs of functions: mirror images about the posterior mean."""
    n, d = process.X.shape
    n_coefficients = N_FEATURES + len(process.hyper.term_variances)
    noise_sd = process.hyper.noise_variance**0.5

    # The Matérn-5/2 kernel's spectral density is Student's t with 5 degrees of freedom.
    frequencies = rng.standard_normal((d, N_FEATURES)) / np.sqrt(rng.chisquare(5, N_FEATURES) / 5)

    # The variances were estimated from few rows, so each pair gets an amplitude of its own, as in
    # a Student-t process. Its degrees of freedom are by judgement.
    df = n / 2 + 2
    amplitudes = np.tile(np.sqrt(df / rng.chisquare(df, n_pairs)), 2)

    normal = rng.standard_normal((n_coefficients + n, n_pairs))
    draws = amplitudes * np.hstack([normal, -normal])
    phases = rng.uniform(0, 2 * np.pi, N_FEATURES)
    prior = PriorPaths(process, frequencies, phases, draws[:n_coefficients])
    noise = noise_sd * process.relative_noise(process.X)[:, None] * draws[n_coefficients:]

    residuals = process.y[:, None] - prior.outputs(process.X) - noise
    return Paths(prior, process.K_inverse @ residuals, amplitudes * noise_sd)
