"""Choosing the hidden units as section 4 of the DVSG paper does: by a single network's error."""

from functools import cache

import numpy as np
import pandas as pd

from vsgcore.arrays import Floats
from vsgcore.datasets.curves import HIGH_NOISE, PROBLEMS, curve_grid, synthetic
from vsgcore.studies.dvsg_methods import N_EPOCHS, PaperMethod
from vsgcore.studies.readings import DVSGReading, ReadingLike, resolve

SIZES = range(2, 13)  # the paper does not say which it tried
FIRST_PILOT_SEED = 10**9  # far from the seeds of any result


def true_curve(X: Floats, reading: DVSGReading) -> tuple[Floats, Floats]:
    """The test set for a sample with these inputs."""
    if reading.test == "inputs":
        return curve_grid(X.min(), X.max())
    return curve_grid()


def pilot_errors(
    data: int, draw: int | None, reading: ReadingLike = None, n_epochs: int = N_EPOCHS
) -> pd.Series:
    """A single network's mean test MSE over the pilot runs, by its number of hidden units.

    The runs are on one sample of the data set or, without a `draw`, each on a sample of its own.
    """
    reading = resolve(DVSGReading, reading)
    single = PaperMethod("MLP", {"n_epochs": n_epochs})
    # The seeds change with the draw, or one lucky start would set the size on all samples.
    first_seed = FIRST_PILOT_SEED + 1000 * data * (draw or 0)
    errors = np.empty((reading.n_pilot_runs, len(SIZES)))
    for run in range(reading.n_pilot_runs):
        seed = first_seed + run
        X, y = synthetic(data, seed if draw is None else draw, reading.data3)
        grid, truth = true_curve(X, reading)
        for column, n_hidden in enumerate(SIZES):
            network = single.estimator(reading, n_hidden, len(y), seed).fit(X, y)
            errors[run, column] = np.mean((network.predict(grid) - truth) ** 2)
    return pd.Series(errors.mean(axis=0), pd.Index(SIZES, name="n_hidden"))


def errors_on_table1_samples(reading: ReadingLike = None, n_epochs: int = N_EPOCHS) -> pd.DataFrame:
    """`pilot_errors` on the samples of our figures, with a column for each data set."""
    return pd.DataFrame({data: pilot_errors(data, 0, reading, n_epochs) for data in PROBLEMS})


def choose_hidden(data: int, draw: int, reading: ReadingLike = None) -> int:
    """The hidden units for a fresh sample: the best for that sample, or for its whole problem."""
    reading = resolve(DVSGReading, reading)
    # Only these choices reach the pilot runs, so readings that share them share the result.
    pilot = DVSGReading(
        n_pilot_runs=reading.n_pilot_runs,
        test=reading.test,
        start_width=reading.start_width,
        scaling=reading.scaling,
    )
    if data == 3:
        pilot = pilot.changed(data3=reading.data3)
    if reading.hidden == "sample":
        return _best_size((data,), draw, pilot)
    same_problem = HIGH_NOISE if data in HIGH_NOISE else (data,)  # Data 4 to 6 are one problem
    return _best_size(same_problem, None, pilot)


@cache
def _best_size(data_sets: tuple[int, ...], draw: int | None, reading: DVSGReading) -> int:
    errors = pd.DataFrame({data: pilot_errors(data, draw, reading) for data in data_sets})
    return int(errors.mean(axis=1).idxmin())
