"""The cells that a workbook's sheet shows."""

import io
import re
import warnings
import zipfile
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import get_column_letter
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from vsgcore.apps.reading.cells import UNSAVED, Percent, is_value
from vsgcore.apps.reading.grid import LIMIT, MAX_BYTES, Log, Rows, collect
from vsgcore.checks import check_choice
from vsgcore.wording import rows_named, some

SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
FEWEST = 5  # rows with values, below which a sheet may be only a cover
_HIDDEN = re.compile(rb"""<(?:\w+:)?(row|col) ([^>]*?hidden=["'](?:1|true)["'][^>]*)>""")
_EMPTY_TEXT = re.compile(rb'<(?:\w+:)?c r="(\w+)"[^>]* t="str"')  # a formula's saved "" is a value


def _chosen_sheet(book: Any, name: str, merges: bool, log: Log) -> tuple[Any, Rows]:
    """The sheet of that name, or else the first visible one that holds a table."""
    sheets = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
    names = [about.name for about in sheets]
    if name:
        check_choice("sheet", name, names)
    visible = [about.name for about in sheets if about.visible == SheetVisibleEnum.Visible]
    most_values, chosen = -1, (None, Rows())
    for title in [name] if name else visible:
        sheet = book.get_sheet_by_name(title, load_merged_cells=merges)
        rows = collect(sheet.to_python(skip_empty_area=False, preserve_errors=True))
        n_values = sum(any(map(is_value, row)) for row in islice(rows.values(), 50))
        if rows and n_values > most_values:
            most_values, chosen = n_values, (sheet, rows)
        if n_values >= FEWEST:
            break
    if chosen[0] and not name and len(names) > 1:
        others = [repr(title) for title in names if title != chosen[0].name]
        log.alert(f"Read the sheet {chosen[0].name!r}, not {some(others)}; --sheet picks another.")
    for row in chosen[1].values():
        row[:] = [getattr(cell, "value", cell) for cell in row]  # an error such as #DIV/0!
    return chosen


def _put(rows: Rows, number: int, column: int, value: Any) -> None:
    row = rows.setdefault(number, [])
    row += [""] * (column + 1 - len(row))
    row[column] = value


def _fill_merged(rows: Rows, ranges: list[Any]) -> None:
    """A merged cell's value belongs to each cell that it covers, unless it is a title or a note."""
    width = max(map(len, rows.values()))
    for (top, left), (bottom, right) in ranges:
        first = rows.get(top + 1, [])
        if len(first) > left and first[left] != "" and first.count("") < len(first) - 1:
            for number in [n for n in range(top + 1, bottom + 2) if n in rows]:
                for column in range(left, min(right + 1, width)):
                    _put(rows, number, column, first[left])


def _add_formats(rows: Rows, data: bytes, title: str) -> bytes:
    """Mark percentages and unsaved formulas, which calamine does not. Returns the sheet's XML."""
    with warnings.catch_warnings(action="ignore"):  # about parts that it cannot keep
        sheet = openpyxl.load_workbook(io.BytesIO(data), read_only=True)[title]
    sheet.reset_dimensions()  # some programs record them wrongly
    with sheet._get_source() as source:  # read-only sheets do not say what is hidden
        xml = source.read()
    shows_nothing = set(_EMPTY_TEXT.findall(xml))
    for cell in (cell for row in sheet.iter_rows() for cell in row if cell.value is not None):
        row, column = rows.get(cell.row, []), cell.column - 1
        value = row[column] if column < len(row) else ""
        if isinstance(value, int | float) and re.sub(r'".*?"|\\.', "", cell.number_format).count(
            "%"
        ):
            row[column] = Percent(f"{100 * value:.14g}")
        elif (
            cell.data_type == "f" and value == "" and cell.coordinate.encode() not in shows_nothing
        ):
            _put(rows, cell.row, column, UNSAVED)
    return xml


def _drop_hidden(rows: Rows, xml: bytes, log: Log) -> None:
    hidden_rows, hidden_columns = [], set[int]()
    for kind, text in _HIDDEN.findall(xml):
        at = {key: int(value) for key, value in re.findall(rb'\b(r|min|max)="(\d+)"', text)}
        if kind == b"col":
            hidden_columns |= set(range(at[b"min"] - 1, at[b"max"]))
        elif rows.pop(at.get(b"r", 0), None):
            hidden_rows.append(at[b"r"])
    held = sorted(
        {j for row in rows.values() for j in range(len(row)) if row[j] != ""} & hidden_columns
    )
    for row in rows.values():
        row[:] = [None if j in held else cell for j, cell in enumerate(row)]
    if hidden_rows:
        log.alert(f"Hidden in the sheet, and left out: {rows_named(hidden_rows)}.")
    if held:
        letters = some([get_column_letter(j + 1) for j in held])
        log.alert(f"Hidden in the sheet, and left out: column {letters}.")


def worksheet(path: Path, name: str, log: Log) -> Rows:
    data, suffix = path.read_bytes(), path.suffix.lower()
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if sum(part.file_size for part in archive.infolist()) > 3 * MAX_BYTES:
                    raise ValueError(f"{path.name} is too large: the limit is {LIMIT}.")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet, rows = _chosen_sheet(book, name, suffix != ".ods", log)
        if not rows:
            return rows
        xml = _add_formats(rows, data, sheet.name) if suffix in (".xlsx", ".xlsm") else b""
    except (CalamineError, zipfile.BadZipFile, KeyError, SyntaxError) as error:  # XML's is the last
        raise ValueError(f"{path.name} is damaged, locked, or not a workbook: {error}") from None
    if suffix != ".ods":
        _fill_merged(rows, sheet.merged_cell_ranges)
    _drop_hidden(rows, xml, log)
    if not xml:
        merged = " A merged cell fills only its first place." if suffix == ".ods" else ""
        log.alert(
            f"In a {suffix} file, hidden rows are read too, and 25% is 0.25.{merged} Save it as "
            "XLSX to have it read as it is shown."
        )
    return rows
