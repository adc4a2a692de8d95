"""From what the user asks, by command or by function, to a campaign or its start."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from vsgcore.apps.censoring import with_estimates
from vsgcore.apps.loading import declared_in, read_main, read_more_rows
from vsgcore.apps.options import TrialOptions, parse_bounds
from vsgcore.apps.reading.cells import folded
from vsgcore.apps.reading.columns import numbers_in
from vsgcore.apps.reading.frames import with_numbers
from vsgcore.apps.roles import RESULT, SETTING, Declared
from vsgcore.apps.table_data import MIN_ROWS, TableData, assign_roles, inputs_in
from vsgcore.apps.trials import outcomes
from vsgcore.apps.trials.campaign import Campaign
from vsgcore.apps.trials.goals import Goal, Statement, combined, parsed
from vsgcore.apps.trials.ranges import inputs_from
from vsgcore.apps.trials.start import Start

PASSES = {"pass", "passed", "ok", "합격"}  # no setting has such a level
SAMPLE = "max compressive_strength; compressive_strength >= 40", "age = 28; cement <= 300"


def _with_statements(
    declared: Declared, goals: list[Statement], limits: list[Statement]
) -> Declared:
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


def _can_be_modelled(data: TableData) -> bool:
    values = numbers_in(data.all_rows, data.target)
    return values.count() >= MIN_ROWS and values.nunique() > 1


def understood(
    table: pd.DataFrame,
    goals: list[Statement],
    limits: list[Statement],
    declared: Declared,
    keep: Sequence[int],
) -> tuple[TableData, dict[str, Goal]]:
    """The table in its roles, and all that is asked of each column."""
    asked, declared = combined(goals + limits), _with_statements(declared, goals, limits)
    numeric = [name for name, goal in asked.items() if goal.direction or goal.has_limits]
    data = assign_roles(with_numbers(table, numeric), declared, keep)
    results = {name: goal for name, goal in asked.items() if name in data.columns(RESULT)}
    for name, goal in results.items():
        is_measured = data.all_rows[name].count() and data.all_rows[name].dtype.kind in "iuf"
        if goal.low == goal.high or len(goal.values) > 1 or (goal.values and is_measured):
            raise ValueError(
                f"{name!r} is a result, so it cannot be held at a value. Ask for max, min or a "
                "range, or name it in --settings."
            )
        if goal.values:
            data.all_rows[name] = outcomes.passed(data.all_rows[name], str(goal.level))
    target = next((name for name, goal in results.items() if not goal.values), data.target)
    data = replace(data, target=target, groups=data.groups or next(iter(data.blocks), ""))
    data.check_words(name for name in [target, *results] if not asked.get(name, Goal()).values)
    settings = data.all_rows[data.columns(SETTING)]
    if _can_be_modelled(data):
        run = data.table.index.union(data.failures.index)
        return data.with_inputs(settings.loc[run], declared.categories), asked
    seen = inputs_in(settings.dropna(how="all"), declared.categories)
    return replace(data, inputs=inputs_from(list(settings), asked, seen)), asked


def begun(
    data: TableData, asked: Mapping[str, Goal], candidates: Any, bounds: Any, random_state: Any
) -> Start:
    """A campaign or, with too few results for a model, only its start."""
    if not _can_be_modelled(data):
        return Start(data, asked, candidates, random_state)
    for name in data.columns(RESULT):
        if name == data.target:
            data = with_estimates(data, name, bounds, random_state)
        elif name in asked:
            data = with_estimates(data, name, "auto", random_state)
    return Campaign(data, asked, candidates, bounds, random_state)


def load(options: TrialOptions) -> Start:
    table, texts = read_main(options, may_be_empty=True), (options.goal, options.limit)
    if not (options.file or options.goal):
        texts = SAMPLE[0], options.limit or SAMPLE[1]
    goals, limits = (parsed(text, table) for text in texts)
    file = options.candidates
    declared = declared_in(options, table)._replace(has_candidates=bool(file))
    data, asked = understood(table, goals, limits, declared, options.kept_rows)
    candidates = read_more_rows(options, file, "", table, data) if file else None
    return begun(data, asked, candidates, parse_bounds(options.bounds), options.seed)
