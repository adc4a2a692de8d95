"""The report's sentences on what matters."""

from typing import Any

import numpy as np

from vsgcore.apps.analysis.effects import Effects
from vsgcore.apps.analysis.matter import SURE, Evidence
from vsgcore.apps.analysis.plots import MAX_PANELS
from vsgcore.apps.prepare import Number, TableData
from vsgcore.studies.effects import HELPS
from vsgcore.table.comparison import Comparison
from vsgcore.wording import exact, listed, number, some

CLEAR = 0.975  # the share of samples that must agree before an effect is stated
SMALL = 0.05  # of the target's range: a smaller interaction is not worth a sentence
TURN = 0.1  # of a curve's span: it must come back this far to have a peak or a dip
MAX_PAIRS = 3


def they_matter(evidence: Evidence, result: Comparison) -> bool:
    return evidence.sure or (result.skill.helps() == HELPS and result.scores.r2["Bayesian"] > 0)


def verdict(data: TableData, evidence: Evidence, matter: bool) -> str:
    if not matter:
        return (
            f"These inputs show no sure effect on {data.target}, so do not rely on the "
            "predictions. More rows, or other inputs, may change that."
        )
    if not evidence.sure:
        return f"The inputs matter: they predict {data.target} better than chance."
    odds = f"under 1 time in {1000 if evidence.chance < 0.001 else round(1 / SURE):,}"
    if evidence.by_repeats:
        return (
            f"The inputs matter: {data.target} differs more between the {evidence.n_points} "
            f"settings than between repeats, as chance would have it {odds}. That holds if each "
            "repeat was a trial of its own."
        )
    return f"The inputs matter: chance would give so clear a pattern in {data.target} {odds}."


def _value(value: Any, within: float) -> str:
    """A measured value as it was written, and a point along a curve to the digits that matter."""
    if isinstance(value, str):
        return value
    return min(exact(value), number(value, within / 10), key=len)


def clear_pairs(effects: Effects) -> list[Any]:
    pairs = effects.pairs
    is_clear = (pairs["chance"] > CLEAR) & (pairs["size"] > SMALL * np.ptp(effects.data.y))
    return list(pairs[is_clear].head(MAX_PAIRS).itertuples())


def _shape(effects: Effects, name: str) -> str:
    facts, kind, target = effects.inputs.loc[name], effects.data.inputs[name], effects.data.target
    size = number(facts["span"], facts["span"])
    if not isinstance(kind, Number):
        return f"{target} is {size} higher with {facts['top']} than with {facts['bottom']}"
    curve = effects.curves.loc[effects.curves["input"] == name, "mean"].to_numpy()
    low, high, top, bottom = (
        _value(v, kind.high - kind.low)
        for v in (kind.low, kind.high, facts["top"], facts["bottom"])
    )
    peak, dip = curve.max() - curve[[0, -1]].max(), curve[[0, -1]].min() - curve.min()
    if max(peak, dip) > TURN * facts["span"]:
        return f"{target} is highest near {top}, and {size} lower near {bottom}"
    change = curve[-1] - curve[0]
    verb = "raises" if change > 0 else "lowers"
    return f"going from {low} to {high} {verb} {target} by {number(abs(change), change)}"


def _reversal(effects: Effects, name: str) -> str:
    if not (share := effects.inputs.loc[name, "reverses"]):
        return ""
    partners = [
        pair.second if pair.first == name else pair.first
        for pair in clear_pairs(effects)
        if name in (pair.first, pair.second)
    ]
    cause = partners[0] if partners else "the other inputs"
    return f" on average. But this reverses in {share:.0%} of the rows, depending on {cause}"


def each_input(effects: Effects) -> list[str]:
    """A sentence for each input with a clear effect, strongest first, and one for the others."""
    clear = effects.inputs.index[effects.inputs["chance"] > CLEAR]
    lines = [f"{n}: {_shape(effects, n)}{_reversal(effects, n)}." for n in clear[:MAX_PANELS]]
    if len(clear) > MAX_PANELS:
        lines.append(f"Smaller effects: {some(clear[MAX_PANELS:])}.")
    if unclear := [name for name in effects.data.inputs if name not in clear]:
        lines.append(f"No clear average effect: {some(unclear)}.")
    return lines


def interaction(effects: Effects, pair: Any) -> str:
    target = effects.data.target
    if pair.blend:
        side = "higher" if pair.steps[0] > 0 else "lower"
        return (
            f"{pair.first} × {pair.second}: half way between them, {target} is "
            f"{number(pair.size, pair.size)} {side} than plain blending would give."
        )
    start, end, here, there = (
        v if isinstance(v, str) else exact(v) for v in pair.from_to + pair.at
    )
    first, second = (_change(step, pair.size) for step in pair.steps)
    return (
        f"{pair.first} × {pair.second}: changing {pair.varied} from {start} to {end} "
        f"{first.format(target)} when {pair.held} is {here}, but {second.format('it')} when "
        f"{pair.held} is {there}."
    )


def _change(step: float, size: float) -> str:
    """What a step does to `{}`."""
    if abs(step) < TURN * size:
        return "hardly changes {}"
    return f"{'raises' if step > 0 else 'lowers'} {{}} by {number(abs(step), size)}"


def interactions(effects: Effects) -> list[str]:
    return [interaction(effects, pair) for pair in clear_pairs(effects)]


def about_panels(effects: Effects) -> str:
    text = (
        f"Each panel varies one input, and shows the average predicted {effects.data.target} with "
        "a 90% band. Ticks mark measured values. These are patterns, not proof of cause."
    )
    count = len(effects.inputs)
    return (
        f"{text} These are the strongest {MAX_PANELS} of {count}." if count > MAX_PANELS else text
    )


def in_short(effects: Effects) -> list[str]:
    """The strongest inputs by name, and the interactions in full."""
    clear = effects.inputs.index[effects.inputs["chance"] > CLEAR]
    lines = [f"The largest effects, in order: {listed(clear[:3])}."] if len(clear) > 1 else []
    return lines + interactions(effects)
