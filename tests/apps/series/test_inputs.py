"""What `Forecaster` takes, repairs and refuses."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from vsgcore import Forecaster
from vsgcore.apps.options import SeriesOptions
from vsgcore.apps.series.command import fit_model


@pytest.mark.parametrize(
    ("series", "cause"),
    [([1, 2, 3], "needs 8 values"), ([np.nan] * 30, "NaN"), (np.ones((30, 2)), "one column")],
)
def test_bad_series_are_refused(series, cause):
    with pytest.raises(ValueError, match=cause):
        Forecaster().fit(series)


@pytest.mark.parametrize(
    "times",
    [
        pd.date_range("2018", periods=60, freq="MS"),
        pd.date_range("2018", periods=60, freq="MS", tz="Europe/Berlin"),
        pd.period_range("2018", periods=60, freq="M"),
        pd.Index(np.arange(1950, 2010)),
    ],
)
def test_a_series_index_is_repaired_as_a_file_is(seasonal, times):
    clean = pd.Series(seasonal(), times)
    messy = clean.iloc[[*range(59, 41, -1), 42, *range(40, -1, -1)]]
    with pytest.warns(UserWarning, match="sorted|averaged|filled in") as said:
        model = pickle.loads(pickle.dumps(Forecaster(period=12).fit(messy)))
    assert len(said) == 3
    assert_array_equal(np.delete(model.values_, 41), clean.drop(times[41]))
    assert model.values_[41] == pytest.approx(148.5, abs=2)  # its mean, and the noise
    with pytest.raises(ValueError, match="Too many times are missing"):
        Forecaster().fit(clean.drop(times[10:40]))


def test_labels_of_rows_are_not_times(seasonal):
    series = pd.Series(seasonal(), np.arange(60)[::-1] ** 2)
    assert_array_equal(Forecaster().fit(series).values_, series)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"lags": 0}, "lags"), ({"period": 1.5}, "period"), ({"lags": 18}, "needs 22 values")],
)
def test_bad_parameters_are_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        Forecaster(**options).fit(np.arange(20))


def test_numbers_are_times_if_their_name_says_so_and_words_never_are():
    values = np.arange(9.0)
    with pytest.warns(UserWarning, match="sorted by step"):
        model = Forecaster().fit(pd.Series(values, pd.Index(range(9, 0, -1), name="step")))
    assert_array_equal(model.values_, values[::-1])
    lettered = pd.Series(values, pd.Index(list("ihgfedcba"), name="step"))
    assert_array_equal(Forecaster().fit(lettered).values_, values)


def test_an_index_with_a_frequency_has_no_gaps_but_may_run_backwards():
    working_days = pd.bdate_range("2024-12-16", periods=20, freq="C", holidays=["2024-12-25"])
    assert len(Forecaster().fit(pd.Series(np.arange(20.0), working_days)).values_) == 20
    backwards = pd.Series(np.arange(9.0), pd.date_range("2024", periods=9)[::-1])
    with pytest.warns(UserWarning, match="sorted by time"):
        assert Forecaster().fit(backwards).values_[0] == 8


@pytest.mark.parametrize(("period", "n", "lags"), [(12, 25, 12), (12, 24, 5), (4, 25, 5)])
def test_over_two_years_of_months_get_twelve_lags(seasonal, period, n, lags):
    assert Forecaster(period=period).fit(seasonal(n)).lags_ == lags


def test_the_commands_options_reach_the_model(gas):
    found = fit_model(gas, SeriesOptions())
    given = fit_model(gas, SeriesOptions(lags=3, period=8, bounds="0,900", seed=7))
    assert (found.lags_, found.period_, found.bounds_) == (5, 4, (0, np.inf))
    assert (given.lags_, given.period_, given.bounds_, given.random_state) == (3, 8, (0, 900), 7)


def test_lags_count_towards_the_limit_on_inputs():
    with pytest.raises(ValueError, match="200"):
        Forecaster(lags=201).fit(np.arange(300))
