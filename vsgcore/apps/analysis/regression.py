"""Least squares on some of a table's terms, and the tests of one term."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special
from statsmodels.regression.linear_model import OLS

from vsgcore.apps.analysis.terms import CURVATURE, INTERACTION, MAIN, Term
from vsgcore.arrays import Floats, Ints

RANK_TOLERANCE = 1e-6  # coded columns are about 1 in size, so a smaller direction is rounding
MIN_RESIDUAL_DF = 3  # with fewer, an F test has hardly any power, unless they come from repeats
MIN_VARIANCE = 1e-12  # of the noise, as a share of the target's: an exact fit still gets a test


class Test(NamedTuple):
    df: int
    residual_df: float
    F: float
    p: float


def f_test(sum_of_squares: float, df: int, variance: float, residual_df: float) -> Test:
    """Of a sum of squares against the variance of the noise. NaN if either has no freedom."""
    if df < 1 or residual_df <= 0:
        return Test(df, residual_df, np.nan, np.nan)
    F = max(sum_of_squares, 0) / df / max(variance, MIN_VARIANCE)
    return Test(df, residual_df, F, float(special.fdtrc(df, residual_df, F)))


def holm(tests: dict[Term, Test], alpha: float) -> list[Term]:
    """The terms that stand after Holm's correction for their number.

    statsmodels' `multipletests` gives the same, but collects garbage on each call, which is slow.
    """
    terms = [term for term, test in tests.items() if np.isfinite(test.p)]
    terms.sort(key=lambda term: tests[term].p)
    for rank, term in enumerate(terms):
        if tests[term].p >= alpha / (len(terms) - rank):
            return terms[:rank]
    return terms


def orthonormal_basis(columns: Floats) -> Floats:
    """Aliased columns count once."""
    axes, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return axes[:, sizes > RANK_TOLERANCE]


def beyond(basis: Floats, columns: Floats) -> Floats:
    """A basis for what these columns add to an orthonormal one."""
    return orthonormal_basis(columns - basis @ (basis.T @ columns))


class Fit(NamedTuple):
    """Least squares with an intercept, which is the first coefficient."""

    owners: list[Term | None]  # the term of each coefficient
    coefficients: Floats
    covariance: Floats  # of the coefficients
    variance: float  # of the noise. It is NaN if nothing is left to estimate it from
    residual_df: float
    residuals: Floats
    leverage: Floats

    def places(self, term: Term) -> list[int]:
        """Of its coefficients."""
        return [j for j, owner in enumerate(self.owners) if owner == term]

    def test(self, contrast: Floats) -> Test:
        """That this weighted sum of the coefficients is zero."""
        estimate = contrast @ self.coefficients
        variance = contrast @ self.covariance @ contrast
        if not variance > 0:
            return f_test(0, 0, np.nan, 0)
        return f_test(float(estimate**2 / variance), 1, 1.0, self.residual_df)


@dataclass(frozen=True)
class Stratum:
    """The rows on which some terms are tested: single runs, or the means of groups of them."""

    y: Floats  # scaled to variance 1 over the whole table
    columns: dict[Term, Floats]  # of every term that belongs here, each with mean 0 over the table
    fixed: list[Term]  # in every model: blocks, and a mixture's components
    is_planned: bool
    index: Ints  # the place in the table of each row, or of the first row behind it

    @property
    def candidates(self) -> list[Term]:
        return [term for term in self.columns if term not in self.fixed]

    def matrix(self, terms: Iterable[Term]) -> Floats:
        return np.column_stack([np.ones(len(self.y)), *(self.columns[term] for term in terms)])

    def basis(self, terms: Iterable[Term]) -> Floats:
        return orthonormal_basis(self.matrix(terms))

    def residual_df(self, terms: Iterable[Term]) -> int:
        return len(self.y) - self.basis(terms).shape[1]

    def estimable(self, terms: Iterable[Term], min_residual_df: int = 0) -> list[Term]:
        """The fixed terms and, in order, each other that is not aliased and has room."""
        kept = list(self.fixed)
        basis = self.basis(kept)
        for term in terms:
            new = beyond(basis, self.columns[term])
            if 0 < new.shape[1] <= len(self.y) - basis.shape[1] - min_residual_df:
                kept.append(term)
                basis = np.column_stack([basis, new])
        return kept

    def hierarchical(self, terms: list[Term]) -> list[Term]:
        """These terms, and what an interaction or a curvature among them could be mistaken for."""
        kinds = [MAIN] if self.is_planned else [MAIN, CURVATURE]
        parents = []
        for term in terms:
            if term.kind in (INTERACTION, CURVATURE):
                parents += [Term(kind, (name,)) for name in term.names for kind in kinds]
        known = [term for term in [*terms, *parents] if term in self.columns]
        return self.estimable(known, min_residual_df=1)

    def fit(self, terms: list[Term], variance: float | None = None) -> Fit:
        """The noise's `variance` is that of the residuals, unless it is given."""
        X = self.matrix(terms)
        # statsmodels takes any direction above 1e-15 for real, so it gets those that are.
        axes, sizes, directions = np.linalg.svd(X, full_matrices=False)
        is_real = sizes > RANK_TOLERANCE
        basis = axes[:, is_real]
        to_coefficients = directions[is_real].T / sizes[is_real]
        result = OLS(self.y, basis, hasconst=True).fit()

        residual_df = len(X) - basis.shape[1]
        leverage = (basis**2).sum(axis=1)
        if variance is None:
            variance = result.ssr / residual_df if residual_df else np.nan
        covariance = max(variance, MIN_VARIANCE) * to_coefficients @ to_coefficients.T

        owners = [None, *(term for term in terms for _ in self.columns[term].T)]
        coefficients = to_coefficients @ result.params
        return Fit(owners, coefficients, covariance, variance, residual_df, result.resid, leverage)

    def type2_test(self, term: Term, model: list[Term], fit: Fit) -> Test:
        """What a term adds to all others of the model that do not contain it."""
        others = [other for other in model if other != term and not _contains(other, term)]
        new = beyond(self.basis(others), self.columns[term])
        return f_test(np.sum((self.y @ new) ** 2), new.shape[1], fit.variance, fit.residual_df)

    def test_if_added(self, term: Term, model: list[Term]) -> Test:
        """The test of a term in the model that has it, and its parents, too."""
        larger = self.hierarchical([*model, term])
        if term not in larger:
            return f_test(0, 0, np.nan, 0)
        return self.type2_test(term, larger, self.fit(larger))

    def lenth_tests(self, model: list[Term]) -> tuple[dict[Term, Test], float]:
        """Lenth's method, for orthogonal terms of one column each; and the noise's variance.

        Most effects are taken to be noise, so the median of all contrasts gives its size.
        """
        tested = [term for term in model if term not in self.fixed]
        directions = [self.columns[term] / np.linalg.norm(self.columns[term]) for term in tested]
        unused = self.unused_contrasts(model)
        contrasts = abs(self.y @ np.column_stack([*directions, unused]))
        first_guess = 1.5 * np.median(contrasts)
        pseudo_standard_error = 1.5 * np.median(contrasts[contrasts <= 2.5 * first_guess])
        variance = pseudo_standard_error**2
        tests = [f_test(contrast**2, 1, variance, len(contrasts) / 3) for contrast in contrasts]
        return dict(zip(tested, tests, strict=False)), variance

    def unused_contrasts(self, model: list[Term]) -> Floats:
        """The three-factor interactions that a two-level model leaves out, as unit vectors."""
        basis = self.basis(model)
        n_used = basis.shape[1]
        mains = [term for term in model if term.kind == MAIN]
        for pair in [term for term in model if term.kind == INTERACTION]:
            for main in mains:
                new = beyond(basis, self.columns[pair] * self.columns[main])
                basis = np.column_stack([basis, new])
        return basis[:, n_used:]

    def is_orthogonal(self, model: list[Term]) -> bool:
        """Whether its terms have one column each, at right angles, as in a two-level design."""
        tested = [term for term in model if term not in self.fixed]
        X = self.matrix(tested)
        products = X.T @ X
        return X.shape[1] == 1 + len(tested) and np.allclose(products, np.diag(products.diagonal()))


def _contains(larger: Term, term: Term) -> bool:
    return larger.kind == INTERACTION and term.kind == MAIN and term.names[0] in larger.names
