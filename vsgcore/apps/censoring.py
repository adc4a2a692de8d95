"""Censored results, such as <0.5 and >10000, by the iterative imputation of Schmee and Hahn (1979).

Fit a model; replace each censored value by its expectation, given that it lies beyond its limit;
and repeat. Expectations have no noise, so the last round draws the values instead, as stochastic
regression imputation does. The model is the ensemble's likeliest Gaussian process, on its own
scale. `python -m benchmarks.censoring` compares this with putting the limit in the value's place.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import stats

from vsgcore.apps.reading.kinds import about_bounds
from vsgcore.apps.table_data import MIN_ROWS, TableData
from vsgcore.arrays import Floats, Ints
from vsgcore.base import Seed, make_rng, one_thread
from vsgcore.bayes.bounds import Bounds, bounds_of
from vsgcore.bayes.candidates import Candidate, fit_candidates, likeliest, subsample
from vsgcore.wording import format_rows

N_ROUNDS = 4  # not tuned


def _predicted(model: Candidate, X: Floats, training_rows: Ints) -> tuple[Floats, Floats]:
    """Each row's mean and standard deviation on the model's scale, from the other rows alone."""
    mean, sd = model.process.predict(model.inputs.apply(X))
    mean[training_rows], sd[training_rows] = model.process.leave_one_out()
    return mean, sd


def _truncated(model: Candidate, mean: Floats, sd: Floats, low: Floats, high: Floats) -> Any:
    """Each prediction on the model's scale, given that the value lies between low and high."""
    ends = np.sort([model.warp.apply(low), model.warp.apply(high)], axis=0)  # a warp may reverse
    a, b = (ends - mean) / sd
    return stats.truncnorm(a, b, loc=mean, scale=sd)


@one_thread()
def impute(X: Floats, y: Floats, sides: Ints, bounds: Bounds, rng: np.random.Generator) -> Floats:
    """y with an estimate for each value that lies below it (side -1) or above it (side 1)."""
    censored = sides != 0
    low = np.where(sides > 0, y, bounds[0])[censored]
    high = np.where(sides < 0, y, bounds[1])[censored]
    strictly_inside = np.nextafter(low, high), np.nextafter(high, low)  # >5 never meets "at most 5"
    completed = y.copy()

    # The limits would flatten the trend, so the first fit leaves them out if it can.
    can_start = len(np.unique(y[~censored])) >= MIN_ROWS
    rows = np.flatnonzero(~censored) if can_start else np.arange(len(y))
    for rounds_left in reversed(range(N_ROUNDS)):
        rows = rows[subsample(completed[rows], rng)]
        model = likeliest(fit_candidates(X[rows], completed[rows], bounds))
        mean, sd = _predicted(model, X, rows)
        beyond = _truncated(model, mean[censored], sd[censored], low, high)
        z = beyond.mean() if rounds_left else beyond.rvs(len(low), random_state=rng)
        completed[censored] = model.warp.undo(z).clip(*strictly_inside)
        rows = np.arange(len(y))
    return completed


def _room_for(data: TableData, sides: Ints, given: Any) -> Bounds:
    """What the target can be. A cell such as >100% overrules a bound that was only guessed."""
    low, high = bounds_of(given, data.y, data.measured.name)
    is_below = (data.y[sides < 0] <= low).any()
    is_above = (data.y[sides > 0] >= high).any()
    if given != "auto" and (is_below or is_above):
        raise ValueError(f"A cell says that {data.target!r} lies beyond --bounds. Widen them.")
    return -np.inf if is_below else low, np.inf if is_above else high


def with_estimates(data: TableData, result: str, bounds: Any, seed: Seed) -> TableData:
    """The table with an estimate in place of each bound on this result, and an alert on that."""
    rows = data.censored(result)
    if rows.empty:
        return data
    own = data.with_target(result)
    sides = rows.reindex(own.table.index, fill_value=0).to_numpy()
    room = _room_for(own, sides, bounds)
    whole = data.all_rows.astype({result: float})
    whole.loc[own.table.index, result] = impute(own.X, own.y, sides, room, make_rng(seed))

    alert = (
        f"{result} is known only by a bound in {format_rows(rows.index)}. Each of those values "
        "is estimated, beyond its bound (Schmee and Hahn's method for censored data). There, "
        "take the intervals as too narrow; tests and scores count the estimates as measurements."
    )
    about = dict(data.about)
    for key in ("notes", "alerts"):
        lines = [line for line in about[key] if not line.startswith(about_bounds(result))]
        about[key] = [*lines, alert]
    return replace(
        data, all_rows=whole, about=about, estimated={**data.estimated, result: rows.index}
    )
