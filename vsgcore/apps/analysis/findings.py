"""The report's sentences on the data and on the predictions, for a reader who does not code."""

from typing import Any

import numpy as np
import pandas as pd

from vsgcore.apps.analysis.students import Quadratic, imitation_rmse
from vsgcore.apps.table_data import TableData
from vsgcore.studies.effects import HELPS, HURTS
from vsgcore.table.distillation import Student
from vsgcore.table.scores import Comparison
from vsgcore.wording import format_count, format_exact, format_number, format_rows, join_with_and

# Conventions of wording.
MIN_COVERAGE = 0.8  # below this, the 90% intervals are called too narrow
MAIN_SCALE = 0.7  # the weight at which a curved scale is worth a mention
_KINDS = {
    "Mean": "always the average: the score to beat",
    "Ridge": "a straight-line fit",
    "Quadratic": "least squares with squares and products",
    "Random forest": "an average of decision trees",
    "Gaussian process": "a smooth surface through the points",
    "MLP": "one small neural network",
    "Bagging": "an average of many networks",
    "Boosting": "networks that focus on hard rows",
    "VSG": "bagging with virtual samples",
    "DVSG": "the same, adjusted for density",
    "Evolved committee": "formulas found by evolution",
    "Bayesian": "an ensemble of networks and smooth surfaces",
    "Taught network": "one network that imitates the Bayesian",
}


def assumptions(data: TableData, model: Any) -> list[str]:
    """What the model took the data to be."""
    low, high = model.bounds_
    sides = {"below": low, "above": high}
    ends = [f"{side} {format_exact(end)}" for side, end in sides.items() if np.isfinite(end)]
    lines = [f"Rows used: {len(data.y):,}."]
    if len(empty := data.all_rows.index.difference(data.table.index)):
        lines.append(f"Not learned from, having no {data.target}: {format_rows(empty)}.")
    if ends:
        how = ". If that is wrong, set --bounds" if model.bounds == "auto" else ", as asked"
        lines.append(f"{data.target} is taken never to be {' or '.join(ends)}{how}.")
    if model.warp_.power != 1 and model.scales_[model.warp_.name] > MAIN_SCALE:
        end = "upper bound" if model.warp_.reach < 0 else "lower bound"
        lines.append(f"{data.target} scatters less near its {end}, and so do the intervals.")
    for names, total in data.mixtures:
        lines.append(
            f"{join_with_and(names)} always sum to {format_exact(total)}, and the effects "
            "keep that sum."
        )
    return lines


def how_compared(data: TableData, result: Comparison, by_run: bool) -> str:
    n_compared = len(result.predictions)
    if result.n_folds == n_compared:
        text = "Each row was predicted from all the others."
    else:
        text = f"The rows were split into {result.n_folds} parts, each predicted from the others."
        if not by_run:
            alike = data.groups or "or nearly the same inputs"
            text += f" Rows with the same {alike} stayed together."
    if n_compared < len(data.y):
        text += f" To save time, this used {n_compared:,} of the rows, at random."
    return f"{text} R² is 1 for perfect predictions, and 0 or less for useless ones."


def accuracy(data: TableData, result: Comparison, matter: bool) -> str:
    rmse, r2 = result.scores.loc["Bayesian", ["rmse", "r2"]]
    text = (
        f"On rows that it has not seen, the model's typical error in {data.target} is "
        f"{format_number(rmse)} (R² = {r2:.2f}), against "
        f"{format_number(result.scores.loc['Mean', 'rmse'])} for guessing the average."
    )
    if result.skill.helps() == HELPS:
        return text
    if matter:
        return (
            f"{text} That test is too hard, or too small, to show a significant gain: leaving out "
            "a setting can mean predicting beyond all the others. Confirm a new setting by a trial."
        )
    return f"{text} That is no significant gain."


def trust(result: Comparison, matter: bool) -> str:
    """How the intervals did."""
    text = f"The 90% intervals held {result.coverage:.0%} of the measurements that it had not seen."
    if _is_too_narrow(result, matter):
        return f"{text} That is too few: take them as too narrow."
    return text


def coverage_warning(result: Comparison, matter: bool) -> list[str]:
    """The same sentence for the summary, only if it is a warning."""
    return [trust(result, matter)] if _is_too_narrow(result, matter) else []


def _is_too_narrow(result: Comparison, matter: bool) -> bool:
    """A test that `accuracy` calls too hard is no ground for advice."""
    is_too_hard = matter and result.skill.helps() != HELPS
    return result.coverage < MIN_COVERAGE and not is_too_hard


def with_outliers(result: Comparison, outliers: pd.DataFrame) -> list[str]:
    """The scores if the outliers are real: each is then a miss."""
    if outliers.empty:
        return []
    rows = result.predictions
    measured = np.r_[rows["measured"], outliers["measured"]]
    predicted = np.r_[rows["Bayesian"], outliers["predicted"]]
    mse = np.mean((measured - predicted) ** 2)
    coverage = result.coverage * len(rows) / len(measured)
    return [
        f"Those scores leave out {format_rows(outliers.index)}. With every row, the typical error "
        f"is {format_number(mse**0.5)} (R² = {1 - mse / measured.var():.2f}), and the intervals "
        f"held {coverage:.0%}."
    ]


def new_rows(predicted: pd.DataFrame) -> str:
    flagged = (predicted.iloc[:, -1] != "").sum()
    text = f"Predicted: {format_count(len(predicted), 'row')}"
    if flagged:
        return f"{text}, {flagged:,} with a caution. Trust those less than their intervals suggest."
    return f"{text}, none with a caution."


def formula(student: Student) -> str:
    rmse = imitation_rmse(student)
    what = "a quadratic" if isinstance(student.model, Quadratic) else "one small network"
    return (
        f"The model is hundreds of functions. With {len(student.transfer.parents):,} virtual rows "
        f"it taught {what}, which fits in a spreadsheet, and typically differs from the model by "
        f"{format_number(rmse, rmse)}."
    )


def score_table(result: Comparison) -> pd.DataFrame:
    scores = result.scores
    standing = ["clearly worse" if low > 1 else "could be as good" for low in scores["low"]]
    columns = {"method": [f"{name}: {_KINDS[name]}" for name in scores.index]}
    columns |= {"typical error": list(scores["rmse"]), "R²": [f"{r2:.2f}" for r2 in scores["r2"]]}
    return pd.DataFrame({**columns, "against the best": ["best", *standing[1:]]})


def best_method(result: Comparison) -> str:
    scores = result.scores
    best = scores.index[0]
    if best == "Bayesian":
        return "The Bayesian model, which this report uses, had the lowest error."
    lead = "is more than chance" if scores.loc["Bayesian", "low"] > 1 else "could be chance"
    return (
        f"{best} had the lowest error. Its lead over the Bayesian model, which this report uses, "
        f"{lead}."
    )


def virtual_samples(result: Comparison) -> str:
    answer = {HELPS: "They help", HURTS: "They hurt"}.get(result.verdict, "We cannot tell")
    change, low, high = (f"{ratio - 1:+.0%}" for ratio in result.effect)
    return (
        f"{answer}. Adding virtual rows to bagging (VSG and DVSG) changed its squared "
        f"error by {change}; with 95% confidence, the true change is between {low} and {high}."
    )


def leak(r2: dict[str, float]) -> str:
    return (
        "We make virtual rows only after the test rows are set aside. On pure noise, where an "
        f"honest R² is 0 or less, that gives {r2['inside each fold']:.2f}. Making them first gives "
        f"a false {r2['before splitting']:.2f}, as near copies of the test rows end up in training."
    )
