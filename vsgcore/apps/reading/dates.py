"""A column of dates in one format, with any times of day."""

import datetime
import re

import numpy as np
import pandas as pd

from vsgcore.apps.reading.cells import CLOCK, as_text, split_date
from vsgcore.apps.reading.source import ColumnType, Format, Log, TypedColumn
from vsgcore.arrays import Floats

# Formats for a date whose parts have been joined by dashes.
ORDERS = {"dmy": ["%d-%m-%Y", "%d-%m-%y"], "mdy": ["%m-%d-%Y", "%m-%d-%y"], "ymd": ["%y-%m-%d"]}
ANY_ORDER = "any"  # where the dates do not matter, so that nothing about them is refused
UNAMBIGUOUS = [
    *["%Y-%m-%d", "%Y-%m", "%m-%Y"],
    *["%d-%b-%Y", "%b-%d-%Y", "%Y-%b-%d", "%b-%Y", "%Y-%b", "%d-%b-%y", "%b-%d-%y"],
]
MONTH_AND_SHORT_YEAR = ["%b-%y", "%y-%b"]  # Jan-24, which could also be the 24th of January

MAX_STEP_RATIO = 4.5  # of even dates: from Friday to Tuesday is four times a working day's step
MAX_MONTHLY_STEP = 100  # days, which allows for quarters

_ZONE = re.compile(r":[\d.]+ ?(?P<sign>[-+])(?P<hours>\d\d):?(?P<minutes>\d\d)?$")


def read_dates(cells: pd.Series, order: str) -> TypedColumn:
    """`order` settles 01/02/2024. If it is blank, the column must settle that itself."""
    log = Log()
    parts = [split_date(as_text(cell)) for cell in cells]
    written_days = pd.Series([day for day, _ in parts], cells.index, dtype=object)
    times = pd.Series([time_of_day(time) for _, time in parts], cells.index, "timedelta64[us]")

    days = _read_days(cells, written_days, order, log)
    if days.isna().any() and order != ANY_ORDER:
        row = days.isna().idxmax()
        raise ValueError(
            f"Column {cells.name!r}, row {row}: {cells[row]!r} is not a date in the same format as "
            "the others. Write them all alike, with their years."
        )
    dates = _on_one_clock(cells, days + times, log)
    return TypedColumn(dates, Format(ColumnType.DATE, notes=tuple(log.notes)))


def read_serial_dates(numbers: pd.Series, name: str) -> TypedColumn:
    dates = pd.to_datetime(numbers, unit="D", origin="1899-12-30").dt.round("s")
    note = f"Column {name!r}: its numbers were read as a spreadsheet's dates."
    return TypedColumn(dates, Format(ColumnType.DATE, notes=(note,)))


def time_of_day(cell: object) -> pd.Timedelta:
    """Midnight, if the cell has no time."""
    if isinstance(cell, datetime.timedelta):
        return pd.Timedelta(cell)
    clock = CLOCK.fullmatch(str(cell))
    if not clock:
        return pd.Timedelta(0)
    hours = int(clock["hours"])
    if clock["half"]:
        hours = hours % 12 + (12 if clock["half"].lower() == "p" else 0)
    seconds = float(clock["seconds"] or 0)
    return pd.Timedelta(hours=hours, minutes=int(clock["minutes"]), seconds=seconds)


def _read_days(cells: pd.Series, written: pd.Series, order: str, log: Log) -> pd.Series:
    """The days under the one order of day, month and year that fits the whole column."""
    texts = written.map(_with_dashes)
    known = _parse(texts, UNAMBIGUOUS)
    known = known.fillna(_parse_short_months(texts[known.isna()]))
    ambiguous = texts[known.isna()]
    readings = {name: known.fillna(_parse(ambiguous, ORDERS[name])) for name in ORDERS}
    if order in ORDERS:
        return readings[order]

    most_read = max(days.count() for days in readings.values())
    readings = {name: days for name, days in readings.items() if days.count() == most_read}
    if all("." in text for text in written[ambiguous.index]):
        readings = _without(readings, "mdy")  # no country writes that with dots
    if not _all_agree(readings):
        evenly_spaced = {name: days for name, days in readings.items() if _is_evenly_spaced(days)}
        readings = _without(evenly_spaced or readings, "ymd")  # rare with a two-digit year
        if not _all_agree(readings) and order != ANY_ORDER:
            raise ValueError(
                f"Column {cells.name!r}: {cells[ambiguous.index[0]]!r} could have the day or the "
                "month first, and the other dates do not say. Set `dates` to dmy or mdy."
            )
        log.note(f"Column {cells.name!r}: dates were read in the order {next(iter(readings))}.")
    return next(iter(readings.values()))


def _without(readings: dict[str, pd.Series], unlikely: str) -> dict[str, pd.Series]:
    """An unlikely order stays only if it is the last one left."""
    return {name: days for name, days in readings.items() if name != unlikely} or readings


def _all_agree(readings: dict[str, pd.Series]) -> bool:
    first, *others = readings.values()
    return all(first.equals(other) for other in others)


def _with_dashes(day: str) -> str:
    """Parts joined by dashes, months cut to three letters, and a quarter as its first month."""
    if quarter := re.search(r"q([1-4])", day, re.IGNORECASE):
        year = max(re.findall(r"\d+", day), key=len)
        return f"{year}-{3 * int(quarter[1]) - 2}"
    parts = re.findall(r"\d+|[A-Za-z]+", day)
    return "-".join(part if part.isdigit() else part[:3] for part in parts)


def _parse(texts: pd.Series, formats: list[str]) -> pd.Series:
    """Each text by the first format that fits it."""
    days = pd.Series(pd.NaT, texts.index, dtype="datetime64[us]")
    for form in formats:
        parsed = pd.to_datetime(texts[days.isna()], format=form, errors="coerce")
        if "%y" in form:  # measurements lie in the past
            is_future = parsed.dt.year > datetime.date.today().year + 1
            parsed = parsed.mask(is_future, parsed - pd.DateOffset(years=100))
        days = days.fillna(parsed)
    return days


def _parse_short_months(texts: pd.Series) -> pd.Series:
    """Jan-24 is a month if the column goes by months, or has a number that no day has."""
    months = _parse(texts, MONTH_AND_SHORT_YEAR)
    cannot_be_days = texts[months.notna()].str.contains(r"3[2-9]|[4-9]\d|00").any()
    usual_step = np.median([*_steps(months), 31])  # a lone one counts as a month
    return months if cannot_be_days or usual_step < MAX_MONTHLY_STEP else months.head(0)


def _steps(days: pd.Series) -> Floats:
    return np.diff(np.unique(days.dropna())) / np.timedelta64(1, "D")


def _is_evenly_spaced(days: pd.Series) -> bool:
    steps = _steps(days)
    return len(steps) > 0 and steps.max() <= MAX_STEP_RATIO * steps.min()


def _utc_offset(text: str) -> pd.Timedelta:
    """How far a time such as 09:00+01:00 is ahead of UTC."""
    zone = _ZONE.search(text)
    if not zone:
        return pd.Timedelta(0)
    offset = pd.Timedelta(hours=int(zone["hours"]), minutes=int(zone["minutes"] or 0))
    return -offset if zone["sign"] == "-" else offset


def _on_one_clock(cells: pd.Series, local: pd.Series, log: Log) -> pd.Series:
    offsets = pd.TimedeltaIndex([_utc_offset(as_text(cell)) for cell in cells])
    if offsets.nunique() <= 1 or local.isna().any():
        return local
    moved = pd.Series(without_zone(pd.DatetimeIndex(local), offsets), cells.index)
    if (moved != local).any():
        log.note(
            f"Column {cells.name!r}: the clocks changed, so all times are on the latest clock."
        )
    return moved


def _n_equal_steps(times: pd.DatetimeIndex) -> int:
    return times.sort_values().diff().value_counts().max()


def without_zone(local: pd.DatetimeIndex, offsets: pd.TimedeltaIndex) -> pd.DatetimeIndex:
    """The local times or, if a change of clocks made those less even, all on the latest clock."""
    latest_offset = offsets[local.argmax()]
    on_one_clock = (local - offsets + latest_offset).rename(local.name)
    return on_one_clock if _n_equal_steps(on_one_clock) > _n_equal_steps(local) else local
