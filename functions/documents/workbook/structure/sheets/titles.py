"""The list of sheets and named ranges that a workbook keeps among its properties."""

from collections.abc import Callable, Mapping
from itertools import islice

from functions.documents.opc.package import Package
from functions.documents.opc.relationships import ROOT
from functions.documents.opc.xml import Element, append_child
from functions.documents.workbook.areas import unquoted
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.references import Scope
from functions.documents.workbook.strings import escaped, unescaped

Groups = list[tuple[str, list[str]]]
"""Each heading, which is in the author's language, with the titles below it."""


def update_titles(book: Book, origins: Mapping[str, str], old: list[str]) -> None:
    """List the present sheets. `origins` gives, for each in order, the old sheet that it is like.

    A sheet goes under the heading that its origin was under, such as "Worksheets" or "Charts".
    """
    owners = {each.sheet for each in book.names}
    with_names = {name: origin for name, origin in origins.items() if name in owners}

    def updated(titles: list[str]) -> list[str]:
        if set(titles) <= set(old):
            return [name for name, origin in origins.items() if origin in titles]
        return [new for title in titles for new in _range_titles(title, with_names)]

    for part in book.package.related(ROOT, "extended-properties", "extendedProperties"):
        _rewrite(book.package, part, updated)


def _range_titles(title: str, origins: Mapping[str, str]) -> list[str]:
    """Return what becomes of a title such as `Data!Print_Area`."""
    sheet, _, name = title.rpartition("!")
    if not sheet:
        return [title]
    return [f"{Scope(new)}{name}" for new, origin in origins.items() if origin == unquoted(sheet)]


def _rewrite(package: Package, part: str, updated: Callable[[list[str]], list[str]]) -> None:
    root = package.xml(part)
    headings = root.find("{*}HeadingPairs/{*}vector")
    titles = root.find("{*}TitlesOfParts/{*}vector")
    if headings is None or titles is None:
        return
    old = _groups(headings, titles)
    if (new := [(name, kept) for name, group in old if (kept := updated(group))]) in (old, []):
        return
    package.changed(part)
    del headings[:], titles[:]
    for name, group in new:
        append_child(append_child(headings, "variant"), "lpstr").text = name
        append_child(append_child(headings, "variant"), "i4").text = str(len(group))
        for title in group:
            append_child(titles, "lpstr").text = escaped(title)
    for vector in (headings, titles):
        vector.set("size", str(len(vector)))


def _groups(headings: Element, titles: Element) -> Groups:
    values = [each.text or "" for each in headings.iterfind("{*}variant/*")]
    remaining = (unescaped(each.text or "") for each in titles)
    return [
        (name, list(islice(remaining, int(count))))
        for name, count in zip(values[::2], values[1::2], strict=False)
        if count.isdecimal()
    ]
