"""The plausible readings of each paper, and what a sample of them says about all."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, optimize, stats

from vsgcore.studies.effects import SLIGHT

# Each choice that a paper leaves open, and its options. The first is our own reading.
CHOICES: dict[str, dict[str, Sequence[Any]]] = {
    "DVSG": {
        "combine": ["median", "mean"],
        "loss": ["linear", "square", "exponential"],
        "start_width": [1, 2],
        "scaling": ["range", "standard", "none"],
        "n_hidden": ["by rule", 4, 7, 12],
        "noise": [0.1, 0.03, 0.2],
        "spread": [0.5, 0.2, 0.9],
        "k": ["smallest", "largest", "√n"],
    },
    "committee": {
        "n_steps": [20, 1, 3, 10],
        "scaling": ["range", "none"],
        "n_members": [10, 3, 30],
        "added_rows": [2, 1, 5],
        "rank_on": ["own", "mixed", "all"],
    },
}
NAMES = {
    "combine": "boosting's vote",
    "loss": "boosting's loss",
    "start_width": "start width",
    "scaling": "scaling",
    "n_hidden": "hidden units",
    "noise": "√Σ",
    "spread": "S",
    "k": "K",
    "n_steps": "climbing steps",
    "n_members": "members",
    "added_rows": "λ",
    "rank_on": "rows for ranking",
}
OUTCOMES = ["holds", "holds by under 5%", "fails by under 5%", "fails"]
POOLED_WEIGHT = 4  # a reading's noise leans on that of all readings, as if on this many draws


def _all(paper: str) -> pd.DataFrame:
    rows = list(product(*CHOICES[paper].values()))
    return pd.DataFrame(rows, columns=list(CHOICES[paper]), dtype=object).rename_axis("reading")


def ours(paper: str) -> pd.DataFrame:
    return _all(paper).head(1)


def sample(paper: str, count: int, seed: int) -> pd.DataFrame:
    """Different readings at random, a row each. The index numbers them among all readings."""
    every = _all(paper)
    if not 20 <= count <= len(every):
        raise ValueError(f"n_readings must be from 20 to {len(every)}; got {count}.")
    return every.iloc[np.sort(np.random.default_rng(seed).permutation(len(every))[:count])]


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


def shares(log_ratios: pd.Series, bound: float, readings: pd.DataFrame) -> dict[str, Any]:
    """The share of readings with each outcome, and the choice that moves the ratio most."""
    true = denoised(log_ratios, readings)
    edges = np.log(bound * np.array([1 - SLIGHT, 1, 1 + SLIGHT]))
    below = [stats.norm.cdf(edge, true["mean"], true["sd"]).mean() for edge in edges]
    by_option = {
        choice: np.exp(true["mean"].groupby(options.astype(str)).mean()).sort_values()
        for choice, options in readings.items()
    }
    choice = max(by_option, key=lambda name: by_option[name].max() / by_option[name].min())
    ratios = by_option[choice]
    return {
        "share_of_readings": below[1],
        **dict(zip(OUTCOMES, np.diff([0, *below, 1]), strict=True)),
        "choice": NAMES[choice],
        "best": ratios.index[0],
        "at_best": ratios.iloc[0],
        "worst": ratios.index[-1],
        "at_worst": ratios.iloc[-1],
    }


def distances(
    features: pd.DataFrame, published: pd.Series, n_published: int, readings: pd.DataFrame
) -> pd.Series:
    """How far each reading is from the published values, nearest first.

    It is Mahalanobis's distance per feature, so a reading that is right gets about 1. `features`
    has a row per reading and draw; the paper's values are a mean of `n_published` such rows.
    """
    means = pd.DataFrame({name: denoised(features[name], readings)["mean"] for name in features})
    luck = features - features.groupby("reading").transform("mean")
    covariance = luck.T @ luck / (len(luck) - len(means)) / n_published
    gaps = means - published[means.columns]
    squares = (gaps * np.linalg.solve(covariance, gaps.T).T).mean(axis=1)
    return np.sqrt(squares).sort_values().rename("distance")
