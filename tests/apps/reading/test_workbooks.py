import datetime
import shutil
import subprocess
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from vsgcore import read_table
from vsgcore.apps.loading import load
from vsgcore.apps.options import SeriesOptions, TableOptions
from vsgcore.apps.series import prepare as series

ROWS = [["batch", "moist", "y"], *(["AB"[i // 4], 0.1 + i / 20, 3.0 * i % 7] for i in range(8))]


def load_series(options):
    return series.regularise_times(series.read_series(options), options.horizon)


@pytest.fixture
def sheet():
    sheet = openpyxl.Workbook().active
    for row in ROWS:
        sheet.append(row)
    return sheet


def saved(sheet):
    sheet.parent.save("a.xlsx")
    return "a.xlsx"


def test_a_workbook_means_what_it_shows(sheet):
    sheet.parent.copy_worksheet(sheet)["C2"] = 999
    sheet.parent.move_sheet(sheet, 1)
    sheet.parent.active, sheet.parent.worksheets[0].sheet_state = 1, "hidden"
    sheet.merge_cells("A2:A5")
    sheet.row_dimensions[2].hidden = True
    for cell in sheet["B"]:
        cell.number_format = "0%"
    table = read_table(saved(sheet))
    assert list(table.batch) == list("AAABBBB")
    assert list(table.moist) == [15, 20, 25, 30, 35, 40, 45]
    assert "Hidden in the sheet, and left out: row 2." in table.attrs["alerts"]


def test_a_hidden_column_is_left_out_and_named(sheet):
    sheet.column_dimensions["B"].hidden = True
    table = read_table(saved(sheet))
    assert list(table) == ["batch", "y"]
    assert table.attrs["alerts"] == ["Hidden in the sheet, and left out: column B."]


def test_formulas_without_saved_values_say_what_to_do(sheet):
    sheet["B3"] = "=C3/2"
    with pytest.raises(ValueError, match=r"'moist' has formulas with no saved values.* save it"):
        read_table(saved(sheet))
    assert list(load(TableOptions(file="a.xlsx", target="y", ignore="moist"))[0].inputs) == [
        "batch"
    ]


def test_the_1904_system_and_times_of_day():
    book = openpyxl.Workbook()
    book.epoch, times = CALENDAR_MAC_1904, pd.date_range("2024-03-01 18:00", periods=14, freq="h")
    book.active.append(["day", "clock", "y"])
    for k, time in enumerate(times[:12]):
        book.active.append([time.date(), time.time(), k % 5])
    data = load_series(SeriesOptions(file=saved(book.active), column="y", horizon=2))
    assert list(data.future) == list(times[12:])
    by_clock = load_series(SeriesOptions(file="a.xlsx", column="y", horizon=1, time="clock"))
    assert list(by_clock.series) == list(np.arange(12) % 5)
    assert read_table("a.xlsx").clock[0] == datetime.timedelta(hours=18)


def test_damaged_xml_is_named(sheet):
    with zipfile.ZipFile(saved(sheet)) as whole, zipfile.ZipFile("b.xlsx", "w") as damaged:
        for name in whole.namelist():
            damaged.writestr(name, whole.read(name)[: -200 if "sheet1" in name else None])
    with pytest.raises(ValueError, match="is damaged"):
        read_table("b.xlsx")


@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_other_workbooks(sheet, kind, tmp_path):
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")
    sheet.merge_cells("A2:A5")
    sheet.row_dimensions[3].hidden = sheet.column_dimensions["C"].hidden = True
    for cell in sheet["B"]:
        cell.number_format = "0%"
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", kind, saved(sheet)], check=True
    )
    table = read_table(f"a.{kind}")
    assert table.to_dict("list") == {"batch": list("AAABBBB"), "moist": [10, *range(20, 50, 5)]}
    assert table.attrs["formats"]["moist"].unit == "%"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"<fill>", b"<fill/><fill>"),
        (b'<family val="2"', b'<family val="34"'),
        (b"schemas.openxmlformats.org/spreadsheetml/2006", b"purl.oclc.org/ooxml/spreadsheetml"),
    ],
)
def test_workbooks_that_other_programs_write(sheet, old, new):
    for cell in sheet["B"]:
        cell.number_format = "0.0%"
    with zipfile.ZipFile(saved(sheet)) as usual, zipfile.ZipFile("b.xlsx", "w") as other:
        assert old in usual.read("xl/styles.xml")
        for name in usual.namelist():
            other.writestr(name, usual.read(name).replace(old, new))
    assert list(read_table("b.xlsx").moist) == list(range(10, 50, 5))


def new_rows(header, cell, new, tmp_path):
    rows = "".join(f"{cell.format(k)};{'Ab' if k % 2 else 'c'};{k % 5},5\n" for k in range(2, 10))
    (tmp_path / "a.csv").write_text(f"{header};mix;y\n{rows}", encoding="utf-8")
    (tmp_path / "b.csv").write_text(new, encoding="utf-8")
    return load(TableOptions(file="a.csv", target="y", predict="b.csv"))[1].iloc[0].tolist()


@pytest.mark.parametrize(
    ("header", "cell", "new", "value"),
    [
        ("load", "{}.738", "load;mix\n1.200;Ab", 1200),
        ("mass", "{} g", "MASS (g),mix\n50, a B", 50),
        ("mass (g)", "{}", "mass,mix\n50 g,AB", 50),
        ("moist", "{}0%", "moist,mix\n25,ab", 25),
    ],
)
def test_rows_to_predict_are_read_by_the_training_files_rules(header, cell, new, value, tmp_path):
    assert new_rows(header, cell, new, tmp_path) == [value, "Ab"]


@pytest.mark.parametrize(
    ("header", "cell", "new", "cause"),
    [
        ("mass", "{} g", "mass,mix\n50 mg,c", "in mg here, but in g"),
        ("mass (g)", "{}", "mass [mg],mix\n50,c", "in mg here, but in g"),
        ("moist", "0,{}", "moist,mix\n25%,c", "in % here, but in no unit"),
        ("moist", "{}0%", "moist,mix\n0.25,c", "in no unit here, but in %"),
    ],
)
def test_another_unit_is_refused(header, cell, new, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        new_rows(header, cell, new, tmp_path)


def test_rows_to_predict_can_be_on_another_sheet(sheet):
    plan = sheet.parent.create_sheet("Plan")
    for row in [["moist", "batch"], [0.2, "b"]]:
        plan.append(row)
    new = load(TableOptions(file=saved(sheet), target="y", predict_sheet="Plan"))[1]
    assert new.to_dict("list") == {"moist": [0.2], "batch": ["B"]}


def test_times_that_cannot_be_read_stop_a_forecast(tmp_path):
    (tmp_path / "a.csv").write_text(
        "Zeit,y\n" + "".join(f"KW {k},{k % 3}\n" for k in range(12, 0, -1))
    )
    with pytest.raises(ValueError, match="'Zeit' seems to hold the times, but 'KW 12'"):
        load_series(SeriesOptions(file="a.csv", column="y"))
    assert (
        "taken in order"
        in load_series(SeriesOptions(file="a.csv", column="y", time="none")).alerts[0]
    )


def test_only_a_cover_with_most_values_stands_in_for_a_table():
    book = openpyxl.Workbook()
    for title, n_rows in [("One", 1), ("Three", 3), ("Two", 2)]:
        sheet = book.create_sheet(title)
        for row in ROWS[: n_rows + 1]:
            sheet.append(row)
    assert len(read_table(saved(sheet))) == 3
    named = read_table("a.xlsx", sheet="Two")
    assert (len(named), named.attrs["alerts"]) == (2, [])


def test_a_blank_workbook_holds_no_data():
    book = openpyxl.Workbook()
    with pytest.raises(ValueError, match="holds no data"):
        read_table(saved(book.create_sheet()))


def test_a_sheet_whose_columns_are_all_hidden_holds_no_data(sheet):
    sheet.column_dimensions.group("A", "C", hidden=True)
    with pytest.raises(ValueError, match="no data outside its hidden columns"):
        read_table(saved(sheet))


def test_formatting_without_values_changes_nothing(sheet):
    sheet.column_dimensions["B"].width = 30
    sheet.column_dimensions["F"].hidden = sheet.row_dimensions[20].hidden = True
    sheet.merge_cells("E2:F3")
    table = read_table(saved(sheet))
    assert (table.shape, table.attrs["alerts"]) == ((8, 3), [])


def test_an_error_in_a_cell_is_no_value(sheet):
    sheet["C2"] = "#DIV/0!"
    assert "no value: '#DIV/0!' in row 2" in read_table(saved(sheet)).attrs["notes"][-1]


def test_a_message_quotes_a_percentage_as_the_sheet_shows_it(sheet):
    sheet["B2"].number_format = "0%"
    with pytest.raises(ValueError, match=r"mixes units: '10%' in row 2 and '0\.15' in row 3"):
        read_table(saved(sheet))


@pytest.mark.parametrize(
    ("cell", "first"), [(b'"><f>1+1</f><v>2</v>', 2), (b'" t="str"><f>""</f><v></v>', -1)]
)
def test_a_formula_with_a_saved_value_is_read(sheet, cell, first):
    with zipfile.ZipFile(saved(sheet)) as plain, zipfile.ZipFile("b.xlsx", "w") as other:
        for name in plain.namelist():
            other.writestr(name, plain.read(name).replace(b'C2" t="n"><v>0</v>', b"C2" + cell))
    assert read_table("b.xlsx").y.fillna(-1)[0] == first


def test_a_binary_workbook_is_refused():
    with zipfile.ZipFile("a.xlsb", "w") as archive:
        archive.writestr("xl/workbook.bin", "")
    with pytest.raises(ValueError, match="Save it as XLSX"):
        read_table("a.xlsb")
