"""The committee paper's experiments: three arms and a control, on two series."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone

from vsgcore import datasets
from vsgcore.arrays import Floats, Ints
from vsgcore.checks import check_whole
from vsgcore.committee.estimator import FOR_SUBSETS, EvolvedCommitteeRegressor
from vsgcore.committee.evolution import evolve
from vsgcore.committee.gem import gem
from vsgcore.committee.lags import baselines, lagged
from vsgcore.committee.selection import easy_and_hard
from vsgcore.committee.tree import Tree
from vsgcore.scaling import Scale, quantize
from vsgcore.studies.jobs import run_jobs
from vsgcore.studies.published import COMMITTEE_TABLE1, COMMITTEE_TABLE2
from vsgcore.studies.readings import Reading, named

TEXTBOOK = named("committee", "textbook")
ARMS = {"All data": "all", "Active selection": "active", "Random subsets": "random"}


class Task(NamedTuple):
    """Rows before `n_train` train, those up to `n_scored` test, and any more are "later"."""

    X: Floats
    y: Floats
    times: np.ndarray
    n_train: int
    n_scored: int
    unit: float = 1.0  # the series was divided by this
    name: str = ""  # of the paper's problem, if it is one
    reading: Reading = TEXTBOOK  # for the unit of error, the best tree and the bias

    @property
    def gain(self) -> float:
        """What a squared error is multiplied by, to be in the reading's unit."""
        return (self.unit / self.reading["unit"]) ** 2 if self.name == "sunspots" else 1.0

    @property
    def train(self) -> tuple[Floats, Floats]:
        return self.X[: self.n_train], self.y[: self.n_train]

    @property
    def test(self) -> slice:
        return slice(self.n_train, self.n_scored)

    def scaled(self) -> tuple[Floats, Floats, Scale]:
        """All inputs and the training targets as `evolve` takes them, and the targets' scale."""
        x_scale, y_scale = map(Scale.to_range, self.train)
        return quantize(x_scale.apply(self.X)), quantize(y_scale.apply(self.train[1])), y_scale

    def errors(self, prediction: Floats) -> dict[str, float]:
        squares = self.gain * (prediction - self.y) ** 2
        if len(self.y) > self.n_scored:
            return {"mse": squares[self.test].mean(), "later_mse": squares[self.n_scored :].mean()}
        return {"mse": squares[self.test].mean()}


def series_task(series: ArrayLike, lags: int, n_test: int) -> Task:
    """Any series, one step ahead. Its last `n_test` values are the test."""
    X, y = lagged(np.asarray_chkfinite(series, dtype=np.float64), lags)
    check_whole("n_test", n_test, high=len(y) - 2)
    return Task(X, y, np.arange(lags, lags + len(y)), len(y) - n_test, len(y))


def mackey_glass_task(reading: Reading = TEXTBOOK) -> Task:
    """Ten lags; train on t = 10 to 109 and test on 110 to 509."""
    X, y = lagged(datasets.mackey_glass(), 10)
    return Task(X, y, np.arange(10, 510), 100, 500, 1.0, "Mackey-Glass", reading)


def sunspot_task(reading: Reading = TEXTBOOK) -> Task:
    """Five lags, over the training maximum; train to 1920, test to 1950, and look on to 1979."""
    series = datasets.sunspots().loc[:1979]
    unit = series.loc[:1920].max()
    X, y = lagged(series / unit, 5)
    return Task(X, y, series.index[5:].to_numpy(), 216, 246, unit, "sunspots", reading)


def paper_arms(
    n_generations: int, reading: Reading = TEXTBOOK, **changes: Any
) -> dict[str, EvolvedCommitteeRegressor]:
    """The committee at the paper's settings: on all data, by active selection, and the control."""
    paper = {"n_trees": 100, "n_runs": 1, "n_linear": 0, "initial_rows": 40}
    settings: dict[str, Any] = {**paper, "search": "climb", "combine": "gem"}
    settings |= {name: reading[name] for name in ["n_steps", "scaling", "n_members", "rank_on"]}
    settings |= {"n_generations": n_generations, **changes}
    whole = {name: value for name, value in settings.items() if name not in FOR_SUBSETS}
    return {
        name: EvolvedCommitteeRegressor(
            selection=selection, **whole if selection == "all" else settings
        )
        for name, selection in ARMS.items()
    }


class Runs(NamedTuple):
    scores: pd.DataFrame  # a row per method and run
    history: pd.DataFrame  # a row per method, run and generation
    predictions: dict[str, Floats]  # method → (runs, rows)
    members: dict[str, Floats]  # method → (runs, members, rows), fittest first


def best_tree(model: EvolvedCommitteeRegressor, rule: str) -> Tree:
    """The paper's "Best NT": that of the whole "run", or of the "committee" that it keeps."""
    return model.best_tree_ if rule == "run" else model.trees_[0]


def one_run(task: Task, name: str, arm: EvolvedCommitteeRegressor, seed: int) -> tuple[Any, ...]:
    """One seeded fit: its scores, its history, its prediction and its members' predictions."""
    # A tiny fit first, so that loading the kernels is not timed.
    clone(arm).set_params(n_trees=4, n_members=1, n_generations=2, n_runs=1).fit(*task.train)
    model = clone(arm).set_params(random_state=seed).fit(*task.train)
    prediction, history = model.predict(task.X), model.history_.assign(method=name, run=seed)
    history[["committee_mse", "best_mse"]] *= task.gain
    cost = history[["rows_evaluated", "seconds"]].iloc[-1].to_dict()
    norm = {"weight_norm": abs(model.weights_).sum()}
    scores = [{"method": name, "run": seed, **task.errors(prediction), **cost, **norm}]
    if name == "All data":
        best = task.errors(best_tree(model, task.reading["best_tree"]).predict(task.X))
        scores.insert(0, {"method": "Best tree", "run": seed, **best})
    return scores, history, prediction, [tree.predict(task.X) for tree in model.trees_]


def repeat_runs(
    task: Task, arms: Mapping[str, Any], n_runs: int = 30, seed: int = 0, **how: Any
) -> Runs:
    """Every arm with each of `n_runs` seeds. "Best tree" comes from the arm "All data"."""
    check_whole("n_runs", n_runs, low=2)
    jobs = [(task, name, arm, seed + run) for run in range(n_runs) for name, arm in arms.items()]
    return as_runs(list(arms), run_jobs(one_run, jobs, "Evolving committees", **how))


def as_runs(arms: Sequence[str], results: Sequence[Any]) -> Runs:
    """From the results of `one_run`, in which the arms take turns."""
    scores, histories, predictions, members = zip(*results, strict=True)
    return Runs(
        pd.DataFrame([score for some in scores for score in some]),
        pd.concat(histories, ignore_index=True),
        {name: np.array(predictions[i :: len(arms)]) for i, name in enumerate(arms)},
        {name: np.array(members[i :: len(arms)]) for i, name in enumerate(arms)},
    )


def error_terms(members: Floats, target: Floats) -> dict[str, float]:
    """Equations 11 to 13 for outputs (runs, members, rows). They sum to the plain mean's MSE."""
    deviations = (members - members.mean(axis=0)) / members.shape[1]
    variance = (deviations**2).sum(axis=1).mean()
    return {
        "e_bias": ((members.mean(axis=(0, 1)) - target) ** 2).mean(),
        "e_var": variance,
        "e_cov": (deviations.sum(axis=1) ** 2).mean() - variance,
    }


def table1(task: Task, runs: Runs) -> pd.DataFrame:
    """The three terms, and bias² and variance of the GEM output. The reading says whose bias."""
    records = []
    for name, members in runs.members.items():
        terms = error_terms(members[:, :, task.test], task.y[task.test])
        real = error_terms(runs.predictions[name][:, None, task.test], task.y[task.test])
        if task.reading["bias_of"] == "committee":
            terms["e_bias"] = real["e_bias"]
        records.append(
            {"method": name, **terms, "gem_bias": real["e_bias"], "gem_var": real["e_var"]}
        )
    table = pd.DataFrame(records)
    return table.merge(COMMITTEE_TABLE1, how="left") if task.name == "Mackey-Glass" else table


def with_baselines(task: Task, runs: Runs) -> pd.DataFrame:
    """The runs' scores, and a row each for persistence and autoregression."""
    plain = [{"method": k, **task.errors(p)} for k, p in baselines(*task.train, task.X).items()]
    return pd.concat([runs.scores, pd.DataFrame(plain)], ignore_index=True)


def table2(task: Task, runs: Runs) -> pd.DataFrame:
    """Test MSE over the runs, its mean in raw units and on later rows, and any published one."""
    by_method = with_baselines(task, runs).groupby("method", sort=False)
    table = by_method["mse"].agg(mean="mean", sd="std", min="min", max="max")
    table = table.assign(raw_mean=table["mean"] * task.unit**2 / task.gain)
    if len(task.y) > task.n_scored:
        table = table.assign(later_mean=by_method["later_mse"].mean())
    table = table.reset_index()
    return table.merge(COMMITTEE_TABLE2, how="left") if task.name == "sunspots" else table


def as_printed(table: pd.DataFrame) -> pd.DataFrame:
    """The columns of `table1` or `table2` that the paper has, with ours beside its own."""
    table = table.set_index("method")
    paper = table.filter(like="paper_").rename(columns=lambda name: name.removeprefix("paper_"))
    return pd.concat({"Ours": table[paper.columns], "Paper": paper}, axis=1)


def learning_curves(runs: Runs) -> pd.DataFrame:
    """By method, run and generation: the least training MSE so far, and what it has cost."""
    history = runs.history
    alone = history[history["method"] == "All data"]
    alone = alone.assign(method="Best tree", committee_mse=alone["best_mse"])
    both = pd.concat([alone, history], ignore_index=True)
    return both.assign(fitness=both.groupby(["method", "run"])["committee_mse"].cummin())


def kinship(task: Task, arm: Any, seeds: range) -> pd.DataFrame:
    """By generation: training errors, and how alike the members are (medians over the runs).

    `unrelated_mse` is that of a committee whose members are the fittest trees of different runs.
    """
    X, y = task.train
    runs, fittest = [], []
    for seed in seeds:
        model = clone(arm).set_params(random_state=seed).fit(X, y)
        stages = [model.committee_at(g)[0] for g in range(arm.n_generations)]
        misses = np.array([[y - tree.predict(X) for tree in trees] for trees in stages])
        alike = [mean_correlation(errors) for errors in misses]
        runs.append(model.history_.assign(correlation=alike))
        fittest.append(misses[:, 0])
    by_generation = pd.concat(runs).groupby("generation")
    table = by_generation[["best_mse", "committee_mse", "correlation"]].median()
    strangers = np.stack(fittest[: arm.n_members], axis=1)
    return table.assign(unrelated_mse=[np.mean((gem(e) @ e) ** 2) for e in strangers])


def mean_correlation(errors: Floats) -> float:
    """Between the errors of two different members. `errors` has a row for each."""
    count = len(errors)
    return (np.sum(np.corrcoef(errors)) - count) / (count * (count - 1))


def two_siblings(
    task: Task, arm: Any, seed: int, shown_generation: int = 1
) -> tuple[Ints, Floats, Ints]:
    """Two of this generation's children: their parents' rows, their errors on those, their own."""
    (X, y, _), rng = task.scaled(), np.random.default_rng(seed)
    generations = evolve(X[: len(y)], y, arm.plan(len(y), rng), rng)
    crossed = [(*g.inherited, g.subsets) for g in generations if g.inherited]
    if not 1 <= shown_generation <= len(crossed):
        raise ValueError(
            f"shown_generation is {shown_generation}, but only the first {len(crossed)} "
            "generations cross their data: then each tree has all the rows, or the run is over."
        )
    before, errors, after = crossed[shown_generation - 1]
    return before[-2:], errors[-2:], after[-2:]


def row_roles(before: Ints, errors: Floats, after: Ints) -> pd.DataFrame:
    """Each row that either of `two_siblings` holds, and how it got there."""
    easy, hard = easy_and_hard(before, errors, after.shape[1])
    records = []
    for i, child in enumerate("ij"):
        for row, error in zip(before[i], abs(errors[i]), strict=True):
            role = "hard" if row in hard[i] else "easy" if row in easy[i] else "dropped"
            records.append((child, "parent", row, role, error))
        for row in after[i]:
            role = "easy" if row in easy[i] else "hard" if row in hard[1 - i] else "new"
            records.append((child, "child", row, role, np.nan))
    return pd.DataFrame(records, columns=["individual", "stage", "row", "role", "error"])
