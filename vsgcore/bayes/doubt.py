"""Rows that the smooth model doubts: kept from bending the whole fit, but never overruled."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special, stats
from scipy.spatial.distance import cdist

from vsgcore.arrays import Floats
from vsgcore.bayes.evidence import Candidate, candidates, likeliest
from vsgcore.bayes.scales import Bounds
from vsgcore.scaling import Scale

SLIPS = np.array([10, 0.1, 100, 0.01, 1000, 0.001, -1])  # what a slip of the hand multiplies by
SLIP_CHANCES = np.array([5e-3, 2e-3, 5e-4, 2e-4, 5e-4, 2e-4, 1e-4])  # for each row
BLUNDER_CHANCE = 1e-5  # of a value that has nothing to do with the truth
WORTH_A_TRY = 0.001  # odds of a mistake, by a model that the mistake itself has misled
MOST_SUSPECT = 0.12  # share of the rows
REPEATS_AGREE, NEIGHBOURS_AGREE = 0.5, 0.1  # within this share of the way to the median
SURPRISE = 0.01  # a setting's mean is unexpected if the model gives less chance to one so far out
STANDS_OUT = 8  # or, if it is real, this many times as far as its repeats and most rows are
MAY_BE_REAL = 0.18  # of the samples: enough to reach a 90% interval, and too few to move the centre


class SuspectRowWarning(UserWarning):
    """A lone value looks mistyped, so it counts only near its own setting."""


def _distances(X: Floats) -> Floats:
    Z = Scale.to_standard(X).apply(X)
    return cdist(Z, Z)


def confirmed(X: Floats, y: Floats) -> np.ndarray:
    """Whether a repeat of each row, or else its nearest neighbour, has much the same value."""
    distances = _distances(X) + np.diag(np.full(len(y), np.inf))
    is_nearest = distances <= distances.min(axis=1, keepdims=True) + 1e-9
    tolerance = np.where(distances == 0, REPEATS_AGREE, NEIGHBOURS_AGREE)
    agrees = abs(y[:, None] - y) <= tolerance * abs(y - np.median(y))[:, None]
    return (is_nearest & agrees).any(axis=1)


def _as_mistakes(model: Candidate, y: Floats, mean: Floats, sd: Floats, others: Floats) -> Floats:
    """ln p(each value, and that it is a mistake)."""
    slipped = model.log_density(y / SLIPS[:, None], mean, sd).T + np.log(SLIP_CHANCES / abs(SLIPS))
    anything = stats.cauchy.logpdf(y, np.median(others), np.ptp(others))
    return special.logsumexp(np.c_[slipped, anything + np.log(BLUNDER_CHANCE)], axis=1)


def screened(
    X: Floats, y: Floats, bounds_of: Callable[[Floats], Bounds], is_real: np.ndarray
) -> tuple[list[Candidate], list[int]]:
    """The candidates fitted without the suspect rows, and those rows.

    The likeliest mistakes are set aside one by one. They are suspect if the data are more
    probable with them as mistakes than with them as measurements, on whichever scale suits best.
    """
    found, aside, kept = candidates(X, y, bounds_of(y)), list[int](), np.arange(len(y))
    best = likeliest(found)
    answer, to_beat, is_real = (found, list[int]()), best.evidence, is_real | confirmed(X, y)
    while len(aside) < round(MOST_SUSPECT * len(y)) and len(np.unique(y[kept])) > 3:
        guess = y[kept], *best.process.left_out()
        odds = _as_mistakes(best, *guess, y[kept]) - best.log_density(*guess)
        odds[is_real[kept]] = -np.inf
        if odds.max() < np.log(WORTH_A_TRY):
            break
        aside, kept = [*aside, kept[odds.argmax()]], np.delete(kept, odds.argmax())
        found = candidates(X[kept], y[kept], bounds_of(y[kept]))
        best = likeliest(found)
        mean, sd = best.process.predict(best.view.apply(X[aside]))
        total = best.evidence + _as_mistakes(best, y[aside], mean, sd, y[kept]).sum()
        if total > to_beat:
            answer, to_beat = (found, aside), total
        elif total < to_beat + np.log(WORTH_A_TRY) or len(aside) > len(answer[1]) + 1:
            break  # one try in vain is allowed, since one suspect can hide another
    return answer


class Bumps(NamedTuple):
    """Local corrections that take sampled functions through what was measured.

    Each is whole at its own setting, and fades to nothing at the distance of the next one.
    """

    scale: Scale
    places: Floats  # (bumps, inputs), standardised
    reaches: Floats
    heights: Floats  # (bumps, samples)

    def at(self, X: Floats) -> Floats:
        nearness = 1 - cdist(self.scale.apply(X), self.places, "sqeuclidean") / self.reaches**2
        return nearness.clip(0) ** 2 @ self.heights


def bumps(
    X: Floats,
    y: Floats,
    samples: Floats,
    noise: Floats,
    suspect: np.ndarray,
    keep: np.ndarray,
    rng: np.random.Generator,
) -> Bumps:
    """One for each setting whose results the model does not expect. A suspect row stands alone.

    `samples` and `noise` have a value for each row and function. All functions follow repeats
    that agree, and rows to `keep`; only some follow a lone value.
    """
    distances, scale = _distances(X), Scale.to_standard(X)
    together = (distances == 0) & ~suspect & ~suspect[:, None] | np.eye(len(y), dtype=bool)
    count, is_first = together.sum(axis=1), together.argmax(axis=1) == np.arange(len(y))
    measured, expected = together @ y / count, np.median(samples, axis=1)
    possible = samples + noise / np.sqrt(count)[:, None]
    low, high = np.quantile(possible, [SURPRISE / 2, 1 - SURPRISE / 2], axis=1)
    usual = np.maximum(together @ abs(y - measured) / count, np.median(abs(y - expected)))
    is_real, stands_out = (count > 1) | keep, abs(measured - expected) > STANDS_OUT * usual
    odd = is_first & (suspect | (measured < low) | (measured > high) | is_real & stands_out)
    share = np.where(is_real, 1.0, MAY_BE_REAL)[odd]
    turns = rng.permuted(np.tile(np.linspace(0, 1, samples.shape[1]), (odd.sum(), 1)), axis=1)
    heights = (measured - expected)[odd, None] * (turns <= share[:, None])
    reaches = np.where(distances > 0, distances, np.inf).min(axis=1)
    return Bumps(scale, scale.apply(X[odd]), reaches[odd], heights)
