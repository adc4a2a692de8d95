"""Prediction intervals, which the reports call bands."""

from typing import NamedTuple

import numpy as np
from scipy import stats

from vsgcore.arrays import Floats

COVERAGE = 0.9  # of the reports' bands
N_PARAMETERS = 4  # about as many as a method estimates
# Standard deviations of a change of trend, as shares of that trend. Set by trial on the half of
# the M1 series that benchmarks/competitions.py does not score.
SLOWING = 1.5
QUICKENING = 0.75


class Prediction(NamedTuple):
    """A forecast and the ends of its band, at each step."""

    mean: Floats
    low: Floats
    high: Floats


class Margins(NamedTuple):
    """How far a band reaches from its forecast."""

    below: Floats
    above: Floats


def band_margins(
    variance: Floats, trend: Floats, steps: Floats | int, n_fitted: int, coverage: float
) -> Margins:
    """For forecasts so many `steps` ahead, to which a trend has added `trend`."""
    quantile = (1 + coverage) / 2
    # The methods take their parameters as known. An estimated drift adds about steps / n.
    inflation = 1 + np.minimum(steps + 2, n_fitted) / n_fitted
    noise = stats.t.ppf(quantile, n_fitted - N_PARAMETERS) * np.sqrt(variance * inflation)
    # The trend may change too. As in a fan chart, the longer tail lies against it.
    fall = stats.norm.ppf(quantile) * (np.where(trend > 0, SLOWING, QUICKENING) * trend)
    rise = stats.norm.ppf(quantile) * (np.where(trend > 0, QUICKENING, SLOWING) * trend)
    return Margins(below=np.hypot(noise, fall), above=np.hypot(noise, rise))
