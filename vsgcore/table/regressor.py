"""Any regressor, with virtual rows in front of it."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MetaEstimatorMixin, RegressorMixin
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from vsgcore.arrays import Floats
from vsgcore.base import make_rng, seeded_clone
from vsgcore.table.augment import VirtualSamples
from vsgcore.table.coding import checked_coding


@dataclass(eq=False, repr=False)
class AugmentedRegressor(MetaEstimatorMixin, RegressorMixin, BaseEstimator):
    """Any regressor, fitted on the real and virtual rows that a `VirtualSamples` returns.

    The virtual rows are made inside `fit`, so cross-validation cannot leak through them.

    Parameters
    ----------
    estimator : regressor, default=None
        It gets the columns as they are. None means extra trees, with one-hot coding of any
        categories.
    virtual : VirtualSamples, default=None
        Makes the virtual rows. None means `VirtualSamples()`.
    random_state : int, Generator or RandomState, default=None
        Seeds whichever of the two has no seed of its own.

    Attributes
    ----------
    estimator_ : regressor
        The fitted copy of `estimator`.
    virtual_ : VirtualSamples
        The fitted copy of `virtual`.
    n_features_in_ : int
        The number of columns seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The names of those columns. Set only if all of them are strings.

    Examples
    --------
    One neighbour alone would answer 0 or 20. With virtual rows it follows the teacher's line.

    >>> from sklearn.linear_model import LinearRegression
    >>> from sklearn.neighbors import KNeighborsRegressor
    >>> from vsgcore import AugmentedRegressor, VirtualSamples
    >>> virtual = VirtualSamples(teacher=LinearRegression())
    >>> model = AugmentedRegressor(KNeighborsRegressor(1), virtual, random_state=0)
    >>> model.fit([[0], [10], [20]], [0, 20, 40]).predict([[4]]).round(1)
    array([8.])
    """

    estimator: Any = None
    virtual: Any = None
    _: KW_ONLY
    random_state: Any = None

    def set_params(self, **params: Any) -> Self:
        """As usual. A search may also set the parameters of a part that was left as None."""
        for name, default in [("estimator", _OneHotExtraTrees), ("virtual", VirtualSamples)]:
            is_none = params.get(name, getattr(self, name)) is None
            has_nested_params = any(key.startswith(f"{name}__") for key in params)
            if is_none and has_nested_params:
                params[name] = default()
        return super().set_params(**params)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Add virtual rows to X and y, and fit the estimator to all of them."""
        estimator = _OneHotExtraTrees() if self.estimator is None else self.estimator
        virtual = VirtualSamples() if self.virtual is None else self.virtual
        _check_has_method("estimator", estimator, "fit")
        _check_has_method("virtual", virtual, "fit_resample")

        seed = int(make_rng(self.random_state).integers(2**31))
        self.estimator_ = seeded_clone(estimator, seed)
        self.virtual_ = seeded_clone(virtual, seed)
        all_X, all_y = self.virtual_.fit_resample(X, y)
        self.estimator_.fit(all_X, all_y)
        validate_data(self, X, skip_check_array=True)  # records the columns' names and number
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The estimator's prediction for each row of X."""
        check_is_fitted(self)
        numbers = X.select_dtypes("number").to_numpy(float) if isinstance(X, pd.DataFrame) else X
        check_array(numbers, ensure_min_features=0, input_name="X")  # refuses NaN, as `fit` does
        validate_data(self, X, reset=False, skip_check_array=True)
        return self.estimator_.predict(X)


def _check_has_method(name: str, part: Any, method: str) -> None:
    if not hasattr(part, method):
        raise ValueError(f"{name} must have a method {method}; got {part!r}.")


class _OneHotExtraTrees(ExtraTreesRegressor):
    """Extra trees that take categories too. Unlike a pipeline, it keeps their parameters' names."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        table = pd.DataFrame(X)
        self._coding = checked_coding(table)
        return super().fit(self._coding.encode(table), y)

    def predict(self, X: ArrayLike) -> Floats:
        table = X if isinstance(X, pd.DataFrame) else pd.DataFrame(np.asarray(X))
        return super().predict(self._coding.encode(table))
