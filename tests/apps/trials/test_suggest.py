import numpy as np
import pandas as pd
import pytest
from scipy import stats

from vsgcore import suggest
from vsgcore.apps.trials import greedy
from vsgcore.apps.trials.acquisition import utility
from vsgcore.apps.trials.goals import Goal, combine, parse_statements
from vsgcore.apps.trials.ranking import pareto_front
from vsgcore.bayes.outliers import SuspectRowWarning

INPUTS = ["temp", "time", "resin"]


def true_yield(rows):
    return 90 - ((rows.temp - 170) / 6) ** 2 + rows.time / 10 + 3 * (rows.resin == "B")


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(
        {"temp": rng.integers(140, 190, 24), "time": rng.uniform(0, 60, 24).round(1)}
    )
    rows["resin"] = rng.choice(list("ABC"), 24)
    rows["yield"] = true_yield(rows) + rng.normal(0, 0.7, 24)
    return rows.assign(cost=2 + rows.time / 20 + rng.normal(0, 0.1, 24))


def test_trials_are_good_distinct_repeatable_and_can_be_run(table):
    found = suggest(table, {"yield": "max", "cost": None}, 4, random_state=0)
    assert list(found)[:3] == INPUTS
    assert "cost" not in found
    assert true_yield(found).min() > true_yield(table).quantile(0.8)
    assert found.temp.dtype.kind == "i"
    assert (found.time == found.time.round(1)).all()
    assert found.time.between(table.time.min(), table.time.max()).all()
    assert not pd.concat([found[INPUTS], table[INPUTS]]).duplicated().any()
    assert found.equals(suggest(table, {"yield": "max", "cost": None}, 4, random_state=0))
    worst = suggest(table, {"yield": "min", "cost": None}, 1, random_state=0)
    assert worst.temp[0] < 145


def test_limits_hold_widen_and_choose_levels(table):
    limits = {"time": 12.25, "temp": (175, 200), "resin": ["a", "C"]}
    found = suggest(table.drop(columns="cost"), {"yield": "min"}, 5, limits=limits, random_state=0)
    assert set(found.time) == {12.25}
    assert set(found.resin) <= {"A", "C"}
    assert table.temp.max() < found.temp.max() <= 200
    assert found.temp.min() >= 175


@pytest.mark.parametrize("seed", range(4))
def test_a_mixture_keeps_its_sum_and_its_limits(seed):
    rng = np.random.default_rng(seed)
    parts = pd.DataFrame(
        rng.multinomial(1000, rng.dirichlet([2] * 4, 20)) / 10, columns=list("abcd")
    )
    limits = {"a": (None, 30), "b": 20}
    found = suggest(
        parts.assign(y=parts.a * parts.c), {"y": "max"}, 6, limits=limits, random_state=0
    )
    np.testing.assert_allclose(found[list("abcd")].sum(axis=1), 100)
    assert found.a.max() <= 30
    assert set(found.b) == {20}
    assert not np.signbit(found[list("abcd")]).any(axis=None)


def test_candidates_keep_their_index_and_are_not_run_twice(table):
    table = table.drop(columns="cost")
    listed = pd.DataFrame(
        {"temp": [141, 170, 188, 171], "time": [1, 55, 5, 40], "resin": "B"}, list("wxyz")
    )
    found = suggest(table, {"yield": "max"}, 2, candidates=listed, random_state=0)
    assert list(found.index) == ["x", "z"]
    again = suggest(
        pd.concat([table, found]), {"yield": "max"}, 3, candidates=listed, random_state=0
    )
    assert sorted(again.index) == ["w", "y"]
    with pytest.raises(ValueError, match="run already"):
        suggest(pd.concat([table, listed]), {"yield": "max"}, candidates=listed)


def test_the_best_measured_row_is_not_suggested_again(table):
    table = table.drop(columns="cost")
    poor = pd.DataFrame({"temp": [141], "time": [1.0], "resin": ["A"]}, index=["new"])
    candidates = pd.concat([table[INPUTS], poor])
    found = suggest(table, {"yield": "max"}, 3, candidates=candidates, random_state=0)
    assert list(found.index) == ["new"]


def test_the_chance_is_that_of_the_true_noise_which_results_share():
    x, noise = (
        np.arange(11.0).repeat(12),
        np.tile(stats.zscore(stats.norm.ppf(np.linspace(0.04, 0.96, 12))), 11),
    )
    rows = pd.DataFrame({"x": x, "y": 20 + x + noise, "z": 20 - x + noise[::-1]})
    at = pd.DataFrame({"x": [3.2, 4.1, 5.1, 6.1]})
    goals = {"y": (24, None), "z": (14, 17)}
    found = suggest(rows, goals, 4, candidates=at, random_state=0).sort_index()
    truth = stats.norm.cdf(6 - at.x) - stats.norm.cdf(4 - at.x)  # z has the noise of y, negated
    np.testing.assert_allclose(found.chance, truth, atol=0.05)


def test_with_no_goal_it_fills_the_gap():
    x = np.r_[np.linspace(0, 2, 8), np.linspace(8, 10, 8)].round(2)
    found = suggest(pd.DataFrame({"x": x, "y": np.sin(x)}), n=1, random_state=0)
    assert 3 < found.x[0] < 7
    assert found.reason[0] == "uncertain"


def test_a_batch_covers_the_cases_that_its_first_trial_loses():
    utilities, X = np.array([[4.0, 0], [3.9, 0], [0, 3]]), np.eye(3)
    assert greedy.by_improvement(utilities, np.zeros(2), X, X[:0], 2) == [0, 2]
    twins = np.array([[0.0], [0.01], [1]])
    assert greedy.by_improvement(np.c_[[3.0, 2, 1]], np.zeros(1), twins, twins[:0], 3) == [0, 2, 1]


@pytest.mark.parametrize("seed", range(8))
def test_information_follows_the_conditioned_covariance(seed):
    rng = np.random.default_rng(seed)
    samples = 0.4 * rng.normal(size=(12, 5)) @ rng.normal(size=(5, 200))
    C, expected = np.cov(samples, bias=True), []
    for _ in range(4):
        gain = (C**2).sum(axis=0) / (C.diagonal() + 1)
        gain[expected] = 0
        expected.append(k := gain.argmax())
        C = C - np.outer(C[k], C[k]) / (C[k, k] + 1)
    assert greedy.by_information([samples], np.eye(12), np.eye(12)[:0], 4) == expected


def test_only_opposed_goals_are_a_trade_off(table, solve):
    found = solve(table, {"yield": "max", "cost": "min"}).found
    times = {name: own.predictions.settings.time.item() for name, own in found.extremes.items()}
    assert times["cost"] < found.ranking.settings.time[0] < times["yield"]
    assert (pareto_front(found.model, found.ranking).diff().dropna() < 0).all(axis=None)
    assert not solve(table, {"yield": "max", "cost": "max"}).found.extremes


def test_goals_and_limits_in_words(table):
    text = "Maximise Yield; 60 <= yield; 3 > cost >= -1e1"
    below_3 = Goal(0, -10, 3, excludes_high=True)
    assert combine(parse_statements(text, table)) == {"yield": Goal(1, 60), "cost": below_3}
    found = combine(parse_statements("time ≤ 9; 2 < time; resin = A, B", table))
    assert found == {"time": Goal(0, 2, 9, excludes_low=True), "resin": Goal(values=("A", "B"))}
    odd = pd.DataFrame(columns=["fines <75um", "max load"])
    found = combine(parse_statements("max fines <75um; fines <75um >= 2; max load < 3", odd))
    assert found == {"fines <75um": Goal(1, 2), "max load": Goal(high=3, excludes_high=True)}


@pytest.mark.parametrize(
    ("goals", "limits", "cause"),
    [
        ({"yeild": "max"}, {}, "No single column is called 'yeild'"),
        ({"yield": "most"}, {}, "Ask for max, min or a range"),
        ({"yield": ([1], 2)}, {}, "must be 'max', 'min'"),
        ({"yield": (1, 2, 3)}, {}, "must be 'max', 'min'"),
        ({"yield": (9, 3)}, {}, "contradict each other"),
        ({"resin": "max"}, {}, "must hold numbers"),
        ({"yield": "max"}, {"yield": 80}, "is a result"),
        ({"yield": "max"}, {"resin": ["Z"]}, "among A, B, C"),
        ({"yield": "max"}, {"temp": (300, None)}, "give both limits"),
    ],
)
def test_bad_requests_name_their_cause(table, goals, limits, cause):
    with pytest.raises(ValueError, match=cause):
        suggest(table, goals, limits=limits)


def test_idle_inputs_stay_inside_while_a_trend_is_followed_to_its_end():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.random((15, 4)).round(2), columns=list("abcd"))
    for seed in range(2):
        found = suggest(
            rows.assign(y=5 * rows.a + rng.normal(0, 0.1, len(rows))),
            {"y": "max"},
            limits=dict.fromkeys(rows, (0, 1)),
            random_state=seed,
        )
        rows = pd.concat([rows, found[list(rows)]], ignore_index=True)
    assert rows.a.max() == 1
    assert rows[15:][list("bcd")].stack().between(0.05, 0.95).mean() > 0.85


@pytest.mark.parametrize("statement", [{"temp": (None, 160)}, {"cost": (None, 3)}, {"time": "min"}])
def test_a_statement_means_the_same_as_a_goal_and_as_a_limit(table, statement):
    found = suggest(table, {"yield": "max"} | statement, random_state=0)
    assert found.equals(suggest(table, {"yield": "max"}, limits=statement, random_state=0))
    assert list(found)[:4] == [*INPUTS, "predicted yield"]
    assert found.temp.max() <= 160 or found.time.mean() < 20


def test_a_gain_is_not_bought_by_missing_a_limit(table):
    table["yield"] += table.time / 2
    found = suggest(table, {"yield": "max", "cost": (None, 3)}, random_state=0)
    assert (2 + found.time / 20 <= 3).all()


def test_an_equal_least_gain_is_decided_by_the_other(table, solve):
    model = solve(table, {"yield": "max", "cost": "min"}).model
    utilities = utility(model, {"yield": np.c_[[80.0, 95]], "cost": np.c_[[4.8, 4.8]]})
    assert utilities[1] > utilities[0]


def test_the_search_closes_in_on_a_corner_of_many_settings(solve):
    rows = pd.DataFrame(np.random.default_rng(0).random((30, 6)).round(2)).add_prefix("x")
    assert (
        solve(rows.assign(y=rows.sum(axis=1)), {"y": "max"}).found.ranking.predicted.y.max() > 5.3
    )


def odd_table(seed, factor, count):
    """One setting, run `count` times, gives `factor` times what the others suggest."""
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(rng.integers(0, 30, (20, 2)), columns=["a", "b"])
    rows = rows.iloc[[0] * count + [*range(1, 20)]].reset_index(drop=True)
    y = 20 + rows.a / 5 + rows.b / 10 + rng.normal(0, 0.2, len(rows))
    return rows.assign(y=y.mask(rows.index < count, y * factor))


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize(("seed", "factor"), list(enumerate([0, 0.1, 3, 10])))
def test_nothing_contradicts_the_measurements_at_the_same_setting(seed, factor, count, solve):
    rows = odd_table(seed, factor, count)
    made, measured = solve(rows, {"y": (15, 35)}), rows.y[:count].mean()
    expected = made.model.predict(rows[:1])
    _, low, high = expected.intervals["y"][0]
    assert low <= measured <= high
    assert expected.feasibility[0] < (0.9 if count == 1 else 0.5)
    assert tuple(made.found.ranking.settings.iloc[0]) != tuple(rows.iloc[0, :2])


def test_an_outlier_is_repeated_once_and_only_if_it_matters():
    rows = odd_table(0, 10, 1).rename(index={0: "odd"})
    with pytest.warns(SuspectRowWarning, match=r"index 'odd': its y is .* keep=\['odd'\]") as seen:
        first = suggest(rows, {"y": "max"}, random_state=0)[:1]
    assert len(seen) == 1
    assert list(first.loc[0, ["a", "b", "reason"]]) == [*rows.iloc[0, :2], "repeat"]
    for table, goal in [(pd.concat([rows, first[["a", "b"]]]), "max"), (rows, "min")]:
        with pytest.warns(SuspectRowWarning):
            assert "repeat" not in set(suggest(table, {"y": goal}, random_state=0).reason)
    assert suggest(rows, {"y": "max"}, keep=["odd"], random_state=0)["predicted y"].max() > 100
