"""The next trials as rows of the user's own table."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from vsgcore.apps.options import MAX_TRIALS
from vsgcore.apps.trials.campaign import Campaign
from vsgcore.checks import check_whole


def as_given(campaign: Campaign, trials: pd.DataFrame) -> pd.DataFrame:
    """The settings in the table's own types, with the columns that never change."""
    if campaign.candidates is not None:
        return campaign.candidates.iloc[trials.index].drop(
            columns=[*campaign.goals], errors="ignore"
        )
    data, columns = campaign.data, {}
    for name, own in data.table.items():
        if name in campaign.space.levels:
            originals = dict(zip(data.filled(data.table)[name], own, strict=True))
            columns[name] = trials[name].map(originals).astype(own.dtype)
        elif name in data.inputs:
            is_whole = own.dtype.kind in "iub" and (trials[name] % 1 == 0).all()
            columns[name] = trials[name].astype(own.dtype if is_whole else float)
        elif name not in campaign.goals and own.nunique() == 1 and own.notna().all():
            columns[name] = pd.Series(own.iloc[0], trials.index)
    return pd.DataFrame(columns).reset_index(drop=True)


def explained(campaign: Campaign, trials: pd.DataFrame) -> pd.DataFrame:
    """The settings, what to expect of each, and its reason."""
    found = campaign.described(trials).assign(reason=trials["reason"])
    return as_given(campaign, trials).assign(**{name: found[name].to_numpy() for name in found})


def suggest(
    table: pd.DataFrame,
    goals: Mapping[str, Any] | None = None,
    n: int = 3,
    *,
    candidates: pd.DataFrame | None = None,
    limits: Mapping[str, Any] | None = None,
    random_state: Any = None,
) -> pd.DataFrame:
    """The next `n` trials: their settings, each response's prediction, and a reason.

    table : inputs and responses. Rows that lack a result are under way.
    goals : maps each response to "max", "min", (low, high) with None for no end, or None to learn
        about it. With no goals, the last column of numbers is the response to learn about.
    candidates : rows to choose from, which keep their index. Otherwise trials lie within the
        measured ranges, and keep categories, whole numbers, precision and constant sums.
    limits : maps an input to (low, high), to one value to hold, or to a list of allowed levels.
    """
    check_whole("n", n, high=MAX_TRIALS)
    campaign = Campaign(table.rename(columns=str), goals, candidates, limits, random_state)
    return explained(campaign, campaign.next_trials(n))
