"""Reading a table from CSV, TSV or XLSX as people save them, with a note of every decision."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import chardet
import openpyxl
import pandas as pd

from vsgcore.checks import MAX_INPUTS, MAX_ROWS, check_choice
from vsgcore.reading.cells import decimal_mark, is_value, typed
from vsgcore.reading.header import Rows, under_header

MAX_BYTES = 64 * 2**20
MAX_CELLS = 4_000_000
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "cp949"]
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
_LIMIT = f"{MAX_ROWS:,} rows, {MAX_INPUTS} inputs, {MAX_CELLS:,} cells and {MAX_BYTES // 2**20} MB"


def read_table(
    path: str | Path, *, sheet: str = "", encoding: str = "", decimal: str = ""
) -> pd.DataFrame:
    """The table in a CSV, TSV or XLSX file, with columns of numbers, dates or text.

    `attrs["notes"]` lists what was detected, skipped or taken as missing, and `attrs["rows"]`
    gives each row's number in the file. The options override detection.
    """
    path, notes = Path(path), list[str]()
    check_choice("decimal", decimal, ["", ".", ","])
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no file {str(path)!r}; looked in {path.resolve().parent}."
        )
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path.name} is too large: the limit is {_LIMIT}.")
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise ValueError(f"{path.name}: save it as XLSX or CSV first.")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        rows = _worksheet(path, sheet, notes)
    else:
        rows = _delimited(_text(path, encoding, notes), decimal, notes)
    if not rows:
        raise ValueError(f"{path.name} holds no data.")
    cells = under_header(rows, notes)
    mark = decimal or decimal_mark(cells)
    if mark == ",":
        notes.append("Commas in numbers were read as decimal marks.")
    numbered = cells.index.tolist()
    table = pd.DataFrame({name: typed(cells[name], mark, notes) for name in cells})
    table = table.reset_index(drop=True)
    table.attrs = {"notes": notes, "rows": numbered, "file": path.name}
    return table


def _text(path: Path, encoding: str, notes: list[str]) -> str:
    data = path.read_bytes()
    guess = (
        encoding
        or chardet.detect(data, include_encodings=ENCODINGS, max_bytes=MAX_BYTES)["encoding"]
    )
    if guess is None:
        raise ValueError(f"{path.name} is not text. Save it as CSV or XLSX, or set `encoding`.")
    try:
        text = data.decode(guess)
    except (LookupError, UnicodeError) as error:
        raise ValueError(f"Cannot read {path.name} as {guess}: {error}") from None
    notes.append(f"The text was read as {guess}; if names look wrong, set `encoding`.")
    return text.removeprefix("\ufeff")


def _collect(lines: Iterable[Iterable[Any]]) -> Rows:
    rows: Rows = {}
    n_cells = 0
    for number, line in enumerate(lines, 1):
        cells = [cell.strip() if isinstance(cell, str) else cell for cell in line]
        cells = ["" if cell is None else cell for cell in cells]
        while cells and cells[-1] == "":
            cells.pop()
        if cells:
            rows[number], n_cells = cells, n_cells + len(cells)
        if (
            len(rows) > MAX_ROWS + 50
            or (cells and number > 2**20)
            or len(cells) > MAX_INPUTS + 50
            or n_cells > MAX_CELLS
        ):
            raise ValueError(f"The table is too large: the limit is {_LIMIT}.")
    return rows


def _worksheet(path: Path, name: str, notes: list[str]) -> Rows:
    try:
        with zipfile.ZipFile(path) as archive:  # openpyxl would load all of its text at once
            if sum(part.file_size for part in archive.infolist()) > 3 * MAX_BYTES:
                raise ValueError(f"{path.name} is too large: the limit is {_LIMIT}.")
        book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError) as error:
        raise ValueError(f"{path.name} is not an XLSX workbook: {error}") from None
    if name:
        check_choice("sheet", name, book.sheetnames)
    most_values, chosen, table = -1, "", Rows()
    for sheet in [book[name]] if name else book.worksheets:
        sheet.reset_dimensions()  # some programs record them wrongly
        rows = _collect(sheet.values)
        n_values = sum(any(map(is_value, row)) for row in islice(rows.values(), 50))
        if rows and n_values > most_values:
            most_values, chosen, table = n_values, sheet.title, rows
        if n_values >= 5:  # a table, rather than a cover sheet
            break
    others = [title for title in book.sheetnames if title != chosen]
    notes.append(f"Read the sheet {chosen!r}" + (f", not {others}." if others else "."))
    return table


def _delimited(text: str, decimal: str, notes: list[str]) -> Rows:
    def split(separator: str) -> Any:
        lines = io.StringIO(text, newline="")
        return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=False)

    def agreement(separator: str) -> int:
        """How many early lines split into the most usual number of cells, if that is several."""
        widths = Counter(len(row) for row in islice(split(separator), 200) if row)
        width, count = widths.most_common(1)[0] if widths else (0, 0)
        return count if width > 1 else 0

    try:
        if hint := re.match(r"sep=(.)\r?\n", text):  # Excel's own first line
            separator, text = hint[1], "\n" + text[hint.end() :]
        else:
            scores = {separator: agreement(separator) for separator in SEPARATORS}
            good = [s for s, score in scores.items() if score > 0.6 * max(scores.values())]
            separator = good[0] if good else ";"
        if separator == "," and _is_one_column(list(islice(split(";"), 200)), decimal):
            separator = ";"
        rows = _collect(split(separator))
    except csv.Error as error:
        raise ValueError(f"This is not a readable CSV file: {error}") from None
    for number, cells in rows.items():
        if any(cell.count(separator) > 1 and cell.count("\n") > 1 for cell in cells):
            raise ValueError(f"Row {number} opens a quotation mark that swallows the next rows.")
    if any(len(cells) > 1 for cells in rows.values()):
        notes.append(f"Cells are separated by {SEPARATORS.get(separator, repr(separator))}.")
    return rows


def _is_one_column(lines: list[list[str]], decimal: str) -> bool:
    """Whether commas are decimal marks in a single column: its name has none, and each row one."""
    texts = [line[0].strip() for line in lines if line]
    numbers = [bool(re.fullmatch(r"[-+−]?[\d.]+(,\d+)?([eE][-+]?\d+)?", text)) for text in texts]
    if not any(numbers) or (first := numbers.index(True)) == 0:
        return decimal == "," and all(numbers)
    return "," not in texts[first - 1] or (decimal == "," and sum(numbers) > len(texts) / 2)
