"""The best settings known now, and the trade-off between goals."""

import numpy as np
import pandas as pd

from vsgcore.apps.trials.campaign import LIKELY, Campaign
from vsgcore.bayes.estimator import centre
from vsgcore.table.layout import far_from

SURE = 0.95  # above this, one chance is as good as another


class Best:
    """`rows` are the allowed settings, the best first. `predicted` and `chance` go with them.

    The chance of meeting the limits comes first, then nearness to the measured rows, then worth.
    """

    def __init__(self, campaign: Campaign) -> None:
        self.campaign, samples = campaign, campaign.samples
        self.rows = campaign.settings
        if campaign.candidates is not None:  # measured rows count too, and a list may lack them
            allowed = campaign.space.allows(campaign.rows, campaign.space.limited).to_numpy()
            self.rows = pd.concat([self.rows, campaign.rows[allowed]])
            samples = {k: np.vstack([v, campaign.known[k][allowed]]) for k, v in samples.items()}
        chance = campaign.chance(self.rows)
        worth = campaign.worth(samples) if campaign.has_aim else chance[:, None]
        cautious = np.minimum(worth, centre(worth)[:, None]).mean(axis=1)  # no credit for luck
        is_far = far_from(campaign.data.X, campaign.data.encode(self.rows))
        standing = chance.clip(max=LIKELY if campaign.directed else SURE).round(2)
        order = np.lexsort([-cautious, is_far, -standing])
        self._eligible = ((standing >= LIKELY) & (is_far <= is_far[order[0]]))[order]
        self.rows, self.chance = self.rows.iloc[order].reset_index(drop=True), chance[order]
        self.predicted = pd.DataFrame({k: centre(v)[order] for k, v in samples.items()})

    @property
    def is_likely(self) -> bool:
        return bool(round(self.chance[0], 2) >= LIKELY)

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
