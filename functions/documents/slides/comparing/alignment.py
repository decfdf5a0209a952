"""Pairs the slides, masters and layouts of two versions of a deck."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

from functions.documents.compare.alignment import LAST_RESORT, Aligned, align, text_similarity
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element
from functions.documents.paragraphs.paragraph import text_of
from functions.documents.slides.deck import name_of, slide_entries

_TITLES = ("title", "ctrTitle")
_ALIKE = 0.5


@dataclass(eq=False)
class Slide:
    package: Package
    part: str
    number: int
    id: str | None

    @cached_property
    def title(self) -> str:
        """The text of its title or, if it has none, its first text."""
        shapes = self.package.xml(self.part).iter("{*}sp")
        titles = (_text_in(each) for each in shapes if _placeholder_type(each) in _TITLES)
        return " ".join(next(filter(None, titles), self.text.partition("\n")[0]).split())

    @cached_property
    def text(self) -> str:
        return _text_in(self.package.xml(self.part))


def align_slides(old: Package, new: Package) -> list[Aligned[Slide]]:
    """Pair slides by their ids and their text, whatever their parts are called."""

    def by_id_and_title(slide: Slide) -> Hashable:
        return slide.id, slide.title

    def similarity(one: Slide, other: Slide) -> float:
        return score if (score := text_similarity(one.text, other.text)) >= _ALIKE else 0

    keys = (by_id_and_title, lambda slide: slide.text or None, lambda slide: slide.id)
    aligned = align(_slides(old), _slides(new), keys, similarity)
    return [each for item in aligned for each in _split_if_replaced(item)]


def align_layouts(old: Package, new: Package, type: str) -> list[Aligned[tuple[Package, str]]]:
    """Pair the masters or the layouts, as `type` says, by their names and then by their parts."""

    def parts(package: Package) -> list[tuple[Package, str]]:
        masters = package.related(package.main, "slideMaster")
        layouts = (each for master in masters for each in package.related(master, type))
        return [(package, each) for each in (masters if type == "slideMaster" else sorted(layouts))]

    keys = (
        lambda each: (name_of(*each), each[1]),
        lambda each: name_of(*each) or None,
        lambda each: each[1],
    )
    can_be_renamed = LAST_RESORT if type == "slideMaster" else 0
    return align(parts(old), parts(new), keys, lambda one, other: can_be_renamed)


def _slides(package: Package) -> list[Slide]:
    entries = slide_entries(package.xml(package.main))
    listed = zip(package.targets_of(package.main, entries), entries, strict=True)
    parts = [(part, entry.get("id")) for part, entry in listed if part]
    return [Slide(package, part, number, id) for number, (part, id) in enumerate(parts, 1)]


def _split_if_replaced(item: Aligned[Slide]) -> list[Aligned[Slide]]:
    """Part two slides that share only an id, which python-pptx gives out again after a deletion."""
    old, new, _ = item
    if not (old and new) or old.title == new.title:
        return [item]
    is_unrelated = text_similarity(old.text, new.text) <= LAST_RESORT
    if is_unrelated and _shape_names(old) != _shape_names(new):
        return [Aligned(old, None), Aligned(None, new)]
    return [item]


def _shape_names(slide: Slide) -> list[str | None]:
    return [each.get("name") for each in slide.package.xml(slide.part).iter("{*}cNvPr")]


def _placeholder_type(shape: Element) -> str | None:
    placeholder = shape.find("*/*/{*}ph")
    return None if placeholder is None else placeholder.get("type")


def _text_in(element: Element) -> str:
    return "\n".join(filter(None, map(text_of, element.iter("{*}p"))))
