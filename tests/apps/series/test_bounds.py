"""Floors and ceilings, guessed or given."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from vsgcore import Forecaster
from vsgcore.apps.series import findings
from vsgcore.apps.series.command import make_forecast


def floor_warning(series, model, future):
    return findings.floor_warning(series, make_forecast(model, series, future))


def test_a_guessed_floor_that_decides_the_forecast_is_named():
    line = 20 - 0.5 * np.arange(52)
    series = pd.Series(line[:40] + np.random.default_rng(0).normal(0, 0.1, 40), name="temp")
    future = pd.RangeIndex(40, 52, name="hour")
    guessed, free, given = (
        Forecaster(bounds=bounds).fit(series) for bounds in ["auto", (None, None), (0, None)]
    )
    assert guessed.forecast(12)[-1] == given.forecast(12)[-1] == 0
    assert_allclose(free.forecast(12), line[40:], atol=0.3)
    (sentence,) = floor_warning(series, guessed, future)
    assert re.search(r"guessed floor of 0 .* fall to -5\.\d+ by hour 51\. If temp", sentence)
    assert floor_warning(series, free, future) == floor_warning(series, given, future) == []
    assert floor_warning(1e-9 * series, Forecaster().fit(1e-9 * series), future) != []
    already_negative = series - 5
    assert floor_warning(already_negative, Forecaster().fit(already_negative), future) == []
    for clear in (series + 10, 0 * series):
        assert floor_warning(clear, Forecaster().fit(clear), future) == []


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


def test_without_a_floor_the_band_of_small_counts_crosses_zero():
    counts = 0.1 + np.random.default_rng(0).gamma(1, 5, 60)
    assert Forecaster(period=1, bounds=(None, None)).fit(counts).forecast_interval(1)[0, 0] < 0
