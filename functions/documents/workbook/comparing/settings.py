"""Compares a workbook's own settings, and warns of its protection and of how it calculates."""

from collections.abc import Iterator

from functions.documents.addresses import Address, Only
from functions.documents.compare.changes import Alert
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair
from functions.documents.compare.parts import containers
from functions.documents.compare.parts.pair import PartPair
from functions.documents.workbook.aligning.books import BookAlignment
from functions.documents.workbook.book import Book
from functions.documents.workbook.comparing.markup.defaults import DEFAULTS
from functions.documents.workbook.comparing.markup.spreadsheet import (
    phrase_of,
)
from functions.documents.workbook.strings import unescaped

WHOLE_WORKBOOK = Address.of(Only("workbook"))
_CALCULATION_ALERTS = {
    ("calcMode", "manual"): "Calculation is now manual, so results no longer follow their inputs.",
    ("calcMode", "autoNoTable"): "Data tables are no longer calculated automatically.",
    ("calcMode", "auto"): "Calculation is now automatic.",
    ("iterate", "1"): "Iterative calculation is now on, so circular references go unreported.",
    ("iterate", "0"): "Iterative calculation is now off.",
    ("fullPrecision", "0"): "Calculation now rounds every number to its precision as displayed.",
    ("fullPrecision", "1"): "Calculation no longer rounds numbers to their precision as displayed.",
}


def compare_settings(alignment: BookAlignment, parts: PartPair) -> None:
    """Compare two main parts, whose sheets and names have been compared already."""
    if parts.has_same_bytes and parts.has_same_relationships():
        return
    comparison = parts.comparison
    old, new = comparison.old.root(parts.old), comparison.new.root(parts.new)
    _claim_sheets_and_names(old, alignment.old)
    _claim_sheets_and_names(new, alignment.new)
    comparison.report.alerts += _alerts(old, new)
    Pair(old, new, comparison).compare()
    containers.compare_comments(parts)


def _claim_sheets_and_names(root: Node, book: Book) -> None:
    """Claim the entries that have been compared. A sheet with no part, or listed twice, was not."""
    if listed := root.find("x:sheets"):
        by_name = {unescaped(x.element.get("name", "")): x for x in listed.children}
        for name in by_name.keys() & book.parts.keys():
            listed.claim_child(by_name[name])
    if names := root.find("x:definedNames"):
        names.claim("x:definedName")
        if names.is_empty:
            root.claim_child(names)


def _alerts(old: Node, new: Node) -> Iterator[Alert]:
    """Yield an alert for each change to the workbook's protection or to how it calculates."""
    for name in ("x:workbookProtection", "x:fileSharing"):
        had, has = (each and phrase_of(each.copy()) for each in (old.find(name), new.find(name)))
        if had != has:
            what = "was changed" if had and has else "was turned on" if has else "was removed"
            yield Alert(WHOLE_WORKBOOK, f"The workbook's protection {what}.")
    for (name, value), message in _CALCULATION_ALERTS.items():
        default = DEFAULTS[f"x:calcPr@{name}"]
        before, after = (
            x.value(name) if (x := root.find("x:calcPr")) else default for root in (old, new)
        )
        if before != after == value:
            yield Alert(WHOLE_WORKBOOK, message)
