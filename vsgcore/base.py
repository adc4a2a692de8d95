"""What every estimator shares: validation, scaling and seeding."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any, NamedTuple, Self, TypeGuard

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import ThreadpoolController

from vsgcore.arrays import Floats
from vsgcore.checks import check_choice, check_size, check_whole

_FAR = 1e6  # scaled inputs stop here, long after tanh saturates and long before anything overflows


class Scale(NamedTuple):
    """scaled = (value - centre) / spread. A constant column has spread 0 and scales to 0."""

    centre: Floats
    spread: Floats

    @classmethod
    def to_range(cls, values: Floats) -> Self:
        """Map each column onto [-1, 1]."""
        low, high = values.min(axis=0) / 2, values.max(axis=0) / 2
        varies = high - low > 1e-15 * abs(high)  # by more than rounding error
        return cls(low + high, (high - low) * varies)

    @classmethod
    def to_standard(cls, values: Floats) -> Self:
        """Give each column mean 0 and variance 1."""
        outer = cls.to_range(values)  # first, so that no square overflows
        scaled = outer.apply(values)
        return cls(outer.undo(scaled.mean(axis=0)), outer.spread * scaled.std(axis=0))

    @classmethod
    def as_given(cls, values: Floats) -> Self:
        return cls(np.zeros(values.shape[1:]), np.ones(values.shape[1:]))

    def apply(self, values: Floats) -> Floats:
        with np.errstate(over="ignore"):
            scaled = (values - self.centre) / np.where(self.spread > 0, self.spread, np.inf)
        return np.ascontiguousarray(scaled.clip(-_FAR, _FAR))

    def undo(self, scaled: Floats) -> Floats:
        return scaled * self.spread + self.centre


SCALINGS = {"range": Scale.to_range, "standard": Scale.to_standard, "none": Scale.as_given}


def snap(scaled: Floats) -> Floats:
    """Round to 7 digits, so that training sees the same bits in any units and on any machine."""
    return np.rint(scaled * 2**24) / 2**24


def generator(random_state: Any) -> np.random.Generator:
    """A numpy Generator from None, a seed, a Generator or a RandomState."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31)
    if not (random_state is None or isinstance(random_state, np.random.Generator)):
        check_whole("random_state", random_state, low=0)
    return np.random.default_rng(random_state)


def seeded(model: Any, seed: int) -> Any:
    """An unfitted copy, in which every `random_state` that is None, at any depth, is this seed."""
    copy = clone(model)
    unset = [k for k, v in copy.get_params().items() if k.endswith("random_state") and v is None]
    copy.set_params(**dict.fromkeys(unset, seed))
    return copy


@functools.cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@contextlib.contextmanager
def one_thread() -> Iterator[None]:
    """On matrices as small as ours, BLAS is several times slower with more. Also a decorator."""
    with _thread_pools().limit(limits=1):
        yield


class Regressor(RegressorMixin, BaseEstimator):
    """Checks its settings and its data in the same way as every other."""

    random_state: Any

    def _checked(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats, np.random.Generator]:
        self._check_settings()
        rng = generator(self.random_state)
        if len(shape := getattr(X, "shape", ())) == 2:
            check_size(*shape)  # before validation copies it
        if self._is_plain(X, 2) and self._is_plain(y, 1) and len(X) == len(y):
            self.n_features_in_ = X.shape[1]
            return X, y, rng
        inputs, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        check_size(*inputs.shape)
        target = np.asarray_chkfinite(target, dtype=np.float64)  # text such as "nan" gets this far
        return inputs, target, rng

    def _checked_inputs(self, X: ArrayLike) -> Floats:
        if self._is_plain(X, 2) and X.shape[1] == getattr(self, "n_features_in_", None):
            return X
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False)

    def _is_plain(self, values: Any, ndim: int) -> TypeGuard[Floats]:
        """Whether scikit-learn's validation, which takes as long as a small fit, would be idle."""
        if type(values) is not np.ndarray or hasattr(self, "feature_names_in_"):
            return False
        is_floats = values.dtype == np.float64 and values.ndim == ndim
        return is_floats and values.size > 0 and bool(np.isfinite(values).all())

    def _check_settings(self) -> None:
        raise NotImplementedError


class ScaledRegressor(Regressor):
    """A subclass writes `_check_settings`, `_fit` and `_predict`, and sees scaled data only."""

    scaling = "range"

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to rows X and targets y, in any units."""
        check_choice("scaling", self.scaling, SCALINGS)
        inputs, target, rng = self._checked(X, y)
        self.x_scale_, self.y_scale_ = map(SCALINGS[self.scaling], (inputs, target))
        self._fit(snap(self.x_scale_.apply(inputs)), snap(self.y_scale_.apply(target)), rng)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The prediction for each row of X, in the target's units."""
        scaled = self._scaled_inputs(X)
        return self.y_scale_.undo(self._predict(scaled))

    def _scaled_inputs(self, X: ArrayLike) -> Floats:
        inputs = self._checked_inputs(X)
        return self.x_scale_.apply(inputs)

    def _fit(self, X: Floats, y: Floats, rng: np.random.Generator) -> None:
        raise NotImplementedError

    def _predict(self, X: Floats) -> Floats:
        raise NotImplementedError
