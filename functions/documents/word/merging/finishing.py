"""Gives merged content ids of its own, and finds the ranges that the merge has left in pieces."""

from collections import Counter
from collections.abc import Iterator

from functions.documents.merging.three_way import ThreeWay
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, qualified, tag_of, word_attribute
from functions.documents.paragraphs.locating import is_fallback
from functions.documents.stories import stories_of
from functions.documents.word.editing.notes import rebuild_notes, referenced
from functions.documents.word.merging.annotations import word_ids
from functions.documents.word.merging.id_spaces import (
    IdSpace,
    elements_in,
    hexadecimals,
    numbers,
    story_parts,
)
from functions.documents.word.names import PARAGRAPH_ID
from functions.documents.word.redlining.versions import ANCHORS
from functions.documents.word.revisions.marks import MARKS

_BROKEN_RANGE = "a bookmark, a comment or a note here would be in two places, or lose an end"
_NOTE_REFERENCES = ("footnoteReference", "endnoteReference")


class UniqueIds:
    """Remembers which elements a document has, to renumber those that repeat an id afterwards."""

    def __init__(self, package: Package) -> None:
        self._package = package
        id, value = (qualified(package.xml(package.main), each) for each in ("id", "val"))
        self._kinds = [
            ([each for each in MARKS if each not in ANCHORS], id, numbers),
            (["p", "tr"], PARAGRAPH_ID, hexadecimals),
            (["docPr"], "id", numbers),
            (["id"], value, numbers),
        ]
        self._known = {each for tags, _, _ in self._kinds for each in self._elements(tags)}

    def restore(self) -> None:
        """Give another id to each new element whose id something else has."""
        package = self._package
        threads = {package.xml(each) for each in package.related(package.main, "comments")}
        for tags, attribute, candidates in self._kinds:
            elements = [each for each in self._elements(tags) if attribute in each.attrib]
            values = [each.get(attribute, "") for each in elements]
            counts = Counter(word_ids(package) if "ins" in tags else values)
            space = IdSpace(counts, candidates)
            for element, value in zip(elements, values, strict=True):
                names_a_comment = "p" in tags and element.getroottree().getroot() in threads
                if counts[value] > 1 and element not in self._known and not names_a_comment:
                    counts[value] -= 1
                    element.set(attribute, space.take())

    def _elements(self, tags: list[str]) -> Iterator[Element]:
        return elements_in(self._package, story_parts(self._package), tags)


def refuse_broken_ranges(three_way: ThreeWay, source: Package) -> None:
    """Record a conflict for each range or reference that is whole on both sides, and not merged."""
    result = three_way.target
    if not (broken := _broken_ranges(result)):
        return
    known = _broken_ranges(source).keys() | _broken_ranges(three_way.original_target).keys()
    stories = {each.root: each for each in stories_of(result)}
    for key, anchor in broken.items():
        if key not in known:
            address = stories[anchor.getroottree().getroot()].address_of(anchor)
            three_way.conflict(address, None, None, _BROKEN_RANGE)


def put_notes_in_order(package: Package, earlier: Package) -> None:
    """Number the footnotes and endnotes as they come, if the merge has changed which there are."""
    root = package.xml(package.main)
    for kind in ("footnote", "endnote"):
        if referenced(root, kind) != referenced(earlier.xml(earlier.main), kind):
            rebuild_notes(package, package.changed(package.main), kind, [])


def _broken_ranges(package: Package) -> dict[tuple[str, str | None], Element]:
    """Return an anchor of each range that is repeated, lacks an end, or ends before it starts."""
    anchors: dict[tuple[str, str | None], list[Element]] = {}
    for each in elements_in(package, story_parts(package), (*ANCHORS, *_NOTE_REFERENCES)):
        if not is_fallback(each):
            kind = tag_of(each).removesuffix("Start").removesuffix("End")
            anchors.setdefault((kind, word_attribute(each, "id")), []).append(each)
    return {key: found[0] for key, found in anchors.items() if not _is_whole(key[0], found)}


def _is_whole(kind: str, anchors: list[Element]) -> bool:
    return list(map(tag_of, anchors)) in ([kind], [f"{kind}Start", f"{kind}End"])
