"""From a command's options to a user's table, and to other rows that are read by its rules."""

from pathlib import Path
from typing import Any

import pandas as pd

from vsgcore.apps.censoring import with_estimates
from vsgcore.apps.options import RoleOptions, TableOptions, parse_bounds
from vsgcore.apps.questions import check_setting_words
from vsgcore.apps.reading.columns import by_file_row, find_column, find_columns
from vsgcore.apps.reading.file import read_table
from vsgcore.apps.roles import Declared
from vsgcore.apps.table_data import TableData, prepare
from vsgcore.datasets import concrete

SAMPLE = "Sample data: 60 concrete mixes from I-Cheng Yeh (1998), UCI repository, CC BY 4.0."


def read_main(options: RoleOptions, may_be_empty: bool = False) -> pd.DataFrame:
    """The user's table, or the sample."""
    loose = [options.groups, options.ignore, options.categories]  # these need not hold numbers
    if not options.file:
        table = concrete()
        table.attrs["notes"] = [SAMPLE]
        return table
    return read_table(
        options.file,
        **options.reading,
        dates="any",  # they are not inputs
        lenient=lambda named: [name for names in loose for name in find_columns(named, names)],
        may_be_empty=may_be_empty,
    )


def declared_in(options: RoleOptions, table: pd.DataFrame) -> Declared:
    texts = options.results, options.settings, options.categories, options.ignore
    results, settings, categories, ignore = (find_columns(table, names) for names in texts)
    groups = find_columns(table, options.groups)
    if len(groups) > 1 and not isinstance(options, TableOptions):
        raise ValueError(f"--groups takes one column in this command; got {options.groups!r}.")
    return Declared(results, settings, categories, ignore, groups)


def read_more_rows(
    options: Any, file: str, sheet: str, table: pd.DataFrame, data: TableData
) -> pd.DataFrame:
    """More rows, with the inputs of `data` under their names in `table`."""
    reading = options.reading | {"sheet": sheet, "cells": "", "dates": "any", "like": table}
    try:
        new = read_table(file, **reading, lenient=lambda named: set(named) - set(data.inputs))
        data.filled(new)
        for name, column in by_file_row(new).items():
            if name in data.inputs:
                check_setting_words(column, new.attrs["formats"][name])
    except ValueError as error:
        raise ValueError(f"In {sheet or file}: {error}") from None
    data.about["alerts"] += [f"In {sheet or Path(file).name}: {x}" for x in new.attrs["alerts"]]
    return new


def load(options: TableOptions) -> tuple[TableData, pd.DataFrame | None]:
    """The table to learn from, and any rows to predict."""
    table = read_main(options)
    target = options.target or ("" if options.file else "compressive_strength")
    declared = declared_in(options, table)
    declared = declared._replace(results=[find_column(table, target), *declared.results])
    data = prepare(table, declared, options.kept_rows)
    data = with_estimates(data, data.target, parse_bounds(options.bounds), options.seed)
    if not (options.predict or options.predict_sheet):
        return data, None
    new = read_more_rows(
        options, options.predict or options.file, options.predict_sheet, table, data
    )
    return data, new
