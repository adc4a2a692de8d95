import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LinearRegression

from vsgcore import Forecaster, datasets
from vsgcore.committee.lags import baselines, lagged
from vsgcore.series import backtest
from vsgcore.series.forecaster import trusted_share
from vsgcore.series.prepare import prepare


def error_over_autoregression(series):
    n, (X, y) = int(0.8 * len(series)), lagged(series, 5)
    ours = Forecaster(5, random_state=0).fit(series[:n]).one_step(series)[n - 5 :]
    linear = baselines(X[: n - 5], y[: n - 5], X[n - 5 :])["Autoregression"]
    return np.sum((ours - y[n - 5 :]) ** 2) / np.sum((linear - y[n - 5 :]) ** 2)


@pytest.mark.parametrize("seed", range(3))
def test_it_is_safe_on_a_trend(seed):
    walk = np.random.default_rng(seed).normal(0.3, 1, 120).cumsum()
    assert error_over_autoregression(walk) < 1.15


def test_it_keeps_the_gain_on_a_nonlinear_series():
    x = [0.3]
    for _ in range(200):
        x.append(3.9 * x[-1] * (1 - x[-1]))
    assert error_over_autoregression(np.array(x)) < 0.01


def test_forecasts_feed_back_and_never_see_the_future():
    series = datasets.sunspots().to_numpy()[:200]
    model = Forecaster(5, random_state=0).fit(series)
    ahead = model.forecast(4)
    assert_allclose(model.one_step(np.r_[series, ahead])[-4:], ahead)
    assert_array_equal(model.one_step(np.r_[series[:-1], 999]), model.one_step(series))


@pytest.mark.parametrize("series", [np.full(30, 2.5), 1e9 + np.arange(30.0), 1e-9 * np.arange(12)])
def test_constants_and_lines_continue(series):
    step = series[1] - series[0]
    expected = series[-1] + step * np.arange(1, 4)
    assert_allclose(Forecaster(3, random_state=0).fit(series).forecast(3), expected, rtol=1e-10)


@pytest.mark.parametrize(
    ("series", "cause"),
    [([1, 2, 3], "needs 9 values"), ([np.nan] * 30, "NaN"), (np.ones((30, 2)), "one column")],
)
def test_bad_series_are_refused(series, cause):
    with pytest.raises(ValueError, match=cause):
        Forecaster().fit(series)


def test_bands_from_the_backtest_have_the_width_of_the_noise():
    series = pd.Series(np.random.default_rng(0).normal(size=1500).cumsum())
    model = Forecaster(2, committee=LinearRegression())
    tested = backtest.backtest(model, series, 4, n_jobs=1)
    assert tested.loc[(1000, 3)].tolist()[2:] == [series[999], series[1002]]
    ahead = backtest.forecast_with_bands(model.fit(series), tested, pd.RangeIndex(6))
    assert_allclose(ahead["high (90%)"] - ahead.forecast, 1.645 * np.arange(1, 7) ** 0.5, rtol=0.12)
    assert list(ahead["band tested"]) == [True] * 4 + [False] * 2


@pytest.mark.parametrize("freq", ["MS", "ME", "QS", "YS", "D", "B", "W", "15min"])
def test_unsorted_repeated_and_missing_times_are_repaired_and_named(freq):
    times = pd.date_range("2001-01-01", periods=62, freq=freq)
    clean = pd.DataFrame({"when": times[:60], "y": np.arange(60.0)})
    messy = pd.concat([clean.drop([7, 8]), clean.iloc[[20]]]).sample(frac=1, random_state=0)
    data = prepare(messy, "Y", 2)
    assert data.series.to_dict() == dict(zip(clean.when, clean.y, strict=True))
    assert list(data.future) == list(times[60:])
    assert data.lags == (12 if freq[0] == "M" else 5)
    assert all(word in " ".join(data.notes) for word in ["sorted", "averaged", "filled in"])


def test_months_as_decimal_years_or_as_two_columns():
    k = np.arange(48)
    decimal = prepare(pd.DataFrame({"time": (1949 + k / 12).round(3), "y": k}), "y", 1)
    split = prepare(pd.DataFrame({"Year": 1949 + k // 12, "Month": k % 12 + 1, "y": k}), "y", 1)
    assert decimal.lags == split.lags == 12
    assert split.future[0] == pd.Timestamp("1953-01-01")


@pytest.mark.parametrize(
    ("times", "cause"),
    [
        (np.arange(60) // 2, "more than one series"),
        (np.r_[:30, 30.5:60], "not evenly spaced"),
        (np.r_[:30, 200:230], "longest gap follows 29"),
    ],
)
def test_times_beyond_repair_are_named(times, cause):
    with pytest.raises(ValueError, match=cause):
        prepare(pd.DataFrame({"t": times, "y": np.arange(60)}), "y", 1)


def test_one_lucky_row_earns_the_committee_no_share():
    errors = np.random.default_rng(0).normal(size=40)
    assert trusted_share(errors, errors * (np.arange(40) == 0)) == 0
    assert trusted_share(errors, 2 * errors) == pytest.approx(0.5)


def test_the_backtest_never_sees_the_future():
    series = pd.Series(np.random.default_rng(0).normal(size=100).cumsum())
    changed = series.where(series.index < 85, 999)
    model = Forecaster(2, committee=LinearRegression())
    a, b = (backtest.backtest(model, s, 3)["Forecaster"] for s in (series, changed))
    assert_array_equal(a.loc[:85], b.loc[:85])
    assert (a.loc[86:] != b.loc[86:]).all()
