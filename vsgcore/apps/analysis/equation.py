"""A design's fitted polynomial, in the user's own units, and how well it fits."""

from collections import Counter, defaultdict
from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import special

from vsgcore.apps.analysis.anova import Anova
from vsgcore.apps.analysis.effects import COVERAGE
from vsgcore.apps.analysis.terms import NUISANCES, Design, Factor, Term
from vsgcore.apps.table_data import TableData
from vsgcore.arrays import Floats

# A coefficient for each product of columns of X. So {(): 3, (0, 1): 2} is 3 + 2·x₀·x₁.
Polynomial = dict[tuple[int, ...], float]

MIN_DIGITS = 4
ROUNDING = 0.001  # of the target's standard deviation: how far the text's digits may move a value
NEGLIGIBLE = 1e-10  # of the same: a smaller term is zero but for rounding


class Equation(NamedTuple):
    polynomial: Polynomial
    half_width: float  # of the interval for one new run

    def predict(self, X: Floats) -> Floats:
        return evaluate(self.polynomial, X)


def evaluate(polynomial: Polynomial, X: Floats) -> Floats:
    values = np.zeros(len(X))
    for features, coefficient in polynomial.items():
        values += coefficient * X[:, list(features)].prod(axis=1)
    return values


def equation_of(anova: Anova) -> Equation:
    """In an average block, and halfway through any drift."""
    design = anova.design
    polynomial: Polynomial = defaultdict(float, {(): design.y.mean()})
    for part in anova.parts:
        fit = part.fit()
        for term in _of_inputs(part.model):
            coefficients = design.y.std() * fit.coefficients[fit.places(term)]
            for coefficient, column in zip(coefficients, _expanded(design, term), strict=True):
                for features, weight in column.items():
                    polynomial[features] += coefficient * weight
                # The columns were fitted with their means taken out.
                polynomial[()] -= coefficient * evaluate(column, design.X).mean()

    for mixture in design.data.mixtures[:1]:  # Scheffé's form: the sum stands in for the constant
        share = polynomial.pop(()) / mixture.total
        for name in mixture.names:
            polynomial[tuple(design.factors[name].features)] += share

    kept = {}
    for features in sorted(polynomial, key=lambda features: (len(features), features)):
        largest = abs(evaluate({features: polynomial[features]}, design.X)).max()
        if largest > NEGLIGIBLE * design.y.std():
            kept[features] = polynomial[features]
    return Equation(kept, _prediction_half_width(anova, kept))


def _of_inputs(model: list[Term]) -> list[Term]:
    return [term for term in model if term.kind not in NUISANCES]


def _expanded(design: Design, term: Term) -> list[Polynomial]:
    """Each of `design.columns(term)`, multiplied out."""
    columns = []
    for powers in design.products(term):
        coded = [_coded(design.factors[name]) for name in Counter(powers).elements()]
        columns += [reduce(_multiply, each) for each in product(*coded)]
    return columns


def _coded(factor: Factor) -> list[Polynomial]:
    columns = []
    for weights in factor.coding.T:
        column: Polynomial = {(): -factor.centre @ weights}
        column |= {(j,): w for j, w in zip(factor.features, weights, strict=True) if w}
        columns.append(column)
    return columns


def _multiply(first: Polynomial, second: Polynomial) -> Polynomial:
    result: Polynomial = defaultdict(float)
    for (these, a), (those, b) in product(first.items(), second.items()):
        result[tuple(sorted(these + those))] += a * b
    return result


def _prediction_half_width(anova: Anova, polynomial: Polynomial) -> float:
    """At a setting of average leverage. The noise includes that of blocks, as the next is new."""
    design = anova.design
    ranks = [part.stratum.basis(_of_inputs(part.model)).shape[1] - 1 for part in anova.parts]
    n_coefficients = 1 + sum(ranks)
    residual_df: float = len(design.y) - n_coefficients
    residuals = design.y - evaluate(polynomial, design.X)
    variance = residuals @ residuals / max(residual_df, 1)
    for part in anova.parts:
        if part.variance is not None:  # Lenth's estimate, where there are too few residuals
            residual_df = part.fit().residual_df
            variance = max(variance, design.y.var() * part.variance)
    leverage = n_coefficients / len(design.y)
    return special.stdtrit(residual_df, (1 + COVERAGE) / 2) * np.sqrt(variance * (1 + leverage))


def name_of(data: TableData, features: tuple[int, ...]) -> str:
    """As "a²·[resin = X]". The bracket is 1 if the category has that level, or else 0."""
    names = []
    for j in dict.fromkeys(features):
        name, level = data.features[j]
        power = "²" if features.count(j) == 2 else ""
        names.append(f"{name}{power}" if level is None else f"[{name} = {level}]")
    return "·".join(names)


def as_text(design: Design, equation: Equation) -> str:
    """As "y = 3 + 2·a - 0.5·a·b". Terms can largely cancel, so it has the digits that it needs."""
    exact = equation.predict(design.X)
    for digits in range(MIN_DIGITS, 16):
        rounded = {k: float(f"{value:.{digits}g}") for k, value in equation.polynomial.items()}
        if abs(evaluate(rounded, design.X) - exact).max() <= ROUNDING * design.y.std():
            break

    text = ""
    for features, value in rounded.items():
        text += " - " if value < 0 else " + "
        text += f"{abs(value):.15g}·{name_of(design.data, features)}".removesuffix("·")
    return f"{design.data.target} ={text or ' + 0'}".replace("= + ", "= ").replace("= - ", "= -")
