"""The recommended model: networks and Gaussian processes, on the scales that the data support."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from vsgcore.arrays import Floats
from vsgcore.base import Regressor, one_thread
from vsgcore.bayes import doubt, evidence, members
from vsgcore.bayes.scales import bounds_of
from vsgcore.checks import check_choice, check_real, check_whole
from vsgcore.wording import join_first_few

TRIM = 0.2  # of the samples at each end, left out of a prediction: a few extrapolate wildly
_ROWS = 512  # predicted at a time


def centre(samples: Floats) -> Floats:
    """The prediction that samples, along the last axis, stand for."""
    middle = stats.trim_mean(samples, TRIM, axis=-1)
    return middle.clip(samples.min(axis=-1), samples.max(axis=-1))  # equal samples stay exact


@dataclass(eq=False, repr=False)
class BayesianEnsembleRegressor(Regressor):
    """A committee of sampled networks and Gaussian processes, with prediction intervals.

    Some of the processes have the terms of a designed experiment, and the noise may vary with the
    inputs. Its members see the target on plain, square-root and logarithmic scales, and the inputs
    as given or as logarithms, in proportion to the evidence.

    A lone value that looks mistyped does not bend the whole fit, but near its setting the
    intervals allow for its being real.

    Parameters
    ----------
    n_hidden : tanh units in each network.
    n_iterations : trajectories per chain. A third are warm-up; half of the rest are kept.
    n_steps : leapfrog steps in a trajectory.
    bounds : (low, high) for the target, either of which may be None. With "auto", a target that is
        never negative stays so, and one whose name says percent stays at most 100.
    screen : False takes every row as real, however it looks; `fit(keep=)` does so for some.
    random_state : seed.

    Attributes
    ----------
    bounds_ : the bounds in force.
    suspect_ : True for each training row that looks mistyped. `fit` warns of these.
    scales_ : the weight of each scale of the target, by name.
    noise_ : the typical scale of the measurement noise, in the target's units.
    """

    n_hidden: int = 8
    n_iterations: int = 120
    n_steps: int = 70
    _: KW_ONLY
    bounds: Any = "auto"
    screen: bool = True
    random_state: Any = None

    @one_thread()
    def fit(self, X: ArrayLike, y: ArrayLike, keep: ArrayLike | None = None) -> Self:
        """Fit to rows X and targets y, in any units. Zero should mean none of the quantity.

        `keep` has True for each row that is real, however it looks.
        """
        inputs, target, rng = self._checked(X, y)
        name, is_real = getattr(y, "name", ""), self._real_rows(keep, len(target))
        bounds_of(self.bounds, target, name)  # refuses values outside bounds that were given
        rows = evidence.some_rows(target, rng)
        found, suspects = doubt.screened(
            inputs[rows], target[rows], lambda y: bounds_of(self.bounds, y, name), is_real[rows]
        )
        self.suspect_ = np.isin(np.arange(len(target)), rows[suspects])
        self.bounds_ = bounds_of(self.bounds, target[~self.suspect_], name)
        evidence.allow_uneven_noise(found)
        weights = evidence.weights(found)
        sizes = (self.n_hidden, self.n_iterations, int(self.n_steps))
        kept = inputs[~self.suspect_], target[~self.suspect_]
        self._members = members.sampled(*kept, found, weights, sizes, rng)
        self._describe(kept[1], found, weights)
        self._ends = min(self.bounds_[0], target.min()), max(self.bounds_[1], target.max())
        seen, means = (inputs[rows], target[rows]), self._means(inputs[rows])
        noise = (self._measurements(inputs[rows])[0] - means) * rng.choice([-1, 1], means.shape[1])
        self._bumps = doubt.bumps(*seen, means, noise, self.suspect_[rows], is_real[rows], rng)
        if suspects:
            places = join_first_few(np.flatnonzero(self.suspect_).tolist())
            warnings.warn(
                f"The target looks mistyped at index {places}, "
                "so it counts only near its own setting. If it is real, see `keep` and `screen`.",
                doubt.SuspectRowWarning,
                stacklevel=3,
            )
        return self

    def _real_rows(self, keep: ArrayLike | None, n_rows: int) -> np.ndarray:
        mask = np.zeros(n_rows, bool) if keep is None else np.asarray(keep)
        if mask.dtype != bool or mask.shape != (n_rows,):
            raise ValueError(f"keep must have True or False for each of the {n_rows} rows.")
        return mask | (not self.screen)

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        """The prediction and, if asked, the standard deviation of a new measurement."""
        prediction = np.concatenate([centre(part) for part in self._parts(X, self._means)])
        if not return_std:
            return prediction
        unit = self.noise_ or 1  # so that no square overflows
        spreads = [(part / unit).std(axis=(0, 2)) for part in self._parts(X, self._measurements)]
        return prediction, unit * np.concatenate(spreads)

    def predict_interval(self, X: ArrayLike, coverage: float = 0.9) -> Floats:
        """Bounds, shape (rows, 2), that should hold this share of new measurements."""
        check_real("coverage", coverage, 0.01, 0.999)
        ends = [(1 - coverage) / 2, (1 + coverage) / 2]
        parts = self._parts(X, self._measurements)
        return np.vstack([np.quantile(part, ends, axis=(0, 2)).T for part in parts])

    def predict_samples(self, X: ArrayLike) -> Floats:
        """Each sampled function's output, without noise: shape (rows, samples).

        A column is the same function in every call.
        """
        return np.vstack(list(self._parts(X, self._means)))

    def predict_measurements(self, X: ArrayLike) -> Floats:
        """What might be measured, noise included: shape (rows, 8, samples)."""
        return np.hstack(list(self._parts(X, self._measurements))).swapaxes(0, 1)

    def _check_settings(self) -> None:
        for name in ["n_hidden", "n_iterations", "n_steps"]:
            check_whole(name, getattr(self, name))
        check_choice("screen", self.screen, [True, False])

    def _describe(self, y: Floats, found: list[evidence.Candidate], weights: Floats) -> None:
        self.scales_ = dict.fromkeys((candidate.warp.name for candidate in found), 0.0)
        for candidate, weight in zip(found, weights, strict=True):
            self.scales_[candidate.warp.name] += float(weight)
        self.warp_ = max((c.warp for c in found), key=lambda warp: self.scales_[warp.name])
        middle = np.median(y, keepdims=True)
        sizes = [
            m.functions.noise * np.exp(-m.scales.warp.log_slope(middle)) for m in self._members
        ]
        self.noise_ = float(np.median(np.concatenate(sizes))) if np.ptp(y) else 0.0

    def _parts(self, X: ArrayLike, values: Callable[[Floats], Floats]) -> Iterator[Floats]:
        """`_means` or `_measurements` for some rows at a time, with the local corrections."""
        inputs = self._validate_inputs(X)
        for rows in np.split(inputs, range(_ROWS, len(inputs), _ROWS)):
            yield (values(rows) + self._bumps.at(rows)).clip(*self._ends)

    def _means(self, X: Floats) -> Floats:
        return np.hstack([m.means(X).clip(*self.bounds_).mean(axis=0) for m in self._members])

    def _measurements(self, X: Floats) -> Floats:
        return np.dstack([m.measurements(X) for m in self._members]).clip(*self.bounds_)
