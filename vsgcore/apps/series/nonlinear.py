"""An evolved committee on a series' own lags, and the share of a forecast that it earns."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import stats
from sklearn.base import clone
from statsmodels.regression.linear_model import OLS

from vsgcore.apps.series.bands import Prediction
from vsgcore.arrays import Floats
from vsgcore.committee.lags import lagged
from vsgcore.scaling import Scale

# Rules of thumb: no benchmark is known to have set them.
MIN_ROWS = 60  # of lags, below which the committee is not worth trying
MAX_ROWS = 3000  # it learns from the latest rows only, for speed
N_GENERATIONS = 16  # of its evolution
SIGNIFICANCE = 1e-3  # of the test for nonlinearity
FOLD_EDGES = (0.5, 0.75, 1.0)  # it is validated on the third and the last quarter of the rows
MIN_T_RATIO = 3  # standard errors by which it must help in each
FADE = 0.25  # past the training range by this share of it, the committee has no weight
N_PATHS = 200  # simulated for a forecast and its band


class Correction(NamedTuple):
    """Moves a base forecast towards a fitted committee's, by the `share` that it has earned."""

    committee: Any
    share: float
    residuals: Floats  # the committee's, in validation
    training_values: Floats
    lags: int
    seed: int

    def one_step(self, windows: Floats, base: Floats) -> Floats:
        """`base` predicts the value that follows each window of lags."""
        change = self.committee.predict(windows) - base
        return base + self.share * _range_weights(windows, self.training_values) * change

    def forecast(self, history: Floats, base: Prediction, coverage: float) -> Prediction:
        window = history[None, -self.lags :]
        weight = self.share * _range_weights(window, self.training_values)
        own = self._simulate(window, len(base.mean), coverage)
        return Prediction(*(old + weight * (new - old) for old, new in zip(base, own, strict=True)))

    def _simulate(self, window: Floats, horizon: int, coverage: float) -> Prediction:
        """The committee's own forecast, from paths with bootstrapped residuals."""
        rng = np.random.default_rng(self.seed)
        margin = FADE * np.ptp(self.training_values)
        lowest = self.training_values.min() - margin
        highest = self.training_values.max() + margin
        windows = np.tile(window, (N_PATHS, 1))
        rows = []
        for _ in range(horizon):
            means = self.committee.predict(windows)
            noise = rng.choice(self.residuals, N_PATHS // 2)
            drawn = (means + np.r_[noise, -noise]).clip(lowest, highest)  # antithetic pairs
            low, high = np.quantile(drawn, [(1 - coverage) / 2, (1 + coverage) / 2])
            rows.append([means.mean(), low, high])
            windows = np.c_[windows[:, 1:], drawn]
        return Prediction(*np.transpose(rows))


def default_committee() -> Any:
    from vsgcore.committee.estimator import EvolvedCommitteeRegressor  # numba loads slowly

    return EvolvedCommitteeRegressor(n_generations=N_GENERATIONS)


def looks_nonlinear(values: Floats, lags: int) -> bool:
    """An F test of the last three lags' products and cubes: far quicker than a committee."""
    X, y = lagged(Scale.to_standard(values).apply(values), lags)
    if len(y) < max(MIN_ROWS, 3 * lags):
        return False
    recent = X[:, -3:]
    i, j = np.triu_indices(recent.shape[1])
    linear = np.c_[np.ones(len(y)), X]
    polynomial = np.c_[linear, recent[:, i] * recent[:, j], recent**3]
    df_added = polynomial.shape[1] - linear.shape[1]
    df_residual = len(y) - polynomial.shape[1]
    ratio = _residual_sum_of_squares(linear, y) / _residual_sum_of_squares(polynomial, y)
    f_ratio = (ratio - 1) * df_residual / df_added
    return bool(stats.f.sf(f_ratio, df_added, df_residual) < SIGNIFICANCE)


def _residual_sum_of_squares(X: Floats, y: Floats) -> float:
    residuals = y - X @ np.linalg.lstsq(X, y)[0]  # OLS would warn of a smooth series' aliased lags
    return float(residuals @ residuals) + 1e-12  # so that two perfect fits have a ratio of 1


def fit_correction(
    committee: Any, values: Floats, base: Floats, lags: int, seed: int
) -> Correction | None:
    """Validate the committee forward in time against `base`, a prediction of each value.

    Returns None unless it helps in every fold.
    """
    X, y = lagged(values[-(MAX_ROWS + lags) :], lags)
    base = base[-len(y) :]
    edges = [round(share * len(y)) for share in FOLD_EDGES]
    folds = []
    for start, end in pairwise(edges):
        fold = slice(start, end)
        predicted = clone(committee).fit(X[:start], y[:start]).predict(X[fold])
        base_errors = y[fold] - base[fold]
        changes = _range_weights(X[fold], X[:start]) * (predicted - base[fold])
        if not helps_significantly(base_errors, changes):
            return None
        folds.append([base_errors, changes, y[fold] - predicted])
    base_errors, changes, residuals = np.hstack(folds)
    share = min(float(base_errors @ changes / (changes @ changes)), 1.0)  # by least squares
    return Correction(clone(committee).fit(X, y), share, residuals, values, lags, seed)


def helps_significantly(errors: Floats, changes: Floats) -> bool:
    """Whether the slope of a forecast's errors on the proposed changes is clearly above zero."""
    if len(changes) < 2 or not changes.any():  # there is no standard error
        return False
    fit = OLS(errors, changes).fit()
    # White's standard error allows for uneven noise, but is too small if a few rows set the slope.
    standard_error = max(fit.HC0_se[0], fit.bse[0])
    return bool(fit.params[0] > MIN_T_RATIO * standard_error)


def _range_weights(windows: Floats, training_values: Floats) -> Floats:
    """1 for each window within the training range, fading to 0 outside it."""
    below = training_values.min() - windows
    above = windows - training_values.max()
    excess = np.maximum(below, above).max(axis=1)
    return np.clip(1 - excess / (FADE * np.ptp(training_values) or 1), 0, 1)
