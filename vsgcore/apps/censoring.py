"""Censored results, such as <0.5 and >10000, by the iterative imputation of Schmee and Hahn (1979).

Fit a model; replace each censored value by its expectation, given that it lies beyond its limit;
and repeat. Expectations have no noise, so the last round draws the values instead, as stochastic
regression imputation does. The model is the ensemble's likeliest Gaussian process, on its own
scale. `python -m benchmarks.censoring` compares this with putting the limit in the value's place.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import stats

from vsgcore.apps.fitting import GivenBounds
from vsgcore.apps.reading.numbers import describe_bounds
from vsgcore.apps.table_data import MIN_ROWS, TableData
from vsgcore.arrays import Floats, Ints
from vsgcore.base import Seed, make_rng, one_thread
from vsgcore.bayes.bounds import Bounds, bounds_of
from vsgcore.bayes.candidates import Candidate, fit_candidates, likeliest, subsample

N_ROUNDS = 4  # not tuned


@one_thread()
def impute(X: Floats, y: Floats, sides: Ints, bounds: Bounds, rng: np.random.Generator) -> Floats:
    """y with an estimate for each value that lies below it (side -1) or above it (side 1)."""
    is_censored = sides != 0
    low = np.where(sides > 0, y, bounds[0])[is_censored]
    high = np.where(sides < 0, y, bounds[1])[is_censored]
    strictly_inside = np.nextafter(low, high), np.nextafter(high, low)  # >5 never meets "at most 5"
    completed = y.copy()

    # The limits would flatten the trend, so the first fit leaves them out if it can.
    all_rows = np.arange(len(y))
    has_enough_values = len(np.unique(y[~is_censored])) >= MIN_ROWS
    rows = all_rows[~is_censored] if has_enough_values else all_rows
    for round_number in range(1, N_ROUNDS + 1):
        rows = rows[subsample(completed[rows], rng)]
        model = likeliest(fit_candidates(X[rows], completed[rows], bounds))
        mean, sd = _predict_from_other_rows(model, X, rows)

        # Each prediction is a normal distribution on the model's scale, cut off at the limit.
        ends = np.sort([model.warp.apply(low), model.warp.apply(high)], axis=0)  # it may reverse
        a, b = (ends - mean[is_censored]) / sd[is_censored]
        truncated = stats.truncnorm(a, b, loc=mean[is_censored], scale=sd[is_censored])
        if round_number < N_ROUNDS:
            estimates = truncated.mean()
        else:
            estimates = truncated.rvs(len(low), random_state=rng)
        completed[is_censored] = model.warp.undo(estimates).clip(*strictly_inside)
        rows = all_rows
    return completed


def _predict_from_other_rows(model: Candidate, X: Floats, fitted: Ints) -> tuple[Floats, Floats]:
    """Each row's mean and standard deviation, on the model's scale."""
    mean, sd = model.process.predict(model.inputs.apply(X))
    mean[fitted], sd[fitted] = model.process.leave_one_out()
    return mean, sd


def with_estimates(data: TableData, result: str, bounds: GivenBounds, seed: Seed) -> TableData:
    """The table with an estimate in place of each bound on this result."""
    censored = _censored_rows(data, result)
    if censored.empty:
        return data
    measured = data.with_target(result)
    sides = censored.reindex(measured.table.index, fill_value=0).to_numpy()
    possible = _possible_range(measured, sides, bounds)
    completed = impute(measured.X, measured.y, sides, possible, make_rng(seed))

    all_rows = data.all_rows.astype({result: float})
    all_rows.loc[measured.table.index, result] = completed
    # Reading had put the limits in the values' place, and said so.
    outdated = describe_bounds(result, data.source.format_of(result).bounds)
    return replace(
        data,
        all_rows=all_rows,
        source=data.source.without_alert(outdated),
        estimated={**data.estimated, result: censored.index},
    )


def _censored_rows(data: TableData, name: str) -> pd.Series:
    """By row, where this column holds a limit: -1 if the value is below it, and 1 if above."""
    column = data.all_rows[name]
    bounds = data.source.format_of(name).bounds
    # The caller may have changed a cell since the file was read.
    sides = {bound.row: bound.side for bound in bounds if column.get(bound.row) == bound.limit}
    return pd.Series(sides, dtype=int).sort_index()


def _possible_range(data: TableData, sides: Ints, given: GivenBounds) -> Bounds:
    """What the target can be. A cell such as >100% overrules a bound that was only guessed."""
    low, high = bounds_of(given, data.y, data.measured.name)
    goes_below = (data.y[sides < 0] <= low).any()
    goes_above = (data.y[sides > 0] >= high).any()
    if given != "auto" and (goes_below or goes_above):
        raise ValueError(f"A cell says that {data.target!r} lies beyond --bounds. Widen them.")
    return (-np.inf if goes_below else low), (np.inf if goes_above else high)
