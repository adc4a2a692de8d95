"""What a notebook needs beyond the library: showing results, and saving them when asked to."""

import ast
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd
from IPython import get_ipython
from IPython.display import Image, Markdown, display
from matplotlib.figure import Figure

from vsgcore import parameters
from vsgcore.checks import check_choice
from vsgcore.files import is_checkout, write_whole
from vsgcore.plots.style import render


def say(text: str) -> None:
    """Show a sentence that was computed from the results."""
    display(Markdown(text))


def listed(items: Iterable[Any], nothing: str = "none") -> str:
    """'a, b and c'."""
    words = [str(item) for item in items]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]])) or nothing


def as_html(table: pd.DataFrame, digits: int = 3) -> str:
    """Every row, with text escaped and numbers cut to a few significant digits."""

    def number(value: float) -> str:
        return f"{value:,.0f}" if 10**digits <= abs(value) < 1e15 else f"{value:.{digits}g}"

    named = any(name is not None for name in table.index.names)
    with pd.option_context("display.max_colwidth", None):
        return table.to_html(index=named, float_format=number, na_rep="", border=0)


def show_html(html: str) -> None:
    """Display a piece of HTML in which `$` stays a dollar sign."""
    display({"text/html": f'<div class="mathjax_ignore tex2jax_ignore">{html}</div>'}, raw=True)


def show(table: pd.DataFrame, digits: int = 3) -> None:
    """Display a table in full, so that nbval compares all of it."""
    show_html(as_html(table, digits))


def _injected_changes() -> dict[str, Any]:
    """Check what papermill injected below the parameters cell, and return what it changed."""
    cells = shell.user_ns["In"] if (shell := get_ipython()) else []
    if len(cells) < 3 or not cells[-2].startswith("# Parameters"):
        return {}
    lines = [line for line in ast.parse(cells[-2]).body if isinstance(line, ast.Assign)]
    given = {name: shell.user_ns[name] for name in (ast.unparse(x.targets[0]) for x in lines)}
    declared = parameters.declared(cells[-3])
    parameters.check(given, declared)
    return parameters.changes(given, declared)


class Output:
    """Shows figures, and saves figures and tables under `folder` unless that is empty.

    Make it in the cell after the parameters: it also refuses unknown or ill-typed ones.
    """

    def __init__(self, folder: str = "", figure_format: str = "png") -> None:
        check_choice("figure_format", figure_format, parameters.FIGURE_FORMATS)
        self.folder, self.figure_format = folder, figure_format
        place = Path(folder).resolve()
        if _injected_changes() and folder and place.name == "figures" and is_checkout(place.parent):
            raise ValueError("Changed parameters would overwrite the committed figures.")

    def save(self, name: str, data: bytes) -> None:
        if self.folder:
            write_whole({Path(self.folder, name): data})

    def figure(self, figure: Figure, name: str = "") -> None:
        """Show the figure and, given a name, save it at print resolution."""
        display(Image(render(figure, "png", dpi=100)))
        if name and self.folder:
            self.save(f"{name}.{self.figure_format}", render(figure, self.figure_format))

    def table(self, table: pd.DataFrame, name: str) -> None:
        """Save the table as CSV, with the five digits that every machine agrees on."""
        buffer = io.BytesIO()
        table.to_csv(buffer, index=False, float_format="%.5g", lineterminator="\n")
        self.save(f"{name}.csv", buffer.getvalue())
