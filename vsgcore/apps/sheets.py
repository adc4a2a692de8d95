"""Writing a workbook, in which the user's text stays text."""

import io
from collections.abc import Iterable, Mapping

import numpy as np
import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell
from openpyxl.styles import Alignment, Font
from openpyxl.worksheet.worksheet import Worksheet

from vsgcore.apps.reading.cells import Percent

Lines = Iterable[Iterable[object]]
COLUMN_WIDTHS = 12, 30  # the least and the most, in characters


class Formula(str):
    """Text that a spreadsheet should run. Any other text stays text."""


def workbook(sheets: Mapping[str, Lines]) -> bytes:
    """An XLSX file. Each sheet's first line holds its names."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, lines in sheets.items():
        sheet = book.create_sheet(title)
        for i, line in enumerate(lines, 1):
            for j, value in enumerate(line, 1):
                _write(sheet.cell(i, j), value)
        _style_header(sheet)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def _write(cell: Cell, value: object) -> None:
    if isinstance(value, Formula):
        cell.value = f"={value}"
    elif isinstance(value, str):
        cell.value = ILLEGAL_CHARACTERS_RE.sub("", value)
        cell.data_type = "s"  # openpyxl takes text that starts with = for a formula
    elif isinstance(value, Percent):
        cell.value = value / 100
        cell.number_format = "0%" if value.is_integer() else "0.0##%"
    else:
        cell.value = value


def _style_header(sheet: Worksheet) -> None:
    for cell in sheet[1]:
        cell.font = Font(bold=True)
        cell.alignment = Alignment(wrap_text=True, vertical="top")
        width = np.clip(len(cell.value or "") + 2, *COLUMN_WIDTHS)
        sheet.column_dimensions[cell.column_letter].width = width
    sheet.freeze_panes = "A2"
