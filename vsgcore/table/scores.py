"""From out-of-fold predictions to the result of `compare`: errors, ratios and the verdict."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from vsgcore.arrays import Floats
from vsgcore.scaling import Scale
from vsgcore.studies.effects import Effect, overlapping_ratio

STUDENT = "Taught network"  # the student network's name; only the standard methods include it


@dataclass(repr=False)
class Comparison:
    """What `compare` found.

    Attributes
    ----------
    scores : DataFrame
        A row per method, best first: `rmse`, `r2`, and its MSE over the baseline's or else the
        best method's (`ratio`), with a 95% interval (`low`, `high`). With a baseline, also a
        `verdict`.
    effect : Effect
        The MSE of VSG and DVSG over that of bagging, which lacks only the virtual rows. With your
        own methods, that of the others over the baseline's, or over the first one's.
    skill : Effect
        The MSE of the Bayesian model, or of your own best, over that of guessing the mean.
    predictions : DataFrame
        A row per compared row: the measurement, each method's out-of-fold prediction in the first
        repeat, and the Bayesian model's 90% interval.
    n_folds : int
        The number of folds in each repeat.
    n_repeats : int
        The number of repeats.
    """

    scores: pd.DataFrame
    effect: Effect
    skill: Effect
    predictions: pd.DataFrame
    n_folds: int
    n_repeats: int

    @property
    def verdict(self) -> str:
        """On `effect`: "helps", "hurts" or "cannot tell"."""
        return self.effect.helps()

    @property
    def coverage(self) -> float:
        """The share of measurements inside their out-of-fold 90% interval."""
        rows = self.predictions
        if "high" not in rows:
            raise ValueError("Only the method named Bayesian comes with intervals.")
        return rows["measured"].between(rows["low"], rows["high"]).mean()

    def __repr__(self) -> str:
        subject = "Virtual samples" if STUDENT in self.predictions else "Against the baseline"
        return f"{self.scores.to_string()}\n{subject}: {self.verdict}; MSE ratio {self.effect}"


def score_folds(
    folds: list[pd.DataFrame], y: pd.Series, names: list[str], n_folds: int, baseline: str | None
) -> Comparison:
    """Score the named methods. A fold has a column of predictions for each, indexed as y is."""
    # Errors are in standard deviations of y, so that no square overflows and R² is 1 - MSE.
    y_sd = Scale.to_standard(y.to_numpy()).spread or 1
    losses = _fold_losses(folds, y, names, y_sd)
    n_predictions = sum(len(fold) for fold in folds)
    mse = losses.sum(skipna=False) / n_predictions
    mse = mse.sort_values(kind="stable")
    best = mse.index[0]

    scores = pd.DataFrame({"rmse": mse**0.5 * y_sd, "r2": 1 - mse}).rename_axis("method")
    reference = losses[baseline or best]
    ratios = [overlapping_ratio(losses[name], reference, n_folds) for name in mse.index]
    scores[["ratio", "low", "high"]] = ratios
    if baseline:
        scores["verdict"] = [ratio.helps() for ratio in ratios]

    effect = _effect(losses, baseline or names[0], n_folds)
    model_losses = losses.get("Bayesian", losses[best])
    skill = overlapping_ratio(model_losses, _losses_of_the_mean(folds, y, y_sd), n_folds)

    predictions = pd.concat(folds[:n_folds]).sort_index()
    predictions.insert(0, "measured", y, allow_duplicates=True)
    n_repeats = len(folds) // n_folds
    return Comparison(scores, effect, skill, predictions, n_folds, n_repeats)


def _fold_losses(
    folds: list[pd.DataFrame], y: pd.Series, names: list[str], y_sd: Floats | float
) -> pd.DataFrame:
    """The sum of squared errors, with a row for each fold and a column for each method."""
    losses = []
    for fold in folds:
        errors = fold[names].sub(y[fold.index], axis=0) / y_sd
        losses.append((errors**2).sum(skipna=False))  # a prediction of NaN must not look perfect
    return pd.DataFrame(losses)


def _losses_of_the_mean(folds: list[pd.DataFrame], y: pd.Series, y_sd: Floats | float) -> Floats:
    """Each fold's sum of squared errors, if the mean of its training rows is the prediction."""
    losses = []
    for fold in folds:
        training_mean = y.drop(fold.index).mean()
        errors = (y[fold.index] - training_mean) / y_sd
        losses.append((errors**2).sum())
    return np.array(losses)


def _effect(losses: pd.DataFrame, control: str, n_folds: int) -> Effect:
    """VSG and DVSG over bagging or, with a user's own methods, all the others over `control`."""
    if {STUDENT, "Bagging", "VSG", "DVSG"} <= set(losses.columns):
        control = "Bagging"
        treated = losses[["VSG", "DVSG"]]
    else:
        treated = losses.drop(columns=control)
    return overlapping_ratio(treated.mean(axis=1), losses[control], n_folds)
