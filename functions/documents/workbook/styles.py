"""Carries the style of an openpyxl cell into a workbook's own list of styles."""

from typing import Any

from lxml import etree
from openpyxl.styles.numbers import BUILTIN_FORMATS_REVERSE

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, qualified


def look_of(cell: Any) -> tuple[Any, ...]:
    parts = cell.font, cell.fill, cell.border, cell.alignment, cell.protection
    return cell.number_format, *(etree.tostring(each.to_tree()) for each in parts)


class Styles:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._known: dict[tuple[Any, ...], str] = {}

    def index_for(self, look: tuple[Any, ...]) -> str:
        if look not in self._known:
            self._known[look] = self._add(*look)
        return self._known[look]

    def _add(self, code: str, font: bytes, fill: bytes, border: bytes, *inner: bytes) -> str:
        [part] = self._package.related(self._package.main, "styles")
        root = self._package.changed(part)
        style = root.makeelement(qualified(root, "xf"), numFmtId=self._number_format(root, code))
        for name, xml in {"font": font, "fill": fill, "border": border}.items():
            style.set(f"{name}Id", _appended(root.find(f"{{*}}{name}s"), _adopted(xml, root)))
        for aspect in ("NumberFormat", "Font", "Fill", "Border", "Alignment", "Protection"):
            style.set(f"apply{aspect}", "1")
        style.extend(_adopted(each, root) for each in inner)
        return _appended(root.find("{*}cellXfs"), style)

    def _number_format(self, root: Element, code: str) -> str:
        if code in BUILTIN_FORMATS_REVERSE:
            return str(BUILTIN_FORMATS_REVERSE[code])
        if (formats := root.find("{*}numFmts")) is None:
            root.insert(0, formats := root.makeelement(qualified(root, "numFmts")))
        ids = {each.get("formatCode"): each.get("numFmtId") for each in formats}
        if code not in ids:
            ids[code] = str(max([163, *map(int, ids.values())]) + 1)
            _appended(
                formats,
                root.makeelement(qualified(root, "numFmt"), numFmtId=ids[code], formatCode=code),
            )
        return str(ids[code])


def _adopted(xml: bytes, root: Element) -> Element:
    element = etree.fromstring(xml)
    for each in element.iter():
        each.tag = qualified(root, each.tag.rpartition("}")[2])
    return element


def _appended(listing: Element, entry: Element) -> str:
    listing.append(entry)
    listing.set("count", str(len(listing)))
    return str(len(listing) - 1)
