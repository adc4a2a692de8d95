"""What was made of a table's columns and rows, for `analyze` and `suggest` alike."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from vsgcore.apps.prepare import Number, TableData
from vsgcore.apps.roles import SETTING
from vsgcore.bayes.estimator import BayesianEnsembleRegressor
from vsgcore.bayes.outliers import SuspectRowWarning
from vsgcore.wording import format_exact, format_number, format_rows, join_first_few, join_with_and

AT_FLOOR = 0.01  # of a result's range


def fitted(data: TableData, bounds: Any, random_state: Any) -> BayesianEnsembleRegressor:
    """The model of the target. Its doubts are left to `suspects`, which knows the rows' names."""
    model = BayesianEnsembleRegressor(bounds=bounds, random_state=random_state)
    with warnings.catch_warnings(action="ignore", category=SuspectRowWarning):
        return model.fit(data.X, data.measured, keep=data.kept)


def _values(data: TableData, name: str) -> str:
    if (kind := data.inputs.get(name)) is None:
        return "it never changes"
    if not isinstance(kind, Number):
        return ", ".join(kind)
    text = f"from {format_exact(kind.low)} to {format_exact(kind.high)}"
    if len(gaps := data.table.index[data.table[name].isna()]):
        return f"{text}; its median, {format_exact(kind.fill)}, fills {format_rows(gaps)}"
    return text


def columns(data: TableData) -> pd.DataFrame:
    rows = [
        (name, role.kind, _values(data, name) if role.kind == SETTING else role.why)
        for name, role in data.roles.items()
    ]
    return pd.DataFrame(rows, columns=["column", "role", "note"])


def in_short(data: TableData) -> list[str]:
    """The roles, and any guess in reading the file."""
    settings = [name for name in data.inputs if name not in data.blocks]
    text = (
        f"Taken as settings: {join_first_few(settings)}. If one is measured, name it in --results."
    )
    if guessed := [name for name, role in data.roles.items() if role.is_guess]:
        text += (
            f" Taken as results, since they stand right of one: {join_with_and(guessed)}. "
            "If you set one, name it in --settings."
        )
    return [text, *data.about["alerts"]]


def suspects(data: TableData, model: Any) -> dict[int, str]:
    """By row: what is odd about it, and what was done."""
    found = {}
    for k in np.flatnonzero(model.suspect_):
        found[data.table.index[k]] = (
            f"its {data.target} is {format_exact(data.y[k])}, where about "
            f"{format_number(model.predict(data.X[[k]])[0], model.noise_)} was expected. "
            "It does not bend the fit, but the intervals near it allow for it."
        )
    return found


def rows_to_check(data: TableData, model: Any) -> list[str]:
    return [
        f"Check row {row}: {doubt} If it is real, put {row} in --keep."
        for row, doubt in suspects(data, model).items()
    ]


def floor(data: TableData, model: Any, rows: pd.DataFrame) -> list[str]:
    """A sentence, if a floor that nobody gave holds up the prediction for one of these rows."""
    if rows.empty or model.bounds != "auto":
        return []
    X, low, margin = data.encode(data.filled(rows)), model.bounds_[0], AT_FLOOR * np.ptp(data.y)
    reaches = model.predict_interval(X)[:, 0] <= low + margin
    if not (reaches & (model.predict(X) <= data.y.min() + margin)).any():
        return []
    return [
        f"A guess decides some predictions: that {data.target} cannot be below "
        f"{format_exact(low)}, since no row is. If it can, set --bounds to none."
    ]
