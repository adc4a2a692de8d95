"""Which scales the data support, and which rows they cast doubt on."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import special, stats

from vsgcore.arrays import Floats, Ints
from vsgcore.base import snap
from vsgcore.bayes.process import Process
from vsgcore.bayes.scales import Bounds, View, Warp, input_views, target_warps

MAX_ROWS = 300  # that a Gaussian process sees: its time grows with their cube
N_EXTREMES = 10  # at each end of a larger table's target, always among those
TEMPER = 0.15  # every scale is wrong in some way, so the evidence counts for less than it claims

SLIPS = np.array([10, 0.1, 100, 0.01, 1000, 0.001, -1])  # what a slip of the hand multiplies by
SLIP_CHANCES = np.array([5e-3, 2e-3, 5e-4, 2e-4, 5e-4, 2e-4, 1e-4])  # for each row
BLUNDER_CHANCE = 1e-5  # of a value that has nothing to do with the truth
WORTH_A_TRY = 0.01  # odds of a mistake, by a model that the mistake itself has misled
MOST_SUSPECT = 0.12  # share of the rows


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

    def as_mistakes(self, y: Floats, mean: Floats, sd: Floats, others: Floats) -> Floats:
        """ln p(each value, and that it is a mistake)."""
        slipped = self.log_density(y / SLIPS[:, None], mean, sd).T + np.log(
            SLIP_CHANCES / abs(SLIPS)
        )
        anything = stats.cauchy.logpdf(y, np.median(others), np.ptp(others))
        return special.logsumexp(np.c_[slipped, anything + np.log(BLUNDER_CHANCE)], axis=1)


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


def screened(
    X: Floats, y: Floats, bounds_of: Callable[[Floats], Bounds], screen: bool = True
) -> tuple[list[Candidate], list[int]]:
    """The candidates fitted without the suspect rows, and those rows.

    The likeliest mistakes are set aside one by one. They are suspect if the data are more
    probable with them as mistakes than with them as measurements, on whichever scale suits best.
    """
    found, aside, kept = candidates(X, y, bounds_of(y)), list[int](), np.arange(len(y))
    best = max(found, key=lambda candidate: candidate.evidence)
    answer, to_beat = (found, list[int]()), best.evidence
    while screen and len(aside) < round(MOST_SUSPECT * len(y)) and len(np.unique(y[kept])) > 3:
        guess = y[kept], *best.process.left_out()
        odds = best.as_mistakes(*guess, y[kept]) - best.log_density(*guess)
        if odds.max() < np.log(WORTH_A_TRY):
            break
        aside, kept = [*aside, kept[odds.argmax()]], np.delete(kept, odds.argmax())
        found = candidates(X[kept], y[kept], bounds_of(y[kept]))
        best = max(found, key=lambda candidate: candidate.evidence)
        prediction = best.process.predict(best.view.apply(X[aside]))
        total = best.evidence + best.as_mistakes(y[aside], *prediction, y[kept]).sum()
        if total > to_beat:
            answer, to_beat = (found, aside), total
        elif total < to_beat + np.log(WORTH_A_TRY) or len(aside) > len(answer[1]) + 1:
            break  # one try in vain is allowed, since one suspect can hide another
    return answer
