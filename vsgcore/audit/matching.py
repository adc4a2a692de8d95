"""Ranking every candidate reading by how likely it makes the published baselines.

No new method is fitted here. All candidates share their samples and seeds. The winner among so
many is still partly lucky, so every later result comes from other draws.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import multivariate_t
from sklearn.covariance import oas

from vsgcore.arrays import Floats, Ints
from vsgcore.audit import dvsg_experiments, tables
from vsgcore.audit.committee_experiments import N_RUNS, TASKS
from vsgcore.studies import committee
from vsgcore.studies.committee import ALL_DATA, MACKEY_GLASS, SUNSPOTS, Run
from vsgcore.studies.jobs import run_jobs
from vsgcore.studies.readings import PAPERS, CommitteeReading, DVSGReading

# The choices that the search leaves alone. No baseline depends on those of the new methods, and
# the DVSG paper's section 4 says that each data set has its own hidden units.
NOT_SEARCHED: dict[str, dict[str, Any]] = {
    "DVSG": {"hidden": "sample", "noise": 0.1, "spread": 0.5, "k": "smallest"},
    "committee": {"added_rows": "enough", "rank_on": "own"},
}
DVSG_BASELINES = tables.DVSG_TABLE1._replace(methods=["MLP", "Bagging", "Boosting"])
N_RESAMPLES = 1000  # sets of ten that are drawn from a committee's runs
T_DEGREES = 5  # of freedom: tails so heavy that one stray value cannot decide the ranking


def searched_options(paper: str) -> dict[str, Sequence[Any]]:
    """For each choice, the options that the search tries."""
    fixed = {name: [value] for name, value in NOT_SEARCHED[paper].items()}
    return {**PAPERS[paper].options, **fixed}


def candidates(paper: str, options: Mapping[str, Sequence[Any]]) -> dict[int, Any]:
    """A reading for every combination of these options, numbered."""
    readings = []
    for values in product(*options.values()):
        readings.append(PAPERS[paper]().changed(**dict(zip(options, values, strict=True))))
    return dict(enumerate(readings))


def search(
    paper: str, options: Mapping[str, Sequence[Any]], seeds: range, n_runs: int, **how: Any
) -> pd.DataFrame:
    """`rank` every combination of these options."""
    return rank(paper, candidates(paper, options), seeds, n_runs, **how)


def rank(
    paper: str, readings: Mapping[int, Any], seeds: range, n_runs: int, **how: Any
) -> pd.DataFrame:
    """The readings' choices and their `nll`, best first, from a sample or a run for each seed."""
    if paper == "DVSG":
        nll = _dvsg_nlls(readings, seeds, n_runs, **how)
    else:
        nll = _committee_nlls(readings, seeds, **how)
    rows = [{"reading": number, **reading.choices()} for number, reading in readings.items()]
    return pd.DataFrame(rows, dtype=object).assign(nll=nll).sort_values("nll", kind="stable")


def negative_log_likelihood(experiments: Floats, printed: Floats) -> float:
    """Of the printed values, given a row of such values from each of our experiments.

    Their logarithms are taken to follow Student's t. Few rows need their correlations shrunk.
    """
    logs = np.log(experiments)
    mean = logs.mean(axis=0)
    sd = logs.std(axis=0)
    correlations, _ = oas((logs - mean) / sd)
    shape = correlations * np.outer(sd, sd)
    return -multivariate_t.logpdf(np.log(printed), mean, shape, T_DEGREES)


def _dvsg_nlls(
    readings: Mapping[int, DVSGReading], draws: range, n_runs: int, **how: Any
) -> list[float]:
    """Summed over the six data sets, which count as independent."""
    # These three use their random numbers for different things, so one stream serves them all.
    columns = {name: dvsg_experiments.Column(name) for name in DVSG_BASELINES.methods}
    results = dvsg_experiments.repeat(readings, columns, draws, n_runs, [1, 2, 3, 4], **how)
    # Data 4 to 6 are three samples of one problem, so our draws of Data 4 serve for all three.
    simulated = DVSG_BASELINES._replace(problems=[f"Data {k}" for k in [1, 2, 3, 4, 4, 4]])
    printed = DVSG_BASELINES.printed()
    nlls = []
    for _, own in results.groupby("reading", sort=False):
        ours = simulated.numbers(own).reshape(len(draws), len(printed), -1)
        by_data_set = [negative_log_likelihood(ours[:, k], printed[k].ravel()) for k in range(6)]
        nlls.append(sum(by_data_set))
    return nlls


class Residuals(NamedTuple):
    """One run on all data: the test residuals of each model that a baseline may stand for."""

    committee: Floats
    members: Floats  # of their plain mean
    best_of_run: Floats
    best_of_committee: Floats


def _committee_nlls(
    readings: Mapping[int, CommitteeReading], seeds: range, **how: Any
) -> list[float]:
    # Only three choices change a run on all data. The others say how to read its results.
    evolved = [
        CommitteeReading(n_steps=r.n_steps, scaling=r.scaling, n_members=r.n_members)
        for r in readings.values()
    ]
    tasks = list(product(dict.fromkeys(evolved), TASKS, seeds))
    results = run_jobs(_run_on_all_data, tasks, "Matching the committee paper", **how)
    by_task = dict(zip(tasks, results, strict=True))

    resamples = np.random.default_rng(seeds[0]).integers(len(seeds), size=(N_RESAMPLES, N_RUNS))
    sunspot_task = committee.sunspot_task()
    printed_errors = tables.COMMITTEE_TABLE2.printed()[0, :2]  # the best tree's, and all data's
    printed_bias = tables.COMMITTEE_TABLE1.printed()[0, 0, 0]
    printed = np.append(printed_errors, printed_bias)
    nlls = []
    for reading, run_as in zip(readings.values(), evolved, strict=True):
        sunspots = [by_task[run_as, SUNSPOTS, seed] for seed in seeds]
        mackey_glass = [by_task[run_as, MACKEY_GLASS, seed] for seed in seeds]
        errors = sunspot_task.error_scale(reading) * _table2_baselines(reading, sunspots, resamples)
        bias = _bias(reading, mackey_glass, resamples)
        nlls.append(negative_log_likelihood(np.column_stack([errors, bias]), printed))
    return nlls


def _run_on_all_data(reading: CommitteeReading, series: str, seed: int) -> Residuals:
    task = TASKS[series]()
    arm = committee.paper_arms(committee.N_GENERATIONS[series], reading)[ALL_DATA]
    run: Run = committee.one_run(task, arm, seed)
    outputs = [run.prediction, run.members.mean(axis=0), run.best_of_run, run.members[0]]
    return Residuals(*[(output - task.y)[task.test] for output in outputs])


def _table2_baselines(reading: CommitteeReading, runs: list[Residuals], resamples: Ints) -> Floats:
    """For each set of ten runs: the mean, SD, min and max of the tree's and the committee's MSE."""
    tree = [r.best_of_run if reading.best_tree == "run" else r.best_of_committee for r in runs]
    columns = []
    for residuals in [tree, [run.committee for run in runs]]:
        mse = np.mean(np.square(residuals), axis=1)[resamples]
        columns += [mse.mean(axis=1), mse.std(axis=1, ddof=1), mse.min(axis=1), mse.max(axis=1)]
    return np.column_stack(columns)


def _bias(reading: CommitteeReading, runs: list[Residuals], resamples: Ints) -> Floats:
    """For each set of ten runs: equation 11."""
    residuals = np.array([r.members if reading.bias_of == "members" else r.committee for r in runs])
    return (residuals[resamples].mean(axis=1) ** 2).mean(axis=1)


def best_by_option(ranking: pd.DataFrame) -> pd.DataFrame:
    """For each option of each choice: how far the `nll` of its best reading is above the least."""
    above_best = ranking["nll"] - ranking["nll"].min()
    by_choice = {}
    for choice in ranking.columns.drop(["reading", "nll"]):
        if ranking[choice].nunique() > 1:
            by_choice[choice] = above_best.groupby(ranking[choice].astype(str)).min().sort_values()
    return pd.concat(by_choice, names=["choice", "option"]).to_frame()
