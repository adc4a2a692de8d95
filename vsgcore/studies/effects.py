"""Paired effect sizes, their intervals, and the one rule that turns them into verdicts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from vsgcore.arrays import Floats
from vsgcore.wording import format_change

ALPHA = 0.05  # intervals have 95% confidence
NEGLIGIBLE_SHARE = 0.05  # an effect within this share of none is negligible. Our convention

# Verdicts on a claim.
SUPPORTED = "supported"
CONTRADICTED = "contradicted"
NEGLIGIBLE = "negligible"
INCONCLUSIVE = "inconclusive"

# The same verdicts, worded as answers to "does this lower the error?".
HELPS = "helps"
HURTS = "hurts"
CANNOT_TELL = "cannot tell"
ANSWERS = {SUPPORTED: HELPS, CONTRADICTED: HURTS, NEGLIGIBLE: NEGLIGIBLE, INCONCLUSIVE: CANNOT_TELL}


class Effect(NamedTuple):
    """A ratio and its interval."""

    effect: float
    low: float
    high: float

    def verdict(self, bound: float = 1) -> str:
        """On the claim that the ratio is below `bound`. The whole interval must agree."""
        lower, upper = _negligible_zone(bound)
        if lower <= self.low and self.high <= upper:
            return NEGLIGIBLE
        if self.high < bound:
            return SUPPORTED
        if self.low > bound:
            return CONTRADICTED
        return INCONCLUSIVE

    def answer(self) -> str:
        """The verdict on the claim that a method lowers the error."""
        return ANSWERS[self.verdict()]

    def helps(self) -> str:
        """Only the side of 1 on which the interval lies. For users' tables, and not for claims."""
        if self.high < 1:
            return HELPS
        return HURTS if self.low > 1 else CANNOT_TELL

    def text(self, bound: float = 1) -> str:
        """As "0.98 (0.951 to 1.005)": with the digits that the verdict turns on."""
        lower, upper = _negligible_zone(bound)
        low = ratio_text(self.low, [lower, bound])
        high = ratio_text(self.high, [bound, upper])
        return f"{ratio_text(self.effect, [bound])} ({low} to {high})"

    def in_words(self) -> str:
        """As "6% lower (95% interval: 20% lower to 10% higher)"."""
        interval = f"{format_change(self.low)} to {format_change(self.high)}"
        return f"{format_change(self.effect)} (95% interval: {interval})"

    def __str__(self) -> str:
        return f"{self.effect:.3f} (95% interval {self.low:.3f} to {self.high:.3f})"


def _negligible_zone(bound: float) -> tuple[float, float]:
    """The ratios between which the difference from this bound is negligible."""
    return bound * (1 - NEGLIGIBLE_SHARE), bound * (1 + NEGLIGIBLE_SHARE)


def ratio_text(value: float, edges: Sequence[float] = (1,)) -> str:
    """Two decimals, or as many more as show on which side of 0 and of each edge it lies."""
    other_edges = {round(edge, 9) for edge in [0, *edges]} - {round(value, 9)}
    decimals = 2
    while round(value, decimals) in other_edges:
        decimals += 1
    return f"{value:.{decimals}f}"


def paired_ratio(log_ratios: ArrayLike, n_comparisons: int = 1) -> Effect:
    """The geometric mean of independent paired ratios, with a Bonferroni-corrected t interval.

    All `n_comparisons` intervals together hold their true values with a probability of 95%.
    """
    values = np.asarray(log_ratios)
    t = stats.t.isf(ALPHA / 2 / n_comparisons, df=len(values) - 1)
    margin = t * stats.sem(values)
    return Effect(*np.exp(values.mean() + np.array([0, -margin, margin])))


def overlapping_ratio(losses: Floats, baseline: Floats, n_folds: int) -> Effect:
    """The ratio of two methods' mean losses over repeated cross-validation folds.

    Folds share training rows, so the variance is widened by Nadeau and Bengio's test/train
    ratio. Repeats add no data, so they add no degrees of freedom.
    """
    if not (losses.mean() > 0 and baseline.mean() > 0):  # a constant target
        return Effect(1.0, 1.0, 1.0)
    influence = losses / losses.mean() - baseline / baseline.mean()  # of each fold on the log ratio
    variance = influence.var(ddof=1) * (1 / len(losses) + 1 / (n_folds - 1))
    margin = stats.t.isf(ALPHA / 2, df=n_folds - 1) * np.sqrt(variance)
    ratio = losses.mean() / baseline.mean()
    return Effect(*ratio * np.exp([0, -margin, margin]))


def against(results: pd.DataFrame, baseline: str, by: str, paired_by: str = "draw") -> pd.DataFrame:
    """Each method's MSE over the baseline's, within each group `by`.

    The intervals are corrected for the number of rows in the answer.
    """
    logs = results.assign(log_mse=np.log(results["mse"]))
    by_method = logs.pivot_table("log_mse", [by, paired_by], "method", sort=False)
    log_ratios = by_method.drop(columns=baseline).sub(by_method[baseline], axis=0)
    n_comparisons = log_ratios.shape[1] * results[by].nunique()
    records = []
    for group, pairs in log_ratios.groupby(by, sort=False):
        for method in pairs:
            effect = paired_ratio(pairs[method], n_comparisons)
            summary = effect._asdict() | {"verdict": effect.answer()}
            records.append({by: group, "method": method} | summary)
    return pd.DataFrame(records)
