"""What a fitted model says about a user's table: effects, predictions and virtual rows."""

from typing import Any

import numpy as np
import pandas as pd

from vsgcore.reading.columns import by_file_row
from vsgcore.table.comparison import Comparison
from vsgcore.table.prepare import Number, TableData

BACKGROUND = 40  # rows that an effect is averaged over


def input_effects(data: TableData, model: Any) -> pd.DataFrame:
    """The mean prediction as one input varies and the others stay as measured, with a 90% band.

    Inputs come in order of `span`, the distance from their lowest to their highest prediction.
    """
    rows = data.filled(data.table).sample(min(BACKGROUND, len(data.table)), random_state=0)
    background, curves = data.encode(rows), []
    for name, kind in data.inputs.items():
        values = np.linspace(kind.low, kind.high, 21) if isinstance(kind, Number) else kind
        varied = np.repeat(background[None], len(values), axis=0)
        for j, (feature, level) in enumerate(data.features):
            if feature == name:
                varied[:, :, j].T[:] = values if level is None else np.equal(values, level)
        samples = model.predict_samples(np.concatenate(varied))
        samples = samples.reshape(len(values), len(rows), -1).mean(axis=1)
        mean, (low, high) = samples.mean(axis=1), np.quantile(samples, [0.05, 0.95], axis=1)
        curve = {"input": name, "value": values, "mean": mean, "low": low, "high": high}
        curves.append(pd.DataFrame(curve).assign(span=np.ptp(mean)))
    effects = pd.concat(curves, ignore_index=True)
    return effects.sort_values("span", ascending=False, kind="stable")


def _beside(table: pd.DataFrame, results: dict[str, Any]) -> pd.DataFrame:
    """The table with result columns after its own; a clash of names loses neither."""
    return pd.concat([table, pd.DataFrame(results, index=table.index)], axis=1)


def out_of_fold(data: TableData, comparison: Comparison) -> pd.DataFrame:
    """The user's rows, each with what was predicted for it by models that had not seen it."""
    found, best = comparison.predictions, comparison.scores.index[0]
    table = data.table.iloc[found.index]
    names = {"Bayesian": "predicted", "low": "low (90%)", "high": "high (90%)"}
    names.setdefault(best, f"predicted by {best}")
    results = {label: found[name].to_numpy() for name, label in names.items()}
    return _beside(table, {"row in file": table.index, **results})


def predict_new(data: TableData, model: Any, table: pd.DataFrame) -> pd.DataFrame:
    """Predictions with 90% intervals, and a caution where a row is unlike the training rows."""
    table = by_file_row(table)
    X = data.encode(data.filled(table))
    low, high = model.predict_interval(X).T
    results = {"predicted": model.predict(X), "low (90%)": low, "high (90%)": high}
    return _beside(table, {**results, "caution": data.cautions(table)})


def virtual_rows(data: TableData, taught: Any) -> pd.DataFrame:
    """The taught network's virtual rows, in the user's units and categories."""
    parents, X = taught.virtual_parents_[0], taught.virtual_X_[0]
    rows = data.filled(data.table).iloc[parents].reset_index(drop=True)
    for j, (name, _) in enumerate(data.features):
        if isinstance(kind := data.inputs[name], Number) and data.table[name].nunique() > 2:
            rows[name] = X[:, j].clip(kind.low, kind.high)  # only rounding error is left to clip
    rows[data.target] = taught.virtual_y_[0].clip(data.y.min(), data.y.max())
    return _beside(rows, {"virtual": True, "parent row in file": data.table.index[parents]})
