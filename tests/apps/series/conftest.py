import numpy as np
import pandas as pd
import pytest

from vsgcore.apps.series.prepare import regularise_times, select_series


@pytest.fixture
def seasonal():
    """Makes a rising series with a season, and noise of 2."""

    def make(n=60, period=12, seed=0):
        t = np.arange(n)
        noise = np.random.default_rng(seed).normal(0, 2, n)
        return 100 + t + 15 * np.sin(2 * np.pi * t / period) + noise

    return make


@pytest.fixture
def logistic():
    """The logistic map: chaotic, and yet a parabola in its last value."""
    x = [0.3]
    for _ in range(200):
        x.append(3.9 * x[-1] * (1 - x[-1]))
    return np.array(x)


@pytest.fixture
def gas():
    """Quarters, with a peak of 580 in each first one."""
    quarters = pd.date_range("2013", periods=44, freq="QS", name="quarter")
    noise = np.random.default_rng(0).normal(0, 1.5, 44)
    return pd.Series(np.resize([580, 500, 420, 500], 44) + noise, quarters, name="gas")


@pytest.fixture
def prepare():
    """From a table to a regular series, as the command does it."""

    def run(table, column, horizon, time="", period=0):
        return regularise_times(select_series(table, column, time), horizon, period)

    return run
