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

MAX_LEVELS = 20
_CALENDAR = {"month", "week", "day", "hour", "minute"}  # 01 is a number under these names
_DATE_NAME = re.compile(r"\b((?<!to[ -])date|datum|날짜|일자)\b", re.IGNORECASE)
_IN_NAME = re.compile(r"[(\[]([^()\[\]]*)[)\]]$")


class Format(NamedTuple):
    """How a column was read, so that the same column of another file can be read alike."""

    kind: str  # "number", "date", "clock" or "text"
    mark: str = ""
    unit: str = ""
    levels: tuple[str, ...] = ()
    least_percent: float = 0
    words: tuple[tuple[int, str], ...] = ()  # that stand in place of numbers, after their rows


Typed = tuple[pd.Series, Format]


def unit_in_name(name: str) -> str:
    return match[1].strip() if (match := _IN_NAME.search(name)) else ""


def is_category_like(said: pd.Series) -> bool:
    return said.nunique() <= min(MAX_LEVELS, 0.6 * len(said))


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
            "Write them all in one unit."
        )
    return units[0] if units else unit_in_name(str(said.name))


def _shown(cells: pd.Series, row: int) -> str:
    percent = "%" if isinstance(cells[row], cell_kinds.Percent) else ""
    return f"{as_text(cells[row]) + percent!r} in row {row}"


def _examples(cells: pd.Series) -> str:
    more = f" and {len(cells) - 5} more" if len(cells) > 5 else ""
    return ", ".join(_shown(cells, row) for row in cells.index[:5]) + more


def as_numbers(said: pd.Series, mark: str, like: Format | None, log: Log) -> Typed:
    numbers = {row: n for row, cell in said.items() if (n := as_number(cell))}
    words, name = said.drop(list(numbers)), said.name
    unit = _unit(numbers, said)
    unclear = [row for row, n in numbers.items() if mark not in n.values]
    if unclear:
        raise ValueError(
            f"Column {name!r}: {_shown(said, unclear[0])} does not use the decimal mark {mark!r} "
            "of the other numbers. Make them agree."
        )
    garbled = [row for row, word in words.items() if re.search(r"(?<!DIV/)\d", as_text(word))]
    labelled = [row for row, n in numbers.items() if n.may_be_label]
    if garbled := garbled or (labelled if 2 * len(labelled) < len(numbers) else []):
        raise ValueError(
            f"Column {name!r} holds numbers, but also {_shown(said, garbled[0])}. Correct it, or "
            "name the column in `categories` or `ignore`."
        )
    if limits := [row for row, n in numbers.items() if n.is_limit]:
        log.alert(f"Column {name!r}: the limit itself stands in for {_examples(said[limits])}.")
    if len(words):
        log.alert(f"Column {name!r} has words in place of numbers: {_examples(words)}.")
    if mark == ",":
        log.note("Commas in numbers were read as decimal marks.")
    if any(n.unit for n in numbers.values()):
        log.note(f"Column {name!r} is in {unit}.")
    values = pd.Series({row: n.values[mark] for row, n in numbers.items()}, dtype=float)
    if like and unit.replace(" ", "") != like.unit.replace(" ", ""):
        could_be_fractions = like.least_percent > 1 and values.abs().max() <= 1
        if unit or could_be_fractions:  # any other bare number takes the earlier unit
            raise ValueError(
                f"Column {name!r} is in {unit or 'no unit'} here, but in "
                f"{like.unit or 'no unit'} in the training table. Give both the same unit."
            )
    least = values.abs().min() if unit == "%" else 0
    stray = tuple(words.map(as_text).items())
    return values, Format("number", mark, unit, least_percent=least, words=stray)


def as_levels(cells: pd.Series, known: tuple[str, ...], log: Log) -> Typed:
    """Spellings of one word become the known, or the commonest, one. Co and CO stay apart."""
    texts = cells.map(as_text)
    texts = texts[~texts.str.lower().isin(cell_kinds.MISSING)]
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
    return levels.astype("str"), Format("text", levels=tuple(dict.fromkeys(spellings.values())))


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
    if len(others) > len(said) / 2 or all(n.is_limit for n in numbers if n):  # age groups, say
        return "text"
    endings = {n.unit for n in numbers if n}
    is_mixed = len(endings) > 1 or has_na or said.nunique() == 1 < len(said)
    has_labels = is_mixed and any(n.may_be_label for n in numbers if n)
    repeats_a_word = others.duplicated().any() and not others.map(str).str.startswith("#").all()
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
    said = cells[[str(cell).lower() not in cell_kinds.NO_NUMBER for cell in cells]]
    has_na = any(str(cell).lower() == "na" for cell in cells)
    kind = like.kind if like else _kind(said, has_na) if len(said) else "number"
    if kind == "text":
        return as_levels(cells, like.levels if like else (), log)
    if kind == "date":
        return read_dates(said, dates, log), Format("date")
    if kind == "clock":
        return pd.to_timedelta(said.map(time_of_day)), Format("clock")
    if len(blank := cells[cells != ""].drop(said.index)):
        log.note(f"Column {cells.name!r}: no value: {_examples(blank)}.")
    mark = (marks._replace(usual=like.mark) if like else marks).settled(said)
    values, form = as_numbers(said, mark, like, log)
    if _DATE_NAME.search(str(cells.name)) and len(values) and values.between(2e4, 8e4).all():
        log.note(f"Column {cells.name!r}: its numbers were read as a spreadsheet's dates.")
        return pd.to_datetime(values, unit="D", origin="1899-12-30").dt.round("s"), Format("date")
    return values, form
