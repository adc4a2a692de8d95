"""The model of a table's target, for `analyze` and `suggest` alike."""

import warnings
from typing import Any

from vsgcore.apps.table_data import TableData
from vsgcore.bayes.estimator import BayesianEnsembleRegressor
from vsgcore.bayes.outliers import SuspectRowWarning


def fit_ensemble(data: TableData, bounds: Any, random_state: Any) -> BayesianEnsembleRegressor:
    model = BayesianEnsembleRegressor(bounds=bounds, random_state=random_state)
    # The report names outliers itself, by their rows in the file.
    with warnings.catch_warnings(action="ignore", category=SuspectRowWarning):
        return model.fit(data.X, data.measured, keep=data.kept)
