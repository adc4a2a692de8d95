"""The papers' empirical claims, each restated as "this paired ratio is below a bound"."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.audit.committee_experiments import AUTOREGRESSION, LAST_GENERATION
from vsgcore.audit.outlook import CHANGING, LARGE
from vsgcore.datasets.curves import HIGH_NOISE, LOW_NOISE, PROBLEMS
from vsgcore.studies.committee import ACTIVE, ALL_DATA, BEST_TREE, MACKEY_GLASS, RANDOM, SUNSPOTS

OURS = ""  # the source of a question that neither paper asks
ALMOST_FREE = 1.25  # our reading of "almost no difference in training time"
ALIKE = 3.0  # of "no difference" in variance: the least whole factor that Table 1 itself meets

# Names that stand for several methods, or for several problems.
GROUPS = {
    "bagged": ["Bagging", "VSG", "DVSG"],
    "Data 1-6": [f"Data {k}" for k in PROBLEMS],
    "Data 1-3": [f"Data {k}" for k in LOW_NOISE],
    "Data 4-6": [f"Data {k}" for k in HIGH_NOISE],
    "Data 2-6": [f"Data {k}" for k in [2, 3, 4, 5, 6]],  # uneven inputs
}
MEASURES = {
    "mse": "MSE",
    "dense_mse": "MSE where inputs are dense",
    "sparse_mse": "MSE where inputs are sparse",
    "train_mse": "training MSE",
    "dense_train_mse": "training MSE on dense rows",
    "variance": "variance of MSE",
    "seconds": "time",
    "work": "rows processed",
    "e_bias": "bias",
    "e_var": "variance",
    "e_cov": "covariance",
    "correlation": "correlation of errors",
    "converged": "generations to one level of fitness",
    "early": "fitness after a tenth of the work",
}


class Ratio(NamedTuple):
    description: str
    logs: Callable[[pd.DataFrame], pd.Series]  # from one reading's draws, its logarithm in each


class Claim(NamedTuple):
    text: str
    source: str  # the section that makes it
    ratio: Ratio
    bound: float = 1.0
    matched_on: bool = False  # the matched reading was fitted to its baselines, so is no test of it
    timed: bool = False  # it depends on the machine

    def log_ratios(self, draws: pd.DataFrame) -> pd.Series:
        """By draw. It is empty if the draws lack what the claim is about."""
        return self.ratio.logs(draws).dropna()


def _mean_log(draws: pd.DataFrame, measure: str, method: str, problem: str) -> pd.Series:
    """By draw: the mean of a measure's logarithm, over a group of methods and of problems."""
    is_method = draws["method"].isin(GROUPS.get(method, [method]))
    is_problem = draws["problem"].isin(GROUPS.get(problem, [problem]))
    rows = draws[is_method & is_problem].set_index("draw")
    values = rows.reindex(columns=[measure])[measure]
    positive = values.where(values > 0)  # a covariance can be negative
    return np.log(positive).groupby("draw").mean()


def ratio(measure: str, a: str, b: str, problem: str) -> Ratio:
    """Method a's measure over method b's."""

    def logs(draws: pd.DataFrame) -> pd.Series:
        return _mean_log(draws, measure, a, problem) - _mean_log(draws, measure, b, problem)

    return Ratio(f"{MEASURES[measure]}, {a} / {b}, {problem}", logs)


def active_over_all(measure: str, problem: str) -> Ratio:
    return ratio(measure, ACTIVE, ALL_DATA, problem)


def _low_over_high_noise(draws: pd.DataFrame) -> pd.Series:
    at_low_noise = ratio("mse", "DVSG", "VSG", "Data 1-3").logs(draws)
    at_high_noise = ratio("mse", "DVSG", "VSG", "Data 4-6").logs(draws)
    return at_low_noise - at_high_noise


def _largest_over_least_variance(draws: pd.DataFrame) -> pd.Series:
    by_method = [_mean_log(draws, "variance", method, "Data 1-6") for method in GROUPS["bagged"]]
    variances = pd.concat(by_method, axis=1)
    return variances.max(axis=1) - variances.min(axis=1)


def _elsewhere_over_peaks(draws: pd.DataFrame) -> pd.Series:
    elsewhere = _mean_log(draws, "calm_mse", ACTIVE, SUNSPOTS)
    return elsewhere - _mean_log(draws, "peak_mse", ACTIVE, SUNSPOTS)


DVSG_CLAIMS = [
    Claim("DVSG beats VSG", "§1", ratio("mse", "DVSG", "VSG", "Data 1-6")),
    Claim(
        "DVSG underfits less where inputs are dense",
        "§3",
        ratio("dense_mse", "DVSG", "VSG", "Data 2-6"),
    ),
    Claim(
        "DVSG overfits less where inputs are sparse",
        "§3",
        ratio("sparse_mse", "DVSG", "VSG", "Data 2-6"),
    ),
    Claim("DVSG beats VSG at low noise", "§5", ratio("mse", "DVSG", "VSG", "Data 1-3")),
    Claim("DVSG beats bagging at low noise", "§5", ratio("mse", "DVSG", "Bagging", "Data 1-3")),
    Claim("VSG beats DVSG at high noise", "§5", ratio("mse", "VSG", "DVSG", "Data 4-6")),
    Claim("Bagging beats DVSG at high noise", "§5", ratio("mse", "Bagging", "DVSG", "Data 4-6")),
    Claim(
        "DVSG is more sensitive to noise than VSG",
        "§5",
        Ratio("DVSG / VSG, low / high noise", _low_over_high_noise),
    ),
    Claim(
        "DVSG fits dense noisy rows more closely than VSG",
        "§5",
        ratio("dense_train_mse", "DVSG", "VSG", "Data 4-6"),
    ),
    Claim(
        "Bagged methods beat one network overall",
        "§5",
        ratio("mse", "bagged", "MLP", "Data 1-6"),
        matched_on=True,
    ),
    Claim(
        "Bagged methods beat boosting overall",
        "§5",
        ratio("mse", "bagged", "Boosting", "Data 1-6"),
        matched_on=True,
    ),
    Claim(
        "Bagged methods vary less than one network",
        "§5",
        ratio("variance", "bagged", "MLP", "Data 1-6"),
        matched_on=True,
    ),
    Claim(
        "Bagged methods vary less than boosting",
        "§5",
        ratio("variance", "bagged", "Boosting", "Data 1-6"),
        matched_on=True,
    ),
    Claim(
        "Bagged methods vary alike",
        "§5",
        Ratio("variance of MSE, largest / least, Data 1-6", _largest_over_least_variance),
        bound=ALIKE,
    ),
    Claim(
        "VSG costs almost nothing extra, by work",
        "§1",
        ratio("work", "VSG", "Bagging", "Data 1-6"),
        bound=ALMOST_FREE,
    ),
    Claim("VSG is faster than OLA, by work", "§1", ratio("work", "VSG", "OLA", "Data 1-6")),
    Claim(
        "VSG costs almost nothing extra, by time",
        "§1",
        ratio("seconds", "VSG", "Bagging", "Data 1-6"),
        bound=ALMOST_FREE,
        timed=True,
    ),
    Claim(
        "VSG is faster than OLA, by time",
        "§1",
        ratio("seconds", "VSG", "OLA", "Data 1-6"),
        timed=True,
    ),
    Claim("VSG beats bagging", OURS, ratio("mse", "VSG", "Bagging", "Data 1-6")),
    Claim(
        "Boosting fits noisy rows more closely than VSG",
        OURS,
        ratio("train_mse", "Boosting", "VSG", "Data 4-6"),
    ),
    Claim(
        "Bagging fits noisy rows less closely than VSG",
        OURS,
        ratio("train_mse", "VSG", "Bagging", "Data 4-6"),
    ),
]

# Section 3.1's four claims, and the measure behind each.
_ON_MACKEY_GLASS = {
    "Active selection lowers the bias": "e_bias",
    "Active selection lowers the variance": "e_var",
    "Active selection lowers the covariance": "e_cov",
    "Active selection makes members more diverse": "correlation",
}

COMMITTEE_CLAIMS = [
    *[
        Claim(text, "§3.1", active_over_all(measure, MACKEY_GLASS))
        for text, measure in _ON_MACKEY_GLASS.items()
    ],
    Claim(
        "Predictions are good except at the peaks",
        "§3.2",
        Ratio("MSE, other years / years at a peak, Sunspots", _elsewhere_over_peaks),
    ),
    Claim(
        "A committee beats the best tree: sunspots",
        "§3.2",
        ratio("mse", ALL_DATA, BEST_TREE, SUNSPOTS),
        matched_on=True,
    ),
    Claim("Active selection lowers the error: sunspots", "§3.2", active_over_all("mse", SUNSPOTS)),
    Claim("Active selection converges earlier", "§3.2", active_over_all("converged", SUNSPOTS)),
    Claim("Active selection gets ahead early", "§3.2", active_over_all("early", SUNSPOTS)),
    Claim("Active selection runs faster, by work", "§3.2", active_over_all("work", SUNSPOTS)),
    Claim(
        "Active selection runs faster, by time",
        "§3.2",
        active_over_all("seconds", SUNSPOTS),
        timed=True,
    ),
    Claim(
        "A committee beats the best tree: Mackey-Glass",
        OURS,
        ratio("mse", ALL_DATA, BEST_TREE, MACKEY_GLASS),
    ),
    Claim(
        "A committee beats autoregression: Mackey-Glass",
        OURS,
        ratio("mse", ALL_DATA, AUTOREGRESSION, MACKEY_GLASS),
    ),
    Claim(
        "Active selection lowers the error: Mackey-Glass",
        OURS,
        active_over_all("mse", MACKEY_GLASS),
    ),
    # Step 5 tends to keep an early committee, before selection can have done much. So ask again.
    *[
        Claim(f"{text}: last generation", OURS, active_over_all(measure, LAST_GENERATION))
        for text, measure in _ON_MACKEY_GLASS.items()
    ],
    Claim(
        "Active selection lowers the error: last generation",
        OURS,
        active_over_all("mse", LAST_GENERATION),
    ),
    Claim(
        "Active selection beats random subsets: sunspots",
        OURS,
        ratio("mse", ACTIVE, RANDOM, SUNSPOTS),
    ),
    Claim(
        "Active selection beats random subsets: Mackey-Glass",
        OURS,
        ratio("mse", ACTIVE, RANDOM, MACKEY_GLASS),
    ),
    Claim(
        "Active selection beats random subsets: large data",
        OURS,
        ratio("mse", ACTIVE, RANDOM, LARGE),
    ),
    Claim(
        "Active selection beats all rows at equal work: large data",
        OURS,
        active_over_all("mse", LARGE),
    ),
    Claim(
        "Active selection beats random subsets: changing data",
        OURS,
        ratio("mse", ACTIVE, RANDOM, CHANGING),
    ),
    Claim(
        "Active selection beats all rows at equal work: changing data",
        OURS,
        active_over_all("mse", CHANGING),
    ),
]

CLAIMS: dict[str, Sequence[Claim]] = {"DVSG": DVSG_CLAIMS, "committee": COMMITTEE_CLAIMS}
N_CLAIMS = len(DVSG_CLAIMS) + len(COMMITTEE_CLAIMS)
