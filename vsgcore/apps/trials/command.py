"""The steps of `vsgcore suggest`. Its template, suggestions.md, describes their results."""

from typing import NamedTuple

import pandas as pd

from vsgcore.apps.loading import declared_in, read_main, read_more_rows
from vsgcore.apps.options import TrialOptions, parse_bounds
from vsgcore.apps.trials.batch import Batch, choose_batch
from vsgcore.apps.trials.conclusions import Conclusions, conclude
from vsgcore.apps.trials.goals import parse_statements
from vsgcore.apps.trials.model import fit_model
from vsgcore.apps.trials.problem import Problem, define_problem, prepare_table
from vsgcore.base import make_rng

SAMPLE_GOAL = "max compressive_strength; compressive_strength >= 40"
SAMPLE_LIMIT = "age = 28; cement <= 300"


class Suggestions(NamedTuple):
    problem: Problem
    batch: Batch
    conclusions: Conclusions | None  # a first design has none


def _problem_in(table: pd.DataFrame, options: TrialOptions) -> Problem:
    """The columns' roles, and what the options ask of them."""
    is_demo = not (options.file or options.goal)
    goals = parse_statements(SAMPLE_GOAL if is_demo else options.goal, table)
    limits = parse_statements(options.limit or (SAMPLE_LIMIT if is_demo else ""), table)
    declared = declared_in(options, table)._replace(has_candidates=bool(options.candidates))
    data = prepare_table(table, goals, limits, declared, options.kept_rows)
    candidates = None
    if options.candidates:
        candidates = read_more_rows(options, options.candidates, "", table, data)
    bounds = parse_bounds(options.bounds)
    return define_problem(data, goals + limits, candidates, bounds, options.seed)


def run(options: TrialOptions) -> Suggestions:
    rng = make_rng(options.seed)
    table = read_main(options, may_be_empty=True)
    problem = _problem_in(table, options)
    model = fit_model(problem, rng)
    batch = choose_batch(problem, model, options.n, rng)
    return Suggestions(problem, batch, conclude(model, batch))
