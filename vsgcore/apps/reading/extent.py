"""The one table in a file, among titles and footnotes. Anything more is a question."""

import re
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from openpyxl.utils import get_column_letter, range_boundaries

from vsgcore.apps.reading.cells import as_text, is_date, is_value, is_word
from vsgcore.apps.reading.grid import Log, Rows
from vsgcore.apps.reading.header import names_in, unique
from vsgcore.wording import format_rows, join_first_few

MAX_HEADING = 3  # rows: a title, the names and their units
MIN_BLOCK = 3  # rows of years or of quarters that make a table of their own


def _trimmed(cells: pd.DataFrame) -> pd.DataFrame:
    filled = cells != ""
    return cells.loc[filled.any(axis=1), filled.any()]


def _within(cells: pd.DataFrame, text: str) -> pd.DataFrame:
    try:
        left, top, right, bottom = range_boundaries(text.replace(" ", ""))
    except ValueError:
        raise ValueError(f"cells must be a range such as A3:F20; got {text!r}.") from None
    inside = _trimmed(cells.loc[top:bottom, (left or 1) - 1 : right and right - 1])
    if inside.empty:
        raise ValueError(f"The cells {text} are empty.")
    return inside


def _range_of(cells: pd.DataFrame) -> str:
    cells = _trimmed(cells)
    left, right = (get_column_letter(j + 1) for j in cells.columns[[0, -1]])
    return f"{left}{cells.index[0]}:{right}{cells.index[-1]}"


def _two_tables(*tables: pd.DataFrame) -> ValueError:
    places = " and ".join(map(_range_of, tables))
    return ValueError(f"There are two tables, in {places}. Choose one with `cells`.")


def _period(cell: Any) -> str:
    """What kind of time a cell names, if any."""
    text = as_text(cell)
    if re.fullmatch(r"(1[6-9]|2[01])\d\d", text):
        return "years"
    if not is_date(cell):
        return ""
    return "quarters" if "q" in text.lower() else "dates"


def _check_periods(cells: pd.DataFrame) -> None:
    """Statistics offices stack a series by years, by quarters and by months, below some notes."""
    periods = _trimmed(cells).iloc[:, 0].map(_period)
    runs = [(period, list(rows)) for period, rows in groupby(periods.index, periods.get)]
    blocks = [(period, rows) for period, rows in runs if period and len(rows) >= MIN_BLOCK]
    if len(blocks) < 2 or len(dict(blocks)) < len(blocks):
        return
    _, first_rows = blocks[0]
    above = cells.index[cells.index < first_rows[0]]
    if len(above) == 1:  # the names
        first_rows.insert(0, above[0])
    notes = f"notes in rows {above[0]} to {above[-1]}, and then " if len(above) > 1 else ""
    choices = [f"--cells {_range_of(cells.loc[rows])} for the {period}" for period, rows in blocks]
    raise ValueError(
        f"The file has {notes}{len(blocks)} tables. Choose one: {', or '.join(choices)}. "
        "Columns without names are called 'column 1', 'column 2' and so on."
    )


def _check_across(table: pd.DataFrame) -> None:
    """A blank column only spaces one table if both sides have the same rows, and other names."""
    for blank in table.columns[(table == "").all()]:
        left, right = _trimmed(table.loc[:, :blank]), _trimmed(table.loc[:, blank:])
        if left.empty or right.empty:
            continue
        if not left.index.equals(right.index) or set(left.iloc[0]) & set(right.iloc[0]) - {""}:
            raise _two_tables(left, right)


def _kinds_of_row(cells: pd.DataFrame) -> tuple[pd.Series, pd.Series, pd.Series]:
    """Which rows are text and not data; which are wide; and their words over columns of numbers."""
    values, words, n_filled = cells.map(is_value), cells.map(is_word), (cells != "").sum(axis=1)
    has_value = values.any(axis=1)
    is_wide = n_filled > (n_filled[has_value].median() if has_value.any() else n_filled.max()) / 2
    is_numeric = values[is_wide].sum() > words[is_wide & has_value].sum()
    n_names = cells.where(words & is_numeric)[~has_value].nunique(axis=1)
    n_names = n_names.reindex(cells.index, fill_value=0)
    if not has_value.any():
        return is_wide.shift(fill_value=False).cumsum() == 0, is_wide, n_names
    levels = {j: set(cells.loc[has_value & words[j], j]) for j in cells.columns[~is_numeric]}
    is_text = ~has_value & words.any(axis=1) & ~cells.isin(levels).any(axis=1)
    is_widest = n_filled > n_filled.cummax().shift(fill_value=0)
    is_early = (has_value & is_wide).shift(fill_value=False).cumsum() == 0
    has_numbers_as_names = (words & is_numeric).any(axis=1) & is_widest & is_early
    return is_text | has_numbers_as_names, is_wide, n_names


def _heading_and_body(cells: pd.DataFrame, is_chosen: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    is_text, is_wide, n_names = _kinds_of_row(cells)
    top = (is_text & is_wide).idxmax()
    if is_wide.loc[: top - 1].sum() > is_wide.loc[top:].sum():
        top = cells.index[0]  # those words lie too low to be the header
    if is_text.loc[top:].all():
        raise ValueError("The table has a header but no rows.")
    start = is_text.loc[top:].idxmin()
    is_dashes = set(cells.loc[start]) <= {"", "-"} and not (cells == "+").any(axis=None)
    if is_dashes and cells.shape[1] > 1 and not is_text.loc[start + 1 :].all():
        is_text[start] = True  # they stand in place of units, unless - and + are levels
        start = is_text.loc[start:].idxmin()
    heading, body = cells.loc[top : start - 1].copy(), cells.loc[start:]
    is_apart = is_text.shift(fill_value=False) | (np.diff(cells.index, prepend=0) > 1)
    heads_data, last = ~is_text.shift(-1, fill_value=True), is_text[::-1].idxmin()
    names, skipped = heading[is_wide.loc[heading.index]], []
    for row, line in body[is_text.loc[start:]].iterrows():
        same = [k for k, old in names.iterrows() if ((old == line) | (old == "")).all()]
        is_alone = (line != "").sum() == 1
        stands_as_names = is_apart[row] and heads_data[row] and not is_alone
        is_note = (row > last and is_alone) or n_names[row] or row - 1 not in cells.index
        if same:  # on a new page, or above pasted rows with more columns
            heading.loc[same[-1]] = line
            skipped.append(row)
        elif not is_chosen and (stands_as_names or (is_wide[row] and n_names[row] > 1)):
            raise _two_tables(cells.loc[top : row - 1], cells.loc[row:])
        elif not is_wide[row] and is_note:
            skipped.append(row)
    return heading, body.drop(skipped)


def table_in(rows: Rows, cell_range: str, log: Log, may_be_empty: bool = False) -> pd.DataFrame:
    """The cells below the header, under their names and indexed by their row in the file."""
    width = max(map(len, rows.values()))
    padded = [row + [""] * (width - len(row)) for row in rows.values()]
    cells = pd.DataFrame(padded, index=list(rows), dtype=object).sort_index().dropna(axis=1)
    cells = _within(cells, cell_range) if cell_range else cells[(cells != "").any(axis=1)]
    if may_be_empty and len(cells) <= MAX_HEADING and not cells.map(is_value).any(axis=None):
        names, _ = names_in(cells, _trimmed(cells).shape[1], bool(cell_range), log)
        return pd.DataFrame(columns=unique(list(names[names != ""]), log))
    if not cell_range:
        _check_periods(cells)
    heading, body = _heading_and_body(cells, bool(cell_range))
    names, used = names_in(heading, _trimmed(body).shape[1], bool(cell_range), log)
    table = cells.loc[[*used, *body.index]]
    if not cell_range:
        _check_across(table)
    if skipped := list(cells.index.difference(table.index)):
        texts = [repr(as_text(" ".join(map(as_text, cells.loc[row])))[:40]) for row in skipped]
        log.note(f"Skipped the text in {format_rows(skipped)}: {join_first_few(texts)}.")
    body = body.loc[:, (names != "") | (body != "").any()]
    last = body.iloc[:, -1]
    if used and not names[last.name] and last.map(is_value).any() and (last == "").any():
        raise ValueError(  # a separator inside a value has shifted the cells
            f"Row {last.map(is_value).idxmax()} has more cells than the header has names. Name "
            "every column, and put quotation marks around values that contain the separator."
        )
    body = body.set_axis(unique(list(names[body.columns]), log), axis=1)
    if body.shape[1] == 1:  # in a single column, a blank line is an empty cell
        blank = pd.RangeIndex(body.index[0], body.index[-1] + 1).difference(cells.index)
        return body.reindex(body.index.union(blank), fill_value="")
    return body
