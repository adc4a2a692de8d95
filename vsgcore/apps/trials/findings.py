"""The report's sentences and its table of trials. They describe results, and compute none."""

import numpy as np
import pandas as pd

from vsgcore.apps import table_notes
from vsgcore.apps.table_data import MIN_ROWS
from vsgcore.apps.trials.batch import PROMISING, REPEAT, UNCERTAIN, Batch
from vsgcore.apps.trials.command import Suggestions
from vsgcore.apps.trials.conclusions import Conclusions, Progress, Recommendation
from vsgcore.apps.trials.model import Predictions
from vsgcore.apps.trials.problem import Problem
from vsgcore.apps.trials.run_sheet import as_written, candidate_labels
from vsgcore.apps.trials.window import MIN_PROBABILITY
from vsgcore.arrays import Floats
from vsgcore.wording import (
    format_count,
    format_exact,
    format_interval,
    format_number,
    format_rows,
    join_first_few,
    join_with_and,
)

MAX_COLUMNS = 10  # of a run sheet with a row for each trial; about what fits across a laptop

_REASONS = {
    REPEAT: "A repeat runs an outlier again, because the answer depends on it.",
    PROMISING: "A promising trial is likely to do as well as your better rows, or to beat them.",
    UNCERTAIN: "An uncertain trial is a longer shot, chosen because the model cannot rule it out.",
}


def _percent(probability: float) -> str:
    """The model cannot tell the last few points at either end."""
    if probability < 0.05:
        return "under 5%"
    return "over 95%" if probability > 0.95 else f"{probability:.0%}"


def _interval(numbers: Floats) -> str:
    return "{} ({} to {})".format(*format_interval(*numbers))


def _expected(intervals: dict[str, Floats]) -> str:
    """Each result at one setting."""
    return join_with_and(f"{name} {_interval(rows[0])}" for name, rows in intervals.items())


def _be_feasible(problem: Problem) -> str:
    return "meet every limit" if problem.has_specification else "run without failing"


# The summary: what could change the answer, and the best setting.


def _warnings(found: Conclusions) -> list[str]:
    problem = found.model.problem
    shown = pd.concat([found.best.predictions.settings, found.trials.settings], ignore_index=True)
    floors = []
    outliers = []
    for name, surrogate in found.model.surrogates.items():
        data = problem.data.with_target(name)
        floors += table_notes.floor_warning(data, surrogate.ensemble, shown)
        outliers += table_notes.rows_to_check(data, surrogate.ensemble)
    return [*floors, *_no_effect(found.unexplained), *_infeasible(found), *outliers]


def _no_effect(results: list[str]) -> list[str]:
    if not results:
        return []
    return [
        f"These settings show no significant effect on {join_with_and(results)}, "
        f"so take what follows about {'it' if len(results) == 1 else 'them'} as a guess. "
        "More rows, or other settings, may change that."
    ]


def _infeasible(found: Conclusions) -> list[str]:
    if found.ranking.is_likely[0]:
        return []
    rows = found.feasible_runs
    so_far = f" It has happened, in {format_rows(rows)}." if len(rows) else ""
    return [
        f"No allowed setting is likely to {_be_feasible(found.model.problem)}: the highest "
        f"probability is {_percent(found.ranking.feasibility[0])}.{so_far} "
        "The next trials try to come closer."
    ]


def _failed_runs(problem: Problem) -> list[str]:
    failures = problem.data.failures
    if failures.empty:
        return []
    words = join_first_few([repr(word) for word in failures.unique()])
    return [
        f"Taken as failed runs: {format_rows(failures.index)} ({words}). "
        "The next trials keep away from them. If a result is only missing, leave its cell empty."
    ]


def _shortage(batch: Batch) -> list[str]:
    """How many new settings there are, if they are too few."""
    is_short = len(batch.trials) < batch.n_asked
    if batch.n_new == 0 and (is_short or set(batch.reasons) != {REPEAT}):
        return ["Every allowed setting has been run or is under way, so these trials are repeats."]
    return [f"Only {format_count(batch.n_new, 'new setting')} can be run."] if is_short else []


def _stopping(found: Conclusions) -> list[str]:
    if found.progress is Progress.SEARCHING:
        return []
    if found.progress is Progress.UNCONFIRMED:
        return [
            "Run the best setting before you end the search: the model sees little more to "
            "gain, but no run so far is close to that setting."
        ]
    (name,) = found.model.problem.objectives
    noise = found.model.noise(name)
    return [
        f"Within what is allowed, more trials are unlikely to improve {name} by more than "
        f"its noise, which is about {format_number(noise, noise)}."
    ]


def _why_a_first_design(problem: Problem, batch: Batch) -> str:
    done = format_count(len(problem.data.table), "result")
    return (
        f"The table has {done} for {problem.data.target}, and a model needs {MIN_ROWS} that are "
        f"not all alike. So here is a first design: {format_count(len(batch.trials), 'trial')}, "
        "spread over the allowed settings."
    )


def summary(suggestions: Suggestions) -> list[str]:
    problem, batch, found = suggestions
    notes = [*_failed_runs(problem), *table_notes.summary(problem.data), *_shortage(batch)]
    if found is None:
        return [_why_a_first_design(problem, batch), *notes]
    return [*_warnings(found), *notes, *best_settings(found)[:1], *_stopping(found)]


# The next trials


def table(suggestions: Suggestions) -> pd.DataFrame:
    """The run sheet as text: a row for each trial, unless it is wide and narrower if turned."""
    problem, batch, found = suggestions
    # Pairs, since one of the user's columns may have the name of one of ours.
    columns = [("trial", [str(k + 1) for k in range(len(batch.trials))])]
    columns += candidate_labels(problem, batch.trials).items()
    columns += [(k, as_written(problem.data, batch.trials, k)) for k in problem.data.inputs]
    if found:
        for name, intervals in found.trials.intervals.items():
            columns.append((f"expected {name}", [_interval(row) for row in intervals]))
        if found.trials.feasibility is not None:
            columns.append(("probability", [_percent(p) for p in found.trials.feasibility]))
        columns.append(("reason", batch.reasons))
    lines = [(heading, *cells) for heading, cells in columns]
    is_too_wide = len(lines) > max(MAX_COLUMNS, len(batch.trials) + 1)
    head, *body = lines if is_too_wide else zip(*lines, strict=True)
    return pd.DataFrame(body, columns=head)


def cautions(found: Conclusions) -> list[str]:
    texts = found.trials.cautions
    lines = []
    for text, own in texts[texts != ""].groupby(texts, sort=False):
        noun = "trial" if len(own) == 1 else "trials"
        lines.append(f"Caution for {noun} {join_with_and(own.index + 1)}: {text}.")
    return lines


def _about_columns(found: Conclusions) -> list[str]:
    lines = []
    if found.trials.intervals:
        lines.append("Brackets hold a 90% interval for one new measurement.")
    if found.trials.feasibility is not None:
        aim = _be_feasible(found.model.problem)
        lines.append(f"The probability says how likely a trial is to {aim}.")
    return lines


def about_trials(suggestions: Suggestions) -> str:
    """How to read the table."""
    problem, batch, found = suggestions
    if found is None:
        return (
            "Run them in this order, which is random. Paste them into your table with their "
            "results, and run this again with the same limits. If a run fails, write 'failed' in "
            "place of its result."
        )
    lines = _about_columns(found)
    if problem.has_aim:
        lines += [text for reason, text in _REASONS.items() if reason in batch.reasons]
    else:
        lines.append("With no goal to reach, these are the trials that would teach the model most.")
    if problem.objectives:
        lines.append(
            "A trial may expect less than the best setting: it goes where the model knows less, "
            "since a gain could hide there. It may expect more if it lies beyond your rows or "
            "takes a greater risk, and then only a run can confirm the gain."
        )
    return " ".join(lines)


def task(found: Conclusions) -> list[str]:
    """What the goals, the unfinished rows and the lots were taken to be."""
    problem = found.model.problem
    goals = [goal.in_words(k) for k, goal in (problem.responses | problem.setting_goals).items()]
    goals += [f"{name} = {level}" for name, level in problem.tests.items()]
    lines = [f"The goal: {'; '.join(goals)}."]
    if problem.under_way.any():
        rows = format_rows(problem.runs.index[problem.under_way])
        lines.append(f"Under way, with results missing: {rows}.")
    for name, surrogate in found.model.surrogates.items():
        if surrogate.has_lots:
            spread = format_number(np.ptp(surrogate.lot_effects), 10 * found.model.noise(name))
            lines.append(
                f"From one {problem.data.groups} to another, {name} differs by up to {spread}. "
                "Intervals and probabilities are for a new one."
            )
    return lines


# The best settings so far


def _setting_in_words(problem: Problem, label: str, expected: Predictions) -> str:
    """One setting, what to expect there, and any caution."""
    data = problem.data
    values = [f"{name} = {as_written(data, expected.settings, name)[0]}" for name in data.inputs]
    sentences = [f"{label}: {', '.join(values)}."]
    if expected.intervals:
        sentences.append(f"Expect {_expected(expected.intervals)}.")
    if expected.feasibility is not None:
        percent = _percent(expected.feasibility[0])
        sentences.append(f"The probability that it will {_be_feasible(problem)} is {percent}.")
    if expected.in_average_lot:
        sentences.append(
            f"In an average {data.groups}, expect {_expected(expected.in_average_lot)}."
        )
    if caution := expected.cautions.iloc[0]:
        sentences.append(f"Caution: {caution}.")
    return " ".join(sentences)


def _recommended(problem: Problem, own: Recommendation, superlative: str, modest: str) -> str:
    """A setting gets its superlative only if nothing beats it."""
    runs = own.better_runs
    is_beaten = own.has_better_setting or len(runs) > 0
    text = _setting_in_words(problem, modest if is_beaten else superlative, own.predictions)
    if len(runs) == 0:
        return text
    values = join_with_and(f"{name} {as_written(problem.data, runs, name)[0]}" for name in runs)
    within = ", within the limits" if problem.limits else ""
    return f"{text} Row {runs.index[0]} did better{within}: {values}."


def best_settings(found: Conclusions) -> list[str]:
    """The best setting and, if the objectives conflict, each one's own."""
    problem = found.model.problem
    if not problem.has_aim:
        return []
    if not found.ranking.is_likely[0]:
        return [_setting_in_words(problem, "The nearest setting", found.best.predictions)]
    if found.extremes:
        labels = ("The best balance", "A good balance")
    else:
        labels = ("The best setting, by the model", "The best setting that we can recommend")
    lines = [_recommended(problem, found.best, *labels)]
    for name, own in found.extremes.items():
        word = "high" if problem.goals[name].direction > 0 else "low"
        lines.append(_recommended(problem, own, f"For the {word}est {name}", f"For {word} {name}"))
    return lines


def about_best(problem: Problem) -> str:
    if not problem.has_aim:
        return "Give a goal to see them."
    return (
        "Settings like your own rows come first, as the model knows those, and so do the safer "
        "ones; trials may go further."
    )


def trade_off(found: Conclusions) -> str:
    objectives = found.model.problem.objectives
    if len(objectives) < 2 or not found.ranking.is_likely[0]:
        return ""
    names = join_with_and(objectives)
    if found.extremes:
        return f"No one setting is best for {names} together, so there is a trade-off to choose."
    return (
        f"Of the settings to rely on, one comes within the noise of the best for {names}, so "
        "little is traded off."
    )


def window(found: Conclusions) -> str:
    problem = found.model.problem
    if not problem.has_specification:
        return ""
    aim = f"a probability of at least {MIN_PROBABILITY:.0%} of meeting every limit"
    if found.window.empty:
        return f"There is no window yet: no setting has {aim}."
    ends = found.window.set_index("input").T.infer_objects()
    spans = []
    for name in ends:
        low, high = as_written(problem.data, ends, name)
        spans.append(f"{name} {low}" if low == high else f"{name} {low} to {high}")
    sums = "".join(
        f" Keep the sum of {join_with_and(names)} at {format_exact(total)}."
        for names, total in problem.space.mixtures
    )
    return f"Within these ranges together, a trial has {aim}: {', '.join(spans)}.{sums}"


# What was allowed


def _allowed_values(problem: Problem, name: str) -> str:
    space = problem.space
    if name in space.levels:
        return ", ".join(space.levels[name])
    if name in space.listed:
        return ", ".join(as_written(problem.data, pd.DataFrame({name: space.listed[name]}), name))
    low, high = as_written(problem.data, pd.DataFrame([space.low, space.high]), name)
    if low == high:
        return f"held at {low}"
    return f"from {low} to {high}{', on a log scale' if name in space.logged else ''}"


def allowed(problem: Problem, batch: Batch) -> list[str]:
    """The search space, a line for each setting and each constraint."""
    space = problem.space
    names = space.names if problem.candidates is None else space.limited
    lines = [f"{name}: {_allowed_values(problem, name)}." for name in names]
    lines += [f"{own.in_words()}." for own in space.constraints if not own.is_mixture]
    if problem.candidates is not None and batch.pool:
        counts = f"{len(batch.pool.settings):,} of {len(problem.candidates):,}"
        return [f"Candidates considered: {counts}.", *lines]
    for parts, total in space.mixtures:
        lines.append(f"{join_with_and(parts)} sum to {format_exact(total)}.")
    return lines
