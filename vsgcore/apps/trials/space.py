"""The settings that can really be run."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import qmc

from vsgcore.apps.prepare import EMPTY, Number, TableData
from vsgcore.apps.reading.cells import as_text, folded
from vsgcore.apps.trials.goals import Goal
from vsgcore.arrays import Floats
from vsgcore.table.layout import last_place, rounded


class Space:
    """Each number's `low`, `high` and `steps`, and each category's `levels`."""

    def __init__(self, data: TableData, given: Mapping[str, Goal]) -> None:
        if unusable := [name for name in given if name not in data.inputs]:
            raise ValueError(f"{unusable[0]!r} never changes, so its effect is unknown.")
        self.data = data
        self.limited, self.levels, ends = (
            [k for k in given if given[k].has_limits or given[k].values],
            dict[str, list[str]](),
            {},
        )
        for name, kind in data.inputs.items():
            if isinstance(kind, Number):
                ends[name] = self._ends(name, kind, given.get(name, Goal()))
            else:
                self.levels[name] = self._levels(name, kind, given.get(name, Goal()))
        table = pd.DataFrame(ends, ["low", "high", "step"], dtype=float).T
        self.low, self.high, self.steps = table["low"], table["high"], table["step"].copy()
        for names, total in data.mixtures:
            self.steps[names] = self.steps[names].min()
            if not self.low[names].sum() - 1e-9 <= total <= self.high[names].sum() + 1e-9:
                raise ValueError(
                    f"The limits of {', '.join(names)} do not let them sum to {total:g}."
                )

    def _ends(self, name: str, kind: Number, given: Goal) -> tuple[float, float, float]:
        """An end that is not given is the measured one."""
        asked = given.low, given.high
        if given.values:
            held = pd.to_numeric(given.values[0], errors="coerce")
            if len(given.values) > 1 or not given.low <= held <= given.high:
                raise ValueError(f"{name!r} can be held at one number, within any limits it has.")
            asked = held, held
        low, high = np.where(np.isfinite(asked), asked, np.array([kind.low, kind.high], float))
        if low > high:
            raise ValueError(
                f"{name!r} was measured from {kind.low:g} to {kind.high:g}. "
                "To go beyond that, give both limits."
            )
        span, seen = (
            float(kind.high) - float(kind.low),
            self.data.table[name].dropna().to_numpy(float),
        )
        step = last_place(seen, span)
        inner = np.ceil(low / step - 1e-6) * step, np.floor(high / step + 1e-6) * step
        if inner[0] > inner[1] + step / 2:  # the limits are finer than the user's own values
            return low, high, last_place(np.array([low, high]), span)
        return max(round(inner[0], 12), low) + 0.0, min(round(inner[1], 12), high), step

    @staticmethod
    def _levels(name: str, known: list[str], given: Goal) -> list[str]:
        if given == Goal():
            return [level for level in known if level != EMPTY]
        spelling = {folded(level): level for level in known}
        asked = [folded(as_text(level)) for level in given.values]
        if not asked or not set(asked) <= spelling.keys():
            raise ValueError(f"{name!r} is a category: it must be among {', '.join(known)}.")
        return [spelling[level] for level in dict.fromkeys(asked)]

    def allows(self, rows: pd.DataFrame, names: list[str]) -> pd.Series:
        """Whether each row is within the limits of these inputs."""
        inside = pd.Series(True, rows.index)
        for name in names:
            if name in self.levels:
                inside &= rows[name].isin(self.levels[name])
            else:
                inside &= rows[name].between(self.low[name], self.high[name])
        return inside

    def edges(self, rows: pd.DataFrame) -> Floats:
        """How many of each row's numbers are at an end. One that is near an end counts in part."""
        places = (2 * rows[self.low.index] - self.low - self.high) / (self.high - self.low)
        return (places.loc[:, self.high > self.low] ** 4).sum(axis=1).to_numpy(float)

    def _settled(self, numbers: Floats, levels: dict[str, Any]) -> pd.DataFrame:
        """Rows within the limits, with their sums right, at the user's own precision."""
        low, high = self.low.to_numpy(), self.high.to_numpy()
        numbers = numbers.clip(low, high)
        for names, total in self.data.mixtures:  # each part gives or takes as much as it can spare
            j = self.low.index.get_indexer(names)
            excess = numbers[:, j].sum(axis=1, keepdims=True) - total
            room = np.where(excess > 0, numbers[:, j] - low[j], high[j] - numbers[:, j])
            numbers[:, j] -= excess * room / (room.sum(axis=1, keepdims=True) + 1e-300)
        rows = rounded(
            pd.DataFrame(numbers, columns=self.low.index), self.steps, self.data.mixtures
        )
        rows = pd.DataFrame(rows.to_numpy().clip(low, high) + 0.0, columns=rows.columns)
        return rows.assign(**levels)[list(self.data.inputs)]

    def spread(self, count: int, rng: np.random.Generator) -> pd.DataFrame:
        """Settings all over the space."""
        unit = qmc.LatinHypercube(len(self.low), rng=rng).random(count)
        levels = {name: rng.choice(allowed, count) for name, allowed in self.levels.items()}
        return self._settled(self.low.to_numpy() + unit * (self.high - self.low).to_numpy(), levels)

    def near(
        self, rows: pd.DataFrame, count: int, reach: float, rng: np.random.Generator
    ) -> pd.DataFrame:
        """Settings around these rows, by about this share of each range."""
        rows, other = rows.iloc[np.arange(count) % len(rows)], self.spread(count, rng)
        noise = rng.normal(0, reach, (count, len(self.low))) * (self.high - self.low).to_numpy()
        stays = self.allows(rows, list(self.levels)).to_numpy()
        levels = {
            k: np.where(stays & (rng.random(count) > reach), rows[k], other[k]) for k in self.levels
        }
        return self._settled(rows[self.low.index].to_numpy(float) + noise, levels)
