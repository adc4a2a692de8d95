"""Turning a column of cells into numbers, dates or text."""

import datetime
import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd

# Words for "no value". In a column of text, only the first group is: "none" may be a category.
MISSING = {"", "na", "n/a", "#n/a", "nan", "null"}
NO_NUMBER = MISSING | {"-", "--", "–", "—", "?", ".", "none", "nd", "n.d.", "n.a.", "missing"}

_DATE = re.compile(
    r"\d{4}[-/]\d\d?([-/]\d\d?([ T].*)?)?|\d{4}\. ?\d\d?\. ?\d\d?\.?( .*)?|\d{4}[- ]?Q[1-4]"
    r"|\d\d?([-/.])\d\d?\4\d\d(\d\d)?( .*)?|(\d\d?[- ])?[A-Z][a-z]{2,8}[- ](\d\d?, )?\d{4}"
)
_DATE_NAME = re.compile(r"\b((?<!to[ -])date|datum|날짜|일자)\b", re.IGNORECASE)
_FULL_WIDTH = {chr(code + 0xFEE0): chr(code) for code in range(33, 127)}
_PLAIN = str.maketrans({"−": "-", "\xa0": " ", "\u202f": " ", "'": " ", "’": " "} | _FULL_WIDTH)
_NEGATIVE = re.compile(r"^\(([\d., ]+)\)$|^([\d., ]+)-$")  # as accountants write them


def _number_pattern(mark: str) -> re.Pattern[str]:
    point, group = (r"\.", "[, ]") if mark == "." else (",", "[. ]")
    whole = rf"([1-9]\d{{0,2}}({group}\d{{3}})+|\d+)"
    return re.compile(rf"[-+]?({whole}({point}\d*)?|{point}\d+)([eE][-+]?\d+)?", re.ASCII)


_NUMBER = {mark: _number_pattern(mark) for mark in ".,"}
_AFFIXED = re.compile(r"([$€£¥₩]?) ?([-+−]?[\d.,]*\d) ?([%€₩°]|°?[A-Za-zµ][A-Za-z/²³]*|)")


def to_number(cell: Any, mark: str) -> float:
    """The cell's finite number, or NaN."""
    if isinstance(cell, str):
        text = cell if cell.isascii() and "'" not in cell else cell.translate(_PLAIN)
        if text.endswith((")", "-")):
            text = _NEGATIVE.sub(r"-\1\2", text)
        if not _NUMBER[mark].fullmatch(text):
            return np.nan
        cell = float(
            text.replace(" ", "").replace("," if mark == "." else ".", "").replace(",", ".")
        )
    return float(cell) if isinstance(cell, int | float) and abs(cell) < np.inf else np.nan


def as_text(cell: Any) -> str:
    """One spelling for texts that look alike: composed letters and single spaces."""
    return " ".join(unicodedata.normalize("NFC", str(cell)).split())


def _is_date(cell: Any) -> bool:
    return isinstance(cell, datetime.date) or bool(isinstance(cell, str) and _DATE.fullmatch(cell))


def is_value(cell: Any) -> bool:
    """Whether the cell looks like data rather than a name."""
    return _is_date(cell) or not all(np.isnan(to_number(cell, mark)) for mark in ".,")


def decimal_mark(cells: pd.DataFrame) -> str:
    """The mark under which more cells are numbers. 1,234 alone could be either, and is refused."""
    texts = [c for c in cells.head(1000).to_numpy().ravel() if isinstance(c, str)]
    marked = [text for text in texts if "," in text or "." in text]
    reads = {m: {text for text in marked if not np.isnan(to_number(text, m))} for m in ".,"}
    only_point, only_comma = reads["."] - reads[","], reads[","] - reads["."]
    if only_point or only_comma:
        return "," if len(only_comma) > len(only_point) else "."
    doubtful = sorted(text for text in reads[","] if "," in text)
    if doubtful:
        raise ValueError(
            f"{doubtful[0]!r} could hold a decimal comma or a thousands separator, and no other "
            "cell says which. Set `decimal` to ',' or '.'."
        )
    return "."


def typed(cells: pd.Series, mark: str, notes: list[str]) -> pd.Series:
    """Numbers if most cells that say anything are numbers; likewise dates; otherwise text."""
    words = cells.map(lambda cell: str(cell).lower())
    said = cells[~words.isin(NO_NUMBER)]
    numbers = cells.map(lambda cell: to_number(cell, mark)).astype(float)
    odd = said[numbers[said.index].isna()]
    if len(odd) and (bare := _without_unit(said, mark, notes)) is not None:
        numbers, odd = bare.reindex(cells.index), odd[:0]
    if (slip := odd[odd.map(is_value) & ~odd.map(_is_date)]).size:
        raise ValueError(
            f"Column {cells.name!r}, row {slip.index[0]}: {slip.iloc[0]!r} does not use the "
            f"decimal mark {mark!r} of the other numbers. Make them agree."
        )
    limits = odd.map(lambda cell: bool(re.match(r"[<>≤≥]=? ?[-+]?[\d.,]", str(cell)))).sum()
    if _DATE_NAME.search(str(cells.name)) and numbers[said.index].between(2e4, 8e4).mean() == 1:
        notes.append(f"Column {cells.name!r}: its numbers were read as a spreadsheet's dates.")
        result = pd.to_datetime(numbers, unit="D", origin="1899-12-30").dt.round("s")
    elif len(odd) - limits <= len(said) / 2 and (len(odd) < len(said) or said.empty):
        result = numbers
    elif said.map(_is_date).mean() > 0.5:
        result = _dates(said[said.map(_is_date)], notes).reindex(cells.index)
    else:
        result = cells.map(as_text).where(~words.isin(MISSING))
    lost = cells[result.isna() & (cells != "")]
    if len(lost):
        examples = ", ".join(f"{cell!r} in row {row}" for row, cell in lost.head(5).items())
        notes.append(f"Column {cells.name!r}: {len(lost)} taken as missing ({examples}).")
    return result


def _without_unit(said: pd.Series, mark: str, notes: list[str]) -> pd.Series | None:
    """The numbers, if every cell carries the same unit, as in 12%, $3.50 or 20 °C."""
    matches = [_AFFIXED.fullmatch(str(cell)) for cell in said]
    units = {match[1] + match[3] if match else "" for match in matches}
    if len(units) != 1 or not (unit := units.pop()):
        return None
    notes.append(f"Column {said.name!r}: the unit {unit!r} was removed from each number.")
    digits = [match[2] for match in matches if match]
    return pd.Series([to_number(text, mark) for text in digits], said.index, dtype=float)


def _dates(cells: pd.Series, notes: list[str]) -> pd.Series:
    """Day first or month first: whichever reads more cells, or failing that steps more evenly."""
    texts = cells.map(str).str.replace(r"[- ]Q", "Q", regex=True)
    short = texts.str.match(r"\d\d?[-/.]\d")
    readings = [
        pd.to_datetime(
            texts, format="mixed", dayfirst=first, errors="coerce", utc=True
        ).dt.tz_localize(None)
        for first in ([False, True] if short.all() else [False])
    ]
    if not short.all():
        return readings[0]
    a, b = (texts.str.extract(r"(\d+)\D(\d+)").astype(int).max() > 12).tolist()
    evenness = [
        dates.sort_values().diff().std() / (dates.max() - dates.min() + pd.Timedelta(1))
        for dates in readings
    ]
    day_first = (
        a if a != b else bool(texts.str.contains(r"^\d+\.").all() or evenness[1] < evenness[0])
    )
    if a == b:
        notes.append(
            f"Column {cells.name!r}: dates were read {'day' if day_first else 'month'} first."
        )
    return readings[day_first]
