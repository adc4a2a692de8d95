"""The report of `vsgcore forecast`: what it says, and in which order."""

import html
import re

import numpy as np
import pandas as pd
import pytest

from vsgcore.cli import main


@pytest.fixture
def report(tmp_path):
    """Runs the command on a table, and gives each section's HTML by its heading."""

    def run(table, *options):
        table.to_csv(tmp_path / "a.csv", index=False)
        assert main(["forecast", str(tmp_path / "a.csv"), *options, "--out", str(tmp_path)]) == 0
        page = html.unescape((tmp_path / "report.html").read_text(encoding="utf-8"))
        parts = re.split("<h2>(.*?)</h2>", page)
        return dict(zip(parts[1::2], parts[2::2], strict=True))

    return run


def points(section):
    return re.findall("<li>(.*?)</li>", section)


def test_the_forecast_comes_first_and_what_was_read_last(report, gas, tmp_path):
    table = gas.reset_index().assign(site="A").iloc[::-1]
    sections = report(table, "--column", "gas", "--horizon", "4")
    assert list(sections)[0::3] == ["The forecast", "What was read"]
    first, total = points(sections["The forecast"])
    assert re.match(r"The forecast for 2024-01-01 is 5(79|80)\.\d, with a 90% band from 57", first)
    assert re.match(r"The next 4 values add up to (1,99|2,00)\d", total)
    assert re.search("</ul>.*<svg.*<table.*2024-10-01", sections["The forecast"], re.DOTALL)
    assert points(sections["How it was made"])[1:] == [
        "The evolved committee has no weight in it, as with most series.",
        "The series has a yearly pattern.",
        "The forecast is kept from going below 0.",
    ]
    read = points(sections["What was read"])
    assert read[0] == "44 values of gas, from 2013-01-01 to 2023-10-01."
    assert read[-2:] == [
        "Columns not used as inputs: site.",
        "The rows were sorted by quarter.",
    ]
    written = pd.read_csv(tmp_path / "forecast.csv")
    assert list(written) == ["quarter", "forecast", "low (90%)", "high (90%)"]
    assert list(written["forecast"]) == pytest.approx([580, 500, 420, 500], abs=3)


def test_notes_that_could_change_the_answer_come_before_it(report):
    values = 20 - np.arange(20.0) + np.random.default_rng(0).normal(0, 0.1, 20)
    values[5] = 150
    lines = points(report(pd.DataFrame({"temp": values}))["The forecast"])
    starts = [
        "A guessed floor",
        "The value 150 at 6",
        "No column of times",
        "The forecast for step",
    ]
    assert [line[: len(start)] for line, start in zip(lines, starts, strict=False)] == starts


def test_one_step_from_eight_values(report, tmp_path):
    hours = pd.date_range("2024-03-01", periods=8, freq="h")
    table = pd.DataFrame({"when": hours, "y": [5, 3, 4, 6, 5, 4, 6, 5]})
    sections = report(table, "--column", "y", "--horizon", "1")
    (answer,) = points(sections["The forecast"])
    assert answer.startswith("The forecast for 2024-03-01 08:00 is ")
    assert "With only 8 values" in sections["How it was made"]
    assert "too short for a backtest" in sections["How it would have done"]
    assert not (tmp_path / "backtest.csv").exists()


def test_decimal_years_are_shown_with_three_decimals(report):
    table = pd.DataFrame({"time": 1960 + np.arange(8) / 12, "y": [5, 3, 4, 6, 5, 4, 6, 5]})
    answer = points(report(table, "--column", "y")["The forecast"])[0]
    assert answer.startswith("The forecast for time 1960.667 is ")
