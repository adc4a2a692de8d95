"""A notebook's findings, shown as it runs and gathered into one HTML page for a non-coder."""

import base64
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from vsgcore.files import refuse_to_replace, write_whole
from vsgcore.jupyter.output import Output, as_html, show_html
from vsgcore.plots.style import render

_CSS = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 54em; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 1.8em; border-bottom: 1px solid #ddd }
img { max-width: 100% }
.table { overflow-x: auto }
table { border-collapse: collapse; font-size: 14px; margin: 1em 0 }
th, td { padding: .25em .7em; text-align: left; border-bottom: 1px solid #e4e4e4 }
"""


class Report(Output):
    """An `Output` that takes plain text only, and never writes over the files in `sources`."""

    def __init__(self, folder: str, sources: Iterable[str]) -> None:
        super().__init__(folder)
        self.sources, self.parts = list(sources), list[str]()

    def save(self, name: str, data: bytes) -> None:
        if self.folder:
            refuse_to_replace(self.sources, [Path(self.folder, name)])
            write_whole({Path(self.folder, name): data})

    def export(self, name: str, table: pd.DataFrame) -> None:
        self.save(name, as_csv(table))

    def section(self, title: str) -> None:
        """Start a section of the page. The notebook has headings of its own."""
        self.parts.append(f"<h2>{escape(title)}</h2>")

    def say(self, text: str) -> None:
        self._add(f"<p>{escape(text)}</p>")

    def points(self, lines: Iterable[str]) -> None:
        self._add(_list(lines))

    def show(self, table: pd.DataFrame, digits: int = 4) -> None:
        self._add(f'<div class="table">{as_html(table, digits)}</div>')

    def picture(self, figure: Figure, description: str) -> None:
        self.figure(figure)
        data = base64.b64encode(render(figure, "svg")).decode()
        self.parts.append(
            f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{data}">'
        )

    def finish(self, title: str, summary: list[str]) -> None:
        """Show the summary, and save the page with the summary at its top."""
        show_html(_list(summary))
        head = f'<meta charset="utf-8"><title>{escape(title)}</title><style>{_CSS}</style>'
        body = "\n".join([f"<h1>{escape(title)}</h1>", _list(summary), *self.parts])
        self.save(
            "report.html", f'<!doctype html>\n<html lang="en">{head}\n{body}</html>\n'.encode()
        )

    def _add(self, html: str) -> None:
        self.parts.append(html)
        show_html(html)


def _list(lines: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>"


def as_csv(table: pd.DataFrame) -> bytes:
    """UTF-8 that Excel recognises. Text that it would run gets a leading apostrophe."""

    def inert(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell

    safe = table.map(inert).rename(columns=inert)
    return safe.to_csv(index=False, lineterminator="\n", float_format="%.15g").encode("utf-8-sig")
