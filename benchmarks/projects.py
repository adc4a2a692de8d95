"""Simulated projects with hidden truths, from nothing to 32 trials. The peer runs them too."""

import time
from typing import NamedTuple

import numpy as np
import pandas as pd

BATCHES = [12, 4, 4, 4, 4, 4]


class Project(NamedTuple):
    ranges: dict  # a tuple is a range, and a list has a category's levels
    sums: dict  # "A + B" → (low, high)
    truth: object
    fails: object
    noise: float

    def allows(self, rows):
        inside = np.ones(len(rows), bool)
        for text, (low, high) in self.sums.items():
            total = rows.eval(text)
            inside &= (total <= high + 1e-3) & (low is None or total >= low - 1e-3)
        return inside

    def random(self, count, rng):
        columns = {
            name: rng.uniform(*given, count)
            if isinstance(given, tuple)
            else rng.choice(given, count)
            for name, given in self.ranges.items()
        }
        rows = pd.DataFrame(columns)
        for text, (low, high) in self.sums.items():
            if low == high:
                *others, last = text.split(" + ")
                rows[last] = high - rows[others].sum(axis=1)
                rows = rows[rows[last].between(*self.ranges[last])]
        return rows[self.allows(rows)]

    def optimum(self):
        rows = self.random(2_000_000, np.random.default_rng(0))
        return self.truth(rows)[~self.fails(rows)].max()


def bump(*scaled):
    return np.exp(-sum(z**2 for z in scaled))


def never(r):
    return pd.Series(False, r.index)


TUNING = {
    "resin": Project(
        {"temp": (140, 200), "time": (10, 60), "A": (0, 30), "B": (0, 30), "cat": ["X", "Y", "Z"]},
        {"A + B": (None, 40)},
        lambda r: (
            45
            + 35 * bump((r.temp - 182) / 25, (r.time - 38) / 25)
            + 0.45 * r.A
            + 0.6 * r.B
            - 0.008 * r.B**2
            + r.cat.map({"X": 0, "Y": 5, "Z": -4})
        ),
        lambda r: r.temp + 0.9 * r.A > 203,
        1.0,
    ),
    "blend": Project(
        {"a": (10, 70), "b": (10, 70), "c": (0, 40), "d": (0, 20)},
        {"a + b + c + d": (100, 100)},
        lambda r: 0.3 * r.a + 0.5 * r.b + 0.2 * r.c + 0.02 * r.a * r.c + 14 * bump((r.d - 8) / 6),
        never,
        0.7,
    ),
    "edge": Project(
        {"speed": (100, 500), "feed": (1, 9), "depth": (5, 40)},
        {},
        lambda r: (
            20 * np.log(r.speed / 50) + 25 * bump((r.feed - 3 - r.depth / 10) / 3) - r.depth / 5
        ),
        lambda r: r.feed * r.depth > 220,
        1.0,
    ),
}
UNSEEN = {
    "plating": Project(
        {"current": (1, 10), "bath": (20, 70), "acid": (2, 12), "salt": ["S", "T"]},
        {},
        lambda r: (
            60 * (1 - np.exp(-r.current / 4)) * bump((r.bath - 52) / 35)
            + 20 * bump((r.acid - 5) / 3.5)
            + 6 * (r.salt == "T") * (r.bath - 35) / 25
        ),
        lambda r: r.current > 3 + r.bath / 10,
        1.0,
    ),
    "ink": Project(
        {"p": (5, 40), "q": (20, 80), "s": (0, 50), "cure": (60, 160), "hold": (5, 45)},
        {"p + q + s": (100, 100)},
        lambda r: (
            30
            + 45 * bump((r.p - 28) / 16, (r.s - 18) / 28)
            + 22 * bump((r.cure + r.hold - 150) / 35)
            - r.hold / 6
        ),
        lambda r: (r.s < 8) & (r.p > 22),
        1.0,
    ),
    "broth": Project(
        {name: (0, 20) for name in ["g", "h", "i", "j"]}
        | {"warmth": (25, 42), "stir": (100, 700), "ph": (4.0, 9.0), "strain": ["K", "L", "M"]},
        {"g + h + i": (None, 30)},
        lambda r: (
            (30 + 45 * r.g / (6 + r.g) + 20 * r.h / (9 + r.h) + r.stir / 60)
            * bump((r.warmth - 35) / 13, (r.ph - 6.8) / 3.5)
            - 0.02 * (r.j - 7) ** 2
            + r.strain.map({"K": 0, "L": -6, "M": 4})
        ),
        lambda r: (r.warmth > 39) | (r.ph < 4.8),
        1.5,
    ),
}
PROJECTS = TUNING | UNSEEN


def run(name, seed, propose):
    """`propose(project, table, n, seed)` gives settings. A failed run's `y` is a word."""
    project, rng = PROJECTS[name], np.random.default_rng(seed)
    table, times = pd.DataFrame(columns=[*project.ranges, "y"]), []
    for n in BATCHES:
        start = time.process_time()
        rows = propose(project, table, n, seed)[list(project.ranges)]
        times.append(time.process_time() - start)
        y = (project.truth(rows) + rng.normal(0, project.noise, len(rows))).round(1)
        rows = rows.assign(y=y.astype(object).mask(project.fails(rows), "failed"))
        table = pd.concat([table, rows], ignore_index=True) if len(table) else rows
    failed = project.fails(table)
    return table, {
        "best": float(project.truth(table)[~failed].max()),
        "later fail": float(failed[BATCHES[0] :].mean()),
        "broken": int((~project.allows(table)).sum()),
        "seconds": float(np.mean(times[1:])),
    }
