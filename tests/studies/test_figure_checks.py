"""The sentences beside the figures, and the measures behind them."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from vsgcore import datasets
from vsgcore.studies import committee, committee_dynamics, dvsg, figure_checks
from vsgcore.studies.dvsg_methods import fit_method, paper_methods
from vsgcore.studies.readings import CommitteeReading, DVSGReading

# Each method's error on the curve, and on the rows.
AS_DESCRIBED = {"Bagging": (1.5, 2), "Boosting": (3, 0.5), "VSG": (1, 1), "DVSG": (0.9, 1)}
OPPOSITE = {"Bagging": (0.5, 2), "Boosting": (3, 4), "VSG": (1, 1), "DVSG": (1.1, 1)}


@pytest.mark.parametrize(
    ("first", "answer", "count"), [(AS_DESCRIBED, "Yes", 3), (OPPOSITE, "No", 2)]
)
def test_figure_9_is_judged_by_the_run_that_it_shows(first, answer, count):
    rows = [
        (5, seed, method, *errors)
        for seed, run in enumerate([first, AS_DESCRIBED, AS_DESCRIBED, OPPOSITE])
        for method, errors in run.items()
    ]
    runs = pd.DataFrame(rows, columns=["data", "seed", "method", "mse", "train_mse"])
    text = figure_checks.describe(figure_checks.figure9(runs))
    assert text.count(f"**{answer}**") == text.count(f"holds in {count} of our 4 runs") == 3
    assert f"{first['Boosting'][1]:.2f} times VSG's error on the rows, and 3.00 times" in text


@pytest.mark.parametrize("is_ahead", [True, False])
def test_figures_7_and_8_are_judged_by_the_median_curves(is_ahead):
    quick, slow = [2, 1, 1, 1], [4, 3, 2, 1]
    fitness = [*quick, *slow] if is_ahead else [*slow, *quick]
    methods = ["Active selection"] * 4 + ["All data"] * 4
    curves = pd.DataFrame({"method": methods, "generation": [1, 2, 3, 4] * 2, "fitness": fitness})
    (seven,) = figure_checks.figure7(curves)
    (eight,) = figure_checks.figure8(curves.assign(seconds=curves.generation), "seconds")
    assert seven.is_shown == eight.is_shown == is_ahead
    assert f"fitness in generation {2 if is_ahead else 4}," in seven.evidence
    assert f"it has {0.5 if is_ahead else 2:.2f} times" in eight.evidence


def test_an_arm_that_stalls_does_not_converge_earlier():
    fitness = {"All data": np.array([5, 3, 2, 1]), "Stalls": np.array([9, 4, 4, 4])}
    cost = dict.fromkeys(fitness, np.array([1, 2, 3, 20]))
    assert committee_dynamics.generations_to_converge(fitness) == {"All data": 2, "Stalls": 2}
    assert committee_dynamics.fitness_early(fitness, cost) == {"All data": 3, "Stalls": 4}


def test_the_peaks_are_those_of_the_three_solar_cycles():
    task = committee.sunspot_task()
    is_peak = committee_dynamics.near_peaks(task.y)
    years = task.times[task.test][is_peak[task.test]]
    assert years.tolist() == [year + step for year in (1928, 1937, 1947) for step in (-1, 0, 1)]
    prediction = task.y + np.where(is_peak, 3, 1)
    assert committee_dynamics.errors_at_peaks(task, prediction[None]) == pytest.approx((9, 1))


def test_figure_6_is_judged_by_the_run_that_it_shows():
    task = committee.sunspot_task()
    is_peak = committee_dynamics.near_peaks(task.y)
    predictions = [task.y + np.where(is_peak, miss, 1) for miss in (0.5, 3, 3)]
    runs = SimpleNamespace(predictions=lambda method: predictions)
    (check,) = figure_checks.figure6(task, runs)
    assert not check.is_shown
    assert (
        "is 0.25 times that in the other years; the statement holds in 2 of our 3" in check.evidence
    )


@pytest.mark.parametrize("rule", ["run", "committee"])
def test_each_learning_curve_ends_at_the_model_of_table_2(rule):
    task = committee.mackey_glass_task(CommitteeReading(n_steps=3, best_tree=rule))
    runs = committee.repeat_runs(task, committee.paper_arms(20), 2, n_jobs=1)
    ends = committee_dynamics.learning_curves(task, runs).query("generation == 20")
    for method in runs.methods:
        on_rows = ((runs.predictions(method) - task.y)[:, : task.n_train] ** 2).mean(axis=1)
        assert ends.fitness[ends.method == method].tolist() == pytest.approx(on_rows, rel=1e-3)


def test_errors_are_split_by_density_and_measured_where_the_reading_says():
    X = np.r_[np.linspace(-1, -0.9, 8), np.linspace(-0.6, 0.5, 8)][:, None]
    assert dvsg.in_denser_half(X, X).tolist() == [True] * 8 + [False] * 8
    y, methods = datasets.curve(X[:, 0]), paper_methods(DVSGReading(test="inputs"))
    found = pd.DataFrame(dvsg.score(methods, X, y, 4, 0)).set_index("method")
    x = np.linspace(-1, 0.5, 201)
    fit = fit_method(methods["VSG"], X, y, 4, 0).predict(x[:, None])
    assert found.mse["VSG"] == pytest.approx(np.mean((fit - datasets.curve(x)) ** 2))
    assert (found.dense_mse < found.sparse_mse).all()
