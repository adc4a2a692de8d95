"""Which standard methods are fitted, and their weights."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from vsgcore import Forecaster
from vsgcore.apps.series import findings
from vsgcore.apps.series.methods import (
    ARIMA,
    AUTOREGRESSION,
    HOLT_WINTERS,
    SMOOTHING,
    THETA,
    fit_methods,
)


def test_each_drift_is_what_its_method_says():
    steps = np.random.default_rng(0).normal(1, 0.1, 41)
    steps[[10, 25]] += 20
    walk = steps.cumsum() - 50
    model = Forecaster(period=1).fit(walk)
    drifts = {ARIMA: steps[1:].mean(), THETA: np.median(steps[1:])}
    for name, drift in drifts.items():
        ahead = model.forecast_after(walk, 2, method=name).mean
        assert ahead[1] - ahead[0] == pytest.approx(drift, rel=0.05)
        assert model.weights_[name] > 0.2


def test_a_method_that_fits_the_past_worse_has_less_weight():
    walk = np.random.default_rng(0).normal(size=80).cumsum().cumsum()
    weights = Forecaster(period=1).fit(walk - walk.mean()).weights_
    assert weights[SMOOTHING] > 5 * weights[THETA]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("cycle", [[0, 1], [-1, 1], [10, 20]])
@pytest.mark.parametrize("n", [8, 13, 24, 130])
def test_a_perfect_cycle_continues(cycle, n):
    series = np.resize(cycle, n + 4)
    model = Forecaster().fit(series[:n])
    assert_allclose(model.forecast(4), series[n:], atol=0.01)
    assert np.isfinite(model.forecast_interval(4)).all()


def test_a_method_whose_fit_broke_down_gets_no_weight(seasonal, monkeypatch):
    def with_broken_theta(*arguments):
        methods = fit_methods(*arguments)
        return methods | {THETA: methods[THETA]._replace(drift=np.nan)}

    monkeypatch.setattr("vsgcore.apps.series.combination.fit_methods", with_broken_theta)
    model = Forecaster(period=12).fit(seasonal()[:57])
    assert THETA not in model.weights_
    assert_allclose(model.forecast(3), seasonal()[57:], atol=6)


def test_a_few_recent_sales_do_not_carry_off_the_rate_of_a_spare_part():
    rng = np.random.default_rng(0)
    demand = (rng.random((20, 36)) < 0.3) * rng.gamma(2, 5, (20, 36))
    demand[:, -2:] = 25
    totals = [Forecaster(period=1).fit(x).forecast_total(12)[0] for x in demand]
    assert max(totals / (12 * demand.mean(axis=1))) < 1.6


@pytest.mark.parametrize(
    ("cycle", "n", "expected"),
    [
        ([5, 9, 5, 1], 16, {SMOOTHING, THETA, ARIMA, AUTOREGRESSION, HOLT_WINTERS}),
        ([5, 9, 5, 1], 15, {SMOOTHING, THETA, ARIMA, AUTOREGRESSION}),
        ([0, 9, 0, 1], 16, {SMOOTHING, THETA, ARIMA, AUTOREGRESSION, HOLT_WINTERS}),
        ([0, 9, 0, 1, 2], 20, {SMOOTHING, AUTOREGRESSION}),  # intermittent, and out of step
        ([5, 9, 5, 1, 2], 20, {SMOOTHING, THETA, ARIMA, AUTOREGRESSION}),
    ],
)
def test_the_methods_suit_the_series(cycle, n, expected):
    series = np.resize(cycle, n) * np.random.default_rng(0).uniform(0.95, 1.05, n)
    assert set(Forecaster(period=4).fit(series).weights_) == expected


@pytest.mark.parametrize(("period", "inflation"), [(4, 1.4), (1, 1)])
def test_only_a_fitted_season_inflates_the_variance(period, inflation):
    noise = np.random.default_rng(0).normal(0, 0.1, 40)
    z = np.resize([1, 0, -1, 0], 40) + noise
    smoothing = fit_methods(z, period, lags=5, is_intermittent=False)[SMOOTHING]
    mse = np.mean((z - smoothing.one_step(z)) ** 2)
    assert smoothing.forecast(z, 1)[1][0] == pytest.approx(inflation * mse, rel=0.01)


def test_a_method_with_no_weight_is_not_named():
    cycle = np.sin(np.arange(60) / 2) + np.random.default_rng(0).normal(0, 0.01, 60)
    sentence = findings.methods_used(Forecaster(period=1).fit(cycle))[0]
    assert sentence == "The standard methods in this forecast: Autoregression."
