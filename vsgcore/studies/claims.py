"""The papers' empirical claims, each restated as "this paired ratio is below a bound"."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from vsgcore.arrays import Floats, Ints
from vsgcore.studies.committee import Runs, Task, error_terms, learning_curves
from vsgcore.studies.effects import jackknife, paired_ratio
from vsgcore.studies.published import DVSG_TABLE1

LOW, HIGH, ALL = [1, 2, 3], [4, 5, 6], [1, 2, 3, 4, 5, 6]
BAGGED = ["Bagging", "VSG", "DVSG"]
ACTIVE, BASE = "Active selection", "All data"
ALMOST_FREE = 1.25  # our reading of "almost no difference in training time"


class Claim(NamedTuple):
    text: str
    ratio: str
    log_ratios: ArrayLike  # one for each independent draw or run
    bound: float = 1.0
    timed: bool = False  # depends on the machine


def dvsg_claims(results: pd.DataFrame) -> Iterator[Claim]:
    """From repeated runs of the five methods and OLA on fresh draws of the six problems."""
    runs = results.groupby(["method", "data", "draw"])
    logs = np.log(runs[["mse", "train_mse", "seconds"]].mean().assign(variance=runs["mse"].var()))

    def ratio(a: Sequence[str], b: str, data: list[int], measure: str = "mse") -> pd.Series:
        top, bottom = (logs[measure].loc[m, data, :].groupby("draw").mean() for m in (a, b))
        return top - bottom

    for text, a, b, data, measure in [
        ("DVSG beats VSG at low noise", "DVSG", "VSG", LOW, "mse"),
        ("DVSG beats bagging at low noise", "DVSG", "Bagging", LOW, "mse"),
        ("VSG beats DVSG at high noise", "VSG", "DVSG", HIGH, "mse"),
        ("Bagging beats DVSG at high noise", "Bagging", "DVSG", HIGH, "mse"),
        ("DVSG fits noisy rows more closely than VSG", "DVSG", "VSG", HIGH, "train_mse"),
        ("VSG beats bagging", "VSG", "Bagging", ALL, "mse"),
        ("Bagged methods beat one network at low noise", BAGGED, "MLP", LOW, "mse"),
        ("Bagged methods beat one network at high noise", BAGGED, "MLP", HIGH, "mse"),
        ("Bagged methods beat boosting at low noise", BAGGED, "Boosting", LOW, "mse"),
        (
            "Boosting overfits: it fits noisy rows more closely",
            "Boosting",
            "VSG",
            HIGH,
            "train_mse",
        ),
        ("Boosting overfits: it predicts worse", "VSG", "Boosting", HIGH, "mse"),
        ("Bagging underfits: it fits noisy rows less closely", "VSG", "Bagging", HIGH, "train_mse"),
        ("Bagging underfits: it predicts worse", "VSG", "Bagging", HIGH, "mse"),
        ("Bagged methods vary less than one network", BAGGED, "MLP", ALL, "variance"),
        ("Bagged methods vary less than boosting", BAGGED, "Boosting", ALL, "variance"),
    ]:
        noun = {"mse": "MSE", "train_mse": "training MSE", "variance": "variance of MSE"}[measure]
        what = f"{noun}, {'bagged' if a == BAGGED else a} / {b}, Data {data[0]}-{data[-1]}"
        yield Claim(text, what, ratio(a, b, data, measure))
    shift = ratio("DVSG", "VSG", LOW) - ratio("DVSG", "VSG", HIGH)
    yield Claim("DVSG is more sensitive to noise than VSG", "DVSG / VSG, low / high noise", shift)
    cost, saving = ratio("VSG", "Bagging", ALL, "seconds"), ratio("VSG", "OLA", ALL, "seconds")
    yield Claim("VSG costs almost no extra time", "time, VSG / Bagging", cost, ALMOST_FREE, True)
    yield Claim("VSG is faster than OLA", "time, VSG / OLA", saving, timed=True)


def _per_run(runs: Runs, a: str, b: str, measure: str = "mse") -> pd.Series:
    logs = np.log(runs.scores.pivot_table(measure, "run", "method"))
    return logs[a] - logs[b]


def _term_ratio(task: Task, runs: Runs, term: str) -> Floats:
    def log_ratio(kept: Ints) -> float:
        outputs = (runs.members[arm][kept][:, :, task.test] for arm in (ACTIVE, BASE))
        top, bottom = (error_terms(members, task.y[task.test])[term] for members in outputs)
        return np.log(top / bottom)

    return jackknife(log_ratio, len(runs.members[BASE]))


def _log_correlation(task: Task, members: Floats) -> Floats:
    """For each run, the log of the mean correlation between its members' test errors."""
    errors = (task.y - members)[:, :, task.test]
    return np.log([np.corrcoef(run).mean() for run in errors])


def committee_claims(glass_task: Task, glass: Runs, spots: Runs) -> Iterator[Claim]:
    """From runs of both arms on Mackey-Glass and on sunspots."""
    for name, runs in [("sunspots", spots), ("Mackey-Glass", glass)]:
        gain = _per_run(runs, BASE, "Best tree")
        yield Claim(f"A committee beats the best tree: {name}", "MSE, committee / tree", gain)
        gain = _per_run(runs, ACTIVE, BASE)
        yield Claim(f"Active selection lowers the error: {name}", "MSE, active / all", gain)
    for term, noun in [("e_bias", "bias"), ("e_var", "variance"), ("e_cov", "covariance")]:
        what = f"{term}, active / all, Mackey-Glass"
        yield Claim(
            f"Active selection lowers the {noun}", what, _term_ratio(glass_task, glass, term)
        )
    top, bottom = (_log_correlation(glass_task, glass.members[arm]) for arm in (ACTIVE, BASE))
    what = "error correlation, active / all, Mackey-Glass"
    yield Claim("Active selection makes members more diverse", what, top - bottom)

    curves = learning_curves(spots)
    final = curves.groupby(["method", "run"])["fitness"].transform("last")
    settled = curves[curves["fitness"] <= 1.05 * final].groupby(["method", "run"])["generation"]
    when = np.log(settled.min())
    what = "generations to within 5% of the final fitness, active / all, sunspots"
    yield Claim("Active selection converges earlier", what, when[ACTIVE] - when[BASE])
    budget = curves["rows_evaluated"].max() / 10
    early = curves[(curves["rows_evaluated"] <= budget) | (curves["generation"] == 1)]
    reached = np.log(early.groupby(["method", "run"])["fitness"].last())
    what = "fitness after a tenth of the work, active / all, sunspots"
    yield Claim("Active selection gets ahead early", what, reached[ACTIVE] - reached[BASE])
    rows, seconds = (_per_run(spots, ACTIVE, BASE, cost) for cost in ("rows_evaluated", "seconds"))
    yield Claim("Active selection does less work", "rows evaluated, active / all, sunspots", rows)
    yield Claim("Active selection runs faster", "time, active / all, sunspots", seconds, timed=True)


def judge(papers: Mapping[str, list[Claim]]) -> pd.DataFrame:
    """A row per claim, with intervals corrected for the number of claims in all papers."""
    count, records = sum(map(len, papers.values())), []
    for paper, claims in papers.items():
        for claim in claims:
            effect = paired_ratio(claim.log_ratios, count)
            result = {**effect._asdict(), "verdict": effect.verdict(claim.bound)}
            about = {"ratio": claim.ratio, "bound": claim.bound, "timed": claim.timed}
            size = np.size(claim.log_ratios)
            records.append({"paper": paper, "claim": claim.text, **result, **about, "n": size})
    return pd.DataFrame(records)


def mean_by_draw(results: pd.DataFrame) -> pd.DataFrame:
    """The AMSE of each of the paper's methods on each draw."""
    ours = results[results["method"].isin(DVSG_TABLE1["method"])]
    return ours.groupby(["data", "method", "draw"], sort=False)["mse"].mean().reset_index()


def paper_percentiles(results: pd.DataFrame) -> pd.DataFrame:
    """The percentage of our draws whose AMSE is below the published one."""
    both = mean_by_draw(results).merge(DVSG_TABLE1)
    both["below"] = 100.0 * (both["mse"] < both["paper_amse"])
    return both.pivot_table("below", "data", "method", sort=False)
