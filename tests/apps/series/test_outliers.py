"""A lone spike, and a jump in the last value."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from vsgcore import Forecaster
from vsgcore.apps.series import findings
from vsgcore.apps.series.command import make_forecast
from vsgcore.apps.series.outliers import is_intermittent, remove_outliers


def outlier_warnings(series, model):
    forecast = make_forecast(model, series, pd.RangeIndex(1))
    return findings.outlier_warnings(series, model, forecast)


@pytest.mark.parametrize(
    ("last", "said"),
    [(44, "as real"), (0, "as real"), (190, "as real"), (1500, "sets it aside")],
)
def test_after_a_jump_in_the_last_value_both_levels_stay_in_view(seasonal, last, said):
    clean = pd.Series(seasonal(), pd.date_range("2018", periods=60, freq="MS", name="month"))
    series = clean.where(clean.index < "2022-12", last)
    expected, model = Forecaster().fit(clean), Forecaster().fit(series)
    old, jump = expected.forecast(12), last - clean.iloc[-1]
    moved = (model.forecast(12) - old).mean() / jump
    assert -0.01 < moved < (0.01 if last > 1000 else 1)
    (low, high), (_, least, most) = model.forecast_interval(12).T, model.forecast_total(12)
    for level in (old, (old + jump).clip(0)):
        assert ((low <= level) & (level <= high)).all()
        assert least <= level.sum() <= most
    assert outlier_warnings(clean, expected) == []
    assert re.search(f"at 2022-12-01, is a jump .* {said}", outlier_warnings(series, model)[0])


def test_a_walk_follows_its_last_jump():
    walk = np.random.default_rng(0).normal(size=100).cumsum() + 100
    walk[-1] += 30
    model = Forecaster().fit(walk)
    assert model.forecast(1)[0] == pytest.approx(walk[-1], abs=5)
    assert model.forecast_interval(1)[0, 0] < walk[-2]


def test_a_lone_spike_is_named_and_does_not_move_the_forecast(seasonal):
    clean = pd.Series(seasonal())
    typo = clean.where(clean.index != 52, 1500)
    expected, model = (Forecaster(period=12).fit(series) for series in (clean, typo))
    assert_allclose(model.forecast(12), expected.forecast(12), rtol=0.03)
    assert re.match("The value 1,?500 at 52 is far from", outlier_warnings(typo, model)[0])


@pytest.mark.parametrize("place", [20, 29])
def test_a_rare_sale_is_no_spike(place):
    model = Forecaster().fit(5.0 * (np.arange(30) == place))
    assert model.outliers_ == []
    assert model.forecast_total(12)[2] > 5


def test_a_spike_on_a_peak_is_replaced_by_a_peak(gas):
    typo = gas.copy()
    typo.iloc[40] = 5800
    assert Forecaster().fit(typo).forecast(1)[0] == pytest.approx(580, abs=4)


@pytest.mark.parametrize("n", [8, 13, 22, 24])
def test_a_spike_in_a_short_series_is_named(n):
    months = pd.date_range("2021-06", periods=n, freq="MS")
    sales = pd.Series(np.random.default_rng(0).normal(1000, 25, n), months)
    sales["2021-11-01"] = 9000
    model = Forecaster().fit(sales)
    assert model.forecast(1)[0] == pytest.approx(1000, abs=60)
    (sentence,) = outlier_warnings(sales, model)
    assert sentence.startswith("The value 9000 at 2021-11-01 is far from its neighbours")
    assert ("too short to tell whether that comes back every 12 values" in sentence) == (n < 24)


def test_a_last_value_is_judged_against_the_season():
    series = np.resize([100.0, 100, 100, 300], 24) + np.random.default_rng(0).normal(size=24)
    assert remove_outliers(series, 4).outliers == []
    series[-1] = 100  # the peak that did not come
    assert remove_outliers(series, 4).outliers == [23]
    assert remove_outliers(series, 1).outliers == []


def test_zeros_before_a_launch_are_not_intermittent_demand():
    assert not is_intermittent(np.r_[np.zeros(15), 1:26])
    assert is_intermittent(np.resize([0.0, 3, 0, 0, 7], 40))
