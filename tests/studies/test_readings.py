"""Selecting the matched reading, and the share of all readings in which a claim holds."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from vsgcore.studies import experiments, matching, published, readings, shares
from vsgcore.studies.audit import Audit
from vsgcore.studies.saved import Results

TRIED = readings.sample("DVSG", 200, 0)


def test_misfit_is_the_density_of_students_t():
    logs = np.random.default_rng(0).normal([1, -2], [0.5, 3], (50_000, 2))
    expected = stats.multivariate_t.logpdf([2, 0], [1, -2], np.diag([0.25, 9]), df=5)
    assert matching.misfit(np.exp(logs), np.exp([2, 0])) == pytest.approx(-expected, abs=0.03)


@pytest.mark.parametrize(
    ("paper", "planted", "rivals", "n_seeds"),
    [
        ("DVSG", {"combine": "mean"}, {"combine": "median"}, 6),
        ("committee", {"unit": 190.2}, {"unit": 100.0}, 15),
        ("committee", {"bias_of": "committee"}, {"bias_of": "members"}, 15),
    ],
)
def test_a_planted_reading_is_found_from_its_baselines_alone(
    paper, planted, rivals, n_seeds, monkeypatch
):
    usual = {**readings.candidates(paper).iloc[0], "n_steps": 1}
    both = pd.DataFrame([usual | rivals, usual | planted], dtype=object).rename_axis("reading")
    draw = experiments.repeat(paper, both.tail(1), 1, 10, 5, n_jobs=1)
    as_if_published = draw[draw.method.isin(published.BASELINES)].drop(columns=["reading", "draw"])
    monkeypatch.setattr(published, "as_results", lambda _: as_if_published)
    assert matching.rank(paper, both, n_seeds, 10, 100, n_jobs=1).reading.tolist() == [1, 0]


def test_the_saved_misfit_of_the_matched_committee_is_what_the_code_gives():
    audit = Audit(results=Results(n_jobs="never run"))
    saved = audit.ranking("committee").iloc[0]
    best = readings.candidates("committee").loc[[saved.reading]]
    fresh = matching.rank("committee", best, 60, 30, audit.first_seed("matching"), n_jobs=1)
    assert fresh.misfit[0] == pytest.approx(saved.misfit, abs=0.01)


def noisy(truth, sd):
    return truth.repeat(2) + np.random.default_rng(1).normal(0, sd, 2 * len(truth))


def test_shares_allow_for_each_readings_noise():
    truth = pd.Series(np.where(TRIED.loss == "square", 0.3, -0.2), TRIED.index)
    seen = noisy(truth, 0.3)
    found = shares.shares(seen, 1.0, TRIED)
    true_share, counted = (truth < 0).mean(), (seen.groupby("reading").mean() < -0.05).mean()
    assert abs(found["supported"] - true_share) < 0.05 < true_share - counted
    assert (found["choice"], found["worst"]) == ("boosting's loss", "square")


def test_shares_allow_for_what_stays_unknown_about_each_reading():
    """Readings that differ on their own cannot borrow from others, so their means shrink."""
    misses, errors = [], []
    for rng in np.random.default_rng(0).spawn(12):
        truth = pd.Series(rng.normal(-0.3, 0.3, 200), TRIED.index)
        seen = truth.repeat(2) + rng.normal(0, 0.45, 400)
        true = shares.denoised(seen, TRIED)
        errors += [*(truth - true["mean"]) / true["sd"]]
        found = shares.shares(seen, 1.0, TRIED)["contradicted"]
        misses.append(found - (truth > np.log(1.05)).mean())
    assert 0.85 < np.std(errors) < 1.15
    assert abs(np.mean(misses)) < 0.025


def test_a_share_follows_the_verdicts_rule():
    slight = pd.Series(-0.02, TRIED.index)
    assert shares.shares(noisy(slight, 0.03), 1.0, TRIED)["negligible"] > 0.95
    assert shares.shares(noisy(slight, 0.03), 1.25, TRIED)["supported"] > 0.95


def test_there_is_no_share_where_noise_hides_the_readings():
    found = shares.shares(noisy(pd.Series(-0.1, TRIED.index), 0.5), 1.0, TRIED)
    assert np.isnan(list(found.values())).all()
