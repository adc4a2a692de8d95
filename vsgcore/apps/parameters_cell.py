"""The cell in which a notebook's user types the options: writing it, and checking what was typed.

Each line has the form `name: type = value  # meaning`.
"""

import ast
import json
import re
from collections.abc import Mapping

from vsgcore.apps.errors import InputError
from vsgcore.apps.options import Options
from vsgcore.jupyter.parameters import parse_cell

# The parameters that every notebook has, and that are no command's options.
_NOTEBOOK_ONLY = [
    "n_jobs: int = -1  # processes; the results do not depend on it",
    'out_dir: str = r""  # folder for the report and its files; empty writes nothing',
]
_WHAT_A_TYPE_TAKES = {
    str: 'text between two straight quotation marks, as in "abc" or "14"',
    int: "a whole number, without quotation marks",
    bool: "True or False, with a capital letter and without quotation marks",
}
_FIRST_WORD = re.compile(r"^[ \t]*(\w+)", re.MULTILINE)  # of each line

Types = Mapping[str, type]  # by the name of the parameter


def source_of(options: Options) -> str:
    """The cell, with these options as its values."""
    lines = []
    for option in options.declared():
        value = getattr(options, option.name)
        literal = _path_literal(value) if option.name in options.paths else _literal(value)
        kind = type(option.default).__name__
        lines.append(f"{option.name}: {kind} = {literal}  # {option.metadata['help']}")
    return "\n".join(lines + _NOTEBOOK_ONLY)


def _literal(value: object) -> str:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)  # unlike `repr`, always in double quotes
    return repr(value)


def _path_literal(path: str) -> str:
    """A raw string, if the path can be one, so that a Windows path can be pasted in its place."""
    if path.isprintable() and '"' not in path and not path.endswith("\\"):
        return f'r"{path}"'
    return _literal(path)


def types_of(options_class: type[Options]) -> Types:
    """The parameters that the cell must set."""
    declared = parse_cell(source_of(options_class()))
    return {name: type(parameter.default) for name, parameter in declared.items()}


def is_parameters_cell(source: str, types: Types) -> bool:
    """Whether most parameters begin a line. A kernel sees no tags, and the cell may not parse."""
    named = set(_FIRST_WORD.findall(source)) & set(types)
    return len(named) > len(types) / 2


def check(source: str, types: Types) -> None:
    """Refuse the cell unless it gives every parameter a plain value of its type, and no more."""
    lines = source.split("\n")
    try:
        statements = ast.parse(source).body
    except SyntaxError as error:
        raise _mistake_in(lines[(error.lineno or 1) - 1], types) from None

    assigned = set()
    for statement in statements:
        name, value = _name_and_value(statement)
        if type(value) is not types.get(name):
            raise _mistake_in(lines[statement.lineno - 1], types)
        assigned.add(name)

    for name in types:
        if name not in assigned:
            raise InputError(f"The line that sets `{name}` is missing. Put it back, and run again.")


def _name_and_value(statement: ast.stmt) -> tuple[str, object]:
    """What the statement assigns. The value is None unless it is a literal, such as "a" or 3."""
    match statement:
        case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
            pass
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            pass
        case _:
            return "", None
    try:
        return name, ast.literal_eval(value)
    except (ValueError, TypeError):  # such as a word without quotation marks
        return name, None


def _mistake_in(line: str, types: Types) -> InputError:
    """Quotes the line, and says what it should hold."""
    first_word = _FIRST_WORD.match(line)
    name = first_word[1] if first_word else ""
    if name not in types:
        advice = f"Each line of this cell must begin with one of: {', '.join(types)}."
    elif line[0].isspace():
        advice = "Remove the space at its start."
    else:
        advice = f"After its equals sign, `{name}` takes {_WHAT_A_TYPE_TAKES[types[name]]}."
        if "\\" in line:
            advice += r' If the text has a backslash, put an r before it, as in r"C:\data\a.csv".'
    without_comment = line.partition("  # ")[0]
    return InputError(f"There is a mistake in the line below. {advice}\n\n    {without_comment}\n")
