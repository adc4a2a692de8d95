"""Percent formats, merged cells and hidden rows, which calamine does not report in full."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import coordinate_to_tuple

Place = tuple[int, int]  # a row and a column, both from 0
Area = tuple[Place, Place]  # its top left and bottom right cells

_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


@dataclass
class Formatting:
    percent: list[Place] = field(default_factory=list)
    unsaved: list[Place] = field(default_factory=list)  # formulas without a value
    merged: list[Area] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)


def _is_percent(number_format: str) -> bool:
    """A % is only text in quotes, after a backslash, or as padding after _ or *."""
    return "%" in re.sub(r'".*?"|[\\_*].', "", number_format)


# XLSX is read from the XML itself, since openpyxl refuses styles that Excel accepts.


def of_xlsx(data: bytes, title: str) -> Formatting:
    archive = ZipFile(io.BytesIO(data))
    links = list(fromstring(archive.read("xl/_rels/workbook.xml.rels")))
    percent_styles = _percent_styles(archive, links)
    formatting = Formatting()
    i = -1
    for _, node in iterparse(archive.open(_sheet_part(archive, links, title))):
        tag = node.tag.rpartition("}")[2]
        is_hidden = node.get("hidden") in ("1", "true")
        if tag == "col" and is_hidden:
            formatting.hidden_columns.update(
                range(int(node.attrib["min"]) - 1, int(node.attrib["max"]))
            )
        if tag != "row":
            continue
        i = int(node.attrib["r"]) - 1 if "r" in node.attrib else i + 1
        if is_hidden:
            formatting.hidden_rows.add(i)
        for j, cell in _xlsx_cells(node):
            if int(cell.get("s", 0)) in percent_styles:
                formatting.percent.append((i, j))
            if _is_unsaved_formula(cell):
                formatting.unsaved.append((i, j))
        node.clear()  # to save memory
    return formatting


def _part_of(link: Element) -> str:
    """The path in the archive. A link may be absolute, or relative to xl/."""
    return "xl/" + re.sub("^/?xl/", "", link.attrib["Target"])


def _sheet_part(archive: ZipFile, links: list[Element], title: str) -> str:
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == title)
    # Strict OOXML has this attribute in another namespace.
    link_id = next(value for key, value in sheet.attrib.items() if key.endswith("}id"))
    parts = {link.get("Id"): _part_of(link) for link in links}
    return parts[link_id]


def _percent_styles(archive: ZipFile, links: list[Element]) -> set[int]:
    """The numbers of the cell styles that show a percentage."""
    link = next((link for link in links if link.attrib["Type"].endswith("/styles")), None)
    if link is None:
        return set()
    styles = fromstring(archive.read(_part_of(link)))
    formats = dict(BUILTIN_FORMATS)
    for custom in styles.iterfind("{*}numFmts/*"):
        formats[int(custom.attrib["numFmtId"])] = custom.get("formatCode", "")
    format_ids = [int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/*")]
    return {k for k, format_id in enumerate(format_ids) if _is_percent(formats.get(format_id, ""))}


def _xlsx_cells(row: Element) -> Iterator[tuple[int, Element]]:
    """Each cell with its column. One without an address follows the one before."""
    j = -1
    for cell in row:
        address = cell.get("r")
        j = coordinate_to_tuple(address)[1] - 1 if address else j + 1
        yield j, cell


def _is_unsaved_formula(cell: Element) -> bool:
    is_text = cell.get("t") in ("str", "inlineStr")  # whose saved value may be empty
    return cell.find("{*}f") is not None and not cell.findtext("{*}v") and not is_text


def of_xls(data: bytes, title: str) -> Formatting:
    import xlrd

    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError) as error:
        raise ValueError(f"Cannot tell what this workbook hides ({error}). Save as XLSX.") from None
    sheet = book.sheet_by_name(title)
    formats = [book.format_map[style.format_key].format_str for style in book.xf_list]
    percent_styles = {k for k, number_format in enumerate(formats) if _is_percent(number_format)}
    places = ((i, j) for i in range(sheet.nrows) for j in range(sheet.ncols))
    return Formatting(
        percent=[place for place in places if sheet.cell_xf_index(*place) in percent_styles],
        hidden_rows={i for i, row in sheet.rowinfo_map.items() if row.hidden},
        hidden_columns={j for j, column in sheet.colinfo_map.items() if column.hidden},
    )


def of_ods(data: bytes, title: str, height: int, width: int) -> Formatting:
    """Only within the cells that have values: a blank row may be repeated a million times."""
    content = fromstring(ZipFile(io.BytesIO(data)).read("content.xml"))
    sheets = content.iter(f"{_ODS_TABLE}table")
    sheet = next(sheet for sheet in sheets if sheet.get(f"{_ODS_TABLE}name") == title)
    formatting = Formatting()
    for j, column in _ods_numbered(sheet.iter(f"{_ODS_TABLE}table-column"), "columns", width):
        if _ods_is_hidden(column):
            formatting.hidden_columns.add(j)
    for i, row in _ods_numbered(sheet.iter(f"{_ODS_TABLE}table-row"), "rows", height):
        if _ods_is_hidden(row):
            formatting.hidden_rows.add(i)
        for j, cell in _ods_numbered(row, "columns", width):
            if cell.get(f"{_ODS_OFFICE}value-type") == "percentage":
                formatting.percent.append((i, j))
            n_rows = int(cell.get(f"{_ODS_TABLE}number-rows-spanned", 1))
            n_columns = int(cell.get(f"{_ODS_TABLE}number-columns-spanned", 1))
            if n_rows * n_columns > 1:
                formatting.merged.append(((i, j), (i + n_rows - 1, j + n_columns - 1)))
    return formatting


def _ods_is_hidden(node: Element) -> bool:
    return node.get(f"{_ODS_TABLE}visibility", "visible") != "visible"


def _ods_numbered(nodes: Iterable[Element], axis: str, end: int) -> Iterator[tuple[int, Element]]:
    """Each row or column with its number. ODS writes equal neighbours once, with their count."""
    start = 0
    for node in nodes:
        stop = start + int(node.get(f"{_ODS_TABLE}number-{axis}-repeated", 1))
        for number in range(start, min(stop, end)):
            yield number, node
        start = stop
