"""Where trials go wrong: a probit Gaussian process, fitted by expectation propagation.

Its prior expects a sharp and mostly flat boundary that few of the settings decide. The Laplace
approximation, which scikit-learn has, stays unsure even far inside such a boundary.
"""

import numpy as np
from scipy import special
from scipy.spatial.distance import cdist

from vsgcore.arrays import Floats

N_KERNELS, N_KEPT = 48, 8  # guesses at which settings matter; the best of them, which predict
MAX_ROWS, FEW_ROWS = 400, 60  # that are used; beyond the second, there are fewer guesses
SHARPNESS = 12  # the scale of the hidden function, against noise of 1
CURVED = 0.3  # the variance of its curved part, beside a constant's 1
N_SWEEPS, DAMPING = 20, 0.6


def _kernel(A: Floats, B: Floats, scales: Floats) -> Floats:
    A, B = A * scales, B * scales
    return SHARPNESS**2 * (1 + A @ B.T + CURVED * np.exp(-cdist(A, B, "sqeuclidean") / 2))


def _propagated(K: Floats, signs: Floats) -> tuple[Floats, Floats, Floats]:
    """For each kernel: the inverse covariance, the weights, and the leave-one-out log score."""
    precision, shift = np.full(K.shape[:2], SHARPNESS**-2.0), np.zeros(K.shape[:2])
    for _ in range(N_SWEEPS):
        inverse = np.linalg.inv(K + np.eye(len(signs)) / precision[:, None])
        weights = np.einsum("kij,kj->ki", inverse, shift / precision)
        own = np.einsum("kii->ki", inverse)
        mean, variance = shift / precision - weights / own, (1 / own - 1 / precision).clip(1e-6)
        spread = np.sqrt(1 + variance)
        z = signs * mean / spread
        ratio = np.sqrt(2 / np.pi) / special.erfcx(-z.clip(max=20) / np.sqrt(2))
        slope, bend = signs * ratio / spread, ratio * (z + ratio) / spread**2
        wanted = (bend / (1 - bend * variance)).clip(1e-7)
        precision += DAMPING * (wanted - precision)
        shift += DAMPING * (wanted * mean + slope * (1 + wanted * variance) - shift)
    return inverse, weights, special.log_ndtr(z).sum(axis=1)


class Hazard:
    """Learns from rows X, with inputs scaled by their ranges, and whether each one went well."""

    def __init__(self, X: Floats, went_well: np.ndarray, rng: np.random.Generator) -> None:
        used = rng.permutation(len(X))[:MAX_ROWS]
        self._middle, self._spans = X.mean(axis=0), np.ptp(X, axis=0).clip(1)
        self._X = (X[used] - self._middle) / self._spans
        count = int(np.clip(N_KERNELS * (FEW_ROWS / len(used)) ** 2, 2, N_KERNELS))
        scales = 4 * np.sqrt(rng.dirichlet(np.full(X.shape[1], 0.5), count))
        scales[0] = 4 / np.sqrt(X.shape[1])
        K = np.array([_kernel(self._X, self._X, own) for own in scales])
        inverse, weights, score = _propagated(K, np.where(went_well[used], 1.0, -1.0))
        best = np.argsort(-score)[:N_KEPT]
        self._shares = special.softmax(score[best])
        self._fits = list(zip(scales[best], inverse[best], weights[best], strict=True))

    def chance(self, X: Floats) -> Floats:
        """That a trial at each row goes well."""
        X, chances = (X - self._middle) / self._spans, []
        for scales, inverse, weights in self._fits:
            across = _kernel(X, self._X, scales)
            prior = SHARPNESS**2 * (1 + np.sum((X * scales) ** 2, axis=1) + CURVED)
            variance = (prior - np.sum(across @ inverse * across, axis=1)).clip(0)
            chances.append(special.ndtr(across @ weights / np.sqrt(1 + variance)))
        return self._shares @ np.array(chances)
