"""Collecting the runs of `vsgcore reproduce -p ...`, and comparing each with a baseline."""

import json
from collections.abc import Iterator
from glob import glob
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from vsgcore.files import RESOURCES
from vsgcore.studies.effects import paired_ratio


def collect_sweep(runs: str = "runs/*", baseline: str | Path = RESOURCES) -> pd.DataFrame:
    """Each run's test errors over the baseline's, paired by seed, with 95% intervals.

    `runs` is a pattern for the runs' folders, and `baseline` is one such folder: by default the
    project's own results. The answer has a row for each run, problem and method. Its intervals are
    corrected for the number of rows, and allow for the luck of the seeds alone.
    """
    folders = sorted(map(Path, glob(runs)))  # noqa: PTH207, as Path.glob takes no absolute pattern
    paths = [path for folder in folders for path in sorted(folder.glob("figures/scores/*.csv"))]
    if not paths:
        raise ValueError(f"No folder that matches {runs!r} holds figures/scores.")
    comparisons = [pair for path in paths for pair in _paired_errors(path, Path(baseline))]
    records = []
    for labels, errors in comparisons:
        log_ratios = np.log(errors["run"] / errors["baseline"])
        effect = paired_ratio(log_ratios, n_comparisons=len(comparisons))
        summary = {"n_seeds": len(errors), **effect._asdict(), "verdict": effect.answer()}
        records.append(labels | summary)
    return pd.DataFrame(records)


def _paired_errors(path: Path, baseline: Path) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    """For each problem and method in a file of scores: its labels, and both sides' errors."""
    folder = path.parents[2]
    notebook = path.stem
    sides = {"run": _errors(folder, notebook), "baseline": _errors(baseline, notebook)}
    paired = pd.concat(sides, axis=1, join="inner")
    if paired.index.unique("seed").size < 2:
        raise ValueError(f"{folder} and {baseline} share under two seeds, so cannot be paired.")
    changes = _changes(_parameters(folder, notebook), _parameters(baseline, notebook))
    for (problem, method), errors in paired.groupby(["problem", "method"], sort=False):
        yield {"run": folder.name, "changes": changes, "problem": problem, "method": method}, errors


def _errors(folder: Path, notebook: str) -> pd.Series:
    """In the series' own units where the file has them, since readings differ in their unit."""
    scores = pd.read_csv(folder / f"figures/scores/{notebook}.csv")
    scores = scores.set_index(["problem", "method", "seed"])
    return scores.get("raw_mse", scores["mse"])


def _parameters(folder: Path, notebook: str) -> dict[str, Any]:
    return json.loads((folder / f"figures/parameters/{notebook}.json").read_bytes())["parameters"]


def _changes(parameters: dict[str, Any], usual: dict[str, Any]) -> str:
    changed = [name for name in parameters if parameters[name] != usual.get(name)]
    return ", ".join(f"{name}={parameters[name]}" for name in changed)
