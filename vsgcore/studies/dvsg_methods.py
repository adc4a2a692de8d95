"""The DVSG paper's methods, at the settings of its section 4 and of a reading."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin

from vsgcore.arrays import Floats
from vsgcore.base import seeded_clone
from vsgcore.networks.bagging import BaggedNetRegressor
from vsgcore.networks.boosting import BoostedNetRegressor
from vsgcore.networks.dvsg import DVSGRegressor
from vsgcore.networks.mlp import NetRegressor
from vsgcore.networks.ola import OLARegressor
from vsgcore.networks.vsg import VSGRegressor, accepts_noise
from vsgcore.studies.published import DVSG_METHODS
from vsgcore.studies.readings import DVSGReading, ReadingLike, resolve

Methods = Mapping[str, BaseEstimator]  # unfitted regressors, by name

# From section 4.
N_EPOCHS = 10
N_MEMBERS = 30
N_VIRTUAL = 30

ESTIMATORS: dict[str, type[NetRegressor]] = {
    "MLP": NetRegressor,
    "Bagging": BaggedNetRegressor,
    "Boosting": BoostedNetRegressor,
    "VSG": VSGRegressor,
    "DVSG": DVSGRegressor,
    "OLA": OLARegressor,
}


def paper_settings(name: str, reading: DVSGReading, n_hidden: int, n_rows: int) -> dict[str, Any]:
    """The parameters of this method's estimator, for a sample of `n_rows`."""
    settings: dict[str, Any] = {
        "n_hidden": int(n_hidden),
        "n_epochs": N_EPOCHS,
        "weight_decay": 0,
        "start_width": reading.start_width,
        "scaling": reading.scaling,
    }
    if name != "MLP":
        settings["n_members"] = N_MEMBERS
    if name == "Boosting":
        settings["loss"] = reading.loss
        settings["combine"] = reading.combine
        settings["start_from"] = reading.start_from
    if name in ("VSG", "DVSG", "OLA"):
        settings["n_virtual"] = N_VIRTUAL
        settings["noise"] = reading.noise
    if name == "DVSG":
        settings["rule"] = "paper"
        settings["spread"] = reading.spread
        settings["k"] = reading.neighbours(n_rows)
    return settings


@dataclass(eq=False, repr=False)
class PaperMethod(RegressorMixin, BaseEstimator):
    """One of the paper's methods, whose settings a study fills in from its reading and its data.

    `changes` are parameters of the method's estimator, and override all others.
    """

    name: str = "VSG"
    changes: Mapping[str, Any] | None = None
    reading: ReadingLike = None
    n_hidden: int = 8
    random_state: int | None = None

    def estimator(
        self, reading: DVSGReading, n_hidden: int, n_rows: int, seed: int | None
    ) -> NetRegressor:
        """The unfitted estimator."""
        settings = paper_settings(self.name, reading, n_hidden, n_rows)
        changes = self.changes or {}
        sampler = changes.get("sampler")
        if callable(sampler) and not accepts_noise(sampler):
            settings["noise"] = None  # the reading's Σ means nothing to this sampler
        return ESTIMATORS[self.name](**{**settings, "random_state": seed, **changes})

    def fit(self, X: Floats, y: Floats) -> Self:
        """For use on its own, or as a step of a pipeline."""
        reading = resolve(DVSGReading, self.reading)
        self.estimator_ = self.estimator(reading, self.n_hidden, len(y), self.random_state)
        self.estimator_.fit(X, y)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        return self.estimator_.predict(X)


def paper_methods(
    reading: ReadingLike = None,
    *,
    n_epochs: int = N_EPOCHS,
    n_members: int = N_MEMBERS,
    n_virtual: int = N_VIRTUAL,
) -> dict[str, PaperMethod]:
    """The five methods of Table 1."""
    single = {"n_epochs": n_epochs}
    ensemble = single | {"n_members": n_members}
    virtual = ensemble | {"n_virtual": n_virtual}
    changes = [single, ensemble, ensemble, virtual, virtual]
    pairs = zip(DVSG_METHODS, changes, strict=True)
    return {name: PaperMethod(name, own, reading) for name, own in pairs}


def reading_of(methods: Methods, reading: ReadingLike) -> DVSGReading:
    """The one reading of a study: that which is given, or that which its methods name."""
    named = [part.reading for method in methods.values() for part in _paper_parts(method)]
    return resolve(DVSGReading, reading, *named)


def fit_method(
    method: BaseEstimator,
    X: Floats,
    y: Floats,
    n_hidden: int,
    seed: int,
    reading: ReadingLike = None,
) -> BaseEstimator:
    """A fitted copy of any regressor. It takes the seed wherever it has none of its own."""
    reading = reading_of({"": method}, reading)
    if isinstance(method, PaperMethod):
        return method.estimator(reading, n_hidden, len(y), seed).fit(X, y)
    model = seeded_clone(method, seed)
    for part in _paper_parts(model):
        part.set_params(reading=reading, n_hidden=n_hidden)
    return model.fit(X, y)


def _paper_parts(method: BaseEstimator) -> list[PaperMethod]:
    """The method itself if it is one of the paper's, or else any that it holds, as pipelines do."""
    if isinstance(method, PaperMethod):
        return [method]
    return [part for part in method.get_params().values() if isinstance(part, PaperMethod)]
