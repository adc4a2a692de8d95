"""Training an ensemble: sharing its networks and their rows out over the lanes.

Eight networks train at once, one in each lane. A lone network would leave seven lanes idle, so
every lane gets a copy of it and an eighth of its rows, and the lanes' sums are added up.
"""

import numpy as np

from vsgcore.arrays import Floats, Ints
from vsgcore.compiled.jit import kernel, kernel_part
from vsgcore.compiled.lanes import WIDTH, as_lanes, from_lanes, lane_floats, splat, to_lanes
from vsgcore.networks.levenberg_marquardt import LaneData, levenberg_marquardt


@kernel
def train(
    weights: Floats,
    X: Floats,
    y: Floats,
    sample_weight: Floats,
    sets: Ints,
    n_epochs: int,
    decay: float,
) -> None:
    """Train each network `weights[i]`, in place, on the rows `X[sets[i]]` and `y[sets[i]]`.

    Equals Levenberg-Marquardt on one network after another, by
    `test_training_on_bootstraps_matches_the_textbook_algorithm`.
    """
    n_networks, n_weights = weights.shape
    # With fewer rows than weights, the dual form saves more than sharing out the rows would.
    one_network = n_networks == 1 and sets.shape[1] > n_weights
    for first in range(0, n_networks, WIDTH):
        block = weights[first : first + WIDTH]
        floats = to_lanes(block)
        w = as_lanes(floats)
        if one_network:
            for p in range(n_weights):
                w[p] = splat(block[0, p])
        rows, counts = _distinct_rows(sets[first : first + WIDTH], len(y), one_network)
        data = _lane_data(X, y, sample_weight, rows, counts, one_network)
        levenberg_marquardt(w, data, n_epochs, splat(decay))
        from_lanes(floats, block)


@kernel_part
def _distinct_rows(sets: Ints, n_rows: int, one_network: bool) -> tuple[Ints, Ints]:
    """Each lane's distinct rows, in order of first appearance, and how often its set holds each.

    Both have shape (lanes, rows), and the counts are padded with zeros. A bootstrap repeats about
    a third of its rows, and one row of weight 2 is the same to least squares as two copies.
    """
    n_lanes = WIDTH if one_network else len(sets)
    rows = np.empty((n_lanes, sets.shape[1]), np.int64)
    counts = np.zeros((n_lanes, sets.shape[1]), np.int64)
    times_seen = np.zeros(n_rows, np.int64)
    most_distinct = 0
    for lane in range(n_lanes):
        n_distinct = 0
        for row in sets[0 if one_network else lane]:
            if one_network and row % WIDTH != lane:
                continue
            if times_seen[row] == 0:
                rows[lane, n_distinct] = row
                n_distinct += 1
            times_seen[row] += 1
        for k in range(n_distinct):
            counts[lane, k] = times_seen[rows[lane, k]]
            times_seen[rows[lane, k]] = 0  # ready for the next lane
        most_distinct = max(most_distinct, n_distinct)
    return rows[:, :most_distinct], counts[:, :most_distinct]


@kernel_part
def _lane_data(
    X: Floats, y: Floats, sample_weight: Floats, rows: Ints, counts: Ints, one_network: bool
) -> LaneData:
    """Copy each lane's rows of the data into that lane."""
    n_lanes, n_rows = rows.shape
    n_inputs = X.shape[1]
    inputs = lane_floats(n_rows * n_inputs).reshape(n_rows, n_inputs, WIDTH)
    targets = lane_floats(n_rows)
    sqrt_weight = lane_floats(n_rows)
    for k in range(n_rows):
        for lane in range(n_lanes):
            if counts[lane, k] == 0:
                continue
            row = rows[lane, k]
            for j in range(n_inputs):
                inputs[k, j, lane] = X[row, j]
            targets[k, lane] = y[row]
            sqrt_weight[k, lane] = np.sqrt(counts[lane, k] * sample_weight[row])
    return LaneData(as_lanes(inputs), as_lanes(targets), as_lanes(sqrt_weight), one_network)
