"""Says what an inserted document could not keep, and what it takes from the destination."""

import re
from collections.abc import Iterator

from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, parent_of, tag_of, word_attribute
from functions.documents.places import Place
from functions.documents.word.fields.field import Fields
from functions.documents.word.joining.formats import Formats
from functions.documents.word.reading.numbering import Numbering
from functions.documents.word.reading.styles import is_set
from ontology.errors import listing

_CHANGES = [f"{{*}}{x}" for x in ("ins", "del", "moveFrom", "moveTo", "rPrChange", "pPrChange")]
_PAGE_SETTINGS = {
    "page size": ("pgSz", "w", "h"),
    "margins": ("pgMar", "top", "right", "bottom", "left"),
    "columns": ("cols", "num"),
    "page borders": ("pgBorders/{*}top", "val"),
    "line numbers": ("lnNumType", "countBy"),
}
_FIELDS_OF_THE_WHOLE = {
    *("TOC", "INDEX", "TOA", "SEQ", "CITATION", "BIBLIOGRAPHY", "NUMPAGES", "SECTIONPAGES"),
    *("DOCPROPERTY", "DOCVARIABLE", "TITLE", "SUBJECT", "AUTHOR", "FILENAME"),
}


def sections_in(root: Element) -> list[Element]:
    """Return the settings of each section, without their tracked former versions."""
    return [x for x in root.iter("{*}sectPr") if tag_of(parent_of(x)) != "sectPrChange"]


def has_tracked_changes(package: Package) -> bool:
    """Return whether a document's body or its notes have tracked changes."""
    parts = [package.main, *package.related(package.main, "footnotes", "endnotes")]
    return any(next(package.xml(each).iter(_CHANGES), None) is not None for each in parts)


def has_even_headers(package: Package) -> bool:
    """Return whether a document's even pages have their own headers and footers."""
    parts = package.related(package.main, "settings")
    return any(is_set(package.xml(each).find("{*}evenAndOddHeaders")) for each in parts)


def notes_on_kept_look(source: Package, package: Package) -> Iterator[str]:
    """Yield what a document cannot keep even in its own sections, since a file has only one."""
    if "theme colours" in _look_differences(source, package):
        yield "The inserted document now has this one's theme colours. Its own differed."
    if has_even_headers(source) and not has_even_headers(package):
        yield "The inserted document's even pages now have the headers and footers of its odd ones."


def notes_on_taken_look(source: Package, neighbour: Place) -> Iterator[str]:
    """Yield what will change for a document that is to take the look of this block's section."""
    package, root = neighbour.story.package, source.xml(source.main)
    own = neighbour.element.xpath("(.//* | following::*)[local-name() = 'sectPr'][1]")
    if taken := [*_page_differences(sections_in(root), own), *_look_differences(source, package)]:
        yield f"The inserted document now has this one's {', '.join(taken)}. Its own differed."
    if not _headers(source) <= _headers(package):
        yield "The inserted document's headers and footers were left out. It has this one's."
    if len(sections_in(root)) > 1:
        yield "The inserted document's section breaks were left out, but its new pages were kept."


def notes_on_source(source: Package, *, is_at_end: bool) -> Iterator[str]:
    """Yield what will change in the content of a document that is about to be inserted."""
    root = source.xml(source.main)
    if has_tracked_changes(source):
        yield "The inserted document's tracked changes came with it, and are still open."
    if root.find(".//{*}dataBinding") is not None:
        yield "The inserted content controls keep their text, but are no longer bound to data."
    if kinds := sorted({each.kind for each in Fields(root).all} & _FIELDS_OF_THE_WHOLE):
        yield (
            f"The inserted {listing(kinds)} fields now draw on the whole joined document. Typed "
            "references to their numbers were left as they are."
        )
    if not is_at_end and any(source.view(Numbering).numbers_in(root).values()):
        yield (
            "The inserted lists keep their own numbers. To have a clause numbered with its "
            "neighbours, add its text with insert_paragraphs instead."
        )


def notes_on_formats(formats: Formats) -> Iterator[str]:
    """Yield what the styles and lists of the inserted content could not keep."""
    if formats.differing:
        names = listing([repr(each) for each in formats.differing])
        yield f"The inserted text now has this document's styles {names}. Its own differed."
    if formats.has_lost_bullets:
        yield "The picture bullets of the inserted lists are now plain bullets."


def notes_on_bookmarks(roots: list[Element], renamed: set[str]) -> Iterator[str]:
    """Yield a note if a field, such as a formula, still has a bookmark's former name."""
    fields = (each for root in roots for each in root.iter("{*}instrText", "{*}fldSimple"))
    codes = " ".join(word_attribute(each, "instr") or each.text or "" for each in fields)
    words = set(re.findall(r"\w+", codes.casefold()))
    if left := sorted(repr(each) for each in renamed if each.casefold() in words):
        yield (
            f"Both documents had the bookmarks {listing(left)}, so the inserted ones were renamed. "
            "An inserted field still has the old name, and will use this document's when updated."
        )


def _page_differences(sections: list[Element], own: list[Element]) -> Iterator[str]:
    for label, (path, *names) in _PAGE_SETTINGS.items():
        found = [each.find(f"{{*}}{path}") for each in (*own, *sections)]
        if len({tuple(word_attribute(x, name) or "1" for name in names) for x in found}) > 1:
            yield label


def _look_differences(source: Package, package: Package) -> Iterator[str]:
    for label, type, path in (
        ("default format", "styles", "{*}docDefaults//*"),
        ("theme fonts", "theme", ".//{*}fontScheme/*/{*}latin"),
        ("theme colours", "theme", ".//{*}clrScheme/*/*"),
    ):
        theirs, ours = (_settings(each, type, path) for each in (source, package))
        if theirs and theirs != ours:
            yield label


def _settings(package: Package, type: str, path: str) -> list[object]:
    found = (
        x for part in package.related(package.main, type) for x in package.xml(part).iterfind(path)
    )
    return [(x.tag, dict(x.attrib)) for x in found if tag_of(x) != "lang"]


def _headers(package: Package) -> set[bytes]:
    """Return the texts and the pictures that a document's headers and footers show."""
    parts = package.related(package.main, "header", "footer")
    texts = {"".join(package.xml(each).itertext("{*}t")).strip().encode() for each in parts}
    pictures = {package.read(x) for each in parts for x in package.related(each, "image")}
    return (texts | pictures) - {b""}
