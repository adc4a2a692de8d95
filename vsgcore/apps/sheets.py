"""Writing a workbook, in which the user's text stays text."""

import io
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font

from vsgcore.apps.reading.cells import Percent

Lines = Iterable[Iterable[Any]]


class Formula(str):
    """Text that a spreadsheet should run. Any other text stays text."""


def _fill(sheet: Any, lines: Lines) -> None:
    for i, line in enumerate(lines, 1):
        for j, value in enumerate(line, 1):
            if isinstance(value, Formula):
                sheet.cell(i, j, f"={value}")
            elif isinstance(value, str):
                sheet.cell(i, j, ILLEGAL_CHARACTERS_RE.sub("", value)).data_type = "s"
            elif isinstance(value, Percent):
                sheet.cell(i, j, value / 100).number_format = "0.0##%" if value % 1 else "0%"
            else:
                sheet.cell(i, j, value)
    for cell in sheet[1]:
        cell.font, cell.alignment = Font(bold=True), Alignment(wrap_text=True, vertical="top")
        width = np.clip(len(cell.value or "") + 2, 12, 30)
        sheet.column_dimensions[cell.column_letter].width = width
    sheet.freeze_panes = "A2"


def workbook(sheets: Mapping[str, Lines]) -> bytes:
    """An XLSX file. Each sheet's first line holds its names."""
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, lines in sheets.items():
        _fill(book.create_sheet(title), lines)
    book.save(buffer)
    return buffer.getvalue()
