"""The recommended model: networks and Gaussian processes, on the scales that the data support."""

from collections.abc import Iterator
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from vsgcore.arrays import Floats, Ints
from vsgcore.base import Regressor, one_thread, snap
from vsgcore.bayes import evidence
from vsgcore.bayes.chains import Networks, run_chains
from vsgcore.bayes.posterior import TAIL
from vsgcore.bayes.process import Paths
from vsgcore.bayes.scales import Bounds, View, Warp, natural_bounds
from vsgcore.checks import check_choice, check_real, check_whole
from vsgcore.compiled.lanes import WIDTH

PROCESS_ODDS, FEW_INPUTS = 0.8, 15  # Gaussian processes per network, up to this many inputs
TRIM = 0.2  # of the samples at each end, left out of a prediction: a few extrapolate wildly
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
    or as logarithms, in proportion to the evidence. Rows that look mistyped are left out.

    Parameters
    ----------
    n_hidden : tanh units in each network.
    n_iterations : trajectories per chain. A third are warm-up; half of the rest are kept.
    n_steps : leapfrog steps in a trajectory.
    bounds : (low, high) for the target, either of which may be None. With "auto", a target that is
        never negative stays so, and a percentage stays at most 100.
    screen : False keeps every row, however it looks.
    random_state : seed.

    Attributes
    ----------
    bounds_ : the bounds in force.
    suspect_ : True for each training row that was left out.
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
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to rows X and targets y, in any units. Zero should mean none of the quantity."""
        inputs, target, rng = self._checked(X, y)
        name = getattr(y, "name", "")
        self._bounds_of(target, name)  # refuses values outside bounds that were given
        rows = evidence.some_rows(target, rng)
        found, suspects = evidence.screened(
            inputs[rows], target[rows], lambda kept: self._bounds_of(kept, name), self.screen
        )
        self.suspect_ = np.isin(np.arange(len(target)), rows[suspects])
        inputs, target = inputs[~self.suspect_], target[~self.suspect_]
        self.bounds_, weights = self._bounds_of(target, name), evidence.weights(found)
        self._members = self._networks(inputs, target, found, weights, rng)
        n_networks = sum(len(member.functions.noise) for member in self._members)
        n_pairs = round(n_networks * _process_odds(len(rows), *inputs.shape) / 2)
        for k, count in zip(*np.unique_counts(_shared_out(weights, n_pairs)), strict=True):
            paths = found[k].process.draw(count, rng)
            self._members.append(
                Member(found[k].view, found[k].warp, paths, _errors(paths.noise, rng))
            )
        self._describe(target, found, weights)
        return self

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        """The prediction and, if asked, the standard deviation of a new measurement."""
        prediction = np.concatenate([centre(self._means(part)) for part in self._outputs(X)])
        if not return_std:
            return prediction
        unit = self.noise_ or 1  # so that no square overflows
        spreads = [(self._measurements(part) / unit).std(axis=(1, 2)) for part in self._outputs(X)]
        return prediction, unit * np.concatenate(spreads)

    def predict_interval(self, X: ArrayLike, coverage: float = 0.9) -> Floats:
        """Bounds, shape (rows, 2), that should hold this share of new measurements."""
        check_real("coverage", coverage, 0.01, 0.999)
        ends = [(1 - coverage) / 2, (1 + coverage) / 2]
        parts = map(self._measurements, self._outputs(X))
        return np.vstack([np.quantile(part, ends, axis=(1, 2)).T for part in parts])

    def predict_samples(self, X: ArrayLike) -> Floats:
        """Each sampled function's output, without noise: shape (rows, samples).

        A column is the same function in every call.
        """
        return np.vstack([self._means(part) for part in self._outputs(X)])

    def predict_measurements(self, X: ArrayLike) -> Floats:
        """What might be measured, noise included: shape (rows, 8, samples)."""
        return np.vstack([self._measurements(part) for part in self._outputs(X)])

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

    def _outputs(self, X: ArrayLike) -> Iterator[list[Floats]]:
        """For some rows at a time: each member's functions, on its own scale."""
        inputs = self._checked_inputs(X)
        for start in range(0, len(inputs), _ROWS):
            rows = inputs[start : start + _ROWS]
            yield [member.functions.outputs(member.view.apply(rows)) for member in self._members]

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
        parts = [member.warp.undo(z[:, None] + member.errors) for member, z in pairs]
        return np.concatenate(parts, axis=2).clip(*self.bounds_)
