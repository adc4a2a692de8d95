"""A notebook's parameters: what its `parameters` cell declares, and whether given values fit.

papermill itself accepts any name and any value.
"""

import ast
import contextlib
import json
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vsgcore.checks import check_choice

Values = Mapping[str, object]  # by the name of the parameter or variable

TYPES = {"int": int, "float": float, "str": str, "bool": bool}
PLUMBING = {"out_dir", "n_jobs", "scheduler", "recompute"}  # these change no result
FIGURE_FORMATS = ("png", "pdf", "svg")
INJECTED_HEADER = "# Parameters"  # the first line of the cell in which papermill sets its values
_DECLARATION = re.compile(r"^\w+: (int|float|str|bool) =", re.MULTILINE)


class Parameter(NamedTuple):
    kind: type
    default: object


def parse_cell(source: str) -> dict[str, Parameter]:
    """Read the lines `name: type = value` of a parameters cell. The type may be left out.

    papermill's own `inspect_notebook` drops any default that contains `=`.
    """
    declared = {}
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Assign):
            name = ast.unparse(statement.targets[0])
            default = _literal_or_source(statement.value)
            declared[name] = Parameter(type(default), default)
        elif isinstance(statement, ast.AnnAssign) and statement.value:
            name = ast.unparse(statement.target)
            default = _literal_or_source(statement.value)
            kind = TYPES.get(ast.unparse(statement.annotation), type(default))
            declared[name] = Parameter(kind, default)
    return declared


def _literal_or_source(expression: ast.expr) -> object:
    try:
        return ast.literal_eval(expression)
    except ValueError:  # a calculation, which only the kernel can do
        return ast.unparse(expression)


def checked_names(history: Sequence[str], variables: Values) -> list[str]:
    """The names of a running notebook's parameters, given the cells run so far and its variables.

    A kernel cannot see tags, so they are those of every cell with a line `name: type = value`.
    What papermill injected after those is checked against them.
    """
    cells = [cell for cell in history if _is_injected(cell) or _DECLARATION.search(cell)]
    declared: dict[str, Parameter] = {}
    for cell in cells:
        if not _is_injected(cell):
            declared |= _parse_if_valid(cell)

    if declared and _is_injected(cells[-1]):
        injected = {name: variables[name] for name in _parse_if_valid(cells[-1])}
        check(injected, declared)
    return [name for name in declared if name in variables]


def _is_injected(cell: str) -> bool:
    return cell.startswith(INJECTED_HEADER + "\n")


def _parse_if_valid(cell: str) -> dict[str, Parameter]:
    """The history also holds cells with typos, which never ran and so declared nothing."""
    with contextlib.suppress(SyntaxError):
        return parse_cell(cell)
    return {}


def from_text(text: str, parameter: Parameter | None) -> object:
    """The value that a command-line word stands for. What is no value stays text, for `check`."""
    if parameter is None or parameter.kind is str:
        return text
    try:
        if parameter.kind is float:
            return float(text)
        return json.loads(text.lower())  # `bool("false")` would be True
    except ValueError:
        return text


def check(given: Values, declared: Mapping[str, Parameter]) -> None:
    """Refuse a name that is not declared, or a value of another type."""
    for name, value in given.items():
        if name not in declared:
            raise ValueError(f"Unknown parameter {name!r}. Choose from: {', '.join(declared)}.")
        kind = declared[name].kind
        if not _has_type(value, kind):
            raise ValueError(f"Parameter {name!r} must be of type {kind.__name__}; got {value!r}.")
        if name == "figure_format":
            check_choice(name, value, FIGURE_FORMATS)


def _has_type(value: object, kind: type) -> bool:
    """An int will do for a float. `isinstance` would also let True pass for an int."""
    if kind is float:
        return type(value) in (float, int)
    return type(value) is kind


def changes(given: Values, usual: Values) -> dict[str, object]:
    """Those given values that can make the results differ from the usual ones."""
    return {
        name: value
        for name, value in given.items()
        if name not in PLUMBING and value != usual.get(name)
    }
