"""The DVSG paper's experiment: five methods on six data sets."""

import time
from collections.abc import Iterable, Mapping
from copy import copy
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from vsgcore.arrays import Floats
from vsgcore.checks import check_whole
from vsgcore.datasets.curves import PROBLEMS, curve_grid, synthetic
from vsgcore.networks.bagging import BaggedNetRegressor
from vsgcore.networks.boosting import BoostedNetRegressor
from vsgcore.networks.dvsg import DVSGRegressor
from vsgcore.networks.mlp import NetRegressor
from vsgcore.networks.vsg import VSGRegressor
from vsgcore.studies.jobs import run_jobs
from vsgcore.studies.published import DVSG_TABLE1
from vsgcore.studies.readings import Reading, named

Methods = Mapping[str, Any]  # name → unfitted regressor
TEXTBOOK = named("DVSG", "textbook")
LOW_NOISE, HIGH_NOISE = [1, 2, 3], [4, 5, 6]
HIDDEN_UNITS = range(2, 13)
_PILOT_SEED = 10**9  # the choice of hidden units shares no seed with a result


class _Open(int):
    """A number of hidden units that nobody chose, so that a study may."""


def paper_methods(
    n_members: int = 30,
    n_epochs: int = 10,
    n_virtual: int = 30,
    noise: float = 0.1,
    spread: float = 0.5,
    k: int | None = None,
    *,
    loss: str = "linear",
    combine: str = "median",
    **network: Any,
) -> dict[str, Any]:
    """The five methods at the paper's settings. Hidden units are set per data set, by `fitted`."""
    net: dict[str, Any] = {"n_hidden": _Open(8), "n_epochs": n_epochs, "weight_decay": 0, **network}
    ensemble = {**net, "n_members": n_members}
    virtual = {**ensemble, "n_virtual": n_virtual, "noise": noise}
    return {
        "MLP": NetRegressor(**net),
        "Bagging": BaggedNetRegressor(**ensemble),
        "Boosting": BoostedNetRegressor(**ensemble, loss=loss, combine=combine),
        "VSG": VSGRegressor(**virtual),
        "DVSG": DVSGRegressor(**virtual, spread=spread, rule="paper", k=k),
    }


def fitted(method: Any, X: Floats, y: Floats, n_hidden: int, seed: int) -> Any:
    """A fitted copy. It takes the seed and the hidden units only where it leaves them open."""
    model = copy(method) if isinstance(method, NetRegressor) else clone(method)  # `clone` is slow
    if isinstance(getattr(model, "n_hidden", None), _Open):
        model.n_hidden = int(n_hidden)
    if getattr(model, "random_state", 0) is None:
        model.random_state = seed
    return model.fit(X, y)


def methods_of(reading: Reading, **changes: Any) -> dict[str, Any]:
    """`paper_methods` with the start, the scaling and the boosting of this reading."""
    chosen = {name: reading[name] for name in ["start_width", "scaling", "loss", "combine"]}
    return paper_methods(**chosen | changes)


def truth_for(X: Floats, reading: Reading) -> tuple[Floats, Floats]:
    """The test set for a sample with these inputs."""
    return curve_grid(X.min(), X.max()) if reading["test"] == "inputs" else curve_grid()


def in_denser_half(points: Floats, X: Floats) -> np.ndarray:
    """Which of the points have the nearer third-nearest row."""
    reach = np.sort(abs(points - X.T))[:, 2]
    return reach <= np.median(reach)


def rows_trained(model: Any, n_rows: int) -> int:
    """A fit's work, on any machine: the rows of all the networks that it trained."""
    if not isinstance(model, VSGRegressor):
        return len(getattr(model, "weights_", [])) * n_rows
    n_rounds = getattr(model, "n_rounds", 1)
    return model.sets_.size + n_rounds * (model.sets_.size + model.virtual_y_.size)


def score(
    methods: Methods, X: Floats, y: Floats, n_hidden: int, seed: int, reading: Reading = TEXTBOOK
) -> list[dict[str, Any]]:
    """Each method's MSE against the noise-free curve and on its rows, and what its fit cost."""
    grid, truth = truth_for(X, reading)
    dense, dense_rows = in_denser_half(grid, X), in_denser_half(X, X)
    parts = {
        "mse": np.arange(len(grid)),
        "dense_mse": np.flatnonzero(dense),
        "sparse_mse": np.flatnonzero(~dense),
        "train_mse": len(grid) + np.arange(len(y)),
        "dense_train_mse": len(grid) + np.flatnonzero(dense_rows),
    }
    points, targets, records = np.vstack([grid, X]), np.r_[truth, y], []
    for name, method in methods.items():
        start = time.perf_counter()
        model = fitted(method, X, y, n_hidden, seed)
        seconds = time.perf_counter() - start
        squares = (model.predict(points) - targets) ** 2
        errors = {part: squares[places].sum() / len(places) for part, places in parts.items()}
        size = len(getattr(model, "weights_", []))
        cost = {"n_networks": size, "work": rows_trained(model, len(y))}
        records.append({"method": name, **errors, **cost, "seconds": seconds})
    return records


def _trial(
    methods: Methods, reading: Reading, data: int, draw: int, n_hidden: int, seed: int
) -> list[Any]:
    keys = {"data": data, "draw": draw, "n_hidden": n_hidden, "seed": seed}
    X, y = synthetic(data, draw, reading["data3"])
    return [keys | record for record in score(methods, X, y, n_hidden, seed, reading)]


def trials(
    methods: Methods,
    cases: Iterable[tuple[int, int, int, int]],
    reading: Reading = TEXTBOOK,
    **how: Any,
) -> pd.DataFrame:
    """Score every method on each (data, draw, n_hidden, seed). `how` goes to `run_jobs`."""
    tasks = [(methods, reading, *case) for case in cases]
    results = run_jobs(_trial, tasks, "Fitting networks", **how)
    return pd.DataFrame([record for records in results for record in records])


def unit_errors(single: NetRegressor, reading: Reading, data: int, draw: int | None) -> pd.Series:
    """The single network's mean error over 30 pilot seeds, by its number of hidden units.

    Without a `draw`, each seed has a sample of its own.
    """
    errors = []
    for seed in range(_PILOT_SEED, _PILOT_SEED + 30):
        X, y = synthetic(data, seed if draw is None else draw, reading["data3"])
        grid, truth = truth_for(X, reading)
        fits = [fitted(single, X, y, units, seed).predict(grid) for units in HIDDEN_UNITS]
        errors.append(((fits - truth) ** 2).mean(axis=1))
    return pd.Series(np.mean(errors, axis=0), pd.Index(HIDDEN_UNITS, name="n_hidden"))


def hidden_unit_errors(
    single: NetRegressor | None = None, redraw: bool = False, reading: Reading = TEXTBOOK
) -> pd.DataFrame:
    """`unit_errors` with a column per data set: on the samples of our figures, or redrawn.

    Redrawn, Data 4 to 6 are one problem, and share their 90 draws.
    """
    single, draw = single or methods_of(reading)["MLP"], None if redraw else 0
    errors = pd.DataFrame({data: unit_errors(single, reading, data, draw) for data in PROBLEMS})
    if redraw:
        errors[HIGH_NOISE] = errors[HIGH_NOISE].mean(axis=1).to_numpy()[:, None].repeat(3, axis=1)
    return errors


def choose_hidden(errors: pd.DataFrame) -> dict[int, int]:
    """As in the paper: for each data set, the size at which the single network does best."""
    return errors.idxmin().to_dict()


def repeat_runs(
    methods: Methods, hidden: Mapping[int, int], n_runs: int = 30, seed: int = 0, **how: Any
) -> pd.DataFrame:
    """Table 1's design: the data stay fixed; weights, bootstraps and virtual noise vary."""
    check_whole("n_runs", n_runs, low=2)
    cases = [(data, 0, hidden[data], seed + run) for data in hidden for run in range(n_runs)]
    return trials(methods, cases, **how)


def fresh_draws(
    methods: Methods,
    hidden: Mapping[int, int],
    n_draws: int = 100,
    n_repeats: int = 1,
    seed: int = 0,
    **how: Any,
) -> pd.DataFrame:
    """New data for each draw, and `n_repeats` runs on each."""
    check_whole("n_draws", n_draws, low=2)
    check_whole("n_repeats", n_repeats)
    cases = product(hidden, range(seed + 1, seed + 1 + n_draws), range(n_repeats))
    seeded = [(k, draw, hidden[k], (draw * 7 + k) * 1000 + run) for k, draw, run in cases]
    return trials(methods, seeded, **how)


def table1(runs: pd.DataFrame) -> pd.DataFrame:
    """AMSE and VMSE, the mean and variance of the runs' errors, beside the published values."""
    errors = runs.groupby(["data", "method"], sort=False)["mse"]
    return errors.agg(amse="mean", vmse="var").reset_index().merge(DVSG_TABLE1, how="left")


def as_printed(table: pd.DataFrame) -> pd.DataFrame:
    """`table1` in the paper's layout and its thousandths: ours on the left, theirs on the right."""
    sides = {}
    for side, prefix in [("Ours", ""), ("Paper", "paper_")]:
        errors = table.set_index(["data", "method"])[[f"{prefix}amse", f"{prefix}vmse"]]
        errors = errors.set_axis(pd.Index(["AMSE", "VMSE"], name="Error"), axis=1)
        sides[side] = errors.stack().unstack("method")[table["method"].unique()]
    return 1000 * pd.concat(sides, axis=1).rename_axis(index={"data": "Data"}, columns=[None, None])
