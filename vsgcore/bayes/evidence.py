"""Which scales the data support."""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import special

from vsgcore.arrays import Floats, Ints
from vsgcore.base import snap
from vsgcore.bayes.process import Process
from vsgcore.bayes.scales import Bounds, View, Warp, input_views, target_warps

MAX_ROWS = 300  # that a Gaussian process sees: its time grows with their cube
N_EXTREMES = 10  # at each end of a larger table's target, always among those
TEMPER = 0.15  # every scale is wrong in some way, so the evidence counts for less than it claims


class Candidate(NamedTuple):
    """A way to see the inputs and the target, and the Gaussian process that tested it."""

    view: View
    warp: Warp
    process: Process
    evidence: float  # ln p(y | X), for y in its own units

    def log_density(self, y: Floats, mean: Floats, sd: Floats) -> Floats:
        """Of y in its own units, given a prediction on this scale."""
        z = (self.warp.apply(y) - mean) / sd
        return -z * z / 2 - np.log(np.sqrt(2 * np.pi) * sd) + self.warp.log_slope(y)


def candidates(X: Floats, y: Floats, bounds: Bounds) -> list[Candidate]:
    found = []
    for warp, view in product(target_warps(y, bounds), input_views(X)):
        process = Process(snap(view.apply(X)), snap(warp.apply(y)))
        found.append(Candidate(view, warp, process, process.evidence + warp.log_slope(y).sum()))
    return found


def weights(found: list[Candidate]) -> Floats:
    return special.softmax([TEMPER * candidate.evidence for candidate in found])


def some_rows(y: Floats, rng: np.random.Generator) -> Ints:
    """All rows, or as many as a Gaussian process can take. Wrong values tend to be extreme."""
    order, priority = y.argsort(kind="stable"), rng.random(len(y))
    priority[np.r_[order[:N_EXTREMES], order[-N_EXTREMES:]]] = -1
    return np.sort(priority.argsort(kind="stable")[:MAX_ROWS])
