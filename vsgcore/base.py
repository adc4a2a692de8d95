"""What every estimator shares: validating its input, seeding, and fitting on scaled data."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Self, TypeGuard

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import ThreadpoolController

from vsgcore.arrays import Floats
from vsgcore.checks import check_choice, check_size, check_whole
from vsgcore.scaling import SCALINGS, quantize

Seed = int | np.random.Generator | np.random.RandomState | None


def make_rng(random_state: Seed) -> np.random.Generator:
    """The generator for an estimator's `random_state`."""
    if isinstance(random_state, np.random.RandomState):
        return np.random.default_rng(random_state.randint(2**31))
    if random_state is not None and not isinstance(random_state, np.random.Generator):
        check_whole("random_state", random_state, low=0)
    return np.random.default_rng(random_state)


def seeded_clone(model: BaseEstimator, seed: int) -> BaseEstimator:
    """A clone in which every `random_state` that is None, at any depth, is this seed."""
    copy = clone(model)
    for name, value in copy.get_params().items():
        if name.endswith("random_state") and value is None:
            copy.set_params(**{name: seed})
    return copy


@functools.cache
def _thread_pools() -> ThreadpoolController:
    """Cached, because finding the loaded libraries takes longer than a small fit."""
    return ThreadpoolController()


@contextlib.contextmanager
def one_thread() -> Iterator[None]:
    """On matrices as small as ours, BLAS is several times slower with more. Also a decorator."""
    with _thread_pools().limit(limits=1):
        yield


class Regressor(RegressorMixin, BaseEstimator):
    """A scikit-learn regressor that checks its parameters and keeps to the size limit."""

    random_state: Seed

    def _check_settings(self) -> None:
        """Raise a ValueError that names any parameter whose value is not allowed."""
        raise NotImplementedError

    def _validate_training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        """X and y as finite floats. Records the number and the names of the inputs."""
        shape = getattr(X, "shape", ())
        if len(shape) == 2:
            check_size(*shape)  # before validation copies a huge array
        if self._is_valid(X, ndim=2) and self._is_valid(y, ndim=1) and len(X) == len(y):
            self.n_features_in_ = X.shape[1]
            return X, y
        inputs, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        check_size(*inputs.shape)
        target = np.asarray_chkfinite(target, dtype=np.float64)  # text such as "nan" gets this far
        return inputs, target

    def _validate_inputs(self, X: ArrayLike) -> Floats:
        """X as finite floats, if it has the columns that `fit` saw."""
        if self._is_valid(X, ndim=2) and X.shape[1] == getattr(self, "n_features_in_", None):
            return X
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False)

    def _is_valid(self, values: object, ndim: int) -> TypeGuard[Floats]:
        """Whether `validate_data`, which takes as long as a small fit, would have nothing to do."""
        if type(values) is not np.ndarray or hasattr(self, "feature_names_in_"):
            return False
        if values.dtype != np.float64 or values.ndim != ndim or values.size == 0:
            return False
        return bool(np.isfinite(values).all())


class ScaledRegressor(Regressor):
    """A subclass writes `_check_settings`, `_fit` and `_predict`, and sees scaled data only."""

    scaling = "range"

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to rows X and targets y, in any units."""
        check_choice("scaling", self.scaling, SCALINGS)
        self._check_settings()
        rng = make_rng(self.random_state)
        inputs, target = self._validate_training_data(X, y)
        self.x_scale_ = SCALINGS[self.scaling](inputs)
        self.y_scale_ = SCALINGS[self.scaling](target)
        inputs = quantize(self.x_scale_.apply(inputs))
        target = quantize(self.y_scale_.apply(target))
        self._fit(inputs, target, rng)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The prediction for each row of X, in the target's units."""
        scaled = self._scaled_inputs(X)
        return self.y_scale_.undo(self._predict(scaled))

    def _scaled_inputs(self, X: ArrayLike) -> Floats:
        inputs = self._validate_inputs(X)
        return self.x_scale_.apply(inputs)

    def _fit(self, X: Floats, y: Floats, rng: np.random.Generator) -> None:
        raise NotImplementedError

    def _predict(self, X: Floats) -> Floats:
        raise NotImplementedError
