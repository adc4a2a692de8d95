"""Dates, times of day, and the column that holds a series' times."""

import pandas as pd
import pytest

from vsgcore.apps.reading.times import as_times, find_times


@pytest.fixture
def read_dates(read):
    def save_and_read(cells, **options):
        table = read("when|y\n" + "".join(f"{cell}|1\n" for cell in cells), **options)
        return [str(time).removesuffix(" 00:00:00") for time in table.when], table.attrs["notes"]

    return save_and_read


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["01.02.2024", "01.03.2024"], "2024-02-01"),  # dots never put the month first
        (["02.13.2024", "02.14.2024"], "2024-02-13"),  # unless nothing else fits
        (["13/01/20", "14/01/20", "14/01/21"], "2020-01-13"),  # a short year comes last
        (["20/01/13", "20/01/14", "20/01/15", "20/01/19"], "2013-01-20"),
        (["20/01/30", "20/01/31", "20/02/01"], "2020-01-30"),  # unless only that is even
        (["2024-01-01 12:30 AM"], "2024-01-01 00:30:00"),
        (["2024-01-01 1:30:15 pm"], "2024-01-01 13:30:15"),
    ],
)
def test_the_first_date(read_dates, cells, first):
    assert read_dates(cells)[0][0] == first


def test_one_ambiguous_date_is_a_question(read_dates):
    with pytest.raises(ValueError, match="Set `dates`"):
        read_dates(["01/02/2024"])


def test_dates_that_do_not_matter_are_never_refused(read_dates):
    assert read_dates(["01/02/2024", "soon"], dates="any")[0] == ["2024-02-01", "NaT"]
    zoned = ["2024-01-01 09:00+01:00", "2024-06-01 09:00+02:00", "soon"]
    assert read_dates(zoned, dates="any")[0][1:] == ["2024-06-01 09:00:00", "NaT"]


def test_hours_stay_even_across_a_change_of_clocks(read_dates):
    cells = ["2024-03-10 00:00-05:00", "2024-03-10 01:00-05:00", "2024-03-10 03:00-04:00"]
    times, notes = read_dates(cells)
    assert times == [f"2024-03-10 0{hour}:00:00" for hour in (1, 2, 3)]
    assert "the clocks changed" in notes[-1]


def test_days_keep_their_local_time_across_a_change_of_clocks(read_dates):
    cells = ["2024-03-08 09:00-05", "2024-03-09 09:00-05", "2024-03-10 09:00-04"]
    times, notes = read_dates(cells)
    assert times == [f"2024-03-{day} 09:00:00" for day in ("08", "09", "10")]
    assert "clocks" not in notes[-1]


def test_an_empty_column_of_dates_has_no_type_yet(read):
    assert read("date,y\n,1\n,2\n").date.dtype == float


DAYS = pd.to_datetime(["2024-01-01", "2024-01-02"])
HOURS = pd.to_timedelta([6, 18], unit="h")


@pytest.mark.parametrize(
    ("columns", "times"),
    [
        ({"a": DAYS, "b": HOURS}, DAYS),
        ({"a": DAYS[[0, 0]], "b": HOURS}, DAYS[0] + HOURS),
        ({"a": DAYS[[0, 0]]}, DAYS[[0, 0]]),
        ({"a": [202201, 202202], "b": DAYS}, DAYS),
        ({"a": [20240101, 20240102]}, DAYS),
        ({"a": [2024.01, 2024.02]}, pd.to_datetime(["2024-01", "2024-02"])),
        ({"step": [1, 2], "b": HOURS}, HOURS),
        ({"year": [2020, 2021]}, [2020, 2021]),
        ({"month": [3, 4]}, [3, 4]),
        ({"year": [2020, 2020], "month": ["Mai", "Juni"]}, ["Mai", "Juni"]),
        ({"a": ["KW 1", "KW 2"]}, ["KW 1", "KW 2"]),
    ],
)
def test_the_times_of_a_series(columns, times):
    assert list(find_times(pd.DataFrame(columns))) == list(times)


@pytest.mark.parametrize(
    "columns",
    [
        {"a": ["L1", "L1"]},
        {"a": ["Kim", "Lee"]},
        {"a": range(1901, 1913), "b": range(1, 13)},  # a year would repeat
        {"a": [7] * 12, "b": range(1, 13)},
    ],
)
def test_columns_that_are_no_times(columns):
    assert find_times(pd.DataFrame(columns)) is None


@pytest.mark.parametrize("values", [[202211, 202213], [2020, 2021], [990101, 990102]])
def test_numbers_that_are_no_packed_dates_stay(values):
    assert list(as_times(pd.Series(values))) == values
