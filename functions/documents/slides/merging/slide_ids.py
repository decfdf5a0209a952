"""Gives each slide of a merged deck an id of its own."""

from collections.abc import Mapping

from functions.documents.merging.sequences import Slot
from functions.documents.merging.three_way import ThreeWay
from functions.documents.opc.package import Package
from functions.documents.slides.comparing.alignment import Slide, have_much_in_common
from functions.documents.slides.deck import slide_entries, slides_of
from functions.documents.slides.editing.slide_list import unused_slide_ids


def renumber_slides(three_way: ThreeWay, slots: list[Slot[Slide]]) -> dict[Slot[Slide], str]:
    """Return each slide's id in the result, by which zooms and comments now name it everywhere."""
    ids = _ids_for(three_way, slots)
    packages = {"base": three_way.base, "source": three_way.source, "target": three_way.target}
    for side, package in packages.items():
        old_ids = {slot: slide.id for slot in ids if (slide := getattr(slot, side))}
        if new_ids := {old: ids[slot] for slot, old in old_ids.items() if ids[slot] != old}:
            _renumber(package, new_ids)
    return ids


def _ids_for(three_way: ThreeWay, slots: list[Slot[Slide]]) -> dict[Slot[Slide], str]:
    """A new slide of the source keeps its id, unless another slide has or had that.

    If the other is new too, and much like it, neither keeps the id. A later comparison with either
    side would take one slide for the other.
    """
    old, new, present = (
        {entry.get("id", "") for entry in each.xml(each.main).iter("{*}sldId")}
        for each in (three_way.base, three_way.source, three_way.target)
    )
    unused = unused_slide_ids(old | new | present)
    added = {x.source.id: x.source for x in slots if x.source and not (x.base or x.target)}
    ids = {}
    for slot in slots:
        if slide := slot.target:
            rival = None if slot.base else added.get(slide.id)
            is_taken = rival is not None and have_much_in_common(rival, slide)
        elif slot.is_kept and (slide := slot.source):
            is_taken = slide.id in old or slide.id in present
        else:
            continue
        ids[slot] = str(next(unused)) if is_taken else slide.id or ""
    return ids


def _renumber(package: Package, ids: Mapping[str, str]) -> None:
    for entry in slide_entries(package.changed(package.main)):
        entry.set("id", ids.get(id := entry.get("id", ""), id))
    for slide in slides_of(package):
        for part in (slide, *package.related(slide, "comments")):
            for each in package.xml(part).iterfind(".//*[@sldId]"):
                package.changed(part)
                each.set("sldId", ids.get(id := each.get("sldId", ""), id))
