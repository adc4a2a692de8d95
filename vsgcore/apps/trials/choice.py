"""Choosing a batch of trials from sampled functions. Samples have shape (settings, samples)."""

import numpy as np

from vsgcore.arrays import Floats

APART = 0.1  # of a range: trials in a batch differ by this much in some input, if they can
OWN_GAIN = 0.1  # the weight of what a trial would gain alone, beside what it adds to the batch
WILD = 0.99  # no sample counts for more than this quantile of its setting's


def _free(X: Floats, taken: Floats, gap: float) -> np.ndarray:
    return (abs(X[:, None] - taken).max(axis=2) > gap).all(axis=1)


def _pick(scores: Floats, X: Floats, taken: Floats, n: int) -> int | None:
    for gap in (min(APART, 0.5 / n), 1e-9):
        if (free := _free(X, taken, gap)).any():
            return int(np.where(free, scores, -np.inf).argmax())
    return None


def by_improvement(
    worth: Floats, to_beat: Floats, X: Floats, taken: Floats, n: int, appeal: Floats | float = 1.0
) -> list[int]:
    """Each trial adds most to the expected gain of the batch's best one.

    X holds the settings, scaled by their ranges, and `taken` the trials that are under way.
    `appeal` is the share of each setting's gain that counts.
    """
    worth, chosen = np.minimum(worth, np.quantile(worth, WILD, axis=1)[:, None]), list[int]()
    alone = OWN_GAIN * (worth - to_beat).clip(0).mean(axis=1)
    alone += 1e-9 * (worth - worth.min()).mean(axis=1)  # where no sample gains at all
    while len(chosen) < n:
        gain = ((worth - to_beat).clip(0).mean(axis=1) + alone) * appeal
        if (k := _pick(gain, X, np.vstack([taken, X[chosen]]), n)) is None:
            break
        chosen.append(k)
        to_beat = np.maximum(to_beat, worth[k])
    return chosen


def by_information(
    samples: list[Floats], X: Floats, taken: Floats, n: int, appeal: Floats | float = 1.0
) -> list[int]:
    """Each trial removes most of the doubt that is left over all settings.

    Each response's samples are in units of its noise, and end with those of the trials in `taken`.
    """
    doubts = [part - part.mean(axis=1, keepdims=True) for part in samples]
    doubts = [part / np.sqrt(part.shape[1]) for part in doubts]
    sizes, chosen = [np.sum(part**2) + 1e-300 for part in doubts], list[int]()

    def learn(k: int) -> None:
        for part in doubts:  # the square-root form of a Kalman update
            own, total = part[k].copy(), part[k] @ part[k] + 1
            part -= np.outer(part @ own, own) / (total + np.sqrt(total))

    for k in range(len(X), len(X) + len(taken)):
        learn(k)
    while len(chosen) < n:
        gain = sum(
            (part @ (part.T @ part) * part).sum(axis=1) / ((part**2).sum(axis=1) + 1) / size
            for part, size in zip(doubts, sizes, strict=True)
        )
        gain = np.asarray(gain)[: len(X)] * appeal
        if (pick := _pick(gain, X, np.vstack([taken, X[chosen]]), n)) is None:
            break
        chosen.append(pick)
        learn(pick)
    return chosen
