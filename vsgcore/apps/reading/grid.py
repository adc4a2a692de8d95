"""A file's cells by row, within the size limits, and the log of what reading decided."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from vsgcore.checks import MAX_INPUTS, MAX_ROWS

Rows = dict[int, list[Any]]  # the rows that are not blank, by their number; None is hidden

MAX_BYTES = 64 * 2**20
MAX_CELLS = 4_000_000
SPARE = 50  # rows and columns beyond the limits, for titles and columns that are left out
LIMIT = f"{MAX_ROWS:,} rows, {MAX_INPUTS} inputs, {MAX_CELLS:,} cells and {MAX_BYTES // 2**20} MB"


@dataclass
class Log:
    """`alerts` are the notes that could change a result. A report puts those in its summary."""

    notes: list[str] = field(default_factory=list)
    alerts: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        self.notes.append(text)

    def alert(self, text: str) -> None:
        self.notes.append(text)
        self.alerts.append(text)


def _plain(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    text = text.strip()
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text


def collect(lines: Iterable[Iterable[Any]]) -> Rows:
    rows: Rows = {}
    n_cells = 0
    for number, line in enumerate(lines, 1):
        cells = [_plain(cell) if isinstance(cell, str) else cell for cell in line]
        while cells and cells[-1] == "":
            cells.pop()
        if cells:
            rows[number], n_cells = cells, n_cells + len(cells)
        too_long = len(rows) > MAX_ROWS + SPARE or (cells and number > 2**20)
        if too_long or len(cells) > MAX_INPUTS + SPARE or n_cells > MAX_CELLS:
            raise ValueError(f"The table is too large: the limit is {LIMIT}.")
    return rows
