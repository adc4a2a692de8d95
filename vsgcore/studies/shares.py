"""In what share of all plausible readings a claim holds, from a few draws of some."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, optimize, stats

from vsgcore.studies.effects import CONTRADICTED, NEGLIGIBLE, SLIGHT, SUPPORTED
from vsgcore.studies.readings import NAMES

OUTCOMES = [SUPPORTED, NEGLIGIBLE, CONTRADICTED]
POOLED_WEIGHT = 4  # a reading's noise leans on that of all readings, as if on this many draws
CHANCE = 0.01  # that readings which do not differ seem to


def denoised(values: pd.Series, readings: pd.DataFrame) -> pd.DataFrame:
    """Each reading's true mean of `values`, as `mean` and `sd`, from its few noisy draws.

    A random-effects model: true means are the sum of an effect of each choice, of each pair of
    choices, and of the reading alone. Maximum likelihood sets the three variances.
    """
    groups = values.dropna().groupby("reading")
    seen, spare, scatter = groups.mean(), groups.size() - 1, groups.var()
    noise = (spare * scatter + POOLED_WEIGHT * scatter.mean()) / (spare + POOLED_WEIGHT)
    unit = seen.var() + noise.mean() or 1
    noise, y = np.diag(noise / groups.size() + 1e-9 * unit), (seen - seen.mean()).to_numpy()
    choices = readings.loc[seen.index].to_numpy()
    shared = (choices[:, None] == choices).mean(axis=2)
    parts = unit * np.array([shared, shared**2, np.eye(len(y))])

    def prior(log_variances: np.ndarray) -> np.ndarray:
        return unit + np.tensordot(np.exp(log_variances), parts, 1)

    def misfit(log_variances: np.ndarray) -> float:
        factor = linalg.cho_factor(prior(log_variances) + noise)
        return y @ linalg.cho_solve(factor, y) / 2 + np.log(factor[0].diagonal()).sum()

    K = prior(optimize.minimize(misfit, [-2, -2, -2], bounds=[(-14, 4)] * 3).x)
    gain = np.linalg.solve(K + noise, K).T
    sd = np.sqrt((gain @ noise).diagonal())
    return pd.DataFrame({"mean": seen.mean() + gain @ y, "sd": sd}, seen.index)


def can_estimate(values: pd.Series) -> bool:
    """Whether the draws tell the readings apart, or else pin each down to within 5%.

    Otherwise the model gives every reading the same ratio, and its share says nothing.
    """
    groups = values.groupby("reading")
    if np.sqrt((groups.var() / groups.size()).mean()) < SLIGHT:
        return True
    return bool(stats.f_oneway(*(draws for _, draws in groups)).pvalue < CHANCE)


def shares(log_ratios: pd.Series, bound: float, readings: pd.DataFrame) -> dict[str, Any]:
    """The share of readings with each verdict, and the choice that moves the ratio most.

    The verdict is the one that `Effect.verdict` would give after endless draws.
    """
    if not can_estimate(log_ratios):
        return dict.fromkeys(OUTCOMES, np.nan)
    readings = readings.drop(columns="unit", errors="ignore")  # it cancels in every ratio
    true = denoised(log_ratios, readings)
    edges = np.log(bound * np.array([1 - SLIGHT, 1 + SLIGHT]))
    below = [stats.norm.cdf(edge, true["mean"], true["sd"]).mean() for edge in edges]
    by_option = {
        choice: np.exp(true["mean"].groupby(options.astype(str)).mean()).sort_values()
        for choice, options in readings.items()
    }
    choice = max(by_option, key=lambda name: by_option[name].max() / by_option[name].min())
    ratios = by_option[choice]
    return {
        **dict(zip(OUTCOMES, np.diff([0, *below, 1]), strict=True)),
        "choice": NAMES[choice],
        "best": ratios.index[0],
        "at_best": ratios.iloc[0],
        "worst": ratios.index[-1],
        "at_worst": ratios.iloc[-1],
    }
