"""Designed experiments with hidden truths, against the least-squares quadratic."""

from itertools import combinations, product

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from benchmarks.measure import report
from vsgcore import BayesianEnsembleRegressor
from vsgcore.studies.jobs import run_jobs

NOISES = [0.02, 0.1, 0.3]  # of the truth's standard deviation


def composite(k):
    axes = (2**k) ** 0.25 * np.eye(k)
    return np.vstack([list(product([-1, 1], repeat=k)), axes, -axes, np.zeros((5, k))])


def box_behnken(k):
    each = np.eye(k)
    edges = [a * i + b * j for i, j in combinations(each, 2) for a in (-1, 1) for b in (-1, 1)]
    return np.vstack([edges, np.zeros((3, k))])


def three_level(k):
    return np.vstack([list(product([-1, 0, 1], repeat=k)), np.zeros((2, k))])


def mixture(k):
    """Pure parts twice, blends of two, the centre, and a point between it and each part."""
    pure, centre = np.eye(k), np.full((1, k), 1 / k)
    halves = [(i + j) / 2 for i, j in combinations(pure, 2)]
    return np.vstack([pure, pure, halves, centre, (pure + centre) / 2])


DESIGNS = {
    f"{make.__name__} {k}": make(k)
    for make, sizes in [(composite, [2, 3, 4]), (box_behnken, [3, 4]), (three_level, [2, 3])]
    for k in sizes
} | {f"mixture {k}": mixture(k) for k in (3, 4)}


def surface(kind, k, rng):
    """A random function of standardised settings."""
    lines, bends = rng.normal(size=k), np.triu(rng.normal(0, 0.5, (k, k)))
    peak = rng.normal(0, 0.5, k)
    return {
        "quadratic": lambda Z: Z @ lines + (Z @ bends * Z).sum(axis=1),
        "peak": lambda Z: np.exp(-((Z - peak) ** 2).mean(axis=1)),
        "saturating": lambda Z: np.tanh(1.5 * Z @ lines / np.linalg.norm(lines) + peak[0]),
        "exponential": lambda Z: np.exp(0.8 * Z @ lines / np.linalg.norm(lines)),
    }[kind]


def inside(design, rng):
    """Points all over the design's convex hull."""
    points = np.unique(design, axis=0)
    return rng.dirichlet(np.full(len(points), 1.5 / len(points)), 400) @ points


def against_quadratic(name, kind, noise, seed):
    design, rng = DESIGNS[name], np.random.default_rng([seed, int(100 * noise)])
    truth, test = surface(kind, design.shape[1], rng), inside(design, rng)
    clean, expected = (truth((X - design.mean(0)) / design.std(0)) for X in (design, test))
    offset = rng.uniform(1, 6) * clean.std() - clean.min()  # so that curved scales are tempting
    y = offset + clean + rng.normal(0, noise * clean.std(), len(clean))
    if not name.startswith("mixture"):  # in the user's units
        middle = rng.uniform(2.5, 12, design.shape[1])
        design, test = design + middle, test + middle
    peer = make_pipeline(PolynomialFeatures(2), LinearRegression(tol=1e-9))
    ours, theirs = (
        np.mean((model.fit(design, y).predict(test) - offset - expected) ** 2)
        for model in (BayesianEnsembleRegressor(random_state=seed), peer)
    )
    return {"design": name, "truth": kind, "noise": noise, "log": np.log(ours / theirs)}


def with_uneven_noise(seed):
    """Nine settings, five times each. The noise grows tenfold along one input, or along both."""
    rng, grid = np.random.default_rng(seed), np.array(list(product([-1.0, 0, 1], repeat=2)))
    mean = 50 + 3 * surface("quadratic", 2, rng)(grid)
    sd = 10 ** (grid @ [[0.5, 0], [0.25, 0.25]][seed % 2])
    y = np.repeat(mean, 5) + rng.normal(0, np.repeat(sd, 5))
    model = BayesianEnsembleRegressor(random_state=seed).fit(np.repeat(grid + 5, 5, axis=0), y)
    records = []
    for end, k in [("quiet", sd.argmin()), ("noisy", sd.argmax())]:
        new, stated = rng.normal(mean[k], sd[k], 4000), model.predict_measurements(grid[[k]] + 5)
        low, high = model.predict_interval(grid[[k]] + 5)[0]
        true, said = (np.mean(abs(values - mean[k]) < 1.5) for values in (new, stated))
        coverage = np.mean((low <= new) & (new <= high))
        records.append({"end": end, "coverage": coverage, "chance": said, "true chance": true})
    return records


def main(seeds=range(1000, 1006), **how):
    kinds = ["quadratic", "peak", "saturating", "exponential"]
    cases = product(DESIGNS, kinds, NOISES, seeds)
    found = pd.DataFrame(run_jobs(against_quadratic, cases, "Designs", **how))
    report(np.exp(found.pivot_table("log", "design", "truth", margins=True)))
    report(np.exp(found.pivot_table("log", "noise", "truth")))
    ends = run_jobs(with_uneven_noise, [(seeds[0] + k,) for k in range(40)], "Noise", **how)
    ends = pd.DataFrame([record for pair in ends for record in pair])
    ends["miss"] = abs(ends["chance"] - ends["true chance"])
    report(ends.groupby("end").mean().assign(worst=ends.groupby("end")["miss"].max()))
