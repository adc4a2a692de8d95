import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from vsgcore import read_table
from vsgcore.apps.reading.columns import find_column, numbers_in

CLEAN = "Temp (°C),mix,strength\n20.5,a,1234.5\n-3,b,40.25\n25,a,38\n"
EXPECTED = pd.DataFrame(
    {"Temp (°C)": [20.5, -3, 25], "mix": ["a", "b", "a"], "strength": [1234.5, 40.25, 38]}
)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": GERMAN,
    "semicolons and points": CLEAN.replace(",", ";"),
    "grouped digits": GERMAN.replace("1234", "1.234"),
    "quoted thousands": CLEAN.replace("1234.5", '"1,234.5"'),
    "Excel's hint": "sep=;\n" + GERMAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "spaces": CLEAN.replace(",", " , ").replace("-", "−"),
    "title": "Trials, March 2024\n\n" + GERMAN,
    "padded title": "Trials,,\nby Kim,,\n,,\n" + CLEAN,
    "title with a value": "Batch,12\n" + CLEAN,
    "blank rows and columns": "".join(f",{x},,\n,,,\n" for x in CLEAN.splitlines()),
    "totals": CLEAN + "Mean:,,437.6\nSD,,690\nSource: lab\n",
    "an accountant's minus": CLEAN.replace("-3", "(3)"),
    "full-width digits": CLEAN.replace("40.25", "４０．２５"),
    "dashes for units": CLEAN.replace("strength\n", "strength\n-,,-\n"),
    "a row of units": CLEAN.replace(" (°C),mix,strength", ",mix,strength\n(°C),,"),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, how):
    assert_frame_equal(read(SAVED[how]), EXPECTED)


@pytest.mark.parametrize("encoding", ["cp949", "utf-8", "utf-16"])
@pytest.mark.parametrize("names", [["온도", "강도"], ["시간(분)", "압축 강도"], ["번호", "y"]])
def test_korean_headers(read, encoding, names):
    table = read((",".join(names) + "\n" + "1.5,20.25\n" * 40).encode(encoding))
    assert list(table) == names


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("Temp (°C);Size (µm)", "cp1252"),
        ("Höhe;Länge (µm)", "cp1252"),
        ("résistance;prix €", "cp1252"),
        ("Температура;Давление", "cp1251"),
        ("サンプル;強度", "cp932"),
    ],
)
def test_headers_from_windows(read, header, encoding):
    table = read((f"{header}\n" + "1,5;20,25\n" * 40).encode(encoding))
    assert list(table) == header.split(";")


@pytest.mark.parametrize(
    "text",
    ["level\n1.5\n2\n\n3.25\n", "level\n1,5\n2\n\n3,25\n", 'Title\nlevel\n"1,5"\n2\n""\n3,25'],
)
def test_a_single_column_keeps_its_gaps(read, text):
    assert_frame_equal(read(text), pd.DataFrame({"level": [1.5, 2, np.nan, 3.25]}))


@pytest.mark.parametrize(("name", "encoding"), [("Größe", "cp1252"), ("温度", "gb18030")])
def test_a_guessed_encoding_is_named_in_the_summary_and_in_errors(read, name, encoding):
    data = f"{name};y\n1;2\n".encode(encoding)  # too short to tell from other encodings
    guessed, given = read(data), read(data, encoding=encoding)
    assert "guessed to be" in guessed.attrs["alerts"][0]
    with pytest.raises(ValueError, match=r"No single column .* set --encoding"):
        find_column(guessed, "z")
    assert (list(given), given.attrs["alerts"]) == ([name, "y"], [])
    with pytest.raises(ValueError, match=r"Cannot read table\.csv as utf-8"):
        read(data, encoding="utf-8")


def test_a_missing_header_loses_no_row(read):
    table = read("1,2\n3,4\n")
    assert table.to_dict("list") == {"column 1": [1, 3], "column 2": [2, 4]}


def test_names_with_digits_repeats_and_blanks(read):
    assert list(read(",x,x,2020\n0,1,2,3\n1,4,5,6\n")) == ["column 1", "x", "x (3)", "2020"]


def test_numbers_as_names_and_a_first_row_of_gaps(read):
    assert list(read("protein,400,450\n1,2,3\n4,5,6\n")) == ["protein", "400", "450"]
    assert read("x,y\nn/a,n/a\n1,2\n3,4\n").shape == (3, 2)


def test_stray_words_are_missing_and_limits_stand_for_themselves(read):
    table = read("x,y\n1,n/a\n2,<0.5\n3,<0.5\n4,7\n5,broke\n6,8\n")
    assert table.y.dropna().tolist() == [0.5, 0.5, 7, 8]
    limits, words = table.attrs["alerts"]
    assert "'<0.5' in row 3" in limits
    assert "'broke' in row 6" in words


def test_units_inside_cells(read):
    table = read("p,cost,grade\n12%,$3.50,1a\n7.5%,$4,2b\n")
    assert table.to_dict("list") == {"p": [12, 7.5], "cost": [3.5, 4], "grade": ["1a", "2b"]}
    assert read("a;b\n29,23 €;-$5\n1.200,00 €;$-4\n").to_numpy().tolist() == [
        [29.23, -5],
        [1200, -4],
    ]


@pytest.mark.parametrize(
    "dates",
    [
        ["2024-01-01", "2024-02-01", "2024-03-01"],
        ["01.01.2024", "01.02.2024", "01.03.2024"],
        ["2024. 1. 1.", "2024. 2. 1.", "2024. 3. 1."],
        ["Jan 2024", "Feb 2024", "Mar 2024"],
        ["2024-01", "2024-02", "2024-03"],
        ["Jan-24", "Feb-24", "Mar-24"],
        ["01/2024", "02/2024", "03/2024"],
        ["01-Jan-24", "01-Feb-24", "01-Mar-24"],
        ["01.01.2024", "2024-02-01", "01.03.2024"],
        ["2024년 1월 1일", "2024년 2월 1일", "2024년 3월 1일"],
        ["2024-01-01T00:00+09:00", "2024-02-01T00:00+09:00", "2024-03-01 00:00:00Z"],
    ],
)
def test_dates(read, dates):
    table = read("when,y\n" + "".join(f"{date},1\n" for date in dates))
    assert list(table.when) == list(pd.date_range("2024-01-01", periods=3, freq="MS"))


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y"])
@pytest.mark.parametrize("freq", ["D", "MS"])
def test_day_or_month_first_is_settled_by_the_whole_column(read, form, freq):
    dates = pd.date_range("2023-01-01", periods=30, freq=freq)
    assert list(read("when,y\n" + "".join(f"{d:{form}},1\n" for d in dates)).when) == list(dates)


def test_totals_are_reported_but_a_category_called_max_is_data(read):
    assert "row 5 (sum)" in read(CLEAN + "Total,,1312.75\n").attrs["notes"][-1]
    assert len(read("power,y\nlow,1\nmax,2\nlow,3\nmax,4\n")) == 4


def test_a_name_that_reads_like_a_summary_keeps_the_rows_below_it(read):
    assert list(read("state,y\nRI,1\nSC,2\nSD,3\nTN,4\nTX,5\n").y) == [1, 2, 3, 4, 5]


def test_an_amount_to_date_is_no_date(read):
    assert list(read("Cost to date,y\n45292,1\n52000,2\n").iloc[:, 0]) == [45292, 52000]


def test_texts_that_look_alike_are_one_category(read):
    assert read("mix,y\nGr\u00f6b A,1\nGro\u0308b\xa0A,2\nGr\u00f6b  A,3\n").mix.nunique() == 1


def test_a_spreadsheets_day_numbers_are_dates_under_that_name_only(read):
    table = read("Date,load\n45292,45292\n45293,45293\n")
    assert table.iloc[0].tolist() == [pd.Timestamp("2024-01-01"), 45292]


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["A cover sheet"])
    sheet = book.create_sheet("Trials")
    rows = [["Trials"], [], [None, *EXPECTED, "day"]]
    rows += [[None, *row, datetime.date(2024, 1, 2)] for row in EXPECTED.to_numpy()]
    for row in rows:
        sheet.append(row)
    book.save(path := tmp_path / "book.xlsx")
    table = read_table(path)
    assert_frame_equal(table.drop(columns="day"), EXPECTED)
    assert (table.day == "2024-01-02").all()
    assert table.attrs["rows"] == [4, 5, 6]
    assert any("Skipped the text in row 1" in note for note in table.attrs["notes"])
    with pytest.raises(ValueError, match="'Sheet', 'Trials'"):
        read_table(path, sheet="Data")


def test_a_workbook_that_unpacks_too_large_is_refused(tmp_path, monkeypatch):
    pd.DataFrame({"x": np.zeros(5000)}).to_excel(path := tmp_path / "book.xlsx")
    monkeypatch.setattr("vsgcore.apps.reading.workbook.MAX_BYTES", path.stat().st_size)
    with pytest.raises(ValueError, match="too large"):
        read_table(path)


def test_an_ambiguous_comma_is_asked_about(read):
    text = "x;y\n1,234;5\n2,500;6\n"
    with pytest.raises(ValueError, match="Set `decimal`"):
        read(text)
    assert read(text, decimal=",").x[0] == 1.234
    assert read(text, decimal=".").x[0] == 1234


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "a.csv", "no data"),
        ("x,y\n", "a.csv", "no rows"),
        ("x,y\n1,2\n3,4,5\n6,7\n", "a.csv", "Row 3 has more cells"),
        ("x;y\n1,5;2\n2,5;3\n3.5;4\n", "a.csv", "'3.5' in row 4"),
        ('x,y\n1,2\n"3,4\n5,6\n7,8\n9,9\n', "a.csv", "Row 3 opens a quotation mark"),
        ("x;y\n1;902\n2;1.738\n", "a.csv", "'1.738' could hold"),
        ("x,y\n1,902\n2,1.738\n", "a.csv", "'1.738' could hold"),
        ("x,y\n1,2 g\n2,500 mg\n3,1 g\n", "a.csv", "mixes units: '2 g' in row 2 and '500 mg'"),
        ("x,y\n1,2 kg\n2,500\n3,1 kg\n", "a.csv", "'2 kg' in row 2 and '500' in row 3"),
        ("Title,Index\nUnit,points\n2000,1\n2001,3\n", "a.csv", "Set `cells`"),
        ("x,y\n1,25%\n2,0.3\n3,40%\n", "a.csv", "mixes units"),
        ("id,y\n3,1\n15A,2\n7,4\n", "a.csv", "if they are labels, name the column in --categories"),
        ("x,y\n1,2\n2,about 5\n3,4\n", "a.csv", "'about 5' in row 3"),
        ("t,y\n01/02/2024,1\n01/03/2024,2\n01/04/2024,3\n", "a.csv", "Set `dates`"),
        ("t,y\nJan-01,1\nJan-02,2\nJan-03,3\n", "a.csv", "with their years"),
        ("x,y\n1,2\n3,7\n\na,b\n5,6\n7,9\n", "a.csv", "two tables, in A1:B3 and A5:B7"),
        ("x,y,,x,y\n1,2,,5,6\n3,7,,7,9\n", "a.csv", "two tables, in A1:B3 and D1:E3"),
        ("x,y\n1,2\n", "a.xlsx", "not a workbook"),
        ("", "a.xls", "not a workbook"),
        ("x,y\n" + "1,2\n" * 60_000, "a.csv", "limit is 50,000 rows"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_file_is_refused_with_its_cause(read, content, name, cause):
    with pytest.raises(ValueError, match=cause):
        read(content, name)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (path := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(10**10)
    with pytest.raises(ValueError, match="too large"):
        read_table(path)


def test_two_digit_years_lie_in_the_past(read):
    assert list(read("t,y\nDec-59,1\nJan-60,2\n").t.dt.year) == [1959, 1960]


def test_the_order_of_a_date_can_be_given(read):
    text = "t,y\n01/02/2024,1\n01/03/2024,2\n"
    assert [read(text, dates=order).t[0].month for order in ("dmy", "mdy")] == [2, 1]


def test_labels_that_look_like_numbers_or_gaps(read):
    rows = zip(
        ["304", "316L", "316 L", "304"] * 2,
        ["NA", "EU", "EU", "EU", "NA", "EU", "eu", "EU"],
        ["10", "20", "control", "10"] * 2,
        strict=True,
    )
    table = read("grade,region,dose\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows))
    assert [set(table[name]) for name in table] == [
        {"304", "316L"},
        {"NA", "EU"},
        {"10", "20", "control"},
    ]


def test_first_rows_that_are_pending_are_not_the_header(read):
    table = read("cat,temp,yield\nA,n/a,n/a\nB,later,later\nA,79,53.2\nB,64,50.9\nA,55,44\n")
    assert (list(table), len(table)) == (["cat", "temp", "yield"], 5)


def test_a_range_names_the_table_outright(read):
    text = "x,y,,x,y\n1,2,,5,6\n3,7,,7,9\n4,1,,1,1\nall,10,,13,16\n"
    assert read(text, cells="D1:E5").y.tolist() == [6, 9, 1, 16]
    with pytest.raises(ValueError, match="such as A3:F20"):
        read(text, cells="the left")


def test_a_real_row_labelled_max_and_a_centre_point_stay(read):
    assert len(read("name,x,y\nS1,1,4\nS2,2,9\nS3,4,7\nS4,3,5\nmax,9,8\n")) == 5
    assert len(read("a,b,y\n40,80,74\n50,80,52\n40,90,88\n50,90,70\n45,85,71\n")) == 5


def test_a_comma_after_a_dollar_sign_marks_thousands(read):
    text = 'x,y\n1,"$97,960"\n2,"-$101,200"\n'
    assert read(text).y.tolist() == [97960, -101200]
    assert read(text, decimal=",").y.tolist() == [97.96, -101.2]
    with pytest.raises(ValueError, match="thousands"):
        read(text.replace("$", "€"))


def test_digits_with_leading_zeros_stay_as_typed(read):
    table = read("lot,y\n007,0\n012,0.5\n120,10\n")
    assert table.to_dict("list") == {"lot": ["007", "012", "120"], "y": [0, 0.5, 10]}
    assert list(numbers_in(table, "lot")) == [7, 12, 120]


def test_a_padded_month_is_a_number(read):
    assert list(read("year,month\n2024,09\n2024,10\n").month) == [9, 10]


@pytest.mark.parametrize(
    ("name", "encoding"), [("m³", "cp1252"), ("Price £", "cp1252"), ("Siła", "cp1250")]
)
def test_letters_that_two_encodings_read_differently_are_asked_about(read, name, encoding):
    data = f"{name};y\n1;2\n".encode(encoding)
    with pytest.raises(ValueError, match=f"{name[-1]}.*Set `encoding`"):
        read(data)
    assert list(read(data, encoding=encoding)) == [name, "y"]


def test_letter_case_parts_symbols_but_not_words(read):
    table = read("T,t,ligand,resin\n" + "1,2,Co,Epoxy\n3,4,CO,Epoxy\n" * 2 + "5,6,Co,epoxy\n")
    assert list(table) == ["T", "t", "ligand", "resin"]
    assert (set(table.ligand), set(table.resin)) == ({"Co", "CO"}, {"Epoxy"})


def test_age_bands_are_labels(read):
    assert list(read("age,y\n50-,1\n55-,3\n").age) == ["50-", "55-"]


def test_units_in_words_join_the_names(read):
    table = read("id,depth,flow\n,metres,litres\nS0,2.5,70\nS1,3,80\n")
    assert list(table) == ["id", "depth (metres)", "flow (litres)"]


def test_months_far_apart(read):
    assert list(read("t,y\nOct-64,1\nMar-66,2\n").t.dt.year) == [1964, 1966]


def test_a_row_with_only_its_name_stays(read):
    assert list(read("id,x,y\nS1,1,2\nS2,,\nS3,5,6\n").id) == ["S1", "S2", "S3"]


def test_a_pasted_path(tmp_path):
    (path := tmp_path / "a b.csv").write_text("x,y\n1,2\n")
    assert read_table(f'"{path}" ').shape == (1, 2)
    for text in [r'"C:\Users\kim\a.csv"', "C:\new\table\0.csv", "x" * 5000]:
        with pytest.raises(FileNotFoundError, match=r"\AThere is no file .*\Z"):
            read_table(text)
