"""No trial is taken for a summary, and what could not be a trial goes."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from vsgcore import read_table


def design(rng):
    """A factorial with any of centre points, a confirmation run and planned rows."""
    k = rng.integers(1, 5)
    ranges = np.array([(-1, 1), (0, 1), (140, 160), (10, 30), (1, 2), (0, 0.5)])
    low, high = ranges[rng.integers(6, size=k if rng.random() < 0.6 else 1)].T
    corners = list(product([0, 1], repeat=k)) * (rng.integers(1, 3) + 2 * (k == 1))
    rows = [("factorial", corner) for corner in corners]
    rows += [("centre", [0.5] * k)] * rng.integers(4)
    rows += [("confirm", [1] * k)] * rng.integers(2)
    planned = [("planned", rng.choice([0, 0.5, 1], 1).repeat(k))] * rng.integers(2)
    labels, x = zip(*rows, *planned, strict=True)
    table = pd.DataFrame(low + (high - low) * np.array(x), columns=list("ABCD")[:k])
    y = rng.choice([0, 60]) + (np.array(x) - 0.5) @ rng.normal(0, 6, k) + rng.normal(0, 1, len(x))
    table["y"] = rng.poisson(1.5, len(x)) if rng.random() < 0.25 else y.round(rng.integers(2))
    table["y"] = table.y.where(table.index < len(rows))
    numbered = [k + 1 if label == "factorial" else label for k, label in enumerate(labels)]
    if (style := rng.integers(3)) < 2:
        table.insert(0, "run", [labels, numbered][style])
    return table


def saved(table, folder, below=""):
    (folder / "a.csv").write_text(table.to_csv(index=False, float_format="%.10g") + below)
    return folder / "a.csv"


def rows_lost(seed, folder):
    table = design(np.random.default_rng(seed))
    return len(table) - len(read_table(saved(table, folder)))


def test_no_row_of_a_design_is_lost(tmp_path):
    assert [seed for seed in range(100) if rows_lost(seed, tmp_path)] == []


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("names", [["Total"], ["Mean", "SD", "CV"], ["Min", "Mean", "SD"]])
def test_totals_and_blocks_of_statistics_go(seed, names, tmp_path):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal([150, 40], 8, (rng.integers(5, 30), 2)).round(1))
    data.columns = ["temp", "y"]
    rows = {"Total": data.sum(), "Mean": data.mean(), "SD": data.std(), "Min": data.min()}
    rows["CV"] = 100 * data.std() / data.mean()
    below = "".join(f"{name},{rows[name].temp:.1f},{rows[name].y:.1f}\n" for name in names)
    data.insert(0, "run", data.index + 1.0)
    assert read_table(saved(data, tmp_path, below)).to_dict() == data.to_dict()


def test_a_centre_point_above_a_block_stays(tmp_path):
    data = pd.DataFrame({"run": [*["edge"] * 4, "centre"], "x": [10, 30, 10, 30, 20]})
    data["y"] = [51, 69, 49, 71, 60]
    table = read_table(saved(data, tmp_path, "Mean,20,60\nSD,10,10\n"))
    assert list(table.run) == list(data.run)


@pytest.mark.parametrize(
    "below", ["centre,0,0\ncentre,0,1\n", "centre,0,0\nplanned,0,\n", "centre,0,1\ncentre,0,0\n"]
)
def test_coded_centre_points_are_no_mean_and_spread(below, tmp_path):
    data = pd.DataFrame({"run": range(1, 9), "x": [-1, 1] * 4, "y": [-4, 4, -2, 3, -3, 2, -2, 2]})
    assert len(read_table(saved(data, tmp_path, below))) == 10


def test_a_confirmation_run_that_equals_the_spread_stays(tmp_path):
    data = pd.DataFrame({"run": range(1, 7), "x": [-1, 1] * 3, "y": [-3, 6, -3, 3, -5, 3]})
    assert len(read_table(saved(data, tmp_path, "centre,0,0\nconfirm,1,4\n"))) == 8


@pytest.mark.parametrize(("mean", "n_rows"), [("3.41429,7.64286", 7), ("3.4,7.6", 8)])
def test_a_mean_with_more_digits_than_its_column_goes_without_a_label(read, mean, n_rows):
    rows = "1.2,5.1\n2.3,9.4\n3.1,6.2\n4.6,8.8\n5.2,7.3\n3.9,9.9\n3.6,6.8\n"
    assert len(read(f"x,y\n{rows}{mean}\n")) == n_rows


def test_the_totals_of_two_level_factors_go(read):
    rows = "".join(f"{k + 1},{10 + 10 * (k % 2)},{1 + k // 3}\n" for k in range(6))
    assert len(read(f"run,a,b\n{rows}all,90,9\n")) == 6


@pytest.mark.parametrize(
    ("last", "is_named"), [(",25,", False), (",25,66", False), (",20,60", True), ("x,25,66", True)]
)
def test_a_last_row_without_its_run_number_is_named_only_if_it_may_be_a_summary(
    read, last, is_named
):
    table = read(f"run,x,y\n1,10,51\n2,30,69\n3,10,49\n4,30,72\n{last}\n")
    assert (len(table), "kept as data" in str(table.attrs["alerts"])) == (5, is_named)


@pytest.mark.parametrize(
    ("text", "n_rows"),
    [
        ("run,x,y\n1,10,51\n2,30,69\nMean,20,60\n", 3),  # two rows are too few to tell
        ("run,x,y\n1,10,51\n2,30,69\n3,20,60\nextra,10,9\n", 4),  # a spread needs its mean
        ("run,x,y\n1,10,51\n2,30,69\n3,20,66\nMean,?,?\n4,10,50\n", 5),
        ("run,x,y\n1,10,51\n2,30,69\n3,20,66\nTotal,60,62\n", 3),  # a mean among totals
        ("run;x;y\n1;1,5;5,1\n2;3,5;6,9\n3;2,5;6,6\nSumme;7,5;18,6\n", 3),
        ("run,x,y\n1,10,51\n2,30,69\n3,20,66\nTotal,,186\n", 3),
        ("run,x,y\n1,10,51\n2,30,69\n3,20,66\n4B,60,186\n", 4),
        ("run,x\n1,-1\n2,0\n3,1\n4,-1\n5,1\nextra,0\n", 6),
    ],
)
def test_rows_that_resemble_summaries(read, text, n_rows):
    assert len(read(text, lenient=list)) == n_rows
