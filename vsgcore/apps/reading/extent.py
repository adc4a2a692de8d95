"""Where a table begins and ends, among titles, footnotes and other tables."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from openpyxl.utils import get_column_letter, range_boundaries

from vsgcore.apps.reading.cells import as_text, folded, is_value, is_word
from vsgcore.apps.reading.grid import Log, Rows
from vsgcore.apps.reading.header import names_in, unique
from vsgcore.apps.reading.summaries import without_summaries
from vsgcore.wording import rows_named, some

SMALL = 0.5  # another table with under this share of the rows is an aside, and is skipped


class Part(NamedTuple):
    heading: pd.DataFrame  # the rows of text above it
    body: pd.DataFrame


def _range(cells: pd.DataFrame, top: int | None = None) -> str:
    left, right = (get_column_letter(j + 1) for j in cells.columns[[0, -1]])
    return f"{left}{top or cells.index[0]}:{right}{cells.index[-1]}"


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


def _two_tables(first: str, second: str) -> ValueError:
    return ValueError(f"There are two tables, in {first} and {second}. Choose one with `cells`.")


def _one_across(cells: pd.DataFrame, log: Log) -> pd.DataFrame:
    """Blank columns may only space one table, if both sides have the same rows and other names."""
    wide = cells[(cells != "").sum(axis=1) > 1]
    used = (wide if len(wide) else cells).pipe(_trimmed).columns
    edges = [0, *used[1:][np.diff(cells.columns.get_indexer(used)) > 1], cells.columns[-1] + 1]
    blocks = [_trimmed(cells.loc[:, a : b - 1]) for a, b in pairwise(edges)]
    if len(blocks) == 1:
        return blocks[0]
    values = [block[block.map(is_value).any(axis=1)] for block in blocks]
    main = int(np.argmax([found.size for found in values]))
    kept, rows = [blocks[main]], values[main].index

    def names(block: pd.DataFrame) -> set[str]:
        return {
            folded(str(cell)) for cell in block.loc[: rows.min() - 1].tail(1).to_numpy().ravel()
        }

    for block in blocks[:main] + blocks[main + 1 :]:
        own = block.loc[rows.min() : rows.max() + len(cells) // 10].index
        if len(block) < SMALL * len(rows):
            log.alert(f"Left out, beside the table: {_range(block)}.")
        elif (
            len(rows.difference(own))
            or block.index[-1] > blocks[main].index[-1]
            or (names(block) & names(blocks[main])) - {""}
        ):
            raise _two_tables(_range(blocks[main]), _range(block))
        else:
            log.alert(
                f"{_range(block)} was taken as more columns of one table. If not, set --cells."
            )
            kept.append(block)
    return _trimmed(cells[sorted(j for block in kept for j in block.columns)])


def _parts(cells: pd.DataFrame) -> list[Part]:
    """Runs of data, each under the rows of text above it."""
    values, words, filled = (
        cells.map(test).to_numpy(bool) for test in (is_value, is_word, lambda c: c != "")
    )
    width = (
        np.median(filled[values.any(axis=1)].sum(axis=1))
        if values.any()
        else filled.sum(axis=1).max()
    )
    is_wide = filled.sum(axis=1) > width / 2
    numeric = values[is_wide].sum(axis=0) > words[is_wide & values.any(axis=1)].sum(axis=0)
    widest = 0  # of the rows of text so far
    rows, after_gap = cells.to_numpy(), np.diff(cells.index, prepend=-9) > 1
    levels = set(rows[values.any(axis=1)][:, ~numeric].ravel()) - {""}
    is_text, seen, started = np.zeros(len(cells), bool), set[str](), False
    for k, row in enumerate(rows):
        if values[k].any() and started:
            continue
        named = {folded(as_text(cell)) for cell in row[words[k] & numeric]}
        is_known = bool(levels & set(row[~numeric])) and bool(seen)
        if not started:  # a word over a column of numbers is a name, even beside numbers
            is_title = not is_wide[k] and not (is_known or (seen and values[k].any()))
            is_names = (
                bool(named) and not is_known and (filled[k].sum() > widest or not values[k].any())
            )
            is_text[k] = is_title or is_names or not (values[k].any() or seen)
        else:  # a stray word is no new header, unless it stands apart or repeats the old one
            apart = after_gap[k] or is_text[k - 1]
            is_header = is_wide[k] and (len(named) > 1 or (named and (apart or named <= seen)))
            is_note = not is_wide[k] and words[k].any()
            is_text[k] = not is_known and (bool(is_header) or is_note)
        if is_text[k] and is_wide[k]:
            widest = max(widest, filled[k].sum())
            seen |= {folded(as_text(cell)) for cell in row}
        started |= not is_text[k]
    starts = np.flatnonzero(is_text & np.r_[True, ~is_text[:-1]])
    edges = sorted({0, *starts, len(cells)})
    return [Part(cells[a:b][is_text[a:b]], cells[a:b][~is_text[a:b]]) for a, b in pairwise(edges)]


def _named(part: Part, log: Log) -> tuple[pd.DataFrame | None, list[int]]:
    """The body under its own names, if it has a header; and the rows of text that are not that."""
    heading, body = part
    width = _trimmed(body).shape[1]
    wide = heading.index[(heading != "").sum(axis=1) > width / 2]
    if wide.empty or body.empty:
        return None, list(heading.index)
    below = heading.loc[wide[-1] :].index[1:2]  # a few units may follow the names
    is_units = (
        len(below)
        and below[0] == wide[-1] + 1
        and heading.loc[below[0]].map(str).str.contains(r"^[(\[]|[%°/]").any()
    )
    names, used = names_in(heading.loc[: below[0] if is_units else wide[-1]], width)
    if (
        not names[-1]
        and (spill := body.iloc[:, -1].map(is_value)).any()
        and body.iloc[:, -1].eq("").any()
    ):
        raise ValueError(  # a separator inside a value has shifted the cells
            f"Row {spill.idxmax()} has more cells than the header has names. Name every column, "
            "and put quotation marks around values that contain the separator."
        )
    keep = [bool(name) or (body.iloc[:, j] != "").any() for j, name in enumerate(names)]
    kept = [name for name, wanted in zip(names, keep, strict=True) if wanted]
    return body.loc[:, keep].set_axis(unique(kept, log), axis=1), list(heading.index.drop(used))


def _one_down(cells: pd.DataFrame, log: Log) -> pd.DataFrame:
    """Parts without a header continue the table above. Those with the same names are joined."""
    tables: list[tuple[pd.DataFrame, pd.DataFrame]] = []  # named, and with the file's own columns
    skipped, parts = list[int](), _parts(cells)
    for part in parts:
        named, text = _named(part, log)
        skipped += text
        if named is not None:
            tables.append(
                (named, cells.loc[part.heading.index.difference(text)[0] : part.body.index[-1]])
            )
        elif len(part.body) and tables:
            above, raw = tables.pop()
            columns = _trimmed(raw).columns
            if (spill := (part.body.drop(columns=columns) != "").any(axis=1)).any():
                raise ValueError(f"Row {spill.idxmax()} has more cells than the header has names.")
            more = part.body[columns].set_axis(above.columns, axis=1)
            tables.append((pd.concat([above, more]), pd.concat([raw, part.body])))
        elif len(part.body):
            body = _trimmed(part.body)
            tables.append((body.set_axis(unique([""] * body.shape[1], log), axis=1), part.body))
    if not tables:
        raise ValueError("The table has a header but no rows.")
    main, place = max(tables, key=lambda table: len(table[0]))
    spelling, joined = {folded(name): name for name in main}, []
    if place.index[0] == main.index[0]:
        log.alert("No header was found, so the columns are numbered.")
    for table, raw in tables:
        if set(map(folded, table.columns[: len(spelling)])) == set(spelling):  # more may follow
            joined.append(table.rename(columns=lambda name: spelling.get(folded(name), name)))
        elif len(table) < SMALL * len(main):
            log.alert(f"Left out, apart from the table: {_range(_trimmed(raw))}.")
        else:
            raise _two_tables(_range(_trimmed(place)), _range(_trimmed(raw)))
    if later := [table.index[0] for table in joined[1:]]:
        log.alert(f"The names repeat, so the rows from {some(later)} on were joined by name.")
    if skipped:
        texts = [repr(as_text(" ".join(map(as_text, cells.loc[row])))[:40]) for row in skipped]
        log.note(f"Skipped the text in {rows_named(skipped)}: {some(texts)}.")
    return pd.concat(joined).fillna("")


def _above_footnotes(body: pd.DataFrame, log: Log) -> pd.DataFrame:
    """Without last rows that start with a remark and stop early, such as `Printed by, 12`."""
    first, end = body.iloc[:, 0], len(body)
    starts_with_values = first.map(is_value).mean() > 0.5
    while end > 1 and is_word(first.iloc[end - 1]) and (first == first.iloc[end - 1]).sum() == 1:
        is_short = (
            body.iloc[end - 1, -1] == "" or (body.iloc[end - 1] != "").sum() <= 2 < body.shape[1]
        )
        if not (is_short and (starts_with_values or str(first.iloc[end - 1]).endswith(":"))):
            break
        end -= 1
    if end < len(body):
        log.note(f"Skipped as footnotes: {rows_named(body.index[end:])}.")
    return body.iloc[:end]


def table_in(rows: Rows, cell_range: str, log: Log) -> pd.DataFrame:
    """The cells below the header, under their names and indexed by their row in the file."""
    width = max(map(len, rows.values()))
    padded = [row + [""] * (width - len(row)) for row in rows.values()]
    cells = pd.DataFrame(padded, index=list(rows), dtype=object).sort_index().dropna(axis=1)
    cells = cells[(cells != "").any(axis=1)]
    if cell_range:
        body = _one_down(_within(cells, cell_range), log)
    else:
        body = _above_footnotes(
            without_summaries(_one_down(_one_across(cells, log), log), log), log
        )
    if body.shape[1] == 1:  # in a single column, a blank line is an empty cell
        blank = pd.RangeIndex(body.index[0], body.index[-1] + 1).difference(cells.index)
        return body.reindex(body.index.union(blank), fill_value="")
    return body
