"""From what the user asks, by command or by function, to a campaign."""

from collections.abc import Sequence

import pandas as pd

from vsgcore.apps.loading import read_alike, read_main, said_in
from vsgcore.apps.options import TrialOptions, parse_bounds
from vsgcore.apps.prepare import TableData, prepare
from vsgcore.apps.roles import RESULT, Said
from vsgcore.apps.trials.campaign import Campaign
from vsgcore.apps.trials.goals import Goal, Statement, combined, parsed

SAMPLE = "max compressive_strength; compressive_strength >= 40", "age = 28; cement <= 300"


def understood(
    table: pd.DataFrame,
    goals: list[Statement],
    limits: list[Statement],
    said: Said,
    keep: Sequence[int],
) -> tuple[TableData, dict[str, Goal]]:
    """The table in its roles, and all that is asked of each column."""
    asked = combined(goals + limits)
    aims = [name for name, goal in goals + limits if not (goal.has_limits or goal.values)]
    summed = [name for goal in asked.values() for name, _ in goal.weights]
    goals, limits = (
        [(k, goal) for k, goal in given if not goal.weights] for given in (goals, limits)
    )
    said = said._replace(aims=aims, goals=list(dict(goals)), limits=list(dict(limits)))
    said = said._replace(settings=[*said.settings, *summed])
    data = prepare(table, said, keep)
    for name in data.columns(RESULT):
        if name in asked and (asked[name].values or asked[name].low == asked[name].high):
            raise ValueError(
                f"{name!r} is a result, so it cannot be held at a value. Give a range around it, "
                "or name it in --settings."
            )
    return data, asked


def load(options: TrialOptions) -> Campaign:
    table, texts = read_main(options), (options.goal, options.limit)
    if not (options.file or options.goal):
        texts = SAMPLE[0], options.limit or SAMPLE[1]
    goals, limits = (parsed(text, table) for text in texts)
    data, asked = understood(table, goals, limits, said_in(options, table), options.kept_rows)
    listed = (
        read_alike(options, options.candidates, "", table, data) if options.candidates else None
    )
    return Campaign(data, asked, listed, parse_bounds(options.bounds), options.seed)
