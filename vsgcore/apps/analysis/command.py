"""The steps of `analyze`, in order. The template, analysis.md, describes their results."""

from dataclasses import dataclass

import pandas as pd

from vsgcore.apps import loading
from vsgcore.apps.analysis import predictions
from vsgcore.apps.analysis.anova import Anova, analyse
from vsgcore.apps.analysis.effects import Effects, effects_of
from vsgcore.apps.fitting import fit_ensemble
from vsgcore.apps.options import TableOptions, parse_bounds
from vsgcore.apps.table_data import TableData
from vsgcore.bayes.estimator import BayesianEnsembleRegressor
from vsgcore.table.scores import Comparison


@dataclass(frozen=True)
class Analysis:
    table: TableData  # as it was read
    data: TableData  # the same, without the outliers
    ensemble: BayesianEnsembleRegressor
    outliers: pd.DataFrame
    anova: Anova
    effects: Effects
    validation: Comparison  # the ensemble, cross-validated against guessing the mean
    to_predict: pd.DataFrame  # the table's rows that have no target, and those of --predict
    notes_on_new_rows: list[str]


def analyze(options: TableOptions) -> Analysis:
    table, new_rows = loading.load(options)
    ensemble = fit_ensemble(table, parse_bounds(options.bounds), options.seed)
    outliers = predictions.outliers(table, ensemble)
    data = table.without(outliers.index)  # least squares would bend towards them
    anova = analyse(data, options.model)
    return Analysis(
        table=table,
        data=data,
        ensemble=ensemble,
        outliers=outliers,
        anova=anova,
        effects=effects_of(anova),
        validation=predictions.validated(data, ensemble, anova.rows_are_runs),
        to_predict=predictions.rows_to_predict(data, new_rows),
        notes_on_new_rows=[] if new_rows is None else new_rows.attrs["notes"],
    )
