"""The model as a formula: the simpler of two students that imitate it, and how well it does."""

from typing import Any, NamedTuple

import numpy as np

from vsgcore.arrays import Floats
from vsgcore.bayes.estimator import BayesianEnsembleRegressor
from vsgcore.scaling import Scale
from vsgcore.table.distillation import Student, student_network

# No benchmark tuned these four.
MIN_ROWS_PER_TERM = 5  # with fewer, a quadratic could match the rows and miss the function
NEGLIGIBLE_ERROR = 0.2  # an imitation this close, as a share of the noise, is as good as any
RANK_TOLERANCE = 1e-3  # smaller relative singular values mark aliased terms, as in a mixture
MAX_INTERVAL_ROWS = 300  # rows at which the teacher's intervals are computed, to save time


class Quadratic(NamedTuple):
    """constant + Σᵢ xᵢ (slopesᵢ + Σⱼ productsᵢⱼ xⱼ), where x is the inputs less `centre`."""

    centre: Floats
    constant: float
    slopes: Floats
    products: Floats  # upper triangular

    def predict(self, X: Floats) -> Floats:
        x = X - self.centre
        return self.constant + np.sum(x * (self.slopes + x @ self.products.T), axis=1)


def fit_quadratic(X: Floats, y: Floats) -> Quadratic:
    """The full quadratic, by least squares on standardised inputs."""
    n_rows, n_inputs = X.shape
    scale = Scale.to_standard(X)
    Z = scale.apply(X)
    i, j = np.triu_indices(n_inputs)
    design = np.c_[np.ones(n_rows), Z, Z[:, i] * Z[:, j]]
    coefficients = np.linalg.lstsq(design, y, rcond=RANK_TOLERANCE)[0]

    # Back to the inputs' own units. A constant input gets coefficients of zero.
    spread = scale.divisor
    slopes = coefficients[1 : n_inputs + 1] / spread
    products = np.zeros((n_inputs, n_inputs))
    products[i, j] = coefficients[n_inputs + 1 :] / spread[i] / spread[j]
    return Quadratic(scale.centre, coefficients[0], slopes, products)


def simplest_student(teacher: BayesianEnsembleRegressor, X: Floats, seed: Any) -> Student:
    """A quadratic if it imitates the teacher as well as a network does, and else the network."""
    network = student_network(teacher, X, seed)
    transfer = network.transfer
    n_rows, n_inputs = transfer.X.shape
    n_terms = (n_inputs + 1) * (n_inputs + 2) // 2
    if n_rows < MIN_ROWS_PER_TERM * n_terms:
        return network

    model = fit_quadratic(transfer.X, teacher.warp_.apply(transfer.y))
    quadratic = Student(model, teacher, transfer)
    good_enough = max(imitation_rmse(network), NEGLIGIBLE_ERROR * teacher.noise_)
    return quadratic if imitation_rmse(quadratic) <= good_enough else network


def imitation_rmse(student: Student) -> float:
    """The root mean square difference between student and teacher, in the target's units."""
    errors = student.predict(student.transfer.X) - student.transfer.y
    return float(np.sqrt(np.mean(errors**2)))


def interval_half_width(student: Student) -> float:
    """One half-width for all the student's 90% intervals, on the teacher's main scale.

    It is the root mean square distance to the farther end of the teacher's own interval.
    """
    stride = 1 + len(student.transfer.X) // MAX_INTERVAL_ROWS
    X = student.transfer.X[::stride]
    ends = student.teacher.warp_.apply(student.teacher.predict_interval(X))
    distances = abs(ends.T - student.model.predict(X)).max(axis=0)
    return float(np.sqrt(np.mean(distances**2)))
