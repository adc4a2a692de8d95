"""What a notebook needs beyond the library: showing results, and saving them when asked to."""

import contextlib
import io
import sys
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from vsgcore.checks import check_choice
from vsgcore.files import write_whole
from vsgcore.jupyter import parameters, record
from vsgcore.plots.style import render

_SHOWN: ContextVar[list[dict[str, str]]] = ContextVar("shown")


@contextlib.contextmanager
def captured() -> Iterator[list[dict[str, str]]]:
    """Collect what is shown, for a notebook that runs without a kernel."""
    token = _SHOWN.set([])
    try:
        yield _SHOWN.get()
    finally:
        _SHOWN.reset(token)


def publish(kind: str, content: str) -> None:
    """Show content of this MIME type."""
    if (shown := _SHOWN.get(None)) is not None:
        shown.append({kind: content})
    else:
        from IPython.display import display  # the commands do without IPython

        display({kind: content}, raw=True)


def say(text: str) -> None:
    """Show a sentence that was computed from the results."""
    publish("text/markdown", text)


def as_html(table: pd.DataFrame, number: Callable[[float], str], **layout: Any) -> str:
    """Every row, with text escaped. An index without a name is left out."""
    layout.setdefault("index", any(name is not None for name in table.index.names))
    with pd.option_context("display.max_colwidth", None):
        return table.to_html(float_format=number, na_rep="", border=0, **layout)


def as_latex(table: pd.DataFrame, form: str = ".4g") -> str:
    def number(value: float) -> str:
        digits, _, exponent = format(value, form).partition("e")
        return f"${digits} \\times 10^{{{int(exponent)}}}$" if exponent else digits

    style = table.style.format(number, na_rep="")
    style.format_index(escape="latex", axis=0).format_index(escape="latex", axis=1)
    return style.to_latex(hrules=True, multicol_align="c", multirow_align="naive")


def show_html(html: str) -> None:
    """Display a piece of HTML in which `$` stays a dollar sign."""
    publish("text/html", f'<div class="mathjax_ignore tex2jax_ignore">{html}</div>')


def show(table: pd.DataFrame, digits: int = 3) -> None:
    """Display a table in full, so that nbval compares all of it."""

    def number(value: float) -> str:
        return f"{value:,.0f}" if 10**digits <= abs(value) < 1e15 else f"{value:.{digits}g}"

    show_html(as_html(table, number))


def come_into_view() -> None:
    """Scroll to the running cell: Run All has gone to the end of the notebook."""
    if has_kernel():
        scroll = 'element.closest(".jp-Cell").scrollIntoView({block: "center"})'
        publish("application/javascript", f"setTimeout(() => {scroll}, 500)")  # once it is drawn


def has_kernel() -> bool:
    return bool(_kernel_variables()) and _SHOWN.get(None) is None


def _kernel_variables() -> dict[str, Any]:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell.user_ns if shell else {}


class Output:
    """Shows figures, and saves figures and tables under `folder` unless that is empty.

    Make it in the cell after the parameters: it also refuses unknown or ill-typed ones. With each
    file it saves their record, under the name `notebook`.
    """

    def __init__(self, folder: str = "", figure_format: str = "png", notebook: str = "run") -> None:
        check_choice("figure_format", figure_format, parameters.FIGURE_FORMATS)
        self.folder, self.figure_format, self.notebook = folder, figure_format, notebook
        variables = _kernel_variables()
        self._names = parameters.in_kernel(variables.get("In", []), variables)
        self._checked_values()

    def _checked_values(self) -> dict[str, Any]:
        """The parameters as they are now: their cell may have been run again."""
        values = {name: _kernel_variables()[name] for name in self._names}
        if self.folder:
            record.guard(Path(self.folder), self.notebook, values)
        return values

    def save(self, name: str, data: bytes) -> None:
        if self.folder:
            made_by = record.as_bytes(self.notebook, self._checked_values())
            files = {Path(name): data, record.path_of(self.notebook): made_by}
            write_whole({self.folder / path: content for path, content in files.items()})

    def figure(self, figure: Figure, name: str = "") -> None:
        """Show the figure and, given a name, save it at print resolution."""
        publish("image/png", b64encode(render(figure, "png", dpi=100)).decode())
        if name and self.folder:
            self.save(f"{name}.{self.figure_format}", render(figure, self.figure_format))

    def table(self, table: pd.DataFrame, name: str) -> None:
        """Save the table as CSV, with the five digits that every machine agrees on."""
        buffer = io.BytesIO()
        table.to_csv(buffer, index=False, float_format="%.5g", lineterminator="\n")
        self.save(f"{name}.csv", buffer.getvalue())

    def paper_table(self, table: pd.DataFrame, name: str, form: str = ".4g") -> None:
        """Show a table that is laid out as in the paper, and save it as LaTeX (with booktabs)."""
        show_html(as_html(table, lambda x: format(x, form), index=True, sparsify=False))
        self.save(f"{name}.tex", as_latex(table, form).encode())
