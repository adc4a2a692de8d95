"""The sentences of the reports, each computed from the results, for a reader who does not code."""

import pandas as pd

from vsgcore.studies.effects import HELPS, HURTS
from vsgcore.table.comparison import Comparison
from vsgcore.table.plots import MAX_PANELS
from vsgcore.table.prepare import TableData

_KINDS = {
    "Mean": "always the average: the score to beat",
    "Ridge": "a straight-line fit",
    "Random forest": "an average of decision trees",
    "Gaussian process": "a smooth surface through the points",
    "MLP": "one small neural network",
    "Bagging": "an average of 30 networks",
    "Boosting": "networks that focus on hard rows",
    "VSG": "bagging with virtual samples",
    "DVSG": "the same, adjusted for density",
    "Evolved committee": "formulas found by evolution",
    "Bayesian": "an average of all plausible networks",
    "Taught network": "one network that imitates the Bayesian",
}


def how_compared(data: TableData, result: Comparison) -> str:
    times = "once" if result.n_repeats == 1 else f"{result.n_repeats} times"
    together = f"the same {data.groups}" if data.groups else "identical inputs"
    n = len(result.predictions)
    sample = f" To save time, this used {n:,} of the rows, at random." if n < len(data.y) else ""
    return (
        f"The rows were split into {result.n_folds} parts, {times}, and each method predicted each "
        f"part from the others. Rows with {together} stayed together.{sample} RMSE is the typical "
        "error; R² is 1 for perfect predictions, and 0 or less for useless ones. A method whose "
        "error swings from part to part can rank low without being clearly worse."
    )


def score_table(result: Comparison) -> pd.DataFrame:
    scores = result.scores
    standing = ["clearly worse" if low > 1 else "could be as good" for low in scores["low"]]
    columns = {"what it is": scores.index.map(_KINDS), "RMSE": scores["rmse"], "R²": scores["r2"]}
    return pd.DataFrame({**columns, "against the best": ["best", *standing[1:]]}).reset_index()


def best_method(result: Comparison) -> str:
    scores, best = result.scores, result.scores.index[0]
    if not scores.loc["Mean", "low"] > 1:
        return (
            "No method is clearly better than always guessing the average, so do not rely on the "
            "predictions or the effects. More rows, or other inputs, may change that."
        )
    if best == "Bayesian":
        return "The Bayesian model had the lowest error. The predictions and effects come from it."
    if scores.loc["Bayesian", "low"] > 1:
        return (
            f"{best} had the lowest error, clearly below the Bayesian model's: prefer it for this "
            "data. The predictions and effects here are the Bayesian model's, which has intervals."
        )
    return (
        f"{best} had the lowest error, but its lead over the Bayesian model could be chance. The "
        "predictions and effects come from the Bayesian model, which has intervals."
    )


def _answer(result: Comparison) -> str:
    answers = {HELPS: "They help", HURTS: "They hurt"}
    return answers.get(result.verdict, "We cannot tell")


def virtual_samples(result: Comparison) -> str:
    change, low, high = (f"{ratio - 1:+.0%}" for ratio in result.effect)
    return (
        f"{_answer(result)}. Adding virtual rows to bagging (VSG and DVSG) changed its squared "
        f"error by {change}; with 95% confidence, the true change is between {low} and {high}."
    )


def trust(result: Comparison) -> str:
    warning = " That is too few: take the intervals as too narrow." if result.coverage < 0.8 else ""
    return (
        f"The 90% intervals held {result.coverage:.0%} of the measurements that the model had not "
        f"seen.{warning} This says nothing of rows unlike those in the table."
    )


def effects(data: TableData, curves: pd.DataFrame) -> str:
    names = curves["input"].unique()
    more = ""
    if len(names) > MAX_PANELS:
        more = f" These are the strongest {MAX_PANELS}; effects.csv has all."
    return (
        f"Each panel varies one input, leaves the others as measured, and shows the average "
        f"predicted {data.target} with a 90% band. The largest effect is that of {names[0]}.{more} "
        "Ticks mark measured values. These are patterns in the table, not proof of cause."
    )


def new_rows(predicted: pd.DataFrame) -> str:
    flagged = (predicted.iloc[:, -1] != "").sum()
    return (
        f"Rows predicted: {len(predicted):,}, all in predictions.csv. Rows with a caution: "
        f"{flagged:,}; trust those less than their intervals suggest."
    )


def formula(result: Comparison, n_virtual: int) -> str:
    rmse = result.scores["rmse"]
    return (
        f"formula.xlsx holds one small network as a live formula: type inputs, and it predicts. "
        f"Its typical error is {rmse['Taught network']:.3g}, against {rmse['Bayesian']:.3g} for "
        f"the Bayesian model. It saw your rows and {n_virtual:,} virtual ones, which are in "
        "virtual_rows.csv and begin as below. They are the model's guesses, not measurements."
    )


def summary(data: TableData, result: Comparison) -> list[str]:
    rmse, r2 = result.scores.loc["Bayesian", ["rmse", "r2"]]
    return [
        best_method(result),
        f"The Bayesian model's typical error in {data.target} is {rmse:.3g} (R² = {r2:.2f}), "
        f"against {result.scores.loc['Mean', 'rmse']:.3g} for guessing the average.",
        trust(result),
        f"Do virtual samples help? {virtual_samples(result)}",
    ]
