"""Ways to label virtual rows."""

from collections.abc import Callable
from typing import Any

import numpy as np

from vsgcore.arrays import Floats
from vsgcore.base import seeded
from vsgcore.checks import check_choice

ENSEMBLE_RULES = ("mean", "weighted", "best", "each")


def check_teacher(teacher: Any, rules: tuple[str, ...] = ENSEMBLE_RULES) -> None:
    if not hasattr(teacher, "fit"):
        check_choice("teacher", teacher, [None, *rules, "parent"])


def label(
    teacher: Any,
    X: Floats,
    y: Any,
    inputs: Floats,
    parents: np.ndarray | None,
    members: Callable[[Floats], Floats],
    rng: np.random.Generator,
) -> Floats:
    """A label for each of `inputs`. `members` gives each trained network's output, for any rows."""
    if teacher in ("mean", "each"):
        return members(inputs).mean(axis=1)
    if teacher in ("weighted", "best"):
        mse = ((members(X) - np.asarray(y)[:, None]) ** 2).mean(axis=0)
        votes = 1 / (mse + 1e-30) if teacher == "weighted" else mse == mse.min()
        return np.average(members(inputs), axis=1, weights=votes)
    if teacher == "parent":
        if parents is None:
            raise ValueError("teacher='parent' needs a sampler whose Draw names the parents.")
        return np.asarray(y)[parents]
    return seeded(teacher, int(rng.integers(2**31))).fit(X, y).predict(inputs)
