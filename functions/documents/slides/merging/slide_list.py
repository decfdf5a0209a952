"""Merges a deck's list of slides: which there are, and in which order."""

from collections.abc import Hashable, Iterator
from itertools import chain

from functions.documents.compare.alignment import Aligned
from functions.documents.compare.versions import PART, Version
from functions.documents.drawing.comparing.shapes import frame_of
from functions.documents.drawing.merging.edits import essence_of_part
from functions.documents.drawing.merging.items import arrange
from functions.documents.editing.copying import relationship_attributes
from functions.documents.merging.carrying import NoCounterpart
from functions.documents.merging.sequences import Doubt, Slot, merge_sequences
from functions.documents.merging.three_way import BOTH_MOVED, CHANGED_AND_DELETED, NO_CERTAIN_PLACE
from functions.documents.merging.trees import TreeMerger
from functions.documents.opc.package import Package
from functions.documents.opc.xml import ensure_in_order, qualified, remove, tag_of
from functions.documents.slides.comparing.alignment import (
    Slide,
    align_listed_slides,
    may_be_renumbered,
    slides_in,
)
from functions.documents.slides.deck import PRESENTATION_ORDER, slide_entries
from functions.documents.slides.merging.pages import PageMerger
from functions.documents.slides.merging.reserving import fill_reserved, reserve
from functions.documents.slides.merging.slide_ids import renumber_slides

_UNCERTAIN = "one changed it, and the other has copies of it that cannot be told apart"


class SlideList:
    """Pairs the slides of the three versions, and gives each new one its part and its id."""

    def __init__(self, trees: TreeMerger) -> None:
        self._trees, self._three_way = trees, trees.three_way
        self._versions = trees.base, trees.source, trees.target
        old, new, present = (slides_in(each.package) for each in self._versions)
        to_source, to_target = align_listed_slides(old, new), align_listed_slides(old, present)
        for number, pair in enumerate(chain(to_source, to_target)):
            if pair.new:
                name = f"slide {pair.old.number}" if pair.old else f"new slide ({number})"
                self._version_of(pair.new).aliases[PART][pair.new.part] = name
        trees.base.aliases[PART] |= {each.part: f"slide {each.number}" for each in old}
        self.slots = merge_sequences(to_source, to_target, self._essence_of)
        self._maybe_copies = {*_maybe_copies(to_source), *_maybe_copies(to_target)}
        self.ids = renumber_slides(self._three_way, self.slots)
        """The id of each slide in the result."""
        self._parts = dict(self._assign_parts())

    def merge(self, pages: PageMerger) -> None:
        """Merge the slides that both sides kept, and copy those that the source added."""
        for slot in self.slots:
            self._check_place(slot)
            if slot.base and slot.source and slot.target:
                if self._is_identity_certain(slot.base, slot.source, slot.target):
                    pages.merge(slot.base.part, slot.source.part, slot.target.part)
            elif slot.base:
                if (survivor := slot.source or slot.target) and self._is_edited(
                    slot.base, survivor
                ):
                    self._conflict(slot, CHANGED_AND_DELETED)
            elif slot.source and not slot.target:
                self._copy(slot, slot.source.part)

    def arrange(self, slots: list[Slot[Slide]]) -> None:
        """List these slides in the target, in this order."""
        package = self._three_way.target
        if not any(each.must_be_placed for each in slots):
            return
        listed = ensure_in_order(package.changed(package.main), "sldIdLst", PRESENTATION_ORDER)
        present = slide_entries(package.xml(package.main))
        entries = dict(zip(package.targets_of(package.main, present), present, strict=True))
        links = {each.target: each.id for each in package.relationships(package.main)}
        added = [each for each in slots if each.target is None]
        unlinked = [self._parts[each] for each in added if self._parts[each] not in links]
        links |= zip(unlinked, package.relate_all(package.main, "slide", unlinked), strict=True)
        for slot in added:
            entry = listed.makeelement(qualified(listed, "sldId"), id=self.ids[slot])
            entry.set(package.relationship_attribute("id"), links[self._parts[slot]])
            entries[self._parts[slot]] = entry
        arrange(listed, None, [entries[self._parts[each]] for each in slots])

    def remove_deleted(self) -> None:
        """Take the slides that the source deleted out of the target, and out of its lists."""
        package = self._three_way.target
        deleted = {x.target.part: x for x in self.slots if x.target and not x.is_kept}
        if not deleted:
            return
        own = {each for part in deleted for each in self._trees.target.owned_by(part)}
        unused = {}
        for owner in sorted(package.reachable_from() - own):
            links = {x.id: x.target for x in package.relationships(owner) if x.target in deleted}
            if not links:
                continue
            for element, name in list(relationship_attributes(package, package.xml(owner).iter())):
                if (part := links.get(element.get(name, ""))) is None:
                    continue
                if tag_of(element) in ("sld", "sldId"):
                    package.changed(owner)
                    remove(element)
                else:
                    self._conflict(deleted[part], "one deleted it, and the other links to it")
            unused[owner] = links
        package.unrelate_all(unused)

    def _copy(self, slot: Slot[Slide], part: str) -> None:
        three_way = self._three_way
        try:
            fill_reserved(three_way, part)
        except NoCounterpart as error:
            self._conflict(slot, error.message)
            return
        if _orphans(three_way.target, self._parts[slot]) - _orphans(three_way.source, part):
            self._conflict(slot, "one added it, and the other changed its layout's placeholders")

    def _version_of(self, slide: Slide) -> Version:
        return next(each for each in self._versions if each.package is slide.package)

    def _essence_of(self, slide: Slide) -> Hashable:
        return essence_of_part(self._version_of(slide), slide.part)

    def _is_edited(self, base: Slide, side: Slide) -> bool:
        return self._essence_of(base) != self._essence_of(side)

    def _assign_parts(self) -> Iterator[tuple[Slot[Slide], str]]:
        aliases = self._trees.source.aliases[PART], self._trees.target.aliases[PART]
        for slot in self.slots:
            if slot.source and slot.target:
                self._three_way.carrier.counterparts[slot.source.part] = slot.target.part
                aliases[0][slot.source.part] = aliases[1][slot.target.part]
            if slot.target:
                yield slot, slot.target.part
            elif slot.source and slot.is_kept:
                part = reserve(self._three_way, slot.source.part)
                aliases[1][part] = aliases[0][slot.source.part]
                yield slot, part

    def _is_identity_certain(self, base: Slide, source: Slide, target: Slide) -> bool:
        """Record a conflict, and return False, if an edit might go to a copy of its slide."""
        for one, other in ((source, target), (target, source)):
            if one in self._maybe_copies and self._is_edited(base, other):
                self._conflict(Slot(base, source, target), _UNCERTAIN)
                return False
        return True

    def _check_place(self, slot: Slot[Slide]) -> None:
        if slot.doubt is Doubt.BOTH_MOVED:
            self._conflict(slot, BOTH_MOVED)
        elif not slot.is_kept and (slot.is_moved_by_source or slot.is_moved_by_target):
            self._conflict(slot, "one moved it, and the other deleted it")
        elif slot.doubt is Doubt.NEIGHBOURS_MOVED and slot.base:
            self._conflict(slot, NO_CERTAIN_PLACE)
        elif slot.doubt in (Doubt.SHARED_GAP, Doubt.NEIGHBOURS_MOVED):
            self._three_way.note(
                "Both versions added or moved slides at one place. All are kept: check their order."
            )

    def _conflict(self, slot: Slot[Slide], reason: str) -> None:
        first = next(filter(None, (slot.base, slot.source, slot.target)))
        own, other = map(_described, (slot.source, slot.target))
        self._three_way.conflict(f"slide {first.number}", own, other, reason)


def _orphans(package: Package, slide: str) -> set[str]:
    """Return the indexes of the placeholders that need a place from the layout, and get none."""
    layouts = (package.xml(each) for each in package.related(slide, "slideLayout"))
    known = {each.get("idx") for layout in layouts for each in layout.iter("{*}ph")}
    unplaced = (each for each in package.xml(slide).iter("{*}sp") if not frame_of(each))
    return {x.get("idx", "") for each in unplaced for x in each.iterfind("*/*/{*}ph[@idx]")} - known


def _described(slide: Slide | None) -> str | None:
    return f"slide {slide.number}: {slide.text}".removesuffix(": ") if slide else None


def _maybe_copies(aligned: list[Aligned[Slide]]) -> Iterator[Slide]:
    """Yield each paired slide that may be a copy, while a seemingly new one is the original."""
    added = [each.new for each in aligned if each.new and not each.old]
    is_renumbered = may_be_renumbered([each.new for each in aligned if each.new])
    ids, texts = {each.id for each in added}, {each.text for each in added}
    titles, old_ids = {x.title for x in added} - {""}, {x.old.id for x in aligned if x.old}
    for old, new, _ in aligned:
        if not (old and new) or (old.id == new.id and not is_renumbered):
            continue
        has_rival = old.text in texts or (old.text != new.text and old.title in titles)
        if has_rival or (not is_renumbered and old.id in ids and new.id not in old_ids):
            yield new
