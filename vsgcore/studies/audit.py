"""The audit: its sizes and seeds, its experiments, and the verdicts on them."""

from dataclasses import dataclass, field

import pandas as pd

from vsgcore.base import one_thread
from vsgcore.checks import check_whole
from vsgcore.studies import claims, experiments, matching, outlook, published, readings, shares
from vsgcore.studies.experiments import PAPER_RUNS
from vsgcore.studies.saved import Results

PAPERS = ["DVSG", "committee"]
STAGES = ["main", "outlook", "readings", "matching"]  # each has seeds of its own
DRAWS_PER_READING = {"DVSG": 3, "committee": 2}


@dataclass
class Audit:
    """Each experiment is read from `results`, or run, when it is first needed."""

    n_draws: int = 100
    n_repeats: int = 30
    n_runs: int = 600
    n_readings: int = 100
    seed: int = 0
    results: Results = field(default_factory=Results)

    def __post_init__(self) -> None:
        check_whole("n_draws", self.n_draws, 2, 10_000)
        check_whole("n_repeats", self.n_repeats, 2, 1000)
        check_whole("n_runs", self.n_runs, 2 * PAPER_RUNS, 100_000)
        check_whole("seed", self.seed, low=0)
        self.tried = {paper: readings.sample(paper, self.n_readings, self.seed) for paper in PAPERS}

    def first_seed(self, stage: str) -> int:
        return 10**9 * self.seed + 10**8 * (1 + STAGES.index(stage))

    def ranking(self, paper: str) -> pd.DataFrame:
        """Every candidate reading, by its misfit to the published baselines."""
        n_seeds = {"DVSG": max(self.n_draws // 5, 3), "committee": max(self.n_runs // 10, 15)}
        return self.results.get(
            f"audit/{paper.lower()}_matching",
            matching.rank,
            paper=paper,
            readings=readings.candidates(paper),
            n_seeds=n_seeds[paper],
            n_runs=self.n_repeats,
            first=self.first_seed("matching"),
        )

    def chosen(self, paper: str) -> pd.DataFrame:
        """The matched reading and the textbook one, a row each."""
        best = readings.candidates(paper).loc[self.ranking(paper)["reading"][0]]
        both = {"matched": best.to_dict(), "textbook": readings.named(paper, "textbook")}
        return pd.DataFrame(both, dtype=object).T

    def main(self, paper: str) -> pd.DataFrame:
        """The paper's experiment under both, on fresh seeds, and the committee paper's outlook."""
        n_draws = self.n_draws if paper == "DVSG" else self.n_runs // PAPER_RUNS
        table = self._experiment(paper, "main", self.chosen(paper), n_draws)
        if paper == "DVSG":
            return table
        design = {"readings": self.chosen(paper), "n_draws": n_draws}
        hopes = self.results.get(
            "audit/committee_outlook", outlook.repeat, **design, first=self.first_seed("outlook")
        )
        return pd.concat([table, hopes], ignore_index=True)

    def varied(self, paper: str) -> pd.DataFrame:
        """The same experiment, a few times in each of many readings."""
        return self._experiment(paper, "readings", self.tried[paper], DRAWS_PER_READING[paper])

    def under(self, reading: str) -> dict[str, pd.DataFrame]:
        """Each paper's `main` results under the "matched" or the "textbook" reading."""
        tables = {paper: self.main(paper) for paper in PAPERS}
        return {paper: table[table["reading"] == reading] for paper, table in tables.items()}

    def published(self, reading: str = "matched") -> pd.DataFrame:
        """A row per published number, with the range of our single experiments."""
        parts = [published.ranges(paper, table) for paper, table in self.under(reading).items()]
        return pd.concat(parts, ignore_index=True)

    def verdicts(self) -> pd.DataFrame:
        """A row per claim, judged under both readings."""
        matched, textbook = (claims.judge(self.under(name)) for name in ["matched", "textbook"])
        board = claims.both(matched, textbook)
        found = self.shares().set_index("claim")["supported"]
        return board.assign(share_of_readings=board["claim"].map(found))

    @one_thread()
    def shares(self) -> pd.DataFrame:
        """A row per claim: the share of readings with each verdict, and what matters most."""
        return pd.DataFrame(
            {"paper": paper, "claim": claim.text, "source": claim.source, "timed": claim.timed}
            | shares.shares(claim.log_ratios, claim.bound, self.tried[paper])
            for paper in PAPERS
            for claim in claims.testable(paper, self.varied(paper))
        )

    def _experiment(
        self, paper: str, stage: str, chosen: pd.DataFrame, n_draws: int
    ) -> pd.DataFrame:
        return self.results.get(
            f"audit/{paper.lower()}_{stage}",
            experiments.repeat,
            paper=paper,
            readings=chosen,
            n_draws=n_draws,
            n_runs=self.n_repeats,
            first=self.first_seed(stage),
        )
