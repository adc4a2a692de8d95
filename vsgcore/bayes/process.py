"""A Gaussian process for standardised data, and whole functions drawn from it.

Its covariance is a·Matérn-5/2(|x - x'| / lengths) + Σ wᵢ·φᵢ(x)·φᵢ(x') + noise(x), over its terms φ.
An input with a long length has small terms too. A report fits hundreds, so the gradient is worked
out here: scikit-learn's takes many times as long.
"""

from typing import NamedTuple

import numpy as np
from scipy import stats
from scipy.linalg import lapack
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from vsgcore.arrays import Floats
from vsgcore.bayes.terms import Terms

LENGTH, LENGTH_SPREAD = 3.0, 0.9  # its log-normal prior: times √inputs; the logarithm's spread
FALSE_ALARM = 0.03  # the chance that even noise is taken for uneven
HINT = 1.0  # standard errors from which an input then has a say in it
SLOPE_SPREAD, SLOPE_COST = 1.5, 2.0  # the prior of ln noise per unit of it; ln of the odds against
JITTER = 1e-7
N_WAVES = 256  # random cosines that stand for the smooth part of a drawn function


def _matern(U: Floats, V: Floats) -> tuple[Floats, Floats]:
    """The kernel, and its slope in the squared distance."""
    r = np.sqrt(5 * cdist(U, V, "sqeuclidean"))
    decay = np.exp(-r)
    return (1 + r + r * r / 3) * decay, -5 / 6 * (1 + r) * decay


class Process:
    """Fitted at the most probable hyperparameters. `evidence` is their log posterior."""

    def __init__(self, X: Floats, y: Floats, is_experiment: bool = False) -> None:
        self.X, self.y, self.terms = X, y, Terms(X.shape[1], is_experiment)
        self._basis, self.noisy = self.terms.at(X), np.zeros(X.shape[1], bool)
        self._even = self._fit(np.empty(0))

    def allow_uneven_noise(self) -> None:
        """Make ln(noise) linear in those inputs along which the rows' errors clearly grow."""
        errors = abs(self.alpha) / np.sqrt(self.inverse.diagonal())  # of each row, left out
        places = (stats.rankdata(errors.round(6)) - 0.5) / len(errors)  # so no one row decides
        excess = stats.norm.ppf(places)
        slopes, _, rank, _ = np.linalg.lstsq(self.X, excess, rcond=1e-3)
        if np.sum((self.X @ slopes) ** 2) > stats.chi2.isf(FALSE_ALARM, rank):
            self.noisy = abs(excess @ self.X) > HINT * np.sqrt(len(self.y))
            self._fit(self._even)

    def _fit(self, start: Floats) -> Floats:
        d, n_slopes = self.X.shape[1], self.noisy.sum()
        variances, spreads = np.transpose(list(self.terms.priors.values()))
        self._typical = np.r_[np.zeros(d), np.log(variances), np.zeros(n_slopes)]
        self._spread = np.r_[np.full(d, LENGTH_SPREAD), spreads, np.full(n_slopes, SLOPE_SPREAD)]
        start = np.r_[start, self._typical[len(start) :]]
        limits = np.c_[self._typical - 12, self._typical + 9]
        best = minimize(self.loss, start, jac=True, bounds=limits, options={"ftol": 1e-4})
        constant = len(self.y) / 2 * np.log(2 * np.pi) + SLOPE_COST * n_slopes
        self.evidence = -self.loss(best.x)[0] - constant
        return best.x

    def loss(self, logs: Floats) -> tuple[float, Floats]:
        """Adopt these log hyperparameters. Returns -ln posterior + constant, and its gradient."""
        d, terms = self.X.shape[1], self.terms
        stretch, sizes = logs[:d], np.exp(logs[d : d + len(terms.priors)])
        self.lengths, self.slopes = LENGTH * d**0.5 * np.exp(stretch), logs[d + len(sizes) :]
        self.smooth, self.noise = sizes[0], sizes[1] + JITTER
        self.variances = sizes[terms.kinds] * terms.shares * np.exp(-2 * terms.owners @ stretch)
        U, levels = self.X / self.lengths, self.X[:, self.noisy]
        (smooth, slope), unevenness = _matern(U, U), np.exp(levels @ self.slopes)
        K = self.smooth * smooth + self._basis * self.variances @ self._basis.T
        K.flat[:: len(K) + 1] += self.noise * unevenness
        factor, failed = lapack.dpotrf(K, lower=True)
        if failed:
            return 1e10, 0 * logs
        lower = lapack.dpotri(factor, lower=True)[0]
        self.inverse = lower + np.tril(lower, -1).T
        self.alpha = self.inverse @ self.y
        Q = (self.inverse - np.outer(self.alpha, self.alpha)) / 2  # ∂loss/∂K
        W = self.smooth * Q * slope
        by_term = self.variances * (Q @ self._basis * self._basis).sum(axis=0)
        by_row = Q.diagonal() * unevenness
        by_stretch = 4 * ((W @ U - W.sum(axis=1)[:, None] * U) * U).sum(axis=0)
        by_size = np.bincount(terms.kinds, by_term, len(sizes))
        by_size[:2] = self.smooth * np.vdot(Q, smooth), sizes[1] * by_row.sum()
        by_slope = self.noise * by_row @ levels
        gradient = np.concatenate([by_stretch - 2 * by_term @ terms.owners, by_size, by_slope])
        z = (logs - self._typical) / self._spread
        value = self.y @ self.alpha / 2 + np.log(factor.diagonal()).sum() + z @ z / 2
        return value, gradient + z / self._spread

    def scatter(self, X: Floats) -> Floats:
        """The noise's standard deviation at each row, over that in the middle. It levels off."""
        levels = X.clip(self.X.min(axis=0), self.X.max(axis=0))[:, self.noisy]
        return np.exp(levels @ self.slopes / 2)

    def covariance(self, X: Floats) -> Floats:
        """Between these rows and the training rows."""
        smooth, _ = _matern(X / self.lengths, self.X / self.lengths)
        return self.smooth * smooth + self.terms.at(X) * self.variances @ self._basis.T

    def predict(self, X: Floats) -> tuple[Floats, Floats]:
        """The mean and the standard deviation of a new measurement."""
        K, prior = self.covariance(X), self.smooth + self.terms.at(X) ** 2 @ self.variances
        doubt = prior - (K @ self.inverse * K).sum(axis=1)
        return K @ self.alpha, np.sqrt(doubt.clip(0) + self.noise * self.scatter(X) ** 2)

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
        normal = rng.standard_normal((N_WAVES + len(self.variances) + n, n_pairs))
        weights, errors = np.split(size * np.hstack([normal, -normal]), [-n])
        paths = Paths(self, waves, rng.uniform(0, 2 * np.pi, N_WAVES), weights, errors, size)
        errors = self.noise**0.5 * self.scatter(self.X)[:, None] * errors
        missed = self.y[:, None] - paths.prior(self.X) - errors
        return paths._replace(correction=self.inverse @ missed, noise=size * self.noise**0.5)


class Paths(NamedTuple):
    process: Process
    waves: Floats
    phases: Floats
    weights: Floats
    correction: Floats
    noise: Floats  # the standard deviation of a measurement in the middle, for each function

    def prior(self, X: Floats) -> Floats:
        process = self.process
        angles = X / process.lengths @ self.waves + self.phases
        cosines = np.sqrt(2 * process.smooth / N_WAVES) * np.cos(angles)
        return np.c_[cosines, process.terms.at(X) * np.sqrt(process.variances)] @ self.weights

    def outputs(self, X: Floats) -> Floats:
        return self.prior(X) + self.process.covariance(X) @ self.correction
