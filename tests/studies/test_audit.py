"""The audit: slices of its committed results, its claims, and its sentences."""

import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

from vsgcore import datasets
from vsgcore.files import RESOURCES
from vsgcore.studies import (
    claims,
    committee,
    dvsg,
    experiments,
    outlook,
    published,
    readings,
    summary,
)
from vsgcore.studies.audit import PAPERS, Audit
from vsgcore.studies.saved import Results

FIGURES = RESOURCES / "figures"
BOARD = pd.read_csv(FIGURES / "claims.csv").set_index("claim")
KEYS = ["draw", "problem", "method"]


@pytest.fixture(scope="module")
def audit():
    return Audit(results=Results(n_jobs="never run"))


def assert_among(fresh, saved):
    fresh = fresh.set_index(KEYS).drop(columns=["reading", "seconds"], errors="ignore")
    saved = saved.set_index(KEYS).loc[fresh.index, fresh.columns]
    assert_frame_equal(fresh, saved, rtol=2e-3, atol=0, check_dtype=False)


@pytest.mark.parametrize("reading", ["matched", "textbook", "random"])
@pytest.mark.parametrize("paper", PAPERS)
def test_a_slice_of_the_committed_results_is_what_the_code_gives(audit, paper, reading):
    if reading == "random":
        chosen, saved = audit.tried[paper].head(1), audit.varied(paper)
    else:
        chosen, saved = audit.chosen(paper).loc[[reading]], audit.main(paper)
    saved = saved[saved.reading == chosen.index[0]]
    assert_among(experiments.repeat(paper, chosen, 1, 30, int(saved.draw.min()), n_jobs=1), saved)


def test_a_slice_of_the_outlook_is_what_the_code_gives(audit):
    chosen = audit.chosen("committee").loc[["matched"]]
    fresh = outlook.repeat(chosen, 1, audit.first_seed("outlook"), n_jobs=1)
    assert len(fresh) == 6
    assert_among(fresh, audit.under("matched")["committee"])


def test_the_committed_verdicts_and_ranges_follow_from_the_committed_results(audit):
    found, words = audit.verdicts().set_index("claim"), ["verdict", "verdict_textbook", "overall"]
    assert_frame_equal(found[words], BOARD[words])
    numbers = ["effect", "low", "high", "effect_textbook", "single_low", "single_high"]
    assert_allclose(found[numbers], BOARD[numbers], rtol=1e-4)
    assert_frame_equal(audit.published(), pd.read_csv(FIGURES / "published.csv"), rtol=1e-4, atol=0)


@pytest.mark.parametrize("paper", PAPERS)
def test_the_notebooks_readings_are_those_that_the_audit_ran(audit, paper):
    for name, chosen in audit.chosen(paper).to_dict("index").items():
        assert readings.named(paper, name) == chosen
    assert len(audit.ranking(paper)) == len(readings.candidates(paper))


def test_other_sizes_are_run_and_not_read():
    with pytest.raises(ValueError, match="never run"):
        Audit(n_draws=101, results=Results(n_jobs="never run")).main("DVSG")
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


def test_the_readme_quotes_the_committed_results(audit):
    text = (RESOURCES / "README.md").read_text(encoding="utf-8")
    rows = re.findall(
        r"^\| (.+?)( †)? \| ([a-z ]+) \| ([\d.]+) \| ([\d.]+) \| ([\d.]*) \|$", text, re.M
    )
    assert len(rows) >= 8
    for claim, mark, verdict, *ratios in rows:
        row = BOARD.loc[claim]
        assert (bool(mark), verdict) == (row.matched_on, row.overall)
        expected = row[["effect", "effect_textbook", "paper_effect"]]
        assert ratios == [f"{value:.2f}".replace("nan", "") for value in expected]
    assert all(count in text for count in summary.inside(audit.published()).head(2))
    assert summary.by_unit(audit.published(), 105.7)[100] == 6  # see docs


def test_a_published_number_is_set_against_the_central_90_percent():
    draws = [published.as_results("committee").assign(mse=k / 1000) for k in range(101)]
    found = published.ranges("committee", pd.concat(draws)).set_index("name")
    assert found.loc["Sunspots: Best tree, mean"].tolist() == pytest.approx(
        ["committee", 0.0252, 0.005, 0.05, 0.095, True]
    )
    assert found.matched_on.sum() == 9  # the eight baselines of Table 2, and one bias
    assert len(found) == 18


def invented(rows, columns):
    """Thirty draws that scatter by 5% around these values."""
    table = pd.concat([pd.DataFrame(rows, columns=columns).assign(draw=k) for k in range(30)])
    table[columns[2:]] *= np.random.default_rng(0).uniform(0.95, 1.05, table[columns[2:]].shape)
    return table.assign(reading=0)


def test_dvsg_claims_point_the_right_way():
    """Invented results in which everything that the paper says is true."""
    columns = ["problem", "method", "mse", "dense_mse", "sparse_mse", "train_mse"]
    columns += ["dense_train_mse", "variance", "seconds", "work"]
    rows = []
    for data in range(1, 7):
        facts = {"MLP": (5, 1, 9, 1), "Bagging": (1.2, 3, 1, 1), "Boosting": (5, 0.1, 9, 9)}
        facts |= {"VSG": (1, 2, 1, 1.05), "DVSG": (0.5 if data <= 3 else 1.5, 1, 1, 1)}
        facts |= {"OLA": (1, 1, 1, 5)}
        for method, (test, train, variance, cost) in facts.items():
            rows.append((f"Data {data}", method, test, *[train] * 4, variance, cost, cost))
    board = claims.judge({"DVSG": invented(rows, columns)})
    assert (set(board.verdict), set(board.n), len(board)) == ({"supported"}, {30}, 21)
    assert board.claim[board.matched_on].str.startswith("Bagged methods").tolist() == [True] * 4


def test_committee_claims_point_the_right_way():
    worse = {"Active selection": 1.0, "All data": 2, "Random subsets": 2, "Best tree": 4}
    measures = ["mse", "e_bias", "e_var", "e_cov", "correlation", "converged", "early", "work"]
    measures += ["seconds", "calm_mse"]
    rows = [
        (problem, method, *[value] * len(measures), 3.0)
        for problem in ["Sunspots", "Mackey-Glass", "Large", "Changing"]
        for method, value in worse.items()
    ]
    board = claims.judge(
        {"committee": invented(rows, ["problem", "method", *measures, "peak_mse"])}
    )
    assert (set(board.verdict), len(board)) == ({"supported"}, 17)
    assert board.claim[board.matched_on].tolist() == ["A committee beats the best tree: sunspots"]


def test_a_verdict_stands_only_if_both_readings_give_it():
    matched = pd.DataFrame(1.0, range(2), claims.BY_READING).assign(claim=["a", "b"])
    textbook = matched.assign(verdict=["supported", "negligible"])[::-1]
    board = claims.both(matched.assign(verdict="supported"), textbook)
    assert board.overall.tolist() == ["supported", "depends on the reading"]


def test_the_conclusion_files_each_claim_under_its_overall_verdict(audit):
    board = BOARD.reset_index().fillna({"source": ""})
    text = "\n".join(summary.of_paper(paper, board, audit.published()) for paper in PAPERS)
    lists = [line for line in text.splitlines() if line.startswith("- ")]
    for row in board.itertuples():
        named = row.claim + " †" * row.matched_on
        lines = [x for x in lists if named in x.split(":* ")[1].removesuffix(".").split("; ")]
        assert len(lines) == (row.source != "" and not row.timed)
        assert all(line.lower().startswith(f"- *{row.overall}") for line in lines)
    inside = pd.read_csv(FIGURES / "published.csv").query("low <= published <= high")
    assert f"{(inside.paper == 'DVSG').sum()} of 60 numbers" in text


def test_an_arm_that_stalls_does_not_converge_earlier():
    def history(*errors):
        return pd.DataFrame({"committee_mse": errors, "rows_evaluated": [1, 2, 3, 20]})

    assert experiments.pace({"All data": history(5, 3, 2, 1), "Stalls": history(9, 4, 4, 4)}) == [
        {"method": "All data", "converged": 2, "early": 3},
        {"method": "Stalls", "converged": 2, "early": 4},
    ]


def test_the_peaks_are_those_of_the_three_solar_cycles():
    task = committee.sunspot_task()
    years = task.times[task.test][experiments.near_peaks(task.y)[task.test]]
    assert years.tolist() == [year + step for year in (1928, 1937, 1947) for step in (-1, 0, 1)]


def test_an_arm_gets_no_more_generations_than_its_work_pays_for():
    costly = (SimpleNamespace(rows_evaluated=25, number=k) for k in range(1, 4))
    found = outlook.within(costly, [10, 20, 30, 50, 60, 1000])
    assert [generation.number for generation in found] == [1, 1, 2, 2, 3, 3]


def test_errors_are_split_by_density_and_work_is_counted_in_rows():
    X = np.r_[np.linspace(-1, -0.9, 8), np.linspace(-0.6, 0.5, 8)][:, None]
    assert dvsg.in_denser_half(X, X).tolist() == [True] * 8 + [False] * 8
    y, methods = datasets.curve(X[:, 0]), dvsg.paper_methods()
    inside = {**dvsg.TEXTBOOK, "test": "inputs"}
    found = pd.DataFrame(dvsg.score(methods, X, y, 4, 0, inside)).set_index("method")
    x = np.linspace(-1, 0.5, 201)
    fit = dvsg.fitted(methods["VSG"], X, y, 4, 0).predict(x[:, None])
    assert found.mse["VSG"] == pytest.approx(np.mean((fit - datasets.curve(x)) ** 2))
    assert (found.dense_mse < found.sparse_mse).all()
    assert found.work[["MLP", "Bagging", "VSG"]].tolist() == [16, 30 * 16, 30 * (16 + 16 + 30)]


def test_the_sunspot_unit_rescales_the_error_and_not_the_raw_one():
    tables = []
    for unit in [154.4, 77.2]:
        task = committee.sunspot_task({**committee.TEXTBOOK, "unit": unit})
        runs = committee.repeat_runs(task, committee.paper_arms(2), 2, n_jobs=1)
        tables.append(committee.table2(task, runs))
    assert_allclose(tables[1]["mean"], 4 * tables[0]["mean"])
    assert_allclose(tables[1].raw_mean, tables[0].raw_mean)
