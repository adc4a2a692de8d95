"""Cells that only the user can explain. Each question shows its answers, ready to copy."""

import pandas as pd
from pandas.api.types import is_numeric_dtype

from vsgcore.apps.errors import quoted
from vsgcore.apps.reading.cells import as_text
from vsgcore.apps.reading.kinds import Format, unit_in_name
from vsgcore.apps.reading.replacements import ABOVE, flag_for
from vsgcore.apps.reading.words import Meaning, meaning_of
from vsgcore.wording import format_rows, join_first_few

FEW_BLANKS = 0.1  # the share of a setting's cells that may be filled in. A convention


def words_in(column: pd.Series, form: Format | None) -> pd.Series:
    """By row, what the file has where this column has no value. A blank is left out."""
    words = pd.Series(dict(form.words if form else ()), dtype=object)
    return words[words.index.isin(column.index[column.isna()])]


def _as_cell(value: float, name: str, form: Format | None) -> str:
    """A number as the column's own cells have it."""
    unit = form.unit if form and form.unit != unit_in_name(name) else ""
    return f"{value:.12g} {unit}".strip()


def _cells(name: str, words: pd.Series) -> str:
    spellings = join_first_few([repr(word) for word in words.unique()])
    return f"{name!r} has {spellings} in {format_rows(words.index)}"


def _choices(name: str, cells: list[str], answers: dict[str, str]) -> str:
    """A line for each case, with the option that says so."""
    return "".join(f"\n  {flag_for(name, cells, new)}  if {case}" for case, new in answers.items())


def check_result_words(column: pd.Series, form: Format | None) -> None:
    """A word that may mean a very good result or a very bad one is never guessed."""
    name = str(column.name)
    words = words_in(column, form)
    words = words[words.map(meaning_of) == Meaning.UNKNOWN]
    if words.empty:
        return
    answers = {"the run failed": "failed", "it has no result yet": "missing"}
    if column.count():
        answers["it was too low to measure"] = f"<{_as_cell(column.min(), name, form)}"
        answers["it was too high to measure"] = f">{_as_cell(column.max(), name, form)}"
    first = [words.iloc[0]]
    each = ", and likewise for the other words" if words.nunique() > 1 else ""
    raise ValueError(
        f"The result {_cells(name, words)}. Say what that means{each}:"
        f"{_choices(name, first, answers)}"
    )


def check_setting_words(column: pd.Series, form: Format | None) -> None:
    name = str(column.name)
    words = words_in(column, form)
    words = words[words.map(meaning_of) != Meaning.NO_VALUE]
    if len(words):
        flag = flag_for(name, list(words.unique()), "NUMBER")
        raise ValueError(
            f"The setting {_cells(name, words)}, among numbers. Add {flag} with the number that "
            f"was set, or --categories {quoted(name)} to take each value as a kind of its own."
        )


def has_many_blanks(column: pd.Series) -> bool:
    return column.isna().sum() > max(1, FEW_BLANKS * len(column))


def check_blanks(column: pd.Series, form: Format | None, sentinels: pd.Series | None) -> None:
    """Many blanks are no accident, but a way to write "none" or "as above"."""
    if not has_many_blanks(column) or column.isna().all():
        return
    name = str(column.name)
    rows = column.index[column.isna()]
    written = dict(words_in(column, form))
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
        f"Say what belongs there:{_choices(name, spellings, answers)}"
        f"\n  --ignore {quoted(name)}  to leave the column out"
    )
