"""The trials written as the user's table is, so that pasting them in changes no value."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from vsgcore.apps.analysis.predictions import beside
from vsgcore.apps.reading.cells import Percent, as_text
from vsgcore.apps.reading.columns import numbers_in, unit_in_name
from vsgcore.apps.report import as_csv
from vsgcore.apps.roles import RESULT, SETTING, pasted_columns
from vsgcore.apps.sheets import workbook
from vsgcore.apps.table_data import TableData
from vsgcore.apps.trials.batch import Batch
from vsgcore.apps.trials.model import Predictions
from vsgcore.apps.trials.problem import Problem
from vsgcore.wording import format_exact


def _in_own_type(problem: Problem, trials: pd.DataFrame, name: str) -> pd.Series:
    """One setting of the trials, in the type that its column has in the table."""
    data = problem.data
    own = data.all_rows[name]
    if name not in data.inputs:  # it never changes
        return pd.Series(own.bfill().iloc[0], trials.index)
    if name in problem.space.levels:
        originals = dict(zip(data.filled(data.all_rows)[name], own, strict=True))
        if not trials[name].isin(list(originals)).all():  # a first design has new levels
            return trials[name]
        return trials[name].map(originals).astype(own.dtype)
    is_whole = own.dtype.kind in "iub" and (trials[name] % 1 == 0).all()
    return trials[name].astype(own.dtype if is_whole else float)


def _as_table_rows(problem: Problem, trials: pd.DataFrame) -> pd.DataFrame:
    """Every setting, in the table's own types, and no result. A candidate keeps its own row."""
    data = problem.data
    columns = {name: _in_own_type(problem, trials, name) for name in data.columns(SETTING)}
    if problem.candidates is None:
        return pd.DataFrame(columns).reset_index(drop=True)
    rows = problem.candidates.iloc[trials.index]
    rows = rows.drop(columns=data.columns(RESULT), errors="ignore")
    held = [name for name in columns if name not in data.inputs and name not in rows]
    return rows.assign(**{name: columns[name].to_numpy() for name in held})


def with_predictions(problem: Problem, batch: Batch, expected: Predictions | None) -> pd.DataFrame:
    """The trials, what to expect of each, and its reason: as `suggest` returns them."""
    rows = _as_table_rows(problem, batch.trials)
    if expected is None:
        return rows.assign(reason=batch.reasons)
    columns: dict[str, Any] = {}
    for name, intervals in expected.intervals.items():
        headings = [f"predicted {name}", f"{name} low (90%)", f"{name} high (90%)"]
        columns.update(zip(headings, intervals.T, strict=True))
    if expected.feasibility is not None:
        columns["chance"] = expected.feasibility
    columns["reason"] = batch.reasons
    if expected.cautions.any():
        columns["caution"] = expected.cautions.to_numpy()
    return rows.assign(**columns)


def _cells(data: TableData, rows: pd.DataFrame, name: str) -> list[Any]:
    """Times and percentages become such again. None is a blank."""
    form = data.source.format_of(name)
    values = rows[name]
    if form.kind == "clock":
        seconds = (3600 * numbers_in(data.all_rows, name)).round()
        step = "s" if seconds.mod(60).any() else "min"
        values = pd.to_timedelta(numbers_in(rows, name), unit="h").dt.round(step)
    cells = [None if pd.isna(value) else value for value in values]
    if form.unit == "%" and unit_in_name(name) != "%":  # the cells bore the sign
        return [None if cell is None else Percent(cell) for cell in cells]
    return cells


def _text(cell: Any, digits: Callable[[float], str]) -> str:
    if isinstance(cell, pd.Timedelta):
        days, hours, minutes, seconds, *_ = cell.components
        return f"{24 * days + hours}:{minutes:02}:{seconds:02}"
    if isinstance(cell, float):
        return f"{digits(cell)}%" if isinstance(cell, Percent) else digits(cell)
    return "" if cell is None else str(cell)


def as_written(data: TableData, rows: pd.DataFrame, name: str) -> list[str]:
    """A column's values, for a report."""
    return [_text(cell, format_exact) for cell in _cells(data, rows, name)]


def candidate_labels(problem: Problem, trials: pd.DataFrame) -> dict[str, list[str]]:
    """The chosen candidates' own names: each other column that is text, or tells all apart."""
    if problem.candidates is None:
        return {}
    used = [*problem.data.columns(SETTING), *problem.data.columns(RESULT)]
    labels = {}
    for name, values in problem.candidates.drop(columns=used, errors="ignore").items():
        is_label = not is_numeric_dtype(values) or values.dropna().is_unique
        chosen = values.iloc[trials.index]
        if is_label and chosen.notna().any():
            labels[name] = ["" if pd.isna(value) else as_text(value) for value in chosen]
    return labels


def files_to_paste(problem: Problem, batch: Batch) -> tuple[bytes, bytes]:
    """A workbook and a CSV file: the table's own columns, with the results blank, and a reason."""
    table = problem.data.all_rows
    source = problem.data.source
    own = table.columns.drop(pasted_columns(table))
    rows = _as_table_rows(problem, batch.trials).reset_index(drop=True)
    from_candidates = rows.columns.difference(own, sort=False)
    rows = rows.reindex(columns=[*own, *from_candidates])
    cells = pd.DataFrame({name: _cells(problem.data, rows, name) for name in rows}, dtype=object)
    cells = beside(cells, {"reason": batch.reasons})
    texts = cells.map(_text, digits=lambda value: as_text(value).replace(".", source.decimal))
    book = workbook({"Trials": [cells.columns, *cells.to_numpy()]})
    return book, as_csv(texts, source.separator or ",")
