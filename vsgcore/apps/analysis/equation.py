"""A design's fitted polynomial, in the user's own units."""

import numpy as np
from scipy import special

from vsgcore.apps.analysis.anova import Anova, model_matrix
from vsgcore.apps.analysis.effects import COVERAGE
from vsgcore.apps.analysis.students import Quadratic
from vsgcore.apps.analysis.terms import BLOCK, DRIFT, MAIN, Design
from vsgcore.arrays import Floats

DIGITS = (
    6  # of a coefficient in the text. Terms in the user's units largely cancel, so it takes many
)


def equation_of(anova: Anova) -> Quadratic:
    """In an average block, and halfway through any drift."""
    design = anova.design
    n_features = design.X.shape[1]
    centre = np.zeros(n_features)
    for factor in design.factors.values():
        centre[factor.features] = factor.centre

    constant = design.y.mean()
    slopes = np.zeros(n_features)
    products = np.zeros((n_features, n_features))
    for part in anova.parts:
        fit = part.fit()
        coefficients = design.y.std() * fit.coefficients
        constant += model_matrix(design, fit, centre[np.newaxis])[0, 1:] @ coefficients[1:]
        for term in part.model:
            if term.kind in (BLOCK, DRIFT):
                continue
            own = coefficients[[owner == term for owner in fit.owners]]
            first = design.factors[term.names[0]]
            second = design.factors[term.names[-1]]  # for a curvature, the same again
            if term.kind == MAIN:
                slopes[first.features] += first.coding @ own
            else:
                coded = own.reshape(first.coding.shape[1], -1)
                block = np.ix_(first.features, second.features)
                products[block] += first.coding @ coded @ second.coding.T
    return Quadratic(centre, constant, slopes, products)


def prediction_half_width(anova: Anova, equation: Quadratic) -> float:
    """Of an interval for one new run, at a setting of average leverage and in a new block."""
    design = anova.design
    n_coefficients = sum(
        part.stratum.basis(_of_inputs(part.model)).shape[1] - 1 for part in anova.parts
    )
    residual_df = len(design.y) - 1 - n_coefficients
    if anova.parts[0].variance is not None or residual_df < 1:  # no residuals: use Lenth's estimate
        residual_df = anova.parts[0].fit().residual_df
        variance = design.y.var() * (anova.parts[0].variance or np.nan)
    else:
        variance = np.sum((design.y - equation.predict(design.X)) ** 2) / residual_df
    leverage = (1 + n_coefficients) / len(design.y)
    return special.stdtrit(residual_df, (1 + COVERAGE) / 2) * np.sqrt(variance * (1 + leverage))


def _of_inputs(model: list) -> list:
    return [term for term in model if term.kind not in (BLOCK, DRIFT)]


def as_text(design: Design, equation: Quadratic) -> str:
    """As "y = 3 + 2·a - 0.5·a·b". `[c = x]` is 1 if the category c has the level x, or else 0."""
    centre, constant, slopes, products = equation
    # Multiply out the brackets (x - centre).
    constant = constant - slopes @ centre + centre @ products @ centre
    slopes = slopes - (products + products.T) @ centre
    for mixture in design.data.mixtures[:1]:  # Scheffé's form: the sum stands in for the constant
        for name in mixture.names:
            slopes[design.factors[name].features] += constant / mixture.total
        constant = 0.0

    names = [
        name if level is None else f"[{name} = {level}]" for name, level in design.data.features
    ]
    terms: list[tuple[float, str]] = [(constant, "")]
    terms += [(slope, f"·{name}") for slope, name in zip(slopes, names, strict=True)]
    for i, j in zip(*np.nonzero(products), strict=True):
        terms.append((products[i, j], f"·{names[i]}²" if i == j else f"·{names[i]}·{names[j]}"))
    text = " + ".join(f"{value:.{DIGITS}g}{name}" for value, name in terms if value)
    return f"{design.data.target} = {text or 0}".replace("+ -", "- ")


def residuals(anova: Anova) -> tuple[Floats, Floats]:
    """The fitted value and the residual of each run, or of each group if no setting varies in one."""
    design = anova.design
    part = anova.parts[0]
    left = design.y.std() * part.fit().residuals
    return design.y.mean() + design.y.std() * part.stratum.y - left, left
