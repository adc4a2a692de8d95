"""A notebook's parameters: what its `parameters` cell declares, and whether given values fit.

papermill itself accepts any name and any value.
"""

import ast
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from vsgcore.checks import check_choice

TYPES = {"int": int, "float": float, "str": str, "bool": bool}
PLUMBING = {"out_dir", "n_jobs", "scheduler"}  # where and how to run: these change no result
FIGURE_FORMATS = ("png", "pdf", "svg")


class Parameter(NamedTuple):
    kind: type
    default: Any


def declared(source: str) -> dict[str, Parameter]:
    """Read the lines `name: type = value` of a parameters cell."""
    return {
        ast.unparse(line.target): Parameter(
            TYPES[ast.unparse(line.annotation)], ast.literal_eval(line.value)
        )
        for line in ast.parse(source).body
        if isinstance(line, ast.AnnAssign) and line.value
    }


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


def changes(given: Mapping[str, Any], parameters: Mapping[str, Parameter]) -> dict[str, Any]:
    """Those given values that can make the results differ from the committed ones."""
    return {k: v for k, v in given.items() if k not in PLUMBING and v != parameters[k].default}
