"""Makes the copy of a workbook that the engine loads.

The copy has only what calculation needs, and no stored result, so that none can pass for a
calculated one. It is never in the Strict form, which the engine cannot open.
"""

from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from itertools import groupby
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZipFile

from functions.documents.opc.content_types import CONTENT_TYPES
from functions.documents.opc.relationships import ROOT, listing_of, path_from
from functions.documents.workbook.areas import Place, cell_name
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.corrections import corrected_rows
from functions.documents.workbook.calculation.plain_xml import plain_element, plain_part, plain_rows
from functions.documents.workbook.calculation.table_ranges import TableRanges
from functions.documents.workbook.strings import escaped, escaped_attribute

_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_MAIN = "xl/workbook.xml"
_MAIN_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
# Hidden rows and filters matter to SUBTOTAL, and a merged cell blocks a spill.
_BEFORE_ROWS = ("{*}sheetPr", "{*}sheetFormatPr", "{*}cols")
_AFTER_ROWS = ("{*}autoFilter", "{*}mergeCells")
_PARTS_READ_BY = {
    b"GETPIVOTDATA(": ("pivotTable", "pivotCacheDefinition", "pivotCacheRecords"),
    b"CELL(": ("styles",),
}


def plain_copy(book: Book, ranges: TableRanges) -> bytes:
    """Return a workbook for the engine. Its sheets are those of `book.parts`, in that order."""
    rows = {
        sheet: ranges.in_rows(corrected_rows(book, sheet, plain_rows(book.grid(sheet))), sheet)
        for sheet in book.sheets
    }
    types = {"sharedStrings", "sheetMetadata"}
    for xml in (*rows.values(), *(escaped(each.formula).encode() for each in book.names)):
        types |= _parts_read_by(xml)
    if _rounds_as_displayed(book):
        types.add("styles")
    return _Copy(book, ranges, rows, types).zipped()


def copy_with_only(book: Book, ranges: TableRanges, formulas: Mapping[Place, str]) -> bytes:
    """Return a copy with the workbook's sheets, names and tables, and no cells but these."""
    rows = dict.fromkeys(book.sheets, b"")
    for (sheet, row), places in groupby(sorted(formulas), lambda place: place[:2]):
        cells = "".join(
            f'<c r="{cell_name(*place[1:])}"><f>{escape(escaped(formulas[place]))}</f></c>'
            for place in places
        )
        xml = corrected_rows(book, sheet, f'<row r="{row}">{cells}</row>'.encode(), [row])
        rows[sheet] += ranges.in_rows(xml, sheet)
    return _Copy(book, ranges, rows, set()).zipped()


def needs_more_parts(formula: str) -> bool:
    """Return whether a formula reads parts that a copy leaves out unless some formula does."""
    return bool(_parts_read_by(escaped(formula).encode()))


class _Copy:
    """Builds a copy, given each sheet's rows, and the types of the further parts to take along."""

    def __init__(
        self, book: Book, ranges: TableRanges, rows: Mapping[str, bytes], types: set[str]
    ) -> None:
        self._ranges = ranges
        self._book, self._package, self._types = book, book.package, types
        self._parts: dict[str, bytes] = {}
        sheets = [
            (f"sheet{number}", "worksheet", self._add_sheet(number, sheet, rows.get(sheet)))
            for number, sheet in enumerate(book.parts, 1)
        ]
        self._add(_MAIN, self._workbook(), [*sheets, *self._add_related(self._package.main)])
        self._relate(ROOT, [("main", "officeDocument", _MAIN)])
        override = f'<Override PartName="/{_MAIN}" ContentType="{_MAIN_TYPE}"/>'
        self._parts[CONTENT_TYPES] = f"<Types>{override}</Types>".encode()

    def zipped(self) -> bytes:
        with ZipFile(buffer := BytesIO(), "w") as target:
            for name, content in self._parts.items():
                target.writestr(name, content)
        return buffer.getvalue()

    def _workbook(self) -> bytes:
        book = self._book
        indexes = {sheet: index for index, sheet in enumerate(book.parts)}
        xml = [f'<workbook><workbookPr date1904="{int(book.epoch.year == 1904)}"/><sheets>']
        for number, sheet in enumerate(book.parts, 1):
            name = quoteattr(escaped_attribute(sheet))
            xml.append(f'<sheet name={name} sheetId="{number}" r:id="sheet{number}"/>')
        xml.append("</sheets><definedNames>")
        for each in book.names:
            if each.sheet is None or each.sheet in indexes:
                scope = "" if each.sheet is None else f' localSheetId="{indexes[each.sheet]}"'
                name = quoteattr(escaped(each.name))
                formula = escape(escaped(self._ranges.in_formula(each.formula)))
                xml.append(f"<definedName name={name}{scope}>{formula}</definedName>")
        # The other settings stay at their defaults: automatic calculation, and no iteration.
        xml.append(
            f'</definedNames><calcPr fullPrecision="{int(not _rounds_as_displayed(book))}"/>'
        )
        if "pivotTable" in self._types:
            xml += ["<pivotCaches>", *self._pivot_caches(), "</pivotCaches>"]
        return "".join([*xml, "</workbook>"]).encode()

    def _pivot_caches(self) -> Iterator[str]:
        for each in self._book.root.iterfind("{*}pivotCaches/{*}pivotCache"):
            link = quoteattr(each.get(self._package.relationship_attribute("id"), ""))
            yield f"<pivotCache cacheId={quoteattr(each.get('cacheId', ''))} r:id={link}/>"

    def _add_sheet(self, number: int, sheet: str, rows: bytes | None) -> str:
        """Add a sheet and its tables, and return its part. A chart's sheet has no `rows`."""
        name = f"xl/calculated/sheet{number}.xml"
        if rows is None:
            self._add(name, b"<worksheet><sheetData/></worksheet>", [])
            return name
        grid = self._book.grid(sheet)
        parts = [each.part for each in self._book.tables if each.sheet == sheet]
        tables = [(f"table{n}", "table", self._add_part(part)) for n, part in enumerate(parts)]
        xml = [
            b"<worksheet>",
            *map(plain_element, grid.frame.iterchildren(*_BEFORE_ROWS)),
            b"<sheetData>%s</sheetData>" % rows,
            *map(plain_element, grid.frame.iterchildren(*_AFTER_ROWS)),
            b"<tableParts>",
            *(b'<tablePart r:id="%s"/>' % id.encode() for id, _, _ in tables),
            b"</tableParts></worksheet>",
        ]
        self._add(name, b"".join(xml), [*tables, *self._add_related(grid.part)])
        return name

    def _add_related(self, owner: str) -> list[tuple[str, str, str]]:
        """Add the wanted parts that `owner` refers to. Return each one's id, type and name."""
        return [
            (each.id, each.type, self._add_part(each.target))
            for each in self._package.relationships(owner)
            if each.type in self._types and not each.is_external and each.target in self._package
        ]

    def _add_part(self, name: str) -> str:
        if name not in self._parts:
            self._parts[name] = plain_part(self._package, name)
            self._relate(name, self._add_related(name))
        return name

    def _add(self, name: str, xml: bytes, related: Iterable[tuple[str, str, str]]) -> None:
        self._parts[name] = xml
        self._relate(name, related)

    def _relate(self, owner: str, related: Iterable[tuple[str, str, str]]) -> None:
        entries = "".join(
            f'<Relationship Id={quoteattr(id)} Type="{_RELATIONSHIPS}/{type}" '
            f"Target={quoteattr(path_from(owner, target))}/>"
            for id, type, target in related
        )
        if entries:
            self._parts[listing_of(owner)] = f"<Relationships>{entries}</Relationships>".encode()


def _parts_read_by(formulas: bytes) -> set[str]:
    """Return the types of the parts that only a few functions read, if these are called."""
    capitals = formulas.upper()
    return {type for call, types in _PARTS_READ_BY.items() if call in capitals for type in types}


def _rounds_as_displayed(book: Book) -> bool:
    return any(x.get("fullPrecision") in ("0", "false") for x in book.root.iterfind("{*}calcPr"))
