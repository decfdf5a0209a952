"""Makes the copy of a workbook that the engine loads.

The copy has only what calculation needs, and no stored result, so that none can pass for a
calculated one. It is never in the Strict form, which the engine cannot open.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZipFile

from functions.documents.opc.content_types import CONTENT_TYPES
from functions.documents.opc.relationships import ROOT, listing_of, path_from
from functions.documents.workbook.areas import Place, column_number
from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.plain_xml import plain_element, plain_part, plain_rows
from functions.documents.workbook.calculation.translation import (
    EXACT_LOOKUPS,
    Translation,
    Translator,
)
from functions.documents.workbook.strings import escaped, escaped_attribute

_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_MAIN = "xl/workbook.xml"
_MAIN_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
# Hidden rows and filters matter to SUBTOTAL, and a merged cell blocks a spill.
_BEFORE_ROWS = ("{*}sheetPr", "{*}sheetFormatPr", "{*}cols")
_AFTER_ROWS = ("{*}autoFilter", "{*}mergeCells")
_FORMULA = re.compile(
    r"""(<c\b[^>]*?\sr\s*=\s*["']([A-Za-z]{1,3})([0-9]+)["'][^>]*>\s*)"""
    r"<f\b([^>]*?)(?:/>|>[^<]*</f>)"
)
_PARTS_READ_BY = {
    b"GETPIVOTDATA(": ("pivotTable", "pivotCacheDefinition", "pivotCacheRecords"),
    b"CELL(": ("styles",),
}


def plain_copy(book: Book, translator: Translator, formulas: Mapping[Place, Translation]) -> bytes:
    """Return a workbook for the engine. Its sheets are those of `book.parts`, in that order.

    The plain ones among the translated `formulas` are left out, for the caller to write. In a
    file, the engine would add `@` signs of its own to them.
    """
    rows = {sheet: plain_rows(book.grid(sheet)) for sheet in book.sheets}
    types = {"sharedStrings", "sheetMetadata"}
    for xml in (*rows.values(), *(escaped(each.formula).encode() for each in book.names)):
        types |= _parts_read_by(xml)
    for sheet in {sheet for sheet, _, _ in formulas}:
        rows[sheet] = _with_formulas(rows[sheet], sheet, formulas)
    if _rounds_as_displayed(book):
        types.add("styles")
    return _Copy(book, translator, rows, types).zipped()


def _with_formulas(rows: bytes, sheet: str, formulas: Mapping[Place, Translation]) -> bytes:
    """Return a sheet's rows with these formulas translated or, if they are plain, left out."""

    def rewritten(match: re.Match[str]) -> str:
        cell, letters, digits, attributes = match.groups()
        if (formula := formulas.get((sheet, int(digits), column_number(letters)))) is None:
            return match[0]
        if formula.is_plain:
            return cell
        return f"{cell}<f{attributes}>{escape(escaped(formula.text))}</f>"

    return _FORMULA.sub(rewritten, rows.decode(errors="replace")).encode()


def needs_more_parts(formula: str) -> bool:
    """Return whether a formula reads parts that a copy leaves out unless some formula does."""
    return bool(_parts_read_by(escaped(formula).encode()))


class _Copy:
    """Builds a copy, given each sheet's rows, and the types of the further parts to take along."""

    def __init__(
        self, book: Book, translator: Translator, rows: Mapping[str, bytes], types: set[str]
    ) -> None:
        self._translator = translator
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
        xml = [f'<workbook><workbookPr date1904="{int(book.is_1904)}"/><sheets>']
        for number, sheet in enumerate(book.parts, 1):
            name = quoteattr(escaped_attribute(sheet))
            xml.append(f'<sheet name={name} sheetId="{number}" r:id="sheet{number}"/>')
        xml.append("</sheets><definedNames>")
        for name, formula in EXACT_LOOKUPS.items():
            xml.append(f'<definedName name="{name}">{escape(formula)}</definedName>')
        for each in book.names:
            if each.sheet is None or each.sheet in indexes:
                scope = "" if each.sheet is None else f' localSheetId="{indexes[each.sheet]}"'
                name = quoteattr(escaped(each.name))
                formula = escape(escaped(self._translator.definition(each.formula)))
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
        parts = [each.part for each in self._book.tables_on(sheet)]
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
