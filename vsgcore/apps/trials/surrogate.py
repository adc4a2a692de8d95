"""The surrogate model of one result: a Bayesian ensemble, and the effect of each lot."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from vsgcore.apps.fitting import fit_ensemble
from vsgcore.apps.table_data import TableData
from vsgcore.arrays import Floats
from vsgcore.bayes.estimator import BayesianEnsembleRegressor

INTERVAL = (0.05, 0.95)  # the quantiles of the 90% interval that every command gives


@dataclass(frozen=True, eq=False)
class Surrogate:
    data: TableData  # with this result as its target, and the lots' effects taken out
    ensemble: BayesianEnsembleRegressor
    lot_effects: Floats  # empty without lots

    @property
    def has_lots(self) -> bool:
        return len(self.lot_effects) > 0

    @property
    def outliers(self) -> pd.Index:
        """Their row numbers."""
        return self.data.table.index[self.ensemble.suspect_]

    def predict(self, rows: pd.DataFrame) -> Floats:
        return self.ensemble.predict(self.data.encode(rows))

    def measurements(self, rows: pd.DataFrame, in_new_lot: bool = True) -> Floats:
        """Draws of what one trial might give, in a new lot or an average one: (rows, draws)."""
        draws = self.ensemble.predict_measurements(self.data.encode(rows)).reshape(len(rows), -1)
        if self.has_lots and in_new_lot:
            draws = draws + _new_lot_effects(self.lot_effects, draws.shape[1])
            return draws.clip(*self.ensemble.bounds_)
        return draws

    def intervals(self, rows: pd.DataFrame, in_new_lot: bool = True) -> Floats:
        """Each row's prediction, and the low and high end of its interval: (rows, 3)."""
        low, high = np.quantile(self.measurements(rows, in_new_lot), INTERVAL, axis=1)
        return np.column_stack([self.predict(rows), low, high])


def _new_lot_effects(seen: Floats, count: int) -> Floats:
    """Quantiles of Student's prediction for one more lot, in a shuffled order that is fixed."""
    levels = (np.random.default_rng(0).permutation(count) + 0.5) / count
    n_lots = len(seen)
    return stats.t.ppf(levels, n_lots - 1) * seen.std(ddof=1) * np.sqrt(1 + 1 / n_lots)


def _without_lot_effects(
    data: TableData, lots: pd.Series, bounds: Any, rng: np.random.Generator
) -> tuple[TableData, Floats]:
    """The table as if every row came from an average lot, and each lot's effect.

    A first model has the lot as an input. An effect is its mean prediction with all rows in that
    lot, less the average of those means.
    """
    names = sorted(set(lots))
    with_lot = replace(data, inputs={**data.inputs, data.groups: names})
    model = fit_ensemble(with_lot, bounds, rng)
    rows = with_lot.filled(with_lot.table)
    means = [model.predict(with_lot.encode(rows.assign(**{data.groups: k}))).mean() for k in names]
    effects = pd.Series(means, names) - np.mean(means)

    measured = data.table[data.target]
    adjusted = (measured - lots.map(effects)).clip(*model.bounds_)
    adjusted = adjusted.mask(model.suspect_, measured)  # an outlier stays as it was typed
    all_rows = data.all_rows.assign(**{data.target: adjusted})
    return replace(data, all_rows=all_rows), effects.to_numpy()


def fit_surrogate(data: TableData, bounds: Any, rng: np.random.Generator) -> Surrogate:
    """Of the table's target."""
    lots = data.group_labels
    effects = np.array([])
    # With one lot, or one row in each, the lots' effects cannot be told from anything else.
    if lots is not None and 1 < lots.nunique() < len(lots):
        data, effects = _without_lot_effects(data, lots, bounds, rng)
    return Surrogate(data, fit_ensemble(data, bounds, rng), effects)


def sample_results(surrogates: Mapping[str, Surrogate], rows: pd.DataFrame) -> dict[str, Floats]:
    """Posterior samples without noise, as many for each result: shape (rows, samples).

    A column is the same function in every call.
    """
    samples = {
        name: own.ensemble.predict_samples(own.data.encode(rows))
        for name, own in surrogates.items()
    }
    count = min((values.shape[1] for values in samples.values()), default=0)
    return {name: values[:, :count] for name, values in samples.items()}
