"""The published tables in the form of one of our draws, and our range for each of their numbers."""

from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.arrays import Floats
from vsgcore.studies import published
from vsgcore.studies.committee import ACTIVE, ALL_DATA, BEST_TREE, MACKEY_GLASS, SUNSPOTS

BASELINES = ["MLP", "Bagging", "Boosting", BEST_TREE, ALL_DATA]
CONTRADICTORY = ["e_var", "e_cov"]  # as printed they cannot both be right, so neither is matched
CENTRAL_90 = [0.05, 0.95]


class Table(NamedTuple):
    """A published table: a number for each problem, method and measure."""

    paper: str
    name: str
    problems: list[str]
    methods: list[str]
    measures: dict[str, str]  # our name for each, and the paper's
    has_unknown_unit: bool = False

    def numbers(self, draws: pd.DataFrame) -> Floats:
        """Its numbers in each draw, of shape (draws, problems, methods, measures)."""
        draws = draws[draws["problem"].isin(self.problems)]
        wide = draws.set_index(["draw", "problem", "method"])[list(self.measures)]
        rows = list(product(draws["draw"].unique(), self.problems, self.methods))
        shape = (-1, len(self.problems), len(self.methods), len(self.measures))
        return wide.loc[rows].to_numpy().reshape(shape)

    def printed(self) -> Floats:
        """The paper's own, of shape (problems, methods, measures)."""
        return self.numbers(as_draw(self.paper))[0]


DVSG_TABLE1 = Table(
    paper="DVSG",
    name="Table 1",
    problems=[f"Data {number}" for number in range(1, 7)],
    methods=published.DVSG_METHODS,
    measures={"mse": "AMSE", "variance": "VMSE"},
)
COMMITTEE_TABLE1 = Table(
    paper="committee",
    name="Table 1",
    problems=[MACKEY_GLASS],
    methods=[ALL_DATA, ACTIVE],
    measures={"e_bias": "bias", "e_var": "variance", "e_cov": "covariance"},
)
COMMITTEE_TABLE2 = Table(
    paper="committee",
    name="Table 2",
    problems=[SUNSPOTS],
    methods=[BEST_TREE, ALL_DATA, ACTIVE],
    measures={"mse": "mean", "sd": "SD", "min": "min", "max": "max"},
    has_unknown_unit=True,
)
TABLES = [DVSG_TABLE1, COMMITTEE_TABLE2, COMMITTEE_TABLE1]


def as_draw(paper: str) -> pd.DataFrame:
    """The paper's numbers as one of our draws: a row for each problem and method."""
    if paper == "DVSG":
        table = published.DVSG_TABLE1.rename(
            columns={"paper_amse": "mse", "paper_vmse": "variance"}
        )
        table["problem"] = "Data " + table.pop("data").astype(str)
    else:
        sunspots = published.COMMITTEE_TABLE2.rename(columns={"paper_mean": "mse"})
        mackey_glass = published.COMMITTEE_TABLE1.assign(problem=MACKEY_GLASS)
        table = pd.concat([sunspots.assign(problem=SUNSPOTS), mackey_glass])
    return table.rename(columns=lambda name: name.removeprefix("paper_")).assign(draw=0)


def ranges(table: Table, draws: pd.DataFrame) -> pd.DataFrame:
    """Each published number, beside the median and the central 90% of our single experiments."""
    ours = table.numbers(draws)
    low, high = np.quantile(ours, CENTRAL_90, axis=0)
    names = []
    is_matched = []
    for problem, method, measure in product(table.problems, table.methods, table.measures):
        names.append(f"{problem}: {method}, {table.measures[measure]}")
        is_matched.append(method in BASELINES and measure not in CONTRADICTORY)
    return pd.DataFrame(
        {
            "paper": table.paper,
            "name": names,
            "published": table.printed().ravel(),
            "low": low.ravel(),
            "median": np.median(ours, axis=0).ravel(),
            "high": high.ravel(),
            "matched_on": is_matched,
        }
    )


def count_inside(ours: Floats, printed: Floats) -> int:
    """How many printed numbers lie within the central 90% of our draws."""
    low, high = np.quantile(ours, CENTRAL_90, axis=0)
    return int(np.sum((low <= printed) & (printed <= high)))


def within_range(numbers: pd.DataFrame) -> pd.Series:
    """Which rows of `ranges` hold the published value."""
    return numbers["published"].between(numbers["low"], numbers["high"])
