"""What counts as one independent observation: a run, a group of runs, or the mean of its repeats.

A term must be tested against the things to which it was applied. Ten runs from one batch say no
more than one does about a setting of the batch. Each such kind of thing is a stratum.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.apps.analysis.regression import MIN_RESIDUAL_DF, Stratum, Test, beyond, f_test
from vsgcore.apps.analysis.terms import BLOCK, DRIFT, Design, Term
from vsgcore.arrays import Floats, Ints
from vsgcore.table.coding import one_hot
from vsgcore.table.replicates import near_replicate_groups

# Repeats are readings of one specimen, and not runs, if the test for lack of fit is this extreme.
# A convention: real lack of fit is seldom so large.
SUBSAMPLING_F = 25
SUBSAMPLING_P = 0.001


class Layout(NamedTuple):
    strata: list[Stratum]  # the runs' first, if any term varies within groups
    replicates: Ints  # a number for each row, which those with the same settings share
    rows_are_runs: bool  # whether it is a design, and each row an independent run of it


def layout_of(design: Design) -> Layout:
    data = design.data
    runs = _runs(design)
    replicates = near_replicate_groups(design.X)
    has_repeats = len(set(replicates)) < len(replicates)
    if data.blocking:
        table = data.table.loc[design.rows.index]
        groupings = {Term(BLOCK, (name,)): _numbered(table[name]) for name in data.blocking}
        rows_are_runs = design.is_planned and not data.groups
        return Layout(_split_plot(runs, groupings), replicates, rows_are_runs)
    if has_repeats and (not design.is_planned or _are_subsamples(runs, replicates)):
        return Layout([_means(runs, replicates, list(runs.columns))], replicates, False)
    return Layout([runs], replicates, design.is_planned)


def _runs(design: Design) -> Stratum:
    """Every row on its own, with the blocks and any drift among the terms."""
    data = design.data
    table = data.table.loc[design.rows.index]
    columns = {}
    for name in data.blocking:
        labels = _numbered(table[name])
        columns[Term(BLOCK, (name,))] = one_hot(labels, range(1, labels.max() + 1))
    for term in design.terms():
        columns[term] = design.columns(term)
    for name, order in data.orders.loc[table.index].items():
        columns[Term(DRIFT, (name,))] = order.to_numpy()[:, np.newaxis]

    centred = {term: values - values.mean(axis=0) for term, values in columns.items()}
    fixed = [t for t in columns if t.kind == BLOCK or design.is_component(t)]
    y = (design.y - design.y.mean()) / (design.y.std() or 1)
    return Stratum(y, centred, fixed, design.is_planned, np.arange(len(y)))


def _numbered(labels: pd.Series) -> Ints:
    return pd.factorize(labels, use_na_sentinel=False)[0]


def _averager(groups: Ints) -> Floats:
    """The matrix that takes the mean of each group."""
    membership = one_hot(groups, list(np.unique(groups))).T
    return membership / membership.sum(axis=1, keepdims=True)


def _means(runs: Stratum, groups: Ints, terms: list[Term]) -> Stratum:
    """These terms, with one row for each group."""
    average = _averager(groups)
    columns = {term: average @ runs.columns[term] for term in terms}
    fixed = [term for term in runs.fixed if term in terms]
    return Stratum(average @ runs.y, columns, fixed, runs.is_planned, average.argmax(axis=1))


def _split_plot(runs: Stratum, groupings: dict[Term, Ints]) -> list[Stratum]:
    """A term that is constant within groups is tested against those, and any other within them."""
    strata: list[Stratum] = []
    within = list(runs.columns)
    for block in sorted(groupings, key=lambda block: groupings[block].max()):  # the widest first
        groups = groupings[block]
        to_group_mean = _averager(groups)[groups]
        constant = []  # wider blocks among them, which are so taken out of the groups' means too
        for term in within:
            columns = runs.columns[term]
            if term != block and np.allclose(columns, to_group_mean @ columns):
                constant.append(term)
        if any(term.kind != BLOCK for term in constant):
            strata.insert(0, _means(runs, groups, constant))
            within = [term for term in within if term not in constant]
    if any(term.kind != BLOCK for term in within):
        strata.insert(0, _means(runs, runs.index, within))  # each run is its own group
    return strata


def lack_of_fit(stratum: Stratum, model: list[Term], replicates: Ints) -> Test:
    """The scatter of the settings about the model, against that of their repeats."""
    basis = stratum.basis(model)
    residuals = stratum.y - basis @ (stratum.y @ basis)
    settings = replicates[stratum.index]
    between = beyond(basis, one_hot(settings, list(np.unique(settings))))
    sum_of_squares = np.sum((residuals @ between) ** 2)
    pure_df = len(residuals) - basis.shape[1] - between.shape[1]
    pure_error = (np.sum(residuals**2) - sum_of_squares) / max(pure_df, 1)
    return f_test(sum_of_squares, between.shape[1], pure_error, pure_df)


def _are_subsamples(runs: Stratum, replicates: Ints) -> bool:
    test = lack_of_fit(runs, [term for term in runs.columns if term.kind != DRIFT], replicates)
    # With fewer degrees of freedom, one three-factor interaction would be the likelier cause.
    return test.df >= MIN_RESIDUAL_DF and test.F > SUBSAMPLING_F and test.p < SUBSAMPLING_P
