"""Greedy selection of a batch from posterior samples, by improvement or by information.

Samples have shape (settings, samples). X holds the settings, scaled by their ranges, and `pending`
the trials that are under way. `weights` is the share of each setting's gain that counts.
"""

import numpy as np

from vsgcore.arrays import Floats

# The last two were added when batches were seen to chase a few wild samples. No comparison with
# other values is on record for any of the three.
APART = 0.1  # of a range: trials in a batch differ by this much in some input, if they can
OWN_GAIN = 0.1  # the weight of what a trial would gain alone, beside what it adds to the batch
CAP = 0.99  # no sample counts for more than this quantile of its setting's, since a few are wild


def _best_apart(scores: Floats, X: Floats, taken: Floats, n: int) -> int | None:
    """The best setting well apart from those taken, or else the best that differs from them."""
    distances = abs(X[:, None] - taken).max(axis=2)
    for gap in (min(APART, 0.5 / n), 1e-9):  # a large batch must fit into the range
        is_apart = (distances > gap).all(axis=1)
        if is_apart.any():
            return int(np.where(is_apart, scores, -np.inf).argmax())
    return None


def _expected_improvement(utility: Floats, incumbent: Floats) -> Floats:
    return (utility - incumbent).clip(0).mean(axis=1)


def by_improvement(
    utility: Floats,
    incumbent: Floats,
    X: Floats,
    pending: Floats,
    n: int,
    weights: Floats | float = 1.0,
) -> list[int]:
    """Greedy batch expected improvement: each trial adds most to the batch's expected best."""
    utility = np.minimum(utility, np.quantile(utility, CAP, axis=1)[:, None])
    alone = OWN_GAIN * _expected_improvement(utility, incumbent)
    alone += 1e-9 * (utility - utility.min()).mean(axis=1)  # decides where no sample gains at all
    chosen: list[int] = []
    while len(chosen) < n:
        scores = (_expected_improvement(utility, incumbent) + alone) * weights
        k = _best_apart(scores, X, np.vstack([pending, X[chosen]]), n)
        if k is None:
            break
        chosen.append(k)
        incumbent = np.maximum(incumbent, utility[k])
    return chosen


def _covariance_root(samples: Floats) -> Floats:
    """R, where R·Rᵀ is the covariance between the settings."""
    return (samples - samples.mean(axis=1, keepdims=True)) / np.sqrt(samples.shape[1])


def _conditioned(root: Floats, k: int) -> Floats:
    """The root after a measurement at setting k: the square-root form of a Kalman update."""
    variance = root[k] @ root[k] + 1  # the noise is the unit
    return root - np.outer(root @ root[k], root[k]) / (variance + np.sqrt(variance))


def _variance_reduction(root: Floats) -> Floats:
    """How much of the variance, summed over all settings, a measurement at each would remove."""
    squared_covariances = (root @ (root.T @ root) * root).sum(axis=1)
    return squared_covariances / ((root**2).sum(axis=1) + 1)


def by_information(
    samples: list[Floats], X: Floats, pending: Floats, n: int, weights: Floats | float = 1.0
) -> list[int]:
    """Greedy integrated variance reduction, in which each response counts alike.

    Each response's samples are in units of its noise, and end with those of the pending trials.
    """
    roots = [_covariance_root(own) for own in samples]
    totals = [np.sum(root**2) + 1e-300 for root in roots]
    for row in range(len(X), len(X) + len(pending)):
        roots = [_conditioned(root, row) for root in roots]
    chosen: list[int] = []
    while len(chosen) < n:
        shares = [_variance_reduction(r) / total for r, total in zip(roots, totals, strict=True)]
        scores = np.sum(shares, axis=0)[: len(X)] * weights
        k = _best_apart(scores, X, np.vstack([pending, X[chosen]]), n)
        if k is None:
            break
        chosen.append(k)
        roots = [_conditioned(root, k) for root in roots]
    return chosen
