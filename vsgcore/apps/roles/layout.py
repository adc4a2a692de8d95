"""Where a table's settings and results stand. As a rule, the settings are on the left."""

from enum import Enum, auto
from typing import NamedTuple

import pandas as pd

from vsgcore.apps.reading.words import has_many_blanks
from vsgcore.apps.roles import names
from vsgcore.apps.roles.dependence import likely_results, looks_planned
from vsgcore.apps.roles.role import Declared


class Position(Enum):
    AMONG_SETTINGS = auto()
    BETWEEN = auto()  # right of all that looks set, and left of the known results
    RIGHT_OF_A_RESULT = auto()


class Layout(NamedTuple):
    """What the rules need to know about the columns together."""

    table: pd.DataFrame  # without the columns that never change, unless the user named them
    declared: Declared
    known_results: list[str]  # from left to right
    look_measured: set[str]
    set_by_name_only: set[str]  # in a statement, with values that look measured: a gel time, say
    positions: dict[str, Position]

    def plainly_measured(self, name: str) -> bool:
        """For a column right of a result: whether its name or its values agree with that place."""
        if names.is_measured(name) or name not in self.table or has_many_blanks(self.table[name]):
            return True  # one that never changes, or is mostly blank, could be no input anyway
        if names.is_set(name) or looks_planned(self.table[name]):
            return False
        left = [k for k in self.table if self.positions[k] is not Position.RIGHT_OF_A_RESULT]
        settings = [k for k in left if k not in self.known_results]
        return name in likely_results(self.table[[*settings, name]])


def find_layout(table: pd.DataFrame, declared: Declared) -> Layout:
    named = declared.stated | declared.named_settings
    varying = [name for name in table if name in named or table[name].nunique(dropna=False) != 1]
    undecided = [name for name in varying if name not in declared.named_settings]

    called_measured = {name for name in undecided if names.is_measured(name)}
    called_measured.update(name for name in undecided if name in declared.results)
    called_set = {name for name in undecided if names.is_set(name)}
    planned = {name for name in undecided if looks_planned(table[name])}
    look_set = (called_set | planned) - called_measured

    main_result = _main_result(undecided, look_set, declared)
    left = varying[: varying.index(main_result)]
    dependent = set(likely_results(table[left])) - planned - declared.named_settings
    if declared.has_candidates:
        dependent &= declared.stated
    look_measured = called_measured | (dependent - look_set)

    known_results = [name for name in left if name in look_measured & declared.stated]
    known_results.append(main_result)
    settings = [name for name in left if name in look_set | declared.named_settings]
    return Layout(
        table[varying],
        declared,
        known_results,
        look_measured,
        set_by_name_only=dependent & called_set & declared.stated,
        positions=_positions(list(table), varying, settings, known_results[0]),
    )


def _main_result(undecided: list[str], look_set: set[str], declared: Declared) -> str:
    """The last column that was named as a result or an aim, or else in any goal."""
    likely = {*declared.results, *declared.aims} - look_set
    possible = {*declared.aims, *declared.goals}
    for candidates in (likely, possible):
        for name in reversed(undecided):
            if name in candidates:
                return name
    raise ValueError("The table has no column of numbers to take as the result.")


def _positions(
    columns: list[str], varying: list[str], settings: list[str], first_result: str
) -> dict[str, Position]:
    if first_result == varying[0]:  # a table that begins with its result has settings on the right
        return dict.fromkeys(columns, Position.AMONG_SETTINGS)
    last_setting = settings[-1] if settings else varying[0]
    positions = {}
    for place, name in enumerate(columns):
        if place > columns.index(first_result):
            positions[name] = Position.RIGHT_OF_A_RESULT
        elif place > columns.index(last_setting) and name in varying:
            positions[name] = Position.BETWEEN
        else:
            positions[name] = Position.AMONG_SETTINGS
    return positions
