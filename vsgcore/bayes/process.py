"""A Gaussian process for standardised data, and whole functions drawn from it.

With u = x / lengths, its covariance is a·Matérn-5/2(|u - u'|) + b·(1 + c·u·u') + noise. A report
fits hundreds, so the gradient is worked out here: scikit-learn's takes many times as long.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from vsgcore.arrays import Floats

# Log-normal priors: the typical value, and the spread of its logarithm.
LENGTH, LENGTH_SPREAD = 3.0, 0.9  # times √inputs
VARIANCES, VARIANCE_SPREADS = [1.0, 1.0, 0.07], [1.5, 2.0, 1.8]  # smooth, linear, noise
LINEAR = LENGTH**2  # c: at typical lengths, u·u' is then the mean product of the inputs
JITTER = 1e-7
N_WAVES = 256  # random cosines that stand for the smooth part of a drawn function


def _parts(U: Floats, V: Floats) -> tuple[Floats, Floats, Floats]:
    """The smooth kernel, its slope in the squared distance, and the linear kernel."""
    r = np.sqrt(5 * cdist(U, V, "sqeuclidean"))
    decay = np.exp(-r)
    return (1 + r + r * r / 3) * decay, -5 / 6 * (1 + r) * decay, 1 + LINEAR * U @ V.T


class Process:
    """Fitted at the most probable hyperparameters. `evidence` is their log posterior."""

    def __init__(self, X: Floats, y: Floats) -> None:
        d = X.shape[1]
        self.X, self.y = X, y
        self._typical = np.log(np.r_[np.full(d, LENGTH * d**0.5), VARIANCES])
        self._spread = np.r_[np.full(d, LENGTH_SPREAD), VARIANCE_SPREADS]
        limits = np.c_[self._typical - 12, self._typical + 9]
        best = minimize(self.loss, self._typical, jac=True, bounds=limits, options={"ftol": 1e-4})
        self.evidence = -self.loss(best.x)[0] - len(y) / 2 * np.log(2 * np.pi)

    def loss(self, logs: Floats) -> tuple[float, Floats]:
        """Adopt these log hyperparameters. Returns -ln posterior + constant, and its gradient."""
        self.lengths, (self.smooth, self.linear, noise) = np.exp(logs[:-3]), np.exp(logs[-3:])
        self.noise, U = noise + JITTER, self.X / self.lengths
        smooth, slope, linear = _parts(U, U)
        K = self.smooth * smooth + self.linear * linear + self.noise * np.eye(len(U))
        factor, failed = lapack.dpotrf(K, lower=True)
        if failed:
            return 1e10, 0 * logs
        lower = lapack.dpotri(factor, lower=True)[0]
        self.inverse = lower + np.tril(lower, -1).T
        self.alpha = self.inverse @ self.y
        Q = (self.inverse - np.outer(self.alpha, self.alpha)) / 2  # ∂loss/∂K
        W = self.smooth * Q * slope
        by_length = (4 * W - 2 * self.linear * LINEAR * Q) @ U - 4 * W.sum(axis=1)[:, None] * U
        by_variance = self.smooth * np.vdot(Q, smooth), self.linear * np.vdot(Q, linear)
        gradient = np.r_[(by_length * U).sum(axis=0), by_variance, noise * Q.trace()]
        z = (logs - self._typical) / self._spread
        value = self.y @ self.alpha / 2 + np.log(factor.diagonal()).sum() + z @ z / 2
        return value, gradient + z / self._spread

    def covariance(self, X: Floats) -> Floats:
        """Between these rows and the training rows."""
        smooth, _, linear = _parts(X / self.lengths, self.X / self.lengths)
        return self.smooth * smooth + self.linear * linear

    def predict(self, X: Floats) -> tuple[Floats, Floats]:
        """The mean and the standard deviation of a new measurement."""
        K, U = self.covariance(X), X / self.lengths
        prior = self.smooth + self.linear * (1 + LINEAR * (U * U).sum(axis=1))
        doubt = prior - (K @ self.inverse * K).sum(axis=1)
        return K @ self.alpha, np.sqrt(doubt.clip(0) + self.noise)

    def left_out(self) -> tuple[Floats, Floats]:
        """The same for each training row, from the other rows."""
        variance = 1 / self.inverse.diagonal()
        return self.y - self.alpha * variance, np.sqrt(variance)

    def draw(self, n_pairs: int, rng: np.random.Generator) -> "Paths":
        """Functions from the posterior, in pairs mirrored about its mean.

        Each is a function from the prior, corrected to pass through the data (Matheron's rule).
        Their sizes vary, since the variances were estimated from few rows.
        """
        n, d = self.X.shape
        waves = rng.standard_normal((d, N_WAVES)) / np.sqrt(rng.chisquare(5, N_WAVES) / 5)
        size = np.tile(np.sqrt((n / 2 + 2) / rng.chisquare(n / 2 + 2, n_pairs)), 2)
        normal = rng.standard_normal((N_WAVES + 1 + d + n, n_pairs))
        weights, errors = np.split(size * np.hstack([normal, -normal]), [-n])
        paths = Paths(self, waves, rng.uniform(0, 2 * np.pi, N_WAVES), weights, errors, size)
        missed = self.y[:, None] - paths.prior(self.X) - self.noise**0.5 * errors
        return paths._replace(correction=self.inverse @ missed, noise=size * self.noise**0.5)


class Paths(NamedTuple):
    process: Process
    waves: Floats
    phases: Floats
    weights: Floats
    correction: Floats
    noise: Floats  # the standard deviation of a measurement, for each function

    def prior(self, X: Floats) -> Floats:
        U, smooth, linear = X / self.process.lengths, self.process.smooth, self.process.linear
        cosines = np.sqrt(2 * smooth / N_WAVES) * np.cos(U @ self.waves + self.phases)
        return np.c_[cosines, linear**0.5 * np.c_[np.ones(len(U)), LINEAR**0.5 * U]] @ self.weights

    def outputs(self, X: Floats) -> Floats:
        return self.prior(X) + self.process.covariance(X) @ self.correction
