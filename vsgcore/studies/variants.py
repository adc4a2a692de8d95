"""What the DVSG paper names but does not run, and methods of your own, compared on fresh draws."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from vsgcore.datasets.curves import LOW_NOISE, Problem, sample
from vsgcore.networks.samplers import Sampler, density_counts, density_noise, gaussian, mega_trend
from vsgcore.studies.dvsg import fresh_draws, score
from vsgcore.studies.dvsg_methods import Methods, PaperMethod
from vsgcore.studies.effects import against
from vsgcore.studies.jobs import run_jobs
from vsgcore.studies.readings import ReadingLike
from vsgcore.studies.rivals import PriorGPRegressor

# For uneven inputs. A large S gives density its best chance to matter.
DENSITY_SAMPLERS: dict[str, Sampler] = {
    "Density noise": partial(density_noise, spread=0.9),
    "Joint density noise": partial(density_noise, spread=0.9, joint=True),
    "Density counts": density_counts,
}
UNEVEN_ROWS = 30  # as in Data 1 to 3
UNEVEN_HIDDEN_UNITS = 7  # about what those data sets get


def vsg_with(reading: ReadingLike = None, **changes: Any) -> PaperMethod:
    """VSG at the paper's settings, but for these parameters of `VSGRegressor`."""
    return PaperMethod("VSG", changes, reading)


def compare_methods(
    methods: Methods,
    baseline: str,
    n_draws: int = 100,
    n_hidden: int | None = None,
    reading: ReadingLike = None,
    seed: int = 0,
    **how: Any,
) -> pd.DataFrame:
    """Run your methods on fresh draws of the six problems, and judge each against the baseline.

    A method may be any regressor. Those from `vsg_with` take the hidden units that they do not set
    themselves from `n_hidden` or, without it, as the reading says.
    """
    if baseline not in methods:
        raise ValueError(f"baseline must be one of the methods; got {baseline!r}.")
    results = fresh_draws(methods, n_draws, n_hidden, seed, reading, **how)
    problems = np.where(results["data"].isin(LOW_NOISE), "Data 1-3", "Data 4-6")
    return against(results.assign(problems=problems), baseline, by="problems")


def named_variants() -> dict[str, BaseEstimator]:
    """The paper's ensembles, each variant that it names, and two rivals without virtual rows."""
    return {
        "Bagging": PaperMethod("Bagging"),
        "VSG": PaperMethod("VSG"),
        "DVSG": PaperMethod("DVSG"),
        "Noise injection": vsg_with(teacher="parent"),
        "Simple VSG": vsg_with(bootstrap=False),
        "Label: weighted mean": vsg_with(teacher="weighted"),
        "Label: best network": vsg_with(teacher="best"),
        "Label: each network": vsg_with(teacher="each"),
        "Label: Gaussian process": vsg_with(teacher=PriorGPRegressor()),
        "OLA": PaperMethod("OLA"),
        "DVSG inside OLA": PaperMethod("OLA", {"sampler": partial(density_noise, rule="paper")}),
        "DVSG by density rank": vsg_with(sampler=density_noise),
        "DVSG by joint density": vsg_with(sampler=partial(density_noise, joint=True)),
        "Density-dependent counts": vsg_with(sampler=density_counts),
        "Mega-trend diffusion": vsg_with(sampler=mega_trend),
        "Bagging, 60 epochs": PaperMethod("Bagging", {"n_epochs": 60}),  # as many as OLA gets
        "Gaussian process": PriorGPRegressor(),
    }


class Setting(NamedTuple):
    """A problem with strongly uneven inputs, and the width of the virtual noise on it."""

    inputs: str
    noise_variance: float  # of the target
    noise: float  # Σ = noise²

    def __str__(self) -> str:
        return f"{self.inputs}; noise variance {self.noise_variance}; Σ = {self.noise}²"


def uneven_settings() -> list[Setting]:
    """Three layouts, at both of the paper's noise levels, with a narrow and a wide Σ."""
    layouts = ["dense where flat", "dense where steep", "thinning to the left"]
    return [Setting(*values) for values in product(layouts, [0.01, 0.16], [0.1, 0.3])]


def uneven_trials(
    settings: Sequence[Setting],
    samplers: Mapping[str, Sampler],
    draws: Sequence[int],
    reading: ReadingLike = None,
    **how: Any,
) -> pd.DataFrame:
    """VSG, VSG with each of these samplers, and bagging, on each draw of each setting."""
    tasks = [(setting, samplers, draw, reading) for setting, draw in product(settings, draws)]
    results = run_jobs(_uneven_trial, tasks, "Uneven inputs", **how)
    return pd.DataFrame([record for records in results for record in records])


def _uneven_trial(
    setting: Setting, samplers: Mapping[str, Sampler], draw: int, reading: ReadingLike
) -> list[dict[str, Any]]:
    methods = {}
    for name, sampler in {"VSG": gaussian, **samplers}.items():
        methods[name] = vsg_with(sampler=sampler, noise=setting.noise)
    methods["Bagging"] = PaperMethod("Bagging")
    problem = Problem(UNEVEN_ROWS, setting.noise_variance, setting.inputs)
    X, y = sample(problem, np.random.default_rng([7, draw]))  # as if it were a seventh data set
    records = score(methods, X, y, UNEVEN_HIDDEN_UNITS, draw, reading)
    return [{"setting": setting, "draw": draw} | record for record in records]
