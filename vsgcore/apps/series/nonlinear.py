"""An evolved committee on a series' own lags, and the share of a forecast that it earns."""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy import stats
from sklearn.base import clone

from vsgcore.arrays import Floats
from vsgcore.committee.lags import lagged

TRIALS = (0.5, 0.75, 1.0)  # the committee is tried on each stretch, trained on what comes before
FADE = 0.25  # past the training range by this share of it, the committee has no say
FEWEST, MOST = 60, 3000  # rows that are worth a trial, and the latest rows that it learns from
CURVED = 1e-3  # the chance below which a series is taken to be nonlinear
N_PATHS = 200


def looks_nonlinear(values: Floats, lags: int) -> bool:
    """An F test of the last three lags' products and cubes. It is far quicker than a trial."""
    X, y = lagged(stats.zscore(values) if np.ptp(values) else 0 * values, lags)
    if len(y) < max(FEWEST, 3 * lags):
        return False
    linear, last = np.c_[np.ones(len(y)), X], X[:, -3:]
    i, j = np.triu_indices(last.shape[1])
    curved = np.c_[linear, last[:, i] * last[:, j], last**3]
    a, b = (np.sum((y - A @ np.linalg.lstsq(A, y)[0]) ** 2) + 1e-12 for A in (linear, curved))
    added, spare = curved.shape[1] - linear.shape[1], len(y) - curved.shape[1]
    return bool(stats.f.sf((a / b - 1) * spare / added, added, spare) < CURVED)


def surely_helps(errors: Floats, changes: Floats) -> bool:
    """Whether the least-squares share of these changes is three standard errors above zero."""
    energy = changes @ changes
    share = errors @ changes / energy if energy else 0
    if share <= 0:
        return False
    squares = (errors - share * changes) ** 2
    # The first estimate allows for uneven noise, but is too small if a few rows set the share.
    variance = max(changes**2 @ squares / energy, squares.mean()) / energy
    return bool(share**2 > 9 * variance)


def _say(windows: Floats, seen: Floats) -> Floats:
    """1 for each window within the range that was seen, fading to 0 outside it."""
    excess = np.maximum(seen.min() - windows, windows - seen.max()).max(axis=1)
    return np.clip(1 - excess / (FADE * np.ptp(seen) or 1), 0, 1)


class Correction:
    """Moves a base forecast towards the committee's, by the `share` that its trials support."""

    def __init__(self, committee: Any, values: Floats, base: Floats, lags: int, seed: int) -> None:
        """`base` is the base's prediction of each value."""
        X, y = (part[-MOST:] for part in lagged(values, lags))
        base, trials = base[-len(y) :], []
        self.lags, self.seen, self.seed, self.share = lags, values, seed, 0.0
        for start, end in pairwise(round(share * len(y)) for share in TRIALS):
            prediction = clone(committee).fit(X[:start], y[:start]).predict(X[start:end])
            change = _say(X[start:end], X[:start]) * (prediction - base[start:end])
            if not surely_helps(y[start:end] - base[start:end], change):
                return
            trials.append([y[start:end] - base[start:end], change, y[start:end] - prediction])
        missed, change, self.errors = np.hstack(trials)
        self.share = min(float(missed @ change / (change @ change)), 1.0)
        self.committee = clone(committee).fit(X, y)

    def one_step(self, windows: Floats, base: Floats) -> Floats:
        change = self.committee.predict(windows) - base
        return base + self.share * _say(windows, self.seen) * change

    def ahead(self, values: Floats, base: Floats, coverage: float) -> Floats:
        """Rows as in `base`. The committee's come from paths with its trials' errors."""
        rng, margin = np.random.default_rng(self.seed), FADE * np.ptp(self.seen)
        windows, steps = np.tile(values[-self.lags :], (N_PATHS, 1)), []
        low, high = self.seen.min() - margin, self.seen.max() + margin
        say, ends = _say(windows[:1], self.seen), [(1 - coverage) / 2, (1 + coverage) / 2]
        for _ in range(base.shape[1]):
            mean, noise = self.committee.predict(windows), rng.choice(self.errors, N_PATHS // 2)
            drawn = (mean + np.r_[noise, -noise]).clip(low, high)
            steps.append([mean.mean(), *np.quantile(drawn, ends)])
            windows = np.c_[windows[:, 1:], drawn]
        return base + self.share * say * (np.transpose(steps) - base)
