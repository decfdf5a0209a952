"""Cuts a redline and its two versions down to the paragraphs that differ, to compare them fast."""

import re
from collections.abc import Hashable, Iterator
from itertools import pairwise
from typing import NamedTuple

from functions.documents.compare.alignment import align
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, tag_of, word_attribute
from functions.documents.word.redlining.blocks import with_xml

_NOTE_REFERENCE = re.compile(rb'<w:((?:foot|end)note)Reference w:id="(\d+)"')
_MEANS_MORE_THAN_ITS_XML = (b"author=", b" r:", b"<w:comment", b"sectPr", b"txbxContent")
_ENDS = (b"<w:bookmarkStart", b"<w:bookmarkEnd"), (b'Type="begin"', b'Type="end"')


class _Block(NamedTuple):
    """A paragraph, a footnote or an endnote."""

    element: Element
    key: Hashable
    """Its XML and that of its notes, without the ids of those."""
    notes: list[Element]


def drop_common_paragraphs(before: Package, after: Package, redline: Package) -> None:
    """Remove from three files the body's paragraphs that all have in the same order.

    One that follows any other block stays, since it shows where that block is.
    """
    old, new, own = (list(_paragraphs(each)) for each in (before, after, redline))
    in_old, in_new = _counterparts(old, own), _counterparts(new, own)
    in_both = in_old.keys() & in_new.keys()
    common = [(in_old[x.element], in_new[x.element], x) for x in own if x.element in in_both]
    dropped = [
        each
        for previous, versions in pairwise(common)
        if all(x.element.getnext() is y.element for x, y in zip(previous, versions, strict=True))
        for each in versions
    ]
    for element in (x for each in dropped for x in (each.element, *each.notes)):
        if (holder := element.getparent()) is not None:
            element.clear()  # This frees its content, which is quicker than detaching it.
            holder.remove(element)


def _counterparts(version: list[_Block], redline: list[_Block]) -> dict[Element, _Block]:
    aligned = align(version, redline, [lambda x: x.key], lambda a, b: 0, lambda _: False)
    return {new.element: old for old, new, _ in aligned if old and new}


def _paragraphs(package: Package) -> Iterator[_Block]:
    """Yield the body's paragraphs that can be left out without changing what the others mean."""
    notes = dict(_notes(package))
    body = package.changed(package.main).find("{*}body")
    for element, xml in with_xml(body):
        references = _NOTE_REFERENCE.findall(xml)
        if tag_of(element) == "p" and _is_self_contained(xml) and notes.keys() >= {*references}:
            own = [notes[each] for each in references]
            key = _NOTE_REFERENCE.sub(rb"\1", xml) if own else xml, *(x.key for x in own)
            yield _Block(element, key, [each.element for each in own])


def _notes(package: Package) -> Iterator[tuple[tuple[bytes, bytes], _Block]]:
    """Yield each self-contained footnote and endnote, after its kind and its id."""
    for part in package.related(package.main, "footnotes", "endnotes"):
        for note, xml in with_xml(package.changed(part)):
            if _is_self_contained(xml):
                name = tag_of(note).encode(), (word_attribute(note, "id") or "").encode()
                yield name, _Block(note, xml.partition(b">")[2], [])


def _is_self_contained(xml: bytes) -> bool:
    """Return whether some XML has no revision, no link, and no end of a longer range or field."""
    if not xml.startswith(b"<w:") or any(each in xml for each in _MEANS_MORE_THAN_ITS_XML):
        return False
    return all(xml.count(start) == xml.count(end) for start, end in _ENDS)
