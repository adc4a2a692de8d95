"""The model of a table's target, and what it finds in the rows, for `analyze` and `suggest`."""

import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.apps.table_data import TableData
from vsgcore.base import Seed
from vsgcore.bayes.estimator import BayesianEnsembleRegressor
from vsgcore.bayes.outliers import SuspectRowWarning

GivenBounds = str | tuple[float | None, float | None]  # "auto", or each end or None

AT_FLOOR = 0.01  # a prediction within this share of the result's range is at its floor. Not tuned


class Outlier(NamedTuple):
    row: int  # in the file
    measured: float
    expected: float


def fit_ensemble(
    data: TableData, bounds: GivenBounds, random_state: Seed
) -> BayesianEnsembleRegressor:
    model = BayesianEnsembleRegressor(bounds=bounds, random_state=random_state)
    # The report names outliers itself, by their rows in the file.
    with warnings.catch_warnings(action="ignore", category=SuspectRowWarning):
        return model.fit(data.X, data.measured, keep=data.kept)


def find_outliers(data: TableData, model: BayesianEnsembleRegressor) -> list[Outlier]:
    return [
        Outlier(data.table.index[k], data.y[k], model.predict(data.X[[k]])[0])
        for k in np.flatnonzero(model.suspect_)
    ]


def rests_on_a_guessed_floor(
    data: TableData, model: BayesianEnsembleRegressor, rows: pd.DataFrame
) -> bool:
    """Whether a lower bound that nobody gave holds up the prediction for one of these rows."""
    if rows.empty or model.bounds != "auto":
        return False
    X = data.encode(data.filled(rows))
    margin = AT_FLOOR * np.ptp(data.y)
    reaches_the_floor = model.predict_interval(X)[:, 0] <= model.bounds_[0] + margin
    is_as_low_as_any_row = model.predict(X) <= data.y.min() + margin
    return bool(np.any(reaches_the_floor & is_as_low_as_any_row))
