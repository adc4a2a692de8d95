"""Finding a table's header among titles, units and blank lines, and its end above any totals."""

import re
from typing import Any

import pandas as pd

from vsgcore.reading.cells import NO_NUMBER, as_text, is_value

Rows = dict[int, list[Any]]  # the rows that are not blank, by their number in the file

_BRACKETED = re.compile(r"[(\[].*[)\]]")
_UNIT = re.compile(r"[(\[].*|\S*[/%°²³µ]\S*|-|[kMGmcn]?(Pa|g|m|s|N|V|A|W|J|Hz|L|l|K)|h|min|days?")
_SUMMARY = re.compile(
    r"((grand )?totals?|sum|summe|gesamt|mean|average|avg|median|min(imum)?|max(imum)?|count"
    r"|sd|std|st(d|andard)?\.? ?dev(iation)?|mittelwert|합계|총계|평균|표준편차)[.:]?",
    re.IGNORECASE,
)


def under_header(rows: Rows, notes: list[str]) -> pd.DataFrame:
    """The cells below the header, under their names and indexed by their row in the file."""
    width = max(map(len, rows.values()))
    padded = [row + [""] * (width - len(row)) for row in rows.values()]
    cells = pd.DataFrame(padded, index=list(rows), dtype=object)
    heading, first = _heading(cells.head(50))
    for number, row in cells.loc[: min([*heading, first]) - 1].iterrows():
        text = " ".join(str(cell) for cell in row if cell != "")
        notes.append(f"Skipped row {number}, above the table: {text[:80]!r}.")
    body = _above_totals(cells.loc[first:], notes)
    if body.empty:
        raise ValueError("The table has a header but no rows.")
    if not heading:
        notes.append("No header was found, so the columns are numbered.")
    names = pd.Series([as_text(" ".join(map(str, cells.loc[heading, j]))) for j in cells])
    used = (body != "").any() | (names != "")
    if not used.all():
        notes.append(
            f"Skipped blank columns: number {', '.join(str(j + 1) for j in used.index[~used])}."
        )
    body, names = body.loc[:, used], names[used].tolist()
    if heading and not names[-1] and (spill := body.iloc[:, -1].map(is_value)).any():
        raise ValueError(  # a separator inside a value has shifted the cells
            f"Row {spill.idxmax()} has more cells than the header has names. Name every column, "
            "and put quotation marks around values that contain the separator."
        )
    every_row = range(body.index[0], body.index[-1] + 1)
    if len(names) == 1:  # in a single column, a blank line is an empty cell
        body = body.reindex(every_row, fill_value="")
    elif len(every_row) > len(body):
        notes.append(f"Blank rows skipped: {len(every_row) - len(body)}.")
    return body.set_axis(_unique(names, notes), axis=1)


def _above_totals(body: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Without the last rows that start with a word such as Total or Mean, and notes below them."""
    summary: dict[int, Any] = {}
    labels: dict[int, Any] = {}
    for number, row in body.iloc[1:].tail(10)[::-1].iterrows():
        column = (row != "").idxmax()
        labels[number] = label = row[column]
        is_category = (body.loc[: number - 1, column] == label).any()
        if _SUMMARY.fullmatch(str(label)) and not is_category:
            summary = labels.copy()
        elif is_category or row.map(is_value).any():
            break
    if not summary:
        return body
    named = ", ".join(f"row {n} ({str(summary[n])[:40]!r})" for n in sorted(summary))
    notes.append(f"Skipped the summary below the table: {named}.")
    return body.drop(index=list(summary))


def _heading(top: pd.DataFrame) -> tuple[list[int], int]:
    """The rows of names and units, and the first row of data."""
    counts, values = (top != "").sum(axis=1), top.map(is_value).astype(bool)
    wide, n_values = counts > counts.median() / 2, values.sum(axis=1)
    is_data = wide & (n_values > 0) & (n_values >= n_values[wide].median() / 2)
    # A row of text that is wider than all above it shows those to be titles, numbers or not.
    widens = wide & ~is_data & (counts > counts.cummax().shift(fill_value=0))
    start = widens[::-1].idxmax() if widens.any() else wide.idxmax()
    first = is_data.loc[start:].idxmax() if is_data.loc[start:].any() else start + 1
    if first == start:  # numbers can be names, but only beside a word that heads a number column
        words = top.loc[start].map(lambda cell: str(cell).lower() not in NO_NUMBER)
        heads = words & ~values.loc[start] & (values.loc[start + 1 :].mean() > 0.9)
        return ([start], start + 1) if heads.any() else ([], start)
    above = top.loc[start : first - 1].index
    if len(above) > 1 and _are_units(top.loc[above[-1]], top.loc[above[-2]]):
        return list(above[-2:]), above[-1] + 1
    full = [n for n in above if counts[n] >= counts[start] and not _is_gap(top.loc[n])]
    names = max([start, *full])
    return [names], names + 1


def _is_gap(row: pd.Series) -> bool:
    return all(str(cell).lower() in NO_NUMBER for cell in row)


def _are_units(row: pd.Series, names: pd.Series) -> bool:
    words = [str(cell) for cell in row if cell != ""]
    pattern = _UNIT if len(words) > 1 else _BRACKETED
    mostly = sum(bool(pattern.fullmatch(word)) for word in words) > len(words) / 2
    return mostly and not _is_gap(row) and (names != "").sum() >= len(words)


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
