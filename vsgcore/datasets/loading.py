"""From a notebook's parameters to prepared data: the user's file or, with none, a sample."""

import pandas as pd

from vsgcore.datasets import series, tables
from vsgcore.datasets.reading import read_table
from vsgcore.datasets.records import concrete, sunspots

_CONCRETE = "Sample data: 60 concrete mixes from I-Cheng Yeh (1998), UCI repository, CC BY 4.0."
_SUNSPOTS = "Sample data: Wolf yearly sunspot numbers, version 1, public domain."


def load_table(
    file: str = "",
    target: str = "",
    predict: str = "",
    groups: str = "",
    ignore: str = "",
    categories: str = "",
    **reading: str,
) -> tuple[tables.Prepared, pd.DataFrame | None]:
    """The training table, and any rows to predict. `reading` goes to `read_table`."""
    if file:
        table = read_table(file, **reading)
    else:
        table, target = concrete(), target or "compressive_strength"
        table.attrs["notes"] = [_CONCRETE]
    data = tables.prepare(table, target, groups, ignore, categories)
    if not predict:
        return data, None
    new = read_table(predict, **{**reading, "sheet": ""})
    try:
        data.filled(new)
    except ValueError as error:
        raise ValueError(f"In {predict}: {error}") from None
    return data, new


def load_series(
    file: str = "",
    column: str = "",
    horizon: int = 12,
    time: str = "",
    lags: int = 0,
    **reading: str,
) -> series.Prepared:
    """The series to forecast. `reading` goes to `read_table`."""
    if file:
        table = read_table(file, **reading)
    else:
        table, column = sunspots().reset_index(), column or "sunspots"
        table.attrs["notes"] = [_SUNSPOTS]
    return series.prepare(table, column, horizon, time, lags)
