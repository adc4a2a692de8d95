import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from vsgcore import datasets
from vsgcore.studies import dvsg, effects
from vsgcore.studies.bias_variance import error_terms
from vsgcore.studies.dvsg_methods import paper_methods
from vsgcore.studies.effects import Effect, overlapping_ratio, paired_ratio


def test_interval_matches_scipy():
    logs = np.random.default_rng(0).normal(0.1, 1, 30)
    expected = stats.ttest_1samp(logs, 0).confidence_interval(1 - 0.05 / 12)
    assert_allclose(np.log(paired_ratio(logs, 12)), [logs.mean(), *expected])


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (0.8, 0.99, "supported"),
        (1.01, 2, "contradicted"),
        (0.96, 1.04, "negligible"),
        (0.97, 0.99, "negligible"),
        (0.9, 1.04, "inconclusive"),
        (0.96, 1.06, "inconclusive"),
    ],
)
def test_verdicts_need_the_whole_interval(low, high, verdict):
    assert Effect(1, low, high).verdict() == verdict
    assert Effect(1, 1.25 * low, 1.25 * high).verdict(bound=1.25) == verdict


def test_identical_methods_differ_at_the_stated_rate():
    """Real fits of one method under two seeds; random signs then give many audits of them."""
    single = {"MLP": paper_methods()["MLP"]}
    logs = np.empty((2, 100, 2))
    for k, draw, run in np.ndindex(logs.shape):
        data, n_hidden = [(2, 7), (5, 5)][k]
        X, y = datasets.synthetic(data, draw + 1)
        (errors,) = dvsg.score(single, X, y, n_hidden, dvsg.seed_for(data, draw + 1, run))
        logs[k, draw, run] = np.log(errors["mse"])
    ratios, rng = (logs[:, :, 0] - logs[:, :, 1]).mean(axis=0), np.random.default_rng(0)
    assert paired_ratio(ratios).helps() == effects.CANNOT_TELL

    def false_alarm(n_claims):
        flipped = ratios * rng.choice([-1, 1], (n_claims, 100))
        return any(paired_ratio(r, n_claims).helps() != effects.CANNOT_TELL for r in flipped)

    assert 0.03 < np.mean([false_alarm(1) for _ in range(1500)]) < 0.065
    assert np.mean([false_alarm(12) for _ in range(200)]) < 0.07


def test_rounding_hides_no_edge_that_a_verdict_turns_on():
    assert Effect(0.92, 0.843, 1.005).text() == "0.92 (0.84 to 1.005)"
    assert Effect(0.9996, 0.9496, 1.0504).text() == "0.9996 (0.9496 to 1.0504)"
    assert Effect(0.004, 0.0021, 1.251).text(1.25) == "0.004 (0.002 to 1.251)"


def test_overlapping_folds_by_hand():
    losses, baseline = np.array([1.0, 3, 1, 3]), np.full(4, 4.0)
    margin = stats.t.ppf(0.975, 3) * np.sqrt(1 / 3 * (1 / 4 + 1 / 3))
    assert_allclose(overlapping_ratio(losses, baseline, 4), 0.5 * np.exp([0, -margin, margin]))


def test_against_pairs_by_draw():
    luck = np.exp(np.random.default_rng(0).normal(0, 3, 20))
    rows = [
        ("g", m, i, r * x)
        for m, r in [("a", 1), ("b", 0.9), ("c", 2), ("d", 0.98)]
        for i, x in enumerate(luck)
    ]
    found = effects.against(pd.DataFrame(rows, columns=["g", "method", "draw", "mse"]), "a", "g")
    assert_allclose(found.effect, [0.9, 2, 0.98])
    assert list(found.verdict) == ["helps", "hurts", "negligible"]


@pytest.mark.parametrize("seed", range(5))
def test_error_terms_match_their_definitions_and_sum_to_the_mse(seed):
    rng = np.random.default_rng(seed)
    members, y = rng.normal(size=(7, 4, 9)) + rng.normal(size=(7, 1, 9)), rng.normal(size=9)
    terms = error_terms(members, y)
    covariance = np.mean([np.cov(row, bias=True) for row in members.T], axis=0) / 4**2
    assert terms.variance == pytest.approx(covariance.trace())
    assert terms.covariance == pytest.approx(covariance.sum() - covariance.trace())
    assert sum(terms) == pytest.approx(np.mean((members.mean(axis=1) - y) ** 2))
    assert terms.covariance <= 3 * terms.variance
