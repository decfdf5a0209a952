"""Works out which section each slide of a merged deck is in."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from functions.documents.merging.sequences import Slot
from functions.documents.merging.three_way import ThreeWay
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, append_child, ensure_in_order
from functions.documents.slides.comparing.alignment import Slide


class Sections:
    """The section that each side has each slide in. Make it before the sections are merged."""

    def __init__(self, three_way: ThreeWay, slots: list[Slot[Slide]]) -> None:
        self._three_way = three_way
        self._slots = [each for each in slots if each.is_kept]
        old, new, present = map(_by_slide_id, (three_way.base, three_way.source, three_way.target))
        self._wanted: dict[Slot[Slide], str | None] = {}
        self._in_no_section: set[Slot[Slide]] = set()
        """The slides that python-pptx added to a deck that has sections."""
        for slot in self._slots:
            was = old.get(slot.base.id) if slot.base else None
            wanted = new.get(slot.source.id) if slot.source else None
            own = present.get(slot.target.id) if slot.target else None
            if slot.base and wanted and own and len({was, wanted, own}) == 3:
                reason = "both put it in a section, but not the same one"
                three_way.conflict(f"slide {slot.base.number}", None, None, reason)
            self._wanted[slot] = own if wanted == was else wanted
            if self._wanted[slot] is None and (present if slot.target else new):
                self._in_no_section.add(slot)

    def fill(self, ids: Mapping[Slot[Slide], str]) -> list[Slot[Slide]]:
        """List the slides in the target's merged sections, and return them in their final order."""
        target = self._three_way.target
        if not (sections := _sections_in(target)):
            return self._slots
        placed = list(self._placed({_key_of(each): at for at, each in enumerate(sections)}))
        if (ranks := [rank for rank, _ in placed]) != sorted(ranks):
            reason = "their sections do not fit the order of the slides"
            self._three_way.conflict("presentation", None, None, reason)
        members: list[list[str]] = [[] for _ in sections]
        for rank, slot in placed:
            if slot not in self._in_no_section:
                members[rank].append(ids[slot])
        for section, own in zip(sections, members, strict=True):
            if [each.get("id") for each in section.iter("{*}sldId")] != own:
                target.changed(target.main)
                (listed := ensure_in_order(section, "sldIdLst", ["sldIdLst"])).clear()
                for id in own:
                    append_child(listed, "sldId", id=id)
        return [slot for _, slot in placed]

    def _placed(self, ranks: Mapping[str | None, int]) -> Iterator[tuple[int, Slot[Slide]]]:
        """Yield each slide with its section's position.

        One that was added or moved goes to its neighbours' section, if its own is elsewhere now.
        """

        def is_fixed(slot: Slot[Slide]) -> bool:
            has_moved = slot.is_moved_by_source or slot.is_moved_by_target
            return bool(slot.base) and not has_moved and self._wanted[slot] in ranks

        runs = [(fixed, list(run)) for fixed, run in groupby(self._slots, is_fixed)]
        least = 0
        for (fixed, run), (_, later) in zip(runs, [*runs[1:], (True, [])], strict=True):
            most = ranks[self._wanted[later[0]]] if later and not fixed else len(ranks) - 1
            own, rank = [], least
            for slot in run:
                rank = ranks.get(self._wanted[slot], rank)
                own.append((rank if fixed else max(least, min(rank, most)), slot))
            own = own if fixed else sorted(own, key=lambda each: each[0])
            yield from own
            least = own[-1][0]


def _sections_in(package: Package) -> list[Element]:
    return package.xml(package.main).findall("{*}extLst/{*}ext/{*}sectionLst/{*}section")


def _key_of(section: Element) -> str:
    return section.get("id") or section.get("name", "")


def _by_slide_id(package: Package) -> dict[str | None, str]:
    return {x.get("id"): _key_of(y) for y in _sections_in(package) for x in y.iter("{*}sldId")}
