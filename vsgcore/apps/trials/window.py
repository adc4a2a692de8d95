"""The feasible window: ranges of the settings within which a trial should meet every limit."""

from itertools import product

import numpy as np
import pandas as pd

from vsgcore.apps.geometry import restore_sum
from vsgcore.apps.trials.model import Model
from vsgcore.apps.trials.ranges import Range
from vsgcore.apps.trials.ranking import Ranking
from vsgcore.apps.trials.search_space import SearchSpace
from vsgcore.table.mixtures import Mixture

# The probabilities are conventions. No benchmark records what set the rest.
MIN_PROBABILITY = 0.9  # of feasibility, at the worst point tried
STARTING_PROBABILITY = 0.95  # higher, so that a window has room to grow from its start
N_POINTS = 48  # tried in each box; two in three are corners
FIRST_STEP = 0.04  # of a range: how far a side moves at first
LAST_STEP = 0.01  # a side that cannot move by this much has stopped
SPEED_UP = 1.5  # a step grows by this factor after a success
SLOW_DOWN = 4  # and shrinks by this one after a failure
LOW, HIGH = 0, 1  # the two rows of a box

Balances = dict[str, Mixture]  # each mixture, by the component that makes up its sum


def _balances(space: SearchSpace, start: pd.DataFrame) -> Balances:
    """In each mixture, the component with the most room on both sides."""
    numbers = start[space.low.index].iloc[0]
    room = np.minimum(numbers - space.low, space.high - numbers)
    return {room[mixture.names].idxmax(): mixture for mixture in space.mixtures}


def _points_in(box: pd.DataFrame, free: list[str], balances: Balances) -> pd.DataFrame:
    """Corners and inner points, the same in every box."""
    shares = np.random.default_rng(0).random((N_POINTS, len(free)))
    corners = shares[N_POINTS // 3 :].round()
    if 2 ** len(free) <= len(corners):  # there is room for them all
        corners = np.resize(list(product([0, 1], repeat=len(free))), corners.shape)
    shares[N_POINTS // 3 :] = corners
    low, high = box[free].to_numpy(float)
    rows = box.iloc[[LOW] * N_POINTS].reset_index(drop=True)
    rows[free] = (low + shares * (high - low)).clip(low, high)
    for name, mixture in balances.items():
        rows = restore_sum(mixture, rows, [name])
    return rows


def _is_feasible(model: Model, box: pd.DataFrame, free: list[str], balances: Balances) -> bool:
    rows = _points_in(box, free, balances)
    is_allowed = model.problem.space.allows(rows, [*free, *balances]).all()
    return bool(is_allowed and model.feasibility.probability(rows).min() >= MIN_PROBABILITY)


def _moved(own: Range, value: float, share: float) -> float:
    """The value, moved by this share of its range, and by at least its last decimal place."""
    if own.is_logged:
        moved = float(f"{value * (own.high / own.low) ** share:.3g}")
    else:
        n_steps = np.sign(share) * np.ceil(abs(share) * (own.high - own.low) / own.step)
        moved = float(f"{own.step * round(value / own.step + n_steps):.12g}")
    return np.clip(moved, own.low, own.high)


def _grow_box(model: Model, start: pd.DataFrame, balances: Balances) -> pd.DataFrame:
    """A box around the start, whose sides move outwards in turn for as long as it is feasible."""
    space = model.problem.space
    free = [name for name in space.ranges if name not in space.listed and name not in balances]
    box = pd.concat([start, start], ignore_index=True)
    steps = dict.fromkeys(product(free, (LOW, HIGH)), FIRST_STEP)
    while steps:
        for (name, side), step in list(steps.items()):
            outwards = step if side == HIGH else -step
            wider = box.copy()
            wider.loc[side, name] = _moved(space.ranges[name], box[name][side], outwards)
            if not wider.equals(box) and _is_feasible(model, wider, free, balances):
                box = wider
                steps[name, side] = step * SPEED_UP
            elif step > LAST_STEP:
                steps[name, side] = step / SLOW_DOWN
            else:
                del steps[name, side]
    return box


def feasible_window(model: Model, ranking: Ranking) -> pd.DataFrame:
    """Columns `input`, `low` and `high`; no rows if no setting has the probability.

    It grows from the best safe setting. Categories and listed values are held.
    """
    highest = ranking.feasibility.max()
    if not model.problem.has_specification or highest < MIN_PROBABILITY:
        return pd.DataFrame(columns=["input", "low", "high"])
    is_safe = ranking.feasibility >= min(STARTING_PROBABILITY, highest)
    start = ranking.settings[is_safe].head(1)
    balances = _balances(model.problem.space, start)
    box = _grow_box(model, start, balances)
    for name, mixture in balances.items():  # it is highest where the other components are lowest
        box[name] = restore_sum(mixture, box, [name])[name].to_numpy()[::-1]
    return box.set_axis(["low", "high"]).T.rename_axis("input").reset_index()
