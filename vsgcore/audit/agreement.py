"""A joint test of each published table: could it be one more draw of an implementation?

The luck of a sample moves all methods together, so each number alone has a wide range, and counting
those inside tells little. The Mahalanobis distance allows for that, and so sees the pattern across
the methods. Controls, which are wrong on purpose, show what the test can and cannot detect.
"""

from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from vsgcore.arrays import Floats
from vsgcore.audit import tables
from vsgcore.audit.tables import Table
from vsgcore.studies.committee import ACTIVE, ALL_DATA, RANDOM
from vsgcore.studies.effects import ALPHA

# What each control puts in the place of which methods. "MLP 2" is MLP again, on other seeds.
_NO_ACTIVE_SELECTION = {
    "No active selection": {ACTIVE: "All data 2"},
    "Random subsets in its place": {ACTIVE: RANDOM},
}
CONTROLS = {
    ("DVSG", "Table 1"): {
        "No virtual samples": {"VSG": "Bagging 2", "DVSG": "Bagging 3"},
        "One network throughout": {
            "Bagging": "MLP 2",
            "Boosting": "MLP 3",
            "VSG": "MLP 4",
            "DVSG": "MLP 5",
        },
    },
    ("committee", "Table 1"): _NO_ACTIVE_SELECTION,
    ("committee", "Table 2"): {
        **_NO_ACTIVE_SELECTION,
        "One tree throughout": {ALL_DATA: "Best tree 2", ACTIVE: "Best tree 3"},
    },
}
SHUFFLED = "Shuffled columns"


def leave_one_out_distances(points: Floats) -> Floats:
    """Each point's squared Mahalanobis distance from the mean and covariance of all the others."""
    n = len(points)
    centred = points - points.mean(axis=0)
    leverage = np.sum(centred * np.linalg.solve(centred.T @ centred, centred.T).T, axis=1)
    # By the Sherman-Morrison formula, this saves inverting a covariance for each point.
    share = leverage * n / (n - 1)
    return share / (1 - share) * n * (n - 2) / (n - 1)


def joint_p_value(ours: Floats, printed: Floats, has_unknown_unit: bool = False) -> float:
    """The share of all experiments, the paper's included, that are at least as odd as the paper's.

    `ours` has shape (draws, problems, methods, measures). An experiment's oddness is its distance
    from the others in logarithms, summed over the problems. If the paper ran what we run, its rank
    is uniform, so the test assumes no distribution. It is lenient to a reading that was fitted to
    the same table. NaN means too few draws to reject anything.
    """
    # A covariance that is not positive has no logarithm.
    ours = ours[(ours > 0).all(axis=(1, 2, 3))]
    logs = np.log([printed, *ours])
    logs = logs.reshape(*logs.shape[:2], -1)  # (experiments, problems, numbers)
    if has_unknown_unit:
        logs = logs[:, :, 1:] - logs[:, :, :1]  # the unit cancels in ratios to the first number
    if 1 / len(logs) >= ALPHA:  # the least p-value that a rank can give
        return np.nan
    distances = sum(leave_one_out_distances(logs[:, problem]) for problem in range(logs.shape[1]))
    return float(np.mean(distances >= distances[0]))  # type: ignore[index]


def agreement(table: Table, draws: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """A row for each reading in `draws`, and for each control, which follows the matched reading.

    The methods of a draw must share no seeds.
    """
    records = []
    for name, is_control, variants in _implementations(table, draws):
        labels = {"paper": table.paper, "table": table.name, "implementation": name}
        records.append(labels | {"is_control": is_control} | _test(table, variants))
    return pd.DataFrame(records)


def _implementations(
    table: Table, draws: Mapping[str, pd.DataFrame]
) -> Iterator[tuple[str, bool, list[Floats]]]:
    """Each one's name, whether it is a control, and its numbers: in every order, if shuffled."""
    for reading, own in draws.items():
        yield f"{reading.capitalize()} reading", False, [table.numbers(own)]

    for name, stand_ins in CONTROLS[table.paper, table.name].items():
        methods = [stand_ins.get(method, method) for method in table.methods]
        yield name, True, [table._replace(methods=methods).numbers(draws["matched"])]

    ours = table.numbers(draws["matched"])
    _, *wrong_orders = permutations(range(len(table.methods)))  # the first is the right one
    yield SHUFFLED, True, [ours[:, :, list(order)] for order in wrong_orders]


def _test(table: Table, variants: list[Floats]) -> dict[str, Any]:
    """The joint test, and the count of numbers inside our ranges. Of several variants, medians."""
    printed = table.printed()
    p_values = np.array([joint_p_value(v, printed, table.has_unknown_unit) for v in variants])
    counts = [tables.count_inside(ours, printed) for ours in variants]
    return {
        "p": np.median(p_values),
        "n_inside": int(np.median(counts)),
        "n_numbers": printed.size,
        "n_draws": len(variants[0]),
        "n_orders": len(variants),
        "n_orders_rejected": int(np.sum(p_values < ALPHA)),
    }


def count_by_unit(draws: pd.DataFrame, unit: float, other_units: tuple[float, ...]) -> pd.Series:
    """How many numbers of the sunspot table would be inside our ranges, in each other unit."""
    table = tables.COMMITTEE_TABLE2
    ours = table.numbers(draws)
    counts = {}
    for other in sorted(other_units):
        counts[other] = tables.count_inside(ours * (unit / other) ** 2, table.printed())
    return pd.Series(counts).rename_axis("unit")
