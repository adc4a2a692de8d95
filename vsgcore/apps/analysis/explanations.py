"""The report's plain sentences on what matters."""

from typing import Any

import numpy as np

from vsgcore.apps.analysis import diagnostics
from vsgcore.apps.analysis.anova import ALPHA
from vsgcore.apps.analysis.effects import Effects, corners, differing_levels, grid, is_blend
from vsgcore.apps.analysis.plots import MAX_PANELS
from vsgcore.apps.analysis.terms import CURVATURE, DRIFT, INTERACTION, MAIN, NUISANCES, Term
from vsgcore.studies.effects import HELPS
from vsgcore.table.scores import Comparison
from vsgcore.wording import (
    format_exact,
    format_number,
    join_first_few,
    join_with_and,
)

# Conventions of wording.
SLIGHT = 0.1  # of a curve's span: a smaller step "hardly changes" it, and a smaller turn is no peak
MAX_INTERACTIONS = 3  # that get a sentence and a plot
MAX_ALIASES = 6  # that a sentence names

ABOUT_PANELS = (
    "Each panel varies one input, averaged over the others, and has a 90% band. Ticks mark "
    "measured values. These are patterns, not proof of cause."
)


def verdict(effects: Effects, result: Comparison) -> list[str]:
    """The significant terms, and the probable ones."""
    target = effects.design.data.target
    significant = [_label(effects, term) for term in effects.significant if term.kind != DRIFT]
    probable = join_first_few([_label(effects, term) for term in effects.probable])
    lines = []
    if significant:
        lines.append(
            f"Significant effects on {target}, largest first: {join_first_few(significant)}."
        )
    elif probable and effects.design.is_planned:  # stepwise p-values are too small to count on
        lines.append(
            f"No effect on {target} is significant after allowing for the number of terms."
        )
    elif result.skill.helps() == HELPS and result.scores.r2["Bayesian"] > 0:
        lines.append(f"No one input has a significant effect, though the model predicts {target}.")
    else:
        lines.append(
            f"These inputs show no significant effect on {target}, so do not rely on the "
            "predictions. More rows, or other inputs, may change that."
        )
    if probable:
        tests = [test for term, test in effects.anova.tests.items() if term.kind not in NUISANCES]
        n_terms = sum(np.isfinite(test.p) for test in tests)
        lines.append(
            f"Probable effects, with p < {ALPHA}: {probable}. Chance alone gives that to one term "
            f"in {1 / ALPHA:.0f}, and {n_terms} were tried."
        )
    return lines


def _label(effects: Effects, term: Term) -> str:
    """Centre points show curvature but not whose it is, so no one input is named for it."""
    others = [other for other in effects.aliases[term] if other.kind == term.kind == CURVATURE]
    return "curvature" if others else str(term)


def _drawn_terms(effects: Effects) -> list[Term]:
    """The significant terms, and then the probable ones that the fitted curves show.

    An input's curve always has its main effect, but no other term that the model left out.
    """
    terms = [*effects.significant, *effects.probable]
    return [t for t in terms if t.kind == MAIN or t in effects.anova.part_of(t).model]


def shown_interactions(effects: Effects) -> list[Term]:
    pairs = [term for term in _drawn_terms(effects) if term.kind == INTERACTION]
    return pairs[:MAX_INTERACTIONS]


def shown_inputs(effects: Effects) -> list[str]:
    """Those with a significant or a probable effect of their own, strongest first."""
    own = [term for term in _drawn_terms(effects) if term.kind in (MAIN, CURVATURE)]
    names = {term.names[0] for term in own if term.kind == MAIN or not effects.aliases[term]}
    return [name for name in effects.curves["input"].unique() if name in names]


def each_input(effects: Effects) -> list[str]:
    """A sentence for each of `shown_inputs`, and one for the others."""
    shown = shown_inputs(effects)
    lines = []
    for name in shown[:MAX_PANELS]:
        terms = [term for term in effects.significant if name in term.names]
        pairs = [pair for pair in [*terms, *shown_interactions(effects)] if name in pair.names]
        partners = list({other: None for pair in pairs for other in pair.names if other != name})
        is_significant = any(term.kind != INTERACTION for term in terms)
        grade = "" if is_significant else " (probable)"
        but = f" on average, but this depends on {join_with_and(partners)}" if partners else ""
        lines.append(f"{name}{grade}: {_shape(effects, name)}{but}.")
    if len(shown) > MAX_PANELS:
        lines.append(f"Smaller effects: {join_first_few(shown[MAX_PANELS:])}.")
    # The summary calls these curvatures probable, so their inputs must not be called unclear here.
    curvatures = [term for term in effects.probable if term.kind == CURVATURE]
    curved = [term.names[0] for term in curvatures if not effects.aliases[term]]
    others = [name for name in effects.design.factors if name not in [*shown, *curved]]
    if others:
        lines.append(f"No clear average effect: {join_first_few(others)}.")
    return lines


def _shape(effects: Effects, name: str) -> str:
    target = effects.design.data.target
    band = effects.curves[effects.curves["input"] == name].set_index("value")
    curve = band["mean"]
    span = np.ptp(curve)
    size = format_number(span, span)
    if not effects.design.factors[name].is_number:
        return f"{target} is {size} higher with {curve.idxmax()} than with {curve.idxmin()}"

    width = curve.index[-1] - curve.index[0]
    change = curve.iloc[-1] - curve.iloc[0]
    # A tested parabola turns where its curve does. Any other turn must clear the ends' intervals.
    is_parabola = effects.design.is_planned and Term(CURVATURE, (name,)) in _drawn_terms(effects)
    columns = ["mean"] if is_parabola else ["low", "high"]
    ends = band[columns].iloc[[0, -1]]
    turn = max(curve.max() - ends.max(axis=None), ends.min(axis=None) - curve.min())
    if turn > SLIGHT * span or abs(change) < span / 2:
        top = _value(curve.idxmax(), width)
        return (
            f"{target} is highest near {top}, and {size} lower near {_value(curve.idxmin(), width)}"
        )
    low = _value(curve.index[0], width)
    high = _value(curve.index[-1], width)
    return f"going from {low} to {high} {_change(change, abs(change), target)}"


def _value(value: Any, within: float) -> str:
    """A measured value as it was written, and a point along a curve to the digits that matter."""
    if isinstance(value, str):
        return value
    return min(format_exact(value), format_number(value, within / 10), key=len)


def _change(step: float, beside: float, what: str) -> str:
    if abs(step) < SLIGHT * beside:
        return f"hardly changes {what}"
    return f"{'raises' if step > 0 else 'lowers'} {what} by {format_number(abs(step), beside)}"


def interactions(effects: Effects) -> list[str]:
    return [interaction(effects, pair) for pair in shown_interactions(effects)]


def interaction(effects: Effects, pair: Term) -> str:
    target = effects.design.data.target
    name = f"{pair}" if pair in effects.significant else f"{pair} (probable)"
    if is_blend(effects.design, pair):
        size = effects.sizes[pair][0]
        gap = f"{format_number(abs(size), size)} {'higher' if size > 0 else 'lower'}"
        return f"{name}: half way between them, {target} is {gap} than plain blending would give."

    # Find the step in the first input that differs most between two levels of the second.
    levels = corners(effects.design, pair)
    means = grid(effects.anova, pair, levels)
    steps = means[:, np.newaxis] - means  # [to, from, level of the second]
    changes = steps[..., np.newaxis] - steps[:, :, np.newaxis]
    place = np.unravel_index(changes.argmax(), changes.shape)
    start, end = sorted(place[:2])
    here, there = sorted(place[2:])

    first, second = pair.names
    a, b = (list(map(format_exact, values)) for values in levels)
    return (
        f"{name}: changing {first} from {a[start]} to {a[end]} "
        f"{_change(steps[end, start, here], changes.max(), target)} when {second} is {b[here]}, "
        f"and {_change(steps[end, start, there], changes.max(), 'it')} when {second} is {b[there]}."
    )


def level_means(effects: Effects) -> list[str]:
    """For each shown category with over two levels: their means, and which of them differ."""
    lines = []
    for name in shown_inputs(effects)[:MAX_PANELS]:
        factor = effects.design.factors[name]
        if factor.is_number or len(factor.levels) == 2:
            continue
        curve = effects.curves[effects.curves["input"] == name].set_index("value")["mean"]
        means = [
            f"{format_number(mean, np.ptp(curve))} with {level}" for level, mean in curve.items()
        ]
        pairs = [f"{a} from {b}" for a, b in differing_levels(effects.anova, name)]
        differ = f"these differ: {join_first_few(pairs)}" if pairs else "no two of them differ"
        lines.append(f"Means by {name}: {', '.join(means)}. By Tukey's test, {differ}.")
    return lines


def cautions(effects: Effects) -> list[str]:
    """Drift, terms that cannot be told apart, and uneven scatter."""
    target = effects.design.data.target
    lines = []
    for term in [*effects.significant, *effects.probable]:
        aliases = effects.aliases[term]
        if term.kind == DRIFT:
            aliases = [other for other in aliases if other.kind != DRIFT]
            size = effects.sizes[term][0]
            lines.append(
                f"{target} drifts with {term.names[0]}, by {format_number(size, size)} from first "
                "to last. The effects allow for that. The predictions do not, so find its cause."
            )
        if aliases:
            others = " or ".join(map(str, aliases[:MAX_ALIASES]))
            either = " There is curvature in at least one." if term.kind == CURVATURE else ""
            lines.append(f"These rows cannot tell {term} from {others}.{either}")
    for name, noise in diagnostics.uneven_scatter(effects.anova).items():
        most = f"{format_number(noise.max(), noise.max())} around {_value(noise.idxmax(), 0)}"
        least = f"{format_number(noise.min(), noise.min())} around {_value(noise.idxmin(), 0)}"
        lines.append(
            f"{name} changes the scatter of {target}: its standard deviation is about {most}, "
            f"and {least}."
        )
    return lines
