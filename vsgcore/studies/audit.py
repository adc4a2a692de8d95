"""The audit: its sizes and seeds, its experiments, and the verdicts on them."""

from collections.abc import Callable
from dataclasses import dataclass, field

import pandas as pd

from vsgcore.base import one_thread
from vsgcore.checks import check_whole
from vsgcore.studies import claims, experiments, inference, published, readings
from vsgcore.studies.saved import Results

PAPERS = ["DVSG", "committee"]
STAGES = ["main", "outlook", "readings", "closest"]  # each has seeds of its own
GLASS_FACTOR = 5  # Mackey-Glass gets this many times the runs: they are cheap, and scatter most
DRAWS_PER_READING = 2
N_CLOSEST = 10


@dataclass
class Audit:
    """Each experiment is read from `results`, or run, when it is first needed."""

    n_draws: int = 100
    n_repeats: int = 30
    n_runs: int = 400
    n_readings: int = 200
    seed: int = 0
    results: Results = field(default_factory=Results)

    def __post_init__(self) -> None:
        check_whole("n_draws", self.n_draws, 2, experiments.PER_READING)
        check_whole("n_repeats", self.n_repeats, 2, 1000)
        check_whole("n_runs", self.n_runs, 4, experiments.PER_READING // GLASS_FACTOR)
        check_whole("seed", self.seed, low=0)
        self.tried = {paper: readings.sample(paper, self.n_readings, self.seed) for paper in PAPERS}

    def first_seed(self, stage: str) -> int:
        return 10**9 * self.seed + 10**8 * (1 + STAGES.index(stage))

    def main(self, paper: str) -> pd.DataFrame:
        """The paper's experiment in our reading; for the committee paper, its outlook too."""
        runs = {"sunspots": self.n_runs, "Mackey-Glass": GLASS_FACTOR * self.n_runs}
        table = self._experiment(paper, "main", readings.ours(paper), self.n_draws, runs)
        if paper == "DVSG":
            return table
        sizes = {"n_runs": self.n_runs // 2, "first": self.first_seed("outlook")}
        return pd.concat(
            [table, self.results.get("audit/committee_outlook", experiments.outlook, **sizes)]
        )

    def varied(self, paper: str) -> pd.DataFrame:
        """The same experiment, on a small scale, in each of many readings."""
        runs = dict.fromkeys(experiments.SERIES, inference.PAPER_RUNS)
        return self._experiment(paper, "readings", self.tried[paper], DRAWS_PER_READING, runs)

    @one_thread()
    def ranking(self, paper: str) -> pd.DataFrame:
        return inference.rank(paper, self.varied(paper), self.tried[paper])

    def closest(self, paper: str) -> pd.DataFrame:
        """Fresh draws or runs of the readings that best match the published baselines."""
        best = self.tried[paper].loc[self.ranking(paper).index[:N_CLOSEST].sort_values()]
        runs = dict.fromkeys(
            experiments.SERIES, max(self.n_runs // N_CLOSEST, inference.PAPER_RUNS)
        )
        return self._experiment(paper, "closest", best, max(self.n_draws // N_CLOSEST, 2), runs)

    @staticmethod
    def verdicts(results: Callable[[str], pd.DataFrame]) -> pd.DataFrame:
        """A row per claim, judged on `main` or on `closest`."""
        return claims.judge({paper: results(paper) for paper in PAPERS}, published.as_results())

    @one_thread()
    def shares(self) -> pd.DataFrame:
        """A row per claim: the share of readings in which it holds, and what matters most."""
        return pd.DataFrame(
            {"paper": paper, "claim": claim.text, "source": claim.source, "timed": claim.timed}
            | readings.shares(claim.log_ratios, claim.bound, self.tried[paper])
            for paper in PAPERS
            for claim in claims.testable(paper, self.varied(paper))
        )

    def _experiment(
        self, paper: str, stage: str, chosen: pd.DataFrame, n_draws: int, runs: dict[str, int]
    ) -> pd.DataFrame:
        name, first = f"audit/{paper.lower()}_{stage}", self.first_seed(stage)
        if paper == "DVSG":
            sizes = {"n_draws": n_draws, "n_runs": self.n_repeats}
            return self.results.get(
                name, experiments.networks, readings=chosen, first=first, **sizes
            )
        return self.results.get(
            name, experiments.committees, readings=chosen, n_runs=runs, first=first
        )
