"""From the command's options to a campaign."""

import pandas as pd

from vsgcore.apps.loading import read_alike, read_main
from vsgcore.apps.options import TrialOptions
from vsgcore.apps.prepare import prepare
from vsgcore.apps.reading.columns import find_columns
from vsgcore.apps.trials.campaign import Campaign, pasted_columns, responses
from vsgcore.apps.trials.goals import parse_goals, parse_limits
from vsgcore.wording import listed

SAMPLE_GOAL = "max compressive_strength; compressive_strength >= 40"
SAMPLE_LIMIT = "age = 28; cement <= 300"


def _not_set(table: pd.DataFrame, inputs: list[str], goals: list[str]) -> dict[str, list[str]]:
    """The columns that nobody would set for a trial, by the reason. Some input always remains."""
    first = min(map(list(table).index, goals))
    settings = [name for name in inputs if name in table.columns[:first]] or inputs
    counters = [
        name
        for name in settings
        if table[name].dropna().tolist() == list(range(1, table[name].count() + 1))
    ]
    return {
        "what follows a response is likely a result too": [k for k in inputs if k not in settings],
        "what counts 1, 2, 3 and so on is likely a trial's number": (
            counters if counters != settings else []
        ),
    }


def load(options: TrialOptions) -> Campaign:
    table = read_main(options, options.ignore, options.categories)
    is_sample = not (options.file or options.goal)
    goals = responses(table, parse_goals(SAMPLE_GOAL if is_sample else options.goal, table))
    limits = parse_limits(options.limit or SAMPLE_LIMIT * is_sample, table)
    unused = [*goals, *pasted_columns(table), *find_columns(table, options.ignore)]
    data = prepare(table, next(iter(goals)), "", ",".join(unused), options.categories)
    named = [*limits, *find_columns(table, options.categories)]
    for why, names in _not_set(table, list(data.inputs), list(goals)).items():
        if names := [name for name in names if name not in named]:
            remedy = "If you set one yourself, give it a --limit."
            table.attrs["alerts"].append(f"Left out, since {why}: {listed(names)}. {remedy}")
            unused += names
    ignore, candidates = ",".join(unused), None
    if options.candidates:
        data = prepare(table, data.target, "", ignore, options.categories)
        candidates = read_alike(options, options.candidates, "", table, data)
        table.attrs["alerts"] += candidates.attrs["alerts"]
    return Campaign(table, goals, candidates, limits, options.seed, ignore, options.categories)
