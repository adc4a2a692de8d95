"""`--replace`: the user says what a word or a blank stands for, and it is read as if typed so."""

import re
from typing import NamedTuple

import pandas as pd

from vsgcore.apps.errors import quoted
from vsgcore.apps.reading.cells import as_number, as_text, folded
from vsgcore.apps.reading.columns import base_name
from vsgcore.apps.reading.decimal_mark import DecimalMark
from vsgcore.apps.reading.source import Log
from vsgcore.wording import format_rows, join_with_and

BLANK = "blank"  # stands for an empty cell
ABOVE = "above"  # stands for the nearest other cell above
_EQUATION = re.compile(r"(.*\S)\s*(?<![<>])=\s*(.+)")  # the = of <= belongs to a bound


class Replacement(NamedTuple):
    old: str  # a cell, perhaps after its column and a colon
    new: str


def replace_option(column: str, old_cells: list[str], new: str) -> str:
    """The option that reads these cells of one column as `new`, ready for a shell."""
    equations = [f"{column}: {old or BLANK} = {new}" for old in old_cells]
    return f"--replace {' '.join(map(quoted, equations))}"


def apply_replacements(
    body: pd.DataFrame, option: str, mark: DecimalMark, log: Log, is_main_table: bool
) -> pd.DataFrame:
    """The cells after each replacement in turn."""
    body = body.copy()
    unmatched = []
    for old, new in _parse(option):
        matches = {name: _find_cells(body, name, old) for name in body}
        columns = [name for name in body if matches[name].any()]
        if not columns:
            unmatched.append(old)
        for name in columns:
            body[name] = _replace_cells(body[name], matches[name], new, mark)
            rows = format_rows(body.index[matches[name]])
            log.note(f"Column {name!r}: replaced in {rows}, as asked: {old} = {new}.")
    # This is no error, since in a project's next round `running` will have become a number.
    if unmatched and is_main_table:
        log.alert(f"--replace found no cell for {join_with_and(map(repr, unmatched))}.")
    return body


def _parse(option: str) -> list[Replacement]:
    """From equations separated by semicolons."""
    replacements = []
    for text in filter(None, map(str.strip, option.split(";"))):
        equation = _EQUATION.fullmatch(text)
        if not equation:
            raise ValueError(
                f"Cannot read {text!r} in --replace. Write 'RT = 22', 'ND = <0.05' or "
                "'additive: blank = 0'."
            )
        replacements.append(Replacement(*equation.groups()))
    return replacements


def _find_cells(body: pd.DataFrame, name: str, old: str) -> pd.Series:
    """Which cells of this column `old` stands for."""
    wanted = folded(old)
    for spelling in (name, base_name(name)):
        wanted = wanted.removeprefix(f"{folded(spelling)}:")
    if wanted == BLANK:
        # A row with nothing but its label is a place for a later trial, and stays empty.
        has_only_a_label = (body.iloc[:, 1:] == "").all(axis=1) & (body.shape[1] > 2)
        return (body[name] == "") & ~has_only_a_label
    texts = body[name].map(as_text).map(folded)
    return texts.isin([wanted, f"{wanted}.0", f"{wanted},0"])  # programs write -999 as -999.0


def _replace_cells(
    column: pd.Series, is_match: pd.Series, new: str, mark: DecimalMark
) -> pd.Series:
    if new.casefold() == ABOVE:
        above = column.mask(is_match | (column == "")).ffill()
        return column.mask(is_match & above.notna(), above)
    if new.casefold() == BLANK:
        return column.mask(is_match, "")
    return column.mask(is_match, _with_mark(new, mark.known_for(column)))


def _with_mark(text: str, mark: str) -> str:
    """A number with the decimal mark of its column, whichever the user typed."""
    number = as_number(text)
    if number and mark and mark not in number.values:
        return text.translate(str.maketrans(".,", ",."))
    return text
