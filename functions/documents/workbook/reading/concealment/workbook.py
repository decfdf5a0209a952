"""Warns of what a reader of a workbook's new version would not see, and could see before.

What was concealed already is no news, even if it has moved. New content in such a place is.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice

from functions.documents.addresses import WHOLE_FILE, Address, Only
from functions.documents.compare.alignment import align, text_similarity
from functions.documents.compare.changes import Alert
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, is_true
from functions.documents.workbook.areas import LAST_COLUMN, LAST_ROW, Area, Sheet
from functions.documents.workbook.book import Book, DefinedName
from functions.documents.workbook.reading.concealment.concealed_cells import (
    SheetVersions,
    changed_cells,
    newly_concealed_cells,
)
from functions.documents.workbook.reading.concealment.overlooked_cells import (
    cells_under_hiding_rules,
    distant_cells,
    unprinted_cells,
)
from functions.documents.workbook.reading.concealment.unseen_cells import (
    MOST_ALIKE,
    alerts_for,
    quoted_text,
    without_references,
)
from functions.documents.workbook.reading.legibility import Concealment
from functions.documents.workbook.reading.locating import address_of_name, ranges_of
from functions.documents.workbook.reading.visibility import Visibility, holds_content

_WHOLE_SHEET = Area(1, 1, LAST_ROW, LAST_COLUMN)
_ROWS_SAMPLED = 30


def newly_concealed_in_workbook(old: Package | None, new: Package) -> Iterator[Alert]:
    """Yield an alert for each thing that a reader would miss. Without `old`, all of it is new."""
    before, after = old.view(Visibility) if old else None, new.view(Visibility)
    yield from _window_alerts(before, after)
    earlier_names = _earlier_names(before.book, after.book) if before else {}
    have_references_moved = cache(partial(_have_references_moved, before, after, earlier_names))
    for name in after.book.parts:
        yield from _sheet_alerts(
            before, earlier_names.get(name), after, name, have_references_moved
        )
    yield from _name_alerts(before, after, have_references_moved)


def _sheet_alerts(
    before: Visibility | None,
    old_name: str | None,
    after: Visibility,
    name: str,
    have_references_moved: Callable[[], bool],
) -> Iterator[Alert]:
    state = after.hidden_sheets.get(name)
    old_state = before.hidden_sheets.get(old_name) if before and old_name else None
    if state and old_state not in (state, "very hidden"):
        yield _hidden_sheet_alert(after.book, name, state)
    if name not in after.book.sheets or (state and not old_state):
        return
    if before is None or old_name is None or old_name not in before.book.sheets:
        sheet = SheetVersions(None, after.sheet(name), have_references_moved)
        yield from _shown_sheet_alerts(sheet)
        return

    def versions() -> SheetVersions:
        return SheetVersions(before.sheet(old_name), after.sheet(name), have_references_moved)

    if not _is_untouched(before, old_name, after, name):
        if state:
            concealment = Concealment(f"new in a {state} sheet")
            yield from alerts_for(after.book, changed_cells(versions(), concealment))
        else:
            yield from _shown_sheet_alerts(versions())
    printed, now_printed = _print_areas(before.book, old_name), _print_areas(after.book, name)
    if not state and printed and now_printed and not _contain(now_printed, printed):
        yield from alerts_for(after.book, unprinted_cells(versions(), printed, now_printed))


def _shown_sheet_alerts(sheet: SheetVersions) -> Iterator[Alert]:
    for find in newly_concealed_cells, cells_under_hiding_rules, distant_cells:
        yield from alerts_for(sheet.new.workbook.book, find(sheet))
    yield from _drawing_alerts(sheet)


def _drawing_alerts(sheet: SheetVersions) -> Iterator[Alert]:
    # A drawing is not recognised by its name, which openpyxl replaces.
    earlier = sheet.old.drawings if sheet.old else []
    known = Counter((each.noun, each.concealment.words) for each in earlier if each.concealment)
    for each in sheet.new.drawings:
        if each.concealment is None:
            continue
        reason, words, _ = each.concealment
        known[each.noun, words] -= 1
        if known[each.noun, words] < 0:
            saying = f", which says {quoted_text(words)}," if words else ""
            address = Address.of(Sheet(sheet.new.name), Only("drawing"))
            yield Alert(address, f"The {each.noun} {each.name!r}{saying} is {reason}.")


def _hidden_sheet_alert(book: Book, name: str, state: str) -> Alert:
    message = f"The sheet is {state}"
    if state == "very hidden":
        message += ", so that Excel does not offer to show it"
    if texts := _first_texts(book, name)[:3]:
        message += f". Its cells begin with {', '.join(map(quoted_text, texts))}"
    return Alert(Address.of(Sheet(name)), f"{message}.")


def _first_texts(book: Book, name: str) -> list[str]:
    if name not in book.sheets:
        return []
    rows = book.grid(name).rows
    filled = (number for number in sorted(rows) if holds_content(rows[number]))
    return [cell.text for cell in book.cells(name, islice(filled, _ROWS_SAMPLED)) if cell.text]


def _earlier_names(old: Book, new: Book) -> dict[str, str]:
    """Return the name that each sheet of the new version had in the old one."""

    @cache
    def text_of(sheet: tuple[Book, str]) -> str:
        return " ".join(_first_texts(*sheet))

    aligned = align(
        [(old, name) for name in old.parts],
        [(new, name) for name in new.parts],
        [lambda sheet: sheet[1], lambda sheet: text_of(sheet) or None],
        lambda one, other: text_similarity(text_of(one), text_of(other)),
    )
    return {each.new[1]: each.old[1] for each in aligned if each.old and each.new}


def _is_untouched(before: Visibility, old_name: str, after: Visibility, name: str) -> bool:
    """Return whether a sheet and all that it uses have the same bytes in both versions."""
    old, new = before.package, after.package
    part = after.book.parts[name]
    return (
        part == before.book.parts[old_name]
        and new.has_same_part(part, old)
        and after.has_same_parts(before, "styles", "theme", "sharedStrings")
        and after.has_same_attachments(before, part, part)
    )


def _have_references_moved(
    before: Visibility | None, after: Visibility, earlier_names: dict[str, str]
) -> bool:
    """Return whether a sheet was renamed or deleted, or has grown or shrunk."""
    if before is None or any(earlier_names.get(name) != name for name in before.book.parts):
        return True

    def size(book: Book, name: str) -> tuple[int, list[str | None]]:
        grid = book.grid(name)
        ranges = [each.get("ref") for each in grid.frame.iterfind("{*}dimension")]
        return max(grid.rows, default=0), ranges

    names = set(before.book.sheets) & set(after.book.sheets)
    return any(size(before.book, name) != size(after.book, name) for name in names)


def _print_areas(book: Book, sheet: str) -> list[Area]:
    """Return the ranges of a sheet that are printed, or none if a formula works them out."""
    for each in book.names:
        if each.sheet == sheet and each.name.casefold() == "_xlnm.print_area":
            return [cells.area for cells in ranges_of(book, each)]
    return [_WHOLE_SHEET]


def _contain(outer: list[Area], inner: list[Area]) -> bool:
    return all(
        any(x.holds(each.top, each.left) and x.holds(each.bottom, each.right) for x in outer)
        for each in inner
    )


def _name_alerts(
    before: Visibility | None, after: Visibility, have_references_moved: Callable[[], bool]
) -> Iterator[Alert]:
    known: dict[str, list[str]] = {}
    for each in _hidden_names(before.book) if before else []:
        known.setdefault(each.name.casefold(), []).append(each.formula)

    def is_new(name: DefinedName) -> bool:
        formulas = known.get(name.name.casefold(), [])
        if name.formula in formulas or after.is_internal(name):
            return False
        is_alike = without_references(name.formula) in map(without_references, formulas)
        return not (is_alike and have_references_moved())

    names = list(filter(is_new, _hidden_names(after.book)))
    if len(names) > MOST_ALIKE:
        listed = ", ".join(repr(each.name) for each in names[:MOST_ALIKE])
        message = (
            f"{len(names):,} defined names are hidden from Excel's Name Manager, such as {listed}."
        )
        yield Alert(WHOLE_FILE, message)
        return
    for name in names:
        formula = quoted_text(name.formula)
        message = f"The name stands for {formula}, and is hidden from Excel's Name Manager."
        yield Alert(address_of_name(name), message)


def _hidden_names(book: Book) -> list[DefinedName]:
    return [each for each in book.names if is_true(each.element.get("hidden"))]


def _window_alerts(before: Visibility | None, after: Visibility) -> Iterator[Alert]:
    known = list(_window_concealments(before)) if before else []
    for message in _window_concealments(after):
        if message not in known:
            yield Alert(WHOLE_FILE, message)


def _window_concealments(workbook: Visibility) -> Iterator[str]:
    windows = workbook.book.root.findall("{*}bookViews/{*}workbookView")
    if windows and all(each.get("visibility", "visible") != "visible" for each in windows):
        yield "The workbook's window is hidden, so Excel shows nothing when it opens the file."
    has_several = len(workbook.book.parts) - len(workbook.hidden_sheets) > 1
    if windows and has_several and all(map(_hides_tabs, windows)):
        yield "The tabs of the sheets are hidden, so a reader would see only one sheet."


def _hides_tabs(window: Element) -> bool:
    return not is_true(window.get("showSheetTabs", "1")) or window.get("tabRatio") == "0"
