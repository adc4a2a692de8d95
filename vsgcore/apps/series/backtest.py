"""A replay of the forecaster over the end of a series, beside simpler methods."""

from itertools import pairwise

import numpy as np
import pandas as pd

from vsgcore.apps.series.clock import FEWEST
from vsgcore.apps.series.forecaster import Forecaster
from vsgcore.apps.series.methods import AUTOREGRESSION, SMOOTHING
from vsgcore.arrays import Floats

OURS, NAIVE, PERSISTENCE = "Forecaster", "Seasonal naive", "Persistence"
REPLAYED, N_REFITS, N_ORIGINS = 0.4, 4, 24  # share of the series; fits; forecasts at most
FEWEST_ORIGINS = 5  # the replay waits for two seasons, as long as this many are left


def _forecasts(model: Forecaster, past: Floats, horizon: int) -> dict[str, Floats]:
    ours, low, high = model.continuation(past, horizon).T
    season = past[-model.period_ :] if model.period_ <= len(past) else past[-1:]
    return {
        OURS: ours,
        NAIVE: np.resize(season, horizon),
        SMOOTHING: model.continuation(past, horizon, only=SMOOTHING)[:, 0],
        AUTOREGRESSION: model.continuation(past, horizon, only=AUTOREGRESSION)[:, 0],
        PERSISTENCE: np.full(horizon, past[-1]),
        "low": low,
        "high": high,
    }


def backtest(model: Forecaster, horizon: int) -> pd.DataFrame:
    """Forecasts of a fitted model's own series, by origin and step, each from its past alone."""
    values, n = model.values_, len(model.values_)
    measured = np.r_[values, np.full(horizon, np.nan)]
    measured[model.odd_] = np.nan
    first = max(round((1 - REPLAYED) * n), FEWEST, model.lags_ + 4)
    first = max(first, min(2 * model.period_ + 1, n - FEWEST_ORIGINS))
    origins = np.unique(np.linspace(first, n - 1, N_ORIGINS).round().astype(int))
    refits = np.unique(np.linspace(first, max(n, first), N_REFITS + 1).astype(int))
    tables = {}
    for start, end in pairwise(refits):
        past = model.as_of(start)
        for origin in origins[(start <= origins) & (origins < end)]:
            table = pd.DataFrame(_forecasts(past, values[:origin], horizon), range(1, horizon + 1))
            tables[origin] = table.assign(measured=measured[origin : origin + horizon])
    if not tables:
        return pd.DataFrame()
    return pd.concat(tables, names=["origin", "step"]).dropna()


def squared_errors(tested: pd.DataFrame) -> pd.DataFrame:
    return tested.drop(columns=["low", "high", "measured"]).sub(tested["measured"], axis=0) ** 2


def forecast(model: Forecaster, future: pd.Index) -> pd.DataFrame:
    rows = model.continuation(model.values_, len(future))
    return pd.DataFrame(rows, future, ["forecast", "low (90%)", "high (90%)"])
