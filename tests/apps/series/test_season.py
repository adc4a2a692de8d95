"""Finding a season, naming it, and peaks at a month's edges."""

import numpy as np
import pandas as pd
import pytest

from vsgcore import Forecaster
from vsgcore.apps.series import findings
from vsgcore.apps.series.season import calendar_periods, find_period, fit_seasonality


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


@pytest.mark.parametrize(
    ("freq", "period", "name"),
    [("MS", 12, "yearly pattern"), ("B", 5, "weekly pattern"), ("D", 9, "every 9 values")],
)
def test_a_season_has_its_everyday_name(seasonal, freq, period, name):
    series = pd.Series(seasonal(60, period), pd.date_range("2020", periods=60, freq=freq))
    assert name in findings.assumptions(series, Forecaster(period=period).fit(series))[0]


@pytest.mark.parametrize(
    ("times", "periods"),
    [
        (pd.date_range("2020", periods=30, freq="D"), [7, 365]),
        (pd.date_range("2020", periods=30, freq="B"), [5, 261]),
        (pd.date_range("2020", periods=800, freq="15min"), [96, 672, 4]),
        (pd.date_range("2000", periods=30, freq="YS"), [1]),
        (pd.Index(2000 + np.arange(30) / 4), [4]),
        (pd.RangeIndex(30), []),
        (None, []),
    ],
)
def test_the_periods_that_times_suggest(times, periods):
    assert calendar_periods(times) == periods


def test_a_calendars_period_is_kept_even_if_the_values_do_not_show_it():
    noise = np.random.default_rng(0).normal(size=40)
    months = pd.date_range("2020", periods=40, freq="MS")
    assert find_period(noise, months) == find_period(noise[:10], months[:10]) == 12
    assert find_period(noise[:5], None) == 1
    assert find_period(noise, pd.date_range("1980", periods=40, freq="YS")) == 1


def test_a_season_that_grows_with_the_level_is_found():
    t = np.arange(72)
    noise = np.random.default_rng(0).normal(0, 0.02, 72)
    assert find_period(np.exp(t / 3 + 0.2 * (t % 6 == 0) + noise), None) == 6


def test_a_season_needs_two_cycles_and_a_ratio_above_the_noise(seasonal):
    noise = np.random.default_rng(0).normal(size=(20, 24))
    assert sum(fit_seasonality(z, 12).period == 12 for z in noise) <= 4
    assert fit_seasonality(seasonal(24), 12).period == 12
    assert fit_seasonality(seasonal(23), 12).period == 1


@pytest.mark.parametrize(
    ("n", "sentence"),
    [
        (23, "It takes 24 values to learn a seasonal pattern, so none is used."),
        (60, "No seasonal pattern was found."),
    ],
)
def test_the_report_says_why_no_season_is_used(n, sentence):
    series = pd.Series(np.random.default_rng(0).normal(size=n))
    assert findings.assumptions(series, Forecaster(period=12).fit(series)) == [sentence]
