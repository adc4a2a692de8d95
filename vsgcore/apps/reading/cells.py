"""What a single cell can be: a number with its unit, a word for no value, or text."""

import datetime
import re
import unicodedata
from functools import lru_cache
from typing import Any, NamedTuple

# Words for "no value". In a column of text only the first group is: NA may be a region.
MISSING = {"", "n/a", "#n/a", "nan", "null"}
NO_NUMBER = MISSING | {"na", "n.a.", "inf", "missing", "pending", "tbd", "--", *"-–—?."}
SAMPLED = 2000  # cells that settle a long column's kind and mark; all must then agree
UNSAVED = "(a formula without a saved value)"

_FULL_WIDTH = {chr(code + 0xFEE0): chr(code) for code in range(33, 127)}
_PLAIN = str.maketrans({"−": "-", "\xa0": " ", "\u202f": " ", "'": " ", "’": " "} | _FULL_WIDTH)
_NUMBER = re.compile(
    r"(?P<limit>[<>≤≥]=? ?)?(?P<sign>[-+])?(?P<before>[$€£¥₩] ?)?(?P<inner>-)?"
    r"(?P<digits>(?:\d[\d,. ]*|[,.])?\d[,.]?)(?P<power>[eE][-+]?\d{1,3})?"
    r"(?P<after> ?(?:[%‰°℃$€£¥₩]|[^\W\d_])[^\s\d]*\d?)?"
)
_SIDES = {"<": -1, "≤": -1, ">": 1, "≥": 1}
_DIGITS = {
    ".": re.compile(r"([1-9]\d{0,2}([, ]\d{3})+|\d*)(\.\d*)?"),
    ",": re.compile(r"([1-9]\d{0,2}([. ]\d{3})+|\d*)(,\d*)?"),
}
_USUAL = re.compile(r"-?\d{1,15}(?:\.(\d\d?|\d{4,}))?", re.ASCII)  # most cells; they leave no doubt
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = re.compile(
    r"(\d{1,4}[-/.년] ?\d\d?[-/.월] ?\d{1,4}[.일]?|\d{4}[-/년] ?\d\d?월?|\d\d?[-/]\d{4}"
    r"|\d{4}[- ]?q[1-4]|q[1-4][- /]\d{4}"
    rf"|(\d{{1,4}}[-/. ]+)?({_MONTHS})[a-z]*\.?([-/. ,]+\d{{1,4}}){{1,2}}"
    rf"|\d{{2,4}}[-/ ]({_MONTHS})[a-z]*)"
    r"(?:[ t,]+(?P<time>\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?) ?(z|utc|[-+]\d\d:?(\d\d)?)?)?",
    re.IGNORECASE,
)
CLOCK = re.compile(r"(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?: ?([ap])m)?", re.IGNORECASE)


class Percent(float):
    """A workbook's number, as its percent format shows it."""


class Number(NamedTuple):
    values: dict[str, float]  # under each decimal mark that can read it
    decimals: dict[str, int]  # digits after that mark
    unit: str = ""
    side: int = 0  # of a bound, where the value lies: -1 for <0.5, and 1 for >0.5
    may_be_label: bool = False  # as 316L may: its letters touch its digits


@lru_cache(maxsize=2**12, typed=True)
def as_number(cell: Any) -> Number | None:
    if not isinstance(cell, str):
        if not (isinstance(cell, int | float) and abs(cell) < float("inf")):
            return None
        places = len(f"{cell:.9f}".rstrip("0").partition(".")[2])
        unit = "%" if isinstance(cell, Percent) else ""
        return Number(dict.fromkeys(".,", float(cell)), dict.fromkeys(".,", places), unit)
    if usual := _USUAL.fullmatch(cell):
        value = float(cell)
        if usual[1]:
            return Number({".": value}, {".": len(usual[1])})
        return Number({".": value, ",": value}, {".": 0, ",": 0})
    text = cell.translate(_PLAIN).strip()
    bracketed = text.startswith("(") and text.endswith(")")  # as accountants write a loss
    if not (parts := _NUMBER.fullmatch(text[1:-1] if bracketed else text)) or is_date(cell):
        return None
    is_negative = bracketed or "-" in (parts["sign"], parts["inner"])
    values, decimals, digits = {}, {}, parts["digits"]
    for mark, pattern in _DIGITS.items():
        if pattern.fullmatch(digits):
            whole, _, fraction = digits.partition(mark)
            value = float(f"{re.sub('[., ]', '', whole)}.{fraction}{parts['power'] or ''}")
            values[mark] = -value if is_negative else value
            decimals[mark] = len(fraction) - int((parts["power"] or "e0")[1:])
    if not values or float("inf") in map(abs, values.values()):
        return None
    after = parts["after"] or ""
    unit = (parts["before"] or "").strip() + after.strip()
    side = _SIDES[parts["limit"][0]] if parts["limit"] else 0
    return Number(values, decimals, unit, side, after[:1].isalpha())


def date_parts(text: str) -> tuple[str, str] | None:
    """The date and the time of day in this text. A time zone is dropped: it moves no date."""
    match = _DATE.fullmatch(text)
    return (match[1], match["time"] or "") if match else None


def is_date(cell: Any) -> bool:
    return isinstance(cell, datetime.date) or bool(isinstance(cell, str) and date_parts(cell))


def is_clock(cell: Any) -> bool:
    if isinstance(cell, str):
        return bool(CLOCK.fullmatch(cell))
    return isinstance(cell, datetime.time | datetime.timedelta)


def is_value(cell: Any) -> bool:
    """Whether the cell looks like data rather than a name."""
    if isinstance(cell, str) and _USUAL.fullmatch(cell):
        return True
    return cell == UNSAVED or as_number(cell) is not None or is_date(cell) or is_clock(cell)


def is_word(cell: Any) -> bool:
    """Whether it is text that says something."""
    return not is_value(cell) and str(cell).lower() not in NO_NUMBER


def as_text(cell: Any) -> str:
    """One spelling for texts that look alike: composed letters and single spaces."""
    text = f"{cell:.15g}" if isinstance(cell, float) else str(cell)
    text = unicodedata.normalize("NFC", text).translate(str.maketrans("（）［］", "()[]"))
    return " ".join(text.split())


def folded(text: str) -> str:
    """What two names or levels share if they differ only in letter case and spacing."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())
