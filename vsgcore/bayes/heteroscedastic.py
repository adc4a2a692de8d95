"""Heteroscedastic noise: whether its size varies with the inputs, and along which."""

import numpy as np
from scipy import stats

from vsgcore.bayes.candidates import Candidate, likeliest
from vsgcore.bayes.gaussian_process import GaussianProcess, refit_with_noise_slopes

# Lack of fit can pass for noise, and it takes repeats or many rows to tell the two apart. Without
# this rule, the error on 30 rows of the DVSG paper's third data set was two fifths higher. The
# thresholds themselves are by judgement.
MIN_REPEATED_SHARE = 0.4  # of the rows, that repeat an earlier setting
MIN_ROWS_WITHOUT_REPEATS = 60

SIGNIFICANCE_LEVEL = 0.03  # the probability of taking constant noise for varying. By judgement
MIN_Z_SCORE = 1.0  # that an input then needs, to get a slope of its own. By judgement


def with_heteroscedastic_noise(candidates: list[Candidate]) -> list[Candidate]:
    """The candidates, with those whose noise clearly varies fitted again.

    Only the likeliest warp is tested, since on a wrong one lack of fit would be taken for noise.
    """
    best = likeliest(candidates)
    if not _can_show_its_noise(best):
        return candidates
    return [
        candidate._replace(process=_refit_if_noise_varies(candidate.process))
        if candidate.warp is best.warp
        else candidate
        for candidate in candidates
    ]


def _can_show_its_noise(candidate: Candidate) -> bool:
    X = candidate.process.X
    n_repeats = len(X) - len(np.unique(X, axis=0))
    if n_repeats >= MIN_REPEATED_SHARE * len(X):
        return True
    # A curved scale makes the noise vary by itself, so it takes repeats to show more.
    return candidate.warp.power == 1 and len(X) >= MIN_ROWS_WITHOUT_REPEATS


def _refit_if_noise_varies(process: GaussianProcess) -> GaussianProcess:
    """Regress the sizes of the residuals on the inputs, much as Breusch and Pagan's test does."""
    X = process.X
    n = len(X)
    sizes = abs(process.alpha) / np.sqrt(process.K_inverse.diagonal())  # leave-one-out z-scores

    # Normal scores of their ranks, so that no one row decides. Rounding keeps ties tied.
    ranks = stats.rankdata(sizes.round(6))
    scores = stats.norm.ppf((ranks - 0.5) / n)

    # With constant noise, the explained sum of squares is about χ².
    slopes, _, df, _ = np.linalg.lstsq(X, scores, rcond=1e-3)  # near copies of an input count once
    explained = np.sum((X @ slopes) ** 2)
    if explained > stats.chi2.isf(SIGNIFICANCE_LEVEL, df):
        noisy_inputs = abs(scores @ X) > MIN_Z_SCORE * np.sqrt(n)  # its standard error is √n
        return refit_with_noise_slopes(process, noisy_inputs)
    return process
