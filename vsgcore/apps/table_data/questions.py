"""Cells that only the user can explain. Each question shows its answers, ready to copy."""

import pandas as pd
from pandas.api.types import is_numeric_dtype

from vsgcore.apps.errors import quoted
from vsgcore.apps.reading.cells import as_text
from vsgcore.apps.reading.columns import unit_in_name
from vsgcore.apps.reading.replacements import ABOVE, BLANK, replace_option
from vsgcore.apps.reading.source import Format
from vsgcore.apps.reading.words import Meaning, has_many_blanks, meaning_of
from vsgcore.wording import format_rows, join_first_few


def check_result_words(column: pd.Series, form: Format) -> None:
    """A word that may mean a very good result or a very bad one is never guessed."""
    name = str(column.name)
    words = form.words_in(column)
    words = words[words.map(meaning_of) == Meaning.UNKNOWN]
    if words.empty:
        return
    answers = {"the run failed": "failed", "it has no result yet": "missing"}
    if column.count():
        answers["it was too low to measure"] = f"<{_as_cell(column.min(), name, form)}"
        answers["it was too high to measure"] = f">{_as_cell(column.max(), name, form)}"
    likewise = ", and likewise for the other words" if words.nunique() > 1 else ""
    raise ValueError(
        f"The result {_quote_words(name, words)}. Say what that means{likewise}:"
        f"{_list_answers(name, [words.iloc[0]], answers)}"
    )


def check_setting_words(column: pd.Series, form: Format) -> None:
    name = str(column.name)
    words = form.words_in(column)
    words = words[words.map(meaning_of) != Meaning.NO_VALUE]
    if words.empty:
        return
    option = replace_option(name, list(words.unique()), "NUMBER")
    raise ValueError(
        f"The setting {_quote_words(name, words)}, among numbers. Add {option} with the number "
        f"that was set, or --categories {quoted(name)} to take each value as a kind of its own."
    )


def check_blanks(column: pd.Series, form: Format, sentinels: pd.Series | None) -> None:
    """Many blanks are no accident, but a way to write "none" or "as above"."""
    if not has_many_blanks(column) or column.isna().all():
        return
    name = str(column.name)
    rows = column.index[column.isna()]
    written = dict(form.words_in(column))
    if sentinels is not None:
        written |= dict(sentinels.map(as_text))
    spellings = list(dict.fromkeys(written.get(row, "") for row in rows))

    answers = {"it is as in the row above": ABOVE}
    if is_numeric_dtype(column):
        answers["it is zero"] = "0"
        answers["it is unknown, and the median will do"] = _as_cell(column.median(), name, form)
    else:
        answers["it is a kind of its own"] = "none"
    raise ValueError(
        f"{name!r} has no value in {len(rows)} of {len(column)} rows ({join_first_few(rows)}). "
        f"Say what belongs there:{_list_answers(name, spellings, answers)}"
        f"\n  --ignore {quoted(name)}  to leave the column out"
    )


def check_groups(column: pd.Series) -> None:
    """Nothing can stand in for a row's group, so even one blank is a question."""
    rows = column.index[column.isna()]
    if len(rows):
        raise ValueError(
            f"{column.name!r} is empty in {format_rows(rows)}. Fill it in or, if it is as "
            f"in the row above, add {replace_option(str(column.name), [BLANK], ABOVE)}."
        )


def _as_cell(value: float, name: str, form: Format) -> str:
    """A number as the column's own cells have it."""
    unit = "" if form.unit == unit_in_name(name) else form.unit
    return f"{value:.12g} {unit}".strip()


def _quote_words(name: str, words: pd.Series) -> str:
    spellings = join_first_few([repr(word) for word in words.unique()])
    return f"{name!r} has {spellings} in {format_rows(words.index)}"


def _list_answers(name: str, cells: list[str], answers: dict[str, str]) -> str:
    """A line for each case, with the option that says so."""
    lines = [f"\n  {replace_option(name, cells, new)}  if {case}" for case, new in answers.items()]
    return "".join(lines)
