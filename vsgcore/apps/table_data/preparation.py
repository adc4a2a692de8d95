"""The steps from a typed table to a `TableData`."""

from collections.abc import Sequence

import pandas as pd

from vsgcore.apps.reading.columns import by_file_row, numbers_in
from vsgcore.apps.reading.frames import with_numbers
from vsgcore.apps.reading.source import Format, Source
from vsgcore.apps.reading.words import drop_missing
from vsgcore.apps.roles import RESULT, SETTING, Declared, Role, roles_of
from vsgcore.apps.table_data.data import TableData
from vsgcore.apps.table_data.inputs import as_levels
from vsgcore.apps.table_data.sentinels import sentinels_in
from vsgcore.wording import format_rows


def prepare(table: pd.DataFrame, declared: Declared, keep: Sequence[int] = ()) -> TableData:
    """To predict the first of the declared results from the settings and any blocks."""
    table = with_numbers(table, declared.results[:1], declared.labels)
    data = assign_roles(table, declared._replace(is_analysis=True), keep)
    data.check_words([data.target])
    data = data.with_target(data.target)  # which checks that enough rows have one
    if data.table[data.target].nunique() == 1:
        raise ValueError(f"{data.target!r} is the same in every row: there is nothing to predict.")
    names = [name for name, role in data.roles.items() if role.kind is SETTING or role.is_block]
    return data.with_inputs(data.table[names], [*declared.categories, *data.blocks])


def assign_roles(table: pd.DataFrame, declared: Declared, keep: Sequence[int] = ()) -> TableData:
    """It has no inputs yet. The target is the first result that the user named, or that it has."""
    source = Source.of(table)
    table = by_file_row(table)
    if absent := [row for row in keep if row not in table.index]:
        raise ValueError(f"Cannot keep {format_rows(absent)}: the table has no such row.")
    for name in table.select_dtypes("timedelta"):
        table[name] = numbers_in(table, name)
        source.note(f"Column {name!r} holds times, taken as hours.")
    for name in [*declared.categories, *declared.groups]:
        table[name] = _with_words_as_levels(table[name], source.format_of(name))

    roles = roles_of(table, declared)
    in_order_of_mention = [*declared.goals, *declared.aims, *declared.results, *table]
    target = next(name for name in in_order_of_mention if roles[name].kind is RESULT)
    groups = next((name for name in [*declared.groups, *table] if roles[name].is_group), "")

    sentinels = _find_sentinels(table.drop(list(keep)), roles, declared)
    for name, codes in sentinels.items():
        table[name] = table[name].drop(codes.index)  # which leaves blanks
    return TableData(table, source, roles, target, groups, keep, sentinels=sentinels)


def _with_words_as_levels(column: pd.Series, form: Format) -> pd.Series:
    """Among labels such as 1, 2 and X, a word is one more."""
    words = drop_missing(form.words_in(column))
    if words.empty:
        return column
    return as_levels(column).where(column.notna(), words)


def _find_sentinels(
    table: pd.DataFrame, roles: dict[str, Role], declared: Declared
) -> dict[str, pd.Series]:
    """For each setting or result that has any: its codes for "no value", by row."""
    sentinels = {}
    for name, column in table.select_dtypes("number").items():
        if roles[name].kind in (SETTING, RESULT) and name not in declared.categories:
            codes = sentinels_in(column)
            if len(codes):
                sentinels[name] = codes
    return sentinels
