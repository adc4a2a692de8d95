"""False and found terms in simulated experiments, beside the textbook's analysis of each.

The textbook's tests are worked out here, with none of the library's code: t tests by least squares,
against the whole plots where a term is constant in them, or Lenth's method where no degrees of
freedom are left. Holm's correction then allows for the number of terms.
"""

from itertools import combinations, product
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import linalg, stats

from benchmarks.designs import DESIGNS
from benchmarks.measure import report
from vsgcore.apps.analysis.anova import analyse
from vsgcore.apps.analysis.terms import CURVATURE, INTERACTION, MAIN, Term
from vsgcore.apps.roles import Declared
from vsgcore.apps.table_data import prepare

ROW = [1, 1, -1, 1, 1, 1, -1, -1, -1, 1, -1]
HALF = np.array([(*row, np.prod(row)) for row in product([-1, 1], repeat=4)])
SATURATED = {
    "Plackett-Burman 12": np.vstack([linalg.circulant(ROW), -np.ones(11)]),
    "half of two-level 5": HALF,
}
# The first inputs are set for whole plots of this many runs.
PLOT_SIZES = {"split plot, two levels": 4, "split plot, three levels": 3}
ALL = DESIGNS | SATURATED
ALL["Plackett-Burman 12, 7 inputs"] = SATURATED["Plackett-Burman 12"][:, :7]
ALL["two-level 4"] = HALF[:, :4]
ALL["split plot, two levels"] = np.tile(HALF[:, :4], (2, 1))
ALL["split plot, three levels"] = np.tile(list(product([-1, 0, 1], repeat=2)), (3, 1))
PLOT_NOISE = 2  # the standard deviation of the whole plots, over that of the runs


def significant(X, y, plots=None):
    table = pd.DataFrame(X).rename(columns=str).astype(float)
    said = Declared(["y"], list(table))
    if plots is not None:
        table["plot"] = plots
        said = said._replace(groups=["plot"])
    return set(analyse(prepare(table.assign(y=y), said)).significant)


def columns_of(name):
    """The textbook's terms. In a mixture, those beyond plain blending."""
    inputs = {str(j): x for j, x in enumerate(ALL[name].T)}
    mains = {Term(MAIN, (k,)): x for k, x in inputs.items()}
    pairs = {Term(INTERACTION, (a, b)): inputs[a] * inputs[b] for a, b in combinations(inputs, 2)}
    squares = {Term(CURVATURE, (k,)): x**2 for k, x in inputs.items() if len(set(x)) > 2}
    if name.startswith("mixture"):
        return pairs
    return mains if name.startswith("Plackett") else mains | pairs | squares


class Stratum(NamedTuple):
    terms: list
    rows: np.ndarray  # the matrix that takes the runs to this stratum's observations
    matrix: np.ndarray  # the terms' columns there, and then those that are not tested
    noise: float

    @property
    def solver(self):
        return np.linalg.pinv(self.matrix)[: len(self.terms)]

    def p_values(self, y):
        y = self.rows @ y
        t = abs(self.solver @ y) / np.linalg.norm(self.solver, axis=1)
        left = y @ linalg.null_space(self.matrix.T)
        if len(left):
            return 2 * stats.t.sf(t / np.sqrt(np.mean(left**2)), len(left))
        pseudo_standard_error = 1.5 * np.median(t[t < 3.75 * np.median(t)])
        return 2 * stats.t.sf(t / pseudo_standard_error, len(t) / 3)


def strata_of(name):
    X = ALL[name]
    columns = columns_of(name)
    each = np.eye(len(X))
    if name not in PLOT_SIZES:
        base = X if name.startswith("mixture") else np.ones(len(X))
        return [Stratum(list(columns), each, np.column_stack([*columns.values(), base]), 1.0)]
    size = PLOT_SIZES[name]
    plots = each[: len(X) // size, : len(X) // size].repeat(size, axis=0)
    whole = [term for term, x in columns.items() if np.allclose(x, plots @ (x @ plots) / size)]
    within = [term for term in columns if term not in whole]
    between = plots.T @ np.column_stack([*map(columns.get, whole), np.ones(len(X))]) / size
    return [
        Stratum(within, each, np.column_stack([*map(columns.get, within), plots]), 1.0),
        Stratum(whole, plots.T / size, between, np.sqrt(PLOT_NOISE**2 + 1 / size)),
    ]


def by_holm(p):
    order = np.argsort(p)
    passes = np.cumprod(p[order] < 0.05 / np.arange(len(p), 0, -1))
    return passes[np.argsort(order)] > 0


def designed(name, truth, seed):
    """A record for each term. A real one has a size of two to eight standard errors."""
    rng = np.random.default_rng(seed)
    X, strata, columns = ALL[name], strata_of(name), columns_of(name)
    terms = [term for stratum in strata for term in stratum.terms]
    errors = np.concatenate([s.noise * np.linalg.norm(s.solver, axis=1) for s in strata])
    n_real = rng.integers(5) if truth == "few" else rng.integers(len(terms) // 2, len(terms)) + 1
    is_real = rng.permutation(len(terms)) < n_real
    sizes = is_real * errors * rng.uniform(2, 8, len(terms)) * rng.choice([-1, 1], len(terms))
    y = sizes @ [columns[term] for term in terms] + rng.normal(size=len(X))
    plots = np.arange(len(X)) // PLOT_SIZES[name] if name in PLOT_SIZES else None
    if plots is not None:
        y += rng.normal(0, PLOT_NOISE, len(X))[plots]

    ours = significant(X, y, plots)
    if name.startswith("mixture") and n_real:  # a blend changes what its parts do
        ours = {term for term in ours if term.kind == INTERACTION}
    p = np.concatenate([stratum.p_values(y) for stratum in strata])
    theirs = np.concatenate([by_holm(stratum.p_values(y)) for stratum in strata])
    real = {term for term, flag in zip(terms, is_real, strict=True) if flag}
    return {
        "false": bool(ours - real),
        "found": len(ours & real),
        "textbook false": theirs[~is_real].any(),
        "textbook found": theirs[is_real].sum(),
        "real p": p[is_real],
        "least false p": p[~is_real].min(initial=1),
    }


def against_textbook(name, truth, seeds):
    runs = pd.DataFrame(designed(name, truth, seed) for seed in seeds)
    real_p = np.concatenate(runs["real p"])
    # The one threshold that gives our rate of false reports. It takes knowing the truth to set.
    threshold = runs["least false p"].quantile(runs["false"].mean())
    return {
        "design": name,
        "real terms": truth,
        "false": runs["false"].mean(),
        "textbook false": runs["textbook false"].mean(),
        "found": runs["found"].sum() / len(real_p),
        "over textbook": runs["found"].sum() / max(runs["textbook found"].sum(), 1),
        "at equal false": runs["found"].sum() / max(np.sum(real_p <= threshold), 1),
    }


def observed(n, correlation, uneven, seed):
    """An unplanned table with an additive truth, curved in three inputs of six."""
    rng = np.random.default_rng(seed)
    shared = rng.normal(size=(n, 1))
    X = correlation**0.5 * shared + (1 - correlation) ** 0.5 * rng.normal(size=(n, 6))
    y = np.tanh(2 * X[:, 0]) + np.exp(0.6 * X[:, 1]) + np.sin(1.5 * X[:, 2])
    terms = significant(X, y + rng.normal(0, 0.3, n) * np.exp(uneven * X[:, 0]))
    false = [term for term in terms if term.kind == INTERACTION or int(term.names[0]) > 2]
    found = len({term.names for term in terms.difference(false)}) / 3
    case = {"rows": n, "correlation": correlation, "uneven": uneven}
    return case | {"false": bool(false), "found": found}


def unplanned(seeds):
    cases = product([30, 100], [0, 0.7], [0, 0.5], seeds)
    found = pd.DataFrame(observed(*case) for case in cases)
    return found.groupby(["rows", "correlation", "uneven"]).mean()


def main(seeds=range(2000, 2400)):
    report(against_textbook(name, "few", seeds) for name in ALL)
    # No method can judge a saturated design in which most terms are real.
    report(against_textbook(name, "most", seeds) for name in ALL if name not in SATURATED)
    report(unplanned(seeds))
