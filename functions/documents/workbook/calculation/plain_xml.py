"""Spells a workbook's XML as Excel does, which is the only way that the engine can read."""

import re
from collections.abc import Iterator
from copy import deepcopy

from lxml import etree

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, is_true
from functions.documents.workbook.areas import Area, cell_name
from functions.documents.workbook.grid import Grid

_PLAIN_START = re.compile(rb"""(?:<\?xml[^>]*["'](?i:utf-8)["'][^>]*>)?\s*<\w+[\s/>]""")
_STORED_RESULT = re.compile(rb"(</f>|<f\b[^>]*/>)\s*(?:<v\b[^>/]*>[^<]*</v>|<is>(?s:.*?)</is>)")
# The engine refuses a cell that has a type and no value.
_IDLE_TYPE = re.compile(
    rb"""(<c\s[^<>]*?)\bt=["']\w+["'](?=[^<>]*(?:/>|>\s*<(?:f[\s/>]|/c>|v\s*/>|v></v>)))"""
)
_NO_ADDRESS = re.compile(rb'<(?:c|row)(?! r=")(?=[\s/>])(?![^>]*\sr=)')
_NEED_A_CLOSER_LOOK = (b"dataTable", b"<v>true<", b"<v>false<")


def plain_part(package: Package, name: str) -> bytes:
    """Return a part in UTF-8, with no prefix on the names of its own elements."""
    xml = package.read(name)
    return xml if _PLAIN_START.match(xml) else plain_element(package.xml(name))


def plain_element(element: Element) -> bytes:
    xml = etree.tostring(element, encoding="UTF-8", with_tail=False)
    return _unprefixed(xml, f"{element.prefix}:".encode() if element.prefix else b"")


def plain_rows(grid: Grid) -> bytes:
    """Return a sheet's rows in order, without the results of their formulas."""
    xml = _unprefixed(b"".join([grid.rows[number] for number in sorted(grid.rows)]), grid.prefix)
    if _NO_ADDRESS.search(xml) or any(each in xml for each in _NEED_A_CLOSER_LOOK):
        xml = b"".join(map(plain_element, _rebuilt_rows(grid)))
    return _IDLE_TYPE.sub(rb"\1", _STORED_RESULT.sub(rb"\1", xml))


def _rebuilt_rows(grid: Grid) -> Iterator[Element]:
    """Yield the rows with every address given, booleans as digits, and data tables emptied.

    The engine overwrites the cells of an array, but keeps those of a data table that it gives up.
    """
    data_tables: list[Area] = []
    for number, original in grid.row_elements(sorted(grid.rows)):
        row = deepcopy(original)
        row.set("r", str(number))
        for column, cell in grid.cells_in(number, row):
            cell.set("r", cell_name(number, column))
            for formula in cell.iterchildren("{*}f"):
                if formula.get("t") == "dataTable":
                    data_tables.append(grid.area(formula.get("ref")))
            for value in cell.findall("{*}v"):
                if any(each.holds(number, column) for each in data_tables):
                    cell.remove(value)
                elif cell.get("t") == "b" and value.text:
                    value.text = str(int(is_true(value.text.strip())))
        yield row


def _unprefixed(xml: bytes, prefix: bytes) -> bytes:
    return xml.replace(b"<" + prefix, b"<").replace(b"</" + prefix, b"</") if prefix else xml
