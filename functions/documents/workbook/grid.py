"""A sheet's XML, cut into rows as bytes. Only the rows that are asked for are parsed."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from lxml import etree

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, qualified
from functions.documents.workbook.areas import cell_name, column_number

_ATTRIBUTES = rb"""(?:\s+[^\s=>/]+\s*=\s*(?:"[^"]*"|'[^']*'))*\s*"""
_ROOT = re.compile(rb"<((?:[\w.-]+:)?)worksheet" + _ATTRIBUTES + rb">")
_ROWS_AT_ONCE = 2000


class Grid:
    def __init__(self, package: Package, part: str) -> None:
        self._package, self._part = package, part
        xml = package.read(part)
        if b"<!" in xml or not _ROOT.search(xml, 0, 20_000):  # Comments, CDATA or UTF-16.
            xml = etree.tostring(package.parsed(xml, part), encoding="UTF-8")
        root = _ROOT.search(xml)
        data = root and re.search(rb"<" + root[1] + rb"sheetData\s*(/?)>", xml)
        if not root or not data:
            raise package.damaged(f"its part {part} is no worksheet")
        self._opening, self._prefix = root[0], root[1]
        closing = b"</%ssheetData>" % self._prefix
        end = data.end() if data[1] else xml.rfind(closing)
        self._outside = xml[: data.start()], xml[end + (0 if data[1] else len(closing)) :]
        self.rows = self._split(xml, data.end(), end)
        self._edited: dict[int, Element] = {}

    @cached_property
    def frame(self) -> Element:
        """The sheet without its rows."""
        head, tail = self._outside
        return self._package.parsed(b"%s<%ssheetData/>%s" % (head, self._prefix, tail), self._part)

    def rows_with(self, tag: bytes) -> list[int]:
        start = re.compile(b"<" + self._prefix + tag + rb"[\s/>]").search
        return [number for number, row in self.rows.items() if start(row)]

    def cells(self, numbers: Iterable[int]) -> Iterator[tuple[int, int, Element]]:
        """The row, column and element of each, as last saved."""
        wanted = [number for number in numbers if number in self.rows]
        for start in range(0, len(wanted), _ROWS_AT_ONCE):
            batch = wanted[start : start + _ROWS_AT_ONCE]
            rows = self._parsed(b"".join(self.rows[number] for number in batch)).iterfind("{*}row")
            for number, row in zip(batch, rows, strict=True):
                yield from ((number, column, cell) for column, cell in _cells_in(row))

    def edit(self, number: int, column: int) -> Element:
        """The cell, made if need be, which is saved as the caller leaves it."""
        if number not in self._edited:
            self._edited[number] = row = self._parsed(
                self.rows.get(number, b"<%srow/>" % self._prefix)
            )[0]
            row.set("r", str(number))
            row.attrib.pop("spans", None)
            for position, cell in list(_cells_in(row)):
                cell.set("r", cell_name(number, position))
        row, place = self._edited[number], 0
        for position, cell in _cells_in(row):
            if position == column:
                return cell
            place += position < column
        row.insert(place, cell := row.makeelement(qualified(row, "c"), r=cell_name(number, column)))
        if style := self._default_style(row, column):
            cell.set("s", style)
        return cell

    def commit(self) -> None:
        """Make the edits visible to `cells`."""
        for number, row in self._edited.items():
            wrapped = etree.tostring(row.getparent(), encoding="UTF-8")
            self.rows[number] = wrapped[_ROOT.search(wrapped).end() : wrapped.rindex(b"</")]  # type: ignore[union-attr]
        self._edited.clear()

    def save(self) -> None:
        self.commit()
        frame = etree.tostring(self.frame, xml_declaration=True, encoding="UTF-8", standalone=True)
        head, _, tail = frame.partition(b"<%ssheetData/>" % self._prefix)
        rows = (self.rows[number] for number in sorted(self.rows))
        tags = b"<%ssheetData>" % self._prefix, b"</%ssheetData>" % self._prefix
        self._package.write(self._part, b"".join([head, tags[0], *rows, tags[1], tail]))

    def _split(self, xml: bytes, start: int, end: int) -> dict[int, bytes]:
        opening = re.compile(b"<" + self._prefix + rb"""row(?:[^>]*?\sr\s*=\s*["'](\d+)|[\s/>])""")
        found = [(match.start(), match[1]) for match in opening.finditer(xml, start, end)]
        rows, number = {}, 0
        for (at, given), (until, _) in zip(found, [*found[1:], (end, b"")], strict=False):
            number = int(given) if given else number + 1
            if number in rows:
                raise self._package.damaged(f"its part {self._part} has row {number} twice")
            rows[number] = xml[at:until]
        return rows

    def _parsed(self, rows: bytes) -> Element:
        wrapped = b"%s%s</%sworksheet>" % (self._opening, rows, self._prefix)
        return self._package.parsed(wrapped, self._part)

    def _default_style(self, row: Element, column: int) -> str | None:
        if row.get("customFormat") in ("1", "true"):
            return row.get("s")  # type: ignore[no-any-return]
        columns = self.frame.iterfind("{*}cols/{*}col")
        own = (each for each in columns if int(each.get("min")) <= column <= int(each.get("max")))
        return next((each.get("style") for each in own), None)


def _cells_in(row: Element) -> Iterator[tuple[int, Element]]:
    column = 0
    for cell in row.iterchildren("{*}c"):
        letters = cell.get("r", "").rstrip("0123456789")
        column = column_number(letters) if letters else column + 1
        yield column, cell
