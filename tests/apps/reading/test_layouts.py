"""Each rule on where a table stands and what its cells are, with a file that needs it."""

import datetime

import openpyxl
import pandas as pd
import pytest

from vsgcore import read_table
from vsgcore.apps.reading.times import find_times

ROWS = "1,2,3\n4,5,7\n8,6,9\n"


@pytest.mark.parametrize(
    ("text", "names", "n_rows"),
    [
        ("x,a,,b,\n,u,v,u,v\n1,2,3,4,5\n", "x|a u|a v|b u|b v", 1),
        ("Lab 3,March,\nx,y,z\n" + ROWS, "x|y|z", 3),
        ("x,y,z\nby Kim,,\n" + ROWS, "x|y|z", 3),
        ("depth\n(m)\n1\n2\n", "depth (m)", 2),
        ("x,y\nkg,m\n1,2\n3,5\n", "x (kg)|y (m)", 2),
        ("x,y,z\n" + ROWS + "* measured twice\n", "x|y|z", 3),
        ("x,y,z\n1,2,3\nday two\n4,5,7\n", "x|y|z", 2),
        ("id,y,z\nS1,2,3\n\nsecond shift\nS2,5,7\n", "id|y|z", 2),
        ("id,y,z\nS1,2,3\nS2,not run,\nS3,5,7\nS4,1,1\n", "id|y|z", 4),
        ("resin,mixer\nA,big\nB,small\n", "resin|mixer", 2),
        (ROWS + "lost,lost,lost\n5,5,1\n", "column 1|column 2|column 3", 5),
        ("x,y\n1,2,\n3,4,redone\n5,7,\n", "x|y|column 3", 3),
        ("level\n1,5\n2,25\n3,75\n", "level", 3),
        ("site,y,z\nAll,13,19\nS1,2,3\nS2,5,7\nS3,6,9\n", "site|y|z", 3),
        ("x,y\n" + "11,5\n12,7\n14,2\n19,4\n13,6\n69,24\n" * 2 + "15,3\n16,9\n" * 7, "x|y", 24),
    ],
)
def test_the_names_and_the_rows(read, text, names, n_rows):
    table = read(text)
    assert ("|".join(table), len(table)) == (names, n_rows)


def test_a_second_table_needs_no_blank_line_and_a_range_overrules_it(read):
    text = "x,y,z\n" + ROWS + "low,mid,high\n1,1,2\n"
    with pytest.raises(ValueError, match="two tables, in A1:C4 and A5:C6"):
        read(text)
    assert read(text, cells="A:B").shape == (5, 2)
    with pytest.raises(ValueError, match="are empty"):
        read(text, cells="F1:G9")


@pytest.mark.parametrize(
    ("text", "alert"),
    [
        ("x,y,z\nmetres,litres,grams\n" + ROWS, "Row 2 was read as units"),
        ("id,y\n1,2\n2,5\n3,9\n4,1\nextra,6\n", "kept as data: row 6"),
        ("gas,y\nCo,1\nCO,2\nCo,3\nCO,5\n", "'Co' and 'CO' are two levels"),
    ],
)
def test_a_guess_that_could_change_a_result_is_an_alert(read, text, alert):
    assert alert in " ".join(read(text).attrs["alerts"])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("316L 316L 316L", ["316L"] * 3),
        ("316L NA 316L", ["316L", "NA", "316L"]),
        ("<30 >60 <30", ["<30", ">60", "<30"]),
        ("1kg 2kg 1kg 2kg", [1, 2, 1, 2]),
        ("0.5 007 3", [0.5, 7, 3]),
        ("1 #REF! #REF! 1 1 2 2", [1, 1, 1, 2, 2]),
        ("1 lost 1 2 2 1", [1, 1, 2, 2, 1]),
        ("2024Q1 2024Q2", list(pd.to_datetime(["2024-01-01", "2024-04-01"]))),
    ],
)
def test_numbers_labels_and_quarters(read, cells, expected):
    table = read("x,v\n" + "".join(f"{k**3},{cell}\n" for k, cell in enumerate(cells.split())))
    assert table.v.dropna().tolist() == expected


def test_a_name_does_not_make_dates_of_small_numbers(read):
    assert read("date,y\n3,1\n4,2\n").date.tolist() == [3, 4]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x;y\n1;1.234\n2;2.500\n", "Set `decimal`"),
        ('x,y\n1,"1,234"\n2,"2,500"\n', "Set `decimal`"),
        ("x,y\n1,2\n2,3\n3,4x\n4,6\n", "'4x' in row 4"),
        ("x,y\n1,2\n2,1e999\n3,4\n", "'1e999' in row 3"),
        (",".join(["1"] * 300), "too large"),
    ],
    ids=lambda value: value[:12],
)
def test_a_doubt_is_a_question(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


def test_the_first_sheet_with_a_table_is_read_and_named(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Lot", 7])
    for title, count in [("First", 6), ("Longer", 9)]:
        sheet = book.create_sheet(title)
        for row in [
            ["Trials"],
            ["t", "y"],
            *([datetime.timedelta(hours=k), k * k] for k in range(count)),
        ]:
            sheet.append(row)
        sheet.merge_cells("A1:B1")
    book.save(tmp_path / "a.xlsx")
    table = read_table(tmp_path / "a.xlsx")
    assert table.t.tolist() == list(pd.to_timedelta(range(6), unit="h"))
    assert table.attrs["alerts"] == [
        "Read the sheet 'First', not 'Sheet', 'Longer'; --sheet picks another."
    ]


DAYS = pd.date_range("2022", periods=400)


@pytest.mark.parametrize(
    "columns",
    [
        {"a": DAYS.year, "b": DAYS.month, "c": DAYS.day},
        {"year": DAYS.year, "month": DAYS.strftime("%B"), "day": DAYS.day},
        {"plant": 7, "a": DAYS.year, "b": DAYS.month, "c": DAYS.day},
    ],
)
def test_dates_in_three_columns(columns):
    assert list(find_times(pd.DataFrame(columns))) == list(DAYS)


@pytest.mark.parametrize(
    "values", [[101, 102, 103], [202213, 202214, 202215], [202201.5, 202202.5]]
)
def test_other_numbers_are_no_months(values):
    assert find_times(pd.DataFrame({"load": values})) is None


@pytest.mark.parametrize("rows", ["-,-,\n+,-,3\n-,+,4\n", "+,-,3\n-,-,\n-,+,4\n"])
def test_a_planned_run_with_every_factor_at_minus_stays(read, rows):
    assert len(read("A,B,y\n" + rows)) == 3


@pytest.mark.parametrize(
    ("text", "options", "names", "n_rows"),
    [
        ("x,y,z\n" + ROWS + "x,y,z\n" + ROWS, {}, "x|y|z", 6),
        ("x,y,z\n" + ROWS + "x,y,z,reason\n7,7,,new\n", {}, "x|y|z|reason", 4),
        ("x,y,z\n" + ROWS + "x,y,z\n", {"cells": "2:3"}, "column 1|column 2|column 3", 2),
        ("x,y,z\n" + ROWS + "total,13,13\n", {"cells": "A:C"}, "x|y|z", 4),
        ("x,y,z\n1,2,\n3,5,\n", {}, "x|y|z", 2),
        ("x,y\n1,2,3\n4,5,7\n", {}, "x|y|column 3", 2),
        ("x,,y\n1,,2\n4,,5\n", {}, "x|y", 2),
        ("x,y,z\n" + ROWS + "a,b,,,\n", {"cells": "A1:B4"}, "x|y", 3),
        ("y\n-\n1\n2\n", {}, "y", 3),
        ("x,y\n-,-\n", {}, "x|y", 1),
        ("t\n0:30\n1:15\n2:00\n", {}, "t", 3),
        ("t,lot\n1:15,A\n2:00,B\n\n2:30,C\n2:45,D\n", {}, "t|lot", 4),
        ("t,lot\n2024-01-01,A\n\n2024-01-02,B\n2024-01-03,C\n", {}, "t|lot", 3),
        ("1,5\n2,25\n", {}, "column 1|column 2", 2),
        ("x,y\nlength,mass\n1,2\n3,5\n", {"cells": "A:B"}, "x (length)|y (mass)", 2),
        ("x,y,z\nx,(m),(s)\n" + ROWS, {}, "x|y (m)|z (s)", 3),
        ("Lab,Kim,May\nTrials,,\nx,y,y\n1,2,3\n", {}, "x|y|y (3)", 1),
        ("Lab,Lab,Lab\nx,y,z\n" + ROWS, {}, "x|y|z", 3),
        (",x,y\n,(m),(s)\n" + ROWS, {}, "column 1|x (m)|y (s)", 3),
        ("a,b,c,d,y\n1,2,3,4,5\n5,3,1,1,2\nnew,pump,,,\n", {}, "a|b|c|d|y", 2),
        ("x,y,z\n" + ROWS + ",,,,see above\n", {}, "x|y|z", 3),
        ("id,y,z\nS1,2,3\nS2,5,7\nmeasured by Kim\n", {}, "id|y|z", 2),
        ("1,2,\n3,4,5\n7,1,\n", {}, "column 1|column 2|column 3", 3),
        ("x,y,z\n1,2,\n4,ND,7\n8,6,9\n", {"cells": "2:4"}, "column 1|column 2|column 3", 3),
        ("t,y\n2020,1\n2021,2\n2022,4\n2023-06-01,9\n", {"lenient": list}, "t|y", 4),
        (",Lab,March\nx,y,z\n" + ROWS, {}, "x|y|z", 3),
        ("Title\nlevel\n1\n2\n", {}, "level", 2),
        ("id,a,b,c,y\nS1,1,2,3,4\nS2,2,3,5,8\nS3,later,,,\n", {}, "id|a|b|c|y", 2),
        ("id,op,b,c,y\nS1,Kim,2,3,4\nS2,Lee,3,5,8\nS3,Cho,,,\n", {}, "id|op|b|c|y", 3),
        ("x,y\n", {"may_be_empty": True}, "x|y", 0),
        ("x,y\n1,2\n", {"may_be_empty": True}, "x|y", 1),
        ("x,y\na,b\nc,d\ne,f\n", {"may_be_empty": True}, "x|y", 3),
        ("1,5\n2,25\n", {"decimal": ","}, "column 1", 2),
        ("1,5\n2,x\n", {"decimal": ","}, "column 1|column 2", 2),
        ("mass, dry\n1,5\n2,25\n", {"decimal": ","}, "mass, dry", 2),
        ("x,y\n1,5\n2,a\n3,b\n", {"decimal": ","}, "x|y", 3),
        ('x,y\n1,"one\ntwo\nthree"\n2,"a, b, c"\n', {}, "x|y", 2),
    ],
)
def test_less_usual_layouts(read, text, options, names, n_rows):
    table = read(text, **options)
    assert ("|".join(table), len(table)) == (names, n_rows)


@pytest.mark.parametrize("gap", ["\n", "second shift\n"])
def test_names_after_a_break_start_a_second_table(read, gap):
    with pytest.raises(ValueError, match="two tables"):
        read(f"id,y\nS1,2\nS2,5\n{gap}lot,z\nL1,3\n")


def test_a_plain_file_gets_no_notes_beyond_its_name_and_separator(read):
    assert len(read("x,y,z\n" + ROWS).attrs["notes"]) == 2
    assert read(ROWS).attrs["notes"][2:] == ["No header was found, so the columns are numbered."]
    assert read("y\n1\n2\n").attrs["notes"] == ["The file is table.csv."]


def test_a_table_beside_is_known_by_its_rows(read):
    with pytest.raises(ValueError, match="two tables, in A1:B4 and D1:E2"):
        read("x,y,,u,v\n1,2,,5,6\n3,7\n4,1\n")


def test_kinds_of_period_that_alternate_are_one_table(read):
    years = "".join(f"{year},1\n" for year in (2020, 2021, 2022))
    dates = "".join(f"2020-01-0{day},1\n" for day in (1, 2, 3))
    assert len(read("when,y\n" + years + dates + years, lenient=list)) == 9


def test_a_csv_file_has_no_sheets(read):
    with pytest.raises(ValueError, match="has no sheets"):
        read("x,y\n1,2\n", sheet="Data")


def test_a_picture_is_not_text(read):
    with pytest.raises(ValueError, match="is not text"):
        read(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))


@pytest.mark.parametrize("limit", ["MAX_CELLS", "LAST_ROW"])
def test_each_size_limit_holds(read, monkeypatch, limit):
    monkeypatch.setattr(f"vsgcore.apps.reading.grid.{limit}", 2)
    with pytest.raises(ValueError, match="too large"):
        read(ROWS)
