"""Tells which paragraph and which field of a document each of an earlier version has become."""

from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property

from functions.documents.compare.alignment import LAST_RESORT, Key, align, text_similarity
from functions.documents.opc.xml import Element, parent_of, word_attribute
from functions.documents.word.names import PARAGRAPH_ID
from functions.documents.word.reading.styles import child, child_value
from functions.documents.word.references.document import Document, Reference, is_gone

_CLEARLY_ALIKE = 0.5

Origins = Mapping[Element, Element]
"""The old paragraph for each new one that is known to come from it."""


class Versions:
    """A document before an edit and after it. Make this before changing either any further.

    The paragraphs that have no known origin are paired by their text.
    """

    def __init__(self, old: Document, new: Document, origins: Origins) -> None:
        self._origins = origins
        self.old = old
        self.new = new
        self._texts = old.texts | new.texts
        self._bookmarks = _bookmarks_of(old) | _bookmarks_of(new)
        self._gone = {*_deleted_paragraphs(old), *_deleted_paragraphs(new)}
        self.later: dict[Element, Element] = {}
        """What each old paragraph has become, unless it was deleted."""
        self.has_moves = False
        old_paragraphs = {story.part: each for story, each in old.paragraphs.items()}
        for story, paragraphs in new.paragraphs.items():
            self._pair(old_paragraphs.get(story.part, []), paragraphs)

    @cached_property
    def earlier(self) -> dict[Element, Element]:
        """What each new paragraph was, unless it was added."""
        return {new: old for old, new in self.later.items()}

    def earlier_reference(self, reference: Reference) -> Reference | None:
        """Return a field as it was, or None if it was added."""
        if reference.paragraph not in self.earlier:
            return None
        olds = self.old.references_by_paragraph.get(self.earlier[reference.paragraph], [])
        news = self.new.references_by_paragraph[reference.paragraph]
        olds, news = ([x for x in each if x.code == reference.code] for each in (olds, news))
        return olds[min(news.index(reference), len(olds) - 1)] if olds else None

    def _pair(self, old: list[Element], new: list[Element]) -> None:
        old, new = ([x for x in each if x not in self._gone] for each in (old, new))
        keys: list[Key[Element]] = [
            self._origin,
            self._identity,
            self._texts.get,
            _id_of,
            self._bookmarks.get,
        ]
        for one, other, is_moved in align(old, new, keys, self._similarity):
            self.has_moves |= is_moved
            if one is not None and other is not None:
                self.later[one] = other

    def _origin(self, paragraph: Element) -> Hashable:
        return self._origins.get(paragraph, paragraph)

    def _identity(self, paragraph: Element) -> Hashable:
        return self._texts[paragraph], self._bookmarks.get(paragraph), _id_of(paragraph)

    def _similarity(self, old: Element, new: Element) -> float:
        texts = self._texts[old], self._texts[new]
        if (similarity := text_similarity(*texts)) >= _CLEARLY_ALIKE:
            return similarity
        is_rewritten = all(texts) and _rank_of(old) == _rank_of(new)
        return max(similarity, LAST_RESORT) if is_rewritten else 0


def _id_of(paragraph: Element) -> str | None:
    return paragraph.get(PARAGRAPH_ID)


def _bookmarks_of(document: Document) -> dict[Element, str]:
    """Return the name of a bookmark of each paragraph that has any."""
    found = (each for story in document.stories for each in story.root.iter("{*}bookmarkStart"))
    return {parent_of(each): word_attribute(each, "name") or "" for each in list(found)[::-1]}


def _deleted_paragraphs(document: Document) -> Iterator[Element]:
    for story in document.stories:
        if next(story.root.iter("{*}del", "{*}moveFrom"), None) is not None:
            yield from filter(is_gone, document.paragraphs[story])


def _rank_of(paragraph: Element) -> Hashable:
    properties = child(paragraph, "pPr")
    return child_value(properties, "pStyle"), child_value(child(properties, "numPr"), "ilvl")
