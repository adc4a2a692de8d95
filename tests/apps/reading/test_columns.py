"""The numbers in a column, and finding a column by its name."""

import pandas as pd
import pytest

from vsgcore.apps.reading.cells import as_number
from vsgcore.apps.reading.columns import (
    base_name,
    by_file_row,
    find_column,
    find_columns,
    match_names,
    numbers_in,
)
from vsgcore.apps.reading.frames import with_numbers


@pytest.mark.parametrize("cell", [float("inf"), "(35", "35)", "1,2.3,4", "2024-01", "2024Q1"])
def test_cells_that_are_no_number(cell):
    assert as_number(cell) is None


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("x|y\n1|2 kg\n2|0\n3|1 kg\n", [2, 0, 1]),  # zero is the same in every unit
        ("x|y\n1|$2\n2|500\n", [2, 500]),
        ("x|y (kg)\n1|2 kg\n2|500\n3|1 kg\n", [2, 500, 1]),
        ("x|y\n1|25%\n2|30\n", [25, 30]),
        ("x|y\n1|9\n2|1.738\n", [9, 1.738]),
        ("x|y\n1|100.125\n2|1.738\n", [100.125, 1.738]),
        ("x|y\n0,5|1,234\n2|2,500\n", [1.234, 2.5]),  # the other column shows the mark
        ("y\n1.234\n2.500\n", [1.234, 2.5]),
        ("x|y\n1|5kg\n", [5]),
        ("x|y\n1|EPOXY\n2|Epoxy\n3|EPOXY\n4|Epoxy\n5|Epoxy\n", ["Epoxy"] * 5),
        ("x|y\n1|Co\n2|CO\n", ["Co", "CO"]),
        ("x|y\n1|1.5\n8|a\n27|b\n", ["1.5", "a", "b"]),
        ("x|y\n1|05.5\n8|12.5\n", [5.5, 12.5]),
        ("x|y\n1|1.5\n2|1,5\n3|A\n4|B\n5|C\n", ["1.5", "1,5", "A", "B", "C"]),
        ("x|y\n1|1kg\n2|2kg\n3|NA\n", ["1kg", "2kg", "NA"]),
        ("x|y\n1|'=A\n2|'-B\n3|'C\n", ["=A", "-B", "'C"]),
    ],
)
def test_the_values_of_the_last_column(read, text, values):
    assert read(text).iloc[:, -1].tolist() == values


def test_two_currencies_are_two_units(read):
    with pytest.raises(ValueError, match="mixes units"):
        read("x,y\n1,$2\n2,€3\n")


def test_a_mark_on_which_the_columns_disagree_is_unknown(read):
    with pytest.raises(ValueError, match="Set `decimal`"):
        read("x|y|z\n1.5|2,5|1,234\n")


def test_known_levels_stay_apart_in_a_second_table(read):
    main = read("gas,y\nCo,1\nCO,2\nCo,3\nCO,5\n")
    assert list(read("gas,y\nCO,1\n", like=main).gas) == ["CO"]


def test_bare_fractions_fit_a_table_of_small_percentages(read):
    main = read("x,y\n1,0.2%\n2,5%\n")
    assert list(read("x,y\n1,0.5\n", like=main).y) == [0.5]


def test_a_column_that_may_stay_text_raises_no_alert(read):
    assert read("x,y\n1,<2\n8,3\n", lenient=list).attrs["alerts"] == []


def test_a_message_quotes_five_cells_at_most(read):
    (alert,) = read("y\n9\n" + "<2\n" * 7).attrs["alerts"]
    assert alert.endswith("'<2' in row 7 and 2 more.")


def test_dollars_in_a_file_with_semicolons_are_a_question(read):
    with pytest.raises(ValueError, match="Set `decimal`"):
        read("x;y\n1;$1,234\n2;$2,500\n")


@pytest.mark.parametrize(
    ("text", "options", "mark"),
    [("x;y\n1;2\n", {}, "."), ("x;y\n1;2,5\n", {}, ","), ("x;y\n1;2\n", {"decimal": ","}, ",")],
)
def test_the_table_remembers_its_decimal_mark(read, text, options, mark):
    assert read(text, **options).attrs["decimal"] == mark


def test_each_decision_on_a_column_is_noted_once(read):
    table = read("x;y;z;z\n1,5;2,5 g;Ab c;1\n2;n/a;Abc;2\n3;4 g;Abc;7\n")
    assert table.attrs["notes"][1:] == [
        "Cells are separated by semicolons.",
        "Column 4 has no name of its own, and is called 'z (4)'.",
        "Commas in numbers were read as decimal marks.",
        "Column 'y': no value: 'n/a' in row 3.",
        "Column 'y' is in g.",
        "Column 'z': matched to another spelling: 'Ab c' in row 2.",
    ]


@pytest.mark.parametrize(
    ("cells", "replace", "values"),
    [
        (["5", "", "idem", "7"], "idem = above", [5, -1, 5, 7]),
        (["5", "0", "8", "7"], "0 = blank", [5, -1, 8, 7]),
        (["5", "", "8", "7"], "blank = 0", [5, 0, 8, 7]),
        (["", "5", "", "7"], "blank = above", [-1, 5, 5, 7]),
        (["5", "RT", "8", "7"], "RT = 2.5", [5, 2.5, 8, 7]),
    ],
)
def test_a_replacement(read, cells, replace, values):
    text = "x,y\n" + "".join(f"{k**3},{cell}\n" for k, cell in enumerate(cells))
    assert read(text, replace=replace).y.fillna(-1).tolist() == values


def test_a_replacement_need_not_match_in_a_second_table(read):
    main = read("x,y\n1,RT\n2,5\n", replace="RT = 22")
    assert main.attrs["alerts"] == []
    assert read("x,y\n1,4\n", replace="RT = 22", like=main).attrs["alerts"] == []


def test_a_name_must_fit_one_column_only():
    table = pd.DataFrame(columns=["Mass (g)", "Mass (kg)", "Load, kN", "(x)"])
    assert find_columns(table, "Load, kN, mass (G),") == ["Load, kN", "Mass (g)"]
    with pytest.raises(ValueError, match="No single column is called 'mass'"):
        find_column(table, "mass")
    assert base_name("(x)") == "(x)"


def test_no_two_columns_take_the_same_known_name():
    assert match_names(["t", "T"], ["T"]) == {"T": "T"}
    assert match_names(["Mass"], ["mass (g)", "mass (kg)"]) == {}


def test_times_count_as_hours(read):
    assert numbers_in(read("t,y\n1:30,1\n2:15,2\n"), "t").tolist() == [1.5, 2.25]


def test_a_frames_own_attrs_are_not_taken_for_ours():
    table = pd.DataFrame({"y": ["1.5", "2.5", "ND"]})
    table.attrs = {"notes": "from the lab", "rows": 3}
    assert by_file_row(with_numbers(table, [])).y.dropna().to_dict() == {2: 1.5, 3: 2.5}


@pytest.mark.parametrize(
    ("cells", "is_goal", "become_numbers"),
    [
        ("1.5 2.5 3.5 failed", False, True),
        ("1.5 2.5 3.5 S1", False, False),
        ("1a 2b 3c 4d", False, False),
        ("1 1 1 none", False, False),
        ("failed failed lost failed", True, True),
        ("failed gelled gelled 3.5", True, True),
        ("pass fail pass pass", True, False),
    ],
)
def test_numbers_among_a_frames_words(cells, is_goal, become_numbers):
    table = with_numbers(pd.DataFrame({"y": cells.split()}), ["y"] if is_goal else [])
    assert (table.y.dtype == float) == become_numbers
