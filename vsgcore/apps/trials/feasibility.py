"""The probability of feasibility: that a run succeeds, and that its results meet every limit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from vsgcore.apps.trials.failure_classifier import FailureClassifier, fit_classifier
from vsgcore.apps.trials.problem import Problem
from vsgcore.apps.trials.surrogate import Surrogate, sample_results
from vsgcore.arrays import Floats
from vsgcore.bayes.estimator import centre

LIKELY = 0.5  # the probability from which the report calls something likely
# None of these was tuned.
N_DRAWS = 2000  # of the copula: a probability is good to about one point
PRIOR_ROWS = 3  # correlations shrink as if so many more rows had shown none
NEARLY_AS_SAFE = 0.95  # this share of the highest probability of success is as good as all of it


@dataclass(frozen=True, eq=False)
class Feasibility:
    problem: Problem
    surrogates: dict[str, Surrogate]
    classifiers: list[FailureClassifier]
    copula: dict[str, Floats]  # for each limited result, joint draws of its error's quantile

    @property
    def can_miss(self) -> bool:
        """Whether a trial can be infeasible: by a limit, by a test, or by failing."""
        return self.problem.has_specification or bool(self.classifiers)

    def success(self, rows: pd.DataFrame) -> Floats:
        """The probability that a run does not fail, and passes every pass-or-fail test."""
        probability = np.ones(len(rows))
        for classifier in self.classifiers:
            probability *= classifier.success_probability(self.problem.space.unit(rows))
        return probability

    def safety(self, rows: pd.DataFrame) -> Floats:
        """`success` as a key to sort by, in which rows nearly as safe as the safest tie."""
        success = self.success(rows)
        return success.clip(max=NEARLY_AS_SAFE * success.max())

    def probability(self, rows: pd.DataFrame) -> Floats:
        """That one trial succeeds, and that its measurements meet every limit."""
        meets_all = np.ones((len(rows), N_DRAWS), bool)
        for name, goal in self.problem.limits.items():
            draws = self.surrogates[name].measurements(rows)
            quantile_of_low = np.mean(draws < goal.low, axis=1, keepdims=True)
            quantile_of_high = np.mean(draws <= goal.high, axis=1, keepdims=True)
            meets_all &= self.copula[name] >= quantile_of_low
            meets_all &= self.copula[name] < quantile_of_high
        return self.success(rows) * meets_all.mean(axis=1)


def _fit_classifiers(problem: Problem, rng: np.random.Generator) -> list[FailureClassifier]:
    """One for failed runs, and one for each test, once there is a failure to learn from."""
    has_outcome = problem.results.notna().any(axis=1) | problem.failed
    outcomes = [pd.Series(~problem.failed, problem.runs.index)[has_outcome]]
    outcomes += [problem.results[name].dropna() == 1 for name in problem.tests]
    classifiers = []
    for succeeded in outcomes:
        if not succeeded.all():
            X = problem.space.unit(problem.runs.loc[succeeded.index])
            classifiers.append(fit_classifier(X, succeeded.to_numpy(), rng))
    return classifiers


def _gaussian_copula(residuals: pd.DataFrame) -> dict[str, Floats]:
    """For each column, uniform draws that are correlated as the residuals are. They are fixed."""
    rows = residuals.dropna()
    shrinkage = len(rows) / (len(rows) + PRIOR_ROWS)
    correlation = shrinkage * rows.corr("spearman").fillna(0).to_numpy()
    np.fill_diagonal(correlation, 1)
    independent = np.random.default_rng(0).normal(size=(len(correlation), N_DRAWS))
    ranks = stats.rankdata(np.linalg.cholesky(correlation) @ independent, axis=1)
    return dict(zip(residuals, (ranks - 0.5) / N_DRAWS, strict=True))


def fit_feasibility(
    problem: Problem, surrogates: dict[str, Surrogate], rng: np.random.Generator
) -> Feasibility:
    samples = sample_results(surrogates, problem.runs)
    residuals = {name: problem.results[name] - centre(samples[name]) for name in problem.limits}
    copula = _gaussian_copula(pd.DataFrame(residuals))
    return Feasibility(problem, surrogates, _fit_classifiers(problem, rng), copula)
