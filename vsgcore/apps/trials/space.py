"""The settings that can really be run."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist
from scipy.stats import qmc

from vsgcore.apps.prepare import Number, TableData
from vsgcore.apps.trials.goals import Goal
from vsgcore.apps.trials.ranges import levels_of, range_of
from vsgcore.arrays import Floats
from vsgcore.table.coding import one_hot
from vsgcore.table.mixtures import Mixture, round_to_steps
from vsgcore.wording import join_with_and

PROJECTIONS = 30  # rounds of moving settings onto each sum and constraint in turn
N_DESIGNS = 200  # Latin hypercubes, of which a first design is the most evenly spread


class Constraint(NamedTuple):
    """low ≤ Σ weight·setting ≤ high."""

    text: str
    weights: pd.Series
    low: float
    high: float

    @property
    def is_mixture(self) -> bool:
        return self.low == self.high and (self.weights == 1).all()

    def met_by(self, rows: pd.DataFrame) -> pd.Series:
        parts = rows[self.weights.index].astype(float) * self.weights
        slack, total = 1e-9 * parts.abs().sum(axis=1), parts.sum(axis=1)
        return total.between(self.low - slack, self.high + slack)


class Space:
    """Each number's `low`, `high` and `steps`, each category's `levels`, and what ties them."""

    def __init__(self, data: TableData, given: Mapping[str, Goal]) -> None:
        self.data, self.ranges, self.levels = data, {}, {}
        own = {name: goal for name, goal in given.items() if not goal.weights}
        if unusable := [name for name in own if name not in data.inputs]:
            raise ValueError(f"{unusable[0]!r} never changes, so its effect is unknown.")
        self.limited = [name for name, goal in own.items() if goal.has_limits or goal.values]
        for name, kind in data.inputs.items():
            if isinstance(kind, Number):
                seen = data.table[name].dropna().to_numpy(float)
                self.ranges[name] = range_of(name, kind, seen, own.get(name, Goal()))
            else:
                self.levels[name] = levels_of(name, kind, own.get(name, Goal()))
        self.low = pd.Series({name: r.low for name, r in self.ranges.items()}, dtype=float)
        self.high = pd.Series({name: r.high for name, r in self.ranges.items()}, dtype=float)
        self.steps = pd.Series({name: r.step for name, r in self.ranges.items()}, dtype=float)
        self.listed = {k: r.listed.tolist() for k, r in self.ranges.items() if len(r.listed) > 1}
        self.logged = [name for name, r in self.ranges.items() if r.is_logged]
        self.constraints = [self._constraint(k, goal) for k, goal in given.items() if goal.weights]
        self.mixtures = self._mixtures()

    def _constraint(self, name: str, goal: Goal) -> Constraint:
        weights = pd.Series(dict(goal.weights))
        if others := weights.index.difference(self.low.index).tolist():
            raise ValueError(f"{name!r} can sum only settings in numbers; {others[0]!r} is not.")
        return Constraint(goal.in_words(name), weights, goal.low, goal.high)

    def _mixtures(self) -> list[Mixture]:
        """The constant sums that were stated, and the others that the table keeps."""
        found = [Mixture(list(c.weights.index), c.low) for c in self.constraints if c.is_mixture]
        stated = {name for names, _ in found for name in names}
        if len(self.data.table):
            found += [mixture for mixture in self.data.mixtures if stated.isdisjoint(mixture.names)]
        for names, total in found:
            self.steps[names] = self.steps[names].min()
            if not self.low[names].sum() - 1e-9 <= total <= self.high[names].sum() + 1e-9:
                raise ValueError(
                    f"Within their limits, {join_with_and(names)} cannot sum to {total:g}."
                )
        return found

    def allows(self, rows: pd.DataFrame, names: list[str] | None = None) -> pd.Series:
        """Whether each row meets the constraints, and the stated limits or those of `names`."""
        inside = pd.Series(True, rows.index)
        for name in self.limited if names is None else names:
            if name in self.levels or name in self.listed:
                inside &= rows[name].isin((self.levels | self.listed)[name])
            else:
                inside &= rows[name].between(self.low[name], self.high[name])
        for constraint in self.constraints:
            inside &= constraint.met_by(rows)
        return inside

    def _places(self, rows: pd.DataFrame) -> Floats:
        columns = [r.places(rows[name].to_numpy(float)) for name, r in self.ranges.items()]
        return np.reshape(columns, (len(columns), len(rows))).T

    def unit(self, rows: pd.DataFrame) -> Floats:
        """Rows on the scales that they are searched on, where each range is 1 long."""
        flags = [one_hot(rows[name], levels) for name, levels in self.levels.items()]
        return np.hstack([self._places(rows), *flags])

    def edges(self, rows: pd.DataFrame) -> Floats:
        """How many of each row's numbers are at an end. One that is near an end counts in part."""
        is_free = [r.high > r.low and not len(r.listed) for r in self.ranges.values()]
        return ((2 * self._places(rows)[:, is_free] - 1) ** 4).sum(axis=1)

    def _projected(self, numbers: Floats) -> Floats:
        """Each setting gives or takes its share of what a sum is out by, if it has room."""
        low, high = self.low.to_numpy(), self.high.to_numpy()
        free = ~self.low.index.isin(self.listed)
        ties = [(c.weights, c.low, c.high) for c in self.constraints]
        ties += [(pd.Series(1.0, names), total, total) for names, total in self.mixtures]
        lines = [(w.reindex(self.low.index, fill_value=0).to_numpy(), a, b) for w, a, b in ties]
        for weights, least, most in lines * (PROJECTIONS if len(lines) > 1 else 1):
            totals = numbers @ weights[:, None]
            excess = totals - totals.clip(least, most)
            room = np.where(excess * weights > 0, numbers - low, high - numbers) * free
            spare = (room * abs(weights)).sum(axis=1, keepdims=True) + 1e-300
            numbers = (numbers - np.sign(weights) * room * (excess / spare)).clip(low, high)
        return numbers

    def _settled(self, places: Floats, levels: dict[str, Any]) -> pd.DataFrame:
        """Rows within the limits and at the user's own precision. A few may break a constraint."""
        columns = [r.at(column) for r, column in zip(self.ranges.values(), places.T, strict=True)]
        numbers = self._projected(np.reshape(columns, places.T.shape).T)
        rows = pd.DataFrame(numbers, columns=self.low.index)
        rows = round_to_steps(rows, self.steps, self.mixtures)
        rows = rows.clip(self.low, self.high, axis=1) + 0.0
        return rows.assign(**levels)[list(self.data.inputs)]

    def _evenly(self, cube: Floats) -> pd.DataFrame:
        """Rows from points of a unit cube, with a side for each number and then each category."""
        (places, choices), levels = np.hsplit(cube.copy(), [len(self.ranges)]), {}
        for names, total in self.mixtures:  # uniform over the blends
            j, spans = self.low.index.get_indexer(names), (self.high - self.low)[names].to_numpy()
            shares = -np.log1p(-places[:, j])
            scale = (total - self.low[names].sum()) / (shares @ spans + 1e-300)
            places[:, j] = shares * scale[:, None]
        for (name, allowed), column in zip(self.levels.items(), choices.T, strict=True):
            levels[name] = np.array(allowed)[(column * len(allowed)).astype(int)]
        return self._settled(places, levels)

    def spread(self, count: int, rng: np.random.Generator) -> pd.DataFrame:
        """Settings all over the space."""
        rows = self._evenly(qmc.LatinHypercube(len(self.data.inputs), rng=rng).random(count + 50))
        rows = rows[self.allows(rows, [])]
        if rows.empty:
            texts = "; ".join(constraint.text for constraint in self.constraints)
            raise ValueError(f"No setting within the ranges has {texts}.")
        return rows.iloc[np.arange(count) % len(rows)].reset_index(drop=True)

    def near(
        self, rows: pd.DataFrame, count: int, reach: float, rng: np.random.Generator
    ) -> pd.DataFrame:
        """Settings around these rows, by about this share of each range."""
        rows, other = rows.iloc[np.arange(count) % len(rows)], self.spread(count, rng)
        places, levels = self._places(rows) + rng.normal(0, reach, (count, len(self.low))), {}
        for name, allowed in self.levels.items():
            stays = rows[name].isin(allowed).to_numpy() & (rng.random(count) > reach)
            levels[name] = np.where(stays, rows[name], other[name])
        found = self._settled(places, levels)
        return found.where(self.allows(found, []), other, axis=0)

    def design(self, n: int, rng: np.random.Generator) -> pd.DataFrame:
        """A first design, in random order. Each number takes many values, so curvature shows."""
        cubes = qmc.LatinHypercube(len(self.data.inputs), scramble=False, rng=rng)
        rows = self._evenly(np.vstack([cubes.random(n) for _ in range(N_DESIGNS)]))
        rows = rows.where(self.allows(rows, []), self.spread(len(rows), rng), axis=0)
        designs = self.unit(rows).reshape(N_DESIGNS, n, -1)
        crowding = [np.sum((pdist(design) + 1e-3) ** -4.0) for design in designs]
        return rows.iloc[n * np.argmin(crowding) + np.arange(n)].reset_index(drop=True)
