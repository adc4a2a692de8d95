"""Rows that sum up other rows, and could not be trials. Their numbers tell, in any language.

A mean could be a centre point, and a maximum a confirmation run, so neither goes by its numbers
alone. A mean goes if its label says so too.
"""

import re
import warnings

import numpy as np
import pandas as pd

from vsgcore.apps.reading.cells import as_number, is_word
from vsgcore.apps.reading.grid import Log
from vsgcore.apps.reading.marks import Marks
from vsgcore.arrays import Floats
from vsgcore.wording import format_rows, join_first_few

RARE = 0.5  # a kind of label is odd if a smaller share of the rows has it
LEVELS = 5  # a column that repeats at most so many values may be a design's factor
FEWEST, FEWEST_UNLABELLED = 3, 5  # rows that a summary sums up
LONGEST = 12  # rows in a block of statistics
MAX_TRIED = 200  # labelled rows, from the end, that may start a block
_MEAN = re.compile(
    r"\b(average|avg|mean|mittel(wert)?|durchschnitt|moyenne|media|média|promedio|평균|平均|среднее)\b",
    re.IGNORECASE,
)


def _odd_labels(body: pd.DataFrame) -> np.ndarray:
    """Rows with a word of their own among numbers, repeats or S1, S2; or with no first cell."""
    odd = np.zeros(len(body), bool)
    for _, column in body.iloc[:, :2].items():
        words = column.map(is_word) & ~column.map(str).str.contains(r"\d")
        empty = (column == "") & (column.name == body.columns[0])
        for unlike in (words, words & ~column.duplicated(keep=False), empty):
            if unlike.mean() < RARE:
                odd |= unlike.to_numpy()
    return odd


def _numbers(column: pd.Series, mark: str) -> Floats:
    """Each cell's number, and half of its last digit."""
    found = np.full((2, len(column)), np.nan)
    for k, n in enumerate(map(as_number, column)):
        if n and mark in n.values and not n.may_be_label:
            found[:, k] = n.values[mark], 0.5 * 10.0 ** min(-n.decimals[mark], 300)
    return found


def _statistic(row: Floats, half: Floats, block: Floats, grain: Floats) -> str:
    """What every number in the row is of its column, as far as rounding lets one tell."""
    n, mean, sd = np.isfinite(block).sum(0), np.nanmean(block, 0), np.nanstd(block, 0, ddof=1)
    least, most = np.nanmin(block, 0), np.nanmax(block, 0)

    def near(value: Floats, slack: Floats | float = 0) -> np.ndarray:
        return abs(row - value) <= 1.001 * half + slack

    is_mean = near(mean, grain / np.sqrt(n))
    spreads = [sd, np.nanstd(block, 0), sd**2, sd / np.sqrt(n), sd / mean, 100 * sd / mean]
    others = [least, most, most - least, n, np.nanmedian(block, 0)]
    tests = [("mean", is_mean), ("sum", near(n * mean, grain * np.sqrt(n)) | is_mean)]
    tests += [("spread", near(x)) for x in spreads] + [("statistic", near(x)) for x in others]
    filled = np.isfinite(row)
    return next((name for name, fits in tests if filled.any() and fits[filled].all()), "")


def _block(values: Floats, half: Floats, odd: np.ndarray, rows: range, of: list[int]) -> dict:
    """The statistics of the rows `of` that `rows` starts with, if one could not be a trial."""
    if len(of) < (FEWEST if odd[rows[0]] else FEWEST_UNLABELLED):
        return {}
    block, grain, found = values[of], np.nanmin(half[of], 0), {}
    for k in rows:
        if not (name := _statistic(values[k], half[k], block, grain)):
            break
        found[k] = name
    names = list(found.values())
    if not names or (names[0] == "mean" and "mean" in names[1:]):  # the first is a centre point
        return {}
    least, most = np.nanmin(block, 0), np.nanmax(block, 0)
    varied = pd.DataFrame(block).nunique().to_numpy() > min(LEVELS, len(block) - 1)
    for place, (k, name) in enumerate(found.items()):
        row, filled = values[k], np.isfinite(values[k])
        is_new = filled & (row != 0) & (row != np.vstack([block, (least + most) / 2])).all(axis=0)
        is_outside = is_new & ((row < least) | (row > most))
        is_beyond = is_outside | (is_new & varied)
        is_total = name == "sum" and is_beyond[filled].mean() > 0.5
        is_apart = is_outside.any() or is_new[filled].mean() > 0.5
        is_spread = name == "spread" and "mean" in names[:place] and is_apart
        is_finer = np.any(varied & (half[k] < grain / 50))  # a midpoint adds only one decimal
        if is_finer or ((is_total or is_spread) and (odd[k] or is_beyond.sum() > 1)):
            return found
    return {}


def _summaries(values: Floats, half: Floats, odd: np.ndarray) -> dict[int, str]:
    """What each is, by its place. It sums up all rows above, or those since the last summary."""
    n, found = len(values), dict[int, str]()
    if odd[0]:  # totals can stand first, too
        found |= _block(values, half, odd, range(1), list(range(1, n)))
    tried = {*np.flatnonzero(odd)[-MAX_TRIED:], *range(n - LONGEST, n)}
    real, start, total = list[int](), 0, np.zeros(values.shape[1])
    for k in range(n):
        is_total = np.any((abs(values[k] - total) <= half[k]) & (total != 0))
        if k not in found and (k in tried or (is_total and len(real) - start < MAX_TRIED)):
            rows = range(k, min(k + LONGEST, n))
            for first in {0, start}:
                found |= _block(values, half, odd, rows, real[first:])
        if k in found:
            start, total = len(real), 0 * total
        else:
            real.append(k)
            total += np.nan_to_num(values[k])
    return found


def _labelled_means(
    body: pd.DataFrame, values: Floats, half: Floats, odd: np.ndarray
) -> dict[int, str]:
    """The places of rows that are called a mean, and are that of the plain rows above or of all."""
    found = {}
    start = 0
    for k in np.flatnonzero(odd).tolist():
        if not any(_MEAN.search(str(cell)) for cell in body.iloc[k, :2]):
            continue
        plain = np.flatnonzero(~odd)
        for rows in (plain, plain[(start <= plain) & (plain < k)]):
            if len(rows) < FEWEST:
                continue
            if _statistic(values[k], half[k], values[rows], np.nanmin(half[rows], 0)) == "mean":
                found[k] = "mean"
        start = k
    return found


def without_summaries(body: pd.DataFrame, marks: Marks, log: Log) -> pd.DataFrame:
    numbers = [_numbers(column, marks.known(column) or ".") for _, column in body.items()]
    (values, half), odd = np.stack(numbers, axis=-1), _odd_labels(body)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of empty columns
        found = _labelled_means(body, values, half, odd) | _summaries(values, half, odd)
    if found:
        named = join_first_few([f"row {body.index[k]} ({found[k]})" for k in sorted(found)])
        log.alert(f"Left out as summaries of other rows: {named}. To keep them, set --cells.")
    last_plain = max(np.flatnonzero(~odd), default=len(body))
    if kept := [body.index[k] for k in range(last_plain + 1, len(body)) if k not in found]:
        log.alert(
            f"Labelled unlike the others, but kept as data: {format_rows(kept)}. "
            "To end the table earlier, set --cells."
        )
    return body.drop(body.index[list(found)])
