"""Tells which paragraph and which field of a document each of an earlier version has become."""

from collections.abc import Hashable
from functools import cached_property

from functions.documents.compare.alignment import LAST_RESORT, align, text_similarity
from functions.documents.opc.xml import Element, word_attribute
from functions.documents.word.reading.styles import child, child_value
from functions.documents.word.references.document import Document, Reference, is_gone

_PARAGRAPH_ID = "{http://schemas.microsoft.com/office/word/2010/wordml}paraId"
_CLEARLY_ALIKE = 0.5


class Versions:
    """A document before an edit and after it. Make this before changing either any further."""

    def __init__(self, old: Document, new: Document) -> None:
        self.old = old
        self.new = new
        self._texts = old.texts | new.texts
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
        old, new = ([x for x in each if self._texts[x] or not is_gone(x)] for each in (old, new))
        keys = [self._identity, lambda each: self._texts[each] or None, _id_of, _bookmarks_in]
        for one, other, is_moved in align(old, new, keys, self._similarity):
            self.has_moves |= is_moved
            if one is not None and other is not None:
                self.later[one] = other

    def _identity(self, paragraph: Element) -> Hashable:
        return self._texts[paragraph], _id_of(paragraph), _bookmarks_in(paragraph)

    def _similarity(self, old: Element, new: Element) -> float:
        texts = self._texts[old], self._texts[new]
        if (similarity := text_similarity(*texts)) >= _CLEARLY_ALIKE:
            return similarity
        is_rewritten = all(texts) and _rank_of(old) == _rank_of(new)
        return max(similarity, LAST_RESORT) if is_rewritten else 0


def _id_of(paragraph: Element) -> str | None:
    return paragraph.get(_PARAGRAPH_ID)


def _bookmarks_in(paragraph: Element) -> Hashable | None:
    return tuple(word_attribute(x, "name") for x in paragraph.iter("{*}bookmarkStart")) or None


def _rank_of(paragraph: Element) -> Hashable:
    properties = child(paragraph, "pPr")
    return child_value(properties, "pStyle"), child_value(child(properties, "numPr"), "ilvl")
