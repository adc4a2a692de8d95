"""Where rows lie among a table's inputs: on which grid, within which sum, and how far out."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.covariance import ledoit_wolf

from vsgcore.arrays import Floats
from vsgcore.scaling import Scale
from vsgcore.table.mixtures import Mixture
from vsgcore.table.replicates import MAX_PAIRWISE_ROWS, near_replicate_groups

# Values that a program wrote have no precision of their own, so a step is at most this many
# digits finer than the range. A convention.
MAX_DIGITS = 6

# When a new row counts as an extrapolation. No benchmark tuned these four.
GAP_QUANTILE = 0.9  # the usual gap is this quantile of the distances between nearest neighbours
FAR_GAPS = 1.5  # a row is far if it lies more than this many usual gaps from every measured row
NEVER_FAR = 0.5  # and more than this many standard deviations
MIN_VARIANCE = 1e-3  # so that a direction in which nothing varies does not make every row far


def decimal_step(values: Floats, span: float) -> float:
    """The last decimal place that these values use, such as 0.01. It is 1 for whole numbers."""
    finest = int(np.floor(np.log10(span or 1))) - MAX_DIGITS
    for step in 10.0 ** np.arange(0, finest, -1):
        remainders = abs((values / step).round() * step - values)
        tolerance = 1e-6 * min(step, span or step) + 1e-15 * abs(values)  # for rounding error
        if (remainders <= tolerance).all():
            return step
    return 10.0**finest


def restore_sum(
    mixture: Mixture, rows: pd.DataFrame, components: list[str], floor: Any = 0
) -> pd.DataFrame:
    """Bring each row to the mixture's total by changing only these components.

    Each changes in proportion to what it has above its floor.
    """
    shortfall = mixture.total - rows[mixture.names].sum(axis=1)
    shares = rows[components] - floor + 1e-12 * mixture.total  # all at the floor share alike
    changes = shares.mul(shortfall / shares.sum(axis=1), axis=0)
    decimals = 9 - int(np.log10(mixture.total))  # ten significant digits hide the rounding error
    restored = (rows[components] + changes).round(decimals)
    return rows.assign(**restored)


def is_extrapolation(X: Floats, new: Floats) -> np.ndarray:
    """Whether each new row is much farther from every row of X than those are from each other.

    The distance is Mahalanobis's, so an unseen combination of usual values counts as far.
    """
    if X.shape[1] == 1:  # one input has no combinations
        return np.zeros(len(new), dtype=bool)

    # Replicates count once, or they would make the usual gap zero.
    scale = Scale.to_standard(X)
    _, first_rows = np.unique(near_replicate_groups(X), return_index=True)
    stride = 1 + len(first_rows) // MAX_PAIRWISE_ROWS
    measured = scale.apply(X)[first_rows][::stride]

    covariance, _ = ledoit_wolf(measured)  # shrunk, because the rows are few
    variances, axes = np.linalg.eigh(covariance)
    whitening = axes / np.sqrt(variances.clip(MIN_VARIANCE))
    measured = measured @ whitening
    new = scale.apply(new) @ whitening

    gaps = np.sort(cdist(measured, measured))[:, 1]  # column 0 is each row's distance to itself
    limit = max(FAR_GAPS * np.quantile(gaps, GAP_QUANTILE), NEVER_FAR)
    batches = np.array_split(new, 1 + len(new) // MAX_PAIRWISE_ROWS)
    distances = np.concatenate([cdist(batch, measured).min(axis=1) for batch in batches])
    return distances > limit
