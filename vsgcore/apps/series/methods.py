"""The standard methods, from statsmodels. Once fitted, each can continue any longer history."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import burg
from statsmodels.tsa.exponential_smoothing.ets import ETSModel
from statsmodels.tsa.statespace.sarimax import SARIMAX

from vsgcore.apps.series.season import seasonal_part
from vsgcore.arrays import Floats

SMOOTHING, THETA, ARIMA = "Exponential smoothing", "Theta", "ARIMA"
WINTERS, AUTOREGRESSION = "Holt-Winters", "Autoregression"
TRENDS: list[dict[str, Any]] = [{}, {"trend": "add"}, {"trend": "add", "damped_trend": True}]
ARIMA_ROWS = 600  # the latest values, to which it is fitted
SLOW = 0.05  # the weight of each new value in the level of an intermittent series
SHAPE_COST = 1.4  # a season's shape was fitted to the same values, which hides this much variance


def quietly() -> Any:
    """statsmodels warns at every rough start. Each method is weighed by its errors in any case."""
    return warnings.catch_warnings(action="ignore")


class Method(NamedTuple):
    """A model of the series, less a seasonal shape and a straight line."""

    build: Callable[[pd.Series], Any]
    params: Any
    shape: Floats  # as long as the fitted series; its last cycle goes on
    period: int = 1
    drift: float = 0.0

    def _known(self, length: int) -> Floats:
        later = np.resize(self.shape[-self.period :], max(length - len(self.shape), 0))
        return np.r_[self.shape, later][:length] + self.drift * np.arange(length)

    def _run(self, z: Floats) -> Any:
        with quietly():
            model = self.build(pd.Series(z - self._known(len(z))))
            if isinstance(model, ETSModel):
                return model.smooth(self.params)
            return model.filter(self.params, cov_type="none")

    def one_step(self, z: Floats) -> Floats:
        return self._run(z).fittedvalues.to_numpy() + self._known(len(z))

    def ahead(self, z: Floats, horizon: int) -> tuple[Floats, Floats]:
        """The mean and the variance at each step."""
        with quietly():
            found = self._run(z).get_prediction(len(z), len(z) + horizon - 1)
        mean = np.asarray(found.predicted_mean) + self._known(len(z) + horizon)[len(z) :]
        return mean, np.asarray(found.var_pred_mean) * self.cost

    @property
    def cost(self) -> float:
        return SHAPE_COST if self.shape.any() else 1


def _best(builds: list[Any], w: Floats, **options: Any) -> tuple[Any, Any]:
    """The model with the least AICc, and its parameters."""
    fits = [build(pd.Series(w)).fit(disp=False, **options) for build in builds]
    k = int(np.argmin([np.nan_to_num(fit.aicc, nan=np.inf) for fit in fits]))
    return builds[k], np.asarray(fits[k].params)


def _autoregression(z: Floats, most: int) -> Method:
    """Burg's estimate, which is always stable, with the order that has the least BIC."""
    fits, n = [burg(z, p) for p in range(1, max(min(most, len(z) // 5), 1) + 1)], len(z)
    ar, variance = min(fits, key=lambda fit: n * np.log(abs(fit[1])) + len(fit[0]) * np.log(n))
    build = partial(SARIMAX, order=(len(ar), 0, 0), trend="c")
    return Method(build, np.r_[z.mean() * (1 - ar.sum()), ar, abs(variance)], np.zeros(1))


def fit_methods(z: Floats, period: int, lags: int, intermittent: bool) -> dict[str, Method]:
    """Every method, fitted to a standardised series."""
    shape = seasonal_part(z, period)
    w, season = z - shape, period if shape.any() else 1
    if intermittent and season == 1:  # a few chance sales would decide a fitted trend or rate
        slow = Method(ETSModel, np.array([SLOW, z.mean()]), shape)
        return {SMOOTHING: slow, AUTOREGRESSION: _autoregression(z, lags)}
    lag = min(period, len(w) // 2)
    drift = np.median(w[lag:] - w[:-lag]) / lag  # Theta is simple smoothing with a drift
    smoothers = [partial(ETSModel, **trend) for trend in TRENDS]
    arima = partial(SARIMAX, order=(0, 1, 1), trend="c", concentrate_scale=True)
    with quietly():
        methods = {
            SMOOTHING: Method(*_best(smoothers, w), shape, season),
            THETA: Method(*_best([ETSModel], w), shape, season, drift),
            ARIMA: Method(*_best([arima], w[-ARIMA_ROWS:], cov_type="none"), shape, season),
            AUTOREGRESSION: _autoregression(z, lags),
        }
        if season > 1 and len(z) >= 10 + period + 2:
            winters = partial(
                ETSModel,
                trend="add",
                seasonal="add",
                seasonal_periods=period,
                initialization_method="heuristic",
            )
            methods[WINTERS] = Method(*_best([winters], z), np.zeros(1))
    return methods
