"""What the authors probably ran: readings ranked by the published baselines alone."""

import numpy as np
import pandas as pd

from vsgcore.studies import readings
from vsgcore.studies.dvsg import LOW_NOISE
from vsgcore.studies.effects import log_of_mean
from vsgcore.studies.published import COMMITTEE_TABLE2, as_results

BASELINES = ["MLP", "Bagging", "Boosting", "Best tree", "All data"]
PAPER_RUNS = 10  # behind the committee paper's Table 2


def _by_noise(table: pd.DataFrame) -> pd.DataFrame:
    """The mean log AMSE and VMSE of each method, at low and at high noise: a row per draw."""
    noise = np.where(table["data"].isin(LOW_NOISE), "Data 1-3", "Data 4-6")
    logs = table.assign(noise=noise, mse=np.log(table["mse"]), variance=np.log(table["variance"]))
    return logs.pivot_table(
        ["mse", "variance"], ["reading", "draw"], ["noise", "method"], sort=False
    )


def _sunspot_errors(table: pd.DataFrame) -> pd.DataFrame:
    spots = table[table["series"] == "sunspots"]
    return spots.pivot_table("mse", ["reading", "run"], "method", sort=False)


def rank(paper: str, table: pd.DataFrame, tried: pd.DataFrame) -> pd.DataFrame:
    """The readings, by the distance of their baselines' means and variances from the paper's."""
    table = table[table["method"].isin(BASELINES)]
    if paper == "DVSG":
        features, published, count = _by_noise(table), _by_noise(as_results()[paper]).iloc[0], 1
    else:
        errors = _sunspot_errors(table)
        squares = (errors - errors.groupby("reading").transform("mean")) ** 2
        moments = pd.concat({"mean": errors, "variance": squares}, axis=1)
        features, count = moments.apply(log_of_mean, by="reading"), PAPER_RUNS
        printed = COMMITTEE_TABLE2.set_index("method")
        variance = printed["paper_sd"] ** 2 * (count - 1) / count
        published = np.log(pd.concat({"mean": printed["paper_mean"], "variance": variance}))
    distance = readings.distances(features, published, count, tried)
    return tried.loc[distance.index].assign(distance=distance)


def predictions(paper: str, table: pd.DataFrame) -> pd.DataFrame:
    """The published errors, beside the median and central 90% of such experiments of ours."""
    if paper == "DVSG":
        ours = np.exp(_by_noise(table[table["method"] != "OLA"])["mse"])
        published = np.exp(_by_noise(as_results()[paper])["mse"].iloc[0])
    else:
        errors = _sunspot_errors(table)
        batch = errors.groupby("reading").cumcount() // PAPER_RUNS
        ours = pd.concat({"Sunspots": errors.groupby(["reading", batch]).mean()}, axis=1)
        published = pd.concat({"Sunspots": COMMITTEE_TABLE2.set_index("method")["paper_mean"]})
    found = ours.quantile([0.05, 0.5, 0.95]).set_axis(["low", "median", "high"]).T
    found = found.assign(paper=published).rename_axis(["problem", "method"]).reset_index()
    return found.assign(
        matched_on=found["method"].isin(BASELINES),
        inside=found["paper"].between(found["low"], found["high"]),
    )


def paper_percentiles(table: pd.DataFrame) -> pd.DataFrame:
    """The percentage of our draws whose AMSE is below the published one."""
    published = as_results()["DVSG"].set_index(["data", "method"])["mse"].rename("paper")
    both = table.join(published, on=["data", "method"], how="inner")
    both["below"] = 100.0 * (both["mse"] < both["paper"])
    return both.pivot_table("below", "data", "method", sort=False)
