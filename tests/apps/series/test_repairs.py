"""Unsorted, repeated and missing times."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from vsgcore import Forecaster


@pytest.mark.parametrize("freq", ["MS", "ME", "QS", "YS", "D", "B", "W", "15min"])
def test_unsorted_repeated_and_missing_times_are_repaired_and_named(prepare, freq):
    times = pd.date_range("2001-01-01", periods=62, freq=freq)
    clean = pd.DataFrame({"when": times[:60], "y": np.arange(60.0)})
    messy = pd.concat([clean.drop([7, 8]), clean.iloc[[20]]]).sample(frac=1, random_state=0)
    data = prepare(messy, "Y", 2)
    assert data.series.to_dict() == dict(zip(clean.when, clean.y, strict=True))
    assert list(data.future) == list(times[60:])
    assert all(word in " ".join(data.notes) for word in ["sorted", "averaged", "filled in"])


@pytest.mark.parametrize(
    ("times", "cause"),
    [
        (np.arange(60) // 2, "more than one series"),
        (np.r_[:30, 30.5:60], "not evenly spaced"),
        (np.r_[:30, 200:230], "longest gap follows 29"),
    ],
)
def test_times_beyond_repair_are_named(prepare, times, cause):
    with pytest.raises(ValueError, match=cause):
        prepare(pd.DataFrame({"t": times, "y": np.arange(60)}), "y", 1)


def test_missing_peaks_are_filled_in_as_peaks(gas, prepare):
    gappy = gas.drop(gas.index[[28, 36, 40]])
    data = prepare(gappy.reset_index(), "gas", 1)
    assert_allclose(data.series, gas, atol=5)
    assert data.notes == [
        "Missing times were filled in from their neighbours and any season: "
        "2020-01-01, 2022-01-01, 2023-01-01."
    ]
    with pytest.warns(UserWarning, match="filled in"):
        model = Forecaster().fit(gappy)
    assert_allclose(model.values_, data.series)
    low, high = model.forecast_interval(1)[0]
    assert 570 < low < 580 < high < 590


def test_gaps_follow_the_period_that_the_user_gives(gas, prepare):
    table = gas.drop(gas.index[36]).reset_index()
    assert prepare(table, "gas", 1, period=1).series.iloc[36] == pytest.approx(500, abs=5)


def test_a_filled_value_is_not_negative_if_no_other_is(prepare):
    sales = np.resize([100.0, 50, 0, 50], 40)
    sales[[29, 31]] = 0  # the neighbours of a trough are low too
    table = pd.DataFrame({"when": pd.date_range("2013", periods=40, freq="QS"), "y": sales})
    assert prepare(table.drop(30), "y", 1).series.iloc[30] == 0


def test_repeats_do_not_count_towards_the_eight_values(prepare):
    with pytest.raises(ValueError, match="has 7 different times; it needs 8"):
        prepare(pd.DataFrame({"t": [1, 2, 3, 4, 5, 6, 7, 7], "y": 1.0}), "y", 1)


def test_a_filled_value_can_be_negative_if_others_are(prepare):
    table = pd.DataFrame({"t": np.arange(10), "y": np.arange(10.0) - 8})
    assert prepare(table.drop(3), "y", 1).series[3] == pytest.approx(-5)


@pytest.mark.parametrize(("horizon", "period", "cause"), [(1001, 0, "horizon"), (1, -4, "period")])
def test_bad_options_are_refused_before_any_repair(gas, prepare, horizon, period, cause):
    with pytest.raises(ValueError, match=f"^{cause} "):
        prepare(gas.reset_index().drop(5), "gas", horizon, period=period)
