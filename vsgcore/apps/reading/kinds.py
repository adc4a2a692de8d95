"""One type and one format for each column."""

import re
from collections import Counter
from typing import NamedTuple

import pandas as pd

from vsgcore.apps.reading import cells as cell_kinds
from vsgcore.apps.reading.cells import Number, as_number, as_text, folded
from vsgcore.apps.reading.dates import read_dates, time_of_day
from vsgcore.apps.reading.grid import Log
from vsgcore.apps.reading.marks import Marks
from vsgcore.apps.reading.replacements import flag_for
from vsgcore.apps.reading.words import Meaning, has_no_value, meaning_of

MAX_LEVELS = 20
_CALENDAR = {"month", "week", "day", "hour", "minute"}  # 01 is a number under these names
_DATE_NAME = re.compile(r"\b((?<!to[ -])date|datum|날짜|일자)\b", re.IGNORECASE)
_IN_NAME = re.compile(r"[(\[]([^()\[\]]*)[)\]]$")


class Bound(NamedTuple):
    """A cell such as <0.5 or >10000: a censored value."""

    row: int
    side: int  # -1 if the value is below the limit, and 1 if it is above
    limit: float


class Format(NamedTuple):
    """How a column was read, so that the same column of another file can be read alike."""

    kind: str  # "number", "date", "clock" or "text"
    mark: str = ""
    unit: str = ""
    levels: tuple[str, ...] = ()
    least_percent: float = 0
    words: tuple[tuple[int, str], ...] = ()  # that stand in place of numbers, after their rows
    bounds: tuple[Bound, ...] = ()


Typed = tuple[pd.Series, Format]


def unit_in_name(name: str) -> str:
    return match[1].strip() if (match := _IN_NAME.search(name)) else ""


def is_category_like(said: pd.Series) -> bool:
    return said.nunique() <= min(MAX_LEVELS, 0.6 * len(said))


def with_values(cells: pd.Series) -> pd.Series:
    """Without the blanks, and the words that say as much."""
    empty = [cell for cell in set(cells) if has_no_value(cell)]
    return cells[~cells.isin(empty)]


def _unit(numbers: dict[int, Number], said: pd.Series) -> str:
    """The one unit in the cells and the name. A bare 500 among kg may be g, and 0.3 be 30%."""
    rows = {n.unit: row for row, n in reversed(numbers.items())}
    units = sorted(filter(None, rows), key=rows.__getitem__)
    bare = {row: abs(min(n.values.values())) for row, n in numbers.items() if not n.unit}
    if units == ["%"]:
        bare = {row: value for row, value in bare.items() if value <= 1}
    elif units == [unit_in_name(str(said.name))] or not any(map(str.isalpha, "".join(units))):
        bare = {}
    rows[""] = next((row for row, value in bare.items() if value), 0)
    if len(units) > 1 or rows[""]:
        first, second = (rows[unit] for unit in [*units, ""][:2])
        raise ValueError(
            f"Column {said.name!r} mixes units: {_shown(said, first)} and {_shown(said, second)}. "
            "Write them all in one unit or, if they are labels, name the column in --categories "
            "or --ignore."
        )
    return units[0] if units else unit_in_name(str(said.name))


def _shown(cells: pd.Series, row: int) -> str:
    percent = "%" if isinstance(cells[row], cell_kinds.Percent) else ""
    return f"{as_text(cells[row]) + percent!r} in row {row}"


def _examples(cells: pd.Series) -> str:
    more = f" and {len(cells) - 5} more" if len(cells) > 5 else ""
    return ", ".join(_shown(cells, row) for row in cells.index[:5]) + more


def _check_numbers(said: pd.Series, numbers: dict[int, Number], mark: str) -> None:
    """Refuses a cell with digits that is not plainly a number like the others."""
    name = str(said.name)
    if unclear := [row for row, n in numbers.items() if mark not in n.values]:
        raise ValueError(
            f"Column {name!r}: {_shown(said, unclear[0])} does not use the decimal mark {mark!r} "
            "of the other numbers. Make them agree."
        )
    words = said.drop(list(numbers))
    garbled = [row for row, word in words.items() if re.search(r"\d", as_text(word))]
    labelled = [row for row, n in numbers.items() if n.may_be_label]
    if not garbled and 2 * len(labelled) < len(numbers):
        garbled = labelled
    if garbled:
        flag = flag_for(name, [as_text(said[garbled[0]])], "NUMBER")
        raise ValueError(
            f"Column {name!r} holds numbers, but also {_shown(said, garbled[0])}. Correct it, add "
            f"{flag}, or name the column in --categories or --ignore."
        )


def _check_unit(name: str, values: pd.Series, unit: str, like: Format) -> None:
    """Refuses another unit than that of the earlier table. Most bare numbers take that one."""
    if unit.replace(" ", "") == like.unit.replace(" ", ""):
        return
    could_be_fractions = like.least_percent > 1 and values.abs().max() <= 1
    if unit or could_be_fractions:
        raise ValueError(
            f"Column {name!r} is in {unit or 'no unit'} here, but in "
            f"{like.unit or 'no unit'} in the training table. Give both the same unit."
        )


def about_bounds(name: str) -> str:
    """How the alert on a column's bounds begins."""
    return f"Column {name!r}: the limit itself stands in for"


def as_numbers(cells: pd.Series, mark: str, like: Format | None, log: Log) -> Typed:
    """A bound becomes its limit, and a word no value. The format remembers both."""
    name = str(cells.name)
    said = with_values(cells)
    numbers = {row: n for row, cell in said.items() if (n := as_number(cell))}
    unit = _unit(numbers, said)
    _check_numbers(said, numbers, mark)
    values = pd.Series({row: n.values[mark] for row, n in numbers.items()}, dtype=float)
    if like:
        _check_unit(name, values, unit, like)

    bounds = [Bound(row, n.side, n.values[mark]) for row, n in numbers.items() if n.side]
    words = cells[cells != ""].drop(list(numbers))
    if (values > 0).any():
        # The limit of detection is not given, but it cannot be above a value that was detected.
        smallest = values[values > 0].min()
        undetected = words.index[words.map(meaning_of) == Meaning.BELOW_DETECTION]
        bounds += [Bound(row, -1, smallest) for row in undetected]
        values = values.reindex(values.index.union(undetected), fill_value=smallest)
        words = words.drop(undetected)

    if bounds:
        log.alert(f"{about_bounds(name)} {_examples(cells[[bound.row for bound in bounds]])}.")
    if len(stray := with_values(words)):
        log.alert(f"Column {name!r} has words in place of numbers: {_examples(stray)}.")
    if len(blank := words.drop(stray.index)):
        log.note(f"Column {name!r}: no value: {_examples(blank)}.")
    if mark == ",":
        log.note("Commas in numbers were read as decimal marks.")
    if any(n.unit for n in numbers.values()):
        log.note(f"Column {name!r} is in {unit}.")
    return values, Format(
        "number",
        mark,
        unit,
        least_percent=values.abs().min() if unit == "%" else 0,
        words=tuple(words.map(as_text).items()),
        bounds=tuple(bounds),
    )


def as_levels(cells: pd.Series, known: tuple[str, ...], log: Log) -> Typed:
    """Spellings of one word become the known, or the commonest, one. Co and CO stay apart."""
    texts = cells.map(as_text)
    is_missing = texts.str.lower().isin(cell_kinds.MISSING)
    words = tuple(texts[is_missing & (texts != "")].items())
    texts = texts[~is_missing]
    counts, spellings = Counter(texts), {text: text for text in known}
    usual = {folded(text): text for text in reversed([*known, *dict(counts.most_common())])}
    for text in [text for text in counts if text not in known]:
        other = usual[folded(text)]
        is_word = re.search(r"[^\W\dA-Z]{3}", f"{text} {other}")  # no symbol is so long
        is_stray = other in known or counts[text] == 1 < counts[other]
        is_same = is_word or is_stray or text.replace(" ", "") == other.replace(" ", "")
        spellings[text] = other if is_same else text
        if not is_same:
            log.alert(f"Column {cells.name!r}: {other!r} and {text!r} are two levels.")
    levels = texts.map(spellings)
    if (changed := levels != texts).any():
        log.note(
            f"Column {cells.name!r}: matched to another spelling: {_examples(texts[changed])}."
        )
    distinct = tuple(dict.fromkeys(spellings.values()))
    return levels.astype("str"), Format("text", levels=distinct, words=words)


def _kind(said: pd.Series, has_na: bool) -> str:
    """That of most cells. Numbers that share a few repeated values with labels are labels too."""
    said = said.iloc[:: 1 + len(said) // cell_kinds.SAMPLED]
    if said.map(cell_kinds.is_date).mean() >= 0.5:
        return "date"
    if said.map(cell_kinds.is_clock).all():
        return "clock"
    texts = said.map(as_text)
    is_padded = texts.str.isdecimal().all() and texts.str.match(r"0\d").any()
    if is_padded and folded(str(said.name)) not in _CALENDAR:  # lot 007 is not lot 7
        return "text"
    numbers = [as_number(cell) for cell in said]
    others = said[[n is None for n in numbers]]
    if len(others) > len(said) / 2 or all(n.side for n in numbers if n):  # age groups, say
        return "text"
    endings = {n.unit for n in numbers if n}
    is_mixed = len(endings) > 1 or has_na or said.nunique() == 1 < len(said)
    has_labels = is_mixed and any(n.may_be_label for n in numbers if n)
    repeats_a_word = others.duplicated().any()
    all_labels = all(n.may_be_label for n in numbers if n)
    if (has_labels and all_labels) or ((has_labels or repeats_a_word) and is_category_like(said)):
        return "text"
    return "number"


def typed(cells: pd.Series, marks: Marks, dates: str, like: Format | None, log: Log) -> Typed:
    """The column's values, for the rows that have one, and how they were read."""
    if (unsaved := cells == cell_kinds.UNSAVED).any():
        raise ValueError(
            f"Column {cells.name!r} has formulas with no saved values, from row "
            f"{unsaved.idxmax()}. Open the workbook in a spreadsheet program, and save it again."
        )
    said = with_values(cells)
    has_na = any(str(cell).lower() == "na" for cell in cells)
    kind = like.kind if like else _kind(said, has_na) if len(said) else "number"
    if kind == "text":
        return as_levels(cells, like.levels if like else (), log)
    if kind == "date":
        return read_dates(said, dates, log), Format("date")
    if kind == "clock":
        return pd.to_timedelta(said.map(time_of_day)), Format("clock")
    mark = (marks._replace(usual=like.mark) if like else marks).settled(said)
    values, form = as_numbers(cells, mark, like, log)
    if _DATE_NAME.search(str(cells.name)) and len(values) and values.between(2e4, 8e4).all():
        log.note(f"Column {cells.name!r}: its numbers were read as a spreadsheet's dates.")
        return pd.to_datetime(values, unit="D", origin="1899-12-30").dt.round("s"), Format("date")
    return values, form
