"""The report's sentences and tables on settings and trials."""

from decimal import Decimal

import numpy as np
import pandas as pd

from vsgcore.apps import table_notes
from vsgcore.apps.analysis.anova import analyse
from vsgcore.apps.table_data import MIN_ROWS
from vsgcore.apps.trials.best import Best
from vsgcore.apps.trials.campaign import PROMISING, REPEAT, UNCERTAIN, Campaign
from vsgcore.apps.trials.paste import written
from vsgcore.apps.trials.rivals import feasible_rows, rivals_of
from vsgcore.apps.trials.start import Start
from vsgcore.apps.trials.window import WANTED
from vsgcore.wording import (
    format_count,
    format_exact,
    format_interval,
    format_number,
    format_rows,
    join_first_few,
    join_with_and,
)

BRACKETS = "Here and below, brackets hold a 90% interval for one new measurement."
_REASONS = {
    REPEAT: "A repeat runs a doubtful row again, because the answer depends on it.",
    PROMISING: "A promising trial is likely to do as well as your better rows, or to beat them.",
    UNCERTAIN: "An uncertain trial is a longer shot, chosen because the model cannot rule it out.",
}


def percent(chance: float) -> str:
    """The model cannot tell the last few points at either end."""
    return "under 5%" if chance < 0.05 else "over 95%" if chance > 0.95 else f"{chance:.0%}"


def _aim(campaign: Campaign) -> str:
    return "meet every limit" if campaign.limits or campaign.tests else "run without failing"


def _is_idle(campaign: Campaign, name: str) -> bool:
    own = campaign.levelled[name]
    return not analyse(own.without(own.table.index[campaign.models[name].suspect_])).matter


def doubts(best: Best, trials: pd.DataFrame) -> list[str]:
    """What the reader must know before anything else."""
    campaign = best.campaign
    lines: list[str] = []
    suspects: list[str] = []
    for name, model in campaign.models.items():
        own = campaign.data.with_target(name)
        lines += table_notes.floor_warning(
            own, model, pd.concat([best.rows[:1], trials], ignore_index=True)
        )
        suspects += table_notes.rows_to_check(own, model)
    idle = [name for name in campaign.models if _is_idle(campaign, name)]
    if idle:
        lines.append(
            f"These inputs show no sure effect on {join_with_and(idle)}, "
            f"so take what follows about {'it' if len(idle) == 1 else 'them'} as a guess. "
            "More rows, or other inputs, may change that."
        )
    if not best.is_likely:
        met = feasible_rows(campaign).index
        so_far = f" It has happened, in {format_rows(met)}." if len(met) else ""
        lines.append(
            f"No allowed setting is likely to {_aim(campaign)}: the best chance is "
            f"{percent(best.chance[0])}.{so_far} The next trials try to come closer."
        )
    return lines + suspects


def _failed(campaign: Start) -> list[str]:
    if campaign.data.failures.empty:
        return []
    rows = format_rows(campaign.data.failures.index)
    words = campaign.data.failures.unique()
    return [
        f"Taken as failed runs: {rows} ({join_first_few(list(map(repr, words)))}). "
        "The next trials keep away from them. If a result is only missing, leave its cell empty."
    ]


def task(campaign: Campaign) -> list[str]:
    """What the goals, the inputs and the unfinished rows were taken to be."""
    goals = [goal.in_words(k) for k, goal in campaign.goals.items() if k not in campaign.tests]
    goals += [f"{name} = {level}" for name, level in campaign.tests.items()]
    lines = [
        *_failed(campaign),
        *table_notes.summary(campaign.data),
        f"The goal: {'; '.join(goals)}.",
    ]
    if len(waiting := campaign.rows.index[campaign.under_way]):
        lines.append(f"Under way, with results missing: {format_rows(waiting)}.")
    for name, shifts in campaign.shifts.items():
        if len(shifts) > 1:
            lines.append(
                f"From one {campaign.data.groups} to another, {name} differs by up to "
                f"{format_number(np.ptp(shifts), campaign.noise(name) * 10)}. "
                "Intervals and chances are for a new one."
            )
    return lines


def _shortage(campaign: Start, trials: pd.DataFrame, is_short: bool) -> list[str]:
    """How many new settings there are, if the trials use them up."""
    n_new = int((~campaign.is_among(trials, campaign.rows)).sum())
    if n_new == 0 and (is_short or set(trials["reason"]) != {REPEAT}):
        return ["Every allowed setting has been run or is under way, so these trials are repeats."]
    return [f"Only {format_count(n_new, 'new setting')} can be run."] if is_short else []


def first_design(start: Start, trials: pd.DataFrame) -> list[str]:
    """The summary, while there is nothing to model."""
    done = format_count(len(start.data.table), "result")
    is_exhausted = bool(start.is_among(start.untried(), trials).all())
    return [
        f"The table has {done} for {start.data.target}, and a model needs {MIN_ROWS} that are not "
        f"all alike. So here is a first design: {format_count(len(trials), 'trial')}, "
        "spread over the allowed settings.",
        *_shortage(start, trials, is_short=is_exhausted),
        "Run them in this order, which is random. Paste them into your table with their results, "
        "and run this again with the same limits. If a run fails, write 'failed' in place of its "
        "result.",
        *_failed(start),
        *table_notes.summary(start.data),
    ]


def allowed(campaign: Start) -> list[str]:
    """The search space, a line for each setting and each constraint."""
    space = campaign.space
    lines = []
    for name in campaign.data.inputs if campaign.candidates is None else space.limited:
        if name in space.levels:
            lines.append(f"{name}: {', '.join(space.levels[name])}.")
        elif name in space.listed:
            values = written(campaign.data, pd.DataFrame({name: space.listed[name]}), name)
            lines.append(f"{name}: {', '.join(values)}.")
        else:
            low, high = written(campaign.data, pd.DataFrame([space.low, space.high]), name)
            scale = ", on a log scale" if name in space.logged else ""
            span = f"held at {low}" if low == high else f"from {low} to {high}{scale}"
            lines.append(f"{name}: {span}.")
    lines += [f"{tie.in_words()}." for tie in space.constraints if not tie.is_mixture]
    if isinstance(campaign, Campaign) and campaign.candidates is not None:
        used = len(campaign.settings)
        given = len(campaign.candidates)
        return [f"Candidates considered: {used:,} of {given:,}.", *lines]
    sums = [
        f"{join_with_and(names)} sum to {format_exact(total)}." for names, total in space.mixtures
    ]
    return lines + sums


def _expected(campaign: Campaign, rows: pd.DataFrame) -> dict[str, list[str]]:
    """For each response: each row's prediction and interval."""
    found = campaign.described(rows).to_numpy()
    return {
        name: ["{} ({} to {})".format(*format_interval(*row[3 * j : 3 * j + 3])) for row in found]
        for j, name in enumerate(campaign.models)
    }


def _within_a_lot(campaign: Campaign, row: pd.DataFrame) -> str:
    """What to expect without the doubt about a new lot's shift, which moves all settings alike."""
    X = campaign.data.encode(row)
    texts = []
    for name, model in campaign.models.items():
        if len(campaign.shifts[name]) > 1:
            low, high = np.quantile(model.predict_measurements(X), [0.05, 0.95])
            value, low, high = format_interval(model.predict(X)[0], low, high)
            texts.append(f"{name} {value} ({low} to {high})")
    if not texts:
        return ""
    return f" In an average {campaign.data.groups}, expect {join_with_and(texts)}."


def in_words(campaign: Campaign, row: pd.DataFrame, label: str) -> str:
    """One row's settings, what to expect there, and any caution."""
    data = campaign.data
    settings = [f"{name} = {written(data, row, name)[0]}" for name in data.inputs]
    line = f"{label}: {', '.join(settings)}."
    if expected := [f"{name} {texts[0]}" for name, texts in _expected(campaign, row).items()]:
        line += f" Expect {join_with_and(expected)}."
    if campaign.has_chance:
        line += f" Its chance to {_aim(campaign)} is {percent(campaign.chance(row)[0])}."
    line += _within_a_lot(campaign, row)
    caution = data.cautions(row).iloc[0]
    return f"{line} Caution: {caution}." if caution else line


def _resolution(campaign: Campaign, row: pd.DataFrame, name: str) -> float:
    """Half of the last digit that the page shows of this prediction. A setting is exact."""
    if name not in campaign.models:
        return 0.0
    text, _, _ = _expected(campaign, row)[name][0].partition(" ")
    return 0.5 * 10.0 ** int(Decimal(text.replace(",", "")).as_tuple().exponent)


def _labelled(best: Best, place: int, names: list[str], superlative: str, modest: str) -> str:
    """A setting gets its superlative only if nothing beats it in these goals."""
    campaign = best.campaign
    row = best.rows.iloc[[place]]
    if not names:
        return in_words(campaign, row, superlative)
    rivals = rivals_of(best, place, {name: _resolution(campaign, row, name) for name in names})
    if rivals.rows.empty:
        return in_words(campaign, row, modest if rivals.has_setting else superlative)
    values = [f"{name} {written(campaign.data, rivals.rows[:1], name)[0]}" for name in names]
    within = ", within the limits" if campaign.limits else ""
    better = f"Row {rivals.rows.index[0]} did better{within}: {join_with_and(values)}."
    return f"{in_words(campaign, row, modest)} {better}"


def best_settings(best: Best) -> list[str]:
    """The best setting and, if the goals pull apart, each one's own."""
    campaign = best.campaign
    if not campaign.has_aim:
        return []
    if not best.is_likely:
        return [in_words(campaign, best.rows[:1], "The nearest setting")]
    labels = ("The best setting, by the model", "The best setting to rely on")
    if best.ends:
        labels = ("The best balance", "A good balance")
    names = [name for name in campaign.directed if name not in campaign.tests]
    lines = [_labelled(best, 0, names, *labels)]
    for name, place in best.ends.items():
        word = "high" if campaign.goals[name].direction > 0 else "low"
        lines.append(
            _labelled(best, place, [name], f"For the {word}est {name}", f"For {word} {name}")
        )
    return lines


def about_best(campaign: Campaign) -> str:
    if not campaign.has_aim:
        return f"Give a goal to see them. {BRACKETS}"
    return (
        "Settings like your own rows come first, as the model knows those, and so do the safer "
        f"ones; trials may go further. {BRACKETS}"
    )


def trade_off(best: Best) -> str:
    if len(best.campaign.directed) < 2 or not best.is_likely:
        return ""
    names = join_with_and(best.campaign.directed)
    if best.ends:
        return f"No one setting is best for {names} together, so there is a trade-off to choose."
    return (
        f"Of the settings to rely on, one comes within the noise of the best for {names}, so "
        "little is traded off."
    )


def table(campaign: Start, trials: pd.DataFrame) -> pd.DataFrame:
    """The trials as text, turned so that the table is as narrow as it can be."""
    fields = [(name, written(campaign.data, trials, name)) for name in campaign.data.inputs]
    if isinstance(campaign, Campaign):
        fields += [(f"expected {k}", texts) for k, texts in _expected(campaign, trials).items()]
        if campaign.has_chance:
            fields.append(("chance", list(map(percent, campaign.chance(trials)))))
        fields.append(("reason", trials["reason"].tolist()))
    numbers = [str(k) for k in range(1, len(trials) + 1)]
    lines = [["trial", *numbers], *([name, *texts] for name, texts in fields)]
    head, *body = lines if len(trials) <= len(fields) else zip(*lines, strict=True)
    return pd.DataFrame(body, columns=head)


def cautions(campaign: Campaign, trials: pd.DataFrame) -> list[str]:
    texts = campaign.data.cautions(trials.reset_index(drop=True))
    return [
        f"Caution for {'trial' if len(own) == 1 else 'trials'} "
        f"{join_with_and(own.index + 1)}: {text}."
        for text, own in texts.groupby(texts, sort=False)
        if text
    ]


def _about_window(campaign: Campaign, window: pd.DataFrame) -> list[str]:
    aim = f"a chance of at least {WANTED:.0%} to meet every limit"
    if not (campaign.limits or campaign.tests):
        return []
    if window.empty:
        return [f"There is no window yet: no setting has {aim}."]
    ends = window.set_index("input").T.infer_objects()
    spans = {name: dict.fromkeys(written(campaign.data, ends, name)) for name in ends}
    ranges = ", ".join(f"{name} {' to '.join(span)}" for name, span in spans.items())
    sums = "".join(
        f" Keep the sum of {join_with_and(names)} at {format_exact(total)}."
        for names, total in campaign.space.mixtures
    )
    return [f"Within these ranges together, a trial has {aim}: {ranges}.{sums}"]


def _about_stopping(best: Best) -> list[str]:
    campaign = best.campaign
    if not best.is_settled or _is_idle(campaign, campaign.directed[0]):
        return []
    if not best.has_been_run:
        return [
            "Run the best setting before you end the search: the model sees little more to "
            "gain, but no run so far is close to that setting."
        ]
    name = campaign.directed[0]
    noise = format_number(campaign.noise(name), campaign.noise(name))
    return [
        f"Within what is allowed, more trials are unlikely to improve {name} by more than "
        f"its noise, which is about {noise}."
    ]


def finish(best: Best, window: pd.DataFrame) -> list[str]:
    """Whether there is a window, and whether the search can end."""
    return _about_window(best.campaign, window) + _about_stopping(best)


def tally(trials: pd.DataFrame) -> str:
    counts = trials["reason"].value_counts().sort_index()
    text = (
        "To run next: "
        f"{join_with_and(format_count(n, f'{reason} trial') for reason, n in counts.items())}."
    )
    return f"{text} {_REASONS[REPEAT]}" if REPEAT in counts else text


def about_trials(campaign: Campaign, trials: pd.DataFrame, asked: int) -> str:
    lines = [text for reason, text in _REASONS.items() if reason in set(trials["reason"])]
    if campaign.directed:
        lines.append(
            "A trial may expect less than the best setting: it goes where the model is less sure, "
            "since a gain could hide there. It may expect more if it lies beyond your rows or "
            "takes a greater risk, and then only a run can confirm the gain."
        )
    if not campaign.has_aim:
        lines = ["With no goal to reach, these are the trials that would teach the model most."]
    return " ".join([*_shortage(campaign, trials, is_short=len(trials) < asked), *lines])
