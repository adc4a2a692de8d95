"""What each setting is worth, the settings to consider, and the trials to run next."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from vsgcore.apps.trials import choice
from vsgcore.apps.trials.outlook import Outlook
from vsgcore.arrays import Floats
from vsgcore.base import one_thread
from vsgcore.bayes.estimator import centre
from vsgcore.table.replicates import replicate_groups

N_SPREAD, N_NEAR, N_LEADERS = 500, 200, 6  # settings all over; per refinement; around so many
REACHES = (0.2, 0.07, 0.02)  # of those refinements, as a share of each range
MAX_SCORED = 5000  # of a larger list of candidates, the most promising by a quick look
PENALTY = 10  # for missing a limit, against the gain from as large a move towards a goal
TIE_BREAK = 0.05  # the worth of the other gains, beside the least
GOOD = 0.75  # the bar for a trial, as a quantile of the measured rows
SAFE = 0.95  # of the highest chance of going well: a best setting needs so much
LIKELY = 0.5  # the chance from which we call something so
AT_EDGE = 0.5  # of a gain, per input at an end: smooth models run every trend out to a corner
WARY = 4  # a gain counts by this power of the chance that the run goes well
PROMISING, UNCERTAIN, REPEAT = "promising", "uncertain", "repeat"
SAME = 1e-4  # of each range: settings this near are one


class Campaign(Outlook):
    """`settings` are all that were considered, and `samples` each goal's functions there."""

    @one_thread()
    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        size = next(iter(self.known.values())).shape[1]
        # Each sample strikes its own balance between the goals, so a batch spans the trade-off.
        self._weights = self.rng.dirichlet(np.ones(len(self.directed) or 1), size).T[:, None]
        self.is_allowed = self.space.allows(self.rows).to_numpy()
        self._bar, self._to_beat = self._bars()
        self.settings = self._searched() if self.candidates is None else self._listed()
        self.samples = self.sampled(self.settings)

    def worth(self, samples: Mapping[str, Floats], weights: Floats | float = 1.0) -> Floats:
        """The weighted least of the gains, less a penalty for limits that are not safely met.

        With limits alone, it is the room to the nearest. All are in units of the result's range.
        """
        gains, room = [], []
        for name, goal in self.goals.items():
            fitted, values, noise = self.known[name].mean(axis=1), samples[name], self.noise(name)
            span = np.ptp(fitted) + noise or 1
            if goal.direction:
                gains.append((goal.direction * values - (goal.direction * fitted).min()) / span)
            if goal.has_limits:
                margin = min(noise, (goal.high - goal.low) / 2)
                room.append((np.minimum(values - goal.low, goal.high - values) - margin) / span)
        if not gains:
            return np.min(room, axis=0) if room else 0 * values
        shortfall, weighted = np.minimum(room, 0).sum(axis=0), np.array(gains) * weights
        return weighted.min(axis=0) + TIE_BREAK * weighted.sum(axis=0) + PENALTY * shortfall

    def safety(self, rows: pd.DataFrame) -> Floats:
        """The chance of going well, in which rows that are nearly as safe as the safest tie."""
        chance = self.goes_well(rows)
        return chance.clip(max=SAFE * chance.max())

    def _appeal(self, rows: pd.DataFrame) -> Floats:
        edges = self.space.edges(rows) if self.candidates is None and self.has_aim else 0
        return self.goes_well(rows) ** WARY * AT_EDGE**edges

    def _bars(self) -> tuple[Floats, Floats]:
        """In each sample: a quantile of the rows that went well; and that or a better under way."""
        worth = self.worth(self.known, self._weights)
        is_done = self.is_allowed & ~self.under_way & ~self.failed
        rivals = worth[is_done & (self.goes_well(self.rows) >= LIKELY)]
        if not len(rivals):
            rivals = self.worth(self.sampled(self.space.spread(20, self.rng)), self._weights)
        bar = np.quantile(rivals, GOOD, axis=0)
        return bar, np.vstack([bar, worth[self.is_allowed & self.under_way]]).max(axis=0)

    def _searched(self) -> pd.DataFrame:
        """Settings all over the space, then ever closer around the leaders among them."""
        space, rng, worths = self.space, self.rng, list[Floats]()
        spread = space.spread(N_SPREAD, rng)
        rows = new = pd.concat([spread, space.near(self.rows, len(self.rows), 0, rng)])
        for reach in REACHES if self.has_aim else ():
            worths.append(self.worth(self.sampled(new), self._weights))
            worth, X, appeal = np.vstack(worths), space.unit(rows), self._appeal(rows)
            leaders = choice.by_improvement(worth, self._to_beat, X, X[:0], N_LEADERS, appeal)
            # The best setting is chosen among the runs, so the best so far there leads too.
            is_near = ~self.data.is_far(rows)
            leaders.append(int(np.lexsort([worth.mean(axis=1), is_near, self.safety(rows)])[-1]))
            new = space.near(rows.iloc[leaders], N_NEAR, reach, rng)
            rows = pd.concat([rows, new])
        rows = rows.drop_duplicates(ignore_index=True)
        if self.is_among(rows, self.rows).mean() > 0.5:  # few are left: miss none of them
            rows = pd.concat([rows, self.untried()]).drop_duplicates(ignore_index=True)
        return rows

    def _listed(self) -> pd.DataFrame:
        rows = self.allowed_candidates()
        if len(rows) <= MAX_SCORED:
            return rows
        rows = rows.sample(frac=1, random_state=self.rng)  # so that ties fall anywhere
        parts = (rows.iloc[k : k + MAX_SCORED] for k in range(0, len(rows), MAX_SCORED))
        hope = np.hstack([np.quantile(self.worth(self.sampled(p)), 0.9, axis=1) for p in parts])
        return rows.iloc[np.argsort(-hope)[:MAX_SCORED]]

    def _repeats(self) -> list[int]:
        """The places in `settings` of doubtful rows, run once, that are best if real or if not."""
        expected = {name: centre(values)[:, None] for name, values in self.known.items()}
        if_real, is_doubtful = dict(expected), np.zeros(len(self.rows), bool)
        for name, model in self.models.items():
            odd = self.rows.index.isin(self.data.with_target(name).table.index[model.suspect_])
            if_real[name] = np.where(odd[:, None], self.results[[name]], expected[name])
            is_doubtful |= odd
        worth = np.c_[self.worth(expected), self.worth(if_real)]
        is_doubtful &= worth.max(axis=1) >= worth[self.is_allowed, 0].max(initial=-np.inf)
        places, X, tried = [], self.space.unit(self.settings), self.space.unit(self.rows)
        for row in tried[is_doubtful]:
            if (abs(tried - row).max(axis=1) < SAME).sum() == 1:
                places += np.flatnonzero(abs(X - row).max(axis=1) < SAME)[:1].tolist()
        return places

    @one_thread()
    def next_trials(self, n: int) -> pd.DataFrame:
        """Rows of `settings`, with a `reason`. A doubtful row that matters comes first."""
        repeats = self.settings.iloc[self._repeats()].assign(reason=REPEAT)
        trials = pd.concat([repeats, self._new_trials(n)]).drop_duplicates(list(self.settings))
        if trials.empty:
            raise ValueError("Every allowed setting has been run already, or is under way.")
        return trials.head(n)

    def _new_trials(self, n: int) -> pd.DataFrame:
        """None repeats a row of the table, if that can be."""
        X, tried = self.space.unit(self.settings), self.space.unit(self.rows)
        numbers = replicate_groups(np.vstack([X, tried]).round(9))
        is_open = ~np.isin(numbers[: len(X)], numbers[len(X) :])
        if self.candidates is None and not is_open.any():
            is_open = ~self.is_among(self.settings, self.rows[self.failed])
        rows, samples = self.settings[is_open], {k: v[is_open] for k, v in self.samples.items()}
        if rows.empty:
            return rows.assign(reason=UNCERTAIN)
        among = X[is_open], tried[self.under_way], n, self._appeal(rows)
        if not self.has_aim:
            both = {k: np.vstack([samples[k], self.known[k][self.under_way]]) for k in self.models}
            chosen = choice.by_information([both[k] / (self.noise(k) or 1) for k in both], *among)
            return rows.iloc[chosen].assign(reason=UNCERTAIN)
        worth = self.worth(samples, self._weights)
        chosen = choice.by_improvement(worth, self._to_beat, *among)
        beats = (worth[chosen] >= self._bar).mean(axis=1)
        is_promising = np.minimum(beats, self.chance(rows.iloc[chosen])) >= LIKELY
        return rows.iloc[chosen].assign(reason=np.where(is_promising, PROMISING, UNCERTAIN))
