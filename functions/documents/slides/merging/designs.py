"""Merges a deck's masters and layouts, and its master for notes."""

from collections.abc import Hashable, Iterator

from functions.documents.addresses import Address, Only
from functions.documents.compare.alignment import split_unrelated
from functions.documents.compare.versions import PART, Version
from functions.documents.drawing.merging.edits import essence_of
from functions.documents.editing.identifiers import unused_numbers
from functions.documents.merging.carrying import NoCounterpart
from functions.documents.merging.meanings import meaning_of_part
from functions.documents.merging.sequences import Slot
from functions.documents.merging.three_way import CHANGED_AND_DELETED
from functions.documents.merging.trees import TreeMerger
from functions.documents.opc.package import Package
from functions.documents.opc.xml import remove
from functions.documents.slides.comparing.alignment import align_layouts
from functions.documents.slides.deck import name_of, slides_of
from functions.documents.slides.editing.notes_pages import list_notes_master
from functions.documents.slides.merging.pages import PageMerger
from functions.documents.slides.merging.reserving import fill_reserved, reserve

_FIRST_ID = 2**31
_NOTES_MASTER = "notes master"


class Designs:
    """Pairs the masters and layouts of the three versions, and gives each new one its part."""

    def __init__(self, trees: TreeMerger) -> None:
        self._trees, self._three_way = trees, trees.three_way
        self._versions = trees.base, trees.source, trees.target
        self._slots: list[Slot[str]] = []
        for type in ("slideMaster", "slideLayout"):
            for slot in list(self._paired(type)):
                self._add(slot, f"{type} {len(self._slots)}")
        related = (x.package.related(x.package.main, "notesMaster") for x in self._versions)
        base, source, target = (next(iter(each), None) for each in related)
        is_needed_again = not target and _notes_in(trees.source) > _notes_in(trees.base)
        self._notes_master = Slot(None if is_needed_again else base, source, target)
        self._add(self._notes_master, _NOTES_MASTER)

    def merge(self, pages: PageMerger) -> None:
        """Merge those that both sides kept, and copy those that the source added."""
        added = [x.source for x in self._slots if x.source and not (x.base or x.target)]
        for part in added:
            try:
                fill_reserved(self._three_way, part)
            except NoCounterpart as error:
                self._conflict(Slot(source=part), error.message)
        for slot in self._slots:
            if slot.base and slot.source and slot.target:
                pages.merge(slot.base, slot.source, slot.target)
            elif slot.base and self._is_edited(slot):
                self._conflict(slot, CHANGED_AND_DELETED)

    def finish(self) -> None:
        """Give the new ones unused ids, and remove those that the source deleted."""
        package = self._three_way.target
        in_use = {x for slide in slides_of(package) for x in package.related(slide, "slideLayout")}
        for slot in self._slots:
            if slot.target in in_use and not slot.is_kept:
                self._conflict(slot, "one deleted it, and the other has a slide on it")
        self._renumber_entries()
        self._list_notes_master()

    def _paired(self, type: str) -> Iterator[Slot[str]]:
        base, source, target = self._versions
        slots: dict[str, Slot[str]] = {}
        added: dict[Hashable, Slot[str]] = {}
        for version, side in ((source, "source"), (target, "target")):
            aligned = align_layouts(base.package, version.package, type)
            for old, new, _ in split_unrelated(aligned, _are_related):
                if old:
                    slot = slots.setdefault(old[1], Slot(old[1]))
                elif new:
                    key = self._design_of(version, new[1])
                    if getattr(slot := added.setdefault(key, Slot()), side):
                        slot = added[key, new[1]] = Slot()
                setattr(slot, side, new and new[1])
        return iter([*slots.values(), *added.values()])

    def _design_of(self, version: Version, part: str) -> Hashable:
        """Return a key that is equal for what both sides brought from the same deck."""
        package = version.package
        masters = (version.aliases[PART].get(x) for x in package.related(part, "slideMaster"))
        themes = (meaning_of_part(version, each) for each in package.related(part, "theme"))
        shapes = version.root(part).find("p:cSld")
        return shapes and essence_of(shapes, (part,)), *masters, *themes

    def _add(self, slot: Slot[str], alias: str) -> None:
        self._slots.append(slot)
        target = slot.target
        if slot.source and slot.target:
            self._three_way.carrier.counterparts[slot.source] = slot.target
        elif slot.source and not slot.base:
            target = reserve(self._three_way, slot.source)
        for version, part in zip(self._versions, (slot.base, slot.source, target), strict=True):
            if part:
                version.aliases[PART][part] = alias
                version.addresses.setdefault(part, Address.of(Only(alias)))

    def _is_edited(self, slot: Slot[str]) -> bool:
        base, source, target = self._versions
        version, part = (source, slot.source) if slot.source else (target, slot.target)
        if not (slot.base and part):
            return False
        return self._design_of(base, slot.base) != self._design_of(version, part)

    def _renumber_entries(self) -> None:
        """Masters and layouts take their ids from one series, in which both sides went on."""
        package = self._three_way.target
        parts = [package.main, *package.related(package.main, "slideMaster")]
        tags = "{*}sldMasterId", "{*}sldLayoutId"
        entries = [(part, each) for part in parts for each in package.xml(part).iter(*tags)]
        unused = unused_numbers([each.get("id", "") for _, each in entries], _FIRST_ID)
        seen: set[str | None] = set()
        for part, entry in entries:
            if (id := entry.get("id")) and id in seen:
                package.changed(part)
                entry.set("id", str(next(unused)))
            seen.add(id)

    def _list_notes_master(self) -> None:
        """List a new master for notes. One that the source removed stays while notes need it."""
        slot, three_way = self._notes_master, self._three_way
        package = three_way.target
        if slot.source and not (slot.base or slot.target):
            copy = three_way.carrier.counterparts[slot.source]
            if three_way.source.xml(three_way.source.main).find("{*}notesMasterIdLst") is None:
                package.relate(package.main, "notesMaster", copy)
            else:
                list_notes_master(package, copy)
        if slot.target and not slot.is_kept and not _notes_in(self._trees.target):
            for listed in package.changed(package.main).findall("{*}notesMasterIdLst"):
                remove(listed)
            package.unrelate(package.main, package.relationship_ids(package.main, [slot.target]))

    def _conflict(self, slot: Slot[str], reason: str) -> None:
        sides = list(zip(self._versions, (slot.base, slot.source, slot.target), strict=True))
        address = next(version.address_of(part) for version, part in sides if part)
        own, other = (part and (name_of(x.package, part) or "the master") for x, part in sides[1:])
        self._three_way.conflict(address, own, other, reason)


def _notes_in(version: Version) -> int:
    """Return how many slides have notes."""
    package = version.package
    return sum(bool(package.related(each, "notesSlide")) for each in slides_of(package))


def _are_related(old: tuple[Package, str], new: tuple[Package, str]) -> bool:
    """Return whether two layouts have their name or their placeholders in common."""
    return name_of(*old) == name_of(*new) or _placeholders(*old) == _placeholders(*new)


def _placeholders(package: Package, part: str) -> set[Hashable]:
    return {(each.get("type"), each.get("idx")) for each in package.xml(part).iter("{*}ph")}
