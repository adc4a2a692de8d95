"""Draws of the DVSG paper's experiment, under several readings at once.

Tables have a row for each reading, draw, problem and method. A draw's number sets its samples and
its seeds, so all readings share them.
"""

import time
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from vsgcore.arrays import Floats
from vsgcore.datasets.curves import PROBLEMS, synthetic
from vsgcore.networks.mlp import NetRegressor
from vsgcore.networks.vsg import VSGRegressor
from vsgcore.studies.dvsg import Scorer, seed_for
from vsgcore.studies.dvsg_methods import ESTIMATORS, paper_settings
from vsgcore.studies.hidden_units import choose_hidden
from vsgcore.studies.jobs import run_jobs
from vsgcore.studies.readings import DVSGReading

STREAM_GAP = 10**15  # between the seeds of two streams: more than any draw reaches


class Column(NamedTuple):
    """A column of Table 1: a method, and the stream of seeds that it runs on."""

    method: str
    stream: int = 0


# With shared seeds, methods have the same bootstraps and starting weights. That sharpens the
# estimate of their ratio, so the effects use them.
SHARED_SEEDS = {name: Column(name) for name in ESTIMATORS}

# The authors give no sign of having shared seeds, so an experiment that is compared with theirs
# must not. The numbered columns are further runs of a method, for the controls in `agreement`.
_SPARE = ["Bagging 2", "Bagging 3", "MLP 2", "MLP 3", "MLP 4", "MLP 5"]
INDEPENDENT_SEEDS = {
    name: Column(name.split()[0], stream) for stream, name in enumerate([*ESTIMATORS, *_SPARE])
}


class Fit(NamedTuple):
    model: NetRegressor
    seconds: float


def repeat(
    readings: Mapping[Any, DVSGReading],
    columns: Mapping[str, Column],
    draws: range,
    n_runs: int,
    data_sets: Iterable[int] = PROBLEMS,
    **how: Any,
) -> pd.DataFrame:
    """These draws of the experiment, with `n_runs` runs of each column on each sample."""
    tasks = [(readings, columns, data, draw, n_runs) for draw, data in product(draws, data_sets)]
    return pd.concat(run_jobs(on_sample, tasks, "The DVSG paper", **how), ignore_index=True)


def on_sample(
    readings: Mapping[Any, DVSGReading],
    columns: Mapping[str, Column],
    data: int,
    draw: int,
    n_runs: int,
) -> pd.DataFrame:
    """Every column under every reading, on one draw of one data set.

    Most readings differ in choices that a given method never sees, so its fits are made only once.
    """
    fits: dict[tuple[Any, ...], list[Fit]] = {}
    summaries: dict[tuple[Any, ...], dict[str, float]] = {}
    records = []
    for reading_name, reading in readings.items():
        X, y = synthetic(data, draw, reading.data3)
        n_hidden = choose_hidden(data, draw, reading)
        for name, column in columns.items():
            settings = paper_settings(column.method, reading, n_hidden, len(y))
            at_prediction = {"combine": settings.pop("combine")} if "combine" in settings else {}

            fit_key = (column, X.tobytes(), *settings.values())
            if fit_key not in fits:
                first_seed = seed_for(data, draw, 0) + STREAM_GAP * column.stream
                fits[fit_key] = _fit_runs(column.method, settings, X, y, first_seed, n_runs)

            key = (*fit_key, *at_prediction.values(), reading.test)
            if key not in summaries:
                summaries[key] = _summarise(fits[fit_key], at_prediction, X, y, reading)

            labels = {"reading": reading_name, "draw": draw, "problem": f"Data {data}"}
            records.append(labels | {"method": name, "n_hidden": n_hidden} | summaries[key])
    return pd.DataFrame(records)


def _fit_runs(
    method: str, settings: Mapping[str, Any], X: Floats, y: Floats, first_seed: int, n_runs: int
) -> list[Fit]:
    if method == "OLA":  # only its cost is wanted
        n_runs = 1
    fits = []
    for seed in range(first_seed, first_seed + n_runs):
        model = ESTIMATORS[method](**settings, random_state=seed)
        start = time.perf_counter()
        model.fit(X, y)
        fits.append(Fit(model, time.perf_counter() - start))
    return fits


def _summarise(
    fits: list[Fit], at_prediction: Mapping[str, Any], X: Floats, y: Floats, reading: DVSGReading
) -> dict[str, float]:
    """Each error's mean over the runs, the variance of the test error, and the cost of a fit."""
    scorer = Scorer.of(X, y, reading)
    errors = []
    for fit in fits:
        for name, value in at_prediction.items():
            setattr(fit.model, name, value)
        errors.append(scorer.errors(fit.model))
    summary: dict[str, Any] = {}
    for name in scorer.parts:
        summary[name] = np.mean([run[name] for run in errors])
    if len(errors) > 1:
        summary["variance"] = np.var([run["mse"] for run in errors], ddof=1)
    summary["work"] = np.mean([rows_trained(fit.model, len(y)) for fit in fits])
    summary["seconds"] = np.median([fit.seconds for fit in fits])
    return summary


def rows_trained(model: NetRegressor, n_rows: int) -> int:
    """A fit's work, on any machine: the rows of all the networks that it trained."""
    if not isinstance(model, VSGRegressor):
        return len(model.weights_) * n_rows
    n_rounds = getattr(model, "n_rounds", 1)  # only OLA has more
    return model.sets_.size + n_rounds * (model.sets_.size + model.virtual_y_.size)
