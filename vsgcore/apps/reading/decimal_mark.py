"""Whether a point or a comma is the decimal mark."""

import re
from collections import Counter
from typing import NamedTuple

import pandas as pd

from vsgcore.apps.reading.cells import N_SAMPLED, as_number

# Countries with these currencies write $97,960 for a whole number.
_WHOLE_AMOUNT = re.compile(r"\W*[$£¥₩][^.]*$")


class DecimalMark(NamedTuple):
    """What is known of a table's mark. A blank is unknown."""

    given: str  # by the user
    of_table: str  # the only one that its cells show
    has_semicolons: bool  # so the file may come from where 1.234 is a whole number

    def known_for(self, column: pd.Series) -> str:
        """The user decides, then the column's own cells, then the table's."""
        if self.given:
            return self.given
        counts = _count_marks(column)
        return counts.most_common(1)[0][0] if counts else self.of_table

    def decide_for(self, column: pd.Series) -> str:
        """If nothing says which, it is a point, unless that could misread 1,234 or 1.234."""
        if mark := self.known_for(column):
            return mark
        numbers = {cell: as_number(cell) for cell in column}
        readings = {cell: set(number.values.values()) for cell, number in numbers.items() if number}
        ambiguous = [cell for cell, values in readings.items() if len(values) > 1]
        if not ambiguous:
            return "."
        if not self.has_semicolons and all(map(_WHOLE_AMOUNT.match, ambiguous)):
            return "."
        # Beside 902, the cell 1.738 is as likely 1738.
        has_hundreds = any(
            len(values) == 1 and abs(min(values)) >= 100 for values in readings.values()
        )
        if "," in ambiguous[0] or self.has_semicolons or has_hundreds:
            raise ValueError(
                f"Column {column.name!r}: {ambiguous[0]!r} could hold a decimal mark or a "
                "thousands separator, and no other cell says which. Set `decimal` to ',' or '.'."
            )
        return "."


def _count_marks(column: pd.Series) -> Counter[str]:
    """For each mark, how many cells can be read with that one only."""
    counts = Counter[str]()
    for number in map(as_number, column.head(N_SAMPLED)):
        if number and len(number.values) == 1:
            (mark,) = number.values
            counts[mark] += 1
    return counts


def find_decimal_mark(body: pd.DataFrame, given: str, separator: str) -> DecimalMark:
    marks = {mark for _, column in body.items() for mark in _count_marks(column)}
    of_table = marks.pop() if len(marks) == 1 else ""
    return DecimalMark(given, of_table, has_semicolons=separator == ";" and body.shape[1] > 1)
