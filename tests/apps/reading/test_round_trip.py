"""A random table, written in any mix of forms, reads back equal or is refused. Never different."""

import csv

import numpy as np
import openpyxl
import pandas as pd

from vsgcore import read_table

DATES = ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%y", "%d-%b-%y", "%Y-%m-%dT%H:%M+09:00"]
LABELS = ["Total", "Summe", "평균", "Итого", "", "x̄"]
SUMMARIES = [np.sum, np.mean, np.std, np.median, np.max, len]


def random_table(rng):
    n, columns = rng.integers(8, 30), {}
    if rng.random() < 0.5:
        columns["sample"] = [f"S{k}" for k in range(n)]
    if rng.random() < 0.5:
        columns["kind"] = rng.permutation(
            np.resize(rng.choice(["NA", "max", "316L", "EU"], 2, False), n)
        )
    if rng.random() < 0.4:
        columns["day"] = pd.date_range(
            "2019-01-01", periods=n, freq=str(rng.choice(["D", "7D", "MS"]))
        )
    for name in ["heat", "load", "wear", "cost"][: rng.integers(2, 5)]:
        size = 10.0 ** rng.integers(1, 5)
        columns[name] = rng.normal(rng.choice([0, 3]) * size, size, n).round(rng.integers(4))
    return pd.DataFrame(columns)


def lines_of(table, rng, comma, as_text):
    def number(value, unit, grouped):
        text = f"{value:,.10g}" if grouped else f"{value:.10g}"
        return (
            (text.translate(str.maketrans(",.", ".,")) if comma else text) + unit
            if as_text
            else value
        )

    numeric, cells = list(table.select_dtypes(float)), table.astype(object)
    styles = {
        name: (rng.choice(["", "", " kg", "%", " €"]), rng.random() < 0.3) for name in numeric
    }
    for name in numeric:
        cells[name] = [number(value, *styles[name]) for value in table[name]]
    if "day" in table and as_text:
        cells["day"] = table.day.dt.strftime(str(rng.choice(DATES)))
    if "kind" in table:
        cells.loc[len(table) - 1, "kind"] = f" {table.kind.iloc[-1].swapcase()} "

    def summary(rows, statistic):
        row = [
            number(round(float(statistic(rows[k])), 4), *styles[k]) if k in numeric else ""
            for k in table
        ]
        return row if table.columns[0] in numeric else [rng.choice(LABELS), *row[1:]]

    lines, half = [list(table), *cells.to_numpy().tolist()], len(table) // 2
    middle, end = rng.integers(6), rng.integers(6)
    if middle == 0:
        lines.insert(1 + half, summary(table[:half], np.sum))
        lines.append(summary(table[half:], np.sum))
    if middle == 1:
        lines[1 + half :] = [
            [],
            ["Second trial"],
            *(row[::-1] for row in [lines[0], *lines[1 + half :]]),
        ]
    if middle == 2:
        lines.insert(1 + half, [])
    if end == 0 and middle > 1:
        lines += [[], *(summary(table, SUMMARIES[k]) for k in rng.permutation(6)[:3])]
    if end == 1 and middle != 1:
        lines.append(summary(table, np.sum))
    if end == 2:
        lines += [[], ["* measured twice"], ["Source: lab 3"]]
    if end == 3:
        lines += [[], ["limit", "value"], ["upper", "12"]]
    if end == 4 and middle > 2:
        for row, aside in zip(lines, [["limit", "value"], ["upper", "12"]], strict=False):
            row += ["", *aside]
    if rng.random() < 0.3:
        lines = [["Trials, March 2024"], [], *lines]
    return [["", *row] for row in lines] if rng.random() < 0.2 else lines


def written(table, rng, folder):
    separator = str(rng.choice([",", ";", "\t", "workbook"]))
    comma = separator == ";" and rng.random() < 0.7
    lines = lines_of(table, rng, comma, as_text=separator != "workbook")
    has_second = any("limit" in row or "Second trial" in row for row in lines)
    if separator == "workbook":
        book = openpyxl.Workbook()
        for row in lines:
            book.active.append(row)
        book.save(folder / "a.xlsx")
        return folder / "a.xlsx", has_second
    with (folder / "a.csv").open(
        "w", encoding=rng.choice(["utf-8", "utf-8-sig", "utf-16"]), newline=""
    ) as file:
        csv.writer(file, delimiter=separator).writerows(lines)
    return folder / "a.csv", has_second


def outcome(seed, folder):
    rng = np.random.default_rng(seed)
    table = random_table(rng)
    path, has_second = written(table, rng, folder)
    try:
        found = read_table(path)
    except ValueError as error:
        return "two tables" if has_second and "two tables" in str(error) else "refused"
    if found.to_dict("list") == table.to_dict("list"):
        return "equal"
    has_all = found.head(len(table)).to_dict("list") == table.to_dict("list")
    return "named" if has_all and "kept as data" in str(found.attrs["alerts"]) else "different"


def test_a_table_never_comes_back_different(tmp_path):
    outcomes = pd.Series({seed: outcome(seed, tmp_path) for seed in range(250)})
    assert list(outcomes.index[outcomes == "different"]) == []
    assert (outcomes[outcomes != "two tables"] == "equal").mean() > 0.9
