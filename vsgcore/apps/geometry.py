"""Where rows lie among a table's inputs: on which grid, within which sum, and how far out."""

import numpy as np
import pandas as pd

from vsgcore.arrays import Floats
from vsgcore.scaling import Scale
from vsgcore.table.mixtures import Mixture

# Values that a program wrote have no precision of their own, so a step is at most this many
# digits finer than the range. A convention.
MAX_DIGITS = 6

# Added to the diagonal of X'X, so that leverage exists with aliased inputs, a constant sum, or more
# inputs than rows. The inputs are standardized, so 1 is one row's worth. It was not tuned.
RIDGE = 1.0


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
    mixture: Mixture,
    rows: pd.DataFrame,
    components: list[str],
    floor: pd.Series | Floats | float = 0,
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
    """Whether each new row has more leverage than any row of X would have, if it were new.

    This is Montgomery's check for hidden extrapolation, so an unseen combination of usual values
    counts. The limit is the leave-one-out leverage, h / (1 - h), because a row pulls the fit
    towards itself: with few rows, many ordinary new ones exceed the largest h.
    """
    scale = Scale.to_standard(X)
    runs = scale.apply(X)
    inverse = np.linalg.inv(runs.T @ runs + RIDGE * np.eye(X.shape[1]))

    def leverage(rows: Floats) -> Floats:
        return 1 / len(X) + np.sum(rows @ inverse * rows, axis=1)  # 1 / n is the intercept's

    largest = leverage(runs).max()
    return leverage(scale.apply(new)) > largest / (1 - largest)
