"""Compares a workbook's own settings, and warns of its protection and of how it calculates."""

from collections.abc import Iterator

from functions.documents.addresses import Address, Only
from functions.documents.compare.changes import Alert
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair
from functions.documents.compare.parts import containers
from functions.documents.compare.parts.pair import PartPair
from functions.documents.opc.relationships import ROOT
from functions.documents.opc.xml import is_true
from functions.documents.workbook.aligning.books import BookAlignment
from functions.documents.workbook.book import Book
from functions.documents.workbook.comparing.markup.defaults import DEFAULTS
from functions.documents.workbook.comparing.markup.spreadsheet import phrase_of
from functions.documents.workbook.reading.cell_styles import number_in
from functions.documents.workbook.strings import unescaped

WHOLE_WORKBOOK = Address.of(Only("workbook"))
_MARKS_OF_A_SAVE = ("fileVersion", "revisionPtr")
_LEAST_TAB_RATIO = 20  # Thousandths of the window's width.
_TABS = {False: "room for the sheet tabs", True: "no room for the sheet tabs"}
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
    was_narrow, is_narrow = map(_leaves_no_room_for_tabs, (alignment.old, alignment.new))
    if was_narrow != is_narrow:
        comparison.add(WHOLE_WORKBOOK, "visibility", _TABS[was_narrow], _TABS[is_narrow])
    was_asking, is_asking = map(asks_for_calculation, (alignment.old, alignment.new))
    if was_asking and not is_asking and not was_saved_again(alignment):
        comparison.add(WHOLE_WORKBOOK, "setting", "recalculated on opening", "not recalculated")
    Pair(old, new, comparison).compare()
    containers.compare_comments(parts)


def asks_for_calculation(book: Book) -> bool:
    """Return whether a workbook has Excel work out every result when it is opened."""
    return any(is_true(each.get("fullCalcOnLoad")) for each in book.root.iterfind("{*}calcPr"))


def was_saved_again(alignment: BookAlignment) -> bool:
    """Return whether a program such as Excel saved the new version, and left its marks on it."""

    def marks(book: Book) -> list[object]:
        found = (each for tag in _MARKS_OF_A_SAVE for each in book.root.iter(f"{{*}}{tag}"))
        properties = book.package.related(ROOT, "core-properties")
        return [*(each.items() for each in found), *map(book.package.read, properties)]

    return marks(alignment.old) != marks(alignment.new)


def _leaves_no_room_for_tabs(book: Book) -> bool:
    windows = book.root.iterfind("{*}bookViews/{*}workbookView")
    return any(number_in(each.get("tabRatio", "600")) < _LEAST_TAB_RATIO for each in windows)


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
