"""A quantity's natural bounds, and the scales on which a model can see it."""

import re
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from vsgcore.arrays import Floats
from vsgcore.scaling import Scale

Bounds = tuple[float, float]
NAMES = {1.0: "plain", 0.5: "square root", 0.0: "logarithmic"}
WIDE = 1.5  # below this ratio of farthest to nearest, a curved scale is as good as a plain one
_PERCENT = re.compile(r"%|percent|prozent|\bpct\b|퍼센트", re.IGNORECASE)


def natural_bounds(y: Floats, name: Any = "") -> Bounds:
    """Zero if no value is negative; and 100 if the name says percent, and no value is above."""
    if y.min() < 0:
        return -np.inf, np.inf
    is_percentage = y.max() <= 100 and _PERCENT.search(str(name))
    return 0.0, 100.0 if is_percentage else np.inf


def bounds_of(given: Any, y: Floats, name: Any = "") -> Bounds:
    """From an estimator's `bounds`: "auto", or (low, high) with None for no end."""
    match given:
        case str("auto"):
            return natural_bounds(y, name)
        case [Real() | None as floor, Real() | None as ceiling]:
            low = -np.inf if floor is None else float(floor)
            high = np.inf if ceiling is None else float(ceiling)
            if low <= y.min() and y.max() <= high:
                return low, high
            span = f"{y.min():g} to {y.max():g}"
            raise ValueError(f"bounds are {low:g} to {high:g}, but the values span {span}.")
    raise ValueError(f"bounds must be 'auto' or (low, high); got {given!r}.")


@dataclass
class Warp:
    """A power of the distance from a bound (0 is the logarithm), with mean 0 and variance 1.

    Beyond the values that it has seen it goes on straight, so that nothing grows exponentially.
    """

    power: float
    origin: float
    reach: float  # from the origin to the farthest value; negative from an upper bound
    nearest: float  # as a share of that
    scale: Scale

    @classmethod
    def fitted(cls, values: Floats, power: float = 1.0, bound: float = 0.0) -> "Warp":
        warp = cls(power, 0.0, 1.0, 0.0, Scale.identity(values))
        if power != 1:
            offsets = values - bound
            if (offsets == 0).any():  # make room for a value that lies on the bound
                bound -= min(offsets[offsets != 0], key=abs) / 2
            warp.origin, warp.reach = bound, max(values - bound, key=abs)
            warp.nearest = ((values - bound) / warp.reach).min()
        warp.scale = Scale.to_standard(warp._bend(values))
        return warp

    @property
    def name(self) -> str:
        return NAMES[self.power] + (", from the top" if self.reach < 0 else "")

    def _shares(self, values: Floats) -> tuple[Floats, Floats]:
        with np.errstate(over="ignore"):
            share = ((values - self.origin) / self.reach).clip(-1e100, 1e100)
        return share, share.clip(self.nearest, 1)

    def _bend(self, values: Floats) -> Floats:
        if self.power == 1:
            return values
        share, seen = self._shares(values)
        bent = (seen**self.power - 1) / self.power if self.power else np.log(seen)
        return bent + (share - seen) * seen ** (self.power - 1)

    def apply(self, values: Floats) -> Floats:
        return self.scale.apply(self._bend(values))

    def undo(self, z: Floats) -> Floats:
        bent = self.scale.undo(z)
        if self.power == 1:
            return bent
        below = np.minimum(bent, 0)
        share = (
            (1 + self.power * below).clip(0) ** (1 / self.power) if self.power else np.exp(below)
        )
        return self.origin + self.reach * (share + bent - below)

    def log_slope(self, values: Floats) -> Floats:
        """ln |dz/dvalue|, which turns a density on this scale into one of the values."""
        bend = (self.power - 1) * np.log(self._shares(values)[1]) if self.power != 1 else 0 * values
        return bend - np.log(abs(self.reach)) - np.log(self.scale.spread or 1)


def _is_wide(values: Floats, bound: float) -> bool:
    distances = abs(values - bound)
    return bool(np.isfinite(bound) and distances.max() / WIDE > distances.min() and np.ptp(values))


def target_warps(y: Floats, bounds: Bounds) -> list[Warp]:
    """The plain scale, and the curved ones that the bounds allow."""
    low, high = bounds
    curved = [(0.5, low), (0.0, low), (0.0, high)]
    return [Warp.fitted(y), *(Warp.fitted(y, p, end) for p, end in curved if _is_wide(y, end))]


@dataclass
class View:
    """Standardised inputs, of which some columns may be logarithms."""

    scale: Scale
    logged: dict[int, Warp]

    def apply(self, X: Floats) -> Floats:
        Z = self.scale.apply(X)
        for j, warp in self.logged.items():
            Z[:, j] = warp.apply(X[:, j])
        return Z


def input_views(X: Floats) -> list[View]:
    """The inputs as given and, if that differs, with logarithms of those that are not negative."""
    scale = Scale.to_standard(X)
    logged = {
        j: Warp.fitted(column, 0.0)
        for j, column in enumerate(X.T)
        if column.min() >= 0 and _is_wide(column, 0) and len(np.unique(column)) > 2
    }
    return [View(scale, {}), View(scale, logged)] if logged else [View(scale, {})]
