"""What the terms amount to in the target's units: sizes, curves, and differences between levels."""

from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from vsgcore.apps.analysis import diagnostics
from vsgcore.apps.analysis.anova import ALPHA, Anova, model_matrix
from vsgcore.apps.analysis.terms import BLOCK, CURVATURE, DRIFT, INTERACTION, MAIN, Design, Term
from vsgcore.arrays import Floats
from vsgcore.base import one_thread

N_POINTS = 15  # along a curve
COVERAGE = 0.9  # of every interval


@dataclass(frozen=True)
class Effects:
    anova: Anova
    aliases: dict[Term, list[Term]]
    sizes: dict[Term, Floats]  # each with the ends of its interval; the largest first
    curves: pd.DataFrame  # each input's, the strongest first

    @property
    def design(self) -> Design:
        return self.anova.design

    @property
    def significant(self) -> list[Term]:
        """The largest first."""
        return [term for term in self.sizes if term in self.anova.significant]

    @property
    def probable(self) -> list[Term]:
        probable = self.anova.probable
        return [term for term in self.sizes if term in probable]

    @property
    def table(self) -> pd.DataFrame:
        """A row for each term: the significant ones, the probable ones, and then the others."""
        tests = self.anova.tests
        significant = self.significant
        records = []
        for term in dict.fromkeys([*significant, *self.probable, *self.sizes]):
            size, low, high = self.sizes[term]
            df, _, F, p = tests.get(term, [np.nan] * 4)
            aliases = "; ".join(map(str, self.aliases[term]))
            records.append((str(term), size, low, high, aliases, df, F, p, term in significant))
        columns = ["term", "size", "low", "high", "aliases", "df", "F", "p", "significant"]
        return pd.DataFrame(records, columns=columns)


@one_thread()
def effects_of(anova: Anova) -> Effects:
    aliases: dict[Term, list[Term]] = {}
    for part in anova.parts:
        aliases |= diagnostics.aliases(part)
    sizes = {term: _size(anova, term) for term in aliases if term.kind != BLOCK}
    largest_first = sorted(sizes, key=lambda term: -np.nan_to_num(abs(sizes[term][0])))
    curves = pd.concat(_curve(anova, name, aliases) for name in anova.design.factors)
    curves = curves.sort_values("span", ascending=False, kind="stable")
    return Effects(anova, aliases, {term: sizes[term] for term in largest_first}, curves)


def estimate(anova: Anova, term: Term, settings: pd.DataFrame, weights: Floats) -> Floats:
    """Weighted sums of the fitted target at these settings, in a model that has this term.

    `weights` has a row for each sum, and the answer has its value, and the ends of its interval.
    """
    design = anova.design
    places = design.at(settings)
    values = design.y.mean() * weights.sum(axis=1)
    variances = np.zeros(len(weights))
    for part in anova.parts:
        fit = part.fit(term)
        contrasts = weights @ model_matrix(design, fit, places)
        if term not in part.stratum.columns:
            contrasts[:, 0] = 0  # the intercept counts once
        values += design.y.std() * contrasts @ fit.coefficients
        variances += design.y.var() * np.sum(contrasts @ fit.covariance * contrasts, axis=1)
        if term in part.stratum.columns:
            residual_df = fit.residual_df
    margins = special.stdtrit(residual_df, (1 + COVERAGE) / 2) * np.sqrt(variances.clip(min=0))
    return np.column_stack([values, values - margins, values + margins])


def fitted(anova: Anova, term: Term, settings: pd.DataFrame) -> Floats:
    """The fitted target and its interval, at each of these settings."""
    return estimate(anova, term, settings, np.eye(len(settings)))


def grid(anova: Anova, pair: Term, levels: list[list[Any]]) -> Floats:
    """The fitted target, with a row for each level of the pair's first input."""
    settings = pd.DataFrame(product(*levels), columns=list(pair.names))
    return fitted(anova, pair, settings)[:, 0].reshape(len(levels[0]), -1)


def values_of(design: Design, name: str) -> list[Any]:
    """Levels, points along a parabola, or measured values: a spline is unsure between those."""
    if not design.factors[name].is_number:
        return design.factors[name].levels
    measured = np.unique(design.rows[name])
    if len(measured) > 2 and design.is_planned:
        return list(np.linspace(measured[0], measured[-1], N_POINTS))
    return list(np.unique(np.quantile(measured, np.linspace(0, 1, N_POINTS), method="nearest")))


def corners(design: Design, pair: Term) -> list[list[Any]]:
    """Each input's levels: of a number, the widest two with rows at or beyond each corner."""
    if len(design.products(pair)) > 1:
        return _all_levels(design, pair)
    numbers = [name for name in pair.names if design.factors[name].is_number]
    box: dict[str, list[Any]] = {}
    for share in np.arange(0, 0.5, 0.05):
        narrower = {}
        for name in numbers:
            measured = np.unique(design.rows[name])
            narrower[name] = list(np.quantile(measured, [share, 1 - share], method="nearest"))
        if box and any(low == high for low, high in narrower.values()):
            break
        box = narrower
        sides = [(design.rows[k] <= low, design.rows[k] >= high) for k, (low, high) in box.items()]
        if all(np.all(corner, axis=0).any() for corner in product(*sides)):
            break
    return [box.get(name) or design.factors[name].levels for name in pair.names]


def _all_levels(design: Design, pair: Term) -> list[list[Any]]:
    """For parabolas by level, which may differ most between the ends."""
    levels = {name: design.factors[name].levels for name in pair.names}
    for name in pair.names:
        if design.factors[name].is_number:
            levels[name] = list(np.unique(design.rows[name]))
    return list(levels.values())


def is_blend(design: Design, pair: Term) -> bool:
    """Whether both inputs are components of one mixture."""
    first, second = pair.names
    return first in design.mixtures and second in design.mixtures[first].names


def blends(design: Design, pair: Term, count: int) -> pd.DataFrame:
    """Mixtures in which one component replaces another, over their widest range."""
    first, second = pair.names
    a = design.rows[first]
    b = design.rows[second]
    least = (a + b - b.max()).clip(lower=a.min())
    most = (a + b - b.min()).clip(upper=a.max())
    row = (most - least).idxmax()
    amounts = np.linspace(least[row], most[row], count)
    line = design.rows.loc[[row] * count, design.mixtures[first].names].reset_index(drop=True)
    return line.assign(**{first: amounts, second: a[row] + b[row] - amounts})


def differing_levels(anova: Anova, name: str) -> list[tuple[str, str]]:
    """The pairs of a category's levels whose means differ, by Tukey's method."""
    from statsmodels.stats.libqsturng import qsturng  # only here: few tables need it

    term = Term(MAIN, (name,))
    levels = anova.design.factors[name].levels
    differences = estimate(anova, term, pd.DataFrame({name: levels}), _differences(len(levels)))
    residual_df = anova.part_of(term).fit(term).residual_df
    t = special.stdtrit(residual_df, (1 + COVERAGE) / 2)
    standard_errors = (differences[:, 2] - differences[:, 0]) / t
    limits = qsturng(1 - ALPHA, len(levels), residual_df) / np.sqrt(2) * standard_errors
    pairs = zip(combinations(levels, 2), abs(differences[:, 0]) > limits, strict=True)
    return [pair for pair, differs in pairs if differs]


def _curve(anova: Anova, name: str, aliases: dict[Term, list[Term]]) -> pd.DataFrame:
    design = anova.design
    values = values_of(design, name)
    if any(other.kind == CURVATURE for other in aliases.get(Term(CURVATURE, (name,)), [])):
        values = [values[0], values[-1]]  # the curvature between them may be another input's
    mean, low, high = fitted(anova, Term(MAIN, (name,)), pd.DataFrame({name: values})).T
    curve = {"input": name, "value": pd.Series(values, dtype=object), "mean": mean}
    return pd.DataFrame(curve | {"low": low, "high": high, "span": np.ptp(mean)})


def _size(anova: Anova, term: Term) -> Floats:
    """The textbook's effect, with its interval. Where there are several, it is the largest."""
    design = anova.design
    fit = anova.part_of(term).fit(term)
    if term not in fit.owners:
        return np.full(3, np.nan)  # an alias has its place
    if term.kind == DRIFT:
        j = fit.owners.index(term)
        error = np.sqrt(fit.covariance[j, j])
        margin = special.stdtrit(fit.residual_df, (1 + COVERAGE) / 2) * error
        return design.y.std() * (fit.coefficients[j] + np.array([0, -margin, margin]))
    options = estimate(anova, term, *_contrasts(design, term))
    return options[abs(options[:, 0]).argmax()]


def _contrasts(design: Design, term: Term) -> tuple[pd.DataFrame, Floats]:
    """Settings, and the weighted sums of the target at them that can stand for this term."""
    levels = [design.factors[name].levels for name in term.names]
    if term.kind == MAIN:  # from the low level to the high
        return pd.DataFrame({term.names[0]: levels[0]}), _differences(len(levels[0]))
    if term.kind == INTERACTION and is_blend(design, term):  # the gap to plain blending
        return blends(design, term, 3), np.array([[-0.5, 1, -0.5]])
    if term.kind == INTERACTION:  # half of how much one effect changes with the other input
        if len(design.products(term)) > 1:
            levels = _all_levels(design, term)
        settings = pd.DataFrame(product(*levels), columns=list(term.names))
        return settings, np.kron(_differences(len(levels[0])), _differences(len(levels[1]))) / 2
    # Curvature: how far the straight line between the levels lies above the curve.
    low, high = levels[0]
    middle = (low + high) / 2
    values = [low, middle, high] if design.is_planned else values_of(design, term.names[0])
    share = np.interp(values, [values[0], values[-1]], [0, 1])
    weights = -np.eye(len(values))
    weights[:, 0] += 1 - share
    weights[:, -1] += share
    return pd.DataFrame({term.names[0]: values}), weights


def _differences(count: int) -> Floats:
    """Weights for each later level less each earlier one."""
    earlier, later = np.triu_indices(count, 1)
    return np.eye(count)[later] - np.eye(count)[earlier]
