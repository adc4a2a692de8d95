"""A table as numbers, with a column of zeros and ones for each level of a category."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from vsgcore.arrays import Floats


def one_hot(values: Any, levels: Sequence[Any]) -> Floats:
    """A value that is none of the levels is zero in every column."""
    return (pd.Index(levels).get_indexer(values)[:, None] == np.arange(len(levels))).astype(float)


def _marked(levels: list[Any]) -> list[Any]:
    """One column tells two levels apart."""
    return levels[1:] if len(levels) == 2 else levels


class Coding(NamedTuple):
    levels: list[list[Any] | None]  # of each column in turn; a number has none

    @classmethod
    def of(cls, table: pd.DataFrame) -> Self:
        return cls([None if c.dtype.kind in "iuf" else list(c.unique()) for _, c in table.items()])

    @property
    def features(self) -> list[tuple[int, Any]]:
        """For each coded column: its place in the table and, for a category, its level."""
        return [(j, k) for j, own in enumerate(self.levels) for k in _marked(own or [None])]

    def encode(self, table: pd.DataFrame) -> Floats:
        blocks = [
            one_hot(column, _marked(own)) if own else column.to_numpy(float, na_value=np.nan)
            for (_, column), own in zip(table.items(), self.levels, strict=True)
        ]
        return np.column_stack(blocks)

    def decode(self, numbers: Floats) -> list[Any]:
        """Each column's values. A category takes the nearest level."""
        places, columns = np.array([j for j, _ in self.features]), []
        for j, own in enumerate(self.levels):
            block = numbers[:, places == j]
            if own and len(own) == 2:
                block = np.c_[1 - block, block]
            columns.append(pd.Index(own).take(block.argmax(axis=1)) if own else block[:, 0])
        return columns
