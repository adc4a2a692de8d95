"""Which scales, and which kind of function, the data support."""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import special

from vsgcore.arrays import Floats, Ints
from vsgcore.bayes.process import Process
from vsgcore.bayes.scales import Bounds, View, Warp, input_views, target_warps
from vsgcore.scaling import quantize

MAX_ROWS = 300  # that a Gaussian process sees: its time grows with their cube
N_EXTREMES = 10  # at each end of a larger table's target, always among those
TEMPER = 0.15  # every scale is wrong in some way, so the evidence counts for less than it claims

MOST_FACTORS = 12  # with more inputs, an experiment's terms are too many to learn
MOST_LEVELS = 7  # of every input, in a table that looks planned
PLANNED, OBSERVED = (0.5, 0.3), (-1.3, 0.1)  # ln of an experiment's prior odds, and their temper
REPEATED = 0.4  # the share of rows that repeat a setting, in a table that shows its noise
MANY_ROWS = 60  # which can show it without
CURVED = 1.5  # ln of the odds against each curved scale in an experiment


class Candidate(NamedTuple):
    """A way to see the inputs and the target, and the Gaussian process that tested it."""

    view: View
    warp: Warp
    process: Process
    log_slope: float  # of the warp, summed over the rows

    @property
    def evidence(self) -> float:
        """ln p(y | X), for y in its own units."""
        return self.process.evidence + self.log_slope

    @property
    def is_experiment(self) -> bool:
        return self.process.terms.is_experiment

    def log_density(self, y: Floats, mean: Floats, sd: Floats) -> Floats:
        """Of y in its own units, given a prediction on this scale."""
        z = (self.warp.apply(y) - mean) / sd
        return -z * z / 2 - np.log(np.sqrt(2 * np.pi) * sd) + self.warp.log_slope(y)


def candidates(X: Floats, y: Floats, bounds: Bounds) -> list[Candidate]:
    found = []
    kinds = [False, True] if X.shape[1] <= MOST_FACTORS else [False]
    for warp, view, is_experiment in product(target_warps(y, bounds), input_views(X), kinds):
        process = Process(quantize(view.apply(X)), quantize(warp.apply(y)), is_experiment)
        found.append(Candidate(view, warp, process, warp.log_slope(y).sum()))
    return found


def likeliest(found: list[Candidate]) -> Candidate:
    return max(found, key=lambda candidate: candidate.evidence)


def allow_uneven_noise(found: list[Candidate]) -> None:
    """On the likeliest scale only, since on a wrong one the misfit would be taken for noise.

    Even there, only repeats or many rows tell the two apart. A curved scale makes the noise uneven
    by itself, so it takes repeats to show more.
    """
    _, warp, process, _ = likeliest(found)
    n_rows = len(process.X)
    has_repeats = n_rows - len(np.unique(process.X, axis=0)) >= REPEATED * n_rows
    if not (has_repeats or (warp.power == 1 and n_rows >= MANY_ROWS)):
        return
    for candidate in found:
        if candidate.warp is warp:
            candidate.process.allow_uneven_noise()


def weights(found: list[Candidate]) -> Floats:
    """The free processes share theirs widely. An experiment has one right scale, if any."""
    evidence = np.array([candidate.evidence for candidate in found])
    is_experiment = np.array([candidate.is_experiment for candidate in found])
    free = special.softmax(np.where(is_experiment, -np.inf, TEMPER * evidence))
    if not is_experiment.any():
        return free
    curves = np.array([(c.warp.power != 1) + bool(c.view.logged) for c in found])
    experiments = special.softmax(np.where(is_experiment, evidence - CURVED * curves, -np.inf))
    n_levels = max(len(np.unique(column)) for column in found[0].process.X.T)
    odds, temper = PLANNED if n_levels <= MOST_LEVELS else OBSERVED
    lead = evidence[is_experiment].max() - evidence[~is_experiment].max()
    share = special.expit(odds + temper * lead)
    return share * experiments + (1 - share) * free


def some_rows(y: Floats, rng: np.random.Generator) -> Ints:
    """All rows, or as many as a Gaussian process can take. Wrong values tend to be extreme."""
    order, priority = y.argsort(kind="stable"), rng.random(len(y))
    priority[np.r_[order[:N_EXTREMES], order[-N_EXTREMES:]]] = -1
    return np.sort(priority.argsort(kind="stable")[:MAX_ROWS])
