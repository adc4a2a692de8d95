"""The recommended model as a scikit-learn estimator: the steps of a fit, and its answers."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from vsgcore.arrays import Floats
from vsgcore.base import Regressor, Seed, make_rng, one_thread
from vsgcore.bayes.averaging import model_weights
from vsgcore.bayes.bounds import bounds_of
from vsgcore.bayes.candidates import Candidate, subsample
from vsgcore.bayes.corrections import fit_bumps
from vsgcore.bayes.heteroscedastic import with_heteroscedastic_noise
from vsgcore.bayes.members import Member, draw_members
from vsgcore.bayes.networks import ChainSettings
from vsgcore.bayes.outliers import SuspectRowWarning, fit_without_outliers
from vsgcore.checks import check_choice, check_real, check_whole
from vsgcore.wording import join_first_few

# The share of the samples at each end that a prediction leaves out, since a few extrapolate
# wildly. By trial.
TRIM = 0.2

BATCH_ROWS = 512  # predicted at a time, to limit memory. By judgement


def centre(samples: Floats) -> Floats:
    """The prediction that samples stand for: their trimmed mean along the last axis."""
    mean = stats.trim_mean(samples, TRIM, axis=-1)
    return mean.clip(samples.min(axis=-1), samples.max(axis=-1))  # equal samples stay exact


@dataclass(eq=False, repr=False)
class BayesianEnsembleRegressor(Regressor):
    """Bayesian model averaging over networks and Gaussian processes, with prediction intervals.

    Its members see the target on plain, square-root and logarithmic scales, and the inputs as
    given or as logarithms, in proportion to the evidence. Some of the processes have the quadratic
    terms of a designed experiment, and the noise may vary with the inputs.

    A lone value that looks mistyped does not bend the whole fit, but near its setting the
    intervals allow for its being real.

    Parameters
    ----------
    n_hidden : int, default=8
        The number of tanh units in each network.
    n_iterations : int, default=120
        The number of Hamiltonian Monte Carlo trajectories in each of eight chains. A third are
        warm-up, and half of the rest are kept. The number of sampled functions grows in proportion.
    n_steps : int, default=70
        The number of leapfrog steps in a trajectory.
    bounds : "auto" or tuple of (float or None, float or None), default="auto"
        The least and the greatest value that the target can take, with None for no limit. With
        "auto", a target that is never negative stays so, and one whose name says percent stays at
        most 100.
    screen : bool, default=True
        Whether to look for mistyped targets. False takes every row as real, however it looks;
        `fit(keep=)` does so for some.
    random_state : int, Generator, RandomState or None, default=None
        The seed. Pass an int for the same model from every fit.

    Attributes
    ----------
    bounds_ : tuple of (float, float)
        The bounds in force. An open end is infinite.
    suspect_ : ndarray of bool of shape (n_samples,)
        True for each training row that looks mistyped. `fit` warns of these.
    scales_ : dict of str to float
        The weight of each scale of the target that was tried: "plain", "square root",
        "logarithmic" or "logarithmic, from the top". The weights sum to 1.
    warp_ : Warp
        The transform of the target that has the most weight.
    noise_ : float
        The typical standard deviation of the measurement noise, in the target's units.
    n_features_in_ : int
        The number of inputs seen during `fit`.
    feature_names_in_ : ndarray of str of shape (n_features_in_,)
        The names of those inputs. Defined only if X had column names that are all strings.

    Examples
    --------
    >>> import numpy as np
    >>> from vsgcore import BayesianEnsembleRegressor
    >>> rng = np.random.default_rng(0)
    >>> X = rng.uniform(0, 1, size=(30, 2))
    >>> y = 10 + 4 * X[:, 0] + rng.normal(0, 0.1, size=30)
    >>> model = BayesianEnsembleRegressor(random_state=0).fit(X, y)
    >>> model.predict([[0.5, 0.5]]).round()
    array([12.])
    >>> low, high = model.predict_interval([[0.5, 0.5]], coverage=0.9)[0]
    >>> bool(11.5 < low < 12 < high < 12.5)
    True
    """

    n_hidden: int = 8
    n_iterations: int = 120
    n_steps: int = 70
    _: KW_ONLY
    bounds: Any = "auto"
    screen: bool = True
    random_state: Seed = None

    @one_thread()
    def fit(self, X: ArrayLike, y: ArrayLike, keep: ArrayLike | None = None) -> Self:
        """Draw functions from the posterior.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The inputs, in any units.
        y : array-like of shape (n_samples,)
            The target, in any units. Zero should mean none of the quantity.
        keep : array-like of bool of shape (n_samples,), default=None
            True for each row that is real, however it looks.

        Returns
        -------
        self : BayesianEnsembleRegressor
            The fitted model.
        """
        bounds_for = partial(bounds_of, self.bounds, name=getattr(y, "name", ""))
        self._check_settings()
        rng = make_rng(self.random_state)
        inputs, target = self._validate_training_data(X, y)
        known_real = self._known_real(keep, len(target))
        bounds_for(target)  # refuses values outside bounds that were given

        # 1. Fit a Gaussian process for each choice of scales, leaving out what looks mistyped.
        rows = subsample(target, rng)
        candidates, suspects = fit_without_outliers(
            inputs[rows], target[rows], bounds_for, known_real[rows]
        )
        self.suspect_ = np.isin(np.arange(len(target)), rows[suspects])
        clean_X = inputs[~self.suspect_]
        clean_y = target[~self.suspect_]
        self.bounds_ = bounds_for(clean_y)

        # 2. Let the noise vary with the inputs, if it clearly does.
        candidates = with_heteroscedastic_noise(candidates)

        # 3. Weigh the candidates by their evidence.
        weights = model_weights(candidates)
        self.scales_ = _weight_by_scale(candidates, weights)
        warps = [candidate.warp for candidate in candidates]
        self.warp_ = max(warps, key=lambda warp: self.scales_[warp.name])

        # 4. Draw functions in proportion to the weights.
        settings = ChainSettings(self.n_hidden, self.n_iterations, int(self.n_steps))
        self._members = draw_members(clean_X, clean_y, candidates, weights, settings, rng)
        self.noise_ = _typical_noise(self._members, clean_y)

        # 5. Correct them locally where they miss a measurement, even one beyond the bounds.
        samples = self._means(inputs[rows])
        # One draw of each function's noise. The first is always downwards, so give it a sign.
        noise = self._measurements(inputs[rows])[0] - samples
        noise *= rng.choice([-1, 1], samples.shape[1])
        self._bumps = fit_bumps(
            inputs[rows], target[rows], samples, noise, self.suspect_[rows], known_real[rows], rng
        )
        low, high = self.bounds_
        self._limits = (min(low, target.min()), max(high, target.max()))

        if suspects:
            places = join_first_few(np.flatnonzero(self.suspect_).tolist())
            warnings.warn(
                f"The target looks mistyped at index {places}, "
                "so it counts only near its own setting. If it is real, see `keep` and `screen`.",
                SuspectRowWarning,
                stacklevel=3,  # past the decorator
            )
        return self

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        """The prediction and, if asked, the standard deviation of a new measurement."""
        prediction = np.concatenate([centre(batch) for batch in self._batches(X, self._means)])
        if not return_std:
            return prediction
        unit = self.noise_ or 1  # so that no square overflows
        batches = self._batches(X, self._measurements)
        std = np.concatenate([(batch / unit).std(axis=(0, 2)) for batch in batches])
        return prediction, unit * std

    def predict_interval(self, X: ArrayLike, coverage: float = 0.9) -> Floats:
        """Bounds, shape (rows, 2), that should hold this share of new measurements."""
        check_real("coverage", coverage, 0.01, 0.999)
        levels = [(1 - coverage) / 2, (1 + coverage) / 2]
        batches = self._batches(X, self._measurements)
        return np.vstack([np.quantile(batch, levels, axis=(0, 2)).T for batch in batches])

    def predict_samples(self, X: ArrayLike) -> Floats:
        """Each sampled function's output, without noise: shape (rows, samples).

        A column is the same function in every call.
        """
        return np.vstack(list(self._batches(X, self._means)))

    def predict_measurements(self, X: ArrayLike) -> Floats:
        """What might be measured, with eight draws of noise: shape (rows, 8, samples)."""
        batches = list(self._batches(X, self._measurements))
        return np.concatenate(batches, axis=1).swapaxes(0, 1)

    def _check_settings(self) -> None:
        for name in ["n_hidden", "n_iterations", "n_steps"]:
            check_whole(name, getattr(self, name))
        check_choice("screen", self.screen, [True, False])

    def _known_real(self, keep: ArrayLike | None, n_rows: int) -> np.ndarray:
        """True for each row that the user vouches for."""
        mask = np.zeros(n_rows, bool) if keep is None else np.asarray(keep)
        if mask.dtype != bool or mask.shape != (n_rows,):
            raise ValueError(f"keep must have True or False for each of the {n_rows} rows.")
        return mask if self.screen else np.ones(n_rows, bool)

    def _batches(self, X: ArrayLike, evaluate: Callable[[Floats], Floats]) -> Iterator[Floats]:
        """`_means` or `_measurements` for some rows at a time, with the local corrections."""
        inputs = self._validate_inputs(X)
        for start in range(0, len(inputs), BATCH_ROWS):
            batch = inputs[start : start + BATCH_ROWS]
            corrected = evaluate(batch) + self._bumps.at(batch)
            yield corrected.clip(*self._limits)

    def _means(self, X: Floats) -> Floats:
        """The mean of y under each function: shape (rows, functions)."""
        sides = [member.either_side(X).clip(*self.bounds_) for member in self._members]
        return np.hstack([pair.mean(axis=0) for pair in sides])

    def _measurements(self, X: Floats) -> Floats:
        """Shape (8, rows, functions)."""
        measurements = np.dstack([member.measurements(X) for member in self._members])
        return measurements.clip(*self.bounds_)


def _weight_by_scale(candidates: list[Candidate], weights: Floats) -> dict[str, float]:
    """The total weight of each warp of the target, by name."""
    totals = {candidate.warp.name: 0.0 for candidate in candidates}
    for candidate, weight in zip(candidates, weights, strict=True):
        totals[candidate.warp.name] += float(weight)
    return totals


def _typical_noise(members: list[Member], y: Floats) -> float:
    """The functions' median standard deviation of noise, in y's units at the median of y."""
    if np.ptp(y) == 0:
        return 0.0
    median_y = np.median(y, keepdims=True)
    noise_sds = []
    for member in members:
        y_per_z = np.exp(-member.candidate.warp.log_jacobian(median_y))  # the delta method
        noise_sds.append(member.functions.noise_sd * y_per_z)
    return float(np.median(np.concatenate(noise_sds)))
