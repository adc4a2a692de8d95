"""The bands of each step, and of a total."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter
from statsmodels.tsa.arima.model import ARIMA as PlainARIMA

from vsgcore import Forecaster
from vsgcore.apps.series import findings
from vsgcore.apps.series.command import make_forecast
from vsgcore.apps.series.methods import ARIMA, SMOOTHING


def last_step(model, horizon, **options):
    """The forecast, and the low and high ends of its band."""
    return [row[-1] for row in model.forecast_after(model.values_, horizon, **options)]


def test_bands_have_the_width_of_the_noise():
    walk = np.random.default_rng(0).normal(size=800).cumsum()
    low, high = Forecaster().fit(walk - walk.mean()).forecast_interval(6).T
    assert_allclose((high - low) / 2, 1.645 * np.arange(1, 7) ** 0.5, rtol=0.12)


def test_bands_from_eight_values_are_honest():
    inside = []
    for walk in np.random.default_rng(0).normal(0.3, 1, (60, 11)).cumsum(axis=1):
        low, high = Forecaster().fit(walk[:8]).forecast_interval(3).T
        inside.append((low < walk[8:]) & (walk[8:] < high))
    assert 0.82 < np.mean(inside) < 0.98


def test_bands_add_the_methods_disagreement_to_their_own_widths():
    levelling = -100 * 0.93 ** np.arange(40) + np.random.default_rng(0).normal(0, 0.05, 40)
    model = Forecaster(period=1).fit(levelling)
    rows = {name: last_step(model, 24, method=name) for name in model.weights_}

    def variance(mean, low, high):
        """A rising trend adds twice as much below as above, so its part can be taken out."""
        return (4 * (high - mean) ** 2 - (mean - low) ** 2) / 3 / 1.688**2 / (1 + 26 / 40)

    weights = list(model.weights_.values())
    disagreement = np.cov([row[0] for row in rows.values()], aweights=weights, ddof=0)
    own = np.average([variance(*row) for row in rows.values()], weights=weights)
    assert disagreement > own / 10
    combined = variance(*last_step(model, 24))
    assert combined == pytest.approx(own + disagreement, rel=0.01)
    assert rows[SMOOTHING][0] == pytest.approx(-100 * 0.93**63, abs=1)  # its trend is damped


def test_bands_grow_with_the_level_of_a_series_whose_noise_does():
    series = np.linspace(3, 30, 200) ** 2
    series = np.random.default_rng(0).poisson(series)
    width = np.diff(Forecaster(period=1).fit(series).forecast_interval(1))[0, 0]
    assert width == pytest.approx(2 * 1.645 * 30, rel=0.25)


def test_bands_allow_for_a_season_fitted_to_few_cycles(seasonal):
    halves = []
    for seed in range(20):
        series = seasonal(36, seed=seed) - 120
        ours, low, _ = last_step(Forecaster(period=12).fit(series), 1, method=SMOOTHING)
        halves.append(ours - low)
    assert np.mean(halves) > 0.9 * 1.645 * 2  # the noise is 2


@pytest.mark.filterwarnings("ignore")
def test_bands_from_few_values_allow_for_an_unknown_drift_and_variance():
    walk = np.random.default_rng(0).normal(-1, 1, 10).cumsum()
    model = Forecaster(period=1).fit(walk)
    plain = PlainARIMA(walk, order=(0, 1, 1), trend="t").fit()
    known = plain.get_forecast(10).se_mean[-1]
    trend = 10 * plain.params[0]  # it falls, so the longer tail is above
    for coverage, t, z in [(0.9, 1.943, 1.645), (0.99, 3.707, 2.576)]:  # t has 6 degrees
        mean, low, high = last_step(model, 10, coverage=coverage, method=ARIMA)
        noise = t * known * np.sqrt(2)
        assert mean - low == pytest.approx(np.hypot(noise, z * 0.75 * trend), rel=0.05)
        assert high - mean == pytest.approx(np.hypot(noise, z * 1.5 * trend), rel=0.05)


@pytest.mark.parametrize("chance", [0.3, 1])
def test_totals_of_lumpy_demand_add_up_and_their_bands_hold(chance):
    rng = np.random.default_rng(0)
    demand = (rng.random((30, 660)) < chance) * rng.gamma(1, 50, (30, 660))
    totals = np.array([Forecaster(period=1).fit(x[:60]).forecast_total(12) for x in demand])
    assert totals[:, 0].mean() == pytest.approx(12 * demand[:, :60].mean(), rel=0.1)
    years = demand[:, 60:].reshape(30, -1, 12).sum(axis=2)
    assert np.mean((totals[:, [1]] <= years) & (years <= totals[:, [2]])) > 0.85


def test_the_total_of_a_walk_has_the_band_of_its_summed_shocks():
    walk = np.random.default_rng(0).normal(size=800).cumsum()
    model = Forecaster().fit(walk - walk.mean())
    total, low, high = model.forecast_total(6)
    assert total == pytest.approx(model.forecast(6).sum())
    assert (high - low) / 2 == pytest.approx(1.645 * np.linalg.norm(np.arange(1, 7)), rel=0.12)
    forecast = make_forecast(model, pd.Series(model.values_), pd.RangeIndex(6))
    said = re.findall(r"-?\d+\.?\d*", findings.answer(forecast)[1])
    assert_allclose(np.array(said, float), [6, total, 90, low, high], atol=0.5)


def test_a_high_last_value_that_is_no_jump_does_not_widen_the_total():
    series = lfilter([1], [1, -0.5], np.random.default_rng(0).normal(size=800))
    series[-1] = 2
    _, low, high = Forecaster(period=1).fit(series).forecast_total(9)
    effect_of_each_shock = np.cumsum(0.5 ** np.arange(9))
    assert (high - low) / 2 == pytest.approx(1.645 * np.linalg.norm(effect_of_each_shock), rel=0.12)


def test_the_next_band_of_pure_noise_is_about_as_wide_as_the_noise():
    widths = []
    for seed in range(10):
        noise = np.random.default_rng(seed).normal(100, 1, 60)
        widths.append(np.ptp(Forecaster(period=1, random_state=0).fit(noise).forecast_interval(1)))
    assert np.median(widths) == pytest.approx(2 * 1.645, rel=0.2)
