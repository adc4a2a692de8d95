"""Gaussian process regression on standardised data, at the most probable hyperparameters.

    prior        f ~ GP(0, k),  k(x, x') = a·Matérn(|x - x'| / lengths) + Σₜ vₜ·φₜ(x)·φₜ(x')
    likelihood   y = f(x) + e,  e ~ Normal(0, σ²·exp(slopes·x))

The basis functions φ are in `basis.py`. The slopes are zero unless `heteroscedastic.py` finds
otherwise. Equation numbers are those of Rasmussen and Williams, Gaussian Processes for Machine
Learning (2006).

A report fits hundreds of these, so the gradient is worked out here: scikit-learn's takes many
times as long. tests/bayes/test_gaussian_process.py checks the results against scikit-learn's.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from vsgcore.arrays import Floats
from vsgcore.bayes.basis import NOISE, SMOOTH, Basis, make_basis

# A length scale's log-normal prior. The median is multiplied by √inputs, because the distance
# between rows grows so. By trial.
LENGTH_MEDIAN = 3.0
LENGTH_LOG_SD = 0.9

# The median for a free process with one input. Even a few rows along one input can show bends,
# which a long median takes for noise. By trial of 0.5, 0.7, 1 and 3: shorter is better on Data 4
# to 6 (draws 1000 to 1089), real tables hardly differ, and 0.5 begins to cost on simulated
# one-factor designs. A response surface keeps the long median: its terms supply the bends.
ONE_INPUT_LENGTH_MEDIAN = 0.7

# The prior of a slope of ln(noise variance): its standard deviation, and the log odds against
# having it at all. By trial.
NOISE_SLOPE_SD = 1.5
NOISE_SLOPE_PENALTY = 2.0

# Numerical safeguards, by judgement.
JITTER = 1e-7  # added to the noise variance, to keep the covariance positive definite
SEARCH_BELOW, SEARCH_ABOVE = 12, 9  # how far θ may go from its prior mean
TOLERANCE = 1e-4  # the search stops when a step gains less than this share of the loss
SINGULAR_LOSS = 1e10  # turns the search back from a covariance that cannot be factorised


def matern(U: Floats, V: Floats) -> tuple[Floats, Floats]:
    """The Matérn-5/2 correlation (4.17) of rows, and its derivative in their squared distance."""
    r = np.sqrt(5 * cdist(U, V, "sqeuclidean"))
    decay = np.exp(-r)
    correlation = (1 + r + r * r / 3) * decay
    derivative = -5 / 6 * (1 + r) * decay
    return correlation, derivative


class Hyperparameters(NamedTuple):
    lengths: Floats  # one for each input
    component_variances: Floats  # in the order of `Basis.priors`
    term_variances: Floats  # v, one for each basis function
    noisy_inputs: np.ndarray  # True for each input along which the noise varies
    noise_slopes: Floats  # one for each of those

    @property
    def smooth_variance(self) -> float:
        """a, the variance of the Matérn part."""
        return self.component_variances[SMOOTH]

    @property
    def noise_variance(self) -> float:
        """σ², the variance of the noise at the mean of the inputs."""
        return self.component_variances[NOISE] + JITTER

    def log_noise_ratio(self, X: Floats) -> Floats:
        """ln(the noise variance at each row / σ²)."""
        return X[:, self.noisy_inputs] @ self.noise_slopes


class Hyperprior(NamedTuple):
    """Independent normal priors on θ, the vector that the optimiser moves.

    θ holds ln(length / its median) for each input, then ln(variance) for each component, and then
    the noise slopes.
    """

    basis: Basis
    noisy_inputs: np.ndarray
    mean: Floats
    sd: Floats
    length_median: float

    def unpack(self, theta: Floats) -> Hyperparameters:
        basis = self.basis
        d = len(self.noisy_inputs)
        first_slope = d + len(basis.priors)
        log_stretch = theta[:d]
        lengths = self.length_median * np.exp(log_stretch)
        variances = np.exp(theta[d:first_slope])
        # Automatic relevance determination: an input with a long length has small terms too.
        relevance = np.exp(-2 * basis.uses_input @ log_stretch)
        term_variances = variances[basis.component] * basis.share * relevance
        slopes = theta[first_slope:]
        return Hyperparameters(lengths, variances, term_variances, self.noisy_inputs, slopes)

    def penalty(self, theta: Floats) -> tuple[float, Floats]:
        """-ln p(θ) up to a constant, and its gradient."""
        z = (theta - self.mean) / self.sd
        return float(z @ z / 2), z / self.sd


def make_hyperprior(basis: Basis, noisy_inputs: np.ndarray) -> Hyperprior:
    d = len(noisy_inputs)
    n_slopes = noisy_inputs.sum()
    medians, log_sds = np.transpose(list(basis.priors.values()))
    mean = np.concatenate([np.zeros(d), np.log(medians), np.zeros(n_slopes)])
    sd = np.concatenate([np.full(d, LENGTH_LOG_SD), log_sds, np.full(n_slopes, NOISE_SLOPE_SD)])
    is_free_curve = d == 1 and not basis.is_response_surface
    length_median = ONE_INPUT_LENGTH_MEDIAN if is_free_curve else LENGTH_MEDIAN * d**0.5
    return Hyperprior(basis, noisy_inputs, mean, sd, length_median)


def _training_covariance(
    hyper: Hyperparameters, correlation: Floats, Phi: Floats, noise_ratio: Floats
) -> Floats:
    """K, the covariance of the training targets, noise included."""
    K = hyper.smooth_variance * correlation + (Phi * hyper.term_variances) @ Phi.T
    K.flat[:: len(K) + 1] += hyper.noise_variance * noise_ratio  # the diagonal
    return K


def _solve(K: Floats, y: Floats) -> tuple[Floats, Floats, float]:
    """K⁻¹, α = K⁻¹y, and ½yᵀα + ½ln|K|, which is -ln p(y | X, θ) less (n/2)·ln 2π (2.30)."""
    # LAPACK is called directly: this is the inner loop, and scipy's wrappers check their input.
    cholesky, failed = lapack.dpotrf(K, lower=True)
    if failed:
        raise np.linalg.LinAlgError("The covariance is not positive definite.")
    lower_half, _ = lapack.dpotri(cholesky, lower=True)
    K_inverse = lower_half + np.tril(lower_half, -1).T
    alpha = K_inverse @ y
    return K_inverse, alpha, y @ alpha / 2 + np.log(cholesky.diagonal()).sum()


def negative_log_posterior(
    theta: Floats, prior: Hyperprior, X: Floats, y: Floats, Phi: Floats
) -> tuple[float, Floats]:
    """-ln p(y | X, θ) - ln p(θ) up to a constant, and its gradient. Phi is the basis at X."""
    hyper = prior.unpack(theta)
    U = X / hyper.lengths
    correlation, derivative = matern(U, U)
    noise_ratio = np.exp(hyper.log_noise_ratio(X))
    K = _training_covariance(hyper, correlation, Phi, noise_ratio)
    try:
        K_inverse, alpha, loss = _solve(K, y)
    except np.linalg.LinAlgError:
        return SINGULAR_LOSS, np.zeros_like(theta)

    # The chain rule, from ∂loss/∂K (5.9). Each `by_` is the derivative in a logarithm.
    Q = (K_inverse - np.outer(alpha, alpha)) / 2
    by_term = hyper.term_variances * ((Q @ Phi) * Phi).sum(axis=0)
    per_row_noise = Q.diagonal() * noise_ratio

    # A length acts through the distances, and through the variances of its input's terms.
    W = hyper.smooth_variance * Q * derivative
    through_distances = 4 * ((W @ U - W.sum(axis=1)[:, None] * U) * U).sum(axis=0)
    by_length = through_distances - 2 * by_term @ prior.basis.uses_input

    by_variance = np.bincount(prior.basis.component, by_term, len(hyper.component_variances))
    by_variance[SMOOTH] = hyper.smooth_variance * np.vdot(Q, correlation)
    by_variance[NOISE] = hyper.component_variances[NOISE] * per_row_noise.sum()

    by_noise_slope = (hyper.noise_variance * per_row_noise) @ X[:, hyper.noisy_inputs]

    gradient: Floats = np.concatenate([by_length, by_variance, by_noise_slope])
    penalty, penalty_gradient = prior.penalty(theta)
    return loss + penalty, gradient + penalty_gradient


class GaussianProcess(NamedTuple):
    """A process conditioned on its training rows, as `fit_process` returns it."""

    X: Floats
    y: Floats
    basis: Basis
    Phi: Floats  # the basis at X
    theta: Floats
    hyper: Hyperparameters  # θ, unpacked
    K_inverse: Floats
    alpha: Floats  # K⁻¹y
    # The log marginal likelihood at θ, less the priors' penalties. It stands in for ln p(y | X),
    # in which θ would be integrated out.
    log_evidence: float

    def relative_noise(self, X: Floats) -> Floats:
        """The noise's standard deviation at each row, over σ. Beyond the data it levels off."""
        inside = X.clip(self.X.min(axis=0), self.X.max(axis=0))
        return np.exp(self.hyper.log_noise_ratio(inside) / 2)

    def covariance(self, X: Floats) -> Floats:
        """k(x, x') between these rows and the training rows."""
        hyper = self.hyper
        correlation, _ = matern(X / hyper.lengths, self.X / hyper.lengths)
        of_terms = (self.basis.at(X) * hyper.term_variances) @ self.Phi.T
        return hyper.smooth_variance * correlation + of_terms

    def predict(self, X: Floats) -> tuple[Floats, Floats]:
        """The mean (2.25) and the standard deviation (2.26, plus noise) of a new measurement."""
        hyper = self.hyper
        k = self.covariance(X)
        prior_variance = hyper.smooth_variance + self.basis.at(X) ** 2 @ hyper.term_variances
        variance = prior_variance - ((k @ self.K_inverse) * k).sum(axis=1)
        noise_variance = hyper.noise_variance * self.relative_noise(X) ** 2
        return k @ self.alpha, np.sqrt(variance.clip(0) + noise_variance)

    def leave_one_out(self) -> tuple[Floats, Floats]:
        """The same for each training row, given the other rows (5.12)."""
        variance = 1 / self.K_inverse.diagonal()
        return self.y - self.alpha * variance, np.sqrt(variance)


def fit_process(X: Floats, y: Floats, is_response_surface: bool = False) -> GaussianProcess:
    """Fit a process whose noise is the same everywhere."""
    basis = make_basis(X.shape[1], is_response_surface)
    prior = make_hyperprior(basis, noisy_inputs=np.zeros(X.shape[1], bool))
    return _maximise_posterior(prior, X, y, start=prior.mean)


def refit_with_noise_slopes(process: GaussianProcess, noisy_inputs: np.ndarray) -> GaussianProcess:
    """Go on from a result of `fit_process`, with ln(noise variance) linear in these inputs."""
    prior = make_hyperprior(process.basis, noisy_inputs)
    start = np.concatenate([process.theta, np.zeros(noisy_inputs.sum())])
    return _maximise_posterior(prior, process.X, process.y, start)


def _maximise_posterior(prior: Hyperprior, X: Floats, y: Floats, start: Floats) -> GaussianProcess:
    """Find the most probable θ by L-BFGS-B, and condition on the data there."""
    Phi = prior.basis.at(X)
    theta = minimize(
        negative_log_posterior,
        start,
        args=(prior, X, y, Phi),
        jac=True,
        bounds=np.column_stack([prior.mean - SEARCH_BELOW, prior.mean + SEARCH_ABOVE]),
        options={"ftol": TOLERANCE},
    ).x

    hyper = prior.unpack(theta)
    correlation, _ = matern(X / hyper.lengths, X / hyper.lengths)
    K = _training_covariance(hyper, correlation, Phi, np.exp(hyper.log_noise_ratio(X)))
    K_inverse, alpha, loss = _solve(K, y)

    penalty, _ = prior.penalty(theta)
    constant = len(y) / 2 * np.log(2 * np.pi) + NOISE_SLOPE_PENALTY * len(hyper.noise_slopes)
    log_evidence = -(loss + penalty) - constant
    return GaussianProcess(X, y, prior.basis, Phi, theta, hyper, K_inverse, alpha, log_evidence)
