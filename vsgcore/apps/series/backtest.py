"""A replay of the forecaster over the end of a series, beside simpler methods."""

from itertools import pairwise

import numpy as np
import pandas as pd
from sklearn.base import clone

from vsgcore.apps.series.forecaster import FEWEST, Forecaster
from vsgcore.apps.series.methods import AUTOREGRESSION, NAIVE, PERSISTENCE, SMOOTHING

OURS = "Forecaster"
RIVALS = [NAIVE, SMOOTHING, AUTOREGRESSION, PERSISTENCE]
REPLAYED, N_REFITS, N_ORIGINS = 0.4, 4, 24  # share of the series; fits; forecasts at most
BETTER, OFTEN, ENOUGH = 0.7, 0.75, 5  # a rival wins with this MSE ratio, share and count of origins


def backtest(model: Forecaster, horizon: int) -> pd.DataFrame:
    """Forecasts of a fitted model's own series, by origin and step, each from its past alone."""
    values, n = model.values_, len(model.values_)
    measured = np.r_[values, np.full(horizon, np.nan)]
    measured[model.odd_] = np.nan
    first = max(round((1 - REPLAYED) * n), FEWEST, model.lags_ + 4)
    first = max(first, min(2 * model.period_ + 1, n - ENOUGH))  # a season takes two to learn
    origins = np.unique(np.linspace(first, n - 1, N_ORIGINS).round().astype(int))
    same, tables = clone(model).set_params(period=model.period_), {}
    for start, end in pairwise(
        np.unique(np.linspace(first, max(n, first), N_REFITS + 1).astype(int))
    ):
        past = clone(same).fit(values[:start])
        for origin in origins[(start <= origins) & (origins < end)]:
            ours, low, high = past.continuation(values[:origin], horizon).T
            rivals = {k: past.continuation(values[:origin], horizon, only=k)[:, 0] for k in RIVALS}
            truth = measured[origin : origin + horizon]
            columns = {
                OURS: ours,
                **rivals,
                "measured": truth,
                "inside": (low <= truth) & (truth <= high),
            }
            tables[origin] = pd.DataFrame(columns, range(1, horizon + 1))
    if not tables:
        return pd.DataFrame()
    return pd.concat(tables, names=["origin", "step"]).dropna()


def _squares(tested: pd.DataFrame) -> pd.DataFrame:
    return tested[[OURS, *RIVALS]].sub(tested["measured"], axis=0) ** 2


def rmse_by_step(tested: pd.DataFrame) -> pd.DataFrame:
    return _squares(tested).groupby("step").mean() ** 0.5


def rmse(tested: pd.DataFrame) -> pd.Series:
    return _squares(tested).mean() ** 0.5


def clear_winner(tested: pd.DataFrame) -> str:
    """The rival that did much better, and did so from most origins; or nothing."""
    if tested.empty or len(by_origin := _squares(tested).groupby("origin").mean()) < ENOUGH:
        return ""
    errors = _squares(tested).mean()
    best = errors.idxmin()
    often = (by_origin[best] < by_origin[OURS]).mean() >= OFTEN
    return best if often and errors[best] < BETTER * errors[OURS] else ""


def forecast(model: Forecaster, future: pd.Index, only: str = "") -> pd.DataFrame:
    rows = model.continuation(model.values_, len(future), only=only)
    return pd.DataFrame(rows, future, ["forecast", "low (90%)", "high (90%)"])
