"""Keeps comments in their threads, which know each by the id of its last paragraph."""

from functions.documents.commenting.word_threads import Threads
from functions.documents.editing.identifiers import attribute_values
from functions.documents.merging.three_way import ThreeWay
from functions.documents.opc.compatibility import declare_ignorable
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, remove, word_attribute
from functions.documents.word.merging.annotations import Versions, characters_in
from functions.documents.word.merging.id_spaces import (
    Entry,
    IdSpace,
    elements_in,
    hexadecimals,
    story_parts,
    translate,
)
from functions.documents.word.names import PARAGRAPH_ID, WORD_2010

_PARTS = ("commentsExtended", "commentsIds", "commentsExtensible")
_ANSWERED_AND_DELETED = "one answered a comment that the other deleted"
_ENTRIES = ("commentEx", "commentId")


class ThreadIds:
    """Making this gives the base's and the source's threads the target's ids.

    The comments themselves must have the target's ids already.
    """

    def __init__(self, versions: Versions) -> None:
        base, source, target = versions
        roots = map(target.xml, story_parts(target))
        space = IdSpace(
            (x for root in roots for x in attribute_values(root, PARAGRAPH_ID)), hexadecimals
        )
        self._ids = _paragraph_ids(target)
        """The id of each comment's last paragraph in the result, by the comment's id."""
        for package in (source, base):
            own = _paragraph_ids(package)
            self._ids |= {x: space.take(id) for x, id in own.items() if x not in self._ids}
            ids = {id: self._ids[comment] for comment, id in own.items()}
            for attribute in ("paraId", "paraIdParent"):
                translate(package, _parts(package), _ENTRIES, attribute, ids)
        lasting = IdSpace([], hexadecimals).share(*map(_lasting_ids, versions))
        for package, ids in zip(versions, lasting, strict=False):
            translate(
                package, _parts(package), ("commentId", "commentExtensible"), "durableId", ids
            )

    def finish(self, three_way: ThreeWay) -> None:
        """Give the merged comments their ids, and drop what the threads say of deleted ones."""
        package = three_way.target
        comments = Threads(package).comments
        present = _paragraph_ids(package)
        for id, comment in comments.items():
            if id in self._ids and present.get(id) != self._ids[id]:
                _set_paragraph_id(package, comment, self._ids[id])
        known = {self._ids[id]: comment for id, comment in comments.items() if id in self._ids}
        gone = set(self._ids.values()) - known.keys()
        _remove_entries(package, gone)
        for entry in elements_in(package, _parts(package), ["commentEx"]):
            if word_attribute(entry, "paraIdParent") in gone:
                reply = characters_in(known.get(word_attribute(entry, "paraId") or ""))
                _refuse_reply(three_way, reply)


def _refuse_reply(three_way: ThreeWay, reply: str) -> None:
    in_target = map(characters_in, Threads(three_way.original_target).comments.values())
    if reply in in_target:
        three_way.conflict("comments", None, reply, _ANSWERED_AND_DELETED)
    else:
        three_way.conflict("comments", reply, None, _ANSWERED_AND_DELETED)


def _parts(package: Package) -> list[str]:
    return package.related(package.main, *_PARTS)


def _paragraph_ids(package: Package) -> dict[str, str]:
    comments = Threads(package).comments.items()
    last = ((id, x) for id, comment in comments for x in comment.findall("{*}p")[-1:])
    return {id: value for id, paragraph in last if (value := paragraph.get(PARAGRAPH_ID))}


def _lasting_ids(package: Package) -> list[Entry]:
    entries = elements_in(package, _parts(package), ["commentId"])
    return [
        Entry(word_attribute(x, "durableId") or "", (word_attribute(x, "paraId"),)) for x in entries
    ]


def _set_paragraph_id(package: Package, comment: Element, id: str) -> None:
    declare_ignorable(
        package.changed(package.related(package.main, "comments")[0]), {"w14": WORD_2010}
    )
    paragraphs = comment.findall("{*}p")
    for each in paragraphs:
        if each is paragraphs[-1]:
            each.set(PARAGRAPH_ID, id)
        elif each.get(PARAGRAPH_ID) == id:
            del each.attrib[PARAGRAPH_ID]


def _remove_entries(package: Package, paragraph_ids: set[str]) -> None:
    lasting = {each.id for each in _lasting_ids(package) if each.keys[0] in paragraph_ids}
    for part in _parts(package):
        for entry in list(package.xml(part)):
            id, lasting_id = (word_attribute(entry, x) for x in ("paraId", "durableId"))
            if id in paragraph_ids or lasting_id in lasting:
                package.changed(part)
                remove(entry)
