"""Tells from their bytes which rows are certainly unchanged, so that they need not be parsed."""

import re
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import NamedTuple

from lxml import etree

from functions.documents.workbook.aligning.contents import Entry, SheetContent
from functions.documents.workbook.aligning.rewritten_rows import ChangedResult, rewritten_rows
from functions.documents.workbook.book import Book

# An index that is spelled in any unusual way is found as b"", which is never a safe one.
_STRING_INDEX = re.compile(rb"""t\s*=\s*["'](?:s["'][^>]*>(?:<v>([0-9]+)</v>)?|&)""")
_SHARED_FORMULA = re.compile(rb"<[^<]*<[^<>]*shared[^<>]*>[^<]+")
_STYLE_INDEX = re.compile(rb"""\ss\s*=\s*["']([^"']*)""")


class ResultPair(NamedTuple):
    """A formula's result in both versions. The entries have only a value and a style."""

    row: int
    column: int
    old: Entry
    new: Entry


class SiftedRows(NamedTuple):
    """The rows that are not certainly the same."""

    to_read: set[int]
    results: list[ResultPair]
    """The results that differ in rows with no other change."""


class RowFilter:
    """Knows which indexes of strings and styles mean the same in two workbooks."""

    def __init__(
        self,
        old: Book,
        new: Book,
        old_format_of: Callable[[int], Hashable],
        new_format_of: Callable[[int], Hashable],
    ) -> None:
        self._old, self._new = old, new
        self._format_of = old_format_of, new_format_of

    def sift(self, old: SheetContent, new: SheetContent) -> SiftedRows:
        """Return what is known of two versions of a sheet without parsing their rows."""
        checks = [(_STRING_INDEX, self._safe_strings), (_STYLE_INDEX, self._safe_styles)]
        parts = self._old.parts[old.name], self._new.parts[new.name]
        is_same = self._old.package.has_same_part(parts[0], self._new.package, parts[1])
        if is_same and all(safe is None for _, safe in checks):
            return SiftedRows(set(), [])
        had, has = old.xml_rows, new.xml_rows
        if self._safe_styles is not None and b"0" not in self._safe_styles:
            return SiftedRows({*had, *has}, [])
        changed, raw = rewritten_rows(self._new.package, old.grid, new.grid)
        results, unusual = _result_pairs(old, new, raw)
        rows = set(changed).difference([each.row for each in results]) | unusual
        for pattern, safe in checks:
            if safe is not None:
                others = ((n, xml) for n, xml in has.items() if n not in rows)
                rows |= {n for n, xml in others if not safe.issuperset(pattern.findall(xml))}
        if _shared_formulas_in(had, rows) != _shared_formulas_in(has, rows):
            rows |= new.rows_matching(b"shared")
        return SiftedRows(rows, results)

    @cached_property
    def _safe_strings(self) -> set[bytes] | None:
        """The indexes of the strings that kept their place, or None if all did."""
        if have_same_parts(self._old, self._new, "sharedStrings"):
            return None
        old, new = self._old.strings, self._new.strings
        pairs = zip(old, new, strict=False)
        return _safe([etree.tostring(a) == etree.tostring(b) for a, b in pairs], len(old))

    @cached_property
    def _safe_styles(self) -> set[bytes] | None:
        """The indexes of the styles that kept their place, or None if all did."""
        if have_same_parts(self._old, self._new, "styles"):
            return None
        old, new = self._format_of
        count = max(len(self._old.number_formats), 1)
        return _safe([old(index) == new(index) for index in range(count)], count)


def have_same_parts(old: Book, new: Book, type: str) -> bool:
    """Return whether two workbooks' parts of a type, such as "styles", have the same bytes."""
    had, has = (each.package.related(each.package.main, type) for each in (old, new))
    pairs = zip(had, has, strict=False)
    return len(had) == len(has) and all(
        old.package.has_same_part(a, new.package, b) for a, b in pairs
    )


def _result_pairs(
    old: SheetContent, new: SheetContent, results: list[ChangedResult]
) -> tuple[list[ResultPair], set[int]]:
    """Return the results that can be read from their bytes, and the rows of the others."""
    pairs, unusual = [], set()
    for row, column, style, had, has in results:
        try:
            pairs.append(ResultPair(row, column, old.result(*had, style), new.result(*has, style)))
        except ValueError:
            unusual.add(row)
    return pairs, unusual


def _shared_formulas_in(rows: dict[int, bytes], numbers: set[int]) -> set[tuple[int, bytes]]:
    """Return the XML of each cell that spells out a formula for others to share, with its row."""
    found = ((n, rows[n]) for n in numbers if b"shared" in rows.get(n, b""))
    return {(n, each) for n, xml in found for each in _SHARED_FORMULA.findall(xml)}


def _safe(are_same: list[bool], count: int) -> set[bytes] | None:
    safe = {b"%d" % index for index, is_same in enumerate(are_same) if is_same}
    return None if len(safe) == count else safe
