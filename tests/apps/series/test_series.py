import pickle
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import lfilter
from sklearn.dummy import DummyRegressor
from sklearn.neighbors import KNeighborsRegressor
from statsmodels.tsa.arima.model import ARIMA as PlainARIMA

from vsgcore import Forecaster, datasets, read_table
from vsgcore.apps.series import backtest, findings
from vsgcore.apps.series.methods import ARIMA, SMOOTHING, THETA
from vsgcore.apps.series.nonlinear import surely_helps
from vsgcore.apps.series.prepare import prepare
from vsgcore.committee.lags import baselines, lagged


def seasonal(n=60, period=12, seed=0):
    t = np.arange(n)
    return (
        100 + t + 15 * np.sin(2 * np.pi * t / period) + np.random.default_rng(seed).normal(0, 2, n)
    )


def logistic():
    x = [0.3]
    for _ in range(200):
        x.append(3.9 * x[-1] * (1 - x[-1]))
    return x


def error_over_autoregression(series):
    n, (X, y) = int(0.8 * len(series)), lagged(series, 5)
    ours = Forecaster(5, random_state=0).fit(series[:n]).one_step(series)[n - 5 :]
    linear = baselines(X[: n - 5], y[: n - 5], X[n - 5 :])["Autoregression"]
    return np.sum((ours - y[n - 5 :]) ** 2) / np.sum((linear - y[n - 5 :]) ** 2)


@pytest.mark.parametrize("seed", range(3))
def test_it_is_safe_on_a_trend(seed):
    walk = np.random.default_rng(seed).normal(0.3, 1, 120).cumsum()
    assert error_over_autoregression(walk) < 1.15


def test_one_step_follows_a_season_that_keeps_changing():
    t = np.arange(160)
    series = 100 + 20 * np.sin(np.pi * t / 2 + t / 100) + np.random.default_rng(0).normal(size=160)
    predicted = Forecaster(5, 4, random_state=0).fit(series[:60]).one_step(series)
    assert np.std(predicted[-40:] - series[-40:]) < 2


def test_it_keeps_the_gain_on_a_nonlinear_series():
    x = logistic()
    assert error_over_autoregression(np.array(x)) < 0.01


def test_on_sunspots_the_committee_earns_a_share():
    assert error_over_autoregression(datasets.sunspots().to_numpy()) < 0.65


def test_any_regressor_can_stand_in_for_the_committee():
    x = logistic()
    model = Forecaster(1, committee=KNeighborsRegressor(2), random_state=0).fit(x[:-2])
    assert model.share_ > 0.9
    assert_allclose(model.forecast(2), x[-2:], atol=0.05)
    assert np.diff(model.forecast_interval(1)) < 0.1


@pytest.mark.parametrize("series", [datasets.sunspots().to_numpy()[:200], seasonal(100)])
def test_one_step_agrees_with_forecast_and_never_sees_the_future(series):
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


@pytest.mark.parametrize(
    ("series", "cause"),
    [([1, 2, 3], "needs 8 values"), ([np.nan] * 30, "NaN"), (np.ones((30, 2)), "one column")],
)
def test_bad_series_are_refused(series, cause):
    with pytest.raises(ValueError, match=cause):
        Forecaster().fit(series)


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


@pytest.mark.parametrize(
    ("last", "said"),
    [(44, "as real"), (0, "as real"), (190, "as real"), (1500, "sets it aside")],
)
def test_after_a_jump_in_the_last_value_both_levels_stay_in_view(last, said):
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
    assert findings.oddities(clean, expected) == []
    assert re.search(f"at 2022-12-01, is a jump .* {said}", findings.oddities(series, model)[0])


def test_a_walk_follows_its_last_jump():
    walk = np.random.default_rng(0).normal(size=100).cumsum() + 100
    walk[-1] += 30
    model = Forecaster().fit(walk)
    assert model.forecast(1)[0] == pytest.approx(walk[-1], abs=5)
    assert model.forecast_interval(1)[0, 0] < walk[-2]


@pytest.mark.parametrize("seed", range(12))
def test_no_forecast_runs_away_whatever_the_last_values_are(seed):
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


@pytest.mark.parametrize(
    ("freq", "period", "n"),
    [("MS", 12, 36), ("QS", 4, 20), ("W", 52, 160), ("D", 7, 40), ("B", 5, 40), ("h", 24, 168),
     ("15min", 96, 300), (None, 9, 60), (None, 24, 168)],
)  # fmt: skip
def test_the_season_is_found_from_the_times_or_the_values(freq, period, n):
    values = seasonal(n + period, period)
    index = pd.date_range("2020", periods=n, freq=freq) if freq else None
    model = Forecaster().fit(pd.Series(values[:n], index))
    assert (model.period_, model.seasonal_) == (period, True)
    assert abs(model.forecast(period) - values[n:]).mean() < 5


def test_noise_and_walks_have_no_season():
    noise = np.random.default_rng(0).normal(size=(4, 90))
    assert {Forecaster().fit(series).period_ for series in [*noise, *noise.cumsum(axis=1)]} == {1}


@pytest.mark.parametrize(
    "keep",
    [
        "when.dt.day_of_week < 6 and when.dt.hour == 0",
        "when.dt.day_of_week in [0, 2, 4] and when.dt.hour == 9",
        "8 <= when.dt.hour < 17 and when.dt.day_of_week < 5",
    ],
)
def test_the_calendar_that_the_data_keep_is_followed(keep):
    table = pd.DataFrame({"when": pd.date_range("2024-01-03", periods=2400, freq="h"), "y": 1.0})
    table = table.query(keep)
    data = prepare(table.iloc[:-12], "y", 12)
    assert list(data.future) == list(table.when.iloc[-12:])
    assert data.notes == []


@pytest.mark.parametrize("freq", ["MS", "ME", "QS", "YS", "D", "B", "W", "15min"])
def test_unsorted_repeated_and_missing_times_are_repaired_and_named(freq):
    times = pd.date_range("2001-01-01", periods=62, freq=freq)
    clean = pd.DataFrame({"when": times[:60], "y": np.arange(60.0)})
    messy = pd.concat([clean.drop([7, 8]), clean.iloc[[20]]]).sample(frac=1, random_state=0)
    data = prepare(messy, "Y", 2)
    assert data.series.to_dict() == dict(zip(clean.when, clean.y, strict=True))
    assert list(data.future) == list(times[60:])
    assert all(word in " ".join(data.notes) for word in ["sorted", "averaged", "filled in"])


def test_months_as_decimal_years_or_as_two_columns():
    k = np.arange(48)
    decimal = prepare(pd.DataFrame({"time": (1949 + k / 12).round(3), "y": k}), "y", 1)
    split = prepare(pd.DataFrame({"Year": 1949 + k // 12, "Month": k % 12 + 1, "y": k}), "y", 1)
    assert [Forecaster().fit(data.series).period_ for data in (decimal, split)] == [12, 12]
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
    assert not surely_helps(errors, errors * (np.arange(40) == 0))
    assert surely_helps(errors, 2 * errors)


def test_a_committee_that_does_harm_in_its_trials_earns_no_share():
    x = logistic()
    mirrored = np.r_[x[:150], 1 - np.array(x[150:])]  # the rule changes in the last trial
    assert Forecaster(1, 1, committee=KNeighborsRegressor(2)).fit(mirrored).share_ == 0


def test_a_method_that_fits_the_past_worse_has_less_weight():
    walk = np.random.default_rng(0).normal(size=80).cumsum().cumsum()
    weights = Forecaster(period=1).fit(walk - walk.mean()).weights_
    assert weights[SMOOTHING] > 5 * weights[THETA]


def test_the_backtest_never_sees_the_future():
    series = seasonal(100)
    changed = np.r_[series[:85], series[85:] + np.arange(1, 16)]
    a, b = (backtest.backtest(Forecaster(period=12).fit(s), 3) for s in (series, changed))
    forecasts = a.columns.drop("measured")
    assert_array_equal(a.loc[:85, forecasts], b.loc[:85, forecasts])
    assert (a.loc[86:, backtest.OURS] != b.loc[86:, backtest.OURS]).all()
    assert a.loc[(60, 2), ["Seasonal naive", "measured"]].tolist() == pytest.approx(
        series[[49, 61]]
    )


def test_the_replay_states_each_error():
    series = seasonal()
    tested = backtest.backtest(Forecaster(period=12).fit(series), 1)
    naive = np.mean((series[36:] - series[24:-12]) ** 2) ** 0.5
    ours, first, _ = map(float, re.findall(r"([\d.]+)(?:, against| for)", findings.replay(tested)))
    assert first == pytest.approx(naive, rel=0.01)
    assert 1.5 < ours < 4  # the noise is 2
    assert_array_equal(tested["Persistence"], series[35:-1])


def test_the_summary_says_when_the_bands_failed():
    steady, shifted = (
        findings.replay(backtest.backtest(Forecaster(period=1).fit(series), 8))
        for series in np.random.default_rng(0).normal(size=30) + np.c_[[0, 50]] * (np.r_[:30] > 23)
    )
    assert steady.endswith("% of what followed.")
    assert shifted.endswith("% of what followed, so expect surprises.")


def test_eight_values_are_too_few_to_replay():
    tested = backtest.backtest(Forecaster().fit(seasonal(8)), 3)
    assert findings.replay(tested) == "The series is too short to replay."


def test_a_guessed_floor_that_decides_the_forecast_is_named():
    line = 20 - 0.5 * np.arange(52)
    series = pd.Series(line[:40] + np.random.default_rng(0).normal(0, 0.1, 40), name="temp")
    future = pd.RangeIndex(40, 52, name="hour")
    guessed, free, given = (
        Forecaster(bounds=bounds).fit(series) for bounds in ["auto", (None, None), (0, None)]
    )
    assert guessed.forecast(12)[-1] == given.forecast(12)[-1] == 0
    assert_allclose(free.forecast(12), line[40:], atol=0.3)
    (sentence,) = findings.floor(series, guessed, future)
    assert re.search(r"guessed floor of 0 .* fall to -5\.\d+ by hour 51\. If temp", sentence)
    assert findings.floor(series, free, future) == findings.floor(series, given, future) == []
    for clear in (series + 10, 0 * series):
        assert findings.floor(clear, Forecaster().fit(clear), future) == []


@pytest.mark.parametrize(
    ("name", "bounds", "ceiling"),
    [("load (%)", "auto", 100), ("temp", (None, 103), 103), ("temp", "auto", None)],
)
def test_a_ceiling_comes_from_the_unit_or_the_user(name, bounds, ceiling):
    rising = pd.Series(np.linspace(40, 99, 60), name=name)
    model = Forecaster(bounds=bounds).fit(rising)
    assert model.forecast(12).max() == pytest.approx(ceiling or 111, abs=0.01)
    assert model.forecast_interval(12).max() <= (ceiling or np.inf)
    assert model.one_step(np.arange(40.0, 112)).max() == pytest.approx(ceiling or 111, abs=0.01)
    said = f"The forecast is kept from going above {ceiling}." in findings.assumptions(
        rising, model
    )
    assert said == (ceiling is not None)


@pytest.mark.parametrize("bounds", ["none", (0, "9"), (0,), 5, (0, 5), (9, 0), (np.nan, None)])
def test_bad_bounds_are_refused(bounds):
    with pytest.raises(ValueError, match=r"^bounds "):
        Forecaster(bounds=bounds).fit(np.arange(10))


def test_a_lone_spike_is_named_and_does_not_move_the_forecast():
    clean = pd.Series(seasonal())
    typo = clean.where(clean.index != 52, 1500)
    expected, model = (Forecaster(period=12).fit(series) for series in (clean, typo))
    assert_allclose(model.forecast(12), expected.forecast(12), rtol=0.03)
    assert re.match("The value 1,?500 at 52 is far from", findings.oddities(typo, model)[0])


def test_bands_add_the_methods_disagreement_to_their_own_widths():
    levelling = -100 * 0.93 ** np.arange(40) + np.random.default_rng(0).normal(0, 0.05, 40)
    model = Forecaster(period=1).fit(levelling)
    rows = {name: model.continuation(levelling, 24, only=name)[-1] for name in model.weights_}

    def variance(mean, low, high):
        """A rising trend adds twice as much below as above, so its part can be taken out."""
        return (4 * (high - mean) ** 2 - (mean - low) ** 2) / 3 / 1.688**2 / (1 + 26 / 40)

    weights = list(model.weights_.values())
    disagreement = np.cov([row[0] for row in rows.values()], aweights=weights, ddof=0)
    own = np.average([variance(*row) for row in rows.values()], weights=weights)
    assert disagreement > own / 10
    combined = variance(*model.continuation(levelling, 24)[-1])
    assert combined == pytest.approx(own + disagreement, rel=0.01)
    assert rows[SMOOTHING][0] == pytest.approx(-100 * 0.93**63, abs=1)  # its trend is damped


def test_each_drift_is_what_its_method_says():
    steps = np.random.default_rng(0).normal(1, 0.1, 41)
    steps[[10, 25]] += 20
    walk = steps.cumsum() - 50
    model = Forecaster(period=1).fit(walk)
    drifts = {ARIMA: steps[1:].mean(), THETA: np.median(steps[1:])}
    for name, drift in drifts.items():
        ahead = model.continuation(walk, 2, only=name)[:, 0]
        assert ahead[1] - ahead[0] == pytest.approx(drift, rel=0.05)
        assert model.weights_[name] > 0.2


def test_bands_grow_with_the_level_of_a_series_whose_noise_does():
    series = np.linspace(3, 30, 200) ** 2
    series = np.random.default_rng(0).poisson(series)
    width = np.diff(Forecaster(period=1).fit(series).forecast_interval(1))[0, 0]
    assert width == pytest.approx(2 * 1.645 * 30, rel=0.25)


def test_bands_allow_for_a_season_fitted_to_few_cycles():
    halves = []
    for seed in range(20):
        series = seasonal(36, seed=seed) - 120
        ours, low, _ = Forecaster(period=12).fit(series).continuation(series, 1, only=SMOOTHING)[0]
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
        mean, low, high = model.continuation(walk, 10, coverage, ARIMA)[-1]
        noise = t * known * np.sqrt(2)
        assert mean - low == pytest.approx(np.hypot(noise, z * 0.75 * trend), rel=0.05)
        assert high - mean == pytest.approx(np.hypot(noise, z * 1.5 * trend), rel=0.05)


def test_a_season_is_used_from_two_cycles_on_and_only_if_it_shows():
    assert Forecaster(period=12).fit(seasonal(24)).seasonal_
    noises = np.random.default_rng(0).normal(size=(20, 48))
    for n in (24, 48):
        assert sum(Forecaster(period=12).fit(noise[:n]).seasonal_ for noise in noises) <= 4


def test_the_committee_has_no_say_far_outside_what_it_saw():
    x = logistic()
    nearest, useless = (
        Forecaster(1, 1, committee=committee).fit(x)
        for committee in (KNeighborsRegressor(2), DummyRegressor(strategy="constant", constant=9))
    )
    assert nearest.share_ > 0.9 > useless.share_
    assert_array_equal(nearest.one_step([5, 6, 7]), useless.one_step([5, 6, 7]))


def test_noon_and_midnight_on_a_twelve_hour_clock(tmp_path):
    times = pd.date_range("2024-01-13 06:00", periods=40, freq="h")
    table = pd.DataFrame({"when": times.strftime("%Y-%m-%d %I:%M %p"), "y": np.arange(40)})
    table.to_csv(tmp_path / "hours.csv", index=False)
    series = prepare(read_table(tmp_path / "hours.csv"), "y", 1).series
    assert series.to_dict() == dict(zip(times, range(40), strict=True))


@pytest.mark.parametrize("n", [20, 40, 60])
def test_a_sudden_climb_is_not_continued_far_beyond_the_range(n):
    series = seasonal(n)
    series[-3:] *= [2, 5, 10]
    assert Forecaster(random_state=0).fit(series).forecast(12).max() < 5 * series.max()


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
    said = re.findall(r"-?\d+\.?\d*", findings.total(model, 6)[0])
    assert_allclose(np.array(said, float), [6, total, 90, low, high], atol=0.5)


def test_zeros_before_a_launch_do_not_hold_its_growth_back():
    sales = np.r_[np.zeros(15), 10 * np.arange(25) + np.random.default_rng(0).uniform(0, 5, 25)]
    assert Forecaster().fit(sales).forecast(1)[0] == pytest.approx(252, rel=0.1)


@pytest.mark.parametrize("place", [20, 29])
def test_a_rare_sale_is_no_spike(place):
    model = Forecaster().fit(5.0 * (np.arange(30) == place))
    assert model.odd_ == []
    assert model.forecast_total(12)[2] > 5


@pytest.mark.parametrize(
    "times",
    [
        pd.date_range("2018", periods=60, freq="MS"),
        pd.date_range("2018", periods=60, freq="MS", tz="Europe/Berlin"),
        pd.period_range("2018", periods=60, freq="M"),
        pd.Index(np.arange(1950, 2010)),
    ],
)
def test_a_series_index_is_repaired_as_a_file_is(times):
    clean = pd.Series(seasonal(), times)
    messy = clean.iloc[[*range(59, 41, -1), 42, *range(40, -1, -1)]]
    with pytest.warns(UserWarning, match="sorted|averaged|filled in") as said:
        model = pickle.loads(pickle.dumps(Forecaster(period=12).fit(messy)))
    assert len(said) == 3
    assert_array_equal(np.delete(model.values_, 41), clean.drop(times[41]))
    assert model.values_[41] == pytest.approx(148.5, abs=2)  # its mean, and the noise
    with pytest.raises(ValueError, match="Too many times are missing"):
        Forecaster().fit(clean.drop(times[10:40]))


def test_real_dates_come_before_numbers_that_look_like_them():
    days = pd.date_range("2022", periods=40)
    table = pd.DataFrame({"period": days.year * 100 + days.month, "when": days, "y": 1.0})
    assert list(prepare(table, "y", 1).series.index) == list(days)


def test_labels_of_rows_are_not_times():
    series = pd.Series(seasonal(), np.arange(60)[::-1] ** 2)
    assert_array_equal(Forecaster().fit(series).values_, series)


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


@pytest.mark.parametrize("start", ["2026-03-27", "2026-10-23"])
@pytest.mark.parametrize("freq", ["h", "D"])
def test_a_change_of_clocks_neither_adds_nor_loses_a_step(tmp_path, start, freq):
    times = pd.date_range(start, periods=100, freq=freq, tz="Europe/Berlin", name="when")
    series = pd.Series(np.arange(100.0), times, name="y")
    series.to_csv(tmp_path / "load.csv")
    data = prepare(read_table(tmp_path / "load.csv"), "y", 1)
    assert_array_equal(data.series, series)
    assert data.series.index[-1] == times[-1].tz_localize(None)
    assert_array_equal(Forecaster().fit(series).values_, series)


@pytest.mark.parametrize(
    ("names", "form"),
    [("a", "%Y%m"), ("Month", "%Y.%m"), ("a", "%Y%m%d"), ("연도,월", "%Y,%m"), ("b,a", "%m,%Y")],
)
def test_months_are_known_by_their_values(tmp_path, names, form):
    months = pd.date_range("2022", periods=30, freq="MS")
    rows = [f"{month:{form}},{k % 7}".removeprefix("0") for k, month in enumerate(months)]
    text = "\n".join([f"{names},y", *rows]).replace(",0", ",").replace(",\n", ",0\n")
    (tmp_path / "sales.csv").write_text(text, encoding="utf-8")
    data = prepare(read_table(tmp_path / "sales.csv"), "y", 1)
    assert list(data.series.index) == list(months)
    assert "not used" not in str(data.notes)


@pytest.mark.parametrize(
    ("freq", "period", "name"),
    [("MS", 12, "yearly pattern"), ("B", 5, "weekly pattern"), ("D", 9, "every 9 values")],
)
def test_a_season_has_its_everyday_name(freq, period, name):
    series = pd.Series(seasonal(60, period), pd.date_range("2020", periods=60, freq=freq))
    assert name in findings.assumptions(series, Forecaster(period=period).fit(series))[0]


@pytest.mark.parametrize("freq", ["500ms", "7min", "36h", "SME"])
def test_steps_that_no_timetable_holds(freq):
    times = pd.date_range("2024-01-15", periods=42, freq=freq)
    series = pd.Series(np.arange(40.0), times[:40])
    assert_allclose(Forecaster().fit(series).forecast(2), [40, 41], atol=0.01)
    if freq != "SME":
        assert list(prepare(series.rename("y").reset_index(), "y", 2).future) == list(times[40:])


def test_a_faint_pattern_is_no_season_and_neither_is_luck_in_few_values():
    rng = np.random.default_rng(0)
    assert Forecaster().fit(rng.normal(np.arange(1500) % 7 == 0, 1)).period_ == 1
    assert {Forecaster().fit(noise).period_ for noise in rng.normal(size=(12, 18))} == {1}


def test_a_few_recent_sales_do_not_carry_off_the_rate_of_a_spare_part():
    rng = np.random.default_rng(0)
    demand = (rng.random((20, 36)) < 0.3) * rng.gamma(2, 5, (20, 36))
    demand[:, -2:] = 25
    totals = [Forecaster(period=1).fit(x).forecast_total(12)[0] for x in demand]
    assert max(totals / (12 * demand.mean(axis=1))) < 1.6
