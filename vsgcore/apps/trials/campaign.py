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
from vsgcore.apps.trials import choice, outcomes, scatter
from vsgcore.apps.trials.goals import Goal
from vsgcore.apps.trials.hazard import Hazard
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
SAFE = 0.95  # of the highest chance of going well: a best setting needs so much
LIKELY = 0.5  # the chance from which we call something so
AT_EDGE = 0.5  # of a gain, per input at an end: smooth models run every trend out to a corner
WARY = 4  # a gain counts by this power of the chance that the run goes well
RISKY, LAST_RESORT = 0.7, 1e-6  # below this chance, it counts for so little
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
        self.tests = {k: asked[k].level for k in results if k in asked and asked[k].values}
        self.goals = {name: asked.get(name, Goal()) for name in results if name not in self.tests}
        self._fit(bounds)
        self.goals |= {
            k: Goal(asked[k].direction) for k in data.inputs if asked.get(k, Goal()).direction
        }
        self.goals = self.goals or dict.fromkeys(self.tests, Goal(1))
        table = data.whole.dropna(how="all", subset=list(data.inputs))
        self.rows, self.results = data.filled(table), table[list(self.models)].astype(float)
        self.failures = outcomes.failures(data)
        self.failed = table.index.isin(self.failures.index)
        self.under_way = table[results].isna().any(axis=1).to_numpy() & ~self.failed
        self._hazards = self._learn_hazards(table[results])
        self.known = self.sampled(self.rows)
        self._weights = self._random_weights()
        self.settings = self._searched() if candidates is None else self._listed(candidates)
        self.samples = self.sampled(self.settings)

    def _fit(self, bounds: Any) -> None:
        """`levelled` has each response's table without the `shifts` of its lots."""
        self.models, self.levelled, self.shifts = {}, {}, {}
        for name in self.goals:
            own = bounds if name == next(iter(self.goals)) else "auto"
            self.levelled[name], self.shifts[name] = scatter.levelled(
                self.data.of(name), own, self.rng
            )
            self.models[name] = account.fitted(self.levelled[name], own, self.rng)

    def _learn_hazards(self, results: pd.DataFrame) -> list[Hazard]:
        """One for runs that fail, and one for each pass-or-fail result, once it has happened."""
        has_result = results.notna().any(axis=1)
        ran = pd.Series(~self.failed, results.index)[has_result | self.failed]
        seen = [ran, *(results[name].dropna() == 1 for name in self.tests)]
        return [
            Hazard(self.space.unit(self.rows.loc[well.index]), well.to_numpy(), self.rng)
            for well in seen
            if not well.all()
        ]

    def goes_well(self, rows: pd.DataFrame) -> Floats:
        """The chance that a run does not fail, and passes every pass-or-fail test."""
        chance = np.ones(len(rows))
        for hazard in self._hazards:
            chance *= hazard.chance(self.space.unit(rows))
        return chance

    def safety(self, rows: pd.DataFrame) -> Floats:
        """The chance of going well, in which rows that are nearly as safe as the safest tie."""
        chance = self.goes_well(rows)
        return chance.clip(max=SAFE * chance.max())

    def _appeal(self, rows: pd.DataFrame) -> Floats:
        chance = self.goes_well(rows)
        appeal = chance**WARY * np.where(chance < RISKY, LAST_RESORT, 1)
        if self.candidates is None and self.has_aim:
            return appeal * AT_EDGE ** self.space.edges(rows)
        return appeal

    def noise(self, name: str) -> float:
        return self.models[name].noise_ if name in self.models else 0.0

    @property
    def directed(self) -> list[str]:
        return [name for name, goal in self.goals.items() if goal.direction]

    @property
    def has_limits(self) -> bool:
        return any(goal.has_limits for goal in self.goals.values())

    @property
    def has_chance(self) -> bool:
        """Whether a trial can miss: by a limit, by a test, or by failing."""
        return self.has_limits or bool(self.tests or self._hazards)

    @property
    def has_aim(self) -> bool:
        return bool(self.directed) or self.has_limits

    def sampled(self, rows: pd.DataFrame) -> dict[str, Floats]:
        X = self.data.encode(rows)
        found = {name: model.predict_samples(X) for name, model in self.models.items()}
        count = min((samples.shape[1] for samples in found.values()), default=1)
        for name in self.goals.keys() - found.keys():  # a setting, or a test that is the only goal
            known = self.goes_well(rows) if name in self.tests else rows[name].to_numpy(float)
            found[name] = np.tile(known[:, None], count)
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
    def _bar(self) -> Floats:
        """In each sample: a quantile of the measured rows that went well."""
        allowed = self.space.allows(self.rows, self.space.limited).to_numpy()
        rivals = allowed & ~self.under_way & ~self.failed & (self.goes_well(self.rows) >= LIKELY)
        if rivals.any():
            return np.quantile(self.worth(self.known, self._weights)[rivals], GOOD, axis=0)
        anywhere = self.worth(self.sampled(self.space.spread(20, self.rng)), self._weights)
        return np.quantile(anywhere, GOOD, axis=0)

    @cached_property
    def _to_beat(self) -> Floats:
        """The bar, or any better trial under way."""
        waiting = self.under_way & self.space.allows(self.rows, self.space.limited).to_numpy()
        return np.vstack([self._bar, self.worth(self.known, self._weights)[waiting]]).max(axis=0)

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
                worth, self._to_beat, X, X[:0], N_LEADERS, self._appeal(rows)
            )
            safety = self.safety(rows)
            leaders.append(int(np.lexsort([worth.mean(axis=1), safety])[-1]))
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

    def _measurements(self, name: str, X: Floats) -> Floats:
        """What one trial might give, in a new lot: shape (rows, draws, samples)."""
        model = self.models[name]
        values = model.predict_measurements(X)
        if len(self.shifts[name]) < 2:
            return values
        shifts = scatter.new_lots(self.shifts[name], values[0].size).reshape(values[0].shape)
        return (values + shifts).clip(*model.bounds_)

    @cached_property
    def _residuals(self) -> pd.DataFrame:
        """Of the responses that have limits."""
        names = [name for name, goal in self.goals.items() if goal.has_limits]
        return self.results[names] - np.transpose([centre(self.known[name]) for name in names])

    def chance(self, rows: pd.DataFrame) -> Floats:
        """That one trial goes well, and that its measurements meet every limit."""
        X, limited = self.data.encode(rows), {k: g for k, g in self.goals.items() if g.has_limits}
        if not limited:
            return self.goes_well(rows)
        measured = {name: self._measurements(name, X) for name in limited}
        if len(limited) > 1:
            measured = scatter.together(measured, self._residuals)
        met = [(g.low <= measured[k]) & (measured[k] <= g.high) for k, g in limited.items()]
        return self.goes_well(rows) * np.all(met, axis=0).mean(axis=(1, 2))

    def described(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Each response's prediction and interval and, if a trial can miss, its chance."""
        X, found = self.data.encode(rows), {}
        for name, model in self.models.items():
            ends = np.quantile(self._measurements(name, X), [0.05, 0.95], axis=(1, 2))
            found[f"predicted {name}"] = model.predict(X)
            found[f"{name} low (90%)"], found[f"{name} high (90%)"] = ends
        if self.has_chance:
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
        rows = self.settings.iloc[places]
        appeal, waiting = self._appeal(rows), tried[self.under_way]
        if self.has_aim:
            worth = self.worth(samples, self._weights)
            chosen = choice.by_improvement(worth, self._to_beat, X[places], waiting, n, appeal)
            beats = (worth[chosen] >= self._bar).mean(axis=1)
            is_promising = np.minimum(beats, self.chance(rows.iloc[chosen])) >= LIKELY
        else:
            both = [
                np.vstack([samples[k], self.known[k][self.under_way]]) / (m.noise_ or 1)
                for k, m in self.models.items()
            ]
            chosen = choice.by_information(both, X[places], waiting, n, appeal)
            is_promising = np.zeros(len(chosen), bool)
        return self.settings.iloc[places[chosen]].assign(
            reason=np.where(is_promising, PROMISING, UNCERTAIN)
        )
