"""The taught network or quadratic as live formulas in a workbook.

The weights stand in cells, so no formula grows with the number of inputs or levels.
"""

from typing import Any

import numpy as np
from openpyxl.utils import get_column_letter as letter

from vsgcore.apps.prepare import Number, TableData
from vsgcore.apps.sheets import Formula, workbook
from vsgcore.table.layout import SUM_TOLERANCE
from vsgcore.table.taught import TaughtNetwork, TaughtQuadratic

SHEET_ROWS = 200


def _weights(data: TableData, taught: TaughtNetwork) -> list[list[Any]]:
    """Rows of names, levels and centres; then each unit's weights, bias and output weight."""
    network, (names, levels) = taught.network, zip(*data.features, strict=True)
    if isinstance(taught, TaughtQuadratic):
        rows = np.c_[taught.products, taught.slopes].tolist()
        header = [*names, "slope", "for the terms in"]
        rows = [[*row, name] for row, name in zip(rows, names, strict=True)]
        return [header, list(levels), taught.centre.tolist(), *rows]
    (centre, spread), y_spread = network.x_scale_, network.y_scale_.spread
    units = network.weights_[0, :-1].reshape(-1, len(names) + 2)
    slopes = units[:, :-2] / np.where(spread > 0, spread, np.inf)
    rows = np.c_[slopes, units[:, -2], y_spread * units[:, -1]].tolist()
    return [[*names, "bias", "output weight"], list(levels), centre.tolist(), *rows]


def _in_units(taught: TaughtNetwork, z: str) -> Formula:
    """`Warp.undo`, and then the bounds."""
    warp, (low, high) = taught.warp, taught.bounds
    value = f"({warp.scale.centre:.15G}+{warp.scale.spread:.15G}*({z}))"
    if warp.power != 1:
        below = f"MIN({value},0)"
        share = f"MAX(1+{warp.power}*{below},0)^{1 / warp.power}" if warp.power else f"EXP({below})"
        value = f"{warp.origin:.15G}+{warp.reach:.15G}*({share}+MAX({value},0))"
    if np.isfinite(low):
        value = f"MAX({low:.15G},{value})"
    return Formula(f"MIN({high:.15G},{value})" if np.isfinite(high) else value)


def _work(data: TableData, taught: TaughtNetwork, row: int) -> tuple[list[Formula], list[Formula]]:
    """For one row of inputs: its row on the sheet Work, and its results."""
    cells = {name: f"Formula!{letter(j)}{row}" for j, name in enumerate(data.inputs, 1)}
    n, n_units, work = len(data.features), taught.n_units, []
    for j, (name, level) in enumerate(data.features, 1):
        value = cells[name] if level is None else f'IF({cells[name]}&""=Weights!{letter(j)}$2,1,0)'
        work.append(f"{value}-Weights!{letter(j)}$3")
    is_quadratic = isinstance(taught, TaughtQuadratic)
    for h in range(4, 4 + n_units):
        total = f"SUMPRODUCT(A{row}:{letter(n)}{row},Weights!A${h}:{letter(n)}${h})"
        factor = f"{letter(h - 3)}{row}*" if is_quadratic else f"Weights!{letter(n + 2)}${h}*TANH"
        work.append(f"{factor}({total}+Weights!{letter(n + 1)}${h})")
    for k, (name, kind) in enumerate(data.inputs.items(), 2):
        cell = cells[name]
        if isinstance(kind, Number):
            valid = f"AND(ISNUMBER({cell}),{cell}>=Ranges!B${k},{cell}<=Ranges!C${k})"
        else:
            valid = f'SUMPRODUCT(1*(Ranges!D${k}:{letter(3 + len(kind))}${k}={cell}&""))'
        work.append(f"IF({valid},0,1)")
    z = f"{taught.constant:.15G}+SUM(Work!{letter(n + 1)}{row}:{letter(n + n_units)}{row})"
    flags = f"Work!{letter(n + n_units + 1)}{row}:{letter(len(work))}{row}"
    first = f"INDEX(Ranges!A$2:A${1 + len(cells)},MATCH(1,{flags},0))"
    caution = f'IF(SUM({flags}),{first}&" is outside its valid range","")'
    for mixture in data.mixtures:
        total = "+".join(cells[name].removeprefix("Formula!") for name in mixture.names)
        is_off = f"ABS(({total})/{mixture.total}-1)>{SUM_TOLERANCE}"
        caution = f'IF({is_off},"the mixture must sum to {mixture.total:g}",{caution})'
    step = taught.margin * np.sign(taught.warp.reach)
    values = [_in_units(taught, f"{z}+{shift:.15G}") for shift in (0, -step, step)]
    return list(map(Formula, work)), [*values, Formula(caution)]


def formula_workbook(data: TableData, taught: TaughtNetwork) -> bytes:
    """The user's first rows, each with a prediction, an interval, a caution and our own value."""
    rows = data.filled(data.table).head(SHEET_ROWS)
    work, results = zip(*(_work(data, taught, 2 + i) for i in range(len(rows))), strict=True)
    checks = taught.predict(data.encode(rows))
    names = [f"predicted {data.target}", "low (90%)", "high (90%)", "caution", "check value"]
    lines = [[*a, *b, c] for a, b, c in zip(rows.to_numpy(), results, checks, strict=True)]
    ranges = [
        [name, kind.low, kind.high] if isinstance(kind, Number) else [name, None, None, *kind]
        for name, kind in data.inputs.items()
    ]
    steps = [name if level is None else f"{name} = {level}" for name, level in data.features]
    steps += [f"unit {h + 1}" for h in range(taught.n_units)]
    sheets: dict[str, Any] = {
        "Formula": [[*rows, *names], *lines],
        "Ranges": [["input", "valid from", "valid to", "valid values"], *ranges],
        "Weights": _weights(data, taught),
        "Work": [[*steps, *(f"{name} is outside" for name in rows)], *work],
    }
    return workbook(sheets)
