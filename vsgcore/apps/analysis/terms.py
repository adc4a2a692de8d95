"""A table's main effects, bends and interactions, each judged by least squares.

Terms enter in order of evidence, and stay if chance would rarely give so clear a one among so many.
Those left out are the noise, so a design without repeats can be judged too.
"""

from collections import Counter
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import linalg, special

from vsgcore.apps.geometry import restore_sum
from vsgcore.apps.prepare import Number, TableData
from vsgcore.arrays import Floats
from vsgcore.base import one_thread
from vsgcore.table.coding import one_hot
from vsgcore.table.replicates import MAX_PAIRWISE_ROWS, near_replicate_groups

MAIN, BEND, PAIR, DRIFT, BLOCK = "main", "bend", "pair", "drift", "block"
RISK, UNPLANNED_RISK = 0.085, 0.035  # of any false term; less where inputs can stand in for others
SHARES = {MAIN: 5, BEND: 2, PAIR: 3, DRIFT: 1}  # of that risk, among the kinds that a table has
PLANNED = 5  # levels. An input with more bends along a spline, not a parabola
ROWS_PER_KNOT, MAX_KNOTS = 12, 4
N_PAIRED, MAX_STEPS = 12, 40  # the strongest inputs, whose pairs are examined; terms that enter
LATE = 0.15  # of its risk, for steps that include a pair, when terms outnumber the rows
SPARE = 3  # degrees of freedom that are always left to the noise
MISFIT = 0.01  # the chance below which repeats agree too well to be trials of their own
ALIKE, AS_GOOD = 0.5, 4  # a rival shares this much variance, and fits within this many variances
TINY = 1e-9


class Term(NamedTuple):
    kind: str
    names: tuple[str, ...]

    def __str__(self) -> str:
        name = " × ".join(self.names)
        return name if self.kind in (MAIN, PAIR) else f"{name} ({self.kind})"


def _span(columns: Floats) -> Floats:
    """An orthonormal basis, without the directions that are only rounding."""
    axes, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return axes[:, sizes > TINY**0.5]


def _chance(gain: float, width: int, left: float, spare: int) -> float:
    """The F test of `width` columns that explain `gain` and leave `left`."""
    if not width or spare < 1:
        return 1.0
    return float(special.fdtrc(width, spare, gain / width / max(left / spare, TINY)))


def _noise(X: Floats, y: Floats, free: int) -> tuple[float, int]:
    """The variance that least squares leaves, and its degrees of freedom."""
    known = _span(X)
    spare = free - len(known.T)
    return np.sum((y - known @ (y @ known)) ** 2) / spare if spare > 0 else np.inf, spare


class Terms:
    """`all` has every term, and `sure` those that stand out. The target is scaled by `unit`."""

    @one_thread()
    def __init__(self, data: TableData) -> None:
        table = data.table.sample(min(MAX_PAIRWISE_ROWS, len(data.y)), random_state=0).sort_index()
        self.data, self.rows, self.unit = data, data.filled(table), np.std(data.y) or 1.0
        self.y = (table[data.target].to_numpy(float) - data.y.mean()) / self.unit
        self.inputs = [name for name in data.inputs if name not in data.blocks]
        self.parts = {name: mix for mix in data.mixtures for name in mix.names}
        numbers = [name for name in self.inputs if isinstance(data.inputs[name], Number)]
        self.is_planned = all(self.rows[name].nunique() <= PLANNED for name in numbers)
        self.columns = self._candidates(table)
        self.copies = near_replicate_groups(data.encode(self.rows))
        self.ones, self.most_spare = np.ones(len(table)), dict[Term, int]()
        self.trials = table.index  # the first row of each that counts
        self._count_trials(table)
        self.all = [term for term in self.columns if term.kind != BLOCK]
        self.fixed = [t for t in self.columns if t.kind == BLOCK]
        self.fixed += [Term(MAIN, (name,)) for name in self.parts]  # Scheffé's plain blending
        self.chosen = self._forward()
        while weak := [term for term in self.chosen if not self._stands_out(term)]:
            self.chosen.remove(max(weak, key=self.chance))
        self.sure = [t for t in self.fixed if t.kind == MAIN and self._stands_out(t)] + self.chosen

    @property
    def matter(self) -> bool:
        return any(term.kind != DRIFT for term in self.sure)

    @property
    def repeats_are_runs(self) -> bool:
        """Whether the table repeats settings, and each of those rows is a run of its own."""
        has_repeats = len(set(self.copies)) < len(self.rows)
        return has_repeats and not self.data.groups and len(self.trials) == len(self.rows)

    def basis(self, kind: str, name: str, values: Any) -> Floats:
        """The columns of an input's main effect or bend, at these values. They average zero."""
        about, both = self.data.inputs[name], np.r_[self.rows[name].to_numpy(), values]
        n = len(self.rows)
        if not isinstance(about, Number):
            raw = one_hot(both, about[1:])
            return raw[n:] - raw[:n].mean(axis=0)
        z = (both.astype(float) - both[:n].mean()) / (about.high - about.low)
        if kind == MAIN:
            return z[n:, None]
        seen = np.unique(z[:n])
        count = min(len(seen) - 3, n // ROWS_PER_KNOT, MAX_KNOTS) if len(seen) > PLANNED else 0
        knots = np.quantile(seen, np.arange(count + 1) / (count + 1))
        raw, line = (z[:, None] - knots).clip(0) ** 2, np.vander(z, 2)
        return raw[n:] - line[n:] @ np.linalg.lstsq(line[:n], raw[:n])[0]

    def at(self, term: Term, rows: pd.DataFrame) -> Floats:
        if term.kind != PAIR:
            return self.basis(term.kind, term.names[0], rows[term.names[0]])
        a, b = (self.basis(MAIN, name, rows[name]) for name in term.names)
        return (a[:, :, None] * b[:, None]).reshape(len(rows), -1)

    def _candidates(self, table: pd.DataFrame) -> dict[Term, Floats]:
        terms = [Term(BLOCK, (name,)) for name in self.data.blocks if name in self.rows]
        terms += [Term(MAIN, (name,)) for name in self.inputs]
        numbers = [k for k in self.inputs if isinstance(self.data.inputs[k], Number)]
        bending = [k for k in numbers if self.rows[k].nunique() > 2 and k not in self.parts]
        found = {t: self.at(t, self.rows) for t in terms + [Term(BEND, (k,)) for k in bending]}
        gain = {k: np.mean((self.y @ _span(found[Term(MAIN, (k,))])) ** 2) for k in self.inputs}
        strongest = sorted(self.inputs, key=gain.__getitem__)[-N_PAIRED:]
        pairs = combinations([name for name in self.inputs if name in strongest], 2)
        for pair in sorted(pairs, key=lambda pair: -gain[pair[0]] * gain[pair[1]]):
            found[Term(PAIR, pair)] = self.at(Term(PAIR, pair), self.rows)
        for name, order in self.data.orders.loc[table.index].items():
            found[Term(DRIFT, (name,))] = (order - order.mean()).to_numpy()[:, None]
        return found

    def _count_trials(self, table: pd.DataFrame) -> None:
        """Related rows count once, by their mean, unless they are the repeats of a design."""
        units = pd.factorize(table[self.data.groups])[0] if self.data.groups else self.copies
        mix = np.eye(units.max() + 1)[:, units] / np.bincount(units)[:, None]
        means, mains = (mix @ self.y)[units], [Term(MAIN, (name,)) for name in self.inputs]
        if self.data.groups and len(set(zip(units, self.copies, strict=True))) > len(mix):
            # Settings vary within groups. Shrink the groups' means until they are no noisier.
            X, whole = self._matrix(mains), self._matrix(list(self.columns))
            between, spare = _noise(mix @ X, mix @ self.y, len(mix))
            fits = (
                _noise(Z - (mix @ Z)[units], self.y - means, len(X) - len(mix)) for Z in (X, whole)
            )
            within = min(noise for noise, _ in fits) * len(mix) / len(X)
            weight = np.sqrt(within / between) if within < between else 1
            steady = [t for t, c in self.columns.items() if np.allclose(c, (mix @ c)[units])]
            self.most_spare = dict.fromkeys(steady, spare)
            mix = np.eye(len(X)) - (1 - max(weight, TINY**0.25)) * mix[units]
        elif not self.data.groups and (self.is_planned or self.parts):
            whole = self._joint([term for term in self.columns if term.kind != DRIFT])
            misfit = np.sum((means - whole @ (means @ whole)) ** 2)
            width, scatter = max(len(mix) - len(whole.T), 0), np.sum((self.y - means) ** 2)
            if _chance(misfit, width, scatter, len(units) - len(mix)) > MISFIT:
                return
        self.y, self.ones = mix @ self.y, mix @ self.ones
        self.trials = self.trials[mix.argmax(axis=1)] if len(mix) < len(units) else self.trials
        self.columns = {term: mix @ columns for term, columns in self.columns.items()}

    def _matrix(self, terms: list[Term]) -> Floats:
        return np.column_stack([self.ones, *(self.columns[term] for term in terms)])

    def _joint(self, terms: list[Term]) -> Floats:
        return _span(self._matrix(terms))

    def _beyond(self, known: Floats, term: Term) -> Floats:
        return _span(self.columns[term] - known @ (known.T @ self.columns[term]))

    def _limit(self, term: Term, before: list[Term]) -> float:
        """Holm's: the risk of a kind is shared among its terms that are still in doubt."""
        counts = Counter(t.kind for t in self.all)
        settled = sum(t.kind == term.kind and t != term for t in before)
        shares = {kind: float(SHARES[kind]) for kind in counts}
        if self.parts:  # in a mixture, the blends are the question
            shares[MAIN] = SHARES[PAIR] / 2
        risk = RISK if self.is_planned or self.parts else UNPLANNED_RISK
        return risk * shares[term.kind] / sum(shares.values()) / (counts[term.kind] - settled)

    def _forward(self) -> list[Term]:
        """Up to the last step that stands out: large effects hide each other until all are in."""
        path, count, known = list[Term](), 0, self._joint(self.fixed)
        free = len(self.y) - known.shape[1]
        is_saturated = len(self.y) - self._joint(self.fixed + self.all).shape[1] < SPARE
        least = max(free // 2, min(SPARE, free - 1)) if is_saturated else SPARE
        is_crowded = len(self.all) > free
        while len(path) < MAX_STEPS:
            left, steps = self.y - known @ (self.y @ known), {}
            waiting = [term for term in self.all if term not in path]
            limits = {k: self._limit(t, path) for k, t in {t.kind: t for t in waiting}.items()}
            for term in waiting:
                new = self._beyond(known, term)
                gain, spare = np.sum((left @ new) ** 2), len(left) - len(known.T) - len(new.T)
                if new.size and spare >= least:
                    chance = _chance(gain, len(new.T), left @ left - gain, spare)
                    odds = chance / limits[term.kind]
                    steps[term] = float(f"{odds:.6g}"), -round(gain, 6)  # so that aliases tie
            if not steps:
                break
            best = min(steps, key=steps.__getitem__)
            path.append(best)
            known = np.c_[known, self._beyond(known, best)]
            is_late = is_crowded and any(term.kind == PAIR for term in path[count:])
            if steps[best][0] < (LATE if is_late else 1):
                count = len(path)
        return path[:count]

    def model(self, *terms: Term) -> list[Term]:
        """These terms, the chosen ones, and what a pair among them could be mistaken for."""
        wanted = [*terms, *self.fixed, *self.chosen]
        kinds = [MAIN] if self.is_planned else [MAIN, BEND]
        wanted += [Term(k, (n,)) for t in wanted if t.kind == PAIR for n in t.names for k in kinds]
        found, known = list[Term](), self._joint([])
        for term in filter(self.columns.__contains__, dict.fromkeys(wanted)):
            new = self._beyond(known, term)
            if term in self.fixed or 0 < len(new.T) < len(self.y) - len(known.T):
                found, known = [*found, term], np.c_[known, new]
        return found

    def fit(self, terms: list[Term]) -> "Fit":
        X = self._matrix(terms)
        solver = linalg.pinv(X, atol=TINY**0.5)
        leverage, left = np.sum(X * solver.T, axis=1), self.y - X @ (solver @ self.y)
        spare = max(round(len(X) - leverage.sum()), 1)
        noise = np.full(len(X), max(left @ left / spare, TINY))
        scaled = left / np.sqrt((1 - leverage).clip(TINY))
        noises = [noise] if self.is_planned or self.parts else [noise, scaled**2 + TINY]
        owners = [None, *(term for term in terms for _ in self.columns[term].T)]
        return Fit(owners, solver @ self.y, [solver * v @ solver.T for v in noises], spare, scaled)

    def design(self, fit: "Fit", rows: pd.DataFrame) -> Floats:
        """The fit's columns at these rows. The inputs that they lack are at their average."""
        for name in [name for name in rows if name in self.parts]:
            if others := [part for part in self.parts[name].names if part not in rows]:
                rows = rows.assign(**self.rows[others].mean())
                rows = restore_sum(self.parts[name], rows, others)
        X = np.zeros((len(rows), len(fit.owners)))
        X[:, 0] = 1
        for term in filter(None, dict.fromkeys(fit.owners)):
            if set(term.names) <= set(rows):
                X[:, [owner == term for owner in fit.owners]] = self.at(term, rows)
        return X

    def contrast(self, term: Term, fit: "Fit") -> Floats:
        """The term's own weights or, for a part of a mixture, the change from least to most."""
        if term.kind == MAIN and (name := term.names[0]) in self.parts:
            return np.diff(self.design(fit, self.rows[[name]].agg(["min", "max"])), axis=0)
        return np.eye(len(fit.owners))[[owner == term for owner in fit.owners]]

    def chance(self, term: Term) -> float:
        """Of so clear a term if it did nothing, whether or not the noise is even."""
        fit = self.fit(self.model(term))
        own = self.contrast(term, fit)
        sizes = own @ fit.weights
        gain = min(sizes @ np.linalg.pinv(own @ c @ own.T) @ sizes for c in fit.covariances)
        spare = min(fit.spare, self.most_spare.get(term, fit.spare))
        return _chance(float(gain), len(own), spare, spare)

    def _stands_out(self, term: Term) -> bool:
        return self.chance(term) < self._limit(term, self.chosen)

    def aliases(self, term: Term) -> list[Term]:
        """The terms that vary as this one does, or that could take a chosen one's place."""
        is_chosen = term in self.chosen
        others = [t for t in self.fixed + self.chosen if t != term] if is_chosen else []
        known = self._joint(others)
        own, left, found = self._beyond(known, term), self.y - known @ (self.y @ known), []
        gain = np.sum((left @ own) ** 2)
        slack = AS_GOOD * (left @ left - gain) / max(len(left) - len(known.T) - len(own.T), 1)
        for other in (t for t in self.columns if set(t.names) != set(term.names) and own.size):
            new = self._beyond(known, other) if is_chosen else self._spans[other]
            shared = np.sum((own.T @ new) ** 2) / len(own.T)
            is_rival = is_chosen and shared > ALIKE and np.sum((left @ new) ** 2) > gain - slack
            if is_rival or (shared > 1 - TINY**0.5 and len(new.T) < len(left) / 2):
                found.append(other)
        return found

    @cached_property
    def _spans(self) -> dict[Term, Floats]:
        return {term: self._beyond(self._joint([]), term) for term in self.columns}


class Fit(NamedTuple):
    owners: list[Term | None]  # of each weight; the first is the constant
    weights: Floats
    covariances: list[Floats]  # if the noise is even and, outside a design, if it is not
    spare: int  # degrees of freedom
    residuals: Floats  # scaled to the size of the noise
