"""The committee paper's equations 9 to 13: a committee's error as bias, variance and covariance.

Means and variances are over K runs. Each term is then averaged over the N test rows.
"""

from typing import NamedTuple

import numpy as np

from vsgcore.arrays import Floats


class ErrorTerms(NamedTuple):
    """They sum to the mean squared error of the members' *plain* mean."""

    bias: float  # squared
    variance: float
    covariance: float


def error_terms(outputs: Floats, target: Floats) -> ErrorTerms:
    """From the members' outputs F_i⁽ᵏ⁾(n), of shape (K runs, M members, N rows)."""
    n_members = outputs.shape[1]
    committee_mean = outputs.mean(axis=(0, 1))  # equation 9
    member_means = outputs.mean(axis=0)  # equation 10
    deviations = (outputs - member_means) / n_members
    bias = ((committee_mean - target) ** 2).mean()  # equation 11
    variance = (deviations**2).sum(axis=1).mean()  # equation 12
    # Equation 13. The products of different members are those of all pairs, less the squares.
    covariance = (deviations.sum(axis=1) ** 2).mean() - variance
    return ErrorTerms(bias, variance, covariance)


def mean_correlation(errors: Floats) -> float:
    """Between the errors of two different members. `errors` has a row for each."""
    n_members = len(errors)
    if n_members == 1:
        return np.nan
    off_diagonal = np.sum(np.corrcoef(errors)) - n_members
    return off_diagonal / (n_members * (n_members - 1))
