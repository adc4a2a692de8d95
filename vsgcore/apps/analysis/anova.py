"""The analysis of variance: which model is fitted, how it is tested, and what is significant."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vsgcore.apps.analysis import stepwise
from vsgcore.apps.analysis.regression import MIN_RESIDUAL_DF, Fit, Stratum, Test, holm
from vsgcore.apps.analysis.strata import layout_of
from vsgcore.apps.analysis.terms import (
    CURVATURE,
    DRIFT,
    INTERACTION,
    MAIN,
    NUISANCES,
    Design,
    Settings,
    Term,
    design_of,
)
from vsgcore.apps.table_data import TableData
from vsgcore.arrays import Floats, Ints
from vsgcore.base import one_thread

ALPHA = 0.05  # of Holm's correction in a table of tests, and of each probable term alone
DRIFT_ALPHA = 0.01  # drift is in no standard model, so it joins one only on clearer evidence
MIN_LENTH_TERMS = 4  # the median of fewer effects says nothing of the noise

TYPE_II = "type II analysis of variance"
LENTH = "Lenth's method"
STEPWISE = "stepwise regression"


class Part(NamedTuple):
    """The analysis of one stratum."""

    stratum: Stratum
    method: str
    model: list[Term]
    tests: dict[Term, Test]  # of each term that these rows can test
    significant: list[Term]
    variance: float | None = None  # Lenth's estimate of the noise

    def fit(self, *extra: Term) -> Fit:
        """The model's fit. A stepwise one also takes in these terms, to give them a size."""
        missing = [
            term for term in extra if term in self.stratum.columns and term not in self.model
        ]
        if missing and self.method == STEPWISE:
            return self.stratum.fit(self.stratum.hierarchical([*self.model, *missing]))
        fit = self.stratum.fit(self.model, self.variance)
        if self.method == LENTH:
            return fit._replace(residual_df=next(iter(self.tests.values())).residual_df)
        return fit


@dataclass(frozen=True)
class Anova:
    design: Design
    parts: list[Part]  # the runs' and, for settings that are constant within groups, the groups'
    replicates: Ints  # a number for each row, which those with the same settings share
    rows_are_runs: bool

    @property
    def tests(self) -> dict[Term, Test]:
        return {term: test for part in self.parts for term, test in part.tests.items()}

    @property
    def significant(self) -> list[Term]:
        return [term for part in self.parts for term in part.significant]

    @property
    def probable(self) -> list[Term]:
        """Those with p < 0.05 alone, which do not stand after allowing for the number of terms."""
        terms = [term for term, test in self.tests.items() if test.p < ALPHA]
        return [t for t in terms if t not in self.significant and t.kind not in NUISANCES]

    @property
    def matter(self) -> bool:
        """Whether any input has a significant effect."""
        return any(term.kind != DRIFT for term in self.significant)

    def part_of(self, term: Term) -> Part:
        return next(part for part in self.parts if term in part.stratum.columns)


@one_thread()
def analyse(data: TableData, model: str = "") -> Anova:
    """Test the terms of a standard `model`: by default, the fullest that the rows support."""
    design = design_of(data, model)
    strata, replicates, rows_are_runs = layout_of(design)
    parts = [_analyse_stratum(design, stratum, replicates) for stratum in strata]
    return Anova(design, parts, replicates, rows_are_runs)


def _analyse_stratum(design: Design, stratum: Stratum, replicates: Ints) -> Part:
    """By the fullest standard model that the rows support, or else by stepwise regression."""
    if not design.is_planned:
        return _by_stepwise(design, stratum)

    terms = [term for term in stratum.candidates if term.kind != DRIFT]
    full = stratum.estimable(terms)
    has_repeats = len(set(replicates[stratum.index])) < len(stratum.y)
    if stratum.residual_df(full) >= (1 if has_repeats else MIN_RESIDUAL_DF):
        return _by_type2(design, stratum, full)
    if len(full) - len(stratum.fixed) >= MIN_LENTH_TERMS and _is_regular(stratum, full, terms):
        return _by_lenth(stratum, full)

    # There is no room for all interactions. Those of a two-way table are by convention its noise.
    additive = stratum.estimable(term for term in terms if term.kind != INTERACTION)
    has_categories = any(stratum.columns[term].shape[1] > 1 for term in terms if term.kind == MAIN)
    if has_categories and stratum.residual_df(additive):
        return _by_type2(design, stratum, additive)

    # A screening design. A smaller standard model will do, unless stepwise regression finds more.
    selected = _by_stepwise(design, stratum)
    linear = [term for term in additive if term.kind != CURVATURE]
    for model in (additive, linear):
        is_enough = set(selected.significant) <= set(model)
        if is_enough and stratum.residual_df(model) >= MIN_RESIDUAL_DF:
            return _by_type2(design, stratum, model)
    return selected


def _is_regular(stratum: Stratum, model: list[Term], terms: list[Term]) -> bool:
    """Whether any two terms are orthogonal or else fully aliased, as in a two-level fraction."""
    if not stratum.is_orthogonal(model):
        return False
    X = stratum.matrix(terms)[:, 1:]
    X = X[:, X.std(axis=0) > 0]
    correlations = np.corrcoef(X.T)
    return bool(np.allclose(correlations, np.round(correlations)))


def _by_type2(design: Design, stratum: Stratum, model: list[Term]) -> Part:
    drifts = [term for term in stratum.candidates if term.kind == DRIFT]
    drifts = [term for term in drifts if stratum.test_if_added(term, model).p < DRIFT_ALPHA][:1]
    model = [*model, *drifts]
    fit = stratum.fit(model)
    tests = {term: stratum.type2_test(term, model, fit) for term in model}
    tests = {term: test for term, test in tests.items() if not design.is_component(term)}
    significant = [*_significant(tests), *drifts]
    # A mixture's components are no part of Scheffé's table, so they leave its thresholds alone.
    tests |= _component_tests(design, fit)
    significant += filter(design.is_component, _significant(tests))
    return Part(stratum, TYPE_II, model, tests, significant)


def _by_lenth(stratum: Stratum, model: list[Term]) -> Part:
    tests, variance = stratum.lenth_tests(model)
    return Part(stratum, LENTH, model, tests, _significant(tests), variance)


def _by_stepwise(design: Design, stratum: Stratum) -> Part:
    chosen = stepwise.select(stratum)
    model = stratum.hierarchical(chosen)
    tests = {term: stratum.test_if_added(term, chosen) for term in stratum.candidates}
    of_components = _component_tests(design, stratum.fit(model))
    return Part(
        stratum, STEPWISE, model, tests | of_components, [*_significant(of_components), *chosen]
    )


def _component_tests(design: Design, fit: Fit) -> dict[Term, Test]:
    """A component of a mixture cannot change alone: it is tested with the others making room."""
    tests = {}
    for term in dict.fromkeys(fit.owners):
        if term is not None and design.is_component(term):
            ends = design.at(design.rows[list(term.names)].agg(["min", "max"]))
            least, most = model_matrix(design, fit, ends)
            tests[term] = fit.test(most - least)
    return tests


def _significant(tests: dict[Term, Test]) -> list[Term]:
    """Blocks and drift are no findings on the inputs, so they do not add to the number of terms."""
    return holm({t: test for t, test in tests.items() if t.kind not in NUISANCES}, ALPHA)


def model_matrix(design: Design, fit: Fit, settings: Settings) -> Floats:
    """The fit's columns at these settings, in an average block and halfway through the runs."""
    matrix = np.zeros((len(settings.X), len(fit.owners)))
    matrix[:, 0] = 1
    for term in dict.fromkeys(fit.owners):
        if term is not None and term.kind not in NUISANCES:
            mean = design.columns(term).mean(axis=0)
            matrix[:, fit.places(term)] = design.columns(term, settings) - mean
    return matrix
