"""What was made of a table's columns and rows, for `analyze` and `suggest` alike."""

from typing import Any

import numpy as np
import pandas as pd

from vsgcore.apps.roles import CIRCUMSTANCE, GROUP, RESULT, SETTING
from vsgcore.apps.table_data import EMPTY, Number, TableData
from vsgcore.wording import format_exact, format_number, format_rows, join_first_few

AT_FLOOR = 0.01  # of a result's range


def _filling(data: TableData, name: str) -> str:
    """What stands in this input's empty cells, if it has any."""
    kind = data.inputs[name]
    rows = data.table.index.union(data.failures.index)
    gaps = rows[data.all_rows.loc[rows, name].isna()]
    if gaps.empty:
        return ""
    if isinstance(kind, Number):
        return f"its median, {format_exact(kind.fill)}, fills {format_rows(gaps)}"
    return f"the level {EMPTY} stands in {format_rows(gaps)}"


def _values(data: TableData, name: str) -> str:
    kind = data.inputs.get(name)
    if kind is None:
        return "it never changes"
    if isinstance(kind, Number):
        values = f"from {format_exact(kind.low)} to {format_exact(kind.high)}"
    else:
        values = ", ".join(kind)
    filling = _filling(data, name)
    return f"{values}; {filling}" if filling else values


def columns(data: TableData) -> pd.DataFrame:
    rows = [
        (name, role.kind, _values(data, name) if role.kind == SETTING else role.why)
        for name, role in data.roles.items()
    ]
    return pd.DataFrame(rows, columns=["column", "role", "note"])


def _roles_in_short(data: TableData) -> str:
    """The settings, and each role that was guessed, with the option that overrules it."""
    settings = [name for name in data.inputs if name not in data.blocks]
    guessed = [name for name, role in data.roles.items() if role.is_guess]
    results = [name for name in guessed if data.roles[name].kind == RESULT]
    counters = [name for name in guessed if data.roles[name].kind == CIRCUMSTANCE]
    coded = [name for name in settings if data.roles[name].is_category]
    blocks = [name for name in data.blocking if data.roles[name] != GROUP]
    if_set = "If you set one, name it in --settings."
    if_amount = "If one is an amount, name it in --settings."
    parts = [
        ("settings", settings, "If one is measured, name it in --results."),
        ("results, since they stand right of one", results, if_set),
        ("row numbers, and left out", counters, if_set),
        ("blocks", blocks, "If you can choose one, name it in --categories."),
        ("categories, though they are numbers", coded, if_amount),
    ]
    return " ".join(
        f"Taken as {role}: {join_first_few(names)}. {advice}"
        for role, names, advice in parts
        if names
    )


def filled_in(data: TableData) -> list[str]:
    """A sentence for each input in which something stands for a missing value."""
    lines = []
    for name in data.inputs:
        if name in data.sentinels:
            codes = data.sentinels[name]
            lines.append(
                f"{name} is {format_exact(codes.iloc[0])} in {format_rows(codes.index)}, which was "
                "taken for no value. If it is real, put those rows in --keep."
            )
        if filling := _filling(data, name):
            lines.append(f"Where {name} has no value, {filling}.")
    return lines


def summary(data: TableData) -> list[str]:
    """The roles, any setting that was filled in, and any guess in reading the file."""
    return [_roles_in_short(data), *filled_in(data), *data.about["alerts"]]


def outliers(data: TableData, model: Any) -> dict[int, str]:
    """By row: what is odd about it, and what was done."""
    found = {}
    for row, code in data.sentinels.get(data.target, pd.Series()).items():
        found[row] = f"its {data.target} is {format_exact(code)}, which was taken for no value."
    for k in np.flatnonzero(model.suspect_):
        found[data.table.index[k]] = (
            f"its {data.target} is {format_exact(data.y[k])}, where about "
            f"{format_number(model.predict(data.X[[k]])[0], model.noise_)} was expected. "
            "It does not bend the fit, but the intervals near it allow for it."
        )
    return found


def rows_to_check(data: TableData, model: Any) -> list[str]:
    return [
        f"Check row {row}: {doubt} If it is real, put {row} in --keep."
        for row, doubt in outliers(data, model).items()
    ]


def floor_warning(data: TableData, model: Any, rows: pd.DataFrame) -> list[str]:
    """A sentence, if a floor that nobody gave holds up the prediction for one of these rows."""
    if rows.empty or model.bounds != "auto":
        return []
    X, low, margin = data.encode(data.filled(rows)), model.bounds_[0], AT_FLOOR * np.ptp(data.y)
    reaches = model.predict_interval(X)[:, 0] <= low + margin
    if not (reaches & (model.predict(X) <= data.y.min() + margin)).any():
        return []
    return [
        f"A guess decides some predictions: that {data.target} cannot be below "
        f"{format_exact(low)}, since no row is. If it can, set --bounds to none."
    ]
