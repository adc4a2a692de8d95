"""A rolling backtest of the forecaster, and forecast bands taken from its errors."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.base import clone

from vsgcore.arrays import Floats
from vsgcore.committee.lags import lagged
from vsgcore.series.forecaster import Forecaster
from vsgcore.studies.jobs import run_jobs

N_REFITS = 4
MIN_ERRORS = 9  # the fewest from which a 90% band can be read


def _stretch(model: Any, values: Floats, start: int, end: int, horizon: int) -> pd.DataFrame:
    """Fit to values[:start], then forecast from every origin up to `end`."""
    model = clone(model).fit(values[:start])
    windows = lagged(values[start - model.lags : end], model.lags)[0]
    paths = {
        "Forecaster": model.continuations(windows, horizon),
        "Autoregression": model.continuations(windows, horizon, share=0),
        "Persistence": np.repeat(windows[:, -1:], horizon, axis=1),
        "measured": sliding_window_view(np.r_[values, [np.nan] * horizon], horizon)[start:end],
    }
    index = pd.MultiIndex.from_product(
        [range(start, end), range(1, horizon + 1)], names=["origin", "step"]
    )
    return pd.DataFrame({name: path.ravel() for name, path in paths.items()}, index).dropna()


def backtest(model: Forecaster, series: pd.Series, horizon: int, n_jobs: int = -1) -> pd.DataFrame:
    """Forecasts over the last 40% of the series, by origin and step, each from its past alone."""
    values = series.to_numpy(dtype=float)
    cuts = np.linspace(0.6 * len(values), len(values), N_REFITS + 1).round().astype(int)
    tasks = [(model, values, start, end, horizon) for start, end in pairwise(cuts)]
    worth_starting_workers = len(values) > 1000
    return pd.concat(
        run_jobs(_stretch, tasks, "Backtesting", n_jobs if worth_starting_workers else 1)
    )


def rmse_by_step(tested: pd.DataFrame) -> pd.DataFrame:
    errors = tested.drop(columns="measured").sub(tested["measured"], axis=0)
    return (errors**2).groupby("step").mean() ** 0.5


def forecast_with_bands(model: Forecaster, tested: pd.DataFrame, future: pd.Index) -> pd.DataFrame:
    """The forecast ± the size of error that 90% of the backtest's stayed within, at each step.

    A band never narrows. Past the steps that the backtest reached often enough, it widens as √step.
    """
    misses = (tested["Forecaster"] - tested["measured"]).abs()
    widths, reached = [], 1
    for step, errors in misses.groupby("step"):
        if len(errors) >= MIN_ERRORS or step == 1:
            rank = min(-(-9 * (len(errors) + 1) // 10), len(errors))  # conformal: ⌈0.9(n + 1)⌉
            widths.append(np.sort(errors)[rank - 1])
            reached = step
    steps = np.arange(1, len(future) + 1)
    width = np.maximum.accumulate(widths)[steps.clip(max=reached) - 1]
    width, centre = width * np.sqrt(steps / reached).clip(1), model.forecast(len(future))
    band = {
        "low (90%)": centre - width,
        "high (90%)": centre + width,
        "band tested": steps <= reached,
    }
    return pd.DataFrame({"forecast": centre, **band}, future)
