"""Paired effect sizes, their intervals, and the one rule that turns them into verdicts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from vsgcore.arrays import Floats

SUPPORTED, CONTRADICTED = "supported", "contradicted"
NEGLIGIBLE, INCONCLUSIVE = "negligible", "inconclusive"
SLIGHT = 0.05  # an effect within this share of none is negligible
HELPS, HURTS, CANNOT_TELL = "helps", "hurts", "cannot tell"


def ratio_text(value: float, edges: Sequence[float] = (1,)) -> str:
    """Two decimals, or as many more as show on which side of 0 and of each edge it lies."""
    decimals = 2
    while any(round(value, decimals) == round(edge, 9) != round(value, 9) for edge in [0, *edges]):
        decimals += 1
    return f"{value:.{decimals}f}"


class Effect(NamedTuple):
    """A ratio and its interval."""

    effect: float
    low: float
    high: float

    def verdict(self, bound: float = 1) -> str:
        """On the claim that the ratio is below `bound`. The whole interval must agree."""
        if self.low >= bound * (1 - SLIGHT) and self.high <= bound * (1 + SLIGHT):
            return NEGLIGIBLE
        if self.high < bound:
            return SUPPORTED
        return CONTRADICTED if self.low > bound else INCONCLUSIVE

    def helps(self) -> str:
        """Whether an error ratio is surely below 1, surely above, or neither."""
        if self.high < 1:
            return HELPS
        return HURTS if self.low > 1 else CANNOT_TELL

    def text(self, bound: float = 1) -> str:
        """As "0.98 (0.951 to 1.005)": with the digits that the verdict turns on."""
        edges = [bound * (1 - SLIGHT), bound, bound * (1 + SLIGHT)]
        low, high = ratio_text(self.low, edges[:2]), ratio_text(self.high, edges[1:])
        return f"{ratio_text(self.effect, [bound])} ({low} to {high})"

    def __str__(self) -> str:
        return f"{self.effect:.3f} (95% interval {self.low:.3f} to {self.high:.3f})"


def paired_ratio(log_ratios: ArrayLike, n_comparisons: int = 1) -> Effect:
    """The geometric mean of independent paired ratios, with a Bonferroni-corrected t interval.

    All `n_comparisons` intervals together hold their true values with a chance of at least 95%.
    """
    values = np.asarray(log_ratios)
    margin = stats.t.isf(0.025 / n_comparisons, len(values) - 1) * stats.sem(values)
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
    margin = stats.t.isf(0.025, n_folds - 1) * np.sqrt(variance)
    return Effect(*losses.mean() / baseline.mean() * np.exp([0, -margin, margin]))


def against(
    results: pd.DataFrame, baseline: str, by: str, unit: str = "draw", n_comparisons: int = 0
) -> pd.DataFrame:
    """Each method's MSE over the baseline's, within each group `by`, paired by `unit`.

    The intervals are corrected for the number of rows in the answer, unless another is given.
    """
    logs = results.assign(log=np.log(results["mse"]))
    wide = logs.pivot_table("log", [by, unit], "method", sort=False)
    ratios = wide.drop(columns=baseline).sub(wide[baseline], axis=0)
    count = n_comparisons or ratios.shape[1] * results[by].nunique()
    records = []
    for group, part in ratios.groupby(by, sort=False):
        for method in part:
            effect = paired_ratio(part[method], count)
            records.append(
                {by: group, "method": method, **effect._asdict(), "verdict": effect.helps()}
            )
    return pd.DataFrame(records)
