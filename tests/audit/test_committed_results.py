"""The audit's committed results: slices of them, what follows from them, and its sentences."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

from vsgcore.audit import (
    committee_experiments,
    dvsg_experiments,
    matching,
    outlook,
    summary,
    verdicts,
)
from vsgcore.audit.audit import READINGS, Audit
from vsgcore.files import RESOURCES
from vsgcore.studies import readings
from vsgcore.studies.readings import PAPERS
from vsgcore.studies.saved import Results
from vsgcore.wording import format_change

FIGURES = RESOURCES / "figures"
BOARD = pd.read_csv(FIGURES / "claims.csv").set_index("claim")
AGREEMENT = pd.read_csv(FIGURES / "agreement.csv")
README = (RESOURCES / "README.md").read_text(encoding="utf-8")
KEYS = ["draw", "problem", "method"]


@pytest.fixture(scope="module")
def audit():
    return Audit(results=Results(n_jobs="never run"))


def assert_among(fresh, saved):
    fresh = fresh.set_index(KEYS).drop(columns=["reading", "seconds"], errors="ignore")
    saved = saved.set_index(KEYS).loc[fresh.index, fresh.columns]
    assert_frame_equal(fresh, saved, rtol=2e-3, atol=0, check_dtype=False)


def first_draw(paper, reading, draws):
    if paper == "DVSG":
        return dvsg_experiments.repeat(
            {0: reading}, dvsg_experiments.SHARED_SEEDS, draws, 30, n_jobs=1
        )
    return committee_experiments.repeat(
        {0: reading}, ["All data", "Active selection"], draws, n_jobs=1
    )


@pytest.mark.parametrize("name", READINGS)
@pytest.mark.parametrize("paper", PAPERS)
def test_a_slice_of_the_main_results_is_what_the_code_gives(audit, paper, name):
    fresh = first_draw(paper, audit.readings(paper)[name], audit.draws("main", 1))
    assert_among(fresh, audit.shared(paper, name))


@pytest.mark.parametrize(
    ("paper", "choice", "option"),
    [("DVSG", "spread", 0.9), ("DVSG", "loss", "exponential"), ("committee", "rank_on", "all")],
)
def test_a_varied_reading_run_alone_gives_what_it_gave_among_the_others(
    audit, paper, choice, option
):
    reading = audit.readings(paper)["matched"].changed(**{choice: option})
    saved = audit.varied(paper)
    fresh = first_draw(paper, reading, audit.draws("main", 1))
    assert_among(fresh, saved[saved.reading == f"{choice} = {option}"])


def test_a_slice_of_the_independent_results_is_what_the_code_gives(audit):
    chosen = {"matched": audit.readings("DVSG")["matched"]}
    columns, draws = dvsg_experiments.INDEPENDENT_SEEDS, audit.draws("independent", 1)
    fresh = dvsg_experiments.repeat(chosen, columns, draws, 30, [3, 5], n_jobs=1)
    assert_among(fresh, audit.independent("DVSG", "matched"))


def test_a_slice_of_the_outlook_is_what_the_code_gives(audit):
    chosen = {"matched": audit.readings("committee")["matched"]}
    fresh = outlook.repeat(chosen, audit.draws("outlook", 1), n_jobs=1)
    assert len(fresh) == 6
    assert_among(fresh, audit.shared("committee", "matched"))


@pytest.mark.parametrize(("paper", "n_seeds"), [("DVSG", 20), ("committee", 50)])
def test_the_saved_likelihood_of_the_match_is_what_the_code_gives(audit, paper, n_seeds):
    saved = audit.ranking(paper).iloc[0]
    best = {saved.reading: audit.readings(paper)["matched"]}
    fresh = matching.rank(paper, best, audit.draws("matching", n_seeds), 30, n_jobs=1)
    assert fresh.nll.item() == pytest.approx(saved.nll, abs=0.01)


def test_the_committed_tables_follow_from_the_committed_results(audit):
    found = audit.verdicts().set_index("claim")
    words = ["verdict", "verdict_textbook", "overall", "turned_by"]
    assert_frame_equal(found[words], BOARD[words], check_dtype=False)
    numbers = ["effect", "low", "high", "effect_textbook", "single_low", "single_high"]
    assert_allclose(found[numbers], BOARD[numbers], rtol=1e-4)
    assert_frame_equal(audit.published(), pd.read_csv(FIGURES / "published.csv"), rtol=1e-4, atol=0)
    assert_frame_equal(audit.agreement(), AGREEMENT, rtol=1e-4, atol=0)


@pytest.mark.parametrize("paper", PAPERS)
def test_the_notebooks_readings_are_those_that_the_audit_ran(audit, paper):
    for name, chosen in audit.readings(paper).items():
        assert readings.named(paper, name) == chosen
    ranking = audit.ranking(paper).set_index("reading").sort_index().drop(columns="nll")
    candidates = pd.DataFrame(
        reading.choices()
        for reading in matching.candidates(paper, matching.searched_options(paper)).values()
    )
    assert ranking.to_numpy().tolist() == candidates.to_numpy().tolist()


def test_effects_use_shared_seeds_and_single_experiments_independent_ones(audit):
    def scatter(draws):
        mse = draws.pivot_table("mse", ["draw", "problem"], "method")
        return np.log(mse.DVSG / mse.VSG).std()

    shared, independent = audit.shared("DVSG", "matched"), audit.independent("DVSG", "matched")
    assert scatter(independent) > 1.5 * scatter(shared)
    mse = independent.pivot_table("mse", "draw", "method", lambda x: np.log(x).mean())
    expected = np.exp((mse.DVSG - mse.VSG).quantile([0.05, 0.95]))
    assert_allclose(
        BOARD.loc["DVSG beats VSG", ["single_low", "single_high"]].tolist(), expected, rtol=1e-4
    )


def test_other_sizes_are_run_and_not_read():
    with pytest.raises(ValueError, match="never run"):
        Audit(n_draws=81, results=Results(n_jobs="never run")).shared("DVSG", "matched")
    with pytest.raises(ValueError, match="never run"):
        Audit(results=Results(True, n_jobs="never run")).shared("DVSG", "matched")


def test_the_papers_own_effects_by_hand():
    expected = {
        "DVSG beats VSG at low noise": (7.372 * 8.235 * 8.914 / 9.085 / 9.015 / 8.813) ** (1 / 3),
        "Active selection lowers the variance": 7.75 / 23.9,
        "Active selection lowers the error: sunspots": 148 / 155,
    }
    assert_allclose(BOARD.paper_effect[list(expected)], list(expected.values()), rtol=1e-4)
    assert BOARD.paper_effect[BOARD.source.isna()].isna().all()


def bold_if_clear(row, suffix):
    change = format_change(row["effect" + suffix])
    return change if row["low" + suffix] < 1 < row["high" + suffix] else f"**{change}**"


def test_the_readme_quotes_the_committed_verdicts():
    pattern = r"^\| (.+?)( †)? \| ([a-z ]+) \| ([*\d][^|]+) \| ([^|]+) \| ([^|]*) \|(.*)\|$"
    rows = re.findall(pattern, README, re.M)
    assert len(rows) >= 8
    for claim, mark, verdict, *ratios, choices in rows:
        row = BOARD.loc[claim]
        assert (bool(mark), verdict) == (row.matched_on, row.overall)
        theirs = "" if pd.isna(row.paper_effect) else format_change(row.paper_effect)
        assert ratios == [bold_if_clear(row, ""), bold_if_clear(row, "_textbook"), theirs]
        assert set(re.findall(r"`(\w+)`", choices)) == set(
            re.findall(r"(\w+) = ", str(row.turned_by))
        )


def test_the_readme_opens_with_the_committed_results():
    text = " ".join(README.split())
    dvsg = BOARD.loc["DVSG beats VSG", ["effect", "effect_textbook"]]
    assert "within 1% of plain VSG's" in text
    assert (abs(dvsg - 1) < 0.01).all()
    error = BOARD.loc["Active selection lowers the error: sunspots"]
    assert f"is {format_change(error.effect)}, which could be chance" in text
    assert error.low < 1 < error.high
    assert f"it is {format_change(error.effect_textbook)}, which could not" in text
    assert error.low_textbook > 1
    assert "n_members = 100 (supported)" in error.turned_by  # "if all 100 trees join"
    work = BOARD.effect["Active selection runs faster, by work"]
    assert f"processes {1 - work:.0%} fewer rows" in text


@pytest.mark.parametrize(
    ("ratio", "words"),
    [(0.94, "6% lower"), (1.16, "16% higher"), (1.004, "0.4% higher"), (3.46, "3.5 times as high")],
)
def test_a_ratio_in_words(ratio, words):
    assert format_change(ratio) == words


def test_the_start_notebook_gives_each_main_claim_its_own_figures():
    board = BOARD.reset_index()
    board.loc[board.claim == "DVSG beats VSG", ["effect", "low", "high"]] = 0.8, 0.7, 0.9
    dvsg, committee = summary.of_main_claims(board).splitlines()
    assert "error 20% lower (95% interval: 30% lower to 10% lower) in the matched" in dvsg
    assert committee.endswith("*not supported*.")


def test_the_readme_quotes_the_committed_p_values():
    quoted = set(re.findall(r"p = (\d\.\d\d)", README))
    assert len(quoted) >= 4
    assert quoted <= {f"{p:.2f}" for p in AGREEMENT.p}


def test_the_conclusion_files_each_claim_under_its_overall_verdict():
    board = BOARD.reset_index().fillna({"source": ""})
    text = "\n".join(summary.of_claims(paper, board) for paper in PAPERS)
    lists = [line for line in text.splitlines() if line.startswith("- ")]
    for row in board.itertuples():
        named = row.claim + " †" * row.matched_on
        lines = [x for x in lists if named in x.split(":* ")[1].removesuffix(".").split("; ")]
        assert len(lines) == (row.source != "" and not row.timed)
        assert all(line.lower().startswith(f"- *{row.overall}") for line in lines)


def test_the_sensitivity_notebook_gives_the_same_overall_verdicts():
    board = BOARD.reset_index().fillna({"source": ""})
    text = "\n".join(summary.of_sensitivity(paper, board) for paper in PAPERS)
    found = dict(re.findall(r"- \*(.+?)\* \(overall: (.+?);", text))
    assert found == BOARD.overall[BOARD.turned_by.notna()].to_dict()
    assert all(
        verdicts.overall(r.verdict, r.verdict_textbook) == r.overall for r in board.itertuples()
    )
