"""The models to average over: a Gaussian process of each kind, for each choice of scales."""

from itertools import product
from typing import NamedTuple

import numpy as np

from vsgcore.arrays import Floats, Ints
from vsgcore.bayes.bounds import Bounds
from vsgcore.bayes.gaussian_process import GaussianProcess, fit_process
from vsgcore.bayes.transforms import InputTransform, Warp, input_transforms, target_warps
from vsgcore.scaling import quantize

MAX_ROWS = 300  # that a Gaussian process sees: its time grows with their cube. By judgement
N_EXTREMES = 10  # rows at each end of the target's range that are always among those. By judgement

# With more inputs, a response surface has too many terms to learn. The limit is by judgement, and
# the response surfaces are ablated.
MAX_SURFACE_INPUTS = 12


class Candidate(NamedTuple):
    """Scales for the inputs and the target, and a Gaussian process fitted on them."""

    inputs: InputTransform
    warp: Warp
    process: GaussianProcess
    log_jacobian: float  # of the warp, summed over the rows

    @property
    def log_evidence(self) -> float:
        """ln p(y | X). The Jacobian puts it in y's own units, so that warps can be compared."""
        return self.process.log_evidence + self.log_jacobian

    @property
    def is_response_surface(self) -> bool:
        return self.process.basis.is_response_surface

    def log_density(self, y: Floats, mean: Floats, sd: Floats) -> Floats:
        """ln p(y) in y's own units, if warp(y) is normal with this mean and standard deviation."""
        z = (self.warp.apply(y) - mean) / sd
        log_normal = -z * z / 2 - np.log(np.sqrt(2 * np.pi) * sd)
        return log_normal + self.warp.log_jacobian(y)


def fit_candidates(X: Floats, y: Floats, bounds: Bounds) -> list[Candidate]:
    """One for each warp of the target, transform of the inputs, and kind of process."""
    kinds = [False, True] if X.shape[1] <= MAX_SURFACE_INPUTS else [False]
    choices = product(target_warps(y, bounds), input_transforms(X), kinds)
    candidates = []
    for warp, inputs, is_response_surface in choices:
        process = fit_process(
            quantize(inputs.apply(X)), quantize(warp.apply(y)), is_response_surface
        )
        candidates.append(Candidate(inputs, warp, process, warp.log_jacobian(y).sum()))
    return candidates


def likeliest(candidates: list[Candidate]) -> Candidate:
    return max(candidates, key=lambda candidate: candidate.log_evidence)


def subsample(y: Floats, rng: np.random.Generator) -> Ints:
    """The rows that the Gaussian processes see: all, or else the extremes and a random sample.

    Typos tend to be extreme, and only these rows are screened for them.
    """
    by_value = y.argsort(kind="stable")
    priority = rng.random(len(y))  # the lowest are taken
    priority[by_value[:N_EXTREMES]] = -1
    priority[by_value[-N_EXTREMES:]] = -1
    return np.sort(priority.argsort(kind="stable")[:MAX_ROWS])
