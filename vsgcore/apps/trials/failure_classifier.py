"""Where runs fail: a probit Gaussian process classifier, fitted by expectation propagation (EP).

Its prior expects a sharp and mostly flat boundary that few of the settings decide. The Laplace
approximation, which scikit-learn has, stays unsure even far inside such a boundary. The length
scales are not optimised: some are drawn at random, and the best of those are averaged.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special
from scipy.spatial.distance import cdist

from vsgcore.arrays import Floats

# The prior. `benchmarks.whole_projects` scores it, but no comparison of values is on record.
AMPLITUDE = 12  # of the latent function, against the probit's noise of 1: a sharp boundary
RBF_VARIANCE = 0.3  # of the kernel's curved part, beside its constant's 1
SCALE_NORM = 4  # the length of each vector of inverse length scales
CONCENTRATION = 0.5  # of the Dirichlet that shares it out; below 1, a few settings get most
# The effort. None was tuned.
N_KERNELS = 48  # that are drawn
N_KEPT = 8  # that predict
FEW_ROWS = 60  # with more rows, fewer kernels are drawn
MAX_ROWS = 400  # of more, a random sample is used
N_SWEEPS = 20
DAMPING = 0.6  # all sites are updated at once, which can oscillate without it


class Posterior(NamedTuple):
    """Under one kernel."""

    scales: Floats  # the inverse length scales
    inverse: Floats  # of the kernel matrix plus the sites' variances
    weights: Floats  # the latent mean is the kernel times these


def _kernel(A: Floats, B: Floats, scales: Floats) -> Floats:
    """Constant, plus linear, plus squared exponential."""
    A = A * scales
    B = B * scales
    rbf = np.exp(-cdist(A, B, "sqeuclidean") / 2)
    return AMPLITUDE**2 * (1 + A @ B.T + RBF_VARIANCE * rbf)


def _probit_probability(posterior: Posterior, training: Floats, X: Floats) -> Floats:
    cross = _kernel(X, training, posterior.scales)
    prior_variance = AMPLITUDE**2 * (1 + np.sum((X * posterior.scales) ** 2, axis=1) + RBF_VARIANCE)
    variance = prior_variance - np.sum(cross @ posterior.inverse * cross, axis=1)
    return special.ndtr(cross @ posterior.weights / np.sqrt(1 + variance.clip(0)))


@dataclass(frozen=True, eq=False)
class FailureClassifier:
    centre: Floats
    spans: Floats
    training: Floats  # the runs, less the centre and over the spans
    posteriors: list[Posterior]
    shares: Floats  # of each posterior in the average

    def success_probability(self, X: Floats) -> Floats:
        X = (X - self.centre) / self.spans
        each = [_probit_probability(own, self.training, X) for own in self.posteriors]
        return self.shares @ np.array(each)


def _expectation_propagation(K: Floats, signs: Floats) -> tuple[Floats, Floats, Floats]:
    """For a stack of kernel matrices: each one's inverse, weights and leave-one-out log score.

    Each run's likelihood is replaced by a Gaussian "site", held as its precision and as its
    precision times its mean.
    """
    precision = np.full(K.shape[:2], AMPLITUDE**-2.0)
    scaled_mean = np.zeros(K.shape[:2])
    for _ in range(N_SWEEPS):
        site_mean = scaled_mean / precision
        inverse = np.linalg.inv(K + np.eye(len(signs)) / precision[:, None])
        weights = np.einsum("kij,kj->ki", inverse, site_mean)

        # The cavity: the latent value at each run, predicted from the other sites.
        diagonal = np.einsum("kii->ki", inverse)
        mean = site_mean - weights / diagonal
        variance = (1 / diagonal - 1 / precision).clip(1e-6)

        # The first derivative of log Φ(z) in that mean, and the negative of the second.
        sd = np.sqrt(1 + variance)
        z = signs * mean / sd
        ratio = np.sqrt(2 / np.pi) / special.erfcx(-z.clip(max=20) / np.sqrt(2))  # φ(z) / Φ(z)
        slope = signs * ratio / sd
        curvature = ratio * (z + ratio) / sd**2

        # The sites that match the moments of the cavity times the likelihood.
        new_precision = (curvature / (1 - curvature * variance)).clip(1e-7)
        new_scaled_mean = new_precision * mean + slope * (1 + new_precision * variance)
        precision += DAMPING * (new_precision - precision)
        scaled_mean += DAMPING * (new_scaled_mean - scaled_mean)
    return inverse, weights, special.log_ndtr(z).sum(axis=1)


def _draw_scales(n_rows: int, n_inputs: int, rng: np.random.Generator) -> Floats:
    """A row of inverse length scales for each kernel. In the first, all inputs count alike."""
    count = int(np.clip(N_KERNELS * (FEW_ROWS / n_rows) ** 2, 2, N_KERNELS))
    scales = SCALE_NORM * np.sqrt(rng.dirichlet(np.full(n_inputs, CONCENTRATION), count))
    scales[0] = SCALE_NORM / np.sqrt(n_inputs)
    return scales


def fit_classifier(X: Floats, succeeded: np.ndarray, rng: np.random.Generator) -> FailureClassifier:
    """X holds the runs, on scales where each allowed range is 1 long."""
    used = rng.permutation(len(X))[:MAX_ROWS]
    centre = X.mean(axis=0)
    spans = np.ptp(X, axis=0).clip(1)  # more than 1 if the limits are narrower than the runs
    training = (X[used] - centre) / spans

    scales = _draw_scales(len(training), X.shape[1], rng)
    K = np.array([_kernel(training, training, own) for own in scales])
    inverse, weights, scores = _expectation_propagation(K, np.where(succeeded[used], 1.0, -1.0))
    best = np.argsort(-scores)[:N_KEPT]
    posteriors = [Posterior(scales[k], inverse[k], weights[k]) for k in best]
    return FailureClassifier(centre, spans, training, posteriors, special.softmax(scores[best]))
