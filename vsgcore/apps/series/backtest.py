"""Rolling-origin evaluation: forecasts from earlier points of a series, beside simpler methods."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.apps.series.forecaster import MIN_LAGGED_ROWS, Forecaster
from vsgcore.apps.series.methods import AUTOREGRESSION, SMOOTHING
from vsgcore.apps.series.regular import MIN_VALUES
from vsgcore.arrays import Floats

FORECASTER = "Forecaster"
SEASONAL_NAIVE = "Seasonal naive"
PERSISTENCE = "Persistence"

# Conventions, which keep the backtest to a few seconds.
TESTED_SHARE = 0.4  # of the series, at its end
MAX_ORIGINS = 24  # points from which it forecasts
N_REFITS = 4
MIN_ORIGINS = 5  # it waits for two whole seasons only if this many points are then left


class Backtest(NamedTuple):
    n_origins: int
    rmse: pd.Series  # of each method
    rmse_by_step: pd.DataFrame  # with a column for each method
    coverage: float  # the share of the measured values that the bands held


def backtest(model: Forecaster, horizon: int) -> Backtest | None:
    """Score a fitted model on its own series. None if that is too short."""
    table = rolling_forecasts(model, horizon)
    if table.empty:
        return None
    forecasts = table.drop(columns=["low", "high", "measured"])
    squared_errors = forecasts.sub(table["measured"], axis=0) ** 2
    return Backtest(
        n_origins=len(table.index.unique("origin")),
        rmse=squared_errors.mean() ** 0.5,
        rmse_by_step=squared_errors.groupby("step").mean() ** 0.5,
        coverage=table["measured"].between(table["low"], table["high"]).mean(),
    )


def rolling_forecasts(model: Forecaster, horizon: int) -> pd.DataFrame:
    """A row for each origin and step: each method's forecast, our band, and the measured value."""
    values = model.values_
    first = _first_origin(model)
    if first >= len(values):
        return pd.DataFrame()
    measured = np.r_[values, np.full(horizon, np.nan)]
    measured[model.outliers_] = np.nan  # they would swamp every method's error
    origins = np.unique(np.linspace(first, len(values) - 1, MAX_ORIGINS).round().astype(int))
    refits = np.unique(np.linspace(first, len(values), N_REFITS + 1).astype(int))
    tables = {}
    for start, end in pairwise(refits):
        earlier_model = model.refit_to_first(start)
        for origin in origins[(start <= origins) & (origins < end)]:
            table = _forecasts_after(earlier_model, values[:origin], horizon)
            tables[origin] = table.assign(measured=measured[origin : origin + horizon])
    return pd.concat(tables, names=["origin", "step"]).dropna()


def _first_origin(model: Forecaster) -> int:
    """How many values the first forecast may see."""
    n = len(model.values_)
    untested = round((1 - TESTED_SHARE) * n)
    two_seasons = min(2 * model.period_ + 1, n - MIN_ORIGINS)
    return max(untested, two_seasons, MIN_VALUES, model.lags_ + MIN_LAGGED_ROWS)


def _forecasts_after(model: Forecaster, history: Floats, horizon: int) -> pd.DataFrame:
    ours = model.forecast_after(history, horizon)
    period = model.period_ if model.period_ <= len(history) else 1
    columns = {
        FORECASTER: ours.mean,
        SEASONAL_NAIVE: np.resize(history[-period:], horizon),
        SMOOTHING: model.forecast_after(history, horizon, method=SMOOTHING).mean,
        AUTOREGRESSION: model.forecast_after(history, horizon, method=AUTOREGRESSION).mean,
        PERSISTENCE: np.full(horizon, history[-1]),
        "low": ours.low,
        "high": ours.high,
    }
    return pd.DataFrame(columns, index=range(1, horizon + 1))
