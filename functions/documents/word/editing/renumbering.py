"""Gives repeated parts of a Word document the ids and the names that must not repeat."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from itertools import count

from functions.documents.editing.identifiers import (
    Copy,
    NewIds,
    attribute_values,
    follow,
    named,
    renumber,
    unused_numbers,
)
from functions.documents.opc.package import Package
from functions.documents.opc.xml import namespace_of, qualified, remove, tag_of
from functions.documents.stories import stories_of
from functions.documents.word.editing.notes import COMMENT_ANCHORS
from functions.documents.word.names import PARAGRAPH_ID, WORD_2010

_DRAWING_2010 = "{http://schemas.microsoft.com/office/word/2010/wordprocessingDrawing}"
_VML = "urn:schemas-microsoft-com:vml"
_SHAPE_ID = "{urn:schemas-microsoft-com:office:office}spid"
_NUMBERED_WITH_THEIR_NOTES = {*COMMENT_ANCHORS, "footnoteReference", "endnoteReference"}
_LONGEST_BOOKMARK_NAME = 40
_REFERENCE = re.compile(r"""((?:REF|\\l)\s+"?)([^\s"\\]+)""", re.IGNORECASE)


class Renumbering:
    def __init__(self, package: Package, copies: list[Copy]) -> None:
        self._package = package
        self._copies = copies
        self._roots = [story.root for story in stories_of(package)]

    def apply(self, annotation_ids: Iterator[int], kept_names: Collection[str] = ()) -> NewIds:
        """Return the paragraphs' new ids. The bookmarks in `kept_names` are not renamed."""
        self._annotations(annotation_ids)
        self._bookmark_names(kept_names)
        paragraphs = renumber(self._copies, PARAGRAPH_ID, self._hex(PARAGRAPH_ID))
        for anchor in (f"{{{WORD_2010}}}anchorId", f"{_DRAWING_2010}anchorId"):
            renumber(self._copies, anchor, self._hex(anchor))
        renumber(named(self._copies, {"id"}), self._word("val"), self._decimal(self._word("val")))
        renumber(named(self._copies, {"docPr"}), "id", self._decimal("id"))
        self._legacy_shapes()
        return paragraphs

    def _annotations(self, ids: Iterator[int]) -> None:
        """Renumber revisions, bookmarks and other ranges. The two ends of a range share an id."""
        by_kind = defaultdict(list)
        for copy in self._copies:
            if (name := tag_of(copy.element)) not in _NUMBERED_WITH_THEIR_NOTES:
                by_kind[re.sub("Start$|End$", "", name)].append(copy)
        for copies in by_kind.values():
            renumber(copies, self._word("id"), lambda _: str(next(ids)))

    def _bookmark_names(self, kept: Collection[str]) -> None:
        """A link or a cross-reference that was repeated with its bookmark leads to that copy."""
        starts = named(self._copies, {"bookmarkStart", "moveFromRangeStart", "moveToRangeStart"})
        starts = [x for x in starts if x.element.get(self._word("name")) not in kept]
        names = renumber(starts, self._word("name"), self._unused_name(self._word("name")))
        follow(self._copies, self._word("anchor"), names)
        follow(named(self._copies, {"name"}), self._word("val"), names)  # A form field's name.
        for element, number in named(self._copies, {"instrText", "fldSimple"}):
            if code := element.get(self._word("instr")):
                element.set(self._word("instr"), _redirected(code, number, names))
            elif element.text:
                element.text = _redirected(element.text, number, names)

    def _legacy_shapes(self) -> None:
        shapes = [each for each in self._copies if namespace_of(each.element) == _VML]
        if not shapes:
            return
        for each in named(shapes, {"shapetype"}):  # Its first copy serves all the shapes.
            remove(each.element)
        numbered = self._unused_shape_id()
        renamed = self._unused_name("id")
        ids = renumber(shapes, "id", lambda x: numbered(x) if x.startswith("_x0") else renamed(x))
        renumber(shapes, _SHAPE_ID, numbered)
        follow(self._copies, "ShapeID", ids)
        follow(self._copies, self._word("shapeid"), ids)
        renumber(named(self._copies, {"OLEObject"}), "ObjectID", self._unused_object_id())

    def _taken(self, attribute: str) -> list[str]:
        return [value for root in self._roots for value in attribute_values(root, attribute)]

    def _decimal(self, attribute: str) -> Callable[[str], str]:
        numbers = unused_numbers(self._taken(attribute))
        return lambda _: str(next(numbers))

    def _hex(self, attribute: str) -> Callable[[str], str]:
        numbers = unused_numbers(self._taken(attribute), base=16)
        return lambda _: f"{next(numbers):08X}"

    def _unused_name(self, attribute: str) -> Callable[[str], str]:
        taken = {each.lower() for each in self._taken(attribute)}
        suffixes: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))

        def name_like(old: str) -> str:
            stem = old[: _LONGEST_BOOKMARK_NAME - len("_1000000")]
            names = (f"{stem}_{number}" for number in suffixes[stem.lower()])
            return next(each for each in names if each.lower() not in taken)

        return name_like

    def _unused_shape_id(self) -> Callable[[str], str]:
        """Return a maker of ids such as "_x0000_s1027", whose numbers start at 1025."""
        taken = (each[len("_x0000_s") :] for each in (*self._taken("id"), *self._taken(_SHAPE_ID)))
        numbers = unused_numbers(taken, start=1025)
        return lambda old: f"{old.rstrip('0123456789')}{next(numbers)}"

    def _unused_object_id(self) -> Callable[[str], str]:
        numbers = unused_numbers(each.lstrip("_") for each in self._taken("ObjectID"))
        return lambda _: f"_{next(numbers)}"

    def _word(self, name: str) -> str:
        return qualified(self._package.xml(self._package.main), name)


def _redirected(code: str, copy: int, names: NewIds) -> str:
    return _REFERENCE.sub(lambda x: x[1] + names.get((x[2], copy), x[2]), code)
