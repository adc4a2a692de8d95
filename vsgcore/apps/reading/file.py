"""Reading a table as people save it, with a note of every decision."""

import os
from collections.abc import Callable, Collection
from pathlib import Path

import pandas as pd

from vsgcore.apps.reading import csv_file, workbook
from vsgcore.apps.reading.categories import read_categories
from vsgcore.apps.reading.column_types import read_column
from vsgcore.apps.reading.columns import match_names
from vsgcore.apps.reading.dates import ANY_ORDER, ORDERS
from vsgcore.apps.reading.decimal_mark import DecimalMark, find_decimal_mark
from vsgcore.apps.reading.grid import LIMIT, MAX_BYTES, Grid
from vsgcore.apps.reading.replacements import apply_replacements
from vsgcore.apps.reading.source import Format, Source
from vsgcore.apps.reading.summary_rows import drop_summary_rows
from vsgcore.apps.reading.table_range import find_table
from vsgcore.checks import check_choice

PickColumns = Callable[[pd.DataFrame], Collection[str]]  # from a table that has only its names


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
    lenient: PickColumns = lambda table: (),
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
    check_choice("decimal", decimal, ["", ".", ","])
    check_choice("dates", dates, ["", *ORDERS, ANY_ORDER])
    earlier = {} if like is None else Source.of(like).formats

    grid, source = _read_grid(_existing_file(path), sheet, encoding, decimal)
    body = find_table(grid, cells, may_be_empty, source)
    mark = find_decimal_mark(body, decimal, source.separator)
    if not cells:  # a range names the rows outright
        body = drop_summary_rows(body, mark, source)
    body = apply_replacements(body, replace, mark, source, is_main_table=like is None)
    table = _read_columns(body, mark, dates, earlier, lenient, source)

    source.rows = body.index.tolist()
    source.decimal = mark.given or mark.of_table or "."
    source.attach_to(table)
    return table


def _existing_file(given: str | Path) -> Path:
    typed = str(given)
    unquoted = typed.strip().strip("\"'")  # Windows copies a path with quotation marks around it
    for text in (typed, unquoted):
        if os.path.isfile(text):  # noqa: PTH113 (pathlib's raises on a name that is too long)
            return Path(text)
    # In "C:\new", Python has taken \n for a line break.
    advice = "" if unquoted.isprintable() else " In Python, write a path with / or as r'...'."
    raise FileNotFoundError(f"There is no file {unquoted!r}; looked from {Path.cwd()}.{advice}")


def _read_grid(path: Path, sheet: str, encoding: str, decimal: str) -> tuple[Grid, Source]:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path.name} is too large: the limit is {LIMIT}.")
    source = Source()
    source.note(f"The file is {path.name}.")
    if path.suffix.lower() in workbook.SUFFIXES:
        grid = workbook.read_sheet(path, sheet, source)
    elif sheet:
        raise ValueError(f"{path.name} has no sheets, so it has none called {sheet!r}.")
    else:
        text, source.encoding_advice = csv_file.decode(path, encoding)
        if source.encoding_advice:
            source.alert(source.encoding_advice)
        grid, source.separator = csv_file.split_cells(text, decimal, source)
    if not grid:
        raise ValueError(f"{path.name} holds no data.")
    return grid, source


def _read_columns(
    body: pd.DataFrame,
    mark: DecimalMark,
    dates: str,
    earlier: dict[str, Format],
    lenient: PickColumns,
    source: Source,
) -> pd.DataFrame:
    """Each column in its type, under the name that it has in the earlier table if there is one."""
    header = body.head(0).rename(columns=match_names(list(body), list(earlier)))
    source.attach_to(header)
    may_stay_text = lenient(header)
    columns = {}
    for name, (_, cells) in zip(header, body.items(), strict=True):
        try:
            values, form = read_column(cells, mark, dates, earlier.get(name))
        except ValueError:
            if name not in may_stay_text:
                raise
            values, form = read_categories(cells)
        if name in may_stay_text:
            form = form._replace(alerts=())  # no result depends on its numbers
        source.add_column(name, form)
        columns[name] = values.reindex(body.index)
    return pd.DataFrame(columns).reset_index(drop=True)
