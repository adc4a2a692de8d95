"""The report's part for a reader who checks it: the method, the table of tests and the fit."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from vsgcore.apps.analysis import diagnostics
from vsgcore.apps.analysis.anova import ALPHA, LENTH, STEPWISE, TYPE_II, Anova
from vsgcore.apps.analysis.effects import Effects
from vsgcore.apps.analysis.terms import BLOCK, NUISANCES
from vsgcore.wording import (
    format_count,
    format_number,
    format_rows,
    join_first_few,
    join_with_and,
)

_METHODS = {
    TYPE_II: "a type II analysis of variance of the model in this table",
    LENTH: "Lenth's method, since too few rows are left over to measure the noise",
    STEPWISE: (
        "stepwise regression, as the rows follow no design that has room for all terms. The same "
        "rows chose the terms, so the p-values are too small to take one by one"
    ),
}
ABOUT_TERMS = (
    "has every term, with a 90% interval. A main effect is the change from an input's low level to "
    "its high one; a composite design's star points lie beyond those. An interaction is half of "
    "how much one effect changes with the other input. A curvature is the gap between the curve "
    "and a straight line, and is negative for a peak."
)


def method(anova: Anova, outliers: Sequence[int] = ()) -> list[str]:
    """How the terms were tested."""
    first, *others = anova.parts
    lines = [f"The terms were tested by {_METHODS[first.method]}."]
    if len(outliers):
        lines.append(
            f"The tests leave out {format_rows(outliers)}, as mistyped. If that is wrong, their "
            "p-values are too small: use --keep."
        )
    blocks = anova.design.data.blocking
    if blocks:
        lines.append(f"Taken out as blocks: {join_with_and(blocks)}.")
    if len(first.stratum.y) < len(anova.design.y):
        lines.append(
            f"Repeats may not be independent runs, so the tests use {len(first.stratum.y)} means, "
            "one for each setting or group."
        )
    for part in others:
        lines.append(
            f"These terms are constant within each group: {join_first_few(part.stratum.candidates)}"
            f". As in a split plot, they were tested against the {len(part.stratum.y)} groups, by "
            f"{part.method}."
        )
    lines.append(
        "A term is significant if it stands after Holm's correction for the number of terms, and "
        f"probable if it has p < {ALPHA} without that."
    )
    return lines


def goodness_of_fit(summary: diagnostics.Summary) -> list[str]:
    if not summary.residual_df:
        return []
    noise = format_number(summary.standard_deviation, summary.standard_deviation / 10)
    lines = [
        f"The fit has R² = {summary.r2:.3f}. Its residuals have a standard deviation of {noise}, "
        f"with {format_count(summary.residual_df, 'degree')} of freedom."
    ]
    test = summary.lack_of_fit
    if np.isfinite(test.p):
        finding = "significant, so it misses part of the pattern"
        lines.append(
            f"Against the scatter of repeats, its lack of fit is "
            f"{finding if test.p < ALPHA else 'not significant'} (F = {test.F:.3g} with {test.df} "
            f"and {test.residual_df} degrees of freedom, p {_p_value(test.p, '= ')})."
        )
    return lines


def equation_accuracy(anova: Anova, summary: diagnostics.Summary) -> list[str]:
    """For a design. Terms that were picked with every run in view would flatter the figure."""
    part = anova.parts[0]
    if not anova.rows_are_runs or part.method == STEPWISE or np.isnan(summary.predicted_r2):
        return []
    nuisances = [term.names[0] for term in part.model if term.kind in NUISANCES]
    allowing = f", allowing for {join_with_and(nuisances)}" if nuisances else ""
    return [
        "Leaving out one run at a time, the least-squares equation has "
        f"R² = {summary.predicted_r2:.2f}{allowing}. The predictions come from a more flexible, "
        "Bayesian model."
    ]


def about_equation(effects: Effects) -> str:
    """What the equation is, and which of its terms stand in for others."""
    text = "This is the least-squares equation behind the tests, in your units"
    design = effects.design
    text += ", for an average block." if design.data.blocking else "."
    if not all(factor.is_number for factor in design.factors.values()):
        text += " A bracket is 1 where it holds, and otherwise 0."
    fitted = [term for part in effects.anova.parts for term in part.model]
    aliased = [term for term in fitted if term.kind != BLOCK and effects.aliases[term]]
    if aliased:
        text += (
            f" The rows cannot tell {join_first_few(aliased)} from other terms, so the equation "
            "could be wrong between or beyond the settings that were run."
        )
    return f"{text} The predictions above come from a more flexible model, and can differ."


def anova_table(effects: Effects) -> pd.DataFrame:
    """For the page: the terms of the model, and the significant and the probable ones."""
    tests = effects.anova.tests
    significant = effects.significant
    probable = effects.probable
    in_model = {term for part in effects.anova.parts for term in part.model}
    records = []
    for term in dict.fromkeys([*significant, *probable, *tests]):
        grade = "significant" if term in significant else "probable" if term in probable else ""
        if grade or term in in_model:
            df, residual_df, F, p = tests[term]
            size = effects.sizes.get(term, [np.nan])[0]
            records.append((str(term), size, f"{df}, {residual_df:.3g}", F, _p_value(p), grade))
    return pd.DataFrame(records, columns=["term", "size", "df", "F", "p", "grade"])


def _p_value(p: float, equals: str = "") -> str:
    """Two digits, down to the limit at which statistics programs stop. terms.csv has them all."""
    return "< 0.0001" if p < 0.0001 else f"{equals}{p:.2g}"
