"""The joint test of a published table, its controls, and the experiments that it rests on."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import mahalanobis

from vsgcore import datasets
from vsgcore.audit import agreement, dvsg_experiments, outlook, summary, tables
from vsgcore.audit.committee_experiments import with_independent_seeds
from vsgcore.studies.dvsg_methods import fit_method, paper_methods
from vsgcore.studies.readings import DVSGReading


def test_leave_one_out_distances_match_scipy():
    points = np.random.default_rng(0).normal(size=(15, 4)) @ np.tri(4)
    expected = []
    for i, point in enumerate(points):
        others = np.delete(points, i, axis=0)
        expected.append(mahalanobis(point, others.mean(axis=0), np.linalg.inv(np.cov(others.T))))
    assert_allclose(agreement.leave_one_out_distances(points), np.square(expected))


WITHOUT_LUCK = np.broadcast_to(np.array([2.0, 1, 2, 1, 1])[:, None], (6, 5, 2))


def experiments(count, rng, pattern=(2, 1, 2, 1, 1)):
    """Tables in which a sample's luck moves all five methods together, by far more than noise."""
    luck = rng.normal(0, 1, (count, 6, 1, 1))
    return np.exp(luck + rng.normal(0, 0.1, (count, 6, 5, 2))) * np.array(pattern)[:, None]


@pytest.mark.parametrize("has_unknown_unit", [False, True])
def test_a_true_table_is_rejected_at_the_stated_rate(has_unknown_unit):
    rng = np.random.default_rng(0)
    p = [
        agreement.joint_p_value(experiments(39, rng), experiments(1, rng)[0], has_unknown_unit)
        for _ in range(600)
    ]
    assert np.mean(np.less_equal(p, 0.05)) == pytest.approx(0.05, abs=0.025)
    assert np.mean(p) == pytest.approx(0.51, abs=0.04)


def test_a_wrong_pattern_is_rejected_though_its_numbers_are_inside_the_ranges():
    rng = np.random.default_rng(1)
    ours = experiments(99, rng, pattern=(1.2, 1, 2, 1, 1))
    printed = WITHOUT_LUCK
    assert tables.count_inside(ours, printed) == 60
    assert agreement.joint_p_value(ours, printed) == 0.01


def test_an_unknown_unit_changes_nothing():
    rng = np.random.default_rng(2)
    ours, printed = experiments(50, rng), WITHOUT_LUCK
    same = [agreement.joint_p_value(ours, unit * printed, True) for unit in (1, 1e4)]
    assert same[0] == same[1] > 0.05 > agreement.joint_p_value(ours, 1e4 * printed)


def test_too_few_draws_give_no_p_value():
    rng = np.random.default_rng(3)
    assert np.isnan(agreement.joint_p_value(experiments(19, rng), experiments(1, rng)[0]))


def around_the_published_table(spare_bagging):
    """Draws like the paper's own, but for the spare bagging columns, which are so much worse."""
    paper = tables.as_draw("DVSG")
    spares = []
    for name in ["Bagging 2", "Bagging 3", "MLP 2", "MLP 3", "MLP 4", "MLP 5"]:
        rows = paper[paper.method == name.split()[0]].assign(method=name)
        spares.append(rows.assign(mse=rows.mse * (spare_bagging if "Bag" in name else 1)))
    draws = pd.concat(pd.concat([paper, *spares]).assign(draw=k) for k in range(60))
    noise = np.random.default_rng(0).normal(0, [0.2, 1.0], (len(draws), 2))
    draws[["mse", "variance"]] *= np.exp(noise)
    return agreement.agreement(tables.DVSG_TABLE1, {"matched": draws})


@pytest.mark.parametrize(("spare_bagging", "heading"), [(1, "**cannot** reject"), (2, "rejects")])
def test_a_control_is_rejected_only_if_it_differs_and_the_summary_says_which(
    spare_bagging, heading
):
    found = around_the_published_table(spare_bagging)
    assert found.is_control.tolist() == [False, True, True, True]
    assert (found.p < 0.05).tolist() == [False, spare_bagging == 2, True, True]
    assert found.n_orders.tolist() == [1, 1, 1, 119]
    lines = summary.of_agreement(found).splitlines()
    (line,) = (x for x in lines if "no virtual samples" in x)
    assert line.startswith(f"- Controls that it {heading}: ")
    assert "compatible with: matched reading" in lines[2]


def test_a_published_number_is_set_against_the_central_90_percent():
    draws = pd.concat(tables.as_draw("committee").assign(mse=k / 1000, draw=k) for k in range(101))
    found = pd.concat(tables.ranges(table, draws) for table in tables.TABLES[1:]).set_index("name")
    assert found.loc["Sunspots: Best tree, mean"].tolist() == pytest.approx(
        ["committee", 0.0252, 0.005, 0.05, 0.095, True]
    )
    assert found.matched_on.sum() == 9  # the eight baselines of Table 2, and one bias
    assert len(found) == 18


def test_regrouped_committee_draws_share_no_seed_but_the_best_trees():
    methods = ["Best tree", "All data", "Active selection", "Random subsets"]
    table = pd.DataFrame(
        [(k, m, k) for k in range(8) for m in methods], columns=["draw", "method", "source"]
    )
    other = table.assign(problem="Large", draw=table.draw + 100)  # its draws are its own
    regrouped = with_independent_seeds(pd.concat([table.assign(problem="Sunspots"), other]))
    sources = regrouped.query("problem == 'Sunspots'").pivot_table("source", "draw", "method")
    assert sources["Best tree"].equals(sources["All data"])
    assert (sources.drop(columns="Best tree").nunique(axis=1) == 6).all()
    assert (sources.nunique() == 8).all()


def test_independent_columns_share_no_seed_and_shared_ones_all():
    without_spread = {0: DVSGReading(spread=0, hidden="sample", n_pilot_runs=1)}  # DVSG is then VSG

    def errors(columns):
        return dvsg_experiments.on_sample(without_spread, columns, 5, 1, 2).set_index("method").mse

    shared = errors(dvsg_experiments.SHARED_SEEDS)
    assert shared["DVSG"] == shared["VSG"]
    assert errors(dvsg_experiments.INDEPENDENT_SEEDS).nunique() == 12


def test_work_is_counted_in_rows():
    X, y = datasets.synthetic(5)
    models = [fit_method(paper_methods()[m], X, y, 4, 0) for m in ["MLP", "Bagging", "VSG"]]
    work = [dvsg_experiments.rows_trained(model, 15) for model in models]
    assert work == [15, 30 * 15, 30 * (15 + 15 + 30)]


def test_an_arm_gets_no_more_generations_than_its_work_pays_for():
    costly = (SimpleNamespace(rows_evaluated=25, number=k) for k in range(1, 4))
    found = outlook.latest_within(costly, [10, 20, 30, 50, 60, 1000])
    assert [generation.number for generation in found] == [1, 1, 2, 2, 3, 3]
