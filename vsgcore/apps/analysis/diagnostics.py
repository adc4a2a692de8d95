"""Checks of an analysis of variance: aliases, the residuals, and uneven scatter."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from vsgcore.apps.analysis.anova import STEPWISE, Anova, Part
from vsgcore.apps.analysis.regression import RANK_TOLERANCE, Test, beyond
from vsgcore.apps.analysis.strata import lack_of_fit
from vsgcore.apps.analysis.terms import MAX_LEVELS, Term
from vsgcore.arrays import Floats

# A term could take a selected one's place if they share this much variance, and it fits within so
# many variances of the noise, which is two standard errors. Conventions.
RIVAL_SHARE = 0.5
RIVAL_VARIANCES = 4

MIN_SCATTER_DF = 12  # with fewer degrees of freedom, scatter is not judged
SCATTER_ALPHA = 0.01  # the risk of any false finding on scatter


def aliases(part: Part) -> dict[Term, list[Term]]:
    """For each term: those that vary just as it does, or that could take a selected one's place."""
    stratum = part.stratum
    constant = stratum.basis([])
    spans = {term: beyond(constant, columns) for term, columns in stratum.columns.items()}
    found = {}
    for term, own in spans.items():
        others = [other for other in spans if set(other.names) != set(term.names) and own.size]
        if part.method == STEPWISE and term in part.significant and term not in stratum.fixed:
            found[term] = _rivals(part, term, others)
        else:
            found[term] = [other for other in others if _is_within(own, spans[other])]
    return found


def _is_within(own: Floats, other: Floats) -> bool:
    if other.shape[1] >= len(other) / 2:  # so wide a term holds almost anything
        return False
    return np.sum((own.T @ other) ** 2) / own.shape[1] > 1 - RANK_TOLERANCE


def _rivals(part: Part, term: Term, others: list[Term]) -> list[Term]:
    stratum = part.stratum
    basis = stratum.basis(t for t in [*stratum.fixed, *part.significant] if t != term)
    residuals = stratum.y - basis @ (stratum.y @ basis)
    own = beyond(basis, stratum.columns[term])
    gain = np.sum((residuals @ own) ** 2)
    residual_df = max(len(residuals) - basis.shape[1] - own.shape[1], 1)
    variance = (residuals @ residuals - gain) / residual_df

    rivals = []
    for other in others:
        new = beyond(basis, stratum.columns[other])
        is_alike = np.sum((own.T @ new) ** 2) > RIVAL_SHARE * own.shape[1]
        fits_as_well = np.sum((residuals @ new) ** 2) > gain - RIVAL_VARIANCES * variance - 1e-9
        if is_alike and fits_as_well:
            rivals.append(other)
    return rivals


class Summary(NamedTuple):
    """The figures that statistics programs print under a model, for its first stratum."""

    fitted: Floats
    residuals: Floats
    residual_df: int
    standard_deviation: float  # of the residuals. It is NaN if there are none
    r2: float
    predicted_r2: float  # leaving out one run at a time. It is NaN if some run cannot be spared
    lack_of_fit: Test


def summary_of(anova: Anova) -> Summary:
    part = anova.parts[0]
    stratum = part.stratum
    fit = stratum.fit(part.model)
    total = np.sum((stratum.y - stratum.y.mean()) ** 2) or np.nan
    # Least squares needs no refit to leave a run out: its residual grows by 1 / (1 - leverage).
    slack = np.where(fit.leverage < 1 - RANK_TOLERANCE, 1 - fit.leverage, np.nan)
    press = np.sum((fit.residuals / slack) ** 2)
    y = anova.design.y
    return Summary(
        fitted=y.mean() + y.std() * (stratum.y - fit.residuals),
        residuals=y.std() * fit.residuals,
        residual_df=int(fit.residual_df),
        standard_deviation=y.std() * np.sqrt(fit.variance),
        r2=1 - np.sum(fit.residuals**2) / total,
        predicted_r2=1 - press / total,
        lack_of_fit=lack_of_fit(stratum, part.model, anova.replicates),
    )


def uneven_scatter(anova: Anova) -> dict[str, pd.Series]:
    """For each input that changes the noise: its standard deviation by level, or in each half.

    The test is Levene's, on the square roots of the absolute errors, which are nearer to normal.
    """
    design = anova.design
    errors = _errors(anova)
    if len(errors) < MIN_SCATTER_DF or errors.std() < 1e-4 * design.y.std():
        return {}
    threshold = SCATTER_ALPHA / len(design.factors)  # Bonferroni's
    found = {}
    for name, factor in design.factors.items():
        levels = design.rows.loc[errors.index, name]
        if factor.is_number and levels.nunique() > MAX_LEVELS:
            levels = levels.groupby(levels > levels.median()).transform("median")
        samples = [np.sqrt(abs(own)) for _, own in errors.groupby(levels) if len(own) > 2]
        if len(samples) > 1 and stats.f_oneway(*samples).pvalue < threshold:
            found[name] = np.sqrt((errors**2).groupby(levels).mean())
    return found


def _errors(anova: Anova) -> pd.Series:
    """Samples of the noise: from repeats if there are enough, or else from the residuals."""
    design = anova.design
    y = pd.Series(design.y, design.rows.index)
    repeats = y.groupby(anova.replicates)
    # Each repeat against the mean of the earlier ones, which makes them independent.
    n_earlier = repeats.cumcount()
    earlier_mean = (repeats.cumsum() - y) / n_earlier.where(n_earlier > 0)
    from_repeats = ((y - earlier_mean) * np.sqrt(n_earlier / (n_earlier + 1))).dropna()

    part = anova.parts[0]
    fit = part.fit()
    if len(from_repeats) < MIN_SCATTER_DF <= fit.residual_df:
        standardised = fit.residuals / np.sqrt((1 - fit.leverage).clip(1e-9))
        return pd.Series(design.y.std() * standardised, y.index[part.stratum.index])
    return from_repeats
