"""The rules of the acquisition and of the conclusions, one at a time."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from vsgcore import suggest
from vsgcore.apps.trials import conclusions, search
from vsgcore.apps.trials.acquisition import build_acquisition, utility
from vsgcore.apps.trials.conclusions import Progress
from vsgcore.apps.trials.failure_classifier import _expectation_propagation
from vsgcore.apps.trials.ranking import best_has_been_run, has_converged, rank
from vsgcore.apps.trials.search import Pool


@pytest.fixture
def line():
    """y = 50 + x and z = 10 + x, for x from 0 to 20."""
    x = np.arange(21)
    noise = np.random.default_rng(0).normal(0, 0.1, (2, 21))
    return pd.DataFrame({"x": x, "y": 50 + x + noise[0], "z": 10 + x + noise[1]})


def at(*values):
    return pd.DataFrame({"x": values})


def failing(table, rows):
    return table.assign(y=table.y.astype(object).mask(rows, "failed"))


def ranked(model, rows):
    return rank(model, Pool(rows, model.sample(rows)))


def place_of(model, utilities):
    """The value of x at which the line has these utilities."""
    ends = utility(model, model.sample(at(2, 8))).mean(axis=1)
    return 2 + 6 * (utilities.mean() - ends[0]) / (ends[1] - ends[0])


def test_expectation_propagation_is_exact_for_one_run():
    """The posterior is then a skew normal, whose moments EP matches."""
    prior = 9.0
    inverse, weights, _ = _expectation_propagation(np.array([[[prior]]]), np.array([1.0]))
    exact = stats.skewnorm(np.sqrt(prior), scale=np.sqrt(prior))
    assert prior * weights.item() == pytest.approx(exact.mean(), rel=1e-4)
    assert prior - prior**2 * inverse.item() == pytest.approx(exact.var(), rel=1e-4)


def test_the_incumbent_comes_from_the_allowed_runs_that_are_finished(line, solve):
    line.loc[9:12, "y"] = np.nan
    model = solve(line, {"y": "max"}, {"x": (0, 10)}).model
    acquisition = build_acquisition(model, np.random.default_rng(0))
    assert place_of(model, acquisition.good_run) == pytest.approx(6, abs=0.2)  # of 0 to 8
    assert place_of(model, acquisition.incumbent) == pytest.approx(10, abs=0.2)


def test_a_finished_run_does_not_raise_the_incumbent_above_the_quartile(line, solve):
    model = solve(line, {"y": "max"}).model
    acquisition = build_acquisition(model, np.random.default_rng(0))
    assert place_of(model, acquisition.incumbent) == pytest.approx(15, abs=0.2)


def test_a_lucky_run_among_failures_does_not_raise_the_incumbent(line, solve):
    table = pd.concat([failing(line, line.x > 8)] * 2 + [line[18:19]], ignore_index=True)
    model = solve(table, {"y": "max"}).model
    acquisition = build_acquisition(model, np.random.default_rng(0))
    assert place_of(model, acquisition.good_run) == pytest.approx(6, abs=0.2)  # 6.5 with it


def test_only_a_search_for_a_goal_avoids_the_edges(line, solve):
    def weights(goal, **options):
        model = solve(line, {"y": goal}, **options).model
        return build_acquisition(model, np.random.default_rng(0)).weights(at(0, 10)).tolist()

    assert weights("max") == [0.5, 1]
    assert weights(None) == weights("max", candidates=at(0.5, 3.5)) == [1, 1]


def test_a_held_setting_is_at_no_edge(line, solve):
    line.insert(0, "b", np.arange(21) % 3)
    space = solve(line, {"y": "max"}, {"b": (1, 1)}).problem.space
    assert space.edges(at(10).assign(b=1)).tolist() == [0]


def test_with_limits_alone_the_middle_of_the_band_is_best(line, solve):
    model = solve(line, {"y": (55, 61)}).model
    assert ranked(model, at(6, 10, 8, 7)).settings.x[:2].tolist() == [8, 7]


def test_a_poor_trial_is_not_promising_even_if_it_cannot_miss(line, solve):
    batch = solve(line, {"y": "max"}, candidates=at(2.5, 19.5)).batch
    assert batch.reasons == ["promising", "uncertain"]


def test_without_an_aim_the_search_is_not_refined(line, solve):
    line["x"] = line.x + 0.0001
    assert len(solve(line, {"y": None}).batch.pool.settings) <= search.N_GLOBAL + len(line)


def test_what_is_learnt_does_not_depend_on_the_unit():
    x = np.r_[np.linspace(0, 2, 8), np.linspace(8, 10, 8)].round(2)
    y = np.sin(x) + np.random.default_rng(0).normal(0, 0.1, 16)
    small, large = (
        suggest(pd.DataFrame({"x": x, "y": unit * y}), n=4, random_state=0).x
        for unit in (2.0**-20, 2.0**20)
    )
    assert small.tolist() == large.tolist()


def test_a_finished_candidate_is_never_repeated(line):
    with pytest.raises(ValueError, match="run already"):
        suggest(line, {"y": "max"}, candidates=at(3, 4))


def test_a_candidate_with_a_blank_is_left_out(line):
    assert suggest(line[::3], {"y": "max"}, candidates=at(1, None)).index.tolist() == [0]
    with pytest.raises(ValueError, match="No candidate is complete"):
        suggest(line, {"y": "max"}, candidates=at(np.nan))


def test_a_run_under_way_is_no_evidence_of_success(line, solve):
    table = failing(line[["x", "y"]], line.x > 12)
    waiting = pd.concat([table, at(*[19] * 6)], ignore_index=True)
    assert solve(waiting, {"y": "max"}).model.feasibility.success(at(19)) < 0.05
    assert solve(line, {"y": "max"}).model.feasibility.success(at(19)) == 1


def test_bounds_are_for_the_first_result_alone(line):
    """They exclude every z, so they would be refused for it."""
    table = line.astype(object)
    table.loc[20] = [20, ">69.5", ">29.5"]
    goals = {"y": "max", "z": None}
    found = suggest(table, goals, candidates=at(30), bounds=(40, 69.6), random_state=0)
    assert found["y high (90%)"].item() <= 69.6


def test_each_result_that_is_asked_for_is_estimated_beyond_its_bounds(line, solve):
    table = line.astype(object)
    table.loc[17:, ["y", "z"]] = [">66.5", ">26.5"]
    both = solve(table, {"y": "max", "z": None}).problem.results
    assert both.iloc[-1].tolist() == pytest.approx([70, 30], abs=1.5)
    assert list(solve(table, {"y": "max"}).problem.data.estimated) == ["y"]
    assert suggest(table[16:19], {"y": "max"}, limits={"x": (0, 9)}).reason[0] == "first design"


@pytest.mark.parametrize("lots", [["A"] * 21, list(map(str, range(21)))])
def test_one_lot_or_one_run_in_each_has_no_effect_to_take_out(line, solve, lots):
    line.insert(0, "lot", lots)
    assert not solve(line, {"y": "max"}, groups=["lot"]).model.surrogates["y"].has_lots


def test_a_test_may_ask_for_a_word_that_elsewhere_means_no_value(line, solve):
    table = line.assign(flaw=["pending", *["-"] * 10, *["bubbles"] * 10])
    results = solve(table, {"y": "max", "flaw": "-"}).problem.results
    np.testing.assert_array_equal(results.flaw, [np.nan] + [1] * 10 + [0] * 10)


def test_a_test_that_no_run_has_passed_or_taken_yet_is_no_error(line):
    def trials(bond):
        table = line.loc[::2, ["x", "y"]].assign(bond=bond)
        return suggest(table, {"y": "max", "bond": "pass"}, results=["y"], random_state=0)

    assert trials("peeled").chance.max() < 0.5
    assert len(trials(np.nan)) == 3


def test_a_feasible_run_was_allowed_and_met_everything(line, solve):
    table = line.assign(bond=np.where(line.x == 5, "peeled", "pass"), note=1.5 * line.x)
    table["note"] = table.note.astype(object).mask(line.x == 6, "cracked")
    goals = {"y": "max", "z": (None, 18.5), "bond": "pass"}
    made = solve(table, goals, {"x": (3, 20)})
    assert made.problem.runs.x[made.found.feasible_runs].tolist() == [3, 4, 7, 8]


def test_a_planned_run_is_not_a_feasible_one(line, solve):
    made = solve(pd.concat([line, at(3.5)], ignore_index=True), {"y": "max"})
    assert made.problem.runs.x[made.found.feasible_runs].tolist() == list(range(21))


def test_an_objective_takes_a_risk_that_limits_alone_do_not(line, solve):
    """At x = 9.95 the limit is met about two times in three."""
    limit = {"z": (None, 20)}
    with_objective = solve(line, {"y": "max"} | limit).model
    assert 0.5 < with_objective.feasibility.probability(at(9.95)) < 0.95
    ranking = ranked(with_objective, at(9.95, 11, 0))
    assert ranking.is_reliable.tolist() == [True, True, False]
    assert ranking.settings.x[2] == 11
    assert ranked(solve(line[["x", "z"]], limit).model, at(9.95, 5)).settings.x.tolist() == [
        5,
        9.95,
    ]


def test_a_far_or_riskier_setting_is_not_one_to_rely_on(line, solve):
    ranking = ranked(solve(line, {"y": "max"}).model, at(40, 20, 10))
    assert ranking.settings.x.tolist() == [20, 10, 40]
    assert ranking.is_reliable.tolist() == [True, True, False]
    model = solve(failing(line, line.x > 12), {"y": "max"}).model
    assert 0.5 < model.feasibility.success(at(12)) < 0.9
    assert ranked(model, at(12, 5)).is_reliable.tolist() == [True, False]


def test_only_a_feasible_gain_keeps_the_search_open(line, solve):
    model = solve(line, {"y": "max", "z": (None, 20.5)}).model
    assert has_converged(model, ranked(model, at(10, 15)), "y")
    model = solve(failing(line, line.x > 12), {"y": "max"}).model
    assert has_converged(model, ranked(model, at(10, 19)), "y")
    model = solve(line, {"y": "max"}).model
    assert not has_converged(model, ranked(model, at(20, 30)), "y")


def test_progress(line, solve):
    def progress(table, **limits):
        return solve(table, {"y": "max"}, limits).found.progress

    assert progress(line) is Progress.CONVERGED
    assert progress(line, x=(0, 40)) is Progress.SEARCHING
    assert progress(line.drop([9, 10]), x=[2, 10]) is Progress.UNCONFIRMED


def test_a_failed_run_does_not_confirm_the_best_setting(line, solve):
    model = solve(failing(line, line.x > 12), {"y": "max"}).model
    assert best_has_been_run(model, ranked(model, at(12)))
    assert not best_has_been_run(model, ranked(model, at(19)))


@pytest.mark.parametrize(
    ("y", "z", "feasibility", "is_better"),
    [
        (2, 0, 1.0, True),
        (2, 1, 1.0, False),  # a trade-off
        (0.001, 0, 1.0, False),  # less than the report would show
        (2, 0, 0.1, True),  # it is risky, but predicted within the limit
        (9, 0, 0.6, True),  # it is predicted beyond the limit, but likely to meet it
        (9, 0, 0.1, False),
    ],
)
def test_which_setting_takes_away_a_superlative(line, solve, y, z, feasibility, is_better):
    model = solve(line, {"y": "max", "z": "min"}, {"y": (None, 65)}).model
    predicted = pd.DataFrame({"y": [60, 60 + y], "z": [20, 20 + z]})
    ranking = ranked(model, at(10, 10))._replace(
        predicted=predicted, feasibility=np.array([1, feasibility])
    )
    assert conclusions._recommend(model, ranking, 0, ["y", "z"]).has_better_setting == is_better


def test_a_window_holds_a_listed_value_even_between_close_ones(line, solve):
    window = solve(line, {"y": (55, 65)}, {"x": [8, 9, 10, 11, 12]}).found.window
    assert window.low[0] == window.high[0]
