"""A project before any model: what it allows, what has been tried, and a first design."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from vsgcore.apps.reading.columns import find_column
from vsgcore.apps.roles import FIRST, RESULT
from vsgcore.apps.table_data import TableData
from vsgcore.apps.trials.goals import Goal
from vsgcore.apps.trials.space import Space
from vsgcore.base import make_rng
from vsgcore.checks import check_size
from vsgcore.table.replicates import replicate_groups


class Start:
    """`rows` has the settings of the table's trials, whether they are done or under way."""

    def __init__(
        self, data: TableData, asked: Mapping[str, Goal], candidates: Any, random_state: Any
    ) -> None:
        self.data = data
        self.candidates = candidates
        self.rng = make_rng(random_state)
        results = data.columns(RESULT)
        self.space = Space(data, {k: goal for k, goal in asked.items() if k not in results})
        self.rows = data.filled(data.all_rows.dropna(how="all", subset=list(data.inputs)))
        self.models: dict[str, Any] = {}  # of each result
        self.failed = self.rows.index.isin(data.failures.index)

    def allowed_candidates(self) -> pd.DataFrame:
        """Those that are complete and within the limits, indexed by their place."""
        check_size(*self.candidates.shape)
        given = self.candidates.reset_index(drop=True)
        rows = self.data.filled(given)
        is_complete = given[[find_column(given, name) for name in rows]].notna().all(axis=1)
        rows = rows[is_complete & self.space.allows(rows)]
        if rows.empty:
            raise ValueError("No candidate is complete and within the limits.")
        return rows

    def described(self, rows: pd.DataFrame) -> pd.DataFrame:
        """What to expect of each row: nothing yet."""
        return rows[[]]

    def is_among(self, rows: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
        """Whether each row has the settings of one of the others."""
        points = self.space.unit(pd.concat([rows, others]))
        groups = replicate_groups(points.round(9))
        return np.isin(groups[: len(rows)], groups[len(rows) :])

    def untried(self) -> pd.DataFrame:
        """The allowed settings that no row of the table has. Of very many, it is a sample."""
        rows = self.space.grid if self.candidates is None else self.allowed_candidates()
        return rows[~self.is_among(rows, self.rows)].drop_duplicates()

    def next_trials(self, n: int) -> pd.DataFrame:
        """A design for these and the table's rows together, less the points nearest to those.

        Each point then takes the nearest setting that is still open, so there may be fewer.
        """
        taken = pd.concat([self.rows, self.rows[self.failed]])  # a failure keeps twice the room
        design = self.space.design(n + len(taken), self.rng)
        design = design.drop(self._nearest(taken, design))
        settings = self._open_settings(design)
        return settings.loc[self._nearest(design, settings)].assign(reason=FIRST)

    def _open_settings(self, design: pd.DataFrame) -> pd.DataFrame:
        """The untried ones or, if there are none, those that did not fail. No candidate repeats."""
        rows = self.untried()
        if self.candidates is None:
            own = design[~self.is_among(design, self.rows)]  # a sample of the grid may lack these
            rows = pd.concat([own, rows])
            if rows.empty:
                rows = self.space.grid[~self.is_among(self.space.grid, self.rows[self.failed])]
            rows = rows.drop_duplicates(ignore_index=True)
        if rows.empty:
            raise ValueError("Every allowed setting has been run already, or is under way.")
        return rows

    def _nearest(self, points: pd.DataFrame, rows: pd.DataFrame) -> pd.Index:
        """A row of its own for each point, as far as there are rows."""
        distances = cdist(self.space.unit(points), self.space.unit(rows))
        _, assigned = linear_sum_assignment(distances)
        return rows.index[assigned]
