"""The cells of a CSV or TSV file."""

import codecs
import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Any

import chardet

from vsgcore.apps.reading.grid import MAX_BYTES, Log, Rows, collect

# A header alone is little to go on. With gb18030 among the guesses most Korean ones would be taken
# for Chinese, and with cp949 in place of its core, euc-kr, °C would be taken for Korean.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
GUESSES = ["cp1252", "cp1250", "cp1251", "euc-kr", "cp932"]
LATIN = ["cp1252", "cp1250"]  # no detector tells m³ from mł
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}


def decoded(path: Path, encoding: str, log: Log) -> tuple[str, str]:
    """The text and, if its encoding was a guess, a sentence that says so."""
    data = path.read_bytes()
    options: dict[str, Any] = {"include_encodings": ENCODINGS + GUESSES, "max_bytes": MAX_BYTES}
    if not (name := encoding or chardet.detect(data, **options)["encoding"] or ""):
        raise ValueError(f"{path.name} is not text. Save it as CSV or XLSX, or set `encoding`.")
    try:
        text = data.decode(name).removeprefix("\ufeff")
    except (LookupError, UnicodeError) as error:
        raise ValueError(f"Cannot read {path.name} as {name}; set `encoding`. {error}") from None
    if encoding or name.lower() in ENCODINGS:
        return text, ""
    if codecs.lookup(name).name in LATIN:
        readings = [data.decode(page, "replace").split() for page in LATIN]
        for western, central in zip(*readings, strict=False):
            if western != central:
                raise ValueError(
                    f"{path.name} does not say whether it means {western[:60]!r} or "
                    f"{central[:60]!r}. Set `encoding` to cp1252 for the first or cp1250 for the "
                    "second, or save it as CSV UTF-8."
                )
    doubt = (
        f"The encoding was guessed to be {name}. If names look wrong, set --encoding: cp1252 "
        "(Western), cp1250 (Central European), cp949 (Korean), gb18030 (Chinese) or another."
    )
    log.alert(doubt)
    return text, doubt


def delimited(text: str, decimal: str, log: Log) -> tuple[Rows, str]:
    """The rows, and what separates their cells."""

    def split(separator: str) -> Any:
        lines = io.StringIO(text, newline="")
        return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=False)

    def agreement(separator: str) -> int:
        """How many early lines split into the most usual number of cells, if that is several."""
        widths = Counter(len(row) for row in islice(split(separator), 200) if row)
        width, count = widths.most_common(1)[0] if widths else (0, 0)
        return count if width > 1 else 0

    try:
        if hint := re.match(r"sep=(.)\r?\n", text):  # Excel's own first line
            separator, text = hint[1], "\n" + text[hint.end() :]
        else:
            scores = {separator: agreement(separator) for separator in SEPARATORS}
            good = [s for s, score in scores.items() if score > 0.6 * max(scores.values())]
            separator = good[0] if good else ";"
        if separator == "," and _is_one_column(list(islice(split(";"), 200)), decimal):
            separator = ";"
        rows = collect(split(separator))
    except csv.Error as error:
        raise ValueError(f"This is not a readable CSV file: {error}") from None
    for number, cells in rows.items():
        if any(cell.count(separator) > 1 and cell.count("\n") > 1 for cell in cells):
            raise ValueError(f"Row {number} opens a quotation mark that swallows the next rows.")
    if any(len(cells) > 1 for cells in rows.values()):
        log.note(f"Cells are separated by {SEPARATORS.get(separator, repr(separator))}.")
    return rows, separator


def _is_one_column(lines: list[list[str]], decimal: str) -> bool:
    """Whether commas are decimal marks in a single column: its name has none, and each row one."""
    texts = [line[0].strip() for line in lines if line]
    numbers = [bool(re.fullmatch(r"[-+−]?[\d.]+(,\d+)?([eE][-+]?\d+)?", text)) for text in texts]
    if not any(numbers) or (first := numbers.index(True)) == 0:
        return decimal == "," and all(numbers)
    return "," not in texts[first - 1] or (decimal == "," and sum(numbers) > len(texts) / 2)
