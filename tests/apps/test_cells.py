"""Words, bounds and blanks: each is taken for what it says, or asked about."""

import html
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vsgcore import read_table, suggest
from vsgcore.apps import loading, table_notes
from vsgcore.apps.censoring import impute
from vsgcore.apps.options import TableOptions
from vsgcore.apps.reading.words import Meaning, meaning_of
from vsgcore.apps.roles import Declared
from vsgcore.apps.table_data import prepare
from vsgcore.apps.table_data.sentinels import sentinels_in
from vsgcore.cli import main


@pytest.fixture
def rows():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.integers(10, 100, (24, 2)), columns=["a", "b"])
    return rows.assign(y=(20 + rows.a / 2 + rows.b / 20 + rng.normal(0, 0.5, 24)).round(1))


def having(rows, name, cells):
    """The table with these cells at the top of a column, which is row 2 of its file."""
    return rows.assign(**{name: [*cells, *rows[name][len(cells) :]]})


def loaded(table, **options):
    table.to_csv("a.csv", index=False)
    return loading.load(TableOptions(file="a.csv", target="y", **options))[0]


def answers(table):
    """The values of --replace that the question offers, as a shell would pass them on."""
    with pytest.raises(ValueError, match="--replace") as question:
        loaded(table)
    flags = re.findall(r"""--replace((?: (?:".*?"|'.*?'))+)""", str(question.value))
    return ["; ".join(shlex.split(flag)) for flag in flags]


@pytest.mark.parametrize(
    ("meaning", "words"),
    [
        (Meaning.NO_VALUE, "NA|#DIV/0!|#NAME?|Not  measured|running|in progress|awaiting lab"),
        (Meaning.BELOW_DETECTION, "not detected|BDL|<LOD|< LOQ|below detection limit"),
        (Meaning.FAILED, "FAILED|gelled|sample cracked|exploded"),
        (Meaning.UNKNOWN, "ND|n.d.|RT|trace|no failure|crack-free|zero cracks|didn't gel|angel|#3"),
    ],
)
def test_only_a_word_with_one_meaning_is_known(meaning, words):
    assert {meaning_of(word) for word in words.split("|")} == {meaning}


def test_each_answer_for_a_word_in_a_result_does_what_it_says(rows):
    table = having(rows, "y", ["ND", "ND"])
    failed, missing, low, high = (loaded(table, replace=text) for text in answers(table))
    assert list(failed.failures.index) == list(missing.planned.index) == [2, 3]
    assert missing.failures.empty
    assert 0 < low.y[:2].min() <= low.y[:2].max() < rows.y[2:].min()
    assert high.y[:2].min() > rows.y[2:].max()


def test_an_answer_has_the_unit_of_the_cells(rows):
    table = having(rows.assign(y=[f"{y}%" for y in rows.y / 100]), "y", ["ND"])
    assert 2 in loaded(table, replace=answers(table)[2]).estimated["y"]


def test_a_word_in_a_result_that_is_not_used_is_no_question(rows):
    assert len(loaded(having(rows.assign(z=rows.y), "z", ["ND"])).y) == 24


@pytest.mark.parametrize("word", ["RT", "$x", '"', "failed"])
def test_a_word_in_a_setting_is_a_question(rows, word):
    table = having(rows, "a", [word])
    (answer,) = answers(table)
    assert loaded(table, replace=answer.replace("NUMBER", "22")).X[0, 0] == 22


def test_a_word_among_numbered_kinds_is_one_more(rows):
    table = having(rows.assign(b=[1, 2] * 12), "b", ["X"])
    assert loaded(table, categories="b").inputs["b"] == ["1", "2", "X"]


def test_a_word_in_a_row_to_predict_is_a_question_too(rows):
    Path("b.csv").write_text("a,b\n30,40\nRT,50\n")
    with pytest.raises(ValueError, match=r"In b\.csv: The setting 'a' has 'RT' in row 3"):
        loaded(rows, predict="b.csv")
    _, new = loading.load(TableOptions(file="a.csv", target="y", predict="b.csv", replace="RT=22"))
    assert list(new.a) == [30, 22]


@pytest.mark.parametrize("blank", ["", "-", "n/a", -999])
def test_many_blanks_are_a_question_and_each_answer_fills_them(rows, blank):
    table = rows.assign(a=[cell for a in (10, 20, 40, 80, 85, 90) for cell in (a, *[blank] * 3)])
    above, zero, median = (loaded(table, replace=text).X[:5, 0] for text in answers(table))
    assert list(above) == [10, 10, 10, 10, 20]
    assert list(zero) == [10, 0, 0, 0, 20]
    assert list(median) == [10, 60, 60, 60, 20]


def test_a_category_written_once_per_group_is_a_question(rows):
    table = rows.assign(a=["X", *[""] * 11, "Y", *[""] * 11])
    above, own = (loaded(table, replace=text) for text in answers(table))
    assert list(above.table.a) == ["X"] * 12 + ["Y"] * 12
    assert own.inputs["a"] == ["X", "Y", "none"]


def test_a_few_blanks_are_filled_and_the_summary_says_so(rows):
    summary = table_notes.summary(loaded(having(rows, "a", ["", "NA"])))
    median = rows.a[2:].median()
    assert f"Where a has no value, its median, {median:g}, fills rows 2, 3." in summary
    assert table_notes.summary(loaded(rows)) == []


def test_replace_takes_a_column_any_case_and_either_decimal_mark():
    text = "id;T (°C);x;y\nS1;rt;1;1,5\nS2;40,5;2;rt\nS3;;;\nS4;;5;ND\nS5;9;3;7\n"
    Path("a.csv").write_text(text, encoding="utf-8")
    table = read_table("a.csv", replace="t: RT = 22.5; nd = <=0.5; T: blank = 0; x = 1")
    assert table.iloc[:, 1].fillna(-1).tolist() == [22.5, 40.5, -1, 0, 9]
    assert table.y.fillna(-1).tolist() == [1.5, -1, -1, 0.5, 7]
    assert "--replace found no cell for 'x'." in table.attrs["alerts"]
    with pytest.raises(ValueError, match="Cannot read 'RT' in --replace"):
        read_table("a.csv", replace="RT")


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([50, 60, 85, -999, -999], [-999, -999]),
        ([1, 50, 95, -99], [-99]),
        ([1, 2, 3, 9999.9], [9999.9]),
        ([-80, 0, 40, -99], []),
        ([10, 400, 800, 999], []),
        ([10, 12, 15, 99], []),
        ([0, 0, 0, 999], []),
    ],
)
def test_nines_are_a_code_only_where_they_do_not_belong(values, codes):
    assert list(sentinels_in(pd.Series(values))) == codes


def test_a_code_is_named_first_unless_it_is_kept(rows):
    table = having(rows, "y", [-999, -999])
    assert len(loaded(table, keep="2").y) == 23
    assert main(["suggest", "a.csv", "--goal", "max y", "--out", "out"]) == 0
    page = html.unescape(Path("out/report.html").read_text(encoding="utf-8"))
    first = re.findall("<li>(.*?)</li>", page)[0]
    assert first.startswith("Check row 2: its y is -999, which was taken for no value.")


@pytest.mark.parametrize("side", [-1, 1])
def test_estimates_follow_the_trend_beyond_the_limit(rows, side):
    y = rows.y.to_numpy()
    limit = np.quantile(y, 0.5 + side / 6)
    sides = side * (side * (y - limit) > 0)
    X = rows[["a", "b"]].to_numpy(float)
    found = impute(X, np.where(sides, limit, y), sides, (0, np.inf), np.random.default_rng(0))
    assert (found == y)[sides == 0].all()
    assert (side * (found - limit) > 0)[sides != 0].all()
    assert abs(found - y)[sides != 0].mean() < abs(limit - y)[sides != 0].mean() / 3


def test_trials_stay_where_a_result_is_within_its_range(rows):
    z = 100 * rows.a + np.random.default_rng(1).normal(0, 60, 24).round()
    table = rows.assign(z=z.astype(object).mask(z > 6000, ">6000"))
    found = suggest(table, {"y": "max", "z": (None, 6000)}, random_state=0)
    assert found.a.between(50, 61).all()


@pytest.mark.parametrize("seed", range(4))
def test_a_lone_bound_misses_the_limit_that_it_contradicts(rows, seed):
    table = having(rows, "y", [">80"])
    near = rows[["a", "b"]][:1] + 0.01
    found = suggest(table, {"y": (None, 80)}, 1, candidates=near, random_state=seed)
    assert found.chance[0] < 0.5


def test_the_summary_says_what_became_of_bounds(rows):
    data = loaded(having(rows, "y", ["not detected", "<30"]))
    (alert,) = table_notes.summary(data)
    assert alert.startswith("y is known only by a bound in rows 2, 3.")
    assert data.y[0] < rows.y[2:].min()
    assert list(data.kept[:3]) == [True, True, False]


def test_estimates_keep_to_the_bounds_that_were_given(rows):
    table = rows.assign(y=rows.y.astype(object).mask(rows.y > 55, ">55"))
    assert 55 < loaded(table, bounds="0,56").y.max() < 56
    with pytest.raises(ValueError, match="beyond --bounds"):
        loaded(table, bounds="0,55")


def test_a_test_that_is_still_running_has_not_failed(rows):
    table = rows.assign(bond=["running"] * 6 + ["pass"] * 18)
    assert (suggest(table, {"y": "max", "bond": "pass"}, random_state=0).chance == 1).all()


COUNT = np.arange(1, 25)


def test_an_ordinary_table_has_no_summary(rows):
    rows.insert(0, "machine", COUNT % 3 + 1)
    rows.insert(0, "rat", (COUNT + 3) // 4)
    rows.insert(0, "block", ["I", "II"] * 12)
    rows.insert(0, "name", [f"S{k}" for k in COUNT])
    rows.insert(0, "Run", COUNT + 40)
    rows.insert(0, "ID", COUNT**2)
    data = loaded(rows.assign(diet=["p", "q"] * 12))
    assert data.inputs["machine"] == ["1", "2", "3"]
    assert table_notes.summary(data) == []


@pytest.mark.parametrize(
    ("name", "values", "sentence"),
    [
        ("Essai", COUNT, "Taken as row numbers, and left out: Essai."),
        ("NO", COUNT**2, "Taken as row numbers, and left out: NO."),
        ("test", COUNT % 3 + 1, "Taken as blocks: test."),
        ("batch", [100, 200, 500] * 8, "Taken as blocks: batch."),
        ("solvent", [f"s{k % 16}" for k in COUNT], "Left out as free text: solvent."),
        ("owner", [f"s{k % 22}" for k in COUNT], None),
        ("sample", [f"s{k % 16}" for k in COUNT], None),
        ("remark", ["hot", "hot", "wet", *[f"r{k}" for k in range(15)], *[""] * 6], None),
    ],
)
def test_an_uncertain_role_is_in_the_summary_until_it_is_given(rows, name, values, sentence):
    rows.insert(0, name, values)
    found = [line.partition(" If you")[0] for line in table_notes.summary(loaded(rows))]
    assert found == ([sentence] if sentence else [])
    if sentence:
        assert table_notes.summary(loaded(rows, settings=name)) == []


@pytest.mark.parametrize(
    ("name", "formula", "is_uncertain"),
    [
        ("z", "a + 2 * b", False),
        ("z", "a * b % 17", True),
        ("cost", "a * b % 17", False),
        ("time", "a + 2 * b", True),
        ("z", "a // 25", True),
        ("z", "0 * a", False),
        ("z", "(a * b % 17).where(a > 60)", False),
    ],
)
def test_a_second_result_is_in_the_summary_unless_it_looks_measured(
    rows, name, formula, is_uncertain
):
    table = rows.assign(**{name: rows.eval(formula)})
    sentence = (
        f"Taken as results, since they stand right of one: {name}. "
        "If you set one, name it in --settings."
    )
    assert table_notes.summary(loaded(table)) == [sentence] * is_uncertain
    assert table_notes.summary(loaded(table, results=name)) == []


def test_a_guess_in_reading_is_in_the_summary_only_if_the_column_is_used(rows):
    table = having(rows.assign(cost=rows.y), "cost", ["<30"])
    table.insert(0, "name", ["Co", "CO", *[f"n{k}" for k in range(22)]])
    assert table_notes.summary(loaded(table)) == []
    assert table_notes.summary(loaded(table, settings="cost")) == [
        "Column 'cost': the limit itself stands in for '<30' in row 2."
    ]


def test_many_subjects_are_groups_and_no_inputs(rows):
    table = pd.concat([rows, rows.assign(y=rows.y + 1)])
    table.insert(0, "subject", table.index + 1)
    data = loaded(table)
    assert (data.groups, data.blocking, list(data.inputs)) == ("subject", ["subject"], ["a", "b"])


def test_groups_in_a_dataframe_stay_labels_though_they_look_like_amounts():
    plots = [f"{block} {variety}" for block in range(1, 13) for variety in "AB"] * 2
    table = pd.DataFrame({"plot": plots, "x": np.repeat([0, 1], 24), "y": np.arange(48.0)})
    data = prepare(table, Declared(["y"], groups=["plot"]))
    assert data.group_labels.tolist() == plots


def test_the_estimate_of_a_bound_is_never_quoted_as_a_measurement():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"temp": rng.integers(140, 200, 20), "time": rng.integers(10, 60, 20)})
    impurity = (np.exp(5 - table.temp / 30 - table.time / 25) * rng.lognormal(0, 0.5, 20)).round(2)
    table.assign(impurity=impurity.where(impurity > 0.1, "<0.1")).to_csv("a.csv", index=False)
    assert main(["suggest", "a.csv", "--goal", "min impurity", "--out", "out"]) == 0
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert "known only by a bound" in page
    assert "did better" not in page
