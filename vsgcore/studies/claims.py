"""The papers' empirical claims, each restated as "this paired ratio is below a bound"."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.studies.dvsg import HIGH_NOISE as HIGH
from vsgcore.studies.dvsg import LOW_NOISE as LOW
from vsgcore.studies.effects import log_of_mean, paired_ratio
from vsgcore.studies.experiments import ACTIVE, BASE, RANDOM

ALL = LOW + HIGH
BAGGED = ["Bagging", "VSG", "DVSG"]
ALMOST_FREE = 1.25  # our reading of "almost no difference in training time"
MEASURES = {
    "mse": "MSE",
    "train_mse": "training MSE",
    "variance": "variance of MSE",
    "seconds": "time",
}


class Claim(NamedTuple):
    text: str
    source: str  # the section that makes it; empty for a question of our own
    ratio: str
    log_ratios: pd.Series  # by reading, and by independent draw or run
    bound: float = 1.0

    @property
    def timed(self) -> bool:
        """Whether it depends on the machine."""
        return self.ratio.startswith("time")


def dvsg_claims(table: pd.DataFrame) -> Iterator[Claim]:
    """From a table like that of `experiments.networks`."""

    def logs(methods: Sequence[str], data: list[int], measure: str) -> pd.Series:
        rows = table[table["method"].isin(methods) & table["data"].isin(data)]
        return np.log(rows.set_index(["reading", "draw"])[measure]).groupby(level=[0, 1]).mean()

    def claim(
        text: str, source: str, a: str, b: str, data: list[int], measure: str = "mse"
    ) -> Claim:
        ratios = logs(BAGGED if a == "bagged" else [a], data, measure) - logs([b], data, measure)
        return Claim(
            text, source, f"{MEASURES[measure]}, {a} / {b}, Data {data[0]}-{data[-1]}", ratios
        )

    # fmt: off
    yield claim("DVSG beats VSG", "§1", "DVSG", "VSG", ALL)
    yield (low := claim("DVSG beats VSG at low noise", "§5", "DVSG", "VSG", LOW))
    yield claim("DVSG beats bagging at low noise", "§5", "DVSG", "Bagging", LOW)
    yield (high := claim("VSG beats DVSG at high noise", "§5", "VSG", "DVSG", HIGH))
    yield claim("Bagging beats DVSG at high noise", "§5", "Bagging", "DVSG", HIGH)
    yield Claim("DVSG is more sensitive to noise than VSG", "§5", "DVSG / VSG, low / high noise",
                low.log_ratios + high.log_ratios)
    yield claim("DVSG fits noisy rows more closely than VSG", "§5",
                "DVSG", "VSG", HIGH, "train_mse")
    yield claim("Bagged methods beat one network at low noise", "§5", "bagged", "MLP", LOW)
    yield claim("Bagged methods beat one network at high noise", "§5", "bagged", "MLP", HIGH)
    yield claim("Bagged methods beat boosting at low noise", "§5", "bagged", "Boosting", LOW)
    yield claim("Boosting overfits: it fits noisy rows more closely", "§5",
                "Boosting", "VSG", HIGH, "train_mse")
    yield claim("Boosting overfits: it predicts worse", "§5", "VSG", "Boosting", HIGH)
    yield claim("Bagging underfits: it fits noisy rows less closely", "§5",
                "VSG", "Bagging", HIGH, "train_mse")
    yield claim("Bagged methods vary less than one network", "§5", "bagged", "MLP", ALL, "variance")
    yield claim("Bagged methods vary less than boosting", "§5",
                "bagged", "Boosting", ALL, "variance")
    cost = claim("VSG costs almost no extra time", "§1", "VSG", "Bagging", ALL, "seconds")
    yield cost._replace(bound=ALMOST_FREE)
    yield claim("VSG is faster than OLA", "§1", "VSG", "OLA", ALL, "seconds")
    yield claim("VSG beats bagging", "", "VSG", "Bagging", ALL)
    # fmt: on


def committee_claims(table: pd.DataFrame) -> Iterator[Claim]:
    """From a table like those of `experiments.committees` and `experiments.outlook`."""

    def logs(series: str, method: str, measure: str) -> pd.Series:
        rows = table[(table["series"] == series) & (table["method"] == method)]
        values = rows.set_index(["reading", "run"])[measure]
        if measure in ("e_bias", "e_var", "e_cov", "gem_bias", "correlation"):  # can be negative
            return log_of_mean(values, "reading")
        return np.log(values)

    def claim(
        text: str, source: str, series: str, measure: str, what: str, a: str = ACTIVE, b: str = BASE
    ) -> Claim:
        ratios = logs(series, a, measure) - logs(series, b, measure)
        return Claim(text, source, f"{what}, {a.lower()} / {b.lower()}, {series}", ratios)

    spots, glass, it = "sunspots", "Mackey-Glass", "Active selection"
    # fmt: off
    yield claim(f"{it} lowers the bias: equal weights", "§3.1", glass, "e_bias", "bias")
    yield claim(f"{it} lowers the bias: real output", "§3.1", glass, "gem_bias", "bias")
    yield claim(f"{it} lowers the variance", "§3.1", glass, "e_var", "variance")
    yield claim(f"{it} lowers the covariance", "§3.1", glass, "e_cov", "covariance")
    yield claim(f"{it} makes members more diverse", "§3.1", glass, "correlation",
                "correlation of errors")
    yield claim("A committee beats the best tree: sunspots", "§3.2", spots, "mse", "MSE",
                BASE, "Best tree")
    yield claim(f"{it} lowers the error: sunspots", "§3.2", spots, "mse", "MSE")
    yield claim(f"{it} converges earlier", "§3.2", spots, "converged",
                "generations to one level of fitness")
    yield claim(f"{it} gets ahead early", "§3.2", spots, "early",
                "fitness after a tenth of the work")
    yield claim(f"{it} runs faster", "§3.2", spots, "seconds", "time")
    yield claim(f"{it} helps on very large data", "§4", "large", "mse", "MSE", b=RANDOM)
    yield claim(f"{it} helps in a changing environment", "§4", "changing", "mse", "MSE", b=RANDOM)
    yield claim("A committee beats the best tree: Mackey-Glass", "", glass, "mse", "MSE",
                BASE, "Best tree")
    yield claim(f"{it} lowers the error: Mackey-Glass", "", glass, "mse", "MSE")
    # fmt: on


CLAIMS = {"DVSG": dvsg_claims, "committee": committee_claims}


def testable(paper: str, table: pd.DataFrame) -> list[Claim]:
    """The paper's claims on which this table has anything to say."""
    claims = [c._replace(log_ratios=c.log_ratios.dropna()) for c in CLAIMS[paper](table)]
    return [claim for claim in claims if len(claim.log_ratios)]


def judge(tables: dict[str, pd.DataFrame], published: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """A row per claim, with intervals corrected for the number of claims in all papers."""
    claims = [(paper, claim) for paper in tables for claim in testable(paper, tables[paper])]
    printed = {c.text: c.log_ratios.item() for p in tables for c in testable(p, published[p])}
    records = []
    for paper, claim in claims:
        effect = paired_ratio(claim.log_ratios, len(claims))
        theirs = np.exp(printed.get(claim.text, np.nan)) if claim.source else np.nan
        records.append(
            {"paper": paper, "claim": claim.text, "source": claim.source, **effect._asdict()}
            | {"verdict": effect.verdict(claim.bound), "paper_effect": theirs, "ratio": claim.ratio}
            | {"bound": claim.bound, "timed": claim.timed, "n": len(claim.log_ratios)}
        )
    return pd.DataFrame(records)
