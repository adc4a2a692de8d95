"""Replayed campaigns and test functions, for `suggest` and for BoTorch. It needs numpy alone."""

import time

import numpy as np

START, BATCH, POOL_ROUNDS, FREE_ROUNDS = 10, 3, 8, 10
_A = [
    [10, 3, 17, 3.5, 1.7, 8],
    [0.05, 10, 17, 0.1, 8, 14],
    [3, 3.5, 1.7, 10, 17, 8],
    [17, 8, 0.05, 10, 0.1, 14],
]
_P = [[1312, 1696, 5569, 124, 8283, 5886], [2329, 4135, 8307, 3736, 1004, 9991],
      [2348, 1451, 3522, 2883, 3047, 6650], [4047, 8828, 8732, 5743, 1091, 381]]  # fmt: skip


def branin(U):
    a, b = 15 * U[:, 0] - 5, 15 * U[:, 1]
    bowl = (b - 5.1 * a**2 / (4 * np.pi**2) + 5 * a / np.pi - 6) ** 2
    return -(bowl + 10 * (1 - 1 / (8 * np.pi)) * np.cos(a) + 10)


def hartmann(U):
    squares = np.array(_A) * (U[:, None] - np.array(_P) / 1e4) ** 2
    return np.exp(-squares.sum(axis=2)) @ [1, 1.2, 3, 3.2]


def blend(U):
    """Four parts that sum to 1, none above 0.6."""
    a, b, c, d = U.T
    return 8 * a + 5 * b + 6 * c + 4 * d + 18 * a * b + 14 * b * c - 9 * a * d + 60 * a * b * c


def blends(rng, count):
    found = rng.dirichlet(np.ones(4), 4 * count)
    return found[found.max(axis=1) <= 0.6][:count]


def best_blend():
    parts = np.mgrid[:121, :121, :121].reshape(3, -1).T / 200
    parts = np.c_[parts, 1 - parts.sum(axis=1)]
    return blend(parts[abs(parts[:, 3] - 0.3) <= 0.3 + 1e-9]).max()


# Each is maximised: the function, its inputs, its upper limit, the noise, and its greatest value.
FREE = {
    "Branin": (branin, 2, 1.0, 2.0, -0.397887),
    "Hartmann-6": (hartmann, 6, 1.0, 0.1, 3.32237),
    "mixture": (blend, 4, 0.6, 0.3, best_blend()),
}


def replay(pool, seed, choose):
    """The share found of the best rows, and the seconds per round. The last column is maximised.

    `choose(X, y, candidates, seed)` gives the places of the next trials among the candidates.
    """
    rng, pool = np.random.default_rng(seed), np.array(pool)
    order = np.argsort(-pool[:, -1], kind="stable")
    best = order[: round(0.05 * len(pool))]
    taken, start = list(rng.permutation(order[len(pool) // 5 :])[:START]), time.process_time()
    for _ in range(POOL_ROUNDS):
        left = np.setdiff1d(np.arange(len(pool)), taken)
        taken += list(left[choose(pool[taken, :-1], pool[taken, -1], pool[left, :-1], seed)])
    seconds = (time.process_time() - start) / POOL_ROUNDS
    return np.isin(best, taken).sum() / min(len(best), BATCH * POOL_ROUNDS), seconds


def search(name, seed, propose):
    """The regret of the best of 40 trials, and the seconds per round.

    `propose(X, y, upper, is_mixture, seed)` gives the next settings.
    """
    (function, d, upper, noise, top), rng = FREE[name], np.random.default_rng(seed)
    X = blends(rng, START) if name == "mixture" else rng.random((START, d))
    y, start = function(X) + rng.normal(0, noise, START), time.process_time()
    for k in range(FREE_ROUNDS):
        new = np.array(propose(X, y, upper, name == "mixture", 100 * seed + k))
        X, y = np.vstack([X, new]), np.r_[y, function(new) + rng.normal(0, noise, len(new))]
    return top - function(X).max(), (time.process_time() - start) / FREE_ROUNDS


def run(problem, seed, choose, propose):
    """`problem` is a pool's rows, or the name of a function."""
    return (
        search(problem, seed, propose)
        if isinstance(problem, str)
        else replay(problem, seed, choose)
    )
