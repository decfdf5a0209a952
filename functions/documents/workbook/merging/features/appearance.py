"""Carries the changes to a workbook's theme, its table styles and its palette."""

from functions.documents.opc.xml import Element
from functions.documents.workbook.book import Book
from functions.documents.workbook.merging.features.elements import comparable, merge
from functions.documents.workbook.merging.features.parts import Parts

_THEME = "application/vnd.openxmlformats-officedocument.theme+xml"


def carry_theme(parts: Parts) -> None:
    versions = parts.versions
    package = versions.target.package
    old, new, part = (_theme_of(x) for x in (versions.base, versions.edited, versions.target))
    if not old or not new or versions.base.package.has_same_part(old, versions.edited.package, new):
        return
    base, edited = parts.portable(versions.base, old), parts.portable(versions.edited, new)
    if part is None:
        package.relate(package.main, "theme", parts.add("theme/theme.xml", edited, _THEME))
        return
    with parts.editing(part) as target:
        merge(base, edited, target)


def carry_table_styles_and_palette(parts: Parts) -> None:
    versions = parts.versions
    base, edited = (_lists_of(parts, each) for each in (versions.base, versions.edited))
    if comparable(base) != comparable(edited) and versions.target.styles_part:
        with parts.editing(versions.target.styles_part) as target:
            merge(base, edited, target)


def _theme_of(book: Book) -> str | None:
    return next(iter(book.package.related(book.package.main, "theme")), None)


def _lists_of(parts: Parts, book: Book) -> Element:
    """Return a portable copy of a workbook's styles that has only those two lists."""
    part = book.styles_part or ""
    root = book.package.xml(part)
    copy = root.makeelement(root.tag)
    copy.extend(
        parts.portable(book, part, x) for x in root.iterchildren("{*}tableStyles", "{*}colors")
    )
    return copy
