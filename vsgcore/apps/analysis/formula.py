"""An equation, or a student that imitates the model, as live formulas in a workbook.

The sheet Formula has the inputs and the answers, and Work the steps between them. The weights
stand in cells of their own, so no formula grows with the number of inputs or levels.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from openpyxl.utils import get_column_letter as letter

from vsgcore.apps.analysis.equation import Equation, name_of
from vsgcore.apps.analysis.students import Quadratic, interval_half_width
from vsgcore.apps.sheets import Formula, workbook
from vsgcore.apps.table_data import Number, TableData
from vsgcore.arrays import Floats
from vsgcore.table.distillation import Student
from vsgcore.table.mixtures import SUM_TOLERANCE

SHEET_ROWS = 200
FIRST_WEIGHTS_ROW = 2  # below the names
ROW = "{row}"  # in a formula on the sheet Work, it stands for that formula's own row


class Export(NamedTuple):
    """What a workbook computes: a constant plus a sum of terms, in the target's units.

    The first columns of Work hold those of X, less `centre`. The terms are formulas in them.
    """

    sheet: str  # the name of the sheet that has the weights
    weights: list[list[Any]]  # its rows
    centre: Floats
    constant: float
    terms: list[tuple[str, str]]  # each one's name and formula
    in_units: Callable[[str], Formula]  # from the sum to the target
    predict: Callable[[Floats], Floats]  # the whole of it in Python, from X
    half_width: float  # of the interval, on the scale of the sum


def of_equation(data: TableData, equation: Equation) -> Export:
    weights: list[list[Any]] = [["term", "coefficient"]]
    terms = []
    for row, (features, coefficient) in enumerate(equation.polynomial.items(), FIRST_WEIGHTS_ROW):
        name = name_of(data, features) or "constant"
        weights.append([name, coefficient])
        factors = [f"Equation!B${row}", *(f"{letter(j + 1)}{ROW}" for j in features)]
        terms.append((name, "*".join(factors)))
    centre = np.zeros(len(data.features))
    return Export(
        "Equation", weights, centre, 0.0, terms, Formula, equation.predict, equation.half_width
    )


def of_student(data: TableData, student: Student) -> Export:
    """Each row of weights makes one term: a quadratic's in one input, or a hidden unit's output."""
    model = student.model
    names = [name_of(data, (j,)) for j in range(len(data.features))]
    n = len(names)
    if isinstance(model, Quadratic):
        centre = model.centre
        constant = model.constant
        header = [*names, "slope"]
        rows = np.c_[model.products, model.slopes]
    else:
        centre = model.x_scale_.centre
        constant = model.y_scale_.undo(model.weights_[0, -1])
        header = [*names, "bias", "output weight"]
        units = model.weights_[0, :-1].reshape(-1, n + 2)
        slopes = units[:, :n] / model.x_scale_.divisor
        rows = np.c_[slopes, units[:, n], model.y_scale_.spread * units[:, n + 1]]

    terms = []
    for k in range(len(rows)):
        row = FIRST_WEIGHTS_ROW + k
        weighted = f"SUMPRODUCT(A{ROW}:{letter(n)}{ROW},Weights!A${row}:{letter(n)}${row})"
        total = f"{weighted}+Weights!{letter(n + 1)}${row}"
        if isinstance(model, Quadratic):
            terms.append((f"terms in {names[k]}", f"{letter(k + 1)}{ROW}*({total})"))
        else:
            terms.append((f"unit {k + 1}", f"Weights!{letter(n + 2)}${row}*TANH({total})"))

    # A student predicts on its teacher's main scale, which may run downwards.
    half_width = interval_half_width(student) * np.sign(student.teacher.warp_.reach)
    in_units = partial(_undo_warp, student)
    weights = [header, *rows.tolist()]
    return Export(
        "Weights", weights, centre, constant, terms, in_units, student.predict, half_width
    )


def _undo_warp(student: Student, z: str) -> Formula:
    """`Warp.undo`, and then the bounds."""
    warp = student.teacher.warp_
    low, high = student.teacher.bounds_
    value = f"({warp.scale.centre:.15G}+{warp.scale.spread:.15G}*({z}))"
    if warp.power != 1:
        below = f"MIN({value},0)"
        share = f"MAX(1+{warp.power}*{below},0)^{1 / warp.power}" if warp.power else f"EXP({below})"
        value = f"{warp.origin:.15G}+{warp.reach:.15G}*({share}+MAX({value},0))"
    if np.isfinite(low):
        value = f"MAX({low:.15G},{value})"
    if np.isfinite(high):
        value = f"MIN({high:.15G},{value})"
    return Formula(value)


def formula_workbook(data: TableData, export: Export) -> bytes:
    """The user's first rows, each with a prediction, an interval, a caution and our own value."""
    inputs = data.filled(data.table).head(SHEET_ROWS)
    check_values = export.predict(data.encode(inputs))
    steps = [*_features(data, export.centre), *export.terms, *_range_checks(data)]
    answers = _answers(data, export)

    names = [f"predicted {data.target}", "low (90%)", "high (90%)", "caution", "check value"]
    front: list[list[Any]] = [[*inputs, *names]]
    work: list[list[Any]] = [[name for name, _ in steps]]
    for row, (values, check) in enumerate(zip(inputs.to_numpy(), check_values, strict=True), 2):
        front.append([*values, *(_in_row(formula, row) for formula in answers), check])
        work.append([_in_row(formula, row) for _, formula in steps])

    ranges: list[list[Any]] = [["input", "valid from", "valid to", "valid values"]]
    for name, kind in data.inputs.items():
        if isinstance(kind, Number):
            ranges.append([name, kind.low, kind.high])
        else:
            ranges.append([name, None, None, *kind])
    sheets = {"Formula": front, export.sheet: export.weights, "Ranges": ranges, "Work": work}
    return workbook(sheets)


def _in_row(formula: str, row: int) -> Formula:
    return Formula(formula.replace(ROW, str(row)))


def _input_cell(data: TableData, name: str) -> str:
    return f"Formula!{letter(list(data.inputs).index(name) + 1)}{ROW}"


def _features(data: TableData, centre: Floats) -> list[tuple[str, str]]:
    """The name and formula of each column of X, less its centre."""
    columns = []
    for j, (name, level) in enumerate(data.features):
        value = _input_cell(data, name)
        if level is not None:  # its text is read from the sheet Ranges, so it needs no quoting
            row = list(data.inputs).index(name) + 2
            column = letter(list(data.inputs[name]).index(level) + 4)
            value = f'IF({value}&""=Ranges!{column}${row},1,0)'
        columns.append((name_of(data, (j,)), f"{value}-({centre[j]:.17G})"))
    return columns


def _range_checks(data: TableData) -> list[tuple[str, str]]:
    """For each input, a formula that is 1 outside its valid range."""
    checks = []
    for row, (name, kind) in enumerate(data.inputs.items(), 2):
        cell = _input_cell(data, name)
        if isinstance(kind, Number):
            is_valid = f"AND(ISNUMBER({cell}),{cell}>=Ranges!B${row},{cell}<=Ranges!C${row})"
        else:
            is_valid = f'SUMPRODUCT(1*(Ranges!D${row}:{letter(3 + len(kind))}${row}={cell}&""))'
        checks.append((f"{name} is outside", f"IF({is_valid},0,1)"))
    return checks


def _answers(data: TableData, export: Export) -> list[str]:
    """The formulas of the prediction, the ends of its interval, and the caution."""
    last_feature = len(data.features)
    last_term = last_feature + len(export.terms)
    last_check = last_term + len(data.inputs)
    terms = f"Work!{letter(last_feature + 1)}{ROW}:{letter(last_term)}{ROW}"
    checks = f"Work!{letter(last_term + 1)}{ROW}:{letter(last_check)}{ROW}"

    constants = export.constant + export.half_width * np.array([0, -1, 1])
    values = [export.in_units(f"{constant:.15G}+SUM({terms})") for constant in constants]

    first_outside = f"INDEX(Ranges!A$2:A${1 + len(data.inputs)},MATCH(1,{checks},0))"
    caution = f'IF(SUM({checks}),{first_outside}&" is outside its valid range","")'
    for mixture in data.mixtures:
        total = "+".join(_input_cell(data, name) for name in mixture.names)
        is_off = f"ABS(({total})/{mixture.total}-1)>{SUM_TOLERANCE}"
        caution = f'IF({is_off},"the mixture must sum to {mixture.total:g}",{caution})'
    return [*values, caution]
