"""The candidates' evidence, and the weights that follow from it."""

from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from vsgcore.bayes.averaging import model_weights
from vsgcore.bayes.candidates import Candidate, fit_candidates
from vsgcore.bayes.transforms import fit_warp


def candidate(log_evidence, is_response_surface=False, power=1, n_levels=3):
    return SimpleNamespace(
        log_evidence=log_evidence,
        is_response_surface=is_response_surface,
        warp=SimpleNamespace(power=power),
        inputs=SimpleNamespace(logged={}),
        process=SimpleNamespace(X=np.arange(n_levels)[:, None]),
    )


def test_on_the_logarithmic_scale_the_density_is_log_normal():
    y = np.array([2.0, 5, 11, 40])
    model = Candidate(None, fit_warp(y, power=0), None, 0)
    mu, sigma = np.log(y).mean(), np.log(y).std()
    oracle = stats.lognorm(0.5 * sigma, scale=np.exp(mu + 0.3 * sigma))
    assert_allclose(model.log_density(y, 0.3, 0.5), oracle.logpdf(y))


def test_the_evidence_is_a_density_in_the_targets_own_units():
    rng = np.random.default_rng(0)
    X = rng.random((12, 1))
    y = np.exp(2 * X[:, 0] + rng.normal(0, 0.1, 12))
    in_metres, in_millimetres = (
        np.array([c.log_evidence for c in fit_candidates(X, unit * y, (0, np.inf))])
        for unit in (1, 1000)
    )
    assert_allclose(in_metres - in_millimetres, 12 * np.log(1000))


def test_a_scale_with_somewhat_less_evidence_still_counts():
    assert 0.2 < model_weights([candidate(0), candidate(-5)])[1] < 0.5


@pytest.mark.parametrize(("n_levels", "log_odds"), [(7, 0.5 + 0.3 * 4), (8, -1.3 + 0.1 * 4)])
def test_response_surfaces_have_the_odds_that_the_docs_give(n_levels, log_odds):
    free, plain, curved = model_weights(
        [candidate(1, n_levels=n_levels), candidate(3, True), candidate(5, True, power=0)]
    )
    assert free + plain + curved == pytest.approx(1)
    assert np.log((plain + curved) / free) == pytest.approx(log_odds)
    assert np.log(curved / plain) == pytest.approx(5 - 3 - 1.5)
