"""Which columns are set, which are measured, and which are neither.

Each column gets the role of the first rule that applies to it. The rules are the lists `SET_ASIDE`
and `SET_OR_MEASURED`, and docs/tables.md has a line for each, in the same order.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from vsgcore.apps import labels, names
from vsgcore.apps.dependence import follows, likely_results, looks_planned
from vsgcore.apps.errors import quoted
from vsgcore.apps.questions import has_many_blanks
from vsgcore.apps.reading.kinds import MAX_LEVELS, is_category_like
from vsgcore.wording import join_with_and

SETTING, RESULT, CIRCUMSTANCE, UNUSED = "setting", "result", "circumstance", "unused"
FIRST = "first design"  # the reason for such a trial
# Our own columns, which come back when suggestions are pasted in.
_PASTED = re.compile(r"predicted .*|.* (low|high) \(90%\)|chance|reason|caution|column \d+")


class Declared(NamedTuple):
    """The columns that the user named, by the role that was given."""

    results: Sequence[str] = ()
    settings: Sequence[str] = ()
    categories: Sequence[str] = ()
    ignore: Sequence[str] = ()
    groups: Sequence[str] = ()
    aims: Sequence[str] = ()  # to make high or low, or to learn about
    goals: Sequence[str] = ()  # in a statement under that flag
    limits: Sequence[str] = ()
    has_candidates: bool = False  # they must have every setting, so no result can pass for one
    is_analysis: bool = False  # the command is `analyze`, whose results are numbers

    @property
    def stated(self) -> set[str]:
        """The target, the results, and the columns of all statements."""
        return {*self.results, *self.aims, *self.goals, *self.limits}

    @property
    def chosen(self) -> set[str]:
        """Those named as settings."""
        return {*self.settings, *self.categories}


class Role(NamedTuple):
    kind: str
    why: str = ""
    is_guess: bool = False  # which the summary must mention
    is_order: bool = False  # in which the rows were run
    is_category: bool = False  # though it holds numbers


BLOCK = Role(CIRCUMSTANCE, "it is a block")
GROUP = Role(CIRCUMSTANCE, "it groups the rows")
LARGE_BLOCK = Role(CIRCUMSTANCE, "it labels groups of rows")  # treated as if named in --groups
# The questions, in place of a role. `why` is their text.
SET_OR_MEASURED_QUESTION = Role(
    "question",
    "Cannot tell whether you set {names} before a trial, or measure afterwards. "
    "Name each in --settings or in --results, as in --results {flag}.",
)
LABEL_QUESTION = Role(
    "question",
    "Cannot tell whether the numbers in {names} are labels or amounts. Add --groups {flag} for a "
    "batch or a subject, --categories {flag} for kinds that you choose among, or --settings {flag} "
    "for an amount.",
)


def pasted_columns(table: pd.DataFrame) -> list[str]:
    """They begin below the user's own rows, or with a first design."""
    ours = [name for name in table if _PASTED.fullmatch(name)]
    return [name for name in ours if set(table[name].head(1).dropna()) <= {FIRST}]


# Columns that are neither set nor measured. These rules see only columns that nobody named.


def pasted(name: str, table: pd.DataFrame) -> Role | None:
    if name in pasted_columns(table):
        return Role(UNUSED, "it came with pasted trials")
    return None


def empty(name: str, table: pd.DataFrame) -> Role | None:
    if len(table) and table[name].isna().all():
        return Role(UNUSED, "it is empty")
    return None


def point_type(name: str, table: pd.DataFrame) -> Role | None:
    if name.casefold() in names.DESIGN:
        return Role(CIRCUMSTANCE, "it describes the design")
    return None


def date(name: str, table: pd.DataFrame) -> Role | None:
    will_be_dates = len(table) == 0 and name.casefold() in names.DATE
    if will_be_dates or is_datetime64_any_dtype(table[name]):
        return Role(CIRCUMSTANCE, "it is a date", is_order=True)
    return None


def block(name: str, table: pd.DataFrame) -> Role | None:
    values = table[name]
    is_called_block = "".join(names.words_in(name)) in names.BLOCK
    if is_called_block and (values.empty or not values.is_unique):
        return BLOCK
    if labels.labels_units(values):
        # A block is an input with a column for each level, which too many levels would swamp.
        return BLOCK if values.nunique() <= MAX_LEVELS else LARGE_BLOCK
    return None


def row_number(name: str, table: pd.DataFrame) -> Role | None:
    values = table[name]
    is_only_setting = table.shape[1] == 2 and not names.is_label(name)
    if is_only_setting or not labels.numbers_the_rows(values, is_first=name == table.columns[0]):
        return None
    is_certain = names.is_label(name) and (values.empty or labels.counts_up(values))
    is_order = not names.has_word(name, names.STANDARD_ORDER)
    return Role(CIRCUMSTANCE, "it numbers the rows", is_guess=not is_certain, is_order=is_order)


def free_text(name: str, table: pd.DataFrame) -> Role | None:
    values = table[name]
    if values.count() and not is_numeric_dtype(values) and not is_category_like(values):
        return Role(UNUSED, f"its {values.nunique()} values are too many for a category")
    return None


SET_ASIDE = [pasted, empty, point_type, date, block, row_number, free_text]


# The other columns: settings on the left, and results on the right.


class Layout(NamedTuple):
    """What the rules below need to know about those columns together."""

    table: pd.DataFrame  # without columns that never change
    declared: Declared
    look_measured: set[str]
    in_doubt: set[str]  # the name says set, and the values say measured: a gel time, say
    known_results: list[str]  # from left to right
    last_setting: int  # the place of the last column that looks set, left of the main result
    first_result: int  # the place of the first known result


class Column(NamedTuple):
    name: str
    place: int  # in the layout's table, from 0. One that never changes has that of the next
    is_next_to_results: bool


def known_result(column: Column, layout: Layout) -> Role | None:
    return Role(RESULT) if column.name in layout.known_results else None


def named_setting(column: Column, layout: Layout) -> Role | None:
    return Role(SETTING) if column.name in layout.declared.chosen else None


def _is_right_of_a_result(column: Column, layout: Layout) -> bool:
    """A table that begins with its result has the settings on the right."""
    return 0 < layout.first_result < column.place


def category_on_the_right(column: Column, layout: Layout) -> Role | None:
    values = layout.table.get(column.name)
    if (
        not layout.declared.is_analysis
        or values is None
        or not _is_right_of_a_result(column, layout)
    ):
        return None
    is_coded = labels.labels_kinds(values)
    if is_numeric_dtype(values) and not is_coded:
        return None
    if has_many_blanks(values):
        return Role(UNUSED, "it has too many blanks for a category")  # remarks, most often
    return Role(SETTING, is_category=is_coded)


def right_of_a_result(column: Column, layout: Layout) -> Role | None:
    if not _is_right_of_a_result(column, layout):
        return None
    why = f"it stands right of {layout.known_results[0]}"
    return Role(RESULT, why, is_guess=column.name not in layout.declared.stated)


def coded_kind(column: Column, layout: Layout) -> Role | None:
    values = layout.table.get(column.name)
    if values is None or column.name in layout.declared.stated:
        return None
    if labels.labels_kinds(values):
        return Role(SETTING, is_category=True)
    if labels.may_be_labels(values) and layout.table.shape[1] > 2:
        return LABEL_QUESTION
    return None


def name_against_values(column: Column, layout: Layout) -> Role | None:
    return SET_OR_MEASURED_QUESTION if column.name in layout.in_doubt else None


def among_the_settings(column: Column, layout: Layout) -> Role | None:
    is_on_the_left = column.place <= max(layout.last_setting, 0)
    if is_on_the_left or layout.first_result == 0 or column.name not in layout.table:
        return Role(SETTING)
    return None


def raised_or_lowered(column: Column, layout: Layout) -> Role | None:
    if column.name not in layout.declared.aims:
        return None
    return Role(RESULT) if column.is_next_to_results else SET_OR_MEASURED_QUESTION


def has_a_range(column: Column, layout: Layout) -> Role | None:
    """The only rule in which --goal and --limit differ: the flag must agree with the values."""
    declared = layout.declared
    if not (column.is_next_to_results and column.name in declared.stated):
        return None
    # Limits on all of them describe a search space, in which trials gather and seem related.
    is_search_space = set(layout.table.columns[: column.place + 1]) <= set(declared.limits)
    depends = not is_search_space and follows(layout.table, column.name)
    if depends != (column.name in declared.goals):
        return SET_OR_MEASURED_QUESTION
    return Role(RESULT if depends else SETTING)


def looks_measured(column: Column, layout: Layout) -> Role | None:
    return SET_OR_MEASURED_QUESTION if column.name in layout.look_measured else None


def any_other(column: Column, layout: Layout) -> Role | None:
    return Role(SETTING)


SET_OR_MEASURED: list[Callable[[Column, Layout], Role | None]] = [
    known_result,
    named_setting,
    category_on_the_right,
    right_of_a_result,
    coded_kind,
    name_against_values,
    among_the_settings,
    raised_or_lowered,
    has_a_range,
    looks_measured,
    any_other,
]


def _main_result(free: list[str], look_set: set[str], declared: Declared) -> str:
    """The last column that was named as a result or an aim, or else in any goal."""
    named = [name for name in free if name in {*declared.results, *declared.aims} - look_set]
    named = named or [name for name in free if name in {*declared.aims, *declared.goals}]
    if not named:
        raise ValueError("The table has no column of numbers to take as the result.")
    return named[-1]


def _layout_of(table: pd.DataFrame, declared: Declared) -> Layout:
    free = [name for name in table if name not in declared.chosen]
    called_measured = {
        k for k in free if k in declared.results or names.has_word(k, names.MEASURED)
    }
    called_set = {name for name in free if names.has_word(name, names.SET)}
    planned = {name for name in free if looks_planned(table[name])}
    look_set = (called_set | planned) - called_measured

    main = _main_result(free, look_set, declared)
    left = list(table.columns[: table.columns.get_loc(main)])
    dependent = set(likely_results(table[left])).intersection(free) - planned
    if declared.has_candidates:
        dependent &= declared.stated
    look_measured = called_measured | (dependent - look_set)

    results = [name for name in left if name in look_measured & declared.stated] + [main]
    settings = [place for place, name in enumerate(left) if name in look_set | declared.chosen]
    return Layout(
        table,
        declared,
        look_measured=look_measured,
        in_doubt=dependent & called_set & declared.stated,
        known_results=results,
        last_setting=max(settings, default=-1),
        first_result=table.columns.get_loc(results[0]),
    )


def _set_aside(table: pd.DataFrame, declared: Declared) -> dict[str, Role]:
    """The roles of the columns that are neither set nor measured."""
    roles = {}
    for name in table:
        if name in declared.groups:
            roles[name] = GROUP
        elif name in declared.stated or name in declared.settings:
            continue
        elif name in declared.ignore:
            roles[name] = Role(UNUSED, "as asked")
        elif name not in declared.categories:
            found = (rule(name, table) for rule in SET_ASIDE)
            if role := next(filter(None, found), None):
                roles[name] = role
    return roles


def _set_or_measured(table: pd.DataFrame, declared: Declared) -> dict[str, Role]:
    """From right to left, since a rule may ask whether the next column is a result."""
    named = declared.stated | declared.chosen
    varies = [name in named or table[name].nunique(dropna=False) != 1 for name in table]
    layout = _layout_of(table.loc[:, varies], declared)
    roles = {}
    is_next_to_results = False
    for j, name in reversed(list(enumerate(table))):
        column = Column(name, sum(varies[:j]), is_next_to_results)
        roles[name] = next(filter(None, (rule(column, layout) for rule in SET_OR_MEASURED)))
        if varies[j]:
            is_next_to_results = roles[name].kind == RESULT
    return roles


def _with_an_aim(table: pd.DataFrame, declared: Declared) -> Declared:
    """With no target and no goal, the aim is to learn about the last column of numbers."""
    if declared.results or declared.aims or declared.goals:
        return declared
    others = table.drop(columns=[*pasted_columns(table), *declared.ignore, *declared.settings])
    numbers = others.select_dtypes("number") if len(table) else others
    return declared._replace(aims=list(numbers)[-1:])


def roles_of(table: pd.DataFrame, declared: Declared) -> dict[str, Role]:
    """Each column's role. The table may have no rows yet."""
    if both := [
        name for name in [*declared.settings, *declared.groups] if name in declared.results
    ]:
        raise ValueError(f"{both[0]!r} is a result, so it can have no other role.")
    declared = _with_an_aim(table, declared)
    roles = _set_aside(table, declared)
    roles |= _set_or_measured(table.drop(columns=list(roles)), declared)
    for question in (SET_OR_MEASURED_QUESTION, LABEL_QUESTION):
        if doubtful := [name for name in table if roles[name] == question]:
            listed = join_with_and(map(repr, doubtful))
            raise ValueError(question.why.format(names=listed, flag=quoted(", ".join(doubtful))))
    return {name: roles[name] for name in table}
