"""Merges the parts that list things by id: notes, comments, reviewers, styles, lists and fonts."""

from collections.abc import Set

from functions.documents.compare.nodes import Node
from functions.documents.compare.versions import Version
from functions.documents.merging.meanings import mean_the_same
from functions.documents.merging.placing import insert_in_order
from functions.documents.merging.sequences import Slot
from functions.documents.merging.three_way import BOTH_CHANGED, CHANGED_AND_DELETED
from functions.documents.merging.trees import TreeMerger
from functions.documents.opc.package import Package
from functions.documents.opc.xml import remove
from functions.documents.paragraphs.locating import is_separator
from functions.documents.paragraphs.merging.blocks import BlockMerger
from functions.documents.word.merging.definitions import definitions_in_use
from functions.documents.word.parts import ensure_part, have_same_xml, part_of

NOTES = ("footnotes", "endnotes", "comments")
DETAILS = ("commentsExtended", "commentsIds", "commentsExtensible", "people", "fontTable")
DEFINITIONS = ("styles", "numbering")

_RELIES_ON = {"w:basedOn": "w:style", "w:link": "w:style", "w:abstractNumId": "w:abstractNum"}
_IDS = ("id", "styleId", "numId", "abstractNumId", "numPicBulletId", "paraId", "durableId")
_IDS_BY_NAME = {"w15:person": "author", "w:font": "name"}
# A program adds these by itself, each in its own way, so the target's version is as good as any.
_UPKEEP = (
    "w:latentStyles",
    "w:font",
    "w15:person",
    "w:numIdMacAtCleanup",
    "w16cex:commentExtensible",
)

_Id = tuple[str, str | None]
"""An entry's name and its id."""


class ListingMerger:
    def __init__(self, trees: TreeMerger, blocks: BlockMerger) -> None:
        self._trees, self._blocks = trees, blocks
        self._versions = trees.base, trees.source, trees.target

    def merge(self, type: str) -> None:
        """Merge the document's part of this type. A version that lacks it has no entries."""
        base, source, target = (each.package for each in self._versions)
        old, new, present = (part_of(each, type) for each in (base, source, target))
        if type in DETAILS and is_part_unchanged(base, source, type):
            return
        entries = [_entries(each, type) for each in self._versions]
        needed = self._needed(entries) if type in DEFINITIONS else set()
        for id in entries[0] | entries[1]:
            was, wanted, has = (each.get(id) for each in entries)
            is_needed = id in needed or _is_separator(wanted or was)
            if wanted and not has and was and is_needed and self._is_used(type):
                self._add(type, wanted)
            elif wanted or not is_needed:
                self._merge_entry(type, was, wanted, has)
        if old and present and not new:
            self._remove_if_empty(present)

    def _merge_entry(
        self, type: str, base: Node | None, source: Node | None, target: Node | None
    ) -> None:
        survivor = source or target
        if survivor is None:
            return
        is_upkeep = survivor.name in _UPKEEP
        if base and source and target:
            if not is_upkeep or mean_the_same(base, target):
                self._trees.merge(base, source, target)
        elif source and target:
            self._merge_twins(source, target)
        elif source and not base:
            self._add(type, source)
        elif not is_upkeep and self._blocks.is_changed(base, survivor):
            if type in NOTES:
                self._blocks.conflict(Slot(base, source, target), CHANGED_AND_DELETED)
            else:
                self._trees.conflict(base, source, target, CHANGED_AND_DELETED)
        elif target:
            self._trees.remove(target)

    def _merge_twins(self, source: Node, target: Node) -> None:
        """Merge an entry that both sides added."""
        is_built_in = source.name == "w:style" and source.value("customStyle") == "0"
        if is_built_in or source.name in _UPKEEP or _is_separator(source):
            return
        if source.name == "w15:commentEx":
            nothing = Node(source.element.makeelement(source.element.tag), source.source)
            self._trees.merge(nothing, source, target)
        elif self._blocks.is_changed(source, target):
            self._trees.conflict(None, source, target, BOTH_CHANGED)

    def _add(self, type: str, entry: Node) -> None:
        source, target = self._trees.source.package, self._trees.target.package
        if (part := part_of(target, type)) is None:
            ensure_part(source, target, type)
        root = target.changed(part := part or target.related(target.main, type)[0])
        copy = self._trees.copy(entry, part)
        is_last = type != "numbering" and entry.name not in ("w:docDefaults", "w:latentStyles")
        if is_last or not insert_in_order(root, copy, self._trees.orders[f"w:{type}"]):
            root.append(copy)

    def _is_used(self, type: str) -> bool:
        """Return whether the merged text needs a part, if that is one for notes."""
        target = self._trees.target.package
        references = target.xml(target.main).iter(f"{{*}}{type.removesuffix('s')}Reference")
        return type not in NOTES or next(references, None) is not None

    def _needed(self, entries: list[dict[_Id, Node]]) -> Set[_Id]:
        """Return the definitions that the merged text relies on, whoever removed them."""
        needed = definitions_in_use(self._trees.target.package)
        pending = list(needed)
        while pending:
            id = pending.pop()
            entry = entries[2].get(id) or entries[1].get(id)
            uses = (x for x in entry.children if x.name in _RELIES_ON) if entry else ()
            further = {(_RELIES_ON[each.name], each.value()) for each in uses} - needed
            needed |= further
            pending += further
        return needed

    def _remove_if_empty(self, part: str) -> None:
        """Remove a part that the source has removed, unless the target still has a use for it."""
        target = self._trees.target.package
        if not all(map(is_separator, entries := list(target.xml(part)))):
            return
        for settings in target.related(target.main, "settings") if entries else ():
            for separator in list(target.changed(settings).iter(str(entries[0].tag))):
                remove(separator)
        target.unrelate(target.main, target.relationship_ids(target.main, [part]))


def is_part_unchanged(base: Package, side: Package, type: str) -> bool:
    """Return whether a side has the base's part of this type as it was, or both lack one."""
    old, new = part_of(base, type), part_of(side, type)
    return have_same_xml(base, old, side, new) if old and new else old == new


def _entries(version: Version, type: str) -> dict[_Id, Node]:
    part = part_of(version.package, type)
    return {(x.name, _id_of(x)): x for x in version.root(part).children} if part else {}


def _id_of(entry: Node) -> str | None:
    if _is_separator(entry):
        return entry.value("type")
    names = [_IDS_BY_NAME[entry.name]] if entry.name in _IDS_BY_NAME else _IDS
    return next(filter(None, map(entry.value, names)), None)


def _is_separator(entry: Node | None) -> bool:
    is_note = entry is not None and entry.name in ("w:footnote", "w:endnote")
    return entry is not None and is_note and is_separator(entry.element)
