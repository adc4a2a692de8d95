"""What a running notebook's history, the sources of the cells run so far, says of its parameters.

A kernel sees neither tags nor the order of the cells on the page.
"""

import contextlib
import re
from collections.abc import Collection, Sequence

from vsgcore.jupyter import parameters
from vsgcore.jupyter.parameters import INJECTED_HEADER, TYPES, Parameter, Values

_TYPE = f"({'|'.join(TYPES)})"
_DECLARATION = re.compile(rf"^\w+: {_TYPE}( *\| *{_TYPE})* =", re.MULTILINE)


def checked_parameters(history: Sequence[str], variables: Values) -> dict[str, Parameter]:
    """The parameters of every cell with a line `name: type = value`.

    What papermill injected after those is checked against them.
    """
    cells = [cell for cell in history if _is_injected(cell) or _DECLARATION.search(cell)]
    declared: dict[str, Parameter] = {}
    for cell in cells:
        if not _is_injected(cell):
            declared |= _parse_if_valid(cell)

    if declared and _is_injected(cells[-1]):
        injected = {name: variables[name] for name in _parse_if_valid(cells[-1])}
        parameters.check(injected, declared)
    return {name: parameter for name, parameter in declared.items() if name in variables}


def check_up_to_date(history: Sequence[str], names: Collection[str]) -> None:
    """Refuse if the running cell may use results that were computed before a parameter changed.

    The cells that first led up to it must all have run again since, in the same order.
    """
    values: dict[str, object] = {}
    before_change: list[str] = []
    since_change: list[str] = []
    for cell in history:
        assigned = {
            name: parameter.default
            for name, parameter in _parse_if_valid(cell).items()
            if name in names
        }
        if parameters.changes(assigned, values):
            before_change += since_change
            since_change = []
        if values and not assigned:  # a cell that can have used the parameters
            since_change.append(cell)
        values |= assigned

    first_order = list(dict.fromkeys(before_change))
    if first_order and history[-1] in first_order:
        first_order = first_order[: first_order.index(history[-1])]
    rerun = iter(since_change)  # `in` consumes it, and so tests the order too
    if not all(cell in rerun for cell in first_order):
        raise ValueError(
            "Nothing was saved: a parameter has changed since earlier cells ran, so their results "
            "may be out of date. Set parameters only in their own cell, then restart the kernel "
            "and run all cells."
        )


def _is_injected(cell: str) -> bool:
    return cell.startswith(INJECTED_HEADER + "\n")


def _parse_if_valid(cell: str) -> dict[str, Parameter]:
    """The history also holds cells with typos, which never ran and so declared nothing."""
    with contextlib.suppress(SyntaxError):
        return parameters.parse_cell(cell)
    return {}
