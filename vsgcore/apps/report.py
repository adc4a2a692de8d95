"""A notebook's findings, shown as it runs and gathered into one page for a non-coder."""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from vsgcore.apps import guard, page, page_tables
from vsgcore.apps.errors import plain_errors, without_flags
from vsgcore.apps.options import MAX_TRIALS, Options
from vsgcore.jupyter.folder import Files, Folder
from vsgcore.jupyter.output import Output, has_kernel, show_html
from vsgcore.plots.style import render
from vsgcore.wording import join_with_and

MAX_SHOWN = MAX_TRIALS  # rows of a table: enough for any batch of trials
# The starts of text that a spreadsheet would take for a formula, and a harmless one among them.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NEGATIVE_NUMBER = re.compile(r"-\d+([.,]\d+)?(e[-+]\d+)?%?")
# Within `collect_files`, what takes the files that would have been written.
_COLLECTED: ContextVar[dict[str, Files] | None] = ContextVar("collected", default=None)


def as_csv(table: pd.DataFrame, separator: str = ",") -> bytes:
    """UTF-8 with the byte order mark by which Excel recognises it, and with no formula."""
    escaped = table.map(_escape_formula).rename(columns=_escape_formula)
    # A spreadsheet keeps 15 digits, and more would show the float's rounding.
    text = escaped.to_csv(sep=separator, index=False, lineterminator="\n", float_format="%.15g")
    return text.encode("utf-8-sig")


def _escape_formula(cell: Any) -> Any:
    """Text that a spreadsheet would run gets a leading apostrophe."""
    looks_like_formula = isinstance(cell, str) and cell.startswith(_FORMULA_STARTS)
    if looks_like_formula and not _NEGATIVE_NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


@contextlib.contextmanager
def collect_files() -> Iterator[dict[str, Files]]:
    """Collect a report's files, by their writer, for a command that delivers more with them."""
    collected: dict[str, Files] = {}
    token = _COLLECTED.set(collected)
    try:
        yield collected
    finally:
        _COLLECTED.reset(token)


def _for_reader(text: str) -> str:
    """Advice names a command's flags, or in a notebook its parameters."""
    return without_flags(text) if has_kernel() else text


@dataclass
class _Section:
    html: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)


class Report:
    """Takes plain text only. Nothing is written before `finish`."""

    @plain_errors()
    def __init__(self, out_dir: str, options: Options) -> None:
        Output()  # checks what papermill injected
        guard.watch_for(type(options))  # in case the notebook's first cell was passed over
        self.folder = None
        if out_dir:
            writer = type(options).__name__  # existing folders' records hold these names
            self.folder = Folder(Path(out_dir), writer, options.paths.values())
        self._summary = ""
        self._sections: dict[str, _Section] = {}  # by title

    def summarise(self, lines: Iterable[str]) -> None:
        """Show the summary, which also goes at the top of the page."""
        self._summary = page.bullets(_for_reader(line) for line in lines)
        show_html(self._summary)

    def section(self, title: str) -> None:
        """Start a section of the page, or start it again. The notebook has its own headings."""
        self._current = _Section()
        self._sections[title] = self._current

    def say(self, text: str) -> None:
        """Add a paragraph, unless it is empty."""
        if text:
            self._add(page.paragraph(_for_reader(text)))

    def points(self, lines: Iterable[str]) -> None:
        """Add a list with bullets."""
        self._add(page.bullets(_for_reader(line) for line in lines))

    def show(self, table: pd.DataFrame, most: int = MAX_SHOWN) -> None:
        """Add the table's first rows, without its index."""
        rows = table.head(most).reset_index(drop=True)
        self._add(page_tables.for_page(rows), in_notebook=page_tables.for_notebook(rows))
        if len(table) > most:
            self.say(f"These are the first {most} of {len(table):,} rows.")

    def pictures(self, captioned: Iterable[tuple[Figure, str]]) -> None:
        """Add figures, side by side as far as there is room."""
        on_page = []
        in_notebook = []
        for figure, caption in captioned:
            svg = render(figure, "svg")
            inches = figure.get_figwidth()
            on_page.append(page.figure(page.inline_svg(svg, caption), caption, inches))
            in_notebook.append(page.figure(page.svg_image(svg, caption), caption, inches))
        self._add(f"<div>{''.join(on_page)}</div>", in_notebook="".join(in_notebook))

    def attach(self, name: str, content: bytes | pd.DataFrame, about: str = "") -> None:
        """Add a file, if files are going to be written. `about` goes on from the file's name."""
        if not self.folder:
            return
        name = self.folder.free_name(name)
        self._current.files[name] = content if isinstance(content, bytes) else as_csv(content)
        if about:
            self.say(f"{name} {about}")

    def live(self, make_widget: Callable[[], Any]) -> Any:
        """A widget, if there is a kernel to drive it."""
        return make_widget() if has_kernel() else None

    @plain_errors()
    def finish(self, title: str) -> None:
        """Write the files and the page."""
        if not self._sections:  # an empty report must not replace a good one
            raise ValueError("The cells above have not run with these parameters. Run all cells.")
        if not self.folder:
            show_html("<p>No report was saved. To get one, type a folder's name after out_dir.</p>")
            return

        files = self._all_files(title)
        collected = _COLLECTED.get()
        if collected is not None:
            collected[self.folder.writer] = files
            return
        written = self.folder.write(files)
        if has_kernel():
            show_html(page.paragraph(_where_to_find(written)))

    def _all_files(self, title: str) -> Files:
        """The attached files, and last the page."""
        body = [self._summary]
        attached: dict[str, bytes] = {}
        for heading, section in self._sections.items():
            body.append(f"<h2>{escape(heading)}</h2>")
            body += section.html
            attached |= section.files
        footer = f"Made by vsgcore {version('vsgcore')}, with {join_with_and(attached)}."
        body.append(f"<footer>{footer}</footer>")
        return attached | {"report.html": page.page(title, "\n".join(body))}

    def _add(self, html: str, in_notebook: str | None = None) -> None:
        """Add to the page, and show the same in the notebook unless that has a form of its own."""
        self._current.html.append(html)
        show_html(html if in_notebook is None else in_notebook)


def _where_to_find(written: list[Path]) -> str:
    """For a reader in JupyterLab. The last file is the page."""
    text = f"The report is {written[-1].resolve()}."
    workbooks = [path.name for path in written if path.suffix == ".xlsx"]
    if workbooks:
        text += (
            f" JupyterLab cannot open {join_with_and(workbooks)}. To get it, open that folder in "
            "the list of files at the left, right-click the file, and choose Download."
        )
    return text
