"""The committee paper's experiments (section 3): its two series, its methods, and its tables.

An *arm* is one way to give the trees their rows: the paper's two, and our control.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone

from vsgcore import datasets
from vsgcore.arrays import Floats
from vsgcore.checks import check_whole
from vsgcore.committee.estimator import FOR_SUBSETS, EvolvedCommitteeRegressor
from vsgcore.committee.lags import baselines, lagged
from vsgcore.studies.bias_variance import error_terms
from vsgcore.studies.jobs import run_jobs
from vsgcore.studies.published import COMMITTEE_TABLE1, COMMITTEE_TABLE2
from vsgcore.studies.readings import CommitteeReading, ReadingLike, resolve

BEST_TREE = "Best tree"
ALL_DATA = "All data"
ACTIVE = "Active selection"
RANDOM = "Random subsets"
SELECTIONS = {ALL_DATA: "all", ACTIVE: "active", RANDOM: "random"}

MACKEY_GLASS = "Mackey-Glass"
SUNSPOTS = "Sunspots"

# From section 3.
N_TREES = 100
INITIAL_ROWS = 40  # n₀
N_GENERATIONS = {MACKEY_GLASS: 50, SUNSPOTS: 100}


class Task(NamedTuple):
    """A series as rows. Those before `n_train` train, and those up to `n_scored` test."""

    X: Floats
    y: Floats
    times: np.ndarray
    n_train: int
    n_scored: int  # any rows after these are scored apart, as "later"
    unit: float = 1.0  # the series was divided by this
    name: str = "Series"
    reading: ReadingLike = None

    @property
    def train(self) -> tuple[Floats, Floats]:
        return self.X[: self.n_train], self.y[: self.n_train]

    @property
    def test(self) -> slice:
        return slice(self.n_train, self.n_scored)

    def test_mse(self, prediction: Floats) -> float:
        """From a prediction for every row."""
        return ((prediction - self.y)[self.test] ** 2).mean()

    def error_scale(self, reading: CommitteeReading) -> float:
        """What a squared error is multiplied by, to be in the reading's unit."""
        return (self.unit / reading.unit) ** 2 if self.name == SUNSPOTS else 1.0


def series_task(series: ArrayLike, lags: int, n_test: int, reading: ReadingLike = None) -> Task:
    """Any series, one step ahead. Its last `n_test` values are the test."""
    X, y = lagged(np.asarray_chkfinite(series, dtype=np.float64), lags)
    check_whole("n_test", n_test, high=len(y) - 2)
    times = np.arange(lags, lags + len(y))
    return Task(X, y, times, n_train=len(y) - n_test, n_scored=len(y), reading=reading)


def mackey_glass_task(reading: ReadingLike = None) -> Task:
    """Section 3.1: ten lags; train on t = 10 to 109, and test on 110 to 509."""
    task = series_task(datasets.mackey_glass(), lags=10, n_test=400, reading=reading)
    return task._replace(name=MACKEY_GLASS)


def sunspot_task(reading: ReadingLike = None) -> Task:
    """Section 3.2: five lags; train to 1920, and test to 1950. We also look on to 1979."""
    series = datasets.sunspots().loc[:1979]
    unit = series.loc[:1920].max()
    X, y = lagged(series / unit, 5)
    years = series.index[5:].to_numpy()
    n_train = int(np.sum(years <= 1920))
    n_scored = int(np.sum(years <= 1950))
    return Task(X, y, years, n_train, n_scored, unit, SUNSPOTS, reading)


@dataclass(eq=False, repr=False)
class Arm(EvolvedCommitteeRegressor):
    """The estimator, with a note of what set its parameters, so that a study has one reading."""

    reading: ReadingLike = None
    overridden: tuple[str, ...] = ()  # the parameters that no reading may change

    def following(self, reading: CommitteeReading) -> Self:
        """A copy with this reading's settings."""
        settings = {
            "n_steps": reading.n_steps,
            "scaling": reading.scaling,
            "n_members": reading.n_members,
            "added_rows": None if reading.added_rows == "enough" else reading.added_rows,
            "rank_on": reading.rank_on,
        }
        for name in self.overridden:
            settings.pop(name, None)
        return clone(self).set_params(**_for_selection(self.selection, settings))


def paper_arms(n_generations: int, reading: ReadingLike = None, **changes: Any) -> dict[str, Arm]:
    """The committee at the paper's settings: on all data, by active selection, and the control.

    `changes` are parameters of `EvolvedCommitteeRegressor`. Without a `reading`, the arms follow
    that of the study that runs them, and until then the textbook one.
    """
    settings = {
        "n_trees": N_TREES,
        "n_generations": n_generations,
        "initial_rows": INITIAL_ROWS,
        "n_runs": 1,
        "n_linear": 0,
        "search": "climb",
        "combine": "gem",
        **changes,
    }
    arms = {}
    for name, selection in SELECTIONS.items():
        own = _for_selection(selection, settings)
        arm = Arm(selection=selection, reading=reading, overridden=tuple(changes), **own)
        arms[name] = arm.following(resolve(CommitteeReading, reading))
    return arms


def _for_selection(selection: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Without the settings of subsets, if the arm has none: the estimator would warn of them."""
    unused = FOR_SUBSETS if selection == "all" else ()
    return {name: value for name, value in settings.items() if name not in unused}


class Run(NamedTuple):
    """One seeded fit. Its predictions are for every row of the task."""

    seed: int
    history: pd.DataFrame
    prediction: Floats  # of the committee that step 5 keeps
    members: Floats  # (members, rows): its trees' outputs, fittest first
    last_prediction: Floats  # the same two for the last generation's committee
    last_members: Floats
    best_of_run: Floats  # the output of the best tree of any generation

    def best_tree(self, reading: CommitteeReading) -> Floats:
        """The output of the paper's "Best NT"."""
        return self.best_of_run if reading.best_tree == "run" else self.members[0]

    @property
    def kept_generation(self) -> int:
        """That of the committee that step 5 keeps."""
        return int(self.history["generation"][self.history["committee_mse"].argmin()])


class Runs(NamedTuple):
    """Every arm's runs, with the same seeds, and the reading that they follow."""

    by_arm: dict[str, list[Run]]
    reading: CommitteeReading

    def predictions(self, method: str) -> Floats:
        """Of shape (runs, rows). The best tree is that of each run on all data."""
        if method == BEST_TREE:
            return np.array([run.best_tree(self.reading) for run in self.by_arm[ALL_DATA]])
        return np.array([run.prediction for run in self.by_arm[method]])

    @property
    def methods(self) -> list[str]:
        return [BEST_TREE, *self.by_arm] if ALL_DATA in self.by_arm else list(self.by_arm)


def repeat_runs(
    task: Task,
    arms: Mapping[str, EvolvedCommitteeRegressor],
    n_runs: int = 30,
    seed: int = 0,
    reading: ReadingLike = None,
    **how: Any,
) -> Runs:
    """Every arm with each of `n_runs` seeds. `how` goes to `jobs.run_jobs`."""
    check_whole("n_runs", n_runs, low=2)
    of_arms = [arm.reading for arm in arms.values() if isinstance(arm, Arm)]
    reading = resolve(CommitteeReading, reading, task.reading, *of_arms)
    models = list(arms.values())
    if reading != CommitteeReading():  # arms that name no reading still have the textbook's
        models = [arm.following(reading) if _is_open(arm) else arm for arm in models]
    # The arms take turns, so that a change in the machine's speed affects them alike.
    tasks = [(task, arm, seed + run) for run in range(n_runs) for arm in models]
    results = run_jobs(one_run, tasks, "Evolving committees", **how)
    return Runs({name: results[i :: len(arms)] for i, name in enumerate(arms)}, reading)


def _is_open(arm: EvolvedCommitteeRegressor) -> bool:
    return isinstance(arm, Arm) and arm.reading is None


def one_run(task: Task, arm: EvolvedCommitteeRegressor, seed: int) -> Run:
    """Fit a copy of the arm with this seed."""
    _load_kernels(arm.search)
    model = clone(arm).set_params(random_state=seed).fit(*task.train)
    last_trees, last_weights = model.committee_at(-1)
    last_members = np.array([tree.predict(task.X) for tree in last_trees])
    return Run(
        seed=seed,
        history=model.history_,
        prediction=model.predict(task.X),
        members=np.array([tree.predict(task.X) for tree in model.trees_]),
        last_prediction=last_weights @ last_members,
        last_members=last_members,
        best_of_run=model.best_tree_.predict(task.X),
    )


@cache
def _load_kernels(search: str) -> None:
    """A tiny fit, once in each process, so that loading the compiled code is not timed."""
    tiny = EvolvedCommitteeRegressor(4, 2, 1, 1, selection="active", search=search, initial_rows=4)
    tiny.set_params(added_rows=1).fit(*datasets.synthetic(1))


def scores(task: Task, runs: Runs) -> pd.DataFrame:
    """Each run's test MSE: in the reading's unit, in the series' own, and on any later rows."""
    seeds = [run.seed for run in next(iter(runs.by_arm.values()))]
    tables = []
    for method in runs.methods:
        errors = _errors(task, runs.predictions(method), runs.reading)
        tables.append(
            pd.DataFrame({"problem": task.name, "method": method, "seed": seeds} | errors)
        )
    return pd.concat(tables, ignore_index=True)


def _errors(task: Task, predictions: Floats, reading: CommitteeReading) -> dict[str, Any]:
    squares = (predictions - task.y) ** 2
    mse = squares[:, task.test].mean(axis=1)
    errors = {"mse": task.error_scale(reading) * mse, "raw_mse": task.unit**2 * mse}
    if len(task.y) > task.n_scored:
        errors["later_mse"] = task.error_scale(reading) * squares[:, task.n_scored :].mean(axis=1)
    return errors


def table2(task: Task, runs: Runs, reading: ReadingLike = None) -> pd.DataFrame:
    """The test MSE over the runs, beside two plain baselines and any published values."""
    reading = resolve(CommitteeReading, reading, task.reading, runs.reading)
    tables = [scores(task, runs)]
    for method, prediction in baselines(*task.train, task.X).items():
        errors = _errors(task, prediction[np.newaxis], reading)
        tables.append(pd.DataFrame({"method": method} | errors))
    by_method = pd.concat(tables).groupby("method", sort=False)

    table = by_method["mse"].agg(mean="mean", sd="std", min="min", max="max")
    table["raw_mean"] = by_method["raw_mse"].mean()
    if len(task.y) > task.n_scored:
        table["later_mean"] = by_method["later_mse"].mean()
    table = table.reset_index()
    return table.merge(COMMITTEE_TABLE2, how="left") if task.name == SUNSPOTS else table


def table1(
    task: Task, runs: Runs, reading: ReadingLike = None, last_generation: bool = False
) -> pd.DataFrame:
    """Two decompositions of the test MSE, beside any published values.

    With equal weights, e_bias + e_var + e_cov = plain_mse: equations 11 to 13. With GEM's weights,
    which are those that predict, gem_bias + gem_var = gem_mse.
    """
    resolve(CommitteeReading, reading, task.reading, runs.reading)  # refuses a mixture
    target = task.y[task.test]
    records = []
    for name, arm_runs in runs.by_arm.items():
        members = np.array([r.last_members if last_generation else r.members for r in arm_runs])
        outputs = np.array(
            [r.last_prediction if last_generation else r.prediction for r in arm_runs]
        )
        plain = error_terms(members[:, :, task.test], target)
        gem = error_terms(outputs[:, np.newaxis, task.test], target)  # as a committee of one
        records.append(
            {
                "method": name,
                "e_bias": plain.bias,
                "e_var": plain.variance,
                "e_cov": plain.covariance,
                "plain_mse": sum(plain),
                "gem_bias": gem.bias,
                "gem_var": gem.variance,
                "gem_mse": sum(gem),
            }
        )
    table = pd.DataFrame(records)
    return table.merge(COMMITTEE_TABLE1, how="left") if task.name == MACKEY_GLASS else table


def printed_terms(table: pd.DataFrame, reading: CommitteeReading) -> pd.DataFrame:
    """The three columns of `table1` that the reading takes the paper's Table 1 to hold."""
    table = table.set_index("method")
    bias = table["gem_bias" if reading.bias_of == "committee" else "e_bias"]
    return pd.DataFrame({"e_bias": bias, "e_var": table["e_var"], "e_cov": table["e_cov"]})


def table1_as_printed(table: pd.DataFrame) -> pd.DataFrame:
    """`table1` with a row for each term, as in the paper, and each decomposition apart."""
    rows = {
        "e_bias": ("Ours, equal weights", "bias"),
        "e_var": ("Ours, equal weights", "variance"),
        "e_cov": ("Ours, equal weights", "covariance"),
        "plain_mse": ("Ours, equal weights", "sum: the MSE"),
        "gem_bias": ("Ours, GEM's weights", "bias"),
        "gem_var": ("Ours, GEM's weights", "variance"),
        "gem_mse": ("Ours, GEM's weights", "sum: the MSE"),
        "paper_e_bias": ("Paper", "bias"),
        "paper_e_var": ("Paper", "variance"),
        "paper_e_cov": ("Paper", "covariance"),
    }
    by_term = table.set_index("method")[list(rows)].T.rename_axis(columns=None)
    return by_term.set_axis(pd.MultiIndex.from_tuples(rows.values()))


def table2_as_printed(table: pd.DataFrame) -> pd.DataFrame:
    """The columns of `table2` that the paper has, with ours beside its own."""
    table = table.set_index("method").rename_axis(None)
    paper = table.filter(like="paper_").rename(columns=lambda name: name.removeprefix("paper_"))
    return pd.concat({"Ours": table[paper.columns], "Paper": paper}, axis=1)
