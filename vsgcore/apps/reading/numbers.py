"""A column of numbers in one unit, which may have bounds and words among them."""

import re
from collections.abc import Sequence

import pandas as pd

from vsgcore.apps.reading.cells import Number, as_number, as_text, quote_cell, quote_cells
from vsgcore.apps.reading.columns import unit_in_name
from vsgcore.apps.reading.replacements import replace_option
from vsgcore.apps.reading.source import Bound, Format, Log, TypedColumn
from vsgcore.apps.reading.words import Meaning, drop_missing, meaning_of

NumbersByRow = dict[int, Number]


def read_numbers(cells: pd.Series, mark: str, like: Format | None = None) -> TypedColumn:
    """A bound becomes its limit, and a word no value. The format remembers both."""
    name = str(cells.name)
    filled = drop_missing(cells)
    numbers = {row: number for row, cell in filled.items() if (number := as_number(cell))}
    unit = _find_unit(filled, numbers)
    _check_mark(filled, numbers, mark)
    _check_no_typos(filled, numbers)
    values = pd.Series({row: number.values[mark] for row, number in numbers.items()}, dtype=float)
    if like:
        _check_same_unit(name, values, unit, like)

    sides = {row: number.side for row, number in numbers.items() if number.side}
    words = cells[cells != ""].drop(list(numbers))
    if (values > 0).any():
        # The limit of detection is not given, but it cannot be above a value that was detected.
        undetected = words.index[words.map(meaning_of) == Meaning.BELOW_DETECTION]
        values = values.reindex(values.index.union(undetected), fill_value=values[values > 0].min())
        sides |= dict.fromkeys(undetected, -1)
        words = words.drop(undetected)
    bounds = [Bound(row, side, values[row], as_text(cells[row])) for row, side in sides.items()]

    log = _describe(name, bounds, words)
    if mark == ",":
        log.note("Commas in numbers were read as decimal marks.")
    if any(number.unit for number in numbers.values()):
        log.note(f"Column {name!r} is in {unit}.")
    form = Format(
        mark=mark,
        unit=unit,
        smallest_percentage=values.abs().min() if unit == "%" else 0,
        words=tuple(words.map(as_text).items()),
        bounds=tuple(bounds),
        notes=tuple(log.notes),
        alerts=tuple(log.alerts),
    )
    return TypedColumn(values, form)


def describe_bounds(name: str, bounds: Sequence[Bound]) -> str:
    cells = pd.Series({bound.row: bound.text for bound in bounds})
    return f"Column {name!r}: the limit itself stands in for {quote_cells(cells)}."


def _describe(name: str, bounds: list[Bound], words: pd.Series) -> Log:
    log = Log()
    if bounds:
        log.alert(describe_bounds(name, bounds))
    other_words = drop_missing(words)
    if len(other_words):
        log.alert(f"Column {name!r} has words in place of numbers: {quote_cells(other_words)}.")
    words_for_no_value = words.drop(other_words.index)
    if len(words_for_no_value):
        log.note(f"Column {name!r}: no value: {quote_cells(words_for_no_value)}.")
    return log


def _find_unit(cells: pd.Series, numbers: NumbersByRow) -> str:
    """The one unit in the cells, or else the one in the name."""
    name = str(cells.name)
    first_rows: dict[str, int] = {}  # of each unit
    for row, number in numbers.items():
        if number.unit:
            first_rows.setdefault(number.unit, row)
    if not first_rows:
        return unit_in_name(name)

    unit, *other_units = first_rows
    if other_units:
        clashes = [first_rows[other] for other in other_units]
    else:
        clashes = [row for row, number in numbers.items() if _may_lack_its_unit(number, unit, name)]
    if clashes:
        raise ValueError(
            f"Column {name!r} mixes units: {quote_cell(cells, first_rows[unit])} and "
            f"{quote_cell(cells, clashes[0])}. Write them all in one unit or, if they are labels, "
            "name the column in --categories or --ignore."
        )
    return unit


def _may_lack_its_unit(number: Number, unit: str, name: str) -> bool:
    """Whether a bare number may be in another unit than its neighbours: 500 among kg may be g."""
    size = abs(min(number.values.values()))
    if number.unit or size == 0:
        return False
    if unit == "%":
        return size <= 1  # 0.3 may be 30%
    is_symbol = not any(map(str.isalpha, unit))  # $ or °, which have no multiples
    return not is_symbol and unit != unit_in_name(name)


def _check_mark(cells: pd.Series, numbers: NumbersByRow, mark: str) -> None:
    for row, number in numbers.items():
        if mark not in number.values:
            raise ValueError(
                f"Column {cells.name!r}: {quote_cell(cells, row)} does not use the decimal mark "
                f"{mark!r} of the other numbers. Make them agree."
            )


def _check_no_typos(cells: pd.Series, numbers: NumbersByRow) -> None:
    """Refuses a cell with digits that is not plainly a number like the others: `about 5`, `4x`."""
    words = cells.drop(list(numbers))
    typos = [row for row, word in words.items() if re.search(r"\d", as_text(word))]
    with_letters = [row for row, number in numbers.items() if number.may_be_label]
    if len(with_letters) < len(numbers) / 2:
        typos += with_letters
    if typos:
        option = replace_option(str(cells.name), [as_text(cells[typos[0]])], "NUMBER")
        raise ValueError(
            f"Column {cells.name!r} holds numbers, but also {quote_cell(cells, typos[0])}. Correct "
            f"it, add {option}, or name the column in --categories or --ignore."
        )


def _check_same_unit(name: str, values: pd.Series, unit: str, like: Format) -> None:
    """Refuses another unit than that of the earlier table. Most bare numbers take that one."""
    if unit.replace(" ", "") == like.unit.replace(" ", ""):
        return
    could_be_fractions = like.smallest_percentage > 1 and values.abs().max() <= 1
    if unit or could_be_fractions:
        raise ValueError(
            f"Column {name!r} is in {unit or 'no unit'} here, but in "
            f"{like.unit or 'no unit'} in the training table. Give both the same unit."
        )
