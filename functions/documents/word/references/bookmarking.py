"""Puts bookmarks around paragraphs, for references to lead to."""

from collections.abc import Iterator
from functools import cached_property

from functions.documents.editing.identifiers import attribute_values, unused_numbers
from functions.documents.opc.xml import Element, qualified
from functions.documents.word.references.document import Bookmark, Document

_FIRST_NUMBER = 900_000_001


class Bookmarker:
    def __init__(self, document: Document) -> None:
        self._document = document

    def mark(self, paragraph: Element, name: str | None = None) -> str:
        """Put a bookmark around a paragraph's content, and return its name."""
        name = name or f"_Toc{next(self._names)}"
        id = {qualified(paragraph, "id"): str(next(self._ids))}
        start = paragraph.makeelement(qualified(paragraph, "bookmarkStart"), id)
        start.set(qualified(paragraph, "name"), name)
        paragraph.insert(len(paragraph.findall("{*}pPr")), start)
        paragraph.append(end := paragraph.makeelement(qualified(paragraph, "bookmarkEnd"), id))
        self._document.bookmarks[name.casefold()] = Bookmark(start, end, paragraph)
        return name

    @cached_property
    def _ids(self) -> Iterator[int]:
        return unused_numbers(self._values("id"))

    @cached_property
    def _names(self) -> Iterator[int]:
        taken = (*self._values("name"), *self._values("anchor"))
        return unused_numbers((each.removeprefix("_Toc") for each in taken), _FIRST_NUMBER)

    def _values(self, attribute: str) -> list[str]:
        roots = [each.root for each in self._document.stories]
        return [x for root in roots for x in attribute_values(root, qualified(root, attribute))]
