"""The best settings known now, and the trade-off between goals."""

import numpy as np
import pandas as pd

from vsgcore.apps.trials.campaign import LIKELY, Campaign
from vsgcore.apps.trials.choice import APART
from vsgcore.bayes.estimator import centre

SURE = 0.95  # above this, one chance is as good as another
SLIM = 0.1  # a setting with less chance of going well has nothing to offer
SELDOM = 0.2  # the chance of gaining more than the noise, below which the search can end


class Best:
    """`rows` are the allowed settings, the best first. `predicted` and `chance` go with them.

    First comes the chance of meeting the limits, then that of a run that goes well, then nearness
    to the measured rows, then worth.
    """

    def __init__(self, campaign: Campaign) -> None:
        self.campaign, samples = campaign, campaign.samples
        self.rows = campaign.settings
        if campaign.candidates is not None:  # measured rows count too, and a list may lack them
            allowed = campaign.is_allowed
            self.rows = pd.concat([self.rows, campaign.rows[allowed]])
            samples = {k: np.vstack([v, campaign.known[k][allowed]]) for k, v in samples.items()}
        chance = campaign.chance(self.rows)
        worth = campaign.worth(samples)
        cautious = np.minimum(worth, centre(worth)[:, None]).mean(axis=1)  # no credit for luck
        is_far = campaign.data.is_far(self.rows)
        standing = chance.clip(max=LIKELY if campaign.directed else SURE).round(2)
        safety = campaign.safety(self.rows)
        order = np.lexsort([-cautious, is_far, -safety, -standing])
        is_as_sound = (is_far <= is_far[order[0]]) & (safety >= safety[order[0]])
        self._eligible = ((standing >= LIKELY) & is_as_sound)[order]
        self._samples = {name: values[order] for name, values in samples.items()}
        self.rows, self.chance = self.rows.iloc[order].reset_index(drop=True), chance[order]
        self.predicted = pd.DataFrame({k: centre(v)[order] for k, v in samples.items()})

    @property
    def is_likely(self) -> bool:
        return bool(round(self.chance[0], 2) >= LIKELY)

    @property
    def has_been_run(self) -> bool:
        """Whether a finished run is as near to the best setting as counts for the same trial."""
        campaign = self.campaign
        finished = campaign.rows[~campaign.under_way & ~campaign.failed]
        gaps = abs(campaign.space.unit(finished) - campaign.space.unit(self.rows[:1]))
        return bool((gaps <= APART).all(axis=1).any())

    @property
    def is_settled(self) -> bool:
        """With one result to improve: no setting is likely to beat the best by the noise."""
        campaign = self.campaign
        if len(campaign.directed) != 1 or (name := campaign.directed[0]) not in campaign.models:
            return False
        values = campaign.goals[name].direction * self._samples[name]
        is_open = (campaign.goes_well(self.rows) >= SLIM)[:, None]
        for other, goal in campaign.goals.items():
            own = self._samples[other]
            is_open = is_open & (goal.low <= own) & (own <= goal.high)
        gain = np.where(is_open, values - values[0], 0).max(axis=0)
        return self.is_likely and bool(np.mean(gain > campaign.noise(name)) < SELDOM)

    @property
    def gains(self) -> pd.DataFrame:
        """Of the settings that are likely to meet the limits; more is better in each column."""
        signs = {name: self.campaign.goals[name].direction for name in self.campaign.directed}
        return (self.predicted[list(signs)] * pd.Series(signs))[self._eligible]

    @property
    def ends(self) -> dict[str, int]:
        """Each goal's own best row, if the goals pull apart by more than the noise."""
        gains = self.gains
        if gains.empty or gains.shape[1] < 2:
            return {}
        noise = pd.Series({name: self.campaign.noise(name) for name in gains})
        suits_all = (gains >= gains.max() - noise).all(axis=1).any()
        return {} if suits_all else dict(gains.idxmax())

    def front(self) -> pd.DataFrame:
        """With two goals: the predictions that cannot gain in one without losing in the other."""
        gains = self.gains.sort_values(self.campaign.directed, ascending=False)
        second = gains.iloc[:, 1]
        return self.predicted.loc[gains.index[second > second.cummax().shift(fill_value=-np.inf)]]
