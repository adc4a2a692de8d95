"""The papers' empirical claims, each restated as "this paired ratio is below a bound"."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.studies import published
from vsgcore.studies.dvsg import HIGH_NOISE, LOW_NOISE
from vsgcore.studies.effects import paired_ratio
from vsgcore.studies.experiments import ACTIVE, BASE, RANDOM

BAGGED = ["Bagging", "VSG", "DVSG"]
ALMOST_FREE = 1.25  # our reading of "almost no difference in training time"
ALIKE = 3.0  # of "no difference" in variance: the least whole factor that Table 1 itself meets
DEPENDS = "depends on the reading"
MEASURES = {
    "mse": "MSE",
    "dense_mse": "MSE where inputs are dense",
    "sparse_mse": "MSE where inputs are sparse",
    "train_mse": "training MSE",
    "dense_train_mse": "training MSE on dense rows",
    "variance": "variance of MSE",
    "seconds": "time",
    "work": "rows processed",
    "e_bias": "bias",
    "e_var": "variance",
    "e_cov": "covariance",
    "correlation": "correlation of errors",
    "converged": "generations to one level of fitness",
    "early": "fitness after a tenth of the work",
}


class Claim(NamedTuple):
    text: str
    source: str  # the section that makes it; empty for a question of our own
    ratio: str
    log_ratios: pd.Series  # by reading and draw
    bound: float = 1.0
    matched_on: bool = False  # the matched reading was fitted to its baselines, so is no test of it

    @property
    def timed(self) -> bool:
        """Whether it depends on the machine."""
        return self.ratio.startswith("time")


def _logs(
    table: pd.DataFrame, methods: Sequence[str], problems: Sequence[str], measure: str
) -> pd.Series:
    """The mean logarithm in each draw. A covariance that is not positive has none."""
    rows = table[table["method"].isin(methods) & table["problem"].isin(problems)]
    values = rows.set_index(["reading", "draw"]).reindex(columns=[measure])[measure]
    return np.log(values.where(values > 0)).groupby(level=[0, 1]).mean()


def dvsg_claims(table: pd.DataFrame) -> Iterator[Claim]:
    low, high, every = LOW_NOISE, HIGH_NOISE, LOW_NOISE + HIGH_NOISE
    uneven = every[1:]  # Data 1 is evenly spaced

    def logs(method: str, data: list[int], measure: str) -> pd.Series:
        methods = BAGGED if method == "bagged" else [method]
        return _logs(table, methods, [f"Data {k}" for k in data], measure)

    def claim(
        text: str, source: str, a: str, b: str, data: list[int], measure: str = "mse"
    ) -> Claim:
        ratio = f"{MEASURES[measure]}, {a} / {b}, Data {data[0]}-{data[-1]}"
        ratios = logs(a, data, measure) - logs(b, data, measure)
        return Claim(text, source, ratio, ratios, matched_on=a == "bagged")

    variances = pd.concat([logs(method, every, "variance") for method in BAGGED], axis=1)
    # fmt: off
    yield claim("DVSG beats VSG", "§1", "DVSG", "VSG", every)
    yield claim("DVSG underfits less where inputs are dense", "§3",
                "DVSG", "VSG", uneven, "dense_mse")
    yield claim("DVSG overfits less where inputs are sparse", "§3",
                "DVSG", "VSG", uneven, "sparse_mse")
    yield (quiet := claim("DVSG beats VSG at low noise", "§5", "DVSG", "VSG", low))
    yield claim("DVSG beats bagging at low noise", "§5", "DVSG", "Bagging", low)
    yield (noisy := claim("VSG beats DVSG at high noise", "§5", "VSG", "DVSG", high))
    yield claim("Bagging beats DVSG at high noise", "§5", "Bagging", "DVSG", high)
    yield Claim("DVSG is more sensitive to noise than VSG", "§5", "DVSG / VSG, low / high noise",
                quiet.log_ratios + noisy.log_ratios)
    yield claim("DVSG fits dense noisy rows more closely than VSG", "§5",
                "DVSG", "VSG", high, "dense_train_mse")
    yield claim("Bagged methods beat one network overall", "§5", "bagged", "MLP", every)
    yield claim("Bagged methods beat boosting overall", "§5", "bagged", "Boosting", every)
    yield claim("Bagged methods vary less than one network", "§5",
                "bagged", "MLP", every, "variance")
    yield claim("Bagged methods vary less than boosting", "§5",
                "bagged", "Boosting", every, "variance")
    yield Claim("Bagged methods vary alike", "§5", "variance of MSE, largest / least, Data 1-6",
                variances.max(axis=1) - variances.min(axis=1), ALIKE)
    for by, measure in [("work", "work"), ("time", "seconds")]:
        cost = claim(f"VSG costs almost nothing extra, by {by}", "§1",
                     "VSG", "Bagging", every, measure)
        yield cost._replace(bound=ALMOST_FREE)
        yield claim(f"VSG is faster than OLA, by {by}", "§1", "VSG", "OLA", every, measure)
    yield claim("VSG beats bagging", "", "VSG", "Bagging", every)
    yield claim("Boosting fits noisy rows more closely than VSG", "",
                "Boosting", "VSG", high, "train_mse")
    yield claim("Bagging fits noisy rows less closely than VSG", "",
                "VSG", "Bagging", high, "train_mse")
    # fmt: on


def committee_claims(table: pd.DataFrame) -> Iterator[Claim]:
    def claim(
        text: str, source: str, series: str, measure: str = "mse", a: str = ACTIVE, b: str = BASE
    ) -> Claim:
        ratio = f"{MEASURES[measure]}, {a.lower()} / {b.lower()}, {series}"
        ratios = _logs(table, [a], [series], measure) - _logs(table, [b], [series], measure)
        return Claim(text, source, ratio, ratios, matched_on=a == BASE and series == spots)

    spots, glass, it = "Sunspots", "Mackey-Glass", "Active selection"
    calm, peak = (_logs(table, [ACTIVE], [spots], part) for part in ["calm_mse", "peak_mse"])
    # fmt: off
    yield claim(f"{it} lowers the bias", "§3.1", glass, "e_bias")
    yield claim(f"{it} lowers the variance", "§3.1", glass, "e_var")
    yield claim(f"{it} lowers the covariance", "§3.1", glass, "e_cov")
    yield claim(f"{it} makes members more diverse", "§3.1", glass, "correlation")
    yield Claim("Predictions are good except at the peaks", "§3.2",
                "MSE, other years / years at a peak, Sunspots", calm - peak)
    yield claim("A committee beats the best tree: sunspots", "§3.2", spots, a=BASE, b="Best tree")
    yield claim(f"{it} lowers the error: sunspots", "§3.2", spots)
    yield claim(f"{it} converges earlier", "§3.2", spots, "converged")
    yield claim(f"{it} gets ahead early", "§3.2", spots, "early")
    yield claim(f"{it} runs faster, by work", "§3.2", spots, "work")
    yield claim(f"{it} runs faster, by time", "§3.2", spots, "seconds")
    yield claim("A committee beats the best tree: Mackey-Glass", "", glass, a=BASE, b="Best tree")
    yield claim(f"{it} lowers the error: Mackey-Glass", "", glass)
    for problem in ["Large", "Changing"]:
        yield claim(f"{it} beats random subsets: {problem.lower()} data", "", problem, b=RANDOM)
        yield claim(f"{it} beats all rows at equal work: {problem.lower()} data", "", problem)
    # fmt: on


CLAIMS = {"DVSG": dvsg_claims, "committee": committee_claims}


def testable(paper: str, table: pd.DataFrame) -> list[Claim]:
    """The paper's claims on which this table has anything to say."""
    claims = [c._replace(log_ratios=c.log_ratios.dropna()) for c in CLAIMS[paper](table)]
    return [claim for claim in claims if len(claim.log_ratios)]


def judge(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """A row per claim under one reading, with intervals corrected for the number of claims."""
    claims = [(paper, claim) for paper in tables for claim in testable(paper, tables[paper])]
    printed = {
        claim.text: np.exp(claim.log_ratios.item())
        for paper in tables
        for claim in testable(paper, published.as_results(paper).assign(reading=0, draw=0))
        if claim.source
    }
    records = []
    for paper, claim in claims:
        effect = paired_ratio(claim.log_ratios, len(claims))
        low, high = np.exp(claim.log_ratios.quantile([0.05, 0.95]))
        records.append(
            {"paper": paper, "claim": claim.text, "source": claim.source, **effect._asdict()}
            | {"verdict": effect.verdict(claim.bound), "single_low": low, "single_high": high}
            | {"paper_effect": printed.get(claim.text, np.nan), "ratio": claim.ratio}
            | {"bound": claim.bound, "timed": claim.timed, "matched_on": claim.matched_on}
            | {"n": len(claim.log_ratios)}
        )
    return pd.DataFrame(records)


BY_READING = ["effect", "low", "high", "verdict", "single_low", "single_high"]


def both(matched: pd.DataFrame, textbook: pd.DataFrame) -> pd.DataFrame:
    """The two results of `judge` side by side. `overall` is a verdict only if both give it."""
    other = textbook.set_index("claim")[BY_READING].add_suffix("_textbook")
    board = matched.join(other, on="claim")
    agree = board["verdict"] == board["verdict_textbook"]
    return board.assign(overall=board["verdict"].where(agree, DEPENDS))
