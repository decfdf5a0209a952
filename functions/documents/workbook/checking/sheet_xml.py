"""Cuts a worksheet's XML into rows, and finds those that differ from another version's.

`Grid` cannot serve here, since it refuses the very sheets whose faults have to be described.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise

from lxml import etree

from functions.documents.opc.xml import Element, parse

_ROOT = re.compile(rb"(?:\xef\xbb\xbf)?(?:<\?xml[^>]*>)?\s*<((?:[\w.-]+:)?)worksheet\s")
_ROWS_AT_ONCE = 2000


class SheetXml:
    """A worksheet's bytes. Making one, or parsing any of it, raises `BadXml` if it is malformed."""

    def __init__(self, content: bytes) -> None:
        if not self._cut(content):
            self._cut(_in_usual_form(content))
        self.affected = self.rows
        """The rows that need checking."""

    @cached_property
    def frame(self) -> Element:
        """The sheet without its rows."""
        return parse(self._head + self._tail)

    def parsed(self, rows: list[bytes]) -> Iterator[Element]:
        """Yield the elements of some of `rows`, and of anything else that is among them."""
        closing = b"</%ssheetData></%sworksheet>" % (self._prefix, self._prefix)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            batch = self._row_start.join([self._head, *rows[start : start + _ROWS_AT_ONCE]])
            yield from parse(batch + closing)[-1].iterchildren("{*}*")

    def row(self, number: int) -> Element | None:
        """Return the row that has this number."""
        row = self._by_number.get(b"%d" % number)
        return None if row is None else next(self.parsed([row]))

    def shared_formula_ids(self, rows: Iterable[bytes]) -> set[str]:
        """Return the ids of the shared formulas whose text is in these rows."""
        pattern = re.compile(rb"""<%sf\s[^>]*?\bsi=["'](\d+)[^>]*(?<!/)>[^<]""" % self._prefix)
        return {id.decode() for row in rows if b" ref=" in row for id in pattern.findall(row)}

    @cached_property
    def _by_number(self) -> dict[bytes, bytes]:
        return {row[: row.find(b'"')]: row for row in self.rows}

    def _cut(self, content: bytes) -> bool:
        """Cut the content at each row. Return whether it had the form in which that is safe."""
        root = _ROOT.match(content)
        self._prefix = prefix = root[1] if root else b""
        self._row_start = b'<%srow r="' % prefix
        self._head, self._tail = content, b""
        self.rows: list[bytes] = []
        """The XML of each row in the order of the file, from its number onwards."""
        if not root or (b"!" in content and b"<!" in content):
            return False
        start = content.find(b"<%srow" % prefix)
        end = content.rfind(b"</%ssheetData>" % prefix)
        if not 0 <= start < end:
            return start < 0
        self._head, *self.rows = content.split(self._row_start)
        if not self.rows or len(self._head) != start or len(content) - end > len(self.rows[-1]):
            self._head, self.rows = content, []
            return False
        self._tail = content[end:]
        self.rows[-1] = self.rows[-1][: -len(self._tail)]
        return content.count(b"<%srow" % prefix, 0, end) == len(self.rows)


def differing_rows(one: SheetXml, other: SheetXml) -> tuple[list[bytes], list[bytes]]:
    """Return the rows of each sheet that the other lacks, or has next to other rows.

    With their neighbours among them, these are enough to show any new fault in the rows' order.
    """
    start = _common_length(one.rows, other.rows)
    end = _common_length(one.rows[start:][::-1], other.rows[start:][::-1])
    # Between the equal starts and ends, and one row further. b"" stands for the edge of the sheet.
    first, second = (
        [b"", *each.rows, b""][start : len(each.rows) - end + 2] for each in (one, other)
    )
    differing = {row for pair in set(pairwise(first)) ^ set(pairwise(second)) for row in pair}
    differing.discard(b"")
    return [x for x in first if x in differing], [x for x in second if x in differing]


def _common_length(one: list[bytes], other: list[bytes]) -> int:
    unequal = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(unequal, min(len(one), len(other)))


def _in_usual_form(content: bytes) -> bytes:
    """Return a sheet as UTF-8 without comments, with each row's number as its first attribute."""
    root = parse(content)
    number = "0"
    for row in root.iterfind("{*}sheetData/{*}row"):
        cell = row.find("{*}c[@r]")
        implied = "" if cell is None else re.sub(r"\D", "", cell.get("r", ""))
        following = str(int(number) + 1) if number.isdecimal() and len(number) < 9 else ""
        number = row.get("r", implied or following)
        attributes = {"r": number, **dict(row.items())}
        row.attrib.clear()
        row.attrib.update(attributes)
    return etree.tostring(root, encoding="UTF-8")
