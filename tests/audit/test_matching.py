"""Selecting the matched reading."""

import numpy as np
import pytest
from scipy import stats

from vsgcore.audit import committee_experiments, dvsg_experiments, matching, tables
from vsgcore.studies.readings import CommitteeReading, DVSGReading


def test_the_likelihood_is_that_of_students_t():
    logs = np.random.default_rng(0).normal([1, -2], [0.5, 3], (50_000, 2))
    expected = stats.multivariate_t.logpdf([2, 0], [1, -2], np.diag([0.25, 9]), df=5)
    found = matching.negative_log_likelihood(np.exp(logs), np.exp([2, 0]))
    assert found == pytest.approx(-expected, abs=0.03)


@pytest.mark.parametrize(
    ("usual", "planted", "n_seeds"),
    [
        (DVSGReading(hidden="sample"), {"combine": "mean"}, 6),
        (CommitteeReading(n_steps=1, unit=100), {"unit": 190.2}, 15),
        (CommitteeReading(n_steps=1), {"bias_of": "committee"}, 15),
    ],
)
def test_a_planted_reading_is_found_from_its_baselines_alone(usual, planted, n_seeds, monkeypatch):
    truth = {1: usual.changed(**planted)}
    if usual.paper == "DVSG":
        draw = dvsg_experiments.repeat(
            truth, dvsg_experiments.SHARED_SEEDS, range(5, 6), 10, n_jobs=1
        )
    else:
        arms = ["All data", "Active selection"]
        draw = committee_experiments.repeat(truth, arms, range(5, 6), n_jobs=1)
    draw.loc[~draw.method.isin(tables.BASELINES), "mse":] = np.nan  # the new methods are hidden
    monkeypatch.setattr(tables, "as_draw", lambda _: draw)
    ranking = matching.rank(
        usual.paper, {0: usual, **truth}, range(100, 100 + n_seeds), 10, n_jobs=1
    )
    assert ranking.reading.tolist() == [1, 0]


def test_each_published_data_set_is_scored_on_draws_of_its_own_problem():
    reading = {0: DVSGReading(hidden="sample", n_pilot_runs=1)}
    draws = range(1, 9)
    results = dvsg_experiments.repeat(reading, dvsg_experiments.SHARED_SEEDS, draws, 3, n_jobs=1)
    paper = tables.as_draw("DVSG")
    expected = 0
    for published, simulated in enumerate([1, 2, 3, 4, 4, 4], start=1):
        ours, theirs = (
            table[(table.problem == f"Data {k}") & table.method.isin(tables.BASELINES)]
            .pivot_table(["mse", "variance"], "draw", "method")
            .to_numpy()
            for table, k in [(results, simulated), (paper, published)]
        )
        expected += matching.negative_log_likelihood(ours, theirs[0])
    assert matching.rank("DVSG", reading, draws, 3, n_jobs=1).nll.item() == pytest.approx(expected)


def test_the_search_leaves_the_new_methods_choices_at_the_textbooks():
    for paper, count in [("DVSG", 1152), ("committee", 1600)]:
        readings = list(matching.candidates(paper, matching.searched_options(paper)).values())
        assert len(set(readings)) == count
        textbook = type(readings[0])().choices()
        for name in {"noise", "spread", "k", "added_rows", "rank_on"} & set(textbook):
            assert {getattr(reading, name) for reading in readings} == {textbook[name]}
