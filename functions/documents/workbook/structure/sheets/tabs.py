"""A workbook's list of sheets, and all that refers to a sheet by its place in that list."""

from collections.abc import Mapping, Sequence

from functions.documents.opc.xml import Element, append_child, is_true, qualified
from functions.documents.workbook.book import Book
from functions.documents.workbook.strings import escaped_attribute, unescaped
from functions.documents.workbook.structure.xml_lists import remove_from_list


def entries(book: Book) -> dict[str, Element]:
    """Return the `sheet` element of every sheet, by its name and in the order of the tabs."""
    found = book.root.iterfind("{*}sheets/{*}sheet")
    return {unescaped(each.get("name", "")): each for each in found}


def visible(book: Book) -> list[str]:
    """Return the sheets that are not hidden."""
    return [name for name, x in entries(book).items() if x.get("state", "visible") == "visible"]


def active(book: Book) -> str:
    """Return the sheet at which the workbook opens."""
    names, view = list(entries(book)), book.root.find("{*}bookViews/{*}workbookView")
    index = "0" if view is None else view.get("activeTab", "0")
    return names[int(index)] if index.isdecimal() and int(index) < len(names) else names[0]


def insert(book: Book, name: str, link: str, index: int) -> Element:
    """List a new sheet, whose part has the relationship `link`, and return its entry."""
    package, old = book.package, entries(book)
    listing = next(package.changed(package.main).iterchildren("{*}sheets"))
    ids = [int(id) for each in old.values() if (id := each.get("sheetId", "")).isdecimal()]
    attributes = {
        "name": escaped_attribute(name),
        "sheetId": str(max(ids, default=0) + 1),
        package.relationship_attribute("id"): link,
    }
    entry = append_child(listing, "sheet", **attributes)
    names = list(old)
    names.insert(index, name)
    arrange(book, names)
    return entry


def arrange(book: Book, names: Sequence[str]) -> None:
    """List just these sheets, in this order. The others' local names are removed."""
    root, old = book.package.changed(book.package.main), entries(book)
    was_active, places = active(book), {name: str(n) for n, name in enumerate(names)}
    _renumber_sheets(book, {str(n): places.get(name) for n, name in enumerate(old)})
    next(root.iterchildren("{*}sheets"))[:] = [old[name] for name in names]
    if was_active not in places:
        activate(book, _nearest_visible(book, list(old), was_active))
    elif active(book) != was_active:  # A workbook with no view opens at its first sheet.
        activate(book, was_active)
    kept_ids = {old[name].get("sheetId") for name in names}
    for view in root.iterfind("{*}customWorkbookViews/{*}customWorkbookView"):
        if view.get("activeSheetId") not in kept_ids:
            view.set("activeSheetId", old[active(book)].get("sheetId", "1"))


def activate(book: Book, sheet: str) -> None:
    """Make the workbook open at a sheet. No other stays selected, or Excel would edit both."""
    book.package.changed(book.package.main)
    index = list(entries(book)).index(sheet)
    for view in _views(book)[:1] or [_new_view(book)]:
        _set_index(view, "activeTab", str(index))
        if view.get("firstSheet", "").isdecimal() and int(view.get("firstSheet", 0)) > index:
            _set_index(view, "firstSheet", str(index))
    for name in entries(book).keys() & book.parts.keys():
        select(book, name, is_selected=name == sheet)


def select_visible(book: Book) -> None:
    """If the active sheet is hidden, make the nearest visible one active."""
    if visible(book) and active(book) not in visible(book):
        activate(book, _nearest_visible(book, list(entries(book)), active(book)))


def select(book: Book, sheet: str, *, is_selected: bool) -> None:
    """Select a sheet's tab, or leave it unselected."""
    package, part = book.package, book.parts[sheet]
    grid = book.grid(sheet) if sheet in book.sheets else None
    view = (grid.frame if grid else package.xml(part)).find("{*}sheetViews/{*}sheetView")
    if view is None or is_true(view.get("tabSelected")) == is_selected:
        return
    _set_index(view, "tabSelected", str(int(is_selected)))
    if grid:
        grid.edit_frame()
        grid.save()
    else:
        package.changed(part)


def _renumber_sheets(book: Book, new_index: Mapping[str, str | None]) -> None:
    """Give local names and views their sheets' new indexes, where None is a removed sheet."""
    for each in book.root.findall("{*}definedNames/{*}definedName[@localSheetId]"):
        if (index := new_index.get(each.get("localSheetId", ""))) is None:
            remove_from_list(each)
        else:
            each.set("localSheetId", index)
    for view in _views(book):
        for attribute in ("activeTab", "firstSheet"):
            _set_index(view, attribute, new_index.get(view.get(attribute, "0")) or "0")
        if int(view.get("firstSheet", 0)) > int(view.get("activeTab", 0)):
            del view.attrib["firstSheet"]


def _nearest_visible(book: Book, order: list[str], sheet: str) -> str:
    """Return the first visible sheet after one, or else the last before it."""
    index, shown = order.index(sheet), visible(book)
    return next(each for each in [*order[index:], *reversed(order[:index])] if each in shown)


def _views(book: Book) -> list[Element]:
    return book.root.findall("{*}bookViews/{*}workbookView")


def _new_view(book: Book) -> Element:
    if (views := book.root.find("{*}bookViews")) is None:
        views = book.root.makeelement(qualified(book.root, "bookViews"))
        next(book.root.iterchildren("{*}sheets")).addprevious(views)
    return append_child(views, "workbookView")


def _set_index(element: Element, attribute: str, value: str) -> None:
    """Set an attribute whose default is 0, unless it has that value already."""
    if element.get(attribute, "0") != value:
        element.set(attribute, value)
