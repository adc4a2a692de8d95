"""From the command's options to a campaign."""

from vsgcore.options import TrialOptions
from vsgcore.reading.columns import find_columns
from vsgcore.table.loading import read_alike, read_main
from vsgcore.table.prepare import prepare
from vsgcore.trials.campaign import Campaign, pasted_columns, responses
from vsgcore.trials.goals import parse_goals, parse_limits
from vsgcore.wording import listed

SAMPLE_GOAL = "max compressive_strength; compressive_strength >= 40"
SAMPLE_LIMIT = "age = 28; cement <= 300"


def load(options: TrialOptions) -> Campaign:
    """Columns to the right of a response are results too, unless an option names them."""
    table = read_main(options, options.ignore, options.categories)
    is_sample = not (options.file or options.goal)
    goals = responses(table, parse_goals(SAMPLE_GOAL if is_sample else options.goal, table))
    limits = parse_limits(options.limit or SAMPLE_LIMIT * is_sample, table)
    unused = [*goals, *pasted_columns(table), *find_columns(table, options.ignore)]
    data = prepare(table, next(iter(goals)), "", ",".join(unused), options.categories)
    first = min(map(list(table).index, goals))
    later = [name for name in data.inputs if name in table.columns[first:]]
    named = [*limits, *find_columns(table, options.categories)]
    results = [name for name in later if name not in named]
    if results and len(later) < len(data.inputs):
        table.attrs["alerts"].append(
            f"Left out, since what follows a response is likely a result too: {listed(results)}. "
            "If you set one yourself, move it to the left, or give it a --limit."
        )
        unused += results
        data = prepare(table, data.target, "", ",".join(unused), options.categories)
    candidates = None
    if options.candidates:
        candidates = read_alike(options, options.candidates, "", table, data)
        table.attrs["alerts"] += candidates.attrs["alerts"]
    ignore = ",".join(unused)
    return Campaign(table, goals, candidates, limits, options.seed, ignore, options.categories)
