"""One small network as a live formula in a workbook."""

import io
from typing import Any

import numpy as np
import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.utils import get_column_letter

from vsgcore.table.prepare import TableData

LONGEST_FORMULA = 8000  # Excel stops at 8,192 characters
SHEET_ROWS = 200


def _formulas(data: TableData, network: Any, row: int) -> list[str]:
    """Cells that turn the inputs in this row into the prediction, which is the last of them."""
    letters = {name: get_column_letter(j) for j, name in enumerate(data.inputs, 1)}
    terms = [
        f"{letters[name]}{row}"
        if level is None
        else f'EXACT({letters[name]}{row},"{_quoted(level)}")'
        for name, level in data.features
    ]
    (centre, spread), (y_centre, y_spread), w = (
        network.x_scale_,
        network.y_scale_,
        network.weights_[0],
    )
    units = w[:-1].reshape(-1, len(terms) + 2)
    slopes = units[:, :-2] / np.where(spread > 0, spread, np.inf)
    hidden = [
        f"TANH({bias:.15G}{''.join(f'{s:+.15G}*{t}' for s, t in zip(own, terms, strict=True))})"
        for own, bias in zip(slopes, units[:, -2] - slopes @ centre, strict=True)
    ]
    helpers = []
    if sum(map(len, hidden)) > LONGEST_FORMULA - 30 * len(hidden):  # give each unit its own cell
        helpers = [f"={unit}" for unit in hidden]
        hidden = [f"{get_column_letter(len(letters) + h + 1)}{row}" for h in range(len(hidden))]
    output = "".join(f"{v:+.15G}*{h}" for v, h in zip(units[:, -1] * y_spread, hidden, strict=True))
    return [*helpers, f"={y_centre + y_spread * w[-1]:.15G}{output}"]


def _quoted(text: str) -> str:
    return ILLEGAL_CHARACTERS_RE.sub("", text).replace('"', '""')


def formula_workbook(data: TableData, network: Any) -> bytes:
    """The user's first rows, each beside the network as a live formula and our own value."""
    book, rows = openpyxl.Workbook(), data.filled(data.table).head(SHEET_ROWS)
    sheet = book.active
    helpers = [f"unit {h}" for h in range(1, len(_formulas(data, network, 2)))]
    lines = [[*rows, *helpers, f"predicted {data.target}", "check value"]]
    for values, check in zip(rows.to_numpy(), network.predict(data.encode(rows)), strict=True):
        lines.append([*values, *_formulas(data, network, len(lines) + 1), check])
    for i, line in enumerate(lines, 1):
        for j, value in enumerate(line, 1):
            is_text = isinstance(value, str) and (i == 1 or j <= rows.shape[1])
            cell = sheet.cell(i, j, ILLEGAL_CHARACTERS_RE.sub("", value) if is_text else value)
            if is_text:
                cell.data_type = "s"
    for j, name in enumerate(lines[0], 1):
        sheet.column_dimensions[get_column_letter(j)].width = min(max(len(name) + 2, 10), 40)
    sheet.title, sheet.freeze_panes, buffer = "Formula", "A2", io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()
