"""The scales on which the model can see the data: Box-Cox warps of y, and logarithms of inputs."""

from dataclasses import dataclass, replace

import numpy as np

from vsgcore.arrays import Floats
from vsgcore.bayes.bounds import Bounds
from vsgcore.scaling import Scale

POWER_NAMES = {1.0: "plain", 0.5: "square root", 0.0: "logarithmic"}

# A curved scale is tried only if the farthest value is this many times as far from the bound as
# the nearest. Over a narrower range it is nearly straight. By judgement.
MIN_RANGE_RATIO = 1.5


@dataclass(frozen=True)
class Warp:
    """A Box-Cox transform of the distance from a bound, standardised to mean 0 and variance 1.

    With u = (value - origin) / reach, it is (u^power - 1) / power, or ln u if the power is 0.
    Power 1 only standardises. Beyond the values that it was fitted to, it follows its tangent.
    """

    power: float
    origin: float  # the bound
    reach: float  # from the origin to the farthest value; negative from an upper bound
    nearest: float  # the least u that it was fitted to; the greatest is 1
    scale: Scale  # standardises the result

    @property
    def name(self) -> str:
        return POWER_NAMES[self.power] + (", from the top" if self.reach < 0 else "")

    def apply(self, values: Floats) -> Floats:
        """z, for values in their own units."""
        return self.scale.apply(self.box_cox(values))

    def undo(self, z: Floats) -> Floats:
        """The values, in their own units.

        Past the farthest value this follows the tangent, so that nothing grows exponentially.
        Towards the origin it follows the curve, and so never crosses the origin.
        """
        transformed = self.scale.undo(z)
        if self.power == 1:
            return transformed
        on_curve = np.minimum(transformed, 0)  # the farthest value maps to 0, with slope 1
        if self.power == 0:
            u = np.exp(on_curve)
        else:
            u = (1 + self.power * on_curve).clip(0) ** (1 / self.power)
        return self.origin + self.reach * (u + transformed - on_curve)

    def log_jacobian(self, values: Floats) -> Floats:
        """ln |dz/dvalue|, which turns a density of z into a density of the values."""
        if self.power == 1:
            log_slope = 0 * values
        else:
            u = self._distance(values).clip(self.nearest, 1)
            log_slope = (self.power - 1) * np.log(u)
        spread = self.scale.spread or 1  # it is 0 for a constant target
        return log_slope - np.log(abs(self.reach)) - np.log(spread)

    def box_cox(self, values: Floats) -> Floats:
        """The transform, before it is standardised."""
        if self.power == 1:
            return values
        u = self._distance(values)
        inside = u.clip(self.nearest, 1)
        curve = np.log(inside) if self.power == 0 else (inside**self.power - 1) / self.power
        slope = inside ** (self.power - 1)
        return curve + (u - inside) * slope

    def _distance(self, values: Floats) -> Floats:
        """u, kept finite for absurdly distant values."""
        with np.errstate(over="ignore"):
            return ((values - self.origin) / self.reach).clip(-1e100, 1e100)


def fit_warp(values: Floats, power: float = 1.0, bound: float = 0.0) -> Warp:
    """The warp of this power that standardises these values. They lie on one side of `bound`."""
    if power == 1:
        return Warp(power, origin=0.0, reach=1.0, nearest=0.0, scale=Scale.to_standard(values))
    offsets = values - bound
    origin = bound
    if (offsets == 0).any():  # ln 0 is infinite, so step back by half the way to the next value
        origin = bound - min(offsets[offsets != 0], key=abs) / 2
    reach = max(values - origin, key=abs)
    nearest = ((values - origin) / reach).min()
    unscaled = Warp(power, origin, reach, nearest, Scale.identity(values))
    return replace(unscaled, scale=Scale.to_standard(unscaled.box_cox(values)))


def _has_wide_range(values: Floats, bound: float) -> bool:
    """Whether a curved scale that starts at this bound would differ from the plain one."""
    if not np.isfinite(bound) or np.ptp(values) == 0:
        return False
    distances = abs(values - bound)
    return bool(distances.max() / MIN_RANGE_RATIO > distances.min())


def target_warps(y: Floats, bounds: Bounds) -> list[Warp]:
    """The plain scale, and the curved ones that the bounds allow."""
    low, high = bounds
    warps = [fit_warp(y)]
    for power, bound in [(0.5, low), (0.0, low), (0.0, high)]:
        if _has_wide_range(y, bound):
            warps.append(fit_warp(y, power, bound))
    return warps


@dataclass(frozen=True)
class InputTransform:
    """Standardises the inputs, after taking the logarithm of some."""

    scale: Scale
    logged: dict[int, Warp]  # by column

    def apply(self, X: Floats) -> Floats:
        Z = self.scale.apply(X)
        for j, warp in self.logged.items():
            Z[:, j] = warp.apply(X[:, j])
        return Z


def input_transforms(X: Floats) -> list[InputTransform]:
    """The inputs as given and, if that differs, with logarithms of those that are not negative."""
    scale = Scale.to_standard(X)
    logged = {}
    for j, column in enumerate(X.T):
        # Two levels standardise to the same numbers on any scale.
        if column.min() >= 0 and _has_wide_range(column, 0) and len(np.unique(column)) > 2:
            logged[j] = fit_warp(column, power=0.0)
    transforms = [InputTransform(scale, {})]
    if logged:
        transforms.append(InputTransform(scale, logged))
    return transforms
