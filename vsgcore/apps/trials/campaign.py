"""A model of each response, the best settings known, and the trials to run next."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from vsgcore.apps import account
from vsgcore.apps.prepare import TableData
from vsgcore.apps.reading.columns import find_column
from vsgcore.apps.roles import RESULT
from vsgcore.apps.trials import choice
from vsgcore.apps.trials.goals import Goal
from vsgcore.apps.trials.space import Space
from vsgcore.arrays import Floats
from vsgcore.base import generator, one_thread
from vsgcore.bayes.estimator import centre
from vsgcore.checks import check_size
from vsgcore.table.layout import settings as distinct

N_SPREAD, N_NEAR, N_LEADERS = 500, 200, 6  # settings all over; per refinement; around so many
REACHES = (0.2, 0.07, 0.02)  # of those refinements, as a share of each range
MAX_SCORED = 5000  # of a larger list of candidates, the most promising by a quick look
PENALTY = 10  # for missing a limit, against the gain from as large a move towards a goal
TIE_BREAK = 0.05  # the worth of the other gains, beside the least
GOOD = 0.75  # the bar for a trial, as a quantile of the measured rows
LIKELY = 0.5  # the chance from which we call something so
PROMISING, UNCERTAIN, REPEAT = "promising", "uncertain", "repeat"
SAME = 1e-4  # of each range: settings this near are one


class Campaign:
    """`settings` are all that were considered, `samples` each goal's functions there.

    `bounds` are those of the table's target.
    """

    @one_thread()
    def __init__(
        self,
        data: TableData,
        asked: Mapping[str, Goal],
        candidates: pd.DataFrame | None = None,
        bounds: Any = "auto",
        random_state: Any = None,
    ) -> None:
        self.data, self.candidates, self.rng = data, candidates, generator(random_state)
        results = [name for name in asked if name in data.columns(RESULT)] or [data.target]
        self.space = Space(data, {k: goal for k, goal in asked.items() if k not in results})
        self.goals = {name: asked.get(name, Goal()) for name in results}
        for name in data.inputs:
            if name in asked and asked[name].direction:
                self.goals[name] = Goal(asked[name].direction)
        self.models = {
            name: account.fitted(data.of(name), bounds if name == data.target else "auto", self.rng)
            for name in results
        }
        table = data.whole.dropna(how="all", subset=list(data.inputs))
        self.rows, self.results = data.filled(table), table[results].astype(float)
        self.under_way = self.results.isna().any(axis=1).to_numpy()
        self.known = self.sampled(self.rows)
        self._weights = self._random_weights()
        self.settings = self._searched() if candidates is None else self._listed(candidates)
        self.samples = self.sampled(self.settings)

    def noise(self, name: str) -> float:
        return self.models[name].noise_ if name in self.models else 0.0

    @property
    def directed(self) -> list[str]:
        return [name for name, goal in self.goals.items() if goal.direction]

    @property
    def has_limits(self) -> bool:
        return any(goal.has_limits for goal in self.goals.values())

    @property
    def has_aim(self) -> bool:
        return bool(self.directed) or self.has_limits

    def sampled(self, rows: pd.DataFrame) -> dict[str, Floats]:
        X = self.data.encode(rows)
        found = {name: model.predict_samples(X) for name, model in self.models.items()}
        count = min(samples.shape[1] for samples in found.values())
        for name in self.goals.keys() - found.keys():  # a setting is known exactly
            found[name] = np.tile(rows[[name]].to_numpy(float), count)
        return {name: found[name][:, :count] for name in self.goals}

    def _random_weights(self) -> Floats:
        """Each sample strikes its own balance between the goals, so a batch spans the trade-off."""
        size = next(iter(self.known.values())).shape[1]
        return self.rng.dirichlet(np.ones(len(self.directed) or 1), size).T[:, None]

    def worth(self, samples: Mapping[str, Floats], weights: Floats | float = 1.0) -> Floats:
        """The weighted least of the gains, less a penalty for limits that are not safely met.

        With limits alone, it is the room to the nearest. All are in units of the response's range.
        """
        gains, room = [], []
        for name, goal in self.goals.items():
            fitted, values = self.known[name].mean(axis=1), samples[name]
            noise = self.noise(name)
            span = np.ptp(fitted) + noise or 1
            if goal.direction:
                gains.append((goal.direction * values - (goal.direction * fitted).min()) / span)
            if goal.has_limits:
                safety = min(noise, (goal.high - goal.low) / 2)
                room.append((np.minimum(values - goal.low, goal.high - values) - safety) / span)
        if not gains:
            return np.min(room, axis=0)
        shortfall = np.minimum(room, 0).sum(axis=0) if room else 0
        weighted = np.array(gains) * weights
        return weighted.min(axis=0) + TIE_BREAK * weighted.sum(axis=0) + PENALTY * shortfall

    @cached_property
    def _to_beat(self) -> Floats:
        """In each sample: a quantile of the measured rows, or any better trial under way."""
        worth = self.worth(self.known, self._weights)
        allowed = self.space.allows(self.rows, self.space.limited).to_numpy()
        if not (rivals := allowed & ~self.under_way).any():  # nothing measured is allowed any more
            anywhere = self.worth(self.sampled(self.space.spread(20, self.rng)), self._weights)
            return np.quantile(anywhere, GOOD, axis=0)
        waiting = worth[self.under_way & allowed].max(axis=0, initial=-np.inf)
        return np.maximum(np.quantile(worth[rivals], GOOD, axis=0), waiting)

    def _searched(self) -> pd.DataFrame:
        """Settings all over the space, then ever closer around the leaders among them."""
        found = [
            self.space.spread(N_SPREAD, self.rng),
            self.space.near(self.rows, len(self.rows), 0, self.rng),
        ]
        worths: list[Floats] = []
        for reach in REACHES if self.has_aim else ():
            worths += [
                self.worth(self.sampled(rows), self._weights) for rows in found[len(worths) :]
            ]
            rows, worth = pd.concat(found), np.vstack(worths)
            X = self.space.unit(rows)
            leaders = choice.by_improvement(
                worth, self._to_beat, X, X[:0], N_LEADERS, self.space.edges(rows)
            )
            leaders.append(int(worth.mean(axis=1).argmax()))
            found.append(self.space.near(rows.iloc[leaders], N_NEAR, reach, self.rng))
        return pd.concat(found).drop_duplicates().reset_index(drop=True)

    def _listed(self, candidates: pd.DataFrame) -> pd.DataFrame:
        """The candidates that are complete and allowed, indexed by their place."""
        check_size(*candidates.shape)
        rows = self.data.filled(placed := candidates.reset_index(drop=True))
        names = [find_column(placed, name) for name in self.data.inputs]
        rows = rows[placed[names].notna().all(axis=1) & self.space.allows(rows, self.space.limited)]
        if rows.empty:
            raise ValueError("No candidate is complete and within the limits.")
        if len(rows) > MAX_SCORED and self.has_aim:
            parts = (rows.iloc[k : k + MAX_SCORED] for k in range(0, len(rows), MAX_SCORED))
            hope = np.concatenate(
                [np.quantile(self.worth(self.sampled(p)), 0.9, axis=1) for p in parts]
            )
            return rows.iloc[np.argsort(-hope)[:MAX_SCORED]]
        return rows.iloc[np.sort(self.rng.permutation(len(rows))[:MAX_SCORED])]

    def chance(self, rows: pd.DataFrame) -> Floats:
        """That one trial's measurements meet every limit, the responses being independent."""
        X, chance = self.data.encode(rows), np.ones(len(rows))
        for name, goal in self.goals.items():
            if goal.has_limits:
                measured = self.models[name].predict_measurements(X)
                chance *= ((goal.low <= measured) & (measured <= goal.high)).mean(axis=(1, 2))
        return chance

    def described(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Each response's prediction and interval and, with limits, the chance of meeting them."""
        X, found = self.data.encode(rows), {}
        for name, model in self.models.items():
            found[f"predicted {name}"] = model.predict(X)
            found[f"{name} low (90%)"], found[f"{name} high (90%)"] = model.predict_interval(X).T
        if self.has_limits:
            found["chance"] = self.chance(rows)
        return pd.DataFrame(found, rows.index)

    def _repeats(self) -> list[int]:
        """The places in `settings` of doubtful rows, run once, that are best if real or if not."""
        expected = {name: centre(values)[:, None] for name, values in self.known.items()}
        if_real, is_doubtful = dict(expected), np.zeros(len(self.rows), bool)
        for name, model in self.models.items():
            odd = self.rows.index.isin(self.data.of(name).table.index[model.suspect_])
            if_real[name] = np.where(odd[:, None], self.results[[name]], expected[name])
            is_doubtful |= odd
        if self.has_aim:
            worth = np.c_[self.worth(expected), self.worth(if_real)]
            allowed = self.space.allows(self.rows, self.space.limited).to_numpy()
            is_doubtful &= worth.max(axis=1) >= worth[allowed, 0].max(initial=-np.inf)
        places, X, tried = [], self.space.unit(self.settings), self.space.unit(self.rows)
        for row in tried[is_doubtful]:
            if (abs(tried - row).max(axis=1) < SAME).sum() == 1:
                places += np.flatnonzero(abs(X - row).max(axis=1) < SAME)[:1].tolist()
        return places

    @one_thread()
    def next_trials(self, n: int) -> pd.DataFrame:
        """Rows of `settings`, with a `reason`. A doubtful row that matters comes first."""
        repeats = self.settings.iloc[self._repeats()[:n]].assign(reason=REPEAT)
        trials = pd.concat([repeats, self._new_trials(n)]).drop_duplicates(list(self.settings))
        if trials.empty:
            raise ValueError("Every allowed setting has been run already, or is under way.")
        return trials.head(n)

    def _new_trials(self, n: int) -> pd.DataFrame:
        """None repeats a row of the table, if that can be."""
        X, tried = self.space.unit(self.settings), self.space.unit(self.rows)
        numbers = distinct(np.vstack([X, tried]).round(9))
        is_new = ~np.isin(numbers[: len(X)], numbers[len(X) :])
        places = np.flatnonzero(is_new if is_new.any() or self.candidates is not None else ~is_new)
        if not len(places):
            return self.settings[:0].assign(reason=UNCERTAIN)
        samples = {name: values[places] for name, values in self.samples.items()}
        if self.has_aim:
            worth, rows = self.worth(samples, self._weights), self.settings.iloc[places]
            edges = self.space.edges(rows) if self.candidates is None else 0.0
            chosen = choice.by_improvement(
                worth, self._to_beat, X[places], tried[self.under_way], n, edges
            )
            beats = (worth[chosen] >= self._to_beat).mean(axis=1)
            is_promising = np.minimum(beats, self.chance(rows.iloc[chosen])) >= LIKELY
        else:
            both = [
                np.vstack([samples[k], self.known[k][self.under_way]]) / (m.noise_ or 1)
                for k, m in self.models.items()
            ]
            chosen = choice.by_information(both, X[places], tried[self.under_way], n)
            is_promising = np.zeros(len(chosen), bool)
        return self.settings.iloc[places[chosen]].assign(
            reason=np.where(is_promising, PROMISING, UNCERTAIN)
        )
