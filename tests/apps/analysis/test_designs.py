"""Designed experiments: the order of levels, the sizes of effects, and the test of accuracy."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

from vsgcore.apps.analysis import findings, predictions
from vsgcore.apps.analysis.anova import analyse
from vsgcore.apps.analysis.effects import effects_of
from vsgcore.apps.fitting import fit_ensemble
from vsgcore.apps.roles import Declared
from vsgcore.apps.table_data import prepare


def noise(n):
    return np.random.default_rng(0).normal(size=n)


def sizes(table):
    effects = effects_of(analyse(prepare(table, Declared(["y"], list(table)[:-1]))))
    return effects.table.set_index("term")["size"]


def factorial():
    table = pd.DataFrame(product([-1.0, 1], repeat=4), columns=list("abcd"))
    return table.assign(y=10 * table.a + 4 * table.b - 7 * table.a * table.b + noise(16))


def test_the_sizes_in_a_factorial_are_the_textbooks_effects():
    table = factorial()
    found = sizes(table)
    for term, signs in {"a": table.a, "b": table.b, "a × b": table.a * table.b}.items():
        assert found[term] == pytest.approx(table.y[signs > 0].mean() - table.y[signs < 0].mean())
    assert list(found.index[:3]) == ["a", "a × b", "b"]


@pytest.mark.parametrize(
    ("low", "high"), [("low", "high"), ("-", "+"), ("Off", "On"), ("Lo", "Hi")]
)
def test_named_levels_run_upwards(low, high):
    table = factorial()
    named = table.assign(**{k: np.where(table[k] > 0, high, low) for k in "ab"})
    terms = ["a", "b", "a × b"]
    assert sizes(named)[terms].tolist() == pytest.approx(sizes(table)[terms].tolist())


def test_only_a_whole_set_of_such_levels_is_reordered():
    table = pd.DataFrame({"a": ["medium", "high", "low"] * 2, "b": ["low", "oak", "high"] * 2})
    data = prepare(table.assign(y=noise(6)), Declared(["y"], ["a", "b"]))
    assert data.inputs == {"a": ["low", "medium", "high"], "b": ["high", "low", "oak"]}


def validated(table):
    data = prepare(table, Declared(["y"], list(table)[:-1]))
    anova = analyse(data)
    return anova, predictions.validated(data, fit_ensemble(data, "auto", 0), anova.rows_are_runs)


@pytest.mark.parametrize("n_levels", [4, 7])
def test_a_one_way_design_is_judged_by_its_runs_and_not_by_whole_levels(n_levels):
    level = np.arange(6 * n_levels) % n_levels
    table = pd.DataFrame({"diet": list("ABCDEFG"[k] for k in level)})
    table["y"] = 60 + 3 * np.array([0, 2, 3, 0, 1, 3, 0])[level] + noise(len(level))
    anova, result = validated(table)
    press = ols("y ~ diet", table).fit().get_influence().ess_press
    leave_one_out_r2 = 1 - press / (len(table) * table.y.var(ddof=0))
    assert anova.matter
    assert result.scores.r2["Bayesian"] == pytest.approx(leave_one_out_r2, abs=0.05)
    assert "too narrow" not in findings.trust(result, matter=True)
    assert "stayed together" not in findings.how_compared(anova.design.data, result, by_run=True)


def test_repeats_that_agree_far_too_well_to_be_runs_still_stay_together():
    table = pd.DataFrame(product([1.0, 2, 3, 4], repeat=2), columns=["a", "b"]).loc[
        np.arange(48) // 3
    ]
    table["y"] = noise(16).repeat(3) + noise(48) / 50  # three readings of each specimen
    anova, result = validated(table.reset_index(drop=True))
    assert not anova.rows_are_runs
    assert result.scores.r2["Bayesian"] < 0.5


def test_a_test_that_is_too_hard_gives_no_advice_on_intervals():
    table = pd.DataFrame({"diet": list("ABCD") * 6, "y": np.tile([0, 9, 20, 3], 6) + noise(24)})
    data = prepare(table, Declared(["y"], ["diet"]))
    by_level = predictions.validated(data, fit_ensemble(data, "auto", 0), by_run=False)
    assert "too hard" in findings.accuracy(data, by_level, matter=True)
    assert by_level.coverage < findings.MIN_COVERAGE
    assert "too narrow" not in findings.trust(by_level, matter=True)
