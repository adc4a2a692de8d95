"""Reading a table as people save it, with a note of every decision."""

import os
from collections.abc import Callable, Collection
from pathlib import Path

import pandas as pd

from vsgcore.apps.reading.columns import same_columns
from vsgcore.apps.reading.dates import ORDERS
from vsgcore.apps.reading.extent import table_in
from vsgcore.apps.reading.grid import LIMIT, MAX_BYTES, Log
from vsgcore.apps.reading.kinds import as_levels, typed
from vsgcore.apps.reading.marks import Marks, usual_mark
from vsgcore.apps.reading.replacements import replaced
from vsgcore.apps.reading.summaries import without_summaries
from vsgcore.apps.reading.text import decoded, delimited
from vsgcore.apps.reading.workbook import SUFFIXES, worksheet
from vsgcore.checks import check_choice
from vsgcore.wording import join_with_and


def read_table(
    path: str | Path,
    *,
    sheet: str = "",
    cells: str = "",
    encoding: str = "",
    decimal: str = "",
    dates: str = "",
    replace: str = "",
    like: pd.DataFrame | None = None,
    lenient: Callable[[pd.DataFrame], Collection[str]] = lambda table: (),
    may_be_empty: bool = False,
) -> pd.DataFrame:
    """The table in a CSV, TSV, XLSX, XLS or ODS file, with columns of numbers, dates or text.

    `sheet`, `cells` (such as "A3:F20"), `encoding`, `decimal` and `dates` ("dmy", "mdy" or "ymd")
    override detection. `replace` says what words and blanks stand for, as in
    "RT = 22; additive: blank = 0". Columns that are also in `like`, a table read earlier, take its
    names and rules. `lenient` picks the columns that may stay text if they cannot be read as
    anything else. With `may_be_empty`, a header alone is a table.

    `attrs["notes"]` lists what was decided, `attrs["alerts"]` those notes that could change a
    result, and `attrs["rows"]` each row's number in the file.
    """
    path, log, separator, doubt = _found(path), Log(), "", ""
    log.note(f"The file is {path.name}.")
    check_choice("decimal", decimal, ["", ".", ","])
    check_choice("dates", dates, ["", *ORDERS, "any"])
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path.name} is too large: the limit is {LIMIT}.")
    if path.suffix.lower() in SUFFIXES:
        rows = worksheet(path, sheet, log)
    elif sheet:
        raise ValueError(f"{path.name} has no sheets, so it has none called {sheet!r}.")
    else:
        text, doubt = decoded(path, encoding, log)
        rows, separator = delimited(text, decimal, log)
    if not any(any(cell != "" for cell in row) for row in rows.values()):
        raise ValueError(f"{path.name} holds no data.")
    body = table_in(rows, cells, log, may_be_empty)
    marks = Marks(decimal, usual_mark(body), wary=separator == ";" and body.shape[1] > 1)
    if len(body) and not cells:
        body = without_summaries(body, marks, log)
    body, unmatched = replaced(body, replace, marks, log)
    if unmatched and like is None:  # no error: in a later round, `running` has become a number
        log.alert(f"--replace found no cell for {join_with_and(map(repr, unmatched))}.")
    earlier = like.attrs.get("formats", {}) if like is not None else {}
    named = body.head(0).rename(columns=same_columns(list(body), list(earlier)))
    named.attrs = {"doubt": doubt}
    loose, columns, formats = lenient(named), {}, {}
    for name, (_, column) in zip(named, body.items(), strict=True):
        try:
            values, formats[name] = typed(column, marks, dates, earlier.get(name), own := Log())
        except ValueError:
            if name not in loose:
                raise
            values, formats[name] = as_levels(column, (), own := Log())
        columns[name] = values.reindex(body.index)
        log.notes += own.notes
        log.alerts += [] if name in loose else own.alerts
    table = pd.DataFrame(columns).reset_index(drop=True)
    table.attrs = {"notes": list(dict.fromkeys(log.notes)), "alerts": log.alerts, "doubt": doubt}
    table.attrs |= {"rows": body.index.tolist(), "formats": formats, "separator": separator}
    table.attrs["decimal"] = marks.given or marks.usual or "."
    return table


def _found(given: str | Path) -> Path:
    """Windows copies a path with quotation marks around it."""
    for text in (str(given), str(given).strip().strip("\"'")):
        if os.path.isfile(text):  # noqa: PTH113 (pathlib's raises on a name that is too long)
            return Path(text)
    advice = " In Python, write a path with / or as r'...'." if not text.isprintable() else ""
    raise FileNotFoundError(f"There is no file {text!r}; looked from {Path.cwd()}.{advice}")
