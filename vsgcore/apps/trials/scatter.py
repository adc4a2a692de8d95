"""What moves a measurement besides its settings: the lot, and noise that results share."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from vsgcore.apps.fitting import fit_ensemble
from vsgcore.apps.table_data import TableData
from vsgcore.arrays import Floats

N_DRAWS = 2000
DOUBT = 3  # rows' worth of belief that two results share no noise


def levelled(data: TableData, bounds: Any, rng: np.random.Generator) -> tuple[TableData, Floats]:
    """The table as if every row came from an average lot, and each lot's own shift."""
    lots = data.group_labels
    if lots is None or not 1 < lots.nunique() < len(lots):
        return data, np.zeros(1)
    names = sorted(set(lots))
    both = replace(data, inputs={**data.inputs, data.groups: names})
    model, rows = fit_ensemble(both, bounds, rng), both.filled(both.table)
    means = [model.predict(both.encode(rows.assign(**{data.groups: k}))).mean() for k in names]
    shifts = pd.Series(means, names) - np.mean(means)
    values = (data.table[data.target] - lots.map(shifts)).clip(*model.bounds_)
    values = values.mask(model.suspect_, data.table[data.target])
    return replace(data, all_rows=data.all_rows.assign(**{data.target: values})), shifts.to_numpy()


def new_lots(shifts: Floats, count: int) -> Floats:
    """Shifts that a new lot may have, in no order: Student's prediction from those seen."""
    levels = (np.random.default_rng(0).permutation(count) + 0.5) / count
    return stats.t.ppf(levels, len(shifts) - 1) * shifts.std(ddof=1) * np.sqrt(1 + 1 / len(shifts))


def shared_luck(residuals: pd.DataFrame) -> dict[str, Floats]:
    """For each result, quantiles of its error, which go together as its residuals do."""
    rows = residuals.dropna()
    correlation = len(rows) / (len(rows) + DOUBT) * rows.corr("spearman").fillna(0).to_numpy()
    np.fill_diagonal(correlation, 1)
    draws = np.random.default_rng(0).normal(size=(len(correlation), N_DRAWS))
    ranks = stats.rankdata(np.linalg.cholesky(correlation) @ draws, axis=1)
    return dict(zip(residuals, (ranks - 0.5) / N_DRAWS, strict=True))
