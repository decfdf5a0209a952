"""Keeps the comments on deleted text, which Word removes only when the deletion is accepted."""

from collections import defaultdict
from copy import deepcopy
from typing import NamedTuple

from functions.documents.compare.alignment import Key, align
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, tag_of, word_attribute
from functions.documents.paragraphs.markup import markup_of
from functions.documents.word.parts import ensure_part, part_of
from functions.documents.word.redlining.carrying import Carrier
from functions.documents.word.redlining.marks import Marks, texts_in
from functions.documents.word.redlining.versions import Version

# Each part of details, with the attribute by which it refers to the entries of an earlier one.
_DETAILS = {
    "commentsExtended": "paraId",
    "commentsIds": "paraId",
    "commentsExtensible": "durableId",
}


class _Comment(NamedTuple):
    id: str
    signature: tuple[str | None, str]
    text: str


def name_comments(old: Package, new: Package) -> tuple[dict[str, int], dict[str, int]]:
    """Return a number for each comment of each file, by its id. Two versions of one share it."""
    keys: list[Key[_Comment]] = [lambda x: (x.signature, x.text), lambda x: (x.signature, x.id)]
    aligned = list(enumerate(align(_comments_in(old), _comments_in(new), keys, lambda a, b: 0)))
    before = {each.old.id: number for number, each in aligned if each.old}
    return before, {each.new.id: number for number, each in aligned if each.new}


def _comments_in(package: Package) -> list[_Comment]:
    return [
        _Comment(
            word_attribute(each, "id") or "",
            (word_attribute(each, "author"), (word_attribute(each, "date") or "")[:16]),
            "".join(texts_in(each)),
        )
        for part in package.related(package.main, "comments")
        for each in package.xml(part)
    ]


def keep_comments(
    old: Version, new: Version, anchors: list[tuple[Element, str]], marks: Marks
) -> None:
    """Give a comment to the anchors that were brought from the old version, or else remove them.

    Each anchor comes with its old id. A comment on text that stays was removed on purpose.
    """
    by_comment: dict[str, list[Element]] = defaultdict(list)
    for anchor, id in anchors:
        by_comment[id].append(anchor)
    unanchored = {name: id for id, name in new.comments.items()} if anchors else {}
    wanted: dict[str | None, str] = {}
    for id, own in by_comment.items():
        if (name := old.comments.get(id)) in unanchored:
            for anchor in own:
                anchor.set(marks.name("id"), unanchored[name])
        elif name is not None and any(map(_is_deleted_reference, own)):
            wanted[id] = word_attribute(own[0], "id") or ""
        else:
            for anchor in own:
                markup_of(anchor).remove(anchor)
    if wanted:
        _bring(old, new, wanted, marks)


def _is_deleted_reference(anchor: Element) -> bool:
    is_deleted = ancestor_of(anchor, "del", "moveFrom") is not None
    return is_deleted and tag_of(anchor) == "commentReference"


def _bring(old: Version, new: Version, ids: dict[str | None, str], marks: Marks) -> None:
    """Copy comments to the new file under new ids, with what the other parts say of them."""
    source, package = old.package, new.package
    root = ensure_part(source, package, "comments")
    versions = [Version(each, part_of(each, "comments") or "", {}) for each in (source, package)]
    carrier = Carrier(versions[0], versions[1], marks)
    copies = [deepcopy(each) for each in versions[0].root if word_attribute(each, "id") in ids]
    for comment in copies:
        carrier.bring(comment)
        comment.set(marks.name("id"), ids[word_attribute(comment, "id")])
    root.extend(copies)
    keys = {str(x) for each in copies for x in each.xpath("*/@*[local-name() = 'paraId']")}
    for type, key in _DETAILS.items():
        listed = [x for part in source.related(source.main, type) for x in source.xml(part)]
        if entries := [deepcopy(each) for each in listed if word_attribute(each, key) in keys]:
            ensure_part(source, package, type).extend(entries)
            keys |= {id for each in entries if (id := word_attribute(each, "durableId"))}
