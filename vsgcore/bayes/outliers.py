"""Finding outliers in the target, so that they do not bend the whole fit.

Each recorded value is one of three things:

    a measurement   it follows the model
    a typo          a measurement times a factor, as from a misplaced point or a lost sign
    a blunder       unrelated to the truth: it follows a wide Cauchy distribution

The last two are mistakes. A row is *suspect* if the data are more probable with it as a mistake.
It may still be real, which `corrections.py` allows for.
"""

from collections.abc import Callable

import numpy as np
from scipy import special, stats
from scipy.spatial.distance import cdist

from vsgcore.arrays import Floats
from vsgcore.bayes.bounds import Bounds
from vsgcore.bayes.candidates import Candidate, fit_candidates, likeliest
from vsgcore.scaling import Scale

# The prior probability of each mistake, in each row: about 1 in 100 in all. By judgement. The
# benchmarks `tables` and `unseen` measure what a typo costs, and how often real rows are suspected.
TYPO_FACTORS = np.array([10, 0.1, 100, 0.01, 1000, 0.001, -1])
TYPO_PROBABILITIES = np.array([5e-3, 2e-3, 5e-4, 2e-4, 5e-4, 2e-4, 1e-4])
BLUNDER_PROBABILITY = 1e-5

# The search's limits, by judgement.
MAX_SUSPECT_SHARE = 0.12  # of the rows
MIN_ODDS = 0.001  # of a mistake, to be worth a refit; low, since the mistake has misled the model

# Two values agree if they differ by at most this share of the way to the median. By judgement.
REPEAT_TOLERANCE = 0.5
NEIGHBOUR_TOLERANCE = 0.1


class SuspectRowWarning(UserWarning):
    """A lone value looks mistyped, so it counts only near its own setting."""


def standardised_distances(X: Floats) -> Floats:
    """Between all pairs of rows."""
    Z = Scale.to_standard(X).apply(X)
    return cdist(Z, Z)


def is_confirmed(X: Floats, y: Floats) -> np.ndarray:
    """Whether a repeat of each row, or else its nearest neighbour, has much the same value."""
    distances = standardised_distances(X)
    np.fill_diagonal(distances, np.inf)  # no row confirms itself
    is_nearest = distances <= distances.min(axis=1, keepdims=True) + 1e-9  # ties count
    tolerance = np.where(distances == 0, REPEAT_TOLERANCE, NEIGHBOUR_TOLERANCE)
    from_median = abs(y - np.median(y))
    agrees = abs(y[:, None] - y) <= tolerance * from_median[:, None]
    return (is_nearest & agrees).any(axis=1)


def log_density_as_mistake(
    model: Candidate, y: Floats, mean: Floats, sd: Floats, trusted_y: Floats
) -> Floats:
    """ln p(each value, and that it is a mistake), given the model's prediction for its row.

    If y = factor × measurement, then y has the measurement's density at y / factor, times the
    Jacobian 1 / |factor|.
    """
    as_measured = model.log_density(y / TYPO_FACTORS[:, None], mean, sd).T  # (rows, factors)
    as_typo = as_measured + np.log(TYPO_PROBABILITIES / abs(TYPO_FACTORS))
    as_unrelated = stats.cauchy.logpdf(y, loc=np.median(trusted_y), scale=np.ptp(trusted_y))
    as_blunder = as_unrelated + np.log(BLUNDER_PROBABILITY)
    return special.logsumexp(np.c_[as_typo, as_blunder], axis=1)


def _log_odds_of_mistake(model: Candidate, y: Floats) -> Floats:
    """For each of the model's training rows, judged by the others."""
    mean, sd = model.process.leave_one_out()
    return log_density_as_mistake(model, y, mean, sd, y) - model.log_density(y, mean, sd)


def fit_without_outliers(
    X: Floats, y: Floats, bounds_for: Callable[[Floats], Bounds], known_real: np.ndarray
) -> tuple[list[Candidate], list[int]]:
    """The candidates fitted without the suspect rows, and those rows.

    A greedy search: set the likeliest mistake aside, fit again, and keep the set of mistakes that
    makes all the data most probable. Each fit chooses its bounds and its scales anew, since a
    mistake can have set them.
    """
    is_real = known_real | is_confirmed(X, y)
    max_suspects = round(MAX_SUSPECT_SHARE * len(y))
    kept = np.arange(len(y))
    set_aside: list[int] = []
    candidates = fit_candidates(X, y, bounds_for(y))
    model = likeliest(candidates)

    best_candidates = candidates
    best_log_probability = model.log_evidence
    suspects: list[int] = []

    # Three distinct values are too few to say that one of them is odd.
    while len(set_aside) < max_suspects and len(np.unique(y[kept])) > 3:
        log_odds = _log_odds_of_mistake(model, y[kept])
        log_odds[is_real[kept]] = -np.inf
        worst = log_odds.argmax()
        if log_odds[worst] < np.log(MIN_ODDS):
            break

        set_aside.append(kept[worst])
        kept = np.delete(kept, worst)
        candidates = fit_candidates(X[kept], y[kept], bounds_for(y[kept]))
        model = likeliest(candidates)

        # p(all the data) = p(the kept rows) × p(the others, as mistakes | the kept rows)
        mean, sd = model.process.predict(model.inputs.apply(X[set_aside]))
        as_mistakes = log_density_as_mistake(model, y[set_aside], mean, sd, y[kept])
        log_probability = model.log_evidence + as_mistakes.sum()

        if log_probability > best_log_probability:
            best_candidates = candidates
            best_log_probability = log_probability
            suspects = set_aside.copy()
        elif log_probability < best_log_probability + np.log(MIN_ODDS):
            break
        elif len(set_aside) > len(suspects) + 1:
            break  # one try in vain is allowed, since one outlier can mask another
    return best_candidates, suspects
