"""The recommended model: small networks drawn from their posterior."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from vsgcore.arrays import Floats
from vsgcore.base import Scale, ScaledRegressor, snap
from vsgcore.bayes.posterior import TAIL, sample_posterior
from vsgcore.checks import check_real, check_whole
from vsgcore.compiled.lanes import WIDTH
from vsgcore.networks import kernels
from vsgcore.networks.bagging import nguyen_widrow

START_ROWS = 2000  # the chains' starting fits use at most this many rows
TRIM = 0.2  # of the samples at each end, left out of a prediction: a few extrapolate wildly
_POWERS = np.linspace(-0.95, 2.95, 14)  # never 0 or 2, where the transform changes form
_ROWS = 1024  # predicted at a time


def yeo_johnson(Z: Floats, powers: Any) -> Floats:
    power = np.where(Z >= 0, powers, 2 - powers)
    return np.sign(Z) * np.expm1(power * np.log1p(abs(Z))) / power


def symmetrising_powers(Z: Floats) -> Floats:
    """For each column, the Yeo-Johnson power under which it looks most normal."""
    stretch = (np.sign(Z) * np.log1p(abs(Z))).mean(axis=0)
    fit = [(p - 1) * stretch - np.log(yeo_johnson(Z, p).var(axis=0) + 1e-12) / 2 for p in _POWERS]
    return _POWERS[np.argmax(np.round(fit, 6), axis=0)]


class BayesianEnsembleRegressor(ScaledRegressor):
    """Networks from eight chains of Hamiltonian Monte Carlo, with prediction intervals.

    The data decide how much each input matters and how large the noise is. Half of the chains see
    the inputs as given, and half see them with their skew removed.

    Parameters
    ----------
    n_hidden : tanh units in each network.
    n_iterations : trajectories per chain. A third are warm-up; half of the rest are kept.
    n_steps : leapfrog steps in a trajectory.
    random_state : seed.

    Attributes
    ----------
    noise_ : the scale of the measurement noise, in the target's units.
    """

    scaling = "standard"

    def __init__(
        self,
        n_hidden: int = 8,
        n_iterations: int = 120,
        n_steps: int = 70,
        *,
        random_state: Any = None,
    ) -> None:
        self.n_hidden = n_hidden
        self.n_iterations = n_iterations
        self.n_steps = n_steps
        self.random_state = random_state

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        """The prediction and, if asked, the standard deviation of a new measurement around it."""
        centre = super().predict(X)
        if not return_std:
            return centre
        doubt = np.concatenate([part.var(axis=1) for part in self._samples(self._scaled_inputs(X))])
        return centre, np.sqrt(doubt + self._noise_draws.var()) * self.y_scale_.spread

    def predict_interval(self, X: ArrayLike, coverage: float = 0.9) -> Floats:
        """Bounds, shape (rows, 2), that should hold this share of new measurements."""
        check_real("coverage", coverage, 0.01, 0.999)
        ends, bounds = [(1 - coverage) / 2, (1 + coverage) / 2], []
        for part in self._samples(self._scaled_inputs(X)):
            measurements = (part[:, None] + self._noise_draws).reshape(len(part), -1)
            bounds.append(np.quantile(measurements, ends, axis=1).T)
        return self.y_scale_.undo(np.vstack(bounds))

    def predict_samples(self, X: ArrayLike) -> Floats:
        """Each sampled network's output, without noise: shape (rows, samples)."""
        scaled = self._scaled_inputs(X)
        return self.y_scale_.undo(np.vstack(list(self._samples(scaled))))

    def _check_settings(self) -> None:
        for name in ["n_hidden", "n_iterations", "n_steps"]:
            check_whole(name, getattr(self, name))

    def _views(self, X: Floats) -> list[Floats]:
        return [X, self._unskewed_scale.apply(yeo_johnson(X, self._powers))]

    def _fit(self, X: Floats, y: Floats, rng: np.random.Generator) -> None:
        n, d = X.shape
        self._powers = symmetrising_powers(X)
        self._unskewed_scale = Scale.to_standard(yeo_johnson(X, self._powers))
        views, view_of = snap(np.array(self._views(X))), np.arange(WIDTH) % 2  # chains take turns
        start = nguyen_widrow(WIDTH, d, self.n_hidden, rng)
        start[:, :-1].reshape(WIDTH, -1, d + 2)[:, :, :d] *= 0.6 / np.sqrt(d)  # from ±1 to sd 1
        rows = rng.permutation(n)[:START_ROWS] + n * view_of[:, None]
        kernels.train(start, views.reshape(-1, d), np.r_[y, y], np.ones(2 * n), rows, 30, 0.002)
        inputs, targets = (
            views.transpose(1, 2, 0).take(view_of, axis=2),
            y[:, None].repeat(WIDTH, 1),
        )
        steps = self.n_iterations, int(self.n_steps)
        weights, noise = zip(
            *sample_posterior(start.T.copy(), inputs, targets, *steps, rng), strict=True
        )
        by_chain = np.transpose(weights, (2, 0, 1))
        self._weights = [np.concatenate(by_chain[view::2]).copy() for view in (0, 1)]
        scales = np.concatenate([np.transpose(noise)[view::2].ravel() for view in (0, 1)])
        # Each sample gets noise at four evenly spread quantiles and their mirror images.
        levels = (rng.permutation(4 * len(scales)).reshape(4, -1) + 0.5) / (8 * len(scales))
        self._noise_draws = stats.t.ppf(np.vstack([levels, 1 - levels]), TAIL) * scales
        self.noise_ = float(np.median(scales) * self.y_scale_.spread)

    def _samples(self, X: Floats) -> Iterator[Floats]:
        for start in range(0, len(X), _ROWS):
            views = self._views(X[start : start + _ROWS])
            yield np.hstack(list(map(kernels.outputs, self._weights, views)))

    def _predict(self, X: Floats) -> Floats:
        return np.concatenate([stats.trim_mean(part, TRIM, axis=1) for part in self._samples(X)])
