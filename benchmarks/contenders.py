"""The peers, each set up as a careful user would."""

import numpy as np
from scipy.optimize import least_squares
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import BaggingRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from vsgcore.networks.network import nguyen_widrow


def standardised(model):
    pipeline = make_pipeline(StandardScaler(), model)
    return TransformedTargetRegressor(pipeline, transformer=StandardScaler())


class ScipyBagging:
    """30 calls of MINPACK's Levenberg-Marquardt with an analytic Jacobian, from our start."""

    def __init__(self, n_hidden, seed):
        self.n_hidden, self.seed = n_hidden, seed

    @staticmethod
    def residuals(w, X1, y):
        units = w[:-1].reshape(-1, X1.shape[1] + 1)
        return np.tanh(X1 @ units[:, :-1].T) @ units[:, -1] + w[-1] - y

    @staticmethod
    def jacobian(w, X1, y):
        units = w[:-1].reshape(-1, X1.shape[1] + 1)
        hidden = np.tanh(X1 @ units[:, :-1].T)
        back = ((1 - hidden**2) * units[:, -1])[:, :, None] * X1[:, None]
        return np.hstack([np.dstack([back, hidden]).reshape(len(y), -1), X1[:, -1:]])

    def fit(self, X, y):
        rng, X1 = np.random.default_rng(self.seed), np.c_[X, np.ones(len(X))]
        sets = rng.integers(len(y), size=(30, len(y)))
        starts = nguyen_widrow(30, X.shape[1], self.n_hidden, rng)
        options = {"jac": self.jacobian, "method": "lm", "max_nfev": 15, "x_scale": 1.0}
        self.weights = [
            least_squares(self.residuals, w, args=(X1[rows], y[rows]), **options).x
            for w, rows in zip(starts, sets, strict=True)
        ]
        return self

    def predict(self, X):
        X1 = np.c_[X, np.ones(len(X))]
        return np.mean([self.residuals(w, X1, 0) for w in self.weights], axis=0)


def bagged_mlps(n_hidden, seed):
    network = MLPRegressor(hidden_layer_sizes=(n_hidden,), activation="tanh", solver="lbfgs")
    return standardised(BaggingRegressor(network, 30, random_state=seed))


def reference_gp(n_inputs, seed):
    kernel = ConstantKernel() * RBF(np.ones(n_inputs), (1e-2, 1e3)) + WhiteKernel(0.1, (1e-6, 10))
    options = {"normalize_y": True, "n_restarts_optimizer": 1, "random_state": seed}
    return make_pipeline(StandardScaler(), GaussianProcessRegressor(kernel, **options))


def operon(population, evaluations, local_steps, seed):
    """Polynomial symbols did best overall of four sets tried; on sunspots all were close."""
    from pyoperon.sklearn import SymbolicRegressor

    model = SymbolicRegressor(
        allowed_symbols="add,sub,mul,constant,variable",
        population_size=population,
        pool_size=population,
        max_evaluations=evaluations,
        optimizer_iterations=local_steps,
        n_threads=1,
        random_state=seed,
    )
    return standardised(model)


def gplearn(seed):
    from gplearn.genetic import SymbolicRegressor

    return SymbolicRegressor(
        metric="mse", parsimony_coefficient=1e-5, generations=15, random_state=seed
    )
