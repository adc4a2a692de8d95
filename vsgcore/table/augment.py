"""The augmenter: a sampler places virtual rows among a table's own, and a teacher labels them."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.utils.validation import check_X_y

from vsgcore.arrays import Floats
from vsgcore.base import Seed, make_rng, one_thread, seeded_clone
from vsgcore.bayes.estimator import BayesianEnsembleRegressor
from vsgcore.checks import check_size, check_whole
from vsgcore.networks.bagging import BaggedNetRegressor
from vsgcore.networks.labels import check_teacher, ensemble_rule, is_fitted, parent_labels
from vsgcore.networks.samplers import Sampler, plausible
from vsgcore.table.coding import Coding, checked_coding
from vsgcore.table.drawing import draw_rows


@dataclass(eq=False, repr=False)
class VirtualSamples(BaseEstimator):
    """Add virtual rows to a table, as a step of imbalanced-learn's `Pipeline` or on its own.

    Parameters
    ----------
    sampler : callable, default=None
        Places the rows; see `vsgcore.networks.samplers`. None means `plausible`, which keeps the
        inputs' ranges, correlations and constant sums. With any sampler, whole numbers stay whole
        and categories stay valid.
    teacher : regressor or {"mean", "weighted", "best", "parent"}, default=None
        Labels the rows. A copy of a regressor is fitted to the real rows; to use a fitted one as
        it is, wrap it in scikit-learn's `FrozenEstimator`. A frozen teacher, or one with a
        `ColumnTransformer`, gets a DataFrame as you gave it. Any other gets its names too, with
        categories one-hot coded. The strings are the rules of `VSGRegressor`. None means the
        sampler's own labels or, if it has none, the Bayesian ensemble.
    n_virtual : int, default=1000
        The number of virtual rows, from 0 to 100,000. The default is a round number, not tuned.
    random_state : int, Generator or RandomState, default=None
        Seeds the sampler, and the teacher if that has no seed of its own.

    Attributes
    ----------
    parents_ : ndarray of shape (n_virtual,) or None
        The position of the real row behind each virtual one, or None if the sampler names none.

    Examples
    --------
    >>> import pandas as pd
    >>> from sklearn.linear_model import LinearRegression
    >>> from vsgcore import VirtualSamples
    >>> X = pd.DataFrame({"days": [1, 3, 7, 14, 28], "water": [0.5, 0.4, 0.6, 0.45, 0.55]})
    >>> y = 2.0 * X["days"]
    >>> virtual = VirtualSamples(teacher=LinearRegression(), n_virtual=100, random_state=0)
    >>> more_X, more_y = virtual.fit_resample(X, y)
    >>> more_X.shape
    (105, 2)
    >>> more_X.head(5).equals(X)
    True
    """

    sampler: Sampler | None = None
    teacher: str | BaseEstimator | None = None
    n_virtual: int = 1000
    _: KW_ONLY
    random_state: Seed = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """As `fit_resample`, but without returning the rows."""
        self.fit_resample(X, y)
        return self

    @one_thread()
    def fit_resample(self, X: ArrayLike, y: ArrayLike) -> tuple[Any, Any]:
        """The real rows, then the virtual ones. A DataFrame keeps its names and types."""
        self._check_settings()
        rng = make_rng(self.random_state)
        coding = checked_coding(X) if isinstance(X, pd.DataFrame) else None
        real = coding.encode(X) if coding else X
        real, target = check_X_y(real, y, dtype=float, y_numeric=True)
        check_size(*real.shape)
        # y keeps its name, from which the Bayesian ensemble reads its bounds.
        real_y = pd.Series(target, dtype=float, name=getattr(y, "name", None))

        # Place the rows. A teacher cannot predict for none, so draw at least one.
        size = max(self.n_virtual, 1)
        virtual = draw_rows(self.sampler or plausible, real, real_y.to_numpy(), size, rng)
        self.parents_ = virtual.parents
        if coding:
            virtual_table = _table_like(X, coding.decode(virtual.X))
            all_X = pd.concat([X, virtual_table], ignore_index=True)
            # Code them again, so that each is labelled as it will be returned.
            virtual = virtual._replace(X=coding.encode(virtual_table))
        else:
            all_X = np.vstack([real, virtual.X])

        # Label them.
        if self.teacher is None and virtual.y is not None:
            labels = virtual.y
        elif isinstance(self.teacher, str):
            labels = self._label_by_rule(self.teacher, real, real_y, virtual.X, rng)
        elif coding is None:
            labels = self._teacher(rng).fit(real, real_y).predict(virtual.X)
        else:
            labels = _label_table(self._teacher(rng), X, real_y, virtual_table, coding)
        all_y = np.concatenate([real_y, np.ravel(labels)])
        if isinstance(y, pd.Series):
            all_y = pd.Series(all_y, name=y.name)

        n_rows = len(real) + self.n_virtual
        return all_X[:n_rows], all_y[:n_rows]

    def _check_settings(self) -> None:
        check_whole("n_virtual", self.n_virtual, low=0, high=100_000)
        check_teacher(self.teacher, ("mean", "weighted", "best"))
        if not (self.sampler is None or callable(self.sampler)):
            raise ValueError(f"sampler must be a function or None; got {self.sampler!r}.")

    def _teacher(self, rng: np.random.Generator) -> BaseEstimator:
        model = BayesianEnsembleRegressor() if self.teacher is None else self.teacher
        return seeded_clone(model, int(rng.integers(2**31)))

    def _label_by_rule(
        self, rule: str, X: Floats, y: pd.Series, virtual_X: Floats, rng: np.random.Generator
    ) -> Floats:
        if rule == "parent":
            return parent_labels(y, self.parents_)
        networks = BaggedNetRegressor(random_state=rng).fit(X, y)
        errors = networks.predict_members(X) - y.to_numpy()[:, np.newaxis]
        return ensemble_rule(rule, networks.predict_members(virtual_X), errors)


def _label_table(
    teacher: BaseEstimator, X: pd.DataFrame, y: pd.Series, virtual_X: pd.DataFrame, coding: Coding
) -> Floats:
    """The teacher's labels for the virtual rows of a DataFrame."""
    if not _reads_own_columns(teacher):
        X = _coded_with_names(X, coding)
        virtual_X = _coded_with_names(virtual_X, coding)
    return teacher.fit(X, y.set_axis(X.index)).predict(virtual_X)


def _reads_own_columns(teacher: BaseEstimator) -> bool:
    """Whether it was made for the user's own columns, categories included."""
    parts = teacher.get_params().values()
    return is_fitted(teacher) or any(isinstance(part, ColumnTransformer) for part in parts)


def _coded_with_names(table: pd.DataFrame, coding: Coding) -> pd.DataFrame:
    """The table as numbers, under its own names. A level's indicator is called `column=level`."""
    numbers = coding.encode(table)
    names = []
    for position, level in coding.features:
        name = table.columns[position]
        names.append(f"{name}={level}" if coding.levels[position] else str(name))
    if len(set(names)) < len(names):  # scikit-learn refuses names that repeat
        return pd.DataFrame(numbers, copy=False)
    return pd.DataFrame(numbers, columns=names, copy=False)


def _table_like(table: pd.DataFrame, columns: list[Any]) -> pd.DataFrame:
    """These columns, with the names and types of the table's."""
    typed = []
    for values, dtype in zip(columns, table.dtypes, strict=True):
        if dtype.kind in "iu":  # a sampler may overstep what the type can hold
            limits = np.iinfo(dtype.type)
            values = values.clip(limits.min, limits.max)
        typed.append(pd.Series(values).astype(dtype))
    return pd.concat(typed, axis=1).set_axis(table.columns, axis=1)
