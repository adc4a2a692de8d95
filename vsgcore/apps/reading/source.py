"""What is known about the file that a table came from, and what was decided in reading it."""

from copy import copy
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple, Self

import pandas as pd


@dataclass
class Log:
    """Sentences on what was decided. The alerts are those notes that could change a result."""

    notes: list[str] = field(default_factory=list)
    alerts: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        self.notes.append(text)

    def alert(self, text: str) -> None:
        self.notes.append(text)
        self.alerts.append(text)


class ColumnType(StrEnum):
    NUMBER = "number"
    DATE = "date"
    CLOCK = "clock"  # a time of day, or a duration
    TEXT = "text"


class Bound(NamedTuple):
    """A cell such as <0.5 or >10000: a censored value."""

    row: int
    side: int  # -1 if the value is below the limit, and 1 if it is above
    limit: float
    text: str  # as the file has it


class Format(NamedTuple):
    """How a column was read, so that the same column of another file can be read alike."""

    kind: ColumnType = ColumnType.NUMBER
    mark: str = ""  # the decimal mark
    unit: str = ""
    levels: tuple[str, ...] = ()
    smallest_percentage: float = 0
    words: tuple[tuple[int, str], ...] = ()  # each row that has a word in place of a value
    bounds: tuple[Bound, ...] = ()
    notes: tuple[str, ...] = ()  # on this column alone
    alerts: tuple[str, ...] = ()

    def words_in(self, column: pd.Series) -> pd.Series:
        """By row, what the file has where this column has no value. A blank is left out."""
        words = pd.Series(dict(self.words), dtype=object)
        return words[words.index.isin(column.index[column.isna()])]


class TypedColumn(NamedTuple):
    values: pd.Series  # for the rows that have one
    format: Format


@dataclass
class Source(Log):
    """It travels in a DataFrame's `attrs`, where each field has its own key."""

    rows: list[int] = field(default_factory=list)  # each row's number in the file
    formats: dict[str, Format] = field(default_factory=dict)
    separator: str = ""  # of a CSV file's cells
    decimal: str = "."
    encoding_advice: str = ""  # if the encoding was a guess, which may have garbled a name

    @classmethod
    def of(cls, table: pd.DataFrame) -> Self:
        """A DataFrame that came from no file gets the defaults, whatever its own `attrs` hold."""
        source = cls()
        for key, default in vars(cls()).items():
            if isinstance(table.attrs.get(key), type(default)):
                setattr(source, key, copy(table.attrs[key]))
        return source

    def attach_to(self, table: pd.DataFrame) -> None:
        table.attrs |= vars(self)

    def format_of(self, name: str) -> Format:
        return self.formats.get(name, Format())

    def without_alert(self, text: str) -> Self:
        notes = [note for note in self.notes if note != text]
        alerts = [alert for alert in self.alerts if alert != text]
        return replace(self, notes=notes, alerts=alerts)

    def add_column(self, name: str, form: Format) -> None:
        self.formats[name] = form
        self.notes += [note for note in form.notes if note not in self.notes]
        self.alerts += form.alerts
