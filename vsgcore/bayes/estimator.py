"""The recommended model: networks and Gaussian processes, on the scales that the data support."""

import warnings
from collections.abc import Callable, Iterator
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from vsgcore.arrays import Floats, Ints
from vsgcore.base import Regressor, one_thread, snap
from vsgcore.bayes import doubt, evidence
from vsgcore.bayes.chains import Networks, run_chains
from vsgcore.bayes.process import Paths
from vsgcore.bayes.scales import Bounds, View, Warp, natural_bounds
from vsgcore.checks import check_choice, check_real, check_whole
from vsgcore.compiled.lanes import WIDTH
from vsgcore.wording import some

PROCESS_ODDS, FEW_INPUTS = 0.8, 15  # Gaussian processes per network, up to this many inputs
TRIM = 0.2  # of the samples at each end, left out of a prediction: a few extrapolate wildly
TAIL = 30  # degrees of freedom of a new measurement's noise
_ROWS = 512  # predicted at a time


class Member(NamedTuple):
    view: View
    warp: Warp
    functions: Networks | Paths
    errors: Floats  # (8, functions): draws of the noise, on the warp's scale


def centre(samples: Floats) -> Floats:
    """The prediction that samples, along the last axis, stand for."""
    middle = stats.trim_mean(samples, TRIM, axis=-1)
    return middle.clip(samples.min(axis=-1), samples.max(axis=-1))  # equal samples stay exact


def _shared_out(weights: Floats, count: int) -> Ints:
    """For each of `count` places, the candidate that gets it, in proportion to the weights."""
    return np.searchsorted(weights.cumsum().round(6), (np.arange(count) + 0.49) / count)


def _process_odds(n_seen: int, n_rows: int, n_inputs: int) -> float:
    """The processes count for less if they saw only some rows, and with many inputs.

    They measure distance along each input. Networks can find a direction that mixes many.
    """
    return PROCESS_ODDS * (min(n_seen / n_rows, 1) * min(FEW_INPUTS / n_inputs, 1)) ** 2


def _errors(noise: Floats, rng: np.random.Generator) -> Floats:
    """For each function, noise at four evenly spread quantiles and their mirror images."""
    levels = (rng.permutation(4 * len(noise)).reshape(4, -1) + 0.5) / (8 * len(noise))
    return stats.t.ppf(np.vstack([levels, 1 - levels]), TAIL) * noise


class BayesianEnsembleRegressor(Regressor):
    """A committee of sampled networks and Gaussian processes, with prediction intervals.

    Its members see the target on plain, square-root and logarithmic scales, and the inputs as given
    or as logarithms, in proportion to the evidence. A lone value that looks mistyped does not bend
    the whole fit, but near its setting the intervals allow for its being real.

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

    def __init__(
        self,
        n_hidden: int = 8,
        n_iterations: int = 120,
        n_steps: int = 70,
        *,
        bounds: Any = "auto",
        screen: bool = True,
        random_state: Any = None,
    ) -> None:
        self.n_hidden = n_hidden
        self.n_iterations = n_iterations
        self.n_steps = n_steps
        self.bounds = bounds
        self.screen = screen
        self.random_state = random_state

    @one_thread()
    def fit(self, X: ArrayLike, y: ArrayLike, keep: ArrayLike | None = None) -> Self:
        """Fit to rows X and targets y, in any units. Zero should mean none of the quantity.

        `keep` has True for each row that is real, however it looks.
        """
        inputs, target, rng = self._checked(X, y)
        name, is_real = getattr(y, "name", ""), self._real_rows(keep, len(target))
        self._bounds_of(target, name)  # refuses values outside bounds that were given
        rows = evidence.some_rows(target, rng)
        found, suspects = doubt.screened(
            inputs[rows], target[rows], lambda kept: self._bounds_of(kept, name), is_real[rows]
        )
        self.suspect_ = np.isin(np.arange(len(target)), rows[suspects])
        self.bounds_ = self._bounds_of(target[~self.suspect_], name)
        self._sample(inputs[~self.suspect_], target[~self.suspect_], found, len(rows), rng)
        self._ends = min(self.bounds_[0], target.min()), max(self.bounds_[1], target.max())
        seen = inputs[rows], target[rows]
        outputs = self._outputs(inputs[rows])
        means = self._means(outputs)
        noise = (self._measurements(outputs)[0] - means) * rng.choice([-1, 1], means.shape[1])
        self._bumps = doubt.bumps(*seen, means, noise, self.suspect_[rows], is_real[rows], rng)
        if suspects:
            places = some(np.flatnonzero(self.suspect_).tolist())
            warnings.warn(
                f"The target looks mistyped at index {places}, "
                "so it counts only near its own setting. If it is real, pass keep= to fit.",
                doubt.SuspectRowWarning,
                stacklevel=3,
            )
        return self

    def _real_rows(self, keep: ArrayLike | None, n_rows: int) -> np.ndarray:
        mask = np.zeros(n_rows, bool) if keep is None else np.asarray(keep)
        if mask.dtype != bool or mask.shape != (n_rows,):
            raise ValueError(f"keep must have True or False for each of the {n_rows} rows.")
        return mask | (not self.screen)

    def _sample(
        self,
        inputs: Floats,
        target: Floats,
        found: list[evidence.Candidate],
        n_seen: int,
        rng: np.random.Generator,
    ) -> None:
        weights = evidence.weights(found)
        self._members = self._networks(inputs, target, found, weights, rng)
        n_networks = sum(len(member.functions.noise) for member in self._members)
        n_pairs = round(n_networks * _process_odds(n_seen, *inputs.shape) / 2)
        for k, count in zip(*np.unique_counts(_shared_out(weights, n_pairs)), strict=True):
            paths = found[k].process.draw(count, rng)
            self._members.append(
                Member(found[k].view, found[k].warp, paths, _errors(paths.noise, rng))
            )
        self._describe(target, found, weights)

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
        is_pair = isinstance(self.bounds, tuple | list) and len(self.bounds) == 2
        if is_pair and all(end is None or isinstance(end, Real) for end in self.bounds):
            return
        if not (isinstance(self.bounds, str) and self.bounds == "auto"):
            raise ValueError(f"bounds must be 'auto' or (low, high); got {self.bounds!r}.")

    def _bounds_of(self, y: Floats, name: Any) -> Bounds:
        if isinstance(self.bounds, str):
            return natural_bounds(y, name)
        low = -np.inf if self.bounds[0] is None else float(self.bounds[0])
        high = np.inf if self.bounds[1] is None else float(self.bounds[1])
        if not low <= y.min() <= y.max() <= high:
            raise ValueError(
                f"bounds are {low:g} to {high:g}, but the values span {y.min():g} to {y.max():g}."
            )
        return low, high

    def _networks(
        self,
        X: Floats,
        y: Floats,
        found: list[evidence.Candidate],
        weights: Floats,
        rng: np.random.Generator,
    ) -> list[Member]:
        owners, members = _shared_out(weights, WIDTH), []
        inputs = snap(np.array([found[k].view.apply(X) for k in owners]))
        targets = snap(np.array([found[k].warp.apply(y) for k in owners]))
        sizes = self.n_hidden, self.n_iterations, int(self.n_steps)
        sampled, noise = run_chains(inputs, targets, *sizes, rng)
        for k in np.unique(owners):
            networks = Networks(
                np.concatenate(sampled[owners == k]).copy(), noise[owners == k].ravel()
            )
            members.append(
                Member(found[k].view, found[k].warp, networks, _errors(networks.noise, rng))
            )
        return members

    def _describe(self, y: Floats, found: list[evidence.Candidate], weights: Floats) -> None:
        self.scales_ = dict.fromkeys((candidate.warp.name for candidate in found), 0.0)
        for candidate, weight in zip(found, weights, strict=True):
            self.scales_[candidate.warp.name] += float(weight)
        self.warp_ = max((c.warp for c in found), key=lambda warp: self.scales_[warp.name])
        middle = np.median(y, keepdims=True)
        sizes = [m.functions.noise * np.exp(-m.warp.log_slope(middle)) for m in self._members]
        self.noise_ = float(np.median(np.concatenate(sizes))) if np.ptp(y) else 0.0

    def _parts(self, X: ArrayLike, values: Callable[[list[Floats]], Floats]) -> Iterator[Floats]:
        """`_means` or `_measurements` for some rows at a time, with the local corrections."""
        inputs = self._checked_inputs(X)
        for rows in np.split(inputs, range(_ROWS, len(inputs), _ROWS)):
            yield (values(self._outputs(rows)) + self._bumps.at(rows)).clip(*self._ends)

    def _outputs(self, X: Floats) -> list[Floats]:
        """Each member's functions, on its own scale."""
        return [member.functions.outputs(member.view.apply(X)) for member in self._members]

    def _means(self, outputs: list[Floats]) -> Floats:
        """On a curved scale noise moves the mean, so average a value above and a value below."""
        parts = []
        for member, z in zip(self._members, outputs, strict=True):
            both = member.warp.undo(
                np.array([z - member.functions.noise, z + member.functions.noise])
            )
            parts.append(both.clip(*self.bounds_).mean(axis=0))
        return np.hstack(parts)

    def _measurements(self, outputs: list[Floats]) -> Floats:
        pairs = zip(self._members, outputs, strict=True)
        parts = [member.warp.undo(z + member.errors[:, None]) for member, z in pairs]
        return np.concatenate(parts, axis=2).clip(*self.bounds_)
