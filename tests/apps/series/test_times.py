"""The column of times, and the calendar that it keeps."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from vsgcore import Forecaster, read_table


@pytest.mark.parametrize(
    "keep",
    [
        "when.dt.day_of_week < 6 and when.dt.hour == 0",
        "when.dt.day_of_week in [0, 2, 4] and when.dt.hour == 9",
        "8 <= when.dt.hour < 17 and when.dt.day_of_week < 5",
    ],
)
def test_the_calendar_that_the_data_keep_is_followed(prepare, keep):
    table = pd.DataFrame({"when": pd.date_range("2024-01-03", periods=2400, freq="h"), "y": 1.0})
    table = table.query(keep)
    data = prepare(table.iloc[:-12], "y", 12)
    assert list(data.future) == list(table.when.iloc[-12:])
    assert data.notes == []


def test_months_as_decimal_years_or_as_two_columns(prepare):
    k = np.arange(48)
    decimal = prepare(pd.DataFrame({"time": (1949 + k / 12).round(3), "y": k}), "y", 1)
    split = prepare(pd.DataFrame({"Year": 1949 + k // 12, "Month": k % 12 + 1, "y": k}), "y", 1)
    assert [Forecaster().fit(data.series).period_ for data in (decimal, split)] == [12, 12]
    assert split.future[0] == pd.Timestamp("1953-01-01")


def test_noon_and_midnight_on_a_twelve_hour_clock(prepare, tmp_path):
    times = pd.date_range("2024-01-13 06:00", periods=40, freq="h")
    table = pd.DataFrame({"when": times.strftime("%Y-%m-%d %I:%M %p"), "y": np.arange(40)})
    table.to_csv(tmp_path / "hours.csv", index=False)
    series = prepare(read_table(tmp_path / "hours.csv"), "y", 1).series
    assert series.to_dict() == dict(zip(times, range(40), strict=True))


def test_real_dates_come_before_numbers_that_look_like_them(prepare):
    days = pd.date_range("2022", periods=40)
    table = pd.DataFrame({"period": days.year * 100 + days.month, "when": days, "y": 1.0})
    assert list(prepare(table, "y", 1).series.index) == list(days)


@pytest.mark.parametrize("start", ["2026-03-27", "2026-10-23"])
@pytest.mark.parametrize("freq", ["h", "D"])
def test_a_change_of_clocks_neither_adds_nor_loses_a_step(prepare, tmp_path, start, freq):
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
def test_months_are_known_by_their_values(prepare, tmp_path, names, form):
    months = pd.date_range("2022", periods=30, freq="MS")
    rows = [f"{month:{form}},{k % 7}".removeprefix("0") for k, month in enumerate(months)]
    text = "\n".join([f"{names},y", *rows]).replace(",0", ",").replace(",\n", ",0\n")
    (tmp_path / "sales.csv").write_text(text, encoding="utf-8")
    data = prepare(read_table(tmp_path / "sales.csv"), "y", 1)
    assert list(data.series.index) == list(months)
    assert "not used" not in str(data.notes)


@pytest.mark.parametrize("freq", ["500ms", "1500ms", "7min", "36h", "SME"])
def test_steps_that_no_timetable_holds(prepare, freq):
    times = pd.date_range("2024-01-15", periods=42, freq=freq)
    series = pd.Series(np.arange(40.0), times[:40])
    assert_allclose(Forecaster().fit(series).forecast(2), [40, 41], atol=0.01)
    if freq != "SME":
        assert list(prepare(series.rename("y").reset_index(), "y", 2).future) == list(times[40:])


@pytest.mark.parametrize("days", [(1, 15), (1, 16), (15, 31), (15, 30), (10, 25), (1, 11, 21)])
@pytest.mark.parametrize("skipped", [0, 1])
def test_several_days_a_month_go_on_as_they_were(prepare, days, skipped):
    start = pd.Timestamp("2020-01-01")
    times = [start + pd.DateOffset(months=k, day=day) for k in range(20) for day in days][skipped:]
    table = pd.DataFrame({"when": times[:-6], "y": 1.0})
    data = prepare(table.drop(9), "y", 6)
    assert [*data.series.index, *data.future] == times
    assert Forecaster().fit(data.series).period_ == 12 * len(days)


@pytest.mark.parametrize(("start", "freq"), [("2021-02-01", "7D"), ("2021-02-06", "D")])
def test_weeks_and_days_are_not_days_of_the_month(prepare, start, freq):
    times = pd.date_range(start, periods=12, freq=freq)
    data = prepare(pd.DataFrame({"when": times[:8], "y": 1.0}), "y", 4)
    assert list(data.future) == list(times[8:])


def test_a_monthly_reading_whose_day_wanders_is_still_monthly(prepare):
    times = pd.date_range("2020", periods=24, freq="MS") + pd.to_timedelta([13, 14, 15] * 8, "D")
    data = prepare(pd.DataFrame({"when": times, "y": 1.0}), "y", 1)
    assert (len(data.series), data.future[0].month, data.notes) == (24, 1, [])


@pytest.mark.parametrize(
    ("start", "freq", "n"), [("2024-03-04", "D", 10), ("2024-03-04 06:00", "h", 12)]
)
def test_a_slot_that_has_not_come_round_twice_is_a_gap_or_still_to_come(prepare, start, freq, n):
    times = pd.date_range(start, periods=n + 14, freq=freq)
    data = prepare(pd.DataFrame({"when": times[:n], "y": 1.0}).drop(5), "y", 14)
    assert [*data.series.index, *data.future] == list(times)


def test_a_logger_whose_times_jitter_keeps_its_step(prepare):
    times = pd.date_range("2024-03-04", periods=100, freq="h")
    jitter = pd.to_timedelta(np.resize([0, 1, 3], 97), "s")
    data = prepare(pd.DataFrame({"when": times[:97] + jitter, "y": 1.0}), "y", 3)
    assert list(data.future) == list(times[97:])


@pytest.mark.parametrize("step", [1, 0.1])
def test_numbered_steps_go_on_as_they_were_written(prepare, step):
    future = prepare(pd.DataFrame({"t": step * np.arange(11), "y": 1.0}), "y", 2).future
    assert list(future.astype(str)) == (["11", "12"] if step == 1 else ["1.1", "1.2"])


def test_month_ends_stay_month_ends_though_most_were_the_30th(prepare):
    times = pd.date_range("2020-09-30", periods=12, freq="3ME")
    data = prepare(pd.DataFrame({"when": times[:9], "y": 1.0}), "y", 3)
    assert list(data.future) == list(times[9:])
