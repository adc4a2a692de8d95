"""Finding a season, naming it, and peaks at a month's edges."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from vsgcore import Forecaster
from vsgcore.apps.series import findings


@pytest.mark.parametrize(
    ("freq", "period", "n"),
    [("MS", 12, 36), ("QS", 4, 20), ("W", 52, 160), ("D", 7, 40), ("B", 5, 40), ("h", 24, 168),
     ("15min", 96, 300), (None, 9, 60), (None, 24, 168)],
)  # fmt: skip
def test_the_season_is_found_from_the_times_or_the_values(seasonal, freq, period, n):
    values = seasonal(n + period, period)
    index = pd.date_range("2020", periods=n, freq=freq) if freq else None
    model = Forecaster().fit(pd.Series(values[:n], index))
    assert (model.period_, model.seasonal_) == (period, True)
    assert abs(model.forecast(period) - values[n:]).mean() < 5


def test_noise_and_walks_have_no_season():
    noise = np.random.default_rng(0).normal(size=(4, 90))
    assert {Forecaster().fit(series).period_ for series in [*noise, *noise.cumsum(axis=1)]} == {1}


def test_a_faint_pattern_is_no_season_and_neither_is_luck_in_few_values():
    rng = np.random.default_rng(0)
    assert Forecaster().fit(rng.normal(np.arange(1500) % 7 == 0, 1)).period_ == 1
    assert {Forecaster().fit(noise).period_ for noise in rng.normal(size=(12, 18))} == {1}


def test_a_season_is_used_from_two_cycles_on_and_only_if_it_shows(seasonal):
    assert Forecaster(period=12).fit(seasonal(24)).seasonal_
    noises = np.random.default_rng(0).normal(size=(20, 48))
    for n in (24, 48):
        assert sum(Forecaster(period=12).fit(noise[:n]).seasonal_ for noise in noises) <= 4


@pytest.mark.parametrize(("freq", "edge"), [("D", "first"), ("D", "last"), ("B", "last")])
def test_a_peak_at_the_edge_of_each_month_is_forecast(freq, edge):
    days = pd.date_range("2023-01-10", periods=440, freq=freq)
    is_peak = ~days.to_period("M").duplicated(edge) & (abs(days.day - 15) > 10)
    values = pd.Series(np.random.default_rng(0).normal(100 + 200 * is_peak, 3), days)
    model = Forecaster().fit(values[:400])
    assert_allclose(model.forecast(35), values[400:435], atol=15)
    assert_allclose(model.one_step(values[:435])[-35:], values[400:435], atol=15)
    assert f"The {edge} day of each month adds about" in str(findings.assumptions(values, model))
    assert not Forecaster().fit(values - 200 * is_peak).peaks_.any()


@pytest.mark.parametrize(
    ("freq", "period", "name"),
    [("MS", 12, "yearly pattern"), ("B", 5, "weekly pattern"), ("D", 9, "every 9 values")],
)
def test_a_season_has_its_everyday_name(seasonal, freq, period, name):
    series = pd.Series(seasonal(60, period), pd.date_range("2020", periods=60, freq=freq))
    assert name in findings.assumptions(series, Forecaster(period=period).fit(series))[0]
