"""The standard models that ours are measured against."""

import warnings
from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, DotProduct, Matern, WhiteKernel
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from vsgcore.arrays import Floats
from vsgcore.base import ScaledRegressor

GP_MAX_ROWS = 500  # fitting takes rows² × inputs of memory, and rows³ of time


def ridge() -> Pipeline:
    """Ridge regression on standardised inputs, with its penalty chosen by leave-one-out error."""
    return make_pipeline(StandardScaler(), RidgeCV(np.logspace(-4, 3, 22)))


class PriorGPRegressor(ScaledRegressor):
    """A Gaussian process that is hard to beat on few rows: Matérn-5/2 + linear + noise.

    Log-normal priors keep its hyperparameters sensible. It learns from at most 500 random rows.
    """

    scaling = "standard"

    def __init__(self, random_state: Any = None) -> None:
        self.random_state = random_state

    def _check_settings(self) -> None:
        """It has none."""

    def _fit(self, X: Floats, y: Floats, rng: np.random.Generator) -> None:
        d = X.shape[1]
        rows = np.sort(rng.permutation(len(y))[:GP_MAX_ROWS])
        # These values are the priors' medians. Distances between rows grow as √d.
        smooth = ConstantKernel(1.0) * Matern(np.full(d, 2 * d**0.5), nu=2.5)
        linear = ConstantKernel(0.3 / d) * DotProduct(1.0, "fixed")
        noise = WhiteKernel(0.05, (1e-6, 10))
        self.process_ = GaussianProcessRegressor(smooth + linear + noise, optimizer=_most_probable)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            self.process_.fit(X[rows], y[rows])

    def _predict(self, X: Floats) -> Floats:
        return self.process_.predict(X)


def _most_probable(objective: Any, start: Floats, bounds: Floats) -> tuple[Floats, float]:
    """Maximise likelihood × normal priors on the log hyperparameters, centred on their start."""
    # For the smooth part's variance, each length, the linear part's variance, and the noise.
    sd = np.r_[1.5, np.full(len(start) - 3, 1.2), 2.0, 2.0]

    def penalised(theta: Floats) -> tuple[float, Floats]:
        loss, gradient = objective(theta)
        z = (theta - start) / sd
        return loss + z @ z / 2, gradient + z / sd

    best = minimize(penalised, start, jac=True, bounds=bounds, options={"ftol": 1e-6})
    return best.x, best.fun
