"""The analysis of variance: which rows test which terms, in which model, and what stands out."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.apps.analysis import stepwise
from vsgcore.apps.analysis.regression import Fit, Stratum, Test, beyond, f_test
from vsgcore.apps.analysis.terms import BLOCK, DRIFT, INTERACTION, MAIN, Design, Term, design_of
from vsgcore.apps.prepare import TableData
from vsgcore.arrays import Floats, Ints
from vsgcore.base import one_thread
from vsgcore.table.coding import one_hot
from vsgcore.table.replicates import near_replicate_groups

ALPHA = 0.05  # the risk of any false term among the significant ones, and of each probable one
DRIFT_ALPHA = 0.01  # drift is in no standard model, so it joins one only on clearer evidence
MIN_RESIDUAL_DF = 3  # with fewer, an F test has hardly any power, unless they come from repeats
# Repeats are readings of one specimen, and not runs, if the settings scatter about the model this
# many times as much in variance, at this p-value. A convention: real lack of fit is seldom so large.
SUBSAMPLING_F = 25
SUBSAMPLING_P = 0.001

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
        """The model's fit, with any of these terms that it lacks and that it has room for."""
        missing = [
            term for term in extra if term in self.stratum.columns and term not in self.model
        ]
        if missing and self.method == STEPWISE:
            return self.stratum.fit(self.stratum.hierarchical([*self.model, *missing]))
        fit = self.stratum.fit(self.model, self.variance)
        if self.method == LENTH:
            return fit._replace(residual_df=round(next(iter(self.tests.values())).residual_df))
        return fit


@dataclass(frozen=True)
class Anova:
    design: Design
    parts: list[Part]  # the runs' and, for settings that are constant within groups, the groups'
    replicates: Ints  # a number for each row, which those with the same settings share
    repeats_are_runs: bool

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
        return [t for t in terms if t not in self.significant and t.kind not in (BLOCK, DRIFT)]

    @property
    def matter(self) -> bool:
        """Whether any input has a significant effect."""
        return any(term.kind != DRIFT for term in self.significant)

    def part_of(self, term: Term) -> Part:
        return next(part for part in self.parts if term in part.stratum.columns)


@one_thread()
def analyse(data: TableData, model: str = "") -> Anova:
    """Test the terms of a standard `model`: by default, the quadratic."""
    design = design_of(data)
    runs = _runs(design, design.terms(model or "quadratic"))
    replicates = near_replicate_groups(design.X)
    groups = [_numbered(data.table.loc[design.rows.index, name]) for name in data.blocking]
    has_repeats = len(set(replicates)) < len(replicates)

    repeats_are_runs = False
    if groups:
        strata = _split_plot(runs, groups)
        repeats_are_runs = has_repeats and design.is_planned and not data.groups
    elif has_repeats and (not design.is_planned or _are_subsamples(runs, replicates)):
        strata = [_means(runs, replicates, list(runs.columns))]
    else:
        strata = [runs]
        repeats_are_runs = has_repeats
    parts = [_analyse_stratum(design, stratum, replicates) for stratum in strata]
    return Anova(design, parts, replicates, repeats_are_runs)


def _runs(design: Design, terms: list[Term]) -> Stratum:
    """Every row on its own, with the blocks and any drift among the terms."""
    data = design.data
    table = data.table.loc[design.rows.index]
    columns = {}
    for name in data.blocking:
        labels = _numbered(table[name])
        columns[Term(BLOCK, (name,))] = one_hot(labels, range(1, labels.max() + 1))
    for term in terms:
        columns[term] = design.columns(term, design.X)
    for name, order in data.orders.loc[table.index].items():
        columns[Term(DRIFT, (name,))] = order.to_numpy()[:, np.newaxis]

    centred = {term: values - values.mean(axis=0) for term, values in columns.items()}
    fixed = [t for t in columns if t.kind == BLOCK or _is_component(design, t)]
    y = (design.y - design.y.mean()) / (design.y.std() or 1)
    return Stratum(y, centred, fixed, not design.is_planned, np.arange(len(y)))


def _numbered(labels: pd.Series) -> Ints:
    return pd.factorize(labels, use_na_sentinel=False)[0]


def _is_component(design: Design, term: Term) -> bool:
    return term.kind == MAIN and term.names[0] in design.mixtures


def _averager(groups: Ints) -> Floats:
    """The matrix that takes the mean of each group."""
    membership = one_hot(groups, list(np.unique(groups))).T
    return membership / membership.sum(axis=1, keepdims=True)


def _means(runs: Stratum, groups: Ints, terms: list[Term]) -> Stratum:
    """These terms, with one row for each group."""
    average = _averager(groups)
    columns = {term: average @ runs.columns[term] for term in terms}
    fixed = [term for term in runs.fixed if term in terms]
    return Stratum(average @ runs.y, columns, fixed, runs.is_robust, average.argmax(axis=1))


def _split_plot(runs: Stratum, groupings: list[Ints]) -> list[Stratum]:
    """A term that is constant within groups is tested against those, and any other within them."""
    strata = []
    within = dict(runs.columns)
    for groups in groupings:
        membership = one_hot(groups, list(np.unique(groups)))
        group_means = membership @ _averager(groups)
        constant = []
        for term, columns in within.items():
            if term.kind != BLOCK and np.allclose(columns, group_means @ columns):
                constant.append(term)
        if constant:
            strata.append(_means(runs, groups, constant))
            within = {term: columns for term, columns in within.items() if term not in constant}
    if any(term.kind != BLOCK for term in within):
        fixed = [term for term in runs.fixed if term in within]
        strata.insert(0, Stratum(runs.y, within, fixed, runs.is_robust, runs.index))
    return strata


def lack_of_fit(stratum: Stratum, model: list[Term], replicates: Ints) -> Test:
    """The scatter of the settings about the model, against that of their repeats."""
    basis = stratum.basis(model)
    residuals = stratum.y - basis @ (stratum.y @ basis)
    settings = replicates[stratum.index]
    between = beyond(basis, one_hot(settings, list(np.unique(settings))))
    misfit = np.sum((residuals @ between) ** 2)
    pure_df = len(residuals) - basis.shape[1] - between.shape[1]
    pure_error = (residuals @ residuals - misfit) / max(pure_df, 1)
    return f_test(misfit, between.shape[1], pure_error, pure_df)


def _are_subsamples(runs: Stratum, replicates: Ints) -> bool:
    test = lack_of_fit(runs, [term for term in runs.columns if term.kind != DRIFT], replicates)
    return test.F > SUBSAMPLING_F and test.p < SUBSAMPLING_P


def _analyse_stratum(design: Design, stratum: Stratum, replicates: Ints) -> Part:
    """By the standard model if the rows support it, and otherwise by stepwise regression."""
    if not design.is_planned:
        return _by_stepwise(design, stratum)
    terms = [term for term in stratum.candidates if term.kind != DRIFT]
    model = stratum.estimable(terms)
    residual_df = len(stratum.y) - stratum.basis(model).shape[1]
    has_repeats = len(set(replicates[stratum.index])) < len(stratum.y)
    if residual_df >= MIN_RESIDUAL_DF or (residual_df and has_repeats):
        return _by_type2(design, stratum, model)
    if len(model) > MIN_RESIDUAL_DF + len(stratum.fixed) and _is_regular(stratum, model, terms):
        return _by_lenth(stratum, model)
    # With categories of several levels and no repeats, interactions are by convention the noise.
    has_categories = any(stratum.columns[t].shape[1] > 1 for t in terms if t.kind == MAIN)
    additive = stratum.estimable(term for term in terms if term.kind != INTERACTION)
    if has_categories and stratum.basis(additive).shape[1] < len(stratum.y):
        return _by_type2(design, stratum, additive)
    return _by_stepwise(design, stratum)


def _is_regular(stratum: Stratum, model: list[Term], terms: list[Term]) -> bool:
    """Whether any two terms are orthogonal or else fully aliased, as in a two-level fraction."""
    if not stratum.is_orthogonal(model):
        return False
    X = stratum.matrix(terms)[:, 1:]
    X = X[:, X.std(axis=0) > 0]
    correlations = abs(np.corrcoef(X.T))
    return bool(np.allclose(correlations, correlations.round()))


def _by_type2(design: Design, stratum: Stratum, model: list[Term]) -> Part:
    drifts = [term for term in stratum.candidates if term.kind == DRIFT]
    drifts = [term for term in drifts if stratum.test_if_added(term, model).p < DRIFT_ALPHA][:1]
    model = [*model, *drifts]
    fit = stratum.fit(model)
    tests = {term: stratum.type2_test(term, model, fit) for term in model}
    tests |= _component_tests(design, fit)
    return Part(stratum, TYPE_II, model, tests, [*_holm(tests), *drifts])


def _by_lenth(stratum: Stratum, model: list[Term]) -> Part:
    tests, variance = stratum.lenth_tests(model)
    return Part(stratum, LENTH, model, tests, _holm(tests), variance)


def _by_stepwise(design: Design, stratum: Stratum) -> Part:
    chosen = stepwise.select(stratum)
    model = stratum.hierarchical(chosen)
    tests = {term: stratum.test_if_added(term, chosen) for term in stratum.candidates}
    of_components = _component_tests(design, stratum.fit(model))
    return Part(stratum, STEPWISE, model, tests | of_components, [*_holm(of_components), *chosen])


def _component_tests(design: Design, fit: Fit) -> dict[Term, Test]:
    """A component of a mixture cannot change alone: it is tested with the others making room."""
    tests = {}
    for term in dict.fromkeys(fit.owners):
        if term is not None and _is_component(design, term):
            ends = design.at(design.rows[list(term.names)].agg(["min", "max"]))
            least, most = model_matrix(design, fit, ends)
            tests[term] = fit.wald_test((most - least)[np.newaxis])
    return tests


def _holm(tests: dict[Term, Test]) -> list[Term]:
    """The terms that stand after Holm's correction for their number.

    statsmodels' `multipletests` gives the same, but collects garbage on each call, which is slow.
    """
    terms = [t for t, test in tests.items() if t.kind not in (BLOCK, DRIFT) and test.p >= 0]
    terms.sort(key=lambda term: tests[term].p)
    significant = []
    for n_left, term in zip(range(len(terms), 0, -1), terms, strict=True):
        if tests[term].p >= ALPHA / n_left:
            break
        significant.append(term)
    return significant


def model_matrix(design: Design, fit: Fit, X: Floats) -> Floats:
    """The fit's columns at these rows, in an average block and halfway through the runs."""
    matrix = np.zeros((len(X), len(fit.owners)))
    matrix[:, 0] = 1
    for term in dict.fromkeys(fit.owners):
        if term is not None and term.kind not in (BLOCK, DRIFT):
            is_own = [owner == term for owner in fit.owners]
            mean = design.columns(term, design.X).mean(axis=0)
            matrix[:, is_own] = design.columns(term, X) - mean
    return matrix
