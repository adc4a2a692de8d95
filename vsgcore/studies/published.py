"""The numbers printed in the two papers. The matched readings are fitted to some of them."""

import pandas as pd

BASELINES = ["MLP", "Bagging", "Boosting", "Best tree", "All data"]
CONTRADICTORY = ["e_var", "e_cov"]  # as printed they cannot both be right, so neither is matched
PRINTED_AS = {
    "DVSG": {"mse": "AMSE", "variance": "VMSE"},
    "committee": {"mse": "mean", "sd": "SD", "min": "min", "max": "max"}
    | {"e_bias": "bias", "e_var": "variance", "e_cov": "covariance"},
}

_METHODS = ["MLP", "Bagging", "Boosting", "VSG", "DVSG"]
_AMSE = [
    [14.29, 7.475, 18.88, 9.085, 7.372],
    [14.34, 9.711, 14.92, 9.015, 8.235],
    [15.16, 9.827, 23.3, 8.813, 8.914],
    [164.9, 80.8, 143.3, 74.87, 90.37],
    [207.5, 133.9, 335.5, 137.5, 128.0],
    [163.6, 114.3, 216.0, 122.2, 130.5],
]
_VMSE = [
    [1.09, 0.002, 0.202, 0.011, 0.004],
    [0.102, 0.007, 0.053, 0.035, 0.003],
    [0.087, 0.012, 0.321, 0.021, 0.032],
    [43.3, 1.0, 9.1, 4.0, 2.5],
    [13.9, 1.5, 429.9, 1.1, 1.9],
    [11.4, 1.3, 75.8, 1.1, 2.9],
]

DVSG_TABLE1 = pd.DataFrame(
    [
        (data, method, amse / 1000, vmse / 1000)  # printed in thousandths
        for data, rows in enumerate(zip(_AMSE, _VMSE, strict=True), 1)
        for method, amse, vmse in zip(_METHODS, *rows, strict=True)
    ],
    columns=["data", "method", "paper_amse", "paper_vmse"],
)

COMMITTEE_TABLE1 = pd.DataFrame(
    [("All data", 1.12e-5, 2.39e-5, 5.93e-3), ("Active selection", 8.97e-6, 7.75e-6, 4.29e-3)],
    columns=["method", "paper_e_bias", "paper_e_var", "paper_e_cov"],
)

COMMITTEE_TABLE2 = pd.DataFrame(
    [
        ("Best tree", 0.0252, 0.0088, 0.0113, 0.0359),
        ("All data", 0.0155, 0.0060, 0.0103, 0.0253),
        ("Active selection", 0.0148, 0.0029, 0.0099, 0.0195),
    ],
    columns=["method", "paper_mean", "paper_sd", "paper_min", "paper_max"],
)


def as_results(paper: str) -> pd.DataFrame:
    """The paper's numbers as one draw of our experiments: a row per problem and method."""
    if paper == "DVSG":
        table = DVSG_TABLE1.assign(problem="Data " + DVSG_TABLE1["data"].astype(str))
        table = table.drop(columns="data")
    else:
        spots = COMMITTEE_TABLE2.assign(problem="Sunspots")
        table = pd.concat([spots, COMMITTEE_TABLE1.assign(problem="Mackey-Glass")])
    names = {"paper_amse": "mse", "paper_vmse": "variance", "paper_mean": "mse"}
    return table.rename(columns=lambda name: names.get(name, name.removeprefix("paper_")))


def values(paper: str) -> pd.Series:
    """Every published number, by problem, method and measure."""
    table = as_results(paper).set_index(["problem", "method"]).rename_axis(columns="measure")
    return table.stack().dropna().rename("published")


def ranges(paper: str, table: pd.DataFrame) -> pd.DataFrame:
    """Each published number beside the central 90% of our single experiments in `table`."""
    records = []
    for (problem, method, measure), value in values(paper).items():
        ours = table.loc[(table["problem"] == problem) & (table["method"] == method), measure]
        low, median, high = ours.quantile([0.05, 0.5, 0.95])
        printed = PRINTED_AS[paper][measure]
        records.append(
            {"paper": paper, "name": f"{problem}: {method}, {printed}", "published": value}
            | {"low": low, "median": median, "high": high}
            | {"matched_on": method in BASELINES and measure not in CONTRADICTORY}
        )
    return pd.DataFrame(records)


def within_range(numbers: pd.DataFrame) -> pd.Series:
    """Which rows of `ranges` hold the published value."""
    return numbers["published"].between(numbers["low"], numbers["high"])
