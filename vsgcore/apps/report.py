"""A notebook's findings, shown as it runs and gathered into one page for a non-coder."""

import contextlib
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import sha256
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from vsgcore.apps import page
from vsgcore.files import refuse_to_replace, write_whole
from vsgcore.jupyter.output import Output, has_kernel, show_html
from vsgcore.plots.style import render
from vsgcore.wording import listed, number

PAGE = "report.html"
MAX_SHOWN = 50  # rows of a table
LONGEST_WORD = 14  # a longer one may be broken to fit a phone
_RUNNABLE = re.compile(r"(?!-\d+([.,]\d+)?(e[-+]\d+)?%?\Z)[=+\-@\t\r]")  # a negative number is not


class InputError(ValueError):
    """A fault in the user's file or settings, which Jupyter shows as one line."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


@contextlib.contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError) as error:
        raise InputError(str(error)) from None


def as_csv(table: pd.DataFrame, separator: str = ",") -> bytes:
    """UTF-8 that Excel recognises. Text that it would run gets a leading apostrophe."""

    def inert(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and _RUNNABLE.match(cell) else cell

    safe = table.map(inert).rename(columns=inert)
    text = safe.to_csv(sep=separator, index=False, lineterminator="\n", float_format="%.15g")
    return text.encode("utf-8-sig")


def _cell(value: Any, tag: str = "td") -> str:
    text = "" if pd.isna(value) else number(value) if isinstance(value, float) else str(value)
    may_break = max(map(len, text.split()), default=0) > LONGEST_WORD
    return f"<{tag}{' class=long' if may_break else ''}>{escape(text)}</{tag}>"


class Report:
    """Takes plain text only. Nothing is written before `finish`, and never over `sources`."""

    def __init__(self, folder: str, sources: Iterable[str]) -> None:
        Output()  # checks what papermill injected
        self.folder, self.sources, self.written = folder, list(sources), list[Path]()
        self._sections: dict[str, tuple[list[str], dict[str, bytes]]] = {}

    def section(self, title: str) -> None:
        """Start a section of the page, or start it again. The notebook has its own headings."""
        self._parts, self._files = self._sections[title] = list[str](), dict[str, bytes]()

    def say(self, text: str) -> None:
        if text:
            self._add(f"<p>{escape(text)}</p>")

    def points(self, lines: Iterable[str]) -> None:
        self._add(page.bullets(lines))

    def show(self, table: pd.DataFrame, below: Sequence[str] = ()) -> None:
        """The table's first rows, without its index. `below` has a line to go under each."""
        rows = ["".join(_cell(name, "th") for name in table.columns)]
        for k, row in enumerate(table.head(MAX_SHOWN).itertuples(index=False)):
            rows.append("".join(map(_cell, row)))
            if below and below[k]:
                rows.append(f'<td class=long colspan="{len(row)}">{escape(below[k])}</td>')
        self._add(f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>")
        if len(table) > MAX_SHOWN:
            self.say(f"These are the first {MAX_SHOWN} of {len(table):,} rows.")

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
            self._files[name] = content if isinstance(content, bytes) else as_csv(content)
            self.say(about and f"{name} {about}")

    def live(self, make_widget: Callable[[], Any]) -> Any:
        """A widget, if there is a kernel to drive it."""
        return make_widget() if has_kernel() else None

    def finish(self, title: str, summary: list[str]) -> None:
        """Show the summary, and write the files and the page, with the summary at its top."""
        show_html(page.bullets(summary))
        if not self.folder:
            return
        body, files = [page.bullets(summary)], dict[str, bytes]()
        for heading, (parts, attached) in self._sections.items():
            body += [f"<h2>{escape(heading)}</h2>", *parts]
            files |= attached
        body.append(f"<footer>Made by vsgcore {version('vsgcore')}, with {listed(files)}.</footer>")
        digests = {name: sha256(data).hexdigest() for name, data in files.items()}
        files[PAGE] = page.page(title, "\n".join(body), digests)
        contents = {Path(self.folder, name): data for name, data in files.items()}
        refuse_to_replace(self.sources, contents)
        stale = [path for path in self._earlier_files() if path not in contents]
        write_whole(contents)
        for path in stale:
            path.unlink()
        self.written = list(contents)

    def _earlier_files(self) -> Iterator[Path]:
        """What the last report in this folder wrote, unless it has since been changed or read."""
        if (old := Path(self.folder, PAGE)).is_file():
            for name, digest in page.written_with(old.read_bytes()).items():
                path = Path(self.folder, name)
                untouched = path.is_file() and sha256(path.read_bytes()).hexdigest() == digest
                if untouched and not any(map(path.samefile, filter(None, self.sources))):
                    yield path

    def _add(self, html: str) -> None:
        self._parts.append(html)
        show_html(html)
