"""One account of a table: which columns are set, which are measured, and which are neither.

The user's words come first. Where they say nothing, settings are on the left and results on the
right.
"""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype
from sklearn.linear_model import LinearRegression

from vsgcore.apps.reading.columns import base_name
from vsgcore.apps.reading.kinds import MAX_LEVELS
from vsgcore.wording import listed

SETTING, RESULT, CIRCUMSTANCE, UNUSED = "setting", "result", "circumstance", "unused"
FEW_LEVELS = 5  # a column that repeats at most this many values looks planned
MOST_DISTINCT = 0.6  # of the rows, for the levels of a category
FOLLOWS = 0.7, 0.999  # adjusted R² of a result on the settings; a part of a mixture has more
_ID = {"id", "row", "rownames", "run", "trial", "sample", "specimen", "serial", "test", "obs"}
_ID |= {"experiment", "index", "order", "std", "standard", "unnamed", "column", "no", "nr"}
_ID |= {"number", "versuch", "실험", "시료", "번호"}
_LOGGED = {"date", "datum", "날짜", "block", "blocks", "블록"}
_SET = {"temp", "temperature", "time", "speed", "pressure", "dose", "age", "ph", "온도", "시간"}
_MEASURED = {"yield", "impurity", "conversion", "selectivity", "cost", "strength", "hardness"}
_MEASURED |= {"elongation", "viscosity", "wear", "defects", "수율", "강도"}
# Ours, which come back when suggestions are pasted in, and those that design programs add.
_PASTED = re.compile(r"predicted .*|.* (low|high) \(90%\)|chance|reason|caution|column \d+")
FIRST = "first design"  # the reason for such a trial
_BOOKKEEPING = {"pttype", "centerpt"}


class Said(NamedTuple):
    """The columns that the user named, by what was said of them."""

    results: Sequence[str] = ()
    settings: Sequence[str] = ()
    categories: Sequence[str] = ()
    ignore: Sequence[str] = ()
    groups: Sequence[str] = ()
    aims: Sequence[str] = ()  # to make high or low, or to learn about
    goals: Sequence[str] = ()
    limits: Sequence[str] = ()
    blocks: Sequence[str] = ()  # inputs of the model that nobody chooses


class Role(NamedTuple):
    kind: str
    why: str = ""
    is_guess: bool = False  # which the summary must mention
    is_order: bool = False  # in which the rows were run


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|ID)", " ", base_name(name))
    return re.findall(r"[^\W\d_]+", spaced.casefold())


def blocks_in(table: pd.DataFrame, said: Said) -> list[str]:
    """The columns whose name says that they are blocks, unless the user says otherwise."""
    named = {*said.results, *said.settings, *said.ignore, *said.groups, *said.goals, *said.limits}
    found = [name for name in table if _words(name) in (["block"], ["blocks"], ["블록"])]
    return [name for name in found if name not in named and table[name].duplicated().any()]


def _numbers_the_rows(name: str, values: pd.Series) -> bool:
    if not (values.is_unique and (values % 1 == 0).all()):
        return False
    words = _words(name)
    if set(words) <= _ID or words[-1] == "id":
        return True
    return words[-1] in _ID and values.min() <= 1 and values.max() <= 1.5 * len(values)


def pasted_columns(table: pd.DataFrame) -> list[str]:
    """They begin below the user's own rows, or with a first design."""
    ours = [name for name in table if _PASTED.fullmatch(name)]
    return [name for name in ours if set(table[name].head(1).dropna()) <= {FIRST}]


def _set_aside(name: str, values: pd.Series) -> Role | None:
    """The role of a column that is neither set nor measured."""
    if values.count() < len(values) / 2 and (is_numeric_dtype(values) or not values.count()):
        return Role(UNUSED, "more than half of it is empty")
    if name.casefold() in _BOOKKEEPING:
        return Role(CIRCUMSTANCE, "it describes the design")
    if is_datetime64_any_dtype(values):
        return Role(CIRCUMSTANCE, "it is a date", is_order=True)
    if is_numeric_dtype(values):
        is_counter = _numbers_the_rows(name, values.dropna())
        is_order = not {"std", "standard"}.intersection(_words(name))
        return Role(CIRCUMSTANCE, "it numbers the rows", is_order=is_order) if is_counter else None
    if values.nunique() > min(MAX_LEVELS, len(values) * MOST_DISTINCT):
        return Role(UNUSED, f"its {values.nunique()} values are too many for a category")
    return None


def _looks_planned(values: pd.Series) -> bool:
    return not is_numeric_dtype(values) or values.nunique() <= min(FEW_LEVELS, values.count() / 2)


def _after_a_design(table: pd.DataFrame) -> list[str]:
    """The columns that follow two or more crossed factors."""
    factors = list(takewhile(lambda name: _looks_planned(table[name]), table))
    if len(factors) < 2:
        return []
    counts = [table[name].value_counts().sort_index().tolist() for name in factors]
    is_balanced = all(count == count[::-1] for count in counts)
    is_crossed = np.allclose(table[factors].rank().corr(), np.eye(len(factors)))
    return list(table.columns[len(factors) :]) if is_balanced and is_crossed else []


def _follows_others(table: pd.DataFrame, name: str) -> bool:
    """Whether the numbers on its left predict this column, as they would a result."""
    rows = table.loc[:, :name].select_dtypes("number").dropna().astype(float)
    if name not in rows or not 1 < rows.shape[1] < len(rows) / 2:
        return False
    X, y = rows.drop(columns=name), rows[name]
    unexplained = (1 - LinearRegression().fit(X, y).score(X, y)) * len(y) / (len(y) - rows.shape[1])
    return bool(FOLLOWS[0] < 1 - unexplained < FOLLOWS[1])


def _ask_about(names: list[str]) -> None:
    if names:
        raise ValueError(
            f"Cannot tell whether you set {listed(map(repr, names))} before a trial, or measure "
            "afterwards. Name each in --settings or in --results."
        )


def _results(table: pd.DataFrame, said: Said) -> list[str]:
    """The results that the user's words imply, from left to right."""
    order, free = list(table), [name for name in table if name not in said.settings]
    measured = [k for k in free if k in said.results or _MEASURED.intersection(_words(k))]
    looks_set = [k for k in free if _looks_planned(table[k]) or _SET.intersection(_words(k))]
    settings = {*looks_set, *said.settings}.difference(measured)
    stated = {*said.results, *said.aims, *said.goals, *set(said.limits).intersection(measured)}
    found = [name for name in free if name in stated - settings]
    if not (found := found or [name for name in free if name in stated][-1:]):
        raise ValueError("The table has no column of numbers to take as the result.")
    last = order.index(found[-1])
    last_setting = max((k for k in range(last) if order[k] in settings), default=0)
    found = [k for k in found[:-1] if k in measured or order.index(k) > last_setting] + found[-1:]
    first = order.index(found[0])
    if first < last and found[0] not in measured and order[first + 1] not in found:
        _ask_about(found[:1])  # it stands apart from the other results
    others = order[last_setting:first] if first else order
    doubtful = {*measured, *_after_a_design(table)} - settings - {*found, *said.limits}
    if not {*order[:first]} <= {*said.limits}:  # a limit on every one marks them all as settings
        doubtful |= {k for k in {*said.limits} - settings - {*found} if _follows_others(table, k)}
    _ask_about([name for name in others if name in doubtful])
    return found


def roles_of(table: pd.DataFrame, said: Said) -> dict[str, Role]:
    """Each column's role. It asks if a column that would be a setting looks like a result."""
    if both := [name for name in [*said.settings, *said.groups] if name in said.results]:
        raise ValueError(f"{both[0]!r} is a result, so it can have no other role.")
    roles = dict.fromkeys(pasted_columns(table), Role(UNUSED, "it came with pasted trials"))
    if not (said.results or said.aims or said.goals):
        numbers = table.drop(columns=[*roles, *said.ignore, *said.settings]).select_dtypes("number")
        said = said._replace(aims=list(numbers)[-1:])
    asked = [*said.results, *said.settings, *said.aims, *said.goals, *said.limits]
    for name in table.columns.difference([*roles, *asked, *said.categories]):
        if role := _set_aside(name, table[name]):
            roles[name] = role
    roles |= {k: Role(UNUSED, "as asked") for k in said.ignore if k not in asked}
    roles |= dict.fromkeys(said.groups, Role(CIRCUMSTANCE, "it groups the rows"))
    roles |= dict.fromkeys(said.blocks, Role(CIRCUMSTANCE, "it is a block"))
    rest = [name for name in table if name not in roles]
    varying = [name for name in rest if name in asked or table[name].nunique(dropna=False) > 1]
    said = said._replace(settings=[*said.settings, *said.categories])
    results = _results(table[varying], said)
    following = rest[rest.index(results[0]) :] if results[0] != varying[0] else []
    for name in rest:
        if name in results:
            roles[name] = Role(RESULT)
        elif name in following and name not in said.settings:
            roles[name] = Role(RESULT, f"it stands right of {results[0]}", name not in asked)
        else:
            roles[name] = Role(SETTING)
    return {name: roles[name] for name in table}


def planned_roles(table: pd.DataFrame, said: Said) -> dict[str, Role]:
    """Each column's role by the user's words and its place alone, as there may be no rows."""
    roles = dict.fromkeys(pasted_columns(table), Role(UNUSED, "it came with pasted trials"))
    chosen = {*said.settings, *said.categories, *said.limits}
    for name in table.columns.difference([*roles, *chosen, *said.goals, *said.aims]):
        if set(_words(name)) <= _ID | _LOGGED:
            roles[name] = Role(CIRCUMSTANCE, "it names or dates the rows")
    roles |= dict.fromkeys(said.ignore, Role(UNUSED, "as asked"))
    roles |= dict.fromkeys(said.groups, Role(CIRCUMSTANCE, "it groups the rows"))
    rest = [name for name in table if name not in roles]
    stated = [name for name in rest if name in {*said.results, *said.aims, *said.goals}]
    measured = [k for k in stated if k not in chosen and not _SET.intersection(_words(k))]
    results = measured or stated[-1:] or rest[-1:]
    following = rest[rest.index(results[0]) :] if results and results[0] != rest[0] else results
    for name in rest:
        roles[name] = Role(RESULT if name in following and name not in said.settings else SETTING)
    return {name: roles[name] for name in table}
