"""Finding a table's header among titles, units and blank lines."""

import re
from typing import Any

import pandas as pd

from vsgcore.datasets.cells import is_value

Rows = dict[int, list[Any]]  # the rows that are not blank, by their number in the file

_UNIT = re.compile(
    r"[(\[].*[)\]]|\S*[/%°²³µ]\S*|-|[kMGmcn]?(Pa|g|m|s|N|V|A|W|J|Hz|L|l|K)|h|min|days?"
)


def under_header(rows: Rows, notes: list[str]) -> pd.DataFrame:
    """Find the header among the first rows, and return the cells below it under their names."""
    cells = pd.DataFrame(list(rows.values()), index=list(rows), dtype=object).fillna("")
    filled = cells != ""
    if blank := [j + 1 for j in cells if not filled[j].any()]:
        notes.append(f"Skipped blank columns: number {blank}.")
    cells, counts = cells.loc[:, filled.any()], filled.sum(axis=1)
    top = cells.head(50)
    values = top.map(is_value).sum(axis=1)
    wide = counts.head(50) > counts.head(200).median() / 2
    is_data = wide & (values > 0) & (values >= values[wide].median() / 2)
    first = is_data.idxmax() if is_data.any() else wide.idxmax() + 1
    above = [number for number in top.index if number < first]
    heading = [number for number in above if wide[number]]
    if not heading:
        notes.append("No header was found, so the columns are numbered.")
        names = [""] * cells.shape[1]
    else:
        heading = _heading(cells.loc[heading])
        names = [
            " ".join(" ".join(map(str, parts)).split()) for parts in cells.loc[heading].T.values
        ]
    body = cells.loc[(heading[-1] + 1 if heading else first) :]
    for number in cells.index[cells.index < (heading[0] if heading else first)]:
        notes.append(f"Skipped row {number}, above the header: {_quote(cells.loc[number])}.")
    if body.empty:
        raise ValueError("The table has a header but no rows.")
    if n_blank := body.index[-1] - body.index[0] + 1 - len(body):
        if cells.shape[1] == 1:  # in a single column, a blank line is an empty cell
            body = body.reindex(range(body.index[0], body.index[-1] + 1), fill_value="")
        else:
            notes.append(f"Skipped {n_blank} blank rows.")
    if heading and not names[-1] and (spill := body.iloc[:, -1] != "").mean() > 0:
        _check_spill(body[spill], len(body))
    return body.set_axis(_unique(names, notes), axis=1)


def _heading(candidates: pd.DataFrame) -> list[int]:
    """Of the text rows above the data, the names, and the row of units below them if any."""
    if len(candidates) == 1:
        return candidates.index.tolist()
    last = [str(cell) for cell in candidates.iloc[-1] if cell != ""]
    units = sum(bool(_UNIT.fullmatch(cell)) for cell in last) > len(last) / 2
    full = (candidates != "").sum(axis=1)
    if units and (len(last) > 1 or last[0][0] in "([") and full.iloc[-2] >= full.iloc[-1]:
        return candidates.index[-2:].tolist()
    return candidates.index[-1:].tolist()


def _check_spill(spilling: pd.DataFrame, n_rows: int) -> None:
    """Numbers past the header's end mean a separator inside a value, which shifts the cells."""
    if spilling.iloc[:, -1].map(is_value).any():
        raise ValueError(
            f"Row {spilling.index[0]} has more cells than the header has names "
            f"({len(spilling)} of {n_rows} rows do). Name every column, and put quotation marks "
            "around values that contain the separator."
        )


def _quote(cells: pd.Series) -> str:
    return repr(" ".join(str(cell) for cell in cells if cell != "")[:80])


def _unique(names: list[str], notes: list[str]) -> list[str]:
    result: list[str] = []
    for number, name in enumerate(names, 1):
        new = name or f"column {number}"
        while new in result:
            new = f"{new} ({number})"
        if new != name and any(names):
            notes.append(f"Column {number} has no name of its own, and is called {new!r}.")
        result.append(new)
    return result
