"""A sheet's XML, cut into rows as bytes. Only the rows that are asked for are parsed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from html import unescape
from typing import NamedTuple

from lxml import etree

from functions.documents.errors import UnreadableFile
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, is_true, parent_of, qualified, serialise
from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW, Area, cell_name, column_number
from functions.documents.workbook.strings import unescaped
from ontology.errors import brief

_ATTRIBUTES = rb"""(?:\s+[^\s=>/]+\s*=\s*(?:"[^"]*"|'[^']*'))*\s*"""
_ROOT = re.compile(rb"<((?:[\w.-]+:)?)worksheet" + _ATTRIBUTES + rb">")
_OTHER_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["'](?!(?i:utf-8))""")
_FIRST_CELLS_ROW = re.compile(rb"""[^>]*>\s*<[^>]*?\sr\s*=\s*["'][A-Za-z]+([0-9]+)["']""")
_EQUALS_SIGN = re.compile(rb"(<(?:[\w.-]+:)?f" + _ATTRIBUTES + rb">)=(?![=<])")
_USUAL_ROW = re.compile(rb'<row r="([1-9][0-9]{0,6})"')
_DIMENSION = re.compile(rb"""(dimension\s+ref\s*=\s*["'])[^"']*""")
_USUAL_FORMULA = re.compile(r'<c r="([A-W]?[A-Z]{1,2})[0-9]+"([^>]*)><f( [^>]*?)?(?:/>|>([^<]*))')
_ATTRIBUTE = re.compile(r"""([\w:]+)\s*=\s*["']([^"']*)""")
_ROWS_AT_ONCE = 2000


class FormulaElement(NamedTuple):
    """What the `f` element of a cell holds."""

    row: int
    column: int
    attributes: Mapping[str, str]
    text: str
    has_metadata: bool
    """Whether its cell has a `cm`, as that of a dynamic array has."""

    @property
    def position(self) -> tuple[int, int]:
        return self.row, self.column


class Grid:
    """The rows of one worksheet, and the frame around them.

    To change it, alter what `edit`, `edit_row` and `edit_frame` return, and then call `save`.
    """

    def __init__(self, package: Package, part: str) -> None:
        self._package, self.part = package, part
        xml = package.read(part)
        # Patterns would misread comments, CDATA and other encodings, so lxml removes them first.
        is_unusual = b"<!" in xml or _OTHER_ENCODING.match(xml) or not _ROOT.search(xml, 0, 20_000)
        self.may_have_comments = bool(is_unusual) or xml.find(b"<?", 8) >= 0
        """Whether the part may hold XML comments or processing instructions."""
        if is_unusual:
            xml = etree.tostring(package.parsed(xml, part), encoding="UTF-8")
        if b">=" in xml:  # Some programs store a formula with its equals sign, which Excel accepts.
            xml = _EQUALS_SIGN.sub(rb"\1", xml)
        root = _ROOT.search(xml)
        data = root and re.search(rb"<" + root[1] + rb"sheetData\s*(/?)>", xml)
        if not root or not data:
            raise self.damaged("is no worksheet")
        self._opening = root[0]
        self.prefix: bytes = root[1]
        """What the names of its elements start with in `rows`, such as `x:`. Usually nothing."""
        end = data.end() if data[1] else xml.rfind(b"</%ssheetData" % self.prefix)
        if end < data.end():
            raise self.damaged("is cut short")
        rest = end if data[1] else xml.find(b">", end) + 1
        self._outside = xml[: data.start()], xml[rest:]
        first = xml.find(b"<%srow" % self.prefix, data.end(), end)
        self.before_rows = xml[data.end() : end if first < 0 else first].strip()
        """What precedes the first row in `sheetData`, which should be nothing."""
        self.rows = _split_usual(xml, data.end(), end) or self._split(xml, data.end(), end)
        """The XML of each row by its number, as last committed, and not always in order."""
        self._open: dict[int, _OpenRow] = {}
        self._latest: tuple[bytes, Element] | None = None
        """The row that was committed last, and its tree, which appending reads next."""
        self._new_cells: Area | None = None
        self._is_frame_edited = False

    @cached_property
    def frame(self) -> Element:
        """The sheet without its rows."""
        head, tail = self._outside
        return self._package.parsed(b"%s<%ssheetData/>%s" % (head, self.prefix, tail), self.part)

    @property
    def merged(self) -> list[Area]:
        """The merged ranges."""
        ranges = self.frame.iterfind("{*}mergeCells/{*}mergeCell")
        return [self.area(each.get("ref")) for each in ranges]

    @property
    def is_protected(self) -> bool:
        """Whether the sheet's locked cells are protected against editing."""
        return any(is_true(each.get("sheet")) for each in self.frame.iterfind("{*}sheetProtection"))

    @property
    def hidden_rows(self) -> set[int]:
        """The rows that are hidden, by hand or by a filter."""
        possible = [number for number, xml in self.rows.items() if b"hidden" in xml]
        return {number for number, row in self.row_elements(possible) if is_true(row.get("hidden"))}

    def area(self, name: str | None) -> Area:
        """Return a range that this sheet's XML names. Raise `UnreadableFile` if it is malformed."""
        try:
            return Area.named(name or "")
        except ValueError:
            raise self.damaged(f"names the range {brief(name)}, which cannot exist") from None

    def damaged(self, how: str) -> UnreadableFile:
        """Return the error for a fault in this sheet. `how` completes "Its part ..."."""
        return self._package.damaged(f"its part {self.part} {how}")

    def row_elements(self, numbers: Iterable[int]) -> Iterator[tuple[int, Element]]:
        """Yield the number and the parsed XML of those of these rows that exist."""
        wanted = [number for number in numbers if number in self.rows]
        for start in range(0, len(wanted), _ROWS_AT_ONCE):
            batch = wanted[start : start + _ROWS_AT_ONCE]
            xml = b"".join([self.rows[number] for number in batch])
            parsed = (
                self._latest[1] if self._latest and self._latest[0] == xml else self._parsed(xml)
            )
            rows = list(parsed.iterchildren("{*}row"))
            if len(rows) != len(batch):
                raise self.damaged("has a row inside another")
            yield from zip(batch, rows, strict=True)

    def cells(self, numbers: Iterable[int]) -> Iterator[tuple[int, int, Element]]:
        """Yield the row, column and element of each cell in these rows, even an empty one."""
        for number, row in self.row_elements(numbers):
            for column, cell in self.cells_in(number, row):
                yield number, column, cell

    def cells_in(self, number: int, row: Element) -> Iterator[tuple[int, Element]]:
        """Yield the column and element of each cell in a parsed row."""
        column, digits = 0, str(number)
        for cell in row.iterchildren("{*}c"):
            name = cell.get("r")
            try:
                column = column + 1 if name is None else _column_in(name, digits)
            except ValueError:
                raise self.damaged(f"has a cell named {brief(name)} in row {number}") from None
            if column > LAST_COLUMN:
                raise self.damaged(f"has over {LAST_COLUMN:,} cells in row {number}")
            yield column, cell

    def formulas(self, numbers: Iterable[int] | None = None) -> Iterator[FormulaElement]:
        """Yield each formula in these rows, or else in all, as it is stored, in reading order.

        A pattern reads the rows that are spelled as usual, several times faster than parsing them.
        """
        opening, rows = b"<%sf" % self.prefix, self.rows
        wanted = rows if numbers is None else numbers
        for number in sorted([each for each in wanted if opening in rows.get(each, b"")]):
            found = _USUAL_FORMULA.findall(rows[number].decode(errors="replace"))
            if len(found) != rows[number].count(opening):
                yield from self._parsed_formulas(number)
                continue
            for letters, of_cell, spelled, text in found:
                if "&" in text or "_x" in text or "\r" in text:
                    text = unescaped(unescape(re.sub("\r\n?", "\n", text)))
                column, attributes = column_number(letters), _attributes(spelled)
                yield FormulaElement(number, column, attributes, text, "cm" in of_cell)

    def find(self, number: int, column: int) -> Element | None:
        """Return a cell as the edits have left it so far, for reading."""
        is_known = number in self._open or number in self.rows
        return self._opened(number).cells.get(column) if is_known else None

    def edit_frame(self) -> Element:
        """Return `frame`, which the next `save` stores as the caller leaves it."""
        self._is_frame_edited = True
        return self.frame

    def edit_row(self, number: int) -> Element:
        """Return a row, made if need be. Add cells to it only through `edit`."""
        row = self._opened(number)
        row.is_edited = True
        return row.element

    def edit(self, number: int, column: int) -> Element:
        """Return a cell. A new one has the style that Excel shows for that empty place."""
        row = self._opened(number)
        row.is_edited = True
        if (cell := row.cells.get(column)) is None:
            cell = row.add(column, cell_name(number, column))
            area = self._new_cells or Area.of_cell(number, column)
            self._new_cells = area if area.holds(number, column) else area.joined(number, column)
            if style := self._default_style(row.element, column):
                cell.set("s", style)
        return cell

    def replace_row(self, number: int, xml: bytes) -> None:
        """Give a row other XML. Any edit to it that is not committed is dropped."""
        self.rows[number] = xml
        self._open.pop(number, None)

    def replace_rows(self, rows: dict[int, bytes]) -> None:
        """Give the sheet other rows altogether. Any edit that is not committed is dropped."""
        self.rows = rows
        self._open.clear()

    def commit(self) -> None:
        """Make the edits visible to `rows` and `cells`."""
        for number, row in self._open.items():
            if row.is_edited:
                wrapped = etree.tostring(parent_of(row.element), encoding="UTF-8")
                # lxml writes a > in an attribute as &gt;, so the first one ends the wrapper's tag.
                self.rows[number] = wrapped[wrapped.index(b">") + 1 : wrapped.rindex(b"</")]
                self._latest = self.rows[number], parent_of(row.element)
        self._open.clear()

    def save(self) -> None:
        """Write the sheet to the package. Its rows are joined only when its bytes are needed."""
        self.commit()
        self._widen_dimension()
        if self._is_frame_edited:
            head, _, tail = serialise(self.frame).partition(b"<%ssheetData/>" % self.prefix)
            self._outside, self._is_frame_edited = (head, tail), False
        # The copy keeps later edits out of the file that this one returns.
        self._package.write(
            self.part, partial(_joined, *self._outside, self.prefix, self.rows.copy())
        )

    def _parsed_formulas(self, number: int) -> Iterator[FormulaElement]:
        for _, column, cell in self.cells([number]):
            for each in cell.iterchildren("{*}f"):
                attributes = {name: x for name, x in each.items() if not name.startswith("{")}
                text = unescaped(each.text or "")
                yield FormulaElement(number, column, attributes, text, "cm" in cell.attrib)

    def _widen_dimension(self) -> None:
        """Take the new cells into the range that the sheet says it uses, which readers trust."""
        new, self._new_cells = self._new_cells, None
        if new is None or (dimension := self.frame.find("{*}dimension")) is None:
            return
        with suppress(ValueError):  # Excel ignores one that is malformed.
            old = Area.named(dimension.get("ref", ""))
            if (area := old.joined(new.top, new.left).joined(new.bottom, new.right)) != old:
                dimension.set("ref", name := str(area))
                # Patching the bytes too saves serialising the frame for each appended row.
                head, tail = self._outside
                self._outside = _DIMENSION.sub(lambda x: x[1] + name.encode(), head, 1), tail

    def _split(self, xml: bytes, start: int, end: int) -> dict[int, bytes]:
        opening = b"<" + re.escape(self.prefix) + rb"row(?=[\s/>])"
        pattern = re.compile(opening + rb"""(?:(?: r=|[^>]*?\sr\s*=\s*)["']([^"']*))?""")
        found = [(match.start(), match[1]) for match in pattern.finditer(xml, start, end)]
        rows: dict[int, bytes] = {}
        number = 0
        for (at, given), (until, _) in zip(found, [*found[1:], (end, b"")], strict=False):
            row = xml[at:until]
            if given is None and (first := _FIRST_CELLS_ROW.match(row)):
                given = first[1]
            if given is None:
                number += 1
            else:
                number = int(given) if len(given) < 10 and given.strip().isdigit() else 0
            if not 1 <= number <= LAST_ROW:
                name = given.decode(errors="replace") if given else number
                raise self.damaged(f"has a row numbered {brief(name)}")
            if number in rows:
                raise self.damaged(f"has row {number} twice")
            rows[number] = row
        return rows

    def _parsed(self, rows: bytes) -> Element:
        wrapped = b"%s%s</%sworksheet>" % (self._opening, rows, self.prefix)
        return self._package.parsed(wrapped, self.part)

    def _opened(self, number: int) -> "_OpenRow":
        if number not in self._open:
            element = self._parsed(self.rows.get(number, b"<%srow/>" % self.prefix))[0]
            element.set("r", str(number))
            element.attrib.pop("spans", None)
            cells = dict(self.cells_in(number, element))
            for column, cell in cells.items():
                if cell.get("r") is None:
                    cell.set("r", cell_name(number, column))
            self._open[number] = _OpenRow(element, cells)
        return self._open[number]

    def _default_style(self, row: Element, column: int) -> str | None:
        if is_true(row.get("customFormat")):
            return row.get("s")
        return self._column_styles.get(column)

    @cached_property
    def _column_styles(self) -> dict[int, str]:
        styles: dict[int, str] = {}
        for each in self.frame.iterfind("{*}cols/{*}col[@style]"):
            try:
                columns = range(int(each.get("min", "")), int(each.get("max", "")) + 1)
            except ValueError:
                raise self.damaged("has a column whose number is malformed") from None
            styles |= dict.fromkeys(columns[:LAST_COLUMN], each.get("style", "0"))
        return styles


def columns_of(element: Element) -> range:
    """Return the columns that a `col` element is for, which are none if it is malformed."""
    try:
        first, last = int(element.get("min", "")), int(element.get("max", ""))
    except ValueError:
        return range(0)
    return range(max(first, 1), min(last, LAST_COLUMN) + 1)


class _OpenRow:
    """A parsed row, with its cells by column."""

    def __init__(self, element: Element, cells: dict[int, Element]) -> None:
        self.element, self.cells = element, cells
        self.is_edited = False
        self._last = max(cells, default=0)

    def add(self, column: int, name: str) -> Element:
        """Make an empty cell in its place among the others."""
        cell = self.element.makeelement(qualified(self.element, "c"), r=name)
        before = min(column - 1, self._last)
        while before and before not in self.cells:
            before -= 1
        if before:
            self.cells[before].addnext(cell)
        else:
            self.element.insert(0, cell)
        self.cells[column], self._last = cell, max(column, self._last)
        return cell


def _split_usual(xml: bytes, start: int, end: int) -> dict[int, bytes] | None:
    """Split rows quickly if all start as Excel's do, with valid numbers. Otherwise return None."""
    numbers = list(map(int, _USUAL_ROW.findall(xml, start, end)))
    # XML cannot hold a null byte. In a file that does, the counts will differ.
    pieces = xml[start:end].replace(b"<row", b"\0<row").split(b"\0")[1:]
    rows = dict(zip(numbers, pieces, strict=False))
    is_usual = len(rows) == len(pieces) and max(numbers, default=0) <= LAST_ROW
    return rows if is_usual else None


@lru_cache(maxsize=1024)
def _attributes(spelled: str) -> Mapping[str, str]:
    return dict(_ATTRIBUTE.findall(spelled))


def _column_in(name: str, digits: str) -> int:
    """Return the column of a cell's name. Raise `ValueError` unless it is in the row `digits`."""
    if not name.endswith(digits):
        raise ValueError(name)
    return column_number(name[: -len(digits)])


def _joined(head: bytes, tail: bytes, prefix: bytes, rows: dict[int, bytes]) -> bytes:
    ordered = [rows[number] for number in sorted(rows)]
    return b"".join([head, b"<%ssheetData>" % prefix, *ordered, b"</%ssheetData>" % prefix, tail])
