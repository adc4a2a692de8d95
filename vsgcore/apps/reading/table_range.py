"""Finding the one table in a file, among titles and footnotes. A second table is a question.

`cells` is always a DataFrame of a file's cells: its index has the rows' numbers from 1, its columns
count from 0, blank rows are absent, and a blank cell is "".
"""

import re
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd
from openpyxl.utils import get_column_letter, range_boundaries

from vsgcore.apps.reading.cells import as_text, is_date, is_value, is_word
from vsgcore.apps.reading.grid import Grid
from vsgcore.apps.reading.header import Header, make_unique, read_header
from vsgcore.apps.reading.source import Log
from vsgcore.wording import format_rows, join_first_few

MAX_HEADING_ROWS = 3  # a title, the names and their units
MIN_PERIOD_ROWS = 3  # of years or of quarters, to make a table of their own. Not tuned
MAX_QUOTED = 40  # characters of a skipped row


def find_table(grid: Grid, cell_range: str, may_be_empty: bool, log: Log) -> pd.DataFrame:
    """The cells below the header, under their names and indexed by their row in the file."""
    is_range_given = bool(cell_range)
    cells = _as_frame(grid)
    if is_range_given:
        cells = _select_range(cells, cell_range)
    else:
        _check_one_kind_of_period(cells)

    if may_be_empty and _is_header_alone(cells):
        header = read_header(cells, _trim(cells).shape[1], is_range_given, log)
        return pd.DataFrame(columns=make_unique([name for name in header.names if name], log))

    heading, body = _split_heading_from_body(cells, is_range_given)
    header = read_header(heading, _trim(body).shape[1], is_range_given, log)
    table = cells.loc[[*header.rows, *body.index]]
    if not is_range_given:
        _check_no_table_beside(table)
    _note_skipped_rows(cells.drop(table.index), log)
    body = _name_columns(body, header, log)
    if body.shape[1] == 1:
        return _restore_blank_rows(body, cells)
    return body


def _as_frame(grid: Grid) -> pd.DataFrame:
    width = max(map(len, grid.values()))
    padded = [row + [""] * (width - len(row)) for row in grid.values()]
    cells = pd.DataFrame(padded, index=list(grid), dtype=object).sort_index()
    visible = cells.dropna(axis=1)
    visible = visible[(visible != "").any(axis=1)]
    if visible.empty:
        raise ValueError("The sheet holds no data outside its hidden columns.")
    return visible


def _trim(cells: pd.DataFrame) -> pd.DataFrame:
    """Without blank rows and columns."""
    is_filled = cells != ""
    return cells.loc[is_filled.any(axis=1), is_filled.any(axis=0)]


def _select_range(cells: pd.DataFrame, cell_range: str) -> pd.DataFrame:
    try:
        left, top, right, bottom = range_boundaries(cell_range.replace(" ", ""))
    except ValueError:
        raise ValueError(f"cells must be a range such as A3:F20; got {cell_range!r}.") from None
    # A:B has no rows, and 3:20 no columns.
    columns = slice(left - 1, right - 1) if left and right else slice(None)
    selected = _trim(cells.loc[top:bottom, columns])
    if selected.empty:
        raise ValueError(f"The cells {cell_range} are empty.")
    return selected


def _is_header_alone(cells: pd.DataFrame) -> bool:
    return len(cells) <= MAX_HEADING_ROWS and not cells.map(is_value).any(axis=None)


def _note_skipped_rows(skipped: pd.DataFrame, log: Log) -> None:
    if skipped.empty:
        return
    lines = [as_text(" ".join(map(as_text, line))) for _, line in skipped.iterrows()]
    quoted = join_first_few([repr(line[:MAX_QUOTED]) for line in lines])
    log.note(f"Skipped the text in {format_rows(skipped.index)}: {quoted}.")


def _name_columns(body: pd.DataFrame, header: Header, log: Log) -> pd.DataFrame:
    """A column with neither a name nor a value is left out."""
    body = body.loc[:, (header.names != "") | (body != "").any(axis=0)]
    last = body.iloc[:, -1]
    if header.rows and not header.names[last.name]:
        # A separator inside a value pushes that row's last cell beyond the header.
        has_value = last.map(is_value)
        if has_value.any() and (last == "").any():
            raise ValueError(
                f"Row {has_value.idxmax()} has more cells than the header has names. Name "
                "every column, and put quotation marks around values that contain the separator."
            )
    return body.set_axis(make_unique(list(header.names[body.columns]), log), axis=1)


def _restore_blank_rows(body: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    """In a single column, a blank line is a missing value."""
    blank = pd.RangeIndex(body.index[0], body.index[-1] + 1).difference(cells.index)
    return body.reindex(body.index.union(blank), fill_value="")


# Which rows are the heading, and which are data.


class RowTypes(NamedTuple):
    """Each field has an entry for every row."""

    is_text: pd.Series  # a title, a header or a note, and not data
    is_wide: pd.Series  # it fills more than half as many cells as a usual row of data
    n_names: pd.Series  # in a row without values: its different words in columns of numbers


def _up_to_first(is_true: pd.Series) -> pd.Series:
    """True up to and including the first row that is."""
    return is_true.shift(fill_value=False).cumsum() == 0


def _classify_rows(cells: pd.DataFrame) -> RowTypes:
    values = cells.map(is_value)
    words = cells.map(is_word)
    n_filled = (cells != "").sum(axis=1)
    has_value = values.any(axis=1)
    if not has_value.any():  # in a table of words, the first wide row holds the names
        is_wide = n_filled > n_filled.max() / 2
        return RowTypes(_up_to_first(is_wide), is_wide, pd.Series(0, cells.index))

    is_wide = n_filled > n_filled[has_value].median() / 2
    is_data = has_value & is_wide
    is_number_column = values[is_wide].sum() > words[is_data].sum()
    words_over_numbers = words & is_number_column
    n_names = cells.where(words_over_numbers)[~has_value].nunique(axis=1)

    # A row that names a known category is data, even if none of its numbers is there yet.
    levels = {j: set(cells.loc[has_value & words[j], j]) for j in cells.columns[~is_number_column]}
    has_level = cells.isin(levels).any(axis=1)
    is_only_words = ~has_value & words.any(axis=1) & ~has_level

    # Some names may be numbers, as in "protein, 400, 450".
    is_widest_yet = n_filled > n_filled.cummax().shift(fill_value=0)
    is_header = words_over_numbers.any(axis=1) & is_widest_yet & _up_to_first(is_data)
    return RowTypes(is_only_words | is_header, is_wide, n_names.reindex(cells.index, fill_value=0))


def _top_of_heading(rows: RowTypes) -> int:
    """The first wide row of text, unless it lies too low to be a header."""
    top = (rows.is_text & rows.is_wide).idxmax()
    if rows.is_wide.loc[: top - 1].sum() > rows.is_wide.loc[top:].sum():
        return rows.is_text.index[0]
    return top


def _top_of_body(is_text: pd.Series, top_of_heading: int) -> int:
    below = is_text.loc[top_of_heading:]
    if below.all():
        raise ValueError("The table has a header but no rows.")
    return below.idxmin()


def _has_dashes_for_units(cells: pd.DataFrame, row: int, is_text: pd.Series) -> bool:
    """Not so if - and + are the levels of a design, or if no data follows."""
    if not set(cells.loc[row]) <= {"", "-"} or cells.shape[1] == 1:
        return False
    return not (cells == "+").any(axis=None) and not is_text.loc[row + 1 :].all()


def _rows_that_head_a_table(cells: pd.DataFrame, rows: RowTypes) -> pd.Series:
    """Which rows of text could be the names of a table."""
    follows_a_break = rows.is_text.shift(fill_value=False) | (np.diff(cells.index, prepend=0) > 1)
    precedes_data = ~rows.is_text.shift(-1, fill_value=True)
    has_several_cells = (cells != "").sum(axis=1) > 1
    stands_like_names = follows_a_break & precedes_data & has_several_cells
    return stands_like_names | (rows.is_wide & (rows.n_names > 1))


def _is_note(cells: pd.DataFrame, rows: RowTypes, row: int) -> bool:
    """Whether a row of text is a remark. If not, it is a trial that has only its name so far."""
    if rows.is_wide[row]:
        return False
    is_footnote = rows.is_text.loc[row:].all() and (cells.loc[row] != "").sum() == 1
    follows_a_blank_row = row - 1 not in cells.index
    return is_footnote or follows_a_blank_row or rows.n_names[row] > 0


def _repeated_row(header_rows: pd.DataFrame, line: pd.Series) -> int | None:
    """The row of the header that this line repeats, perhaps with more columns."""
    is_repeated = ((header_rows == line) | (header_rows == "")).all(axis=1)
    return header_rows.index[is_repeated][-1] if is_repeated.any() else None


def _split_heading_from_body(
    cells: pd.DataFrame, is_range_given: bool
) -> tuple[pd.DataFrame, pd.DataFrame]:
    rows = _classify_rows(cells)
    top = _top_of_heading(rows)
    start = _top_of_body(rows.is_text, top)
    if _has_dashes_for_units(cells, start, rows.is_text):
        rows = rows._replace(is_text=rows.is_text | (cells.index == start))
        start = _top_of_body(rows.is_text, top)
    heading = cells.loc[top : start - 1].copy()
    body = cells.loc[start:]

    header_rows = heading[rows.is_wide.loc[heading.index]]
    heads_a_table = _rows_that_head_a_table(cells, rows)
    skipped = []
    for row, line in body[rows.is_text.loc[start:]].iterrows():
        repeated = _repeated_row(header_rows, line)
        if repeated is not None:  # on a new page, or above pasted rows
            heading.loc[repeated] = line
            skipped.append(row)
        elif heads_a_table[row] and not is_range_given:
            raise _two_tables(cells.loc[top : row - 1], cells.loc[row:])
        elif _is_note(cells, rows, row):
            skipped.append(row)
    return heading, body.drop(skipped)


# Other ways in which a file holds more than one table.


def _range_of(cells: pd.DataFrame) -> str:
    """As a spreadsheet writes it: A3:F20."""
    cells = _trim(cells)
    left = get_column_letter(cells.columns[0] + 1)
    right = get_column_letter(cells.columns[-1] + 1)
    return f"{left}{cells.index[0]}:{right}{cells.index[-1]}"


def _two_tables(first: pd.DataFrame, second: pd.DataFrame) -> ValueError:
    places = f"{_range_of(first)} and {_range_of(second)}"
    return ValueError(f"There are two tables, in {places}. Choose one with `cells`.")


def _check_no_table_beside(table: pd.DataFrame) -> None:
    """A blank column only spaces one table if both sides have the same rows, and other names."""
    for blank in table.columns[(table == "").all(axis=0)]:
        left = _trim(table.loc[:, :blank])
        right = _trim(table.loc[:, blank:])
        if left.empty or right.empty:
            continue
        shared_names = (set(left.iloc[0]) & set(right.iloc[0])) - {""}
        if shared_names or not left.index.equals(right.index):
            raise _two_tables(left, right)


def _period_of(cell: object) -> str:
    """The kind of time that a cell names, in the words of the message, or a blank."""
    text = as_text(cell)
    if re.fullmatch(r"(1[6-9]|2[01])\d\d", text):
        return "years"
    if not is_date(cell):
        return ""
    return "quarters" if "q" in text.lower() else "dates"


def _check_one_kind_of_period(cells: pd.DataFrame) -> None:
    """Statistics offices stack a series by years, by quarters and by months, below some notes."""
    periods = _trim(cells).iloc[:, 0].map(_period_of)
    blocks: dict[str, list[int]] = {}
    for period, group in groupby(periods.index, periods.get):
        rows = list(group)
        if not period or len(rows) < MIN_PERIOD_ROWS:
            continue
        if period in blocks:  # the kinds alternate, so this is one table
            return
        blocks[period] = rows
    if len(blocks) < 2:
        return

    first_rows = next(iter(blocks.values()))
    above = cells.index[cells.index < first_rows[0]]
    if len(above) == 1:  # the names
        first_rows.insert(0, above[0])
    notes = f"notes in rows {above[0]} to {above[-1]}, and then " if len(above) > 1 else ""
    choices = [
        f"--cells {_range_of(cells.loc[rows])} for the {period}" for period, rows in blocks.items()
    ]
    raise ValueError(
        f"The file has {notes}{len(blocks)} tables. Choose one: {', or '.join(choices)}. "
        "Columns without names are called 'column 1', 'column 2' and so on."
    )
