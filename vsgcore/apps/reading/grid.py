"""A file's cells by row, within the size limits."""

from collections.abc import Iterable

from vsgcore.apps.reading.cells import Cell
from vsgcore.checks import MAX_INPUTS, MAX_ROWS

# The rows that are not blank, by their number from 1. A cell in a hidden column is None.
Grid = dict[int, list[Cell | None]]

# Round numbers, so that a wrong file is refused before it fills the memory.
MAX_BYTES = 64 * 2**20
MAX_CELLS = 4_000_000
MARGIN = 50  # rows and columns beyond a model's limits, for titles and columns that are left out
LAST_ROW = 2**20  # of an Excel sheet
LIMIT = f"{MAX_ROWS:,} rows, {MAX_INPUTS} inputs, {MAX_CELLS:,} cells and {MAX_BYTES // 2**20} MB"


def _unescape(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running the text as a formula."""
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text


def _clean(line: Iterable[Cell]) -> list[Cell | None]:
    """A row without spaces around its texts, and without the blanks at its end."""
    cells: list[Cell | None]
    cells = [_unescape(cell.strip()) if isinstance(cell, str) else cell for cell in line]
    while cells and cells[-1] == "":
        cells.pop()
    return cells


def to_grid(lines: Iterable[Iterable[Cell]]) -> Grid:
    grid: Grid = {}
    n_cells = 0
    for number, line in enumerate(lines, 1):
        cells = _clean(line)
        if not cells:
            continue
        grid[number] = cells
        n_cells += len(cells)
        is_too_long = len(grid) > MAX_ROWS + MARGIN or number > LAST_ROW
        is_too_wide = len(cells) > MAX_INPUTS + MARGIN
        if is_too_long or is_too_wide or n_cells > MAX_CELLS:
            raise ValueError(f"The table is too large: the limit is {LIMIT}.")
    return grid
