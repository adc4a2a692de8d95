"""False and found terms in simulated experiments, against least squares and Lenth's method."""

from itertools import combinations, product

import numpy as np
import pandas as pd
from scipy import linalg

from benchmarks.designs import DESIGNS
from benchmarks.measure import report
from vsgcore.apps.analysis.terms import BEND, MAIN, PAIR, Term, Terms
from vsgcore.apps.prepare import prepare
from vsgcore.apps.roles import Said

ROW = [1, 1, -1, 1, 1, 1, -1, -1, -1, 1, -1]
HALF = np.array([(*row, np.prod(row)) for row in product([-1, 1], repeat=4)])
SCREENS = {
    "Plackett-Burman 12": np.vstack([linalg.circulant(ROW), -np.ones(11)]),
    "two-level 4": HALF[:, :4],
    "half of two-level 5": HALF,
}


def judged(X, y):
    table = pd.DataFrame(X).rename(columns=str).astype(float).assign(y=y)
    return set(Terms(prepare(table, Said(["y"], list(table)[:-1]))).sure)


def columns_of(name, X):
    """The textbook's terms. In a mixture, those beyond plain blending."""
    inputs = {str(j): x for j, x in enumerate(X.T)}
    mains = {Term(MAIN, (k,)): x for k, x in inputs.items()}
    pairs = {Term(PAIR, (a, b)): inputs[a] * inputs[b] for a, b in combinations(inputs, 2)}
    if name.startswith("mixture"):
        return pairs
    if name in SCREENS:
        return mains if name.startswith("Plackett") else mains | pairs
    return mains | pairs | {Term(BEND, (k,)): x**2 for k, x in inputs.items()}


def designed(name, seed):
    """Up to four real terms, of two to eight standard errors each."""
    X, rng = (DESIGNS | SCREENS)[name], np.random.default_rng(seed)
    terms = columns_of(name, X)
    base = X if name.startswith("mixture") else np.ones((len(X), 1))
    matrix = np.column_stack([*terms.values(), base])
    solver = np.linalg.pinv(matrix)[: len(terms)]
    errors = np.linalg.norm(solver, axis=1)
    is_real = rng.permutation(len(terms)) < rng.integers(5)
    sizes = is_real * errors * rng.uniform(2, 8, len(terms)) * rng.choice([-1, 1], len(terms))
    y = matrix[:, : len(terms)] @ sizes + rng.normal(size=len(X))
    t = abs(solver @ y / errors)
    if name in SCREENS:
        contrasts = abs(np.r_[t, y @ linalg.null_space(matrix.T)])
        t /= 1.5 * np.median(contrasts[contrasts < 3.75 * np.median(contrasts)])
    else:
        t /= np.sqrt(np.mean((y @ linalg.null_space(matrix.T)) ** 2))
    real = {term for term, flag in zip(terms, is_real, strict=True) if flag}
    sure = judged(X, y)
    if name.startswith("mixture") and real:  # a blend changes what its parts do
        sure = {term for term in sure if term.kind == PAIR}
    return bool(sure - real), len(sure & real), t[is_real], t[~is_real].max(initial=0)


def against_textbook(name, seeds):
    false, found, real, worst = zip(*(designed(name, seed) for seed in seeds), strict=True)
    real = np.concatenate(real)
    theirs = np.mean(real > np.quantile(worst, 1 - np.mean(false)))  # at our rate of false ones
    ours = sum(found) / len(real)
    return {"design": name, "false": np.mean(false), "found": ours, "ratio": ours / theirs}


def observed(n, correlation, uneven, seed):
    """An additive truth, curved in three inputs of six."""
    rng = np.random.default_rng(seed)
    X = correlation**0.5 * rng.normal(size=(n, 1)) + (1 - correlation) ** 0.5 * rng.normal(
        size=(n, 6)
    )
    y = np.tanh(2 * X[:, 0]) + np.exp(0.6 * X[:, 1]) + np.sin(1.5 * X[:, 2])
    sure = judged(X, y + rng.normal(0, 0.3, n) * np.exp(uneven * X[:, 0]))
    false = [term for term in sure if term.kind == PAIR or int(term.names[0]) > 2]
    found = len({term.names for term in sure.difference(false)}) / 3
    return {
        "rows": n,
        "correlation": correlation,
        "uneven": uneven,
        "false": bool(false),
        "found": found,
    }


def main(seeds=range(1000, 1400)):
    report(against_textbook(name, seeds) for name in DESIGNS | SCREENS)
    cases = product([30, 100], [0, 0.7], [0, 0.5], seeds[: len(seeds) // 4])
    found = pd.DataFrame(observed(*case) for case in cases)
    report(found.groupby(["rows", "correlation", "uneven"]).mean())
