"""How the verdicts move with the settings that the papers leave out."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from vsgcore.committee.evolution import evolve
from vsgcore.committee.gem import gem
from vsgcore.committee.nodes import outputs
from vsgcore.datasets.curves import synthetic
from vsgcore.studies.claims import HIGH, LOW
from vsgcore.studies.committee import Task, paper_arms
from vsgcore.studies.dvsg import paper_methods, score
from vsgcore.studies.effects import paired_ratio
from vsgcore.studies.jobs import run_jobs

NOISE_LEVELS = {"Data 1-3": LOW, "Data 4-6": HIGH}


def _cells(ratios: pd.DataFrame, axes: Sequence[str]) -> pd.DataFrame:
    """One verdict for each panel and pair of settings, corrected for the number of them."""
    cells = ratios.groupby(["panel", *axes], sort=False)["log_ratio"]
    effects = [(key, paired_ratio(values, cells.ngroups)) for key, values in cells]
    columns = ["panel", *axes, "effect", "low", "high", "verdict"]
    return pd.DataFrame([(*key, *e, e.verdict()) for key, e in effects], columns=columns)


def _network_ratio(pair: tuple[str, str], data: int, draw: int, settings: dict[str, Any]) -> float:
    methods = paper_methods(**{k: v for k, v in settings.items() if k != "n_hidden"})
    chosen = {name: methods[name] for name in pair}
    top, bottom = score(chosen, *synthetic(data, draw), settings["n_hidden"], seed=draw)
    return np.log(top["mse"] / bottom["mse"])


def network_map(
    pair: tuple[str, str],
    axes: Mapping[str, Sequence[Any]],
    hidden: Mapping[int, int],
    draws: Sequence[int],
    **how: Any,
) -> pd.DataFrame:
    """MSE of pair[0] over pair[1], on a grid of two settings: `n_hidden`, or `paper_methods`' own.

    Each noise level has a panel, whose draws take its three problems in turn.
    """
    keys, tasks = [], []
    for panel, values, draw in product(NOISE_LEVELS, product(*axes.values()), draws):
        data, settings = NOISE_LEVELS[panel][draw % 3], dict(zip(axes, values, strict=True))
        keys.append({"panel": panel, **settings})
        tasks.append((pair, data, draw, {"n_hidden": hidden[data], **settings}))
    ratios = run_jobs(_network_ratio, tasks, " / ".join(pair), **how)
    return _cells(pd.DataFrame(keys).assign(log_ratio=ratios), list(axes))


def _errors_by_size(task: Task, arm: Any, sizes: Sequence[int], seed: int) -> np.ndarray:
    """Test MSE for each committee size, from one run: the committee never steers the evolution."""
    X, y, y_scale = task.scaled()
    rng, kept = np.random.default_rng(seed), []
    for generation in evolve(X[: task.n_train], y, arm.plan(len(y), rng), rng):
        fits = outputs(generation.members, X)
        stage = [gem(y - fits[:size, : len(y)]) @ fits[:size] for size in sizes]
        kept.append(
            [(np.mean((f[: len(y)] - y) ** 2), task.errors(y_scale.undo(f))["mse"]) for f in stage]
        )
    errors = np.array(kept)
    return errors[errors[:, :, 0].argmin(axis=0), np.arange(len(sizes)), 1]


def committee_maps(
    tasks: Mapping[str, tuple[Task, int]],
    added_rows: Sequence[int],
    sizes: Sequence[int],
    seeds: Sequence[int],
    **how: Any,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Active selection over all data, by λ and committee size; and committee over best tree.

    `tasks` maps each panel's name to its task and its number of generations.
    """
    active, committee = [], []
    for panel, (task, n_generations) in tasks.items():
        variants = [
            paper_arms(n_generations, n_members=max(sizes), added_rows=n) for n in added_rows
        ]
        arms = [variants[0]["All data"], *(variant["Active selection"] for variant in variants)]
        jobs = [(task, arm, [1, *sizes], seed) for arm in arms for seed in seeds]
        logs = np.log(run_jobs(_errors_by_size, jobs, panel, **how)).reshape(
            len(arms), len(seeds), -1
        )
        for (a, added), (s, size) in product(enumerate(added_rows, 1), enumerate(sizes, 1)):
            active += [(panel, added, size, r) for r in logs[a, :, s] - logs[0, :, s]]
            committee += [(panel, added, size, r) for r in logs[a, :, s] - logs[a, :, 0]]
    axes = ["added_rows", "n_members"]
    first, second = (
        pd.DataFrame(r, columns=["panel", *axes, "log_ratio"]) for r in (active, committee)
    )
    return _cells(first, axes), _cells(second, axes)
