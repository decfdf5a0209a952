"""Brings slides from another deck, for `copy_slide`."""

from collections import ChainMap
from collections.abc import Hashable, Iterator, Sequence

from functions.documents.drawing.geometry import EMU, Box
from functions.documents.errors import CannotEdit
from functions.documents.files import File, source_of
from functions.documents.opc.archive import Snapshot
from functions.documents.opc.media import MediaStore
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, remove
from functions.documents.opening import open_package
from functions.documents.slides.deck import slides_of
from functions.documents.slides.editing.footers import show_number
from functions.documents.slides.editing.markup import new_element, set_frame
from functions.documents.slides.editing.masters import LayoutMatcher, Match
from functions.documents.slides.editing.scaling import Scale
from functions.documents.slides.editing.slide_list import Deck, checked_number
from functions.documents.slides.editing.transfer import Transfer
from functions.documents.slides.layouts import SlideLayout, layouts_of
from functions.documents.slides.reading.shapes import placeholder_of, shapes_in
from ontology.errors import InvalidValue, listing

_LINKS = ("{*}hlinkClick", "{*}hlinkHover", "{*}hlinkMouseOver")
_ZOOMS = ("{*}sldZm", "{*}sectionZm", "{*}summaryZm")
_NO_INDEX = str(2**32 - 1)
"""The index that PowerPoint gives a placeholder which its layout lacks."""


class Importer:
    """Brings slides of the deck `source` into `package`."""

    def __init__(self, source: Package, package: Package) -> None:
        if source.kind != "deck":
            raise CannotEdit(f"The source is a {source.kind}, which has no slides.")
        self._source, self._package = source, package
        self._name = "the source" if source.label == "The file" else source.label
        self._is_same_deck = source.archive.data == package.archive.data
        self._transfer = Transfer(source, package)
        self._matcher = LayoutMatcher(self._transfer)
        self._slides = slides_of(source)
        self._numbers = {part: number for number, part in enumerate(self._slides, 1)}
        self._layouts = {each.part: each for each in layouts_of(source)}
        self._matches: dict[SlideLayout, Match] = {}
        self._by_identity: dict[Hashable, str] = {}
        self._not_indexed = slides_of(package)

    def bring(self, numbers: Sequence[object], first: int) -> list[str]:
        """Insert copies of these slides from the number `first` on, and return notes on them."""
        count = len(self._slides)
        parts = [self._slides[checked_number(x, count, f" in {self._name}") - 1] for x in numbers]
        if len(set(parts)) != len(parts):
            raise InvalidValue("A slide is named twice. To repeat it, call copy_slide again.")
        copies = {part: self._transfer.reserve(part) for part in parts}
        notes = list(self._notes_on_size()) if parts else []
        for number, part in enumerate(parts, first):
            notes += self._bring(part, number, copies)
        self._package.view(Deck).insert(list(copies.values()), first)
        self._not_indexed += copies.values()
        return notes

    def _bring(self, part: str, number: int, copies: dict[str, str]) -> Iterator[str]:
        layout, root = self._layout_of(part), self._transfer.adapted(part)
        slides = ChainMap(copies, self._link_targets_here(part, copies))
        if layout not in self._matches:
            self._matches[layout] = self._matcher.match(layout, slides)
        match = self._matches[layout]
        self._move_placeholders(root, layout, match)
        show_number(root, number, self._package)
        losses = list(self._remove_what_cannot_work(root))
        self._transfer.write(part, root, slides.new_child({layout.part: match.layout.part}))
        losses += self._left_behind(part)
        yield from self._notes_on_layout(match)
        yield from (f"Slide {self._numbers[part]} of {self._name} {each}" for each in losses)

    def _layout_of(self, slide: str) -> SlideLayout:
        for part in self._source.related(slide, "slideLayout"):
            if part in self._layouts:
                return self._layouts[part]
        raise self._source.damaged(f"its slide {self._numbers[slide]} is on none of its layouts")

    def _move_placeholders(self, root: Element, layout: SlideLayout, match: Match) -> None:
        """Make a slide's placeholders inherit from the matching ones of its new layout."""
        if not (match.has_other_theme or match.has_other_design):
            return
        bases = [self._source.xml(each) for each in (layout.part, layout.master)]
        for shape in shapes_in(root, bases):
            if (own := placeholder_of(shape.element)) is None or own.get("idx") == _NO_INDEX:
                continue
            link = next((match.links[x] for x in shape.inherits if x in match.links), None)
            for each in _with_fallback(own):
                each.attrib.pop("orient", "")
                each.attrib.update({"idx": "0", **link} if link else {"idx": _NO_INDEX})
            if link is None and shape.frame and shape.element.find(".//{*}xfrm") is None:
                self._keep_place(shape.element, shape.frame)

    def _keep_place(self, shape: Element, frame: Box) -> None:
        """Give a placeholder the place that it had from a layout which it is no longer on."""
        transform = new_element(self._package, "<a:xfrm><a:off/><a:ext/></a:xfrm>")
        set_frame(transform, *(each / EMU for each in frame))
        self._transfer.scale.place(transform)
        for properties in shape.iterfind("{*}spPr"):
            properties.insert(0, transform)

    def _link_targets_here(self, part: str, copies: dict[str, str]) -> dict[str, str]:
        """Return the destination's counterparts of the other slides that a slide links to."""
        targets = [each for each in self._source.related(part, "slide") if each not in copies]
        found = {each: self._counterpart(each) for each in targets}
        return {each: counterpart for each, counterpart in found.items() if counterpart}

    def _counterpart(self, slide: str) -> str | None:
        """Return the destination's newest slide with the same shapes and words as the source's."""
        self._by_identity |= {_identity(self._package, x): x for x in self._not_indexed}
        self._not_indexed.clear()
        return self._by_identity.get(_identity(self._source, slide))

    def _left_behind(self, part: str) -> Iterator[str]:
        """Yield what the slide that has just been written came without."""
        unlinked, self._transfer.unlinked = self._transfer.unlinked, set()
        if absent := sorted(self._numbers[each] for each in unlinked if each in self._numbers):
            together = sorted({self._numbers[part], *absent})
            yield (
                f"lost its links to slides that did not come: {listing(list(map(str, absent)))}. "
                f"To keep them, bring the slides in one call: copy_slide(file, {together}, "
                "source=...)."
            )
        if self._source.related(part, "comments"):
            yield "came without its comments."

    def _remove_what_cannot_work(self, root: Element) -> Iterator[str]:
        """Remove what refers to the source's macros, custom shows, sections or ids of slides."""
        if self._is_same_deck:
            return
        if _remove_actions(root, "ppaction://macro"):
            yield "lost the clicks that run macros, since macros are never copied."
        if _remove_actions(root, "ppaction://customshow"):
            yield "lost its links to custom shows, which are not copied."
        if root.find("{*}cSld/{*}controls") is not None:
            yield "has ActiveX controls, which came without their macros."
        if _replace_zooms(root):
            yield "has zooms, which became pictures."

    def _notes_on_layout(self, match: Match) -> Iterator[str]:
        if match.has_other_theme:
            yield (
                f"Slides from {self._name} were put on this deck's layouts of the same name, so "
                "they take this deck's theme: its fonts, colours and background."
            )
        elif match.has_other_design:
            yield (
                f"Slides from {self._name} were put on this deck's layout {match.layout.name!r}, "
                "which differs from their own of that name."
            )

    def _notes_on_size(self) -> Iterator[str]:
        if (scale := self._transfer.scale) != Scale(1):
            how = "" if round(scale.factor, 2) == 1 else f"scaled to {scale.factor:.0%} and "
            yield f"The slides of {self._name} have another size, so their content is {how}centred."


def importer_for(package: Package, source: File) -> Importer:
    """Return an importer. That of the previous call in a chain is reused, with its open source."""
    last, key = package.view(_last_importer), source_of(source)
    if not last or last[0][0] != key:
        last[:] = [(key, Importer(open_package(source), package))]
    return last[0][1]


def _last_importer(package: Package) -> list[tuple[tuple[bytes | Snapshot, str], Importer]]:
    return []


KEPT_CURRENT = (_last_importer, Deck, MediaStore)
"""The views that stay right when slides are brought."""


def _identity(package: Package, part: str) -> Hashable:
    """Return the sizes of a slide's pictures, its words, its shapes' names, and PowerPoint's id."""
    slide = package.xml(part)
    return (
        frozenset(map(package.size_of, package.related(part, "image"))),
        tuple(each.text for each in slide.iterfind(".//{*}r/{*}t")),
        tuple((each.get("name"), each.get("descr")) for each in slide.iter("{*}cNvPr")),
        tuple(each.get("val") for each in slide.iterfind("{*}cSld/{*}extLst//{*}creationId")),
    )


def _with_fallback(placeholder: Element) -> list[Element]:
    """Return a `p:ph`, and those of the copies of its shape that are for older programs."""
    alternatives = ancestor_of(placeholder, "AlternateContent")
    return [placeholder] if alternatives is None else list(alternatives.iter("{*}ph"))


def _remove_actions(root: Element, action: str) -> bool:
    """Remove the links that have this sort of action, and return whether there were any."""
    links = [each for each in root.iter(*_LINKS) if each.get("action", "").startswith(action)]
    for each in links:
        remove(each)
    return bool(links)


def _replace_zooms(root: Element) -> bool:
    """Replace each zoom by its picture for older programs, and return whether there were any."""
    holders = {ancestor_of(each, "AlternateContent") for each in root.iter(*_ZOOMS)}
    for holder in holders:
        if holder is not None:
            for picture in holder.findall("{*}Fallback/*"):
                holder.addprevious(picture)
            remove(holder)
    return bool(holders)
