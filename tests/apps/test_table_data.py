"""A table's inputs and rows, as a model and a report see them."""

import numpy as np
import pandas as pd
import pytest

from vsgcore.apps import loading, table_notes
from vsgcore.apps.censoring import with_estimates
from vsgcore.apps.fitting import fit_ensemble
from vsgcore.apps.options import TableOptions, TrialOptions
from vsgcore.apps.roles import Declared
from vsgcore.apps.table_data import inputs_in, prepare
from vsgcore.apps.table_data.region import OUTSIDE

Y = Declared(["y"])


@pytest.fixture
def rows():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.uniform(1, 10, (20, 2)).round(1), columns=["a", "b"])
    return rows.assign(y=(5 * rows.a + rng.normal(0, 0.5, 20)).round(1))


@pytest.mark.parametrize(
    ("change", "declared", "cause"),
    [
        ({"y": [1, 2, 3, 4] + [None] * 16}, Y, "Only 4 rows have a 'y'"),
        ({"y": 3}, Y, "nothing to predict"),
        ({"a": 1, "b": "x"}, Y, "No setting varies"),
        ({"b": [None, *"p" * 9, *"q" * 10]}, Declared(["y"], groups=["b"]), "empty in row 2"),
        ({"y": ["ND", "odd", *map(str, range(18))]}, Y, "likewise for the other words"),
    ],
)
def test_a_table_that_cannot_be_modelled_is_refused(rows, change, declared, cause):
    with pytest.raises(ValueError, match=cause):
        prepare(rows.assign(**change), declared)


@pytest.mark.parametrize("levels", [["Low", "mid", "High"], ["-", "+"], ["high", "low", "off"]])
def test_levels_run_upwards_or_else_by_the_alphabet(levels):
    assert inputs_in(pd.DataFrame({"x": levels[::-1]}), []) == {"x": levels}


def test_the_table_of_columns_says_what_each_holds(rows):
    rows.insert(0, "k", 5)
    rows.insert(0, "unset", np.nan)
    rows.insert(0, "mix", [None, *"p" * 9, *"q" * 10])
    rows["b"] = [None, *[1, 2, 4] * 6, 1]
    notes = table_notes.columns(prepare(rows, Declared(["y"], ["unset"]))).set_index("column").note
    assert notes.drop("a").to_dict() == {
        "mix": "(empty), p, q; the level (empty) stands in row 2",
        "unset": "it never changes",
        "k": "it never changes",
        "b": "from 1 to 4; its median, 2, fills row 2",
        "y": "",
    }


def test_nines_are_a_code_in_an_amount_but_not_in_a_label(rows):
    rows["b"] = [999, *[1, 2, 4] * 6, 1]
    assert "b is 999 in row 2, which was taken for no value." in " ".join(
        table_notes.summary(prepare(rows, Y))
    )
    assert prepare(rows, Declared(["y"], categories=["b"])).inputs["b"] == ["1", "2", "4", "999"]
    assert prepare(rows, Declared(["y"], groups=["b"])).group_labels[2] == "999"


def test_each_row_gets_its_plainest_caution(rows):
    rows["b"] = (rows.a + rows.b / 20).round(1)
    data = prepare(rows, Declared(["y"], ["b"]))
    new = pd.DataFrame({"a": [5, 2, 50, None], "b": [5.2, 9, 5, rows.b.median()]})
    assert list(data.cautions(new)) == [
        "",
        OUTSIDE,
        "a is outside the training range",
        "a is empty",
    ]


def test_a_rare_category_hides_no_extrapolation_in_the_numbers(rows):
    rows["b"] = (rows.a + rows.b / 20).round(1)
    rows.insert(0, "mix", ["rare", *"p" * 19])
    new = pd.DataFrame({"mix": ["p"], "a": [3], "b": [6.5]})
    assert list(prepare(rows, Declared(["y"], ["b"])).cautions(new)) == [OUTSIDE]


def test_a_category_that_was_never_run_with_these_numbers_is_an_extrapolation(rows):
    rows["a"] = np.r_[np.linspace(1, 2, 10), np.linspace(9, 10, 10)]
    rows.insert(0, "mix", [*"p" * 10, *"q" * 10])
    new = pd.DataFrame({"mix": ["p", "q"], "a": 1.5, "b": 5})
    assert list(prepare(rows, Y).cautions(new)) == ["", OUTSIDE]


def test_a_guessed_floor_is_named_only_where_it_holds_up_a_prediction(rows):
    data = prepare(rows.assign(y=rows.y - rows.y.min() + 0.5), Y)

    def warns(bounds, *values):
        new = pd.DataFrame({"a": values, "b": 5}, dtype=float)
        return bool(table_notes.floor_warning(data, fit_ensemble(data, bounds, 0), new))

    assert warns("auto", -5)
    assert not warns("auto", 5)
    assert not warns("auto")
    assert not warns((0, None), -5)


@pytest.mark.parametrize(("cell", "side"), [("<0%", -1), (">100%", 1)])
def test_a_bound_in_a_cell_overrules_a_guessed_one(rows, cell, side):
    data = prepare(rows.assign(y=[cell, *(f"{y}%" for y in rows.y[1:])]), Y)
    assert side * (with_estimates(data, "y", "auto", 0).y[0] - data.y[0]) > 0
    with pytest.raises(ValueError, match="beyond --bounds"):
        with_estimates(data, "y", (0, 100), 0)


def test_without_a_file_the_sample_is_loaded_and_credited():
    data, new_rows = loading.load(TableOptions())
    assert (data.target, data.source.notes, new_rows) == (
        "compressive_strength",
        [loading.SAMPLE],
        None,
    )


def test_a_fault_in_the_rows_to_predict_names_their_sheet(rows, tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        rows.to_excel(book, sheet_name="Done", index=False)
        rows[["a"]].to_excel(book, sheet_name="Plan", index=False)
    with pytest.raises(ValueError, match="In Plan: No single column is called 'b'"):
        loading.load(TableOptions(file=str(tmp_path / "a.xlsx"), target="y", predict_sheet="Plan"))


def test_a_block_is_an_input_but_no_setting(rows):
    data = prepare(rows.assign(block=["I", "II"] * 10), Y)
    assert (data.blocking, list(data.inputs)) == (["block"], ["a", "b", "block"])


def test_only_an_analysis_takes_several_groups(rows):
    assert loading.declared_in(TableOptions(groups="a, b"), rows).groups == ["a", "b"]
    with pytest.raises(ValueError, match="takes one column"):
        loading.declared_in(TrialOptions(groups="a, b"), rows)


def test_the_summary_has_the_alerts_of_the_rows_to_predict(rows, tmp_path):
    rows.to_csv(tmp_path / "a.csv", index=False)
    (tmp_path / "b.csv").write_text("a,b\n<2,3\n4,5\n")
    files = {"file": str(tmp_path / "a.csv"), "predict": str(tmp_path / "b.csv")}
    data, _ = loading.load(TableOptions(**files, target="y"))
    assert table_notes.summary(data)[-1].startswith("In b.csv: Column 'a': the limit itself")
    with pytest.raises(ValueError, match="Name the column to predict"):
        loading.load(TableOptions(**files))
