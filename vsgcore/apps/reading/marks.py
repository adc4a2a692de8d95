"""Whether a point or a comma is the decimal mark."""

import re
from collections import Counter
from typing import NamedTuple

import pandas as pd

from vsgcore.apps.reading.cells import SAMPLED, as_number


def _shown(column: pd.Series) -> Counter[str]:
    """How many of the cells only one decimal mark can read, for each mark."""
    numbers = filter(None, map(as_number, column.head(SAMPLED)))
    return Counter(next(iter(n.values)) for n in numbers if len(n.values) == 1)


def usual_mark(body: pd.DataFrame) -> str:
    shown = {mark for _, column in body.items() for mark in _shown(column)}
    return shown.pop() if len(shown) == 1 else ""


class Marks(NamedTuple):
    given: str  # by the user
    usual: str  # in the table's other columns
    wary: bool  # the file may come from where 1.234 is a whole number

    def known(self, column: pd.Series) -> str:
        """The user decides, then the column's own cells, then the table's."""
        own = _shown(column)
        return self.given or max(own, key=own.__getitem__, default=self.usual)

    def settled(self, column: pd.Series) -> str:
        """With none of those it is a point, unless that leaves 1,234 in doubt."""
        if mark := self.known(column):
            return mark
        readings = {cell: set(n.values.values()) for cell in column if (n := as_number(cell))}
        doubtful = [cell for cell, values in readings.items() if len(values) > 1]
        if not self.wary and all(re.match(r"\W*[$£¥₩][^.]*$", text) for text in doubtful):
            return "."  # as in $97,960
        has_hundreds = any(len(v) == 1 and abs(min(v)) >= 100 for v in readings.values())
        if doubtful and ("," in doubtful[0] or self.wary or has_hundreds):
            raise ValueError(
                f"Column {column.name!r}: {doubtful[0]!r} could hold a decimal mark or a thousands "
                "separator, and no other cell says which. Set `decimal` to ',' or '.'."
            )
        return "."
