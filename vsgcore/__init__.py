"""Learning from very few rows. Names load on first use, so the command line starts at once."""

from importlib import import_module
from typing import Any

_HOMES = {
    "NetRegressor": "networks.bagging",
    "BaggedNetRegressor": "networks.bagging",
    "BoostedNetRegressor": "networks.boosting",
    "VSGRegressor": "networks.virtual",
    "DVSGRegressor": "networks.virtual",
    "OLARegressor": "networks.virtual",
    "BayesianEnsembleRegressor": "networks.bayesian",
    "EvolvedCommitteeRegressor": "committee.estimator",
    "Forecaster": "committee.forecaster",
    "compare": "studies.comparison",
    "read_table": "datasets.reading",
}
__all__ = [*_HOMES, "datasets"]


def __getattr__(name: str) -> Any:
    if name == "datasets":
        return import_module("vsgcore.datasets")
    if name in _HOMES:
        return getattr(import_module(f"vsgcore.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'vsgcore' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
