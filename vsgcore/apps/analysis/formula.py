"""A network or a quadratic as live formulas in a workbook.

The weights stand in cells, so no formula grows with the number of inputs or levels.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from openpyxl.utils import get_column_letter as letter

from vsgcore.apps.analysis.students import Quadratic, interval_half_width
from vsgcore.apps.prepare import Number, TableData
from vsgcore.apps.sheets import Formula, workbook
from vsgcore.arrays import Floats
from vsgcore.table.distillation import Student
from vsgcore.table.mixtures import SUM_TOLERANCE

SHEET_ROWS = 200


class Export(NamedTuple):
    """What a workbook computes."""

    model: Any  # a `Quadratic`, or a fitted network
    in_units: Callable[[str], Formula]  # from the model's output to the target
    predict: Callable[[Floats], Floats]  # the same in Python, from the inputs
    half_width: float  # of the interval, on the model's scale


def of_student(student: Student) -> Export:
    """A student predicts on its teacher's main scale, which may run downwards."""
    half_width = interval_half_width(student) * np.sign(student.teacher.warp_.reach)
    return Export(student.model, partial(_in_units, student), student.predict, half_width)


def of_equation(equation: Quadratic, half_width: float) -> Export:
    return Export(equation, Formula, equation.predict, half_width)


def _n_units(model: Any) -> int:
    """The number of terms in the sum: one for each input of a quadratic, or each hidden unit."""
    return len(model.slopes) if isinstance(model, Quadratic) else model.n_hidden


def _constant(model: Any) -> float:
    """What is added to that sum: the quadratic's constant, or the network's output bias."""
    if isinstance(model, Quadratic):
        return model.constant
    return model.y_scale_.undo(model.weights_[0, -1])


def _weights(data: TableData, model: Any) -> list[list[Any]]:
    """Rows of names, levels and centres; then each unit's weights, bias and output weight."""
    names, levels = zip(*data.features, strict=True)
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


def _work(data: TableData, export: Export, row: int) -> tuple[list[Formula], list[Formula]]:
    """For one row of inputs: its row on the sheet Work, and its results."""
    cells = {name: f"Formula!{letter(j)}{row}" for j, name in enumerate(data.inputs, 1)}
    n, n_units, work = len(data.features), _n_units(export.model), []
    for j, (name, level) in enumerate(data.features, 1):
        value = cells[name] if level is None else f'IF({cells[name]}&""=Weights!{letter(j)}$2,1,0)'
        work.append(f"{value}-Weights!{letter(j)}$3")
    is_quadratic = isinstance(export.model, Quadratic)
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
    z = f"{_constant(export.model):.15G}+SUM(Work!{letter(n + 1)}{row}:{letter(n + n_units)}{row})"
    flags = f"Work!{letter(n + n_units + 1)}{row}:{letter(len(work))}{row}"
    first = f"INDEX(Ranges!A$2:A${1 + len(cells)},MATCH(1,{flags},0))"
    caution = f'IF(SUM({flags}),{first}&" is outside its valid range","")'
    for mixture in data.mixtures:
        total = "+".join(cells[name].removeprefix("Formula!") for name in mixture.names)
        is_off = f"ABS(({total})/{mixture.total}-1)>{SUM_TOLERANCE}"
        caution = f'IF({is_off},"the mixture must sum to {mixture.total:g}",{caution})'
    shifts = [0, -export.half_width, export.half_width]
    values = [export.in_units(f"{z}+{shift:.15G}") for shift in shifts]
    return list(map(Formula, work)), [*values, Formula(caution)]


def formula_workbook(data: TableData, export: Export) -> bytes:
    """The user's first rows, each with a prediction, an interval, a caution and our own value."""
    rows = data.filled(data.table).head(SHEET_ROWS)
    formulas = [_work(data, export, 2 + i) for i in range(len(rows))]
    work, results = zip(*formulas, strict=True)
    checks = export.predict(data.encode(rows))
    names = [f"predicted {data.target}", "low (90%)", "high (90%)", "caution", "check value"]
    lines = [[*a, *b, c] for a, b, c in zip(rows.to_numpy(), results, checks, strict=True)]
    ranges = [
        [name, kind.low, kind.high] if isinstance(kind, Number) else [name, None, None, *kind]
        for name, kind in data.inputs.items()
    ]
    steps = [name if level is None else f"{name} = {level}" for name, level in data.features]
    steps += [f"unit {h + 1}" for h in range(_n_units(export.model))]
    sheets: dict[str, Any] = {
        "Formula": [[*rows, *names], *lines],
        "Ranges": [["input", "valid from", "valid to", "valid values"], *ranges],
        "Weights": _weights(data, export.model),
        "Work": [[*steps, *(f"{name} is outside" for name in rows)], *work],
    }
    return workbook(sheets)
