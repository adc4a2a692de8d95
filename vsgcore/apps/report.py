"""A notebook's findings, shown as it runs and gathered into one page for a non-coder."""

import contextlib
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from vsgcore.apps import page
from vsgcore.apps.errors import plain_errors, without_flags
from vsgcore.apps.options import Options
from vsgcore.jupyter.folder import Files, Folder
from vsgcore.jupyter.output import Output, as_html, has_kernel, show_html
from vsgcore.plots.style import render
from vsgcore.wording import format_number, join_with_and

MAX_SHOWN = 50  # rows of a table
_RUNNABLE = re.compile(r"(?!-\d+([.,]\d+)?(e[-+]\d+)?%?\Z)[=+\-@\t\r]")  # a negative number is not
# Within `collect_files`, what takes the files that would have been written.
_COLLECTED: ContextVar[dict[str, Files] | None] = ContextVar("collected", default=None)


def as_csv(table: pd.DataFrame, separator: str = ",") -> bytes:
    """UTF-8 that Excel recognises. Text that it would run gets a leading apostrophe."""

    def inert(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and _RUNNABLE.match(cell) else cell

    safe = table.map(inert).rename(columns=inert)
    text = safe.to_csv(sep=separator, index=False, lineterminator="\n", float_format="%.15g")
    return text.encode("utf-8-sig")


@contextlib.contextmanager
def collect_files() -> Iterator[dict[str, Files]]:
    """Collect a report's files, by their writer, for a command that delivers more with them."""
    collected: dict[str, Files] = {}
    token = _COLLECTED.set(collected)
    try:
        yield collected
    finally:
        _COLLECTED.reset(token)


def _advice(text: str) -> str:
    return without_flags(text) if has_kernel() else text


class Report:
    """Takes plain text only. Nothing is written before `finish`."""

    @plain_errors()
    def __init__(self, out_dir: str, options: Options) -> None:
        Output()  # checks what papermill injected
        writer = type(options).__name__
        self.folder = Folder(Path(out_dir), writer, options.sources) if out_dir else None
        self._sections: dict[str, tuple[list[str], dict[str, bytes]]] = {}

    def section(self, title: str) -> None:
        """Start a section of the page, or start it again. The notebook has its own headings."""
        self._parts: list[str] = []
        self._files: dict[str, bytes] = {}
        self._sections[title] = (self._parts, self._files)

    def say(self, text: str) -> None:
        if text:
            self._add(f"<p>{escape(_advice(text))}</p>")

    def points(self, lines: Iterable[str]) -> None:
        self._add(page.bullets(map(_advice, lines)))

    def show(self, table: pd.DataFrame, most: int = MAX_SHOWN) -> None:
        """The table's first rows, without its index."""
        html = as_html(table.head(most).reset_index(drop=True), format_number)
        self._add(f'<div style="overflow-x: auto">{html}</div>')
        if len(table) > most:
            self.say(f"These are the first {most} of {len(table):,} rows.")

    def pictures(self, captioned: Iterable[tuple[Figure, str]]) -> None:
        """Figures side by side, as far as there is room."""
        on_page, in_notebook = [], []
        for figure, caption in captioned:
            svg, label = render(figure, "svg"), escape(caption)
            inline = svg.decode().partition("<svg ")[2]
            image = f'<img alt="{label}" src="data:image/svg+xml;base64,{b64encode(svg).decode()}">'
            start = (
                '<figure style="display: inline-block; vertical-align: bottom; margin: .5em 0; '
                f'width: {96 * figure.get_figwidth():.0f}px; max-width: 100%">'
                f'<figcaption style="font-size: 14px; padding-right: 1em">{label}</figcaption>'
            )
            on_page.append(f'{start}<svg role="img" aria-label="{label}" {inline}</figure>')
            in_notebook.append(f"{start}{image}</figure>")
        self._parts.append(f"<div>{''.join(on_page)}</div>")
        show_html("".join(in_notebook))

    def attach(self, name: str, content: bytes | pd.DataFrame, about: str = "") -> None:
        """Add a file, and say what it holds if it is going to be written."""
        if self.folder:
            name = self.folder.free_name(name)
            self._files[name] = content if isinstance(content, bytes) else as_csv(content)
            self.say(about and f"{name} {about}")

    def live(self, make_widget: Callable[[], Any]) -> Any:
        """A widget, if there is a kernel to drive it."""
        return make_widget() if has_kernel() else None

    @plain_errors()
    def finish(self, title: str, summary: list[str]) -> None:
        """Show the summary, and write the files and the page, with the summary at its top."""
        summary = list(map(_advice, summary))
        show_html(page.bullets(summary))
        if not self.folder:
            show_html("<p>No report was saved. To get one, type a folder's name after out_dir.</p>")
            return
        files = self._all_files(title, summary)
        collected = _COLLECTED.get()
        if collected is not None:
            collected[self.folder.writer] = files
            return
        written = self.folder.write(files)
        if has_kernel():
            show_html(f"<p>The report is {escape(str(written[-1].resolve()))}.</p>")

    def _all_files(self, title: str, summary: list[str]) -> Files:
        """The attached files, and last the page."""
        body = [page.bullets(summary)]
        files: dict[str, bytes] = {}
        for heading, (parts, attached) in self._sections.items():
            body += [f"<h2>{escape(heading)}</h2>", *parts]
            files |= attached
        body.append(
            f"<footer>Made by vsgcore {version('vsgcore')}, with {join_with_and(files)}.</footer>"
        )
        return files | {"report.html": page.page(title, "\n".join(body))}

    def _add(self, html: str) -> None:
        self._parts.append(html)
        show_html(html)
