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
from vsgcore.files import check_outside_figures, check_writable, write_whole
from vsgcore.jupyter import history, parameters, record
from vsgcore.plots.style import SCREEN_DPI, render

MimeBundle = dict[str, str]  # one output of a cell: its content, by MIME type

# Within `capture_output`, the list that takes what would have been displayed.
_CAPTURED: ContextVar[list[MimeBundle] | None] = ContextVar("captured", default=None)
_MAX_IN_FULL = 1e15  # beyond this, not all the digits of a float mean something
_SCROLL_DELAY_MS = 500  # for JupyterLab to draw the cell first


class Output:
    """Shows figures, and saves figures and tables under `folder` unless that is empty.

    Make it in the cell after the parameters: it also refuses unknown or ill-typed ones. With each
    file it saves their record, under the name `notebook`. It never writes to a checkout's
    committed figures.
    """

    def __init__(self, folder: str = "", figure_format: str = "png", notebook: str = "run") -> None:
        check_choice("figure_format", figure_format, parameters.FIGURE_FORMATS)
        self.folder = folder
        self.figure_format = figure_format
        self.notebook = notebook
        self._parameters = history.checked_parameters(_cells_run(), _kernel_variables())
        if folder:  # refuse before the work, and not only on saving its results
            check_writable(Path(folder))

    def figure(self, figure: Figure, name: str = "") -> None:
        """Show the figure and, given a name, save it at print resolution."""
        png = render(figure, "png", dpi=SCREEN_DPI)
        publish("image/png", b64encode(png).decode())
        if name and self.folder:
            self.save(f"{name}.{self.figure_format}", render(figure, self.figure_format))

    def table(self, table: pd.DataFrame, name: str) -> None:
        """Save the table as CSV, with the five digits that every machine agrees on."""
        buffer = io.BytesIO()
        table.to_csv(buffer, index=False, float_format="%.5g", lineterminator="\n")
        self.save(f"{name}.csv", buffer.getvalue())

    def paper_table(self, table: pd.DataFrame, name: str, form: str = ".4g") -> None:
        """Show a table that is laid out as in the paper, and save it as LaTeX (with booktabs)."""
        html = as_html(table, lambda value: format(value, form), index=True, sparsify=False)
        show_html(html)
        self.save(f"{name}.tex", as_latex(table, form).encode())

    def save(self, name: str, data: bytes) -> None:
        """Write a file below the folder, with the record of the parameters that made it."""
        if not self.folder:
            return
        history.check_up_to_date(_cells_run(), self._parameters)
        made_by = record.as_bytes(self.notebook, self._parameter_values())
        folder = Path(self.folder)
        contents = {folder / name: data, folder / record.path_of(self.notebook): made_by}
        for path in contents:  # a name, too, can lead into the committed figures
            check_outside_figures(path)
        write_whole(contents)

    def _parameter_values(self) -> dict[str, object]:
        """The parameters as they stand: their cell may have been run again."""
        variables = _kernel_variables()
        return {
            name: parameters.empty_as_none(variables[name], parameter)
            for name, parameter in self._parameters.items()
        }


def say(text: str) -> None:
    """Show a sentence that was computed from the results."""
    publish("text/markdown", text)


def show(table: pd.DataFrame, digits: int = 3) -> None:
    """Display a table in full, so that nbval compares all of it."""

    def format_number(value: float) -> str:
        if 10**digits <= abs(value) < _MAX_IN_FULL:
            return f"{value:,.0f}"  # 12,345 reads better than 1.23e+04
        return f"{value:.{digits}g}"

    show_html(as_html(table, format_number))


def show_html(html: str) -> None:
    """Display a piece of HTML in which `$` stays a dollar sign."""
    publish("text/html", f'<div class="mathjax_ignore tex2jax_ignore">{html}</div>')


def as_html(table: pd.DataFrame, format_number: Callable[[float], str], **layout: Any) -> str:
    """Every row, with text escaped. An index without a name is left out.

    `layout` holds further keywords for `DataFrame.to_html`.
    """
    index_is_named = any(name is not None for name in table.index.names)
    layout.setdefault("index", index_is_named)
    with pd.option_context("display.max_colwidth", None):  # or long text is cut short
        return table.to_html(float_format=format_number, na_rep="", border=0, **layout)


def as_latex(table: pd.DataFrame, form: str = ".4g") -> str:
    """A booktabs table, with its labels escaped and its numbers in the format `form`."""

    def format_number(value: float) -> str:
        mantissa, _, exponent = format(value, form).partition("e")
        if not exponent:
            return mantissa
        return f"${mantissa} \\times 10^{{{int(exponent)}}}$"

    styler = table.style.format(format_number, na_rep="")
    styler.format_index(escape="latex", axis="index")
    styler.format_index(escape="latex", axis="columns")
    return styler.to_latex(hrules=True, multicol_align="c", multirow_align="naive")


def publish(mime_type: str, content: str) -> None:
    """Display the content or, within `capture_output`, collect it."""
    captured = _CAPTURED.get()
    if captured is not None:
        captured.append({mime_type: content})
        return
    from IPython.display import display  # only here, since the commands do without IPython

    display({mime_type: content}, raw=True)


@contextlib.contextmanager
def capture_output() -> Iterator[list[MimeBundle]]:
    """Collect what is shown, for a notebook that runs without a kernel."""
    captured: list[MimeBundle] = []
    token = _CAPTURED.set(captured)
    try:
        yield captured
    finally:
        _CAPTURED.reset(token)


def scroll_to_running_cell() -> None:
    """Bring the running cell's output into view: Run All has gone to the end of the notebook."""
    if has_kernel():
        scroll = 'element.closest(".jp-Cell").scrollIntoView({block: "end"})'
        publish("application/javascript", f"setTimeout(() => {scroll}, {_SCROLL_DELAY_MS})")


def has_kernel() -> bool:
    """Whether what is shown goes to a running notebook."""
    return bool(_kernel_variables()) and _CAPTURED.get() is None


def _cells_run() -> list[str]:
    """IPython's list of the cells run so far. The last is the running one."""
    return _kernel_variables().get("In", [])


def _kernel_variables() -> dict[str, Any]:
    """The running notebook's variables. Outside a kernel there are none."""
    ipython = sys.modules.get("IPython")  # a kernel has imported it, and nothing else needs to
    shell = ipython.get_ipython() if ipython else None
    return shell.user_ns if shell else {}
