"""The optimisation problem: the goals, the search space, and the runs so far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from vsgcore.apps.censoring import with_estimates
from vsgcore.apps.reading.cells import as_text, folded
from vsgcore.apps.reading.columns import find_column, numbers_in
from vsgcore.apps.reading.frames import with_numbers
from vsgcore.apps.reading.words import has_no_value
from vsgcore.apps.roles import RESULT, SETTING, Declared
from vsgcore.apps.table_data import MIN_ROWS, TableData, assign_roles, inputs_in
from vsgcore.apps.trials.goals import Goal, Statement, combine
from vsgcore.apps.trials.ranges import stated_inputs
from vsgcore.apps.trials.search_space import SearchSpace, search_space
from vsgcore.base import Seed
from vsgcore.checks import check_size

PASSES = {"pass", "passed", "ok", "합격"}  # no setting has such a level


@dataclass(frozen=True, eq=False)
class Problem:
    """The masks `failed`, `under_way` and `is_allowed` go with the rows of `runs`."""

    data: TableData
    space: SearchSpace
    candidates: pd.DataFrame | None  # the only trials to choose from, as the user gave them
    responses: dict[str, Goal]  # the results in numbers that are asked for
    tests: dict[str, Any]  # the pass-or-fail results, with the level that each must have
    setting_goals: dict[str, Goal]  # settings to raise or lower, as in "min time"
    bounds: Any  # what the target can be

    @cached_property
    def goals(self) -> dict[str, Goal]:
        """What the utility is made of. With tests alone, it is the probability of passing."""
        return self.responses | self.setting_goals or dict.fromkeys(self.tests, Goal(direction=1))

    @property
    def objectives(self) -> list[str]:
        """The goals to raise or lower."""
        return [name for name, goal in self.goals.items() if goal.direction]

    @property
    def limits(self) -> dict[str, Goal]:
        """The limits on results. Those on settings are part of the search space."""
        return {name: goal for name, goal in self.responses.items() if goal.has_limits}

    @property
    def has_aim(self) -> bool:
        """False if the user only wants to learn about the results."""
        return bool(self.objectives or self.limits)

    @property
    def has_specification(self) -> bool:
        return bool(self.limits or self.tests)

    @cached_property
    def runs(self) -> pd.DataFrame:
        """The settings of the table's rows, whether they are finished, failed or under way."""
        rows = self.data.all_rows.dropna(how="all", subset=list(self.data.inputs))
        return self.data.filled(rows)

    @cached_property
    def results(self) -> pd.DataFrame:
        """The responses and tests of `runs`. A test is 1 if it was passed."""
        return self.data.all_rows.loc[self.runs.index, [*self.responses, *self.tests]].astype(float)

    @cached_property
    def failed(self) -> np.ndarray:
        return self.runs.index.isin(self.data.failures.index)

    @cached_property
    def under_way(self) -> np.ndarray:
        return self.results.isna().any(axis=1).to_numpy() & ~self.failed

    @property
    def finished(self) -> np.ndarray:
        return ~self.under_way & ~self.failed

    @cached_property
    def is_allowed(self) -> np.ndarray:
        return self.space.allows(self.runs).to_numpy()

    def has_been_tried(self, rows: pd.DataFrame) -> np.ndarray:
        return self.space.is_among(rows, self.runs)

    def has_failed(self, rows: pd.DataFrame) -> np.ndarray:
        return self.space.is_among(rows, self.runs[self.failed])

    def allowed_settings(self) -> pd.DataFrame:
        """The space's grid; or the complete and allowed candidates, indexed by their place."""
        if self.candidates is None:
            return self.space.grid
        check_size(*self.candidates.shape)
        given = self.candidates.reset_index(drop=True)
        rows = self.data.filled(given)
        is_complete = given[[find_column(given, name) for name in rows]].notna().all(axis=1)
        rows = rows[is_complete & self.space.allows(rows)]
        if rows.empty:
            raise ValueError("No candidate is complete and within the limits.")
        return rows

    def untried_settings(self) -> pd.DataFrame:
        """The allowed settings that no run has. Of very many, it is a sample."""
        rows = self.allowed_settings()
        return rows[~self.has_been_tried(rows)].drop_duplicates()


def can_be_modelled(data: TableData) -> bool:
    values = numbers_in(data.all_rows, data.target)
    return values.count() >= MIN_ROWS and values.nunique() > 1


def _declared_by(goals: list[Statement], limits: list[Statement], declared: Declared) -> Declared:
    """What the statements say about the columns' roles, added to what the user declared."""
    both = goals + limits
    summed = [name for _, goal in both for name, _ in goal.weights]
    tests = [name for name, goal in both if folded(str(goal.level)) in PASSES]
    return declared._replace(
        aims=[name for name, goal in both if not (goal.has_limits or goal.values)],
        goals=[name for name, goal in goals if not goal.weights],
        limits=[name for name, goal in limits if not goal.weights],
        settings=[*declared.settings, *summed],
        results=[*declared.results, *(name for name in tests if name not in declared.settings)],
    )


def _check_goal_of_result(column: pd.Series, goal: Goal) -> None:
    """Only a result in words can be asked for one value."""
    is_in_numbers = column.count() > 0 and column.dtype.kind in "iuf"
    if goal.low == goal.high or len(goal.values) > 1 or (goal.values and is_in_numbers):
        raise ValueError(
            f"{column.name!r} is a result, so it cannot be held at a value. Ask for max, min or a "
            "range, or name it in --settings."
        )


def _passed(column: pd.Series, level: str) -> pd.Series:
    """1 where the result has this level, 0 where it has another, and empty where it has none."""
    texts = column.dropna().map(as_text)
    is_level = texts.map(folded) == folded(level)
    has_value = is_level | ~texts.map(has_no_value).astype(bool)
    # If all rows have the same level, it may be that none has passed yet.
    if texts[has_value].map(folded).nunique() > 1 and not is_level.any():
        known = ", ".join(texts.unique())
        raise ValueError(f"No row of {column.name!r} is {level!r}. It has: {known}.")
    return is_level[has_value].astype(float).reindex(column.index)


def _with_inputs(
    data: TableData, asked: Mapping[str, Goal], categories: Sequence[str]
) -> TableData:
    """The settings that vary among the runs or, for a first design, in the statements."""
    settings = data.all_rows[data.columns(SETTING)]
    if can_be_modelled(data):
        has_run = data.table.index.union(data.failures.index)
        return data.with_inputs(settings.loc[has_run], categories)
    seen = inputs_in(settings.dropna(how="all"), categories)
    return replace(data, inputs=stated_inputs(list(settings), asked, seen))


def prepare_table(
    table: pd.DataFrame,
    goals: list[Statement],
    limits: list[Statement],
    declared: Declared,
    keep: Sequence[int],
) -> TableData:
    """The table in its roles, with each pass-or-fail result as 1 or 0."""
    asked = combine(goals + limits)
    numeric = [name for name, goal in asked.items() if goal.direction or goal.has_limits]
    table = with_numbers(table, numeric, declared.labels)
    data = assign_roles(table, _declared_by(goals, limits, declared), keep)

    results = [name for name in asked if name in data.columns(RESULT)]
    for name in results:
        _check_goal_of_result(data.all_rows[name], asked[name])
    tests = {k: _passed(data.all_rows[k], str(asked[k].level)) for k in results if asked[k].values}
    responses = [name for name in results if name not in tests]
    data = replace(
        data,
        all_rows=data.all_rows.assign(**tests),
        target=responses[0] if responses else data.target,
        groups=data.groups or next(iter(data.blocks), ""),
    )
    data.check_words(name for name in [data.target, *responses] if name not in tests)
    return _with_inputs(data, asked, declared.categories)


def define_problem(
    data: TableData,
    statements: list[Statement],
    candidates: pd.DataFrame | None,
    bounds: Any,
    seed: Seed,
) -> Problem:
    """Sort the statements by the roles of their columns. `seed` is for censored results."""
    asked = combine(statements)
    on_results = {name: goal for name, goal in asked.items() if name in data.columns(RESULT)}
    on_settings = {name: goal for name, goal in asked.items() if name not in on_results}
    on_results = on_results or {data.target: Goal()}
    if can_be_modelled(data):
        for name in data.columns(RESULT):
            if name in on_results:
                data = with_estimates(data, name, bounds if name == data.target else "auto", seed)
    directions = {name: on_settings.get(name, Goal()).direction for name in data.inputs}
    return Problem(
        data,
        search_space(data, on_settings),
        candidates,
        responses={name: goal for name, goal in on_results.items() if not goal.values},
        tests={name: goal.level for name, goal in on_results.items() if goal.values},
        setting_goals={name: Goal(sign) for name, sign in directions.items() if sign},
        bounds=bounds,
    )
