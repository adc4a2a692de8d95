"""A notebook's parameters: what its `parameters` cell declares, and whether given values fit.

papermill itself accepts any name and any value.
"""

import ast
import contextlib
import operator
from collections.abc import Mapping
from functools import reduce
from types import NoneType, UnionType
from typing import Any, NamedTuple, get_args

from vsgcore.checks import check_choice

Values = Mapping[str, object]  # by the name of the parameter or variable

TYPES = {"int": int, "float": float, "str": str, "bool": bool, "None": NoneType}
PLUMBING = {"out_dir", "n_jobs", "scheduler", "recompute"}  # these change no result
FIGURE_FORMATS = ("png", "pdf", "svg")
INJECTED_HEADER = "# Parameters"  # the first line of the cell in which papermill sets its values
_BOOLEANS = {"true": True, "false": False}  # `bool("false")` would be True


class Parameter(NamedTuple):
    kind: type | UnionType
    default: object

    @property
    def types(self) -> tuple[type, ...]:
        """Each member of a union, or else the one type."""
        return (self.kind,) if isinstance(self.kind, type) else get_args(self.kind)


def tagged_cell(notebook: Any) -> Any:
    """The notebook's cell with the tag `parameters`, or None."""
    for cell in notebook.cells:
        if "parameters" in cell.metadata.get("tags", []):
            return cell
    return None


def parse_cell(source: str) -> dict[str, Parameter]:
    """Read the lines `name: type = value` of a parameters cell.

    The type may be a union, as `int | str | None`, or be left out. papermill's own
    `inspect_notebook` drops unions, and any default that contains `=`.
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
            kind = _kind(statement.annotation, default)
            declared[name] = Parameter(kind, default)
    return declared


def _kind(annotation: ast.expr, default: object) -> type | UnionType:
    """The annotated type or, if a word cannot stand for one of that, the type of the default."""
    names = ast.unparse(annotation).split(" | ")
    if not all(name in TYPES for name in names):
        return type(default)
    return reduce(operator.or_, [TYPES[name] for name in names])


def _literal_or_source(expression: ast.expr) -> object:
    try:
        return ast.literal_eval(expression)
    except (ValueError, TypeError):  # a calculation, which only the kernel can do
        return ast.unparse(expression)


def from_text(text: str, parameter: Parameter | None) -> object:
    """The value that a command-line word stands for. What is no value stays text, for `check`."""
    types = parameter.types if parameter else ()
    if NoneType in types and text in ("", "None"):  # not "none", which may name a choice
        return None
    if bool in types and text.lower() in _BOOLEANS:
        return _BOOLEANS[text.lower()]
    for number in (int, float):
        if number in types:
            with contextlib.suppress(ValueError):
                return number(text)
    return text


def empty_as_none(value: object, parameter: Parameter) -> object:
    """Where None is allowed, an empty text stands for it: papermill injects `-p x ""` as it is."""
    is_empty = isinstance(value, str) and not value
    return None if is_empty and NoneType in parameter.types else value


def check(given: Values, declared: Mapping[str, Parameter]) -> None:
    """Refuse a name that is not declared, or a value of another type."""
    for name, value in given.items():
        if name not in declared:
            raise ValueError(f"Unknown parameter {name!r}. Choose from: {', '.join(declared)}.")
        parameter = declared[name]
        if not _has_type(empty_as_none(value, parameter), parameter.types):
            allowed = " or ".join(map(_describe_type, parameter.types))
            raise ValueError(f"Parameter {name!r} must be of type {allowed}; got {value!r}.")
        if name == "figure_format":
            check_choice(name, value, FIGURE_FORMATS)


def _has_type(value: object, types: tuple[type, ...]) -> bool:
    """An int will do for a float. `isinstance` would also let True pass for an int."""
    return type(value) in types or (type(value) is int and float in types)


def _describe_type(kind: type) -> str:
    special = {NoneType: "None", bool: "bool (True or False)"}  # papermill takes `false` for text
    return special.get(kind, kind.__name__)


def changes(given: Values, usual: Values) -> dict[str, object]:
    """Those given values that differ from a usual one, and can affect results."""
    return {
        name: value
        for name, value in given.items()
        if name in usual and name not in PLUMBING and value != usual[name]
    }
