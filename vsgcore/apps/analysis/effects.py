"""What the model says each input does, alone and with another. Constant sums are kept."""

from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd

from vsgcore.apps.prepare import Number, TableData
from vsgcore.arrays import Floats
from vsgcore.base import one_thread
from vsgcore.bayes.estimator import centre
from vsgcore.table.layout import Mixture

BACKGROUND = 24  # measured rows that an effect is averaged over
N_POINTS = 15  # along a curve
N_PAIRED = 7  # the strongest inputs, whose pairs are examined
LIKELY = 0.75  # a step the other way counts if this share of the samples agrees
NOTABLE = 0.1  # and if it is this share of the average step
INTERACTIONS = ["first", "second", "size", "low", "high"]


def _summary(samples: Floats) -> dict[str, Any]:
    low, high = np.quantile(samples, [0.05, 0.95], axis=-1)
    return {"mean": centre(samples), "low": low, "high": high}


class Effects:
    """`curves` has each input's curve, `inputs` a row per input, and `pairs` a row per pair.

    All come strongest first. Sizes are in the target's units, with 90% intervals.
    """

    @one_thread()
    def __init__(self, data: TableData, model: Any) -> None:
        self.data, self.model = data, model
        self.rows = data.filled(data.table).sample(min(BACKGROUND, len(data.table)), random_state=0)
        curves, inputs = zip(*map(self._alone, data.inputs), strict=True)
        self.inputs = pd.DataFrame(inputs, list(data.inputs)).sort_values("span", ascending=False)
        self.curves = pd.concat(curves).sort_values("span", ascending=False, kind="stable")
        strongest = self.inputs["reach"].nlargest(N_PAIRED).index
        chosen = [name for name in data.inputs if name in strongest]
        pairs = filter(None, (self._together(*pair) for pair in combinations(chosen, 2)))
        columns = [*INTERACTIONS, "chance", "blend", "varied", "held", "from_to", "at", "steps"]
        self.pairs = pd.DataFrame(pairs, columns=columns).sort_values("size", ascending=False)

    def mixture_of(self, name: str) -> Mixture | None:
        return next((mixture for mixture in self.data.mixtures if name in mixture.names), None)

    def values(self, name: str, count: int) -> list[Any]:
        """Levels, or points across the range. Nothing is known between an input's only two."""
        kind = self.data.inputs[name]
        if not isinstance(kind, Number):
            return kind
        return list(
            np.linspace(kind.low, kind.high, count if self.data.table[name].nunique() > 2 else 2)
        )

    def levels(self, name: str) -> list[Any]:
        """A low, a middle and a high measured value, or a category's levels."""
        if not isinstance(self.data.inputs[name], Number):
            return self.values(name, 0)
        seen = np.unique(self.data.table[name].dropna())
        return sorted(set(np.quantile(seen, [0.1, 0.5, 0.9], method="nearest")))

    def samples(self, *grids: tuple[str, list[Any]]) -> Floats:
        """With these inputs set to these values: shape (*values, background rows, samples)."""
        names, values = zip(*grids, strict=True)
        settings = list(product(*values))
        rows = self.rows.iloc[np.tile(np.arange(len(self.rows)), len(settings))]
        for name, column in zip(names, zip(*settings, strict=True), strict=True):
            value, mixture = np.repeat(column, len(self.rows)), self.mixture_of(name)
            rows = mixture.with_part(rows, name, value) if mixture else rows.assign(**{name: value})
        found = self.model.predict_samples(self.data.encode(rows))
        return found.reshape(*map(len, values), len(self.rows), -1)

    def _alone(self, name: str) -> tuple[pd.DataFrame, dict[str, Any]]:
        values = self.values(name, N_POINTS)
        samples = self.samples((name, values))
        average = samples.mean(axis=1)
        curve = _summary(average)
        bottom, top, span = curve["mean"].argmin(), curve["mean"].argmax(), np.ptp(curve["mean"])
        steps, gain = samples[top] - samples[bottom], average[top] - average[bottom]
        against = ((steps < 0).mean(axis=1) > LIKELY) & (centre(steps) < -NOTABLE * span)
        facts = {"span": span, "bottom": values[bottom], "top": values[top]}
        facts |= {"chance": np.mean(gain > 0), "reverses": against.mean()}
        facts |= {
            "reach": np.ptp(samples.mean(axis=2), axis=0).mean()
        }  # counts effects that cancel
        return pd.DataFrame({"input": name, "value": values, **curve, "span": span}), facts

    def _together(self, first: str, second: str) -> dict[str, Any] | None:
        """How much a step in one input changes with the other, at the levels where that is most."""
        mixture = self.mixture_of(first)
        if mixture and second in mixture.names:
            return self._blend(first, second) if len(mixture.names) > 2 else None
        a, b = self.levels(first), self.levels(second)
        if min(len(a), len(b)) < 2:
            return None
        grid = self.samples((first, a), (second, b)).mean(axis=2)
        middle = centre(grid)
        steps = middle[:, None] - middle  # [to, from, level of second]
        changes = steps[..., None] - steps[:, :, None]
        to, start, at, other = np.unravel_index(changes.argmax(), changes.shape)
        change = grid[to, at] - grid[start, at] - grid[to, other] + grid[start, other]
        rows, columns = sorted([start, to]), sorted([at, other])
        corners, names = middle[np.ix_(rows, columns)], (first, second)
        levels = tuple(a[i] for i in rows), tuple(b[j] for j in columns)
        # Tell it from the side of the input whose effect comes nearer to reversing.
        if abs(np.diff(corners, axis=1).sum()) < abs(np.diff(corners, axis=0).sum()):
            corners, names, levels = corners.T, (second, first), (levels[1], levels[0])
        about: dict[str, Any] = dict(
            zip(["varied", "held", "from_to", "at"], [*names, *levels], strict=True)
        )
        about |= {"blend": False, "steps": tuple(corners[1] - corners[0])}
        return _pair(first, second, change) | about

    def trade(self, first: str, second: str, count: int) -> tuple[Floats, Floats]:
        """Amounts of one part, and samples, as it replaces another over their widest range."""
        rows = self.data.filled(self.data.table)
        joint, a, b = rows[first] + rows[second], rows[first], rows[second]
        least, most = (joint - b.max()).clip(a.min()), (joint - b.min()).clip(upper=a.max())
        row = (most - least).idxmax()
        amounts = np.linspace(least[row], most[row], count)
        line = rows.loc[[row] * count].assign(**{first: amounts, second: joint[row] - amounts})
        return amounts, self.model.predict_samples(self.data.encode(line))

    def _blend(self, first: str, second: str) -> dict[str, Any]:
        """How far the middle of that range is from the mean of its ends."""
        start, middle, end = self.trade(first, second, 3)[1]
        excess = middle - (start + end) / 2
        size = float(centre(excess))
        return _pair(first, second, np.sign(size) * excess) | {"blend": True, "steps": (size,)}


def _pair(first: str, second: str, samples: Floats) -> dict[str, Any]:
    size, low, high = map(float, _summary(samples).values())
    found = dict(zip(INTERACTIONS, [first, second, size, low, high], strict=True))
    return found | {"chance": np.mean(samples > 0)}
