"""The ranges of the settings within which a trial can be trusted to meet every limit."""

from itertools import product

import numpy as np
import pandas as pd

from vsgcore.apps.geometry import restore_sum
from vsgcore.apps.trials.best import Best
from vsgcore.apps.trials.space import Space
from vsgcore.table.mixtures import Mixture

WANTED = 0.9  # the chance, at the worst point tried
ROOMY = 0.95  # the chance at which a window is begun, if any setting has it
N_POINTS = 48  # tried in each box; two in three are corners
FIRST_STEP, LAST_STEP = 0.04, 0.01  # of a range


def _points(box: pd.DataFrame, free: list[str], balances: dict[str, Mixture]) -> pd.DataFrame:
    """Corners and inner points. A mixture's parts that are not free make up its sum."""
    shares = np.random.default_rng(0).random((N_POINTS, len(free)))
    shares[N_POINTS // 3 :] = shares[N_POINTS // 3 :].round()
    low, high = box[free].to_numpy(float)
    rows = box.iloc[[0] * N_POINTS].reset_index(drop=True)
    rows[free] = (low + shares * (high - low)).clip(low, high)
    for name, mixture in balances.items():
        rows = restore_sum(mixture, rows, [name])
    return rows


def window(best: Best) -> pd.DataFrame:
    """Columns `input`, `low` and `high`; no rows if no setting has the chance.

    It grows from the best safe setting, a side at a time. Categories and listed values are held.
    """
    campaign, space = best.campaign, best.campaign.space
    if not (campaign.limits or campaign.tests) or best.chance.max() < WANTED:
        return pd.DataFrame(columns=["input", "low", "high"])
    start = best.rows.iloc[[int(np.argmax(best.chance >= min(ROOMY, best.chance.max())))]]
    box = pd.concat([start, start], ignore_index=True)
    numbers = start[space.low.index].iloc[0]
    room = np.minimum(numbers - space.low, space.high - numbers)  # the part with most, balances
    balances = {room[mixture.names].idxmax(): mixture for mixture in space.mixtures}
    free = [k for k in space.low.index if k not in space.listed and k not in balances]
    steps = dict.fromkeys(product(free, (0, 1)), FIRST_STEP)
    while steps:
        for (name, side), step in list(steps.items()):
            wider = box.copy()
            wider.loc[side, name] = _moved(space, name, box[name][side], step if side else -step)
            rows = _points(wider, free, balances)
            is_new = not wider.equals(box) and space.allows(rows, [*free, *balances]).all()
            if is_new and campaign.chance(rows).min() >= WANTED:
                box, steps[name, side] = wider, 1.5 * step
            elif step > LAST_STEP:
                steps[name, side] = step / 4
            else:
                del steps[name, side]
    for name, mixture in balances.items():
        box[name] = restore_sum(mixture, box, [name])[name].to_numpy()[::-1]
    return box.set_axis(["low", "high"]).T.rename_axis("input").reset_index()


def _moved(space: Space, name: str, value: float, share: float) -> float:
    """The value, moved by this share of its range, and by at least its last decimal place."""
    low, high, unit = space.low[name], space.high[name], space.steps[name]
    if name in space.logged:
        return np.clip(float(f"{value * (high / low) ** share:.3g}"), low, high)
    moved = value + np.sign(share) * unit * np.ceil(abs(share) * (high - low) / unit)
    return np.clip(float(f"{unit * round(moved / unit):.12g}"), low, high)
