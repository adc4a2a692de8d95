"""The cells that a workbook's sheet shows."""

import io
import zipfile
from itertools import islice
from pathlib import Path
from typing import Any

from openpyxl.utils import get_column_letter
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from vsgcore.apps.reading import shown
from vsgcore.apps.reading.cells import UNSAVED, Percent, is_value
from vsgcore.apps.reading.grid import LIMIT, MAX_BYTES, Log, Rows, collect
from vsgcore.checks import check_choice
from vsgcore.wording import format_rows, join_first_few

SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
FEWEST = 5  # rows with values, below which a sheet may be only a cover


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
        log.alert(
            f"Read the sheet {chosen[0].name!r}, not {join_first_few(others)}; "
            "--sheet picks another."
        )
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


def _as_shown(rows: Rows, look: shown.Shown, log: Log) -> None:
    for i, j in look.percent:
        row = rows.get(i + 1, [])
        if j < len(row) and isinstance(row[j], int | float):
            row[j] = Percent(f"{100 * row[j]:.14g}")
    for i, j in look.unsaved:
        _put(rows, i + 1, j, UNSAVED)
    _fill_merged(rows, look.merged)
    if hidden := [i + 1 for i in sorted(look.hidden_rows) if rows.pop(i + 1, None)]:
        log.alert(f"Hidden in the sheet, and left out: {format_rows(hidden)}.")
    filled = {j for row in rows.values() for j, cell in enumerate(row) if cell != ""}
    if hidden := sorted(filled & look.hidden_columns):
        letters = join_first_few([get_column_letter(j + 1) for j in hidden])
        log.alert(f"Hidden in the sheet, and left out: column {letters}.")
        for row in rows.values():
            row[:] = [None if j in hidden else cell for j, cell in enumerate(row)]


def worksheet(path: Path, name: str, log: Log) -> Rows:
    data, parts = path.read_bytes(), []
    try:
        if data.startswith(b"PK"):
            with zipfile.ZipFile(path) as archive:
                parts = archive.namelist()
                if sum(part.file_size for part in archive.infolist()) > 3 * MAX_BYTES:
                    raise ValueError(f"{path.name} is too large: the limit is {LIMIT}.")
        if "xl/workbook.bin" in parts:
            raise ValueError(f"Cannot tell what {path.name} hides. Save it as XLSX.")
        is_ods = "content.xml" in parts
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet, rows = _chosen_sheet(book, name, not is_ods, log)
        if not rows:
            return rows
        if is_ods:
            look = shown.ods(data, sheet.name, max(rows), max(map(len, rows.values())))
        else:
            look = shown.xlsx(data, sheet.name) if parts else shown.xls(data, sheet.name)
            look.merged = sheet.merged_cell_ranges
    except (CalamineError, zipfile.BadZipFile, KeyError, SyntaxError) as error:  # XML's is the last
        raise ValueError(f"{path.name} is damaged, locked, or not a workbook: {error}") from None
    _as_shown(rows, look, log)
    return rows
