"""Virtual rows in front of any regressor."""

from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MetaEstimatorMixin, RegressorMixin
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.utils.validation import check_array, check_is_fitted, check_X_y, validate_data

from vsgcore.arrays import Floats, Ints
from vsgcore.base import make_rng, one_thread, seeded_clone
from vsgcore.bayes.estimator import BayesianEnsembleRegressor
from vsgcore.checks import MAX_INPUTS, check_size, check_whole
from vsgcore.networks.bagging import BaggedNetRegressor
from vsgcore.networks.labels import check_teacher, label
from vsgcore.networks.samplers import Sampler, checked_draw, plausible
from vsgcore.scaling import Scale
from vsgcore.table.coding import Coding
from vsgcore.table.layout import mixtures, rounded

N_VIRTUAL = 1000
MAX_PARENTS = 2000  # rows that a sampler sees


def draw_inputs(
    sampler: Sampler, X: Floats, y: Floats, size: int, rng: np.random.Generator
) -> tuple[Floats, Ints | None, Floats | None]:
    """Virtual inputs in X's units, whole where X's are; their parents; and any labels."""
    x_scale, y_scale = Scale.to_range(X), Scale.to_range(y)
    seen = rng.permutation(len(y))[:MAX_PARENTS]
    scaled = x_scale.apply(X[seen])[None], y_scale.apply(y[seen])[None]
    draw = checked_draw(sampler, *scaled, size, rng)
    inputs = x_scale.undo(draw.X[0])
    for end in (X.min(axis=0), X.max(axis=0)):  # scaling there and back must not overstep an end
        inputs = np.where(abs(inputs - end) <= 1e-9 * x_scale.spread, end, inputs)
    real, new = (pd.DataFrame(rows).rename(columns=str) for rows in (X, inputs))
    if len(whole := real.columns[(X % 1 == 0).all(axis=0)]):
        inputs = rounded(new, pd.Series(1.0, whole), mixtures(real)).to_numpy()
    parents = None if draw.parents is None else seen[draw.parents[0]]
    return inputs, parents, None if draw.y is None else y_scale.undo(draw.y[0])


def _coding(table: pd.DataFrame) -> Coding:
    coding = Coding.of(table)
    for name, levels in zip(table, coding.levels, strict=True):
        if levels and len(levels) > MAX_INPUTS:
            raise ValueError(
                f"Column {name!r} has {len(levels):,} levels, and the limit is {MAX_INPUTS} "
                "inputs. If it only names the rows, leave it out."
            )
    check_size(len(table), len(coding.features))
    return coding


def _in_types_of(table: pd.DataFrame, columns: list[Any]) -> pd.DataFrame:
    typed = []
    for values, kind in zip(columns, table.dtypes, strict=True):
        if kind.kind in "iu":  # a sampler may overstep what the type can hold
            values = values.clip(np.iinfo(kind.type).min, np.iinfo(kind.type).max)
        typed.append(pd.Series(values).astype(kind))
    return pd.concat(typed, axis=1).set_axis(table.columns, axis=1)


@dataclass(eq=False, repr=False)
class VirtualSamples(BaseEstimator):
    """Adds virtual rows to a table, as a step of imbalanced-learn's `Pipeline` or on its own.

    Parameters
    ----------
    sampler : places the rows; see `vsgcore.networks.samplers`. The default, `plausible`, keeps the
        inputs' ranges, correlations and constant sums. With any, whole numbers stay whole and
        categories stay valid.
    teacher : labels them. Any regressor, or a rule of `VSGRegressor`: "mean", "weighted", "best"
        or "parent". By default the sampler's own labels or, with none, the Bayesian ensemble.
    n_virtual : how many.
    random_state : seed.

    Attributes
    ----------
    parents_ : the place of the real row behind each virtual one, or None if the sampler has none.
    """

    sampler: Sampler | None = None
    teacher: Any = None
    n_virtual: int = N_VIRTUAL
    _: KW_ONLY
    random_state: Any = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.fit_resample(X, y)
        return self

    @one_thread()
    def fit_resample(self, X: ArrayLike, y: ArrayLike) -> tuple[Any, Any]:
        """The real rows, then the virtual ones. A DataFrame keeps its names and types."""
        check_whole("n_virtual", self.n_virtual, low=0, high=100_000)
        check_teacher(self.teacher, ("mean", "weighted", "best"))
        if not (self.sampler is None or callable(self.sampler)):
            raise ValueError(f"sampler must be a function or None; got {self.sampler!r}.")
        coding = _coding(X) if isinstance(X, pd.DataFrame) else None
        numbers = coding.encode(X) if coding else X
        numbers, target = check_X_y(numbers, y, dtype=float, y_numeric=True)
        check_size(*numbers.shape)
        target, rng = target.astype(float), make_rng(self.random_state)
        sampler, size = self.sampler or plausible, max(self.n_virtual, 1)
        inputs, self.parents_, labels = draw_inputs(sampler, numbers, target, size, rng)
        if coding:  # the teacher labels the rows as they will be, in the columns' own types
            both = pd.concat([X, _in_types_of(X, coding.decode(inputs))], ignore_index=True)
            inputs = coding.encode(both)[len(target) :]
        if self.teacher is not None or labels is None:
            named = pd.Series(target, name=getattr(y, "name", None))
            labels = self._labels(numbers, named, inputs, rng)
        count = len(target) + self.n_virtual
        all_y = np.r_[target, np.ravel(labels)][:count]
        all_X = both.head(count) if coding else np.vstack([numbers, inputs])[:count]
        return all_X, pd.Series(all_y, name=y.name) if isinstance(y, pd.Series) else all_y

    def _labels(self, X: Floats, y: pd.Series, inputs: Floats, rng: np.random.Generator) -> Floats:
        def members(rows: Floats) -> Floats:
            return bagged().predict_members(rows)

        bagged = cache(lambda: BaggedNetRegressor(random_state=rng).fit(X, y))
        teacher = BayesianEnsembleRegressor() if self.teacher is None else self.teacher
        return label(teacher, X, y, inputs, self.parents_, members, rng)


class _ExtraTrees(ExtraTreesRegressor):
    """Extra trees that take a DataFrame's categories too."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._coding = _coding(pd.DataFrame(X))
        return super().fit(self._coding.encode(pd.DataFrame(X)), y)

    def predict(self, X: ArrayLike) -> Floats:
        table = X if isinstance(X, pd.DataFrame) else pd.DataFrame(np.asarray(X))
        return super().predict(self._coding.encode(table))


@dataclass(eq=False, repr=False)
class AugmentedRegressor(MetaEstimatorMixin, RegressorMixin, BaseEstimator):
    """Any regressor, fitted on the real and virtual rows that a `VirtualSamples` returns.

    Parameters
    ----------
    estimator : the regressor, which gets the columns as they are. By default extra trees, with
        one-hot coding of any categories.
    virtual : the `VirtualSamples`; by default one with no arguments.
    random_state : seeds whichever of the two has no seed of its own.

    Attributes
    ----------
    estimator_, virtual_ : their fitted copies.
    """

    _PARTS = (("estimator", _ExtraTrees, "fit"), ("virtual", VirtualSamples, "fit_resample"))

    estimator: Any = None
    virtual: Any = None
    _: KW_ONLY
    random_state: Any = None

    def set_params(self, **params: Any) -> Self:
        """As usual. A search may set the parameters of a part that was left to its default."""
        for name, usual, _ in self._PARTS:
            is_tuned = any(key.startswith(f"{name}__") for key in params)
            if is_tuned and params.get(name, getattr(self, name)) is None:
                params[name] = usual()
        return super().set_params(**params)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        seed, copies = int(make_rng(self.random_state).integers(2**31)), []
        for name, usual, method in self._PARTS:
            given = getattr(self, name)
            if not (given is None or hasattr(given, method)):
                raise ValueError(f"{name} must have a method {method}; got {given!r}.")
            copies.append(seeded_clone(usual() if given is None else given, seed))
        self.estimator_, self.virtual_ = copies
        self.estimator_.fit(*self.virtual_.fit_resample(X, y))
        validate_data(self, X, skip_check_array=True)  # notes the columns' names and number
        return self

    def predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        numbers = X.select_dtypes("number").to_numpy(float) if isinstance(X, pd.DataFrame) else X
        check_array(numbers, ensure_min_features=0, input_name="X")  # refuses NaN, as `fit` does
        validate_data(self, X, reset=False, skip_check_array=True)
        return self.estimator_.predict(X)
