"""One-hot coding: a table as numbers, with an indicator column for each level of a category."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from vsgcore.arrays import Floats
from vsgcore.checks import MAX_INPUTS, check_size


def one_hot(values: Any, levels: Sequence[Any]) -> Floats:
    """An indicator column for each level. A value that is none of them is zero in all."""
    codes = pd.Index(levels).get_indexer(values)
    return (codes[:, None] == np.arange(len(levels))).astype(float)


def _coded_levels(levels: list[Any]) -> list[Any]:
    """The levels that get a column. One column is enough to tell two levels apart."""
    return levels[1:] if len(levels) == 2 else levels


def _nearest_level(indicators: Floats, levels: list[Any]) -> pd.Index:
    """For each row, the level with the largest indicator, which may lie between 0 and 1."""
    if len(levels) == 2:
        indicators = np.column_stack([1 - indicators, indicators])
    return pd.Index(levels).take(indicators.argmax(axis=1))


class Coding(NamedTuple):
    """The levels of each column of a table, in order. A numeric column has None."""

    levels: list[list[Any] | None]

    @classmethod
    def of(cls, table: pd.DataFrame) -> Self:
        """Every column that is not numeric is a category, with levels in order of appearance."""
        levels = []
        for _, column in table.items():
            is_numeric = column.dtype.kind in "iuf"
            levels.append(None if is_numeric else list(column.unique()))
        return cls(levels)

    @property
    def features(self) -> list[tuple[int, Any]]:
        """For each coded column: its position in the table, and its level or None."""
        features = []
        for position, levels in enumerate(self.levels):
            if levels:
                features += [(position, level) for level in _coded_levels(levels)]
            else:
                features.append((position, None))
        return features

    def encode(self, table: pd.DataFrame) -> Floats:
        """The table as an array, with a column for each of `features`."""
        blocks = []
        for (_, column), levels in zip(table.items(), self.levels, strict=True):
            if levels:
                blocks.append(one_hot(column, _coded_levels(levels)))
            else:
                blocks.append(column.to_numpy(float, na_value=np.nan))
        return np.column_stack(blocks)

    def decode(self, numbers: Floats) -> list[Any]:
        """The values of each column of the table. A category takes the nearest level."""
        positions = np.array([position for position, _ in self.features])
        columns = []
        for position, levels in enumerate(self.levels):
            block = numbers[:, positions == position]
            columns.append(_nearest_level(block, levels) if levels else block[:, 0])
        return columns


def checked_coding(table: pd.DataFrame) -> Coding:
    """The table's coding. One that is too large is refused before it takes any memory."""
    coding = Coding.of(table)
    for name, levels in zip(table, coding.levels, strict=True):
        if levels and len(levels) > MAX_INPUTS:
            raise ValueError(
                f"Column {name!r} has {len(levels):,} levels, and the limit is {MAX_INPUTS} "
                "inputs. If it only names the rows, leave it out."
            )
    check_size(len(table), len(coding.features))
    return coding
