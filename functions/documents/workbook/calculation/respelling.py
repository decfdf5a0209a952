"""Puts other formulas into the XML of the rows that the engine loads."""

import re
from collections.abc import Mapping
from html import escape
from typing import NamedTuple

from functions.documents.workbook.areas import Area, Place, column_number
from functions.documents.workbook.book import Book
from functions.documents.workbook.strings import escaped

_FORMULA = re.compile(
    r"""(<c\b[^>]*?\sr\s*=\s*["']([A-Za-z]{1,3})([0-9]+)["'][^>]*>\s*)"""
    r"<f\b([^>]*?)(?:/>|>([^<]*)</f>)"
)
_SHARED_ID = re.compile(r"""\bsi\s*=\s*["']([^"']*)""")


class Spelling(NamedTuple):
    """What the engine is given for a formula."""

    formula: str
    array: Area | None = None
    """The range that it fills, if it becomes an array formula."""


def respelled(book: Book, sheet: str, xml: bytes, new: Mapping[Place, Spelling | None]) -> bytes:
    """Return a sheet's rows, in plain XML, with these formulas. None takes a formula out."""
    unshared: set[str] = set()

    def rewritten(match: re.Match[str]) -> str:
        cell, letters, digits, attributes, text = match.groups()
        place = sheet, int(digits), column_number(letters)
        shared = _SHARED_ID.search(attributes) if attributes else None
        if place in new:
            spelling = new[place]
        elif shared and not text and shared[1] in unshared:
            spelling = Spelling(book.shared_formula(sheet, shared[1], *place[1:]))
        else:
            return match[0]
        if shared and text:
            unshared.add(shared[1])
        return cell if spelling is None else cell + _element(spelling, "" if shared else attributes)

    return _FORMULA.sub(rewritten, xml.decode(errors="replace")).encode() if new else xml


def _element(spelling: Spelling, attributes: str) -> str:
    if spelling.array:
        attributes = f' t="array" ref="{spelling.array}"'
    return f"<f{attributes}>{escape(escaped(spelling.formula), quote=False)}</f>"
