"""The cells of a workbook's sheet, as a spreadsheet shows them."""

import io
import zipfile
from itertools import islice
from pathlib import Path

from openpyxl.utils import get_column_letter
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from vsgcore.apps.reading import workbook_formatting
from vsgcore.apps.reading.cells import UNSAVED, Cell, Percent, is_value
from vsgcore.apps.reading.grid import LIMIT, MAX_BYTES, Grid, to_grid
from vsgcore.apps.reading.source import Log
from vsgcore.apps.reading.workbook_formatting import Area, Formatting, Place
from vsgcore.checks import check_choice
from vsgcore.wording import format_rows, join_first_few

SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
# None of these was tuned.
MIN_TABLE_ROWS = 5  # with fewer rows of values, a sheet may be only a cover
N_SAMPLED_ROWS = 50  # among which they are counted
MAX_UNPACKED = 3  # times the largest file

# Invalid XML is a SyntaxError, and a missing part of the archive a KeyError.
_DAMAGE = (CalamineError, zipfile.BadZipFile, KeyError, SyntaxError)


def read_sheet(path: Path, name: str, log: Log) -> Grid:
    """The sheet of that name, or else the first visible one that holds a table."""
    data = path.read_bytes()
    try:
        parts = _archive_parts(data, path.name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        is_ods = "content.xml" in parts
        chosen = _choose_sheet(book, name, is_ods, log)
        if chosen is None:
            return {}
        sheet, grid = chosen
        if is_ods:
            formatting = workbook_formatting.of_ods(data, sheet.name, max(grid), _width(grid))
        else:
            read_formatting = workbook_formatting.of_xlsx if parts else workbook_formatting.of_xls
            formatting = read_formatting(data, sheet.name)
            formatting.merged = sheet.merged_cell_ranges or []
    except _DAMAGE as error:
        raise ValueError(f"{path.name} is damaged, locked, or not a workbook: {error}") from None
    _apply_formatting(grid, formatting, log)
    return grid


def _archive_parts(data: bytes, file_name: str) -> list[str]:
    """The files inside an XLSX or ODS workbook. An XLS workbook is no archive, and has none."""
    if not data.startswith(b"PK"):
        return []
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED * MAX_BYTES:
            raise ValueError(f"{file_name} is too large: the limit is {LIMIT}.")
        parts = archive.namelist()
    if "xl/workbook.bin" in parts:  # XLSB, whose formatting no library here reads
        raise ValueError(f"Cannot tell what {file_name} hides. Save it as XLSX.")
    return parts


def _choose_sheet(
    book: CalamineWorkbook, name: str, is_ods: bool, log: Log
) -> tuple[CalamineSheet, Grid] | None:
    """If no sheet has enough rows of values, the one with most. None if all are blank."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    titles = [sheet.name for sheet in sheets]
    if name:
        check_choice("sheet", name, titles)
        candidates = [name]
    else:
        candidates = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    chosen = None
    most_rows = -1
    for title in candidates:
        sheet = book.get_sheet_by_name(title, load_merged_cells=not is_ods)
        grid = _grid_of(sheet)
        n_rows = sum(any(map(is_value, row)) for row in islice(grid.values(), N_SAMPLED_ROWS))
        if grid and n_rows > most_rows:
            chosen = sheet, grid
            most_rows = n_rows
        if n_rows >= MIN_TABLE_ROWS:
            break

    if chosen and not name and len(titles) > 1:
        title = chosen[0].name
        others = join_first_few([repr(other) for other in titles if other != title])
        log.alert(f"Read the sheet {title!r}, not {others}; --sheet picks another.")
    return chosen


def _grid_of(sheet: CalamineSheet) -> Grid:
    """An error becomes its text, such as #DIV/0!."""
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    return to_grid(
        [cell.value if isinstance(cell, CellError) else cell for cell in row] for row in rows
    )


def _width(grid: Grid) -> int:
    return max(map(len, grid.values()))


def _get(grid: Grid, place: Place) -> Cell | None:
    i, j = place
    row = grid.get(i + 1, [])
    return row[j] if j < len(row) else ""


def _put(grid: Grid, place: Place, value: Cell | None) -> None:
    i, j = place
    row = grid.setdefault(i + 1, [])
    row += [""] * (j + 1 - len(row))
    row[j] = value


def _apply_formatting(grid: Grid, formatting: Formatting, log: Log) -> None:
    for place in formatting.percent:
        fraction = _get(grid, place)
        if isinstance(fraction, int | float):
            _put(grid, place, Percent(f"{100 * fraction:.14g}"))  # 7, and not 7.000000000000001
    for place in formatting.unsaved:
        _put(grid, place, UNSAVED)
    width = _width(grid)
    for area in formatting.merged:
        _fill_merged(grid, area, width)
    _hide_rows(grid, formatting.hidden_rows, log)
    _hide_columns(grid, formatting.hidden_columns, log)


def _fill_merged(grid: Grid, area: Area, width: int) -> None:
    """A merged cell's value belongs to each cell that it covers, unless it is a title or a note."""
    (top, left), (bottom, right) = area
    value = _get(grid, (top, left))
    is_alone_in_its_row = sum(cell != "" for cell in grid.get(top + 1, [])) == 1
    if value == "" or is_alone_in_its_row:
        return
    for i in range(top, bottom + 1):
        if i + 1 in grid:  # a blank row stays blank
            for j in range(left, min(right + 1, width)):
                _put(grid, (i, j), value)


def _hide_rows(grid: Grid, hidden: set[int], log: Log) -> None:
    numbers = sorted(i + 1 for i in hidden if i + 1 in grid)
    for number in numbers:
        del grid[number]
    if numbers:
        log.alert(f"Hidden in the sheet, and left out: {format_rows(numbers)}.")


def _hide_columns(grid: Grid, hidden: set[int], log: Log) -> None:
    """Their cells become None, so that the other columns keep their letters."""
    filled = {j for row in grid.values() for j, cell in enumerate(row) if cell != ""}
    columns = sorted(hidden & filled)
    if not columns:
        return
    letters = join_first_few([get_column_letter(j + 1) for j in columns])
    log.alert(f"Hidden in the sheet, and left out: column {letters}.")
    for row in grid.values():
        row[:] = [None if j in columns else cell for j, cell in enumerate(row)]
