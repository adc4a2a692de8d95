"""The numbers behind the figures, since nbval ignores images."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from vsgcore import BayesianEnsembleRegressor, datasets
from vsgcore.committee.lags import baselines
from vsgcore.files import RESOURCES
from vsgcore.plots import committee as committee_plots
from vsgcore.plots import dvsg as dvsg_plots
from vsgcore.plots import verdicts
from vsgcore.plots.style import render
from vsgcore.studies import claims, committee, dvsg, sensitivity, variants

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
    methods, (X, y) = dvsg.paper_methods(), datasets.synthetic(5)
    hidden = dvsg.choose_hidden(dvsg.hidden_unit_errors(n_jobs=1))
    runs = dvsg.repeat_runs(methods, {5: hidden[5]}, n_jobs=1)
    saved = pd.read_csv(FIGURES / "dvsg/table1.csv").query("data == 5")
    assert_allclose(dvsg.table1(runs)[["amse", "vmse"]], saved[["amse", "vmse"]], rtol=1e-4)
    styles = {"Bagging": ":", "Boosting": "-.", "VSG": "--", "DVSG": "-"}
    figure = dvsg_plots.fits(
        X, y, {m: dvsg.fitted(methods[m], X, y, hidden[5], 0) for m in styles}, ""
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
    errors = [task.errors(p)["mse"] for p in baselines(*task.train, task.X).values()]
    assert_allclose(errors, expected, rtol=1e-5)


@pytest.fixture(scope="module")
def glass():
    task = committee.mackey_glass_task()
    return task, committee.repeat_runs(task, committee.paper_arms(50), 4, n_jobs=1)


def test_figures_4_and_6_and_the_tables_agree_with_the_runs(glass):
    task, runs = glass
    figure = committee_plots.predictions(task, runs.predictions["Active selection"], "", "")
    (times, truth), (_, fit) = drawn(figure, "Series"), drawn(figure, "Committee")
    assert_array_equal(truth, datasets.mackey_glass()[times.astype(int)])
    scores = runs.scores.query("method == 'Active selection'").mse
    assert np.mean((fit - truth)[times >= 110] ** 2) == pytest.approx(scores.iloc[0])
    table = committee.table1(task, runs).set_index("method").loc["Active selection"]
    assert table.gem_bias + table.gem_var == pytest.approx(scores.mean())
    assert scores.mean() < 5e-5


def test_figures_7_and_8_show_the_best_so_far_against_its_cost(glass):
    curves = committee.learning_curves(glass[1])
    generation, fitness = drawn(committee_plots.fitness_by_generation(curves), "All data")
    history = glass[1].history.query("method == 'All data'")
    assert_array_equal(generation, np.arange(1, 51))
    assert (np.diff(fitness) <= 0).all()
    assert fitness[-1] == history.groupby("run").committee_mse.min().median()
    by_cost = committee_plots.fitness_by_cost(curves)
    rows = drawn(by_cost, "All data", 1)[0]
    assert_allclose(rows * 1e6, generation * (100 * 21 + 10) * 100)
    assert drawn(by_cost, "Active", 1)[0][-1] < rows[-1]


def test_figure_2_is_equations_1_and_2():
    arm = committee.paper_arms(3, added_rows=2)["Active selection"]
    example = committee.row_roles(*committee.two_siblings(committee.mackey_glass_task(), arm, 0))
    parts = dict(list(example.groupby(["stage", "individual"])))
    for me, sibling in ["ij", "ji"]:
        easy, hard = (
            parts["parent", me].nsmallest(38, "error"),
            parts["parent", sibling].nlargest(4, "error"),
        )
        assert {*easy.row, *hard.row} <= set(parts["child", me].row)
        assert parts["child", me].row.nunique() == 42


def test_claims_point_the_right_way():
    """Invented results in which everything that the DVSG paper says is true."""
    rng, rows = np.random.default_rng(0), []
    for data, draw, _ in np.ndindex(6, 30, 3):
        dvsg_mse = 0.5 if data < 3 else 1.5
        facts = {"MLP": (5, 1, 1), "Bagging": (1.2, 3, 1), "Boosting": (5, 0.1, 9)}
        facts |= {"VSG": (1, 2, 1.05), "DVSG": (dvsg_mse, 1, 1), "OLA": (1, 1, 5)}
        rows += [(m, data + 1, draw, *(v * rng.uniform(0.95, 1.05, 3))) for m, v in facts.items()]
    results = pd.DataFrame(rows, columns=["method", "data", "draw", "mse", "train_mse", "seconds"])
    board = claims.judge({"DVSG": list(claims.dvsg_claims(results))})
    assert (set(board.verdict), set(board.n)) == ({"supported"}, {30})


def test_committee_claims_reverse_with_the_arms(glass):
    task, runs = glass
    swap = {"All data": "Active selection", "Active selection": "All data"}
    members = {swap.get(name, name): values for name, values in runs.members.items()}
    swapped = committee.Runs(runs.scores.replace(swap), runs.history.replace(swap), {}, members)
    a, b = (claims.judge({"": list(claims.committee_claims(task, r, r))}) for r in (runs, swapped))
    active = a.claim.str.startswith("Active")
    assert_allclose((a.effect * b.effect)[active], 1)
    assert (
        a.set_index("claim").effect[
            ["Active selection does less work", "A committee beats the best tree: Mackey-Glass"]
        ]
        < 0.9
    ).all()


def test_the_scoreboard_draws_the_saved_claims():
    board = pd.read_csv(FIGURES / "claims.csv")
    lines = [line for ax in verdicts.scoreboard(board).axes for line in ax.lines]
    points = [line.get_xdata()[0] for line in lines if len(line.get_xdata()) == 1]
    assert_allclose(points, board.effect / board.bound)
    assert ((board.high < board.bound) == (board.verdict == "supported")).all()
    assert ((board.low > board.bound) == (board.verdict == "contradicted")).all()


def test_map_cells_equal_direct_runs(glass):
    task, runs = glass
    cells, _ = sensitivity.committee_maps({"": (task, 50)}, [2], [10], range(4), n_jobs=1)
    logs = np.log(runs.scores.pivot_table("mse", "run", "method"))
    expected = np.exp((logs["Active selection"] - logs["All data"]).mean())
    assert cells.effect[0] == pytest.approx(expected, rel=1e-3)
    axes = {"n_hidden": [3], "spread": [0, 0.9]}
    cells = sensitivity.network_map(
        ("DVSG", "VSG"), axes, dict.fromkeys(range(7)), range(3), n_jobs=1
    )
    assert list(cells.effect == 1) == list(cells.spread == 0)


def test_the_sampled_variants_stay_near_their_saved_effects():
    named = variants.named_variants() | {"Bayesian": BayesianEnsembleRegressor()}
    methods = {name: named[name] for name in ["Bagging", "Gaussian process", "Bayesian"]}
    found = variants.compare_methods(methods, "Bagging", n_draws=8, n_jobs=1)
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
    printed = committee.as_printed(pd.read_csv(FIGURES / "committee/table2.csv"))
    assert list(printed["Ours"]) == ["mean", "sd", "min", "max"]
    assert_allclose(printed["Paper"].loc["Best tree"], [0.0252, 0.0088, 0.0113, 0.0359])
