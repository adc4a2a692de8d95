"""One account of a table: which columns are set, which are measured, and which are neither.

The user's words come first. Where they say nothing, settings are on the left and results on the
right. A column between the two that could be either is a question.
"""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from vsgcore.apps.dependence import follows, likely_results, looks_planned
from vsgcore.apps.reading.columns import base_name
from vsgcore.apps.reading.kinds import is_category_like
from vsgcore.wording import join_with_and

SETTING, RESULT, CIRCUMSTANCE, UNUSED = "setting", "result", "circumstance", "unused"
_ID = {"id", "row", "rownames", "run", "trial", "sample", "specimen", "serial", "test", "obs"}
_ID |= {"experiment", "index", "order", "std", "standard", "unnamed", "column", "no", "nr"}
_ID |= {"number", "versuch", "실험", "시료", "번호"}
_DATE, _BLOCK = {"date", "datum", "날짜"}, {"block", "blocks", "블록"}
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
    goals: Sequence[str] = ()  # in a statement under that flag
    limits: Sequence[str] = ()
    has_candidates: bool = False  # they must have every setting, so no result can pass for one


class Role(NamedTuple):
    kind: str
    why: str = ""
    is_guess: bool = False  # which the summary must mention
    is_order: bool = False  # in which the rows were run


BLOCK = Role(CIRCUMSTANCE, "it is a block")
GROUP = Role(CIRCUMSTANCE, "it groups the rows")


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|ID)", " ", base_name(name))
    return re.findall(r"[^\W\d_]+", spaced.casefold())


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
    words, is_number = _words(name), is_numeric_dtype(values) or not values.count()
    if values.count() < len(values) / 2 and is_number:
        return Role(UNUSED, "more than half of it is empty")
    if name.casefold() in _BOOKKEEPING:
        return Role(CIRCUMSTANCE, "it describes the design")
    if "".join(words) in _BLOCK and (values.empty or not values.is_unique):
        return BLOCK
    if is_datetime64_any_dtype(values) or (values.empty and "".join(words) in _DATE):
        return Role(CIRCUMSTANCE, "it is a date", is_order=True)
    if is_number and _numbers_the_rows(name, values.dropna()):
        is_order = {"std", "standard"}.isdisjoint(words)
        return Role(CIRCUMSTANCE, "it numbers the rows", is_order=is_order)
    if not (is_number or is_category_like(values)):
        return Role(UNUSED, f"its {values.nunique()} values are too many for a category")
    return None


def _results(table: pd.DataFrame, said: Said) -> list[str]:
    """The last result that the user named, and those that reach up to it from the left.

    A statement has the same meaning under either flag. Where the flag hints at one role and the
    values at the other, it asks.
    """
    free = [name for name in table if name not in {*said.settings, *said.categories}]
    measured = {k for k in free if k in said.results or _MEASURED.intersection(_words(k))}
    looks_set = {k for k in free if looks_planned(table[k]) or _SET.intersection(_words(k))}
    unset = [name for name in free if name in measured or name not in looks_set]
    named = [k for k in unset if k in {*said.results, *said.aims}]
    if not (named := named or [k for k in free if k in {*said.aims, *said.goals}]):
        raise ValueError("The table has no column of numbers to take as the result.")
    left = list(table)[: list(table).index(named[-1])]
    stated = {*said.results, *said.aims, *said.goals, *said.limits}
    likely = [k for k in likely_results(table[left]) if k in free and not looks_planned(table[k])]
    likely = [name for name in likely if name in stated or not said.has_candidates]
    measured |= set(likely).intersection(unset)
    found = [name for name in left if name in stated & measured] + named[-1:]
    doubtful = [name for name in likely if name in stated & looks_set]  # a gel time, say
    for name in takewhile(unset.__contains__, reversed(left[1:])):
        is_next = table.columns.get_loc(name) + 1 == table.columns.get_loc(found[0])
        is_ranged = is_next and name in stated and not set(left) <= set(said.limits)
        depends = is_ranged and follows(table, name)
        if is_next and (name in said.aims or (depends and name in said.goals)):
            found.insert(0, name)
        elif depends or name in {*measured, *said.aims} or (is_next and name in said.goals):
            doubtful.append(name)
    if doubtful := [name for name in table.loc[:, : found[0]].columns[:-1] if name in doubtful]:
        raise ValueError(
            f"Cannot tell whether you set {join_with_and(map(repr, doubtful))} before a "
            "trial, or measure afterwards. Name each in --settings or in --results."
        )
    return found


def roles_of(table: pd.DataFrame, said: Said) -> dict[str, Role]:
    """Each column's role. The table may have no rows yet."""
    if both := [name for name in [*said.settings, *said.groups] if name in said.results]:
        raise ValueError(f"{both[0]!r} is a result, so it can have no other role.")
    roles = dict.fromkeys(pasted_columns(table), Role(UNUSED, "it came with pasted trials"))
    if not (said.results or said.aims or said.goals):
        others = table.drop(columns=[*roles, *said.ignore, *said.settings])
        numbers = others.select_dtypes("number") if len(table) else others
        said = said._replace(aims=list(numbers)[-1:])
    asked = [*said.results, *said.settings, *said.aims, *said.goals, *said.limits]
    for name in table.columns.difference([*roles, *asked, *said.categories]):
        if role := _set_aside(name, table[name]):
            roles[name] = role
    roles |= {k: Role(UNUSED, "as asked") for k in said.ignore if k not in asked}
    roles |= dict.fromkeys(said.groups, GROUP)
    rest = [name for name in table if name not in roles]
    varying = [name for name in rest if name in asked or table[name].nunique(dropna=False) != 1]
    results = _results(table[varying], said)
    following = rest[rest.index(results[0]) :] if results[0] != varying[0] else []
    for name in rest:
        if name in results:
            roles[name] = Role(RESULT)
        elif name in following and name not in {*said.settings, *said.categories}:
            roles[name] = Role(RESULT, f"it stands right of {results[0]}", name not in asked)
        else:
            roles[name] = Role(SETTING)
    return {name: roles[name] for name in table}
