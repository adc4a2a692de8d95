"""The trials written as the user's table is, so that pasting them in changes no value."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from vsgcore.apps.analysis.predictions import beside
from vsgcore.apps.reading.cells import Percent, as_text
from vsgcore.apps.reading.columns import numbers_in
from vsgcore.apps.reading.kinds import unit_in_name
from vsgcore.apps.report import as_csv
from vsgcore.apps.roles import pasted_columns
from vsgcore.apps.sheets import workbook
from vsgcore.apps.table_data import TableData
from vsgcore.apps.trials.batch import as_given
from vsgcore.apps.trials.start import Start
from vsgcore.wording import format_exact


def _cells(data: TableData, rows: pd.DataFrame, name: str) -> list[Any]:
    """Times and percentages become such again. None is a blank."""
    form = data.about["formats"].get(name)
    values = rows[name]
    if form and form.kind == "clock":
        seconds = (3600 * numbers_in(data.all_rows, name)).round()
        step = "s" if seconds.mod(60).any() else "min"
        values = pd.to_timedelta(numbers_in(rows, name), unit="h").dt.round(step)
    cells = [None if pd.isna(value) else value for value in values]
    if form and form.unit == "%" and unit_in_name(name) != "%":  # the cells bore the sign
        return [None if cell is None else Percent(cell) for cell in cells]
    return cells


def _text(cell: Any, digits: Callable[[float], str]) -> str:
    if isinstance(cell, pd.Timedelta):
        days, hours, minutes, seconds, *_ = cell.components
        return f"{24 * days + hours}:{minutes:02}:{seconds:02}"
    if isinstance(cell, float):
        return f"{digits(cell)}%" if isinstance(cell, Percent) else digits(cell)
    return "" if cell is None else str(cell)


def written(data: TableData, rows: pd.DataFrame, name: str) -> list[str]:
    """A column's values for a sentence."""
    return [_text(cell, format_exact) for cell in _cells(data, rows, name)]


def files(campaign: Start, trials: pd.DataFrame) -> tuple[bytes, bytes]:
    """A workbook and a CSV file: the table's own columns, with the results blank, and a reason."""
    table = campaign.data.all_rows
    about = campaign.data.about
    own = table.columns.drop(pasted_columns(table))
    rows = as_given(campaign, trials).reset_index(drop=True)
    from_candidates = rows.columns.difference(own, sort=False)
    rows = rows.reindex(columns=[*own, *from_candidates])
    cells = pd.DataFrame({name: _cells(campaign.data, rows, name) for name in rows}, dtype=object)
    cells = beside(cells, {"reason": trials["reason"].to_numpy()})
    mark = about.get("decimal", ".")
    texts = cells.map(_text, digits=lambda value: as_text(value).replace(".", mark))
    book = workbook({"Trials": [cells.columns, *cells.to_numpy()]})
    return book, as_csv(texts, about.get("separator") or ",")
