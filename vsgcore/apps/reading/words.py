"""What a word means where a number should stand. Every command takes its answer from here.

The lists hold only words with one meaning. `ND` is in none: it is "not detected" in one laboratory,
and "not determined" in the next.
"""

import re
from enum import Enum, auto

import pandas as pd

from vsgcore.apps.reading.cells import NO_NUMBER

FEW_BLANKS = 0.1  # the share of a column that may be blank by accident. A convention


class Meaning(Enum):
    NO_VALUE = auto()  # not measured, or not yet
    BELOW_DETECTION = auto()
    FAILED = auto()
    UNKNOWN = auto()  # the user must say


_NO_VALUE = re.compile(
    r"#(div/0!|[a-z]+[!?]|#+)"  # a spreadsheet's error
    r"|not (yet )?(measured|tested|run|done|determined|analy[sz]ed|available|recorded)( yet)?"
    r"|not yet|no data|unknown|(sample )?lost|planned|to ?do|tba|queued"
    r"|(still )?running|in progress|ongoing|under ?way|(a?waiting|pending)( .*)?"
    r"|nicht gemessen|läuft|ausstehend|offen|미측정|진행 ?중|대기|예정"
)
_BELOW_DETECTION = re.compile(
    r"(not|none) detect(ed|able)|undetect(ed|able)|bdl|blq|bql"
    r"|(below|<) ?(the )?(lod|l?loq|m?dl|detection( limit)?|limit of detection)"
    r"|nicht nachweisbar|불검출|미검출"
)
_FAILED = re.compile(
    r"\b(fail(s|ed|ure)?|abort(ed)?|gel(l?ed)?|burn(t|ed)|charred|crack(s|ed)?|broken?|exploded"
    r"|clogged|jammed|foamed|melted|decomposed|collapsed|crashed|leaked|precipitated|delaminated"
    r"|fehlgeschlagen|abgebrochen|geliert|실패)\b"
)
# "No failure" and "crack-free" are good results.
_NEGATION = re.compile(r"\b(no|not|never|without|zero|free|nicht)\b|n't")


def meaning_of(cell: object) -> Meaning:
    text = " ".join(str(cell).lower().split())
    if text in NO_NUMBER or _NO_VALUE.fullmatch(text):
        return Meaning.NO_VALUE
    if _BELOW_DETECTION.fullmatch(text):
        return Meaning.BELOW_DETECTION
    if _FAILED.search(text) and not _NEGATION.search(text):
        return Meaning.FAILED
    return Meaning.UNKNOWN


def has_no_value(cell: object) -> bool:
    return isinstance(cell, str) and meaning_of(cell) is Meaning.NO_VALUE


def drop_missing(cells: pd.Series) -> pd.Series:
    """Without the blanks, and the words that say as much."""
    missing = [cell for cell in set(cells) if has_no_value(cell)]
    return cells[~cells.isin(missing)]


def has_many_blanks(column: pd.Series) -> bool:
    """Whether they are too many for an accident. One never is."""
    return column.isna().sum() > max(1, FEW_BLANKS * len(column))
