"""The claims and the rules for their verdicts, on invented results."""

import numpy as np
import pandas as pd
import pytest

from vsgcore.audit import claims, verdicts
from vsgcore.audit.committee_experiments import LAST_GENERATION
from vsgcore.studies.readings import CommitteeReading, DVSGReading


def invented(rows, columns):
    """Thirty draws that scatter by 5% around these values."""
    table = pd.concat([pd.DataFrame(rows, columns=columns).assign(draw=k) for k in range(30)])
    table[columns[2:]] *= np.random.default_rng(0).uniform(0.95, 1.05, table[columns[2:]].shape)
    return table


def as_the_dvsg_paper_says():
    columns = ["problem", "method", "mse", "dense_mse", "sparse_mse", "train_mse"]
    columns += ["dense_train_mse", "variance", "seconds", "work"]
    rows = []
    for data in range(1, 7):
        facts = {"MLP": (5, 1, 9, 1), "Bagging": (1.2, 3, 1, 1), "Boosting": (5, 0.1, 9, 9)}
        facts |= {"VSG": (1, 2, 1, 1.05), "DVSG": (0.5 if data <= 3 else 1.5, 1, 1, 1)}
        facts |= {"OLA": (1, 1, 1, 5)}
        for method, (test, train, variance, cost) in facts.items():
            rows.append((f"Data {data}", method, test, *[train] * 4, variance, cost, cost))
    return invented(rows, columns)


def test_dvsg_claims_point_the_right_way():
    draws = as_the_dvsg_paper_says()
    board = verdicts.under_one_reading("DVSG", draws, draws)
    assert (set(board.verdict), set(board.n), len(board)) == ({"supported"}, {30}, 21)
    assert board.claim[board.matched_on].str.startswith("Bagged methods").tolist() == [True] * 4
    assert board.timed.tolist() == board.claim.str.endswith("by time").tolist()


def committee_results(active_in_last_generation):
    worse = {"All data": 2, "Random subsets": 2, "Best tree": 4, "Autoregression": 4}
    measures = ["mse", "e_bias", "e_var", "e_cov", "correlation", "converged", "early", "work"]
    measures += ["seconds", "calm_mse"]
    rows = []
    for problem in ["Sunspots", "Mackey-Glass", LAST_GENERATION, "Large", "Changing"]:
        active = active_in_last_generation if problem == LAST_GENERATION else 1.0
        for method, value in {**worse, "Active selection": active}.items():
            rows.append((problem, method, *[value] * len(measures), 3.0))
    draws = invented(rows, ["problem", "method", *measures, "peak_mse"])
    return verdicts.under_one_reading("committee", draws, draws)


def test_committee_claims_point_the_right_way():
    board = committee_results(active_in_last_generation=1.0)
    assert (set(board.verdict), len(board)) == ({"supported"}, 25)
    assert board.claim[board.matched_on].tolist() == ["A committee beats the best tree: sunspots"]


def test_the_last_generation_is_judged_on_its_own_results():
    board = committee_results(active_in_last_generation=4.0)
    contradicted = board.claim[board.verdict == "contradicted"]
    assert len(contradicted) == 5
    assert contradicted.str.endswith(": last generation").all()


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("supported", "supported", "supported"),
        ("negligible", "negligible", "negligible"),
        ("supported", "negligible", "depends on the reading"),
        ("supported", "contradicted", "depends on the reading"),
        ("inconclusive", "contradicted", "not supported"),
        ("inconclusive", "negligible", "not supported"),
    ],
)
def test_the_overall_verdict(one, other, expected):
    assert verdicts.overall(one, other) == verdicts.overall(other, one) == expected


@pytest.mark.parametrize(("kind", "count"), [(DVSGReading, 19), (CommitteeReading, 14)])
def test_each_varied_reading_differs_in_the_one_choice_that_names_it(kind, count):
    matched = kind.named("matched").choices()
    varied = verdicts.one_at_a_time(kind.named("matched"))
    assert len(varied) == count
    for label, reading in varied.items():
        changes = [f"{k} = {v}" for k, v in reading.choices().items() if v != matched[k]]
        assert changes == [label]


def test_only_another_verdict_from_another_ratio_turns_a_claim():
    matched = as_the_dvsg_paper_says()
    few = matched[matched.draw < 10]
    is_boosting = few.method == "Boosting"
    noise = np.where(few.draw % 2, 30, 1 / 300)
    factors = {"reverses": 0.01, "strengthens": 2, "blurs": noise, "leaves": 1}
    varied = pd.concat(
        few.assign(reading=name, mse=few.mse.mask(is_boosting, few.mse * factor))
        for name, factor in factors.items()
    )
    changes = verdicts.sensitivity("DVSG", matched, varied)
    assert set(changes.claim) == {"Bagged methods beat boosting overall"}
    assert changes[["change", "verdict", "turns"]].to_numpy().tolist() == [
        ["reverses", "contradicted", True],
        ["strengthens", "supported", False],
        ["blurs", "inconclusive", False],
    ]
    assert verdicts.turned_by(changes).tolist() == ["reverses (contradicted)"]
    assert claims.N_CLAIMS == 46


def test_a_wider_interval_alone_turns_no_verdict():
    def draws(scatter, reading):
        ratios = 0.965 * np.exp(scatter * np.resize([1, -1], 30))
        table = as_the_dvsg_paper_says().assign(reading=reading, mse=1.0)
        return table.assign(mse=np.where(table.method == "DVSG", ratios[table.draw], 1))

    changes = verdicts.sensitivity("DVSG", draws(0.001, "matched"), draws(0.04, "noisier"))
    row = changes.set_index("claim").loc["DVSG beats VSG"]
    assert (row.verdict, row.turns) == ("supported", False)  # the matched reading's is negligible
