"""The committee paper's two series, and a sample table. Credits are in data/README.md."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from vsgcore.arrays import Floats

DATA = Path(__file__).with_name("data")

# x(0) to x(17), from section 3.1. It prints x(5) to x(9) as 1.973 to 1.987, which would be a
# square spike in a smooth series, so we take those as misprints.
_FIRST_VALUES = (1.000, 1.002, 1.000, 0.992, 0.983, 0.973, 0.966, 0.963, 0.972,
                 0.987, 1.004, 1.025, 1.049, 1.077, 1.101, 1.123, 1.139, 1.133)  # fmt: skip


def mackey_glass(length: int = 510, delay: Callable[[int], int] = lambda t: 17) -> Floats:
    """Equation 8, dx/dt = a·x(t-τ)/(1 + x(t-τ)¹⁰) - b·x(t), in Euler steps of 1.

    With a = 0.2 and b = 0.1, that is x[t+1] = 0.9·x[t] + 0.2·x[t-τ]/(1 + x[t-τ]¹⁰).
    The paper's τ is 17; `delay(t)` lets it change over time.
    """
    x = list(_FIRST_VALUES)
    for t in range(len(x) - 1, length - 1):
        past = x[t - delay(t)]
        x.append(0.9 * x[t] + 0.2 * past / (1 + past**10))
    return np.array(x[:length])


def sunspots() -> pd.Series:
    """Wolf's yearly sunspot numbers (version 1), 1700 to 2008, indexed by year."""
    return pd.read_csv(DATA / "sunspots.csv", index_col="year")["sunspots"]


def concrete() -> pd.DataFrame:
    """60 random rows of Yeh's concrete data; the target is `compressive_strength`."""
    return pd.read_csv(DATA / "concrete.csv")
