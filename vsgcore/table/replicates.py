"""Replicates: rows with the same inputs, or nearly. Split over folds, they would leak."""

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage, to_tree

from vsgcore.arrays import Floats, Ints
from vsgcore.scaling import Scale

# A cluster is a set of near replicates if it is tight, isolated and small. None of these is tuned.
MAX_GAP = 0.15  # tight: its widest link, in standard deviations, as an RMS over the inputs
ISOLATION = 3  # isolated: the nearest row outside is at least this many times as far
MAX_GROUP_SIZE = 8  # small: at most this many distinct rows, or a fifth of all if that is more

# Distances are taken between at most this many rows, as their cost is quadratic. Not tuned.
MAX_PAIRWISE_ROWS = 2000


def replicate_groups(X: Floats) -> Ints:
    """A group number for each row, which rows with identical inputs share."""
    X = X + 0.0  # turns -0.0 into 0.0
    _, groups = np.unique(X, axis=0, return_inverse=True)
    return groups.ravel()


def near_replicate_groups(X: Floats) -> Ints:
    """A group number for each row, shared by rows much nearer to each other than to any other."""
    groups = replicate_groups(X)
    _, first_rows = np.unique(groups, return_index=True)
    if not 3 < len(first_rows) <= MAX_PAIRWISE_ROWS:
        return groups
    points = Scale.to_standard(X).apply(X)[first_rows]
    points = points / np.sqrt(X.shape[1])  # so that a distance is an RMS over the inputs
    clusters = _tight_clusters(points)
    return pd.factorize(clusters[groups])[0]


def _tight_clusters(points: Floats) -> Ints:
    """Walk down the single-linkage tree, and stop at each tight, isolated and small cluster."""
    max_size = max(MAX_GROUP_SIZE, len(points) / 5)
    clusters = np.arange(len(points))
    stack = [to_tree(linkage(points, method="single"))]
    while stack:
        parent = stack.pop()
        for node in (parent.left, parent.right):
            is_tight = node.dist <= MAX_GAP
            is_isolated = node.dist <= parent.dist / ISOLATION
            if is_tight and is_isolated and node.count <= max_size:
                members = node.pre_order()
                clusters[members] = min(members)
            elif not node.is_leaf():
                stack.append(node)
    return clusters
