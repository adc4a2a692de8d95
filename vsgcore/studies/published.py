"""The numbers printed in the two papers. Our reproduction is not fitted to them."""

import numpy as np
import pandas as pd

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


def as_results() -> dict[str, pd.DataFrame]:
    """Each paper's numbers in the form of our experiments' tables, as one draw or run."""
    networks = DVSG_TABLE1.rename(columns={"paper_amse": "mse", "paper_vmse": "variance"})
    glass = COMMITTEE_TABLE1.rename(columns=lambda name: name.removeprefix("paper_"))
    glass = glass.assign(series="Mackey-Glass", gem_bias=glass["e_bias"])
    spots = COMMITTEE_TABLE2.assign(series="sunspots", mse=COMMITTEE_TABLE2["paper_mean"])
    unknown = dict.fromkeys(["train_mse", "seconds", "correlation", "converged", "early"], np.nan)
    return {
        "DVSG": networks.assign(reading=0, draw=0, **unknown),
        "committee": pd.concat([glass, spots]).assign(reading=0, run=0, **unknown),
    }
