"""The standard methods, from statsmodels. Once fitted, each can continue any longer history."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import burg
from statsmodels.tsa.arima_process import ArmaProcess
from statsmodels.tsa.exponential_smoothing.ets import ETSModel
from statsmodels.tsa.statespace.sarimax import SARIMAX

from vsgcore.apps.series.season import NO_SEASON, Seasonality, fit_seasonality
from vsgcore.arrays import Floats

SMOOTHING = "Exponential smoothing"
THETA = "Theta"
ARIMA = "ARIMA"
HOLT_WINTERS = "Holt-Winters"
AUTOREGRESSION = "Autoregression"

# Rules of thumb: no benchmark is known to have set them.
MAX_ARIMA_VALUES = 600  # it is fitted to the latest values only, for speed
INTERMITTENT_ALPHA = 0.05  # the weight of each new value in the level of an intermittent series
SEASON_INFLATION = 1.4  # of the variance, since the season was fitted to the same values

ModelClass = Callable[[pd.Series], Any]  # a statsmodels model, with its options filled in


class Method(NamedTuple):
    """A statsmodels model of the series less its deterministic part: a season and a drift."""

    model_class: ModelClass
    params: Floats
    seasonality: Seasonality = NO_SEASON
    drift: float = 0.0

    @property
    def variance_inflation(self) -> float:
        return SEASON_INFLATION if self.seasonality.period > 1 else 1

    def one_step(self, z: Floats) -> Floats:
        """The prediction of each value from those before it."""
        with _ignore_warnings():
            predictions = self._filter(z).fittedvalues.to_numpy()
        return predictions + self._deterministic_part(len(z))

    def forecast(self, z: Floats, horizon: int) -> tuple[Floats, Floats]:
        """The mean and the variance at each step after z."""
        n = len(z)
        with _ignore_warnings():
            prediction = self._filter(z).get_prediction(n, n + horizon - 1)
        mean = np.asarray(prediction.predicted_mean) + self._deterministic_part(n + horizon)[n:]
        variance = np.asarray(prediction.var_pred_mean).clip(0)  # rounding, in a perfect fit
        return mean, variance * self.variance_inflation

    def _deterministic_part(self, length: int) -> Floats:
        return self.seasonality.extended(length) + self.drift * np.arange(length)

    def _filter(self, z: Floats) -> Any:
        """Run the model over z, with the parameters that it has."""
        model = self.model_class(pd.Series(z - self._deterministic_part(len(z))))
        if isinstance(model, ETSModel):
            return model.smooth(self.params)
        return model.filter(self.params, cov_type="none")


def fit_methods(z: Floats, period: int, lags: int, is_intermittent: bool) -> dict[str, Method]:
    """Every method that suits a standardised series, by name."""
    seasonality = fit_seasonality(z, period)
    is_seasonal = seasonality.period > 1
    autoregression = _fit_autoregression(z, lags)
    if is_intermittent and not is_seasonal:  # a few chance sales would decide a fitted trend
        slow_smoothing = Method(ETSModel, np.array([INTERMITTENT_ALPHA, z.mean()]))
        return {SMOOTHING: slow_smoothing, AUTOREGRESSION: autoregression}

    adjusted = z - seasonality.extended(len(z))
    methods = {
        SMOOTHING: _fit_smoothing(adjusted, seasonality),
        THETA: _fit_theta(adjusted, seasonality, period),
        ARIMA: _fit_arima(adjusted, seasonality),
        AUTOREGRESSION: autoregression,
    }
    if is_seasonal and len(z) >= period + 12:  # what statsmodels' initial states take
        methods[HOLT_WINTERS] = _fit_holt_winters(z, period)
    return methods


def _fit_smoothing(adjusted: Floats, seasonality: Seasonality) -> Method:
    """With no trend, a trend or a damped one: whichever has the least AICc."""
    model_classes: list[ModelClass] = [
        ETSModel,
        partial(ETSModel, trend="add"),
        partial(ETSModel, trend="add", damped_trend=True),
    ]
    fits = [_maximise_likelihood(model_class, adjusted) for model_class in model_classes]
    best = int(np.argmin([np.nan_to_num(fit.aicc, nan=np.inf) for fit in fits]))
    return Method(model_classes[best], np.asarray(fits[best].params), seasonality)


def _fit_theta(adjusted: Floats, seasonality: Seasonality, period: int) -> Method:
    """Simple smoothing with a drift. statsmodels' ThetaModel cannot continue a longer history."""
    lag = min(period, len(adjusted) // 2)
    drift = np.median(adjusted[lag:] - adjusted[:-lag]) / lag
    fit = _maximise_likelihood(ETSModel, adjusted - drift * np.arange(len(adjusted)))
    return Method(ETSModel, np.asarray(fit.params), seasonality, drift)


def _fit_arima(adjusted: Floats, seasonality: Seasonality) -> Method:
    """ARIMA(0,1,1) with drift. A choice among orders did no better on M3 and Tourism."""
    model_class = partial(SARIMAX, order=(0, 1, 1), trend="c", concentrate_scale=True)
    fit = _maximise_likelihood(model_class, adjusted[-MAX_ARIMA_VALUES:], cov_type="none")
    return Method(model_class, np.asarray(fit.params), seasonality)


def _fit_holt_winters(z: Floats, period: int) -> Method:
    model_class = partial(
        ETSModel,
        trend="add",
        seasonal="add",
        seasonal_periods=period,
        initialization_method="heuristic",
    )
    return Method(model_class, np.asarray(_maximise_likelihood(model_class, z).params))


def _fit_autoregression(z: Floats, lags: int) -> Method:
    """Burg's estimate, which never explodes, with the order that has the least BIC."""
    n = len(z)

    def bic(fit: tuple[Floats, float]) -> float:
        coefficients, variance = fit
        return n * np.log(abs(variance)) + len(coefficients) * np.log(n)

    max_order = min(lags, n // 5)  # five values for each coefficient
    with _ignore_warnings():
        coefficients, variance = min((burg(z, p) for p in range(1, max_order + 1)), key=bic)
    intercept = z.mean() * (1 - coefficients.sum())
    # A perfect cycle, such as 0, 1, 0, 1, has no stationary distribution to start from.
    is_stationary = (abs(ArmaProcess.from_coeffs(coefficients).arroots) > 1 + 1e-9).all()
    order = (len(coefficients), 0, 0)
    model_class = partial(SARIMAX, order=order, trend="c", enforce_stationarity=is_stationary)
    # Rounding can make the variance of a perfect fit negative.
    return Method(model_class, np.r_[intercept, coefficients, abs(variance)])


def _maximise_likelihood(model_class: ModelClass, z: Floats, **options: str) -> Any:
    with _ignore_warnings():
        return model_class(pd.Series(z)).fit(disp=False, **options)


def _ignore_warnings() -> warnings.catch_warnings:
    """statsmodels warns at every rough start. Each method is weighed by its errors in any case."""
    return warnings.catch_warnings(action="ignore")
