"""The report's sentences on what matters."""

from typing import Any

import numpy as np

from vsgcore.apps.analysis.effects import Effects
from vsgcore.apps.analysis.plots import MAX_PANELS
from vsgcore.apps.analysis.terms import BEND, DRIFT, MAIN, PAIR, Term
from vsgcore.apps.prepare import Number
from vsgcore.studies.effects import HELPS
from vsgcore.table.scores import Comparison
from vsgcore.wording import format_exact, format_number, join_first_few, join_with_and

TURN = 0.1  # of a curve's span: a peak or a dip must stand this far beyond the band at its ends
MAX_PAIRS, MAX_ALIASES = 3, 6


def verdict(effects: Effects, result: Comparison) -> str:
    target = effects.data.target
    if effects.terms.matter:
        sure = [term for term in effects.sure if term.kind != DRIFT]
        return f"Sure effects on {target}, largest first: {join_first_few(sure)}."
    if result.skill.helps() == HELPS and result.scores.r2["Bayesian"] > 0:
        return f"No one input has a sure effect, though the model predicts {target} beyond chance."
    return (
        f"These inputs show no sure effect on {target}, so do not rely on the predictions. More "
        "rows, or other inputs, may change that."
    )


def _value(value: Any, within: float) -> str:
    """A measured value as it was written, and a point along a curve to the digits that matter."""
    if isinstance(value, str):
        return value
    return min(format_exact(value), format_number(value, within / 10), key=len)


def clear_pairs(effects: Effects) -> list[Term]:
    return [term for term in effects.sure if term.kind == PAIR][:MAX_PAIRS]


def clear_inputs(effects: Effects) -> list[str]:
    names = {term.names[0] for term in effects.sure if term.kind in (MAIN, BEND)}
    return [name for name in effects.curves["input"].unique() if name in names]


def _shape(effects: Effects, name: str) -> str:
    kind, target = effects.data.inputs[name], effects.data.target
    band = effects.curves[effects.curves["input"] == name].set_index("value")
    curve, outer = band["mean"], band.iloc[[0, -1]]
    span, change = np.ptp(curve), curve.iloc[-1] - curve.iloc[0]
    if not isinstance(kind, Number):
        size = format_number(span, span)
        return f"{target} is {size} higher with {curve.idxmax()} than with {curve.idxmin()}"
    places = kind.low, kind.high, curve.idxmax(), curve.idxmin()
    low, high, top, bottom = (_value(v, kind.high - kind.low) for v in places)
    turn = max(curve.max() - outer["high"].max(), outer["low"].min() - curve.min())
    if turn > TURN * span or abs(change) < span / 2:
        return (
            f"{target} is highest near {top}, and {format_number(span, span)} lower near {bottom}"
        )
    return f"going from {low} to {high} {_change(change, abs(change)).format(target)}"


def each_input(effects: Effects) -> list[str]:
    """A sentence for each input with a sure effect, strongest first, and one for the others."""
    clear, lines = clear_inputs(effects), []
    for name in clear[:MAX_PANELS]:
        pairs = [term.names for term in effects.sure if term.kind == PAIR and name in term.names]
        partners = [other for pair in pairs for other in pair if other != name]
        but = f" on average, but this depends on {join_with_and(partners)}" if partners else ""
        lines.append(f"{name}: {_shape(effects, name)}{but}.")
    if len(clear) > MAX_PANELS:
        lines.append(f"Smaller effects: {join_first_few(clear[MAX_PANELS:])}.")
    if unclear := [name for name in effects.terms.inputs if name not in clear]:
        lines.append(f"No clear average effect: {join_first_few(unclear)}.")
    return lines


def interaction(effects: Effects, pair: Term) -> str:
    target, size = effects.data.target, effects.sizes[pair][0]
    if effects.is_blend(pair):
        side = "higher" if size > 0 else "lower"
        return (
            f"{pair}: half way between them, {target} is {format_number(abs(size), size)} "
            f"{side} than plain blending would give."
        )
    levels = effects.corners(pair)
    grid = effects.grid(pair, levels)
    steps = grid[:, None] - grid  # [to, from, level of the second]
    changes = steps[..., None] - steps[:, :, None]
    place = np.unravel_index(changes.argmax(), changes.shape)
    (start, end), at = sorted(place[:2]), sorted(place[2:])
    a, b = (list(map(format_exact, values)) for values in levels)
    here, there = (_change(steps[end, start, j], changes.max()) for j in at)
    first, second = pair.names
    return (
        f"{pair}: changing {first} from {a[start]} to {a[end]} {here.format(target)} when {second} "
        f"is {b[at[0]]}, and {there.format('it')} when {second} is {b[at[1]]}."
    )


def _change(step: float, size: float) -> str:
    """What a step does to `{}`."""
    if abs(step) < TURN * size:
        return "hardly changes {}"
    return f"{'raises' if step > 0 else 'lowers'} {{}} by {format_number(abs(step), size)}"


def interactions(effects: Effects) -> list[str]:
    return [interaction(effects, pair) for pair in clear_pairs(effects)]


def cautions(effects: Effects) -> list[str]:
    """Drift, terms that cannot be told apart, and uneven scatter."""
    target, lines = effects.data.target, []
    for term in effects.sure:
        size, aliases = effects.sizes[term][0], effects.aliases[term]
        if term.kind == DRIFT:
            aliases = [other for other in aliases if other.kind != DRIFT]
            lines.append(
                f"{target} drifts with {term.names[0]}, by {format_number(size, size)} "
                "from first to last. The effects allow for that. "
                "The predictions do not, so find its cause."
            )
        if others := " or ".join(map(str, aliases[:MAX_ALIASES])):
            lines.append(f"These rows cannot tell {term} from {others}.")
    for name, noise in effects.scatter().items():
        most, least = (_value(v, 0) for v in (noise.idxmax(), noise.idxmin()))
        lines.append(
            f"{name} changes the scatter of {target}: its standard deviation is about "
            f"{format_number(noise.max(), noise.max())} around {most}, and "
            f"{format_number(noise.min(), noise.min())} around {least}."
        )
    return lines


ABOUT_TERMS = (
    "has every term, with a 90% interval. A main effect is the change from one end to the other, a "
    "bend the largest gap to a straight line, and a pair half of how much one effect changes with "
    "the other. Among many terms, a few intervals miss zero by chance: the sure ones allow for "
    "that."
)
ABOUT_PANELS = (
    "Each panel varies one input, with the others at their average, and has a 90% band. Ticks mark "
    "measured values. These are patterns, not proof of cause."
)
