"""Each column gets the role that the user gave it, or else that of the first rule that applies.

The rules are the lists `SET_ASIDE` and `SET_OR_MEASURED`. docs/tables.md has a line for each, in
the same order. A rule that does not apply returns None.
"""

import re
from enum import Enum
from typing import NamedTuple

import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from vsgcore.apps.errors import quoted
from vsgcore.apps.reading.categories import MAX_LEVELS, is_category_like
from vsgcore.apps.reading.words import has_many_blanks
from vsgcore.apps.roles import labels, names
from vsgcore.apps.roles.dependence import is_somewhat_predicted
from vsgcore.apps.roles.layout import Layout, Position, find_layout
from vsgcore.apps.roles.role import CIRCUMSTANCE, RESULT, SETTING, UNUSED, Declared, Role
from vsgcore.wording import join_with_and

MIN_DISTINCT_NAMES = 0.8  # of a column of names. A convention, which allows for namesakes
FIRST_DESIGN = "first design"  # the reason for such a trial
# Our own columns, which come back when suggestions are pasted in.
_PASTED = re.compile(r"predicted .*|.* (low|high) \(90%\)|chance|reason|caution|column \d+")


class Question(Enum):
    """What a rule returns if only the user can tell."""

    SET_OR_MEASURED = (
        "Cannot tell whether you set {names} before a trial, or measure afterwards. "
        "Name each in --settings or in --results, as in --results {option}."
    )
    LABELS_OR_AMOUNTS = (
        "Cannot tell whether the numbers in {names} are labels or amounts. Add --groups {option} "
        "for a batch or a subject, --categories {option} for kinds that you choose among, or "
        "--settings {option} for an amount."
    )


def roles_of(table: pd.DataFrame, declared: Declared) -> dict[str, Role]:
    """Each column's role. The table may have no rows yet."""
    for name in [*declared.settings, *declared.groups]:
        if name in declared.results:
            raise ValueError(f"{name!r} is a result, so it can have no other role.")
    declared = _with_default_aim(table, declared)
    set_aside = _set_aside(table, declared)
    set_or_measured = _set_or_measured(table.drop(columns=list(set_aside)), declared)
    roles = set_aside | set_or_measured
    return {name: roles[name] for name in table}


def pasted_columns(table: pd.DataFrame) -> list[str]:
    """They begin below the user's own rows, or with a first design."""
    ours = [name for name in table if _PASTED.fullmatch(name)]
    return [name for name in ours if set(table[name].head(1).dropna()) <= {FIRST_DESIGN}]


# Columns that are neither set nor measured. These rules see only columns that nobody named.


def added_by_a_program(name: str, table: pd.DataFrame) -> Role | None:
    if name in pasted_columns(table):
        return Role(UNUSED, "it came with pasted trials")
    if names.is_point_type(name):
        return Role(UNUSED, "it describes the design")
    return None


def empty(name: str, table: pd.DataFrame) -> Role | None:
    if len(table) > 0 and table[name].isna().all():
        return Role(UNUSED, "it is empty")
    return None


def date(name: str, table: pd.DataFrame) -> Role | None:
    will_be_dates = len(table) == 0 and names.is_date(name)
    if will_be_dates or is_datetime64_any_dtype(table[name]):
        return Role(CIRCUMSTANCE, "it is a date", is_order=True)
    return None


def block(name: str, table: pd.DataFrame) -> Role | None:
    values = table[name]
    if names.is_block(name) and (values.empty or not values.is_unique):
        return Role(CIRCUMSTANCE, "it is a block", is_block=True)
    if not labels.are_unit_labels(values):
        return None
    # A `test` may be a kind of test, and a `batch` of 100, 200 or 500 its size.
    is_certain = names.is_experimental_unit(name) and labels.are_dense(values)
    role = Role(CIRCUMSTANCE, is_uncertain=not is_certain)
    if values.nunique() > MAX_LEVELS:  # a column for each level would swamp the settings
        return role._replace(why="it labels groups of rows", is_group=True)
    return role._replace(why="it is a block", is_block=True)


def row_number(name: str, table: pd.DataFrame) -> Role | None:
    values = table[name]
    is_the_only_setting = table.shape[1] == 2 and not names.is_label(name)
    if is_the_only_setting or not labels.are_row_numbers(values, is_first=name == table.columns[0]):
        return None
    is_plain_label = names.is_label(name) and (values.empty or labels.are_dense(values))
    is_certain = is_plain_label or names.is_identifier(name)
    is_order = not names.is_standard_order(name)
    return Role(CIRCUMSTANCE, "it numbers the rows", is_uncertain=not is_certain, is_order=is_order)


def free_text(name: str, table: pd.DataFrame) -> Role | None:
    values = table[name]
    if is_numeric_dtype(values) or is_category_like(values):
        return None
    # Names seldom repeat, and remarks leave gaps. What does neither may be a solvent, say.
    seldom_repeats = values.nunique() >= MIN_DISTINCT_NAMES * values.count()
    is_certain = seldom_repeats or has_many_blanks(values) or names.is_label(name)
    why = f"its {values.nunique()} values are too many for a category"
    return Role(UNUSED, why, is_uncertain=not is_certain)


SET_ASIDE = [added_by_a_program, empty, date, block, row_number, free_text]


# The other columns, apart from those that the user named as settings.


class Column(NamedTuple):
    name: str
    values: pd.Series
    position: Position
    is_next_to_results: bool  # the nearest column on its right that varies is a result


def known_result(column: Column, layout: Layout) -> Role | None:
    return Role(RESULT) if column.name in layout.known_results else None


def right_of_a_result(column: Column, layout: Layout) -> Role | None:
    if column.position is not Position.RIGHT_OF_A_RESULT:
        return None
    is_coded = labels.are_category_codes(column.values)
    is_category = is_coded or not is_numeric_dtype(column.values)
    if is_category and layout.declared.is_analysis and column.name in layout.table:
        if has_many_blanks(column.values):  # remarks, most often
            return Role(UNUSED, "it has too many blanks for a category")
        return Role(SETTING, is_category=is_coded)
    why = f"it stands right of {layout.known_results[0]}"
    if column.name in layout.declared.stated:
        return Role(RESULT, why)
    return Role(RESULT, why, is_uncertain=not layout.plainly_measured(column.name), is_unnamed=True)


def coded_category(column: Column, layout: Layout) -> Role | Question | None:
    if column.name in layout.declared.stated:
        return None
    if labels.are_category_codes(column.values):
        return Role(SETTING, is_category=True)
    is_the_only_setting = layout.table.shape[1] == 2
    if labels.may_be_labels(column.values) and not is_the_only_setting:
        return Question.LABELS_OR_AMOUNTS
    return None


def in_a_statement(column: Column, layout: Layout) -> Role | Question | None:
    """The only rule in which --goal and --limit differ: the flag must agree with the values."""
    declared = layout.declared
    if column.position is not Position.BETWEEN or column.name not in declared.stated:
        return None
    if column.name in declared.aims:
        return Role(RESULT) if column.is_next_to_results else Question.SET_OR_MEASURED
    if not column.is_next_to_results:
        return None
    # Limits on all of these describe a search space, in which trials gather and seem related.
    is_search_space = set(layout.table.loc[:, : column.name]) <= set(declared.limits)
    is_predicted = not is_search_space and is_somewhat_predicted(layout.table, column.name)
    if is_predicted != (column.name in declared.goals):
        return Question.SET_OR_MEASURED
    return Role(RESULT if is_predicted else SETTING)


def looks_measured(column: Column, layout: Layout) -> Question | None:
    is_between = column.position is Position.BETWEEN
    if column.name in layout.set_by_name_only or (
        is_between and column.name in layout.look_measured
    ):
        return Question.SET_OR_MEASURED
    return None


def any_other(column: Column, layout: Layout) -> Role:
    return Role(SETTING)


SET_OR_MEASURED = [
    known_result,
    right_of_a_result,
    coded_category,
    in_a_statement,
    looks_measured,
    any_other,
]


# Applying the rules.


def _with_default_aim(table: pd.DataFrame, declared: Declared) -> Declared:
    """With no target and no goal, the aim is to learn about the last column of numbers."""
    if declared.results or declared.aims or declared.goals:
        return declared
    others = table.drop(columns=[*pasted_columns(table), *declared.labels, *declared.settings])
    numbers = others.select_dtypes("number") if len(table) else others
    return declared._replace(aims=list(numbers)[-1:])


def _set_aside(table: pd.DataFrame, declared: Declared) -> dict[str, Role]:
    """The roles of the columns that are neither set nor measured."""
    roles = {}
    for name in table:
        if name in declared.groups:
            roles[name] = Role(CIRCUMSTANCE, "it groups the rows", is_group=True)
        elif name in declared.stated or name in declared.settings:
            continue
        elif name in declared.ignore:
            roles[name] = Role(UNUSED, "as asked")
        elif name not in declared.categories:
            answers = (rule(name, table) for rule in SET_ASIDE)
            if role := next(filter(None, answers), None):
                roles[name] = role
    return roles


def _set_or_measured(table: pd.DataFrame, declared: Declared) -> dict[str, Role]:
    layout = find_layout(table, declared)
    roles = {}
    questions: dict[Question, list[str]] = {question: [] for question in Question}
    is_next_to_results = False
    for name in reversed(table.columns):  # since a rule may ask whether the next one is a result
        column = Column(name, table[name], layout.positions[name], is_next_to_results)
        answer = _first_answer(column, layout)
        if isinstance(answer, Question):
            questions[answer].insert(0, name)
        else:
            roles[name] = answer
        if name in layout.table:
            is_next_to_results = name in roles and roles[name].kind is RESULT

    for question, columns in questions.items():
        if columns:
            listed = join_with_and(map(repr, columns))
            raise ValueError(question.value.format(names=listed, option=quoted(", ".join(columns))))
    return roles


def _first_answer(column: Column, layout: Layout) -> Role | Question:
    if column.name in layout.declared.named_settings:
        return Role(SETTING)
    answers = (rule(column, layout) for rule in SET_OR_MEASURED)
    return next(filter(None, answers))
