"""The defined names that belong to a sheet, and are copied or deleted with it."""

from collections.abc import Collection
from copy import deepcopy
from itertools import count

from functions.documents.workbook.book import Book, DefinedName
from functions.documents.workbook.charts.sources import charts_on
from functions.documents.workbook.formulas.references import Scope, name_of
from functions.documents.workbook.formulas.tokens import Kind, tokenize
from functions.documents.workbook.rewriting.mapping import BROKEN, ReferenceMap
from functions.documents.workbook.strings import escaped, unescaped
from functions.documents.workbook.structure.sheets import tabs
from functions.documents.workbook.structure.xml_lists import remove_from_list

_CHART_SOURCE = "_xlchart."
"""The newer kinds of chart, such as the waterfall, name their cells by hidden names like this."""


def copy_names(book: Book, sheet: str, new: str, mapping: ReferenceMap) -> None:
    """Copy a sheet's local names, and as local ones, the workbook's names that refer to it.

    So, as in Excel, `=Rate*2` on the copy reads the copy's rate.
    """
    local = [each for each in book.names if each.sheet == sheet]
    shared = _names_of_cells(book, mapping, local)
    for each in (*local, *shared):
        book.package.changed(book.package.main)
        each.element.addnext(copy := deepcopy(each.element))
        copy.set("localSheetId", str(list(tabs.entries(book)).index(new)))
    now_local = {each.name.casefold() for each in shared}
    for part in charts_on(book, new):
        for source in book.package.xml(part).iter("{*}f"):
            name = unescaped(source.text or "").removeprefix("[0]!")
            if name.casefold() in now_local:
                book.package.changed(part)
                source.text = escaped(f"{Scope(new)}{name}")
            elif name.startswith(_CHART_SOURCE):
                book.package.changed(part)
                source.text = _copy_chart_source(book, name, mapping)


def remove_chart_sources(book: Book, sheets: Collection[str]) -> None:
    """Remove the hidden names that only the charts on these sheets use."""
    if not (names := [each for each in book.names if each.name.startswith(_CHART_SOURCE)]):
        return
    unused = _chart_sources(book, sheets) - _chart_sources(book, book.parts.keys() - set(sheets))
    for each in (each for each in names if each.name in unused):
        book.package.changed(book.package.main)
        book.names.remove(each)
        remove_from_list(each.element)


def _chart_sources(book: Book, sheets: Collection[str]) -> set[str | None]:
    charts = (book.package.xml(part) for sheet in sheets for part in charts_on(book, sheet))
    return {source.text for chart in charts for source in chart.iter("{*}f")}


def _names_of_cells(
    book: Book, mapping: ReferenceMap, local: list[DefinedName]
) -> list[DefinedName]:
    """Return the workbook's names that a mapping changes, directly or through other names."""
    hidden = {each.name.casefold() for each in local}
    names = {
        each.name.casefold(): each
        for each in book.names
        if each.sheet is None and not each.name.startswith("_xl")
        if each.name.casefold() not in hidden and BROKEN not in each.formula
    }
    uses = {key: _names_in(each.formula) for key, each in names.items()}
    found = {key for key, x in names.items() if mapping.formula(x.formula, None) != x.formula}
    while more := {key for key in names.keys() - found if uses[key] & found}:
        found |= more
    return [each for key, each in names.items() if key in found]


def _names_in(formula: str) -> set[str]:
    tokens = (each for each in tokenize(formula) if each.kind in (Kind.NAME, Kind.FUNCTION))
    return {name_of(each).name.casefold() for each in tokens}


def _copy_chart_source(book: Book, name: str, mapping: ReferenceMap) -> str:
    """Define a hidden name like a chart's, but for the copy's cells, and return it."""
    original = next((each for each in book.names if each.name == name), None)
    if original is None:
        return name
    root = book.package.changed(book.package.main)
    taken = {each.get("name") for each in root.iterfind("{*}definedNames/{*}definedName")}
    candidates = (f"{name.rpartition('.')[0]}.{number}" for number in count())
    original.element.addnext(copy := deepcopy(original.element))
    copy.set("name", new := next(each for each in candidates if each not in taken))
    copy.text = escaped(mapping.formula(original.formula, None))
    return new
