"""Bootstrap virtual sample generation (VSG): the paper's Figure 1 is `VSGRegressor._fit`."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from inspect import signature
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from vsgcore.arrays import Floats, Ints
from vsgcore.base import seeded_clone
from vsgcore.checks import check_choice, check_whole
from vsgcore.networks import labels
from vsgcore.networks.bagging import BaggedNetRegressor, bootstrap_sets
from vsgcore.networks.network import outputs
from vsgcore.networks.samplers import Draw, Sampler, checked_draw, gaussian

MAX_PARENTS = 256  # rows of a set that a sampler sees, so that its cost stops growing with the data


class TrainingSets(NamedTuple):
    """One table for the whole ensemble, and the rows of it that each network trains on."""

    X: Floats
    y: Floats
    sets: Ints  # (networks, rows)
    sample_weight: Floats


@dataclass(eq=False, repr=False)
class VSGRegressor(BaggedNetRegressor):
    """Bootstrap VSG: bag, label noisy copies of the inputs with the ensemble, and train afresh.

    Parameters
    ----------
    n_hidden : int, default=8
        Hidden units in each network.
    n_epochs : int, default=30
        Epochs of Levenberg-Marquardt. An epoch is one step that lowers the loss. The paper has 10.
    n_members : int, default=30
        Networks in the ensemble: the paper's L.
    n_virtual : int or None, default=None
        Virtual samples for each network. None is one for each real row, up to 256.
    noise : float or None, default=None
        The standard deviation of the noise on scaled inputs, so that Σ = noise²·I. It is passed
        to the sampler. None leaves the sampler's own: 0.1 for those that add Gaussian noise.
    sampler : callable or None, default=None
        Places the virtual inputs; see `vsgcore.networks.samplers`. None is Gaussian noise.
    teacher : str, regressor or None, default=None
        Labels the virtual inputs. None is the sampler's own labels or, if it has none, "mean".

        - "mean": the mean of the networks, as in the paper's Figure 1.
        - "weighted": their mean, weighted by 1/MSE on the real rows.
        - "best": the network with the least MSE on the real rows.
        - "each": one sample for each network's output.
        - "parent": the label of the real row behind it, which is noise injection.
        - A scikit-learn regressor. A clone is fitted to the scaled data, under your column names.
          To use a model that is already fitted, in your units, wrap it in `FrozenEstimator`.
    bootstrap : bool, default=True
        False gives every network all the rows, which is simple VSG.
    weight_decay : float or None, default=None
        Adds weight_decay·|w|² to the sum of squared errors. None is 0.002·d^1.5 for d inputs.
        The paper has 0.
    start_width : float, default=1.0
        Multiplies the Nguyen-Widrow starting weights. At 2 they are as wide as MATLAB's.
    scaling : {"range", "standard", "none"}, default="range"
        Scales the inputs and the target to [-1, 1], to variance 1, or not at all.
    random_state : int, Generator, RandomState or None, default=None
        The same integer gives the same model.

    Attributes
    ----------
    weights_ : ndarray of shape (n_networks, n_weights)
        For scaled data. `vsgcore.networks.network` gives the layout.
    sets_ : ndarray of shape (n_members, n_rows)
        The numbers of the real rows that each network trained on: the paper's D_i.
    virtual_X_ : ndarray of shape (n_members, n_virtual, n_features_in_)
        Each network's virtual inputs, in your units.
    virtual_y_ : ndarray of shape (n_members, n_virtual)
        Their labels, in your units.
    virtual_parents_ : ndarray of shape (n_members, n_virtual), or None
        The number of the real row behind each virtual sample, if the sampler gives one.
    noise_multipliers_ : ndarray of shape (n_members, n_virtual), or None
        Each virtual sample's M, if the noise depends on the density.
    k_ : int or None
        The K behind M.
    x_scale_ : Scale
        The `centre` and `spread` that scale each input.
    y_scale_ : Scale
        The same for the target.
    n_features_in_ : int
        The number of inputs.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if X was a DataFrame.

    Examples
    --------
    >>> from vsgcore import VSGRegressor, datasets
    >>> X, y = datasets.synthetic(1)
    >>> model = VSGRegressor(n_members=10, n_virtual=50, random_state=0).fit(X, y)
    >>> model.predict([[0.0], [0.5]]).round(1)
    array([ 0.9, -0.9])
    >>> model.virtual_X_.shape
    (10, 50, 1)
    """

    _: KW_ONLY
    n_virtual: int | None = None
    noise: float | None = None
    sampler: Sampler | None = None
    teacher: str | BaseEstimator | None = None
    bootstrap: bool = True

    def _fit(self, X: Floats, y: Floats, rng: np.random.Generator) -> None:
        """The paper's Figure 1. Its step 5, the mean of the networks, is `_predict`."""
        # 1. Train each network f_i on its bootstrap set D_i.
        self._train_on_real_rows(X, y, rng)
        # 2. Generate each network's virtual set V_i.
        virtual_X, virtual_y = self._virtual_samples(X, y, rng)
        # 3. D_i = D_i ∪ V_i.
        combined = self._combine(X, y, virtual_X, virtual_y)
        # 4. Initialise each network, and train it again.
        self.weights_ = self._starting_weights(self.n_members, rng)
        self._train(self.weights_, *combined)

    def _train_on_real_rows(self, X: Floats, y: Floats, rng: np.random.Generator) -> None:
        """Step 1, which is bagging. Sets `sets_` and `weights_`."""
        if self.bootstrap:
            self.sets_ = bootstrap_sets(self.n_members, len(y), rng)
        else:
            all_rows = np.tile(np.arange(len(y)), (self.n_members, 1))
            self.sets_ = rng.permuted(all_rows, axis=1)  # a sampler may use only the first few
        self.weights_ = self._starting_weights(self.n_members, rng)
        self._train(self.weights_, X, y, self.sets_)

    def _virtual_samples(
        self, X: Floats, y: Floats, rng: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """Step 2: inputs of shape (members, n_virtual, inputs), and their labels.

        Also sets the attributes that describe them.
        """
        sets = self.sets_[:, :MAX_PARENTS]
        n_virtual = self.n_virtual or sets.shape[1]
        draw = checked_draw(self._sampler(), X[sets], y[sets], n_virtual, rng)
        virtual_X = np.ascontiguousarray(draw.X, dtype=np.float64)
        virtual_y = np.asarray_chkfinite(self._label(draw, X, y, rng), dtype=np.float64)
        virtual_y = virtual_y.reshape(self.n_members, n_virtual)

        self.virtual_X_ = self.x_scale_.undo(virtual_X)
        self.virtual_y_ = self.y_scale_.undo(virtual_y)
        self.virtual_parents_ = self._parent_rows(draw)
        self.noise_multipliers_ = draw.multipliers
        self.k_ = draw.k
        return virtual_X, virtual_y

    def _label(self, draw: Draw, X: Floats, y: Floats, rng: np.random.Generator) -> Floats:
        """The label of each virtual input, one network's after another's."""
        if self.teacher is None and draw.y is not None:
            return draw.y
        inputs = np.ascontiguousarray(draw.X, dtype=np.float64).reshape(-1, X.shape[1])
        if self.teacher == "parent":
            return labels.parent_labels(y, self._parent_rows(draw))
        if self.teacher is None or isinstance(self.teacher, str):
            predictions = outputs(self.weights_, inputs)
            errors = outputs(self.weights_, X) - y[:, np.newaxis]
            return labels.ensemble_rule(self.teacher or "mean", predictions, errors)
        teacher = seeded_clone(self.teacher, int(rng.integers(2**31)))
        if labels.is_fitted(teacher):  # it is frozen, so it knows the user's units and not ours
            predictions = teacher.predict(self._with_names(self.x_scale_.undo(inputs)))
            return self.y_scale_.apply(np.asarray(predictions))
        return teacher.fit(self._with_names(X), y).predict(self._with_names(inputs))

    def _combine(self, X: Floats, y: Floats, virtual_X: Floats, virtual_y: Floats) -> TrainingSets:
        """Step 3: put all virtual rows below the real ones, and add each network's to its set."""
        virtual_sets = len(y) + np.arange(virtual_y.size).reshape(virtual_y.shape)
        # A sample for each network's output is, to least squares, their mean counted L times.
        virtual_weight = self.n_members if self.teacher == "each" else 1
        return TrainingSets(
            X=np.concatenate([X, virtual_X.reshape(-1, X.shape[1])]),
            y=np.concatenate([y, virtual_y.ravel()]),
            sets=np.hstack([self.sets_, virtual_sets]),
            sample_weight=np.repeat([1.0, virtual_weight], [len(y), virtual_y.size]),
        )

    def _parent_rows(self, draw: Draw) -> Ints | None:
        """The draw's parents as rows of the data, and not as places in each network's set."""
        if draw.parents is None:
            return None
        return np.take_along_axis(self.sets_, draw.parents, axis=1)

    def _with_names(self, X: Floats) -> Floats | pd.DataFrame:
        """X under the user's column names, if they had any, since a teacher may select by name."""
        if hasattr(self, "feature_names_in_"):
            return pd.DataFrame(X, columns=self.feature_names_in_)
        return X

    def _sampler(self) -> Sampler:
        """The sampler, with `noise` filled in."""
        sampler = gaussian if self.sampler is None else self.sampler
        if not callable(sampler):
            raise ValueError(f"sampler must be a function or None; got {sampler!r}.")
        if self.noise is None:
            return sampler
        if self.sampler is not None and not accepts_noise(self.sampler):
            raise ValueError("noise would be ignored: this sampler takes none, or has its own.")
        return partial(sampler, noise=self.noise)  # type: ignore[call-arg]

    def _check_settings(self) -> None:
        super()._check_settings()
        check_choice("bootstrap", self.bootstrap, [True, False])
        if self.n_virtual is not None:
            check_whole("n_virtual", self.n_virtual, high=100_000)
        labels.check_teacher(self.teacher)
        self._sampler()  # refuses a bad one before any training


def accepts_noise(sampler: Sampler) -> bool:
    """Whether it has a `noise` parameter that `functools.partial` has not already fixed."""
    if isinstance(sampler, partial) and "noise" in sampler.keywords:
        return False
    return "noise" in signature(sampler).parameters
