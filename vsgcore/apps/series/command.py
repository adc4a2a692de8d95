"""The `forecast` command's steps, in order. `findings` and `plots` describe their result."""

from typing import NamedTuple

import pandas as pd
from sklearn.base import clone

from vsgcore.apps.options import SeriesOptions, parse_bounds
from vsgcore.apps.series.backtest import Backtest, backtest
from vsgcore.apps.series.forecaster import Forecaster
from vsgcore.apps.series.outliers import ends_in_typo
from vsgcore.apps.series.prepare import SeriesData, read_series, regularise_times

MEAN = "forecast"  # the columns of forecast.csv
LOW = "low (90%)"
HIGH = "high (90%)"
ROUNDING_ERROR = 1e-6  # of the largest value: a forecast no further below zero counts as zero


class Forecast(NamedTuple):
    steps: pd.DataFrame  # MEAN, LOW and HIGH, by time
    total: tuple[float, float, float]  # their sum, and the ends of its own band
    without_floor: pd.Series | None  # the forecast that a guessed floor of 0 has overruled
    ends_in_typo: bool  # whether a jump in the last value, if there is one, was set aside


class ForecastResult(NamedTuple):
    data: SeriesData
    model: Forecaster
    forecast: Forecast
    backtest: Backtest | None  # None if the series is too short


def run_forecast(options: SeriesOptions) -> ForecastResult:
    observed = read_series(options)
    data = regularise_times(observed, options.horizon, options.period)
    model = fit_model(data.series, options)
    forecast = make_forecast(model, data.series, data.future)
    scores = backtest(model, options.horizon)
    return ForecastResult(data, model, forecast, scores)


def fit_model(series: pd.Series, options: SeriesOptions) -> Forecaster:
    model = Forecaster(
        lags=options.lags or None,
        period=options.period or None,
        bounds=parse_bounds(options.bounds),
        random_state=options.seed,
    )
    return model.fit(series)


def make_forecast(model: Forecaster, series: pd.Series, future: pd.Index) -> Forecast:
    """For a model that was fitted to this series."""
    mean, low, high = model.forecast_after(model.values_, len(future))
    return Forecast(
        steps=pd.DataFrame({MEAN: mean, LOW: low, HIGH: high}, future),
        total=tuple(model.forecast_total(len(future))),
        without_floor=_forecast_without_floor(model, series, future),
        ends_in_typo=ends_in_typo(model.values_),
    )


def _forecast_without_floor(
    model: Forecaster, series: pd.Series, future: pd.Index
) -> pd.Series | None:
    """None unless the floor of 0 is a guess, and the forecast would otherwise cross it."""
    if model.bounds != "auto" or model.bounds_[0] < 0:
        return None
    unbounded = clone(model).set_params(bounds=(None, None)).fit(series)
    forecast = pd.Series(unbounded.forecast(len(future)), future)
    if forecast.min() >= -ROUNDING_ERROR * series.max():
        return None
    return forecast
