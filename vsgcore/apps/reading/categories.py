"""A column of text, with one spelling for each level."""

import re
from collections import Counter
from collections.abc import Sequence

import pandas as pd

from vsgcore.apps.reading.cells import MISSING, as_text, folded, quote_cells
from vsgcore.apps.reading.source import ColumnType, Format, Log, TypedColumn

# Conventions, not tuned: a category has few levels, and most of them come more than once.
MAX_LEVELS = 20
MAX_LEVELS_PER_ROW = 0.6

_WORD = re.compile(r"[^\W\dA-Z]{3}")  # three small letters in a row: no chemical symbol has them


def is_category_like(values: pd.Series) -> bool:
    return values.nunique() <= min(MAX_LEVELS, MAX_LEVELS_PER_ROW * len(values))


def read_categories(cells: pd.Series, known: Sequence[str] = ()) -> TypedColumn:
    """Spellings of one word become the known one, or else the commonest."""
    texts = cells.map(as_text)
    is_missing = texts.str.lower().isin(MISSING)
    words = texts[is_missing & (texts != "")]
    texts = texts[~is_missing]

    log = Log()
    spellings = _choose_spellings(texts, known, log)
    levels = texts.map(spellings)
    respelled = texts[levels != texts]
    if len(respelled):
        log.note(f"Column {cells.name!r}: matched to another spelling: {quote_cells(respelled)}.")
    form = Format(
        ColumnType.TEXT,
        levels=tuple(dict.fromkeys(spellings.values())),
        words=tuple(words.items()),
        notes=tuple(log.notes),
        alerts=tuple(log.alerts),
    )
    return TypedColumn(levels.astype("str"), form)


def _choose_spellings(texts: pd.Series, known: Sequence[str], log: Log) -> dict[str, str]:
    """The level of each text. `Epoxy` and `epoxy` are one, but `Co` and `CO` are two."""
    counts = Counter(texts)
    usual_spellings: dict[str, str] = {}
    for text in [*known, *(text for text, _ in counts.most_common())]:
        usual_spellings.setdefault(folded(text), text)

    spellings = {text: text for text in known}
    for text in counts:
        if text in known:
            continue
        usual = usual_spellings[folded(text)]
        differs_in_spacing = text.replace(" ", "") == usual.replace(" ", "")
        is_word = _WORD.search(f"{text} {usual}")
        is_typo = usual in known or (counts[text] == 1 and counts[usual] > 1)
        if differs_in_spacing or is_word or is_typo:
            spellings[text] = usual
        else:
            spellings[text] = text
            log.alert(f"Column {texts.name!r}: {usual!r} and {text!r} are two levels.")
    return spellings
