"""Pairs the slides, masters and layouts of two versions of a deck.

No id settles which slide is which. A new slide can get a deleted one's id, LibreOffice numbers them
all anew, and copies share a creation id. So an id counts only along with other evidence.
"""

import zlib
from collections.abc import Hashable, Set
from dataclasses import dataclass
from functools import cached_property

from functions.documents.compare.alignment import (
    LAST_RESORT,
    Aligned,
    align,
    split_unrelated,
    text_similarity,
)
from functions.documents.drawing.comparing.shapes import frame_of
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import ROOT
from functions.documents.opc.xml import Element
from functions.documents.paragraphs.paragraph import text_of
from functions.documents.slides.deck import name_of, slide_entries

_TITLES = ("title", "ctrTitle")
_FOOTERS = ("sldNum", "dt", "ftr")
_SHAPES = ("{*}sp", "{*}pic", "{*}cxnSp", "{*}graphicFrame")
_ALIKE = 0.5
_FIRST_ID = 256


@dataclass(eq=False)
class Slide:
    package: Package
    part: str
    number: int
    id: str | None

    @cached_property
    def shapes(self) -> list[Element]:
        """Its shapes, without the number, date and footer, which tell no slide from another."""
        shapes = self.package.xml(self.part).iter(*_SHAPES)
        return [each for each in shapes if _placeholder_type(each) not in _FOOTERS]

    @cached_property
    def title(self) -> str:
        """The text of its title or, if it has none, its first text."""
        titles = (_text_in(each) for each in self.shapes if _placeholder_type(each) in _TITLES)
        return " ".join(next(filter(None, titles), self.text.partition("\n")[0]).split())

    @cached_property
    def text(self) -> str:
        return "\n".join(filter(str.strip, map(_text_in, self.shapes)))

    @cached_property
    def creation_id(self) -> str | None:
        """The random number that PowerPoint gave it."""
        found = self.package.xml(self.part).find("{*}cSld/{*}extLst/*/{*}creationId")
        return None if found is None else found.get("val")

    @property
    def layout(self) -> list[str]:
        """The name of its layout, if it has one."""
        return [name_of(self.package, x) for x in self.package.related(self.part, "slideLayout")]

    @cached_property
    def shape_names(self) -> frozenset[Hashable]:
        return frozenset(map(_name_of_shape, self.shapes))

    @cached_property
    def graphics(self) -> frozenset[Hashable]:
        """Its pictures' checksums, and the name and frame of each shape that has its own frame."""
        pictures = self.package.related(self.part, "image")
        frames = ((_name_of_shape(x), frame) for x in self.shapes if (frame := frame_of(x)))
        return frozenset([*(zlib.crc32(self.package.read(each)) for each in pictures), *frames])

    @property
    def content(self) -> Hashable:
        return self.text, self.shape_names, self.graphics


def align_slides(old: Package, new: Package) -> list[Aligned[Slide]]:
    """Pair slides by their ids, text, shapes and pictures, whatever their parts are called."""
    return align_listed_slides(slides_in(old), slides_in(new))


def align_listed_slides(had: list[Slide], has: list[Slide]) -> list[Aligned[Slide]]:
    """Do as `align_slides` does, with the slides that `slides_in` has listed."""
    by_id = {each.id: each for each in had}
    kept = {x.id for x in has if x.id in by_id and _are_related(by_id[x.id], x)}
    originals = _edited_after_copying(by_id, has)
    keys = (
        lambda slide: (slide.id, slide.content),
        lambda slide: (slide.id, slide.creation_id) if slide.creation_id else None,
        lambda slide: (slide.id, slide.title) if slide.title and slide.id in kept else None,
        lambda slide: slide.id if slide.id in originals else None,
        lambda slide: slide.content,
        lambda slide: slide.text or None,
        lambda slide: slide.id if slide.id in kept else None,
        lambda slide: slide.creation_id,
    )
    return split_unrelated(align(had, has, keys, _similarity), _are_related)


def align_layouts(old: Package, new: Package, type: str) -> list[Aligned[tuple[Package, str]]]:
    """Pair the masters or the layouts, as `type` says, by their names, colours and parts."""

    def parts(package: Package) -> list[tuple[Package, str]]:
        masters = package.related(package.main, "slideMaster")
        layouts = (each for master in masters for each in package.related(master, type))
        return [(package, each) for each in (masters if type == "slideMaster" else sorted(layouts))]

    keys = (
        lambda each: (name_of(*each), each[1], _colours_of(*each)),
        lambda each: (name_of(*each), _colours_of(*each)),
        lambda each: (name_of(*each), each[1]),
        lambda each: name_of(*each) or None,
        lambda each: each[1],
    )
    can_be_renamed = LAST_RESORT if type == "slideMaster" else 0
    return align(parts(old), parts(new), keys, lambda one, other: can_be_renamed)


def may_be_renumbered(slides: list[Slide]) -> bool:
    """Return whether a program other than PowerPoint may have numbered the slides in order."""
    if not slides or [x.id for x in slides] != [str(_FIRST_ID + at) for at in range(len(slides))]:
        return False
    package = slides[0].package
    parts = package.related(ROOT, "extended-properties", "extendedProperties")
    # Only PowerPoint lists the slides' titles among the file's properties.
    return not any(b"TitlesOfParts" in package.read(each) for each in parts)


def slides_in(package: Package) -> list[Slide]:
    """Return a deck's slides, in the order of the show."""
    entries = slide_entries(package.xml(package.main))
    listed = zip(package.targets_of(package.main, entries), entries, strict=True)
    parts = [(part, entry.get("id")) for part, entry in listed if part]
    return [Slide(package, part, number, id) for number, (part, id) in enumerate(parts, 1)]


def _colours_of(package: Package, part: str) -> Hashable:
    """Return the theme's colours for a master or a layout, which tell one design from another."""
    masters = package.related(part, "slideMaster") or [part]
    themes = (package.xml(each) for each in package.related(masters[0], "theme"))
    return tuple(x.get("val") for each in themes for x in each.iterfind("*/{*}clrScheme/*/*"))


def _edited_after_copying(had: dict[str | None, Slide], has: list[Slide]) -> set[str | None]:
    """Return the ids of the edited slides of which a new copy has the earlier text."""
    of_copies = {each.text for each in has if each.id not in had}
    known = {each.text for each in had.values()}
    pairs = ((had[x.id], x) for x in has if x.id in had and had[x.id].text in of_copies)
    found = {
        new.id
        for old, new in pairs
        if (new.text == old.text or new.text not in known) and have_much_in_common(old, new)
    }
    return set() if found and may_be_renumbered(has) else found


def have_much_in_common(old: Slide, new: Slide) -> bool:
    """Return whether one slide could well be the other after an edit."""
    lines = set(old.text.splitlines()) & set(new.text.splitlines())
    return _are_related(old, new) and bool(
        lines or old.graphics & new.graphics or _similarity(old, new)
    )


def _are_related(old: Slide, new: Slide) -> bool:
    """Return whether two slides may be versions of one, however much its text has changed."""
    if old.content == new.content:
        return True
    # PowerPoint gives a creation id to a slide that another program made without one.
    has_same_origin = old.creation_id in (None, new.creation_id)
    shared_ids = (old.id == new.id) + (has_same_origin and old.creation_id is not None)
    if shared_ids == 2 or _similarity(old, new):
        return True
    if not (shared_ids and has_same_origin):
        return False
    if old.title and old.title == new.title:
        return True
    fewer, more = sorted((old.shape_names, new.shape_names), key=len)
    return old.layout == new.layout and len(fewer & more) >= _ALIKE * len(fewer)


def _similarity(old: Slide, new: Slide) -> float:
    """Return how alike two slides' contents are, or 0 if they are not alike enough to be paired."""
    graphics = _overlap(old.graphics, new.graphics)
    score = text_similarity(old.text, new.text) if old.text and new.text else graphics
    were_made_apart = len({old.creation_id, new.creation_id} - {None}) == 2
    if were_made_apart and (old.graphics or new.graphics):
        score = min(score, graphics)
    return score if score >= _ALIKE else 0


def _overlap(one: Set[Hashable], other: Set[Hashable]) -> float:
    return len(one & other) / (len(one | other) or 1)


def _name_of_shape(shape: Element) -> Hashable:
    return tuple(each.get("name") for each in shape.iterfind("*/{*}cNvPr"))


def _placeholder_type(shape: Element) -> str | None:
    placeholder = shape.find("*/*/{*}ph")
    return None if placeholder is None else placeholder.get("type")


def _text_in(element: Element) -> str:
    return "\n".join(filter(None, map(text_of, element.iter("{*}p"))))
