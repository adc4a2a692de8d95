"""Stepwise regression, for unplanned tables and for designs with more terms than runs.

It starts from the significant terms of the linear model. More enter by forward selection, and then
any may leave by backward elimination. The threshold is always Holm's, so that it allows for the
number of terms among which the best was picked.
"""

import numpy as np

from vsgcore.apps.analysis.regression import MIN_RESIDUAL_DF, Stratum, beyond, f_test, holm
from vsgcore.apps.analysis.terms import CURVATURE, DRIFT, INTERACTION, MAIN, Term
from vsgcore.arrays import Floats

# The risk of any false term of each kind. Picking terms from the data inflates it, so these sum to
# less than the 10% that the `terms` benchmark allows. By trial, on seeds that it does not use.
ALPHA = {MAIN: 0.015, INTERACTION: 0.0125, CURVATURE: 0.0075, DRIFT: 0.01}
MAX_STEPS = 40  # to limit the time


def select(stratum: Stratum) -> list[Term]:
    """The terms that are significant, beyond the fixed ones."""
    start = _of_linear_model(stratum)
    return _backward(stratum, _forward(stratum, start))


def _threshold(stratum: Stratum, term: Term, chosen: list[Term]) -> float:
    """Holm's: a kind's risk is shared among its terms that are still in doubt."""
    in_doubt = [other for other in stratum.candidates if other == term or other not in chosen]
    return ALPHA[term.kind] / sum(other.kind == term.kind for other in in_doubt)


def _of_linear_model(stratum: Stratum) -> list[Term]:
    """Where most inputs matter, each hides behind the others until all are fitted together."""
    model = stratum.estimable(term for term in stratum.candidates if term.kind == MAIN)
    fit = stratum.fit(model)
    if fit.residual_df < MIN_RESIDUAL_DF:
        return []
    mains = [term for term in model if term not in stratum.fixed]
    return holm({term: stratum.type2_test(term, model, fit) for term in mains}, ALPHA[MAIN])


def _forward(stratum: Stratum, start: list[Term]) -> list[Term]:
    """The path up to its last significant step, since large effects hide each other at first."""
    basis = stratum.basis([*stratum.fixed, *start])
    free_df = len(stratum.y) - basis.shape[1]
    # Among many terms some large set always fits, so half of the degrees of freedom stay unused.
    min_df = max(free_df / 2, min(MIN_RESIDUAL_DF, free_df - 1))

    path = list(start)
    n_significant = len(path)
    for _ in range(MAX_STEPS):
        ratios = _entry_ratios(stratum, path, basis, min_df)
        if not ratios:
            break
        best = min(ratios, key=ratios.__getitem__)
        path.append(best)
        basis = np.column_stack([basis, beyond(basis, stratum.columns[best])])
        if ratios[best] < 1:
            n_significant = len(path)
    return path[:n_significant]


def _entry_ratios(
    stratum: Stratum, path: list[Term], basis: Floats, min_df: float
) -> dict[Term, float]:
    """For each term that could enter next: its p-value, over its threshold."""
    waiting = [term for term in stratum.candidates if term not in path]
    one_of_each_kind = {term.kind: term for term in waiting}
    thresholds = {kind: _threshold(stratum, term, path) for kind, term in one_of_each_kind.items()}
    if stratum.is_planned:
        waiting = [term for term in waiting if _has_a_parent(term, [*stratum.fixed, *path])]

    residuals = stratum.y - basis @ (stratum.y @ basis)
    ratios = {}
    for term in waiting:
        new = beyond(basis, stratum.columns[term])
        df = new.shape[1]
        residual_df = len(residuals) - basis.shape[1] - df
        if df and residual_df >= min_df:
            gain = np.sum((residuals @ new) ** 2)
            variance = (np.sum(residuals**2) - gain) / residual_df
            ratio = f_test(gain, df, variance, residual_df).p / thresholds[term.kind]
            ratios[term] = float(f"{ratio:.6g}")  # so that aliases tie, and the earlier one enters
    return ratios


def _has_a_parent(term: Term, model: list[Term]) -> bool:
    """Effect heredity, as in Hamada and Wu's analysis of screening designs."""
    return term.kind != INTERACTION or any(Term(MAIN, (name,)) in model for name in term.names)


def _backward(stratum: Stratum, terms: list[Term]) -> list[Term]:
    """Drop the weakest term until all that are left are significant."""
    chosen = list(terms)
    while chosen:
        p_values = np.array([stratum.test_if_added(term, chosen).p for term in chosen])
        ratios = p_values / [_threshold(stratum, term, chosen) for term in chosen]
        if ratios.max() < 1:
            break
        chosen.pop(ratios.argmax())  # NaN, of a term that cannot be tested, counts as the largest
    return chosen
