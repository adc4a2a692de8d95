"""Forecasts from earlier points of a series."""

import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from vsgcore import Forecaster
from vsgcore.apps.series import findings
from vsgcore.apps.series.backtest import FORECASTER, backtest, rolling_forecasts


def test_the_backtest_never_sees_the_future(seasonal):
    series = seasonal(100)
    changed = np.r_[series[:85], series[85:] + np.arange(1, 16)]
    a, b = (rolling_forecasts(Forecaster(period=12).fit(s), 3) for s in (series, changed))
    forecasts = a.columns.drop("measured")
    assert_array_equal(a.loc[:85, forecasts], b.loc[:85, forecasts])
    assert (a.loc[86:, FORECASTER] != b.loc[86:, FORECASTER]).all()
    assert a.loc[(60, 2), ["Seasonal naive", "measured"]].tolist() == pytest.approx(
        series[[49, 61]]
    )


def test_each_error_is_stated(seasonal):
    series = seasonal()
    scores = backtest(Forecaster(period=12).fit(series), 1)
    naive = np.mean((series[36:] - series[24:-12]) ** 2) ** 0.5
    sentence = findings.accuracy(scores)
    ours, first, _ = map(float, re.findall(r"([\d.]+)(?:, against| for)", sentence))
    assert sentence.startswith("From 24 earlier points")
    assert first == pytest.approx(naive, rel=0.01)
    assert 1.5 < ours < 4  # the noise is 2
    assert scores.rmse["Persistence"] == pytest.approx(np.mean(np.diff(series[35:]) ** 2) ** 0.5)


def test_the_summary_says_when_the_bands_failed():
    noise = np.random.default_rng(0).normal(size=30)
    steady = backtest(Forecaster(period=1).fit(noise), 8)
    shifted = backtest(Forecaster(period=1).fit(noise + 50 * (np.arange(30) > 23)), 8)
    assert findings.coverage_warning(steady) == []
    (warning,) = findings.coverage_warning(shifted)
    assert warning.endswith(f"only {shifted.coverage:.0%} of the values, so expect surprises.")


@pytest.mark.parametrize("lags", [4, None])
def test_eight_values_are_too_few_for_a_backtest(seasonal, lags):
    scores = backtest(Forecaster(lags).fit(seasonal(8)), 3)
    assert findings.accuracy(scores) == "The series is too short for a backtest."
    assert findings.coverage_warning(scores) == []


@pytest.mark.parametrize(("n", "first"), [(35, 25), (22, 17), (14, 9)])
def test_it_waits_for_two_seasons_while_five_points_are_left(seasonal, n, first):
    assert backtest(Forecaster(period=12).fit(seasonal(n)), 1).n_origins == n - first


def test_before_a_whole_season_the_naive_forecast_is_the_last_value(seasonal):
    series = seasonal(14)
    naive = rolling_forecasts(Forecaster(period=12).fit(series), 2)["Seasonal naive"]
    assert_array_equal(naive.loc[11], series[[10, 10]])
    assert_array_equal(naive.loc[12], series[[0, 1]])


def test_an_outlier_is_not_scored(seasonal):
    series = seasonal()
    series[50] = 1500
    table = rolling_forecasts(Forecaster(period=12).fit(series), 1)
    assert_array_equal(table["measured"], np.delete(series, 50)[36:])
