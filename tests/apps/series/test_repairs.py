"""Gaps, spikes and calendars of several days a month."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from vsgcore import Forecaster
from vsgcore.apps.series import findings
from vsgcore.apps.series.prepare import prepare


def gas():
    quarters = pd.date_range("2013", periods=44, freq="QS", name="quarter")
    noise = np.random.default_rng(0).normal(0, 1.5, 44)
    return pd.Series(np.resize([580, 500, 420, 500], 44) + noise, quarters, name="gas")


def test_missing_peaks_are_filled_in_as_peaks():
    gappy = gas().drop(gas().index[[28, 36, 40]])
    data = prepare(gappy.reset_index(), "gas", 1)
    assert_allclose(data.series, gas(), atol=5)
    assert data.notes == [
        "Missing times were filled in from their neighbours and any season: "
        "2020-01-01, 2022-01-01, 2023-01-01."
    ]
    with pytest.warns(UserWarning, match="filled in"):
        model = Forecaster().fit(gappy)
    assert_allclose(model.values_, data.series)
    low, high = model.forecast_interval(1)[0]
    assert 570 < low < 580 < high < 590


def test_gaps_follow_the_period_that_the_user_gives():
    table = gas().drop(gas().index[36]).reset_index()
    assert prepare(table, "gas", 1, period=1).series.iloc[36] == pytest.approx(500, abs=5)


def test_a_filled_value_is_not_negative_if_no_other_is():
    sales = np.resize([100.0, 50, 0, 50], 40)
    sales[[29, 31]] = 0  # the neighbours of a trough are low too
    table = pd.DataFrame({"when": pd.date_range("2013", periods=40, freq="QS"), "y": sales})
    assert prepare(table.drop(30), "y", 1).series.iloc[30] == 0


def test_a_spike_on_a_peak_is_replaced_by_a_peak():
    typo = gas()
    typo.iloc[40] = 5800
    assert Forecaster().fit(typo).forecast(1)[0] == pytest.approx(580, abs=4)


@pytest.mark.parametrize("n", [8, 13, 22, 24])
def test_a_spike_in_a_short_series_is_named(n):
    months = pd.date_range("2021-06", periods=n, freq="MS")
    sales = pd.Series(np.random.default_rng(0).normal(1000, 25, n), months)
    sales["2021-11-01"] = 9000
    model = Forecaster().fit(sales)
    assert model.forecast(1)[0] == pytest.approx(1000, abs=60)
    (sentence,) = findings.oddities(sales, model)
    assert sentence.startswith("The value 9000 at 2021-11-01 is far from its neighbours")
    assert ("too short to tell whether that comes back every 12 values" in sentence) == (n < 24)


@pytest.mark.parametrize("days", [(1, 15), (1, 16), (15, 31), (15, 30), (10, 25), (1, 11, 21)])
@pytest.mark.parametrize("skipped", [0, 1])
def test_several_days_a_month_go_on_as_they_were(days, skipped):
    start = pd.Timestamp("2020-01-01")
    times = [start + pd.DateOffset(months=k, day=day) for k in range(20) for day in days][skipped:]
    table = pd.DataFrame({"when": times[:-6], "y": 1.0})
    data = prepare(table.drop(9), "y", 6)
    assert [*data.series.index, *data.future] == times
    assert Forecaster().fit(data.series).period_ == 12 * len(days)


@pytest.mark.parametrize(("start", "freq"), [("2021-02-01", "7D"), ("2021-02-06", "D")])
def test_weeks_and_days_are_not_days_of_the_month(start, freq):
    times = pd.date_range(start, periods=12, freq=freq)
    data = prepare(pd.DataFrame({"when": times[:8], "y": 1.0}), "y", 4)
    assert list(data.future) == list(times[8:])


def test_a_monthly_reading_whose_day_wanders_is_still_monthly():
    times = pd.date_range("2020", periods=24, freq="MS") + pd.to_timedelta([13, 14, 15] * 8, "D")
    data = prepare(pd.DataFrame({"when": times, "y": 1.0}), "y", 1)
    assert (len(data.series), data.future[0].month, data.notes) == (24, 1, [])
