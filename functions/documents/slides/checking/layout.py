"""Warns of text that does not fit, overlaps, shapes off the slide and empty placeholders."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import cache, cached_property

from lxml import etree

from functions.documents.compare.alignment import text_similarity
from functions.documents.errors import UnreadableFile
from functions.documents.findings import Fault, Finding, Version
from functions.documents.opc.package import Package
from functions.documents.slides.checking.advice import warning_about
from functions.documents.slides.checking.flaws import Flaw, SlideFlaws
from functions.documents.slides.checking.footprints import TOLERANCE
from functions.documents.slides.comparing.alignment import Slide, align_slides
from functions.documents.slides.deck import slides_of
from functions.documents.slides.reading.scene import scene_of
from functions.documents.slides.reading.shapes import placeholder_of, shapes_in
from ontology.errors import listing

_FLAWED = Fault("warning", "{message}")
_CONCEALED = Fault("warning", "{message}", is_in_diff=True)
_MORE = Fault(
    "warning",
    "{count:,} of its shapes are badly laid out. Mend the {named} that are named, and check again.",
)
_MOST_SHAPES_NAMED = 25
_ALIKE = 0.5


def check_layout(version: Version) -> Iterator[Finding]:
    """Find the flaws of each slide's layout, apart from those that it had as badly before.

    Whether a flaw is new depends on its size, so this compares the two versions itself.
    """
    if version.is_old:
        return
    earlier = _EarlierDeck(version.other, version.package) if version.other else None
    for part in _slides_to_measure(version):
        if slide := _flaws_in(version.package, part):
            yield from _findings_in(part, slide, earlier)


def notes_on_missing_fonts(package: Package) -> Iterator[str]:
    """Yield a note if `check_layout` has measured text in a font that is not installed."""
    slides = package.view(_measured_slides).values()
    names = {name for x in slides for each in x.own_footprints for name in each.missing_fonts}
    if names:
        yield (
            f"Not installed here: {listing([*map(repr, sorted(names))])}. Text in a missing font "
            "was measured by estimate, so it may run over where no problem says so."
        )


def _findings_in(part: str, slide: SlideFlaws, earlier: "_EarlierDeck | None") -> Iterator[Finding]:
    flawed = [
        (footprint, new)
        for footprint, flaws in slide.by_shape()
        if (new := [each for each in flaws if not (earlier and earlier.had(part, each))])
    ]
    for footprint, flaws in flawed[:_MOST_SHAPES_NAMED]:
        fault = _CONCEALED if all(each.is_in_diff for each in flaws) else _FLAWED
        message = warning_about(slide, footprint, flaws)
        yield fault.at(part, footprint.shape.element, message=message)
    if len(flawed) > _MOST_SHAPES_NAMED:
        yield _MORE.at(part, count=len(flawed), named=_MOST_SHAPES_NAMED)


def _slides_to_measure(version: Version) -> Iterator[str]:
    """Yield the slides that have changed, or that inherit from something that has."""
    package, other = version.package, version.other
    has_same_defaults = other is not None and _defaults_of(package) == _defaults_of(other)
    for slide in dict.fromkeys(slides_of(package)):
        parts = [slide]
        for type in ("slideLayout", "slideMaster", "theme"):
            parts += [x.target for x in version.relationships(parts[-1]) if x.type == type][:1]
        if not has_same_defaults or any(map(version.is_changed, parts)):
            yield slide


def _defaults_of(package: Package) -> list[bytes]:
    defaults = package.xml(package.main).iterchildren("{*}sldSz", "{*}defaultTextStyle")
    return [etree.tostring(each) for each in defaults]


def _flaws_in(package: Package, slide: str) -> SlideFlaws | None:
    measured = package.view(_measured_slides)
    if slide not in measured:
        with suppress(UnreadableFile):  # The checks of the package report it.
            measured[slide] = SlideFlaws(scene_of(package, slide))
    return measured.get(slide)


def _measured_slides(_: Package) -> dict[str, SlideFlaws]:
    return {}


def _added_shapes(slide: Slide) -> set[Hashable]:
    """Return what identifies a slide's shapes, but not placeholders, which any slide may have."""
    shapes = shapes_in(slide.package.xml(slide.part), [])
    added = (each for each in shapes if placeholder_of(each.element) is None)
    return {(each.attribute("id"), each.name, each.frame) for each in added}


class _EarlierDeck:
    """The flaws that a deck had before an edit. A slide is measured only if it is asked about."""

    def __init__(self, old: Package, new: Package) -> None:
        self._old = old
        self._new = new
        self._sizes: dict[str, dict[Hashable, float]] = {}
        self._shapes_of = cache(_added_shapes)

    def had(self, slide: str, flaw: Flaw) -> bool:
        """Return whether a slide of the new deck, or the one it is a copy of, had this flaw."""
        if slide not in self._sizes:
            origin = self._origin_of(slide)
            before = _flaws_in(self._old, origin.part) if origin else None
            self._sizes[slide] = before.sizes() if before else {}
        size = self._sizes[slide].get((flaw.key, flaw.is_certain))
        return size is not None and flaw.points <= size + TOLERANCE

    def _origin_of(self, part: str) -> Slide | None:
        """Return the old slide that a slide was, or else the one that it seems to be a copy of."""
        old, new = next(((x, y) for x, y in self._pairs if y and y.part == part), (None, None))
        if old or new is None:
            return old
        scores = {each: self._likeness(each, new) for each, _ in self._pairs if each}
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and scores[best] >= _ALIKE else None

    def _likeness(self, old: Slide, new: Slide) -> float:
        """Return how alike two slides are in their text, plus how alike in their shapes."""
        ours, theirs = self._shapes_of(old), self._shapes_of(new)
        return text_similarity(old.text, new.text) + len(ours & theirs) / (len(ours | theirs) or 1)

    @cached_property
    def _pairs(self) -> list[tuple[Slide | None, Slide | None]]:
        try:
            return [(old, new) for old, new, _ in align_slides(self._old, self._new)]
        except UnreadableFile:
            return []
