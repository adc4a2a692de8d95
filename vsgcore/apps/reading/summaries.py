"""Rows that sum up other rows. They are known by their numbers, so in any language."""

import warnings
from collections import Counter
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.apps.reading.cells import as_number, folded, is_word
from vsgcore.apps.reading.grid import Log
from vsgcore.apps.reading.kinds import marks_shown
from vsgcore.arrays import Floats
from vsgcore.wording import some

SURE = 0.01  # the chance, for a whole table, that a real row is taken for a summary
ODD_LABEL, AT_END = 0.02, 0.1  # the chance that a real row has a label unlike the others; is last
UNLIKE = 0.001  # that a real value is far outside its column, or has more decimals than the rest
FEWEST = 6  # rows whose spread can show that an unlabelled row is far from them
PLANNED = 5  # a column with at most so many values may be a design's factor
BESIDE = "next to one"
MAX_TRIED = 2000  # rows that get the full test; all get that of sum and mean


def odd_labels(body: pd.DataFrame) -> np.ndarray:
    """Rows with an odd label: a word among numbers or S1, S2; a one-off among repeats; none."""
    odd = np.zeros(len(body), bool)
    for _, column in body.iloc[:, :2].items():
        texts = column.map(lambda cell: folded(str(cell)))
        plain = np.array([is_word(cell) for cell in column]) & ~texts.str.contains(r"\d")
        alone = plain & (texts.map(Counter(texts)) == 1)
        empty = (texts == "") & (column.name == body.columns[0])
        for unlike in (plain, alone, empty):
            if unlike.mean() < 0.4:
                odd |= unlike.to_numpy()
    return odd


def _numbers(body: pd.DataFrame) -> tuple[Floats, Floats]:
    """Each cell's number, and half of its last digit."""
    shown = sum((marks_shown(column) for _, column in body.items()), Counter())
    mark = "," if shown[","] > shown["."] else "."

    def read(cell: object) -> tuple[float, float]:
        if not (n := as_number(cell)) or n.may_be_label:
            return np.nan, np.nan
        own = mark if mark in n.values else next(iter(n.values))
        is_grouped = n.values[own] > n.values.get(".,".replace(own, ""), np.inf)  # as 1.200 is
        return n.values[own], 0.5 if is_grouped else 0.5 / 10**n.decimals

    values, halves = np.fromiter(map(read, body.to_numpy().flat), (float, 2)).T
    return values.reshape(body.shape), halves.reshape(body.shape)


def _statistics(block: Floats) -> dict[str, Floats]:
    n, mean = np.isfinite(block).sum(axis=0), np.nanmean(block, axis=0)
    sd, least, most = (
        np.nanstd(block, axis=0, ddof=1),
        np.nanmin(block, axis=0),
        np.nanmax(block, axis=0),
    )
    return {
        "sum": n * mean,
        "mean": mean,
        "standard deviation": sd,
        "standard deviation, over n": np.nanstd(block, axis=0),
        "variance": sd**2,
        "standard error": sd / np.sqrt(n),
        "relative spread": sd / mean,
        "spread in percent": 100 * sd / mean,
        "count": n,
        "range": most - least,
        "median": np.nanmedian(block, axis=0),
        "minimum": least,
        "maximum": most,
    }


class _Row(NamedTuple):
    values: Floats
    half: Floats  # of each value's last digit
    is_odd: bool  # by its label
    is_marked: bool  # by that, a blank line above it, or a summary above it


def _chance(row: _Row, block: Floats, grain: Floats) -> tuple[float, str]:
    """That a real row would match one statistic of the block in every cell; and that statistic.

    `grain` is half of the last digit in each column.
    """
    has = np.isfinite(row.values)
    if not has.any() or (np.isfinite(block[:, has]).sum(axis=0) < 2).any():
        return np.inf, ""
    values, half, block, grain = row.values[has], row.half[has], block[:, has], grain[has]
    found = _statistics(block)
    slack = {"sum": grain * np.sqrt(len(block)), "mean": grain / np.sqrt(len(block))}  # of rounding
    tried = found if row.is_marked else slack
    matches = {k: abs(values - found[k]) <= 1.001 * half + slack.get(k, 0) for k in tried}
    matches["sum and mean"] = (matches["sum"] | matches["mean"]) & row.is_marked
    if not (names := [name for name, match in matches.items() if match.all()]):
        return np.inf, ""
    sd, off = found["standard deviation"], abs(values - found["mean"])
    far = (off > 5 * sd + 10 * grain) | (abs(values) > 2.2 * np.nanmax(abs(block), axis=0))
    far &= row.is_marked or len(block) >= FEWEST
    by_luck = np.maximum(2 * (half + grain) / (sd + 1e-300), (block == values).mean(axis=0))
    if names[0] == "mean":  # a design's centre point often lands on it
        varied = np.array([len(np.unique(column)) > PLANNED for column in block.T])
        by_luck = np.where(varied, np.sqrt(by_luck) if varied.sum() == 1 else by_luck, 1)
    chance = np.where(far | (half < grain), UNLIKE, by_luck.clip(max=1)).prod()
    if (block == values).all(axis=1).any():  # it may simply be a repeat
        chance = max(chance, 1 / len(block))
    return min(chance, ODD_LABEL) if row.is_odd and names[0] in slack else chance, names[0]


def summary_rows(body: pd.DataFrame) -> dict[int, str]:
    """What each is, by its place. It sums up all rows above, or those since the last one."""
    (values, half), odd, n = _numbers(body), odd_labels(body), len(body)
    grain = np.nanmin(half[~odd][: max(n // 2, 1)], axis=0)
    after_gap = np.diff(body.index, prepend=body.index[0] - 1) > 1
    found: dict[int, str] = {}
    real, start, total, n_tried = np.zeros(n, bool), 0, np.zeros(values.shape[1]), 0
    for k in range(n):
        row = _Row(values[k], half[k], odd[k], odd[k] or after_gap[k] or k - 1 in found)
        count = 0 if k - 1 in found else k - start
        gap = np.fmin(abs(row.values - total), abs(row.values - total / max(count, 1)))
        is_likely = row.is_marked or not (gap > row.half + grain * np.sqrt(count)).any()
        n_tried += is_likely
        if k >= 2 and (k == n - 1 or (is_likely and n_tried < MAX_TRIED)):
            first_odd = k - int(odd[:k][::-1].cumprod().sum())  # those above may be summaries too
            blocks = product([k, first_odd], {0, start})
            tests = {(a, z): _chance(row, values[a:z][real[a:z]], grain) for z, a in blocks}
            (_, end), (chance, name) = min(tests.items(), key=lambda test: test[1][0])
            if chance * (ODD_LABEL if row.is_marked else AT_END if k == n - 1 else n) < SURE:
                found |= {j: found.get(j, BESIDE) for j in range(end, k)} | {k: name}
                real[end:k], total = False, 0 * total
                continue
        if k - 1 in found:
            start = k
        real[k], total = True, total + np.nan_to_num(row.values)
    last = max(found, default=n)
    if odd[last + 1 :].all():  # odd labels that end the table belong to the summary above them
        found |= dict.fromkeys(range(last + 1, n), BESIDE)
    if n > 3 and odd[0]:  # totals can stand first, too
        chance, name = _chance(_Row(values[0], half[0], True, True), values[1:][real[1:]], grain)
        found |= {0: name} if chance * ODD_LABEL < SURE else {}
    return found


def without_summaries(body: pd.DataFrame, log: Log) -> pd.DataFrame:
    if len(body) < 3:
        return body
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of empty columns
        found = summary_rows(body)
    if found:
        named = some([f"row {body.index[k]} ({found[k]})" for k in sorted(found)])
        log.alert(f"Left out as summaries of other rows: {named}. To keep them, set --cells.")
    elif list(odd_labels(body).nonzero()[0]) == [len(body) - 1] and (
        label := next(filter(is_word, body.iloc[-1, :2]), "")
    ):
        log.alert(
            f"Row {body.index[-1]} ({label!r}) is labelled unlike the others, but is no summary of "
            "them, so it was kept. To leave it out, set --cells."
        )
    return body.drop(body.index[list(found)])
