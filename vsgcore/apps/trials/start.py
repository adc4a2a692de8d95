"""A project before any model: what it allows, what has been tried, and a first design."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from vsgcore.apps.prepare import TableData
from vsgcore.apps.reading.columns import find_column
from vsgcore.apps.roles import FIRST, RESULT
from vsgcore.apps.trials.goals import Goal
from vsgcore.apps.trials.space import Space
from vsgcore.base import make_rng
from vsgcore.checks import check_size


class Start:
    """`rows` has the settings of the table's trials, whether they are done or under way."""

    def __init__(
        self, data: TableData, asked: Mapping[str, Goal], candidates: Any, random_state: Any
    ) -> None:
        self.data, self.candidates, self.rng = data, candidates, make_rng(random_state)
        self.space = Space(data, {k: v for k, v in asked.items() if k not in data.columns(RESULT)})
        self.rows = data.filled(data.whole.dropna(how="all", subset=list(data.inputs)))
        self.models: dict[str, Any] = {}  # of each result
        self.failed = self.rows.index.isin(data.failures.index)

    def allowed_candidates(self) -> pd.DataFrame:
        """Those that are complete and within the limits, indexed by their place."""
        check_size(*self.candidates.shape)
        rows = self.data.filled(given := self.candidates.reset_index(drop=True))
        is_complete = given[[find_column(given, name) for name in rows]].notna().all(axis=1)
        if (rows := rows[is_complete & self.space.allows(rows)]).empty:
            raise ValueError("No candidate is complete and within the limits.")
        return rows

    def described(self, rows: pd.DataFrame) -> pd.DataFrame:
        """What to expect of each row: nothing yet."""
        return rows[[]]

    def next_trials(self, n: int) -> pd.DataFrame:
        """A design for these and the table's rows together, less the points nearest to those."""
        taken = pd.concat([self.rows, self.rows[self.failed]])  # a failure keeps twice the room
        design = self.space.design(n + len(taken), self.rng)
        design = design.drop(self._nearest(taken, design))
        if self.candidates is not None:
            rows = self.allowed_candidates()
            design = rows.loc[self._nearest(design, rows)]
        return design.assign(reason=FIRST)

    def _nearest(self, points: pd.DataFrame, rows: pd.DataFrame) -> pd.Index:
        """A row of its own for each point."""
        gaps = cdist(self.space.unit(points), self.space.unit(rows))
        return rows.index[linear_sum_assignment(gaps)[1]]
