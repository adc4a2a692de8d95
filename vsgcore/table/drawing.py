"""Virtual rows in a table's own units, from a sampler that works on [-1, 1]."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.arrays import Floats, Ints
from vsgcore.networks.samplers import Sampler, checked_draw
from vsgcore.scaling import Scale
from vsgcore.table.mixtures import find_mixtures, round_to_steps

# A sampler sees at most this many real rows, since some compare every pair. Not tuned.
MAX_PARENTS = 2000


class VirtualRows(NamedTuple):
    X: Floats
    parents: Ints | None  # the position of the real row behind each, if the sampler names it
    y: Floats | None  # the sampler's own labels, if it has any


def draw_rows(
    sampler: Sampler, X: Floats, y: Floats, size: int, rng: np.random.Generator
) -> VirtualRows:
    """`size` virtual rows. A column of whole numbers stays whole."""
    x_scale = Scale.to_range(X)
    y_scale = Scale.to_range(y)
    shown = rng.permutation(len(y))[:MAX_PARENTS]

    # A sampler takes a training set for each member of an ensemble. Here there is one member.
    scaled_X = x_scale.apply(X[shown])[np.newaxis]
    scaled_y = y_scale.apply(y[shown])[np.newaxis]
    draw = checked_draw(sampler, scaled_X, scaled_y, size, rng)

    virtual_X = x_scale.undo(draw.X[0])
    virtual_X = _snap_to_range_ends(virtual_X, X, tolerance=1e-9 * x_scale.spread)
    virtual_X = _round_whole_columns(virtual_X, X)
    parents = None if draw.parents is None else shown[draw.parents[0]]
    virtual_y = None if draw.y is None else y_scale.undo(draw.y[0])
    return VirtualRows(virtual_X, parents, virtual_y)


def _snap_to_range_ends(virtual: Floats, real: Floats, tolerance: Floats) -> Floats:
    """Scaling there and back can push a column's least or greatest value just out of range."""
    for end in (real.min(axis=0), real.max(axis=0)):
        virtual = np.where(abs(virtual - end) <= tolerance, end, virtual)
    return virtual


def _round_whole_columns(virtual: Floats, real: Floats) -> Floats:
    """Round the columns that are whole in every real row, and keep their constant sums."""
    is_whole = (real % 1 == 0).all(axis=0)
    if not is_whole.any():
        return virtual
    names = pd.RangeIndex(real.shape[1]).astype(str)
    mixtures = find_mixtures(pd.DataFrame(real, columns=names))
    steps = pd.Series(1.0, index=names[is_whole])
    return round_to_steps(pd.DataFrame(virtual, columns=names), steps, mixtures).to_numpy()
