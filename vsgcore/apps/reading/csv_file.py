"""The cells of a CSV or TSV file: its encoding, and what separates them."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chardet

from vsgcore.apps.reading.grid import MAX_BYTES, Grid, to_grid
from vsgcore.apps.reading.source import Log

RECOGNISED = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
# A header alone is little to go on. With gb18030 among the guesses most Korean ones would be taken
# for Chinese, and with cp949 in place of its core, euc-kr, °C would be taken for Korean.
GUESSED = ["cp1252", "cp1250", "cp1251", "euc-kr", "cp932"]
LATIN = ["cp1252", "cp1250"]  # no detector tells m³ from mł

# In order of preference: a file with semicolons may have a decimal comma in every line.
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
# Neither of these was tuned.
N_SAMPLED_LINES = 200
MIN_AGREEMENT = 0.6  # a preferred separator must fit this share of the lines that the best one fits

_SEPARATOR_LINE = re.compile(r"sep=(.)\r?\n")  # Excel's own first line
_NUMBER_WITH_COMMA = re.compile(r"[-+−]?[\d.]+(,\d+)?([eE][-+]?\d+)?")


def decode(path: Path, encoding: str) -> tuple[str, str]:
    """The text and, if its encoding was a guess, a sentence that says so."""
    data = path.read_bytes()
    name = encoding or _detect_encoding(data)
    if not name:
        raise ValueError(f"{path.name} is not text. Save it as CSV or XLSX, or set `encoding`.")
    try:
        text = data.decode(name).removeprefix("\ufeff")
    except (LookupError, UnicodeError) as error:
        raise ValueError(f"Cannot read {path.name} as {name}; set `encoding`. {error}") from None
    if encoding or name.lower() in RECOGNISED:
        return text, ""
    if codecs.lookup(name).name in LATIN:
        _check_latin_pages_agree(data, path.name)
    return text, (
        f"The encoding was guessed to be {name}. If names look wrong, set --encoding: cp1252 "
        "(Western), cp1250 (Central European), cp949 (Korean), gb18030 (Chinese) or another."
    )


def _detect_encoding(data: bytes) -> str | None:
    found = chardet.detect(data, include_encodings=RECOGNISED + GUESSED, max_bytes=MAX_BYTES)
    return found["encoding"]


def _check_latin_pages_agree(data: bytes, file_name: str) -> None:
    readings = [data.decode(page, "replace").split() for page in LATIN]
    for western, central in zip(*readings, strict=False):
        if western != central:
            raise ValueError(
                f"{file_name} does not say whether it means {western[:60]!r} or "
                f"{central[:60]!r}. Set `encoding` to cp1252 for the first or cp1250 for the "
                "second, or save it as CSV UTF-8."
            )


def split_cells(text: str, decimal: str, log: Log) -> tuple[Grid, str]:
    """The cells, and what separates them."""
    try:
        if stated := _SEPARATOR_LINE.match(text):
            separator = stated[1]
            text = "\n" + text[stated.end() :]  # a blank line keeps the rows' numbers
        else:
            separator = _find_separator(text, decimal)
        grid = to_grid(_split(text, separator))
    except csv.Error as error:
        raise ValueError(f"This is not a readable CSV file: {error}") from None
    _check_quotes_are_closed(grid, separator)
    if any(len(cells) > 1 for cells in grid.values()):
        log.note(f"Cells are separated by {SEPARATORS.get(separator, repr(separator))}.")
    return grid, separator


def _split(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=False)


def _first_lines(text: str, separator: str) -> list[list[str]]:
    return [line for line in islice(_split(text, separator), N_SAMPLED_LINES) if line]


def _n_regular_lines(text: str, separator: str) -> int:
    """How many lines split into the most usual number of cells, if that is several."""
    widths = Counter(len(line) for line in _first_lines(text, separator))
    if not widths:
        return 0
    width, count = widths.most_common(1)[0]
    return count if width > 1 else 0


def _find_separator(text: str, decimal: str) -> str:
    """A single column gets a semicolon, which leaves its decimal commas whole."""
    counts = {separator: _n_regular_lines(text, separator) for separator in SEPARATORS}
    enough = MIN_AGREEMENT * max(counts.values())
    separator = next((separator for separator in SEPARATORS if counts[separator] > enough), ";")
    if separator == "," and _is_one_column(text, decimal):
        return ";"
    return separator


def _is_one_column(text: str, decimal: str) -> bool:
    """Whether the commas are the decimal marks of a single column."""
    lines = [line[0].strip() for line in _first_lines(text, ";")]
    is_number = [bool(_NUMBER_WITH_COMMA.fullmatch(line)) for line in lines]
    if not any(is_number):
        return False
    if is_number[0]:  # with no header, 1,5 could as well be two cells
        return decimal == "," and all(is_number)
    name = lines[is_number.index(True) - 1]
    if "," not in name:
        return True
    return decimal == "," and sum(is_number) > len(lines) / 2


def _check_quotes_are_closed(grid: Grid, separator: str) -> None:
    """A real cell may hold a separator or a line break, but hardly several of each."""
    for number, cells in grid.items():
        for text in map(str, cells):
            if text.count("\n") > 1 and text.count(separator) > 1:
                raise ValueError(
                    f"Row {number} opens a quotation mark that swallows the next rows."
                )
