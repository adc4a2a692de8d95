"""Tables of results, in the user's own rows, units and categories."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn import clone
from sklearn.dummy import DummyRegressor

from vsgcore.apps.reading.columns import by_file_row
from vsgcore.apps.table_data import Number, TableData
from vsgcore.table.comparison import compare
from vsgcore.table.distillation import Student
from vsgcore.table.scores import Comparison
from vsgcore.wording import format_exact, format_interval

FEW_ROWS = 30  # a larger table gets fewer folds, to limit the time
RESULTS = ["predicted", "low (90%)", "high (90%)"]


def beside(table: pd.DataFrame, results: dict[str, Any]) -> pd.DataFrame:
    """The table with result columns after its own; a clash of names loses neither."""
    return pd.concat([table, pd.DataFrame(results, index=table.index)], axis=1)


def predicted(data: TableData, model: Any, table: pd.DataFrame) -> pd.DataFrame:
    X = data.encode(data.filled(table))
    return pd.DataFrame(np.c_[model.predict(X), model.predict_interval(X)], table.index, RESULTS)


def outliers(data: TableData, model: Any) -> pd.DataFrame:
    """The rows that the model set aside: what was measured, and what it expected."""
    rows = data.table[model.suspect_]
    if rows.empty:
        return pd.DataFrame(columns=[*RESULTS, "measured"])
    return predicted(data, model, rows).assign(measured=rows[data.target])


def validated(data: TableData, model: Any, by_run: bool = False) -> Comparison:
    """The model, with fewer samples, cross-validated against guessing the mean.

    Related rows are left out together. With `by_run`, each row stands alone: leaving out all the
    repeats of a design's setting would ask about a level that the model has never seen.
    """
    n_rows = len(data.y)
    n_folds = 5
    if n_rows <= FEW_ROWS:
        n_folds = n_rows if by_run else 10  # a small design cannot spare several runs at once
    # Shorter chains save time. On six designs, a quarter in place of half moved R² by under 0.01.
    divisor = 4 if n_folds > 10 else 2
    quick = clone(model).set_params(n_iterations=model.n_iterations // divisor)
    return compare(
        data.X,
        data.measured,
        groups=np.arange(n_rows) if by_run else data.group_labels,
        random_state=model.random_state,
        methods={"Mean": DummyRegressor(), "Bayesian": quick},
        keep=data.kept,
        n_folds=n_folds,
        n_jobs=1,
    )


def out_of_fold(data: TableData, comparison: Comparison, outliers: pd.DataFrame) -> pd.DataFrame:
    """The user's rows, each with what was predicted for it by models that had not seen it."""
    found = comparison.predictions
    names = dict(zip(["Bayesian", "low", "high"], RESULTS, strict=True))
    found = found[list(names)].rename(columns=names)
    found = found.set_axis(data.table.index.drop(outliers.index)[found.index])
    found = pd.concat([found, outliers[RESULTS].astype(float)]).sort_index()
    results = {"row in file": found.index, **found, "suspect": found.index.isin(outliers.index)}
    return beside(data.table.loc[found.index], results)


def predict_new(data: TableData, model: Any, table: pd.DataFrame) -> pd.DataFrame:
    """Predictions with 90% intervals, and a caution where a row is unlike the training rows."""
    return beside(table, {**predicted(data, model, table), "caution": data.cautions(table)})


def rows_to_predict(data: TableData, new: pd.DataFrame | None) -> pd.DataFrame:
    """The table's own rows without a target, then the new ones."""
    if new is None:
        return data.planned.drop(columns=data.target)
    if data.planned.empty:
        return by_file_row(new)
    return pd.concat([data.planned.drop(columns=data.target), by_file_row(new)], ignore_index=True)


def for_the_page(data: TableData, rows: pd.DataFrame) -> pd.DataFrame:
    """What `predict_new` gave, as text. The settings share a column, so that a phone has room."""
    n_added = len(RESULTS) + 1  # found by place, since the user's columns may have the same names
    inputs = data.filled(rows.iloc[:, :-n_added]).to_dict("records")
    added = rows.iloc[:, -n_added:].to_numpy()
    lines = []
    for settings, (*answers, caution) in zip(inputs, added, strict=True):
        at = "; ".join(f"{name} = {format_exact(value)}" for name, value in settings.items())
        if caution:
            at += f". Caution: {caution}."
        lines.append([*format_interval(*answers), at])
    return pd.DataFrame(lines, columns=[*RESULTS, "at"])


def virtual_rows(data: TableData, student: Student) -> pd.DataFrame:
    """The virtual rows that the student learnt from."""
    transfer = student.transfer
    rows = data.filled(data.table).iloc[transfer.parents].reset_index(drop=True)
    for j, (name, _) in enumerate(data.features):
        if isinstance(data.inputs[name], Number):
            rows[name] = transfer.virtual_X[:, j]
    rows[data.target] = transfer.virtual_y
    return beside(rows, {"virtual": True, "parent row in file": data.table.index[transfer.parents]})
