"""The student network or quadratic as live formulas in a workbook.

The weights stand in cells, so no formula grows with the number of inputs or levels.
"""

from typing import Any

import numpy as np
from openpyxl.utils import get_column_letter as letter

from vsgcore.apps.analysis.students import Quadratic, interval_half_width
from vsgcore.apps.prepare import Number, TableData
from vsgcore.apps.sheets import Formula, workbook
from vsgcore.table.distillation import Student
from vsgcore.table.mixtures import SUM_TOLERANCE

SHEET_ROWS = 200


def _n_units(student: Student) -> int:
    """The number of terms in the sum: one for each input of a quadratic, or each hidden unit."""
    model = student.model
    return len(model.slopes) if isinstance(model, Quadratic) else model.n_hidden


def _constant(student: Student) -> float:
    """What is added to that sum: the quadratic's constant, or the network's output bias."""
    model = student.model
    if isinstance(model, Quadratic):
        return model.constant
    return model.y_scale_.undo(model.weights_[0, -1])


def _weights(data: TableData, student: Student) -> list[list[Any]]:
    """Rows of names, levels and centres; then each unit's weights, bias and output weight."""
    model, (names, levels) = student.model, zip(*data.features, strict=True)
    if isinstance(model, Quadratic):
        rows = np.c_[model.products, model.slopes].tolist()
        header = [*names, "slope", "for the terms in"]
        rows = [[*row, name] for row, name in zip(rows, names, strict=True)]
        return [header, list(levels), model.centre.tolist(), *rows]
    units = model.weights_[0, :-1].reshape(-1, len(names) + 2)
    slopes = units[:, :-2] / model.x_scale_.divisor
    rows = np.c_[slopes, units[:, -2], model.y_scale_.spread * units[:, -1]].tolist()
    header = [*names, "bias", "output weight"]
    return [header, list(levels), model.x_scale_.centre.tolist(), *rows]


def _in_units(student: Student, z: str) -> Formula:
    """`Warp.undo`, and then the bounds."""
    warp, (low, high) = student.teacher.warp_, student.teacher.bounds_
    value = f"({warp.scale.centre:.15G}+{warp.scale.spread:.15G}*({z}))"
    if warp.power != 1:
        below = f"MIN({value},0)"
        share = f"MAX(1+{warp.power}*{below},0)^{1 / warp.power}" if warp.power else f"EXP({below})"
        value = f"{warp.origin:.15G}+{warp.reach:.15G}*({share}+MAX({value},0))"
    if np.isfinite(low):
        value = f"MAX({low:.15G},{value})"
    return Formula(f"MIN({high:.15G},{value})" if np.isfinite(high) else value)


def _work(
    data: TableData, student: Student, half_width: float, row: int
) -> tuple[list[Formula], list[Formula]]:
    """For one row of inputs: its row on the sheet Work, and its results."""
    cells = {name: f"Formula!{letter(j)}{row}" for j, name in enumerate(data.inputs, 1)}
    n, n_units, work = len(data.features), _n_units(student), []
    for j, (name, level) in enumerate(data.features, 1):
        value = cells[name] if level is None else f'IF({cells[name]}&""=Weights!{letter(j)}$2,1,0)'
        work.append(f"{value}-Weights!{letter(j)}$3")
    is_quadratic = isinstance(student.model, Quadratic)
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
    z = f"{_constant(student):.15G}+SUM(Work!{letter(n + 1)}{row}:{letter(n + n_units)}{row})"
    flags = f"Work!{letter(n + n_units + 1)}{row}:{letter(len(work))}{row}"
    first = f"INDEX(Ranges!A$2:A${1 + len(cells)},MATCH(1,{flags},0))"
    caution = f'IF(SUM({flags}),{first}&" is outside its valid range","")'
    for mixture in data.mixtures:
        total = "+".join(cells[name].removeprefix("Formula!") for name in mixture.names)
        is_off = f"ABS(({total})/{mixture.total}-1)>{SUM_TOLERANCE}"
        caution = f'IF({is_off},"the mixture must sum to {mixture.total:g}",{caution})'
    step = half_width * np.sign(student.teacher.warp_.reach)
    values = [_in_units(student, f"{z}+{shift:.15G}") for shift in (0, -step, step)]
    return list(map(Formula, work)), [*values, Formula(caution)]


def formula_workbook(data: TableData, student: Student) -> bytes:
    """The user's first rows, each with a prediction, an interval, a caution and our own value."""
    rows = data.filled(data.table).head(SHEET_ROWS)
    half_width = interval_half_width(student)
    formulas = [_work(data, student, half_width, 2 + i) for i in range(len(rows))]
    work, results = zip(*formulas, strict=True)
    checks = student.predict(data.encode(rows))
    names = [f"predicted {data.target}", "low (90%)", "high (90%)", "caution", "check value"]
    lines = [[*a, *b, c] for a, b, c in zip(rows.to_numpy(), results, checks, strict=True)]
    ranges = [
        [name, kind.low, kind.high] if isinstance(kind, Number) else [name, None, None, *kind]
        for name, kind in data.inputs.items()
    ]
    steps = [name if level is None else f"{name} = {level}" for name, level in data.features]
    steps += [f"unit {h + 1}" for h in range(_n_units(student))]
    sheets: dict[str, Any] = {
        "Formula": [[*rows, *names], *lines],
        "Ranges": [["input", "valid from", "valid to", "valid values"], *ranges],
        "Weights": _weights(data, student),
        "Work": [[*steps, *(f"{name} is outside" for name in rows)], *work],
    }
    return workbook(sheets)
