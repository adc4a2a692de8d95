"""Peaks on the first or the last day of each month."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from vsgcore import Forecaster
from vsgcore.apps.series import findings
from vsgcore.apps.series.month_edges import fit_peaks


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


@pytest.mark.parametrize(("freq", "n", "peak"), [("D", 90, 200), ("D", 89, 0), ("2D", 200, 0)])
def test_it_takes_ninety_daily_values(freq, n, peak):
    days = pd.date_range("2023-01-10", periods=n, freq=freq)
    values = np.random.default_rng(0).normal(100 + 200 * (days.day == 1), 3)
    assert_allclose(fit_peaks(values, days), [peak, 0], atol=8)
    assert not fit_peaks(values, pd.RangeIndex(n)).any()


@pytest.mark.filterwarnings("error")
def test_a_month_edge_that_falls_short_of_its_peak_is_not_cut_off():
    days = pd.date_range("2023-01-10", periods=200)
    values = np.random.default_rng(0).poisson(np.where(days.day == 1, 200, 3)).astype(float)
    model = Forecaster(period=1).fit(pd.Series(values, days))
    assert (values - model.peaks_[0] * (days.day == 1)).min() < 0  # so it has no square root
    low, high = model.forecast_interval(4)[-1]  # 1 August
    assert (low + high) / 2 == pytest.approx(model.forecast(4)[-1], abs=0.05)
