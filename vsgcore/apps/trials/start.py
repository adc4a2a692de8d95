"""The first trials, for a table that has too few results to learn from."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from vsgcore.apps.prepare import MIN_ROWS, TableData, inputs_in
from vsgcore.apps.reading.columns import by_file_row
from vsgcore.apps.roles import FIRST, RESULT, SETTING, Said, planned_roles
from vsgcore.apps.trials.goals import Goal
from vsgcore.apps.trials.outcomes import failures
from vsgcore.apps.trials.ranges import inputs_from
from vsgcore.apps.trials.space import Space
from vsgcore.base import generator


def unmeasured(table: pd.DataFrame, said: Said, asked: Mapping[str, Goal]) -> TableData | None:
    """The table in its roles, if its results are too few or too alike for a model."""
    about, table = {"notes": [], "alerts": [], **table.attrs}, by_file_row(table)
    roles = planned_roles(table, said)
    results = [name for name, role in roles.items() if role.kind == RESULT]
    wanted = [name for name in results if name in asked and not asked[name].values] or results
    if any(table[k].count() >= MIN_ROWS and table[k].nunique() > 1 for k in wanted):
        return None
    if not results or (len(table) >= MIN_ROWS and not said.limits and table[wanted[0]].count()):
        return None  # without ranges there is no design, and `prepare` names what is lacking
    settings = [name for name, role in roles.items() if role.kind == SETTING]
    inputs = inputs_in(table[settings].dropna(how="all"), said.categories)
    for name in settings:
        goal = asked.get(name, Goal())
        if goal.values or np.isfinite([goal.low, goal.high]).all():
            inputs |= inputs_from({name: goal})
    if unknown := [name for name in settings if name not in inputs]:
        raise ValueError(
            f"With fewer than {MIN_ROWS} results, each setting needs its range or its values, and "
            f"{unknown[0]!r} has neither. Give them in --limit, or name it in --ignore."
        )
    if not inputs:
        raise ValueError("The table has no setting. Put the settings left of the results.")
    inputs = {name: inputs[name] for name in settings}
    return TableData(table, wanted[0], roles, inputs, "", (), about)


class Start:
    """Stands in for a campaign until there is something to model."""

    def __init__(
        self,
        data: TableData,
        asked: Mapping[str, Goal],
        candidates: pd.DataFrame | None,
        random_state: Any,
    ) -> None:
        self.data, self.candidates, self.rng = data, candidates, generator(random_state)
        self.space = Space(data, {k: v for k, v in asked.items() if k not in data.columns(RESULT)})
        self.rows = data.filled(data.whole.dropna(how="all", subset=list(data.inputs)))
        self.failures = failures(data)

    def next_trials(self, n: int) -> pd.DataFrame:
        """A design for these and the table's rows together, less the points nearest to those."""
        failed = self.rows[self.rows.index.isin(self.failures.index)]
        taken = pd.concat([self.rows, failed])  # a failure keeps twice the room
        design = self.space.design(n + len(taken), self.rng)
        points, left = self.space.unit(design), list(range(len(design)))
        for gaps in cdist(self.space.unit(taken), points):
            left.pop(gaps[left].argmin())
        if self.candidates is None:
            return design.iloc[left].assign(reason=FIRST)
        rows = self.data.filled(self.candidates.reset_index(drop=True))
        rows = rows[self.space.allows(rows, self.space.limited)]
        gaps, chosen = cdist(points[left], self.space.unit(rows)), list[int]()
        for own in gaps[: len(rows)]:
            own[chosen] = np.inf
            chosen.append(int(own.argmin()))
        return rows.iloc[chosen].assign(reason=FIRST)
