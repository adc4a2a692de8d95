"""The audit's stages: matching a reading, the main experiments, and one choice at a time."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from vsgcore.audit import (
    agreement,
    committee_experiments,
    dvsg_experiments,
    matching,
    outlook,
    tables,
    verdicts,
)
from vsgcore.audit.committee_experiments import FEWEST_DRAWS, N_RUNS
from vsgcore.audit.dvsg_experiments import INDEPENDENT_SEEDS, SHARED_SEEDS
from vsgcore.checks import check_whole
from vsgcore.studies.committee import ACTIVE, ALL_DATA, RANDOM
from vsgcore.studies.readings import PAPERS
from vsgcore.studies.saved import Results

READINGS = ["matched", "textbook"]
# Each stage has draws of its own, so no result rests on the draws that chose the matched reading.
FIRST_DRAWS = {
    "main": 100_000_000,
    "outlook": 200_000_000,
    "independent": 300_000_000,
    "matching": 400_000_000,
}


@dataclass
class Audit:
    """Each experiment is read from `results`, or run, when it is first needed."""

    n_draws: int = 80  # of the DVSG paper's experiment
    n_repeats: int = 30  # runs on each of its samples
    n_runs: int = 500  # of each committee on each series; ten make a draw
    n_varied: int = 15  # draws of either paper's experiment, for each changed choice
    seed: int = 0
    results: Results = field(default_factory=Results)

    def __post_init__(self) -> None:
        check_whole("n_draws", self.n_draws, 2, 10_000)
        check_whole("n_repeats", self.n_repeats, 2, 1000)
        check_whole("n_runs", self.n_runs, FEWEST_DRAWS * N_RUNS, 100_000)
        check_whole("n_varied", self.n_varied, low=2)
        check_whole("seed", self.seed, 0, 100)

    def draws(self, stage: str, count: int) -> range:
        """The numbers of a stage's first draws."""
        first = 10**9 * self.seed + FIRST_DRAWS[stage]
        return range(first, first + count)

    def _n_main(self, paper: str) -> int:
        return self.n_draws if paper == "DVSG" else self.n_runs // N_RUNS

    # 1. Match a reading to the published baselines.

    def ranking(self, paper: str) -> pd.DataFrame:
        """Every candidate reading, the likeliest first."""
        # There are over a thousand candidates, so each gets a small share of the main sizes.
        n_seeds = max(self.n_draws // 4, 3) if paper == "DVSG" else max(self.n_runs // 10, 15)
        return self.results.get(
            f"audit/{paper.lower()}_matching",
            matching.search,
            paper=paper,
            options=matching.searched_options(paper),
            seeds=self.draws("matching", n_seeds),
            n_runs=self.n_repeats,
        )

    def readings(self, paper: str) -> dict[str, Any]:
        """The matched reading and the textbook one."""
        candidates = matching.candidates(paper, matching.searched_options(paper))
        best = candidates[self.ranking(paper)["reading"].iloc[0]]
        return {"matched": replace(best, based_on="matched"), "textbook": PAPERS[paper]()}

    # 2. Repeat the papers' experiments under both readings.

    def shared(self, paper: str, reading: str) -> pd.DataFrame:
        """Draws in which the methods share their seeds. They give the effects."""
        readings = self.readings(paper)
        n_draws = self._n_main(paper)
        arms = [ALL_DATA, ACTIVE, RANDOM]
        table = self._experiment(paper, "main", readings, self.draws("main", n_draws), arms)
        if paper == "committee":
            design = {"readings": readings, "draws": self.draws("outlook", n_draws)}
            hopes = self.results.get("audit/committee_outlook", outlook.repeat, **design)
            table = pd.concat([table, hopes], ignore_index=True)
        return table[table["reading"] == reading]

    def independent(self, paper: str, reading: str) -> pd.DataFrame:
        """Draws in which they do not. These are what a published table is compared with."""
        if paper == "committee":
            return committee_experiments.with_independent_seeds(self.shared(paper, reading))
        table = self.results.get(
            "audit/dvsg_independent",
            dvsg_experiments.repeat,
            readings=self.readings(paper),
            columns=INDEPENDENT_SEEDS,
            draws=self.draws("independent", self.n_draws),
            n_runs=self.n_repeats,
        )
        return table[table["reading"] == reading]

    # 3. Repeat the first of those draws, with one choice of the matched reading changed at a time.

    def varied(self, paper: str) -> pd.DataFrame:
        readings = verdicts.one_at_a_time(self.readings(paper)["matched"])
        draws = self.draws("main", min(self.n_varied, self._n_main(paper)))
        return self._experiment(paper, "varied", readings, draws, arms=[ALL_DATA, ACTIVE])

    def _experiment(
        self, paper: str, stage: str, readings: dict[str, Any], draws: range, arms: list[str]
    ) -> pd.DataFrame:
        """With shared seeds. `arms` are for the committee paper."""
        name = f"audit/{paper.lower()}_{stage}"
        design: dict[str, Any] = {"readings": readings, "draws": draws}
        if paper == "committee":
            return self.results.get(name, committee_experiments.repeat, **design, arms=arms)
        design |= {"columns": SHARED_SEEDS, "n_runs": self.n_repeats}
        return self.results.get(name, dvsg_experiments.repeat, **design)

    # What follows from them.

    def agreement(self) -> pd.DataFrame:
        """A row for each published table and implementation, controls included."""
        parts = []
        for table in tables.TABLES:
            draws = {reading: self.independent(table.paper, reading) for reading in READINGS}
            parts.append(agreement.agreement(table, draws))
        return pd.concat(parts, ignore_index=True)

    def published(self, reading: str = "matched") -> pd.DataFrame:
        """A row for each published number, with the range of our single experiments."""
        parts = [tables.ranges(t, self.independent(t.paper, reading)) for t in tables.TABLES]
        return pd.concat(parts, ignore_index=True)

    def sensitivity(self) -> pd.DataFrame:
        """A row for each claim, and each single change of the matched reading that affects it."""
        parts = [verdicts.sensitivity(p, self.shared(p, "matched"), self.varied(p)) for p in PAPERS]
        return pd.concat(parts, ignore_index=True)

    def verdicts(self) -> pd.DataFrame:
        """A row for each claim, judged under both readings."""
        board = verdicts.under_both_readings(*[self._verdicts_under(name) for name in READINGS])
        board["turned_by"] = board["claim"].map(verdicts.turned_by(self.sensitivity()))
        return board

    def _verdicts_under(self, reading: str) -> pd.DataFrame:
        parts = []
        for paper in PAPERS:
            draws = self.shared(paper, reading), self.independent(paper, reading)
            parts.append(verdicts.under_one_reading(paper, *draws))
        return pd.concat(parts, ignore_index=True)
