"""What could contradict a label such as "the lowest cost": another setting, or a row of the table.

The best settings are chosen among those that are safe and near the rows, and by the model. So a
trial can expect more, and a row can have measured more.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.apps.trials.best import Best
from vsgcore.apps.trials.campaign import LIKELY, Campaign


class Rivals(NamedTuple):
    has_setting: bool  # whether a setting that a trial could have is predicted to do better
    rows: pd.DataFrame  # the values of those that did better, by row number, the best first


def _within_limits(campaign: Campaign, values: pd.DataFrame) -> np.ndarray:
    within = np.ones(len(values), bool)
    for name, goal in campaign.limits.items():
        within &= goal.admits(values[name].to_numpy())
    return within


def feasible_rows(campaign: Campaign) -> pd.DataFrame:
    """The settings and results of the runs that were allowed, and met every limit."""
    rows = campaign.rows.join(campaign.results)
    passed = (campaign.results[list(campaign.tests)] == 1).all(axis=1).to_numpy()
    has_run = campaign.results.notna().any(axis=1).to_numpy() & ~campaign.failed
    return rows[campaign.is_allowed & has_run & passed & _within_limits(campaign, rows)]


def rivals_of(best: Best, place: int, resolutions: Mapping[str, float]) -> Rivals:
    """What dominates the setting at this place of `best.rows`, in the goals of `resolutions`.

    A gain counts from its goal's resolution, which is the least that the page would show.
    """
    campaign = best.campaign
    names = list(resolutions)
    directions = pd.Series({name: campaign.goals[name].direction for name in names})
    least = pd.Series(resolutions)

    def dominating(values: pd.DataFrame) -> pd.DataFrame:
        gains = (values[names] - best.predicted.loc[place, names]) * directions
        dominates = (gains >= -least).all(axis=1) & (gains > least).any(axis=1)
        order = gains[dominates].sort_values(names, ascending=False, kind="stable").index
        return values.loc[order, names]

    could_be_feasible = (best.chance.round(2) >= LIKELY) | _within_limits(campaign, best.predicted)
    settings = dominating(best.predicted[could_be_feasible])
    return Rivals(has_setting=not settings.empty, rows=dominating(feasible_rows(campaign)))
