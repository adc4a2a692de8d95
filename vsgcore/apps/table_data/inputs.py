"""A model's inputs: each is a number with its range, or a category with its levels."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
from pandas.api.types import is_numeric_dtype

from vsgcore.apps.reading.columns import find_column, numbers_in
from vsgcore.arrays import Floats
from vsgcore.table.coding import Coding

EMPTY = "(empty)"  # the level of a blank
# The usual names of a design's levels, from the lowest up. Others are sorted by the alphabet.
ORDERED_LEVELS = [
    ["lo", "low", "mid", "med", "medium", "middle", "hi", "high"],
    ["-", "0", "+"],
    ["off", "on"],
]


class Number(NamedTuple):
    fill: float  # the median, which stands in for a blank
    low: float
    high: float


Inputs = dict[str, Number | list[str]]
Feature = tuple[str, str | None]  # a column of X: its input, and the level that it indicates


def inputs_in(rows: pd.DataFrame, categories: Sequence[str]) -> Inputs:
    """The columns that vary."""
    inputs: Inputs = {}
    for name, values in rows.items():
        if is_numeric_dtype(values) and name not in categories:
            if values.nunique() > 1:
                inputs[name] = Number(values.median(), values.min(), values.max())
        else:
            levels = set(as_levels(values))
            if len(levels) > 1:
                inputs[name] = _sort_levels(levels)
    return inputs


def as_levels(values: pd.Series) -> pd.Series:
    """As text, in which 1.0 is the level 1."""
    texts = values.map(lambda value: f"{value:.15g}" if isinstance(value, float) else str(value))
    return texts.where(values.notna(), EMPTY)


def _sort_levels(levels: set[str]) -> list[str]:
    """An effect runs from the first level to the last, so `low` must come before `high`."""
    for order in ORDERED_LEVELS:
        if all(level.casefold() in order for level in levels):
            return sorted(levels, key=lambda level: (order.index(level.casefold()), level))
    return sorted(levels)


def fill_blanks(inputs: Inputs, table: pd.DataFrame) -> pd.DataFrame:
    """The inputs of any table that has these columns, with no blanks."""
    columns = {}
    for name, values in inputs.items():
        column = find_column(table, name)
        if isinstance(values, Number):
            columns[name] = numbers_in(table, column).fillna(values.fill)
        else:
            columns[name] = as_levels(table[column])
    return pd.DataFrame(columns)


def coding_of(inputs: Inputs) -> Coding:
    return Coding([None if isinstance(values, Number) else values for values in inputs.values()])


def features_of(inputs: Inputs) -> list[Feature]:
    names = list(inputs)
    return [(names[position], level) for position, level in coding_of(inputs).features]


def encode(inputs: Inputs, filled: pd.DataFrame) -> Floats:
    return coding_of(inputs).encode(filled[list(inputs)])
