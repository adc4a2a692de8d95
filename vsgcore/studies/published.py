"""The numbers that the two papers print."""

import pandas as pd

# The DVSG paper's Table 1, in thousandths as printed. A row is a data set, and a column a method.
DVSG_METHODS = ["MLP", "Bagging", "Boosting", "VSG", "DVSG"]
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
        (row + 1, method, _AMSE[row][column] / 1000, _VMSE[row][column] / 1000)
        for row in range(6)
        for column, method in enumerate(DVSG_METHODS)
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
