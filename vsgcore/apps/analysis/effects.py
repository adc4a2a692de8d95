"""What the terms amount to, in the target's units, where there are rows. Constant sums are kept."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from vsgcore.apps.analysis.terms import BEND, DRIFT, MAIN, PAIR, PLANNED, TINY, Fit, Term, Terms
from vsgcore.apps.prepare import Number
from vsgcore.arrays import Floats
from vsgcore.base import one_thread

N_POINTS = 15  # along a curve
FEW_REPEATS = 12  # degrees of freedom, below which scatter is not judged
UNEVEN = 0.01  # the risk of a false finding on scatter
ENDS = ["size", "low", "high"]


class Effects:
    """`curves` has each input's curve and `table` a row per term, with 90% intervals."""

    @one_thread()
    def __init__(self, terms: Terms) -> None:
        self.terms, self.data, self.rows = terms, terms.data, terms.rows
        self.curves = pd.concat(map(self._curve, terms.inputs))
        self.curves = self.curves.sort_values("span", ascending=False, kind="stable")
        self.aliases = {term: terms.aliases(term) for term in terms.all}
        self.sizes = {term: self._size(term) for term in terms.all}
        ranked = sorted(terms.all, key=lambda t: (t not in terms.sure, -abs(self.sizes[t][0])))
        self.sure = ranked[: len(terms.sure)]
        rows = [(str(t), *self.sizes[t], "; ".join(map(str, self.aliases[t]))) for t in ranked]
        self.table = pd.DataFrame(rows, columns=["term", *ENDS, "aliases"])
        pairs = [(*t.names, *_upward(*self.sizes[t])) for t in ranked if t.kind == PAIR]
        self.pairs = pd.DataFrame(pairs, columns=["first", "second", *ENDS])
        self.pairs = self.pairs.dropna().sort_values("size", ascending=False, ignore_index=True)

    def values(self, name: str) -> list[Any]:
        """Levels, points along a parabola, or measured values: a spline is unsure between those."""
        kind, seen = self.data.inputs[name], np.unique(self.rows[name])
        if not isinstance(kind, Number):
            return kind
        if 2 < len(seen) <= PLANNED:
            return list(np.linspace(kind.low, kind.high, N_POINTS))
        return list(np.unique(np.quantile(seen, np.linspace(0, 1, N_POINTS), method="nearest")))

    def corners(self, pair: Term) -> list[list[Any]]:
        """Each input's levels: of a number, the widest two with rows at or beyond each corner."""
        numbers = [name for name in pair.names if isinstance(self.data.inputs[name], Number)]
        for share in np.arange(0, 0.5, 0.05):
            seen = (np.unique(self.rows[name]) for name in numbers)
            ends = [np.quantile(v, [share, 1 - share], method="nearest") for v in seen]
            if share and any(low == high for low, high in ends):
                break
            box = dict(zip(numbers, map(list, ends), strict=True))
            sides = [(self.rows[k] <= low, self.rows[k] >= high) for k, (low, high) in box.items()]
            if all(np.all(corner, axis=0).any() for corner in product(*sides)):
                break
        return [box.get(name) or self.values(name) for name in pair.names]

    def is_blend(self, pair: Term) -> bool:
        mixture = self.terms.parts.get(pair.names[0])
        return mixture is not None and pair.names[1] in mixture.names

    def trade(self, pair: Term, count: int) -> pd.DataFrame:
        """Mixtures in which one part replaces another, over their widest range."""
        first, second = pair.names
        joint, a, b = self.rows[first] + self.rows[second], self.rows[first], self.rows[second]
        least, most = (joint - b.max()).clip(a.min()), (joint - b.min()).clip(upper=a.max())
        row = (most - least).idxmax()
        amounts = np.linspace(least[row], most[row], count)
        line = self.rows.loc[[row] * count, self.terms.parts[first].names]
        return line.assign(**{first: amounts, second: joint[row] - amounts})

    def _estimate(self, fit: Fit, X: Floats) -> Floats:
        """Shape (rows, 3): the values, and their intervals."""
        variance = np.max([np.sum(X @ c * X, axis=1) for c in fit.covariances], axis=0)
        margins = np.outer(np.sqrt(variance.clip(0)), [0, -1, 1]) * stats.t.ppf(0.95, fit.spare)
        return self.terms.unit * ((X @ fit.weights)[:, None] + margins)

    def predict(self, term: Term, rows: pd.DataFrame) -> Floats:
        fit = self.terms.fit(self.terms.model(term))
        return self.data.y.mean() + self._estimate(fit, self.terms.design(fit, rows))

    def grid(self, pair: Term, levels: list[list[Any]]) -> Floats:
        rows = pd.DataFrame(product(*levels), columns=list(pair.names))
        return self.predict(pair, rows)[:, 0].reshape(len(levels[0]), -1)

    def _curve(self, name: str) -> pd.DataFrame:
        values = self.values(name)
        mean, low, high = self.predict(Term(MAIN, (name,)), pd.DataFrame({name: values})).T
        found = {"input": name, "value": pd.Series(values, dtype=object), "mean": mean}
        return pd.DataFrame(found | {"low": low, "high": high, "span": np.ptp(mean)})

    def _size(self, term: Term) -> Floats:
        """A change from end to end, a gap to the straight line, or half a change in a change."""
        fit, name = self.terms.fit(self.terms.model(term)), term.names[0]
        if term not in fit.owners:
            return np.full(3, np.nan)
        if term.kind == DRIFT:
            return self._estimate(fit, self.terms.contrast(term, fit))[0]
        if term.kind == PAIR and self.is_blend(term):
            options = [[-0.5, 1, -0.5]] @ self.terms.design(fit, self.trade(term, 3))
        elif term.kind == PAIR:
            a, b = self.corners(term)
            X = self.terms.design(fit, pd.DataFrame(product(a, b), columns=list(term.names)))
            # Half the difference between two differences: the textbook's interaction effect, which
            # is on the scale of a main effect.
            options = np.kron(_steps(len(a)), _steps(len(b))) @ X / 2
        else:
            values = self.values(name)
            X = self.terms.design(fit, pd.DataFrame({name: values}))
            if term.kind == BEND:
                along = np.interp(values, [values[0], values[-1]], [0, 1])
                options = X - X[0] - np.outer(along, X[-1] - X[0])
            elif isinstance(self.data.inputs[name], Number):
                options = X[-1:] - X[:1]
            else:
                options = _steps(len(X)) @ X
        return self._estimate(fit, options[[abs(options @ fit.weights).argmax()]])[0]

    def scatter(self) -> dict[str, pd.Series]:
        """For the inputs that change the noise: its size at each level, or in each half."""
        repeats = self.data.table.loc[self.rows.index, self.data.target].groupby(self.terms.copies)
        before = repeats.cumcount()  # each repeat against the mean of the earlier ones
        gaps = repeats.obj - (repeats.cumsum() - repeats.obj) / before.where(before > 0)
        noise = (gaps * np.sqrt(before / (before + 1))).dropna()
        fit = self.terms.fit(self.terms.model())
        if len(noise) < FEW_REPEATS <= fit.spare:
            noise = pd.Series(self.terms.unit * fit.residuals, self.terms.trials)
        found = {}
        if len(noise) < FEW_REPEATS or noise.std() < self.terms.unit * TINY**0.5:
            return {}
        for name, values in self.rows.loc[noise.index, self.terms.inputs].items():
            if isinstance(self.data.inputs[name], Number) and values.nunique() > PLANNED:
                values = values.groupby(values > values.median()).transform("median")
            sets = [np.sqrt(abs(group)) for _, group in noise.groupby(values) if len(group) > 2]
            if len(sets) > 1 and stats.f_oneway(*sets).pvalue < UNEVEN / len(self.terms.inputs):
                found[name] = np.sqrt((noise**2).groupby(values).mean())
        return found


def _steps(count: int) -> Floats:
    """Every later level less an earlier one."""
    earlier, later = np.triu_indices(count, 1)
    return np.eye(count)[later] - np.eye(count)[earlier]


def _upward(size: float, low: float, high: float) -> tuple[float, float, float]:
    return (size, low, high) if size >= 0 else (-size, -high, -low)
