"""`--replace`: the user says what a word or a blank stands for, and it is read as if typed so."""

import re
from typing import NamedTuple

import pandas as pd

from vsgcore.apps.errors import quoted
from vsgcore.apps.reading.cells import as_number, as_text, folded
from vsgcore.apps.reading.columns import base_name
from vsgcore.apps.reading.grid import Log
from vsgcore.apps.reading.marks import Marks
from vsgcore.wording import format_rows

BLANK = "blank"  # stands for an empty cell
ABOVE = "above"  # stands for the nearest other cell above
_EQUATION = re.compile(r"(.*\S)\s*(?<![<>])=\s*(.+)")  # the = of <= belongs to a bound


class Replacement(NamedTuple):
    old: str  # a cell, perhaps after its column and a colon
    new: str


def flag_for(column: str, olds: list[str], new: str) -> str:
    """The option that reads these cells of one column as `new`, ready for a shell."""
    texts = [f"{column}: {old or BLANK} = {new}" for old in olds]
    return f"--replace {' '.join(map(quoted, texts))}"


def parse_replacements(text: str) -> list[Replacement]:
    """From equations separated by semicolons."""
    replacements = []
    for part in filter(None, map(str.strip, text.split(";"))):
        equation = _EQUATION.fullmatch(part)
        if not equation:
            raise ValueError(
                f"Cannot read {part!r} in --replace. Write 'RT = 22', 'ND = <0.05' or "
                "'additive: blank = 0'."
            )
        replacements.append(Replacement(*equation.groups()))
    return replacements


def _matches(body: pd.DataFrame, name: str, old: str) -> pd.Series:
    """Which cells of this column `old` stands for."""
    wanted = folded(old)
    for spelling in (name, base_name(name)):
        wanted = wanted.removeprefix(f"{folded(spelling)}:")
    if wanted == BLANK:
        # A row with nothing but its label is a place for a later trial, and stays empty.
        is_unused = (body.iloc[:, 1:] == "").all(axis=1) & (body.shape[1] > 2)
        return (body[name] == "") & ~is_unused
    texts = body[name].map(as_text).map(folded)
    return texts.isin([wanted, f"{wanted}.0", f"{wanted},0"])  # programs write -999 as -999.0


def _with_mark(text: str, mark: str) -> str:
    """A number with the decimal mark of its column, whichever the user typed."""
    number = as_number(text)
    if not (mark and number) or mark in number.values:
        return text
    return text.translate(str.maketrans(".,", ",."))


def replaced(
    body: pd.DataFrame, text: str, marks: Marks, log: Log
) -> tuple[pd.DataFrame, list[str]]:
    """The cells after each replacement in turn, and the replacements that matched none."""
    body = body.copy()
    unmatched = []
    for old, new in parse_replacements(text):
        matches = {name: _matches(body, name, old) for name in body}
        matches = {name: is_match for name, is_match in matches.items() if is_match.any()}
        if not matches:
            unmatched.append(old)
        for name, is_match in matches.items():
            column = body[name]
            if new.casefold() == ABOVE:
                above = column.mask(is_match | (column == "")).ffill()
                body[name] = column.mask(is_match & above.notna(), above)
            else:
                cell = "" if new.casefold() == BLANK else _with_mark(new, marks.known(column))
                body[name] = column.mask(is_match, cell)
            rows = format_rows(body.index[is_match])
            log.note(f"Column {name!r}: replaced in {rows}, as asked: {old} = {new}.")
    return body, unmatched
