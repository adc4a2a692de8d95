"""What `Forecaster` takes, and its point forecasts."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import lfilter

from vsgcore import Forecaster, datasets


def test_one_step_follows_a_season_that_keeps_changing():
    t = np.arange(160)
    series = 100 + 20 * np.sin(np.pi * t / 2 + t / 100) + np.random.default_rng(0).normal(size=160)
    predicted = Forecaster(5, 4, random_state=0).fit(series[:60]).one_step(series)
    assert np.std(predicted[-40:] - series[-40:]) < 2


@pytest.mark.parametrize("kind", ["sunspots", "seasonal"])
def test_one_step_agrees_with_forecast_and_never_sees_the_future(seasonal, kind):
    series = seasonal(100) if kind == "seasonal" else datasets.sunspots().to_numpy()[:200]
    model = Forecaster(5, random_state=0).fit(series[:-20])
    whole = model.one_step(series)
    assert whole[-20] == pytest.approx(model.forecast(1)[0], rel=1e-3)
    assert_array_equal(model.one_step(np.r_[series[:-1], 999]), whole)
    assert_allclose(model.one_step(series[-25:]), whole[-20:])  # starting within the fitted series
    assert_allclose(model.one_step(series[-20:]), whole[-15:])  # and following it


@pytest.mark.parametrize("series", [np.full(30, 2.5), 1e9 + np.arange(30.0), 1e-9 * np.arange(12)])
def test_constants_and_lines_continue(series):
    step = series[1] - series[0]
    expected = series[-1] + step * np.arange(1, 4)
    assert_allclose(
        Forecaster(3, random_state=0).fit(series).forecast(3),
        expected,
        rtol=1e-12,
        atol=1e-3 * step,
    )


@pytest.mark.parametrize("seed", range(12))
def test_no_forecast_runs_away_whatever_the_last_values_are(seasonal, seed):
    rng = np.random.default_rng(seed)
    series = seasonal(rng.integers(8, 70))
    series[-3:] *= rng.choice([0, 0.3, 1, 10, -1], 3)
    model = Forecaster(random_state=0).fit(series)
    ahead, (low, high) = model.forecast(12), model.forecast_interval(12).T
    assert (abs(ahead - series.mean()) < 5 * np.ptp(series)).all()
    assert ((low <= ahead) & (ahead <= high) & np.isfinite(high - low)).all()
    assert low.min() >= 0 or series.min() < 0


def test_a_decline_stops_at_zero_and_a_cycle_returns_to_its_mean():
    noise = np.random.default_rng(0).normal(size=200)
    assert Forecaster().fit(np.linspace(100, 4, 48) + noise[:48]).forecast(24).min() == 0
    cycle = lfilter([1], [1, -1.4, 0.75], noise)
    assert abs(Forecaster().fit(cycle).forecast(60)[-1] - cycle.mean()) < 0.1


@pytest.mark.parametrize("n", [20, 40, 60])
def test_a_sudden_climb_is_not_continued_far_beyond_the_range(seasonal, n):
    series = seasonal(n)
    series[-3:] *= [2, 5, 10]
    assert Forecaster(random_state=0).fit(series).forecast(12).max() < 5 * series.max()


def test_zeros_before_a_launch_do_not_hold_its_growth_back():
    sales = np.r_[np.zeros(15), 10 * np.arange(25) + np.random.default_rng(0).uniform(0, 5, 25)]
    assert Forecaster().fit(sales).forecast(1)[0] == pytest.approx(252, rel=0.1)
