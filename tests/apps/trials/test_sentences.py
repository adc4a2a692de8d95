"""Each sentence of the report appears when it is true, and only then."""

import numpy as np
import pandas as pd
import pytest

from vsgcore.apps.options import TrialOptions
from vsgcore.apps.trials import command, findings
from vsgcore.apps.trials.command import Suggestions


@pytest.fixture
def table():
    """Gain and cost both rise with a, and noise depends on nothing."""
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"a": np.arange(20) % 10, "b": rng.integers(0, 10, 20)})
    rows["gain"] = (50 + 3 * rows.a + rows.b + rng.normal(0, 0.3, 20)).round(1)
    rows["cost"] = (10 + rows.a + rng.normal(0, 0.1, 20)).round(1)
    return rows.assign(noise=rng.normal(50, 1, 20).round(1), hum=rng.normal(9, 1, 20).round(1))


@pytest.fixture
def suggestions(solve):
    def made(*given, **options):
        steps = solve(*given, **options)
        return Suggestions(steps.problem, steps.batch, steps.found)

    return made


def test_a_plain_goal_gets_no_word_on_anything_else(table, suggestions):
    made = suggestions(table, {"gain": "max"}, {"b": 4})
    found = made.conclusions
    summary = " ".join(findings.summary(made))
    for absent in ["likely to meet", "failed", "Only", "average", "Caution", "probability"]:
        assert absent not in summary
    assert "The best setting, by the model: a = 9, b = 4. Expect gain 81" in summary
    assert findings.task(found) == ["The goal: gain as high as possible."]
    assert findings.trade_off(found) == findings.window(found) == ""
    assert findings.allowed(made.problem, made.batch) == ["a: from 0 to 9.", "b: held at 4."]
    assert list(findings.table(made)) == ["trial", "a", "b", "expected gain", "reason"]
    about = findings.about_trials(made)
    assert about.startswith("Brackets hold a 90% interval")
    assert "A trial may expect less" in about
    assert "probability" not in about
    assert "teach" not in about


def test_the_run_sheet_has_a_row_for_each_trial_with_its_own_numbers(table, suggestions):
    candidates = pd.DataFrame({"a": range(9), "b": 3.5})
    made = suggestions(table, {"gain": (65.5, None)}, candidates=candidates, n=9)
    sheet = findings.table(made)
    assert sheet.trial.tolist() == list("123456789")
    truth = 50 + 3 * sheet.a.astype(int) + 3.5
    expected = sheet["expected gain"].str.split().str[0].astype(float)
    np.testing.assert_allclose(expected, truth, atol=0.6)
    assert set(sheet.probability[truth < 65]) == {"under 5%"}
    assert set(sheet.probability[truth > 66]) == {"over 95%"}
    (near,) = sheet.probability[truth == 65.5]
    assert 10 < int(near.removesuffix("%")) < 90
    about = findings.about_trials(made)
    assert "how likely a trial is to meet every limit." in about
    assert "A trial may expect less" not in about


@pytest.mark.parametrize(("n", "shape"), [(3, (12, 4)), (14, (14, 13))])
def test_a_wide_run_sheet_is_turned_if_that_narrows_it(suggestions, n, shape):
    limits = {f"x{k}": (0, 9) for k in range(12)}
    made = suggestions(pd.DataFrame(columns=[*limits, "y"]), {"y": "max"}, limits, n=n)
    sheet = findings.table(made).set_index("trial")
    assert findings.table(made).shape == shape
    by_trial = sheet.T if n == 3 else sheet
    np.testing.assert_array_equal(by_trial[list(limits)].astype(float), made.batch.trials)


def test_the_run_sheet_names_each_candidate(table, suggestions):
    candidates = pd.DataFrame(
        {
            "lot no.": [20417, 20418, 20419, 20420],
            "maker": ["Acme", "Acme", "Bolt", None],
            "pack size": [5, 5, 10, 10],
            "remark": ["old", None, None, None],
            "a": [0.5, 1.5, 7.5, 8.5],
            "b": [1, 2, 3, 4],
        }
    )
    made = suggestions(table, {"gain": "max"}, candidates=candidates, n=2)
    sheet = findings.table(made)
    assert list(sheet)[:4] == ["trial", "lot no.", "maker", "a"]
    assert sheet.iloc[:, 1:4].to_numpy().tolist() == [
        ["20420", "", "8.5"],
        ["20419", "Bolt", "7.5"],
    ]


def test_a_first_design_names_each_candidate_too(suggestions):
    candidates = pd.DataFrame({"name": ["low", "high"], "a": [1, 9]})
    empty = pd.DataFrame(columns=["a", "y"])
    made = suggestions(empty, {"y": "max"}, {"a": (0, 10)}, candidates)
    assert sorted(findings.table(made)[["name", "a"]].to_numpy().tolist()) == [
        ["high", "9"],
        ["low", "1"],
    ]
    assert findings.allowed(made.problem, made.batch) == ["a: from 0 to 10."]
    assert "Only 2 new settings can be run." in findings.summary(made)


def test_without_an_aim_there_is_no_best_setting(table, suggestions):
    made = suggestions(table, {"noise": None, "hum": None}, results=["gain", "cost"])
    assert findings.best_settings(made.conclusions) == []
    assert findings.about_best(made.problem) == "Give a goal to see them."
    assert findings.task(made.conclusions) == [
        "The goal: to learn about noise; to learn about hum."
    ]
    assert "effect on noise and hum, so take what follows about them" in findings.summary(made)[0]


def test_the_search_never_ends_on_a_result_that_nothing_affects(table, suggestions):
    made = suggestions(table, {"noise": "min"}, results=["gain", "cost"])
    summary = findings.summary(made)
    assert "effect on noise, so take what follows about it as a guess" in summary[0]
    assert summary[-1].startswith("The best setting")
    assert findings.task(made.conclusions) == ["The goal: noise as low as possible."]


@pytest.mark.parametrize(
    ("goals", "start"),
    [
        ({"gain": "max", "cost": "min"}, "No one setting is best for gain and cost"),
        ({"gain": "max", "cost": "max"}, "Of the settings to rely on, one comes within the noise"),
        ({"gain": "max", "cost": "min", "noise": (60, None)}, ""),
    ],
)
def test_a_trade_off_is_named_if_there_is_one(table, solve, goals, start):
    found = solve(table, goals).found
    text = findings.trade_off(found)
    assert text.startswith(start)
    assert bool(text) == bool(start)
    assert ("balance" in findings.best_settings(found)[0]) == start.startswith("No")


def test_a_limit_that_no_run_met_names_no_row_and_never_ends_the_search(table, suggestions):
    summary = findings.summary(suggestions(table, {"gain": "max", "cost": (None, 2)}))
    assert summary[0].endswith("is under 5%. The next trials try to come closer.")
    assert summary[-1].startswith("The nearest setting")


def test_failures_alone_give_a_probability_of_running(table, suggestions):
    table["gain"] = table.gain.astype(object).mask(table.a == 9, "failed")
    made = suggestions(table, {"gain": "max"})
    assert "The probability that it will run without failing is" in " ".join(findings.summary(made))


def test_a_test_alone_has_a_window_and_nothing_to_expect(table, suggestions):
    rows = table[["a", "b"]].assign(bond=np.where(table.a < 6, "pass", "peeled"))
    made = suggestions(rows, {"bond": "pass"}, {"b": 4})
    assert findings.window(made.conclusions).endswith(": a 0 to 5, b 4.")
    assert "Expect" not in findings.best_settings(made.conclusions)[0]
    assert "Brackets" not in findings.about_trials(made)


def test_lots_get_the_size_of_their_effect(table, solve):
    table.insert(0, "lot", np.arange(20) // 10)
    table["gain"] += 8 * table.lot
    line = findings.task(solve(table, {"gain": "max"}, groups=["lot"]).found)[1]
    start = "From one lot to another, gain differs by up to "
    assert float(line.removeprefix(start).partition(". ")[0]) == pytest.approx(8, abs=0.4)


def test_trials_with_the_same_caution_share_a_line(table, solve):
    candidates = pd.DataFrame({"a": [14, 12, 8.5], "b": [5, 5, 11]})
    found = solve(table, {"gain": "max"}, candidates=candidates).found
    first, second = (np.flatnonzero(found.trials.settings.b == b) + 1 for b in (5, 11))
    assert sorted(findings.cautions(found)) == [
        f"Caution for trial {second[0]}: b is outside the training range.",
        f"Caution for trials {first[0]} and {first[1]}: a is outside the training range.",
    ]


def test_the_repeat_of_an_outlier_is_no_sign_that_nothing_new_is_left(table, suggestions):
    table.loc[3, "gain"] *= 10
    made = suggestions(table, {"gain": "max"}, n=1)
    assert made.batch.reasons == ["repeat"]
    assert not any("Every allowed" in line for line in findings.summary(made))
    assert "A repeat runs an outlier again" in findings.about_trials(made)
    assert findings.best_settings(made.conclusions)[0].endswith(
        f"Row 5 did better: gain {table.gain[3]:g}."
    )


def test_a_log_scale_is_named(solve):
    made = solve(pd.DataFrame(columns=["dose", "y"]), {"y": "max"}, {"dose": (0.01, 10)})
    assert findings.allowed(made.problem, made.batch) == ["dose: from 0.01 to 10, on a log scale."]


@pytest.mark.parametrize(
    ("given", "goal", "limited"),
    [
        ({}, "as high as possible and at least 40", ["age", "cement"]),
        ({"limit": "age = 7"}, "as high as possible and at least 40", ["age"]),
        ({"goal": "min compressive_strength"}, "as low as possible", []),
    ],
)
def test_the_sample_has_its_own_statements_until_they_are_replaced(given, goal, limited):
    problem, _, found = command.run(TrialOptions(**given))
    assert findings.task(found) == [f"The goal: compressive_strength {goal}."]
    assert problem.space.limited == limited
