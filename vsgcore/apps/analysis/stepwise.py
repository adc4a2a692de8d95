"""Stepwise regression, for unplanned tables and for designs with more terms than runs.

Terms enter by forward selection, and leave by backward elimination. The threshold for both is
Holm's, so that it allows for the number of terms among which the best was picked.
"""

import numpy as np

from vsgcore.apps.analysis.regression import Stratum, beyond, f_test
from vsgcore.apps.analysis.terms import CURVATURE, DRIFT, INTERACTION, MAIN, Term

# The risk of any false term of each kind. Picking terms from the data inflates it, so these sum to
# less than the 10% that the `terms` benchmark allows. By trial, on that benchmark.
ALPHA = {MAIN: 0.025, INTERACTION: 0.0125, CURVATURE: 0.0125, DRIFT: 0.01}
MIN_RESIDUAL_DF = 3
MAX_STEPS = 40  # to limit the time


def select(stratum: Stratum) -> list[Term]:
    """The terms that are significant, beyond the fixed ones."""
    chosen = _forward(stratum)
    while chosen:
        ratios = [
            stratum.test_if_added(t, chosen).p / _threshold(stratum, t, chosen) for t in chosen
        ]
        if np.max(ratios) < 1:
            break
        chosen.pop(int(np.argmax(ratios)))
    return chosen


def _threshold(stratum: Stratum, term: Term, chosen: list[Term]) -> float:
    """Holm's: a kind's risk is shared among its terms that are still in doubt."""
    in_doubt = [other for other in stratum.candidates if other == term or other not in chosen]
    return ALPHA[term.kind] / sum(other.kind == term.kind for other in in_doubt)


def _forward(stratum: Stratum) -> list[Term]:
    """The path up to its last significant step, since large effects hide each other at first."""
    basis = stratum.basis(stratum.fixed)
    free_df = len(stratum.y) - basis.shape[1]
    is_crowded = len(stratum.candidates) > free_df
    # With more terms than rows, some set of them always fits, so half of the rows stay unused.
    min_df = max(free_df // 2 if is_crowded else 0, min(MIN_RESIDUAL_DF, free_df - 1))

    path: list[Term] = []
    n_significant = 0
    while len(path) < MAX_STEPS:
        residuals = stratum.y - basis @ (stratum.y @ basis)
        waiting = [term for term in stratum.candidates if term not in path]
        of_each_kind = {term.kind: term for term in waiting}
        thresholds = {kind: _threshold(stratum, term, path) for kind, term in of_each_kind.items()}
        steps = {}
        for term in waiting:
            if not stratum.is_robust and not _has_a_parent(term, [*stratum.fixed, *path]):
                continue
            new = beyond(basis, stratum.columns[term])
            df = new.shape[1]
            residual_df = len(residuals) - basis.shape[1] - df
            if df and residual_df >= max(min_df, 1):
                gain = np.sum((residuals @ new) ** 2)
                variance = (residuals @ residuals - gain) / residual_df
                ratio = f_test(gain, df, variance, residual_df).p / thresholds[term.kind]
                steps[term] = (float(f"{ratio:.6g}"), -round(gain, 6))  # rounded, so aliases tie
        if not steps:
            break
        best = min(steps, key=steps.__getitem__)
        path.append(best)
        basis = np.column_stack([basis, beyond(basis, stratum.columns[best])])
        if steps[best][0] < 1:
            n_significant = len(path)
    return path[:n_significant]


def _has_a_parent(term: Term, model: list[Term]) -> bool:
    """Effect heredity, as in Hamada and Wu's analysis of screening designs."""
    return term.kind != INTERACTION or any(Term(MAIN, (name,)) in model for name in term.names)
