"""From what the user asks, by command or by function, to a campaign."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from vsgcore.apps.loading import read_alike, read_main, said_in
from vsgcore.apps.options import TrialOptions, parse_bounds
from vsgcore.apps.prepare import TableData, inputs_in, prepare
from vsgcore.apps.reading.cells import as_number, folded
from vsgcore.apps.roles import RESULT, SETTING, Said, blocks_in
from vsgcore.apps.trials import outcomes
from vsgcore.apps.trials.campaign import Campaign
from vsgcore.apps.trials.goals import Goal, Statement, combined, parsed
from vsgcore.apps.trials.start import Start, unmeasured

PASSES = {"pass", "passed", "ok", "합격"}  # no setting has such a level
SAMPLE = "max compressive_strength; compressive_strength >= 40", "age = 28; cement <= 300"


def _with_statements(said: Said, goals: list[Statement], limits: list[Statement]) -> Said:
    both = goals + limits
    summed = [name for _, goal in both for name, _ in goal.weights]
    tests = [name for name, goal in both if folded(str(goal.level)) in PASSES]
    return said._replace(
        aims=[name for name, goal in both if not (goal.has_limits or goal.values)],
        goals=list({name: goal for name, goal in goals if not goal.weights}),
        limits=list({name: goal for name, goal in limits if not goal.weights}),
        settings=[*said.settings, *summed],
        results=[*said.results, *(name for name in tests if name not in said.settings)],
    )


def understood(
    table: pd.DataFrame,
    goals: list[Statement],
    limits: list[Statement],
    said: Said,
    keep: Sequence[int],
) -> tuple[TableData, dict[str, Goal], bool]:
    """The table in its roles, all that is asked of each column, and whether it can be modelled."""
    asked, said = combined(goals + limits), _with_statements(said, goals, limits)
    said = said._replace(groups=[*said.groups, *blocks_in(table, said)])
    numeric = [name for name, goal in asked.items() if goal.direction or goal.has_limits]
    table = outcomes.with_numbers(table, numeric)
    if data := unmeasured(table, said, asked):
        return replace(data, about=data.about | outcomes.without_missing_notes(data)), asked, False
    tests = [k for k in said.results if k in asked and asked[k].values]
    for name in tests:  # as numbers, so that one can be the only result
        table[name] = outcomes.passed(table[name], str(asked[name].level))
    data = prepare(table, said._replace(goals=sorted(said.goals, key=tests.__contains__)), keep)
    for name, goal in asked.items():
        if name not in data.columns(RESULT):
            continue
        if goal.low == goal.high or len(goal.values) > 1 or as_number(goal.level):
            raise ValueError(
                f"{name!r} is a result, so it cannot be held at a value. Give a range around it, "
                "or name it in --settings."
            )
        if goal.values and name not in tests:
            data.whole[name] = outcomes.passed(data.whole[name], str(goal.level))
    run = data.whole.loc[data.table.index.union(outcomes.failures(data).index)]
    inputs = inputs_in(run[data.columns(SETTING)], said.categories)
    about = data.about | outcomes.without_missing_notes(data)
    return replace(data, inputs=inputs, about=about), asked, True


def load(options: TrialOptions) -> Campaign | Start:
    table, texts = read_main(options, may_be_empty=True), (options.goal, options.limit)
    if not (options.file or options.goal):
        texts = SAMPLE[0], options.limit or SAMPLE[1]
    goals, limits = (parsed(text, table) for text in texts)
    said = said_in(options, table)
    data, asked, is_ready = understood(table, goals, limits, said, options.kept_rows)
    listed = (
        read_alike(options, options.candidates, "", table, data) if options.candidates else None
    )
    if not is_ready:
        return Start(data, asked, listed, options.seed)
    return Campaign(data, asked, listed, parse_bounds(options.bounds), options.seed)
