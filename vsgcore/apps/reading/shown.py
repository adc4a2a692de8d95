"""How a sheet shows its cells, which calamine does not say. Rows and columns count from 0."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import coordinate_to_tuple

Place = tuple[int, int]
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
SPANS = ("rows", "columns")


@dataclass
class Shown:
    percent: list[Place] = field(default_factory=list)
    unsaved: list[Place] = field(default_factory=list)  # formulas without a value
    merged: list[tuple[Place, Place]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)


def _is_percent(number_format: str) -> bool:
    """A % is only text in quotes, after a backslash, or as padding after _ or *."""
    return "%" in re.sub(r'".*?"|[\\_*].', "", number_format)


def xlsx(data: bytes, title: str) -> Shown:
    """From the XML itself, since openpyxl refuses styles that Excel accepts."""
    archive, shown = ZipFile(io.BytesIO(data)), Shown()
    links = list(fromstring(archive.read("xl/_rels/workbook.xml.rels")))
    parts = {k.get("Id"): "xl/" + re.sub("^/?xl/", "", k.attrib["Target"]) for k in links}
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    about = next(sheet.attrib for sheet in sheets if sheet.get("name") == title)
    part = next(parts[value] for key, value in about.items() if key.endswith("}id"))
    percent = set[int]()
    for link in (k for k in links if k.attrib["Type"].endswith("/styles")):
        styles, codes = fromstring(archive.read(parts[link.get("Id")])), dict(BUILTIN_FORMATS)
        for own in styles.iterfind("{*}numFmts/*"):
            codes[int(own.attrib["numFmtId"])] = own.get("formatCode", "")
        used = [int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/*")]
        percent = {k for k, code in enumerate(used) if _is_percent(codes.get(code, ""))}
    row = -1
    for _, node in iterparse(archive.open(part)):
        tag, is_hidden = node.tag.rpartition("}")[2], node.get("hidden") in ("1", "true")
        if tag == "col" and is_hidden:
            first, last = int(node.attrib["min"]), int(node.attrib["max"])
            shown.hidden_columns |= set(range(first - 1, last))
        elif tag == "row":
            row, column = int(node.get("r", row + 2)) - 1, -1
            if is_hidden:
                shown.hidden_rows.add(row)
            for cell in node:
                column = coordinate_to_tuple(cell.get("r"))[1] - 1 if cell.get("r") else column + 1
                if int(cell.get("s", 0)) in percent:
                    shown.percent.append((row, column))
                has_value = cell.findtext("{*}v") or cell.get("t") in ("str", "inlineStr")
                if not has_value and cell.find("{*}f") is not None:
                    shown.unsaved.append((row, column))
            node.clear()
    return shown


def xls(data: bytes, title: str) -> Shown:
    import xlrd

    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError) as error:
        raise ValueError(f"Cannot tell what this workbook hides ({error}). Save as XLSX.") from None
    sheet = book.sheet_by_name(title)
    percent = [_is_percent(book.format_map[style.format_key].format_str) for style in book.xf_list]
    places = ((i, j) for i in range(sheet.nrows) for j in range(sheet.ncols))
    return Shown(
        percent=[place for place in places if percent[sheet.cell_xf_index(*place)]],
        hidden_rows={i for i, row in sheet.rowinfo_map.items() if row.hidden},
        hidden_columns={j for j, column in sheet.colinfo_map.items() if column.hidden},
    )


def _numbered(nodes: Iterable[Element], kind: str, end: int) -> Iterator[tuple[int, Element]]:
    """ODS writes equal neighbours once, with their count."""
    start = 0
    for node in nodes:
        stop = start + int(node.get(f"{TABLE}number-{kind}-repeated", 1))
        yield from ((k, node) for k in range(start, min(stop, end)))
        start = stop


def ods(data: bytes, title: str, height: int, width: int) -> Shown:
    content, shown = fromstring(ZipFile(io.BytesIO(data)).read("content.xml")), Shown()
    sheet = next(t for t in content.iter(f"{TABLE}table") if t.get(f"{TABLE}name") == title)
    for j, column in _numbered(sheet.iter(f"{TABLE}table-column"), "columns", width):
        if column.get(f"{TABLE}visibility", "visible") != "visible":
            shown.hidden_columns.add(j)
    for i, row in _numbered(sheet.iter(f"{TABLE}table-row"), "rows", height):
        if row.get(f"{TABLE}visibility", "visible") != "visible":
            shown.hidden_rows.add(i)
        for j, cell in _numbered(row, "columns", width):
            if cell.get(f"{OFFICE}value-type") == "percentage":
                shown.percent.append((i, j))
            down, across = (int(cell.get(f"{TABLE}number-{k}-spanned", 1)) for k in SPANS)
            if down * across > 1:
                shown.merged.append(((i, j), (i + down - 1, j + across - 1)))
    return shown
