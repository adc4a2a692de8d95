"""Whether our version of each figure shows what the paper's text says of its own.

A figure is one run or a few, so this is no test of a claim. `vsgcore.audit` has those.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.arrays import Floats
from vsgcore.studies.committee import ACTIVE, ALL_DATA, Runs, Task
from vsgcore.studies.committee_dynamics import (
    errors_at_peaks,
    fitness_early,
    generations_to_converge,
)
from vsgcore.studies.effects import ratio_text
from vsgcore.wording import join_with_and


class Check(NamedTuple):
    figure: str
    statement: str  # the paper's
    is_shown: bool  # by our figure
    evidence: str


def describe(checks: Sequence[Check]) -> str:
    """Markdown: a line for each of the paper's statements."""
    lines = [f"**Does our {checks[0].figure} show what the paper describes?**\n"]
    for check in checks:
        answer = "Yes" if check.is_shown else "No"
        lines.append(f"- *{check.statement}.* **{answer}**: {check.evidence}.")
    return "\n".join(lines)


def figure9(runs: pd.DataFrame) -> list[Check]:
    """For the first of the DVSG paper's runs on Data 5.

    Beside VSG, a method overfits if it is closer to the rows and further from the curve. It
    underfits if it is further from both.
    """
    errors = runs[runs["data"] == 5].pivot_table(["mse", "train_mse"], "seed", "method")
    test = errors["mse"].div(errors["mse"]["VSG"], axis=0)
    train = errors["train_mse"].div(errors["train_mse"]["VSG"], axis=0)

    def check(statement: str, holds: pd.Series, first_run: str) -> Check:
        usual = f"the statement holds in {holds.sum()} of our {len(holds)} runs"
        return Check("Figure 9", statement, bool(holds.iloc[0]), f"{first_run}; {usual}")

    def beside_vsg(method: str) -> str:
        on_rows = ratio_text(train[method].iloc[0])
        on_curve = ratio_text(test[method].iloc[0])
        return f"it has {on_rows} times VSG's error on the rows, and {on_curve} times on the curve"

    overfits = (train["Boosting"] < 1) & (test["Boosting"] > 1)
    underfits = (train["Bagging"] > 1) & (test["Bagging"] > 1)
    virtual_leads = test[["VSG", "DVSG"]].max(axis=1) < test[["Bagging", "Boosting"]].min(axis=1)
    order = test[["Bagging", "Boosting", "VSG", "DVSG"]].iloc[0].sort_values().index
    return [
        check("Boosting overfits", overfits, beside_vsg("Boosting")),
        check("Bagging underfits", underfits, beside_vsg("Bagging")),
        check("VSG and DVSG fit best", virtual_leads, f"the order is {join_with_and(order)}"),
    ]


def figure6(task: Task, runs: Runs) -> list[Check]:
    """For the first run with active selection on sunspots."""
    ratios = []
    for prediction in runs.predictions(ACTIVE):
        at_peaks, elsewhere = errors_at_peaks(task, prediction[np.newaxis])
        ratios.append(at_peaks / elsewhere)
    evidence = (
        f"the test MSE near the peaks is {ratio_text(ratios[0])} times that in the other years; "
        f"the statement holds in {sum(ratio > 1 for ratio in ratios)} of our {len(ratios)} runs"
    )
    return [Check("Figure 6", "The errors are largest at the peaks", ratios[0] > 1, evidence)]


def figure7(curves: pd.DataFrame) -> list[Check]:
    """For the median learning curves."""
    needed = generations_to_converge(_medians(curves, "fitness"))
    evidence = (
        f"it comes within 5% of the worse arm's final fitness in generation {needed[ACTIVE]}, "
        f"and the committee on all data in generation {needed[ALL_DATA]}"
    )
    is_earlier = needed[ACTIVE] < needed[ALL_DATA]
    return [Check("Figure 7", "Active selection converges early", is_earlier, evidence)]


def figure8(curves: pd.DataFrame, cost: str) -> list[Check]:
    """For the median learning curves, with "seconds" or "rows_evaluated" as the cost."""
    early = fitness_early(_medians(curves, "fitness"), _medians(curves, cost))
    ratio = early[ACTIVE] / early[ALL_DATA]
    statement = f"Active selection gets ahead early, by {cost.replace('_', ' ')}"
    evidence = (
        f"after a tenth of the cost of the run on all data, it has {ratio_text(ratio)} times that "
        "run's training MSE"
    )
    return [Check("Figure 8", statement, ratio < 1, evidence)]


def _medians(curves: pd.DataFrame, column: str) -> dict[str, Floats]:
    """For the paper's two arms, this column's median over the runs, by generation."""
    medians = curves.pivot_table(column, "generation", "method", aggfunc="median")
    return {name: medians[name].to_numpy() for name in [ALL_DATA, ACTIVE]}
