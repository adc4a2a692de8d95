"""The report's sentences and tables on settings and trials."""

import pandas as pd

from vsgcore.apps import account
from vsgcore.apps.analysis.terms import Terms
from vsgcore.apps.trials.best import Best
from vsgcore.apps.trials.campaign import PROMISING, REPEAT, UNCERTAIN, Campaign
from vsgcore.apps.trials.paste import written
from vsgcore.wording import counted, exact, interval, listed, rows_named

BRACKETS = "Here and below, brackets hold a 90% interval for one new measurement."
_REASONS = {
    REPEAT: "A repeat runs a doubtful row again, because the answer depends on it.",
    PROMISING: "A promising trial is likely to do as well as your better rows, or to beat them.",
    UNCERTAIN: "An uncertain trial is a longer shot, chosen because the model cannot rule it out.",
}


def percent(chance: float) -> str:
    """The model cannot tell the last few points at either end."""
    return "under 5%" if chance < 0.05 else "over 95%" if chance > 0.95 else f"{chance:.0%}"


def doubts(best: Best, trials: pd.DataFrame, seed: int) -> list[str]:
    """What the reader must know before anything else."""
    campaign, idle, lines, suspects = best.campaign, [], [], []
    for name, model in campaign.models.items():
        own = campaign.data.of(name)
        lines += account.floor(own, model, pd.concat([best.rows[:1], trials], ignore_index=True))
        suspects += account.rows_to_check(own, model)
        kept = own.without(own.table.index[model.suspect_])
        if not Terms(kept).matter:
            idle.append(name)
    if idle:
        lines.append(
            f"These inputs show no sure effect on {listed(idle)}, so take what follows about "
            f"{'it' if len(idle) == 1 else 'them'} as a guess. More rows, or other inputs, may "
            "change that."
        )
    if not best.is_likely:
        lines.append(
            "No allowed setting is likely to meet every limit: the best chance is "
            f"{percent(best.chance[0])}. The next trials try to come closer."
        )
    return lines + suspects


def task(campaign: Campaign) -> list[str]:
    """What the goals, the inputs and the unfinished rows were taken to be."""
    goals = [goal.in_words(name) for name, goal in campaign.goals.items()]
    lines = [*account.in_short(campaign.data), f"The goal: {'; '.join(goals)}."]
    if len(waiting := campaign.rows.index[campaign.under_way]):
        lines.append(f"Under way, with results missing: {rows_named(waiting)}.")
    return lines


def allowed(campaign: Campaign) -> list[str]:
    space, lines = campaign.space, []
    for name in campaign.data.inputs if campaign.candidates is None else space.limited:
        if name in space.levels:
            lines.append(f"{name}: {', '.join(space.levels[name])}.")
        else:
            low, high = written(campaign, pd.DataFrame([space.low, space.high]), name)
            lines.append(
                f"{name}: held at {low}." if low == high else f"{name}: from {low} to {high}."
            )
    if campaign.candidates is not None:
        used, given = len(campaign.settings), len(campaign.candidates)
        return [f"Candidates considered: {used:,} of {given:,}.", *lines]
    sums = campaign.data.mixtures
    return lines + [f"{listed(names)} sum to {exact(total)}." for names, total in sums]


def in_words(campaign: Campaign, rows: pd.DataFrame, labels: list[str]) -> list[str]:
    """For each row: its settings, what to expect there, and any caution."""
    found, lines = campaign.described(rows), []
    settings = {name: written(campaign, rows, name) for name in campaign.data.inputs}
    cautions = campaign.data.cautions(rows.reset_index(drop=True))
    for k, label in enumerate(labels):
        values = found.iloc[k].to_numpy()
        expected = [
            "{} {} ({} to {})".format(name, *interval(*values[3 * j : 3 * j + 3]))
            for j, name in enumerate(campaign.models)
        ]
        setting = ", ".join(f"{name} = {texts[k]}" for name, texts in settings.items())
        line = f"{label}: {setting}. Expect {listed(expected)}."
        if campaign.has_limits:
            line += f" The chance of meeting every limit is {percent(values[-1])}."
        lines.append(f"{line} Caution: {cautions[k]}." if cautions[k] else line)
    return lines


def best_settings(best: Best) -> list[str]:
    """The best setting and, if the goals pull apart, each one's own."""
    campaign, ends = best.campaign, best.ends
    if not campaign.has_aim:
        return []
    labels = ["The best balance" if ends else "The best setting, by the model"]
    labels = labels if best.is_likely else ["The nearest setting"]
    labels += [
        f"For the {'highest' if campaign.goals[k].direction > 0 else 'lowest'} {k}" for k in ends
    ]
    return in_words(campaign, best.rows.iloc[[0, *ends.values()]], labels)


def about_best(campaign: Campaign) -> str:
    how = "Settings like your own rows come first, as the model knows those; trials may go further."
    return f"{how if campaign.has_aim else 'Give a goal to see them.'} {BRACKETS}"


def trade_off(best: Best) -> str:
    if len(best.campaign.directed) < 2 or not best.is_likely:
        return ""
    names = listed(best.campaign.directed)
    if best.ends:
        return f"No one setting is best for {names} together, so there is a trade-off to choose."
    return f"One setting comes within the noise of the best for {names}, so little is traded off."


def next_trials(campaign: Campaign, trials: pd.DataFrame) -> list[str]:
    labels = [f"Trial {k} ({reason})" for k, reason in enumerate(trials["reason"], 1)]
    return in_words(campaign, trials, labels)


def tally(trials: pd.DataFrame) -> str:
    counts = trials["reason"].value_counts().sort_index()
    text = f"To run next: {listed(counted(n, f'{reason} trial') for reason, n in counts.items())}."
    return f"{text} {_REASONS[REPEAT]}" if REPEAT in counts else text


def about_trials(campaign: Campaign, trials: pd.DataFrame, asked: int) -> str:
    lines = [text for reason, text in _REASONS.items() if reason in set(trials["reason"])]
    if not campaign.has_aim:
        lines = ["With no goal to reach, these are the trials that would teach the model most."]
    if len(trials) < asked:
        lines.insert(0, f"Only {counted(len(trials), 'new setting')} can be run.")
    return " ".join(lines)
