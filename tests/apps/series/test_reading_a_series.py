"""From a file's columns to values by their times."""

import numpy as np
import pandas as pd
import pytest

from vsgcore.apps.options import SeriesOptions
from vsgcore.apps.series.prepare import IN_ORDER, SAMPLE, read_series, select_series


def test_the_sample_is_the_sunspots_and_says_so():
    observed = read_series(SeriesOptions())
    assert (observed.series.name, observed.series.index[0]) == ("sunspots", 1700)
    assert observed.notes == [SAMPLE]
    with pytest.raises(ValueError, match="sales"):
        read_series(SeriesOptions(column="sales"))


@pytest.mark.parametrize(
    ("columns", "name", "cause"),
    [
        ({"t": [1, 2], "y": [1, 2]}, "", "'t', 'y'"),
        ({"y": [1, 2]}, "sales", "sales"),
        ({"y": [np.nan, np.nan]}, "y", "'y' is empty"),
        ({"week": ["KW 1", "KW 2"], "y": [1, 2]}, "y", "'KW 1' cannot be read"),
    ],
)
def test_what_gives_no_series_is_refused(columns, name, cause):
    with pytest.raises(ValueError, match=cause):
        select_series(pd.DataFrame(columns), name)


def test_the_user_can_name_the_times_or_do_without():
    table = pd.DataFrame({"t": [3, 2, 1], "age": [10, 20, 30], "y": [5, 6, 7]})
    assert list(select_series(table, "y", "age").series.index) == [10, 20, 30]
    in_order = select_series(table, "y", "None")
    assert (list(in_order.series.index), in_order.alerts) == ([1, 2, 3], [IN_ORDER])
    assert list(select_series(table.assign(none=[4, 5, 6]), "y", "none").series.index) == [4, 5, 6]
    assert select_series(table[["y"]], "").series.name == "y"


def test_rows_without_a_value_or_a_time_are_named():
    table = pd.DataFrame({"t": [1, 2, None, 4], "y": [5, None, 7, 8]})
    observed = select_series(table, "y")
    assert observed.series.to_dict() == {1: 5, 4: 8}
    assert observed.notes == ["No value or no time in rows 3, 4."]


def test_times_of_day_run_on_past_midnight():
    table = pd.DataFrame({"clock": pd.to_timedelta([22, None, 0, 1], "h"), "y": [5, 6, 7, 8]})
    observed = select_series(table, "y")
    assert observed.series.to_dict() == {22: 5, 24: 7, 25: 8}
    assert "not used" not in str(observed.notes)


@pytest.mark.parametrize(
    ("header", "options", "stops"),
    [
        ("t,y,other", {"column": "y"}, False),
        ("t,y,other", {"column": "other"}, True),
        ("t,y,other", {"column": "y", "time": "other"}, True),
        ("t,y,date", {"column": "y"}, True),
        ("t,y,date", {"column": "y", "time": "none"}, False),
    ],
)
def test_a_question_about_a_column_stops_it_only_if_that_is_needed(
    tmp_path, header, options, stops
):
    rows = [f"{k},{k},0{k}/0{k % 3 + 1}/{1930 + k * k}" for k in range(1, 10)]  # day first?
    (tmp_path / "a.csv").write_text("\n".join([header, *rows]))
    options = SeriesOptions(file=str(tmp_path / "a.csv"), **options)
    if stops:
        with pytest.raises(ValueError, match="dmy"):
            read_series(options)
    else:
        assert list(read_series(options).series) == list(range(1, 10))
