"""What to expect at any setting: a model of each result, and of where runs go wrong."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from vsgcore.apps.fitting import fit_ensemble
from vsgcore.apps.roles import RESULT
from vsgcore.apps.table_data import TableData
from vsgcore.apps.trials import scatter
from vsgcore.apps.trials.goals import Goal
from vsgcore.apps.trials.hazard import Hazard
from vsgcore.apps.trials.start import Start
from vsgcore.arrays import Floats
from vsgcore.bayes.estimator import centre


class Outlook(Start):
    """`goals` are the numbers asked for, and `tests` the results that must have a level.

    `known` has each goal's sampled functions at the table's rows.
    """

    def __init__(
        self, data: TableData, asked: Mapping[str, Goal], candidates: Any, bounds: Any, seed: Any
    ) -> None:
        super().__init__(data, asked, candidates, seed)
        results = {k: goal for k, goal in asked.items() if k in data.columns(RESULT)}
        results = results or {data.target: Goal()}
        self.tests = {name: goal.level for name, goal in results.items() if goal.values}
        self.goals = {name: goal for name, goal in results.items() if not goal.values}
        self.levelled, self.shifts = {}, {}
        for name in self.goals:
            own = bounds if name == data.target else "auto"
            self.levelled[name], self.shifts[name] = scatter.levelled(
                data.with_target(name), own, self.rng
            )
            self.models[name] = fit_ensemble(self.levelled[name], own, self.rng)
        self.limits = {name: goal for name, goal in self.goals.items() if goal.has_limits}
        aims = {k: Goal(asked[k].direction) for k in data.inputs if asked.get(k, Goal()).direction}
        self.goals = self.goals | aims or dict.fromkeys(self.tests, Goal(1))
        self.directed = [name for name, goal in self.goals.items() if goal.direction]
        self.results = data.all_rows.loc[self.rows.index, list(results)].astype(float)
        self.under_way = self.results.isna().any(axis=1).to_numpy() & ~self.failed
        self._hazards = self._learn_hazards()
        self.known = self.sampled(self.rows)
        expected = pd.DataFrame({k: centre(self.known[k]) for k in self.limits}, self.rows.index)
        self._luck = scatter.shared_luck(self.results[list(self.limits)] - expected)

    def _learn_hazards(self) -> list[Hazard]:
        """One for runs that fail, and one for each pass-or-fail result, once it has happened."""
        has_result = self.results.notna().any(axis=1)
        ran = pd.Series(~self.failed, self.rows.index)[has_result | self.failed]
        seen = [ran, *(self.results[name].dropna() == 1 for name in self.tests)]
        return [
            Hazard(self.space.unit(self.rows.loc[well.index]), well.to_numpy(), self.rng)
            for well in seen
            if not well.all()
        ]

    @property
    def has_chance(self) -> bool:
        """Whether a trial can miss: by a limit, by a test, or by failing."""
        return bool(self.limits or self.tests or self._hazards)

    @property
    def has_aim(self) -> bool:
        return bool(self.directed or self.limits)

    def noise(self, name: str) -> float:
        return self.models[name].noise_ if name in self.models else 0.0

    def goes_well(self, rows: pd.DataFrame) -> Floats:
        """The chance that a run does not fail, and passes every pass-or-fail test."""
        chance = np.ones(len(rows))
        for hazard in self._hazards:
            chance *= hazard.chance(self.space.unit(rows))
        return chance

    def sampled(self, rows: pd.DataFrame) -> dict[str, Floats]:
        X = self.data.encode(rows)
        found = {name: model.predict_samples(X) for name, model in self.models.items()}
        count = min((samples.shape[1] for samples in found.values()), default=1)
        for name in self.goals.keys() - found.keys():  # a setting, or a test that is the only goal
            known = self.goes_well(rows) if name in self.tests else rows[name].to_numpy(float)
            found[name] = np.tile(known[:, None], count)
        return {name: found[name][:, :count] for name in self.goals}

    def _measurements(self, name: str, rows: pd.DataFrame) -> Floats:
        """What one trial might give, in a new lot: shape (rows, draws)."""
        model = self.models[name]
        values = model.predict_measurements(self.data.encode(rows)).reshape(len(rows), -1)
        if len(self.shifts[name]) < 2:
            return values
        return (values + scatter.new_lots(self.shifts[name], values.shape[1])).clip(*model.bounds_)

    def chance(self, rows: pd.DataFrame) -> Floats:
        """That one trial goes well, and that its measurements meet every limit."""
        met = np.ones((len(rows), scatter.N_DRAWS), bool)
        for name, goal in self.limits.items():
            values, luck = self._measurements(name, rows), self._luck[name]
            met &= luck >= np.mean(values < goal.low, axis=1, keepdims=True)
            met &= luck < np.mean(values <= goal.high, axis=1, keepdims=True)
        return self.goes_well(rows) * met.mean(axis=1)

    def described(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Each result's prediction and interval and, if a trial can miss, its chance."""
        found = {}
        for name, model in self.models.items():
            ends = np.quantile(self._measurements(name, rows), [0.05, 0.95], axis=1)
            found[f"predicted {name}"] = model.predict(self.data.encode(rows))
            found[f"{name} low (90%)"], found[f"{name} high (90%)"] = ends
        if self.has_chance:
            found["chance"] = self.chance(rows)
        return pd.DataFrame(found, rows.index)
