"""Finds the markup of cross-references and contents that a reader of a diff need not hear of."""

import re
from collections.abc import Iterator

from functions.documents.compare.nodes import Node
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, word_attribute
from functions.documents.paragraphs.locating import heading_bookmark_of
from functions.documents.word.fields.codes import parsed
from functions.documents.word.fields.field import Field, Fields

_MADE_BY_WORD = re.compile(r"_(toc|ref|hlk)\w+", re.IGNORECASE)


def is_cross_reference(node: Node) -> bool:
    """Return whether a marker is one of Word's hidden bookmarks, or a link or a field to one.

    It goes without saying that these come and go with their paragraph.
    """
    match node.name:
        case "w:bookmarkStart" if node.value("has w:bookmarkEnd"):
            name = word_attribute(node.element, "name")
        case "w:hyperlink" if not (node.value("r:id") or node.value("tooltip")):
            name = node.value("anchor")
        case "w:fldChar" if node.value("has end"):
            name = parsed(node.value("code") or "").bookmark
        case _:
            return False
    return _MADE_BY_WORD.fullmatch(name or "") is not None


def ends_passed_on(old: Package, new: Package) -> set[Element]:
    """Return the first and last characters of tables of contents that passed to another entry.

    Word keeps them in the first and the last entry, so they move when such an entry comes or goes.
    """
    passed: set[Element] = set()
    for had, has in zip(_tables_of_contents(old), _tables_of_contents(new), strict=False):
        if had.instruction == has.instruction and had.is_locked == has.is_locked:
            for marks in ((had.start, has.start), (had.end, has.end)):
                was, now = map(_entry_with, marks)
                if was and now and was != now and not (_has(new, was) and _has(old, now)):
                    passed.update(each for each in marks if each is not None)
    return passed


def _tables_of_contents(package: Package) -> Iterator[Field]:
    root = package.xml(package.main)
    if any("TOC" in (each.text or "") for each in root.iter("{*}instrText")):
        yield from (each for each in Fields(root).all if each.kind == "TOC")


def _entry_with(mark: Element | None) -> str | None:
    """Return the bookmark of the entry that a field's character is in, if it is in one."""
    paragraph = None if mark is None else ancestor_of(mark, "p")
    return None if paragraph is None else heading_bookmark_of(paragraph)


def _has(package: Package, entry: str) -> bool:
    return entry in map(heading_bookmark_of, package.xml(package.main).iter("{*}p"))
