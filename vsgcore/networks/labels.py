"""Labels for virtual inputs: the ensemble's mean (Figure 1), and the other rules of section 2."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from vsgcore.arrays import Floats, Ints
from vsgcore.checks import check_choice

ENSEMBLE_RULES = ("mean", "weighted", "best", "each")


def ensemble_rule(rule: str, predictions: Floats, errors: Floats) -> Floats:
    """Labels from the networks' predictions at the virtual inputs, and their real rows' errors.

    Both arrays have a column for each network.
    """
    if rule in ("mean", "each"):  # "each" differs only in its sample weight
        return predictions.mean(axis=1)  # f̄ = (1/L) Σ f_i
    mse = (errors**2).mean(axis=0)
    if rule == "best":
        return np.average(predictions, axis=1, weights=mse == mse.min())
    return np.average(predictions, axis=1, weights=1 / (mse + 1e-30))  # an MSE can be zero


def parent_labels(y: ArrayLike, parents: Ints | None) -> Floats:
    """Noise injection: each virtual input keeps the label of the real row behind it."""
    if parents is None:
        raise ValueError("teacher='parent' needs a sampler whose Draw names the parents.")
    return np.asarray(y)[parents]


def is_fitted(model: BaseEstimator) -> bool:
    """Whether scikit-learn counts the model as ready to predict."""
    try:
        check_is_fitted(model)
    except NotFittedError:
        return False
    return True


def check_teacher(teacher: object, rules: Sequence[str] = ENSEMBLE_RULES) -> None:
    """Refuse anything but a regressor, None, "parent" or one of these rules."""
    if not hasattr(teacher, "fit"):
        check_choice("teacher", teacher, [None, *rules, "parent"])
