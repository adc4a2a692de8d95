"""A model of each response, the best settings known, and the trials to run next."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from vsgcore.apps.prepare import MIN_ROWS, prepare
from vsgcore.apps.reading.columns import by_file_row, find_column, numbers_in
from vsgcore.apps.trials import choice
from vsgcore.apps.trials.goals import Goal, as_goal
from vsgcore.apps.trials.space import Space
from vsgcore.arrays import Floats
from vsgcore.base import generator, one_thread
from vsgcore.bayes.estimator import BayesianEnsembleRegressor
from vsgcore.checks import check_size
from vsgcore.table.layout import settings as distinct

N_SPREAD, N_NEAR, N_LEADERS = 500, 200, 6  # settings all over; per refinement; around so many
REACHES = (0.2, 0.07, 0.02)  # of those refinements, as a share of each range
MAX_SCORED = 5000  # of a larger list of candidates, the most promising by a quick look
PENALTY = 10  # for missing a limit, against the gain from as large a move towards a goal
TIE_BREAK = 0.05  # the worth of the other gains, beside the least
LIKELY = 0.5  # the chance from which we call something so
PROMISING, UNCERTAIN = "promising", "uncertain"
# Columns of ours that come back when suggestions are pasted into the table.
_PASTED = re.compile(r"predicted .*|.* (low|high) \(90%\)|chance|reason|column \d+")


def pasted_columns(table: pd.DataFrame) -> list[str]:
    return [name for name in table if _PASTED.fullmatch(name) and table[name].head(1).isna().all()]


def responses(table: pd.DataFrame, goals: Mapping[str, Any] | None) -> dict[str, Goal]:
    """The goals under their columns' names; with none, to learn about the last numbers."""
    if goals:
        return {find_column(table, str(name)): as_goal(name, goals[name]) for name in goals}
    numbers = table.drop(columns=pasted_columns(table)).select_dtypes("number")
    if numbers.empty:
        raise ValueError("The table has no column of numbers to take as the response.")
    return {numbers.columns[-1]: Goal()}


class Campaign:
    """`settings` are all that were considered, `samples` each response's functions there."""

    @one_thread()
    def __init__(
        self,
        table: pd.DataFrame,
        goals: Mapping[str, Any] | None,
        candidates: pd.DataFrame | None = None,
        limits: Mapping[str, Any] | None = None,
        random_state: Any = None,
        ignore: str = "",
        categories: str = "",
    ) -> None:
        self.rng, self.table = generator(random_state), by_file_row(table)
        self.goals, pasted = responses(table, goals), pasted_columns(table)
        self.results = pd.DataFrame({name: numbers_in(self.table, name) for name in self.goals})
        if (counts := self.results.count()).min() < MIN_ROWS:
            raise ValueError(
                f"Only {counts.min()} rows have a {counts.idxmin()!r}; at least {MIN_ROWS} must."
            )
        self.data = prepare(
            table, counts.idxmax(), "", ",".join([ignore, *pasted, *self.goals]), categories
        )
        has_inputs = self.table[list(self.data.inputs)].notna().any(axis=1)
        self.rows, self.results = self.data.filled(self.table[has_inputs]), self.results[has_inputs]
        self.space, self.X = Space(self.data, limits or {}), self.data.encode(self.rows)
        self.under_way = self.results.isna().any(axis=1).to_numpy()
        self.models, self.formats = {}, table.attrs.get("formats", {})
        self.separator = table.attrs.get("separator") or ","
        for name, results in self.results.items():
            known = results.notna().to_numpy()
            unit = self.formats[name].unit if name in self.formats else ""
            model = BayesianEnsembleRegressor(random_state=self.rng)
            self.models[name] = model.fit(self.X[known], results[known].rename(f"{name} {unit}"))
        self.known = self.sampled(self.rows)
        self.candidates, self._weights = candidates, self._random_weights()
        self.settings = self._searched() if candidates is None else self._listed(candidates)
        self.samples = self.sampled(self.settings)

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
        return {name: samples[:, :count] for name, samples in found.items()}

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
            noise = self.models[name].noise_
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
    def _bars(self) -> dict[float, Floats]:
        """In each sample: a quantile of the measured rows, or any better trial under way."""
        worth, levels = self.worth(self.known, self._weights), (choice.GOOD, choice.BEST)
        allowed = self.space.allows(self.rows, self.space.limited).to_numpy()
        if not (rivals := allowed & ~self.under_way).any():  # nothing measured is allowed any more
            anywhere = self.worth(self.sampled(self.space.spread(20, self.rng)), self._weights)
            return {q: np.quantile(anywhere, q, axis=0) for q in levels}
        waiting = worth[self.under_way & allowed].max(axis=0, initial=-np.inf)
        return {q: np.maximum(np.quantile(worth[rivals], q, axis=0), waiting) for q in levels}

    @property
    def _to_beat(self) -> Floats:
        """Free settings can close in on the optimum. A list is searched for all its good rows."""
        return self._bars[choice.BEST if self.candidates is None else choice.GOOD]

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
            X = self._scaled(rows)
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

    def _scaled(self, rows: pd.DataFrame) -> Floats:
        return self.data.encode(rows) / np.where(
            np.ptp(self.X, axis=0) > 0, np.ptp(self.X, axis=0), 1
        )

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

    @one_thread()
    def next_trials(self, n: int) -> pd.DataFrame:
        """Rows of `settings`, with a `reason`. None repeats a row of the table, if that can be."""
        X, tried = self._scaled(self.settings), self._scaled(self.rows)
        numbers = distinct(np.vstack([X, tried]).round(9))
        is_new = ~np.isin(numbers[: len(X)], numbers[len(X) :])
        places = np.flatnonzero(is_new if is_new.any() or self.candidates is not None else ~is_new)
        samples = {name: values[places] for name, values in self.samples.items()}
        if self.has_aim:
            worth, rows = self.worth(samples, self._weights), self.settings.iloc[places]
            edges = self.space.edges(rows) if self.candidates is None else 0.0
            chosen = choice.by_improvement(
                worth, self._to_beat, X[places], tried[self.under_way], n, edges
            )
            beats = (worth[chosen] >= self._bars[choice.GOOD]).mean(axis=1)
            is_promising = np.minimum(beats, self.chance(rows.iloc[chosen])) >= LIKELY
        else:
            both = [
                np.vstack([samples[k], self.known[k][self.under_way]]) / (m.noise_ or 1)
                for k, m in self.models.items()
            ]
            chosen = choice.by_information(both, X[places], tried[self.under_way], n)
            is_promising = np.zeros(len(chosen), bool)
        if not chosen:
            raise ValueError("Every allowed setting has been run already, or is under way.")
        return self.settings.iloc[places[chosen]].assign(
            reason=np.where(is_promising, PROMISING, UNCERTAIN)
        )
