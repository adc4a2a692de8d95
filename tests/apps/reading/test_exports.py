"""What spreadsheets and statistics offices add to a table."""

import openpyxl
import pytest

from vsgcore import read_table


@pytest.mark.parametrize(("style", "shown"), [("0.0_%", 12.5), ("0.0*%", 12.5), ("0.0%_)", 1250)])
def test_padding_is_no_percentage(tmp_path, style, shown):
    book = openpyxl.Workbook()
    book.active.append(["x", "y"])
    book.active.append([1, 12.5])
    book.active["B2"].number_format = style
    book.save(tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx").y[0] == shown


@pytest.mark.parametrize(
    ("last", "n_rows"),
    [("Average,20,60", 4), ("Mittelwert,20,60", 4), ("centre,20,60", 5), ("Average,20,65", 5)],
)
def test_a_rounded_mean_goes_if_its_label_says_so(tmp_path, last, n_rows):
    (tmp_path / "a.csv").write_text(f"run,x,y\n1,10,51\n2,30,69\n3,10,49\n4,30,72\n{last}\n")
    assert len(read_table(tmp_path / "a.csv")) == n_rows


def test_years_above_quarters_are_two_tables(tmp_path):
    years = "".join(f"{year},400\n" for year in range(2020, 2024))
    quarters = "".join(f"2020 Q{k},{98 + k}\n" for k in range(1, 5))
    (path := tmp_path / "a.csv").write_text(f"Title,Cement\nUnit,kt\nNotes,\n{years}{quarters}")
    message = r"notes in rows 1 to 3, .* --cells A4:B7 for the years, or --cells A8:B11 for the qu"
    with pytest.raises(ValueError, match=message):
        read_table(path)
    assert read_table(path, cells="A8:B11")["column 2"].tolist() == [99, 100, 101, 102]
    path.write_text(f"when,cement\n{years}{quarters}")
    with pytest.raises(ValueError, match=r"has 2 tables\. Choose one: --cells A1:B5 for"):
        read_table(path)
