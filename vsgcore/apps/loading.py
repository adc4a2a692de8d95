"""From a command's options to a user's table, and to other rows that are read by its rules."""

from pathlib import Path

import pandas as pd

from vsgcore.apps.censoring import with_estimates
from vsgcore.apps.options import RoleOptions, TableOptions, parse_bounds
from vsgcore.apps.reading.columns import by_file_row, find_column, find_columns
from vsgcore.apps.reading.dates import ANY_ORDER
from vsgcore.apps.reading.file import read_table
from vsgcore.apps.reading.source import Source
from vsgcore.apps.roles import Declared
from vsgcore.apps.table_data import TableData, prepare
from vsgcore.apps.table_data.questions import check_setting_words
from vsgcore.datasets import concrete

SAMPLE = "Sample data: 60 concrete mixes from I-Cheng Yeh (1998), UCI repository, CC BY 4.0."
SAMPLE_TARGET = "compressive_strength"


def load(options: TableOptions) -> tuple[TableData, pd.DataFrame | None]:
    """For `analyze`: the table to learn from, and any rows to predict."""
    table = read_main(options)
    target = options.target or ("" if options.file else SAMPLE_TARGET)
    declared = declared_in(options, table)
    declared = declared._replace(results=[find_column(table, target), *declared.results])
    data = prepare(table, declared, options.kept_rows)
    data = with_estimates(data, data.target, parse_bounds(options.bounds), options.seed)
    if not (options.predict or options.predict_sheet):
        return data, None
    file = options.predict or options.file
    return data, read_more_rows(options, file, options.predict_sheet, table, data)


def read_main(options: RoleOptions, may_be_empty: bool = False) -> pd.DataFrame:
    """The user's table, or the sample."""
    if not options.file:
        table = concrete()
        Source(notes=[SAMPLE]).attach_to(table)
        return table

    def need_no_numbers(header: pd.DataFrame) -> list[str]:
        lists = [options.groups, options.ignore, options.categories]
        return [name for names in lists for name in find_columns(header, names)]

    return read_table(
        options.file,
        **options.reading,
        dates=ANY_ORDER,  # they are not inputs
        lenient=need_no_numbers,
        may_be_empty=may_be_empty,
    )


def declared_in(options: RoleOptions, table: pd.DataFrame) -> Declared:
    declared = Declared(
        results=find_columns(table, options.results),
        settings=find_columns(table, options.settings),
        categories=find_columns(table, options.categories),
        ignore=find_columns(table, options.ignore),
        groups=find_columns(table, options.groups),
    )
    if len(declared.groups) > 1 and not isinstance(options, TableOptions):
        raise ValueError(f"--groups takes one column in this command; got {options.groups!r}.")
    return declared


def read_more_rows(
    options: RoleOptions, file: str, sheet: str, table: pd.DataFrame, data: TableData
) -> pd.DataFrame:
    """Rows to predict or to choose from, read by the rules of the main table.

    Their alerts are added to `data.source`, so that the report's summary has those of both files.
    """
    try:
        rows = read_table(
            file,
            sheet=sheet,
            encoding=options.encoding,
            decimal=options.decimal,
            replace=options.replace,
            dates=ANY_ORDER,
            like=table,
            lenient=lambda header: set(header) - set(data.inputs),
        )
        _check_has_inputs(rows, data)
    except ValueError as error:
        raise ValueError(f"In {sheet or file}: {error}") from None
    for alert in Source.of(rows).alerts:
        data.source.alerts.append(f"In {sheet or Path(file).name}: {alert}")
    return rows


def _check_has_inputs(rows: pd.DataFrame, data: TableData) -> None:
    data.filled(rows)  # which refuses a table that lacks an input
    source = Source.of(rows)
    for name, column in by_file_row(rows).items():
        if name in data.inputs:
            check_setting_words(column, source.format_of(name))
