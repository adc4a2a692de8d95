"""A column of dates, or of times of day, in one format."""

import datetime
import re
from typing import Any

import numpy as np
import pandas as pd

from vsgcore.apps.reading.cells import CLOCK, as_text, date_parts
from vsgcore.apps.reading.grid import Log

ORDERS = {"dmy": ["%d-%m-%Y", "%d-%m-%y"], "mdy": ["%m-%d-%Y", "%m-%d-%y"], "ymd": ["%y-%m-%d"]}
PLAIN = ["%Y-%m-%d", "%Y-%m", "%m-%Y", "%d-%b-%Y", "%b-%d-%Y", "%Y-%b-%d", "%b-%Y", "%Y-%b"]
PLAIN += ["%d-%b-%y", "%b-%d-%y"]
SHORT = ["%b-%y", "%y-%b"]  # Jan-24 is a month, if the column goes by months
EVEN = 4.5  # the longest step over the shortest, with weekends and holidays


def time_of_day(cell: Any) -> pd.Timedelta:
    if isinstance(cell, datetime.timedelta):
        return pd.Timedelta(cell)
    if not (match := CLOCK.fullmatch(str(cell))):
        return pd.Timedelta(0)
    hours, half = int(match[1]), (match[4] or "").lower()
    hours = hours % 12 + (12 if half == "p" else 0) if half else hours
    return pd.Timedelta(hours=hours, minutes=int(match[2]), seconds=float(match[3] or 0))


def _offset(text: str) -> pd.Timedelta:
    """How far a time such as 09:00+01:00 is ahead of UTC."""
    if not (zone := re.search(r":[\d.]+ ?([-+])(\d\d):?(\d\d)?$", text)):
        return pd.Timedelta(0)
    return pd.Timedelta(f"{zone[1]}{60 * int(zone[2]) + int(zone[3] or 0)}min")


def without_zone(local: pd.DatetimeIndex, offsets: pd.TimedeltaIndex) -> pd.DatetimeIndex:
    """The local times or, if a change of clocks made those less even, all on the latest clock."""
    steady = (local - offsets + offsets[local.argmax()]).rename(local.name)

    def even_steps(times: pd.DatetimeIndex) -> int:
        return times.sort_values().diff().value_counts().max()

    return steady if even_steps(steady) > even_steps(local) else local


def _tidy(date: str) -> str:
    """Parts joined by dashes, months cut to three letters, and a quarter as its first month."""
    if quarter := re.search(r"q([1-4])", date, re.IGNORECASE):
        year = max(re.findall(r"\d+", date), key=len)
        return f"{year}-{3 * int(quarter[1]) - 2}"
    parts = re.findall(r"\d+|[A-Za-z]+", date)
    return "-".join(part if part.isdigit() else part[:3] for part in parts)


def _read(texts: pd.Series, formats: list[str]) -> pd.Series:
    dates = pd.Series(pd.NaT, texts.index, dtype="datetime64[us]")
    for form in formats:
        found = pd.to_datetime(texts[dates.isna()], format=form, errors="coerce")
        if "%y" in form:  # measurements lie in the past
            is_ahead = found.dt.year > datetime.date.today().year + 1
            found = found.mask(is_ahead, found - pd.DateOffset(years=100))
        dates = dates.fillna(found)
    return dates


def _steps(dates: pd.Series) -> Any:
    return np.diff(np.unique(dates.dropna())) / np.timedelta64(1, "D")


def _is_even(dates: pd.Series) -> bool:
    steps = _steps(dates)
    return bool(len(steps) and steps.max() <= EVEN * steps.min())


def read_dates(cells: pd.Series, order: str, log: Log) -> pd.Series:
    """`order` settles 01/02/2024. It is "dmy", "mdy", "ymd", "any", or "" to refuse doubt."""
    parts = [date_parts(as_text(cell)) or ("", "") for cell in cells]
    texts = pd.Series([_tidy(date) for date, _ in parts], cells.index, dtype=object)
    times = pd.Series([time_of_day(time) for _, time in parts], cells.index, "timedelta64[us]")
    known = _read(texts, PLAIN)
    months = _read(texts[known.isna()], SHORT)
    cannot_be_days = texts[months.dropna().index].str.contains(r"3[2-9]|[4-9]\d|00").any()
    if cannot_be_days or np.median(np.r_[_steps(months), 31]) < 100:
        known = known.fillna(months)
    open_texts = texts[known.isna()]
    readings = {name: known.fillna(_read(open_texts, forms)) for name, forms in ORDERS.items()}
    best = max(dates.count() for dates in readings.values())
    fits = [order] if order in ORDERS else [k for k in readings if readings[k].count() == best]
    if all("." in date for (date, _), text in zip(parts, known.isna(), strict=True) if text):
        fits = [name for name in fits if name != "mdy"] or fits  # no country writes that with dots
    if len({tuple(readings[name]) for name in fits}) > 1:
        even = [name for name in fits if _is_even(readings[name])]
        usual = [name for name in even or fits if name != "ymd"] or even
        if len({tuple(readings[name]) for name in usual}) > 1 and order != "any":
            raise ValueError(
                f"Column {cells.name!r}: {cells[open_texts.index[0]]!r} could have the day or the "
                "month first, and the other dates do not say. Set `dates` to dmy or mdy."
            )
        fits = usual
        log.note(f"Column {cells.name!r}: dates were read in the order {fits[0]}.")
    dates = readings[fits[0]]
    if dates.isna().any() and order != "any":
        row = dates.isna().idxmax()
        raise ValueError(
            f"Column {cells.name!r}, row {row}: {cells[row]!r} is not a date in the same format as "
            "the others. Write them all alike, with their years."
        )
    offsets = pd.TimedeltaIndex([_offset(as_text(cell)) for cell in cells])
    if offsets.nunique() <= 1 or dates.isna().any():
        return dates + times
    moved = without_zone(pd.DatetimeIndex(dates + times), offsets)
    if (moved != dates + times).any():
        log.note(
            f"Column {cells.name!r}: the clocks changed, so all times are on the latest clock."
        )
    return pd.Series(moved, cells.index)
