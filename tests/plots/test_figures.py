"""The numbers behind the figures, since nbval ignores images."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from vsgcore import BayesianEnsembleRegressor, datasets
from vsgcore.committee.lags import baselines
from vsgcore.files import RESOURCES
from vsgcore.plots import agreement as agreement_plots
from vsgcore.plots import committee as committee_plots
from vsgcore.plots import dvsg as dvsg_plots
from vsgcore.plots import verdicts
from vsgcore.plots.style import render
from vsgcore.studies import committee, committee_dynamics, dvsg, readings, variants
from vsgcore.studies.dvsg_methods import fit_method, paper_methods
from vsgcore.studies.effects import ratio_text
from vsgcore.studies.hidden_units import choose_hidden

FIGURES = RESOURCES / "figures"


def drawn(figure, label, panel=0):
    (line,) = (x for x in figure.axes[panel].lines if x.get_label().startswith(label))
    return line.get_xydata().T


@pytest.mark.parametrize("number", range(1, 7))
def test_figures_3_to_8_show_the_papers_recipe(number):
    figure = dvsg_plots.data_set(number)
    (x, curve), (X, y) = drawn(figure, "True curve"), datasets.synthetic(number)
    assert_allclose(curve, np.sin(3 * (x + 0.8) ** 2))
    assert_array_equal(drawn(figure, "Training rows"), [X[:, 0], y])
    assert len(y) == (30 if number <= 3 else 15)
    noise = [
        y - datasets.curve(X[:, 0]) for X, y in (datasets.synthetic(number, d) for d in range(200))
    ]
    assert np.var(noise) == pytest.approx(0.01 if number <= 3 else 0.16, rel=0.08)


def test_table_1_and_figure_9_come_from_the_same_fits():
    reading, (X, y) = readings.named("DVSG", "matched"), datasets.synthetic(5)
    methods, hidden = paper_methods(reading), {5: choose_hidden(5, 0, reading)}
    runs = dvsg.repeat_runs(methods, hidden, reading=reading, n_jobs=1)
    saved = pd.read_csv(FIGURES / "dvsg/table1.csv").query("data == 5")
    assert_allclose(dvsg.table1(runs)[["amse", "vmse"]], saved[["amse", "vmse"]], rtol=1e-4)
    styles = {"Bagging": ":", "Boosting": "-.", "VSG": "--", "DVSG": "-"}
    figure = dvsg_plots.fits(
        X, y, {m: fit_method(methods[m], X, y, hidden[5], 0) for m in styles}, "", reading
    )
    assert [line.get_linestyle() for line in figure.axes[0].lines[2:]] == list(styles.values())
    for name in styles:
        x, fit = drawn(figure, name)
        first = runs.query("method == @name").mse.iloc[0]
        assert np.mean((fit - datasets.curve(x)) ** 2) == pytest.approx(first)


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        (committee.mackey_glass_task(), [1.18405e-3, 2.48572e-6]),
        (committee.sunspot_task(), [0.0267978, 0.0103723]),
    ],
)
def test_baselines_have_their_reference_errors(task, expected):
    errors = [task.test_mse(p) for p in baselines(*task.train, task.X).values()]
    assert_allclose(errors, expected, rtol=1e-5)


@pytest.fixture(scope="module")
def glass():
    task = committee.mackey_glass_task()
    return task, committee.repeat_runs(task, committee.paper_arms(50), 4, n_jobs=1)


def test_figures_4_and_6_and_the_tables_agree_with_the_runs(glass):
    task, runs = glass
    figure = committee_plots.predictions(task, runs.predictions("Active selection"), "", "")
    (times, truth), (_, fit) = drawn(figure, "Series"), drawn(figure, "Committee")
    assert_array_equal(truth, datasets.mackey_glass()[times.astype(int)])
    scores = committee.scores(task, runs).query("method == 'Active selection'").mse
    assert np.mean((fit - truth)[times >= 110] ** 2) == pytest.approx(scores.iloc[0])
    table = committee.table1(task, runs).set_index("method").loc["Active selection"]
    assert table.gem_bias + table.gem_var == pytest.approx(scores.mean())
    assert table.gem_mse == pytest.approx(scores.mean())
    assert scores.mean() < 5e-5
    plain_means = [run.members.mean(axis=0) for run in runs.by_arm["Active selection"]]
    assert table.plain_mse == pytest.approx(np.mean([task.test_mse(p) for p in plain_means]))
    assert table.e_bias + table.e_var + table.e_cov == pytest.approx(table.plain_mse)


def test_the_last_generations_terms_are_those_of_its_own_committee(glass):
    task, runs = glass
    errors = []
    for seed in range(4):
        model = committee.paper_arms(50, random_state=seed)["All data"].fit(*task.train)
        *_, last = model.staged_predict(task.X)
        errors.append(task.test_mse(last))
    table = committee.table1(task, runs, last_generation=True).set_index("method")
    assert table.gem_mse["All data"] == pytest.approx(np.mean(errors))


def test_figures_7_and_8_show_the_best_so_far_against_its_cost(glass):
    curves = committee_dynamics.learning_curves(*glass)
    generation, fitness = drawn(committee_plots.fitness_by_generation(curves), "All data")
    history = curves.query("method == 'All data'")
    assert_array_equal(generation, np.arange(1, 51))
    assert (np.diff(fitness) <= 0).all()
    assert fitness[-1] == history.groupby("run").committee_mse.min().median()
    by_cost = committee_plots.fitness_by_cost(curves)
    rows = drawn(by_cost, "All data", 1)[0]
    assert_allclose(rows * 1e6, generation * (100 * 21 + 10) * 100)
    assert drawn(by_cost, "Active", 1)[0][-1] < rows[-1]


def test_figure_2_is_equations_1_and_2():
    arm = committee.paper_arms(3, added_rows=2)["Active selection"]
    example = committee_dynamics.row_roles(
        committee_dynamics.two_siblings(committee.mackey_glass_task(), arm, 0)
    )
    parts = dict(list(example.groupby(["stage", "individual"])))
    for me, sibling in ["ij", "ji"]:
        easy, hard = (
            parts["parent", me].nsmallest(38, "error"),
            parts["parent", sibling].nlargest(4, "error"),
        )
        assert {*easy.row, *hard.row} <= set(parts["child", me].row)
        assert parts["child", me].row.nunique() == 42


def test_a_generation_that_crosses_no_data_is_refused_with_the_reason():
    arm = committee.paper_arms(9, added_rows=20)["Active selection"]
    with pytest.raises(ValueError, match="shown_generation is 3, but only the first 2 generations"):
        committee_dynamics.two_siblings(committee.mackey_glass_task(), arm, 0, 3)


def test_the_scoreboard_draws_both_readings_with_our_own_questions_apart():
    board = pd.read_csv(FIGURES / "claims.csv").set_index("claim", drop=False)
    axes = np.reshape(verdicts.scoreboard(board).axes, (3, 2))
    assert axes[2, 1].get_title("left") == "Our own questions: textbook reading"
    for part, pair in enumerate(axes):
        labels = [label.get_text() for label in pair[0].get_yticklabels()]
        assert all(("§" in label) == (part < 2) for label in labels)
        rows = board.loc[[label.split(" (§")[0] for label in labels]]
        assert [label.endswith("†") for label in labels] == rows.matched_on.tolist()
        for ax, suffix in zip(pair, ["", "_textbook"], strict=True):
            points = [line.get_xdata()[0] for line in ax.lines if len(line.get_xdata()) == 1]
            assert_allclose(points, rows["effect" + suffix] / rows.bound)
            assert_allclose(ax.lines[0].get_xdata(), rows.paper_effect / rows.bound)


@pytest.mark.parametrize("paper", ["DVSG", "committee"])
def test_the_grid_of_changes_shows_each_ratio_and_frames_the_turns(paper):
    changes = pd.read_csv(FIGURES / "claims/sensitivity.csv").query("paper == @paper")
    (ax,) = verdicts.sensitivity(changes, pd.read_csv(FIGURES / "claims.csv")).axes
    columns = [label.get_text() for label in ax.get_xticklabels()]
    rows = [label.get_text() for label in ax.get_yticklabels()]
    cells = {}
    for text, patch in zip(ax.texts, ax.patches, strict=True):
        x, y = text.get_position()
        cells[rows[y], columns[x]] = text.get_text(), patch.get_linewidth() > 0
    for row in changes.itertuples():
        assert cells[row.claim, row.change] == (ratio_text(row.effect, edges=[]), row.turns)


def test_the_picture_of_agreement_has_each_p_value_and_count_on_its_own_line():
    agreement = pd.read_csv(FIGURES / "agreement.csv")
    axes = agreement_plots.joint_tests(agreement).axes
    for ax, (_, rows) in zip(axes, agreement.groupby(["paper", "table"], sort=False), strict=True):
        names = [label.get_text() for label in ax.get_yticklabels()]
        for line, is_control in zip(ax.lines, [False, True], strict=True):
            expected = rows[rows.is_control == is_control].set_index("implementation").p
            assert {names[int(y)]: x for x, y in line.get_xydata()} == expected.to_dict()
        counts = [label.get_text().split()[0] for label in ax.child_axes[0].get_yticklabels()]
        assert counts == rows.n_inside.astype(str).tolist()


def test_every_published_number_is_drawn_once_and_marked_if_outside():
    numbers = pd.read_csv(FIGURES / "published.csv")
    lines = [line for ax in agreement_plots.published(numbers).axes for line in ax.lines]
    inside = (numbers.low <= numbers.published) & (numbers.published <= numbers.high)
    for marker, expected in [("D", numbers.published[inside]), ("X", numbers.published[~inside])]:
        shown = [x for line in lines if line.get_marker() == marker for x in line.get_xdata()]
        assert sorted(shown) == sorted(expected)


def test_relatives_make_a_worse_committee_than_strangers():
    kin = committee_dynamics.kinship(
        committee.mackey_glass_task(), committee.paper_arms(50)["All data"], range(10)
    )
    early, late = kin.head(5).median(), kin.tail(5).median()
    assert late.best_mse < early.best_mse / 3
    assert late.correlation > 0.95 > 0.8 > early.correlation
    assert late.unrelated_mse < early.committee_mse < late.committee_mse


def test_the_sampled_variants_stay_near_their_saved_effects():
    named = variants.named_variants() | {"Bayesian": BayesianEnsembleRegressor()}
    methods = {name: named[name] for name in ["Bagging", "Gaussian process", "Bayesian"]}
    found = variants.compare_methods(methods, "Bagging", 8, n_jobs=1)
    both = found.merge(pd.read_csv(FIGURES / "future/variants.csv"), on=["problems", "method"])
    assert len(both) == 4
    assert both.effect_y.between(both.low_x, both.high_x).all()


@pytest.mark.parametrize(
    ("kind", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")]
)
def test_every_format_has_the_same_bytes_on_each_run(kind, start):
    first, second = (render(dvsg_plots.data_set(1), kind) for _ in range(2))
    assert first == second
    assert first.startswith(start)


def test_the_tables_take_the_papers_layout():
    printed = dvsg.as_printed(pd.read_csv(FIGURES / "dvsg/table1.csv"))
    assert list(printed["Paper"]) == ["MLP", "Bagging", "Boosting", "VSG", "DVSG"]
    assert_allclose(
        printed["Paper"].loc[5], [[207.5, 133.9, 335.5, 137.5, 128], [13.9, 1.5, 429.9, 1.1, 1.9]]
    )
    printed = committee.table2_as_printed(pd.read_csv(FIGURES / "committee/table2.csv"))
    assert list(printed["Ours"]) == ["mean", "sd", "min", "max"]
    assert_allclose(printed["Paper"].loc["Best tree"], [0.0252, 0.0088, 0.0113, 0.0359])
