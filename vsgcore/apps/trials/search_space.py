"""The search space: the settings that can really be run."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist
from scipy.stats import qmc

from vsgcore.apps.options import MAX_TRIALS
from vsgcore.apps.table_data import MIN_ROWS, Number, TableData
from vsgcore.apps.trials.constraints import Constraint, constant_sum, enumerate_grid, project
from vsgcore.apps.trials.goals import Goal
from vsgcore.apps.trials.ranges import Range, levels_of, range_of
from vsgcore.arrays import Floats
from vsgcore.table.coding import one_hot
from vsgcore.table.mixtures import Mixture, round_to_steps
from vsgcore.table.replicates import replicate_groups
from vsgcore.wording import join_with_and

# None of these was tuned.
N_DESIGNS = 200  # Latin hypercubes, of which a first design is the most evenly spread
N_EXTRA = 50  # further points in a sample, since rounding makes a few break a constraint
MAX_EXTRA_DIGITS = 7  # with so many, any equation holds to within the tolerance of a constraint


def _constraints(given: Mapping[str, Goal], numbers: list[str]) -> list[Constraint]:
    constraints = []
    for name, goal in given.items():
        if others := [column for column, _ in goal.weights if column not in numbers]:
            raise ValueError(f"{name!r} can sum only settings in numbers; {others[0]!r} is not.")
        if goal.weights:
            constraints.append(Constraint(name, pd.Series(dict(goal.weights)), goal))
    return constraints


def _mixtures(data: TableData, constraints: list[Constraint]) -> list[Mixture]:
    """The constant sums that were stated, and the others that the table keeps."""
    stated = [Mixture(list(c.weights.index), c.limits.low) for c in constraints if c.is_mixture]
    if data.table.empty:
        return stated
    components = {name for mixture in stated for name in mixture.names}
    return stated + [found for found in data.mixtures if components.isdisjoint(found.names)]


def _with_shared_steps(ranges: dict[str, Range], mixtures: list[Mixture]) -> dict[str, Range]:
    """The components of a mixture get the finest of their steps, so that rounding keeps its sum."""
    ranges = dict(ranges)
    for mixture in mixtures:
        step = min(ranges[name].step for name in mixture.names)
        ranges |= {name: ranges[name]._replace(step=step) for name in mixture.names}
    return ranges


def _count_solutions(ranges: dict[str, Range], constraints: list[Constraint]) -> int:
    """Those that differ within six digits. Closer ones owe themselves to a sum's tolerance."""
    points = enumerate_grid(ranges, constraints, np.random.default_rng(0))
    sizes = [max(abs(own.low), abs(own.high), own.step) for own in ranges.values()]
    return len((points / sizes).round(6).drop_duplicates())


def _ranges(
    data: TableData,
    given: Mapping[str, Goal],
    constraints: list[Constraint],
    mixtures: list[Mixture],
) -> dict[str, Range]:
    """Each number's range.

    Where no measured values set the precision, constrained settings get as many decimal places as
    it takes to leave a full batch of them: 1.37·A + 2.11·B = 120 has few whole solutions.
    """
    kinds = {name: kind for name, kind in data.inputs.items() if isinstance(kind, Number)}
    seen = {name: data.table[name].dropna().to_numpy(float) for name in kinds}
    tied = [name for name in kinds if any(name in c.weights for c in constraints)]
    unmeasured = [name for name in tied if len(seen[name]) < MIN_ROWS]

    def with_digits(extra_digits: int) -> dict[str, Range]:
        ranges = {}
        for name, kind in kinds.items():
            extra = extra_digits if name in unmeasured else 0
            ranges[name] = range_of(name, kind, seen[name], given.get(name, Goal()), extra)
        return _with_shared_steps(ranges, mixtures)

    if not unmeasured:
        return with_digits(0)
    counts = []
    for extra_digits in range(MAX_EXTRA_DIGITS + 1):
        ranges = with_digits(extra_digits)
        counts.append(_count_solutions({name: ranges[name] for name in tied}, constraints))
        if counts[-1] >= MAX_TRIALS:
            return ranges
    return with_digits(int(np.argmax(counts)))  # the fewest digits that give the most settings


def _cycle(rows: pd.DataFrame, count: int) -> pd.DataFrame:
    return rows.iloc[np.arange(count) % len(rows)].reset_index(drop=True)


@dataclass(frozen=True, eq=False)
class SearchSpace:
    names: list[str]  # of all settings, in the table's order
    ranges: dict[str, Range]  # of the numbers
    levels: dict[str, list[str]]  # of the categories
    constraints: list[Constraint]  # that the user stated
    mixtures: list[Mixture]  # the constant sums, stated or found in the table
    limited: list[str]  # the settings that the user limited

    @cached_property
    def low(self) -> pd.Series:
        return pd.Series({name: own.low for name, own in self.ranges.items()}, dtype=float)

    @cached_property
    def high(self) -> pd.Series:
        return pd.Series({name: own.high for name, own in self.ranges.items()}, dtype=float)

    @cached_property
    def steps(self) -> pd.Series:
        return pd.Series({name: own.step for name, own in self.ranges.items()}, dtype=float)

    @property
    def listed(self) -> dict[str, list[float]]:
        """The numbers that are kept to two values or more."""
        return {k: own.listed.tolist() for k, own in self.ranges.items() if len(own.listed) > 1}

    @property
    def logged(self) -> list[str]:
        return [name for name, own in self.ranges.items() if own.is_logged]

    def allows(self, rows: pd.DataFrame, names: list[str] | None = None) -> pd.Series:
        """Whether each row meets the constraints, and the stated limits or those of `names`."""
        inside = pd.Series(True, rows.index)
        choices = self.levels | self.listed
        for name in self.limited if names is None else names:
            if name in choices:
                inside &= rows[name].isin(choices[name])
            else:
                inside &= rows[name].between(self.low[name], self.high[name])
        for constraint in self.constraints:
            inside &= constraint.met_by(rows)
        return inside

    def _places(self, rows: pd.DataFrame) -> Floats:
        """The numbers, each from 0 to 1 across its range."""
        places = np.empty((len(rows), len(self.ranges)))
        for j, (name, own) in enumerate(self.ranges.items()):
            places[:, j] = own.to_unit(rows[name].to_numpy(float))
        return places

    def unit(self, rows: pd.DataFrame) -> Floats:
        """Rows on the scales that they are searched on, where each range is 1 long."""
        indicators = [one_hot(rows[name], levels) for name, levels in self.levels.items()]
        return np.hstack([self._places(rows), *indicators])

    def is_among(self, rows: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
        """Whether each row has the settings of one of the others."""
        points = self.unit(pd.concat([rows, others]))
        groups = replicate_groups(points.round(9))
        return np.isin(groups[: len(rows)], groups[len(rows) :])

    def edges(self, rows: pd.DataFrame) -> Floats:
        """How many of each row's numbers are at an end. One that is near an end counts in part."""
        is_free = [own.is_free for own in self.ranges.values()]
        from_centre = 2 * self._places(rows)[:, is_free] - 1
        return (from_centre**4).sum(axis=1)

    def _rounded(self, numbers: pd.DataFrame, mixtures: list[Mixture]) -> pd.DataFrame:
        rounded = round_to_steps(numbers, self.steps, mixtures)
        return rounded.clip(self.low, self.high, axis=1) + 0.0  # -0.0 becomes 0.0

    def _rows_at(self, places: Floats, levels: dict[str, Any]) -> pd.DataFrame:
        """Rows within the limits and at the user's own precision. A few may break a constraint."""
        X = np.empty(places.shape)
        for j, own in enumerate(self.ranges.values()):
            X[:, j] = own.from_unit(places[:, j])
        sums = [constant_sum(*mixture) for mixture in self.mixtures]
        X = project(X, self.ranges, self.constraints + sums)
        numbers = self._rounded(pd.DataFrame(X, columns=self.low.index), self.mixtures)
        return numbers.assign(**levels)[self.names]

    def _from_cube(self, cube: Floats) -> pd.DataFrame:
        """Rows from points of a unit cube, with a side for each number and then each category."""
        places, choices = np.hsplit(cube.copy(), [len(self.ranges)])
        for names, total in self.mixtures:
            # Exponential variates, scaled to the total, are uniform over the blends.
            columns = self.low.index.get_indexer(names)
            shares = -np.log1p(-places[:, columns])
            spans = (self.high - self.low)[names].to_numpy()
            scale = (total - self.low[names].sum()) / (shares @ spans + 1e-300)
            places[:, columns] = shares * scale[:, None]
        levels = {}
        for (name, allowed), column in zip(self.levels.items(), choices.T, strict=True):
            levels[name] = np.array(allowed)[(column * len(allowed)).astype(int)]
        return self._rows_at(places, levels)

    @cached_property
    def grid(self) -> pd.DataFrame:
        """Every allowed setting or, of very many, a sample. Their order is random but fixed."""
        rng = np.random.default_rng(0)
        codes = {
            name: Range(0, len(levels) - 1, 1, np.array([])) for name, levels in self.levels.items()
        }
        # The total that a table keeps may lie between two steps.
        sums = [
            constant_sum(names, self.steps[names[0]] * round(total / self.steps[names[0]]))
            for names, total in self.mixtures
        ]
        others = [constraint for constraint in self.constraints if not constraint.is_mixture]
        points = enumerate_grid(self.ranges | codes, others + sums, rng)
        levels = {k: np.array(self.levels[k])[points[k].to_numpy(int)] for k in self.levels}
        rows = self._rounded(points[self.low.index], []).assign(**levels)[self.names]
        return rows[self.allows(rows, [])].sample(frac=1, random_state=rng, ignore_index=True)

    def spread(self, count: int, rng: np.random.Generator) -> pd.DataFrame:
        """Settings all over the space."""
        cube = qmc.LatinHypercube(len(self.names), rng=rng).random(count + N_EXTRA)
        rows = self._from_cube(cube)
        rows = rows[self.allows(rows, [])]
        if len(rows.drop_duplicates()) < count / 2:  # few settings are allowed: miss none of them
            rows = pd.concat([rows, self.grid]).drop_duplicates()
        if rows.empty:
            texts = "; ".join(constraint.in_words() for constraint in self.constraints)
            raise ValueError(
                f"No setting within the ranges has {texts}, at the settings' decimal places."
            )
        return _cycle(rows, count)

    def near(
        self, rows: pd.DataFrame, count: int, radius: float, rng: np.random.Generator
    ) -> pd.DataFrame:
        """Settings around these rows, by about this share of each range."""
        rows = _cycle(rows, count)
        anywhere = self.spread(count, rng)
        places = self._places(rows) + rng.normal(0, radius, (count, len(self.ranges)))
        levels = {}
        for name, allowed in self.levels.items():
            stays = rows[name].isin(allowed).to_numpy() & (rng.random(count) > radius)
            levels[name] = np.where(stays, rows[name], anywhere[name])
        found = self._rows_at(places, levels)
        return found.where(self.allows(found, []), anywhere, axis=0)

    def design(self, n: int, rng: np.random.Generator) -> pd.DataFrame:
        """A maximin Latin hypercube, in random order. Each number takes many values."""
        sampler = qmc.LatinHypercube(len(self.names), scramble=False, rng=rng)
        rows = self._from_cube(np.vstack([sampler.random(n) for _ in range(N_DESIGNS)]))
        rows = rows.where(self.allows(rows, []), self.spread(len(rows), rng), axis=0)
        designs = self.unit(rows).reshape(N_DESIGNS, n, -1)
        # Morris and Mitchell's criterion, which stays finite here if two points coincide.
        crowding = [np.sum((pdist(design) + 1e-3) ** -4.0) for design in designs]
        start = n * int(np.argmin(crowding))
        return rows.iloc[start : start + n].reset_index(drop=True)


def _check_mixture(mixture: Mixture, ranges: Mapping[str, Range]) -> None:
    least = sum(ranges[name].low for name in mixture.names)
    most = sum(ranges[name].high for name in mixture.names)
    if not least - 1e-9 <= mixture.total <= most + 1e-9:
        raise ValueError(
            f"Within their limits, {join_with_and(mixture.names)} cannot sum to {mixture.total:g}."
        )


def search_space(data: TableData, given: Mapping[str, Goal]) -> SearchSpace:
    """From the table's settings, and the statements on them or on their sums."""
    own = {name: goal for name, goal in given.items() if not goal.weights}
    if unusable := [name for name in own if name not in data.inputs]:
        raise ValueError(f"{unusable[0]!r} never changes, so its effect is unknown.")
    levels = {
        name: levels_of(name, kind, own.get(name, Goal()))
        for name, kind in data.inputs.items()
        if not isinstance(kind, Number)
    }
    constraints = _constraints(given, [name for name in data.inputs if name not in levels])
    mixtures = _mixtures(data, constraints)
    ranges = _ranges(data, own, constraints, mixtures)
    for mixture in mixtures:
        _check_mixture(mixture, ranges)
    limited = [name for name, goal in own.items() if goal.has_limits or goal.values]
    return SearchSpace(list(data.inputs), ranges, levels, constraints, mixtures, limited)
