"""What the DVSG paper names but does not run, compared on fresh draws."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from vsgcore.datasets.curves import Problem, sample
from vsgcore.networks.ola import OLARegressor
from vsgcore.networks.samplers import density_counts, density_noise, gaussian, mega_trend
from vsgcore.studies.dvsg import Methods, fresh_draws, paper_methods, score
from vsgcore.studies.effects import against
from vsgcore.studies.jobs import run_jobs
from vsgcore.studies.rivals import PriorGPRegressor

DENSITY_SAMPLERS = {
    "Density noise": partial(density_noise, spread=0.9),
    "Joint density noise": partial(density_noise, spread=0.9, joint=True),
    "Density counts": density_counts,
}


def vsg_with(**changes: Any) -> Any:
    """VSG at the paper's settings, but for these changes."""
    return paper_methods()["VSG"].set_params(**{"noise": None} | changes)


def named_variants() -> dict[str, Any]:
    """The paper's ensembles, each variant that it names, and two rivals without virtual rows."""
    paper, printed = paper_methods(), partial(density_noise, rule="paper")
    ola = OLARegressor(**paper["VSG"].get_params())
    return {
        **{name: paper[name] for name in ["Bagging", "VSG", "DVSG"]},
        "Noise injection": vsg_with(teacher="parent"),
        "Simple VSG": vsg_with(bootstrap=False),
        "Label: weighted mean": vsg_with(teacher="weighted"),
        "Label: best network": vsg_with(teacher="best"),
        "Label: each network": vsg_with(teacher="each"),
        "Label: Gaussian process": vsg_with(teacher=PriorGPRegressor()),
        "OLA": ola,
        "DVSG inside OLA": clone(ola).set_params(sampler=printed),
        "DVSG by density rank": vsg_with(sampler=density_noise),
        "DVSG by joint density": vsg_with(sampler=partial(density_noise, joint=True)),
        "Density-dependent counts": vsg_with(sampler=density_counts),
        "Mega-trend diffusion": vsg_with(sampler=mega_trend),
        "Bagging, 60 epochs": clone(paper["Bagging"]).set_params(n_epochs=60),
        "Gaussian process": PriorGPRegressor(),
    }


def by_noise(results: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """Each method's MSE over the baseline's, at low and at high noise."""
    noise = np.where(results["data"] <= 3, "Data 1-3", "Data 4-6")
    return against(results.assign(problems=noise), baseline, "problems")


def compare_methods(
    methods: Methods, baseline: str, n_draws: int = 100, n_hidden: int = 7, **how: Any
) -> pd.DataFrame:
    """Run your methods on fresh draws of the six problems, and judge each against the baseline.

    `n_hidden` is for those from `vsg_with` or `paper_methods` that do not set their own.
    """
    hidden = dict.fromkeys(range(1, 7), n_hidden)
    return by_noise(fresh_draws(methods, hidden, n_draws, **how), baseline)


class Setting(NamedTuple):
    inputs: str
    noise_variance: float
    noise: float  # the standard deviation in Σ

    def __str__(self) -> str:
        return f"{self.inputs}; noise variance {self.noise_variance}; Σ = {self.noise}²"


def uneven_settings() -> list[Setting]:
    layouts = ["dense where flat", "dense where steep", "thinning to the left"]
    return [Setting(*values) for values in product(layouts, [0.01, 0.16], [0.1, 0.3])]


def _uneven_trial(setting: Setting, samplers: Mapping[str, Any], draw: int) -> list[Any]:
    methods = {
        name: vsg_with(sampler=sampler, noise=setting.noise)
        for name, sampler in {"VSG": gaussian, **samplers}.items()
    }
    problem = Problem(30, setting.noise_variance, setting.inputs)
    X, y = sample(problem, np.random.default_rng([7, draw]))
    methods["Bagging"] = paper_methods()["Bagging"]
    return [{"setting": setting, "draw": draw} | r for r in score(methods, X, y, 7, draw)]


def uneven_trials(
    settings: Sequence[Setting], samplers: Mapping[str, Any], draws: Sequence[int], **how: Any
) -> pd.DataFrame:
    """Bagging, VSG and these samplers on 30 strongly uneven rows, with 7 hidden units."""
    tasks = [(setting, samplers, draw) for setting in settings for draw in draws]
    results = run_jobs(_uneven_trial, tasks, "Uneven inputs", **how)
    return pd.DataFrame([record for records in results for record in records])
