"""What a single cell can be: a number with its unit, a date, a time of day, or text."""

import datetime
import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import pandas as pd

Cell = str | float | datetime.date | datetime.time | datetime.timedelta

# Words for "no value". In a column of text only the first group is: NA may be a region.
MISSING = {"", "n/a", "#n/a", "nan", "null"}
NO_NUMBER = MISSING | {"na", "n.a.", "inf", "missing", "pending", "tbd", "--", *"-–—?."}
UNSAVED = "(a formula without a saved value)"
# So many cells decide a long column's type and decimal mark, for speed. All must then agree.
N_SAMPLED = 2000
N_QUOTED = 5  # cells that a message quotes

# Typographic signs and spaces, Swiss thousands (1'234), and East Asian full-width characters.
_FULL_WIDTH = {chr(code + 0xFEE0): chr(code) for code in range(33, 127)}
_TO_ASCII = str.maketrans({"−": "-", "\xa0": " ", "\u202f": " ", "'": " ", "’": " "} | _FULL_WIDTH)
# Most cells. Three decimals are left out, since 1.234 could be a whole number.
_PLAIN_NUMBER = re.compile(r"-?\d{1,15}(?:\.(?P<decimals>\d\d?|\d{4,}))?", re.ASCII)
_NUMBER = re.compile(
    r"(?P<bound>[<>≤≥]=? ?)?"
    r"(?P<sign>[-+])?"
    r"(?P<currency>[$€£¥₩] ?)?"
    r"(?P<late_sign>-)?"  # $-4
    r"(?P<digits>(?:\d[\d,. ]*|[,.])?\d[,.]?)"
    r"(?:[eE](?P<exponent>[-+]?\d{1,3}))?"
    r"(?P<unit> ?(?:[%‰°℃$€£¥₩]|[^\W\d_])[^\s\d]*\d?)?"  # it may end in a digit, as m2 does
)
_SIDES = {"<": -1, "≤": -1, ">": 1, "≥": 1}
# For each decimal mark: digits in groups of three or in none, and then any decimals.
_DIGITS = {
    ".": re.compile(r"([1-9]\d{0,2}([, ]\d{3})+|\d*)(\.\d*)?"),
    ",": re.compile(r"([1-9]\d{0,2}([. ]\d{3})+|\d*)(,\d*)?"),
}

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DAY_FORMS = [
    r"\d{1,4}[-/.년] ?\d\d?[-/.월] ?\d{1,4}[.일]?",  # 2024-01-31, 31.01.24
    r"\d{4}[-/년] ?\d\d?월?",  # 2024-01
    r"\d\d?[-/]\d{4}",  # 01/2024
    r"\d{4}[- ]?q[1-4]",  # 2024 Q1
    r"q[1-4][- /]\d{4}",  # Q1 2024
    rf"(\d{{1,4}}[-/. ]+)?{_MONTH}\.?([-/. ,]+\d{{1,4}}){{1,2}}",  # 31 Jan 2024, Jan-24
    rf"\d{{2,4}}[-/ ]{_MONTH}",  # 2024-Jan
]
_TIME = r"\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?"
_ZONE = r"z|utc|[-+]\d\d:?(\d\d)?"
_DATE = re.compile(
    rf"(?P<day>{'|'.join(_DAY_FORMS)})(?:[ t,]+(?P<time>{_TIME}) ?({_ZONE})?)?", re.IGNORECASE
)
CLOCK = re.compile(
    r"(?P<hours>\d+):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d(?:\.\d+)?))?"
    r"(?: ?(?P<half>[ap])m)?",
    re.IGNORECASE,
)


class Percent(float):
    """A workbook's number, as its percent format shows it."""


class Number(NamedTuple):
    values: dict[str, float]  # under each decimal mark that can read it
    decimals: dict[str, int]  # digits after that mark
    unit: str = ""
    side: int = 0  # of a bound, where the value lies: -1 for <0.5, and 1 for >0.5
    may_be_label: bool = False  # as 316L may: its letters touch its digits


@lru_cache(maxsize=2**12, typed=True)  # each stage of reading asks again
def as_number(cell: object) -> Number | None:
    if isinstance(cell, str):
        return _parse_plain_number(cell) or _parse_number(cell)
    if not isinstance(cell, int | float) or not math.isfinite(cell):
        return None
    _, _, decimals = f"{cell:.9f}".rstrip("0").partition(".")
    unit = "%" if isinstance(cell, Percent) else ""
    return Number(dict.fromkeys(".,", float(cell)), dict.fromkeys(".,", len(decimals)), unit)


def _parse_plain_number(text: str) -> Number | None:
    """A shortcut, for speed."""
    match = _PLAIN_NUMBER.fullmatch(text)
    if not match:
        return None
    value = float(text)
    if match["decimals"]:
        return Number({".": value}, {".": len(match["decimals"])})
    return Number({".": value, ",": value}, {".": 0, ",": 0})


def _parse_number(cell: str) -> Number | None:
    text = cell.translate(_TO_ASCII).strip()
    is_bracketed = text.startswith("(") and text.endswith(")")  # as accountants write a loss
    parts = _NUMBER.fullmatch(text[1:-1] if is_bracketed else text)
    if not parts or is_date(cell):
        return None
    sign = "-" if is_bracketed or "-" in (parts["sign"], parts["late_sign"]) else ""
    exponent = int(parts["exponent"] or 0)

    values = {}
    decimals = {}
    for mark, pattern in _DIGITS.items():
        if pattern.fullmatch(parts["digits"]):
            grouped, _, fraction = parts["digits"].partition(mark)
            whole = re.sub("[., ]", "", grouped)
            values[mark] = float(f"{sign}{whole}.{fraction}e{exponent}")
            decimals[mark] = len(fraction) - exponent
    if not values or not all(map(math.isfinite, values.values())):
        return None

    suffix = parts["unit"] or ""
    unit = (parts["currency"] or "").strip() + suffix.strip()
    side = _SIDES[parts["bound"][0]] if parts["bound"] else 0
    return Number(values, decimals, unit, side, may_be_label=suffix[:1].isalpha())


def split_date(text: str) -> tuple[str, str]:
    """The day and the time of day in this text, or blanks. A time zone is left out."""
    match = _DATE.fullmatch(text)
    return (match["day"], match["time"] or "") if match else ("", "")


def is_date(cell: object) -> bool:
    if isinstance(cell, str):
        return bool(_DATE.fullmatch(cell))
    return isinstance(cell, datetime.date)


def is_clock(cell: object) -> bool:
    if isinstance(cell, str):
        return bool(CLOCK.fullmatch(cell))
    return isinstance(cell, datetime.time | datetime.timedelta)


def is_value(cell: object) -> bool:
    """Whether the cell looks like data rather than a name."""
    if isinstance(cell, str) and _PLAIN_NUMBER.fullmatch(cell):  # for speed
        return True
    return cell == UNSAVED or as_number(cell) is not None or is_date(cell) or is_clock(cell)


def is_word(cell: object) -> bool:
    """Whether it is text that says something."""
    return not is_value(cell) and str(cell).lower() not in NO_NUMBER


def as_text(cell: object) -> str:
    """One spelling for texts that look alike: composed letters and single spaces."""
    text = f"{cell:.15g}" if isinstance(cell, float) else str(cell)
    text = unicodedata.normalize("NFC", text).translate(str.maketrans("（）［］", "()[]"))
    return " ".join(text.split())


def folded(text: str) -> str:
    """What two names or levels share if they differ only in letter case and spacing."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def quote_cell(cells: pd.Series, row: int) -> str:
    """For a message: '2 kg' in row 3."""
    percent = "%" if isinstance(cells[row], Percent) else ""
    return f"{as_text(cells[row]) + percent!r} in row {row}"


def quote_cells(cells: pd.Series) -> str:
    quoted = ", ".join(quote_cell(cells, row) for row in cells.index[:N_QUOTED])
    return f"{quoted} and {len(cells) - N_QUOTED} more" if len(cells) > N_QUOTED else quoted
