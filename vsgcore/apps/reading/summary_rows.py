"""Rows that sum up other rows, and could not be trials. Their numbers tell, in any language.

A mean could be a centre point, and a maximum a confirmation run, so neither goes by its numbers
alone. A mean goes if its label says so too. Rows are counted from 0 here.
"""

import re
import warnings
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.apps.reading.cells import as_number, is_word
from vsgcore.apps.reading.decimal_mark import DecimalMark
from vsgcore.apps.reading.source import Log
from vsgcore.arrays import Floats
from vsgcore.wording import format_rows, join_first_few

# Set by trial, so that neither the tests' simulated designs nor the tables of
# `python -m benchmarks.reading` lose a row.
MIN_SUMMED = 3  # rows that a labelled summary sums up
MIN_SUMMED_UNLABELLED = 5
MAX_FACTOR_LEVELS = 5  # a column with no more values may be a factor of a design
EXTRA_PRECISION = 50  # a midpoint adds one decimal, so a summary must add two
# These only bound the time that a long table takes.
MAX_BLOCK = 12  # rows in one block of statistics
MAX_TRIED = 200  # labelled rows that may start a block, and rows under one subtotal

_MEAN = re.compile(
    r"\b(average|avg|mean|mittel(wert)?|durchschnitt|moyenne|media|média|promedio|평균|平均|среднее)\b",
    re.IGNORECASE,
)


class Statistic(StrEnum):
    MEAN = "mean"
    SUM = "sum"
    SPREAD = "spread"
    OTHER = "statistic"


class Numbers(NamedTuple):
    """A table's numbers. A cell that holds none has NaN."""

    values: Floats
    rounding: Floats  # half of each cell's last digit
    is_labelled: np.ndarray  # for each row: whether its label is unlike those of most rows


def drop_summary_rows(body: pd.DataFrame, mark: DecimalMark, log: Log) -> pd.DataFrame:
    if body.empty:
        return body
    numbers = _numbers_of(body, mark)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of empty columns
        summaries = _find_labelled_means(body, numbers) | _find_blocks(numbers)
        kept = [body.index[k] for k in _unusual_last_rows(body, numbers) if k not in summaries]
    if summaries:
        rows = join_first_few([f"row {body.index[k]} ({summaries[k]})" for k in sorted(summaries)])
        log.alert(f"Left out as summaries of other rows: {rows}. To keep them, set --cells.")
    if kept:
        log.alert(
            f"Labelled unlike the others, but kept as data: {format_rows(kept)}. "
            "To end the table earlier, set --cells."
        )
    return body.drop(body.index[list(summaries)])


def _numbers_of(body: pd.DataFrame, decimal_mark: DecimalMark) -> Numbers:
    values = np.full(body.shape, np.nan)
    rounding = np.full(body.shape, np.nan)
    for j, (_, column) in enumerate(body.items()):
        mark = decimal_mark.known_for(column) or "."
        for k, number in enumerate(map(as_number, column)):
            if number and mark in number.values and not number.may_be_label:
                values[k, j] = number.values[mark]
                rounding[k, j] = 0.5 * 10.0 ** min(-number.decimals[mark], 300)  # 0e999 overflows
    return Numbers(values, rounding, _has_unusual_label(body))


def _is_plain_word(cell: object) -> bool:
    """As `Total` is, and `S1` is not."""
    return is_word(cell) and not re.search(r"\d", str(cell))


def _has_unusual_label(body: pd.DataFrame) -> np.ndarray:
    """For each row: whether its first two cells have something that most rows' do not."""
    signs = [body.iloc[:, 0] == ""]
    for _, column in body.iloc[:, :2].items():
        is_plain_word = column.map(_is_plain_word)
        signs.append(is_plain_word)  # among numbers, or among S1, S2 and so on
        signs.append(is_plain_word & ~column.duplicated(keep=False))  # among repeated words
    is_unusual = np.zeros(len(body), bool)
    for has_sign in signs:
        if has_sign.mean() < 0.5:
            is_unusual |= has_sign.to_numpy()
    return is_unusual


def _unusual_last_rows(body: pd.DataFrame, numbers: Numbers) -> list[int]:
    """The labelled rows that end the table, and so may be summaries of a kind that we miss."""
    plain_rows = np.flatnonzero(~numbers.is_labelled).tolist()
    if not plain_rows:
        return []
    unusual = []
    for k in range(plain_rows[-1] + 1, len(body)):
        # Pasted trials lack their run numbers, so a blank label alone is no sign.
        has_a_label = body.iloc[k, 0] != ""
        is_near_the_end = k >= len(body) - MAX_BLOCK
        if has_a_label or (is_near_the_end and _statistic_of(numbers, k, plain_rows)):
            unusual.append(k)
    return unusual


def _statistic_of(numbers: Numbers, k: int, summed: Sequence[int]) -> Statistic | None:
    """What every number in row k is of its column in the summed rows, to within rounding."""
    row = numbers.values[k]
    is_filled = np.isfinite(row)
    if not is_filled.any():
        return None
    data = numbers.values[summed]
    data_rounding = np.nanmin(numbers.rounding[summed], axis=0)
    n = np.isfinite(data).sum(axis=0)
    mean = np.nanmean(data, axis=0)

    def is_near(value: Floats, tolerance: Floats | float = 0) -> np.ndarray:
        return (abs(row - value) <= 1.001 * numbers.rounding[k] + tolerance)[is_filled]

    # A spreadsheet sums the values before they are rounded. Those errors add up as sqrt(n).
    is_mean = is_near(mean, data_rounding / np.sqrt(n))
    is_sum = is_near(n * mean, data_rounding * np.sqrt(n))
    if is_mean.all():
        return Statistic.MEAN
    if (is_sum | is_mean).all():  # a row of totals has the mean where a sum makes no sense
        return Statistic.SUM

    sd = np.nanstd(data, axis=0, ddof=1)
    spreads = [sd, np.nanstd(data, axis=0), sd**2, sd / np.sqrt(n), sd / mean, 100 * sd / mean]
    if any(is_near(spread).all() for spread in spreads):
        return Statistic.SPREAD
    low = np.nanmin(data, axis=0)
    high = np.nanmax(data, axis=0)
    others = [low, high, high - low, n, np.nanmedian(data, axis=0)]
    if any(is_near(other).all() for other in others):
        return Statistic.OTHER
    return None


def _cannot_be_a_trial(
    numbers: Numbers, k: int, summed: Sequence[int], statistic: Statistic, follows_a_mean: bool
) -> bool:
    """Whether row k, which equals this statistic of the summed rows, is no coincidence."""
    row = numbers.values[k]
    data = numbers.values[summed]
    n_levels = pd.DataFrame(data).nunique().to_numpy()
    is_measured = n_levels > min(MAX_FACTOR_LEVELS, len(data) - 1)
    data_rounding = np.nanmin(numbers.rounding[summed], axis=0)
    if np.any(is_measured & (numbers.rounding[k] < data_rounding / EXTRA_PRECISION)):
        return True

    # A trial's cell is likely to be zero, a value that was used before, or the centre.
    low = np.nanmin(data, axis=0)
    high = np.nanmax(data, axis=0)
    is_filled = np.isfinite(row)
    is_new = is_filled & (row != 0) & (row != data).all(axis=0) & (row != (low + high) / 2)
    is_outside = is_new & ((row < low) | (row > high))
    is_unlikely = is_outside | (is_new & is_measured)
    if not numbers.is_labelled[k] and is_unlikely.sum() < 2:
        return False
    if statistic is Statistic.SUM:
        return is_unlikely[is_filled].mean() > 0.5
    if statistic is Statistic.SPREAD and follows_a_mean:
        return is_outside.any() or is_new[is_filled].mean() > 0.5
    return False


def _block_of_statistics(
    numbers: Numbers, candidates: range, summed: Sequence[int]
) -> dict[int, Statistic]:
    """The statistics with which the candidate rows begin, if one of them cannot be a trial."""
    is_labelled = numbers.is_labelled[candidates[0]]
    if len(summed) < (MIN_SUMMED if is_labelled else MIN_SUMMED_UNLABELLED):
        return {}
    block = {}
    for k in candidates:
        statistic = _statistic_of(numbers, k, summed)
        if statistic is None:
            break
        block[k] = statistic

    statistics = list(block.values())
    if statistics.count(Statistic.MEAN) > 1 and statistics[0] is Statistic.MEAN:
        return {}  # the first is a centre point, and the block may start in the next row
    for place, (k, statistic) in enumerate(block.items()):
        if _cannot_be_a_trial(numbers, k, summed, statistic, Statistic.MEAN in statistics[:place]):
            return block
    return {}


def _find_blocks(numbers: Numbers) -> dict[int, Statistic]:
    """A block sums up all the data above it, or the data since the last block."""
    n_rows, n_columns = numbers.values.shape
    summaries: dict[int, Statistic] = {}
    if numbers.is_labelled[0]:  # totals can stand first, too
        summaries |= _block_of_statistics(numbers, range(1), range(1, n_rows))

    # A block starts at a labelled row, near the end, or at a subtotal.
    likely_starts = set(np.flatnonzero(numbers.is_labelled)[-MAX_TRIED:])
    likely_starts.update(range(n_rows - MAX_BLOCK, n_rows))
    data_rows: list[int] = []
    section_start = 0  # in data_rows
    subtotal = np.zeros(n_columns)
    for k, row in enumerate(numbers.values):
        has_subtotal = np.any((abs(row - subtotal) <= numbers.rounding[k]) & (subtotal != 0))
        is_short_section = len(data_rows) - section_start < MAX_TRIED
        may_start = k in likely_starts or (has_subtotal and is_short_section)
        if may_start and k not in summaries:
            candidates = range(k, min(k + MAX_BLOCK, n_rows))
            summaries |= _block_of_statistics(numbers, candidates, data_rows)
            if section_start:
                summaries |= _block_of_statistics(numbers, candidates, data_rows[section_start:])
        if k in summaries:
            section_start = len(data_rows)
            subtotal = np.zeros(n_columns)
        else:
            data_rows.append(k)
            subtotal += np.nan_to_num(row)
    return summaries


def _find_labelled_means(body: pd.DataFrame, numbers: Numbers) -> dict[int, Statistic]:
    """Rows that are called a mean, and are that of all plain rows or of those just above."""
    plain_rows = np.flatnonzero(~numbers.is_labelled).tolist()
    means = {}
    previous = 0
    for k in np.flatnonzero(numbers.is_labelled).tolist():
        if not any(_MEAN.search(str(cell)) for cell in body.iloc[k, :2]):
            continue
        just_above = [row for row in plain_rows if previous <= row < k]
        for summed in (plain_rows, just_above):
            if len(summed) >= MIN_SUMMED and _statistic_of(numbers, k, summed) is Statistic.MEAN:
                means[k] = Statistic.MEAN
        previous = k
    return means
