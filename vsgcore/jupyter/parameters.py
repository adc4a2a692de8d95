"""A notebook's parameters: what its `parameters` cell declares, and whether given values fit.

papermill itself accepts any name and any value.
"""

import ast
import contextlib
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from vsgcore.checks import check_choice

TYPES = {"int": int, "float": float, "str": str, "bool": bool}
PLUMBING = {"out_dir", "n_jobs", "scheduler", "recompute"}  # these change no result
FIGURE_FORMATS = ("png", "pdf", "svg")
_DECLARES = re.compile(r"(.*\n)*?\w+: (int|float|str|bool) =")
_INJECTED = "# Parameters\n"


class Parameter(NamedTuple):
    kind: type
    default: Any


def declared(source: str) -> dict[str, Parameter]:
    """Read the lines `name: type = value` of a parameters cell. The type may be left out."""
    found = {}
    for line in ast.parse(source).body:
        if isinstance(line, ast.AnnAssign | ast.Assign) and line.value:
            try:
                default = ast.literal_eval(line.value)
            except ValueError:  # a calculation, which only the kernel can do
                default = ast.unparse(line.value)
            if isinstance(line, ast.Assign):
                found[ast.unparse(line.targets[0])] = Parameter(type(default), default)
            else:
                kind = TYPES.get(ast.unparse(line.annotation), type(default))
                found[ast.unparse(line.target)] = Parameter(kind, default)
    return found


def in_kernel(history: Sequence[str], names: Mapping[str, Any]) -> list[str]:
    """The parameters of a running notebook, given the cells run so far and its variables.

    They are those of every cell with a line `name: type = value`. What papermill injected after
    those is checked against them.
    """
    cells = [cell for cell in history if _DECLARES.match(cell) or cell.startswith(_INJECTED)]
    own: dict[str, Parameter] = {}
    for cell in cells:
        with contextlib.suppress(SyntaxError):  # a slip that the user has since mended
            if not cell.startswith(_INJECTED):
                own |= declared(cell)
            elif own and cell is cells[-1]:
                check({name: names[name] for name in declared(cell)}, own)
    return [name for name in own if name in names]


def from_text(text: str, parameter: Parameter | None) -> Any:
    """The value that a command-line word stands for. What is no value stays text, for `check`."""
    if parameter is None or parameter.kind is str:
        return text
    try:
        return float(text) if parameter.kind is float else json.loads(text.lower())
    except ValueError:
        return text


def check(given: Mapping[str, Any], parameters: Mapping[str, Parameter]) -> None:
    for name, value in given.items():
        if name not in parameters:
            raise ValueError(f"Unknown parameter {name!r}. Choose from: {', '.join(parameters)}.")
        kind = parameters[name].kind
        if type(value) is not kind and (kind, type(value)) != (float, int):
            raise ValueError(f"Parameter {name!r} must be of type {kind.__name__}; got {value!r}.")
        if name == "figure_format":
            check_choice(name, value, FIGURE_FORMATS)


def changes(given: Mapping[str, Any], usual: Mapping[str, Any]) -> dict[str, Any]:
    """Those given values that can make the results differ from the usual ones."""
    return {k: v for k, v in given.items() if k not in PLUMBING and v != usual.get(k)}
