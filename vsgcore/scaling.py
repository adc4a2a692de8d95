"""Scaling each column of the data, and back."""

from typing import NamedTuple, Self

import numpy as np

from vsgcore.arrays import Floats

MAX_SCALED = 1e6  # scaled values stop here: long after tanh saturates, long before any overflow
ROUNDING_ERROR = 1e-15  # a column that varies by less than this share of its size is constant


class Scale(NamedTuple):
    """scaled = (value - centre) / spread. A constant column has spread 0 and scales to 0."""

    centre: Floats
    spread: Floats

    @classmethod
    def to_range(cls, values: Floats) -> Self:
        """Map each column onto [-1, 1]."""
        # Halved first, so that neither their sum nor their difference overflows.
        half_min = values.min(axis=0) / 2
        half_max = values.max(axis=0) / 2
        half_range = half_max - half_min
        varies = half_range > ROUNDING_ERROR * abs(half_max)
        return cls(centre=half_min + half_max, spread=half_range * varies)

    @classmethod
    def to_standard(cls, values: Floats) -> Self:
        """Give each column mean 0 and variance 1."""
        to_range = cls.to_range(values)  # first, so that no square overflows
        scaled = to_range.apply(values)
        mean = to_range.undo(scaled.mean(axis=0))
        return cls(centre=mean, spread=to_range.spread * scaled.std(axis=0))

    @classmethod
    def identity(cls, values: Floats) -> Self:
        """Leave each column as it is."""
        return cls(centre=np.zeros(values.shape[1:]), spread=np.ones(values.shape[1:]))

    @property
    def divisor(self) -> Floats:
        """The spread, but infinite for a constant column, so that dividing by it gives 0."""
        return np.where(self.spread > 0, self.spread, np.inf)

    def apply(self, values: Floats) -> Floats:
        """The scaled values, in the C order that kernels take."""
        with np.errstate(over="ignore"):  # an infinity is clipped like any other huge value
            scaled = (values - self.centre) / self.divisor
        return np.ascontiguousarray(scaled.clip(-MAX_SCALED, MAX_SCALED))

    def undo(self, scaled: Floats) -> Floats:
        """The values in their own units."""
        return scaled * self.spread + self.centre


SCALINGS = {"range": Scale.to_range, "standard": Scale.to_standard, "none": Scale.identity}


def quantize(scaled: Floats) -> Floats:
    """Round to multiples of 2⁻²⁴, about 7 decimals.

    Scaling leaves rounding errors that depend on the units, and training magnifies them. After
    this, metres and millimetres give the same bits, and so the same model.
    """
    return np.rint(scaled * 2**24) / 2**24
