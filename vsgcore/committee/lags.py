"""A series as a table of lags, and the autoregression that every forecast is measured against."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
from sklearn.linear_model import LinearRegression

from vsgcore.arrays import Floats


def lagged(series: ArrayLike, lags: int) -> tuple[Floats, Floats]:
    """(X, y) with y = series[lags:], and in each row of X the values before it, oldest first."""
    windows = sliding_window_view(np.asarray(series, dtype=np.float64), lags + 1)
    return windows[:, :-1].copy(), windows[:, -1].copy()


def baselines(X: Floats, y: Floats, X_new: Floats) -> dict[str, Floats]:
    """Predictions by the last value, and by least squares with an intercept."""
    return {
        "Persistence": X_new[:, -1],
        "Autoregression": LinearRegression().fit(X, y).predict(X_new),
    }
