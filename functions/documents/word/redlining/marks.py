"""Makes the marks that record tracked changes, and tells whose the existing ones are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple

from functions.documents.editing.identifiers import unused_numbers
from functions.documents.opc.xml import (
    Element,
    ancestor_of,
    namespace_of,
    parent_of,
    tag_of,
    word_attribute,
)
from functions.documents.word.revisions.marks import MARKS, PROPERTY_RECORDS

INSERTIONS = ("ins", "moveTo", "cellIns")
DELETIONS = ("del", "moveFrom", "cellDel")
_RANGES = tuple(each for each in MARKS if "Range" in each)
_SINGLE = MARKS.difference(_RANGES)
_STARTS = ("bookmarkStart", "commentRangeStart", "permStart")
_OTHERS_WITH_IDS = (*_STARTS, "bookmarkEnd", "comment", "footnote", "endnote")


class Status(NamedTuple):
    """The marks that insert and delete some content, a paragraph mark, a row or a cell."""

    insertion: Element | None = None
    deletion: Element | None = None

    def within(self, mark: Element) -> "Status":
        """Return the status of what is inside one more mark."""
        if tag_of(mark) in INSERTIONS:
            return Status(mark, self.deletion)
        return Status(self.insertion, mark)


UNMARKED = Status()


def status_in(properties: Element | None) -> Status:
    """Return the status that the properties of a paragraph mark, a row or a cell record."""
    status = UNMARKED
    for each in () if properties is None else properties:
        if tag_of(each) in (*INSERTIONS, *DELETIONS):
            status = status.within(each)
    return status


class Marks:
    """The marks of one redline. `old` and `new` are the roots of each version's stories."""

    def __init__(self, old: list[Element], new: list[Element], author: str) -> None:
        self._new = new
        self._root = new[0]
        self._prefix = f"{{{namespace_of(self._root)}}}"
        self._signature = {"author": author, "date": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"}
        numbered = [*map(self.name, (*MARKS, *_OTHERS_WITH_IDS))]
        before, after = ([x for root in roots for x in root.iter(numbered)] for roots in (old, new))
        self.ids = unused_numbers(each.get(self.name("id"), "") for each in (*before, *after))
        self._known = KnownMarks(each for each in before if tag_of(each) in _SINGLE)
        self._brought: dict[Element, bool] = {}
        self.own = Status(self.signed("ins", id=""), self.signed("del", id=""))
        """The marks for what this redline inserts and deletes. Only copies of them are written."""
        self.may_fall_short = False
        """Whether something has been met that marks may not account for, such as a bookmark."""

    def name(self, local: str) -> str:
        """Return the full name of one of Word's elements or attributes."""
        return self._prefix + local

    def element(self, tag: str, /, **attributes: str) -> Element:
        """Return a new element of Word's."""
        named = {self.name(key): value for key, value in attributes.items()}
        return self._root.makeelement(self.name(tag), named, {"w": self._prefix[1:-1]})

    def signed(self, tag: str, /, **attributes: str) -> Element:
        """Return a new mark in the author's name."""
        id = attributes.pop("id") if "id" in attributes else self.new_id()
        return self.element(tag, id=id, **self._signature, **attributes)

    def new_id(self) -> str:
        """Return a `w:id` that neither version has."""
        return str(next(self.ids))

    def copy(self, mark: Element) -> Element:
        """Return an empty mark like this one."""
        copy = self._root.makeelement(mark.tag, mark.attrib, {"w": self._prefix[1:-1]})
        if not copy.get(self.name("id")):
            copy.set(self.name("id"), self.new_id())
        return copy

    def is_brought(self, mark: Element | None) -> bool:
        """Return whether a mark of the new version is one that the old version lacks."""
        if mark is None:
            return False
        if mark not in self._brought:  # The answer depends on its content, which is later moved.
            self._brought[mark] = mark not in self._known
        return self._brought[mark]

    def can_pair(self, old: Status, new: Status) -> bool:
        """Return whether one set of marks can give the old status if rejected, and else the new."""
        is_restored = old.deletion is not None and new.deletion is None
        return not is_restored and (old.insertion is not None or not self.is_brought(new.insertion))

    def status(self, old: Status | None, new: Status | None, own: Status | None = None) -> Status:
        """Return the status in the redline of something that is in either version, or in both."""
        own = own or self.own
        if old is not None:
            deletion = own.deletion if new is None else new.deletion
            return Status(old.insertion, deletion if old.deletion is None else old.deletion)
        new = new or UNMARKED
        return new if self.is_brought(new.insertion) else Status(own.insertion, new.deletion)

    def renumber_repeats(self, changed: list[Element]) -> None:
        """Give a new id to each mark in these stories whose id something else has too."""
        id, seen, marks = self.name("id"), set(), []
        for root in self._new:
            for each in root.iter([*map(self.name, (*MARKS, *_STARTS))]):
                if root in changed and tag_of(each) in _SINGLE:
                    marks.append(each)
                else:
                    seen.add(each.get(id))
        for mark in marks:
            if mark.get(id) in seen:
                mark.set(id, self.new_id())
            seen.add(mark.get(id))


class KnownMarks:
    """The old version's marks. Word renumbers marks, so one is also known by what it holds."""

    def __init__(self, marks: Iterable[Element]) -> None:
        self._ids: set[tuple[object, ...]] = set()
        self._texts: dict[tuple[object, ...], list[str]] = defaultdict(list)
        for mark in marks:
            self._ids.add((*_signature(mark), word_attribute(mark, "id")))
            self._texts[_signature(mark)].append(_text_of(mark))

    def __contains__(self, mark: Element) -> bool:
        signature = _signature(mark)
        if (*signature, word_attribute(mark, "id")) in self._ids:
            return True
        return signature in self._texts and _text_of(mark) in self._joined[signature]

    @cached_property
    def _joined(self) -> dict[tuple[object, ...], str]:
        return {signature: "".join(texts) for signature, texts in self._texts.items()}


def _signature(mark: Element) -> tuple[object, ...]:
    place = tag_of(parent_of(mark)) if mark.getparent() is not None else ""
    is_in_properties = place in ("rPr", "trPr", "tcPr")
    author, date = word_attribute(mark, "author"), word_attribute(mark, "date")
    return mark.tag, place if is_in_properties else "", author, (date or "")[:16]


def _text_of(mark: Element) -> str:
    """Return the text of what a mark is about."""
    is_about_content = len(mark) and tag_of(mark) not in PROPERTY_RECORDS
    subject = mark if is_about_content else ancestor_of(mark, "r", "p", "tc", "tr", "tbl")
    return "" if subject is None else "".join(texts_in(subject))


def texts_in(element: Element) -> Iterator[str]:
    """Yield the pieces of text in an element, deleted or not."""
    return (each.text or "" for each in element.iter("{*}t", "{*}delText"))
