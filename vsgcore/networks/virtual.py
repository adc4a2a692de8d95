"""Virtual sample generation: one procedure behind VSG, DVSG and observational learning."""

from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from inspect import signature
from typing import Any

import numpy as np

from vsgcore.arrays import Floats, Ints
from vsgcore.checks import check_choice, check_whole
from vsgcore.networks import kernels
from vsgcore.networks.bagging import BaggedNetRegressor
from vsgcore.networks.labels import check_teacher, label
from vsgcore.networks.samplers import Sampler, checked_draw, density_noise, gaussian

MAX_PARENTS = 256  # rows of a set that a sampler sees, so that its cost stops growing with the data


@dataclass(eq=False, repr=False)
class VSGRegressor(BaggedNetRegressor):
    """Bootstrap VSG: bag, label noisy copies of the inputs with the ensemble, and train afresh.

    Parameters
    ----------
    n_virtual : virtual rows per network; by default one for each real row, up to 256.
    noise : standard deviation of the input noise, on scaled inputs. It goes to the sampler,
        and is 0.1 for the built-in ones.
    sampler : a function that replaces the Gaussian noise; see `vsgcore.networks.samplers`.
    teacher : what labels the virtual rows. Any scikit-learn regressor, or "mean" (the ensemble),
        "weighted" (networks weighted by 1/MSE), "best" (the network with the least MSE), "each"
        (one sample for each network's output) or "parent" (the real label: noise injection).
        By default the sampler's own labels or, if it has none, "mean".
    bootstrap : False gives every network all the rows, which is simple VSG.

    The others are those of `BaggedNetRegressor`.

    Attributes
    ----------
    sets_ : (members, rows), the real rows that each network trained on.
    virtual_X_, virtual_y_ : (members, n_virtual, inputs) and (members, n_virtual), in your units.
    virtual_parents_ : the real row behind each virtual row, or None if the sampler has none.
    noise_multipliers_, k_ : each virtual row's M and the K behind it, or None without density.
    """

    _: KW_ONLY
    n_virtual: int | None = None
    noise: float | None = None
    sampler: Sampler | None = None
    teacher: Any = None
    bootstrap: bool = True

    n_rounds = 1
    _continues_training = False

    def _check_settings(self) -> None:
        super()._check_settings()
        check_whole("n_rounds", self.n_rounds)
        check_choice("bootstrap", self.bootstrap, [True, False])
        if self.n_virtual is not None:
            check_whole("n_virtual", self.n_virtual, high=100_000)
        check_teacher(self.teacher)
        self._sampler()

    def _sampler(self) -> Sampler:
        sampler: Any = gaussian if self.sampler is None else self.sampler
        if not callable(sampler):
            raise ValueError(f"sampler must be a function or None; got {sampler!r}.")
        if self.noise is None:
            return sampler
        takes_noise = sampler is gaussian or "noise" in signature(sampler).parameters
        if not takes_noise or "noise" in getattr(sampler, "keywords", {}):
            raise ValueError("noise would be ignored: this sampler takes none, or has its own.")
        return partial(sampler, noise=self.noise)

    def _fit(self, X: Floats, y: Floats, rng: np.random.Generator) -> None:
        """The paper's Figure 1; step 5, the mean, is `predict`."""
        sets = self.sets_ = self._draw_sets(len(y), rng)
        self.weights_ = self._train(X, y, sets, rng)  # 1. train on the bootstrap sets
        for _ in range(self.n_rounds):
            inputs, labels = self._virtual_rows(X, y, rng)  # 2. draw and label virtual rows
            own = len(y) + np.arange(len(labels)).reshape(len(sets), -1)
            both = np.concatenate([X, inputs]), np.concatenate([y, labels])  # 3. combine
            # A sample for each network's output is, to least squares, their mean counted L times.
            repeats = self.n_members if self.teacher == "each" else 1
            emphasis = np.repeat([1.0, repeats], [len(y), len(labels)])
            start = self.weights_ if self._continues_training else None
            self.weights_ = self._train(*both, np.hstack([sets, own]), rng, start, emphasis)  # 4.

    def _draw_sets(self, n: int, rng: np.random.Generator) -> Ints:
        if self.bootstrap:
            return rng.integers(n, size=(self.n_members, n))
        return rng.permuted(np.tile(np.arange(n), (self.n_members, 1)), axis=1)

    def _virtual_rows(
        self, X: Floats, y: Floats, rng: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """All members' virtual inputs and labels, one member after another."""
        sets = self.sets_[:, :MAX_PARENTS]
        shape = (len(sets), self.n_virtual or sets.shape[1], X.shape[1])
        draw = checked_draw(self._sampler(), X[sets], y[sets], shape[1], rng)
        self.virtual_parents_ = (
            None if draw.parents is None else np.take_along_axis(sets, draw.parents, axis=1)
        )
        inputs = np.ascontiguousarray(draw.X, dtype=np.float64).reshape(-1, X.shape[1])
        labels, members = draw.y, partial(kernels.outputs, self.weights_)
        if self.teacher is not None or labels is None:
            teacher = "mean" if self.teacher is None else self.teacher
            labels = label(teacher, X, y, inputs, self.virtual_parents_, members, rng)
        labels = np.asarray_chkfinite(labels, dtype=np.float64).ravel()
        self.virtual_X_ = self.x_scale_.undo(inputs).reshape(shape)
        self.virtual_y_ = self.y_scale_.undo(labels).reshape(shape[:2])
        self.noise_multipliers_, self.k_ = draw.multipliers, draw.k
        return inputs, labels


@dataclass(eq=False, repr=False)
class DVSGRegressor(VSGRegressor):
    """VSG with less input noise where the inputs are dense, and more where they are sparse.

    Parameters
    ----------
    spread : the paper's S. The noise variance is multiplied by M, from 1 - S to 1 + S.
    rule : "rank" spreads M over that range in any dimension; "paper" is the printed formula.
    k : neighbours that set the kernel width. By default √rows, or under "paper" the smallest K
        that keeps the density at most 1.

    The other parameters, and the attributes, are those of `VSGRegressor`.
    """

    _: KW_ONLY
    noise: float = 0.1
    spread: float = 0.5
    rule: str = "rank"
    k: int | None = None
    sampler: None = field(default=None, init=False)  # it has its own

    def _sampler(self) -> Sampler:
        return partial(
            density_noise, noise=self.noise, spread=self.spread, rule=self.rule, k=self.k
        )


@dataclass(eq=False, repr=False)
class OLARegressor(VSGRegressor):
    """Observational learning: `n_rounds` of VSG in which the networks keep their weights.

    Each round's virtual rows replace the last. `sampler=density_noise` puts DVSG inside it.
    The other parameters, and the attributes, are those of `VSGRegressor`.
    """

    n_epochs: int = 10
    _: KW_ONLY
    n_rounds: int = 5

    _continues_training = True
