"""The audit: its claims, its model of many readings, and slices of its committed results."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

from vsgcore.files import RESOURCES
from vsgcore.studies import claims, experiments, inference, published, readings
from vsgcore.studies.audit import Audit
from vsgcore.studies.saved import Results

SAVED = RESOURCES / "figures/audit"
BOARD = pd.read_csv(RESOURCES / "figures/claims.csv").set_index("claim")


@pytest.fixture(scope="module")
def audit():
    return Audit(results=Results(n_jobs="never run"))


@pytest.mark.parametrize("stage", ["main", "readings", "closest"])
@pytest.mark.parametrize("paper", ["DVSG", "committee"])
def test_a_slice_of_the_committed_results_is_what_the_code_gives(audit, paper, stage):
    saved = pd.read_csv(SAVED / f"{paper.lower()}_{stage}.csv")
    every = readings.ours(paper) if stage == "main" else audit.tried[paper]
    chosen, first = every.loc[[saved.reading.max()]], audit.first_seed(stage)
    if paper == "DVSG":
        fresh = experiments.networks(chosen, 1, 30, first, n_jobs=1)
        keys, columns = ["data", "draw", "method"], ["n_hidden", "mse", "train_mse", "variance"]
    else:
        fresh = experiments.committees(
            chosen, dict.fromkeys(experiments.SERIES, 2), first, n_jobs=1
        )
        keys, columns = ["series", "run", "method"], ["mse", "converged", "early", "correlation"]
    fresh, saved = (table.set_index(keys)[columns] for table in (fresh, saved))
    assert_frame_equal(fresh, saved.loc[fresh.index], rtol=1e-3, atol=0, check_dtype=False)


def test_a_slice_of_the_outlook_is_what_the_code_gives(audit):
    fresh = experiments.outlook(1, audit.first_seed("outlook"), n_jobs=1)
    both = fresh.merge(pd.read_csv(SAVED / "committee_outlook.csv"), on=["series", "run", "method"])
    assert len(both) == 4
    assert_allclose(both.mse_x, both.mse_y, rtol=1e-3)


def test_the_committed_verdicts_follow_from_the_committed_results(audit):
    found = audit.verdicts(audit.main).set_index("claim")
    assert found.verdict.to_dict() == BOARD.verdict.to_dict()
    assert_allclose(found[["effect", "low", "high"]], BOARD[["effect", "low", "high"]], rtol=1e-4)


def test_other_sizes_are_run_and_not_read():
    with pytest.raises(ValueError, match="never run"):
        Audit(n_draws=99, results=Results(n_jobs="never run")).main("DVSG")
    with pytest.raises(ValueError, match="never run"):
        Audit(results=Results(True, n_jobs="never run")).main("DVSG")


def test_the_papers_own_effects_by_hand():
    expected = {
        "DVSG beats VSG at low noise": (7.372 * 8.235 * 8.914 / 9.085 / 9.015 / 8.813) ** (1 / 3),
        "Active selection lowers the variance": 7.75 / 23.9,
        "Active selection lowers the error: sunspots": 148 / 155,
    }
    assert_allclose(BOARD.paper_effect[list(expected)], list(expected.values()), rtol=1e-4)
    assert BOARD.paper_effect[BOARD.source.isna()].isna().all()


def test_the_readme_quotes_the_committed_results():
    rows = re.findall(r"^\| (.+?) \| \**(\w+)\** \| ([\d.]+) \|.*\| (\d+)% \|$",
                      (RESOURCES / "README.md").read_text(encoding="utf-8"), re.M)  # fmt: skip
    assert len(rows) >= 8
    for claim, verdict, effect, share in rows:
        row = BOARD.loc[claim]
        assert (verdict, effect) == (row.verdict, f"{row.effect:.2f}")
        assert int(share) == round(100 * row.share_of_readings)


def test_dvsg_claims_point_the_right_way():
    """Invented results in which everything that the paper says is true."""
    rng, rows = np.random.default_rng(0), []
    for data, draw in np.ndindex(6, 30):
        facts = {"MLP": (5, 1, 9, 1), "Bagging": (1.2, 3, 1, 1), "Boosting": (5, 0.1, 9, 9)}
        facts |= {"VSG": (1, 2, 1, 1.05), "DVSG": (0.5 if data < 3 else 1.5, 1, 1, 1)}
        facts |= {"OLA": (1, 1, 1, 5)}
        rows += [(m, data + 1, draw, *(v * rng.uniform(0.95, 1.05, 4))) for m, v in facts.items()]
    columns = ["method", "data", "draw", "mse", "train_mse", "variance", "seconds"]
    table = pd.DataFrame(rows, columns=columns).assign(reading=0)
    board = claims.judge({"DVSG": table}, published.as_results())
    assert (set(board.verdict), set(board.n), len(board)) == ({"supported"}, {30}, 18)


def test_committee_claims_point_the_right_way(audit):
    table = audit.main("committee").copy()
    worse = {"Active selection": 1, "All data": 2, "Random subsets": 2, "Best tree": 4}
    for name in table.columns.drop(["reading", "series", "run", "method"]):
        table[name] = table.method.map(worse) * np.random.default_rng(0).uniform(1, 1.1, len(table))
    board = claims.judge({"committee": table}, published.as_results())
    assert (set(board.verdict), len(board)) == ({"supported"}, 14)


def test_an_arm_that_stalls_does_not_converge_earlier():
    def history(*errors):
        return pd.DataFrame(
            {"generation": [1, 2, 3, 4], "committee_mse": errors, "rows_evaluated": [1, 2, 3, 20]}
        )

    found = experiments.pace({"All data": history(5, 3, 2, 1), "Stalls": history(9, 4, 4, 4)})
    assert found == {
        "All data": {"converged": 2, "early": 3},
        "Stalls": {"converged": 2, "early": 4},
    }


def test_shares_allow_for_each_readings_noise():
    tried, rng = readings.sample("DVSG", 200, 0), np.random.default_rng(0)
    truth = pd.Series(np.where(tried.loss == "square", 0.3, -0.15), tried.index)
    seen = truth.repeat(2) + rng.normal(0, 0.3, 400)
    found = readings.shares(seen, 1.0, tried)
    true_share, counted = (truth < 0).mean(), (seen.groupby("reading").mean() < 0).mean()
    assert abs(found["share_of_readings"] - true_share) < 0.05 < true_share - counted
    assert (found["choice"], found["worst"]) == ("boosting's loss", "square")
    small = readings.shares(-0.02 + 0.1 * (seen - truth.repeat(2)), 1.0, tried)
    assert small["holds by under 5%"] > 0.95


def test_the_ranking_finds_a_planted_reading_from_its_baselines_alone(audit, monkeypatch):
    main, varied = audit.main("DVSG"), audit.varied("DVSG")
    as_if_published = main[main.draw == main.draw.min()].copy()
    as_if_published.loc[as_if_published.method.str.contains("VSG"), "mse"] = 1e6
    monkeypatch.setattr(
        inference, "as_results", lambda: {"DVSG": as_if_published.query("method != 'OLA'")}
    )
    nearest = inference.rank("DVSG", varied, audit.tried["DVSG"]).head(10)
    assert (nearest["combine"] == "median").mean() > 0.7
    assert nearest.distance.iloc[0] < 1.6
