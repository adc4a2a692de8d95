"""A table that is whole wherever it is read: it scrolls on a screen, and is split for paper.

On paper, a table that is wider than A4 goes on in further blocks of columns. Each block begins
with the column that tells the rows apart.
"""

import unicodedata

import pandas as pd

from vsgcore.jupyter.output import as_html
from vsgcore.wording import format_number

# Widths are in em of the printed table's font, which has 11 pixels.
_PAPER_WIDTH = 63  # A4 less its margins is 703 pixels
_MIN_COLUMN = 4.5
_MAX_COLUMN = 30  # any two columns fit on the paper. A longer word is broken
_PADDING = 0.4  # on each side of a cell
_LETTER_WIDTH = 0.7  # a bold digit of DejaVu Sans, which is among the widest usual fonts
_LINES_PER_CELL = 5  # by eye: longer text gets a wider column

# The notice needs no script. Its margin hides it above the box unless the table (100%) is wider
# than the box (100cqw).
_SCROLL_CSS = """
.scrolls { overflow-x: auto; container-type: inline-size }
.scrolls > div { min-width: min-content }
.scrolls > div::before { content: "Scroll sideways for more columns →"; display: block;
  font-size: 14px; font-weight: bold; color: #b45309; white-space: nowrap; line-height: 20px;
  margin-top: clamp(-20px, (100% - 100cqw - 1px) * 99 - 20px, 0px) }
"""
PAGE_CSS = f"""
table {{ border-collapse: collapse; font-size: 14px; margin: .4em 0 .8em }}
th, td {{ padding: .25em {_PADDING}em; min-width: {_MIN_COLUMN}em; overflow-wrap: break-word;
  text-align: left; vertical-align: top; border-bottom: 1px solid #e4e4e4 }}
caption {{ text-align: left; font-style: italic }}
@media (max-width: 480px) {{ table {{ font-size: 12px }} }}
@media screen {{ .paper-only {{ display: none }} {_SCROLL_CSS} }}
@media print {{ .screen-only {{ display: none }} table {{ font-size: 11px }}
  th, td {{ max-width: {_MAX_COLUMN}em }} }}
"""


def for_notebook(table: pd.DataFrame) -> str:
    """The table with its own style, since a notebook does not have the page's."""
    return f"<style>{_SCROLL_CSS}</style>{_scrolling(table)}"


def for_page(table: pd.DataFrame) -> str:
    """The table and, if it is too wide for paper, its blocks to be printed in its place."""
    if sum(_column_widths(table)) <= _PAPER_WIDTH:
        return _scrolling(table)
    blocks = _split_for_paper(table)
    printed = ""
    for number, block in enumerate(blocks, start=1):
        caption = f"<caption>Part {number} of {len(blocks)} of this table</caption>"
        printed += as_html(block, format_number).replace("<thead>", f"{caption}<thead>")
    return (
        f'<div class="screen-only">{_scrolling(table)}</div><div class="paper-only">{printed}</div>'
    )


def _scrolling(table: pd.DataFrame) -> str:
    return f'<div class="scrolls"><div>{as_html(table, format_number)}</div></div>'


def _split_for_paper(table: pd.DataFrame) -> list[pd.DataFrame]:
    """Blocks of as many columns as fit, each after the first column."""
    table = _with_distinct_first_column(table)
    widths = _column_widths(table)
    blocks = [[0]]  # of positions, since names may repeat
    for position in range(1, len(widths)):
        used = sum(widths[k] for k in blocks[-1])
        if used + widths[position] > _PAPER_WIDTH:
            blocks.append([0])
        blocks[-1].append(position)
    return [table.iloc[:, positions] for positions in blocks]


def _with_distinct_first_column(table: pd.DataFrame) -> pd.DataFrame:
    """Number the rows, unless the first column tells them apart."""
    if table.iloc[:, 0].map(_as_text).is_unique:
        return table
    numbered = table.copy()
    numbered.insert(0, "#", range(1, len(table) + 1), allow_duplicates=True)
    return numbered


def _column_widths(table: pd.DataFrame) -> list[float]:
    """The room that each column needs on paper, by a generous estimate."""
    widths = []
    for name, column in table.items():
        needed = max(_cell_width(_as_text(cell)) for cell in [name, *column])
        clipped = min(max(needed, _MIN_COLUMN), _MAX_COLUMN)
        widths.append(clipped + 2 * _PADDING)
    return widths


def _as_text(cell: object) -> str:
    return format_number(cell) if isinstance(cell, float) else str(cell)


def _cell_width(text: str) -> float:
    """Room for the longest word, and for all of the text in a few lines."""
    longest_word = max(map(_text_width, text.split()), default=0)
    return max(longest_word, _text_width(text) / _LINES_PER_CELL)


def _text_width(text: str) -> float:
    """Korean, Chinese and Japanese letters are a full em wide, and so are some capitals."""
    n_wide = sum(unicodedata.east_asian_width(char) in "WF" or char.isupper() for char in text)
    return n_wide + _LETTER_WIDTH * (len(text) - n_wide)
