"""A statement is taken for what it says, or is a question."""

import re
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest

from vsgcore import suggest
from vsgcore.apps.trials.goals import Goal, combine, parse_statements
from vsgcore.cli import main

TABLE = pd.DataFrame(
    {"A": [1], "B": [2], "C (g)": [3], "x-1": [4], "340": [5], "a,b": [6], "resin": ["B"]}
)


def read(text):
    return combine(parse_statements(text, TABLE))


@pytest.fixture
def plane(tmp_path, monkeypatch):
    """The result rises with both settings, and faster with A."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.integers(-10, 31, (20, 2)), columns=["A", "B"])
    rows["y"] = (50 + 2 * rows.A + rows.B + rng.normal(0, 0.3, 20)).round(1)
    rows.to_csv("a.csv", index=False)
    return rows


def trials_for(*words):
    assert main(["suggest", "a.csv", "--goal", "max y", *words, "--out", "out"]) == 0
    return pd.read_csv("out/suggestions.csv")


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("A = 4,5", "'4.5' or '4, 5'"),
        ("A = 1,500", "'1.5' or '1500' or '1, 500'"),
        ("A = 2, -4,5", "'-4.5' or '-4, 5'"),
        ("A = 100,200,300", "'100200300' or '100, 200, 300'"),
        ("A <= 1,500", "'1.5' or '1500'"),
        ("A + B = 1,500", "'1.5' or '1500'"),
        ("1,250*A + B <= 9", "'1.25' or '1250'"),
    ],
)
def test_a_comma_with_two_meanings_is_a_question(text, choices):
    with pytest.raises(ValueError, match=re.escape(f"more than one meaning. Write {choices}.")):
        read(text)


@pytest.mark.parametrize(
    ("text", "goal"),
    [
        ("A = 4, 5", Goal(values=("4", "5"))),
        ("A = 340", Goal(values=("340",))),
        ("A = 7,14,28", Goal(values=("7", "14", "28"))),
        ("A = 0.5,1.5", Goal(values=("0.5", "1.5"))),
        ("A = -5,-3", Goal(values=("-5", "-3"))),
        ("A <= 4,5", Goal(high=4.5)),
        ("A <= 0,125", Goal(high=0.125)),
        ("1.234,5 <= A <= 12,345.5", Goal(low=1234.5, high=12345.5)),
        ("resin = A,B", Goal(values=("A", "B"))),
        ("resin = B", Goal(values=("B",))),
        ("resin = 1,4-dioxane, water", Goal(values=("1,4-dioxane", "water"))),
    ],
)
def test_a_comma_with_one_meaning_is_taken(text, goal):
    assert list(read(text).values()) == [goal]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("A <= B", ["A - B at most 0"]),
        ("A < B < c", ["A - B below 0", "B - C (g) below 0"]),
        ("a + 5 >= 2*B - 1e-1", ["A - 2*B at least -5.1"]),
        ("-A+B<=-3", ["- A + B at most -3"]),
        ("A + -2*B > 0", ["A - 2*B above 0"]),
        ("A = 2*B", ["A - 2*B equal to 0"]),
        ("100 = A + B", ["A + B equal to 100"]),
        ("-2*A < 6", ["A above -3"]),
        ("-5 < A <= -1", ["A above -5 and at most -1"]),
        ("x-1 <= A", ["x-1 - A at most 0"]),
        ("a,b >= 2", ["a,b at least 2"]),
        ("1 <= 340 <= 2; A <= 340", ["340 at least 1 and at most 2", "A at most 340"]),
        ("A <= 5; A < 5; A < 9; A > 0; A >= 1", ["A at least 1 and below 5"]),
        ("A < 9; A <= 5", ["A at most 5"]),
        ("2*A + B <= 9", ["2*A + B at most 9"]),
        ("A+B <= 9; A + B >= 2", ["A + B at least 2 and at most 9"]),
    ],
)
def test_comparisons(text, words):
    assert [goal.in_words(name) for name, goal in read(text).items()] == words


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("A = 10, 20; A = 20.0, 30", ("20",)),
        ("A = 10, 20, 30; A < 30", ("10", "20")),
        ("A >= 20; A = 10, 20", ("20",)),
        ("resin = X, Y; resin = y, Z", ("Y",)),
        ("resin = Co, CO; resin = CO", ("CO",)),
    ],
)
def test_two_statements_on_one_column_both_hold(text, values):
    assert [goal.values for goal in read(text).values()] == [values]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A = 1, 2; A = 3", "contradict each other: only 1 or 2, only 3"),
        ("A = 1, 2; A > 2", "contradict each other: only 1 or 2, above 2"),
        ("A >= 5; A < 5", "contradict each other: at least 5, below 5"),
        ("A <= A", "must have a column"),
        ("A <= 1,2,3", "Cannot read '1,2,3' as a number"),
        ("A <= 180 °C", "Cannot read '180 °C' as a number"),
        ("A + <= 3", "missing after 'A \\+'"),
        ("A =< 3", "Cannot read 'A =< 3'"),
        ("A <= D", "No single column is called 'D'"),
    ],
)
def test_what_cannot_hold_or_be_read_is_named(text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


def test_a_point_may_mark_thousands_if_the_table_has_a_decimal_comma():
    german = TABLE.copy()
    german.attrs["decimal"] = ","
    with pytest.raises(ValueError, match=re.escape("Write '1.5' or '1500'.")):
        parse_statements("A = 1.500", german)
    with pytest.raises(ValueError, match=re.escape("Write '1.1250' or '1125'.")):
        parse_statements("A <= 1.125", german)
    assert combine(parse_statements("0.125 <= A <= 1.1250", german)) == read("0.125 <= A <= 1.125")


def test_without_rows_a_level_that_names_a_column_is_a_question():
    header = TABLE.head(0)
    with pytest.raises(ValueError, match="write 'resin = B,' with a comma"):
        parse_statements("resin = B", header)
    assert parse_statements("resin = B,", header) == [("resin", Goal(values=("B",)))]


def test_trials_go_up_to_a_strict_limit_and_not_onto_it(plane):
    trials = trials_for("--limit", "A + B < 20")
    assert (trials.A + trials.B).max() == 19
    assert "A + B below 20." in Path("out/report.html").read_text(encoding="utf-8")
    assert trials_for("--limit", "A < 12").A.max() == 11
    assert trials_for("--limit", "1 < A < 2").A.between(1, 2, inclusive="neither").all()


def test_a_range_that_only_excludes_zero_is_not_logarithmic(plane):
    trials_for("--limit", "0 < A <= 200")
    assert "<li>A: from 1 to 200.</li>" in Path("out/report.html").read_text(encoding="utf-8")


def test_trials_keep_one_setting_below_another(plane):
    trials = trials_for("--limit", "A <= B", "B <= 15")
    assert (trials.B - trials.A).min() == 0


def test_a_value_may_start_with_a_minus(plane):
    trials = trials_for("--bounds", "-5,200", "--limit", "-8<=A<=-2", "-A+B<=9", "-n=2")
    assert len(trials) == 2
    assert trials.A.between(-8, -2).all()
    assert (trials.B - trials.A <= 9).all()
    cells = nbformat.read("out/suggestions.ipynb", 4).cells
    (parameters,) = [cell.source for cell in cells if "parameters" in cell.metadata.get("tags", [])]
    assert 'bounds: str = "-5,200"' in parameters


def test_levels_that_differ_only_in_case_are_told_apart(plane):
    plane.insert(0, "metal", ["Co", "CO"] * 10)
    for level in ["Co", "CO"]:
        found = suggest(plane, {"y": "max"}, limits={"metal": level}, random_state=0)
        assert set(found.metal) == {level}
